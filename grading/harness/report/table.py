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


def report(result: CodeResult, told: Check | None = None) -> str:
    """`told` is a failure that has been shown already."""
    return "\n\n".join([*explanations(result, told), score_table(result)])


def explanations(result: CodeResult, told: Check | None = None) -> list[str]:
    """One for each step that has a fault of its own. The next shows once that is mended."""
    paragraphs = [f"Note: {note}" for note in result.notes]
    for step in result.steps:
        failures = (check for check in step.checks if check.status in ("failed", "grader fault"))
        first = next((check for check in failures if not check.repeats), None)
        if first and first is not told and (first.status == "grader fault" or not step.waits_for):
            paragraphs.append(step_explanation(step, first, result.seed))
    return paragraphs


def step_explanation(step: StepResult, check: Check, seed: int) -> str:
    whole = all(other.cause == check.cause for other in step.checks)
    title, points = (step.title, step.points) if whole else (check.title, check.points)
    text = explanation(f"{step.number}  {title}", points, check)
    command = f"pytest --replay -k {step.function}" + (f" --seed {seed}" if seed else "")
    return f"{text}\n\n  To watch your code do this, run: {command}" if check.can_replay else text


def explanation(title: str, points: float, check: Check) -> str:
    heading = row(check.status, title, 0, points)
    return f"{heading}\n{textwrap.indent(check.message, '  ')}"


def score_table(result: CodeResult) -> str:
    lines = [f" {result.assignment} ".center(WIDTH, "-")]
    for step in result.steps:
        title = f"{step.number}  {step.heading}"
        is_open = any(check.status == "not run" for check in step.checks)
        lines.append(
            row(step.status, title, None if is_open else step.score, step.points, step.remark)
        )
        if step.status == "failed" and step.score and not step.waits_for:
            lines += [
                f"       ✗ {check.title}" for check in step.checks if check.status == "failed"
            ]
    return "\n".join([*lines, "-" * WIDTH, *_score(result), *_next(result)])


def _score(result: CodeResult) -> list[str]:
    if any(check.status == "not run" and not check.message for check in result.checks):
        return ["Only some of the tests ran. Plain `pytest` shows your score."]
    bonus = f" + {result.bonus:g} bonus" if result.bonus else ""
    score = f"{result.score - result.bonus:g}/{result.max_score:g}{bonus}"
    if not any(step.is_postponed for step in result.steps):
        return [f"Score: {score}"]
    return [
        f"Score: at least {score}",
        "A step with ? was not waited for. `pytest --wait` gives its points.",
    ]


def _next(result: CodeResult) -> list[str]:
    step = result.next_step
    if result.unreadable_at and step:
        if any(other.waits_for == step.number for other in result.steps):
            return [f"Next: step {step.number}, the syntax error in {result.unreadable_at}"]
        return [f"Next: the syntax error in {result.unreadable_at}"]
    hints = f"assignments/{result.assignment}/hints.md"
    return [f"Next: step {step.number}, {step.function}. Hints are in {hints}"] if step else []


def row(status: Status, title: str, score: float | None, points: float, remark: str = "") -> str:
    earned = "?" if score is None else f"{score:g}"
    right = f"{remark}  {f'{earned}/{points:g}':>5}"
    return f"{_SYMBOLS[status]} {title}".ljust(WIDTH - len(right) - 1) + f" {right}"


def encodable(text: str, encoding: str | None) -> str:
    """Output that is piped on Windows has no ticks and crosses."""
    encoding = encoding or "ascii"
    try:
        "".join(_SYMBOLS.values()).encode(encoding)
    except UnicodeEncodeError:
        text = text.translate(str.maketrans("✓✗·", "+x-"))
    return text.encode(encoding, "replace").decode(encoding)
