"""Carries out what an assignment's tests do with the student's module."""

import random
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from ..answer import Call, Mistake, NotStarted
from ..execution.requests import steps_of
from ..execution.student import Student
from ..operation import Operation
from ..outcome import Outcome
from ..source.file import SyntaxMistake
from .console import Terminal
from .crossing import Crossing
from .files import WORDS, Files
from .handles import CannotCross, Mirror, Remote, described, remote
from .loans import Loans

_CALLS_PER_TEST = 3  # a whole test has the time of so many
_NEVER_CAUGHT = ("ForbiddenImport", "AgreesToAll", "fuel")
_READING = "__import__('pathlib').Path({0}).read_bytes()[: 2**20]"


@dataclass
class Scope:
    """A test, or the collection before all tests."""

    last: Operation | None = None  # that may have changed something


class Link:
    def __init__(self, student: Student, tests: Path) -> None:
        self.student, self.assignment = student, student.assignment
        text = "\n".join(path.read_text("utf-8", "ignore") for path in tests.glob("*.py"))
        self.words = set(re.findall(r"\w+", text))
        self._shares_chance = "seed(" in text
        self._crossing = Crossing(self, Loans(tests))
        self.patches: dict[str, Any] = {}  # input and print, if set on the module
        self._console = Terminal(self.patches)
        self._tests = tests
        self._files: Files | None = None
        self._numbers = count(1)
        self._lock = threading.RLock()
        self._perform: Callable[[Any], Outcome] | None = None  # while the student's code calls back
        self.spoiled: BaseException | None = None  # it fails the test, even if that catches it
        self._collection = Scope()
        self._begin(self._collection, "")
        self._status: int | None = None
        self.is_used = False

    @property
    def is_collecting(self) -> bool:
        return self._scene is self._collection

    def begin(self, student: Student, test: str) -> None:
        self.student = student
        self._begin(Scope(), test)

    def shared_files(self) -> Files | None:
        if self._files is None and self.words & WORDS:
            self._files = Files(self.assignment, self._tests)
        return self._files

    def close(self) -> None:
        if self._files:
            self._files.close()

    def refuse(self, what: str) -> CannotCross:
        error = CannotCross(f"The test needs {what}, which cannot reach the student's process.")
        self.spoiled = self.spoiled or error
        return error

    @property
    def last_failure(self) -> BaseException | None:
        return self.spoiled or next((mistake for _, mistake in reversed(self._raised)), None)

    def mistake_behind(self, error: BaseException) -> Mistake | None:
        """If the student's code raised it."""
        return next((mistake for raised, mistake in self._raised if raised is error), None)

    def do(self, template: str, *operands: object, shown: bool = True, code: str = "") -> Any:
        """Unless it is `shown`, the student reads of it only if it fails."""
        with self._lock:
            if self._files:
                operands = tuple(map(self._files.as_seen_there, operands))
            call = self._call(template, operands, code or template, shown)
            return self._carry_out(call)

    def run_program(self) -> int | None:
        """Return the status that it gave to sys.exit."""
        call = self._call(f"python {self.assignment.file}", (), "None", True)
        self._carry_out(replace(call, is_program=True))
        return self._status

    def _begin(self, scene: Scope, test: str) -> None:
        self._scene = scene
        self._crossing.begin(scene)
        self._chance = random.Random(f"{self.student.seed} {test}")
        self._seconds = _CALLS_PER_TEST * self.assignment.limits.seconds_per_call
        self._raised: list[tuple[BaseException, Mistake]] = []
        self.spoiled = None
        if self._files:
            self._files.begin()

    def _call(self, template: str, operands: tuple[object, ...], code: str, shown: bool) -> Call:
        self.is_used, self._crossing.passed = True, []
        try:
            wires = list(map(self._crossing.wire, operands))
        except CannotCross as error:
            raise self.refuse(str(error)) from None
        passed = self._crossing.passed
        scenes = [self._collection, self._scene, *(o.scene for o in map(remote, passed) if o)]
        text = template.partition("\n")[0].format(*map(_name_of, operands)).lstrip(".")
        seed = self._chance.randrange(1, 10**9)
        operation = Operation(
            next(self._numbers),
            code.format(*(f"_{n}" for n in range(len(operands)))),
            wires,
            text if shown else "",
            [scene.last for scene in scenes if scene and scene.last],
            random.getstate() if self._shares_chance else seed,
            self._console.patched(),
            given=operands,
            is_plain=all(map(remote, passed)),
        )
        return Call(text, operation.code, seed, operation=operation)

    def _carry_out(self, call: Call) -> Any:
        operation, start = call.operation, time.process_time()
        assert operation
        try:
            outcome, mistake = self._operate(call, operation)
            self._status = outcome.effects.status if type(outcome.effects.status) is int else None
            handles = self._crossing.handles_met
            value = self._taken_in(outcome, call, operation)
            operation.is_plain &= handles == self._crossing.handles_met
            self._seconds -= outcome.cost.seconds + (
                0 if self._perform else time.process_time() - start
            )
            if self._seconds < 0:
                raise self.student.explain(Outcome(error="timeout"), call)
            if mistake and not (_may_be_caught(value, mistake) and not _lacks(operation)):
                raise mistake
        except BaseException as error:
            self.spoiled = self.spoiled or error
            raise
        self._note(operation, value)
        if mistake:
            self._raised.append((value, mistake))
            raise value
        return value

    def _operate(self, call: Call, operation: Operation) -> tuple[Outcome, Mistake | None]:
        if self._perform:
            outcome = self._perform(steps_of([operation]))
            return outcome, self.student.explain(outcome, call) if outcome.error else None
        if self._files:
            self._files.send(self.student)
        outcome, mistake = self.student.operate(call, partial(self._answer, operation))
        if self.student.is_apart:
            self._console.echo(outcome)
        if self._files and not outcome.ended and _READING[:10] not in operation.code:
            self._files.fetch(self.student, self._read)
        return outcome, mistake

    def _read(self, name: str) -> object:
        with suppress(OSError):
            return self.do(_READING, name, shown=False)
        return None

    def _taken_in(self, outcome: Outcome, call: Call, operation: Operation) -> Any:
        """The value, once the test's own lists have become what the student's code made of them."""
        try:
            for n, wire in outcome.effects.changed:
                _refill(operation.given[n], self._crossing.value(wire))
            if outcome.effects.chance and self._shares_chance:
                random.setstate(
                    (
                        outcome.effects.chance[0],
                        tuple(outcome.effects.chance[1]),
                        outcome.effects.chance[2],
                    )
                )
            match outcome.value:
                case ["operand", int(n), _]:
                    return operation.given[n]
            return self._crossing.value(outcome.value)
        except Mistake:
            raise
        except Exception:
            raise self.student.explain(Outcome(error="died"), call) from None

    def _note(self, operation: Operation, value: object) -> None:
        """Name a new object, and keep the operation if later ones may depend on it."""
        operation.result, own = value, remote(value)
        target = remote(operation.given[0]) if operation.given else None
        attribute = operation.attribute
        if own and not own.name and attribute and target:
            own.name = f"{target.name}.{attribute}".lstrip(".")
            if target.wire[0] == "module" and callable(value):  # an experiment may replace it
                own.wire = [*target.wire, attribute]
        elif own and not own.name:
            own.name = self._crossing.variable_for(value)
            own.is_constructed = isinstance(operation.given[0], Mirror)
            operation.line = operation.line and f"{own.name} = {operation.line}"
        if attribute and (callable(value) or self.is_collecting):
            self.student.pass_over(operation)
        if target and (attribute or operation.code.startswith("_0(")) and not self.is_collecting:
            reached = self.student.reached.setdefault(self.student.function, set())
            reached.add(attribute or target.name.rpartition(".")[2])
        has_objects = any(each.wire[0] == "object" for each in _remotes(operation))
        may_matter = not attribute and (has_objects or value is None)
        if (may_matter or not operation.is_plain) and not self._perform:
            self._scene.last = operation

    def _answer(
        self, operation: Operation, question: Any, perform: Callable[[Any], Outcome]
    ) -> Any:
        """The student's code calls back. What goes wrong here is raised over there."""
        outer, self._perform = self._perform, perform
        operation.is_plain = False
        try:
            match self._crossing.value(question):
                case ("input", str(prompt)):
                    answer = self._console.read(prompt)
                    operation.typed += [] if answer is None else [answer]
                    return "value", answer
                case ("print", arguments, named) if function := self._console.replacement("print"):
                    function(*arguments, **named)
                    return "value", None
                case asked:
                    return "value", self._crossing.wire(self._crossing.loans.answer(*asked))
        except Exception as error:
            return "raise", self._crossing.wire(error)
        finally:
            self._perform = outer


def _remotes(operation: Operation) -> list[Remote]:
    return list(filter(None, map(remote, operation.given)))


def _lacks(operation: Operation) -> bool:
    """Whether it uses the placeholder of a name that the file lacks."""
    return not all(own.description for own in _remotes(operation))


def _may_be_caught(error: object, mistake: Mistake) -> bool:
    """A test that expects just any exception must not pass on a stub, say."""
    is_ours = isinstance(mistake, NotStarted | SyntaxMistake) or mistake.error in _NEVER_CAUGHT
    return isinstance(error, Exception | SystemExit) and not is_ours


def _name_of(value: object) -> str:
    if own := remote(value):
        return own.name or own.description
    if isinstance(name := getattr(value, "__name__", None), str):
        return "lambda ..." if name == "<lambda>" else name
    return re.sub(r"<(?:\S*\.)?(\w+) object at \w+>", r"\1(...)", described(value, 90))


def _refill(container: Any, content: Any) -> None:
    if hasattr(container, "update"):
        container.clear()
        container.update(content)
    elif hasattr(container, "popleft"):
        container.clear()
        container.extend(content)
    else:
        container[:] = content
