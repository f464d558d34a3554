"""Takes a removed person off the disk, again whenever an older copy has brought them back."""

import re
import shutil
import sqlite3
import zipfile
from contextlib import closing, suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from grading.folder import Folder
from grading.handins.identity import spellings
from grading.harness.errors import UserError
from grading.harness.text import read_text
from grading.record.draft import files_of
from grading.record.layout import BACKUPS, EXPORTS, GRADEBOOK, LEDGER, Layout
from grading.record.people.removal import standing_removals
from grading.record.renaming import as_stored, with_new_names
from grading.support.files import short_digest

from .draws import ANSWERS, DRAWS, KEY, SHEETS, TABLE, Draw


def erase_removed(folder: Folder) -> None:
    """The ledger comes last: while it has the person, a second run knows what is left to do."""
    school, ledger, out = folder.school, folder.ledger, folder.out
    if not (removals := standing_removals(school.entries)):
        return
    for backup in (out / BACKUPS).glob("format-*"):
        shutil.rmtree(backup)
        folder.notices.append(f"{backup} is deleted, since it had the data of a removed person.")
    ids = {each for removal in removals for each in removal.ids}
    for path in [*(out / BACKUPS).glob("*.db"), *out.glob("gradebook?*.db")]:
        if path.name != GRADEBOOK and _may_have(path, ids):
            path.unlink()
            folder.notices.append(f"{path} is deleted, since it had the data of a removed person.")
    for path in out.glob("results/told?*.json"):  # a sync tool's copy
        path.unlink()
    _erase_sheets(folder, ids)
    folder.notices += [f"{path} still names a removed person." for path in _leftovers(folder)]

    kept = {entry.id: entry for entry in school.entries}
    rests = {
        name: replace(
            save, entries=tuple(as_stored(kept[e.id], e) for e in save.entries if e.id in kept)
        )
        for name, save in ledger.saves.items()
    }
    if rests == ledger.saves:
        return
    stored = with_new_names(ledger.entries)
    for place in {path.parent for path in files_of(stored, out) - files_of(school.entries, out)}:
        shutil.rmtree(place, ignore_errors=True)
    for name in school.assignments:
        drop_unused_results(folder, name)
    skipped = (out / LEDGER / name for name in ledger.damaged - ledger.lost().keys())
    for path in [out / "nbgrader.csv", *skipped, *out.rglob(".*.part")]:
        path.unlink(missing_ok=True)
    for name, rest in rests.items():
        if rest != ledger.saves[name]:
            ledger.write(name, rest)


def require_erased(folder: Folder) -> None:
    """For files that are not ours to change, since the teacher may need the rest of them."""
    if paths := _leftovers(folder):
        raise UserError(
            "These files still name a removed person. Delete them, or the person in them, "
            f"then run the same command again: {', '.join(map(str, paths))}"
        )


def _erase_sheets(folder: Folder, ids: set[str]) -> None:
    for draw in _draws(folder):
        strangers = draw.students.keys() - folder.school.people.by_id.keys()
        if gone := {who for who in strangers if short_digest(who.casefold()) in ids}:
            draw.erase(gone, _places(folder, [draw]))
            folder.notices += [
                f"{place} had a removed person's sheet, and is not there now. Delete any copy."
                for place in draw.places
                if not Path(place).is_dir()
            ]


def _draws(folder: Folder) -> list[Draw]:
    return [Draw.read(path) for path in sorted((folder.out / DRAWS).glob("*.json"))]


def _places(folder: Folder, draws: list[Draw]) -> set[Path]:
    """Sheets may have moved with the folder, or come from a release that kept no note of them."""
    out = folder.out.resolve()
    near = (key for top in (out, out.parent) for n in (0, 1) for key in top.glob("*/" * n + KEY))
    places = {key.parent for key in near} | {Path(p) for draw in draws for p in draw.places}
    return places | {place / draw.path.stem for place in places for draw in draws}


def _leftovers(folder: Folder) -> list[Path]:
    out, draws = folder.out.resolve(), _draws(folder)
    ours = {"grades.csv", "changes.csv", "nbgrader.csv"}
    ours |= {f"{page}-{name}.html" for page in ("class", "similar") for name in folder.names}
    ours |= {Layout(folder.out, name).similar_table.name for name in folder.names}
    paths = {path for ending in ("csv", "html", "zip") for path in out.glob(f"*.{ending}")}
    paths |= {Path(read_text(note)) for note in (out / EXPORTS).glob("*.txt")}
    for place in _places(folder, draws):
        names = SHEETS, KEY, ANSWERS, TABLE
        paths |= {path for name in names for path in place.glob(name.replace(".", "*."))}
        if any(draw.is_in(place) for draw in draws):
            paths -= {place / SHEETS, place / KEY, place / ANSWERS}
    removals = standing_removals(folder.school.entries)
    digests = {each for removal in removals for each in (*removal.ids, *removal.traits)}
    paths -= {out / name for name in ours} - {path.resolve() for path in folder.locked_tables}
    return [path for path in sorted(paths) if path.is_file() and digests & _names_in(path)]


def _names_in(path: Path) -> set[str]:
    """Digests of whole cells, and of two side by side: a mere word may be a classmate's."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            text = "\n".join(archive.namelist())
        text += "\n" + text.replace("_", "/")  # platforms join a name to its ids like this
    else:
        text = read_text(path)
    cells = re.split(r'(?:[,;\t\n"<>/·]|\.html|_assignsubmission)+', text.casefold())
    cells = [cell.strip() for cell in cells if not re.fullmatch(r"\s*\d{0,3}\s*|.{99,}", cell)]
    names = {*cells, *map(" ".join, pairwise(cells))}
    return {short_digest(each) for name in names for each in (name, *spellings(name))}


def drop_unused_results(folder: Folder, name: str) -> None:
    coursework = folder.school.assignments[name]
    handins = {a.work: a.handin for each in coursework.students.values() for a in each.attempts}
    used = {folder.results.of(coursework, each)[0] for each in handins.values() if each.has_work}
    for path in Layout(folder.out, name).results.glob("*"):
        if path.name not in used:
            shutil.rmtree(path, ignore_errors=True)


def _may_have(gradebook: Path, ids: set[str]) -> bool:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(gradebook)) as db:
        students = db.execute("SELECT id FROM student")
        return any(short_digest(student.casefold()) in ids for (student,) in students)
    return True
