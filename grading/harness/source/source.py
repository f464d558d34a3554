"""The student's code as text: its statements, its lines, and which function uses which.

A line is one number, also with several files: those of the nth helper begin at n * LINES_PER_FILE.
"""

import ast
import pickle
import warnings
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..answer import Mistake
from ..language import tr
from ..stubs import is_stub
from ..syntax import Definition, Function, is_main_block
from ..text import shorten
from ..worker.program import LINES_PER_FILE
from .code import Code
from .file import MAX_HELPERS, PythonFile, imported_by, read_file


class Source:
    """A file, with the helper modules beside it that it imports.

    Raises Mistake if the file is missing or is not Python.
    """

    def __init__(
        self,
        path: Path,
        name: str,
        packages: Collection[str] = (),
        isolates: bool = False,
        given: Sequence[Path] = (),
    ) -> None:
        """If it `isolates`, a syntax error in a function breaks only that one.

        `given` are the course's helpers, for a student who has not handed them in.
        """
        self.name = name
        self.main = read_file(path, name, isolates)
        self.path = self.main.path
        self.helpers: dict[str, PythonFile] = {}  # by module
        self.broken: dict[str, Mistake] = {}  # helpers that are not Python
        self._find_helpers(path.parent, {*packages, Path(name).stem}, given)
        self._all = [self.main, *self.helpers.values()]
        self.files = {file.name: file.lines for file in self._all}
        for number, file in enumerate(self._all[1:], 1):
            ast.increment_lineno(file.tree, number * LINES_PER_FILE)
        self.statements = self._in_order_of_running()
        self._tree = ast.Module([node for file in self._all for node in file.tree.body], [])
        nodes = list(ast.walk(self._tree))
        self._statements = [node for node in nodes if isinstance(node, ast.stmt)]
        self.definitions = [node for node in nodes if isinstance(node, Definition)]
        imported = (alias for node in nodes if isinstance(node, ast.Import) for alias in node.names)
        self.imports = {alias.asname or alias.name for alias in imported}  # of whole modules
        self._patches: Mapping[ast.stmt, list[ast.stmt]] = {}
        self._used: dict[tuple[str, ...], set[str]] = {}

    @property
    def top_level(self) -> list[ast.stmt]:
        return self._tree.body

    def fresh_trees(self) -> list[ast.Module]:
        """For a reader that writes into them. deepcopy would take five times as long."""
        return [pickle.loads(pickle.dumps(file.tree)) for file in self._all]

    def compiled(self, statements: list[ast.stmt], path: str = "") -> Code:
        return Code(ast.Module(statements, []), path or self.path, self.main.whole.flags)

    def patched(self, patches: Mapping[ast.stmt, list[ast.stmt]]) -> "Source":
        """It reads the same, but runs others in the place of some top-level statements."""
        other = copy(self)
        with warnings.catch_warnings(action="ignore"):
            other.statements = [
                (old, self.compiled(patches[old], code.file) if old in patches else code)
                for old, code in self.statements
            ]
            other._patches = patches = {**self._patches, **patches}
            body = [new for old in self.main.tree.body for new in patches.get(old, [old])]
            other.main = replace(self.main, whole=self.compiled(body))
        return other

    def place(self, line: int) -> tuple[str, int]:
        """The file, and the line in it."""
        file, number = divmod(line, LINES_PER_FILE)
        return (self._all[file].name, number) if 0 <= file < len(self._all) else (self.name, 0)

    def where(self, line: int) -> str:
        name, number = self.place(line)
        return tr("{file}, line {line}", file=name, line=number)

    def quote(self, line: int) -> str:
        function, (name, number) = self.function_at(line), self.place(line)
        text = self.files[name][number - 1].strip() if 0 < number <= len(self.files[name]) else ""
        place = self.where(line)
        if function:
            place = tr("{place}, in {function}", place=place, function=function)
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
        return any(map(is_stub, self._around(line, Function)[-1:]))

    def loop_at(self, line: int) -> int:
        """The first line of the loop that most likely keeps `line` from ending."""
        loops = self._around(line, (ast.While,)) or self._around(line, (ast.For,))
        return loops[0].lineno if loops else line

    def endless_loop(self, stack: Sequence[int], last_steps: Mapping[int, int]) -> list[int]:
        """The stack down to the innermost loop that a long run has not left in its second half."""
        half = max(last_steps.values(), default=0) / 2
        recent = [line for line, step in last_steps.items() if step > half]
        for depth, line in enumerate(stack):
            own = [each for each in recent if self.definition_at(each) is self.definition_at(line)]
            for loop in reversed(self.loops_at(line)) if own else ():
                if all(_holds(loop, each) for each in own):
                    return [*stack[:depth], loop.lineno]
        return []

    def hides_errors_at(self, line: int) -> bool:
        """Whether the loop there has an `except` that catches everything."""
        return any(
            isinstance(node, ast.ExceptHandler)
            and (node.type is None or ast.unparse(node.type).endswith("Exception"))
            for loop in self._around(line, (ast.While, ast.For))
            for node in ast.walk(loop)
        )

    def program(self, without: Collection[str]) -> Code:
        """Without the statements that only try out those functions, also in its main block."""

        def kept(statement: ast.stmt) -> list[ast.stmt]:
            if is_main_block(statement):
                (block := copy(statement)).body = [e for old in statement.body for e in kept(old)]
                return [block] if block.body else []
            is_shown = isinstance(statement, ast.Expr | ast.Assert)
            return [] if is_shown and _mentions(statement).intersection(without) else [statement]

        patches = {each: kept(each) for each in self.main.tree.body if without}
        return (self.patched(patches) if patches else self).main.whole

    def is_demo(self, statement: ast.stmt) -> bool:
        """Whether a top-level statement tries out the file's own functions."""
        return any(definition.name in _mentions(statement) for definition in self.definitions)

    def defines_anything_after(self, statement: ast.stmt) -> bool:
        return any(node.lineno > (statement.end_lineno or 0) for node in self.definitions)

    def used_by(self, function: str, without: Collection[str] = ()) -> set[str]:
        """The function itself, and every name that it reaches, but not through those `without`."""
        if (key := (function, *sorted(without))) in self._used:
            return self._used[key]
        reached, waiting = self._used.setdefault(key, {function}), [function]
        while waiting:
            name = waiting.pop()
            for definition in self.definitions if name not in without else ():
                is_used = isinstance(definition, Function) or name == function
                if definition.name == name and is_used:
                    methods = {getattr(node, "name", name) for node in definition.body}
                    waiting += (_mentions(definition) | methods) - reached
                    reached.update(waiting)
        return reached

    def _around(self, line: int, kinds: Any) -> list[ast.stmt]:
        """Outermost first."""
        return [node for node in self._statements if isinstance(node, kinds) and _holds(node, line)]

    def _find_helpers(self, folder: Path, taken: set[str], given: Sequence[Path]) -> None:
        waiting = imported_by(self.main.tree)
        for module in waiting:  # grows as we go
            path = folder / f"{module}.py"
            if not _is_plain_file(path):
                path = next((each for each in given if each.stem == module), path)
            is_new = module not in {*taken, *self.helpers, *self.broken}
            if is_new and len(self.helpers) < MAX_HELPERS and _is_plain_file(path):
                try:
                    self.helpers[module] = read_file(path, path.name)
                    waiting += imported_by(self.helpers[module].tree)
                except Mistake as mistake:
                    self.broken[module] = mistake

    def _in_order_of_running(self) -> list[tuple[ast.stmt, Code]]:
        """A helper runs where it is first imported; one that a function imports, at the end."""
        if not self.helpers:
            return list(self.main.statements)
        ordered, waiting = [], dict(self.helpers)

        def run(file: PythonFile) -> None:
            for statement, code in file.statements:
                if not isinstance(statement, Definition) and not is_main_block(statement):
                    for module in imported_by(statement):
                        if module in waiting:
                            run(waiting.pop(module))
                ordered.append((statement, code))

        run(self.main)
        used = (m for node, _ in ordered if not is_main_block(node) for m in imported_by(node))
        for module in used:  # `ordered` grows as we go
            if module in waiting:
                run(waiting.pop(module))
        return ordered


def _is_plain_file(path: Path) -> bool:
    """With this very spelling, as an import demands on every system."""
    return path.is_file() and not path.is_symlink() and path.resolve().name == path.name


def _holds(node: ast.stmt, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or 0)


def _mentions(node: ast.AST) -> set[str]:
    names = (getattr(part, "id", None) or getattr(part, "attr", None) for part in ast.walk(node))
    return {name for name in names if name}
