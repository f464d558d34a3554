"""Makes an assignment that has no tests, and that the teacher marks with a rubric."""

import re
from dataclasses import replace
from pathlib import Path

from grading.course.review import parsed
from grading.harness.course import MANIFEST, Assignment
from grading.harness.errors import UserError
from grading.harness.language import tr
from grading.harness.source.file import imported_by
from grading.harness.text import read_text, shorten
from grading.support.files import write_tree

from .files import Solution
from .importing import Imported, Rubric

_ROW = re.compile(
    r"[-*\s\"]*(.+?)[\"\s]*[:=;,\t(|]\s*\"?(\d{1,4}(?:[.,]\d{1,2})?)\"?\s*(?:[Pp]\w*\.?)?\)?[;,]*"
)


def read_rubric(path: Path) -> Rubric:
    """A criterion on each line, as in `It runs: 2`."""
    if not path.is_file() or path.stat().st_size > 20_000:
        raise UserError(
            f"{path} is no file of at most 20 kB. Give one with lines like `It runs: 2`."
        )
    found: dict[str, float] = {}
    for number, line in enumerate(map(str.strip, read_text(path).splitlines()), 1):
        is_a_heading = line.startswith("#") or (number == 1 and not re.search(r"\d", line))
        if is_a_heading or not line.strip(";,\x1a"):
            continue
        if not (row := _ROW.fullmatch(line)) or row[1] in found:
            problem = (
                "is there twice" if row else "is not a criterion and its points, like `It runs: 2`"
            )
            raise UserError(f"{path}, line {number}: {shorten(line, 60)!r} {problem}. Correct it.")
        points = float(row[2].replace(",", "."))
        found[row[1]] = int(points) if points.is_integer() else points
    if not found:
        raise UserError(f"{path} holds no criterion. Write lines like `It runs: 2`.")
    return tuple(found.items())


def main_file(paths: list[Path]) -> Path:
    """Of a project: the one that no other imports."""
    files = [
        file
        for path in paths
        for file in (sorted(path.glob("[!.]*.py")) if path.is_dir() else [path])
        if file.suffix == ".py"
    ]
    imports = {file: imported_by(parsed(file)) if file.is_file() else [] for file in files}
    imported = {module for modules in imports.values() for module in modules}
    if not (tops := [file for file in files if file.stem not in imported]):
        raise UserError(
            f"There is no Python file to start from in {paths[0]}. Give it as --solution."
        )
    return max(tops, key=lambda file: (file.stem == "main", len(imports[file])))


def by_hand(solution: Solution, rubric: Rubric, empty: Assignment) -> Imported:
    rubric = rubric or (
        (tr("It does what the task asks"), 4),
        (tr("It is divided into sensible parts"), 2),
        (tr("It is easy to read"), 2),
    )
    typed = tuple(line for run in solution.examples.runs[:1] for line in run)
    assignment = replace(solution.placed(empty, gives_helpers=False), rubric=rubric, typed=typed)
    if not solution.stub:
        comment = tr("Write your program here.")
        stub = f"# {comment}\n".encode()
        write_tree(empty.root, {f"solutions/stubs/{assignment.file}": stub})
    report = [
        "\nYou will mark this by hand:",
        *(f"  {name} ({points:g})" for name, points in rubric),
        f"To change that, edit [rubric] in assignments/{empty.name}/{MANIFEST}.",
    ]
    return Imported(assignment, report=report)
