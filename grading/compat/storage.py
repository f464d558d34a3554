"""Loading and saving a `Record`."""

import shutil
from dataclasses import replace
from pathlib import Path

from grading.erasing import erase_removed
from grading.folder import Folder
from grading.gradebook import database
from grading.handins.handin import Handin
from grading.ledger.adding.deliveries import without_names
from grading.ledger.storage import FORMAT as FORMAT
from grading.marks.results import result_name
from grading.migration.format1 import CODE_FILE
from grading.migration.format2 import BACKUPS as BACKUPS
from grading.migration.format2 import FILE as FILE
from grading.migration.records import Record, Round, result_file
from grading.run.store import RESULT, Store
from grading.updating import write_gradebook

from .bridge import folder_of, through_ledger, view_of


def load(out: Path) -> Record:
    (folder := Folder(out)).take_typed()
    return view_of(folder)


def load_graded(out: Path) -> Record:
    record = load(out)
    if not any(round.students for round in record.rounds.values()):
        Folder.graded(out)
    return record


def save(record: Record) -> None:
    with through_ledger(record) as folder:
        folder.save()
        _take_saved_results(folder)
        if folder.ledger.saves:
            folder.ledger.write_marker()
            write_gradebook(folder)


def _take_saved_results(folder: Folder) -> None:
    """Those of `Store.save_result`."""
    for name, coursework in folder.school.assignments.items():
        store = Store(folder.out, name)
        for mark in (mark for mark in folder.marks(name) if mark.handin.has_work):
            path, result = (
                result_file(folder.out, name, mark.student),
                result_name(mark.handin, coursework.setup),
            )
            if path.is_file():
                (store.results / result).mkdir(parents=True, exist_ok=True)
                for notebook in store.autograded(mark.student).glob("*.ipynb"):
                    shutil.copy(notebook, store.results / result)
                path.replace(store.results / result / RESULT)
                folder.results.forget(name, result)
    folder.recompute()


def keep_files(record: Record) -> None:
    save(record)


def delete_unused_files(record: Record) -> None:
    erase_removed(folder_of(record))


def sweep(record: Record) -> None:
    delete_unused_files(record)
    for round in record.rounds.values():
        for student in (store := record.store(round.name)).students() - round.students.keys():
            store.forget(student)


def erase(record: Record, students: set[str]) -> None:
    save(record)
    database.erase_students(record.out / database.FILE, students)
    sweep(record)


def anonymous(handin: Handin, owner: str) -> Handin:
    return replace(without_names(handin), student=owner, files=handin.files, origin="")


def back_up(out: Path, folder: Path) -> None:
    if (out / database.FILE).is_file() and not folder.exists():
        partial = folder.with_suffix(".part")
        shutil.rmtree(partial, ignore_errors=True)
        shutil.copytree(out / "results", partial / "results", ignore=shutil.ignore_patterns(".*"))
        shutil.copy2(out / database.FILE, partial)
        partial.rename(folder)


def name_code_file(round: Round, file: str) -> None:
    """Once the assignment is at hand, so that the same files are known when they are seen again."""
    for index, handin in enumerate(round.handins):
        digests = {file if name == CODE_FILE else name: d for name, d in handin.digests.items()}
        round.handins[index] = replace(handin, digests=digests)
