"""The entries that say what a record of format 1 or 2 says."""

import gettext
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache

from dateutil import parser

from grading.handins.handin import BY_HAND
from grading.handins.identity import Identity
from grading.harness.language import GRADER_LOCALE, translatable
from grading.support.files import short_digest

from .. import entries as new
from ..format import INHERITED, converter, item_named, to_json, with_code_apart
from ..layout import GRADES
from ..results import read_result
from ..teams import DRAFT, NO_FILES, NOT_LISTED
from ..verdicts import ItemMark, Subject
from .format2 import OldHandin, Record, Round, named_rows, result_file, works_of
from .old_gradebook import Snapshot

# The ledger finds these anew from the order of the hand-ins.
_COMPUTED = (
    *(DRAFT, "The files have changed, but", "Two members of the group", "This replaces files"),
    *("The hand-in before this one", "`celltower withdraw`"),
)
_BLANK = re.compile(r"\{(\w+)\}")
_COMPARABLE = ("mark", "points", "late", "tests")  # of the grounds that format 2 logged


class Conversion:
    """Of one assignment."""

    def __init__(self, record: Record, round: Round) -> None:
        self._record, self._round = record, round
        self._accounts = {student: self._account(student) for student in round.students}
        for folder in (folder for folder, members in round.groups.items() if members):
            name, number = re.findall(r"(.*?)(?:_(\d+))?$", folder)[0]
            group = Identity(name.replace("_", " "), platform_id=number, folder=folder)
            self._accounts[folder] = new.Account(round.name, group, "moodle")

    def entries(self, tests: str, book: Snapshot, log: list[dict[str, str]]) -> Iterator[new.Entry]:
        round, name = self._round, self._round.name
        yield new.Options(round.settings, assignment=name)
        setup = new.Setup(round.title, round.spoken_title, notebooks=round.cells, bonus=round.bonus)
        yield with_code_apart(replace(setup, tests=tests, assignment=name))
        handins = [OldHandin(student, missing=True) for student in round.students] + round.handins
        real = (h for h in handins if h.student in self._accounts and h.refusal != NO_FILES)
        yield new.Delivery(sent=tuple(map(self._sent, real)), assignment=name)
        if round.settings.get("roster") or round.groups:
            yield self._roster()
        groups = (tuple(self._accounts[s] for s in group) for group in round.declared_groups)
        yield new.Groups(tuple(groups), assignment=name)
        ends = ((place.extension, self._accounts[s].key) for s, place in round.students.items())
        granted = tuple(new.Extension(until, who) for until, who in ends if until)
        yield new.Extensions(granted, assignment=name)
        for student in round.students:
            yield from map(_timeless, self._verdicts(student))
            yield from self._flags(student, book)
        yield from self._changes(log)

    def _roster(self) -> new.Delivery:
        round, rows = self._round, []
        groups = {each: folder for folder, members in round.groups.items() for each in members}
        for student, place in round.students.items():
            group = self._accounts[groups[student]].identity.name if student in groups else ""
            row, handin = new.RosterRow(self._accounts[student], group=group), round.handin(student)
            if handin.student in (student, groups.get(student)) and handin.source != BY_HAND:
                row = row.at(handin.read().firm_time)
                row = replace(row, is_draft=DRAFT in handin.warnings)
            rows += [] if NOT_LISTED in place.warnings else [row]
        return new.Delivery(roster=tuple(rows), assignment=round.name)

    def _verdicts(self, student: str) -> Iterator[new.Verdict]:
        round = self._round
        place, handin = round.students[student], round.handin(student)
        author = self._accounts.get(handin.student, self._accounts[student]).key
        about = handin.read().work if handin.digests else ""
        result = place.own_marks and read_result(result_file(self._record.out, round.name, student))
        works = works_of(place.own_marks, handin, result or None) | place.work
        for cell, own in place.own_marks.items():
            others = (round.students[each].own_marks.get(cell) for each in round.partners(student))
            is_shared = all(other and other.content == own.content for other in others)
            subject = Subject(round.name, self._accounts[student].key, about, author, is_shared)
            item = item_named(cell)
            if own.is_mark:
                yield ItemMark(subject, item, own.maximum, own.work).scored(own.score, own.extra)
            yield from ItemMark(subject, item, 0, works.get(cell, "")).rewritten(own.comment or "")

    def _flags(self, student: str, book: Snapshot) -> list[new.Flag]:
        name, own_marks = self._round.name, self._round.students[student].own_marks
        rows = book.rows.get((name, student), {})
        flagged = {cell.partition("/")[0] for cell, row in rows.items() if row.flagged}
        flagged -= {cell.partition("/")[0] for cell, own in own_marks.items() if own.flagged}
        key = self._accounts[student].key
        return [new.Flag(key, notebook, assignment=name) for notebook in sorted(flagged)]

    def _changes(self, log: list[dict[str, str]]) -> Iterator[new.Entry]:
        """The log's rows, then each total as the teacher last saw it."""
        record, round, name = self._record, self._round, self._round.name
        keys = {student: self._accounts[student].key for student in round.students}
        for student, place in round.students.items():
            aliases = record.people[place.person].aliases if place.person in record.people else ()
            keys = dict.fromkeys(aliases, keys[student]) | keys
        rows = [[*row.values()][:7] for row in log] + [["", *row[1:]] for row in record.log]
        for number, row in enumerate(rows):
            if len(row) == 7 and row[1] == name and row[2] in keys:
                change = new.Change(keys[row[2]], row[3], row[4], row[5], row[6], assignment=name)
                yield _timeless(change, _moment(row[0] or record.saved_at), number)
        shown = {
            row["student"]: f"{row['score']} of {row['max_score']}, {row['status']}"
            for row in named_rows(record.out / GRADES)
            if row.get("assignment") == name
            and {"student", "score", "max_score", "status"} <= row.keys()
        }
        for student, place in round.students.items():
            grounds = {key: place.logged[key] for key in _COMPARABLE if key in place.logged}
            if student in shown:
                grounds.setdefault("mark", shown[student])
                grounds.setdefault("late", f"{100 * place.lateness.share:g}")
            if mark := grounds.get("mark"):
                logged = converter.structure(grounds, new.Grounds)
                yield new.Change(keys[student], new.TOTAL, mark, mark, "", logged, assignment=name)

    def _account(self, student: str) -> new.Account:
        place = self._round.students[student]
        identity = self._record.people.get(place.person, Identity(student))
        identity = replace(identity, platform_id=place.platform_id, folder=place.folder)
        here = "" if student == place.person else student
        return new.Account(self._round.name, identity, place.platform, place.person, here)

    def _sent(self, old: OldHandin) -> new.Sent:
        round = self._round
        owner = round.students[round.groups.get(old.student, [old.student])[0]]
        converted = replace(
            old,
            origin=owner.origin,
            refusal=old.refusal and _as_sentence(old.refusal),
            notes=tuple(map(_as_sentence, old.notes)),
            warnings=tuple(each for each in old.warnings if not each.startswith(_COMPUTED)),
        )
        return new.Sent(self._accounts[old.student], converted.read(), old.withdrawn)


def _timeless(entry: new.Entry, time: datetime = new.UNDATED, number: int = 0) -> new.Entry:
    """With an id that another copy of the folder gives it too, whatever else differs there."""
    digest = short_digest(to_json(entry))
    return replace(entry, id=f"{time:{new.ID_TIME}}{INHERITED}{number:06}{digest}")


def _moment(text: str) -> datetime:
    try:
        return parser.parse(text, dayfirst="." in text[:3]).astimezone(UTC)
    except (ValueError, OverflowError):
        return new.UNDATED


def _as_sentence(text: str) -> str:
    """A student's notes were stored as English text. This finds what they were made from."""
    for pattern, template in _patterns():
        if match := pattern.fullmatch(text):
            return translatable(template, **match.groupdict())
    return text


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    """For the grader's messages, those with the most text of their own first."""
    # gettext has no public way to list them.
    keys = getattr(gettext.translation("grader", GRADER_LOCALE, ["de"]), "_catalog", {})
    found = []
    for template in (key for key in keys if key and isinstance(key, str)):
        text, blanks = _BLANK.sub("", template), _BLANK.findall(template)
        if len(set(blanks)) == len(blanks) and "{" not in text:
            pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.*?)", re.escape(template))
            found.append((len(text), re.compile(pattern, re.DOTALL), template))
    return [(pattern, template) for _, pattern, template in sorted(found, key=lambda f: -f[0])]
