"""What a platform's file, given for an export, knows that the record does not."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grading.folder import Folder
from grading.handins.download import OVERRIDE, Download
from grading.handins.lists.roster import Roster
from grading.harness.errors import UserError
from grading.marks.doubt import Doubt
from grading.marks.mark import Mark
from grading.record.adding.deliveries import add_download

_ABOUT_THE_HANDIN = "newer", "draft", "time", "rule"


def checked_against(out: Path, marks: Sequence[Mark], worksheet: Path) -> list[Mark]:
    """A mark is in doubt if the worksheet, given as a roster, would change it. Nothing is saved."""
    (trial := Folder(out)).take_typed()
    name, before = marks[0].assignment, trial.school
    roster = Roster.read(worksheet, before.assignments[name].deadline.zone)
    try:
        add_download(trial, name, Download(), roster, before)
    except UserError as error:
        raise UserError(f"{worksheet}: {str(error).removesuffix(OVERRIDE)}".strip()) from None
    after = {mark.student: mark for mark in trial.marks(name)}

    def checked(mark: Mark) -> Mark:
        new = None if mark.is_entered else after.get(mark.student)
        if not new or mark.status not in ("graded", "missing") or mark.doubts:
            return mark
        reasons = [doubt.text for doubt in new.doubts if doubt.kind in _ABOUT_THE_HANDIN]
        if (
            new.score != mark.score
            or new.handin.has_work != mark.handin.has_work
            or new.handin.refusal != mark.handin.refusal
        ):
            reasons.append("The worksheet knows more of their hand-in than the record.")
        if not reasons:
            return mark
        doubt = Doubt("newer", f"{' '.join(reasons)} Give it to `grade` as --roster.")
        return replace(
            mark, doubts=[doubt], status="review" if mark.status == "graded" else "missing"
        )

    return list(map(checked, marks))
