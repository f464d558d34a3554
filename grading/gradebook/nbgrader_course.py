"""The files beside the gradebook that make the output folder a course for nbgrader's commands."""

import shutil
from pathlib import Path

from grading.course.notebooks import CODE_NOTEBOOK, read_source, released_notebooks
from grading.course.prose import translated_notebook
from grading.harness.course import Assignment
from grading.harness.language import tr
from grading.harness.notebooks.cells import as_cell
from grading.record.layout import RESULT, Layout
from grading.support.files import write_atomically
from grading.support.stamps import recall, remember, stamp

_NOTE = ".result"
_CONFIG = """\
# Makes this folder a course for nbgrader. Grade it with `celltower grade`, not `autograde`.
c = get_config()  # noqa: F821
c.CourseDirectory.db_url = "sqlite:///gradebook.db"  # a full path may hold what a URL cannot
c.ExportPlugin.to = "nbgrader.csv"  # its default would replace grades.csv
c.ExportApp.plugin_class = "grading.marking.nbgrader_export.FinalMarks"
"""


def write_course(layout: Layout, assignment: Assignment) -> None:
    import nbformat  # slow, and most runs can do without

    from grading.run.formgrader import code_notebook
    from grading.run.reference import check_solved

    notebooks = {path.stem: read_source(path) for path in assignment.notebook_sources}
    texts = {name: nbformat.writes(notebook) for name, notebook in notebooks.items()}
    for name, text in (texts | {CODE_NOTEBOOK: code_notebook(assignment)}).items():
        write_atomically(layout.source / f"{name}.ipynb", text.encode())
    cells = [as_cell(cell) for notebook in notebooks.values() for cell in notebook.cells]
    if assignment.rubric or any(cell.is_written_answer and cell.kind == "code" for cell in cells):
        for name, text in check_solved(assignment).autograded.items():
            write_atomically(layout.model / name, text.encode(), durable=False)
    for path, released in released_notebooks(assignment).items():  # for the students' pages
        spoken = translated_notebook(released, tr)
        write_atomically(layout.spoken_notebooks / path.name, spoken.encode())


def write_config(out: Path) -> None:
    """Adds the settings that it lacks, since the teacher may have put in their own."""
    path = out / "nbgrader_config.py"
    old = path.read_bytes() if path.exists() else b""
    lines = _CONFIG.encode().splitlines()
    if new := [line for line in lines if line.partition(b" = ")[0] not in old]:
        write_atomically(path, b"\n".join([*old.splitlines(), *new, b""]))


def has_course(layout: Layout, assignment: Assignment) -> bool:
    names = [f"{path.stem}.ipynb" for path in assignment.notebook_sources]
    paths = [layout.source / name for name in (*names, f"{CODE_NOTEBOOK}.ipynb")]
    paths += [layout.spoken_notebooks / name for name in names]
    return all(path.is_file() for path in paths)


def show_notebooks(layout: Layout, student: str, result_name: str) -> None:
    """Put those of this result where the formgrader looks for the student's."""
    folder, source = layout.autograded(student), layout.results / result_name
    made_from = stamp(result_name, source / RESULT)
    if not recall(folder / _NOTE, made_from, bool):
        shutil.rmtree(folder, ignore_errors=True)
        if result_name:
            shutil.copytree(source, folder, ignore=shutil.ignore_patterns(RESULT))
            # The formgrader counts these. They are empty, so its buttons run no code unconfined.
            listed = layout.out / "submitted" / student / layout.assignment
            listed.mkdir(parents=True, exist_ok=True)
            remember(folder / _NOTE, made_from, True)
