"""All that the ledger stores. An entry is something that the teacher gave, said or was told."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from grading.files import short_digest
from grading.handins.handin import Handin
from grading.handins.people import Person
from grading.harness.notebooks.cells import Cell

ID_TIME = "%Y%m%dT%H%M%S%f"  # an entry's id begins with its time, in UTC
UNDATED = datetime(2000, 1, 1, tzinfo=UTC)  # stands for a time that an earlier format did not note

MERGED = "student"  # what has changed, in the row of someone whose id is gone by a merge

Key = str  # of an account


@dataclass(frozen=True)
class Account:
    """Someone as one file named them. Which accounts are one person is never stored."""

    assignment: str
    person: Person
    platform: str = ""
    old_id: str = ""  # the person's id in a folder of format 1 or 2
    old_id_here: str = ""  # their id in this assignment there, if that was another

    @cached_property
    def key(self) -> Key:
        who = self.person
        return short_digest(
            *(self.assignment, self.platform, self.old_id, self.old_id_here, who.name),
            *(who.email, who.platform_id, who.login, who.number, who.folder),
        )


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: str = field(default="", compare=False)  # entries count in the order of their ids
    assignment: str = ""  # empty if it is about the whole class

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
    handin: Handin  # without names and paths


@dataclass(frozen=True)
class RosterRow:
    account: Account
    time: datetime | None = None  # of their newest hand-in. Without a zone, --timezone holds.
    time_is_day: bool = False
    group: str = ""
    is_draft: bool = False
    is_reopened: bool = False
    extension: str = ""  # granted on the platform


@dataclass(frozen=True)
class Delivery(Entry):
    """A download, a roster, both, or one student's files."""

    source: str = ""
    sent: tuple[Sent, ...] = ()
    roster: tuple[RosterRow, ...] = ()
    is_roster_alone: bool = False  # then its times are those of the hand-ins that came before
    unplaced: dict[str, str] = field(default_factory=dict)  # nobody's files, with their digests

    @property
    def accounts(self) -> list[Account]:
        return [each.account for each in self.sent] + [row.account for row in self.roster]


@dataclass(frozen=True)
class Groups(Entry):
    """They replace those from before."""

    groups: tuple[tuple[Account, ...], ...] = ()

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
    """They replace those from before."""

    extensions: tuple[Extension, ...] = ()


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
    cells: dict[str, list[Cell]] = field(default_factory=dict)  # by notebook
    bonus: float = 0  # what the code can earn beyond its points
    tests: str = ""  # a digest of all that a result depends on, but the hand-in
    is_entered: bool = False  # its marks come from a table, and nothing is handed in


@dataclass(frozen=True)
class Withdrawal(Entry):
    who: Key
    work: str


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


@dataclass(frozen=True, kw_only=True)
class Verdict(Entry):
    """The teacher's word on one cell of one student's work."""

    who: Key
    cell: str  # notebook/cell
    handin: str = ""  # its `work`
    author: Key = ""  # who handed that in
    work: str = ""  # a digest of what the cell showed
    is_shared: bool = False  # meant for everyone whose hand-in that is
    replaces: tuple[str, ...] = ()


@dataclass(frozen=True)
class Score(Verdict):
    score: float | None = None  # None goes back to the automatic one
    extra: float | None = None
    maximum: float = 0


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
    notebook: str
    is_set: bool = True


@dataclass(frozen=True)
class Change(Entry):
    """A row of changes.csv that no other entry gives, such as a total that was reported."""

    who: Key
    what: str
    before: str
    after: str
    why: str
    grounds: dict[str, str] = field(default_factory=dict)  # of a total


KINDS: dict[str, type[Entry]] = {
    kind.__name__.lower(): kind
    for kind in (
        *(Delivery, Groups, Extensions, Options, Setup, Withdrawal, Merge, Removal, Revocation),
        *(Score, Comment, Flag, Change),
    )
}
