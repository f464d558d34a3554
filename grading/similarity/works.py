"""What is compared: the hand-ins that count, of this class and of others."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from grading.handins.handin import Handin
from grading.marks.mark import Mark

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


def works_of(marks: Iterable[Mark], cache: Cache, prefix: str = "") -> list[Work]:
    """`prefix` goes before the ids of another class."""
    works: dict[tuple[str, str], Work] = {}
    for mark in (mark for mark in marks if mark.handin.has_work and mark.handin.is_kept):
        if (key := (mark.counted.attempt.student, mark.counted.attempt.work)) not in works:
            works[key] = Work(code_files(mark.handin, cache), is_ours=not prefix)
        works[key].students[prefix + mark.student] = mark.name
        works[key].partners.update(prefix + partner for partner in mark.partners)
    return [work for work in works.values() if work.files]


def code_files(handin: Handin, cache: Cache) -> list[ComparedFile]:
    names = sorted(name for name in handin.files if name.endswith(".py"))
    contents = {name: handin.files[name].read_bytes() for name in names}
    return [
        ComparedFile(name, content, cache.fingerprint(content))
        for name, content in contents.items()
    ]
