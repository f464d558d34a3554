"""One item of one student's work: what the teacher has said about it, and how they say more."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from grading.handins.handin import Handin
from grading.support.files import digest

from .entries import CODE, Comment, Item, Key, Line, Score, Verdict
from .line_comments import as_text, from_text, trimmed
from .result import Result

Kind = TypeVar("Kind", bound=Verdict)


@dataclass(frozen=True)
class Subject:
    """Whose hand-in the teacher has in front of them."""

    assignment: str
    who: Key
    handin: str = ""
    author: Key = ""
    is_shared: bool = True  # a verdict is for all whose hand-in this is, as for someone alone


@dataclass
class ItemMark:
    subject: Subject
    item: Item
    maximum: float | None  # None if it takes only a comment
    work: str = ""
    automatic: float | None = 0  # None waits for the teacher
    scores: list[Score] = field(default_factory=list)  # those that stand. Two are a conflict.
    comments: list[Comment] = field(default_factory=list)  # with their lines as they are now

    @property
    def own(self) -> Score:
        return self.scores[-1] if self.scores else _NO_SCORE

    @property
    def is_by_teacher(self) -> bool:
        return self.own.is_mark

    @property
    def score(self) -> float | None:
        base = self.automatic if self.own.score is None else self.own.score
        return None if base is None else base + (self.own.extra or 0)

    @property
    def remarks(self) -> list[Comment]:
        return [comment for comment in self.comments if not comment.line]

    @property
    def remark(self) -> str:
        return "\n".join(dict.fromkeys(each.text for each in self.remarks if each.text))

    @property
    def line_comments(self) -> list[tuple[Line, str]]:
        found = dict.fromkeys((c.line, c.text) for c in self.comments if c.line and c.text)
        return sorted(found, key=lambda pair: (pair[0].file, pair[0].number))

    @property
    def text(self) -> str:
        """All the comments, as the gradebook holds them."""
        ordered = sorted(
            self.comments, key=lambda c: (c.line.file, c.line.number) if c.line else ()
        )
        is_code = self.item == CODE  # only its text is read back with lines
        texts = (
            as_text(c.line, c.text) if c.line or is_code else c.text for c in ordered if c.text
        )
        return "\n".join(dict.fromkeys(texts))

    @property
    def conflict(self) -> str:
        if len(given := dict.fromkeys(map(shown, self.scores))) > 1:
            marks = " and ".join(each or "the automatic mark" for each in given)
            return f"You gave {marks}, in two places. Choose one."
        edits = {(old, c.text) for c in self.comments if c.work == self.work for old in c.replaces}
        is_torn = len(edits) > len({old for old, _ in edits})
        if len({each.text for each in self.remarks}) > 1 or is_torn:
            return "You wrote two versions of a comment, in two places. Choose one."
        return ""

    @property
    def doubt(self) -> str:
        """Why the teacher must look again, if they must."""
        if not (self.scores or self.comments):
            return ""
        own, maximum = self.own, self.maximum or 0
        if conflict := self.conflict:
            return conflict
        if self.is_by_teacher and own.maximum != maximum:
            return (
                f"You gave {shown(own)} out of {own.maximum:g}, and it is now out of {maximum:g}."
            )
        if self.is_by_teacher and own.work != self.work:
            return f"You gave {shown(own)}, and the work has changed since."
        if any(comment.text and comment.work != self.work for comment in self.comments):
            return "You commented on this, and the work has changed since."
        return ""

    def scored(
        self,
        score: float | None,
        extra: float | None = None,
        met: tuple[tuple[str, bool], ...] = (),
    ) -> Score:
        return Score(score, extra or None, self.maximum or 0, met, **self._about(self.scores))

    def commented(self, text: str, line: Line | None, replaced: Sequence[Comment]) -> Comment:
        return Comment(text.strip() if line else trimmed(text), line, **self._about(replaced))

    def rewritten(self, text: str) -> list[Comment]:
        """What it takes for `text` to be all the comments. Those that it keeps are not touched."""
        remark, wanted = from_text(text)
        new = [self.commented(remark, None, self.remarks)] if remark != self.remark else []
        standing = [each for each in self.comments if each.line and each.text]
        gone = [each for each in standing if (each.line, each.text) not in wanted]
        for line, comment in dict.fromkeys(wanted):
            if not any((each.line, each.text) == (line, comment) for each in standing):
                new.append(self.commented(comment, line, [c for c in gone if c.line == line]))
                gone = [each for each in gone if each.line != line]
        return new + [self.commented("", each.line, [each]) for each in gone]

    def confirmed(self) -> list[Verdict]:
        """The mark and the comments as they are shown, for the work as it is now."""
        if not self.doubt:
            return []
        new: list[Verdict] = (
            [self.scored(self.own.score, self.own.extra, self.own.met)] if self.scores else []
        )
        for line in dict.fromkeys(each.line for each in self.comments):
            replaced = [each for each in self.comments if each.line == line]
            if len(replaced) > 1 or replaced[0].work != self.work:
                texts = dict.fromkeys(each.text for each in replaced if each.text)
                new.append(self.commented((" " if line else "\n").join(texts), line, replaced))
        return new

    def for_all(self, is_shared: bool) -> "ItemMark":
        """Its next verdicts are meant for everyone whose hand-in this is."""
        subject = replace(self.subject, is_shared=self.subject.is_shared or is_shared)
        return replace(self, subject=subject)

    def _about(self, replaced: Sequence[Verdict]) -> dict[str, Any]:
        replaces = tuple(each.id for each in replaced)
        return vars(self.subject) | {"item": self.item, "work": self.work, "replaces": replaces}


_NO_SCORE = Score(who="", item=CODE)


def shown(own: Score) -> str:
    score = "" if own.score is None else f"{own.score:g}"
    return f"{score or 'automatic'} + {own.extra:g}" if own.extra else score


def standing(verdicts: Sequence[Kind], work: str) -> list[Kind]:
    """Those that nothing replaces. One about this very work outlasts any about other work."""
    by_any = {old for each in verdicts for old in each.replaces}
    here = {old for each in verdicts if each.work == work for old in each.replaces}
    return [each for each in verdicts if each.id not in (here if each.work == work else by_any)]


def work_digests(items: Iterable[Item], handin: Handin, result: Result | None) -> dict[Item, str]:
    """For each item, a digest of the student's work that a mark or comment on it is about."""
    # With a picture, the text alone does not tell whether the answer has changed.
    written = {
        Item(notebook.name, answer.name): digest(answer.text.encode())
        for notebook in (result.notebooks if result else [])
        for answer in notebook.written
        if "![" not in answer.text
    }
    code = sorted(each for name, each in handin.digests.items() if not name.endswith(".ipynb"))
    of_code = digest("".join(code).encode()) if code[1:] else "".join(code)
    files = {
        item: of_code if item == CODE else handin.digests.get(f"{item.notebook}.ipynb")
        for item in items
    }
    return {item: written.get(item, file)[:12] for item, file in files.items() if file}
