"""The files that are derived from a source, and committed so that they can be read."""

from pathlib import Path

from grading.harness.course import Assignment, Course
from grading.harness.language import ENGLISH, published_language, speaking, tr
from grading.harness.text import decode

from .notebooks import released_notebooks
from .prose import translated_code
from .sheets import sheets
from .stubs import stub


def derived_files(assignment: Assignment) -> dict[Path, str]:
    stub_file = {assignment.root / assignment.file: stub(assignment)} if assignment.file else {}
    if (language := published_language(assignment.root)) != ENGLISH:
        with speaking(language, assignment.root):
            stub_file = {path: translated_code(text, tr) for path, text in stub_file.items()}
    return stub_file | sheets(assignment) | released_notebooks(assignment)


def stale_files(course: Course) -> list[Path]:
    return list(_updates(course))


def build(course: Course) -> list[Path]:
    """Bring the derived files up to date, and return those that changed."""
    updates = _updates(course)
    for path, content in updates.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return list(updates)


def _updates(course: Course) -> dict[Path, bytes]:
    if course.is_bundled:
        return {}
    return _compiled_catalogues(course) | {
        path: text.encode()
        for assignment in course.assignments()
        for path, text in derived_files(assignment).items()
        if not path.is_file() or decode(path.read_bytes()) != text
    }


def _compiled_catalogues(course: Course) -> dict[Path, bytes]:
    from .catalogues import catalogues  # Babel is slow to import

    compiled = {each.source.with_suffix(".mo"): each.compiled() for each in catalogues(course)}
    return {p: mo for p, mo in compiled.items() if not p.is_file() or p.read_bytes() != mo}
