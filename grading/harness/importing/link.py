"""Carries out what a test does with the student's module."""

import re
import sys
import time
from typing import Protocol

from ..answer import Call, Mistake, NotStarted
from ..course import Assignment
from ..execution.loading import CALLS_PER_TEST
from ..outcome import Outcome
from ..source.file import SyntaxMistake
from ..text import shorten
from .crossing import Crossing
from .handles import CannotCross, Remote, remote

_NEVER_CAUGHT = ("ForbiddenImport", "AgreesToAll", "fuel")


class Other(Protocol):
    """Whatever runs the student's code: their file's process, or their kernel."""

    assignment: Assignment

    def outcome_of(self, call: Call) -> Outcome: ...

    def explain(self, outcome: Outcome, call: Call) -> Mistake: ...


class Link:
    def __init__(self, student: Other, words: set[str], most: float = float("inf")) -> None:
        """`words` are all that occur in the tests. One may make at `most` so many requests."""
        self._most = most
        self.words, self._crossing = words, Crossing(self)
        self.begin(student)

    def begin(self, student: Other) -> None:
        """Before each test."""
        self.student = student
        self._seconds = CALLS_PER_TEST * student.assignment.limits.seconds_per_call
        self.lines: list[str] = []  # that it has run, as code
        self.last_result = ""
        self.count = 0  # of its requests
        self.spoiled: BaseException | None = None  # it fails the test, even if that catches it

    def do(self, template: str, *operands: object, code: str = "") -> object:
        """A template has {0}, {1} ... for the operands. With a `code`, it is left untold."""
        line = template.partition("\n")[0].format(*map(_name_of, operands)).lstrip(".")
        names = (f"_{n}" for n in range(len(operands)))
        try:
            wires = list(map(self._crossing.wire, operands))
            call = Call(line, (code or template).format(*names), 0, operands=wires)
            outcome, value = self._ask(call)
        except BaseException as error:
            self.spoiled = self.spoiled or error
            raise
        if outcome.error:
            self.lines.append(line)
            self.last_result = outcome.error
            raise value  # type: ignore[misc]
        is_attribute = bool(re.fullmatch(r"\{0\}\.\w+", template))
        if (own := remote(value)) and not own.name:
            own.name = line if is_attribute else self._crossing.variable_for(value)
            if is_attribute and callable(value) and not _name_of(operands[0]):
                own.wire = ["module", line]  # which lasts when the process starts anew
            own.is_constructed = isinstance(operands[0], type)
            line = line if is_attribute else f"{own.name} = {line}"
        if not (code or (is_attribute and own)):
            self.lines.append(line)
            self.last_result = (
                f"an object of the class {type(value).__name__}" if own else _name_of(value)
            )
        return value

    def module(self) -> Remote:
        return Remote(self, ["module"], "")

    def _ask(self, call: Call) -> tuple[Outcome, object]:
        start, student = time.process_time(), self.student
        if self.count >= self._most:
            raise CannotCross("it makes very many calls")
        outcome = student.outcome_of(call)
        self.count += 1
        self._seconds -= outcome.cost.seconds + time.process_time() - start
        sys.stdout.write(outcome.screen.printed)
        try:
            value = self._crossing.value(outcome.value)
        except Exception:
            outcome = Outcome(error="died")
        if self._seconds < 0:
            outcome = Outcome(error="timeout")
        if outcome.error:
            mistake = student.explain(outcome, call).but(call=None)
            if outcome.value is None or not _may_be_caught(value, mistake):
                raise mistake
        return outcome, value


def _may_be_caught(error: object, mistake: Mistake) -> bool:
    """A test that expects just any exception must not pass on a stub, say."""
    is_ours = isinstance(mistake, NotStarted | SyntaxMistake) or mistake.error in _NEVER_CAUGHT
    return isinstance(error, Exception | SystemExit) and not is_ours


def _name_of(value: object) -> str:
    try:
        return own.name if (own := remote(value)) else shorten(repr(value), 200)
    except (ValueError, RecursionError):  # too many digits, or too deep
        return "..."
