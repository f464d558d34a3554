"""Which marks are final, and how they are written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from grading.harness.text import counted
from grading.marks.mark import Mark

from .scales import Scale, percent_of, read_scale

_NOT_FINAL = {
    "missing": "handed in nothing (--missing-as-zero gives no points instead)",
    "refused": "the hand-in could not be read",
    "error": "the grader failed; run `celltower grade` again",
    "unfinished": "it has not been graded as things stand; run `celltower grade` with the download",
}


@dataclass(frozen=True)
class Policy:
    scale_name: str = "points"
    round_to: str | None = None
    missing_as_zero: bool = False

    def scale(self, maximum: float) -> Scale:
        return read_scale(self.scale_name, self.round_to, maximum)

    def is_final(self, mark: Mark) -> bool:
        is_zero = mark.status == "missing" and not (mark.doubts or mark.whereabouts)
        return mark.status == "graded" or (is_zero and self.missing_as_zero)

    def grade(self, mark: Mark, maximum: float | None = None) -> str | float:
        scale = self.scale(maximum or mark.max_score)
        return scale.grade(percent_of(mark.score, mark.max_score))

    def held_back(self, marks: Sequence[Mark]) -> list[str]:
        held = [f"{m.student}: no grade, {_reason(m)}." for m in marks if not self.is_final(m)]
        lost = (mark for mark in marks if self.is_final(mark) and mark.lateness.share == 1)
        return held + [f"{mark.student}: loses all marks. {mark.lateness.note}" for mark in lost]


@dataclass(frozen=True)
class Export:
    content: bytes
    summary: str
    remarks: Sequence[str] = ()
    written: Mapping[int, Mark] = field(default_factory=dict)  # by row


def _reason(mark: Mark) -> str:
    if mark.doubts and mark.status != "unfinished":
        return f"a mark of yours needs another look ({' '.join(mark.doubts).rstrip('.')})"
    if mark.status == "missing" and mark.whereabouts:
        return f"no hand-in was found, but {mark.whereabouts}"
    return _NOT_FINAL.get(mark.status) or f"{counted(mark.pending, 'answer')} still to be marked"
