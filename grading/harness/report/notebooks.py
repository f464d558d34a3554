"""The report on notebooks in the terminal: what went wrong, then the score of each."""

from collections.abc import Sequence

from ..language import tr
from .scores import NotebookResult, total
from .table import WIDTH, explanation, row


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
