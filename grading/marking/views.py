"""What the marking page shows, as plain data. Only keys that end in `html` hold markup."""

from typing import Any

from grading.gradebook.marks import Mark
from grading.harness.report.table import report
from grading.harness.text import printable
from grading.record.record import OwnMark, Round
from grading.reports.answers import answer_pictures, answer_text
from grading.reports.attention import reasons
from grading.reports.exercises import Exercise, read_exercises
from grading.reports.listing import highlighted, read_listing
from grading.reports.mistakes import title_of
from grading.reports.rendering import markdown
from grading.run.result import CODE

from .desk import Desk, limit

Data = dict[str, Any]


def questions(desk: Desk) -> list[Data]:
    """Of every assignment: the written ones, the code, then those that tests check."""
    desk.refresh()
    found = []
    for name, round in sorted(desk.record.rounds.items()):
        exercises = read_exercises(desk.record.out, name)
        for cell in round.maxima:
            notebook, kind = cell.partition("/")[0], _kind(round, cell)
            title = f"{title_of(exercises, notebook)}, {title_of(exercises, cell)}"
            found.append(
                {
                    "assignment": name,
                    "cell": cell,
                    "kind": kind,
                    "title": "Code" if kind == "code" else title,
                    "waiting": desk.waiting(round, cell),
                }
            )
    return sorted(
        found, key=lambda q: (q["assignment"], ["written", "code", "test"].index(q["kind"]))
    )


def answers(desk: Desk, assignment: str, cell: str) -> Data:
    marks = desk.marks(assignment)
    round = desk.record.round(assignment)
    exercise = read_exercises(desk.record.out, assignment).get(cell, Exercise(""))
    is_code = _kind(round, cell) == "code"
    return {
        "question_html": "" if is_code else markdown(exercise.question),
        "model_html": markdown(exercise.model_answer),
        "scheme_html": markdown(exercise.scheme),
        "maximum": round.maxima[cell],
        "limit": limit(round, cell),
        "answers": [_answer(desk, round, cell, mark) for mark in marks.values()],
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


def _answer(desk: Desk, round: Round, cell: str, mark: Mark) -> Data:
    notebook, _, name = cell.partition("/")
    place, part = round.students[mark.student], mark.parts[notebook]
    own = place.own_marks.get(cell, OwnMark())
    return {
        "student": mark.student,
        "name": mark.name or mark.student,
        "partners": mark.partners,
        "text": answer_text(_text(mark, cell)),
        "has_pictures": "![" in _text(mark, cell),
        "automatic": desk.automatic(round, mark.student, cell) if mark.handin.has_work else None,
        "score": f"{part.scores[name]:g}" if own.is_mark and part.scores[name] is not None else "",
        "comment": own.comment or "",
        "doubt": part.doubts.get(name, ""),
        "is_waiting": desk.is_waiting(round, mark.student, cell),
        "problem": printable(
            mark.handin.refusal or ("Handed in nothing." if mark.handin.missing else "")
        ),
        "reasons": list(map(printable, reasons(mark))) if notebook == CODE and mark.result else [],
        "work": place.work.get(cell, ""),
    }


def _text(mark: Mark, cell: str) -> str:
    """A written answer, or what the test said."""
    for notebook in mark.result.notebooks if mark.result else []:
        texts = {answer.name: answer.text for answer in notebook.written}
        texts |= {c.name: c.message or notebook.problem or "Passed." for c in notebook.checks}
        if cell.partition("/")[0] == notebook.name:
            return texts.get(cell.partition("/")[2], "")
    return ""


def _kind(round: Round, cell: str) -> str:
    notebook, _, name = cell.partition("/")
    role = next(each.role for each in round.cells[notebook] if each.name == name)
    return {"task": "code", "answer": "written"}.get(role, "test")
