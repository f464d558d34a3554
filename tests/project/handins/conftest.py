from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pytest

from grading.folder import Folder
from grading.handins.download import read_download
from grading.handins.lists.roster import Roster
from grading.record.adding.deliveries import add_download
from grading.record.adding.lists import add_extensions
from grading.record.adding.options import add_options

from .samples import STARTER

ASSIGNMENT = "a1"


@dataclass(frozen=True)
class Work:
    files: dict[str, Path]
    missing: bool
    refusal: str
    notes: tuple[str, ...]
    time: datetime | None
    time_is_claim: bool
    marked_late: bool
    marked_on_time: bool
    commit: str


@dataclass(frozen=True)
class Found(Work):
    """What is known of one student before anything is graded."""

    student: str
    name: str
    email: str
    platform_id: str
    warnings: tuple[str, ...]
    due: datetime | None = None
    seconds_late: float = 0
    late_share: float = 0


def _found(student, identity, handin, warnings, **lateness):
    time = handin.time
    return Found(
        *(handin.files, handin.missing, handin.refusal, handin.remarks.notes),
        *(time and time.moment, bool(time and time.is_claim)),
        *(handin.marked_late is True, handin.marked_late is False, handin.commit),
        *(student, identity.name, identity.email, identity.platform_id, tuple(warnings)),
        **lateness,
    )


def _in_download(source, staging, starter=STARTER, zone=None):
    return [
        _found(each.identity.folder, each.identity, each.handin, each.handin.remarks.warnings)
        for each in read_download(source, starter, staging, zone).received
    ]


def _in_class(source, staging, out, roster, extensions=None, **options):
    folder = Folder(out)
    before = folder.school
    zone = add_options(folder, ASSIGNMENT, {"roster": str(roster), **options}, False).deadline.zone
    download = read_download(source, STARTER, staging, zone)
    add_download(folder, ASSIGNMENT, download, Roster.read(roster, zone), before)
    if extensions:
        add_extensions(folder, ASSIGNMENT, extensions)
    folder.save()
    for mark in folder.marks(ASSIGNMENT):
        late = mark.lateness
        yield _found(
            mark.student,
            mark.recipient.identity,
            mark.handin,
            [*mark.warnings, *(doubt.text for doubt in mark.doubts)],
            due=late.due,
            seconds_late=late.seconds_late,
            late_share=late.share,
        )


@pytest.fixture
def gather(tmp_path_factory):
    """Reads a download, and gives what it found by student. No code is run.

    With a `roster`, both go into a new output folder, and the other options are those of `grade`.
    """

    def gather(source, roster=None, **options):
        staging = tmp_path_factory.mktemp("staging")
        if roster:
            found = [*_in_class(source, staging, tmp_path_factory.mktemp("out"), roster, **options)]
        else:
            found = _in_download(source, staging, **options)
        students = [each.student for each in found]
        assert students == sorted(students)
        assert len({student.casefold() for student in students}) == len(students)
        return dict(zip(students, found, strict=True))

    return gather
