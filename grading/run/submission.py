"""Grades all that one student handed in: the code, and the notebooks."""

import traceback
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from grading.course.lessons import Lesson, lessons
from grading.course.notebooks import CODE_NOTEBOOK
from grading.harness.answer import Call, Mistake
from grading.harness.course import Assignment
from grading.harness.dialogue import Dialogue
from grading.harness.drawing import picture, plot_picture, shapes_of
from grading.harness.execution.student import Student
from grading.harness.execution.watched import Surroundings
from grading.harness.language import tr
from grading.harness.notebooks.cells import Cell, in_language_of, read_cells
from grading.harness.notebooks.kernel import MAX_PRINTED, CellRun
from grading.harness.notebooks.running import NotebookRunner, Script
from grading.harness.notebooks.statements import as_python
from grading.harness.notebooks.verdicts import judge, notes, unjudged, written_answers
from grading.harness.report import report
from grading.harness.scores import NotebookResult
from grading.harness.text import read_text
from grading.record.result import Result

from .code import check_code
from .confinement import confinement
from .formgrader import autograded, code_notebook
from .notebook_witness import NotebookWitness
from .other_python import doubt_failures
from .repair import repair

Checked = tuple[NotebookResult, str]  # the latter is the notebook for the formgrader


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
        if not name.endswith(".ipynb") and name != assignment.file:
            text += f"\n\n# ---- {name} ----\n{read_text(path)}"
    surroundings = confinement(assignment, private)
    result.code.is_missing |= bool(assignment.rubric) and not code
    run = _tried(assignment, files, seed, surroundings) if code and assignment.rubric else None
    shown = code_notebook(assignment, report(result.code), text, run)
    result.autograded[f"{CODE_NOTEBOOK}.ipynb"] = shown
    with closing(NotebookRunner(assignment, code, seed, surroundings)) as runner:
        known = lessons(assignment) if notebooks is None else notebooks
        for lesson, (outcome, notebook) in zip(
            known, check_notebooks(known, files, runner), strict=True
        ):
            result.notebooks.append(outcome)
            result.autograded[lesson.file] = notebook
            result.auto_scores[lesson.name] = {
                check.name: float(check.score) for check in outcome.checks
            }
    return result


def _tried(
    assignment: Assignment, files: Mapping[str, Path], seed: int, surroundings: Surroundings
) -> CellRun:
    """The program, for the teacher's eye."""
    call = Call(f"python {assignment.file}", "", seed, typed=assignment.typed, is_program=True)
    with closing(Student(assignment, files[assignment.file], seed, surroundings)) as student:
        for name in (name for name in files if not name.endswith((".py", ".ipynb"))):
            student.write_file(name, read_text(files[name]))
        try:
            outcome = student.outcome_of(call)
        except (Mistake, RuntimeError) as problem:
            return CellRun(printed=str(problem))
        screen = outcome.screen
        printed = "\n".join(Dialogue.of(screen.printed, screen.turns).lines)[:MAX_PRINTED]
        if outcome.error and outcome.error not in ("input", "EOFError"):
            printed += f"\n{student.explain(outcome, call).but(footnote='')}"
    drawn = [picture(shapes)] if (shapes := shapes_of(screen.drawn)) else []
    return CellRun(printed=printed, pictures=[*drawn, *map(plot_picture, screen.plots)])


@dataclass
class _Seen:
    """A notebook as the student would have seen it run."""

    cells: list[Cell]
    runs: list[CellRun]
    script: Script
    repairs: list[str]
    tampering: str


def check_notebooks(
    known: Sequence[Lesson], files: Mapping[str, Path], runner: NotebookRunner
) -> list[Checked]:
    """All that the student reads is taken before their code meets any hidden test."""
    first = [_seen(lesson, files.get(lesson.file), runner) for lesson in known]
    with closing(runner.twin()) as secret:
        return [
            _judged(lesson, seen, runner, secret) if isinstance(seen, _Seen) else seen
            for lesson, seen in zip(known, first, strict=True)
        ]


def _seen(lesson: Lesson, file: Path | None, runner: NotebookRunner) -> _Seen | Checked:
    if file is None:
        return _not_run(lesson, tr("Not handed in."))
    try:
        cells, repairs = repair(in_language_of(lesson.cells, read_cells(file)), lesson.cells)
    except Mistake as mistake:
        return _not_run(lesson, str(mistake))
    try:
        return _Seen(cells, runner.run(cells), runner.script, repairs, runner.tampering())
    except Exception:  # what the student's code does comes back as a CellRun, never as this
        return _blamed(lesson)


def _judged(lesson: Lesson, seen: _Seen, runner: NotebookRunner, secret: NotebookRunner) -> Checked:
    cells, runs = seen.cells, list(seen.runs)
    try:
        if any(cell.hidden for cell in cells):
            whole = secret.run_hidden(seen.script)
            runs = [_told_as(whole.get(c.name), run) for c, run in zip(cells, runs, strict=True)]
        checks = judge(cells, runs)
        doubts = NotebookWitness(lesson, runner).doubts(seen.script, checks, seen.tampering)
    except Exception:
        return _blamed(lesson)
    first = next((r for c, r in zip(cells, runs, strict=True) if r.error or r.left_out), CellRun())
    first = next(iter(first.left_out.values()), first)
    for check in (check for check in checks if check.status == "failed" and first.message):
        check.secret = (
            f"{check.message}\nThe notebook's first error is {first.error}: {first.message}"
        )
    for check in (check for check in checks if check.name in doubts):
        check.call_into_doubt(doubts[check.name])
    own = ((number, cell) for number, cell in enumerate(cells, 1) if cell.is_students_code)
    texts = {f"{lesson.file}, cell {number}": as_python(cell.source) for number, cell in own}
    doubt_failures(checks, texts, runner.surroundings.version, runner.surroundings)
    for place, cell in enumerate(cells):  # so that the formgrader gives it no points either
        runs[place] = CellRun("Doubt", doubts[cell.name]) if cell.name in doubts else runs[place]
    result = NotebookResult(lesson.name, checks, written_answers(cells, lesson.cells))
    result.notes = seen.repairs + notes(cells, seen.runs)
    return result, autograded(cells, runs, lesson.cells)


def _told_as(whole: CellRun | None, seen: CellRun) -> CellRun:
    """The mark of the one, in the words of the other."""
    if whole is None or seen.ended or (whole.error and seen.error):
        return seen
    if whole.error:
        return CellRun("hidden", printed=seen.printed)
    return CellRun(printed=seen.printed, number=round(whole.number, 2))


def _blamed(lesson: Lesson) -> Checked:
    result, notebook = _not_run(lesson, "")
    for check in result.checks:
        check.blame_grader(traceback.format_exc(limit=-2))
    return result, notebook


def _not_run(lesson: Lesson, problem: str) -> Checked:
    cells = lesson.cells
    checks = [unjudged(cell) for cell in cells if cell.role == "test"]
    written = [replace(answer, text="") for answer in written_answers(cells)]
    failure = CellRun("NotRun", problem or tr("The grader could not run this notebook."))
    runs = [failure if cell.role == "test" else CellRun() for cell in cells]
    return NotebookResult(lesson.name, checks, written, problem), autograded(cells, runs, cells)
