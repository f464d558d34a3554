"""Reads one of the student's files as Python, or says why it is none."""

import __future__

import ast
import re
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from types import CodeType

from ..answer import Mistake
from ..causes.syntax import advice_on
from ..language import tr
from ..text import decode, shorten

MAX_BYTES = 2**20
# Python refuses these. They come from a paste, a second byte order mark, or old Windows tools.
_STRAY_CHARACTERS = str.maketrans("\N{NO-BREAK SPACE}", " ", "\0\x1a\ufeff")


class SyntaxMistake(Mistake):
    place = ""
    function = ""  # whose `def` is the last above the line


@dataclass
class File:
    name: str  # as the student knows it, whatever the path
    path: str
    lines: list[str]
    tree: ast.Module
    whole: CodeType
    statements: list[tuple[ast.stmt, CodeType]]


def read_file(path: Path, name: str) -> File:
    """Raises Mistake if the file is missing or is not Python."""
    text, resolved = _text(path, name), str(path.resolve())
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, name)
            whole = compile(tree, resolved, "exec", dont_inherit=True)
            flags = whole.co_flags & __future__.annotations.compiler_flag
            statements = [
                (statement, compile(ast.Module([statement], []), resolved, "exec", flags))
                for statement in tree.body
                if not _overwrites_its_function(statement)
            ]
    except SyntaxError as error:
        raise _syntax_mistake(error, name, text.split("\n")) from None
    except (ValueError, RecursionError, MemoryError):
        raise _not_python(tr("{file} is not Python code.", file=name)) from None
    return File(name, resolved, text.split("\n"), tree, whole, statements)


def _text(path: Path, name: str) -> str:
    if not path.is_file():
        raise Mistake(
            tr("{file} is missing.", file=name),
            advice=tr("Your code must be in a file named {file}.", file=name),
        )
    if path.stat().st_size > MAX_BYTES:
        raise _not_python(tr("{file} is larger than 1 MB.", file=name))
    text = decode(path.read_bytes()).translate(_STRAY_CHARACTERS)
    if re.search("[\1-\7]", text[:100]) or text.startswith(
        ("{\\rtf", "%PDF", "<!DOCTYPE", "<html")
    ):
        raise _not_python(tr("{file} is not plain text.", file=name))
    return text


def _not_python(problem: str) -> Mistake:
    return Mistake(problem, advice=tr("Save your code from a code editor, as plain text."))


def _syntax_mistake(error: SyntaxError, name: str, lines: list[str]) -> Mistake:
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
