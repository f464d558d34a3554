"""The packages that a manifest lets students import."""

import re
import sys
from collections.abc import Sequence
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from ..course import Assignment
from ..errors import UserError
from ..language import tr


def modules_of(assignment: Assignment) -> list[str]:
    """The names under which they are imported. Raises UserError if one is not installed."""
    modules: list[str] = []
    for package in assignment.packages:
        if not (found := _modules(re.split(r"[ <>=!~]", package)[0])):
            raise UserError(
                tr(
                    "{assignment} needs the package {package}, which is not installed. "
                    'Run: python -m pip install "{package}"',
                    assignment=assignment.name,
                    package=package,
                )
            )
        modules += found
    return modules


def package_folders() -> list[str]:
    return [
        folder for folder in sys.path if Path(folder).name in ("site-packages", "dist-packages")
    ]


@cache
def _modules(package: str) -> Sequence[str]:
    if package.isidentifier() and find_spec(package):
        return [package]
    # Such as pillow, which is imported as PIL.
    providers = metadata.packages_distributions().items()
    return [
        m for m, names in providers if m.isidentifier() and _plain(package) in map(_plain, names)
    ]


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()
