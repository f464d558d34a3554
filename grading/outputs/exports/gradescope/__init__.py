"""A Gradescope autograder: the teacher's course as it is now, and this grader."""

import json
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from grading.handins.files import is_clutter
from grading.harness.course import Assignment
from grading.support.files import zipped

_HERE = Path(__file__).resolve().parent
_PACKAGE = _HERE.parents[2]
_DISTRIBUTION = "celltower-course"
_SCRIPTS = {"setup.sh": "setup.sh", "run_autograder": "run_autograder.py"}
_PROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "{name}"
version = "{version}"
dependencies = {dependencies}
scripts.celltower = "grading.commands:main"

[tool.hatch.build.targets.wheel]
packages = ["grading"]
"""


def autograder_zip(assignment: Assignment) -> bytes:
    # Read as text, because a checkout on Windows has line endings that break a script.
    texts = {name: (_HERE / file).read_text(encoding="utf-8") for name, file in _SCRIPTS.items()}
    texts["assignment.txt"] = assignment.name
    texts["python-version.txt"] = f"{sys.version_info.major}.{sys.version_info.minor}"
    texts["grader/pyproject.toml"] = _project(assignment)
    files = {name: text.encode() for name, text in texts.items()}
    files.update(_folder(_PACKAGE, "grader/grading", without="bundled"))
    files.update(_folder(assignment.root / "assignments", "course/assignments"))
    files.update(_folder(assignment.root / "solutions", "course/solutions"))
    files.update(_folder(assignment.root / "tests", "course/tests", without="project"))
    return zipped(files, programs=_SCRIPTS)


def _project(assignment: Assignment) -> str:
    needs = [need for need in metadata.requires(_DISTRIBUTION) or [] if "extra ==" not in need]
    needs += assignment.packages
    version = metadata.version(_DISTRIBUTION)
    return _PROJECT.format(name=_DISTRIBUTION, version=version, dependencies=json.dumps(needs))


def _folder(folder: Path, name: str, without: str = "") -> Iterator[tuple[str, bytes]]:
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name) or path.name == without:
            continue
        if path.is_dir():
            yield from _folder(path, f"{name}/{path.name}")
        else:
            yield f"{name}/{path.name}", path.read_bytes()
