"""A class to try the grader on: independent solutions and one copy, with their notebooks."""

import csv
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import nbformat

from grading.course.notebooks import read_source
from grading.course.stubs import stub
from grading.harness.course import Assignment

from .independent.answers import answers, filled_in

# Each student is named after what they do, and has solved so many of the notebooks.
A1_CLASS = {
    "follows_the_hints": 4,
    "uses_union_find": 4,
    "copies_and_renames": 2,
    "writes_small_helpers": 3,
    "leaves_prints_in": 4,
    "rows_wrap_around": 4,
    "forgets_a_colon": 2,
    "loops_for_ever": 1,
    "numbers_regions_from_one": 3,
    "stops_at_step_5": 2,
}
# Each one's independent answer, and the slip in it.
_CODE = {
    "follows_the_hints": ("hints_tidy", "", ""),
    "uses_union_find": ("union_find", "", ""),
    "writes_small_helpers": ("small_helpers", "", ""),
    "leaves_prints_in": ("leaves_prints_in", "", ""),
    "rows_wrap_around": ("comprehensions", "if (i + 1) % width]", "if i + 1 < width * height]"),
    "forgets_a_colon": ("tries_every_pair", "if too_big == False:", "if too_big == False"),
    "loops_for_ever": (
        "while_loops",
        "            i = i + 1\n        else",
        "            i = i\n        else",
    ),
    "numbers_regions_from_one": ("sets_and_queues", "enumerate(regions)", "enumerate(regions, 1)"),
    "stops_at_step_5": ("hints_gave_up_at_step_5", "", ""),
}
_RENAMED = {"adj": "lists", "parent": "boss", "mst": "result", "pool": "mixed", "comps": "parts"}
# Model-written, for the teacher to mark. The rest of the class has the model answers.
_OWN_WORDS = ["I tried it, and it worked.", "Because a tree has no cycles.", "I am not sure."]


def demo_code(given: str) -> dict[str, str]:
    known, code = answers(), {}
    for student, (answer, right, wrong) in _CODE.items():
        code[student] = filled_in(given, known[answer]).replace(right, wrong, 1)
    code["copies_and_renames"] = re.sub(
        r"\w+", lambda word: _RENAMED.get(word[0], word[0]), code["uses_union_find"]
    )
    return code | {"not_started": given}


def write_class(assignment: Assignment, folder: Path) -> None:
    for number, (student, code) in enumerate(demo_code(stub(assignment)).items()):
        paths = write_notebooks(assignment, folder / student, solved=A1_CLASS.get(student, 0))
        (folder / student / assignment.file).write_text(code, encoding="utf-8")
        for path in paths[: A1_CLASS.get(student, 0)] if number % 3 == 2 else ():
            notebook = nbformat.read(path, as_version=4)
            for cell in notebook.cells:
                if cell.cell_type == "markdown" and cell.metadata.get("nbgrader", {}).get(
                    "solution"
                ):
                    cell.source = _OWN_WORDS[number // 3]
            nbformat.write(notebook, path)


def write_as_from_moodle(handins: Path, folder: Path) -> None:
    """download.zip and worksheet.csv, for the class that `write_class` wrote."""
    rows = [["Identifier", "Full name", "Grade", "Maximum grade", "Feedback comments"]]
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, student in enumerate(sorted(handins.glob("*/")), 101):
            name = student.name.replace("_", " ")
            rows.append([f"Participant {number}", name, "", "100.00", ""])
            for file in sorted(student.glob("*.*")):
                archive.write(file, f"{name}_{number}_assignsubmission_file/{file.name}")
    with (folder / "worksheet.csv").open("w", encoding="utf-8", newline="") as worksheet:
        csv.writer(worksheet).writerows(rows)


def write_notebooks(assignment: Assignment, folder: Path, solved: int) -> Sequence[Path]:
    """The released notebooks, the first `solved` of them with the model answers typed in."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for number, source in enumerate(assignment.notebook_sources):
        name = f"{source.stem}.ipynb"
        notebook = nbformat.read(assignment.notebook_folder / name, as_version=4)
        answers = {cell.id: cell.source for cell in read_source(source).cells}
        for cell in notebook.cells:
            if number < solved and cell.metadata.get("nbgrader", {}).get("solution"):
                lines = answers[cell.id].partition("\n\nMarking:")[0].splitlines()
                cell.source = "\n".join(line for line in lines if "SOLUTION" not in line)
        nbformat.write(notebook, folder / name)
        paths.append(folder / name)
    return paths
