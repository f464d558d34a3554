"""Who needs the teacher's eye, and why."""

from grading.harness.text import some_of
from grading.marks.doubting import lacks_points
from grading.marks.mark import Mark
from grading.record.results import is_intact

_LOW_SHARE = 0.4


def reasons(mark: Mark) -> list[str]:
    """None of these holds a mark back. Doubts, and answers that wait, are listed elsewhere."""
    handin, result = mark.handin, mark.result
    found: list[str] = []
    if mark.status == "excused":
        return []
    if mark.status == "missing" and not mark.doubts:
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
    found += [f"{name} is flagged." for name in sorted(mark.flags)]
    if result and mark.status != "error":
        damaged = (n for n in result.notebooks if n.problem and f"{n.name}.ipynb" in handin.digests)
        found += [f"{notebook.name}: {notebook.problem.splitlines()[0]}" for notebook in damaged]
        marked = (notebook.name for notebook in result.notebooks if notebook.max_score)
        if absent := [name for name in marked if f"{name}.ipynb" not in handin.digests]:
            found.append(f"Notebooks that were not handed in: {', '.join(absent)}.")
        if handin.remarks.left_out and lacks_points(result):
            left_out = some_of(handin.remarks.left_out)
            found.append(f"Points are missing, and these were not graded: {left_out}.")
        if result.code.score - result.code.bonus < _LOW_SHARE * result.code.max_score:
            first = next(check for check in result.code.checks if check.status != "passed")
            step = next(step for step in result.code.steps if first in step.checks)
            problem = first.message.splitlines()[0].rstrip(":")
            found.append(f"Needs help with the code, from step {step.number} on: {problem}")
    return found
