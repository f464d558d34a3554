"""What a platform's file provides, and what it is given."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from ..files import File
from ..identity import Identity
from ..tables import Table

PAGE = "feedback.html"


@dataclass
class Upload:
    """One student's or group's part of a download, before any of it is read."""

    name: str
    platform_id: str = ""
    entries: list[File] = field(default_factory=list)
    url: str = ""
    marked_late: bool | None = None
    warnings: tuple[str, ...] = ()
    platform: str = ""
    login: str = ""
    origin: str = ""  # its folder in the download
    is_group: bool = False  # and the download does not say who is in it
    has_other_name: bool = False  # the site made it for somebody else
    left_out: tuple[str, ...] = ()  # paths of files that may be their work, but are not graded


@dataclass
class Found:
    """What a platform knows of a download. Any other file is added by hand, or is shown."""

    uploads: list[Upload] = field(default_factory=list)
    no_work: list[File] = field(default_factory=list)  # such as the task, or the teacher's own
    unplaced: list[File] = field(default_factory=list)  # their folder is no student's
    depth: int = 0  # of the folder in which the platform's own begin


@dataclass(frozen=True)
class RowStatus:
    """What a roster's row says of a student's hand-in."""

    is_draft: bool = False
    is_reopened: bool = False  # the download then lacks the attempt before
    extension: str = ""  # a time, as written
    is_late: bool = False


@dataclass(frozen=True)
class Worksheet:
    """The teacher's file from the platform, in which a column is to be filled."""

    table: Table
    column: int
    maximum: str  # as the file has it; empty if it has none
    delimiter: str  # the one that the platform will read
    platform: str = ""
    items: tuple[str, ...] = ()  # of the platform's scale, if it has one in place of a maximum
    skipped: Mapping[int, str] = field(default_factory=dict)  # why it would ignore a row
    cautions: Mapping[int, str] = field(default_factory=dict)  # about a row that is written
    boxes: Mapping[int, str] = field(default_factory=dict)  # what to tick, if a row is written
    hidden: Mapping[int, str] = field(default_factory=dict)  # why a student will not see a grade


@dataclass(frozen=True)
class Filled:
    """A sheet's new grades and our comments, as typed, by row number."""

    grades: Mapping[int, str]
    comments: Mapping[int, str] | None  # None if no feedback is wanted


Rows = list[list[Any]]


@dataclass(frozen=True)
class Recipient:
    """A student, as far as it takes to send them a mark."""

    student: str  # our id
    identity: Identity
    platform: str = ""
    origin: str = ""  # their folder or file there
    is_listed: bool = False  # on a roster

    @property
    def name(self) -> str:
        return self.identity.name


class Parcel(Protocol):
    """The feedback zip, while it is packed."""

    files: dict[str, bytes]
    remarks: list[str]

    def page(self, to: Recipient, name: str = "") -> bytes: ...
    def annotated(self, to: Recipient) -> str: ...
    def leave_out(self, to: Recipient, why: str) -> None: ...


@dataclass(frozen=True)
class SheetUpload:
    """The marks go back in the teacher's own file."""

    file: str  # what the help calls it
    read: Callable[[Path, str, str | None], Worksheet]  # with the assignment, and --column
    rows: Callable[[Worksheet, Filled, list[str]], Rows]  # to send. It may add remarks.
    pack: Callable[[Parcel, Sequence[tuple[Recipient, Identity, str]]], None]  # each with its group
    has_columns: bool = False  # one for each assignment


@dataclass(frozen=True)
class ListUpload:
    """The marks go back in a list of ours."""

    # From all students and the final grades by student: the rows, and whose they are.
    rows: Callable[
        [Sequence[Recipient], Mapping[str, Any], list[str]], tuple[Rows, list[Recipient]]
    ]
    pack: Callable[[Parcel, Sequence[Recipient]], None]
    delimiter: str = ""  # empty for a file that Excel opens
    endings: tuple[str, ...] = (".csv",)


@dataclass(frozen=True)
class Platform:
    name: str
    read: Callable[[list[File]], Found]
    is_flat: bool = False  # a name at the top tells whose a file is
    has_lasting_ids: bool = False  # they are the same in every assignment
    has_group_files: bool = False  # a group's file has the group's name and one member's id
    without_roster: str = ""  # what the teacher should know
    status: Callable[[str], RowStatus] = lambda _: RowStatus()
    upload: SheetUpload | ListUpload | None = None
    help: str = ""  # of its export
    how_to_upload: str = ""  # the feedback zip


def named(folder: str, platform: str, entries: list[File]) -> Upload:
    """From Last_First_login. With more words, it is open where the login begins."""
    *names, last = folder.split("_")
    login = last if len(names) == 2 else ""
    name = " ".join(reversed(names) if login else names)
    return Upload(name, entries=entries, platform=platform, login=login, origin=folder)


def safe(name: str) -> str:
    """One level of a path, and no hidden one."""
    return re.sub(r"[/\\\x00-\x1f]", " ", name).lstrip(".~ ") or "student"
