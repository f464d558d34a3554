"""How every command ends: it saves its entries, and brings all else in the folder into line."""

import json
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from grading.folder import Folder, changing
from grading.gradebook import database
from grading.gradebook.nbgrader_course import show_notebooks, write_config
from grading.gradebook.writing import write_all, write_some
from grading.harness.errors import UserError
from grading.marks.changes import Totals, changed_marks, logged_totals, new_totals
from grading.marks.mark import Mark
from grading.outputs import outdated
from grading.outputs.writing import write_assignment_pages, write_tables_and_histories
from grading.record.format import converter
from grading.record.layout import BACKUPS, GRADEBOOK, GRADES, TOLD, Layout
from grading.record.upgrade.upgrading import retire_old_files
from grading.similarity.comparing import compare
from grading.support.database import transaction
from grading.support.files import write_atomically

from . import erasing


def update(folder: Folder, stubs: Mapping[str, str] | None = None) -> dict[str, int]:
    """The caller holds the lock. Return the number of similar pairs in each assignment."""
    _tell(folder, told(folder))  # so that a kill from here on cannot hide a change
    folder.save()
    folder.ledger.write_marker()
    retire_old_files(folder.out, list(folder.school.assignments))
    write_gradebook(folder)
    write_config(folder.out)
    folder.add(new_totals(folder.school, folder.all_marks()))
    folder.save()
    folder.ledger.write_marker()
    similar = {}
    for name in folder.names:
        layout, marks = Layout(folder.out, name), folder.marks(name)
        for student in layout.students() - {mark.student for mark in marks}:
            layout.forget(student)
        for mark in marks:
            show_notebooks(layout, mark.student, mark.counted.result_name)
        similar[name] = compare(folder, name, (stubs or {}).get(name))
        write_assignment_pages(folder, name, similar[name])
    write_tables_and_histories(folder)
    erasing.erase_removed(folder)
    return similar


def warn_of_change(folder: Folder) -> None:
    """Before entries are saved, the files that they may outdate say so."""
    names = {entry.assignment for entry in folder.pending}
    for name in (name for name in folder.names if names & {name, ""}):
        outdated.flag(Layout(folder.out, name), folder.school.assignments[name].students)


def write_gradebook(folder: Folder, only: Sequence[Mark] | None = None) -> None:
    """What was typed into it becomes entries first, and nobody can type in between."""
    path = folder.out / GRADEBOOK
    if fault := database.fault(path, folder.ledger.saves):
        _replace_gradebook(folder, path, fault)
    with transaction(path) as db:
        has_typed = folder.take_typed(db)
        folder.save()
        scorings = list(map(folder.scoring, folder.names))
        if only is not None and not (fault or has_typed):
            write_some(db, scorings, only)
            return
        has_lost_students = write_all(db, scorings, folder.all_marks())
    if has_lost_students:
        database.erase_deleted_rows(path)


def store_typed_marks(out: Path) -> None:
    """Marks that were typed with nbgrader's tools are in one place only, until this."""
    with suppress(UserError, PermissionError):  # else whoever holds the lock will do it
        if Folder(out).take_typed():
            with changing(out) as folder:
                write_gradebook(folder)


def told(folder: Folder) -> Totals:
    with suppress(FileNotFoundError, ValueError, TypeError, AttributeError):
        return converter.structure(json.loads((folder.out / TOLD).read_bytes()), Totals)
    return logged_totals(folder.school)


def changes(folder: Folder) -> list[str]:
    """The final marks that are not as the teacher was last told."""
    return changed_marks(told(folder), folder.all_marks())[0]


def is_behind(folder: Folder) -> bool:
    """Whether anything about the marks has changed since a command last ended."""
    return told(folder) != changed_marks(told(folder), folder.all_marks())[1]


def mark_as_told(folder: Folder) -> None:
    _tell(folder, changed_marks(told(folder), folder.all_marks())[1])


def _tell(folder: Folder, totals: Totals) -> None:
    stored = converter.unstructure(totals, Totals)
    write_atomically(folder.out / TOLD, json.dumps(stored, sort_keys=True).encode())


def _replace_gradebook(folder: Folder, path: Path, fault: str) -> None:
    notice = f"{path} {fault}, so it was made anew. The ledger has all your marks and comments"
    notice += ", but for any that you typed into that file since the last celltower command."
    copies = (folder.out / BACKUPS).rglob("*.db")
    if not path.is_file() or not path.stat().st_size:
        folder.notices += [notice] if (folder.out / GRADES).exists() else []
    elif all(copy.read_bytes() != path.read_bytes() for copy in copies):
        copy = folder.out / BACKUPS / f"gradebook-{datetime.now():%Y-%m-%d-%H%M%S-%f}.db"
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(path, copy)
        folder.notices.append(f"{notice} It is kept as {copy}.")
    database.create(path, min(folder.ledger.saves))
