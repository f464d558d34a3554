"""Keeps the given code and each file's fingerprint, so that only new files are read as code."""

import json
import shutil
from pathlib import Path
from typing import Self

import pygments

from grading.files import digest, write_atomically
from grading.harness.text import decode

from . import fingerprints
from .fingerprints import Fingerprint, Given, fingerprint

_GIVEN = "given.txt"


class Cache:
    def __init__(self, folder: Path, given: str) -> None:
        self._folder = folder
        self._given = Given(given)
        # A fingerprint also depends on these.
        method = Path(fingerprints.__file__).read_bytes() + pygments.__version__.encode()
        self.basis = digest(method + given.encode()).encode()
        self._used: dict[Path, Fingerprint] = {}

    @classmethod
    def open(cls, folder: Path, given: str | None) -> Self | None:
        """Without `given`, the one of last time holds. If that is gone too, so is the cache."""
        if given is not None:
            write_atomically(folder / _GIVEN, given.encode())
        elif not (folder / _GIVEN).is_file():
            shutil.rmtree(folder, ignore_errors=True)
            return None
        return cls(folder, decode((folder / _GIVEN).read_bytes()))

    def fingerprint(self, content: bytes) -> Fingerprint:
        entry = self._folder / f"{digest(self.basis + content)[:32]}.json"
        if entry not in self._used:
            self._used[entry] = _read(entry) or self._make(entry, content)
        return self._used[entry]

    def drop_unused(self) -> None:
        """So that a removed person leaves no trace."""
        for entry in set(self._folder.iterdir()) - {*self._used, self._folder / _GIVEN}:
            entry.unlink()

    def _make(self, entry: Path, content: bytes) -> Fingerprint:
        made = fingerprint(decode(content), self._given)
        write_atomically(entry, json.dumps(vars(made), separators=(",", ":")).encode())
        return made


def _read(entry: Path) -> Fingerprint | None:
    try:
        return Fingerprint(**json.loads(entry.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return None
