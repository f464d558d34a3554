"""Calls that are small enough to follow by hand, made from those of the tests."""

import ast
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from grading.course.variants import Example, Inliner, Variants
from grading.harness.answer import Call, Mistake
from grading.harness.course import Assignment
from grading.harness.execution.student import Student
from grading.harness.judging.grader import Grader
from grading.harness.suite import Suite, names_in
from grading.harness.syntax import variables
from grading.run.code import as_published, run_pytest
from grading.run.confinement import confinement, running_reference
from grading.run.reaching import needs_one_process
from grading.run.second_witness import references_testimonies

_ENOUGH = 80  # of one function, so that two students seldom meet the same
_LONGEST = 72  # characters


class _Listener(Grader):
    def __init__(self, assignment: Assignment) -> None:
        super().__init__(0, confinement(assignment), assignment.reference, in_class=assignment)
        self.calls: dict[object, Call] = {}

    def pytest_runtest_teardown(self) -> None:
        for graded in self._graded.values():
            self.calls |= {(c.shown, c.typed): c for c in graded.student.outcomes if not c.test}


def examples_of(assignment: Assignment) -> list[list[Example]]:
    """One list for each function. Hidden tests give none, since students read them."""
    with as_published(assignment) as (published, root):
        suite, listener = Suite(published, root / "tests" / published.name), _Listener(published)
        if suite.uses_fixture:
            run_pytest(listener, published, root)
        calls = [*listener.calls.values(), *_calls_of_plain_tests(suite)]
    with running_reference(assignment) as reference:
        own = {each.name for each in reference.source.definitions} if reference.source else set()
        groups: dict[frozenset[str], dict[Example, None]] = defaultdict(dict)
        for call in calls:
            for example in _spelled_out(call):
                names = {name.lstrip(".") for name in names_in(ast.parse(example.code))} & own
                if names or not example.code:
                    groups[frozenset(names)][example] = None
        found = (_valid(reference, with_variants(list(group))) for group in groups.values())
        return list(filter(None, found))


def with_variants(originals: list[Example]) -> list[Example]:
    """The tests' own come first, since they keep rules that only the teacher knows."""
    found = [each for each in originals if each.size <= _LONGEST]
    parents = sorted(originals, key=lambda each: each.size)[:20]
    found += Variants(parents).found(_ENOUGH - len(found), _LONGEST)
    return random.Random(0).sample(found, min(len(found), _ENOUGH))


def _calls_of_plain_tests(suite: Suite) -> Iterator[Call]:
    """As the second witness has seen them. Any text of the tests may be a program's input."""
    assignment = suite.assignment
    if assignment.is_script and not suite.uses_fixture:
        for node in (node for tree in suite.trees.values() for node in ast.walk(tree)):
            with suppress(ValueError, TypeError, SyntaxError):
                value = ast.literal_eval(node) if isinstance(node, ast.List | ast.Constant) else []
                lines = value.splitlines() if isinstance(value, str) else map(str, value)
                if typed := tuple(lines):
                    yield Call("", "", 0, typed=typed, is_program=True)
    tests = (name for step in assignment.steps for name in step.tests)
    plain = (n for n in tests if not (suite.uses_fixture and "student" in suite.reached_by(n)))
    names = [name for name in plain if not needs_one_process(suite, name)]
    for testimony in references_testimonies(suite, names).values():
        for lines in testimony.stories:
            for number, line in enumerate(lines):
                needed = [each for each in lines[:number] if re.match(r"\w+( = |[.[])", each)]
                yield Call("", "\n".join([*needed, line]), 0)


def _spelled_out(call: Call) -> Iterator[Example]:
    """The call with its values in place, and each call within it that can stand alone."""
    typed = call.typed or ()
    if call.is_program:
        yield Example("", typed)
        return
    with suppress(SyntaxError, ValueError, RecursionError):
        tree = ast.parse(f"{call.setup}\n{call.code}")
        used = variables(tree) & call.variables.keys()
        Inliner({name: _cut(call.variables[name]) for name in used}).visit(tree)
        for node in ast.walk(tree):
            match node:
                case ast.Call(args=[ast.Starred(ast.Tuple(arguments))]):
                    node.args = arguments
        calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
        for node in [tree, *(each for each in calls if isinstance(each.func, ast.Name))]:
            yield Example(ast.unparse(node), typed)


def _cut(value: Any) -> ast.expr:
    """A word list would take long to parse. Sets have no order that lasts until tomorrow."""
    if type(value) in (list, tuple):
        items = list(map(_cut, value[:20]))
        return ast.List(items) if type(value) is list else ast.Tuple(items)
    if isinstance(value, set | frozenset) and value:
        return ast.Set([_written(each) for each in sorted(value, key=repr)[:20]])
    return _written(value)


def _written(value: object) -> ast.expr:
    return ast.parse(repr(value), mode="eval").body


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
