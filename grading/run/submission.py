"""Grades all that one student handed in: the code, and the notebooks."""

import traceback
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import nbformat

from grading.course.lessons import Lesson, lessons
from grading.course.notebooks import CODE_NOTEBOOK
from grading.harness.answer import Mistake
from grading.harness.course import Assignment
from grading.harness.language import tr
from grading.harness.notebooks.cells import in_language_of, read_cells
from grading.harness.notebooks.kernel import CellRun
from grading.harness.notebooks.running import NotebookRunner
from grading.harness.notebooks.verdicts import judge, notes, unjudged, written_answers
from grading.harness.report import report
from grading.harness.scores import NotebookResult
from grading.harness.text import read_text
from grading.record.result import Result

from .code import check_code
from .confinement import Confinement
from .formgrader import autograded, code_notebook
from .repair import repair


def check_submission(
    assignment: Assignment,
    files: Mapping[str, Path],
    seed: int = 0,
    private: Sequence[Path] = (),
    notebooks: Sequence[Lesson] | None = None,
) -> Result:
    """`files` maps the expected names to the student's files. Pass `notebooks` to save time."""
    code = files.get(assignment.file)
    result = Result(check_code(assignment, code or Path(), seed, private))
    text = read_text(code) if code else ""
    for name, path in files.items():
        if name.endswith(".py") and name != assignment.file:
            text += f"\n\n# ---- {name} ----\n{read_text(path)}"
    shown = code_notebook(assignment, report(result.code), text)
    result.autograded[f"{CODE_NOTEBOOK}.ipynb"] = nbformat.v4.writes(shown)
    confinement = Confinement(assignment, private)
    with closing(NotebookRunner(assignment, code, seed, confinement)) as runner:
        for lesson in lessons(assignment) if notebooks is None else notebooks:
            outcome, notebook = check_notebook(lesson, files.get(lesson.file), runner)
            result.notebooks.append(outcome)
            result.autograded[lesson.file] = nbformat.v4.writes(notebook)
            result.auto_scores[lesson.name] = {
                check.name: float(check.score) for check in outcome.checks
            }
    return result


def check_notebook(
    lesson: Lesson, file: Path | None, runner: NotebookRunner
) -> tuple[NotebookResult, nbformat.NotebookNode]:
    if file is None:
        return _not_run(lesson, tr("Not handed in."))
    try:
        cells, repairs = repair(in_language_of(lesson.cells, read_cells(file)), lesson.cells)
    except Mistake as mistake:
        return _not_run(lesson, str(mistake))
    try:
        runs = runner.run(cells)
    except Exception:  # what the student's code does comes back as a CellRun, never as this
        result, notebook = _not_run(lesson, "")
        for check in result.checks:
            check.blame_grader(traceback.format_exc(limit=-2))
        return result, notebook
    result = NotebookResult(lesson.name, judge(cells, runs), written_answers(cells, lesson.cells))
    result.notes = repairs + notes(cells, runs)
    return result, autograded(cells, runs, lesson.cells)


def _not_run(lesson: Lesson, problem: str) -> tuple[NotebookResult, nbformat.NotebookNode]:
    cells = lesson.cells
    checks = [unjudged(cell) for cell in cells if cell.role == "test"]
    written = [replace(answer, text="") for answer in written_answers(cells)]
    failure = CellRun("NotRun", problem or tr("The grader could not run this notebook."))
    runs = [failure if cell.role == "test" else CellRun() for cell in cells]
    return NotebookResult(lesson.name, checks, written, problem), autograded(cells, runs, cells)
