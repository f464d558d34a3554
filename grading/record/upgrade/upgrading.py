"""Opens a folder of format 1 or 2 as a ledger. It changes on disk only when something is saved.

The entries depend on the old folder alone, so two copies of it migrate alike, and a migration that
was interrupted comes out the same.
"""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from dateutil import parser

from grading.harness.errors import UserError
from grading.support.files import move, short_digest, write_atomically

from ..entries import ID_TIME, TOTAL, UNDATED, Change, Entry, Flag, Grounds, Setup
from ..format import FORMAT, INHERITED, converter, to_json
from ..layout import BACKUPS, CHANGES, GRADEBOOK, LEDGER, MARKER, RESULT, Layout, kept_files
from ..ledger import Ledger, numbered, read_marker
from ..results import result_name
from . import format1, format2
from .converting import Conversion
from .format2 import Record, Round, result_file
from .old_gradebook import Snapshot, read_snapshot
from .typed_marks import adopt

_COMPARABLE = ("mark", "points", "late", "tests")  # of the grounds that format 2 logged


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
    out, record = ledger.out, read_old_record(ledger, notices)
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
    log = format2.read_rows(out / CHANGES) if not done else []
    for round in record.rounds.values():
        _convert(migration, record, round, book, log)
    suffix = (
        INHERITED[1:] + short_digest(record.saved_at, list(map(to_json, migration.entries)))[:8]
    )
    entries = numbered(migration.entries, saved_at, suffix)
    migration.entries = [replace(entry, is_inherited=True) for entry in entries]
    return migration


def read_old_record(ledger: Ledger, notices: list[str]) -> Record | None:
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


def _convert(
    migration: Migration, record: Record, round: Round, book: Snapshot, log: list[dict[str, str]]
) -> None:
    out, conversion = record.out, Conversion(record, round)
    tests = "old" + short_digest(record.saved_at)[:8]
    migration.entries += conversion.entries(tests)
    for handin in round.handins:
        kept = kept_files(out, round.name, handin.read())
        files = ((name, out / path) for name, path in handin.files.items())
        migration.copies |= {kept[n]: p for n, p in files if p != kept.get(n, p) and p.is_file()}
    layout = Layout(out, round.name)
    for student in round.students:
        migration.entries += map(_timeless, conversion.verdicts(student))
        migration.entries += _flags(conversion, round, student, book)
        stored, old = round.handin(student), result_file(out, round.name, student)
        # The result of a run that did not finish may be that of other files.
        if stored.read().has_work and old.is_file() and (round.finished or not stored.files):
            folder = layout.results / result_name(stored.read(), Setup(tests=tests))
            migration.copies |= {
                folder / p.name: p for p in layout.autograded(student).glob("*.ipynb")
            }
            migration.copies[folder / RESULT] = old
    migration.entries += _changes(conversion, record, round, log)


def _timeless(entry: Entry, time: datetime = UNDATED, number: int = 0) -> Entry:
    """With an id that another copy of the folder gives it too, whatever else differs there."""
    digest = short_digest(to_json(entry))
    return replace(entry, id=f"{time.astimezone(UTC):{ID_TIME}}{INHERITED}{number:06}{digest}")


def _flags(conversion: Conversion, round: Round, student: str, book: Snapshot) -> list[Entry]:
    rows, own_marks = book.rows.get((round.name, student), {}), round.students[student].own_marks
    flagged = {cell.partition("/")[0] for cell, row in rows.items() if row.flagged}
    flagged -= {cell.partition("/")[0] for cell, own in own_marks.items() if own.flagged}
    key = conversion.accounts[student].key
    return [Flag(key, notebook, assignment=round.name) for notebook in sorted(flagged)]


def _changes(
    conversion: Conversion, record: Record, round: Round, log: list[dict[str, str]]
) -> Iterator[Entry]:
    """The log's rows, then each total as the teacher last saw it."""
    keys = {student: conversion.accounts[student].key for student in round.students}
    for student, place in round.students.items():
        aliases = record.people[place.person].aliases if place.person in record.people else ()
        keys = dict.fromkeys(aliases, keys[student]) | keys
    rows = [[*row.values()][:7] for row in log] + [["", *row[1:]] for row in record.log]
    for number, row in enumerate(rows):
        if len(row) == 7 and row[1] == round.name and row[2] in keys:
            change = Change(keys[row[2]], row[3], row[4], row[5], row[6], assignment=round.name)
            yield _timeless(change, _moment(row[0] or record.saved_at), number)
    shown = {
        row["student"]: f"{row['score']} of {row['max_score']}, {row['status']}"
        for row in format2.read_rows(record.out / "grades.csv")
        if row.get("assignment") == round.name
        and {"student", "score", "max_score", "status"} <= row.keys()
    }
    for student, place in round.students.items():
        grounds = {key: place.logged[key] for key in _COMPARABLE if key in place.logged}
        if student in shown:
            grounds.setdefault("mark", shown[student])
            grounds.setdefault("late", f"{100 * place.lateness.share:g}")
        if mark := grounds.get("mark"):
            logged = converter.structure(grounds, Grounds)
            yield Change(keys[student], TOTAL, mark, mark, "", logged, assignment=round.name)


def _moment(text: str) -> datetime:
    try:
        return parser.parse(text, dayfirst="." in text[:3]).astimezone(UTC)
    except (ValueError, OverflowError):
        return UNDATED
