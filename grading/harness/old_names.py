"""Every name of an earlier release keeps working. This says where each has gone."""

import sys
from collections.abc import Callable
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

_RELEASED = "grading.released"
# By old module: the modules that hold its names now, and the names that have changed.
_MOVED: dict[str, list[str]] = {
    "grading.exports.spreadsheet": ["grading.exports.spreadsheet"],
    "grading.gradebook.reading": [_RELEASED],
    "grading.gradebook.recording": [_RELEASED],
    "grading.gradebook.shape": [_RELEASED],
    "grading.handins": ["grading.handins.handin"],
    "grading.handins.git": ["grading.handins.git"],
    "grading.handins.layouts": ["grading.handins.upload"],
    "grading.handins.reading": [_RELEASED],
    "grading.handins.sources": ["grading.handins.sources"],
    "grading.handins.submission": ["grading.handins.handin"],
    "grading.harness.cells": ["grading.harness.notebooks.cells"],
    "grading.harness.crashes": ["grading.harness.causes.crashes"],
    "grading.harness.grader": ["grading.harness.code.grader"],
    "grading.harness.kernel": ["grading.harness.notebooks.kernel"],
    "grading.harness.meter": ["grading.harness.limits.meter"],
    "grading.harness.notebooks": ["grading.harness.notebooks.running"],
    "grading.harness.own_notebooks": ["grading.harness.notebooks.own"],
    "grading.harness.process": ["grading.harness.code.process"],
    "grading.harness.report.table": ["grading.harness.report.notebooks"],
    "grading.harness.results": ["grading.harness.report.scores"],
    "grading.harness.scorecard": ["grading.harness.code.scorecard"],
    "grading.harness.source": ["grading.harness.code.source", "grading.harness.code.reading"],
    "grading.harness.student": ["grading.harness.code.student"],
    "grading.harness.table": ["grading.harness.report.table", "grading.harness.report.notebooks"],
    "grading.harness.watched": ["grading.harness.limits.watched"],
    "grading.reports.pages": ["grading.reports.mistakes"],
    "grading.reports.writing": [_RELEASED],
    "grading.run.store": [_RELEASED],
}
_RENAMED = {
    "grading.exports.spreadsheet.Cell": "CsvValue",
    "grading.exports.spreadsheet.as_text": "defused",
    "grading.handins.git.Repository": "BorrowedRepository",
    "grading.handins.sources.read_source": "read_download",
    "grading.harness.notebooks.explain": "explain_to_teacher",
    "grading.handins.Submission": "Handin",
    "grading.handins.layouts.Handin": "Upload",
    "grading.handins.submission.Submission": "Handin",
}


def old_names(module: str) -> Callable[[str], Any]:
    """A module's `__getattr__`."""

    def look_up(name: str) -> Any:
        new_name = _RENAMED.get(f"{module}.{name}", name)
        for home in _MOVED[module] if not name.startswith("_") else ():
            if new_name in (names := vars(resolve_name(home))):
                return names[new_name]
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return look_up


class _OldModules(MetaPathFinder, Loader):
    """Asked last, so only for a module whose file is gone."""

    def find_spec(self, fullname: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(fullname, self) if fullname in _MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = old_names(module.__name__)


sys.meta_path.append(_OldModules())
