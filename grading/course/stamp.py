"""All of an assignment that a result depends on."""

import re
import sys
from dataclasses import replace
from pathlib import Path

from grading.harness.course import MANIFEST, Assignment
from grading.harness.language import COURSE_LOCALE, current
from grading.harness.text import read_text
from grading.sandbox.choice import is_portable
from grading.support.files import is_litter
from grading.support.stamps import files_in, stamp


def tests_stamp(assignment: Assignment, seed: int) -> str:
    """Of everything but the hand-in that can change a mark or a message."""
    root = assignment.root
    folders = [assignment.folder, root / "assignments" / "toolkit", root / COURSE_LOCALE]
    files = [path for folder in folders for path in files_in(folder) if path.suffix != ".md"]
    files = [path for path in files if path != assignment.folder / MANIFEST]
    files += [*assignment.notebook_sources, *_test_files(assignment)]
    files += [root / name for name in assignment.given]
    files += [assignment.reference] if assignment.file else []
    rules = replace(assignment, root=Path(), name="", title="", order=0, stub_may_score=False)
    return stamp(sys.version, is_portable(), seed, current(), rules, *files)


def _test_files(assignment: Assignment) -> list[Path]:
    """Its tests, and each other folder of tests or module of solutions that those mention."""
    root = assignment.root
    loose = (p for p in sorted(root.glob("tests/*.*")) if p.is_file() and not is_litter(p.name))
    files = [*files_in(assignment.tests), *loose]
    others = {path.name: path for path in (root / "tests").glob("*") if path.is_dir()}
    others |= {f"solutions.{path.stem}": path for path in (root / "solutions").glob("*")}
    for name in (assignment.name, "project", "__pycache__"):
        others.pop(name, None)
    for path in files:  # grows as we go
        text = read_text(path) if path.suffix == ".py" else ""
        for name in sorted(others):
            if all(re.search(rf"\b{re.escape(word)}\b", text) for word in name.split(".")):
                files += files_in(others.pop(name))
    return files
