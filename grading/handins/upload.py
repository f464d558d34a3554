"""One student's or group's part of a download, before any of it is read."""

from dataclasses import dataclass, field

from .entries import Entry


@dataclass
class Upload:
    name: str
    platform_id: str = ""
    entries: list[Entry] = field(default_factory=list)
    url: str = ""
    marked_late: bool | None = None
    warnings: tuple[str, ...] = ()
    platform: str = ""
    login: str = ""
    origin: str = ""  # its folder in the download
    is_group: bool = False  # and the download does not say who is in it
    left_out: tuple[str, ...] = ()  # paths of files that may be their work, but are not graded
