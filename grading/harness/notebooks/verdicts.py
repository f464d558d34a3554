"""From the runs of a notebook's cells to its checks, in words for the student."""

from collections.abc import Mapping, Sequence

from ..language import ENGLISH, speaking, tr, translatable
from ..scores import Check, WrittenAnswer
from ..text import printable, shorten
from .cells import FROM_TASK, Cell
from .kernel import CellRun
from .statements import holds_a_stub

ANSWER_CELL = {
    "timeout": translatable(
        "Your answer cell did not finish in time, and was stopped. Is there an endless loop?"
    ),
    "died": translatable(
        "Your answer cell made the kernel die. Look for a call that ends the program."
    ),
    "SystemExit": translatable(
        "Your answer cell tried to exit the program. Use `return` to leave a function."
    ),
    "MemoryError": translatable(
        "Your answer cell used too much memory, and was stopped. Does a list keep growing?"
    ),
    "disk": translatable("Your answer cell wrote too much to the disk, and was stopped."),
    "StdinNotImplementedError": translatable(
        "Your answer cell waited for input(), but nobody types while it is graded."
    ),
    "not run": translatable(
        "Your answer cell did not run, since too many cells before it had to be stopped."
    ),
    "error": translatable("Your answer cell stopped with {error}"),
}
CHECK = {
    "timeout": translatable(
        "The check did not finish in time, and was stopped. Is there an endless loop?"
    ),
    "died": translatable("The check made the kernel die. Look for a call that ends the program."),
    "SystemExit": translatable(
        "The check tried to exit the program. Use `return` to leave a function."
    ),
    "MemoryError": translatable(
        "The check used too much memory, and was stopped. Does a list keep growing?"
    ),
    "disk": translatable("The check wrote too much to the disk, and was stopped."),
    "StdinNotImplementedError": translatable(
        "The check waited for input(), but nobody types while it is graded."
    ),
    "not run": translatable(
        "The check did not run, since too many cells before it had to be stopped."
    ),
    "stderr": translatable("The check reported a failure: {error}"),
    "hidden": translatable(
        "The check passed, but a further test of your teacher's did not. Try more unusual cases."
    ),
    "error": translatable("The check stopped with {error}"),
}
OTHER_CELL = {
    "timeout": translatable(
        "The cell that begins {start} did not finish in time, and was stopped. "
        "Is there an endless loop?"
    ),
    "died": translatable(
        "The cell that begins {start} made the kernel die. Look for a call that ends the program."
    ),
    "SystemExit": translatable(
        "The cell that begins {start} tried to exit the program. Use `return` to leave a function."
    ),
    "MemoryError": translatable(
        "The cell that begins {start} used too much memory, and was stopped. "
        "Does a list keep growing?"
    ),
    "disk": translatable(
        "The cell that begins {start} wrote too much to the disk, and was stopped."
    ),
    "error": translatable("The cell that begins {start} stopped with {error}"),
}
LEFT_OUT = {
    "timeout": translatable("The line `{line}` was left out, since it did not finish in time."),
    "died": translatable("The line `{line}` was left out, since it made the kernel die."),
    "SystemExit": translatable("The line `{line}` was left out, since it ends the program."),
    "MemoryError": translatable("The line `{line}` was left out, since it used too much memory."),
    "disk": translatable("The line `{line}` was left out, since it wrote too much to the disk."),
    "StdinNotImplementedError": translatable(
        "The line `{line}` was left out, since it waits for input()."
    ),
    "not run": translatable(
        "The line `{line}` was left out, since too much before it had to be stopped."
    ),
    "error": translatable("The line `{line}` was left out, since it stopped with {error}."),
}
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
            check.status, check.message = "failed", _explain(answer_run, ANSWER_CELL)
        else:
            check.status, check.message = "failed", _explain(run, CHECK)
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
            found.append(_explain(run, OTHER_CELL, start=repr(shorten(cell.source.strip(), 40))))
        elif cell.role or any(part.ended for part in run.left_out.values()):
            found += _left_out(run)
    told = {line for check in judge(cells, runs) for line in check.message.splitlines()}
    return [note for note in found if note not in told]


def _left_out(run: CellRun) -> list[str]:
    sentences = []
    for statement, failure in run.left_out.items():
        lines = (line.strip() for line in statement.split("\n"))
        line = next((line for line in lines if line and not line.startswith("#")), "")
        error = f"{failure.error}: {failure.message}".partition("\n")[0].rstrip(":. ")
        sentence = LEFT_OUT.get(failure.error, LEFT_OUT["error"])
        sentences.append(tr(sentence, line=shorten(line, 60), error=shorten(error, 200)))
    return [printable(sentence) for sentence in sentences[:_MAX_LEFT_OUT]]


def unjudged(test: Cell) -> Check:
    return Check(test.name, test.name.removesuffix("_check"), test.points or 0)


def explain_to_teacher(run: CellRun) -> str:
    """Why a cell of any kind failed, in English."""
    with speaking(ENGLISH):
        return _explain(run, {e: s.replace("The check", "This cell", 1) for e, s in CHECK.items()})


def _explain(run: CellRun, sentences: Mapping[str, str], start: str = "") -> str:
    is_a_verdict = run.error == "AssertionError" or not run.error.endswith("Error")
    if is_a_verdict and run.message and run.error not in CHECK:
        return printable(run.message)
    sentence = sentences.get(run.error, sentences["error"])
    error = run.message if run.error == "stderr" else f"{run.error}: {run.message}".rstrip(": ")
    return printable(tr(sentence, start=start, error=error))
