"""Finds the faulty line by trying small edits of the student's code against the step's tests.

Running the tests is slow, and running one call is quick. So each edit that fails on some call
rules out all others that give the same there.
"""

import ast
import re
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from difflib import ndiff
from typing import cast

from ..answer import Call, Mistake
from ..execution.requests import Request
from ..execution.student import Student
from ..outcome import Outcome
from ..source.code import Code
from ..worker.wire import Sendable
from .edits import (
    COMPARISON,
    CONDITION,
    LIKELY,
    NUMBER,
    NUMEROUS,
    OPERATOR,
    RARE,
    Edit,
    edits_of,
    with_fuel,
)

# Runs the step's tests, the failed ones first. It yields None for each that passes.
Trial = Callable[[Student], Generator[BaseException | None]]

MOST_LINES = 3  # that are named. If edits in more lines pass, that is no evidence.
_SECONDS_PER_CALL = 0.25
_LITTLE_FUEL, _MORE_FUEL, _ALL_FUEL = 2_000, 150_000, 2_000_000  # rounds of loops
_DONE = Exception()
_MOST_CALLS = 4  # of which the shortest is taken


@dataclass
class Budget:
    """Seconds of work, ours and the student's process's, so that a busy machine finds the same."""

    seconds: float
    _last: float = 0

    def start(self) -> None:
        self._last = time.process_time()

    def spend(self, theirs: float = 0) -> None:
        self.seconds -= theirs - self._last + (now := time.process_time())
        self._last = now
        if self.seconds < 0:
            raise OutOfTime


class OutOfTime(BaseException):
    """No test may take it for a mistake."""


@dataclass
class Repair:
    edit: Edit
    before: str  # the function or class
    after: str
    passes_all: bool  # else there was time for only some of the step's tests

    @property
    def text(self) -> str:
        """For the teacher."""
        changes = ndiff(self.before.splitlines(), self.after.splitlines())
        return "\n".join(line for line in changes if line[0] in "+-")


class Edited(Student):
    """The student's code with one edit, and with loops that end when their fuel is used up."""

    edit: tuple[int, Sendable, str] | None = None  # its number, its code, the name that it binds
    fuel = _ALL_FUEL
    budget: Budget

    def _request(self, call: Call, is_repeat: bool = False, watch: str = "") -> Request:
        place, statements, *rest = super()._request(call, is_repeat, watch)
        if is_repeat:
            return place, statements, *rest
        options = rest[-1] | {"fuel": self.fuel, "edit": self.edit}
        if call.is_program and self.edit and not self.edit[2]:
            statements, options["edit"] = self.edit[1], None
        return place, statements, *rest[:-1], options

    def _ask(self, requests: list[Request]) -> list[Outcome]:
        outcomes = self._loader.ask(requests, _SECONDS_PER_CALL)
        self.budget.spend(sum(outcome.cost.seconds for outcome in outcomes))
        return outcomes

    def sendable(self, code: Code) -> Sendable:
        return self._loader.sendable(code)

    def explain(self, outcome: Outcome, call: Call) -> Mistake:
        mistake = Mistake(outcome.error, call=call, error=outcome.error)
        if outcome.error == "fuel":
            raise mistake
        return mistake

    def outcomes_of(self, call: Call, requests: list[Request]) -> Iterator[Outcome]:
        """An edit that ends the process costs only itself."""
        while requests:
            if not self._loader.is_running:
                self._make_ready(self._loader, call, dict(call.files))
            outcomes = self._ask(requests[:32])
            requests = requests[len(outcomes) :]
            yield from outcomes


def repairs(
    student: Student, suspects: set[str], calls: Sequence[Call], trial: Trial, budget: Budget
) -> list[Repair]:
    """One for each line. `calls` are those that failed, and `suspects` the functions to edit."""
    if any(call.test and not call.test[0].preloads for call in calls):
        return []  # those tests read the file itself, which no edit reaches
    budget.start()
    experiment = _Experiment(
        student, suspects, any(call.is_program for call in calls), trial, budget
    )
    with closing(experiment.student), suppress(OutOfTime, Mistake, RecursionError):
        experiment.run(calls)
    return experiment.found


def unnoticed(student: Student, suspects: set[str], calls: Sequence[Call]) -> tuple[int, list[str]]:
    """How many of the likely edits were tried, and those that change what none of the calls gives."""
    (budget := Budget(60)).start()
    experiment = _Experiment(
        student, suspects, calls[0].is_program, lambda _: (e for e in ()), budget
    )
    with closing(experiment.student), suppress(OutOfTime, Mistake, RecursionError):
        return experiment.survivors(calls)
    return 0, []


class _Experiment:
    def __init__(
        self, student: Student, suspects: set[str], is_program: bool, trial: Trial, budget: Budget
    ) -> None:
        assert student.source
        self._source, self._trial = student.source, trial
        with_fuel(tree := self._source.fresh_trees()[0])
        fuelled = zip(self._source.main.tree.body, tree.body, strict=True)
        patched = self._source.patched(
            {
                old: [new]
                for old, new in fuelled
                if isinstance(old, ast.FunctionDef | ast.ClassDef) or is_program
            }
        )
        limits = student.assignment.limits  # some edit usually fills all the memory that it gets
        self.student = student.variant(
            patched, Edited, replace(limits, megabytes=limits.megabytes / 2)
        )
        self.student.budget = budget
        self._edits = list(edits_of(tree, tree)) if is_program else []
        for unit in (
            each for each in tree.body if isinstance(each, ast.FunctionDef | ast.ClassDef)
        ):
            for function in [unit] if isinstance(unit, ast.FunctionDef) else unit.body:
                if isinstance(function, ast.FunctionDef) and function.name in suspects:
                    self._edits += edits_of(function, tree if is_program else unit)
        self._codes: dict[Edit, tuple[int, Sendable, str] | None] = {}
        self.found: list[Repair] = []

    def run(self, calls: Sequence[Call]) -> None:
        self.student.fuel = _MORE_FUEL
        unedited = [(call, next(self._outcomes(call, [None]))) for call in calls[:_MOST_CALLS]]
        call, wrong = min(unedited, key=lambda pair: pair[1].cost.fuel)
        self._drop_what_any_edit_changes(call, wrong)
        fuel = _LITTLE_FUEL + (0 if wrong.error == "fuel" else 3 * wrong.cost.fuel)
        hungry = self._search(self._in_open_lines(LIKELY), call, wrong, fuel)
        hungry += self._search(self._in_open_lines(NUMEROUS), call, wrong, fuel)
        if not self.found:
            self._search(self._in_open_lines(RARE), call, wrong, fuel)
        if not self.found and fuel < _MORE_FUEL:
            self._search(hungry, call, wrong, _MORE_FUEL)

    def survivors(self, calls: Sequence[Call]) -> tuple[int, list[str]]:
        kinds = COMPARISON, CONDITION, OPERATOR, NUMBER
        alive = [edit for edit in self._edits if edit.kind in kinds and self._code(edit)][:200]
        count = len(alive)
        for call in calls:
            self.student.fuel = _ALL_FUEL
            right = next(self._outcomes(call, [None]))
            self.student.fuel = _LITTLE_FUEL + 3 * right.cost.fuel
            outcomes = self._tried(call, alive)
            alive = [edit for edit in alive if _all_of(outcomes[edit]) == _all_of(right)]
        changes = (Repair(edit, *_texts(edit), True).text.split("\n") for edit in alive)
        pairs = zip(alive, changes, strict=True)
        return count, [
            f"line {e.line}: {' becomes '.join(each[1:].strip() for each in c[:2])}"
            for e, c in pairs
        ]

    def _in_open_lines(self, rank: int) -> list[Edit]:
        mended = {each.edit.line for each in self.found}
        return [edit for edit in self._edits if edit.rank == rank and edit.line not in mended]

    def _drop_what_any_edit_changes(self, call: Call, wrong: Outcome) -> None:
        """If the file defines a function twice, merely compiling the first anew may pass."""
        controls = [Edit(0, "", unit, []) for unit in dict.fromkeys(e.unit for e in self._edits)]
        outcomes = self._tried(call, controls)
        steady = {each.unit for each in outcomes if _visible(outcomes[each]) == _visible(wrong)}
        self._edits = [edit for edit in self._edits if edit.unit in steady]

    def _search(self, edits: list[Edit], call: Call, wrong: Outcome, fuel: int) -> list[Edit]:
        """Return those that ran out of fuel on the first call."""
        self.student.fuel = fuel
        known = {call: self._tried(call, edits)}
        hungry = [edit for edit, outcome in known[call].items() if outcome.error == "fuel"]
        waiting = self._promising(known[call], call, wrong)
        while waiting and len(self.found) <= MOST_LINES:
            edit, *waiting = waiting
            if (failure := self._failure(edit)) is None:
                waiting = [other for other in waiting if other.line != edit.line]
            elif (failed := failure.call) in self.student.outcomes and failed:
                wrong = self.student.outcomes[failed]
                if failed not in known:
                    self.student.fuel = _LITTLE_FUEL + min(5 * wrong.cost.fuel, _MORE_FUEL)
                    known[failed] = self._tried(failed, waiting)
                outcomes = {each: known[failed][each] for each in waiting}
                waiting = self._promising(outcomes, failed, wrong, may_be_hungry=True)
        return hungry

    def _promising(
        self, outcomes: dict[Edit, Outcome], call: Call, wrong: Outcome, may_be_hungry: bool = False
    ) -> list[Edit]:
        def is_promising(outcome: Outcome) -> bool:
            if outcome.error == "fuel":
                return may_be_hungry and wrong.error != "fuel"
            if call.test:
                return bool(outcome.value == 1)  # it earns all its points
            line = (
                self._source.statement_at(outcome.crash.lines[-1]) if outcome.crash.lines else None
            )
            if outcome.error and not isinstance(line, ast.Raise):  # which a test may ask for
                return False
            return bool(call.before) or _visible(outcome) != _visible(wrong)

        promising = [edit for edit, outcome in outcomes.items() if is_promising(outcome)]
        return sorted(promising, key=lambda edit: (bool(outcomes[edit].error), edit.adds_one))

    def _failure(self, edit: Edit) -> Mistake | None:
        """None if it passes. Then it is among those found."""
        self.student.edit, self.student.fuel = self._code(edit), _ALL_FUEL
        passed = 0
        with closing(self._trial(self.student)) as errors:
            while (error := next(errors, _DONE)) is None:
                passed += 1
        if error is _DONE or (passed and isinstance(error, OutOfTime)):
            self.found.append(Repair(edit, *_texts(edit), passes_all=error is _DONE))
        if isinstance(error, OutOfTime):
            raise OutOfTime
        if error is _DONE or isinstance(error, Mistake):
            return None if error is _DONE else cast(Mistake, error)
        calls = list(self.student.outcomes)  # a plain assert is about its only call
        return Mistake("", call=calls[0] if len(calls) == 1 else None)

    def _tried(self, call: Call, edits: Sequence[Edit]) -> dict[Edit, Outcome]:
        edits = [edit for edit in edits if self._code(edit)]
        return dict(zip(edits, self._outcomes(call, edits), strict=True))

    def _outcomes(self, call: Call, edits: Sequence[Edit | None]) -> Iterator[Outcome]:
        requests = []
        for edit in edits:
            self.student.edit = self._code(edit) if edit else None
            requests.append(self.student._request(replace(call, before=())))
        return self.student.outcomes_of(call, requests)

    def _code(self, edit: Edit) -> tuple[int, Sendable, str] | None:
        """None if it is no Python."""
        if edit not in self._codes:
            self._codes[edit], unit = None, edit.unit
            self.student.budget.spend()
            with (
                edit.made(),
                warnings.catch_warnings(action="ignore"),
                suppress(SyntaxError, ValueError, TypeError),
            ):
                body = unit.body if isinstance(unit, ast.Module) else [unit]
                code = self._source.compiled(body)  # type: ignore[arg-type]
                self._codes[edit] = (
                    len(self._codes),
                    self.student.sendable(code),
                    getattr(unit, "name", ""),
                )
        return self._codes[edit]


def _visible(outcome: Outcome) -> object:
    return (
        outcome.error,
        repr((outcome.value, outcome.screen.drawn)),
        outcome.screen.printed if outcome.value is None else "",
    )


def _all_of(outcome: Outcome) -> object:
    return _visible(outcome), outcome.screen.printed


def _texts(edit: Edit) -> tuple[str, str]:
    def text() -> str:
        fuelled = ast.unparse(ast.fix_missing_locations(edit.unit))
        return re.sub(r"__some__\((.*)\):", r"\1:", fuelled.replace("__more__() and ", ""))

    before = text()
    with edit.made():
        return before, text()
