"""Tells a student who runs an unfinished file which step comes next."""

import ast
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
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
    # Not through the harness, which needs packages that the student may not have installed yet.
    manifests = {
        path.parent: tomllib.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
        for path in Path(__file__).resolve().parents[1].glob("*/assignment.toml")
    }

    def precedence(place: Path) -> tuple[bool, float]:
        """The file that was run comes first. After it come earlier ones, which it may build on."""
        return manifests[place].get("file", "") != file_name, manifests[place].get("order", inf)

    for place in sorted(manifests, key=precedence):
        path = folder / manifests[place].get("file", "")
        stubs = _stubs(path.read_bytes()) if path.is_file() else {}
        for number, step in enumerate(manifests[place].get("step", []), 1):
            if step.get("function") in stubs and not step.get("bonus"):
                return tr(
                    "Next is step {number}, if `pytest` finds no mistake before it.\n"
                    "It is the first step that is not written: {title}.\n"
                    "Write {function} in {file}, line {line}.\n"
                    "The sheet is {sheet}.",
                    number=number,
                    title=step.get(f"title_{language()}") or tr(step["title"]),
                    function=step["function"],
                    file=path.name,
                    line=stubs[step["function"]],
                    sheet=f"assignments/{place.name}/{_sheet(place)}",
                )
    return None


def _sheet(folder: Path) -> str:
    translated = f"README.{language()}.md"
    return translated if (folder / translated).is_file() else "README.md"


def _stubs(source: bytes) -> dict[str, int]:
    """The line of the stub in each function that still has one."""
    from grading.harness.stubs import stub_line

    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    return {function.name: line for function in functions if (line := stub_line(function))}
