"""The report in the terminal: what went wrong, then the score by step."""

import textwrap

from ..old_names import old_names
from .results import Check, CodeResult, Status, StepResult

__getattr__ = old_names(__name__)
WIDTH = 66
_SYMBOLS: dict[Status, str] = {
    "passed": "✓",
    "failed": "✗",
    "not started": "·",
    "not run": "·",
    "grader fault": "?",
}


def report(result: CodeResult) -> str:
    return "\n\n".join([*explanations(result), score_table(result)])


def explanations(result: CodeResult) -> list[str]:
    """One for each step that has a fault of its own. The next shows once that is mended."""
    paragraphs = [f"Note: {note}" for note in result.notes]
    for step in result.steps:
        failures = (check for check in step.checks if check.status in ("failed", "grader fault"))
        first = next((check for check in failures if not check.repeats), None)
        if first and (first.status == "grader fault" or not step.waits_for):
            whole = all(check.cause == first.cause for check in step.checks)
            title, points = (step.title, step.points) if whole else (first.title, first.points)
            paragraphs.append(explanation(f"{step.number}  {title}", points, first))
    return paragraphs


def explanation(title: str, points: float, check: Check) -> str:
    heading = row(check.status, title, 0, points)
    return f"{heading}\n{textwrap.indent(check.message, '  ')}"


def score_table(result: CodeResult) -> str:
    lines = [f" {result.assignment} ".center(WIDTH, "-")]
    for step in result.steps:
        title = f"{step.number}  {step.heading}"
        lines.append(row(step.status, title, step.score, step.points, step.remark))
        if step.status == "failed" and step.score and not step.waits_for:
            lines += [
                f"       ✗ {check.title}" for check in step.checks if check.status == "failed"
            ]
    bonus = f" + {result.bonus:g} bonus" if result.bonus else ""
    lines += ["-" * WIDTH, f"Score: {result.score - result.bonus:g}/{result.max_score:g}{bonus}"]
    if step_to_do := _next_step(result):
        lines.append(
            f"Next: step {step_to_do.number}, {step_to_do.function}. "
            f"Hints are in assignments/{result.assignment}/hints.md"
        )
    return "\n".join(lines)


def row(status: Status, title: str, score: float, points: float, remark: str = "") -> str:
    right = f"{remark}  {f'{score:g}/{points:g}':>5}"
    return f"{_SYMBOLS[status]} {title}".ljust(WIDTH - len(right) - 1) + f" {right}"


def encodable(text: str, encoding: str | None) -> str:
    """Output that is piped on Windows has no ticks and crosses."""
    encoding = encoding or "ascii"
    try:
        "".join(_SYMBOLS.values()).encode(encoding)
    except UnicodeEncodeError:
        text = text.translate(str.maketrans("✓✗·", "+x-"))
    return text.encode(encoding, "replace").decode(encoding)


def _next_step(result: CodeResult) -> StepResult | None:
    return next((step for step in result.steps if step.status in ("failed", "not started")), None)
