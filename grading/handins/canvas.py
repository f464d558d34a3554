"""Canvas's file names: <name>[_LATE]_<user id>_<attachment id>_<file>.

The name and the file may hold numbers too, so one file name can have several readings.
"""

import re
from dataclasses import replace

from .entries import Entry
from .upload import Upload

_ANONYMOUS = re.compile(r"(LATE_|late_)?anon_([A-Za-z\d]+)_(\d{1,18})_(.+)")
_TWO_NUMBERS = re.compile(r"(?:^|(?<=_))(?=([1-9]\d*)_([1-9]\d{0,17})_(.+))")
_LATE = re.compile(r"(?:^|_)(?:LATE|late)$")


def uploads(entries: list[Entry]) -> dict[str, Upload]:
    """By path, for those entries that Canvas named."""
    found = {entry.path: ways for entry in entries if (ways := readings(entry))}
    plain = [ways[0] for ways in found.values() if len(ways) == 1]
    students = {(upload.name, upload.platform_id) for upload in plain}
    lengths = {len(str(upload.entries[0].upload)) for upload in plain}

    def evidence(upload: Upload) -> tuple[bool, bool, int]:
        """A student whom another file names; an attachment id like the class's; long ids."""
        attachment = upload.entries[0].upload
        is_known = (upload.name, upload.platform_id) in students
        return is_known, len(str(attachment)) in lengths, min(int(upload.platform_id), attachment)

    chosen = {}
    for path, ways in found.items():
        best = chosen[path] = max(ways, key=evidence) if ways[1:] else ways[0]
        if sum(len(way.platform_id) > 2 < len(str(way.entries[0].upload)) for way in ways) > 1:
            doubt = f"{path} was read as a file of Canvas's student {best.platform_id}."
            best.warnings = () if evidence(best)[0] else (f"{doubt} Check that id.",)
    return chosen


def readings(entry: Entry) -> list[Upload]:
    def reading(name: str, late: object, user: str, attachment: str, file: str) -> Upload:
        # The dates in a platform's zip may be those of the download.
        own = replace(entry, parts=(file,), time=None, upload=int(attachment), origin=entry.name)
        return Upload(name or "anon", user, [own], marked_late=bool(late), platform="canvas")

    if len(entry.parts) > 1:
        return []
    if match := _ANONYMOUS.fullmatch(entry.name):
        return [reading("anon", *match.groups())]
    return [
        reading(*_LATE.subn("", entry.name[: match.start()].removesuffix("_")), *match.groups())
        for match in _TWO_NUMBERS.finditer(entry.name)
    ]
