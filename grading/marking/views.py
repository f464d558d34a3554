"""What the marking page shows, as plain data. Only keys that end in `html` hold markup."""

from typing import Any

from grading.harness.report.table import report
from grading.harness.text import printable
from grading.marks.cells import CODE_CELL
from grading.marks.mark import Mark
from grading.marks.scoring import Scoring
from grading.reports.answers import answer_pictures, answer_text
from grading.reports.attention import reasons
from grading.reports.exercises import Exercise, read_exercises
from grading.reports.listing import highlighted, read_listing
from grading.reports.mistakes import title_of
from grading.reports.rendering import markdown
from grading.run.result import CODE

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
    is_code, first = cell == CODE_CELL, next(iter(marks.values())).cells[cell]
    return {
        "question_html": "" if is_code else markdown(exercise.question),
        "model_html": markdown(exercise.model_answer),
        "scheme_html": markdown(exercise.scheme),
        "maximum": first.maximum or 0,
        "limit": desk.limit(assignment, first),
        "answers": [_answer(cell, mark) for mark in marks.values()],
    }


def work(desk: Desk, assignment: str, cell: str, student: str) -> Data:
    """The part of an answer that is too large to send for the whole class."""
    mark, notebook = desk.marks(assignment)[student], cell.partition("/")[0]
    if notebook != CODE:
        file = mark.handin.files.get(f"{notebook}.ipynb")
        return {"pictures": answer_pictures(_text(mark, cell), file)}
    files = {
        name: [
            {"quotation": line.quotation, "html": html}
            for line, html in zip(lines, highlighted(lines), strict=True)
        ]
        for name, lines in read_listing(mark.handin.files, "").files.items()
    }
    return {"files": files, "report": report(mark.result.code) if mark.result else ""}


def is_waiting(mark: Mark, cell: str) -> bool:
    """For a first mark, or for another look at one."""
    own = mark.cells[cell]
    is_refused = cell == CODE_CELL and bool(mark.handin.refusal)
    return bool(own.doubt) or (not own.is_by_teacher and (is_refused or own.automatic is None))


def _answer(cell: str, mark: Mark) -> Data:
    own = mark.cells[cell]
    return {
        "student": mark.student,
        "name": mark.name or mark.student,
        "partners": mark.partners,
        "text": answer_text(_text(mark, cell)),
        "has_pictures": "![" in _text(mark, cell),
        "automatic": own.automatic if mark.handin.has_work else None,
        "score": f"{own.score:g}" if own.is_by_teacher and own.score is not None else "",
        "comment": own.text,
        "doubt": own.doubt,
        "is_waiting": is_waiting(mark, cell),
        "problem": printable(
            mark.handin.refusal or ("Handed in nothing." if mark.handin.missing else "")
        ),
        "reasons": list(map(printable, reasons(mark))) if cell == CODE_CELL and mark.result else [],
        "work": own.work,
    }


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
