"""Each student's mark, and whether it is final."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from grading.handins.deadline import Lateness
from grading.handins.handin import Handin
from grading.harness.notebooks.cells import Cell
from grading.harness.report.scores import total
from grading.ledger.attempts import Attempt
from grading.ledger.coursework import Coursework, Student
from grading.ledger.entries import Comment, Flag, Score, Setup, Verdict
from grading.ledger.whereabouts import loose_ends, whereabouts
from grading.run.result import CODE, Result

from .cells import CODE_CELL, CellMark, Kind, Subject, standing, work_digests
from .lines import followed
from .mark import Mark, MarkStatus, Part
from .results import Results, is_intact


@dataclass
class Outcome:
    """What one attempt gives a student."""

    attempt: Attempt
    result_name: str
    result: Result | None
    lateness: Lateness
    cells: dict[str, CellMark]

    @property
    def earned(self) -> float:
        return total(cell.score or 0 for cell in self.cells.values())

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
        code, cells = self.cells.get(CODE_CELL), self.cells.values()
        if not self.result and not (code and code.is_by_teacher and not code.doubt):
            return inf
        scores = ((c.automatic if c.own.work != c.work else c.score, c.maximum) for c in cells)
        most = total(maximum or 0 if score is None else score for score, maximum in scores)
        return round(most * (1 - self.lateness.share), 6)


class Scoring:
    def __init__(self, coursework: Coursework, results: Results, hold: str = "") -> None:
        """`hold` says why no mark can be final, if none can."""
        self.coursework, self._results, self._hold = coursework, results, hold
        self._own, self._shared = defaultdict(list), defaultdict(list)
        works = {key: _works(each) for each in coursework.students.values() for key in each.keys}
        for verdict in coursework.all(Verdict):
            self._own[verdict.who].append(verdict)
            # A comment stays with its work, also if whoever got it has no share in that after all.
            is_stray = verdict.handin not in works.get(verdict.who, ())
            if verdict.is_shared or (is_stray and isinstance(verdict, Comment)):
                self._shared[verdict.author].append(verdict)
        self._flags = {(flag.who, flag.notebook): flag.is_set for flag in coursework.all(Flag)}
        self.loose_ends = loose_ends(coursework)
        self.cells = self._cells()
        self.maxima = {
            f"{notebook}/{cell.name}": cell.points
            for notebook, cells in self.cells.items()
            for cell in cells
            if cell.role != "given"
        }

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
            each.has_work and not self._results.of(self.coursework, each)[1] and is_intact(each)
            for each in handins
        )

    def mark(self, student: Student) -> Mark:
        outcomes = [self.outcome(student, attempt) for attempt in self._rivals(student)]
        counts = max(reversed(outcomes), key=lambda o: o.at_most) if outcomes[1:] else outcomes[0]
        handin, lateness = counts.attempt.handin, counts.lateness
        flags = {name for (who, name), on in self._flags.items() if on and who in student.keys}
        parts = _parts(counts.cells, flags)
        max_score = total(filter(None, self.maxima.values()))
        status = _status(handin, counts.result, parts)
        if self.coursework.setup.is_entered and parts[CODE].doubts:
            status = "review"
        if status == "graded" and (doubt := _doubt_about_zero(counts, parts.get(CODE))):
            status = "review"
            parts[CODE].doubts[CODE] = doubt
            parts[CODE].flagged = True
        has_result = counts.result and counts.result.max_score == max_score
        if self._hold or not self.is_finished or (handin.has_work and not has_result):
            status = "unfinished"
        warnings = [self._hold, *handin.warnings, *student.warnings, *self._loss(student, counts)]
        if lateness.needs_review or lateness.share == 1:
            warnings.append(lateness.note)

        member, name = student.member, self.coursework.name
        author = [each for each in member.accounts if each.key == counts.attempt.author]
        accounts = [each for each in (*member.accounts, *author) if each.assignment == name]
        accounts.sort(key=lambda each: not each.person.is_anonymous)
        account = next((a for a in reversed(accounts) if a.person.platform_id), None)
        person = member.seen_in(name)
        person = replace(person, platform_id=account.person.platform_id) if account else person
        return Mark(
            *(name, student.id, person.name, person.email, person.platform_id),
            score=counts.score,
            max_score=max_score,
            late_penalty=counts.penalty,
            pending=sum(part.open_cells for part in parts.values()),
            status=status,
            platform=account.platform if account else "",
            origin=_origin(student, counts.attempt),
            known_as=person,
            partners=student.partners,
            handin=handin,
            lateness=lateness,
            result=counts.result,
            parts=parts,
            warnings=list(filter(None, dict.fromkeys(warnings))),
            work=counts.attempt.work,
            cells=counts.cells,
            flags=flags,
            is_entered=self.coursework.setup.is_entered,
            result_name=counts.result_name,
            whereabouts=whereabouts(student, self.loose_ends) if handin.missing else "",
            is_listed=any(not each.person.folder for each in member.accounts),
        )

    def outcome(self, student: Student, attempt: Attempt) -> Outcome:
        handin = attempt.handin
        name, result = self._results.of(self.coursework, handin) if handin.has_work else ("", None)
        automatic = result.cell_scores if result else {}
        works = work_digests(list(self.maxima), handin, result)
        is_author = any(account.key == attempt.author for account in student.member.accounts)
        who = attempt.author if is_author else student.account.key
        about = attempt.work if handin.digests else ""
        subject = Subject(self.coursework.name, who, about, attempt.author, not student.partners)
        cells = {
            cell: CellMark(subject, cell, maximum, works.get(cell, ""), automatic.get(cell, 0))
            for cell, maximum in self.maxima.items()
        }
        known = _works(student)
        own = [v for key in student.keys for v in self._own.get(key, []) if v.handin in known]
        shared = [v for key in student.team_keys for v in self._shared.get(key, [])]
        for cell in {verdict.cell for verdict in (*own, *shared)} & cells.keys():
            _fill(cells[cell], own, shared, student, handin)
        return Outcome(attempt, name, result, self.coursework.lateness(student, handin), cells)

    def _rivals(self, student: Student) -> list[Attempt]:
        """Those that may count."""
        if not (attempts := student.standing):
            seen = (each.handin for each in student.sightings if each.handin)
            nothing = [Handin(student.id, missing=True), *(h for h in seen if not h.work)][-1]
            return [Attempt(nothing, "", "", "", "")]
        return attempts if self.coursework.options.get("attempt") == "best" else attempts[-1:]

    def _loss(self, student: Student, counts: Outcome) -> list[str]:
        if self.coursework.options.get("attempt") == "best" or not counts.result:
            return []
        earlier = (self.outcome(student, attempt) for attempt in student.standing[:-1])
        best = max((each.score for each in earlier if each.result), default=0)
        if not counts.lateness.share or best <= counts.score:
            return []
        return [
            f"The newest hand-in is late and gives {counts.score:g}, where an earlier one gave "
            f"{best:g}. With `--attempt best`, each student's best counts."
        ]

    def _cells(self) -> dict[str, list[Cell]]:
        """A cell that is gone stays, at no points, while it has a verdict."""
        verdicts = self.coursework.all(Verdict)
        replaced = {old for verdict in verdicts for old in verdict.replaces}
        marked = {v.cell for v in verdicts if v.id not in replaced and _says_something(v)}
        cells = {notebook: [*each] for notebook, each in self.coursework.setup.cells.items()}
        marked -= {f"{notebook}/{cell.name}" for notebook in cells for cell in cells[notebook]}
        for setup in reversed(self.coursework.all(Setup)) if marked else ():
            for notebook, old in setup.cells.items():
                for cell in (cell for cell in old if f"{notebook}/{cell.name}" in marked):
                    marked.remove(f"{notebook}/{cell.name}")
                    cells.setdefault(notebook, []).append(replace(cell, points=cell.points and 0))
        return cells


def _says_something(verdict: Verdict) -> bool:
    if isinstance(verdict, Score):
        return verdict.score is not None or bool(verdict.extra)
    return isinstance(verdict, Comment) and bool(verdict.text)


def _works(student: Student) -> set[str]:
    return {"", *(attempt.work for attempt in student.attempts)}


def _fill(
    cell: CellMark, own: Iterable[Verdict], shared: Iterable[Verdict], student: Student, now: Handin
) -> None:
    mine = {v.id: v for v in own if v.cell == cell.cell}
    ours = {v.id: v for v in shared if v.cell == cell.cell and v.work == cell.work} | mine
    verdicts = standing([ours[key] for key in sorted(ours)], cell.work)

    def nearest(rivals: Sequence[Kind]) -> list[Kind]:
        """Those about this work come before others, and the student's own before the group's."""
        rank = {each.id: (each.work == cell.work, each.id in mine) for each in rivals}
        return [each for each in rivals if rank[each.id] == max(rank.values())]

    cell.scores = nearest([each for each in verdicts if isinstance(each, Score)])
    comments = [each for each in verdicts if isinstance(each, Comment)]
    cell.comments = nearest([each for each in comments if not each.line])
    files = {attempt.work: attempt.handin.files for attempt in student.attempts}
    for comment in comments:
        if comment.line and comment.work != cell.work:
            line = followed(comment.line, files.get(comment.handin, {}), now.files)
            cell.comments.append(replace(comment, line=line))
        elif comment.line:
            cell.comments.append(comment)


def _parts(cells: dict[str, CellMark], flags: set[str]) -> dict[str, Part]:
    parts: dict[str, Part] = {}
    for key, cell in cells.items():
        notebook, _, name = key.partition("/")
        part = parts.get(notebook) or parts.setdefault(notebook, Part(flagged=notebook in flags))
        if cell.maximum is not None:
            part.scores[name] = cell.score
            part.max_score += cell.maximum
        if cell.comments and cell.text:
            part.comments[name] = cell.text
        if cell.is_by_teacher:
            part.by_teacher.add(name)
        if doubt := cell.doubt:
            part.doubts[name], part.flagged = doubt, True
    return parts


def _status(handin: Handin, result: Result | None, parts: dict[str, Part]) -> MarkStatus:
    code = parts.get(CODE, Part())
    # Work that never reached us is the teacher's to mark.
    if not handin.has_work and (not code.by_teacher or code.doubts):
        return "missing" if handin.missing else "refused"
    if any(part.doubts for part in parts.values()):
        return "review"
    if not any(part.open_cells for part in parts.values()):
        return "graded"
    return "error" if result and result.grader_fault else "pending"


def _doubt_about_zero(counts: Outcome, code: Part | None) -> str:
    handin = counts.attempt.handin
    if not code or code.by_teacher or code.score or (counts.earned and not code.max_score):
        return ""
    if (handin.left_out or handin.has_unopened) and not counts.earned:
        return "It earns nothing, but has files that could not be graded."
    if handin.is_pasted:
        return "The code earns nothing, but was pasted as text, perhaps with other words around it."
    return ""


def _origin(student: Student, counts: Attempt) -> str:
    """An older upload's name is of no use to the platform."""
    handins = [seen.handin for seen in student.sightings if seen.handin and seen.handin.origin]
    same = [handin for handin in handins if handin.work == counts.work]
    return next((handin.origin for handin in reversed(same or handins)), "")
