"""Follows a call through the student's lines: to learn which ran, or to record it for a replay.

replay/recording.py reads a recording. Writing down the variables is slow, and counting steps is
quick. So a long call runs twice: once for its first steps and their total, and once more for its
last steps. A call that does not end runs once, and its last steps begin in the function that keeps
it from ending.
"""

import dis
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NoReturn, TextIO

from .channel import Reply
from .copies import shown

Variable = tuple[str, str]  # a name, and its value as text

FIRST_STEPS = 1000
LAST_STEPS = 500
MAX_STEPS = 300_000
_MAX_LINES = 200_000
# Slow steps make for fewer. In all, there is time left to reply within the usual limit.
_FIRST_SECONDS, _COUNTING_SECONDS, _WAITING_SECONDS, _ALL_SECONDS = 0.6, 1.3, 2.0, 2.3
_MAX_STEPS_PER_OWN = 20  # of a loop and its calls; with more, its own lines would get lost
_MAX_VARIABLES = 40
_VALUE_LENGTH = 400

# These count as a part of the line that they stand on.
_EXPRESSIONS = {"<lambda>", "<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>"}
_DEFINITIONS = (ModuleType, FunctionType, BuiltinFunctionType, type)
_FLAGS = {name: flag for flag, name in dis.COMPILER_FLAG_NAMES.items()}


def _traced(
    run: Callable[[], Reply],
    line_of: Callable[[FrameType], int],
    on_event: Callable[[FrameType, str, Any], None],
    too_deep: Callable[[], None] | None = None,
) -> Reply:
    """`on_event` hears of the student's own frames, and of no others."""

    def tracer(frame: FrameType, event: str, argument: Any) -> Any:
        try:
            if event == "call" and not line_of(frame):
                return None
            on_event(frame, event, argument)
        except RecursionError:  # if it gets out, Python goes on without the tracer
            if not too_deep:
                raise
            sys.setrecursionlimit(sys.getrecursionlimit() + 100)
            too_deep()
        return tracer

    sys.settrace(tracer)
    try:
        return run()
    finally:
        sys.settrace(None)


def follow_lines(
    run: Callable[[], Reply],
    line_of: Callable[[FrameType], int],
    stop: Callable[[str, Reply], NoReturn],
) -> Reply:
    """Notes when each line last ran."""
    last: dict[int, int] = {}
    count = 0

    def on_event(frame: FrameType, event: str, _: object) -> None:
        nonlocal count
        if event == "line":
            last[line_of(frame)] = count = count + 1
            if count >= _MAX_LINES:
                stop("timeout", {"seen": list(last.items())})

    return _traced(run, line_of, on_event) | {"seen": list(last.items())}


def trace(
    run: Callable[[], Reply],
    line_of: Callable[[FrameType], int],
    end_with: Callable[[Reply], NoReturn],
) -> Reply:
    start = time.process_time()
    log = _Log(line_of)
    first = _Counter(line_of, log, start)

    def stop(reason: str) -> NoReturn:
        ending = "stepped over" if first.steps_over else reason
        end_with({"seen": log.seen(ending, first.count)})

    reply = first.follow(run, stop)
    if reply.get("error") == "RecursionError":
        return reply | {"seen": log.seen("too deep", first.count)}
    beginning = reply | {"seen": log.seen("finished", first.count)}
    if not log.steps or log.steps[-1][0] == first.count:  # the last step is there
        return beginning

    last_steps = range(max(len(log.steps), first.count - LAST_STEPS) + 1, first.count + 1)
    second = _Counter(line_of, log, start)
    second.want_last(last_steps)
    again = second.follow(run, lambda _: end_with(beginning))
    # Code that keeps state, or has a randomness of its own, can take another way this time.
    if again != reply or second.count != first.count:
        return beginning
    return reply | {"seen": log.seen("finished", first.count)}


class _Counter:
    """Counts the steps of one run, and logs those that are wanted."""

    def __init__(self, line_of: Callable[[FrameType], int], log: "_Log", start: float) -> None:
        self.count = 0
        self.steps_over = False  # new calls are no steps any more
        self._line_of = line_of
        self._log = log
        self._start = start
        self._wanted, self._until = range(1, FIRST_STEPS + 1), _FIRST_SECONDS
        self._is_overdue = self._is_ending = False
        self._running: dict[FrameType, list[int]] = {}  # its first step, and how many are its own
        self._events = 0  # with those that are no step
        self._error: BaseException | None = None  # that is on its way up the stack

    def want_last(self, steps: range) -> None:
        """In place of the first steps. A run that goes on after these is stopped."""
        self._wanted, self._until, self._is_ending = steps, _ALL_SECONDS, True

    def follow(self, run: Callable[[], Reply], stop: Callable[[str], NoReturn]) -> Reply:
        self._stop = stop
        streams = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = self._output = _Output(sys.stdout)
        try:
            return _traced(run, self._line_of, self._on_event, lambda: stop("too deep"))
        finally:
            sys.stdout, sys.stderr = streams

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> None:
        self._events += 1
        if self._events % 16 == 0:
            self._check_limits()
        is_passed_over = self.steps_over and frame not in self._running
        if not is_passed_over and frame.f_code.co_name not in _EXPRESSIONS:
            if kind := self._kind_of_step(frame, event, argument):
                self._step(frame, kind, argument)
            if event == "return":
                self._running.pop(frame, None)
                self._log.leave(frame)

    def _check_limits(self) -> None:
        seconds = self._seconds()
        if seconds > _ALL_SECONDS:
            self._stop("stopped")
        self._is_overdue = self.count >= MAX_STEPS or seconds > _COUNTING_SECONDS
        if not self._is_ending and seconds > _WAITING_SECONDS:
            self.want_last(range(self.count + 1, self.count + 1 + LAST_STEPS))

    def _look_for_the_loop(self, frame: FrameType) -> None:
        """It is in a call that has lasted for much of the run, unlike the calls that it makes."""
        tally = self._running.setdefault(frame, [self.count, 0])
        tally[1] += 1
        if self._is_overdue and (age := self.count - tally[0]) > self.count // 4:
            self.steps_over = age > tally[1] * _MAX_STEPS_PER_OWN
            length = LAST_STEPS // 4 if self.steps_over else LAST_STEPS
            self.want_last(range(self.count + 1, self.count + 1 + length))

    def _seconds(self) -> float:
        return time.process_time() - self._start

    def _kind_of_step(self, frame: FrameType, event: str, argument: Any) -> str:
        """Empty for an event that would mean nothing to a beginner."""
        code = frame.f_code
        if event == "line":
            if frame.f_lasti in _inside_comprehensions(code):
                return ""
            self._error = None
            return "line"
        if event == "call":  # a generator is "called" anew for each of its values
            return "" if code.co_flags & _FLAGS["GENERATOR"] else "call"
        if event == "exception":
            kind, error, traceback = argument
            is_new, self._error = error is not self._error, error
            # Python itself ends loops and generators with exceptions.
            return "error" if is_new and traceback and kind is not GeneratorExit else ""
        instruction = dis.opname[code.co_code[frame.f_lasti]]
        if instruction.startswith("RETURN"):
            return "return"
        return "yield" if instruction in ("YIELD_VALUE", "RESUME") and self._error is None else ""

    def _step(self, frame: FrameType, kind: str, argument: Any) -> None:
        if not self._is_ending:
            self._look_for_the_loop(frame)
        elif self.count == self._wanted[-1]:
            self._stop("stopped")
        printed, self._output.text = self._output.text, ""
        if self.count + 1 in self._wanted and self._seconds() < self._until:
            self._log.add(self.count + 1, kind, frame, argument, printed)
        self.count += 1


class _Output:
    """Stands in for sys.stdout, and holds what was printed since the last step."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.text = ""

    def write(self, text: str) -> int:
        self.text += text[: 1000 - len(self.text)]
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class _Log:
    """Steps refer to calls and variables by number, since most stay the same for a long time."""

    def __init__(self, line_of: Callable[[FrameType], int]) -> None:
        self.steps: list[tuple[Any, ...]] = []
        self._line_of = line_of
        self._calls: list[tuple[Any, ...]] = []
        self._running: dict[FrameType, int] = {}
        self._variables: dict[Variable, int] = {}

    def add(self, number: int, kind: str, frame: FrameType, argument: Any, printed: str) -> None:
        value = _error_text(argument[1]) if kind == "error" else shown(argument, _VALUE_LENGTH)
        own, top_level = self._numbers(_own_variables(frame)), self._numbers(_top_level(frame))
        line, call = self._line_of(frame), self._call(frame)
        self.steps.append((number, kind, line, call, own, top_level, value, printed))

    def leave(self, frame: FrameType) -> None:
        self._running.pop(frame, None)

    def seen(self, ending: str, total: int) -> list[Any]:
        return [ending, total, list(self._variables), list(self._calls), list(self.steps)]

    def _call(self, frame: FrameType) -> int:
        """Its number. Its callers are new too if they began in the steps that are left out."""
        new = []
        known: FrameType | None = frame
        while known is not None and known not in self._running:
            if self._line_of(known) and known.f_code.co_name not in _EXPRESSIONS:
                new.append(known)
            known = known.f_back
        caller, line = (self._running[known], self._line_of(known)) if known else (-1, 0)
        for outer in reversed(new):
            arguments = self._numbers(_arguments(outer))
            self._calls.append((outer.f_code.co_name, arguments, caller, line))
            caller = self._running[outer] = len(self._calls) - 1
            line = self._line_of(outer)
        return caller

    def _numbers(self, values: dict[str, Any]) -> list[int]:
        kept = list(values.items())[:_MAX_VARIABLES]
        variables = [(name, shown(value, _VALUE_LENGTH)) for name, value in kept]
        return [self._variables.setdefault(pair, len(self._variables)) for pair in variables]


def _arguments(frame: FrameType) -> dict[str, Any]:
    code, values = frame.f_code, frame.f_locals
    starred = [name for name in ("VARARGS", "VARKEYWORDS") if code.co_flags & _FLAGS[name]]
    names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount + len(starred)]
    return {name: values[name] for name in names if name in values and name != "self"}


def _own_variables(frame: FrameType) -> dict[str, Any]:
    values = dict(frame.f_locals)
    if frame.f_code.co_name == "<module>":
        return _without_definitions(values)
    with suppress(KeyError, AttributeError):
        attributes = object.__getattribute__(values["self"], "__dict__")
        del values["self"]
        values = {f"self.{name}": value for name, value in attributes.items()} | values
    return values


def _top_level(frame: FrameType) -> dict[str, Any]:
    values = frame.f_globals
    used = [] if frame.f_code.co_name == "<module>" else _global_names(frame.f_code)
    return _without_definitions({name: values[name] for name in used if name in values})


def _without_definitions(values: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in values.items()
        if not name.startswith("__") and not issubclass(type(value), _DEFINITIONS)
    }


def _error_text(error: BaseException) -> str:
    """Without str(error), which could run the student's code."""
    parts = [part if type(part) is str else shown(part, _VALUE_LENGTH) for part in error.args[:3]]
    return f"{type(error).__name__}: {', '.join(parts)}".removesuffix(": ")[:_VALUE_LENGTH]


@cache
def _global_names(code: CodeType) -> list[str]:
    names = [item.argval for item in dis.get_instructions(code) if item.opname.endswith("_GLOBAL")]
    for constant in code.co_consts:
        if isinstance(constant, CodeType) and constant.co_name in _EXPRESSIONS:
            names += _global_names(constant)
    return names


@cache
def _inside_comprehensions(code: CodeType) -> set[int]:
    """From Python 3.12 on, a comprehension has no frame, and each of its rounds is a "line"."""
    offsets, comprehensions, current = set(), set(), None
    for instruction in dis.get_instructions(code):
        place = instruction.positions
        if place is None or None in place:
            continue
        start, end = (place.lineno, place.col_offset), (place.end_lineno, place.end_col_offset)
        if not (current and current[0] <= start and end <= current[1]):
            current = (start, end) if instruction.opname == "LOAD_FAST_AND_CLEAR" else None
            comprehensions.add(current)
        if current or (start, end) in comprehensions:  # the latter tidies up after an error
            offsets.add(instruction.offset)
    return offsets
