"""Whose files are whose. A download is recognised by its shape, as folder names are translated.

Every file is someone's work, or is known not to be, or is unplaced and shown to the teacher.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from .archives import is_archive
from .choosing import likeness, split_name, stem_pattern
from .entries import Entry
from .extras import is_usual
from .platforms import PLATFORMS
from .upload import Upload

_LISTS = (".csv", ".tsv", ".xls", ".xlsx", ".ods")  # such as the roster


@dataclass
class Layout:
    uploads: list[Upload]
    unplaced: list[Entry] = field(default_factory=list)


def layout_of(entries: list[Entry], wanted: Sequence[str]) -> Layout:
    """What lies beside a platform's files is a plain folder, so a teacher can add one by hand."""
    layout, rest, depth, taken = Layout([]), entries, 0, set[tuple[str, ...]]()
    for platform in sorted(PLATFORMS.values(), key=lambda each: not each.is_flat):
        if (found := platform.read(rest)).uploads:
            files = (entry for upload in found.uploads for entry in upload.entries)
            known = {entry.key for entry in (*files, *found.no_work)}
            layout.uploads += found.uploads
            depth = found.depth
            taken |= {entry.parts[: depth + 1] for entry in rest if entry.key in known}
            taken |= {entry.parts[: depth + 1] for entry in found.unplaced}
            rest = [entry for entry in rest if entry.key not in known]
    plain: dict[str, Upload] = {}
    for entry in rest:
        is_beside = len(entry.parts) > depth and entry.parts[: depth + 1] not in taken
        if is_beside and (upload := _plain(entry.below(depth), wanted)):
            plain.setdefault(upload.name, replace(upload, entries=[])).entries += upload.entries
        elif entry.size and not (is_usual(entry) or entry.name.lower().endswith(_LISTS)):
            layout.unplaced.append(entry)
    layout.uploads += plain.values()
    return layout


def is_a_platforms(entries: list[Entry]) -> bool:
    return any(platform.read(entries).uploads for platform in PLATFORMS.values() if platform.upload)


def holds_several_people(upload: Upload, wanted: Sequence[str]) -> bool:
    """Whether a supposed student has the same work side by side, in several subfolders."""
    code = [e.parts for e in upload.entries if likeness(e.name, wanted[0]) is not None]
    top = min(map(len, code), default=0)
    zips = [entry for entry in upload.entries if is_archive(entry)]
    return len({parts[:-1] for parts in code if len(parts) == top}) > 1 or (
        not code and len(zips) > 2
    )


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
        return None
    for name in wanted:
        if likeness(entry.name, name) is not None:
            rest = re.sub(stem_pattern(split_name(name)[0]), "", stem, count=1, flags=re.I)
            return Upload(rest.strip(" _-.") or stem, entries=[entry])
    return Upload(stem, entries=[entry])
