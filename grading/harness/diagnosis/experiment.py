"""Finds the faulty line by trying small edits of the student's code against the step's tests.

Running the tests is slow, and running one call is quick. So each edit that fails on some call
rules out all others that give the same there.
"""

import ast
import warnings
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from difflib import ndiff
from itertools import takewhile

from ..answer import Call, Mistake
from ..execution.requests import Request
from ..execution.student import Student
from ..outcome import Outcome
from ..source.code import Code
from ..worker.wire import Sendable
from .edit import (
    BESIDES,
    COMPARISON,
    CONDITION,
    EFFECT,
    LIKELY,
    NUMBER,
    NUMEROUS,
    OPERATOR,
    PLACE,
    RARE,
    RESULT,
    RETURN,
    Edit,
)
from .edits import edits_of
from .fuel import text_of, with_fuel

# Runs the step's tests, the failed ones first. It yields None for each that passes.
Trial = Callable[[Student], Generator[BaseException | None]]

MOST_LINES = 3  # If edits in more lines pass, that is no evidence.
_LITTLE_FUEL, _MORE_FUEL = 2_000, 150_000  # rounds of loops
# What other work counts as, in calls:
_PER_FUEL, _PER_STATEMENT, _PER_TEST, _PER_PROCESS = 1 / 600, 1 / 60, 12, 200
# Fuel ends all Python long before this. It is for an edit that is stuck in C.
_SECONDS, _SECONDS_PER_FUEL = 0.3, 2e-5
_OVERDRAFT = 6000
_AVOIDING = PLACE, RETURN, EFFECT, RESULT, BESIDES
_DONE = Exception()
_MOST_CALLS = 4  # of which the shortest is taken


@dataclass
class Budget:
    """Work is counted in calls, and never timed, so that every machine finds the same."""

    calls: float
    fuel: int = 400_000  # for one call of a test
    confirms: float = 500  # calls, after which an edit is tried on no further test
    overdraft: float = 0  # while the tests run on an edit, which may be the one

    def spend(self, calls: float) -> None:
        self.calls -= calls
        if self.calls < -self.overdraft:
            raise Spent


class Spent(BaseException):
    """No test may take it for a mistake."""


@dataclass
class Repair:
    edit: Edit
    before: str  # the function or class
    after: str
    passes_all: bool  # else it was tried on only some of the step's tests

    @property
    def text(self) -> str:
        """For the teacher."""
        changes = ndiff(self.before.splitlines(), self.after.splitlines())
        return "\n".join(line for line in changes if line[0] in "+-")


class Edited(Student):
    """The student's code with one edit, and with loops that end when their fuel is used up."""

    edit: tuple[int, Sendable, str] | None = None  # its number, its code, the name that it binds
    fuel = 0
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
        return self._loader.ask(requests, _SECONDS + _SECONDS_PER_FUEL * self.fuel)

    def _in_batches(self, calls: list[Call]) -> Iterator[Outcome]:
        """Only what the test looks at counts, since the size of a batch depends on the clock."""
        return map(self._counted, super()._in_batches(calls))

    def _counted(self, outcome: Outcome) -> Outcome:
        self.budget.spend(1 + _PER_FUEL * outcome.cost.fuel + _PER_PROCESS * outcome.ended)
        outcome.cost.seconds = 0  # or a test could find it too slow
        return outcome

    def outcome_of(self, call: Call) -> Outcome:
        return self._counted(super().outcome_of(call))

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
            yield from map(self._counted, outcomes)


def repairs(
    student: Student, suspects: set[str], calls: Sequence[Call], trial: Trial, budget: Budget
) -> list[Repair]:
    """One for each line. `calls` are those that failed, and `suspects` the functions to edit."""
    if any(call.test and not call.test[0].preloads for call in calls):
        return []  # those tests read the file itself, which no edit reaches
    experiment = _Experiment(
        student, suspects, any(call.is_program for call in calls), trial, budget
    )
    with closing(experiment.student), suppress(Spent, Mistake, RecursionError):
        experiment.run(calls)
    return experiment.found


def unnoticed(student: Student, suspects: set[str], calls: Sequence[Call]) -> tuple[int, list[str]]:
    """How many likely edits were tried, and those that none of the calls notices."""
    budget = Budget(200_000)
    experiment = _Experiment(
        student, suspects, calls[0].is_program, lambda _: (None for _ in calls[:0]), budget
    )
    with closing(experiment.student), suppress(Spent, Mistake, RecursionError):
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
        share = 2 if student.assignment.packages else 4
        self.student = student.variant(
            patched, Edited, replace(limits, megabytes=limits.megabytes / share)
        )
        self.student.budget = budget
        self._edits = list(edits_of(tree, tree)) if is_program else []
        for unit in (
            each for each in tree.body if isinstance(each, ast.FunctionDef | ast.ClassDef)
        ):
            for function in [unit] if isinstance(unit, ast.FunctionDef) else unit.body:
                if isinstance(function, ast.FunctionDef) and function.name in suspects:
                    self._edits += edits_of(function, tree if is_program else unit)
        units = {edit.unit for edit in self._edits}
        self._size = max(
            (sum(isinstance(n, ast.stmt) for n in ast.walk(e)) for e in units), default=0
        )
        self._codes: dict[Edit, tuple[int, Sendable, str] | None] = {}
        self.found: list[Repair] = []

    def run(self, calls: Sequence[Call]) -> None:
        self.student.fuel, self._failed = _MORE_FUEL, len(calls)
        tries = ((call, next(self._outcomes(call, [None]))) for call in calls[:_MOST_CALLS])
        # Where memory ends before the fuel does, most edits would cost a process too.
        if not (unedited := list(takewhile(lambda pair: pair[1].error != "MemoryError", tries))):
            return
        call, wrong = min(unedited, key=lambda pair: pair[1].cost.fuel)
        self._drop_what_any_edit_changes(call, wrong)
        if ran := self._lines_run(call, None):
            lines = {edit.statement for edit in self._edits}
            reached = {line for line in lines if not line or self._has_run(line, ran)}
            self._edits = [edit for edit in self._edits if edit.statement in reached]
        self._crash = call, sum(wrong.crash.lines[-1:]) if wrong.error != "fuel" else 0
        fuel = _LITTLE_FUEL + (0 if wrong.error == "fuel" else 3 * wrong.cost.fuel)
        hungry = self._search(self._in_open_lines(LIKELY), call, wrong, fuel)
        if all(each.edit.adds_one for each in self.found):
            hungry += self._search(self._in_open_lines(NUMEROUS), call, wrong, fuel)
        if not self.found:
            self._search(self._in_open_lines(RARE), call, wrong, fuel)
        if not self.found and fuel < _MORE_FUEL:
            self._search(hungry, call, wrong, _MORE_FUEL)

    def survivors(self, calls: Sequence[Call]) -> tuple[int, list[str]]:
        kinds = COMPARISON, CONDITION, OPERATOR, NUMBER
        alive = [edit for edit in self._edits if edit.kind in kinds and not _is_a_loop(edit)]
        alive = [e for e in alive if "__name__" not in self._source.quote(e.line)]
        alive = list(filter(self._code, alive[:200]))
        count = len(alive)
        for call in calls:
            self.student.fuel = self.student.budget.fuel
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

    def _lines_run(self, call: Call, edit: Edit | None) -> Collection[int]:
        """Empty if there are too many to follow."""
        self.student.edit, self.student.fuel = self._code(edit) if edit else None, _LITTLE_FUEL
        request = self.student._request(replace(call, before=()), watch="lines")
        [outcome] = self.student.outcomes_of(call, [request])
        return {} if outcome.error == "fuel" or outcome.ended else outcome.last_steps

    def _has_run(self, line: int, ran: Collection[int]) -> bool:
        end = getattr(self._source.statement_at(line), "end_lineno", line)
        return any(each in ran for each in range(line, end + 1))

    def _only_avoids(self, edit: Edit) -> bool:
        """It passes by not getting to the line that crashed. A `raise` is there to be avoided."""
        call, line = self._crash
        is_meant = isinstance(self._source.statement_at(line), ast.Raise)
        if not line or is_meant or edit.kind not in _AVOIDING or edit.line == line:
            return False
        return bool(ran := self._lines_run(call, edit)) and not self._has_run(line, ran)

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
        # Later kinds of edit keep a share of the budget.
        reserve = 0 if edits and edits[0].rank == RARE else self.student.budget.calls / 2
        while (
            waiting
            and len(self.found) <= MOST_LINES
            and (self.found or self.student.budget.calls > reserve)
        ):
            edit, *waiting = waiting
            if self._only_avoids(edit):
                continue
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

        def unlikeliness(edit: Edit) -> tuple[bool, ...]:
            outcome = outcomes[edit]
            return bool(outcome.error), not outcome.used_random, edit.adds_one

        promising = [edit for edit, outcome in outcomes.items() if is_promising(outcome)]
        return sorted(promising, key=unlikeliness)

    def _failure(self, edit: Edit) -> Mistake | None:
        """None if it passes. Then it is among those found."""
        self.student.edit, self.student.fuel = self._code(edit), self.student.budget.fuel
        passed, budget = 0, self.student.budget
        enough = budget.calls - budget.confirms
        budget.spend(_PER_TEST)
        budget.overdraft = _OVERDRAFT
        with closing(self._trial(self.student)) as errors:
            while (error := next(errors, _DONE)) is None:
                passed, budget.calls = passed + 1, budget.calls - _PER_TEST
                if budget.calls < enough:
                    break
        budget.overdraft = 0
        if error in (None, _DONE) or (passed and isinstance(error, Spent)):
            is_whole = error is _DONE or passed >= self._failed
            self.found.append(Repair(edit, *_texts(edit), passes_all=is_whole))
        if isinstance(error, Spent):
            raise Spent
        if error in (None, _DONE) or isinstance(error, Mistake):
            return error if isinstance(error, Mistake) else None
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
            self.student.budget.spend(0.3 + _PER_STATEMENT * self._size)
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
    before = text_of(edit.unit)
    with edit.made():
        return before, text_of(edit.unit)


def _is_a_loop(edit: Edit) -> bool:
    """`while` for `if` mostly changes nothing."""
    return isinstance(edit.changes[0][2], ast.While)
