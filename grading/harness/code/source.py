"""The student's file as text: its statements, its lines, and which function uses which."""

import __future__

import ast
import copy
import re
import sys
import warnings
from pathlib import Path
from types import CodeType

from ..answer import Mistake
from ..causes.syntax import advice_on
from ..text import decode, shorten

MAX_BYTES = 2**20
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_DEFINITIONS = (*_FUNCTIONS, ast.ClassDef)
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


class SyntaxMistake(Mistake):
    place = ""
    function = ""  # whose `def` is the last above the line


class Source:
    """Raises Mistake if the file is missing or is not Python."""

    def __init__(self, path: Path, name: str) -> None:
        self.name = name  # as the student knows it, whatever the path
        self.path = str(path.resolve())
        text = self._read(path)
        self._lines = text.split("\n")
        self.files = {name: self._lines}
        try:
            with warnings.catch_warnings(action="ignore"):
                self._tree = ast.parse(text, name)
                whole = compile(self._tree, self.path, "exec", dont_inherit=True)
                flags = whole.co_flags & __future__.annotations.compiler_flag
                self.statements: list[tuple[ast.stmt, CodeType]] = [
                    (statement, compile(ast.Module([statement], []), self.path, "exec", flags))
                    for statement in self._tree.body
                    if not _overwrites_its_function(statement)
                ]
        except SyntaxError as error:
            raise self._syntax_mistake(error) from None
        except (ValueError, RecursionError, MemoryError):
            raise self._not_python("is not Python code") from None
        nodes = list(ast.walk(self._tree))
        self._statements = [node for node in nodes if isinstance(node, ast.stmt)]
        self.definitions = [node for node in nodes if isinstance(node, _DEFINITIONS)]
        imported = (alias for node in nodes if isinstance(node, ast.Import) for alias in node.names)
        self.imports = {alias.asname or alias.name for alias in imported}  # of whole modules
        self._used: dict[str, set[str]] = {}

    @property
    def top_level(self) -> list[ast.stmt]:
        return self._tree.body

    def fresh_trees(self) -> list[ast.Module]:
        """For a reader that writes into them."""
        return [copy.deepcopy(self._tree)]

    def place(self, line: int) -> tuple[str, int]:
        """The file, and the line in it."""
        return self.name, line

    def where(self, line: int) -> str:
        return "{}, line {}".format(*self.place(line))

    def quote(self, line: int) -> str:
        function, (name, number) = self.function_at(line), self.place(line)
        text = self.files[name][number - 1].strip() if 0 < number <= len(self.files[name]) else ""
        place = self.where(line) + (f", in {function}" if function else "")
        return f"{place}\n    {shorten(text, 100)}"

    def function(self, name: str) -> ast.FunctionDef | None:
        found = (node for node in self.definitions if isinstance(node, ast.FunctionDef))
        return next((node for node in found if node.name == name), None)

    def definition_at(self, line: int) -> ast.FunctionDef | None:
        around = [node for node in self.definitions if _holds(node, line)]
        return next((node for node in around[::-1] if isinstance(node, ast.FunctionDef)), None)

    def function_at(self, line: int) -> str:
        return getattr(self.definition_at(line), "name", "")

    def parent_of(self, definition: Definition) -> Definition | None:
        around = [node for node in self.definitions if _holds(node, definition.lineno)]
        return next((node for node in around[::-1] if node is not definition), None)

    def statement_at(self, line: int) -> ast.stmt | None:
        return next(reversed(self._around(line, (ast.stmt,))), None)

    def loops_at(self, line: int) -> list[ast.stmt]:
        return self._around(line, (ast.While, ast.For))

    def is_stub_at(self, line: int) -> bool:
        return any(map(is_stub, self._around(line, _FUNCTIONS)[-1:]))

    def loop_at(self, line: int) -> int:
        """The first line of the loop that most likely keeps `line` from ending."""
        loops = self._around(line, (ast.While,)) or self._around(line, (ast.For,))
        return loops[0].lineno if loops else line

    def hides_errors_at(self, line: int) -> bool:
        """Whether the loop there has an `except` that catches everything."""
        return any(
            isinstance(node, ast.ExceptHandler)
            and (node.type is None or ast.unparse(node.type).endswith("Exception"))
            for loop in self._around(line, (ast.While, ast.For))
            for node in ast.walk(loop)
        )

    def is_demo(self, statement: ast.stmt) -> bool:
        """Whether a top-level statement tries out the file's own functions."""
        return any(definition.name in _mentions(statement) for definition in self.definitions)

    def defines_anything_after(self, statement: ast.stmt) -> bool:
        return any(node.lineno > (statement.end_lineno or 0) for node in self.definitions)

    def used_by(self, function: str) -> set[str]:
        """The function itself, and every name that it reaches through the file's functions."""
        if function in self._used:
            return self._used[function]
        reached, waiting = self._used.setdefault(function, {function}), [function]
        while waiting:
            name = waiting.pop()
            for definition in self.definitions:
                if definition.name == name and isinstance(definition, _FUNCTIONS):
                    waiting += _mentions(definition) - reached
                    reached.update(waiting)
        return reached

    def _around(self, line: int, kinds: tuple[type[ast.stmt], ...]) -> list[ast.stmt]:
        """Outermost first."""
        return [node for node in self._statements if isinstance(node, kinds) and _holds(node, line)]

    def _read(self, path: Path) -> str:
        if not path.is_file():
            advice = f"Your code must be in a file named {self.name}."
            raise Mistake(f"{self.name} is missing.", advice=advice)
        if path.stat().st_size > MAX_BYTES:
            raise self._not_python("is larger than 1 MB")
        text = decode(path.read_bytes()).replace("\N{NO-BREAK SPACE}", " ")  # from a paste
        if "\0" in text or text.startswith(("{\\rtf", "%PDF", "<!DOCTYPE", "<html")):
            raise self._not_python("is not plain text")
        return text

    def _not_python(self, problem: str) -> Mistake:
        advice = "Save your code from a code editor, as plain text."
        return Mistake(f"{self.name} {problem}.", advice=advice)

    def _syntax_mistake(self, error: SyntaxError) -> Mistake:
        number = min(error.lineno or 1, len(self._lines))
        line = self._lines[number - 1]
        indent = len(line) - len(line.lstrip())
        pointer = " " * min(max((error.offset or 1) - 1 - indent, 0), 100) + "^"
        problem = error.msg
        if "f-string" in error.msg and sys.version_info < (3, 12):
            problem += f" (in Python {sys.version_info.major}.{sys.version_info.minor})"
        mistake = SyntaxMistake(
            f"{self.name}, line {number}, has a syntax error: {problem}",
            drawing=f"{shorten(line.strip(), 100)}\n{pointer}",
            rule="Python runs nothing of a file until it can read all of it.",
            advice=advice_on(error.msg, line),
        )
        above = re.findall(r"^[ \t]*def (\w+)", "\n".join(self._lines[:number]), re.MULTILINE)
        mistake.place, mistake.function = f"{self.name}, line {number}", "".join(above[-1:])
        return mistake


def _holds(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def is_stub(node: ast.AST) -> bool:
    """Whether a function or a cell holds nothing but its docstring and the given `raise`."""
    lines = [ast.unparse(statement) for statement in getattr(node, "body", [])]
    code = [line for line in lines if not line.startswith(("'", '"'))]
    return len(code) == 1 and code[0].startswith("raise NotImplementedError")


def _overwrites_its_function(statement: ast.stmt) -> bool:
    """Demo code such as `edges = edges(3, 2)`."""
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(func=ast.Name(id=called))):
            return name == called
    return False


def binds(statement: ast.stmt, name: str) -> bool:
    """Whether the statement would have given `name` its value."""
    for node in ast.walk(statement):
        if isinstance(node, ast.alias) and name == (node.asname or node.name.partition(".")[0]):
            return True
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id == name:
            return True
    return isinstance(statement, _DEFINITIONS) and statement.name == name


def _mentions(node: ast.AST) -> set[str]:
    names = (getattr(part, "id", None) or getattr(part, "attr", None) for part in ast.walk(node))
    return {name for name in names if name}
