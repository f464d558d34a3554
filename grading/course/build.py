"""The files that are derived from a source, and committed so that they can be read."""

import re
from pathlib import Path

from grading.harness.course import Assignment, Course
from grading.harness.language import ENGLISH, published_language, speaking, tr
from grading.harness.text import read_text

from .notebooks import read_source, released_notebooks
from .prose import translated_code
from .stubs import stub

_TABLE = re.compile(r"(?<=<!-- points -->\n).*?(?=<!-- /points -->)", re.DOTALL)
_HEADINGS = {
    "en": "| Step | Task | You write | Points |",
    "de": "| Schritt | Aufgabe | Du schreibst | Punkte |",
}


def derived_files(assignment: Assignment) -> dict[Path, str]:
    stub_file = {assignment.root / assignment.file: stub(assignment)} if assignment.file else {}
    if (language := published_language(assignment.root)) != ENGLISH:
        with speaking(language, assignment.root):
            stub_file = {path: translated_code(text, tr) for path, text in stub_file.items()}
    paths = (assignment.folder / name for name in ("README.md", "README.de.md"))
    sheets = {path: _filled(path, assignment) for path in paths if path.is_file()}
    return stub_file | sheets | released_notebooks(assignment)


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
        if not path.is_file() or read_text(path) != text
    }


def _compiled_catalogues(course: Course) -> dict[Path, bytes]:
    from .catalogues import catalogues  # Babel is slow to import

    compiled = {each.source.with_suffix(".mo"): each.compiled() for each in catalogues(course)}
    return {p: mo for p, mo in compiled.items() if not p.is_file() or p.read_bytes() != mo}


def empty_table(language: str) -> str:
    return f"<!-- points -->\n{_HEADINGS.get(language, '')}\n<!-- /points -->\n"


def _filled(path: Path, assignment: Assignment) -> str:
    """The sheet, with the table filled in between <!-- points --> and <!-- /points -->."""
    text = read_text(path)
    is_german = path.name == "README.de.md" or published_language(assignment.root) == "de"
    is_german |= _HEADINGS["de"] in text
    lines = [_HEADINGS["de" if is_german else "en"], "|---|---|---|---:|"]
    for step in assignment.steps:
        title = step.title_de if is_german else step.title
        points = f"Bonus +{step.points:g}" if step.bonus else f"{step.points:g}"
        lines.append(
            f"| {step.number} | {title} | `{step.function or assignment.file}` | {points} |"
        )
    lines += [f"| | {title} | | {points:g} |" for title, points in assignment.rubric]
    total = assignment.code_points
    for source in assignment.notebook_sources:
        cells = read_source(source).cells
        worth = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells)
        name = f"{source.stem}.ipynb"
        lines.append(f"| | Notebook | [{name}](notebooks/{name}) | {worth:g} |")
        total += worth
    lines.append(f"| | **Total** | | **{total:g}** |")
    return _TABLE.sub(lambda _: "\n".join(lines) + "\n", text)
