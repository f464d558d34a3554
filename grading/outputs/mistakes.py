"""What went wrong in a class, so that the teacher knows what to explain."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from grading.harness.scores import Check, CodeResult, StepResult
from grading.harness.text import counted
from grading.marks.mark import Mark

from .notebooks import Exercises, title_of

_HIDDEN = "It fails with correct earlier steps too"


@dataclass
class Trouble:
    """How a class did in one step or notebook."""

    title: str
    failed: int = 0  # by a fault of its own
    not_started: int = 0
    commonest: str = ""  # the check that most often failed first
    blocked: int = 0  # by an earlier step, or by a file that does not load


@dataclass
class SharedMistake:
    place: str
    example: Check
    students: list[Mark] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)  # one for each student


def troubles(marks: Sequence[Mark], exercises: Exercises) -> list[Trouble]:
    """Most failures first."""
    found: dict[str, Trouble] = {}
    firsts: dict[str, list[str]] = {}

    def count(title: str, fault: str, is_blocked: bool, is_done: bool) -> None:
        trouble = found.setdefault(title, Trouble(title))
        if fault:
            trouble.failed += 1
            (seen := firsts.setdefault(title, [])).append(fault)
            trouble.commonest = max(dict.fromkeys(seen), key=seen.count)
        elif is_blocked:
            trouble.blocked += 1
        elif not is_done:
            trouble.not_started += 1

    for result in (mark.result for mark in marks if mark.result):
        for step in result.code.steps:
            fault = _own_fault(result.code, step)
            is_blocked = step.status == "failed" or bool(step.waits_for)
            own = fault.title if fault else _HIDDEN if step.has_own_slip else ""
            count(_title(step), own, is_blocked, step.status == "passed")
        for notebook in result.notebooks:
            failed = (check for check in notebook.checks if check.status == "failed")
            first = next((title_of(exercises, notebook.name, c.name) for c in failed), "")
            title = f"Notebook {title_of(exercises, notebook.name)}"
            count(title, first, False, notebook.status == "passed")
    return sorted(found.values(), key=lambda trouble: -trouble.failed)


def shared_mistakes(marks: Sequence[Mark]) -> list[SharedMistake]:
    """Students whose code fails in the same place for the same cause, the most first."""
    found: dict[tuple[str, ...], SharedMistake] = {}
    for mark in marks:
        code = mark.result.code if mark.result else CodeResult("", 0, [])
        faults = [(_title(s), fault) for s in code.steps if (fault := _own_fault(code, s))]
        if _never_loads(code):
            faults = [("The file does not load", code.checks[0])]
        for place, check in faults:
            key = place, *(re.sub(r"\d+", "", each) for each in (check.cause, check.advice))
            shared = found.setdefault(key, SharedMistake(place, check))
            shared.students.append(mark)
            shared.checks.append(check)
    return sorted(found.values(), key=lambda mistake: (-len(mistake.students), mistake.place))


def follow_through(mark: Mark) -> list[str]:
    """What the runs with stand-ins showed."""
    lines = []
    for step in mark.result.code.steps if mark.result else ():
        if step.follows:
            earlier = " and ".join(f"step {number}" for number in step.follows)
            points = counted(step.follow_through, "point")
            lines.append(f"Step {step.number} earns {points} with the reference's {earlier}.")
        if step.has_own_slip:
            lines.append(f"Step {step.number} has a slip of its own, behind the earlier one.")
    return lines


def _own_fault(code: CodeResult, step: StepResult) -> Check | None:
    if step.waits_for or _never_loads(code):
        return None
    return next((c for c in step.checks if c.status == "failed" and not c.repeats), None)


def _never_loads(code: CodeResult) -> bool:
    """Then every check has the very same message, which names no call."""
    outcomes = {(check.status, check.message) for check in code.checks}
    return len(code.steps) > 1 and len(outcomes) == 1 and outcomes.pop()[0] == "failed"


def _title(step: StepResult) -> str:
    return f"{step.number} {step.heading}"
