"""What is compared: the hand-ins that count. A file's fingerprint is kept for next time."""

import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Self

import pygments

from grading.harness.text import decode
from grading.marks.mark import Mark
from grading.support.files import digest, write_atomically
from grading.support.stamps import recall, remember, stamp

from .fingerprints import Fingerprint, Given, fingerprint

_GIVEN = "given.txt"


@dataclass(frozen=True)
class ComparedFile:
    name: str
    content: bytes
    fingerprint: Fingerprint


class Cache:
    def __init__(self, folder: Path, given: str) -> None:
        self._folder = folder
        self._given = Given(given)
        self.basis = stamp(given, pygments.__version__)
        self._used: dict[Path, Fingerprint] = {}

    @classmethod
    def open(cls, folder: Path, given: str | None) -> Self | None:
        """Without `given`, the one of last time holds. If that is gone too, so is the cache."""
        if given is not None:
            write_atomically(folder / _GIVEN, given.encode())
        elif not (folder / _GIVEN).is_file():
            shutil.rmtree(folder, ignore_errors=True)
            return None
        return cls(folder, (folder / _GIVEN).read_text("utf-8", "replace"))

    def file(self, name: str, content: bytes) -> ComparedFile:
        made_from = stamp(self.basis, digest(content))
        if (note := self._folder / f"{made_from}.json") not in self._used:
            if not (found := recall(note, made_from, Fingerprint)):
                remember(note, made_from, found := fingerprint(decode(content), self._given))
            self._used[note] = found
        return ComparedFile(name, content, self._used[note])

    def drop_unused(self) -> None:
        """So that a removed person leaves no trace."""
        for entry in set(self._folder.iterdir()) - {*self._used, self._folder / _GIVEN}:
            entry.unlink()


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
            code = sorted(item for item in mark.handin.files.items() if item[0].endswith(".py"))
            files = [cache.file(name, path.read_bytes()) for name, path in code]
            works[key] = Work(files, is_ours=not prefix)
        works[key].students[prefix + mark.student] = mark.name
        works[key].partners.update(prefix + partner for partner in mark.partners)
    return [work for work in works.values() if work.files]
