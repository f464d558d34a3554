"""The results of grading code and notebooks: fixed lists of checks."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from .language import tr, tr_count, translatable

Status = Literal["passed", "failed", "not started", "not run", "postponed", "grader fault"]
OPEN: tuple[Status, ...] = ("not run", "postponed")  # there is no verdict
GRADER_FAULT = translatable("Could not check. The grader is at fault, not you.")
_UNCONFIRMED = translatable(
    "This test passed, but a second run could not confirm that. Your teacher decides."
)
POSTPONED = translatable("Not checked yet. This is slow, and uses a step that does not work.")


@dataclass
class Check:
    name: str  # of the test function
    title: str
    points: float
    status: Status = "not run"
    message: str = ""
    cause: str = ""
    repeats: str = ""  # the earlier check whose message explains this one too
    can_replay: bool = False
    is_follow_through: bool = False  # it passes only with a stand-in for an earlier step
    advice: str = ""  # the cause that the message names, if no edit was found
    repair: str = ""  # an edit that passes, for the teacher alone
    secret: str = ""  # why a hidden test failed, for the teacher alone
    part: float = 0  # of its points, that a failed check earns
    doubt: str = ""  # why its pass was not confirmed, for the teacher alone
    is_hidden: bool = False  # as a whole

    @property
    def score(self) -> float:
        return self.points if self.status == "passed" else self.part

    def call_into_doubt(self, why: str) -> None:
        """It earns nothing, unless the teacher decides otherwise."""
        self.status, self.part, self.is_follow_through = "failed", 0, False
        self.message, self.cause, self.doubt = tr(_UNCONFIRMED), _UNCONFIRMED, why

    def blame_grader(self, reason: str) -> None:
        self.status, self.message = "grader fault", f"{tr(GRADER_FAULT)}\n\n{reason}"

    @property
    def feedback(self) -> str:
        if self.repeats:
            same = tr("Same cause as in {check}.", check=self.repeats)
            return f"{self.message.splitlines()[0].rstrip(':')}\n{same}"
        return self.message


@dataclass
class StepResult:
    number: int
    title: str
    function: str
    bonus: bool
    checks: list[Check]
    waits_for: int | None = None  # an earlier step that fails, and that this one uses
    follows: list[int] = field(default_factory=list)  # the steps that the reference stood in for
    has_own_slip: bool = False  # it fails with the stand-ins too
    may_earn_more: bool = False  # at home, where there is no reference
    pictures: int = 0  # how many of the result's it has made

    @property
    def score(self) -> float:
        return total(check.score for check in self.checks)

    @property
    def points(self) -> float:
        return total(check.points for check in self.checks)

    @property
    def status(self) -> Status:
        return _worst(self.checks) if self.checks else "not run"

    @property
    def follow_through(self) -> float:
        return total(check.points for check in self.checks if check.is_follow_through)

    @property
    def carried(self) -> str:
        """What follow-through means for this step, if it has any."""
        if not self.follows:
            return ""
        return tr_count(
            "This step's points include {points} for tests that pass with a correct step {steps}.",
            "This step's points include {points} for tests that pass with correct steps {steps}.",
            len(self.follows),
            steps=", ".join(map(str, self.follows)),
            points=f"{self.follow_through:g}",
        )

    @property
    def is_postponed(self) -> bool:
        return any(check.status == "postponed" for check in self.checks)

    @property
    def heading(self) -> str:
        return tr("Bonus: {title}", title=self.title) if self.bonus else self.title

    @property
    def remark(self) -> str:
        if self.status == "grader fault":
            return tr("could not check")
        if self.follows:
            steps = ", ".join(map(str, self.follows))
            return tr_count(
                "follow-through: step {steps}",
                "follow-through: steps {steps}",
                len(self.follows),
                steps=steps,
            )
        if self.waits_for:
            return tr("fix step {step} first", step=self.waits_for)
        if not self.checks:
            return tr("only hidden tests")
        if self.status == "not started":
            return tr("not started")
        return tr("not run") if self.status in OPEN else ""


@dataclass
class CodeResult:
    assignment: str
    seed: int
    steps: list[StepResult]
    notes: list[str] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    unreadable_at: str = ""  # the place of a syntax error
    is_missing: bool = False  # the file
    hidden_points: float | None = None  # at home, if there are hidden tests
    rubric: dict[str, float] = field(default_factory=dict)  # for the teacher to mark

    @property
    def checks(self) -> list[Check]:
        return [check for step in self.steps for check in step.checks]

    @property
    def score(self) -> float:
        return total(step.score for step in self.steps)

    @property
    def max_score(self) -> float:
        return total(step.points for step in self.steps if not step.bonus)

    @property
    def bonus(self) -> float:
        return total(step.score for step in self.steps if step.bonus)

    @property
    def next_step(self) -> StepResult | None:
        to_do = [step for step in self.steps if step.status in ("failed", "not started")]
        return next((step for step in to_do if not step.waits_for), next(iter(to_do), None))

    @property
    def full_marks(self) -> bool:
        """Bonus included."""
        return all(step.status == "passed" for step in self.steps)

    @property
    def grader_fault(self) -> str:
        return grader_fault(self.checks)


@dataclass
class WrittenAnswer:
    name: str
    points: float
    text: str = ""  # empty if there is no answer to mark


@dataclass
class NotebookResult:
    name: str  # without .ipynb
    checks: list[Check]
    written: list[WrittenAnswer]
    problem: str = ""  # why it did not run
    notes: list[str] = field(default_factory=list)

    @property
    def score(self) -> float:
        """Without the written answers."""
        return total(check.score for check in self.checks)

    @property
    def max_score(self) -> float:
        return total(part.points for parts in (self.checks, self.written) for part in parts)

    @property
    def status(self) -> Status:
        return _worst(self.checks)

    @property
    def to_mark(self) -> list[WrittenAnswer]:
        return [answer for answer in self.written if answer.text and answer.points]


def grader_fault(checks: Iterable[Check]) -> str:
    return next((check.message for check in checks if check.status == "grader fault"), "")


def _worst(checks: list[Check]) -> Status:
    worst_first: list[Status] = ["grader fault", "failed", "not started", "postponed", "not run"]
    present = {check.status for check in checks}
    return next((status for status in worst_first if status in present), "passed")


def with_bonus(score: str, bonus: float) -> str:
    return tr("{score} + {bonus} bonus", score=score, bonus=f"{bonus:g}") if bonus else score


def total(points: Iterable[float]) -> float:
    """Rounded, so that 0.1 + 0.2 is 0.3."""
    return round(sum(points), 6)
