"""The record on disk: one file, so that it changes whole or not at all, and a second copy."""

import json
import secrets
import shutil
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from cattrs import BaseValidationError, Converter
from cattrs.preconf.json import make_converter

from grading.files import digest, write_atomically
from grading.handins.handin import Handin
from grading.harness.errors import UserError

from . import format1, log
from .record import Record

FORMAT = 2
FILE = "record.json"
BACKUPS = "backups"
_IGNORE_ALL = b"# Names and marks do not belong in a repository.\n*\n"
_UNSTORED = ("out", "notices", "log")


def load(out: Path) -> Record:
    """Changes nothing, also for a folder of format 1. A new folder gives an empty record."""
    copies = [path for path in (out / FILE, out / BACKUPS / FILE) if path.is_file()]
    for path in copies:
        try:
            record = _parse(out, path)
        except (ValueError, KeyError, TypeError, BaseValidationError):
            continue
        if path != out / FILE:
            record.notices.append(f"{out / FILE} is missing or damaged, so {path} was read.")
        return record
    if copies or (out / log.FILE).is_file():
        raise UserError(
            f"{out / FILE} and its copy in {BACKUPS}/ are damaged or gone. Put one back from your "
            f"own backup, or grade into a new folder: {log.FILE} lists your marks and comments."
        )
    record = Record(out, number=1 + secrets.randbelow(2**31 - 1))
    format1.read_into(record)
    return record


def load_graded(out: Path) -> Record:
    record = load(out)
    if not any(round.students for round in record.rounds.values()):
        raise UserError(f"{out} holds no marks. Give the --out folder of a finished `grade`.")
    return record


def save(record: Record) -> None:
    out = record.out
    if not record.saved_at:
        format1.back_up(out, out / BACKUPS / "format-1")
    if not (out / ".gitignore").exists():
        write_atomically(out / ".gitignore", _IGNORE_ALL)
    record.saved_at = log.now()
    data = _converter(out).unstructure(record)
    stored = {"format": FORMAT} | {key: data[key] for key in data if key not in _UNSTORED}
    content = json.dumps(stored, separators=(",", ":")).encode()
    write_atomically(out / FILE, content)
    write_atomically(out / BACKUPS / FILE, content)
    log.flush(record)
    for name in record.rounds:  # a release that knows only format 1 looks here, and stops
        write_atomically(format1.class_file(out, name), json.dumps({"format": FORMAT}).encode())


def keep_files(record: Record) -> None:
    """Copy the files of new hand-ins into the folder. Identical hand-ins share one copy."""
    for round in record.rounds.values():
        for index, handin in enumerate(round.handins):
            name = digest(ascii(sorted(handin.digests.items())).encode())[:16]
            folder = record.out / "handins" / round.name / name
            kept = {file: folder / file for file in handin.files}
            if kept != handin.files:
                for file, path in handin.files.items():
                    write_atomically(kept[file], path.read_bytes())
                round.handins[index] = replace(handin, files=kept)


def delete_unused_files(record: Record) -> None:
    for round in record.rounds.values():
        used = {path.parent for handin in round.handins for path in handin.files.values()}
        for folder in set((record.out / "handins" / round.name).glob("[0-9a-f]" * 16)) - used:
            shutil.rmtree(folder)


def anonymous(handin: Handin, owner: str) -> Handin:
    """As the record keeps it. Who is who stands once, among the people."""
    nobody: dict[str, Any] = dict.fromkeys(("name", "email", "login", "platform_id", "origin"), "")
    return replace(handin, student=owner, members=(), file_names=(), **nobody)


def _parse(out: Path, path: Path) -> Record:
    data = json.loads(path.read_bytes())
    if data.pop("format") > FORMAT:
        raise UserError(f"{path} was written by a newer celltower. Please upgrade.")
    return _converter(out).structure(data | {"out": "."}, Record)


def _converter(out: Path) -> Converter:
    """Paths are stored from the folder down, so that it can be moved."""
    converter = make_converter(omit_if_default=True)
    converter.register_unstructure_hook(Path, lambda path: path.relative_to(out).as_posix())
    converter.register_structure_hook(Path, lambda text, _: out / text)
    converter.register_structure_hook(datetime, lambda text, _: datetime.fromisoformat(text))
    return converter
