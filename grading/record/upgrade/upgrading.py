"""Opens a folder of format 1 or 2 as a ledger. It changes on disk only when something is saved.

The entries depend on the old folder alone, so two copies of it migrate alike, and a migration that
was interrupted comes out the same.
"""

import json
import shutil
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from grading.harness.errors import UserError
from grading.support.files import move, short_digest, write_atomically

from ..entries import UNDATED, Entry, Setup
from ..format import FORMAT, INHERITED, to_json
from ..layout import BACKUPS, CHANGES, GRADEBOOK, LEDGER, MARKER, RESULT, Layout, kept_files
from ..ledger import Ledger, numbered, read_marker
from ..results import result_name
from . import format1, format2
from .converting import Conversion
from .format2 import Record, Round, result_file
from .old_gradebook import read_snapshot
from .typed_marks import adopt


@dataclass
class Migration:
    out: Path
    format: int
    entries: list[Entry] = field(default_factory=list)
    copies: dict[Path, Path] = field(default_factory=dict)  # by where they will be

    @property
    def backup(self) -> Path:
        return self.out / BACKUPS / f"format-{self.format}"

    def write(self, ledger: Ledger) -> None:
        """The one save comes last. Until then, the old release can still open the folder."""
        if not self.backup.exists():
            partial = self.backup.with_suffix(".part")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir(parents=True)
            if (self.out / "results").is_dir():
                hidden = shutil.ignore_patterns(".*", "runs")
                shutil.copytree(self.out / "results", partial / "results", ignore=hidden)
            for name in (GRADEBOOK, MARKER, CHANGES):
                if (self.out / name).is_file():
                    shutil.copy2(self.out / name, partial)
            move(partial, self.backup)
        for path, source in self.copies.items():
            write_atomically(path, source.read_bytes())
        ledger.append(self.entries)


def find_migration(ledger: Ledger, notices: list[str]) -> Migration | None:
    """None for a new folder, and for one whose ledger has all that an old record says."""
    out, record = ledger.out, _read_old_record(ledger, notices)
    if not record:
        return None
    saved_at = datetime.fromisoformat(record.saved_at) if record.saved_at else UNDATED
    done = [e.time for e in ledger.entries if isinstance(e, Setup) and e.is_inherited]
    if done and saved_at <= max(done):
        return None
    book = read_snapshot(out, record.number if record.saved_at else 0)
    if record.saved_at and not (done and not book.number):
        adopt(record, book)
    migration = Migration(out, 2 if record.saved_at else 1)
    log = format2.named_rows(out / CHANGES) if not done else []
    tests = "old" + short_digest(record.saved_at)[:8]  # names the results that it has
    for round in record.rounds.values():
        migration.entries += Conversion(record, round).entries(tests, book, log)
        migration.copies |= _copies(out, round, tests)
    digest = short_digest(record.saved_at, list(map(to_json, migration.entries)))
    entries = numbered(migration.entries, saved_at, INHERITED[1:] + digest[:8])
    migration.entries = [replace(entry, is_inherited=True) for entry in entries]
    return migration


def _read_old_record(ledger: Ledger, notices: list[str]) -> Record | None:
    out, marker = ledger.out, read_marker(ledger.out)
    if ledger.saves or ledger.damaged:
        return format2.read(out / MARKER, out) if marker.get("format") == 2 else None
    if marker.get("format", 0) > 2:
        raise UserError(
            f"{out / LEDGER} is gone, and with it the class. Put it back from your own backup, or "
            f"wait until it is synced; or grade into a new folder: {CHANGES} lists your marks."
        )
    copies = [path for path in (out / MARKER, out / BACKUPS / MARKER) if path.is_file()]
    for path in copies:
        if record := format2.read(path, out):
            if path != out / MARKER:
                notices.append(f"{out / MARKER} is missing or damaged, so {path} was read.")
            return record
    if copies or (out / CHANGES).is_file():
        raise UserError(
            f"The class record in {out} is damaged or gone. Put the folder back from your own "
            f"backup, or grade into a new one: {CHANGES} lists your marks and comments."
        )
    format1.read_into(record := Record(out, number=0))
    return record if record.rounds else None


def retire_old_files(out: Path, assignments: list[str]) -> None:
    """An earlier release must stop at this folder, and find no stale record to fall back on."""
    if (out / BACKUPS / MARKER).is_file():
        (out / BACKUPS / MARKER).unlink()
    for name in assignments:
        shutil.rmtree(result_file(out, name, "_").parent, ignore_errors=True)
        write_atomically(format1.class_file(out, name), json.dumps({"format": FORMAT}).encode())


def _copies(out: Path, round: Round, tests: str) -> dict[Path, Path]:
    """Its hand-ins and results, by where they will be."""
    copies, layout = dict[Path, Path](), Layout(out, round.name)
    for handin in round.handins:
        kept = kept_files(out, round.name, handin.read())
        files = ((name, out / path) for name, path in handin.files.items())
        copies |= {kept[n]: p for n, p in files if p != kept.get(n, p) and p.is_file()}
    for student in round.students:
        stored, old = round.handin(student), result_file(out, round.name, student)
        # The result of a run that did not finish may be that of other files.
        if stored.read().has_work and old.is_file() and (round.finished or not stored.files):
            folder = layout.results / result_name(stored.read(), Setup(tests=tests))
            copies |= {folder / p.name: p for p in layout.autograded(student).glob("*.ipynb")}
            copies[folder / RESULT] = old
    return copies
