"""Carries out the calls of one test after another, and keeps what it takes to look into them."""

import ast
import math
import random
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from ..answer import Answer, Call, Mistake, NotStarted
from ..course import AFTER_A_HANG, Assignment, Limits
from ..crashes import explaining as crashes
from ..dialogue import Dialogue
from ..drawing import plot_picture
from ..language import tr
from ..outcome import Outcome
from ..source.source import Source
from ..suite import Suite
from ..text import shorten
from .loading import TOP_LEVEL, Loader
from .requests import Request, request_for
from .supplies import modules_of
from .watched import Surroundings

_MAX_BYTES = 16 * 2**20  # of all the answers to one request of a test
_BATCH_SECONDS = 0.05
_MAX_BATCH = 64
_MOST_PLOTS = 6
READ_FILE = "__import__('pathlib').Path(path).read_bytes()[: 2**20].decode('latin-1')"
_ENDLESS = ("MemoryError", "timeout")
_FOLLOWING_SECONDS = 0.5
Kind = TypeVar("Kind", bound="Session")
_HOPELESS = 3  # crashes with which a series of calls begins
_SAMPLED_SECONDS = 0.4  # after which it is judged how long the other calls would take


class Postponed(Exception):
    """The step uses one that is broken, and is not waited for. It has no result in this run."""


class _Accepted(BaseException):
    """In a second look at a test: it has gone past the answer in question."""


class Session:
    """One submitted file. Without `surroundings` it runs in this process."""

    def __init__(
        self, assignment: Assignment, file: Path, seed: int, surroundings: Surroundings | None
    ) -> None:
        self.assignment = assignment
        self.function = ""  # of the step that is being tested
        self.pictures: list[str] = []  # SVG that tests draw of the work, for the reports
        self.source: Source | None = None
        self.is_apart = surroundings is not None
        self.history: list[Call] = []  # of the process that is running
        self.outcomes: dict[Call, Outcome] = {}  # of the test that is running
        self.seed = seed
        self._files: dict[str, bytes] = {}  # that this test has written
        self._unwritten: dict[str, bytes] = {}
        self._has_run_a_program = False
        self._is_second_look = False
        self._endless: dict[tuple[str, ...], list[int]] = {}
        self.called: dict[str, set[str]] = {}  # by each step's function: the names in its calls
        self.reached: dict[str, set[str]] = {}  # likewise: what its plain tests name
        self._seconds_left: float | None = None
        self._packages = modules_of(assignment)
        try:
            self.source = Source(
                file,
                assignment.file,
                self._packages,
                assignment.follow_through,
                assignment.given_modules,
            )
            self._loader = Loader(assignment, self.source, seed, surroundings)
        except Mistake as mistake:
            self._unreadable = mistake

    def variant(self, source: Source, kind: type[Kind], limits: Limits | None = None) -> Kind:
        """For other code, in a process of its own. Nothing that it sees reaches this session."""
        other = kind.__new__(kind)
        vars(other).update(vars(self), source=source, _loader=self._loader.twin(source, limits))
        vars(other).update(
            pictures=[], history=[], outcomes={}, called={}, reached={}, _endless={}, function=""
        )
        return other

    def begin(self, function: str, patience: float | None = None) -> None:
        """Before each test. With `patience`, the step is postponed if it hangs or takes longer.

        If that is infinite, each call has its whole time, and a hopeless series postpones it too.
        """
        if function != self.function or patience is None:
            self._seconds_left = patience
        self.function, self.outcomes, self._files, self._unwritten = function, {}, {}, {}
        if self.source and self._has_run_a_program:
            self._loader.close()
        elif self.source:
            self._loader.forget_files()
        self._has_run_a_program = False

    def alone(self, call: Call, watch: str = "", after: Sequence[Call] = ()) -> Outcome:
        """The call in a fresh process, which has seen only the calls `after`."""
        if not after:
            repeats = enumerate(call.before)
            after = [replace(call, seed=seed, before=call.before[:n]) for n, seed in repeats]
        with closing(self._loader.twin()) as loader:
            self._make_ready(loader, call, dict(call.files))
            requests = [*map(self._request, after), self._request(call, watch=watch)]
            return loader.ask(requests, self.assignment.limits.seconds_per_call)[-1]

    def each_alone(self, calls: Sequence[Call]) -> list[Outcome]:
        """In one fresh process."""
        with closing(self._loader.twin()) as loader:
            self._make_ready(loader, calls[0], dict(calls[0].files))
            seconds = self.assignment.limits.seconds_per_call * AFTER_A_HANG
            return loader.ask(list(map(self._request, calls)), seconds)

    def outcome_of(self, call: Call) -> Outcome:
        """In the running process, and with no look into a failure."""
        if self.source is None:
            raise self._unreadable.with_traceback(None)
        self._get_ready(call)
        return self._ask([self._request(call)])[0]

    def collect(self, suite: Suite) -> Outcome:
        """Of a teacher's own tests, in one process with the file. Raises Mistake as a call does."""
        if self.source is None:
            raise self._unreadable.with_traceback(None)
        self._get_ready(Call("", "", 0, test=(suite, 0)))
        return self._loader.collection

    @property
    def is_reference(self) -> bool:
        return bool(self.source) and self._loader.is_reference

    def accepts(self, test: Callable[[], object], call: Call, outcome: Outcome) -> bool:
        """Whether the test that has just failed would have taken this outcome of its call."""
        pictures, self._is_second_look = list(self.pictures), True
        self.outcomes[call] = outcome
        try:
            test()
        except Mistake as mistake:
            return mistake.call not in (call, None)
        except _Accepted:
            return True
        except Exception:
            return False
        finally:
            self.pictures, self._is_second_look = pictures, False
        return True

    @property
    def unusable(self) -> Mistake | None:
        """Why no test can call anything, if so."""
        return self._loader.unusable if self.source else self._unreadable

    def notes(self) -> list[str]:
        return self._loader.notes() if self.source else []

    def used_by(self, function: str) -> set[str]:
        """With the other functions that its step's tests call."""
        if not self.source or self.unusable:
            return set()
        names = self.functions_of(function) | self.reached.get(function, set())
        return set().union(*map(self.source.used_by, names))

    def functions_of(self, function: str) -> set[str]:
        top_level = self.source.top_level if self.source else []
        defined = {node.name for node in top_level if isinstance(node, ast.FunctionDef)}
        steps = {step.function for step in self.assignment.steps}
        return {function} | (self.called.get(function, set()) & defined) - steps

    def close(self) -> None:
        if self.source:
            self._loader.close()

    def _attempts(self, times: int, first: Call) -> Iterator[Answer | Mistake]:
        if self.source is None:
            raise self._unreadable.with_traceback(None)
        limits = self.assignment.limits
        names = re.findall(r"\w+", f"{first.setup}\n{first.code}")
        self.called.setdefault(self.function, set()).update(names)
        # Seeds depend on the call alone, so that running fewer tests changes no result.
        shown = getattr(first.shown, "english", first.shown)  # nor does the language
        chance = random.Random(f"{self.seed} {self.function} {shown}")
        seeds = chance.sample(range(10**9), times)
        first = replace(first, files=tuple(self._files.items()))
        calls = [
            replace(first, seed=seed, before=tuple(seeds[:number]) if first.setup else ())
            for number, seed in enumerate(seeds)
        ]
        allowance, room, crashes_so_far = limits.seconds_per_call, _MAX_BYTES, 0
        outcomes = self._recalled(calls) if self._is_second_look else self._in_batches(calls)
        for number, (call, outcome) in enumerate(zip(calls, outcomes, strict=True), 1):
            self.outcomes.pop(call, None)  # the last call stands last
            self.outcomes[call] = outcome
            allowance += limits.average_seconds - outcome.cost.seconds
            if allowance < 0 and not outcome.error and times > 1:
                raise self.explain(Outcome(error="slow"), call)
            if (room := room - outcome.cost.size) < 0:
                raise self.explain(Outcome(error="died"), call)
            if not outcome.error:
                yield Answer(
                    call.shown,
                    outcome.value,
                    footnote(outcome, call),
                    outcome.shown,
                    call,
                    outcome.screen.printed,
                    outcome.screen.turns,
                    outcome.screen.drawn,
                )
                continue
            crashes_so_far += 1
            if self._seconds_left == math.inf and crashes_so_far == number == _HOPELESS:
                self._seconds_left = 0
                raise Postponed
            mistake = self.explain(outcome, call)
            if outcome.ended or allowance < 0 or isinstance(mistake, NotStarted):
                raise mistake
            yield mistake

    def _recalled(self, calls: list[Call]) -> Iterator[Outcome]:
        for call in calls:
            if call not in self.outcomes:
                raise _Accepted
            yield self.outcomes[call]

    def _in_batches(self, calls: list[Call]) -> Iterator[Outcome]:
        """Quick calls go out together: waking a process takes longer than most of them."""
        if not calls:
            return
        self._get_ready(calls[0])
        size, done, spent = 1, 0, 0.0
        while batch := calls[done : done + size]:
            start = time.monotonic()
            requests = [self._request(call, is_repeat=call is not calls[0]) for call in batch]
            outcomes = self._ask(requests)
            self.history += batch
            is_quick = time.monotonic() - start < _BATCH_SECONDS
            size = min(4 * size, _MAX_BATCH) if is_quick else max(size // 2, 1)
            done, spent = done + len(batch), spent + sum(each.cost.seconds for each in outcomes)
            if self._seconds_left is not None and spent > _SAMPLED_SECONDS:
                still_to_come = spent / done * (len(calls) - done)
                if still_to_come > self._seconds_left:
                    self._seconds_left = 0
            yield from outcomes

    def _get_ready(self, call: Call) -> None:
        # What a program wrote is read in its own process. Any other call needs the file loaded.
        if call.is_program or (self._has_run_a_program and call.code != READ_FILE):
            self._loader.close()
        if not self._loader.is_running:
            self.history, self._unwritten = [], dict(self._files)
            self._has_run_a_program = call.is_program
        self._make_ready(self._loader, call, self._unwritten)
        self._unwritten = {}

    def _make_ready(self, loader: Loader, call: Call, files: dict[str, bytes]) -> None:
        if call.is_program:
            loader.start(as_program=True)
        else:
            loader.load(call.test[0] if call.test else None)
        loader.write_files(files)

    def _request(self, call: Call, is_repeat: bool = False, watch: str = "") -> Request:
        assert self.source is not None
        return request_for(call, self.source, self._packages, is_repeat, watch)

    def _ask(self, requests: list[Request]) -> list[Outcome]:
        seconds, used = self.assignment.limits.seconds_per_call, self.used_by(self.function)
        if requests[0][0] == "test" and not self.function:  # a script, or tests of all sorts
            used = used | {TOP_LEVEL}
        if self._seconds_left not in (None, math.inf) or self._loader.hanging & used:
            seconds *= AFTER_A_HANG
        if self._seconds_left is not None and self._seconds_left <= 0:
            raise Postponed
        outcomes = self._loader.ask(requests, seconds)
        if self._seconds_left is not None:
            self._seconds_left -= sum(outcome.cost.seconds for outcome in outcomes)
            if outcomes[-1].error == "timeout":
                self._seconds_left = 0
                raise Postponed
        for plot in (plot_picture(png) for each in outcomes for png in each.screen.plots):
            self.pictures += [plot] * (
                plot not in self.pictures and len(self.pictures) < _MOST_PLOTS
            )
        self._loader.note_hang(outcomes[-1], self.function)
        return outcomes

    def _endless_loop(self, call: Call, stack: list[int]) -> list[int]:
        """The stack down to it. The call runs again, and is stopped before it fills the memory."""
        assert self.source is not None
        if (key := (self.function, *map(self.source.function_at, stack))) not in self._endless:
            self._endless[key] = []
            with closing(self._loader.twin()) as loader, suppress(Mistake):
                self._make_ready(loader, call, dict(call.files))
                [again] = loader.ask([self._request(call, watch="lines")], _FOLLOWING_SECONDS)
                if again.error in _ENDLESS:
                    self._endless[key] = self.source.endless_loop(
                        again.crash.lines, again.last_steps
                    )
        return self._endless[key]

    def explain(self, outcome: Outcome, call: Call) -> Mistake:
        assert self.source is not None
        is_missing = outcome.error == "NameError" or (call.test and not outcome.crash.lines)
        if is_missing and (known := self._loader.why_missing(outcome.crash.name)):
            return known
        if outcome.error in ("input", "EOFError") and call.typed is not None:
            outcome.error = "more input"
        is_endless = outcome.error in _ENDLESS and self.is_apart
        stack = self._endless_loop(call, outcome.crash.lines) if is_endless else []
        outcome.crash.lines, loop = stack or outcome.crash.lines, sum(stack[-1:])
        limits = self.assignment.limits
        mistake = crashes.explain(
            outcome, call.shown, self.source, limits, footnote(outcome, call), loop
        )
        if outcome.crash.lines or outcome.error in ("timeout", "MemoryError"):
            mistake.call = call
        return mistake


def footnote(outcome: Outcome, call: Call) -> str:
    lines = []
    if call.typed is not None and (outcome.screen.printed or outcome.screen.turns):
        drawing = Dialogue.of(outcome.screen.printed, outcome.screen.turns).drawn()
        lines += [tr("This was on the screen:"), *(f"    {line}" for line in drawing.split("\n"))]
    elif printed := outcome.screen.printed.splitlines():
        most = 12 if call.test else 6  # a report of doctest's takes eight
        printed = [
            re.sub(r'(?<=File ").*[\\/]', "", each) if call.test else each for each in printed
        ]
        lines += [
            tr("Your code printed:"),
            *(f"    {shorten(line, 90)}" for line in printed[:most]),
        ]
        lines += ["    ..."] if len(printed) > most else []
    if outcome.used_random and not call.setup:
        lines.append(
            tr("To see the same again, call random.seed({seed}) just before.", seed=call.seed)
        )
    return "\n".join(lines)
