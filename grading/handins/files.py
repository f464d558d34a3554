"""Files in a folder, a zip or a commit, all seen the same way and none of them read yet."""

import os
import re
import stat
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import IO

from grading.harness.language import translatable
from grading.support.files import is_hidden

from .handin import Refusal

MEGABYTE = 2**20
MAX_FILE_MEGABYTES = 20
MAX_FOLDER_DEPTH = 30
_PATH = "{path}"  # stays open until the hand-in is refused, as an entry may move
LINK = translatable("{path} is a symbolic link, which could point at someone else's file.")
TOO_DEEP = translatable(
    "{path} lies more than {limit} folders deep.", path=_PATH, limit=MAX_FOLDER_DEPTH
)
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_LIBRARIES = {"venv", "site-packages", "node_modules"}

Parts = tuple[str, ...]


@dataclass(frozen=True)
class File:
    parts: Parts
    open: Callable[[], IO[bytes]] = BytesIO
    size: int = 0
    time: datetime | None = None  # naive in a zip, which knows no time zone
    problem: str = ""  # why the hand-in that holds this is refused, with the blank {path}
    on_disk: Path | None = None
    upload: int = 0  # where the platform numbers its uploads, a later one is higher
    origin: str = ""  # its name in the download, where feedback must come back under that
    is_pasted: bool = False  # into a platform's text box, perhaps with a greeting
    key: object = field(default_factory=object, compare=False, repr=False)  # it stays if it moves

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_too_large(self) -> bool:
        return self.size > MAX_FILE_MEGABYTES * MEGABYTE

    def below(self, depth: int) -> "File":
        return replace(self, parts=self.parts[depth:])

    def refusal(self, folder: str = "") -> Refusal:
        template = getattr(self.problem, "template", self.problem)
        blanks = getattr(self.problem, "blanks", {}) | {"path": folder + self.path}
        return Refusal(translatable(template, **blanks))

    def read(self) -> bytes:
        if self.is_too_large:
            raise Refusal(
                translatable(
                    "{path} is larger than {limit} MB.", path=self.path, limit=MAX_FILE_MEGABYTES
                )
            )
        with self.open() as file:
            return file.read(self.size + 1)  # past the end, so that a zip tests its checksum


def is_clutter(name: str) -> bool:
    return is_hidden(name) or name in _LIBRARIES


def without_clutter(entries: list[File]) -> list[File]:
    """For listings that come whole. A folder on disk is pruned while it is walked."""
    environments = {
        entry.parts[:depth]
        for entry in entries
        for depth, part in enumerate(entry.parts)
        if depth and part in _ENVIRONMENT_MARKS
    }
    return [
        entry
        for entry in entries
        if not any(
            is_clutter(part) or entry.parts[:depth] in environments
            for depth, part in enumerate(entry.parts)
        )
    ]


def walk(folder: Path, parts: Parts = ()) -> Iterator[File]:
    """Every file outside clutter. A `.git` folder and an empty folder are one entry each."""
    with os.scandir(folder) as listing:
        children = sorted(listing, key=lambda child: child.name)
    if parts and any(child.name in _ENVIRONMENT_MARKS for child in children):
        return
    children = [c for c in children if c.name == ".git" or not is_clutter(c.name)]
    if parts and not children:
        yield File((*parts, ""))
    for child in children:
        child_parts = (*parts, decode_name(os.fsencode(child.name)))
        try:
            yield from _visit(Path(child.path), child_parts)
        except OSError as error:
            problem = translatable(
                "{path} cannot be read ({error}).", path=_PATH, error=error.strerror
            )
            yield File(child_parts, problem=problem)


def _visit(path: Path, parts: Parts) -> Iterator[File]:
    status = path.lstat()
    is_junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003  # Windows's folder link
    if stat.S_ISLNK(status.st_mode) or is_junction:
        yield File(parts, problem=LINK)
    elif len(parts) > MAX_FOLDER_DEPTH:
        yield File(parts, problem=TOO_DEEP)
    elif path.name == ".git":
        yield File(parts, on_disk=path)
    elif stat.S_ISDIR(status.st_mode):
        yield from walk(path, parts)
    elif stat.S_ISREG(status.st_mode):
        yield file_on_disk(path, parts, status)
    else:
        yield File(parts, problem=translatable("{path} is not an ordinary file."))


def file_on_disk(path: Path, parts: Parts, status: os.stat_result) -> File:
    time = datetime.fromtimestamp(min(max(status.st_mtime, 0), 2**32), UTC)
    return File(parts, lambda: path.open("rb"), status.st_size, time, on_disk=path)


def decode_name(raw: bytes) -> str:
    """Zips often do not say how names are encoded. Take the reading with most usual letters."""
    try:
        name = raw.decode("utf-8")
    except UnicodeDecodeError:
        readings = [raw.decode(encoding, "replace") for encoding in ("cp850", "cp1252")]
        name = max(readings, key=lambda text: len(re.findall("[äöüÄÖÜßéèêëàâçïîôñáíóúøå]", text)))
    return unicodedata.normalize("NFC", name)
