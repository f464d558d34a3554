"""What a graded test calls the student's code through."""

import ast
import marshal
import random
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

from ..answer import Answer, Mistake, NotStarted
from ..causes.crashes import explain
from ..course import AFTER_A_HANG, Assignment
from ..limits.watched import Surroundings
from ..text import shorten
from .process import Outcome, OwnProcess, ThisProcess
from .source import Source, binds

Request = tuple[Any, ...]  # as worker/program.py reads it

_MAX_BYTES = 16 * 2**20  # of all the answers to one request of a test
_LOADING_PATIENCE = 10  # loading may take as long as this many calls
_MAX_RESTARTS = 20  # while loading
_BATCH_SECONDS = 0.05
_MAX_BATCH = 16
_NOTHING = compile("None", "<test>", "eval")


class Student:
    """One submitted file. Without `surroundings` it runs in this process."""

    def __init__(
        self, assignment: Assignment, file: Path, seed: int, surroundings: Surroundings | None
    ) -> None:
        self.assignment = assignment
        self.function = ""  # of the step that is being tested
        self.pictures: list[str] = []  # SVG that tests draw of the work, for the reports
        self._seed = seed
        self._surroundings = surroundings
        self._process: OwnProcess | ThisProcess | None = None
        self._skipped: dict[ast.stmt, Mistake] = {}
        self._needed: set[Mistake] = set()  # of skipped statements that a test then missed
        self._hanging: set[str] = set()
        self._unusable: Mistake | None = None
        try:
            self._source = Source(file, assignment.file)
        except Mistake as mistake:
            self._unusable = mistake

    def call(self, function: str, *arguments: object) -> Answer:
        """Call a function. Raises Mistake if it gives no answer."""
        return self.call_often(1, function, *arguments)[0]

    def call_often(self, times: int, function: str, *arguments: object) -> list[Answer]:
        shown = f"{function}({', '.join(shorten(repr(value), 90) for value in arguments)})"
        return self.repeat(times, f"{function}(*arguments)", shown=shown, arguments=arguments)

    def run(self, code: str, *, shown: str = "", **variables: object) -> Answer:
        """Run code that sees the student's names and `variables`. Its last line is the answer."""
        return self.repeat(1, code, shown=shown, setup="", **variables)[0]

    def repeat(
        self, times: int, code: str, *, shown: str = "", setup: str = "", **variables: object
    ) -> list[Answer]:
        """Like `run`, many times over, after `setup` has run once."""
        answers = []
        for attempt in self.attempts(times, code, shown=shown, setup=setup, **variables):
            if isinstance(attempt, Mistake):
                raise attempt
            answers.append(attempt)
        return answers

    def attempts(
        self, times: int, code: str, *, shown: str = "", setup: str = "", **variables: object
    ) -> Iterator[Answer | Mistake]:
        """Like `repeat`, but an exception in the student's code spoils only its own attempt."""
        self._load()
        call = shown or code
        limits = self.assignment.limits
        # Seeds depend on the call alone, so that running fewer tests changes no result.
        seeds = random.Random(f"{self._seed} {self.function} {call}").sample(range(10**9), times)
        requests = [("same scope", *_compiled(code), variables, seed) for seed in seeds]
        requests[0] = ("new scope", *_compiled(f"{setup}\n{code}"), variables, seeds[0])
        allowance, room = limits.seconds_per_call, _MAX_BYTES
        for seed, outcome in zip(seeds, self._in_batches(requests), strict=True):
            allowance += limits.average_seconds - outcome.seconds
            if allowance < 0 and not outcome.error and times > 1:
                raise self._explain(Outcome(error="slow"), call)
            if (room := room - outcome.size) < 0:
                raise self._explain(Outcome(error="died"), call)
            footnote = _footnote(outcome, None if setup else seed)
            if not outcome.error:
                yield Answer(call, outcome.value, footnote)
                continue
            mistake = self._explain(outcome, call, footnote)
            if outcome.ended or allowance < 0 or isinstance(mistake, NotStarted):
                raise mistake
            yield mistake

    def notes(self) -> list[str]:
        """About top-level code that failed. It costs nothing, but the student should know."""
        advice = 'The tests left it out. Demo code belongs under `if __name__ == "__main__":`.'
        failures = (m for m in self._skipped.values() if not isinstance(m, NotStarted))
        harmless = [mistake for mistake in failures if mistake not in self._needed]
        return [f"{mistake}\n{advice}" for mistake in harmless[:1]]

    def used_by(self, function: str) -> set[str]:
        return set() if self._unusable else self._source.used_by(function)

    def close(self) -> None:
        if self._process is not None:
            self._process.close()
            self._process = None

    def _load(self) -> None:
        """Run the file statement by statement, so that broken demo code spoils nothing else."""
        restarts, seconds = 0, 0.0
        while self._process is None and self._unusable is None:
            if self._surroundings is None:
                self._process = ThisProcess(self.assignment, self._source.path)
            else:
                self._process = OwnProcess(self.assignment, self._source.path, self._surroundings)
            for statement, code in self._source.statements:
                if self._process is not None and statement not in self._skipped:
                    seconds += self._load_statement(
                        statement, code, give_up=restarts >= _MAX_RESTARTS
                    )
                if seconds > _LOADING_PATIENCE * self.assignment.limits.seconds_per_call:
                    too_long = Outcome(error="timeout", lines=[statement.lineno])
                    self._unusable = self._explain(too_long, f"Loading {self._source.name}")
                    break
            restarts += 1
        if self._unusable is not None:
            self.close()
            raise self._unusable.with_traceback(None)

    def _load_statement(self, statement: ast.stmt, code: CodeType, give_up: bool) -> float:
        """Return the seconds that it took."""
        outcome = self._ask([("top level", code, _NOTHING, {}, self._seed)], None)[0]
        if not outcome.error:
            return outcome.seconds
        outcome.lines = outcome.lines or [statement.lineno]
        mistake = self._explain(outcome, f"Loading {self._source.name}")
        never_loads = outcome.error in ("timeout", "MemoryError", "died", "disk") or (
            outcome.error == "SystemExit" and self._source.defines_anything_after(statement)
        )
        if (never_loads and not self._source.is_demo(statement)) or (outcome.ended and give_up):
            self._unusable = mistake
            self.close()
        else:
            self._skipped[statement] = mistake
        return outcome.seconds

    def _in_batches(self, requests: list[Request]) -> Iterator[Outcome]:
        """Quick calls go out together: waking a process takes longer than most of them."""
        size = 1
        while requests:
            batch, requests = requests[:size], requests[size:]
            start = time.monotonic()
            outcomes = self._ask(batch, self.function)
            is_quick = time.monotonic() - start < _BATCH_SECONDS
            size = min(2 * size, _MAX_BATCH) if is_quick else max(size // 2, 1)
            yield from outcomes

    def _ask(self, requests: list[Request], function: str | None) -> list[Outcome]:
        assert self._process is not None
        seconds = self.assignment.limits.seconds_per_call
        if self._hanging and (function is None or self._hanging & self.used_by(function)):
            seconds *= AFTER_A_HANG
        outcomes = self._process.ask([marshal.dumps(request) for request in requests], seconds)
        outcome = outcomes[-1]
        if outcome.error == "timeout":
            stuck_in = self._source.function_at(outcome.lines[-1]) if outcome.lines else function
            self._hanging.add(stuck_in or "<top level>")
        if outcome.ended:
            self.close()
        return outcomes

    def _explain(self, outcome: Outcome, call: str, footnote: str = "") -> Mistake:
        if outcome.error == "NameError":
            for statement, mistake in self._skipped.items():
                if binds(statement, outcome.name):
                    self._needed.add(mistake)
                    return mistake
        return explain(outcome, call, self._source, self.assignment.limits, footnote)


@cache
def _compiled(code: str) -> tuple[CodeType, CodeType]:
    """The statements, and the expression that ends them."""
    *statements, last = ast.parse(code).body
    if not isinstance(last, ast.Expr):
        raise ValueError(f"The last line must be an expression: {code!r}")
    return (
        compile(ast.Module(statements, []), "<test>", "exec"),
        compile(ast.Expression(last.value), "<test>", "eval"),
    )


def _footnote(outcome: Outcome, seed: int | None) -> str:
    lines = []
    if printed := outcome.printed.splitlines():
        lines += ["Your code printed:", *(f"    {shorten(line, 90)}" for line in printed[:6])]
        lines += ["    ..."] * (len(printed) > 6)
    if outcome.used_random and seed is not None:
        lines.append(f"To see the same again, call random.seed({seed}) just before.")
    return "\n".join(lines)
