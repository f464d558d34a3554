"""The entries that say what a record of format 1 or 2 says."""

import re
from collections.abc import Iterator
from dataclasses import replace

from grading.handins.handin import BY_HAND, Handin
from grading.handins.people import Person
from grading.handins.roster import DRAFT, NO_FILES, NOT_LISTED
from grading.ledger import entries as new
from grading.ledger.adding.deliveries import with_time_of, without_names
from grading.marks.cells import CellMark, Subject, work_digests
from grading.run.store import read_result

from .records import Record, Round, result_file
from .sentences import as_sentence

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
            group = Person(name.replace("_", " "), platform_id=number, folder=folder)
            self.accounts[folder] = new.Account(round.name, group, "moodle")

    def entries(self, tests: str) -> Iterator[new.Entry]:
        """All but the verdicts."""
        round, name = self._round, self._round.name
        yield new.Options(round.settings, assignment=name)
        yield self.setup(tests)
        nothing = [Handin(student, missing=True) for student in round.students]
        yield self.delivery(nothing + round.handins)
        if round.settings.get("roster") or round.groups:
            yield self.roster()
        yield self.groups()
        yield self.extensions()

    def setup(self, tests: str) -> new.Setup:
        round = self._round
        titles = round.title, round.spoken_title
        return new.Setup(*titles, round.cells, round.bonus, tests, assignment=round.name)

    def delivery(self, handins: list[Handin]) -> new.Delivery:
        real = (h for h in handins if h.student in self.accounts and h.refusal != NO_FILES)
        return new.Delivery(sent=tuple(map(self._sent, real)), assignment=self._round.name)

    def roster(self) -> new.Delivery:
        round, rows = self._round, []
        groups = {each: folder for folder, members in round.groups.items() for each in members}
        for student, place in round.students.items():
            group = self.accounts[groups[student]].person.name if student in groups else ""
            row, handin = new.RosterRow(self.accounts[student], group=group), round.handin(student)
            if handin.student in (student, groups.get(student)) and handin.source != BY_HAND:
                row = with_time_of(row, handin) if handin.has_firm_time else row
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
        about = handin.work if handin.digests else ""
        result = place.own_marks and read_result(result_file(self._record.out, round.name, student))
        works = work_digests(list(place.own_marks), handin, result or None) | place.work
        for cell, own in place.own_marks.items():
            others = (round.students[each].own_marks.get(cell) for each in round.partners(student))
            is_shared = all(other and other.content == own.content for other in others)
            subject = Subject(round.name, self.accounts[student].key, about, author, is_shared)
            if own.is_mark:
                yield CellMark(subject, cell, own.maximum, own.work).scored(own.score, own.extra)
            yield from CellMark(subject, cell, 0, works.get(cell, "")).rewritten(own.comment or "")

    def _account(self, student: str) -> new.Account:
        place = self._round.students[student]
        person = self._record.people.get(place.person, Person(student))
        person = replace(person, platform_id=place.platform_id, folder=place.folder)
        here = "" if student == place.person else student
        return new.Account(self._round.name, person, place.platform, place.person, here)

    def _sent(self, handin: Handin) -> new.Sent:
        round = self._round
        owner = round.students[round.groups.get(handin.student, [handin.student])[0]]
        converted = replace(
            without_names(handin),
            origin=owner.origin,
            refusal=handin.refusal and as_sentence(handin.refusal),
            notes=tuple(map(as_sentence, handin.notes)),
            warnings=tuple(each for each in handin.warnings if not each.startswith(_COMPUTED)),
        )
        return new.Sent(self.accounts[handin.student], converted)
