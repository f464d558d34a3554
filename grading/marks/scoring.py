"""Each student's mark, and whether it is final."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from grading.handins.handin import Handin
from grading.handins.platforms.base import Recipient
from grading.harness.notebooks.cells import Cell
from grading.harness.scores import CodeResult, total
from grading.record.attempts import Attempt
from grading.record.coursework import Coursework, Student
from grading.record.entries import CODE, Change, Comment, Flag, Item, Score, Setup, Verdict
from grading.record.line_comments import followed
from grading.record.results import Results, is_intact
from grading.record.verdicts import ItemMark, Kind, Subject, standing, work_digests

from .doubt import Doubt
from .doubting import Doubting
from .mark import Assessment, Mark, MarkStatus


class Scoring:
    def __init__(self, coursework: Coursework, results: Results, hold: str = "") -> None:
        """`hold` says why no mark can be final, if none can."""
        self.coursework, self.results, self._hold = coursework, results, hold
        self._shared = defaultdict(list)
        works = {key: _works(each) for each in coursework.students.values() for key in each.keys}
        for verdict in coursework.all(Verdict):
            # A comment stays with its work, also if whoever got it has no share in that after all.
            is_stray = verdict.handin not in works.get(verdict.who, ())
            if verdict.is_shared or (is_stray and isinstance(verdict, Comment)):
                self._shared[verdict.author].append(verdict)
        self.doubting = Doubting(coursework)
        self.notebooks = self._notebooks()
        self.maxima = {
            Item(notebook, cell.name): cell.points
            for notebook, cells in self.notebooks.items()
            for cell in cells
            if cell.role != "given"
        } | {CODE: coursework.setup.points or 0}

    def marks(self) -> list[Mark]:
        return list(map(self.mark, self.coursework.students.values()))

    def to_grade(self) -> dict[str, Handin]:
        """By work. An earlier attempt too, where lateness may have made it the better one."""
        handins = []
        for student in self.coursework.students.values():
            attempts = [attempt.handin for attempt in student.standing]
            is_late = attempts[1:] and self.coursework.lateness(student, attempts[-1]).share
            handins += attempts if is_late else [each.handin for each in self._rivals(student)]
        handins.sort(key=lambda handin: handin.is_kept)  # format 1 kept no files
        return {handin.work: handin for handin in handins if handin.has_work}

    @cached_property
    def is_finished(self) -> bool:
        """Whether all that counts and can be graded is."""
        students = self.coursework.students.values()
        handins = (attempt.handin for student in students for attempt in self._rivals(student))
        return not any(
            each.has_work and not self.results.of(self.coursework, each)[1] and is_intact(each)
            for each in handins
        )

    def mark(self, student: Student) -> Mark:
        rivals = [self.assess(student, attempt) for attempt in self._rivals(student)]
        counted = max(reversed(rivals), key=lambda each: each.at_most) if rivals[1:] else rivals[0]
        handin, setup = counted.attempt.handin, self.coursework.setup
        doubts = self.doubting.open_doubts(student, counted)
        status = "review" if setup.is_entered and doubts else _status(counted, doubts)
        has_result = counted.result and counted.result.max_score == counted.max_score
        if self._hold or not self.is_finished or (handin.has_work and not has_result):
            status = "unfinished"
        if student.is_excused and not self._hold:
            status = "review" if doubts else "excused"
        warnings = [self._hold, *handin.remarks.warnings, *student.warnings]
        warnings += self._loss(student, counted)
        warnings += [counted.lateness.note] if counted.lateness.needs_review else []
        warnings = [each for each in warnings if not any(each in doubt.text for doubt in doubts)]
        flags = {(flag.who, flag.notebook): flag.is_set for flag in student.all(Flag)}
        return Mark(
            assignment=self.coursework.name,
            recipient=_recipient(student, counted.attempt, self.coursework.name),
            partners=student.partners,
            counted=counted,
            status=status,
            doubts=doubts,
            flags={notebook for (_, notebook), is_set in flags.items() if is_set},
            warnings=list(filter(None, dict.fromkeys(warnings))),
            is_entered=setup.is_entered,
            scale=setup.scale,
            earlier_finals=tuple(_finals(student)),
        )

    def assess(self, student: Student, attempt: Attempt) -> Assessment:
        handin = attempt.handin
        name, result = self.results.of(self.coursework, handin) if handin.has_work else ("", None)
        automatic = result.item_scores if result else {}
        works = work_digests(self.maxima, handin, result)
        is_author = any(account.key == attempt.author for account in student.person.accounts)
        who = attempt.author if is_author else student.account.key
        about = attempt.work if handin.digests else ""
        subject = Subject(self.coursework.name, who, about, attempt.author, not student.partners)
        items = {
            item: ItemMark(subject, item, maximum, works.get(item, ""), automatic.get(item, 0))
            for item, maximum in self.maxima.items()
        }
        known = _works(student)
        own = [verdict for verdict in student.all(Verdict) if verdict.handin in known]
        shared = [v for key in student.team_keys for v in self._shared.get(key, [])]
        for item in {verdict.item for verdict in (*own, *shared)} & items.keys():
            _fill(items[item], own, shared, student, handin)
        if result and result.code.rubric:
            code = items[CODE]
            code.scores = [_by_rubric(each, result.code, code.maximum) for each in code.scores]
        return Assessment(attempt, name, result, self.coursework.lateness(student, handin), items)

    def _rivals(self, student: Student) -> list[Attempt]:
        """Those that may count."""
        if not (attempts := student.standing):
            empty = [each.handin for each in student.sent if not each.work]
            return [Attempt([Handin(missing=True), *empty][-1], student.id)]
        return attempts if self.coursework.options.get("attempt") == "best" else attempts[-1:]

    def _loss(self, student: Student, counted: Assessment) -> list[str]:
        is_newest = self.coursework.options.get("attempt") != "best"
        if not (is_newest and counted.result and counted.lateness.share):
            return []
        earlier = (self.assess(student, attempt) for attempt in student.standing[:-1])
        best = max((each.score for each in earlier if each.result), default=0)
        if best <= counted.score:
            return []
        return [
            f"The newest hand-in is late and gives {counted.score:g}, where an earlier one gave "
            f"{best:g}. With `--attempt best`, each student's best counts."
        ]

    def _notebooks(self) -> dict[str, list[Cell]]:
        """A cell that is gone stays, at no points, while it has a verdict."""
        verdicts = self.coursework.all(Verdict)
        replaced = {old for verdict in verdicts for old in verdict.replaces}
        marked = {v.item for v in verdicts if v.id not in replaced and _says_something(v)}
        cells = {name: [*each] for name, each in self.coursework.setup.notebooks.items()}
        marked -= {Item(notebook, cell.name) for notebook in cells for cell in cells[notebook]}
        for setup in reversed(self.coursework.all(Setup)) if marked - {CODE} else ():
            for notebook, old in setup.notebooks.items():
                for cell in (cell for cell in old if Item(notebook, cell.name) in marked):
                    marked.remove(Item(notebook, cell.name))
                    cells.setdefault(notebook, []).append(replace(cell, points=cell.points and 0))
        return cells


def _by_rubric(given: Score, code: CodeResult, maximum: float | None) -> Score:
    """With today's points. Under a rubric that asks for more than was judged, it stays."""
    met = dict(given.met)
    if not code.rubric.keys() <= met.keys():
        return given
    earned = total([code.score, *(points for name, points in code.rubric.items() if met[name])])
    return replace(given, score=earned, extra=None, maximum=maximum or 0)


def _says_something(verdict: Verdict) -> bool:
    if isinstance(verdict, Score):
        return verdict.is_mark
    return isinstance(verdict, Comment) and bool(verdict.text)


def _finals(student: Student) -> Iterator[tuple[float, float]]:
    for change in student.all(Change):
        if change.grounds and (logged := change.grounds.total) and logged.is_final:
            score, _, maximum = logged.points.partition(" of ")
            yield float(score), float(maximum)


def _works(student: Student) -> set[str]:
    return {"", *(attempt.work for attempt in student.attempts)}


def _fill(
    mark: ItemMark, own: Iterable[Verdict], shared: Iterable[Verdict], student: Student, now: Handin
) -> None:
    mine = {v.id: v for v in own if v.item == mark.item}
    ours = {v.id: v for v in shared if v.item == mark.item and v.work == mark.work} | mine
    verdicts = standing([ours[key] for key in sorted(ours)], mark.work)

    def nearest(rivals: Sequence[Kind]) -> list[Kind]:
        """Those about this work come before others, and the student's own before the group's."""
        rank = {each.id: (each.work == mark.work, each.id in mine) for each in rivals}
        return [each for each in rivals if rank[each.id] == max(rank.values())]

    mark.scores = nearest([each for each in verdicts if isinstance(each, Score)])
    comments = [each for each in verdicts if isinstance(each, Comment)]
    mark.comments = nearest([each for each in comments if not each.line])
    handins = {attempt.work: attempt.handin for attempt in student.attempts}
    for comment in comments:
        if comment.line and comment.work != mark.work:
            line = followed(comment.line, handins.get(comment.handin, Handin()), now)
            mark.comments.append(replace(comment, line=line))
        elif comment.line:
            mark.comments.append(comment)


def _status(counted: Assessment, doubts: list[Doubt]) -> MarkStatus:
    handin, result = counted.attempt.handin, counted.result
    # Work that never reached us is the teacher's to mark.
    code = counted.items[CODE]
    if not handin.has_work and (not code.is_by_teacher or code.doubt):
        return "missing" if handin.missing else "refused"
    if doubts:
        return "review"
    if not counted.pending:
        return "graded"
    return "error" if result and result.grader_fault else "pending"


def _recipient(student: Student, counted: Attempt, assignment: str) -> Recipient:
    """With the platform's newest id and folder for them. Older ones are of no use to it."""
    person = student.person
    author = [each for each in person.accounts if each.key == counted.author]
    accounts = [each for each in (*person.accounts, *author) if each.assignment == assignment]
    accounts.sort(key=lambda each: not each.identity.is_anonymous)
    account = next((each for each in reversed(accounts) if each.identity.platform_id), None)
    identity = person.seen_in(assignment)
    uploads = [each for each in student.sent if each.handin.origin]
    same = [each for each in uploads if each.work == counted.work]
    return Recipient(
        student.id,
        replace(identity, platform_id=account.identity.platform_id) if account else identity,
        platform=account.platform if account else "",
        origin=next((each.handin.origin for each in reversed(same or uploads)), ""),
        is_listed=any(not each.identity.folder for each in person.accounts),
    )
