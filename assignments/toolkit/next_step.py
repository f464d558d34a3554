"""Tells a student who runs an unfinished file which step comes next."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .language import language, tr


@contextmanager
def guide(file: str) -> Iterator[None]:
    """Name the next step, in place of the traceback that a stub would cause."""
    try:
        yield
    except NotImplementedError:
        advice = _next_step(Path(file).name, Path(file).parent)
        if advice is None:
            raise
        print(advice)


def _next_step(file_name: str, folder: Path) -> str | None:
    # Imported late: while the tests run a student's file, the harness is out of its reach.
    from grading.harness.course import Course
    from grading.harness.text import decode

    # The file that was run comes first. After it come earlier ones, which it may build on.
    assignments = Course(Path(__file__).resolve().parents[2]).assignments()
    for assignment in sorted(assignments, key=lambda other: other.file != file_name):
        path = folder / assignment.file
        stubs = _stubs(decode(path.read_bytes())) if path.is_file() else {}
        for step in assignment.steps:
            if step.function in stubs and not step.bonus:
                has_own_title = language() == "de" and step.title_de != step.title
                return tr(
                    "Next is step {number}, if `pytest` finds no mistake before it.\n"
                    "It is the first step that is not written: {title}.\n"
                    "Write {function} in {file}, line {line}.\n"
                    "The sheet is {sheet}.",
                    number=step.number,
                    title=step.title_de if has_own_title else tr(step.title),
                    function=step.function,
                    file=assignment.file,
                    line=stubs[step.function],
                    sheet=f"assignments/{assignment.name}/{_sheet(assignment.folder)}",
                )
    return None


def _sheet(folder: Path) -> str:
    translated = f"README.{language()}.md"
    return translated if (folder / translated).is_file() else "README.md"


def _stubs(source: str) -> dict[str, int]:
    """The line of the stub in each function that still has one."""
    from grading.harness.stubs import stub_line

    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return {function.name: line for function in functions if (line := stub_line(function))}
