"""Writes what the teacher and the students read, from the marks as they stand."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from grading.folder import Folder
from grading.harness.language import ENGLISH, speaking
from grading.marks.changes import log
from grading.marks.mark import Mark
from grading.record.entries import UNDATED
from grading.record.layout import CHANGES, GRADES, HISTORY, Layout
from grading.support.files import write_atomically
from grading.support.spreadsheet import CsvValue
from grading.support.stamps import stamp

from . import history
from .class_page import class_page
from .feedback import feedback_page
from .notebooks import read_exercises

_COLUMNS = [
    *("student", "score", "max_score", "status", "pending", "code", "notebooks", "late_penalty"),
    *("assignment", "name", "email", "commit"),
]


def write_assignment_pages(folder: Folder, name: str, similar: int) -> None:
    coursework, marks = folder.school.assignments[name], folder.marks(name)
    layout = Layout(folder.out, name)
    with speaking(coursework.language):
        exercises = read_exercises(folder.out, name, as_spoken=True)
        common = stamp(coursework.heading, coursework.language, exercises)
        for mark in marks:
            page = partial(feedback_page, coursework.heading, mark, exercises)
            _write_page(layout.feedback_page(mark.student), page, common, mark.stamp)
    with speaking(ENGLISH):
        title = f"{name}: {coursework.title}".removesuffix(": ")
        people = {key: student.person.id for key, student in coursework.students.items()}
        asked = [each for each in folder.questions() if each.assignment == name]
        page = partial(class_page, title, layout, marks, similar, people, asked)
        stamps = [mark.stamp for mark in marks]
        _write_page(layout.class_page, page, common, title, similar, people, asked, stamps)


def write_tables_and_histories(folder: Folder) -> None:
    rows, changes = [], defaultdict(list)
    for row in log(folder.school):
        entry = row.entry
        time = "" if entry.time == UNDATED else entry.time.astimezone().isoformat(" ", "seconds")
        rows.append([time, entry.assignment, *row[1:]])
        changes[entry.assignment, row.student].append(row)
    columns = ["when", "assignment", "student", "what", "from", "to", "why"]
    folder.write_table(folder.out / CHANGES, columns, rows)

    chapters = defaultdict(list)
    for mark in folder.all_marks():
        scoring = folder.scoring(mark.assignment)
        student = scoring.coursework.students[mark.student]
        own = changes[mark.assignment, mark.student]
        chapters[student.person].append(history.Chapter(scoring, student, mark, own))
    with speaking(ENGLISH):
        for person, own_chapters in chapters.items():
            page = partial(history.page, person, own_chapters)
            grounds = [chapter.stamp for chapter in own_chapters]
            _write_page(folder.out / HISTORY / f"{person.id}.html", page, grounds)
    ids = {person.id for person in chapters}
    for path in (folder.out / HISTORY).glob("*.html"):
        if path.stem not in ids:
            path.unlink()
    folder.write_table(folder.out / GRADES, _COLUMNS, map(_row, folder.all_marks()))


def _write_page(path: Path, render: Callable[[], str], *grounds: object) -> None:
    """Rendering is slow, so a page says at its end what it was made from."""
    ending = f"<!-- {stamp(grounds)} -->\n".encode()
    with suppress(OSError), path.open("rb") as file:
        file.seek(-len(ending), os.SEEK_END)
        if file.read() == ending:
            return
    # A file name can hold anything.
    write_atomically(path, render().encode("utf-8", "replace") + ending, durable=False)


def _row(mark: Mark) -> Sequence[CsvValue]:
    is_known = mark.status not in ("error", "excused")  # which are never a zero
    code, notebooks = mark.code.score or 0, mark.notebooks_score
    return [
        *(mark.student, mark.score if is_known else None, mark.max_score, mark.status),
        *(mark.pending, code if is_known else None, notebooks if is_known else None),
        *(mark.late_penalty, mark.assignment, mark.name, mark.email, mark.handin.commit),
    ]
