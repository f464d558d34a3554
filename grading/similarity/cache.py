"""Keeps the given code and each file's fingerprint, so that only new files are read as code."""

import shutil
from pathlib import Path
from typing import Self

import pygments

from grading.harness.text import decode
from grading.support.files import digest, write_atomically
from grading.support.stamps import recall, remember, stamp

from .fingerprints import Fingerprint, Given, fingerprint

_GIVEN = "given.txt"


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

    def fingerprint(self, content: bytes) -> Fingerprint:
        made_from = stamp(self.basis, digest(content))
        if (note := self._folder / f"{made_from}.json") not in self._used:
            if not (found := recall(note, made_from, Fingerprint)):
                remember(note, made_from, found := fingerprint(decode(content), self._given))
            self._used[note] = found
        return self._used[note]

    def drop_unused(self) -> None:
        """So that a removed person leaves no trace."""
        for entry in set(self._folder.iterdir()) - {*self._used, self._folder / _GIVEN}:
            entry.unlink()
