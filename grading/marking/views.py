"""What the marking page shows, as plain data. Only keys that end in `html` hold markup."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from grading.course.markers import SOLUTION, replace_blocks
from grading.course.notebooks import CODE_NOTEBOOK
from grading.harness.answer import Mistake
from grading.harness.notebooks.cells import Exercise, as_cell, read_cells
from grading.harness.notebooks.statements import as_python
from grading.harness.report import report
from grading.harness.syntax import syntax_tree
from grading.harness.text import printable
from grading.marks.mark import Mark
from grading.marks.scoring import Scoring
from grading.outputs.attention import reasons
from grading.outputs.listing import highlighted, numbered_lines, read_listing
from grading.outputs.notebooks import answer_pictures, answer_text, read_exercises, whole_title
from grading.outputs.rendering import as_image, markdown
from grading.record.entries import CODE, Item, Score
from grading.record.format import item_name
from grading.record.layout import Layout
from grading.record.verdicts import ItemMark

from .desk import Desk

Data = dict[str, Any]
_KINDS = "written", "code", "test"


def questions(desk: Desk) -> list[Data]:
    """Of every assignment: the written ones, the code, then those that tests check."""
    found: list[Data] = []
    for name in desk.folder.names:
        scoring, marks = desk.folder.scoring(name), desk.folder.marks(name)
        exercises = read_exercises(desk.folder.out, name)
        of_code = "Mark" if scoring.coursework.setup.is_entered else "Code"
        for item, maximum in scoring.maxima.items() if marks else ():
            waiting = sum(is_waiting(mark, item) for mark in marks)
            title = of_code if item == CODE else whole_title(exercises, item)
            place = {"assignment": name, "cell": item_name(item), "kind": _kind(scoring, item)}
            if waiting or maximum is not None:
                found.append(place | {"title": title, "waiting": waiting})
    return sorted(found, key=lambda each: (each["assignment"], _KINDS.index(each["kind"])))


def doubts(desk: Desk) -> list[Data]:
    return [
        vars(each) | {"id": each.id, "remedy": each.remedy, "as_it_is": each.as_it_is}
        for each in desk.folder.questions()
    ]


def answers(desk: Desk, assignment: str, item: Item) -> Data:
    marks = desk.folder.marks(desk.folder.school.coursework(assignment).name)
    exercise = read_exercises(desk.folder.out, assignment).get(item, Exercise(""))
    spoken = read_exercises(desk.folder.out, assignment, as_spoken=True).get(item, exercise)
    is_code, first = item == CODE, marks[0].items[item]
    return {
        "question_html": "" if is_code else markdown(spoken.question),
        "model_html": markdown(_as_markdown(exercise.model_answer)),
        "scheme_html": markdown(exercise.scheme),
        "model": _output(Layout(desk.folder.out, assignment).model, item, with_code=is_code),
        "rubric": next(
            ([*m.result.code.rubric.items()] for m in marks if m.result and is_code), []
        ),
        "maximum": first.maximum or 0,
        "limit": desk.limit(assignment, first),
        "answers": [_answer(item, mark) for mark in marks],
    }


def team(desk: Desk, assignment: str, item: Item, student: str) -> list[Data]:
    """One answer as it stands now, and those of the partners."""
    return [_answer(item, each) for each in _team(desk, assignment, student)]


def work(desk: Desk, assignment: str, item: Item, student: str) -> Data:
    """The part of an answer that is too large to send for the whole class."""
    mark, (notebook, name) = _team(desk, assignment, student)[0], item
    shown: Data = {"answer": _answer(item, mark)}
    results = Layout(desk.folder.out, assignment).results / mark.counted.result_name
    shown |= _output(results, item)
    if item == CODE:
        shown["pictures"] += map(as_image, mark.result.code.pictures[:6] if mark.result else ())
        files = read_listing(mark).files
        checks = mark.result.code.checks if mark.result else []
        hidden = [f"Hidden from the student: {c.name}\n{c.secret}" for c in checks if c.secret]
        shown["report"] = "\n\n".join([report(mark.result.code), *hidden]) if mark.result else ""
    else:
        file = mark.handin.files.get(f"{notebook}.ipynb")
        shown["pictures"] += answer_pictures(_text(mark, item), file)
        code = _code_checked_by(name, file and results / f"{notebook}.ipynb")
        files = {"Their code": numbered_lines(code)} if code else {}
    shown["files"] = {
        name: [
            {"quotation": line.quotation, "html": html}
            for line, html in zip(lines, highlighted(lines), strict=True)
        ]
        for name, lines in files.items()
    }
    return shown


def _output(folder: Path, item: Item, with_code: bool = False) -> Data:
    """What the code printed and drew, from the notebooks that run/formgrader.py has made."""
    cells, path = [], folder / f"{item.notebook or CODE_NOTEBOOK}.ipynb"
    with suppress(OSError, ValueError):
        cells = json.loads(path.read_bytes()).get("cells", [])
    own = cells[-1:] if item == CODE else [c for c in cells if as_cell(c).name == item.cell]
    outputs = [output for cell in own for output in cell.get("outputs", ())]
    texts = [
        "".join(each.get("text", "")) or "\n".join(each.get("traceback", ())) for each in outputs
    ]
    return {
        "is_code": any(as_cell(cell).kind == "code" for cell in own),
        "printed": "".join(texts),
        "pictures": [
            as_image("".join(svg)) for each in outputs for svg in each.get("data", {}).values()
        ],
        "code": "".join(as_cell(cell).source for cell in own) if with_code else "",
    }


def _as_markdown(model: str) -> str:
    text = replace_blocks(model, lambda block: block.body, SOLUTION)
    return f"````\n{text}\n````" if text != model and syntax_tree(as_python(text)) else text


def _team(desk: Desk, assignment: str, student: str) -> list[Mark]:
    if marks := desk.team(assignment, student):
        return marks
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


def is_waiting(mark: Mark, item: Item) -> bool:
    """For a first mark, or for another look at one."""
    own = mark.items[item]
    return bool(own.doubt) or (not own.is_by_teacher and _needs_mark(mark, item))


def _needs_mark(mark: Mark, item: Item) -> bool:
    own = mark.items[item]
    is_unconfirmed = item in mark.item_doubts and not own.doubt
    return own.automatic is None or is_unconfirmed or (item == CODE and bool(mark.handin.refusal))


def _answer(item: Item, mark: Mark) -> Data:
    own = mark.items[item]
    return {
        "student": mark.student,
        "name": mark.name or mark.student,
        "partners": mark.partners,
        "text": answer_text(_text(mark, item)),
        "has_pictures": "![" in _text(mark, item),
        "met": dict(own.own.met),
        "tested": mark.result.code.score if mark.result else 0,
        "automatic": own.automatic if mark.handin.has_work else None,
        "score": _typed(own.own, own),
        "scores": [{"id": each.id, "value": _typed(each, own)} for each in own.scores],
        "remarks": [{"id": each.id, "value": each.text} for each in own.remarks],
        "lines": [
            {"id": each.id, "value": each.text, "line": vars(each.line)}
            for each in own.comments
            if each.line
        ],
        "handin": own.subject.handin,
        "doubt": mark.item_doubts.get(item, ""),
        "needs_mark": _needs_mark(mark, item),
        "is_waiting": is_waiting(mark, item),
        "problem": printable(
            mark.handin.refusal or ("Handed in nothing." if mark.handin.missing else "")
        ),
        "reasons": list(map(printable, reasons(mark))) if item == CODE and mark.result else [],
        "work": own.work,
    }


def _typed(score: Score, own: ItemMark) -> str:
    alone = replace(own, scores=[score])
    return f"{alone.score:g}" if alone.is_by_teacher and alone.score is not None else ""


def _text(mark: Mark, item: Item) -> str:
    """A written answer, or what the test said."""
    for notebook in mark.result.notebooks if mark.result else []:
        texts = {answer.name: answer.text for answer in notebook.written}
        texts |= {c.name: c.message or notebook.problem or "Passed." for c in notebook.checks}
        if item.notebook == notebook.name:
            return texts.get(item.cell, "")
    return ""


def _kind(scoring: Scoring, item: Item) -> str:
    if item == CODE:
        return "code"
    cell = next(each for each in scoring.notebooks[item.notebook] if each.name == item.cell)
    return "written" if cell.role == "answer" else "test"
