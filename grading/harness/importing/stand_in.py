"""What `import` gives a test that asks for the student's file."""

import builtins
import sys
from contextlib import suppress
from types import ModuleType
from typing import Any

from ..answer import Mistake
from ..suite import Suite
from .handles import Handle, handle, is_a_tool_asking
from .link import Link


class StandIn(ModuleType):
    def __init__(self, link: Link, suite: Suite) -> None:
        super().__init__(suite.module)
        vars(self).update(__link__=link, __suite__=suite, __module__=handle(Handle, link.module()))

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return _starred(self.__link__, self.__module__)
        if name.startswith("__") or not name.isidentifier() or is_a_tool_asking():
            raise AttributeError(name)
        try:
            return self.__link__.do("{0}." + name, self.__module__)
        except (AttributeError, Mistake):
            if name in self.__suite__.wanted:  # it must cost only the tests that use it
                return None
            raise

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("__"):
            vars(self)[name] = value
        else:
            setattr(self.__module__, name, value)


def _starred(link: Link, module: object) -> list[str]:
    """A student's file must not replace what the tests judge it with."""
    found: Any = []
    with suppress(Mistake):
        found = link.do("{0}", module, code="dir({0})")
    steps = {step.function for step in link.student.assignment.steps}
    taken = {*vars(builtins), *sys.stdlib_module_names, *sys._getframe(2).f_globals, "pytest"}
    return sorted(name for name in link.words - (taken - steps) if name in found and name[0] != "_")
