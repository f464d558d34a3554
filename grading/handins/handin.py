"""A hand-in: files, a time and a source."""

from dataclasses import dataclass, field, replace
from datetime import datetime, time, tzinfo
from functools import cached_property
from pathlib import Path

from grading.harness.text import read_text
from grading.support.files import short_digest

from .moments import as_written, in_zone, names_hour, read_moment

BY_HAND = "--student"  # the source of files that the teacher gave for one student


class Refusal(Exception):
    """One hand-in cannot be read. The rest of the class is still graded."""


@dataclass(frozen=True)
class Time:
    """Of handing in."""

    moment: datetime
    is_claim: bool = False  # a commit's or a file's date, which the student can set
    is_local: bool = False  # written without a zone, so it moves with --timezone
    is_day: bool = False  # written without an hour

    @classmethod
    def read(cls, written: str, zone: tzinfo | None) -> "Time":
        """As a roster or the teacher gives it. Raises ValueError if it is none."""
        moment = read_moment(written, zone, default=time.min)
        return cls(moment, is_local=not as_written(written).tzinfo, is_day=not names_hour(written))

    def moment_in(self, zone: tzinfo | None) -> datetime:
        return in_zone(self.moment.replace(tzinfo=None), zone) if self.is_local else self.moment


@dataclass(frozen=True)
class Remarks:
    """What was noticed while a hand-in was read."""

    notes: tuple[str, ...] = ()  # harmless, for the student
    warnings: tuple[str, ...] = ()  # for the teacher's eye
    left_out: tuple[str, ...] = ()  # the paths of the student's files that were not graded
    has_unopened: bool = False  # an archive that could not be read
    is_pasted: bool = False  # the code comes from a platform's text box
    is_group: bool = False  # and the download does not say who is in it
    has_other_name: bool = False  # the site made it for somebody else


@dataclass(frozen=True)
class Handin:
    """Whose it is, is for its account to say."""

    digests: dict[str, str] = field(default_factory=dict)  # of the wanted files
    files: dict[str, Path] = field(default_factory=dict)  # a copy of each
    missing: bool = False  # handed in nothing
    refusal: str = ""  # why it cannot be graded
    time: Time | None = None
    marked_late: bool | None = None  # by the platform, if that gives a verdict
    commit: str = ""
    source: str = ""  # the name of the download, or BY_HAND
    origin: str = ""  # its folder or file in that download, which the feedback is named after
    remarks: Remarks = Remarks()

    @property
    def has_work(self) -> bool:
        return not (self.missing or self.refusal)

    @property
    def is_by_hand(self) -> bool:
        return self.source == BY_HAND

    @property
    def is_kept(self) -> bool:
        """Whether it can be graded again. Format 1 kept no files."""
        return all(name in self.files and self.files[name].is_file() for name in self.digests)

    @property
    def firm_time(self) -> Time | None:
        return None if not self.time or self.time.is_claim else self.time

    @cached_property
    def work(self) -> str:
        """A digest of what was handed in, whoever did so and when. Empty if nothing was."""
        if not self.digests:
            return "" if self.missing else short_digest(self.refusal, self.remarks.warnings[:1])
        # Format 1 did not note the name of the one code file.
        is_alone = sum(not name.endswith(".ipynb") for name in self.digests) == 1
        return short_digest(
            sorted(
                ("" if is_alone and not name.endswith(".ipynb") else name, digest)
                for name, digest in self.digests.items()
            )
        )

    def text(self, name: str) -> str:
        """Of one of its files. Empty if there is no copy."""
        path = self.files.get(name)
        return read_text(path) if path and path.is_file() else ""

    def moment_in(self, zone: tzinfo | None) -> datetime | None:
        return self.time.moment_in(zone) if self.time else None

    def with_warnings(self, *warnings: str) -> "Handin":
        remarks = replace(self.remarks, warnings=(*self.remarks.warnings, *warnings))
        return replace(self, remarks=remarks)
