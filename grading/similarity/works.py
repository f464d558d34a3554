"""What is compared: the hand-ins that count, of this class and of others."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from grading.handins.handin import Handin
from grading.harness.errors import UserError
from grading.record import storage
from grading.record.record import Record, Round

from .cache import Cache
from .fingerprints import Fingerprint


@dataclass(frozen=True)
class ComparedFile:
    name: str
    content: bytes
    fingerprint: Fingerprint


@dataclass(eq=False)
class Work:
    """The code of one hand-in. A group has one, however many members it has."""

    files: list[ComparedFile]
    is_ours: bool = True  # of the class that is being graded
    students: dict[str, str] = field(default_factory=dict)  # names, by id
    partners: set[str] = field(default_factory=set)

    @cached_property
    def passages(self) -> frozenset[int]:
        return frozenset().union(*(file.fingerprint.passages for file in self.files))

    @cached_property
    def contents(self) -> frozenset[bytes]:
        return frozenset(file.content for file in self.files)


def class_works(record: Record, round: Round, cache: Cache, prefix: str = "") -> list[Work]:
    """`prefix` goes before the ids of another class."""
    works: dict[str, Work] = {}
    for student, place in sorted(round.students.items()):
        handin = round.handin(student)
        if not (handin.has_work and handin.is_kept):
            continue
        if handin.student not in works:
            works[handin.student] = Work(_code_files(handin, cache), is_ours=not prefix)
        work, person = works[handin.student], record.people.get(place.person)
        work.students[prefix + student] = person.name if person else ""
        work.partners.update(prefix + partner for partner in round.partners(student))
    return [work for work in works.values() if work.files]


def other_classes_works(record: Record, round: Round, cache: Cache) -> list[Work]:
    works = []
    folders = {Path(folder).resolve() for folder in round.settings.get("compare") or []}
    for folder in sorted(folders - {record.out.resolve()}):
        try:
            other = storage.load(folder)
            theirs = other.rounds.get(round.name, Round(round.name))
            found = class_works(other, theirs, cache, prefix=f"{folder.name}/")
        except (UserError, OSError) as error:
            record.notices.append(f"{folder} could not be read, so it was not compared: {error}")
            continue
        if not folder.is_dir():
            record.notices.append(f"{folder} is gone, so it was not compared.")
        elif not found:
            record.notices.append(f"{folder} holds no code for {round.name} to compare with.")
        works += found
    return works


def _code_files(handin: Handin, cache: Cache) -> list[ComparedFile]:
    names = sorted(name for name in handin.files if name.endswith(".py"))
    contents = {name: handin.files[name].read_bytes() for name in names}
    return [
        ComparedFile(name, content, cache.fingerprint(content))
        for name, content in contents.items()
    ]
