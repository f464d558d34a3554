"""A class to try the grader on: sample code, with notebooks in various states."""

import csv
import zipfile
from collections.abc import Sequence
from pathlib import Path

import nbformat

from grading.authoring.notebooks import read_source
from grading.authoring.stubs import stub
from grading.harness.course import Assignment

from . import samples

# Each student is named after their sample, and has solved so many of the notebooks.
A1_CLASS = {
    "follows_the_lesson": 4,
    "sets_and_generators": 4,
    "prints_and_demo_code": 3,
    "rows_wrap_around": 4,
    "compares_with_overwritten_label": 2,
    "never_starts_again": 4,
    "nodes_numbered_by_column": 3,
    "endless_loop": 1,
    "syntax_error": 2,
}


def write_class(assignment: Assignment, folder: Path) -> None:
    for sample in samples(assignment):
        if sample.name in A1_CLASS:
            sample.write(folder / sample.name)
            write_notebooks(assignment, folder / sample.name, solved=A1_CLASS[sample.name])
    write_notebooks(assignment, folder / "not_started", solved=0)
    (folder / "not_started" / assignment.file).write_text(stub(assignment), encoding="utf-8")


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
