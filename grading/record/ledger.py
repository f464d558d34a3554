"""The ledger on disk: one new file for each save, so that two copies merge by being overlaid."""

import json
import os
import re
import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from grading.support.files import short_digest, write_atomically

from .entries import ID_TIME, Entry, Revocation
from .format import FORMAT, from_json, refuse_newer, to_json
from .layout import LEDGER, MARKER

WHOLE_CLASS = "+"
# The last entry's id, and the assignment. A sync tool may add to the name of a second copy.
_NAME = re.compile(r"(\d{8}T\d{12}-\w+)\.([^.]+).*\.json")
_TICK = timedelta(microseconds=1)


@dataclass(frozen=True)
class Save:
    after: tuple[str, ...]  # the newest saves that it knew, by which a missing one is noticed
    entries: tuple[Entry, ...]


class Ledger:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.saves: dict[str, Save] = {}  # by file name
        self.damaged: set[str] = set()
        self._expected: set[str] = set()
        self.read()

    def read(self) -> bool:
        """Take in the files that are new or mended. Return whether anything has changed."""
        before = set(self.saves), self.damaged, self._expected
        folder = self.out / LEDGER
        names = set(filter(_NAME.fullmatch, os.listdir(folder) if folder.is_dir() else []))  # noqa: PTH208
        self.saves = {name: save for name, save in self.saves.items() if name in names}
        for name in names - self.saves.keys():
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                self.saves[name] = _read_save(folder / name)
        self.damaged = names - self.saves.keys()
        self._expected = set(read_marker(self.out).get("newest", []))
        return before != (set(self.saves), self.damaged, self._expected)

    @property
    def entries(self) -> list[Entry]:
        by_id = {entry.id: entry for save in self.saves.values() for entry in save.entries}
        return [by_id[key] for key in sorted(by_id)]

    def lost(self) -> dict[str, str]:
        """Each save that is damaged, or known of but not here, with what is wrong with it."""
        named = self._expected.union(*(save.after for save in self.saves.values()))
        lost = dict.fromkeys(named, "is missing") | dict.fromkeys(self.damaged, "is damaged")
        if not (lost := {name: why for name, why in lost.items() if name not in self.saves}):
            return {}
        whole = {name.partition(".")[0] for name in self.saves}
        skipped = {entry.target for entry in self.entries if isinstance(entry, Revocation)}
        return {
            name: lost[name]
            for name in sorted(lost)
            if name.partition(".")[0] not in whole and name not in skipped
        }

    def numbered(
        self, entries: Iterable[Entry], pending: Sequence[Entry], suffix: str
    ) -> list[Entry]:
        """With ids after all that are known, also if this computer's clock is slow."""
        known = (save.entries[-1] for save in self.saves.values() if save.entries)
        newest = max([*known, *pending], key=lambda entry: entry.id, default=None)
        start = max(datetime.now(UTC), newest.time + _TICK) if newest else datetime.now(UTC)
        return numbered(entries, start, suffix or secrets.token_hex(4))

    def append(self, entries: Sequence[Entry]) -> None:
        if not entries:
            return
        scopes = {entry.assignment for entry in entries}
        scope = (scopes.pop() if len(scopes) == 1 else "") or WHOLE_CLASS
        entries = sorted(entries, key=lambda entry: entry.id)
        name = f"{entries[-1].id}.{scope_name(scope)}.json"
        self.write(name, Save(self._newest(), tuple(entries)))

    def write(self, name: str, save: Save) -> None:
        body = {"after": list(save.after), "entries": list(map(to_json, save.entries))}
        data = {"format": FORMAT, "digest": short_digest(json.dumps(body))} | body
        write_atomically(self.out / LEDGER / name, json.dumps(data).encode())
        self.saves[name] = save

    def write_marker(self) -> None:
        marker = {"format": FORMAT, "newest": self._newest()}
        write_atomically(self.out / MARKER, json.dumps(marker).encode())

    def _newest(self) -> tuple[str, ...]:
        """For each assignment, so that the loss of one save does not hide that of another."""
        named = self._expected.union(self.saves, *(save.after for save in self.saves.values()))
        followed = {
            earlier
            for name, save in self.saves.items()
            for earlier in save.after
            if scope_of(earlier) == scope_of(name)
        }
        return tuple(sorted(named - followed))


def numbered(entries: Iterable[Entry], start: datetime, suffix: str) -> list[Entry]:
    """An entry that has an id keeps it."""
    start = start.astimezone(UTC)
    return [
        entry if entry.id else replace(entry, id=f"{start + number * _TICK:{ID_TIME}}-{suffix}")
        for number, entry in enumerate(entries)
    ]


def scope_name(assignment: str) -> str:
    return assignment.replace(".", "_")


def scope_of(name: str) -> str:
    return name.split(".")[1]


def read_marker(out: Path) -> dict[str, Any]:
    """Empty if it is missing or damaged."""
    with suppress(FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        return _read_json(out / MARKER)
    return {}


def _read_json(path: Path) -> dict[str, Any]:
    data: dict[str, Any] = json.loads(path.read_bytes())
    refuse_newer(data, FORMAT, path)
    return data


def _read_save(path: Path) -> Save:
    data = _read_json(path)
    body = {"after": data["after"], "entries": data["entries"]}
    if data["digest"] != short_digest(json.dumps(body)):
        raise ValueError("the content has changed")
    return Save(tuple(data["after"]), tuple(map(from_json, data["entries"])))
