"""Whose files are whose. A download is recognised by its shape, as folder names are translated."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from . import canvas, schools
from .archives import is_archive
from .choosing import likeness, split_name, stem_pattern
from .entries import Entry, Parts
from .upload import Upload

# The folder of Moodle's default group has no id.
_MOODLE = re.compile(r"(?P<name>.*?)_(?:(?P<id>\d*)_)?assignsubmission_[a-z]+_?(?P<file>.*)", re.S)
_TEAMS_VERSION = re.compile(r"(?:Version|Versione|Versión|Versie) (\d{1,9})")
_TEAMS_SUBMITTED = {"Submitted files", "Gesendete Dateien"}
_TEAMS_DRAFTS = {"Working files", "Arbeitsdateien"}


def split_class(entries: list[Entry], wanted: Sequence[str]) -> list[Upload]:
    """What fits no platform counts as a plain folder, so a teacher can add a hand-in by hand."""
    if (root := _teams_root(entries)) is not None:
        return _teams(entries, root) + _by_top_name(_beside_teams(entries, root), wanted)
    return schools.uploads(entries) or _by_top_name(entries, wanted)


def holds_several_people(upload: Upload, wanted: Sequence[str]) -> bool:
    """Whether a supposed student has the same work side by side, in several subfolders."""
    code = [e.parts for e in upload.entries if likeness(e.name, wanted[0]) is not None]
    top = min(map(len, code), default=0)
    zips = [entry for entry in upload.entries if is_archive(entry)]
    return len({parts[:-1] for parts in code if len(parts) == top}) > 1 or (
        not code and len(zips) > 2
    )


def _by_top_name(entries: list[Entry], wanted: Sequence[str]) -> list[Upload]:
    from_canvas = canvas.uploads(entries)
    uploads: dict[tuple[str, str], Upload] = {}
    for entry in entries:
        if found := _moodle(entry) or from_canvas.get(entry.path) or _plain(entry, wanted):
            # A download that was unpacked over an older one has a renamed student twice.
            is_numbered = found.platform == "moodle" and found.platform_id
            key = (found.platform_id, "" if is_numbered else found.name)
            upload = uploads.setdefault(key, replace(found, entries=[]))
            upload.entries += found.entries
            upload.marked_late = upload.marked_late or found.marked_late
    return list(uploads.values())


def is_from_platform(entry: Entry) -> bool:
    return bool(_moodle(entry) or canvas.readings(entry))


def _moodle(entry: Entry) -> Upload | None:
    if not (match := _MOODLE.fullmatch(entry.parts[0])):
        return None
    parts = (match["file"], *entry.parts[1:]) if match["file"] else entry.parts[1:]
    # The dates in a platform's zip may be those of the download.
    file = replace(entry, parts=parts or entry.parts, time=None)
    origin = entry.parts[0].removesuffix(match["file"])
    return Upload(match["name"], match["id"] or "", [file], platform="moodle", origin=origin)


def _plain(entry: Entry, wanted: Sequence[str]) -> Upload | None:
    if entry.parts[0] == ".git":
        return None
    if len(entry.parts) > 1:
        return Upload(entry.parts[0], entries=[entry.below(1)])
    stem, kind = split_name(entry.name)
    if entry.problem or is_archive(entry):
        return Upload(
            stem.removesuffix(".tar") if is_archive(entry) else entry.name, entries=[entry]
        )
    if kind not in {split_name(name)[1] for name in wanted}:
        return None  # such as the roster
    for name in wanted:
        if likeness(entry.name, name) is not None:
            rest = re.sub(stem_pattern(split_name(name)[0]), "", stem, count=1, flags=re.I)
            return Upload(rest.strip(" _-.") or stem, entries=[entry])
    return Upload(stem, entries=[entry])


def _teams_root(entries: list[Entry]) -> Parts | None:
    """The folder that holds <student>/<assignment>/Version N, if this is a Teams download."""
    files = [entry.parts for entry in entries if entry.name]
    roots = {_above_student(parts) for parts in files}
    for root in sorted(root for root in roots if root is not None):
        if root and root[-1] in _TEAMS_SUBMITTED:
            return root
    roots = {_above_student(parts) for parts in files if _TEAMS_DRAFTS.isdisjoint(parts)}
    return roots.pop() if len(roots) == 1 else None


def _above_student(parts: Parts) -> Parts | None:
    for depth, part in enumerate(parts[2:-1]):
        if _TEAMS_VERSION.fullmatch(part):
            return None if any(map(_MOODLE.fullmatch, parts)) else parts[:depth]
    return None


def _teams(entries: list[Entry], root: Parts) -> list[Upload]:
    students: dict[str, list[Entry]] = defaultdict(list)
    drafts = set()
    for entry in entries:
        if len(entry.parts) < len(root) + 2:
            continue
        name = entry.parts[len(root)]
        if entry.parts[: len(root)] == root:
            students[name].append(entry.below(len(root) + 1))
        elif entry.parts[len(root) - 1] in _TEAMS_DRAFTS:
            drafts.add(name)
    warning = "There is a draft among the working files, but it was not turned in."
    return [Upload(name, entries=_last_versions(files)) for name, files in students.items()] + [
        Upload(name, warnings=(warning,)) for name in sorted(drafts - set(students))
    ]


def _beside_teams(entries: list[Entry], root: Parts) -> list[Entry]:
    """What was added by hand. Drafts, in any language, lie as deep as submitted files."""
    return [
        entry.below(len(root) - 1)
        for entry in entries
        if entry.parts[: len(root)] != root
        and len(root) <= len(entry.parts) < len(root) + 3
        and entry.name
        and _TEAMS_DRAFTS.isdisjoint(entry.parts)
    ]


def _last_versions(entries: list[Entry]) -> list[Entry]:
    def version(entry: Entry) -> int:
        match = _TEAMS_VERSION.fullmatch(entry.parts[1]) if len(entry.parts) > 2 else None
        return int(match[1]) if match else 0

    last: dict[str, int] = defaultdict(int)
    for entry in entries:
        last[entry.parts[0]] = max(last[entry.parts[0]], version(entry))
    return [entry for entry in entries if version(entry) == last[entry.parts[0]]]
