"""Tells a student what a teacher's own test did, from its text and its variables."""

import ast
import re
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy

from ..source.source import Source
from ..suite import Suite, names_in
from ..syntax import Function, assigned
from ..text import shorten

_MOST_LINES = 8
_LONGEST_VALUE = 90
_PREPARING = ("setUpClass", "setup_class", "setUp", "setup_method")


class Retelling:
    """Up to one line of a file of tests."""

    def __init__(
        self, suite: Suite, source: Source, file: str, line: int, variables: Mapping[str, object]
    ) -> None:
        self._suite, self._text = suite, suite.texts.get(file, "")
        around = [
            node
            for node in (ast.walk(suite.trees[file]) if file in suite.trees else ())
            if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)
        ]
        self._statement = around[-1] if around else ast.Pass(lineno=1, end_lineno=0)
        before = list(_before(suite, around, line))
        changed = {name for each in before for name in _assigned(each)}
        self._inliner = _Inliner({n: v for n, v in variables.items() if n not in changed})
        self._before = [self._inliner.visit(deepcopy(each)) for each in before]
        self._theirs = {f"{dot}{each.name}" for each in source.definitions for dot in ("", ".")}
        self._theirs |= {suite.module, *suite.wanted}
        for each in self._before:
            self._theirs |= _assigned(each) if self._is_theirs(each) else set()

    @property
    def statement(self) -> str:
        """As the teacher wrote it."""
        first, last = self._statement.lineno, self._statement.end_lineno
        return textwrap.dedent("\n".join(self._text.split("\n")[first - 1 : last][:6])).rstrip()

    @property
    def before(self) -> list[str]:
        lines = [shorten(ast.unparse(each).partition("\n")[0], 200) for each in self._before]
        return [lines[0], "...", *lines[2 - _MOST_LINES :]] if lines[_MOST_LINES:] else lines

    def call(self, function: str = "") -> str:
        """That of this function in the statement, or else any of the student's."""
        nodes = ast.walk(self._inliner.visit(deepcopy(self._statement)))
        calls = [_unwrapped(node) for node in nodes if isinstance(node, ast.Call)]
        theirs = [each for each in calls if self._is_theirs(each.func)]
        named = [each for each in theirs if ast.unparse(each.func).endswith(function)]
        return "".join(map(_shown, (named or theirs)[:1]))

    def last_call(self) -> str:
        values = (getattr(each, "value", None) for each in reversed(self._before))
        calls = [each for each in values if isinstance(each, ast.Call)]
        return self.call() or next((_shown(c) for c in calls if self._is_theirs(c.func)), "")

    def subject(self) -> tuple[int, str, bool] | None:
        """The one side of a comparison that is the student's: which, its text, and if it calls."""
        match self._inliner.visit(deepcopy(self._statement)):
            case ast.Assert(ast.Compare(left, [_], [right])):
                sides = [left, right]
            case ast.Assert(ast.UnaryOp(ast.Not(), only) | only):
                sides = [only]
            case ast.Expr(ast.Call(_, arguments)):
                sides = arguments[:2]
            case _:
                return None
        if len(theirs := [each for each in sides if self._is_theirs(each)]) != 1:
            return None
        which, side = sides.index(theirs[0]), theirs[0]
        for each in self._before[::-1] if isinstance(side, ast.Name) else ():
            if ast.unparse(side) in names_in(each) or self._is_theirs(each):
                if isinstance(each, ast.Assign) and ast.unparse(each.targets[0]) == ast.unparse(
                    side
                ):
                    self._before.remove(each)
                    side = each.value
                break
        return which, _shown(side), isinstance(side, ast.Call) and self._is_theirs(side.func)

    def _is_theirs(self, node: ast.AST) -> bool:
        return not self._theirs.isdisjoint(self._suite.reached_from([node]))


class _Inliner(ast.NodeTransformer):
    """Puts short values in the place of their names, and drops `self.`."""

    def __init__(self, variables: Mapping[str, object]) -> None:
        self._variables = variables

    def visit_Name(self, node: ast.Name) -> ast.expr:
        text = repr(self._variables.get(node.id, ...))
        with suppress(ValueError, SyntaxError):
            if isinstance(node.ctx, ast.Load) and len(text) <= _LONGEST_VALUE and "..." not in text:
                ast.literal_eval(value := ast.parse(text, mode="eval").body)
                return value
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        is_own = ast.unparse(node.value) in ("self", "cls")
        return ast.Name(node.attr, node.ctx) if is_own else self.generic_visit(node)


def _before(suite: Suite, around: list[ast.stmt], line: int) -> Iterator[ast.stmt]:
    """What the fixtures and the test itself have run, without their checks."""
    if not (test := next((each for each in around[::-1] if isinstance(each, Function)), None)):
        return
    members = (m for each in around if isinstance(each, ast.ClassDef) for m in each.body)
    for member in (each for each in members if each is not test):
        if isinstance(member, Function) and member.name in _PREPARING:
            yield from _actions(member, around, 2**30)
    for fixture in filter(None, (suite.fixture(each.arg) for each in test.args.args)):
        yield from _actions(fixture, around, 2**30)
        made = (n.value for n in ast.walk(fixture) if isinstance(n, ast.Return | ast.Yield))
        for value in filter(None, made):
            if ast.unparse(value) != fixture.name:
                yield from ast.parse(f"{fixture.name} = {ast.unparse(value)}").body
    yield from (ast.Expr(each) for each in test.decorator_list if "patch" in ast.unparse(each))
    yield from _actions(test, around, line)


def _actions(block: ast.stmt, around: list[ast.stmt], line: int) -> Iterator[ast.stmt]:
    for node in getattr(block, "body", ()):
        text = ast.unparse(node)
        is_a_check = re.match(r"""(self\.)?assert|['"]|\(?yield|with .*(aises|subTest)""", text)
        if isinstance(node, ast.With) and not is_a_check and node.lineno < line:
            yield node
        if node in around or isinstance(node, ast.With | ast.For):
            is_loop_over = node not in around and isinstance(node, ast.For)
            if is_loop_over and node.lineno < line:
                yield ast.Expr(ast.Name(" ".join(text.split())))
            elif not (is_a_check and node not in around):
                yield from _actions(node, around, line)
        elif isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr | ast.Delete):
            yield from [node] if node.lineno < line and not is_a_check else []


def _assigned(statement: ast.stmt) -> set[str]:
    return assigned(*statement.items if isinstance(statement, ast.With) else [statement])


def _unwrapped(call: ast.Call) -> ast.Call:
    """`assertRaises(KeyError, f, 1)` calls `f(1)`."""
    if ast.unparse(call.func).endswith(("assertRaises", ".raises")) and call.args[1:]:
        return ast.Call(call.args[1], call.args[2:], call.keywords)
    return call


def _shown(node: ast.expr) -> str:
    return shorten(ast.unparse(node), 300)
