"""Keeps the table of points on a sheet in step with the manifest."""

import re
from pathlib import Path

from grading.harness.course import Assignment
from grading.harness.language import published_language
from grading.harness.text import decode

from .notebooks import read_source

_TABLE = re.compile(r"(?<=<!-- points -->\n).*?(?=<!-- /points -->)", re.DOTALL)
_HEADINGS = {
    "en": "| Step | Task | You write | Points |",
    "de": "| Schritt | Aufgabe | Du schreibst | Punkte |",
}


def sheets(assignment: Assignment) -> dict[Path, str]:
    """Each sheet, with the table filled in between <!-- points --> and <!-- /points -->."""
    paths = (assignment.folder / name for name in ("README.md", "README.de.md"))
    return {path: _filled(path, assignment) for path in paths if path.is_file()}


def empty_table(language: str) -> str:
    return f"<!-- points -->\n{_HEADINGS.get(language, '')}\n<!-- /points -->\n"


def _filled(path: Path, assignment: Assignment) -> str:
    text = decode(path.read_bytes())
    is_german = path.name == "README.de.md" or published_language(assignment.root) == "de"
    is_german |= _HEADINGS["de"] in text
    lines = [_HEADINGS["de" if is_german else "en"], "|---|---|---|---:|"]
    for step in assignment.steps:
        title = step.title_de if is_german else step.title
        points = f"Bonus +{step.points:g}" if step.bonus else f"{step.points:g}"
        lines.append(
            f"| {step.number} | {title} | `{step.function or assignment.file}` | {points} |"
        )
    total = assignment.code_points
    for source in assignment.notebook_sources:
        cells = read_source(source).cells
        worth = sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells)
        name = f"{source.stem}.ipynb"
        lines.append(f"| | Notebook | [{name}](notebooks/{name}) | {worth:g} |")
        total += worth
    lines.append(f"| | **Total** | | **{total:g}** |")
    return _TABLE.sub(lambda _: "\n".join(lines) + "\n", text)
