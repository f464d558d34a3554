"""The entries that say what a record of format 1 or 2 says."""

import gettext
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from grading.handins.handin import BY_HAND
from grading.handins.identity import Identity
from grading.harness.language import GRADER_LOCALE, translatable

from .. import entries as new
from ..format import item_named, with_code_apart
from ..results import read_result
from ..teams import DRAFT, NO_FILES, NOT_LISTED
from ..verdicts import ItemMark, Subject
from .format2 import OldHandin, Record, Round, result_file, works_of

# The ledger finds these anew from the order of the hand-ins.
_COMPUTED = (
    *(DRAFT, "The files have changed, but", "Two members of the group", "This replaces files"),
    *("The hand-in before this one", "`celltower withdraw`"),
)


class Conversion:
    """Of one assignment."""

    def __init__(self, record: Record, round: Round) -> None:
        self._record, self._round = record, round
        self.accounts = {student: self._account(student) for student in round.students}
        for folder in (folder for folder, members in round.groups.items() if members):
            name, number = re.findall(r"(.*?)(?:_(\d+))?$", folder)[0]
            group = Identity(name.replace("_", " "), platform_id=number, folder=folder)
            self.accounts[folder] = new.Account(round.name, group, "moodle")

    def entries(self, tests: str) -> Iterator[new.Entry]:
        """All but the verdicts."""
        round, name = self._round, self._round.name
        yield new.Options(round.settings, assignment=name)
        yield self.setup(tests)
        nothing = [OldHandin(student, missing=True) for student in round.students]
        yield self.delivery(nothing + round.handins)
        if round.settings.get("roster") or round.groups:
            yield self.roster()
        yield self.groups()
        yield self.extensions()

    def setup(self, tests: str) -> new.Setup:
        round = self._round
        setup = new.Setup(round.title, round.spoken_title, notebooks=round.cells, bonus=round.bonus)
        return with_code_apart(replace(setup, tests=tests, assignment=round.name))

    def delivery(self, handins: list[OldHandin]) -> new.Delivery:
        real = (h for h in handins if h.student in self.accounts and h.refusal != NO_FILES)
        return new.Delivery(sent=tuple(map(self._sent, real)), assignment=self._round.name)

    def roster(self) -> new.Delivery:
        round, rows = self._round, []
        groups = {each: folder for folder, members in round.groups.items() for each in members}
        for student, place in round.students.items():
            group = self.accounts[groups[student]].identity.name if student in groups else ""
            row, handin = new.RosterRow(self.accounts[student], group=group), round.handin(student)
            if handin.student in (student, groups.get(student)) and handin.source != BY_HAND:
                row = row.at(handin.read().firm_time)
                row = replace(row, is_draft=DRAFT in handin.warnings)
            rows += [] if NOT_LISTED in place.warnings else [row]
        return new.Delivery(roster=tuple(rows), assignment=round.name)

    def groups(self) -> new.Groups:
        groups = (tuple(self.accounts[s] for s in group) for group in self._round.declared_groups)
        return new.Groups(tuple(groups), assignment=self._round.name)

    def extensions(self) -> new.Extensions:
        places = self._round.students.items()
        granted = (
            new.Extension(p.extension, self.accounts[s].key) for s, p in places if p.extension
        )
        return new.Extensions(tuple(granted), assignment=self._round.name)

    def verdicts(self, student: str) -> Iterator[new.Verdict]:
        round, place, handin = (
            self._round,
            self._round.students[student],
            self._round.handin(student),
        )
        author = self.accounts.get(handin.student, self.accounts[student]).key
        about = handin.read().work if handin.digests else ""
        result = place.own_marks and read_result(result_file(self._record.out, round.name, student))
        works = works_of(place.own_marks, handin, result or None) | place.work
        for cell, own in place.own_marks.items():
            others = (round.students[each].own_marks.get(cell) for each in round.partners(student))
            is_shared = all(other and other.content == own.content for other in others)
            subject = Subject(round.name, self.accounts[student].key, about, author, is_shared)
            item = item_named(cell)
            if own.is_mark:
                yield ItemMark(subject, item, own.maximum, own.work).scored(own.score, own.extra)
            yield from ItemMark(subject, item, 0, works.get(cell, "")).rewritten(own.comment or "")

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
        return new.Sent(self.accounts[old.student], converted.read(), old.withdrawn)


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
        parts = re.split(r"\{(\w+)\}", template)
        texts, blanks = parts[::2], parts[1::2]
        if len(set(blanks)) == len(blanks) and "{" not in "".join(texts):
            groups = [f"(?P<{blank}>.*?)" for blank in blanks] + [""]
            pattern = "".join(
                re.escape(text) + group for text, group in zip(texts, groups, strict=True)
            )
            found.append((len("".join(texts)), re.compile(pattern, re.DOTALL), template))
    return [(pattern, template) for _, pattern, template in sorted(found, key=lambda f: -f[0])]
