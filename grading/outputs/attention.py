"""Who needs the teacher's eye, and why."""

from collections.abc import Iterator

from grading.gradebook.ids import as_cell
from grading.harness.text import some_of
from grading.marks.mark import Mark
from grading.record.result import Result
from grading.record.results import is_intact

_LOW_SHARE = 0.4


def reasons(mark: Mark) -> list[str]:
    """Answers that wait for a mark are routine, and are counted elsewhere."""
    handin, result = mark.handin, mark.result
    found = []
    if mark.status == "missing" and mark.whereabouts and not mark.is_entered:
        found.append(f"No hand-in was found, but {mark.whereabouts}.")
    elif mark.status == "missing":
        found.append("Has no mark." if mark.is_entered else "Handed in nothing.")
    if mark.status == "refused":
        found.append(handin.refusal)
    if mark.status == "unfinished" and not is_intact(handin):
        found.append(
            "This cannot be graded as things stand, since its files in handins/ are missing or "
            "damaged. Wait until the folder is synced, or give the download again."
        )
    if result and mark.status == "error":
        found.append(f"The grader failed: {result.grader_fault.strip().splitlines()[-1]}")
    found += mark.warnings
    found += _flagged(mark)
    if result and mark.status != "error":
        damaged = (n for n in result.notebooks if n.problem and f"{n.name}.ipynb" in handin.digests)
        found += [f"{notebook.name}: {notebook.problem.splitlines()[0]}" for notebook in damaged]
        marked = (notebook.name for notebook in result.notebooks if notebook.max_score)
        if absent := [name for name in marked if f"{name}.ipynb" not in handin.digests]:
            found.append(f"Notebooks that were not handed in: {', '.join(absent)}.")
        if handin.remarks.left_out and _lacks_points(result):
            left_out = some_of(handin.remarks.left_out)
            found.append(f"Points are missing, and these were not graded: {left_out}.")
        if result.code.score - result.code.bonus < _LOW_SHARE * result.code.max_score:
            first = next(check for check in result.code.checks if check.status != "passed")
            step = next(step for step in result.code.steps if first in step.checks)
            problem = first.message.splitlines()[0].rstrip(":")
            found.append(f"Needs help with the code, from step {step.number} on: {problem}")
    return found


def _flagged(mark: Mark) -> Iterator[str]:
    """As the formgrader lists them."""
    for name in dict.fromkeys(as_cell(item)[0] for item in mark.items):
        if doubts := [why for item, why in mark.doubts.items() if as_cell(item)[0] == name]:
            yield f"{name} is flagged. {' '.join(doubts)} Confirm or change it."
        elif name in mark.flags:
            yield f"{name} is flagged."


def _lacks_points(result: Result) -> bool:
    """A bonus makes up for nothing here, and an answer that waits for its mark lacks nothing."""
    return any(step.status != "passed" for step in result.code.steps if not step.bonus) or any(
        notebook.status != "passed" or len(notebook.to_mark) < len(notebook.written)
        for notebook in result.notebooks
    )
