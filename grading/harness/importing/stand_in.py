"""What `import` gives a test that asks for the student's file."""

import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.machinery import ModuleSpec
from pathlib import Path
from traceback import walk_stack
from types import CodeType, ModuleType
from typing import Any

from ..answer import Mistake
from ..language import tr
from . import console
from .handles import Handle, Remote, handle, is_a_tool_asking, placeholder, remote
from .link import Link

_PATCHERS = ("unittest.mock", "_pytest.monkeypatch")


class StandIn(ModuleType):
    """A name that the file lacks costs only the tests that use it."""

    def __init__(self, link: Link) -> None:
        super().__init__(Path(link.assignment.file).stem)
        own = Remote(link, ["module"], "", link.assignment.file)
        vars(self).update(__link__=link, __module__=handle(Handle, own))

    def __getattr__(self, name: str) -> Any:
        link: Link = self.__link__
        if name == "__all__":
            return _starred(link, self.__module__)
        is_patching = sys._getframe(1).f_globals.get("__name__") in _PATCHERS
        is_foreign = name.startswith("__") or (is_a_tool_asking() and not is_patching)
        if is_foreign or name in console.NAMES:
            raise AttributeError(name)
        try:
            return link.do("{0}." + name, self.__module__)
        except Mistake as error:
            mistake = error
        except AttributeError as error:
            if not link.is_collecting and link.words & {"hasattr", "getattr"}:
                raise
            mistake = _missing(name, link, error)
        link.spoiled = link.spoiled or mistake
        return placeholder(Remote(link, ["module", name], name, "", lack=mistake))

    def __setattr__(self, name: str, value: object) -> None:
        link: Link = self.__link__
        if name.startswith("__"):
            vars(self)[name] = value
        elif name in console.NAMES:
            link.patches[name] = value
        elif callable(value) or remote(value):
            raise link.refuse(f"a patch of {self.__name__}.{name}")
        else:
            setattr(self.__module__, name, value)

    def __delattr__(self, name: str) -> None:
        self.__link__.patches.pop(name, None)


class Finder:
    """For sys.meta_path. Which assignment is meant depends on the folder of the asking test."""

    def __init__(self, modules: set[str], link_for: Callable[[Path], Link | None]) -> None:
        self._modules, self._link_for = modules, link_for

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        for frame, _line in walk_stack(None) if name in self._modules else ():
            link = self._link_for(Path(frame.f_code.co_filename).parent)
            if link and link.assignment.file == f"{name}.py":
                return ModuleSpec(name, self, loader_state=link)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return StandIn(spec.loader_state)

    def exec_module(self, module: ModuleType) -> None:
        """To import a script within a test is to run it."""
        link: Link = module.__link__
        link.is_used = True
        is_script = link.assignment.is_script and not link.is_collecting
        if is_script and (status := link.run_program()) is not None:
            raise SystemExit(status)


def lacking(test: object) -> Mistake | None:
    """Why the test cannot run, if it names something that could not be imported."""
    names = getattr(test, "__globals__", {})
    used = _names_in(test.__code__) if hasattr(test, "__code__") else ()
    found = (remote(names.get(name)) for name in used)
    return next((own.lack for own in found if own and own.lack), None)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _missing(name: str, link: Link, error: BaseException) -> Mistake:
    mistake = link.mistake_behind(error) or Mistake("")
    if mistake.line:  # the statement that defines it has failed
        return mistake
    file = link.assignment.file
    return mistake.but(
        happened=tr("The tests need {name}, which is missing from {file}.", name=name, file=file)
    )


def _starred(link: Link, module: object) -> list[str]:
    """A student's file must not replace what the tests judge it with."""
    wanted = {step.function for step in link.assignment.steps} & link.words
    found = []
    with suppress(Mistake):
        found = link.do("{0}", module, shown=False, code="dir({0})")
    taken = {*vars(builtins), *sys.stdlib_module_names, *sys._getframe(2).f_globals, "pytest"}
    return sorted(
        wanted | {name for name in link.words - taken if name in found and name[0] != "_"}
    )
