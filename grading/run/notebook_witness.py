"""The second witness of a notebook: its test cells run here, and its answers in the kernel.

What the teacher has imported, defined or spelled out is made anew here. Any other name is the
student's, and comes through harness/importing/.
"""

import ast
import builtins
import io
import random
import re
import sys
from collections.abc import Collection, Iterator
from contextlib import chdir, closing, redirect_stderr, redirect_stdout, suppress
from functools import lru_cache, partial
from typing import Any

from grading.course.lessons import Lesson
from grading.harness.answer import Call, Mistake
from grading.harness.execution.process import Room
from grading.harness.importing.handles import Handle, handle
from grading.harness.importing.link import Link
from grading.harness.notebooks.cells import Cell
from grading.harness.notebooks.running import NotebookRunner, Script, last_runs
from grading.harness.notebooks.statements import as_python
from grading.harness.outcome import Outcome
from grading.harness.scores import Check
from grading.harness.suite import names_in
from grading.harness.syntax import Definition, Import, bound, is_literal, syntax_tree

from .confinement import confinement
from .reaching import reach_of, sharing
from .second_witness import MOST_REQUESTS, Testimony, obstacles, remembered, testimony


class NotebookWitness:
    def __init__(self, lesson: Lesson, runner: NotebookRunner) -> None:
        """The runner's kernel must not have held a hidden test, which it could answer by heart."""
        self._lesson, self._runner, self.assignment = lesson, runner, runner.assignment
        self._tests = {c.name: c for c in lesson.cells if c.role == "test" and c.kind == "code"}

    def doubts(self, script: Script, checks: list[Check], tampering: str) -> dict[str, str]:
        """For each test whose points are not confirmed: what the teacher should know."""
        if not (earned := {check.name: check.score for check in checks if check.score}):
            return {}
        found, beyond = {}, self.beyond_reach()
        for name, heard in self._testimonies(script, self._tests.keys() - beyond.keys()).items():
            if heard.share * (self._tests[name].points or 0) + 0.01 < earned.get(name, 0):
                found[name] = (
                    f"{name} passes only in the hand-in's kernel. Apart from it, {heard.said}"
                )
        for name in earned.keys() & beyond.keys():
            for what in filter(None, [tampering, *self._reach(script, self._tests[name])]):
                found.setdefault(
                    name, f"{name} can run only in the hand-in's kernel, where it {what}."
                )
        return found

    def beyond_reach(self) -> dict[str, str]:
        """The tests that have only the first witness, each with the reason."""
        root, given = self.assignment.root, self.assignment.given
        files = [*sorted(root.glob("assignments/toolkit/*.py")), *(root / name for name in given)]
        sources = self._lesson.solved, *self.assignment.notebook_sources, *files
        return remembered(self.assignment, self._lesson.name, self._tried, *sources)

    def outcome_of(self, call: Call) -> Outcome:
        return self._runner.operate(call)

    def explain(self, outcome: Outcome, call: Call) -> Mistake:
        return Mistake(
            f"{call.shown}: {outcome.crash.message or outcome.error}", error=outcome.error
        )

    def _tried(self) -> dict[str, str]:
        known = {name: self._obstacle(test) for name, test in self._tests.items()}
        script = [(self._solved(c), c) for c in self._lesson.cells if c.kind == "code"]
        assignment = self.assignment
        runner = NotebookRunner(assignment, assignment.reference, 0, confinement(assignment))
        with closing(runner):
            witness = NotebookWitness(self._lesson, runner)
            return obstacles(known, partial(witness._testimonies, script, most=MOST_REQUESTS))

    def _testimonies(
        self, script: Script, names: Collection[str], most: float = float("inf")
    ) -> dict[str, Testimony]:
        found: dict[str, Testimony] = {}
        places = {n for name, n in last_runs(script).items() if name in names}
        if not places:
            return found
        self._runner.clear()
        words = set(re.findall(r"\w+", "\n".join(map(self._solved, self._tests.values()))))
        link, left = Link(self, words, most), dict[str, dict[str, Any]]()  # by each test
        with closing(room := Room(self.assignment, None)):
            room.names.add("assignments")
            for place, (source, cell) in enumerate(script[: max(places) + 1]):
                if place not in places:
                    if cell.role or cell.is_students_code or not _only_shows(source):
                        self._runner.run_source(source)
                    continue
                link.begin(self)
                scope = left[cell.name] = {"__name__": "__main__"}
                with room.entered():
                    found[cell.name] = self._testimony(self._tests[cell.name], link, scope, left)
                if pure := list(filter(_is_pure, _body(cell.source))):  # later cells may use these
                    self._runner.run_source("\n".join(map(ast.unparse, pure)))
        return found

    def _testimony(
        self, test: Cell, link: Link, scope: dict[str, Any], left: dict[str, dict[str, Any]]
    ) -> Testimony:
        *statements, last = _body(self._solved(test)) or [ast.Pass()]
        is_number = isinstance(last, ast.Expr) and test.is_from_nbgrader
        (folder := self._runner.folder_in(".")).mkdir(parents=True, exist_ok=True)
        sys.path[:0] = (
            [] if str(self.assignment.root) in sys.path[:1] else [str(self.assignment.root)]
        )
        random.seed(self._runner.seed)
        try:
            with (
                chdir(folder),
                redirect_stdout(io.StringIO()),
                redirect_stderr(errors := io.StringIO()),
            ):
                self._fill(scope, test, link, left)
                link.spoiled, link.lines = None, []
                _run(statements if is_number else [*statements, last], scope)
                value = eval(ast.unparse(last), scope) if is_number else None
            if test.is_from_nbgrader and errors.getvalue() and "Warning" not in errors.getvalue():
                raise AssertionError(errors.getvalue())
        except (Exception, SystemExit) as error:
            return testimony(link, error)
        is_part = type(value) in (int, float) and test.points
        return testimony(link, None, min(value / test.points, 1) if is_part else 1)  # type: ignore[operator]

    def _fill(
        self, scope: dict[str, Any], test: Cell, link: Link, left: dict[str, dict[str, Any]]
    ) -> None:
        """With each name that the test needs."""
        origins, kernel = self._origins(test), handle(Handle, link.module())
        needed, names = self._needed(test)
        _run([each for each in needed if isinstance(each, Import)], scope)
        names -= set().union(*map(_stored, _body(self._solved(test)))) - origins.keys()
        for name in sorted(each for each in names if each.isidentifier() and each not in scope):
            cell, statement = origins.get(name, (None, None))
            if cell and name in left.get(cell.name, ()):
                scope[name] = left[cell.name][name]
            elif statement not in needed and (cell or name not in vars(builtins)):
                with suppress(AttributeError):
                    scope[name] = link.do("{0}." + name, kernel)
        _run([each for each in needed if not isinstance(each, Import)], scope)

    def _origins(self, test: Cell) -> dict[str, tuple[Cell, ast.stmt]]:
        """What last gave each name its value, in the teacher's solved notebook up to the test."""
        cells = self._lesson.cells[: self._lesson.cells.index(test)]
        return {
            name: (cell, statement)
            for cell in cells
            if cell.kind == "code"
            for statement in _body(self._solved(cell))
            for name in _stored(statement)
        }

    def _needed(self, test: Cell) -> tuple[list[ast.stmt], set[str]]:
        """The teacher's statements that the test needs, and all the names in it and them."""
        origins = self._origins(test)
        trusted = {
            name: statement
            for name, (cell, statement) in origins.items()
            if isinstance(statement, Import) or (_is_pure(statement) and cell.role != "answer")
        }
        waiting, names = list(_body(self._solved(test))), {"*"}
        waiting += [trusted["*"]] if "*" in trusted else []
        for statement in waiting:  # grows as we go
            for name in set(names_in(statement)) - names:
                names.add(name)
                waiting += [trusted[name]] if name in trusted else []
        return [each for each in dict.fromkeys(trusted.values()) if each in waiting], names

    def _obstacle(self, test: Cell) -> str:
        if not syntax_tree(source := self._solved(test)):
            return "it has lines of Jupyter's own"
        needed, names = self._needed(test)
        nodes = (node for each in (*needed, *_body(source)) for node in ast.walk(each))
        for node in (each for each in nodes if isinstance(each, Import)):
            names |= {f"import {getattr(node, 'module', None) or each.name}" for each in node.names}
        return sharing(names)

    def _reach(self, script: Script, test: Cell) -> Iterator[str]:
        teachers = [self._solved(cell) for cell in self._lesson.cells if cell.kind == "code"]
        known = {ast.unparse(each) for source in teachers for each in _body(source)}
        own = [each for source, _ in script for each in _body(source)]
        own = [each for each in own if ast.unparse(each) not in known]
        yield from (what for _, what in reach_of([own], list(map(as_python, teachers))))
        origins = self._origins(test)
        calls = (n for each in _body(self._solved(test)) for n in ast.walk(each))
        for name in (
            n.func.id for n in calls if isinstance(n, ast.Call) and isinstance(n.func, ast.Name)
        ):
            cell, statement = origins.get(name, (None, None))
            is_theirs = cell and cell.role == "answer" and not isinstance(statement, Import)
            others = (
                e for e in own if not isinstance(e, Import) or f" as {name}" in ast.unparse(e)
            )
            if not is_theirs and any(name in _stored(each) for each in others):
                yield f"replaces {name}"

    def _solved(self, cell: Cell) -> str:
        return self._lesson.solved.get(cell.name, cell.source) if cell.role else cell.source


@lru_cache(2000)
def _body(source: str) -> list[ast.stmt]:
    return getattr(syntax_tree(as_python(source)), "body", [])


def _run(statements: list[ast.stmt], scope: dict[str, Any]) -> None:
    exec(compile(ast.Module(statements, []), "<test cell>", "exec"), scope)


def _is_pure(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Name):
        return is_literal(statement.value)
    return isinstance(statement, Import | Definition)


def _only_shows(source: str) -> bool:
    """Such as a picture, which takes longer than most answers."""
    calls = (getattr(each, "value", None) for each in _body(source) if isinstance(each, ast.Expr))
    named = [
        each for each in calls if isinstance(each, ast.Call) and isinstance(each.func, ast.Name)
    ]
    return len(named) == len(_body(source))


@lru_cache(10_000)
def _stored(statement: ast.stmt) -> set[str]:
    """The names of the notebook to which it may give a value."""
    declared = (node.names for node in ast.walk(statement) if isinstance(node, ast.Global))
    own = {statement.name} if isinstance(statement, Definition) else bound(statement)
    return own.union(*declared)
