"""What the marking page shows, as plain data. Only keys that end in `html` hold markup."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from grading.harness.answer import Mistake
from grading.harness.notebooks.cells import read_cells
from grading.harness.report.table import report
from grading.harness.text import printable
from grading.ledger.entries import Score
from grading.marks.cells import CODE_CELL, CellMark
from grading.marks.mark import Mark
from grading.marks.scoring import Scoring
from grading.reports.answers import answer_pictures, answer_text
from grading.reports.attention import reasons
from grading.reports.exercises import Exercise, read_exercises
from grading.reports.listing import highlighted, numbered_lines, read_listing
from grading.reports.mistakes import title_of
from grading.reports.rendering import markdown
from grading.run.result import CODE
from grading.run.store import Store

from .desk import Desk

Data = dict[str, Any]


def questions(desk: Desk) -> list[Data]:
    """Of every assignment: the written ones, the code, then those that tests check."""
    desk.refresh()
    found: list[Data] = []
    for name in desk.folder.names:
        scoring, marks = desk.folder.scoring(name), desk.folder.marks(name)
        exercises = read_exercises(desk.folder.out, name)
        for cell in scoring.maxima if marks else ():
            notebook, kind = cell.partition("/")[0], _kind(scoring, cell)
            waiting = sum(is_waiting(mark, cell) for mark in marks)
            title = f"{title_of(exercises, notebook)}, {title_of(exercises, cell)}"
            if kind == "code":
                title = "Mark" if scoring.coursework.setup.is_entered else "Code"
            if waiting or scoring.maxima[cell] is not None:
                question = {"assignment": name, "cell": cell, "kind": kind, "title": title}
                found.append(question | {"waiting": waiting})
    return sorted(
        found, key=lambda q: (q["assignment"], ["written", "code", "test"].index(q["kind"]))
    )


def answers(desk: Desk, assignment: str, cell: str) -> Data:
    marks = desk.marks(assignment)
    exercise = read_exercises(desk.folder.out, assignment).get(cell, Exercise(""))
    spoken = read_exercises(desk.folder.out, assignment, as_spoken=True).get(cell, exercise)
    is_code, first = cell == CODE_CELL, next(iter(marks.values())).cells[cell]
    return {
        "question_html": "" if is_code else markdown(spoken.question),
        "model_html": markdown(exercise.model_answer),
        "scheme_html": markdown(exercise.scheme),
        "maximum": first.maximum or 0,
        "limit": desk.limit(assignment, first),
        "answers": [_answer(cell, mark) for mark in marks.values()],
    }


def team(desk: Desk, assignment: str, cell: str, student: str) -> list[Data]:
    """One answer as it stands now, and those of the partners."""
    desk.refresh()
    marks = (desk.mark(assignment, each) for each in _mark(desk, assignment, student).partners)
    return [_answer(cell, each) for each in (_mark(desk, assignment, student), *marks) if each]


def work(desk: Desk, assignment: str, cell: str, student: str) -> Data:
    """The part of an answer that is too large to send for the whole class."""
    desk.refresh()
    mark, (notebook, _, name) = _mark(desk, assignment, student), cell.partition("/")
    shown: Data = {"answer": _answer(cell, mark)}
    if notebook == CODE:
        files = read_listing(mark.handin.files, "").files
        checks = mark.result.code.checks if mark.result else []
        hidden = [f"Hidden from the student: {c.name}\n{c.secret}" for c in checks if c.secret]
        shown["report"] = "\n\n".join([report(mark.result.code), *hidden]) if mark.result else ""
    else:
        file = mark.handin.files.get(f"{notebook}.ipynb")
        shown["pictures"] = answer_pictures(_text(mark, cell), file)
        ran = Store(desk.folder.out, assignment).results / mark.result_name / f"{notebook}.ipynb"
        code = _code_checked_by(name, file and ran)
        files = {"Their code": numbered_lines(code)} if code else {}
    shown["files"] = {
        name: [
            {"quotation": line.quotation, "html": html}
            for line, html in zip(lines, highlighted(lines), strict=True)
        ]
        for name, lines in files.items()
    }
    return shown


def _mark(desk: Desk, assignment: str, student: str) -> Mark:
    if mark := desk.mark(assignment, student):
        return mark
    raise KeyError(student)


def _code_checked_by(test: str, notebook: Path | None) -> str:
    """From the exercise's answer cell down to its check."""
    code: list[str] = []
    with suppress(OSError, Mistake):
        for cell in read_cells(notebook) if notebook else ():
            if cell.name == test:
                return "\n\n".join(code) if cell.role == "test" else ""
            if cell.is_students_code:
                code = [cell.source] if cell.is_code_answer else [*code, cell.source]
    return ""


def is_waiting(mark: Mark, cell: str) -> bool:
    """For a first mark, or for another look at one."""
    own = mark.cells[cell]
    return bool(own.doubt) or (not own.is_by_teacher and _needs_mark(mark, cell))


def _needs_mark(mark: Mark, cell: str) -> bool:
    own = mark.cells[cell]
    has_unread = mark.handin.refusal or (mark.parts[CODE].doubts and not own.doubt)
    return own.automatic is None or (cell == CODE_CELL and bool(has_unread))


def _answer(cell: str, mark: Mark) -> Data:
    own = mark.cells[cell]
    return {
        "student": mark.student,
        "name": mark.name or mark.student,
        "partners": mark.partners,
        "text": answer_text(_text(mark, cell)),
        "has_pictures": "![" in _text(mark, cell),
        "automatic": own.automatic if mark.handin.has_work else None,
        "score": _typed(own.own, own),
        "comment": own.text,
        "scores": [{"id": each.id, "value": _typed(each, own)} for each in own.scores],
        "remarks": [{"id": each.id, "value": each.text} for each in own.remarks],
        "lines": [
            {"id": each.id, "value": each.text, "line": vars(each.line)}
            for each in own.comments
            if each.line
        ],
        "handin": own.subject.handin,
        "doubt": own.doubt or (mark.parts[CODE].doubts.get(CODE, "") if cell == CODE_CELL else ""),
        "needs_mark": _needs_mark(mark, cell),
        "is_waiting": is_waiting(mark, cell),
        "problem": printable(
            mark.handin.refusal or ("Handed in nothing." if mark.handin.missing else "")
        ),
        "reasons": list(map(printable, reasons(mark))) if cell == CODE_CELL and mark.result else [],
        "work": own.work,
    }


def _typed(score: Score, cell: CellMark) -> str:
    alone = replace(cell, scores=[score])
    return f"{alone.score:g}" if alone.is_by_teacher and alone.score is not None else ""


def _text(mark: Mark, cell: str) -> str:
    """A written answer, or what the test said."""
    for notebook in mark.result.notebooks if mark.result else []:
        texts = {answer.name: answer.text for answer in notebook.written}
        texts |= {c.name: c.message or notebook.problem or "Passed." for c in notebook.checks}
        if cell.partition("/")[0] == notebook.name:
            return texts.get(cell.partition("/")[2], "")
    return ""


def _kind(scoring: Scoring, cell: str) -> str:
    notebook, _, name = cell.partition("/")
    role = next(each.role for each in scoring.cells[notebook] if each.name == name)
    return {"task": "code", "answer": "written"}.get(role, "test")
