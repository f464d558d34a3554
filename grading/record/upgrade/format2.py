"""The record of format 2, which is one file. Format 1 is read into it too.

The fields of these classes are the names in that file, so they never change.
"""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from typing import Any

from grading.handins.identity import Identity
from grading.harness.notebooks.cells import Cell
from grading.support.spreadsheet import read_rows

from ..format import StoredHandin, converter, item_name, item_named
from ..result import Result
from ..verdicts import work_digests

# How often celltower has written the gradebook, and how often anyone has.
Revision = tuple[int, int]


@dataclass
class OwnMark:
    """The teacher's mark and comment for one cell, and what the mark was given for."""

    score: float | None = None
    extra: float | None = None
    comment: str | None = None
    maximum: float = 0
    work: str = ""  # a digest
    flagged: bool = False  # by us. Clearing the flag in the formgrader confirms the mark.
    revision: Revision = (0, 0)  # of the first gradebook that holds it

    @property
    def is_mark(self) -> bool:
        return self.score is not None or bool(self.extra)

    @property
    def shown(self) -> str:
        score = "" if self.score is None else f"{self.score:g}"
        return f"{score or 'automatic'} + {self.extra:g}" if self.extra else score

    @property
    def content(self) -> tuple[float | None, float | None, str | None]:
        return self.score, self.extra or None, self.comment or None


@dataclass
class OldHandin(StoredHandin):
    files: dict[str, str] = field(default_factory=dict)  # from the output folder down


@dataclass
class OldLateness:
    share: float = 0


@dataclass
class Enrolment:
    """A person's place in one assignment. Cells are named as `notebook/cell`."""

    person: str
    folder: str = ""  # under which the download has them
    platform: str = ""
    platform_id: str = ""
    origin: str = ""  # their newest folder or file on the platform, to name the feedback after
    warnings: tuple[str, ...] = ()
    extension: str = ""
    lateness: OldLateness = field(default_factory=OldLateness)
    work: dict[str, str] = field(default_factory=dict)  # a digest of what each cell shows
    own_marks: dict[str, OwnMark] = field(default_factory=dict)
    logged: dict[str, str] = field(default_factory=dict)  # the mark and its grounds, as last logged


@dataclass
class Round:
    """One assignment, as this class took it."""

    name: str
    title: str = ""
    spoken_title: str = ""  # in the students' language
    settings: dict[str, Any] = field(default_factory=dict)  # the options that later runs keep
    cells: dict[str, list[Cell]] = field(default_factory=dict)  # the gradebook's, by notebook
    # By student id. That is the person's id, unless format 1 gave them one for each assignment.
    students: dict[str, Enrolment] = field(default_factory=dict)
    handins: list[OldHandin] = field(default_factory=list)  # the oldest first
    groups: dict[str, list[str]] = field(default_factory=dict)  # Moodle's, by their folder
    declared_groups: list[list[str]] = field(default_factory=list)
    bonus: float = 0  # what the code can earn beyond its points
    finished: bool = False

    def team(self, student: str) -> set[str]:
        """The students and groups whose hand-ins count for this one."""
        moodles = ([group, *members] for group, members in self.groups.items())
        teams = (team for team in (*moodles, *self.declared_groups) if student in team)
        return {student}.union(*teams)

    def partners(self, student: str) -> list[str]:
        return sorted(self.team(student) & self.students.keys() - {student})

    def handin(self, student: str) -> OldHandin:
        """The one that counts."""
        team = self.team(student)
        standing = [each for each in self.handins if each.student in team and not each.withdrawn]
        real = [handin for handin in standing if handin.digests or not handin.missing]
        return (real or standing or [OldHandin(student, missing=True)])[-1]

    @property
    def maxima(self) -> dict[str, float]:
        return {
            f"{notebook}/{cell.name}": cell.points
            for notebook, cells in self.cells.items()
            for cell in cells
            if cell.points is not None
        }


@dataclass
class Record:
    out: Path
    number: int  # drawn at random, and stamped on the gradebook
    people: dict[str, Identity] = field(default_factory=dict)
    rounds: dict[str, Round] = field(default_factory=dict)
    revision: Revision = (0, 0)  # a gradebook before this one is out of date
    saved_at: str = ""
    log: list[list[str]] = field(default_factory=list)  # rows that the next save adds to the log

    def students(self) -> Iterator[tuple[Round, str, Enrolment]]:
        for round in self.rounds.values():
            yield from ((round, student, place) for student, place in round.students.items())


def works_of(cells: Iterable[str], handin: OldHandin, result: Result | None) -> dict[str, str]:
    found = work_digests(map(item_named, cells), handin.read(), result)
    return {item_name(item): work for item, work in found.items()}


def result_file(out: Path, assignment: str, student: str) -> Path:
    return out / "results" / assignment / "students" / f"{student}.json"


def read(path: Path, out: Path) -> Record | None:
    """None if the file is damaged, or of another format."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        data = json.loads(path.read_bytes())
        if data.pop("format") == 2:
            return converter.structure(data | {"out": out}, Record)
    return None


def named_rows(path: Path) -> list[dict[str, str]]:
    header, *rows = read_rows(path)[0] or [[]]
    return [dict(zip_longest(header, row, fillvalue="")) for row in rows if row]
