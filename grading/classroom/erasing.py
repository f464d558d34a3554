"""Takes a removed person off the disk, again whenever an older copy has brought them back."""

import re
import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from grading.folder import Folder
from grading.harness.text import read_text
from grading.record.draft import files_of
from grading.record.layout import BACKUPS, GRADEBOOK, LEDGER, Layout
from grading.record.people.removal import standing_removals
from grading.support.files import short_digest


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
    ours = {"grades", "changes"} | {
        f"{page}-{n}" for page in ("class", "similar") for n in folder.names
    }
    for path in sorted({*out.glob("*.csv"), *out.glob("*.html")} - {out / "nbgrader.csv"}):
        words = set(re.findall(r"[\w.-]+", read_text(path).casefold()))
        if path.stem not in ours and not ids.isdisjoint(map(short_digest, words)):
            folder.notices.append(f"{path} still names a removed person. Delete it.")

    kept = {entry.id: entry for entry in school.entries}
    rests = {
        name: replace(save, entries=tuple(kept[e.id] for e in save.entries if e.id in kept))
        for name, save in ledger.saves.items()
    }
    if rests == ledger.saves:
        return
    stored = [entry for save in ledger.saves.values() for entry in save.entries]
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
