"""The report in the terminal: what went wrong, then the score by step."""

import textwrap
from collections.abc import Sequence

from .language import tr
from .scores import OPEN, Check, CodeResult, NotebookResult, Status, StepResult, total, with_bonus

WIDTH = 66
_SYMBOLS: dict[Status, str] = {
    "passed": "✓",
    "failed": "✗",
    "not started": "·",
    "not run": "·",
    "postponed": "·",
    "grader fault": "?",
}


def report(result: CodeResult, told: Check | None = None, notebook: str = "") -> str:
    """`told` is a failure that has been shown already. The `notebook` is what to do next."""
    return (
        "\n\n".join([*explanations(result, told), score_table(result, notebook)])
        if result.steps
        else ""
    )


def explanations(result: CodeResult, told: Check | None = None) -> list[str]:
    """One for each step that has a fault of its own. The next shows once that is mended."""
    paragraphs: list[str] = [tr("Note: {note}", note=note) for note in result.notes]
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
    command = f"pytest --replay -k {step.function or f'step{step.number}'}" + (
        f" --seed {seed}" if seed else ""
    )
    offer = tr("To watch your code do this, run: {command}", command=command)
    return f"{text}\n\n  {offer}" if check.can_replay else text


def explanation(title: str, points: float, check: Check) -> str:
    heading = row(check.status, title, 0, points)
    return f"{heading}\n{textwrap.indent(check.message, '  ')}"


def score_table(result: CodeResult, notebook: str = "") -> str:
    lines = [f" {result.assignment} ".center(WIDTH, "-")]
    for step in result.steps:
        title = f"{step.number}  {step.heading}"
        is_open = any(check.status in OPEN for check in step.checks)
        score = None if is_open else step.score
        lines.append(row(step.status, title, score, step.points, step.remark))
        if step.status == "failed" and step.score and not step.waits_for:
            lines += [
                textwrap.fill(f"       ✗ {check.title}", WIDTH, subsequent_indent=" " * 9)
                for check in step.checks
                if check.status == "failed"
            ]
    then = tr("Next: the notebook {name}", name=notebook) if notebook else _next(result)
    return "\n".join([*lines, "-" * WIDTH, *_score(result), *filter(None, [then])])


def _score(result: CodeResult) -> list[str]:
    if any(check.status == "not run" for check in result.checks):
        return [tr("Only some of the tests ran. Plain `pytest` shows your score.")]
    score = with_bonus(f"{result.score - result.bonus:g}/{result.max_score:g}", result.bonus)
    remarks = [
        tr(
            "Step {step} may earn more in class, where it is tried with a correct earlier step.",
            step=step.number,
        )
        for step in result.steps
        if step.may_earn_more
    ]
    if any(step.is_postponed for step in result.steps):
        remarks.append(tr("A step with ? was not waited for. `pytest --wait` gives its points."))
    first = (
        tr("Score: at least {score}", score=score) if remarks else tr("Score: {score}", score=score)
    )
    if by_hand := sum(result.rubric.values()):
        remarks.append(tr("Your teacher gives up to {points} more by hand.", points=f"{by_hand:g}"))
    if result.hidden_points is not None:
        remarks.append(
            tr("In class, hidden tests try more cases. They can cost some of these points.")
        )
    if result.hidden_points:
        remarks[-1] = tr(
            "In class, hidden tests try more cases, and give up to {points} more.",
            points=f"{result.hidden_points:g}",
        )
    return [first, *(textwrap.fill(remark, WIDTH + 12) for remark in remarks)]


def _next(result: CodeResult) -> str:
    step, place = result.next_step, result.unreadable_at
    if step is None or result.is_missing:
        return ""
    if place and any(other.waits_for == step.number for other in result.steps):
        return tr("Next: step {step}, the syntax error in {place}", step=step.number, place=place)
    if place:
        return tr("Next: the syntax error in {place}", place=place)
    return tr(
        "Next: step {step}, {function}. Hints are in {hints}",
        step=step.number,
        function=step.function or step.title,
        hints=f"assignments/{result.assignment}/hints.md",
    )


def row(status: Status, title: str, score: float | None, points: float, remark: str = "") -> str:
    earned = "?" if score is None else f"{score:g}"
    right = f"{remark}  {f'{earned}/{points:g}':>5}"
    left, room = f"{_SYMBOLS[status]} {title}", WIDTH - len(right) - 1
    first, *rest = textwrap.wrap(left, room, subsequent_indent=" " * 5)
    return "\n".join([f"{first:{room}} {right}", *rest])


def encodable(text: str, encoding: str | None) -> str:
    """Output that is piped on Windows has no ticks and crosses."""
    encoding = encoding or "ascii"
    try:
        "".join(_SYMBOLS.values()).encode(encoding)
    except UnicodeEncodeError:
        text = text.translate(str.maketrans("✓✗·", "+x-"))
    return text.encode(encoding, "replace").decode(encoding)


def notebook_report(results: Sequence[NotebookResult]) -> str:
    heading = tr("notebooks")
    paragraphs, lines = [], [f" {heading} ".center(WIDTH, "-")]
    for result in results:
        paragraphs += [f"{result.name}: {text}" for text in [result.problem, *result.notes] if text]
        for check in result.checks:
            if check.status in ("failed", "grader fault") and not result.problem:
                paragraphs.append(explanation(f"{result.name}: {check.title}", check.points, check))
        lines.append(_row(result))
    score, points = total(r.score for r in results), total(r.max_score for r in results)
    lines += ["-" * WIDTH, tr("Notebooks: {score}", score=f"{score:g}/{points:g}")]
    return "\n\n".join([*paragraphs, "\n".join(lines)])


def _row(result: NotebookResult) -> str:
    status, remark = result.status, ""
    if status == "passed" and len(result.to_mark) < len(result.written):
        status, remark = "not started", tr("not answered yet")
    elif waiting := total(answer.points for answer in result.to_mark):
        remark = tr("{points} left to your teacher", points=f"{waiting:g}")
    elif status == "not started" and not result.score:
        remark = tr("not started")
    return row(status, result.name, result.score, result.max_score, remark)
