"""Finds the examples of a model solution: in a file of them, and in the solution itself."""

import ast
import doctest
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

from grading.course.variants import Example, Inliner
from grading.harness.errors import UserError
from grading.harness.suite import names_in
from grading.harness.syntax import (
    Import,
    assigned,
    bound,
    is_inert,
    is_literal,
    is_main_block,
    printed_by,
    syntax_tree,
    variables,
)
from grading.harness.text import read_text, shorten

MAX_BYTES, MOST_EXAMPLES = 100_000, 200
_Testable = ast.FunctionDef | ast.ClassDef  # an example cannot await
_HARMLESS = {"len", "sorted", "list", "tuple", "set", "str", "round", "abs", "sum", "range", "repr"}
# What a word processor or a spreadsheet makes of a line.
_TYPOGRAPHY = str.maketrans("“”„‘’\N{NO-BREAK SPACE}−–", '"""\'\' --', "\ufeff\u200b\x1a\0")


class Examples:
    def __init__(self, solution: ast.Module, files: Sequence[Path] = ()) -> None:
        self.solution, body = solution, solution.body
        self.calls: list[Example] = []  # `expected` is what the teacher wrote
        self.runs: list[list[str]] = []  # each the lines for one run, or for more
        self.trials: list[ast.stmt] = []  # the solution's own, at its top level
        self.names = [each.name for each in body if isinstance(each, _Testable)]
        self._known: dict[str, ast.expr] = {}
        for node in (each for each in ast.walk(solution) if isinstance(each, _Testable)):
            with suppress(ValueError):
                found = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
                self._add(s for e in found if not e.exc_msg for s in _statements(e.source))
        main = [s for each in body for s in (each.body if is_main_block(each) else [each])]
        self._add(main, is_the_solution=True)
        rest = (each for each in main if each not in self.trials and not is_inert(each))
        self.has_program = not all(
            isinstance(e, _Testable | Import) or _only_stores(e) for e in rest
        )
        self.own = list(self.calls)  # those that stand in the solution
        for path in files:
            self._read(path)

    def _read(self, path: Path) -> None:
        """A call on each line; or the lines to type, with an empty one between two runs."""
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            raise UserError(
                f"{path} is no file of at most 100 kB. Give one with a call on each line."
            )
        text, before = read_text(path), len(self.calls) + len(self.runs)
        if path.suffix == ".py" and (tree := syntax_tree(_retyped(text))):
            self._add(node for node in ast.walk(tree) if isinstance(node, ast.stmt))
            return
        statements, begun = list[ast.stmt](), ""
        self.runs.append([])
        for number, line in enumerate(text.splitlines(), 1):
            code = begun + re.sub(r"^[\s\ufeff]*(>>>|\.\.\.)?\s*", "", line)
            code = _retyped(re.sub(r"\s(->|=>|→)\s", " == ", code))
            found, begun, line = _statements(code), "", _retyped(line)
            mentions = any(re.search(rf"\b{name}\s*\(", code) for name in self.names)
            if found and (mentions or isinstance(found[0], ast.Assign)) and not is_inert(found[0]):
                statements += found
            elif not line.strip() or line.lstrip().startswith("#"):
                self.runs.append([])
            elif mentions and code.count("(") > code.count(")") and text.splitlines()[number:]:
                begun = f"{code}\n"
            elif not mentions and "input" in names_in(self.solution):
                self._add_typed(line.strip(), found)
            elif not text.splitlines()[max(number - 2, 0)].lstrip().startswith(">>>") or mentions:
                raise UserError(
                    f"{path}, line {number}: {shorten(code, 60)!r} is no call of your solution. "
                    f"Write one call on each line, such as {self.line_for()}."
                )
        self._add(statements)
        self.runs = list(filter(None, self.runs))
        if (now := len(self.calls) + len(self.runs)) > MOST_EXAMPLES:
            raise UserError(f"{path} has more than {MOST_EXAMPLES} examples. A few are enough.")
        if now == before:
            raise UserError(f"{path} holds no example. Write one, such as {self.line_for()}.")

    def line_for(self, name: str = "") -> str:
        """What an example looks like: of that function or class, else of the first."""
        for node in self.solution.body:
            if isinstance(node, ast.FunctionDef) and name in ("", node.name):
                return f"{node.name}({', '.join(f'<{each.arg}>' for each in node.args.args)})"
            if isinstance(node, ast.ClassDef) and name in ("", node.name):
                return f"it = {node.name}(...); it.method(...); it.attribute"
        return "the lines that are typed"

    def function_of(self, example: Example) -> str:
        """The last that the solution defines, since that uses the others."""
        return [name for name in self.names if name in names_in(ast.parse(example.code))][-1]

    def _add_typed(self, line: str, found: list[ast.stmt]) -> None:
        value: object = line
        with suppress(ValueError, TypeError, IndexError, AttributeError):
            value = ast.literal_eval(found[0].value) if line[0] in "[(\"'" else line  # type: ignore[attr-defined]
        if isinstance(value, list | tuple):
            self.runs += [list(map(str, value)), []]
        else:
            self.runs[-1].append(str(value))

    def _add(self, statements: Iterable[ast.stmt], is_the_solution: bool = False) -> None:
        """An object is made and changed by the statements before the one that asks it."""
        story: list[ast.stmt] = []
        for original in statements:
            statement = Inliner(self._known).visit(deepcopy(original))
            objects = assigned(*story)
            if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
                self._known.pop(name := statement.targets[0].id, None)
                story = story if name not in objects else []
                if is_literal(statement.value):
                    self._known[name] = statement.value
                elif self._is_example(statement.value, assigned(*story)):
                    story.append(statement)
            elif isinstance(statement, ast.Expr | ast.Assert):
                asked = [each for each in _asked(statement) if self._is_example(each[0], objects)]
                for expression, expected in asked:
                    before = story if objects & variables(expression) else []
                    code = "; ".join([*map(ast.unparse, before), self._shown(expression, story)])
                    example = Example(code, expected=expected)
                    self.calls += [example] * (example not in self.calls)
                    story += [ast.Expr(expression)] if before and _is_a_change(expression) else []
                self.trials += [original] if asked and is_the_solution else []

    def _shown(self, expression: ast.expr, story: list[ast.stmt]) -> str:
        """An object that is printed is asked for its text."""
        classes = (each for each in self.solution.body if isinstance(each, ast.ClassDef))
        makers = (f"{each.name}(" for each in classes if "__str__" in bound(each))
        code = ast.unparse(expression)
        made = tuple(f"{code} = {maker}" for maker in makers)
        return f"str({code})" if any(ast.unparse(each).startswith(made) for each in story) else code

    def _is_example(self, expression: ast.expr, objects: set[str]) -> bool:
        names, ours = variables(expression) - assigned(expression), {*self.names, *objects}
        return bool(names & ours) and names <= ours | _HARMLESS


def _asked(statement: ast.Expr | ast.Assert) -> Iterator[tuple[ast.expr, str]]:
    """Each expression whose value it shows or tests, with the value that it expects."""
    match statement.value if isinstance(statement, ast.Expr) else statement.test:
        case ast.Call(func=ast.Name(id="print")) as call:
            yield from ((each, "") for each in printed_by(call) if not is_literal(each))
        case ast.Compare(left=left, ops=[ast.Eq() | ast.Is()], comparators=[right]):
            asked, value = (right, left) if is_literal(left) else (left, right)
            yield asked, ast.unparse(value) if is_literal(value) else ""
        case ast.UnaryOp(op=ast.Not(), operand=asked):
            yield asked, ""
        case other:
            yield other, ""


def _is_a_change(expression: ast.expr) -> bool:
    return isinstance(getattr(expression, "func", None), ast.Attribute)


def _only_stores(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and "input" not in variables(statement)


def _retyped(code: str) -> str:
    """What is Python as it stands may well be about such signs."""
    return code if syntax_tree(code) else code.translate(_TYPOGRAPHY)


def _statements(code: str) -> list[ast.stmt]:
    return getattr(syntax_tree(code), "body", [])
