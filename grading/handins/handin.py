"""A hand-in: files, a time and a source."""

from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from functools import cached_property
from pathlib import Path

from grading.files import short_digest

from .moments import as_written, in_zone, names_hour, read_moment
from .people import Person


@dataclass(frozen=True)
class Handin:
    student: str  # or group. Unique, and safe as a folder name and as an nbgrader id.
    name: str = ""
    email: str = ""
    platform_id: str = ""
    files: dict[str, Path] = field(default_factory=dict)  # a copy of each wanted file
    missing: bool = False  # handed in nothing
    refusal: str = ""  # why it cannot be graded
    notes: tuple[str, ...] = ()  # harmless, for the student
    warnings: tuple[str, ...] = ()  # for the teacher's eye
    time: datetime | None = None
    time_is_claim: bool = False  # a commit's or a file's date, which the student can set
    marked_late: bool = False  # by the platform
    marked_on_time: bool = False  # by the platform; both are false if it gives no verdict
    commit: str = ""
    time_is_local: bool = False  # written without a zone, so it moves with --timezone
    time_is_day: bool = False  # written without an hour
    login: str = ""
    platform: str = ""
    members: tuple[Person, ...] = ()  # of the group that handed it in
    file_names: tuple[str, ...] = ()  # of all that was in it
    digests: dict[str, str] = field(default_factory=dict)  # of the wanted files
    source: str = ""  # the name of the download, or BY_HAND
    origin: str = ""  # its folder or file in that download, which the feedback is named after
    withdrawn: bool = False
    left_out: tuple[str, ...] = ()  # the paths of the student's files that were not graded
    has_unopened: bool = False  # an archive that could not be read
    is_group: bool = False  # and the download does not say who is in it
    is_pasted: bool = False  # the code comes from a platform's text box

    @property
    def person(self) -> Person:
        """Whose it is, by the download and the roster."""
        return Person(self.name, self.email, self.platform_id, self.login, folder=self.student)

    @property
    def has_work(self) -> bool:
        return not (self.missing or self.refusal)

    @property
    def is_kept(self) -> bool:
        """Whether it can be graded again. Format 1 kept no files."""
        return all(name in self.files and self.files[name].is_file() for name in self.digests)

    @cached_property
    def work(self) -> str:
        """A digest of what was handed in, whoever did so and when. Empty if nothing was."""
        if not self.digests:
            return "" if self.missing else short_digest(self.refusal, self.warnings[:1])
        # Format 1 did not note the name of the one code file.
        is_alone = sum(not name.endswith(".ipynb") for name in self.digests) == 1
        return short_digest(
            sorted(
                ("" if is_alone and not name.endswith(".ipynb") else name, digest)
                for name, digest in self.digests.items()
            )
        )

    @property
    def has_firm_time(self) -> bool:
        return self.time is not None and not self.time_is_claim

    def at(self, written: str, zone: tzinfo | None) -> "Handin":
        """With the time that a roster or the teacher gives. Raises ValueError if it is none."""
        return replace(
            self,
            time=read_moment(written, zone, default=datetime.min.time()),
            time_is_claim=False,
            time_is_local=not as_written(written).tzinfo,
            time_is_day=not names_hour(written),
        )

    def time_in(self, zone: tzinfo | None) -> datetime | None:
        if self.time and self.time_is_local:
            return in_zone(self.time.replace(tzinfo=None), zone)
        return self.time


BY_HAND = "--student"


class Refusal(Exception):
    """One hand-in cannot be read. The rest of the class is still graded."""
