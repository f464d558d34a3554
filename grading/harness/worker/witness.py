"""The first witness: a teacher's own tests, in one process with the student's code."""

import linecache
import os
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from traceback import walk_tb
from types import FrameType, ModuleType
from typing import Any

from .channel import Reply
from .copies import snapshot, variables_in
from .failures import Failure, failure_of
from .runner import Runner, Verdict
from .tampering import Tampering
from .wire import Thing, encode

_BAD_CALL = re.compile(r"[\w.]+\(\) (missing|takes|got) ")
_MOST_CHARACTERS = 100_000  # of the values that a test has compared


class Witness:
    """suite.py says what the `plan` holds."""

    def __init__(
        self,
        plan: dict[str, Any],
        module: ModuleType,
        describe: Callable[[BaseException], Reply],
        is_own_file: Callable[[str], bool],
    ) -> None:
        self._plan, self._module, self._describe = plan, module, describe
        self._is_own_file = is_own_file
        self._runner = Runner(plan["arguments"], plan["wants_reports"])
        self._files = {os.path.abspath(path) for path in plan["files"]}  # noqa: PTH100
        self._given: dict[str, Any] = {}  # a test's parameters, before any call has changed them
        self._tampering = Tampering(lambda function: is_own_file(function.__code__.co_filename))
        sys.path[:0] = map(os.path.abspath, plan["path"])
        file = module.__file__ = os.path.abspath(plan["file"])  # noqa: PTH100
        module.__spec__ = spec_from_file_location(module.__name__, file)
        # For inspect: the code bears the name of the hand-in, which this process cannot read.
        linecache.cache[plan["origin"]] = 0, None, linecache.getlines(file), plan["origin"]
        if not plan["preloads"]:
            del sys.modules[module.__name__]
        if plan["harness"] and "grading" not in sys.modules:
            _import_harness()

    def collect(self) -> Reply:
        """A name that the file lacks must cost only the tests that use it."""
        names = vars(self._module)
        missing = [name for name in self._plan["wanted"] if not hasattr(self._module, name)]
        names.update(dict.fromkeys(missing))
        if self._plan["preloads"] and (package := self._plan["package"]):
            sys.modules[f"{package}.{self._module.__name__}"] = self._module
            setattr(import_module(package), self._module.__name__, self._module)
        verdict = self._runner.collect()
        for name in missing:
            names.pop(name, None)
        return self._reply(verdict) | {"seen": [self._runner.cases(), missing]}

    def run(self, number: int, following: int | None = None, is_wary: bool = False) -> Reply:
        given = getattr(getattr(self._runner.items[number], "callspec", None), "params", {})
        self._given = {name: snapshot(value, 100) for name, value in given.items()}
        try:
            reply = self._reply(self._runner.run(number, following))
            return reply | ({"seen": self._tampering.found()} if is_wary else {})
        except BaseException as error:  # one that ends a whole run of pytest's
            return self._describe(error) | {"ended": True}

    def rebind(self, old: object, new: object) -> None:
        """An edit reaches the tests that have imported the name."""
        for module in list(sys.modules.values()):
            if (names := getattr(module, "__dict__", {})).get("__file__") in self._files:
                names.update({name: new for name, value in names.items() if value is old})

    def caller(self, stack: Iterable[tuple[FrameType, int]]) -> Reply:
        """The line of the tests that was running. The stack begins with its outermost frame."""
        found = None
        for frame, line in stack:
            if self._is_own_file(frame.f_code.co_filename) and found:
                break
            found = (frame, line) if frame.f_code.co_filename in self._files else found
        if not found:
            return {}
        variables = encode(variables_in(found[0]) | self._given)
        # Of a program that the test has started:
        said = (getattr(each, "__dict__", {}).get("stderr") for each in found[0].f_locals.values())
        errors = [each for each in said if each and type(each) in (str, bytes)][-1:]
        texts = [e.decode("utf-8", "replace") if isinstance(e, bytes) else e for e in errors]
        name = os.path.basename(found[0].f_code.co_filename)  # noqa: PTH119
        return {"caller": [name, found[1], variables], "warned": "".join(map(str, texts))[-2000:]}

    def _reply(self, verdict: Verdict) -> Reply:
        """Its value is the share of the points, or what the test has found wrong."""
        if not (error := verdict.error):
            return {"value": verdict.share}
        stack = list(walk_tb(error.__traceback__))
        reply = self.caller(stack) | {"shown": verdict.report.replace(os.getcwd() + os.sep, "")}  # noqa: PTH109
        if any(
            self._is_own_file(frame.f_code.co_filename) for frame, _ in stack
        ) or self._is_misfit(error):
            return reply | self._describe(error)
        failure = Failure("words", "")
        with suppress(Exception):  # the values are the student's
            failure = failure_of(error, verdict.compared)
        kind = "left out" if verdict.is_left_out else failure.kind
        text = _steady(str(error) if verdict.is_left_out else failure.text)[:2000]
        sides = list(map(_wire, failure.sides))
        return reply | {"value": [kind, text, _steady(failure.advice)[:2000], sides]}

    def _is_misfit(self, error: BaseException) -> bool:
        """The student's code lacks a name that the test wants, or takes other arguments."""
        if isinstance(error, AttributeError):
            owners = error.obj, type(error.obj)
            homes = (getattr(each, "__module__", "") for each in owners if isinstance(each, type))
            return error.obj is self._module or self._module.__name__ in homes
        if isinstance(error, NameError):  # after `import *`
            return True
        return isinstance(error, TypeError) and bool(_BAD_CALL.match(str(error)))


def _import_harness() -> None:
    """By its path, since the folder around it cannot be read."""
    sys.modules["grading"] = ModuleType("grading")
    spec = spec_from_file_location("grading.harness", Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    module = sys.modules[spec.name] = vars(sys.modules["grading"])["harness"] = module_from_spec(
        spec
    )
    spec.loader.exec_module(module)


def _wire(value: object) -> Any:
    with suppress(Exception):
        wire = encode(value, lambda other: encode(Thing("value", _steady(repr(other))[:300])))
        if len(str(wire)) < _MOST_CHARACTERS:
            return wire
    return encode(snapshot(value))


def _steady(text: str) -> str:
    """Without what differs from run to run."""
    text = text.replace(os.getcwd() + os.sep, "")  # noqa: PTH109
    return re.sub(r"\s*Use -v to get more diff| at 0x[0-9a-fA-F]+| id='\d+'", "", text)
