"""nbgrader's submitted/ folder: <student>/<assignment>/<file>, with a timestamp.txt beside them."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from grading.harness.errors import UserError

from ..files import File
from ..handin import Refusal
from ..moments import as_written
from .base import Found, Platform, Upload

_STAMP = "timestamp.txt"


def read(entries: list[File]) -> Found:
    stamps = {entry.parts[:-1]: _time(entry) for entry in entries if entry.name == _STAMP}
    roots = {folder[:-2] for folder, time in stamps.items() if time and len(folder) > 1}
    if not roots or len(roots := {r for r in roots if r[-1:] == ("submitted",)} or roots) > 1:
        return Found()
    [root] = roots
    students: dict[str, list[File]] = defaultdict(list)
    found = Found(depth=len(root))
    for entry in entries:
        is_inside = entry.parts[: len(root)] == root
        if entry.name == _STAMP or not is_inside:  # such as source/ and autograded/
            found.no_work.append(entry)
        elif len(entry.parts) > len(root) + 2:
            time = stamps.get(entry.parts[: len(root) + 2]) or entry.time
            students[entry.parts[len(root)]].append(replace(entry.below(len(root) + 1), time=time))
    found.uploads = [
        Upload(name, entries=own, platform="nbgrader") for name, own in students.items()
    ]
    return found


def of_one_assignment(uploads: list[Upload], name: str) -> list[Upload]:
    """Each student has a folder for each, and their files may have the same names."""
    ours = [upload for upload in uploads if upload.platform == PLATFORM.name]
    folders = sorted({entry.parts[0] for upload in ours for entry in upload.entries})
    wanted = [folder for folder in folders if folder.lower() == name.lower()] or folders
    if name and wanted[1:]:
        raise UserError(
            f"These are hand-ins for {', '.join(folders)}, and none for {name}. "
            "Import the assignment under the name that it has in nbgrader."
        )
    for upload in ours:
        upload.entries = [entry.below(1) for entry in upload.entries if entry.parts[0] in wanted]
    return uploads


def _time(stamp: File) -> datetime | None:
    """Such as 2026-02-01 09:28:58.749302 America/Los_Angeles."""
    with suppress(ValueError, LookupError, OSError, Refusal):
        text = stamp.read().decode().strip()
        if named := re.fullmatch(r"(.+) (\w+/[\w/+-]+)", text):
            return as_written(named[1]).replace(tzinfo=ZoneInfo(named[2]))
        return as_written(text)
    return None


PLATFORM = Platform("nbgrader", read)
