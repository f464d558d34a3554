"""The first witness: plain pytest, in one process with the student's code."""

import ast
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ..answer import Call, Mistake, NotStarted
from ..execution.session import footnote
from ..execution.student import Student
from ..language import tr
from ..outcome import Crash, Outcome
from ..shapes import fits
from ..stubs import is_empty, is_stub, stub_line
from ..suite import Suite
from ..text import shorten
from ..worker.failures import Failure
from ..worker.wire import Thing, decode
from .asserts import described, mistake_for
from .retelling import Retelling


class Case(NamedTuple):
    """A test with one choice of its parameters."""

    path: list[str]
    is_off: bool  # the teacher has switched it off
    weight: float | None


class FirstWitness:
    def __init__(self, student: Student, suite: Suite, is_wary: bool = False) -> None:
        """If it `is_wary`, it looks for signs of a fake after each test."""
        self._student, self._suite, self._is_wary = student, suite, is_wary
        self.tampering = ""
        self._steps = {name: step for step in student.assignment.steps for name in step.tests}
        self._errors: dict[str, BaseException] = {}  # of tests that have not run
        self._missing: list[str] = []  # names that the tests import
        self.runs: dict[str, list[tuple[Call, Outcome]]] = defaultdict(list)

    def cases(self) -> list[Case]:
        """Raises Mistake if the file cannot be loaded."""
        seen = self._student.collect(self._suite).seen
        shape = tuple[list[tuple[list[str], bool, float | None]], list[str]]
        cases, self._missing = seen if fits(seen, shape) else ([], [])
        return list(map(Case._make, cases))

    @property
    def finished(self) -> list[str]:
        """The tests that have run to their end, whether they passed or not."""
        return [name for name, runs in self.runs.items() if runs and not runs[-1][1].ended]

    def load_failure(self) -> BaseException | None:
        outcome = self._student.collect(self._suite)
        call = Call(tr("Loading the tests"), "", 0)
        fault = _fault_of_the_test(outcome, "SyntaxError", "IndentationError", "TabError")
        return None if outcome.value == 1 else fault or self._mistake(call, outcome)

    def run(self, names: Collection[str]) -> None:
        """In the order of their files, and one after the other, as pytest would."""
        student, function = self._student, self._student.function
        for name in names:
            reached = {each.lstrip(".") for each in self._suite.reached_by(name)}
            own = {each.name for each in student.source.definitions} if student.source else set()
            student.reached.setdefault(self._steps[name].function, set()).update(reached & own)
            self._errors |= {name: obstacle} if (obstacle := self._obstacle(name)) else {}
        try:
            self._run([name for name in names if name not in self._errors])
        except Exception as error:  # the file does not load, or no more; or the grader has failed
            self._errors = dict.fromkeys(names, error) | self._errors
        finally:
            student.function = function

    def error(self, name: str) -> BaseException | None:
        """None if the test has earned its points."""
        if name in self._errors:
            return self._errors[name]
        is_free = not self._steps[name].tests[name]
        for call, outcome in self.runs[name]:
            is_left_out = isinstance(outcome.value, list) and outcome.value[:1] == ["left out"]
            if outcome.value != 1 and not (is_left_out and is_free):
                return _fault_of_the_test(outcome) or self._mistake(call, outcome, name)
        return None

    def _run(self, names: list[str]) -> None:
        if not names:
            return
        student, cases = self._student, self.cases()
        waiting = [(number, self._suite.name(case.path)) for number, case in enumerate(cases)]
        found = {name for _, name in waiting}
        switched_on = {name for number, name in waiting if not cases[number].is_off}
        for name in names:
            lacking = sorted(self._suite.reached_by(name).intersection(self._missing))
            if lacking or name not in found:
                lost = LookupError(f"The manifest lists {name}, but pytest finds no such test.")
                failure = self._lack(lacking[0]) if lacking else self.load_failure()
                self._errors[name] = failure or lost
            elif name not in switched_on and self._steps[name].tests[name]:
                said = tr("The test was skipped, so it earns nothing: {reason}", reason=name)
                self._errors[name] = Mistake(said)
        waiting = [
            (number, name)
            for number, name in waiting
            if name in names and name not in self._errors and not cases[number].is_off
        ]
        while waiting:
            (number, name), *waiting = waiting
            student.function = self._steps[name].function
            call = Call(name, "", student.seed + number, test=(self._suite, number))
            options: dict[str, object] = {"following": waiting[0][0] if waiting else None}
            options["is_wary"] = self._is_wary
            outcome = student.outcome_of(replace(call, variables=options))
            student.history.append(call)
            self.tampering = self.tampering or shorten(str(outcome.seen or ""), 200)
            self.runs[name].append((call, outcome))
            if outcome.ended:  # its other cases would most likely hang too
                waiting = [each for each in waiting if each[1] != name]

    def _obstacle(self, name: str) -> Mistake | None:
        """A test that wants None, or just any error, must not pass on what is no attempt."""
        student, function = self._student, self._steps[name].function
        if not (source := student.source):
            return student.unusable
        if not source.top_level:
            return NotStarted(tr("{file} is still empty.", file=source.name), function)
        own = [each for each in source.definitions if each.name == function]
        if own and all(map(is_empty, own)):
            place = source.where(own[0].lineno)
            said = tr("{name} is not written yet: {place}.", name=function, place=place)
            return NotStarted(said, function)
        reached = {each.lstrip(".") for each in self._suite.reached_by(name)}
        takes_any_error = reached & {"Exception", "BaseException", "RuntimeError"}
        for needed in [function, *sorted(reached if takes_any_error else ())]:
            own = [each for each in source.definitions if each.name == needed]
            if own and all(isinstance(each, ast.FunctionDef) and is_stub(each) for each in own):
                crash = Crash(lines=[stub_line(own[0]) or 0])
                outcome = Outcome(error="NotImplementedError", crash=crash)
                return student.explain(outcome, Call(needed, "", 0))
        broken = (each for each in source.main.unreadable.values() if each.function in reached)
        return next(broken, None)

    def _lack(self, name: str) -> Mistake:
        file = self._student.assignment.file
        outcome = Outcome(error="NameError", crash=Crash(name=name))
        mistake = self._student.explain(outcome, Call("", "", 0))
        if mistake.line:  # the statement that defines it has failed
            return mistake
        said = tr("The tests need {name}, which is missing from {file}.", name=name, file=file)
        return mistake.but(happened=said)

    def _mistake(self, call: Call, outcome: Outcome, name: str = "") -> Mistake:
        student = self._student
        assert student.source
        if isinstance(share := outcome.value, int | float) and 0 <= share < 1:
            points = f"{share * self._steps[name].tests[name]:g}" if name else "0"
            said = tr("The test gives you only a part of its points: {points}.", points=points)
            return Mistake(said).but(share=share)
        if student.is_reference and outcome.shown:
            return Mistake(outcome.shown)
        told = Retelling(self._suite, student.source, *_caller(outcome))
        is_started = self._suite.starts_programs or not self._suite.preloads
        program = f"python {student.assignment.file}" if is_started else student.assignment.file
        if outcome.error:
            entered = "".join(map(student.source.function_at, outcome.crash.lines[:1]))
            shown = told.call(entered) or (told.statement if entered else "").partition("\n")[0]
            call = replace(call, shown=shown or (program if name else call.shown))
            mistake = student.explain(outcome, call)
        else:
            call, mistake = _wrong(told, replace(call, shown=told.last_call() or program), outcome)
        if call.test:
            student.outcomes[call] = outcome
        lines = [tr("Before that, the test ran:"), *(f"    {line}" for line in told.before)]
        lines = [*(lines if lines[1:] else []), footnote(outcome, call)]
        if warned := outcome.screen.warned.splitlines()[-6:]:
            lines += [tr("Your program reported:"), *(f"    {shorten(w, 200)}" for w in warned)]
        if mistake.error in ("SyntaxError", "") and outcome.error:
            return mistake  # it is the same for all tests
        replayable = mistake.call if call.test and self._suite.preloads else None
        return mistake.but(footnote="\n".join(filter(None, lines)), call=replayable)


def _fault_of_the_test(outcome: Outcome, *more: str) -> Exception | None:
    """An error that no student can help."""
    errors = "ModuleNotFoundError", "FixtureLookupError", *more
    match outcome.value:
        case ["error", str(text), *_] if text.startswith(errors):
            return RuntimeError(outcome.shown or text)
    return None


def _wrong(told: Retelling, call: Call, outcome: Outcome) -> tuple[Call, Mistake]:
    """The student's code has answered, and the test does not agree."""
    failure = Failure("words", "")
    with suppress(Exception):  # nothing from that process is taken on trust
        kind, text, advice, sides = outcome.value
        failure = Failure(
            str(kind), str(text), str(advice), tuple(map(decode, sides[:2] if sides[1:] else ()))
        )
    if failure.kind == "condition" and " " not in (value := failure.text.removeprefix("not ")):
        found = None if value == "None" else Thing("value", value)
        failure = failure._replace(sides=(found, value == failure.text))
    happened, which = tr("{call} did not do what the test expects.", call=call.shown), None
    if failure.kind == "not raised":
        happened = tr("{call} raised no error.", call=call.shown)
    elif failure.sides and (subject := told.subject()):
        which, shown, is_call = subject
        call, value = replace(call, shown=shown), described(failure.sides[which], 300)
        happened = tr("{name} is {value}", name=shown, value=value)
        if is_call:
            happened = tr("{call} returned {value}", call=shown, value=value)
        return call, mistake_for(failure, happened, call, which, is_call)
    drawing = "" if failure.kind in ("not raised", "left out") else told.statement
    return call, mistake_for(failure, happened, call).but(drawing=drawing)


def _caller(outcome: Outcome) -> tuple[str, int, dict[str, object]]:
    with suppress(Exception):
        file, line, variables = outcome.crash.caller
        return str(file), int(line), dict(decode(variables))
    return "", 0, {}
