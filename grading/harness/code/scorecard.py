"""Enters the outcomes of tests in the manifest's list of checks."""

import re
import traceback

from ..answer import Mistake, NotStarted
from ..course import Assignment
from ..errors import UserError
from ..report.results import GRADER_FAULT, Check, CodeResult, Status, StepResult
from ..text import printable, shorten
from .student import Student


class Scorecard:
    def __init__(self, assignment: Assignment, seed: int) -> None:
        self._assignment = assignment
        steps = []
        for step in assignment.steps:
            checks = [Check(name, name, points) for name, points in step.tests.items()]
            steps.append(StepResult(step.number, step.title, step.function, step.bonus, checks))
        self.result = CodeResult(assignment.name, seed, steps)

    def find(self, test: str) -> tuple[StepResult, Check]:
        for step in self.result.steps:
            for check in step.checks:
                if check.name == test:
                    return step, check
        raise UserError(
            f"{test} has no points. Add it to a step in "
            f"assignments/{self._assignment.name}/assignment.toml."
        )

    def enter(self, test: str, error: BaseException | None) -> tuple[StepResult, Check]:
        """A test with parameters is entered several times, and its first failure stands."""
        step, check = self.find(test)
        if check.status in ("not run", "passed"):
            check.status, check.message = _verdict(error)
            check.cause = error.cause if isinstance(error, Mistake) else check.message
        if isinstance(error, NotStarted):
            others = (other for other in self.result.steps if other is not step)
            step.waits_for = next((o.number for o in others if o.function == error.function), None)
        return step, check

    def finish(self, student: Student) -> CodeResult:
        """Trace failures to their causes, so that each cause is explained once."""
        explained: dict[str, str] = {}
        broken: list[StepResult] = []
        for step in self.result.steps:
            for check in step.checks:
                if check.status == "failed":
                    check.repeats = explained.get(check.cause, "")
                    explained.setdefault(check.cause, f'step {step.number}, "{check.title}"')
            if step.status == "failed":
                used = student.used_by(step.function)
                step.waits_for = next((b.number for b in broken if b.function in used), None)
                broken.append(step)
        self.result.notes = student.notes()
        self.result.pictures = student.pictures
        return self.result


def _verdict(error: BaseException | None) -> tuple[Status, str]:
    if error is None:
        return "passed", ""
    if isinstance(error, NotStarted):
        return "not started", f"Not started. {error}"
    if isinstance(error, Mistake):
        return "failed", str(error)
    if isinstance(error, AssertionError):  # a plain `assert` in a test
        message = re.split(r"\n *\+ +(?:where|and) ", str(error))[0]  # the rest is our inside
        return "failed", printable(shorten(message, 2000)) or "The test's condition is not met."
    details = "".join(traceback.format_exception(error, limit=-2, chain=False))
    return "grader fault", f"{GRADER_FAULT}\n\n{details}"
