"""Enters the outcomes of tests in the manifest's list of checks."""

import traceback

from ..answer import Mistake, NotStarted
from ..course import Assignment
from ..diagnosis.findings import surprises
from ..errors import UserError
from ..execution.session import Postponed
from ..execution.student import Student
from ..language import tr
from ..scores import GRADER_FAULT, POSTPONED, Check, CodeResult, Status, StepResult
from ..source.file import MISSING, SyntaxMistake


class Scorecard:
    def __init__(self, assignment: Assignment, seed: int) -> None:
        self._assignment = assignment
        steps = []
        for step in assignment.steps:
            checks = [Check(name, name, points) for name, points in step.tests.items()]
            steps.append(
                StepResult(step.number, step.spoken_title, step.function, step.bonus, checks)
            )
        self.mistakes: dict[str, Mistake] = {}  # by test
        self.slow: set[str] = set()  # tests that share costly fixtures
        self.result = CodeResult(
            assignment.name,
            seed,
            steps,
            hidden_points=assignment.hidden_points,
            rubric=dict(assignment.rubric),
        )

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
            if isinstance(error, Mistake) and check.status == "failed":
                self.mistakes[test], check.can_replay = error, error.call is not None
                check.part = round(error.share * check.points, 6)
        if isinstance(error, NotStarted):
            others = (other for other in self.result.steps if other is not step)
            step.waits_for = next((o.number for o in others if o.function == error.function), None)
        return step, check

    def revise(self, check: Check, mistake: Mistake) -> None:
        self.mistakes[check.name] = mistake
        check.message, check.cause, check.repair = str(mistake), mistake.cause, mistake.repair
        check.advice = "" if mistake.repair else mistake.advice.partition("\n\n")[0]

    def carry(self, check: Check) -> None:
        """It earns its points as follow-through."""
        self.mistakes.pop(check.name, None)
        check.status, check.is_follow_through = "passed", True
        check.message, check.cause, check.can_replay = "", "", False

    def blocker(self, step: StepResult, student: Student) -> StepResult | None:
        """The first of the earlier steps that fails, and that this one uses."""
        used, earlier = student.used_by(step.function), self.result.steps[: step.number - 1]
        return next((s for s in earlier if s.status == "failed" and s.function in used), None)

    def finish(self, student: Student) -> CodeResult:
        """Trace failures to their causes, so that each cause is explained once."""
        steps, first = self.result.steps, None
        if isinstance(unusable := student.unusable, SyntaxMistake):
            self.result.unreadable_at = unusable.place
            first = next(
                (s for s in steps if s.function == unusable.function and s.status == "failed"), None
            )
        self.result.is_missing = bool(unusable and unusable.cause == MISSING)
        unreadable = list(student.source.main.unreadable.values()) if student.source else []
        if unreadable:
            self.result.unreadable_at = unreadable[0].place
        explained: dict[str, str] = {}
        for step in sorted(steps, key=lambda step: step is not first):
            for check in step.checks:
                if check.status == "failed":
                    check.repeats = explained.get(check.cause, "")
                    place = tr('step {number}, "{title}"', number=step.number, title=check.title)
                    explained.setdefault(check.cause, place)
            if step.status == "failed" or step.is_postponed:
                blocker = first if step is not first and first else self.blocker(step, student)
                step.waits_for = blocker.number if blocker else None
        shown = {check.message for check in self.result.checks}
        self.result.notes = [str(mistake) for mistake in unreadable if str(mistake) not in shown]
        self.result.notes += student.notes() + surprises(student, self.mistakes.values())
        self.result.pictures = student.pictures
        return self.result


def _verdict(error: BaseException | None) -> tuple[Status, str]:
    if error is None:
        return "passed", ""
    if isinstance(error, Postponed):
        return "postponed", tr(POSTPONED)
    if isinstance(error, NotStarted):
        return "not started", tr("Not started. {reason}", reason=error)
    if isinstance(error, AssertionError):
        return "failed", str(error)
    details = "".join(traceback.format_exception(error, limit=-2, chain=False))
    return "grader fault", f"{tr(GRADER_FAULT)}\n\n{details}"
