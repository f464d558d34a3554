"""Zips, read within limits. Nothing is ever unpacked under a name that a zip gives."""

import re
import shutil
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import IO

from grading.harness.language import translatable

from .files import (
    LINK,
    MAX_FOLDER_DEPTH,
    MEGABYTE,
    TOO_DEEP,
    File,
    decode_name,
    is_clutter,
    without_clutter,
)
from .git import WORK_BRANCH
from .handin import Refusal

MAX_ZIP_DEPTH = 3
MAX_UNPACKED_MEGABYTES = 500
MAX_ZIPS = 30
MAX_FILES = 10_000
MAX_ZIP_MEMBERS = 200_000  # clutter included: a .venv has tens of thousands
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".tgz", ".tar.gz", ".tar.xz", ".tar.bz2")
_MEMBER_MARK = b"PK\x01\x02"
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def is_zip(entry: File) -> bool:
    return entry.name.lower().endswith(".zip") and not entry.problem


def is_archive(entry: File) -> bool:
    return entry.name.lower().endswith((".zip", *_OTHER_ARCHIVES))


def open_seekable(entry: File, stack: ExitStack) -> IO[bytes]:
    file = stack.enter_context(entry.open())
    if entry.on_disk:
        return file
    # Seeking backwards in a zip's member would unpack it again each time.
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(file, copy)
    copy.seek(0)
    return copy


def list_zip(file: IO[bytes]) -> list[File]:
    """The entries can be read while the file is open. A `.git` folder is just its HEAD."""
    archive = zipfile.ZipFile(file)
    members = [_member(archive, info) for info in archive.infolist()]
    heads = [replace(m, parts=m.parts[:-1]) for m in members if m.parts[-2:] == (".git", "HEAD")]
    return without_clutter([member for member in members if member.parts != ("",)]) + [
        head for head in heads if not any(map(is_clutter, head.parts[:-1]))
    ]


def _member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> File:
    name = info.orig_filename
    if not info.flag_bits & _UTF8_NAME:
        name = decode_name(name.encode("cp437"))
    name = unicodedata.normalize("NFC", name).replace("\\", "/")
    *folders, last = name.split("/")
    parts = (*(folder for folder in folders if folder not in ("", ".")), last)
    if problem := _problem(name, info):
        # Cut at the first step upwards, so that no later part can pass as clutter.
        end = parts.index("..") + 1 if ".." in parts else MAX_FOLDER_DEPTH
        return File(parts[:end], problem=problem)
    return File(parts, partial(archive.open, info), info.file_size, _time(info))


def _problem(name: str, info: zipfile.ZipInfo) -> str:
    if ".." in name.split("/") or re.match("/.|[A-Za-z]:/", name):
        return translatable("{path} is a path that leads out of its zip.")
    if name.count("/") >= MAX_FOLDER_DEPTH:
        return TOO_DEEP
    if stat.S_ISLNK(info.external_attr >> 16):
        return LINK
    if info.flag_bits & _ENCRYPTED:
        return translatable("{path} is locked with a password.")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods without a bound on memory.
        return translatable(
            "{path} is packed in an unusual way; zip it with the standard method, Deflate."
        )
    if not 0 <= info.header_offset < 2**40:
        return translatable("{path} is damaged.")
    return ""


def _time(info: zipfile.ZipInfo) -> datetime | None:
    try:
        return datetime(*info.date_time)
    except ValueError:
        return None


@dataclass
class Unpacker:
    """Looks into the zips of one hand-in, which share one allowance."""

    stack: ExitStack
    unopened: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    size: int = 0
    count: int = 0
    zips: int = 0
    members: int = 0

    def files(self, entries: list[File], depth: int = 0) -> Iterator[File]:
        self._admit(entries)
        for entry in entries:
            if is_zip(entry):
                yield from self.files(self._inside(entry, depth), depth + 1)
            elif is_archive(entry):
                self.unopened.append(
                    translatable(
                        "{path} was not opened: only zip archives are read.", path=entry.path
                    )
                )
            elif entry.name == ".git":
                self._check_branch(entry)
            elif entry.name:
                yield entry

    def _admit(self, entries: list[File]) -> None:
        for entry in entries:
            if entry.problem:
                raise entry.refusal()
        self.count += len(entries)
        self.size += sum(entry.size for entry in entries if is_zip(entry) or not entry.on_disk)
        self.zips += sum(map(is_zip, entries))
        if self.zips > MAX_ZIPS:
            raise Refusal(translatable("The hand-in holds more than {limit} zips.", limit=MAX_ZIPS))
        if self.count > MAX_FILES:
            raise Refusal(
                translatable("The hand-in holds more than {limit} files.", limit=MAX_FILES)
            )
        if self.size > MAX_UNPACKED_MEGABYTES * MEGABYTE:
            raise Refusal(
                translatable(
                    "The hand-in unpacks to more than {limit} MB.", limit=MAX_UNPACKED_MEGABYTES
                )
            )

    def _check_branch(self, head: File) -> None:
        if not head.on_disk and not head.read().strip().endswith(f"/{WORK_BRANCH}".encode()):
            self.warnings.append(
                f"The zipped checkout is not on branch {WORK_BRANCH}. It was graded as it is; "
                "unpack it to have its branches searched."
            )

    def _open(self, archive: File) -> IO[bytes]:
        """Counts the members first, because listing millions would exhaust the memory."""
        file = open_seekable(archive, self.stack)
        while chunk := file.read(MEGABYTE):
            self.members += chunk.count(_MEMBER_MARK)
            if self.members > MAX_ZIP_MEMBERS:
                raise Refusal(
                    translatable(
                        "{path} holds more than {limit} files.",
                        path=archive.path,
                        limit=MAX_ZIP_MEMBERS,
                    )
                )
        return file

    def _inside(self, archive: File, depth: int) -> list[File]:
        if depth == MAX_ZIP_DEPTH:
            raise Refusal(
                translatable(
                    "{path}: zips are nested more than {limit} deep.",
                    path=archive.path,
                    limit=MAX_ZIP_DEPTH,
                )
            )
        try:
            members = list_zip(self._open(archive))
        except DAMAGE:
            self.unopened.append(
                translatable("{path} is damaged, or is not a zip.", path=archive.path)
            )
            return []
        # They have the time of the zip that was handed in, and its place among the uploads.
        time, upload, origin = archive.time, archive.upload, archive.origin
        return [
            replace(each, parts=archive.parts + each.parts, time=time, upload=upload, origin=origin)
            for each in members
        ]
