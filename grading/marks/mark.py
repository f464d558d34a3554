"""A student's mark for one assignment, with all that it rests on."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Literal

from grading.handins.handin import Handin
from grading.handins.platforms.base import Recipient
from grading.harness.language import spoken
from grading.harness.scores import total
from grading.record.attempts import Attempt
from grading.record.deadline import Lateness
from grading.record.entries import CODE, Item
from grading.record.result import Result
from grading.record.verdicts import ItemMark
from grading.support.stamps import stamp

from .doubt import Doubt

# Only "graded" is final. "error" is a fault of the grader.
MarkStatus = Literal[
    "graded", "pending", "review", "unfinished", "missing", "refused", "error", "excused"
]


@dataclass
class Assessment:
    """What one attempt gives a student."""

    attempt: Attempt
    result_name: str
    result: Result | None
    lateness: Lateness
    items: dict[Item, ItemMark]

    @cached_property
    def earned(self) -> float:
        return total(item.score or 0 for item in self.items.values())

    @cached_property
    def max_score(self) -> float:
        return total(item.maximum or 0 for item in self.items.values())

    @cached_property
    def pending(self) -> int:
        return sum(item.score is None and item.maximum is not None for item in self.items.values())

    @property
    def penalty(self) -> float:
        """A share of all marks earned, the teacher's too."""
        return round(self.earned * self.lateness.share, 2)

    @property
    def score(self) -> float:
        return max(0, total([self.earned, -self.penalty]))

    @property
    def at_most(self) -> float:
        """What it may come to, once the teacher has marked all that is open."""
        code, items = self.items.get(CODE), self.items.values()
        if not self.result and not (code and code.is_by_teacher and not code.doubt):
            return inf
        scores = ((i.automatic if i.own.work != i.work else i.score, i.maximum) for i in items)
        most = total(maximum or 0 if score is None else score for score, maximum in scores)
        return round(most * (1 - self.lateness.share), 6)


@dataclass(frozen=True, eq=False, repr=False)
class Mark:
    assignment: str
    recipient: Recipient
    partners: list[str]
    counted: Assessment  # of the attempt that counts
    status: MarkStatus
    doubts: list[Doubt]  # the open ones
    flags: set[str]  # the formgrader's notebooks that the teacher has flagged
    warnings: list[str]  # for the teacher
    is_entered: bool  # from a table: there is nothing to hand in
    scale: str = ""  # on which `score` is a grade, if it is no points
    earlier_finals: tuple[tuple[float, float], ...] = ()  # each a score and its maximum

    def __repr__(self) -> str:
        return f"Mark({self.assignment} {self.student}: {self.out_of}, {self.status})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mark) and self._brief == other._brief

    def __hash__(self) -> int:
        return hash(self._brief)

    @property
    def _brief(self) -> object:
        numbers = self.score, self.max_score, self.late_penalty, self.pending
        return self.assignment, self.student, self.name, self.email, numbers, self.status

    @property
    def student(self) -> str:
        return self.recipient.student

    @property
    def name(self) -> str:
        return self.recipient.name

    @property
    def email(self) -> str:
        return self.recipient.identity.email

    @property
    def score(self) -> float:
        """After the late penalty. A bonus can lift it above `max_score`."""
        return self.counted.score

    @property
    def max_score(self) -> float:
        return self.counted.max_score

    @property
    def late_penalty(self) -> float:
        return self.counted.penalty

    @property
    def pending(self) -> int:
        """How many answers are still to be marked."""
        return self.counted.pending

    @property
    def handin(self) -> Handin:
        return self.counted.attempt.handin

    @property
    def result(self) -> Result | None:
        return self.counted.result

    @property
    def lateness(self) -> Lateness:
        return self.counted.lateness

    @property
    def items(self) -> dict[Item, ItemMark]:
        return self.counted.items

    @property
    def code(self) -> ItemMark:
        return self.items[CODE]

    @property
    def item_doubts(self) -> dict[Item, str]:
        return {doubt.item: doubt.text for doubt in self.doubts if doubt.item is not None}

    def cells(self, notebook: str) -> dict[str, ItemMark]:
        return {item.cell: each for item, each in self.items.items() if item.notebook == notebook}

    def score_in(self, notebook: str) -> float:
        return total(cell.score or 0 for cell in self.cells(notebook).values())

    @property
    def notebooks_score(self) -> float:
        return total(each.score or 0 for item, each in self.items.items() if item != CODE)

    @property
    def code_bonus(self) -> float:
        """Before the late penalty."""
        if self.result and not self.code.is_by_teacher:
            return self.result.code.bonus
        return max(0, total([self.code.score or 0, -(self.code.maximum or 0)]))

    @property
    def bonus(self) -> float:
        """The part of `score` that is shown apart."""
        return round(self.code_bonus * (1 - self.lateness.share), 2)

    @property
    def out_of(self) -> str:
        bonus = f" (of which {self.bonus:g} bonus)" if self.bonus else ""
        return f"{self.score:g}/{self.max_score:g}{bonus}"

    @property
    def notes(self) -> list[str]:
        """For the student, in their language."""
        late = " ".join(map(spoken, self.lateness.sentences)) or self.lateness.note
        notes = [spoken(note) for note in (self.handin.refusal, *self.handin.remarks.notes) if note]
        return [*notes, late] if late else notes

    @cached_property
    def stamp(self) -> str:
        """Of all that a page or the gradebook shows of the mark."""
        counted, result = self.counted, self.result
        return stamp(
            (self._brief, self.recipient, self.partners),
            (self.doubts, sorted(self.flags), self.warnings),
            (replace(self.handin, files={}), self.handin.is_kept, self.lateness),
            result and (counted.result_name, result.score, result.grader_fault),
            [each for each in self.items.values() if each.scores or each.comments],
            [(item, each.maximum, each.automatic) for item, each in self.items.items()],
            self.code.subject,
        )
