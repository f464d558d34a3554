"""All that the ledger stores. An entry is something that the teacher gave, said or was told.

format.py has the name under which each kind and each field is stored.
"""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from functools import cached_property
from typing import Any, NamedTuple

from grading.handins.handin import Handin, Time
from grading.handins.identity import Identity
from grading.handins.moments import in_zone
from grading.harness.notebooks.cells import Cell
from grading.support.files import short_digest

ID_TIME = "%Y%m%dT%H%M%S%f"  # an entry's id begins with its time, in UTC
UNDATED = datetime(2000, 1, 1, tzinfo=UTC)  # stands for a time that an earlier format did not note

TOTAL, MERGED = "total", "student"  # what a Change is about: a mark, or an id that a merge ends

Key = str  # of an account


@dataclass(frozen=True)
class Account:
    """Someone as one file named them. Which accounts are one person is never stored."""

    assignment: str
    identity: Identity
    platform: str = ""
    person_id: str = ""  # the id that they have already, if it is certain who this is
    student_id: str = ""  # their id in this assignment, if that is another
    first_assignment: str = ""  # if it has been renamed

    @cached_property
    def key(self) -> Key:
        who = self.identity
        return short_digest(
            self.first_assignment or self.assignment,
            *(self.platform, self.person_id, self.student_id, who.name),
            *(who.email, who.platform_id, who.login, who.number, who.folder),
        )


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: str = field(default="", compare=False)  # entries count in the order of their ids
    assignment: str = ""  # empty if it is about the whole class
    # From a record that this one has replaced. Its log came along, and its time is not its id's.
    is_inherited: bool = field(default=False, compare=False)

    @property
    def time(self) -> datetime:
        return datetime.strptime(self.id[:21], ID_TIME).replace(tzinfo=UTC)

    @property
    def accounts(self) -> list[Account]:
        """Those that it spells out."""
        return []


@dataclass(frozen=True)
class Sent:
    account: Account
    handin: Handin  # without its files' paths
    is_withdrawn: bool = False


@dataclass(frozen=True)
class RosterRow:
    account: Account
    time: datetime | None = None  # of their newest hand-in. Without a zone, --timezone holds.
    time_is_day: bool = False
    group: str = ""
    is_draft: bool = False
    is_reopened: bool = False
    extension: str = ""  # granted on the platform
    is_late: bool = False  # by the platform's own deadline

    def time_in(self, zone: tzinfo | None) -> Time | None:
        if not self.time:
            return None
        is_local = not self.time.tzinfo
        moment = in_zone(self.time, zone) if is_local else self.time
        return Time(moment, is_local=is_local, is_day=self.time_is_day)

    def at(self, time: Time | None) -> "RosterRow":
        if not time:
            return self
        moment = time.moment.replace(tzinfo=None) if time.is_local else time.moment
        return replace(self, time=moment, time_is_day=time.is_day)


@dataclass(frozen=True)
class Delivery(Entry):
    """A download, a roster, both, or one student's files."""

    source: str = ""
    sent: tuple[Sent, ...] = ()
    roster: tuple[RosterRow, ...] = ()
    is_roster_alone: bool = False  # then its times are those of the hand-ins that came before
    unplaced: dict[str, str] = field(default_factory=dict)  # nobody's files, with their digests

    def is_before(self, moment: datetime) -> bool:
        """Whether it is known to have been given by then."""
        return not self.is_inherited and self.time <= moment

    @property
    def accounts(self) -> list[Account]:
        return [each.account for each in self.sent] + [row.account for row in self.roster]


@dataclass(frozen=True)
class Groups(Entry):
    groups: tuple[tuple[Account, ...], ...] = ()
    source: str = ""  # a digest of the file's path. It replaces what that file said before.

    @property
    def accounts(self) -> list[Account]:
        return [account for group in self.groups for account in group]


@dataclass(frozen=True)
class Extension:
    until: str
    who: Key = ""
    name: str = ""  # as typed, if nobody had it then


@dataclass(frozen=True)
class Extensions(Entry):
    extensions: tuple[Extension, ...] = ()
    source: str = ""  # as for groups


@dataclass(frozen=True)
class Options(Entry):
    """Those of `grade` that changed."""

    values: dict[str, Any] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)  # of the files that they name


@dataclass(frozen=True)
class Setup(Entry):
    """The assignment as it was graded from then on."""

    title: str = ""
    spoken_title: str = ""  # in the students' language
    points: float | None = None  # of the code, or of what is entered. None until it is set up.
    notebooks: dict[str, list[Cell]] = field(default_factory=dict)  # the cells that have a role
    bonus: float = 0  # what the code can earn beyond its points
    tests: str = ""  # a digest of all that a result depends on, but the hand-in
    is_entered: bool = False  # its marks come from a table, and nothing is handed in
    scale: str = ""  # on which those marks are grades, if they are no points


@dataclass(frozen=True)
class Withdrawal(Entry):
    who: Key
    work: str


@dataclass(frozen=True)
class Absence(Entry):
    """They are excused from the assignment. Without one, they have left the class."""

    who: Key
    is_set: bool = True


@dataclass(frozen=True)
class Claim(Entry):
    """Something that the teacher gave has another total for them than the record, or none."""

    who: Key
    score: str | None = None


@dataclass(frozen=True)
class Settlement(Entry):
    """In spite of a doubt, the mark is right."""

    who: Key
    doubt: str  # its key
    about: str  # its kind


@dataclass(frozen=True)
class Renaming(Entry):
    old: str  # empty if a new assignment takes a name that another has had
    new: str


@dataclass(frozen=True)
class Merge(Entry):
    keep: tuple[Key, ...]
    other: tuple[Key, ...]


@dataclass(frozen=True)
class Removal(Entry):
    """It holds digests only. See removal.py."""

    keys: tuple[Key, ...]
    ids: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()  # names, logins and the like that nobody else had
    addresses: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()  # of other entries, that mention the person
    seen: tuple[str, ...] = ()  # the entries that spelled out accounts before it
    heirs: dict[str, Key] = field(default_factory=dict)  # a partner, by assignment


@dataclass(frozen=True)
class Revocation(Entry):
    """A removal no longer holds, or the class does without a save that is lost."""

    target: str


class Item(NamedTuple):
    """What gets a mark: a cell of a notebook, or else the code."""

    notebook: str = ""
    cell: str = ""


CODE = Item()


@dataclass(frozen=True, kw_only=True)
class Verdict(Entry):
    """The teacher's word on one item of one student's work."""

    who: Key
    item: Item
    handin: str = ""  # its `work`
    author: Key = ""  # who handed that in
    work: str = ""  # a digest of what the item showed
    is_shared: bool = False  # meant for everyone whose hand-in that is
    replaces: tuple[str, ...] = ()


@dataclass(frozen=True)
class Score(Verdict):
    score: float | None = None  # None goes back to the automatic one
    extra: float | None = None
    maximum: float = 0
    # Each criterion of a rubric, from which the score follows.
    met: tuple[tuple[str, bool], ...] = ()

    @property
    def is_mark(self) -> bool:
        return self.score is not None or bool(self.extra)


@dataclass(frozen=True)
class Line:
    file: str
    number: int
    quotation: str
    is_earlier: bool = False  # a line of an earlier hand-in


@dataclass(frozen=True)
class Comment(Verdict):
    text: str = ""  # empty deletes what it replaces
    line: Line | None = None


@dataclass(frozen=True)
class Flag(Entry):
    """The teacher's own, set in the formgrader."""

    who: Key
    notebook: str  # as the formgrader lists it
    is_set: bool = True


class Total(NamedTuple):
    """A mark, as the teacher is told it."""

    points: str  # such as 7.5 of 10
    status: str

    @property
    def is_final(self) -> bool:
        return self.status == "graded"

    def __str__(self) -> str:
        return f"{self.points}, {self.status}"


@dataclass(frozen=True)
class Grounds:
    """A total, and in brief all that it rests on. What was not noted is None."""

    total: Total | None = None
    work: str | None = None
    maximum: str | None = None
    late_percent: str | None = None
    automatic: str | None = None
    verdicts: str | None = None  # a digest, like the next
    partners: str | None = None
    held: Total | None = None  # what shows in place of the total, until a run has finished


@dataclass(frozen=True)
class Change(Entry):
    """A row of changes.csv that no other entry gives, such as a total that was reported."""

    who: Key
    what: str
    before: str
    after: str
    why: str
    grounds: Grounds | None = None


AboutAMark = Verdict | Flag | Change | Claim | Settlement  # these change no person and no hand-in
