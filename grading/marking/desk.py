"""The output folder, as the marking page reads and changes it."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar

from grading.classroom.settling import chosen, settle
from grading.classroom.updating import update, write_gradebook
from grading.folder import changing
from grading.harness.errors import UserError
from grading.harness.scores import total
from grading.marks.mark import Mark
from grading.outputs import outdated
from grading.record.entries import CODE, Comment, Item, Line, Score, Verdict
from grading.record.format import item_named
from grading.record.layout import GRADEBOOK, TOLD, Layout, locked
from grading.record.verdicts import ItemMark

_MAX_CHARACTERS = 20_000  # of a comment
Kind = TypeVar("Kind", Score, Comment)


@dataclass(frozen=True)
class Typed:
    assignment: str
    student: str
    cell: str  # the item's name
    field: Literal["score", "remark", "line"]
    value: str  # as typed. An empty score goes back to the automatic one.
    # What the teacher had in front of them. If a run has changed that since, they are asked again.
    maximum: float
    work: str
    handin: str | None = None
    line: Line | None = None
    token: str = ""  # the page's own name for the change, so that sending it twice does no harm
    replaces: list[str] | None = None  # ids or tokens. None replaces whatever there is.
    is_shared: bool = False  # the same goes to the whole group
    met: list[tuple[str, bool]] | None = None  # the rubric's criteria, which gave the score

    @property
    def item(self) -> Item:
        return item_named(self.cell)


class Desk:
    """The folder is locked only while it is written, so `grade` and `export` work meanwhile."""

    def __init__(self, out: Path) -> None:
        with changing(out) as self.folder:
            update(self.folder)
        self.notices = [*self.folder.notices, *self.folder.losses()]
        self._seen = self._others_files()

    def refresh(self) -> None:
        self.folder.refresh()
        if self._others_files() != self._seen:  # a run has ended, or something was typed
            self.folder.recompute()
            with suppress(UserError), locked(self.folder.out):
                self._write_gradebook()

    def limit(self, assignment: str, cell: ItemMark) -> float:
        """The most that the teacher can give."""
        bonus = self.folder.school.assignments[assignment].setup.bonus
        return total([cell.maximum or 0, bonus if cell.item == CODE else 0])

    def save(self, changes: list[Typed]) -> list[str]:
        """Return what could not be taken, and why. All the rest is in the ledger."""
        folder, refused = self.folder, []
        self.refresh()
        with locked(folder.out):
            folder.refresh()
            try:
                for change in changes:
                    try:
                        self._add(change)
                    except ValueError as error:
                        refused.append(f"{change.student}: {error}")
                if not folder.pending:
                    return refused
                named = sorted({(change.assignment, change.student) for change in changes})
                marks = [mark for each in named for mark in self.team(*each)]
                for name in {mark.assignment for mark in marks}:
                    students = {mark.student for mark in marks if mark.assignment == name}
                    outdated.flag(Layout(folder.out, name), students)
                folder.save()
            finally:
                folder.discard()  # what could not be stored must not show as if it were
            with suppress(UserError):  # the ledger has it, and the gradebook follows with the pages
                self._write_gradebook(marks)
        return refused

    def settle(self, names: list[str]) -> None:
        with locked(self.folder.out):
            self.folder.refresh()
            settle(self.folder, chosen(self.folder, names))
            update(self.folder)
            self._seen = self._others_files()

    def write_pages(self) -> None:
        with locked(self.folder.out):
            self.folder.refresh()
            update(self.folder)
            self._seen = self._others_files()

    def _write_gradebook(self, marks: Sequence[Mark] | None = None) -> None:
        write_gradebook(self.folder, marks)
        self._seen = self._others_files()

    def _others_files(self) -> list[int]:
        paths = (self.folder.out / name for name in (GRADEBOOK, TOLD))
        return [path.stat().st_mtime_ns for path in paths if path.exists()]

    def mark(self, assignment: str, student: str) -> Mark | None:
        coursework = self.folder.school.assignments.get(assignment)
        if not coursework or student not in coursework.students:
            return None
        return self.folder.scoring(assignment).mark(coursework.students[student])

    def team(self, assignment: str, student: str) -> list[Mark]:
        """Their mark, and those of their partners."""
        own = self.mark(assignment, student)
        marks = [own, *(self.mark(assignment, each) for each in own.partners)] if own else []
        return list(filter(None, marks))

    def _add(self, change: Typed) -> None:
        mark = self.mark(change.assignment, change.student)
        if not mark or change.item not in mark.items:
            raise ValueError(
                f"{change.value!r} was not saved: the student or the question is gone."
            )
        if len(change.value) > _MAX_CHARACTERS:
            raise ValueError(f"A comment of over {_MAX_CHARACTERS} characters was not saved.")
        known = self.folder.school.assignments[change.assignment].all(Verdict)
        if change.token and any(each.id.endswith(f"-{change.token}") for each in known):
            return
        now = mark.items[change.item].for_all(change.is_shared)
        handin = now.subject.handin if change.handin is None else change.handin
        subject = replace(now.subject, handin=handin)
        seen = replace(now, subject=subject, work=change.work, maximum=change.maximum)
        text = change.value.encode("utf-8", "replace").decode()
        new: Sequence[Verdict]
        if change.field == "score":
            score, most = _read_score(text, self.limit(change.assignment, now)), now.maximum or 0
            # The formgrader would cut a mark above the maximum, but it keeps extra credit.
            extra = total([score, -most]) if score is not None and score > most else None
            seen.scores = _replaced(change, known, Score, now.scores)
            new = [seen.scored(most if extra else score, extra, tuple(change.met or ()))]
            is_torn = replace(now, scores=[]).conflict and change.replaces is not None
            if change.work == now.work and not is_torn:  # it confirms the comments
                new = [*new, *(each for each in now.confirmed() if isinstance(each, Comment))]
        else:
            line = change.line if change.field == "line" else None
            here = [each for each in now.comments if each.line == line]
            text = " ".join(text.splitlines()) if line else text
            new = [seen.commented(text, line, _replaced(change, known, Comment, here))]
        self.folder.add(new, change.token if re.fullmatch(r"[0-9a-f]{8,32}", change.token) else "")


def _replaced(change: Typed, known: list[Verdict], kind: type[Kind], now: list[Kind]) -> list[Kind]:
    if change.replaces is None:
        return now
    names = set(change.replaces)
    own = (each for each in known if isinstance(each, kind) and each.item == change.item)
    return [each for each in own if each.id in names or each.id.partition("-")[2] in names]


def _read_score(text: str, most: float) -> float | None:
    if not (text := text.strip()):
        return None
    is_number = re.fullmatch(r"\d+(?:[.,]\d{1,2})?|[.,]\d{1,2}", text, re.ASCII)
    score = float(text.replace(",", ".")) if is_number else math.inf
    if score > most:
        raise ValueError(
            f"{text!r} was not saved: a mark is a number from 0 to {most:g}, like 0,5."
        )
    return score
