"""Puts the names of earlier releases in place as modules are imported, unseen by type checkers.

Only the harness's are listed here, since students receive nothing else. `grading.compat` adds all
the others.
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

_MOVED = {
    "cells": "notebooks.cells",
    "crashes": "causes.crashes",
    "grader": "code.grader",
    "kernel": "notebooks.kernel",
    "meter": "limits.meter",
    "own_notebooks": "notebooks.own",
    "process": "code.process",
    "results": "report.scores",
    "scorecard": "code.scorecard",
    "source": "code.reading code.source",
    "student": "code.student",
    "table": "report.notebooks report.table",
    "watched": "limits.watched",
}
# Modules that no longer exist, with those that hold their names. A package has none.
GONE = {
    f"{__package__}.{old}": [f"{__package__}.{home}" for home in homes.split()]
    for old, homes in _MOVED.items()
}
# Single names that a module has lost.
ELSEWHERE = {
    "grading.harness.notebooks": {
        name: f"grading.harness.notebooks.running:{name}"
        for name in ("NotebookRunner", "judge", "notes", "unjudged", "written_answers")
    }
    | {"explain": "grading.harness.notebooks.running:explain_to_teacher"},
}
# Methods and properties that a module's classes have lost.
MEMBERS: dict[str, dict[str, str]] = {}


def old_names(module: str) -> Callable[[str], Any]:
    return partial(getattr, import_module(module))


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        loader: Any
        if name in GONE:
            loader = _GoneModule()
            return ModuleSpec(name, loader, is_package=not GONE[name])
        if (name in ELSEWHERE or name in MEMBERS) and (spec := PathFinder.find_spec(name, path)):
            loader = _ChangedModule(spec.loader)
            spec.loader = loader
            return spec
        return None


class _GoneModule:
    def create_module(self, spec: ModuleSpec) -> None:
        """Python's own will do."""

    def exec_module(self, module: ModuleType) -> None:
        for home in map(import_module, GONE[module.__name__]):
            vars(module).update({name: each for name, each in vars(home).items() if name[0] != "_"})
        for name, home_of_name in ELSEWHERE.get(module.__name__, {}).items():
            setattr(module, name, resolve_name(home_of_name))


class _ChangedModule:
    """Loads a module of today. What it has lost is imported only when somebody asks for it."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._loader.exec_module(module)
        restore(module)


def restore(module: ModuleType) -> None:
    names, lost = vars(module), ELSEWHERE.get(module.__name__, {})

    def look_up(name: str) -> Any:
        if name == "__all__":
            return [each for each in (*names, *lost) if each[0] != "_"]
        if name in lost:
            return resolve_name(lost[name])
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    names["__getattr__"] = look_up
    if "__all__" in names:
        names["__all__"] = [*names["__all__"], *lost]
    for path, home in MEMBERS.get(module.__name__, {}).items():
        owner, _, name = path.partition(".")
        setattr(names[owner], name, _Member(home))


class _Member:
    """A method or a property that a class has lost."""

    def __init__(self, home: str) -> None:
        self._home = home

    def __get__(self, instance: object, owner: type) -> Any:
        return resolve_name(self._home).__get__(instance, owner)


sys.meta_path.insert(0, _Finder())  # first, or a leftover __pycache__ would pass for a package
