"""Calls that are small enough to follow by hand, made from those of the tests."""

import ast
import random
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace

from grading.harness.answer import Call, Mistake
from grading.harness.code.grader import Grader
from grading.harness.code.student import Student
from grading.harness.course import Assignment
from grading.run.code import as_published, run_pytest
from grading.run.confinement import Confinement

_ENOUGH = 80  # of one function, so that two students seldom meet the same
_TRIES = 600
_LONGEST = 72  # characters
_MOST_ITEMS = 6


@dataclass(frozen=True)
class Example:
    code: str  # as the sheet shows it, and as it runs. Empty for the whole program.
    typed: tuple[str, ...] = ()
    expected: str = field(default="", compare=False)  # what the reference returns

    @property
    def size(self) -> int:
        return len(self.code) + sum(len(line) + 2 for line in self.typed)


class _Listener(Grader):
    def __init__(self, assignment: Assignment) -> None:
        super().__init__(0, Confinement(assignment, ()), assignment.reference, in_class=assignment)
        self.calls: dict[object, Call] = {}

    def pytest_runtest_teardown(self) -> None:
        for graded in self._graded.values():
            for call in graded.student.outcomes:
                self.calls[call.shown, call.typed, call.operation] = call


def examples_of(assignment: Assignment) -> list[list[Example]]:
    """One list for each function. Hidden tests give none, since students read them."""
    with as_published(assignment) as (published, root):
        run_pytest(listener := _Listener(published), published, root)
    reference = Student(assignment, assignment.reference, 0, Confinement(assignment, ()))
    with closing(reference):
        own = {each.name for each in reference.source.definitions} if reference.source else set()
        groups: dict[frozenset[str], dict[Example, None]] = defaultdict(dict)
        for call in listener.calls.values():
            for example in _spelled_out(call):
                if (names := _mentioned(example.code) & own) or not example.code:
                    groups[frozenset(names)][example] = None
        found = (_valid(reference, _with_variants(list(group))) for group in groups.values())
        return list(filter(None, found))


def _spelled_out(call: Call) -> Iterator[Example]:
    """The call with its values in place, and each call within it that can stand alone."""
    typed = call.typed or ()
    if call.is_program:
        yield Example("", typed)
        return
    story = call.operation.whole_story if call.operation else []
    code = "\n".join(each.line for each in story) or f"{call.setup}\n{call.code}"
    with suppress(SyntaxError, ValueError, RecursionError):
        tree = _Inliner(call.variables).visit(ast.parse(code))
        calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
        for node in [tree, *(each for each in calls if isinstance(each.func, ast.Name))]:
            yield Example(ast.unparse(node), typed)


class _Inliner(ast.NodeTransformer):
    def __init__(self, variables: dict[str, object]) -> None:
        self._variables = variables

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id not in self._variables or not isinstance(node.ctx, ast.Load):
            return node
        value = self._variables[node.id]
        return ast.parse(repr(_cut(value)), mode="eval").body

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        match node.args:
            case [ast.Starred(ast.Tuple(arguments))]:
                node.args = arguments
        return node


def _cut(value: object) -> object:
    """A word list would take long to parse. Sets have no order that lasts until tomorrow."""
    if isinstance(value, set | frozenset) and value:
        return _Spelled(f"{{{repr(sorted(value, key=repr)[:20])[1:-1]}}}")
    if type(value) in (list, tuple) and isinstance(value, list | tuple):
        return type(value)(map(_cut, value[:20]))
    return value


class _Spelled(str):
    __repr__ = str.__str__


def _mentioned(code: str) -> set[str]:
    nodes = ast.walk(ast.parse(code))
    return {getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes}


def _with_variants(originals: list[Example]) -> list[Example]:
    """The tests' own come first, since they keep rules that only the teacher knows."""
    chance = random.Random(0)
    found = {each: None for each in originals if each.size <= _LONGEST}
    parents = sorted(originals, key=lambda each: each.size)[:20]
    for _ in range(_TRIES):
        if len(found) >= _ENOUGH:
            break
        variant = _varied(chance.choice(parents), chance)
        parents.append(variant)
        if variant.size <= _LONGEST:
            found[variant] = None
    return chance.sample(list(found), min(len(found), _ENOUGH))


def _varied(example: Example, chance: random.Random) -> Example:
    """With one value changed, or one item more or less, or with long lists cut short."""
    typed = ast.List([ast.Constant(line) for line in example.typed], ast.Load())
    tree = ast.parse(example.code)
    nodes = [*ast.walk(tree), *ast.walk(typed)]
    constants = [node for node in nodes if isinstance(node, ast.Constant)]
    lists = [node for node in nodes if isinstance(node, ast.List) and node.elts[1:]]
    if example.size > _LONGEST:
        for each in lists:
            del each.elts[chance.randint(3, _MOST_ITEMS) :]
        for constant in (each for each in constants if isinstance(each.value, str)):
            constant.value = str(constant.value)[: chance.randint(6, 12)]
    elif lists and chance.random() < 0.4:
        items = chance.choice(lists).elts
        if chance.random() < 0.3:
            items.append(deepcopy(chance.choice(items)))
            constants = [node for node in ast.walk(items[-1]) if isinstance(node, ast.Constant)]
        else:
            constants = []
        chance.shuffle(items)
    if constants and example.size <= _LONGEST:
        constant = chance.choice(constants)
        constant.value = _near(constant.value, chance)  # type: ignore[assignment]
    return Example(ast.unparse(tree), tuple(ast.literal_eval(typed)))


def _near(value: object, chance: random.Random) -> object:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return round(abs(value + chance.choice((-3, -2, -1, 1, 2, 3))), 2)
    if not (isinstance(value, str) and value):
        return value
    if value.isdecimal():
        return str(_near(int(value[:9]), chance))
    place = chance.randrange(len(value))
    for alike in ("aeiou", "bdfgklmnprst", "AEIOU", "BDFGKLMNPRST", "123456789"):
        if value[place] in alike:
            return value[:place] + chance.choice(alike) + value[place + 1 :]
    return value


def _valid(reference: Student, examples: list[Example]) -> list[Example]:
    """Those that the reference answers, and without chance."""
    valid, hangs = [], 0
    for example in (each for each in examples if hangs < 2):
        call = Call("", example.code, 0, typed=example.typed, is_program=not example.code)
        with suppress(Mistake, ValueError):  # the latter if it ends in no expression
            outcome = reference.outcome_of(call)
            hangs += outcome.error == "timeout"
            if not (outcome.error or outcome.used_random):
                valid.append(replace(example, expected=outcome.shown))
    return valid
