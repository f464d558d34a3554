"""From the runs of a notebook's cells to its checks, in words for the student."""

from collections.abc import Sequence

from ..language import ENGLISH, speaking, tr, translatable
from ..scores import Check, WrittenAnswer
from ..text import printable, shorten
from .cells import FROM_TASK, Cell
from .kernel import CellRun
from .statements import holds_a_stub

_REASONS = {  # each follows a sentence that says what has failed
    "timeout": translatable("It did not finish in time. Is there an endless loop?"),
    "died": translatable("It made the kernel die. Look for a call that ends the program."),
    "SystemExit": translatable("It tried to exit the program. Use `return` to leave a function."),
    "MemoryError": translatable("It used too much memory. Does a list keep growing?"),
    "disk": translatable("It wrote too much to the disk."),
    "StdinNotImplementedError": translatable("It waited for input(), but nobody types here."),
    "not run": translatable("It did not run, since too much before it had to be stopped."),
    "stderr": translatable("It reported this: {error}"),
}
_USUAL_REASON = translatable("It stopped with {error}")
_HIDDEN = translatable(
    "The check passed, but a further test of your teacher's did not. Try more unusual cases."
)
_MAX_LEFT_OUT = 3  # that are named for one cell


def judge(cells: Sequence[Cell], runs: Sequence[CellRun]) -> list[Check]:
    """One check for each test cell. A failure is traced to the answer cell above it."""
    checks = []
    answer, answer_run = Cell("code", ""), CellRun()
    for cell, run in zip(cells, runs, strict=True):
        if cell.is_code_answer:
            answer, answer_run = cell, run
        if cell.role != "test":
            continue
        check = unjudged(cell)
        checks.append(check)
        if not run.error and cell.is_from_nbgrader and run.number < check.points:
            check.status, check.part = "failed", max(run.number, 0)  # nbgrader's partial credit
            check.message = tr("The check gave only a part of its points.")
        elif not run.error:
            check.status = "passed"
        elif not answer_run.error and holds_a_stub(answer.source):
            check.status, check.message = "not started", tr("Not started.")
        elif answer_run.error:
            check.status, check.message = (
                "failed",
                _explain(answer_run, tr("Your answer cell failed.")),
            )
        else:
            check.status, check.message = "failed", _explain(run, tr("The check failed."))
            check.message = "\n".join([check.message, *_left_out(answer_run)])
    return checks


def written_answers(cells: Sequence[Cell], released: Sequence[Cell] = ()) -> list[WrittenAnswer]:
    """One that still reads as it was released is no answer."""
    return [
        WrittenAnswer(cell.name, cell.points or 0, _answer_in(cell, released))
        for cell in cells
        if cell.is_written_answer
    ]


def _answer_in(cell: Cell, released: Sequence[Cell]) -> str:
    if cell.id.startswith(FROM_TASK) and cell in released:
        return tr("This task is about the whole notebook.")
    is_stub = cell.is_from_nbgrader and cell.kind == "code" and holds_a_stub(cell.source)
    return "" if cell in released or is_stub else cell.written_text


def notes(cells: Sequence[Cell], runs: Sequence[CellRun]) -> list[str]:
    """About code that was left out, and that no failed check names."""
    found = []
    for cell, run in zip(cells, runs, strict=True):
        if run.ended and not cell.role:
            start = repr(shorten(cell.source.strip(), 40))
            found.append(_explain(run, tr("The cell that begins {start} failed.", start=start)))
        elif cell.role or any(part.ended for part in run.left_out.values()):
            found += _left_out(run)
    told = {line for check in judge(cells, runs) for line in check.message.splitlines()}
    return [note for note in found if note not in told]


def _left_out(run: CellRun) -> list[str]:
    sentences = []
    for statement, failure in list(run.left_out.items())[:_MAX_LEFT_OUT]:
        lines = (line.strip() for line in statement.split("\n"))
        line = next((line for line in lines if line and not line.startswith("#")), "")
        opening = tr("The line `{line}` was left out.", line=shorten(line, 60))
        reason = shorten(_reason(failure).partition("\n")[0], 200)
        sentences.append(printable(f"{opening} {reason}"))
    return sentences


def unjudged(test: Cell) -> Check:
    return Check(test.name, test.name.removesuffix("_check"), test.points or 0)


def explain_to_teacher(run: CellRun) -> str:
    """Why a cell of any kind failed, in English."""
    with speaking(ENGLISH):
        return _explain(run, "This cell failed.")


def _explain(run: CellRun, opening: str) -> str:
    if run.error == "hidden":
        return tr(_HIDDEN)
    is_a_verdict = run.error == "AssertionError" or not run.error.endswith("Error")
    if is_a_verdict and run.message and run.error not in _REASONS:
        return printable(run.message)
    return printable(f"{opening} {_reason(run)}")


def _reason(run: CellRun) -> str:
    error = run.message if run.error == "stderr" else f"{run.error}: {run.message}".rstrip(": ")
    return tr(_REASONS.get(run.error, _USUAL_REASON), error=error)
