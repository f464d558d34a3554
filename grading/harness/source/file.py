"""Reads one of the student's files as Python, or says why it is none."""

import ast
import re
import sys
import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..answer import Mistake
from ..language import tr
from ..syntax import modules
from ..text import read_text, shorten
from .code import Code
from .syntax_errors import advice_on

MAX_BYTES = 2**20
MISSING = "missing file"
_MOST_UNREADABLE = 20
_HEADING = re.compile(r"([ \t]*)(?:def \w|class \w|if __name__)")
_AFTER_A_FUNCTION = re.compile(
    r"\s*(@|(def|class|import|from|if|for|while|with|try)\b|[\w., ]+[=(])"
)
# Python refuses these. They come from a paste, a second byte order mark, or old Windows tools.
_STRAY_CHARACTERS = str.maketrans("\N{NO-BREAK SPACE}", " ", "\0\x1a\ufeff")
MAX_HELPERS = 20
_COURSE = {"assignments", "tests", "grading", "solutions", "conftest"}


class SyntaxMistake(Mistake):
    place = ""
    function = ""  # whose `def` is the last above the line
    text = ""  # of that function, if the rest of the file can do without it


@dataclass
class PythonFile:
    name: str  # as the student knows it, whatever the path
    path: str
    lines: list[str]
    tree: ast.Module
    whole: Code
    statements: list[tuple[ast.stmt, Code]]
    unreadable: dict[int, SyntaxMistake] = field(default_factory=dict)  # by the line of the `def`


def read_file(path: Path, name: str, isolates: bool = False) -> PythonFile:
    """Raises Mistake if the file is missing or is not Python.

    If it `isolates`, a function with a syntax error gives way to one that raises SyntaxError.
    """
    original = _text(path, name).split("\n")
    lines, unreadable = list(original), dict[int, SyntaxMistake]()
    while True:
        try:
            file = _compiled("\n".join(lines), str(path.resolve()), name)
        except SyntaxError as error:
            mistake = _syntax_mistake(error, name, original)
            block = _block_around(error, lines) if isolates else None
            if not block or block.start + 1 in unreadable or len(unreadable) >= _MOST_UNREADABLE:
                raise next(iter(unreadable.values()), mistake) from None
            indent, function = re.findall(r"([ \t]*)(?:def (\w+))?", lines[block.start])[0]
            stand_in = f"def {function}(*_, **__): raise SyntaxError" if function else "pass"
            mistake.function, mistake.text = function, "\n".join(lines[block.start : block.stop])
            lines[block.start : block.stop] = [indent + stand_in, *[""] * (len(block) - 1)]
            unreadable[block.start + 1] = mistake
        else:
            return replace(file, lines=original, unreadable=unreadable)


def _block_around(error: SyntaxError, lines: list[str]) -> range | None:
    """The positions of the lines of the function, the method or the main block that holds it."""
    named = re.search(r"indented block after .* on line (\d+)", error.msg)
    index = min(int(named[1]) if named else error.lineno or 1, len(lines)) - 1
    headings = [(n, len(m[1])) for n, line in enumerate(lines) if (m := _HEADING.match(line))]
    start, depth = -1, None
    for number, indent in (each for each in headings if each[0] <= index):
        if depth is None or indent <= depth:  # an inner function is part of the outer one
            start, depth = number, None if lines[number].lstrip().startswith("class") else indent
    if depth is None:
        return None
    outside = (
        n for n in range(start + 1, len(lines)) if re.match(rf"[ \t]{{0,{depth}}}[\w@]", lines[n])
    )
    # Text in a string, or a line that has lost its indentation, still belongs to the function.
    ends = (
        n
        for n in outside
        if _AFTER_A_FUNCTION.match(lines[n]) and not (n == index and "outside" in error.msg)
    )
    end = next(ends, len(lines))
    return range(start, end) if index < end else None


def _compiled(text: str, resolved: str, name: str) -> PythonFile:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, name)
            whole = Code(tree, resolved)
            statements = [
                (statement, Code(ast.Module([statement], []), resolved, whole.flags))
                for statement in tree.body
                if not _overwrites_its_function(statement)
            ]
    except (ValueError, RecursionError, MemoryError):
        raise _not_python(tr("{file} is not Python code.", file=name)) from None
    return PythonFile(name, resolved, text.split("\n"), tree, whole, statements)


def _text(path: Path, name: str) -> str:
    if not path.is_file():
        raise Mistake(
            tr("{file} is missing.", file=name),
            advice=tr("Your code must be in a file named {file}.", file=name),
            cause=MISSING,
        )
    if path.stat().st_size > MAX_BYTES:
        raise _not_python(tr("{file} is larger than 1 MB.", file=name))
    text = read_text(path).translate(_STRAY_CHARACTERS)
    if re.search("[\1-\7]", text[:100]) or text.startswith(
        ("{\\rtf", "%PDF", "<!DOCTYPE", "<html")
    ):
        raise _not_python(tr("{file} is not plain text.", file=name))
    return text


def _not_python(problem: str) -> Mistake:
    return Mistake(problem, advice=tr("Save your code from a code editor, as plain text."))


def _syntax_mistake(error: SyntaxError, name: str, lines: list[str]) -> SyntaxMistake:
    number = min(error.lineno or 1, len(lines))
    line = lines[number - 1]
    indent = len(line) - len(line.lstrip())
    pointer = " " * min(max((error.offset or 1) - 1 - indent, 0), 100) + "^"
    place, problem = tr("{file}, line {line}", file=name, line=number), error.msg
    if "f-string" in error.msg and sys.version_info < (3, 12):
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        problem = tr("{error} (in Python {version})", error=problem, version=version)
    mistake = SyntaxMistake(
        tr("{place}, has a syntax error: {error}", place=place, error=problem),
        drawing=f"{shorten(line.strip(), 100)}\n{pointer}",
        rule=tr("Python runs nothing of a file until it can read all of it."),
        advice=advice_on(error.msg, line),
    )
    above = re.findall(r"^[ \t]*def (\w+)", "\n".join(lines[:number]), re.MULTILINE)
    mistake.place, mistake.function = place, "".join(above[-1:])
    return mistake


def _overwrites_its_function(statement: ast.stmt) -> bool:
    """Demo code such as `edges = edges(3, 2)`."""
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(func=ast.Name(id=called))):
            return name == called
    return False


def imported_by(node: ast.AST) -> list[str]:
    """Modules that could be the student's own, so neither Python's nor the course's.

    Demo code under `if __name__ == "__main__":` counts too, since a test may run the program.
    """
    names = [name for name in modules(node) if name.isidentifier()]
    return [name for name in dict.fromkeys(names) if name not in sys.stdlib_module_names | _COURSE]
