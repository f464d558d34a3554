"""The two HTML pages. Each is one file, with no script and nothing to download."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from jinja2 import Environment, PackageLoader, StrictUndefined

from grading.gradebook.marks import Mark
from grading.harness.results import Check
from grading.run.result import CODE
from grading.run.store import Store

from .attention import reasons

_BARS = 10

_templates = Environment(
    loader=PackageLoader("grading.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["points"] = lambda value: f"{value:g}"
# As an image, a picture can run no script.
_templates.filters["image"] = lambda svg: (
    f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
)
_templates.globals.update(CODE=CODE, reasons=reasons)


@dataclass
class Trouble:
    """How a class did in one step or notebook."""

    title: str
    failed: int = 0
    not_started: int = 0
    commonest: str = ""  # the check that most often failed first


def feedback_page(title: str, standing: Mark) -> str:
    return _templates.get_template("feedback.html").render(
        title=title, mark=standing, result=standing.result, parts=standing.parts
    )


def class_page(title: str, store: Store, standings: Sequence[Mark]) -> str:
    marks = [mark for mark in standings if mark.status in ("graded", "pending", "review")]
    return _templates.get_template("class.html").render(
        title=title,
        standings=standings,
        marks=marks,
        median=median(mark.score for mark in marks) if marks else 0,
        spread=_spread([mark.score / (mark.max_score or 1) for mark in marks]),
        troubles=_troubles(standings),
        link=lambda student: store.feedback_page(student).relative_to(store.out).as_posix(),
    )


def _spread(shares: Sequence[float]) -> list[int]:
    bars = [min(int(round(share * _BARS, 6)), _BARS - 1) for share in shares]
    return [bars.count(bar) for bar in range(_BARS)]


def _troubles(standings: Sequence[Mark]) -> list[Trouble]:
    """Most failures first."""
    checks: dict[str, list[list[Check]]] = {}
    for result in (standing.result for standing in standings if standing.result):
        for step in result.code.steps:
            title = f"{step.number} {step.heading}"
            checks.setdefault(title, []).append(step.checks)
        for notebook in result.notebooks:
            checks.setdefault(f"Notebook {notebook.name}", []).append(notebook.checks)
    troubles = []
    for title, students in checks.items():
        failed = [[check.title for check in own if check.status == "failed"] for own in students]
        first = [titles[0] for titles in failed if titles]
        unfinished = sum(
            any(check.status in ("failed", "not started", "not run") for check in own)
            for own in students
        )
        commonest = max(first, key=first.count, default="")
        troubles.append(Trouble(title, len(first), unfinished - len(first), commonest))
    return sorted(troubles, key=lambda trouble: -trouble.failed)
