"""What a graded test calls the student's code through."""

import ast
import marshal
import pickle
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

from ..answer import Answer, Call, Mistake, NotStarted
from ..causes.crashes import explain
from ..course import AFTER_A_HANG, Assignment
from ..dialogue import Dialogue
from ..limits.watched import Surroundings
from ..text import decode, shorten
from ..worker.console import MANY_BYTES
from .loading import NOTHING, Loader, Request
from .packages import modules_of
from .process import Outcome
from .source import Source

_MAX_BYTES = 16 * 2**20  # of all the answers to one request of a test
_BATCH_SECONDS = 0.05
_MAX_BATCH = 16
_READ = "__import__('pathlib').Path(path).read_bytes()[: 2**20].decode('latin-1')"
_BLOCKED_SECONDS = 4  # for a whole step that uses a broken one, when the student is waiting


class Postponed(Exception):
    """The step is slow, and uses one that is broken. It has no result in this run."""


class _Accepted(BaseException):
    """In a second look at a test: it has gone past the answer in question."""


class Student:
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
        self._seed = seed
        self._files: dict[str, bytes] = {}  # that this test has written
        self._unwritten: dict[str, bytes] = {}
        self._has_run_a_program = False
        self._is_second_look = False
        self._growing_at: dict[str, list[int]] = {}
        self._seconds_left: float | None = None
        try:
            self.source = Source(file, assignment.file, modules_of(assignment))
            self._loader = Loader(assignment, self.source, seed, surroundings)
        except Mistake as mistake:
            self._unreadable = mistake

    def call(
        self, function: str, *arguments: object, typed: Sequence[object] | None = None
    ) -> Answer:
        """Call a function, with lines for input(). Raises Mistake if it gives no answer."""
        call = replace(_function_call(function, arguments), typed=_lines(typed))
        return _answers(self._attempts(1, call))[0]

    def call_often(self, times: int, function: str, *arguments: object) -> list[Answer]:
        return _answers(self._attempts(times, _function_call(function, arguments)))

    # Positional, so that a variable may be called `code` or `times`. Keywords still work.
    def run(self, code: str = "", /, *, shown: str = "", **variables: Any) -> Answer:
        """Run code that sees the student's names and `variables`. Its last line is the answer."""
        code = code or variables.pop("code")
        return _answers(self._attempts(1, Call(shown or code, code, 0, variables)))[0]

    def repeat(
        self,
        times: int | None = None,
        code: str = "",
        /,
        *,
        shown: str = "",
        setup: str = "",
        **variables: Any,
    ) -> list[Answer]:
        """Like `run`, many times over, after `setup` has run once."""
        return _answers(self.attempts(times, code, shown=shown, setup=setup, **variables))

    def attempts(
        self,
        times: int | None = None,
        code: str = "",
        /,
        *,
        shown: str = "",
        setup: str = "",
        **variables: Any,
    ) -> Iterator[Answer | Mistake]:
        """Like `repeat`, but an exception in the student's code spoils only its own attempt."""
        times, code = (
            variables.pop("times") if times is None else times,
            code or variables.pop("code"),
        )
        return self._attempts(times, Call(shown or code, code, 0, variables, setup))

    def run_program(self, typed: Sequence[object] = ()) -> Answer:
        """Run the file as a script, with `typed` as the lines for input()."""
        lines = _lines(typed)
        call = Call(f"python {self.assignment.file}", "", 0, typed=lines, is_program=True)
        return _answers(self._attempts(1, call))[0]

    def expect_error(
        self, error: type[BaseException] | str, code: str, /, **variables: object
    ) -> Answer:
        """Raises Mistake unless the code raises that error. The answer's value is its message."""
        name = error if isinstance(error, str) else error.__name__
        rule = f"It must raise {name}."
        [attempt] = self._attempts(1, Call(code, code, 0, variables))
        call, outcome = next(reversed(self.outcomes.items()))
        if isinstance(attempt, Answer):
            advice = "Use `raise`. To return or to print an error is not to raise it."
            raise attempt.wrong(f"returned {outcome.shown}", rule=rule, advice=advice)
        is_missing = outcome.error in ("NameError", "NotImplementedError") and outcome.error != name
        if is_missing or not (isinstance(outcome.seen, list) and name in outcome.seen):
            raise attempt.but(rule=rule)
        return Answer(code, outcome.message, request=call)

    def write_file(self, name: str, content: str | bytes) -> None:
        """For the calls that follow in this test, in the folder in which they run."""
        if Path(name).anchor or ".." in Path(name).parts:
            raise ValueError(f"{name!r} must be a relative path, inside the student's folder.")
        self._files[name] = self._unwritten[name] = (
            content.encode() if isinstance(content, str) else content
        )

    def read_file(self, name: str) -> Answer:
        """The text of a file that this test's calls have written."""
        last = next(reversed(self.outcomes), None)
        shown = last.shown if last else self.assignment.file
        [attempt] = self._attempts(1, Call(f"Reading {name}", _READ, 0, {"path": name}))
        if isinstance(attempt, Mistake) or not isinstance(attempt.value, str):
            advice = 'Open it with `with open(name, "w") as file:`, under exactly this name.'
            raise Mistake(f"{shown} did not write the file {name}.", advice=advice, call=last)
        return Answer(
            f"After {shown}, the file {name}", decode(attempt.value.encode("latin-1", "replace"))
        )

    def begin(self, function: str, is_blocked: bool = False) -> None:
        """Before each test. A step that `is_blocked` is postponed if it turns out to be slow."""
        if function != self.function or not is_blocked:
            self._seconds_left = _BLOCKED_SECONDS if is_blocked else None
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
        return self.source.used_by(function) if self.source and not self.unusable else set()

    def close(self) -> None:
        if self.source:
            self._loader.close()

    def _attempts(self, times: int, first: Call) -> Iterator[Answer | Mistake]:
        if self.source is None:
            raise self._unreadable.with_traceback(None)
        limits = self.assignment.limits
        # Seeds depend on the call alone, so that running fewer tests changes no result.
        chance = random.Random(f"{self._seed} {self.function} {first.shown}")
        seeds = chance.sample(range(10**9), times)
        first = replace(first, files=tuple(self._files.items()))
        calls = [
            replace(first, seed=seed, before=tuple(seeds[:number]) if first.setup else ())
            for number, seed in enumerate(seeds)
        ]
        allowance, room = limits.seconds_per_call, _MAX_BYTES
        outcomes = self._recalled(calls) if self._is_second_look else self._in_batches(calls)
        for call, outcome in zip(calls, outcomes, strict=True):
            self.outcomes.pop(call, None)  # the last call stands last
            self.outcomes[call] = outcome
            allowance += limits.average_seconds - outcome.seconds
            if allowance < 0 and not outcome.error and times > 1:
                raise self._explain(Outcome(error="slow"), call)
            if (room := room - outcome.size) < 0:
                raise self._explain(Outcome(error="died"), call)
            if not outcome.error:
                yield Answer(
                    call.shown,
                    outcome.value,
                    footnote(outcome, call),
                    outcome.shown,
                    call,
                    outcome.printed,
                    outcome.turns,
                )
                continue
            mistake = self._explain(outcome, call)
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
        # What a program wrote is read in its own process. Any other call needs the file loaded.
        if calls[0].is_program or (self._has_run_a_program and calls[0].code != _READ):
            self._loader.close()
        if not self._loader.is_running:
            self.history, self._unwritten = [], dict(self._files)
            self._has_run_a_program = calls[0].is_program
        self._make_ready(self._loader, calls[0], self._unwritten)
        self._unwritten = {}
        size, done, spent = 1, 0, 0.0
        while batch := calls[done : done + size]:
            start = time.monotonic()
            requests = [self._request(call, is_repeat=call is not calls[0]) for call in batch]
            outcomes = self._ask(requests)
            self.history += batch
            is_quick = time.monotonic() - start < _BATCH_SECONDS
            size = min(2 * size, _MAX_BATCH) if is_quick else max(size // 2, 1)
            done, spent = done + len(batch), spent + sum(each.seconds for each in outcomes)
            if self._seconds_left is not None and spent > _BLOCKED_SECONDS / 10:
                still_to_come = spent / done * (len(calls) - done)
                if still_to_come > self._seconds_left:
                    self._seconds_left = 0
            yield from outcomes

    def _make_ready(self, loader: Loader, call: Call, files: dict[str, bytes]) -> None:
        if call.is_program:
            loader.start(as_program=True)
        else:
            loader.load()
        loader.write_files(files)

    def _request(self, call: Call, is_repeat: bool = False, watch: str = "") -> Request:
        assert self.source is not None
        variables = _packed(call.variables, bool(self.assignment.packages))
        if is_repeat or (call.before and not watch):
            return "same scope", *_compiled(call.code), variables, call.seed
        options = {"watch": watch, "typed": call.typed, "room": MANY_BYTES}
        if call.is_program:
            return "program", self.source.main.whole, NOTHING, {}, call.seed, options
        place, code = (
            ("same scope", call.code)
            if call.before
            else ("new scope", f"{call.setup}\n{call.code}")
        )
        return place, *_compiled(code), variables, call.seed, options

    def _ask(self, requests: list[Request]) -> list[Outcome]:
        seconds = self.assignment.limits.seconds_per_call
        if self._seconds_left is not None or self._loader.hanging & self.used_by(self.function):
            seconds *= AFTER_A_HANG
        if self._seconds_left is not None and self._seconds_left <= 0:
            raise Postponed
        outcomes = self._loader.ask(requests, seconds)
        if self._seconds_left is not None:
            self._seconds_left -= sum(outcome.seconds for outcome in outcomes)
            if outcomes[-1].error == "timeout":
                self._seconds_left = 0
                raise Postponed
        self._loader.note_hang(outcomes[-1], self.function)
        return outcomes

    def _where_it_grows(self, call: Call) -> list[int]:
        """A process that is full of lists cannot say where it is. So we stop the call earlier."""
        if self.function not in self._growing_at:
            with closing(self._loader.twin()) as loader, suppress(Mistake):
                self._make_ready(loader, call, dict(call.files))
                self._growing_at[self.function] = loader.ask([self._request(call)], 0.05)[-1].lines
        return self._growing_at.get(self.function, [])

    def _explain(self, outcome: Outcome, call: Call) -> Mistake:
        assert self.source is not None
        if outcome.error == "NameError" and (known := self._loader.why_missing(outcome.name)):
            return known
        if outcome.error in ("input", "EOFError") and call.typed is not None:
            outcome.error = "more input"
        if outcome.error in ("MemoryError", "timeout") and not outcome.lines and self.is_apart:
            outcome.lines = self._where_it_grows(call)
        limits = self.assignment.limits
        mistake = explain(outcome, call.shown, self.source, limits, footnote(outcome, call))
        mistake.call = (
            call if outcome.lines or outcome.error in ("timeout", "MemoryError") else None
        )
        return mistake


def _answers(attempts: Iterator[Answer | Mistake]) -> list[Answer]:
    answers = []
    for attempt in attempts:
        if isinstance(attempt, Mistake):
            raise attempt
        answers.append(attempt)
    return answers


def _function_call(function: str, arguments: tuple[object, ...]) -> Call:
    shown = f"{function}({', '.join(shorten(repr(value), 90) for value in arguments)})"
    return Call(shown, f"{function}(*arguments)", 0, {"arguments": arguments})


def _lines(typed: Sequence[object] | None) -> tuple[str, ...] | None:
    if typed is None:
        return None
    return tuple(typed.splitlines() if isinstance(typed, str) else map(str, typed))


def _packed(variables: dict[str, object], has_packages: bool) -> object:
    """marshal is quick, but it knows only Python's basic types, and takes an array for bytes."""
    if not has_packages:
        with suppress(ValueError):
            marshal.dumps(variables)
            return variables
    return pickle.dumps(variables)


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


def footnote(outcome: Outcome, call: Call) -> str:
    lines = []
    if call.typed is not None and (outcome.printed or outcome.turns):
        drawing = Dialogue.of(outcome.printed, outcome.turns).drawn()
        lines += ["This was on the screen:", *(f"    {line}" for line in drawing.split("\n"))]
    elif printed := outcome.printed.splitlines():
        lines += ["Your code printed:", *(f"    {shorten(line, 90)}" for line in printed[:6])]
        lines += ["    ..."] if len(printed) > 6 else []
    if outcome.used_random and not call.setup:
        lines.append(f"To see the same again, call random.seed({call.seed}) just before.")
    return "\n".join(lines)
