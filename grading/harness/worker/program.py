"""The student's file while it runs: carries out requests and says what happened."""

import builtins
import marshal
import random
import sys
from collections.abc import Callable
from itertools import islice
from types import FrameType, FunctionType, ModuleType, TracebackType
from typing import Any, NoReturn

from .plain import flatten, shown
from .snapshots import snapshot

Reply = dict[str, Any]
GIVEN_CODE = "assignments.toolkit"
_MAX_VARIABLES = 60


class ForbiddenImport(ImportError):
    pass


def _cannot_end(reply: Reply) -> NoReturn:
    raise KeyboardInterrupt


class Program:
    def __init__(self, path: str, module_name: str) -> None:
        self._path = path
        self._module = sys.modules[module_name] = ModuleType(module_name)
        # exit and quit come from `site`, which this process starts without.
        own = {"__import__": _import, "exit": sys.exit, "quit": sys.exit}
        vars(self._module).update(__file__=path, __builtins__=vars(builtins) | own)
        self._scope: dict[str, Any] = {}
        self._spare = bytes(2**22)  # memory to describe a MemoryError with
        self.end_with: Callable[[Reply], NoReturn] = _cannot_end

    def answer(self, request: bytes) -> Reply:
        place, statements, expression, variables, seed, *watch = marshal.loads(request)
        if place == "new scope":
            self._scope = dict(vars(self._module))
        scope = vars(self._module) if place == "top level" else self._scope

        def run() -> Reply:
            # A replay runs it twice, and the first run may have changed the arguments.
            scope.update(marshal.loads(request)[3] if watch else variables)
            random.seed(seed)
            state = random.getstate()
            try:
                exec(statements, scope)
                value = eval(expression, scope)
                reply: Reply = {"shown": shown(value, 200)} if place == "new scope" else {}
                reply["value"] = flatten(value)
            except BaseException as error:
                if isinstance(error, MemoryError):
                    self._spare = b""
                reply = self._describe(error)
            return reply | {"used_random": random.getstate() != state}

        if watch == ["trace"]:
            from .tracing import trace

            return trace(run, self.line_of, self.end_with)
        if watch == ["state"]:
            before, reply = self._state(), run()
            return reply | {
                "seen": [name for name, now in self._state().items() if now != before.get(name)]
            }
        return run()

    def line_of(self, frame: FrameType) -> int:
        """0 unless the frame is the student's own."""
        if frame.f_code.co_filename != self._path:
            return 0
        return frame.f_lineno or frame.f_code.co_firstlineno

    def own_frames(self, frame: FrameType | None) -> list[FrameType]:
        """The student's part of a stack, outermost first."""
        frames = []
        while frame is not None:
            if self.line_of(frame):
                frames.append(frame)
            frame = frame.f_back
        return frames[::-1]

    def variables(self, frame: FrameType) -> list[Any]:
        """Those that the frame's code can see, as pairs of a name and a snapshot."""
        used = {
            name: frame.f_globals[name] for name in frame.f_code.co_names if name in frame.f_globals
        }
        seen = used | ({} if frame.f_locals is frame.f_globals else dict(frame.f_locals))
        return [[name, snapshot(value)] for name, value in islice(seen.items(), _MAX_VARIABLES)]

    def _state(self) -> dict[str, Any]:
        """What can outlast a call: top-level variables, classes' own, and default values."""
        found = dict(vars(self._module))
        for name, owner in list(found.items()):
            if isinstance(owner, type) and owner.__module__ == self._module.__name__:
                found |= {f"{name}.{key}": value for key, value in vars(owner).items()}
        for name, function in list(found.items()):
            if isinstance(function, FunctionType):
                parameters = function.__code__.co_varnames[: function.__code__.co_argcount]
                defaults = zip(parameters[::-1], (function.__defaults__ or ())[::-1], strict=False)
                found |= {f"{name}.{key}": value for key, value in defaults}
        return {
            name: snapshot(value) for name, value in found.items() if "__builtins__" not in name
        }

    def _describe(self, error: BaseException) -> Reply:
        entries = []
        entry: TracebackType | None = error.__traceback__
        while entry is not None:
            if self.line_of(entry.tb_frame):
                entries.append(entry)
            entry = entry.tb_next
        # A frame's own line has moved on if it had a `finally` to run.
        lines = [
            self.line_of(e.tb_frame) - (e.tb_frame.f_lineno or 0) + (e.tb_lineno or 0)
            for e in entries
        ]
        reply: Reply = {"error": type(error).__name__, "lines": lines[:50] + lines[50:][-50:]}
        if entries and not isinstance(error, MemoryError):
            frame, instruction = entries[-1].tb_frame, entries[-1].tb_lasti // 2
            position = next(islice(frame.f_code.co_positions(), instruction, None), ())
            reply |= {"variables": self.variables(frame), "columns": list(position[2:])}
        entries.clear()
        error.__traceback__ = None  # frees what a memory hog holds
        try:
            message = str(error)[:500]
        except Exception:
            message = ""
        return reply | {"message": message, "name": str(getattr(error, "name", ""))}


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> ModuleType:
    is_given = f"{name}.".startswith(f"{GIVEN_CODE}.") or name == "assignments"
    if level or not (is_given or name.partition(".")[0] in sys.stdlib_module_names):
        raise ForbiddenImport("." * level + name)
    return __import__(name, globals, locals, fromlist)
