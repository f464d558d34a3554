"""Writes what the teacher and the students read, from the marks as they stand."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from grading.files import digest, short_digest, write_atomically
from grading.folder import Folder
from grading.harness.language import ENGLISH, GRADER_LOCALE, speaking
from grading.ledger.entries import UNDATED
from grading.marks.changes import log
from grading.marks.mark import Mark
from grading.run.result import CODE
from grading.run.store import Store
from grading.spreadsheet import CsvValue, write_csv

from . import history
from .exercises import read_exercises
from .pages import class_page, feedback_page
from .staleness import GRADES

CHANGES = "changes.csv"
_HERE = Path(__file__).parent
_COLUMNS = [
    *("student", "score", "max_score", "status", "pending", "code", "notebooks", "late_penalty"),
    *("assignment", "name", "email", "commit"),
]


def write_assignment_pages(folder: Folder, name: str, similar: int) -> None:
    coursework, marks, store = (
        folder.school.assignments[name],
        folder.marks(name),
        Store(folder.out, name),
    )
    with speaking(coursework.language):
        exercises = read_exercises(folder.out, name, as_spoken=True)
        common = short_digest(coursework.heading, coursework.language, exercises)
        for mark in marks:
            page = partial(feedback_page, coursework.heading, mark, exercises)
            _write_page(store.feedback_page(mark.student), page, common, mark.stamp)
    with speaking(ENGLISH):
        title = f"{name}: {coursework.title}".removesuffix(": ")
        people = {key: student.member.id for key, student in coursework.students.items()}
        page = partial(class_page, title, store, marks, similar, people)
        _write_page(
            store.class_page, page, common, title, similar, people, [m.stamp for m in marks]
        )


def write_tables_and_histories(folder: Folder) -> None:
    rows, changes = [], defaultdict(list)
    for entry, who, row in log(folder.school):
        time = "" if entry.time == UNDATED else entry.time.astimezone().isoformat(" ", "seconds")
        rows.append([time, entry.assignment, who, *row])
        changes[entry.assignment, who].append((entry, row))
    columns = ["when", "assignment", "student", "what", "from", "to", "why"]
    write_csv(folder.out / CHANGES, columns, rows)

    chapters = defaultdict(list)
    for mark in folder.all_marks():
        scoring = folder.scoring(mark.assignment)
        student = scoring.coursework.students[mark.student]
        own = changes[mark.assignment, mark.student]
        chapters[student.member].append(history.Chapter(scoring, student, mark, own))
    with speaking(ENGLISH):
        for member, own_chapters in chapters.items():
            page = partial(history.page, member, own_chapters)
            grounds = [chapter.stamp for chapter in own_chapters]
            _write_page(folder.out / history.FOLDER / f"{member.id}.html", page, grounds)
    ids = {member.id for member in chapters}
    for path in (folder.out / history.FOLDER).glob("*.html"):
        if path.stem not in ids:
            path.unlink()
    write_csv(folder.out / GRADES, _COLUMNS, map(_row, folder.all_marks()))


def _write_page(path: Path, render: Callable[[], str], *grounds: object) -> None:
    """Rendering is slow, so a page says at its end what it was made from."""
    ending = f"<!-- {short_digest(_design(), grounds)} -->\n".encode()
    with suppress(OSError), path.open("rb") as file:
        file.seek(-len(ending), os.SEEK_END)
        if file.read() == ending:
            return
    # A file name can hold anything.
    write_atomically(path, render().encode("utf-8", "replace") + ending, durable=False)


@cache
def _design() -> str:
    paths = [*_HERE.glob("*.py"), *_HERE.glob("templates/*"), *GRADER_LOCALE.rglob("*.mo")]
    return digest(b"".join(path.read_bytes() for path in sorted(paths)))


def _row(mark: Mark) -> Sequence[CsvValue]:
    is_known = mark.status != "error"  # a fault of the grader is never a zero
    code = mark.parts[CODE].score
    notebooks = sum(part.score for name, part in mark.parts.items() if name != CODE)
    return [
        *(mark.student, mark.score if is_known else None, mark.max_score, mark.status),
        *(mark.pending, code if is_known else None, notebooks if is_known else None),
        *(mark.late_penalty, mark.assignment, mark.name, mark.email, mark.handin.commit),
    ]
