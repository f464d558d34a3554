"""The student's file while it runs: carries out requests and says what happened."""

import builtins
import marshal
import ntpath
import opcode
import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from itertools import compress, islice, repeat
from operator import length_hint
from random import Random
from types import CodeType, FrameType, FunctionType, ModuleType, TracebackType
from typing import TYPE_CHECKING, Any, NoReturn

from .channel import Reply
from .console import FEW_BYTES, Console
from .copies import plain, shown, snapshot, variables_in
from .objects import Objects
from .wire import Sendable, encode, runnable

if TYPE_CHECKING:
    from .witness import Witness

GIVEN_CODE = "assignments.toolkit"
LINES_PER_FILE = 2**21
_next_bits = random.getrandbits  # whatever the student's code does to the module
_import = __import__
_CACHE, _POP_TOP = opcode.opmap["CACHE"], opcode.opmap["POP_TOP"]


class ForbiddenImport(ImportError):
    pass


class Program:
    """A request is a place, statements, an expression, variables, a seed, and perhaps options."""

    def __init__(self, path: str, module_name: str) -> None:
        self._modules: dict[str, ModuleType] = {}  # by path
        self._first_lines: dict[str, int] = {}
        self._not_yet_run: dict[str, CodeType] = {}  # helpers that run when they are imported
        self._allowed = {module_name, "assignments"}
        self._console = Console(None, 0, None)
        # exit and quit come from `site`, which this process starts without.
        own = {"__import__": self._import, "exit": sys.exit, "quit": sys.exit, "input": self._input}
        self._builtins = vars(builtins) | own
        self._module = self._add_module(module_name, path)
        self.objects = Objects(self._module, self._describe)
        self._turtle: ModuleType | None = None
        self._drawn: list[Any] = []
        self._plots: list[str] = []
        self._scope: dict[str, Any] = {}
        self._witness: Witness | None = None
        self.seconds_per_call = 0.0  # while a whole test runs
        self._fuel, self._tank = 0, repeat(True, 0)
        self._edit: int | None = None
        self._unedited: dict[str, Any] = {}
        self._spare = bytes(2**22)  # memory to describe a MemoryError with
        self.end_with: Callable[[Reply], NoReturn] | None = None  # only in a process of its own

    def answer(self, request: bytes) -> Reply:
        place, statements, expression, variables, seed, *rest = marshal.loads(request)
        statements, expression = runnable(statements), runnable(expression)
        options = rest[0] if rest else {}
        if place == "prepare":
            return self._prepare(**options)
        self.seconds_per_call = 0 if options.get("watch") else options.get("seconds", 0)
        if "fuel" in options:
            self._experiment(options["fuel"], options["edit"])
        scope, watch = self._scope_for(place, statements), options.get("watch")

        def run() -> Reply:
            # A replay runs it twice, and the first run may have changed the arguments.
            scope.update(_unpacked(marshal.loads(request)[3] if watch else variables))
            if seed is not None:
                _seed(seed)
            self._refuel()
            if place == "operation":
                reply = self.objects.perform(statements, expression, scope["operands"])
            elif place == "test" and self._witness:
                reply = self._witness.run(**scope) if scope else self._witness.collect()
            else:
                reply = self._evaluate(place, statements, expression, scope)
            if self._fuel:
                left = length_hint(self._tank)
                reply = (reply if left else {"error": "fuel"}) | {"fuel": self._fuel - left}
            is_untouched = place in ("test", "operation") or _next_bits(64) == Random(
                seed
            ).getrandbits(64)
            return reply | {"used_random": not is_untouched}

        give_up = partial(self.abort, "input") if self.end_with else None
        self._console = Console(options.get("typed"), options.get("room", FEW_BYTES), give_up)
        self._drawn.clear()
        self._plots.clear()
        with self._console.attached(), self._lending_builtins():
            reply = self._watched(run, watch)
        seen = {"drawn": self._drawn, "plots": self._plots}
        return reply | self._console.report() | {name: seen[name] for name in seen if seen[name]}

    def _evaluate(
        self, place: str, statements: CodeType, expression: CodeType, scope: dict[str, Any]
    ) -> Reply:
        try:
            exec(statements, scope)
            value = eval(expression, scope)
            if self._fuel and not length_hint(self._tank):  # its value is huge, and of no use
                return {}
            is_shown = place == "new scope" and not self._fuel
            return ({"shown": shown(value, 200)} if is_shown else {}) | {
                "plain": encode(plain(value))
            }
        except BaseException as error:
            if place != "program" or not isinstance(error, SystemExit):
                return self._describe(error)
            self._console.last_words = error.code if isinstance(error.code, str) else ""
            return {}

    @contextmanager
    def _lending_builtins(self) -> Iterator[None]:
        """A test patches Python's own, so there the student's code cannot have a copy."""
        own = {"__import__": self._import, "exit": sys.exit, "quit": sys.exit}
        own = own if self._witness else {}
        before = {name: vars(builtins)[name] for name in own if name in vars(builtins)}
        vars(builtins).update(own)
        try:
            yield
        finally:
            vars(builtins).update(before)

    def _experiment(self, fuel: int, edit: tuple[int, Sendable, str] | None) -> None:
        """Undo the last edit, and make this one: its number, its code and the name it binds."""
        self._fuel, names = fuel, vars(self._module)
        if (number := edit[0] if edit else None) != self._edit:
            before = dict(names)
            names.update(self._unedited)
            self._edit, self._unedited = number, {}
            if edit and edit[2] in names:
                self._unedited = {edit[2]: names[edit[2]]}
                with suppress(Exception):
                    exec(runnable(edit[1]), names)
            for name, old in before.items() if self._witness else ():
                if self._witness and names[name] is not old:
                    self._witness.rebind(old, names[name])

    def _refuel(self) -> None:
        """In an experiment, each round of a loop takes one. See diagnosis/fuel.py."""
        if self._fuel:
            self._tank = tank = repeat(True, self._fuel)
            self._builtins["__more__"] = partial(next, tank, False)
            self._builtins["__some__"] = lambda items: compress(items, tank)

    def abort(self, error: str, more: Reply | None = None) -> NoReturn:
        """End at once: a bare `except:` would swallow an exception."""
        assert self.end_with is not None
        lines = list(map(self.line_of, self.own_frames(sys._getframe())))
        reply = {"error": error, "lines": lines[-100:]} | self._caller(sys._getframe())
        self.end_with(reply | self._console.report() | (more or {}))

    def _caller(self, frame: FrameType) -> Reply:
        return self._witness.caller([*_stack(frame)][::-1]) if self._witness else {}

    def _watched(self, run: Callable[[], Reply], watch: str | None) -> Reply:
        if watch in ("trace", "lines") and self.end_with:
            from .tracing import follow_lines, trace

            if watch == "trace":
                return trace(run, self.line_of, self.end_with)
            return follow_lines(run, self.line_of, self.abort)
        if watch == "state":
            before, reply = self._state(), run()
            changed = [name for name, now in self._state().items() if now != before.get(name)]
            return reply | {"seen": changed}
        return run()

    def _scope_for(self, place: str, statements: CodeType) -> dict[str, Any]:
        if place == "new scope":
            self._scope = vars(self._module) | {"__builtins__": self._builtins}
        if place in ("operation", "test"):
            return {}
        if place == "program":
            return vars(self._add_module("__main__", statements.co_filename))
        if place == "top level":
            module = self._modules[statements.co_filename]
            self._not_yet_run.pop(module.__name__, None)
            return vars(module)
        return self._scope

    def _prepare(
        self,
        folders: list[str],
        packages: list[str],
        helpers: dict[str, Sendable],
        whole: Sendable | None,
        plan: dict[str, Any] | None,
    ) -> Reply:
        """`whole` is the file itself, if a helper may have to import it.

        With a `plan`, a teacher's own tests run here too.
        """
        sys.path += [folder for folder in folders if folder not in sys.path]
        for package in packages:
            __import__(package)
        if "matplotlib" in packages:
            from . import plots

            plots.send_to(self._plots.append, closes=bool(whole))
        if "numpy" in packages:
            _seed_numpys_generators()
        if plan:
            from . import witness  # pytest is slow to import

            self._builtins = vars(self._module)["__builtins__"] = vars(builtins)
            self._witness = witness.Witness(plan, self._module, self._describe, self.is_own_file)
            self._first_lines |= dict.fromkeys([plan["file"], str(self._module.__file__)], 0)
        self._not_yet_run = {name: runnable(code) for name, code in helpers.items()}
        for name, code in self._not_yet_run.items():
            self._add_module(name, code.co_filename)
        self._not_yet_run |= {self._module.__name__: runnable(whole)} if whole else {}
        self._allowed.update(packages, helpers)
        return {}

    def _add_module(self, name: str, path: str) -> ModuleType:
        module = self._modules[path] = ModuleType(name)
        if name != "__main__" or self.end_with:  # in the test's process, that name is taken
            sys.modules[name] = module
        self._first_lines.setdefault(path, (len(self._modules) - 1) * LINES_PER_FILE)
        # As in a checkout, the file lies in the current folder, beside assignments/.
        file = os.path.abspath(ntpath.basename(path))  # noqa: PTH100 - pathlib is slow to import
        vars(module).update(__file__=file, __builtins__=self._builtins)
        return module

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if self._witness and not self.is_own_file(sys._getframe(1).f_code.co_filename):
            return _import(name, globals, locals, fromlist, level)
        top = name.partition(".")[0]
        is_given = f"{name}.".startswith(f"{GIVEN_CODE}.")
        is_allowed = top in self._allowed and (top != "assignments" or name == top or is_given)
        if level or not (is_allowed or top in sys.stdlib_module_names):
            raise ForbiddenImport("." * level + name)
        if name == "turtle":
            from .turtles import windowless

            self._turtle = self._turtle or windowless(self._drawn)
            return self._turtle
        if code := self._not_yet_run.pop(name, None):
            exec(code, vars(sys.modules[name]))
        return _import(name, globals, locals, fromlist)

    def _input(self, prompt: object = "") -> str:
        if sys.stdin is not self._console:
            return input(prompt)
        caller = sys._getframe(1)
        following = (op for op in caller.f_code.co_code[caller.f_lasti + 2 :: 2] if op != _CACHE)
        return self._console.input(prompt, is_a_pause=next(following) == _POP_TOP)

    def is_own_file(self, path: str) -> bool:
        return path in self._first_lines

    def line_of(self, frame: FrameType) -> int:
        """0 unless the frame is the student's own."""
        if (first := self._first_lines.get(frame.f_code.co_filename)) is None:
            return 0
        if frame.f_lineno is not None:
            return first + frame.f_lineno
        # The jump back to the top of a loop can have no line.
        before = [
            line for start, _, line in frame.f_code.co_lines() if line and start <= frame.f_lasti
        ]
        return first + (before[-1] if before else frame.f_code.co_firstlineno)

    def own_frames(self, frame: FrameType | None) -> list[FrameType]:
        """The student's part of a stack, outermost first."""
        return [each for each, _ in _stack(frame) if self.line_of(each)][::-1]

    def stuck_at(self, stacks: list[list[FrameType]]) -> Reply:
        """The lines of the calls that last through all these looks. The last holds the loop."""
        lasting = [same[0] for same in zip(*stacks, strict=False) if len(set(same)) == 1]
        variables = encode(variables_in(lasting[-1]) if lasting else {})
        caller = self._caller(lasting[0]) if lasting else {}
        return {"lines": list(map(self.line_of, lasting[:100])), "variables": variables} | caller

    def _state(self) -> dict[str, Any]:
        """What can outlast a call: top-level variables, classes' own, and default values."""
        found = {
            name: value for each in self._modules.values() for name, value in vars(each).items()
        }
        for name, owner in list(found.items()):
            if isinstance(owner, type) and owner.__module__ in self._allowed:
                found |= {f"{name}.{key}": value for key, value in vars(owner).items()}
        for name, function in list(found.items()):
            if isinstance(function, FunctionType):
                parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
                defaults = zip(parameters[::-1], (function.__defaults__ or ())[::-1], strict=False)
                found |= {f"{name}.{key}": value for key, value in defaults}
        return {
            name: encode(snapshot(value))
            for name, value in found.items()
            if "__builtins__" not in name
        }

    def _describe(self, error: BaseException) -> Reply:
        if isinstance(error, MemoryError):
            self._spare = b""
        entries = []
        entry: TracebackType | None = error.__traceback__
        while entry is not None:
            if self.line_of(entry.tb_frame):
                entries.append(entry)
            entry = entry.tb_next
        # A frame's own line has moved on if it had a `finally` to run.
        lines = [
            self._first_lines[e.tb_frame.f_code.co_filename] + (e.tb_lineno or 0) for e in entries
        ]
        reply: Reply = {"error": type(error).__name__, "lines": lines[:50] + lines[50:][-50:]}
        if entries and not (isinstance(error, MemoryError) or self._fuel):
            frame, instruction = entries[-1].tb_frame, entries[-1].tb_lasti // 2
            position = next(islice(frame.f_code.co_positions(), instruction, None), ())
            reply |= {"variables": encode(variables_in(frame)), "columns": list(position[2:])}
        entries.clear()
        error.__traceback__ = None  # frees what a memory hog holds
        try:
            message = str(error)[:500]
        except Exception:
            message = ""
        kinds = [kind.__name__ for kind in type(error).__mro__]
        return reply | {
            "classes": kinds,
            "message": message,
            "name": str(getattr(error, "name", "")),
        }


def _stack(frame: FrameType | None) -> Iterator[tuple[FrameType, int]]:
    while frame is not None:
        yield frame, frame.f_lineno
        frame = frame.f_back


def _unpacked(variables: Any) -> dict[str, Any]:
    """Pickle goes only this way, from the test to the student's process."""
    if isinstance(variables, bytes):
        import pickle

        return dict(pickle.loads(variables))
    return dict(variables)


def _seed(seed: int) -> None:
    random.seed(seed)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(seed % 2**32)


@cache
def _seed_numpys_generators() -> None:
    module = __import__("numpy.random").random
    make = module.default_rng
    module.default_rng = lambda seed=None: make(_next_bits(64) if seed is None else seed)
