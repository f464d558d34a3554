"""The files beside the gradebook that make the output folder a course for nbgrader's commands."""

import shutil
from collections.abc import Iterable

from grading.authoring.notebooks import read_source, released_notebooks
from grading.authoring.prose import translated_notebook
from grading.files import write_atomically
from grading.harness.course import Assignment
from grading.harness.language import tr
from grading.run.result import CODE
from grading.run.store import RESULT, Store

_CONFIG = """\
# Makes this folder a course for nbgrader. Grade it with `celltower grade`, not `autograde`.
c = get_config()  # noqa: F821
c.CourseDirectory.db_url = "sqlite:///gradebook.db"  # a full path may hold what a URL cannot
c.ExportPlugin.to = "nbgrader.csv"  # its default would replace grades.csv
"""


def write_course(store: Store, assignment: Assignment, students: Iterable[str]) -> None:
    import nbformat  # slow, and most runs can do without

    from grading.run.autograded import code_notebook

    notebooks = {path.stem: read_source(path) for path in assignment.notebook_sources}
    for name, notebook in (notebooks | {CODE: code_notebook(assignment)}).items():
        path = store.out / "source" / assignment.name / f"{name}.ipynb"
        write_atomically(path, nbformat.writes(notebook).encode())
    for path, released in released_notebooks(assignment).items():  # for the students' pages
        spoken = translated_notebook(released, tr)
        write_atomically(store.spoken_notebooks / path.name, spoken.encode())
    for student in students:
        _list_submission(store, student)
    if not (config := store.out / "nbgrader_config.py").exists():
        write_atomically(config, _CONFIG.encode())


def has_course(store: Store, assignment: Assignment) -> bool:
    names = [f"{path.stem}.ipynb" for path in assignment.notebook_sources]
    paths = [store.out / "source" / assignment.name / name for name in (*names, f"{CODE}.ipynb")]
    paths += [store.spoken_notebooks / name for name in names]
    return all(path.is_file() for path in (*paths, store.out / "nbgrader_config.py"))


def show_notebooks(store: Store, student: str, result_name: str) -> None:
    """Put those of this result where the formgrader looks for the student's."""
    folder, stamp = store.autograded(student), store.autograded(student) / ".result"
    source = store.results / result_name
    shown = f"{result_name} {(source / RESULT).stat().st_size}".encode() if result_name else b""
    if not stamp.is_file() or stamp.read_bytes() != shown:
        shutil.rmtree(folder, ignore_errors=True)
        if result_name:
            shutil.copytree(source, folder, ignore=shutil.ignore_patterns(RESULT))
            _list_submission(store, student)
            stamp.write_bytes(shown)


def _list_submission(store: Store, student: str) -> None:
    """The formgrader counts these. They stay empty, so that its buttons run no code unconfined."""
    (store.out / "submitted" / student / store.assignment).mkdir(parents=True, exist_ok=True)
