"""Microsoft Teams: <"submitted files">/<student>/<assignment>/Version N/<file>."""

import re
from collections import defaultdict

from ..files import File, Parts
from .base import Found, Platform, Upload

_VERSION = re.compile(r"(?:Version|Versione|Versión|Versie) (\d{1,9})")
_SUBMITTED = {"Submitted files", "Gesendete Dateien"}
_DRAFTS = {"Working files", "Arbeitsdateien"}
_NOT_TURNED_IN = "There is a draft among the working files, but it was not turned in."


def read(entries: list[File]) -> Found:
    if (root := _root(entries)) is None:
        return Found()
    students: dict[str, list[File]] = defaultdict(list)
    found, drafts = Found(depth=max(len(root) - 1, 0)), set()
    for entry in (entry for entry in entries if len(entry.parts) >= len(root) + 2):
        name = entry.parts[len(root)]
        if entry.parts[: len(root)] == root:
            students[name].append(entry.below(len(root) + 1))
        elif entry.parts[len(root) - 1] in _DRAFTS:
            drafts.add(name)
            found.no_work.append(entry)
        elif len(entry.parts) >= len(root) + 3:  # added by hand, or drafts in another language
            found.unplaced.append(entry)
    for name, files in students.items():
        found.uploads.append(Upload(name, entries=(last := _last_versions(files))))
        found.no_work += [file for file in files if file not in last]
    found.uploads += [
        Upload(name, warnings=(_NOT_TURNED_IN,)) for name in sorted(drafts - {*students})
    ]
    return found


def _root(entries: list[File]) -> Parts | None:
    """The folder that holds <student>/<assignment>/Version N, if this is a Teams download."""
    files = [entry.parts for entry in entries if entry.name]
    roots = {_above_student(parts) for parts in files}
    for root in sorted(root for root in roots if root is not None):
        if root and root[-1] in _SUBMITTED:
            return root
    roots = {_above_student(parts) for parts in files if _DRAFTS.isdisjoint(parts)}
    return roots.pop() if len(roots) == 1 else None


def _above_student(parts: Parts) -> Parts | None:
    for depth, part in enumerate(parts[2:-1]):
        if _VERSION.fullmatch(part):
            return parts[:depth]
    return None


def _last_versions(entries: list[File]) -> list[File]:
    def version(entry: File) -> int:
        match = _VERSION.fullmatch(entry.parts[1]) if len(entry.parts) > 2 else None
        return int(match[1]) if match else 0

    last: dict[str, int] = defaultdict(int)
    for entry in entries:
        last[entry.parts[0]] = max(last[entry.parts[0]], version(entry))
    return [entry for entry in entries if version(entry) == last[entry.parts[0]]]


PLATFORM = Platform("teams", read)
