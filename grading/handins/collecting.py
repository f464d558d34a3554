"""Turns a download into hand-ins, with a staged copy of each wanted file."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import timedelta, tzinfo
from functools import partial
from pathlib import Path
from statistics import median_low

from grading.files import digest
from grading.harness.errors import UserError

from .choosing import Choice, Identify, peek
from .entries import file_entry, walk
from .handin import Handin, Refusal
from .names import made_unique, student_id
from .platforms.nbgrader import of_one_assignment
from .reading import Reader
from .sources import open_download
from .starter import NO_STARTER, Starter
from .upload import Upload

_CLONES_AT_ONCE = 4
_ONE_DOWNLOAD = timedelta(minutes=5)


@dataclass
class Download:
    handins: list[Handin] = field(default_factory=list)  # one for each student or group
    unplaced: dict[str, str] = field(default_factory=dict)  # nobody's files: a digest for each path


def read_handins(
    source: Path,
    wanted: Sequence[str],
    staging: Path,
    zone: tzinfo | None = None,
    identify: Identify | None = None,
    starter: Starter = NO_STARTER,
) -> Download:
    """`zone` is for times that name none."""
    reader = Reader(wanted, identify, zone, starter)

    def submit(student: str, upload: Upload) -> Handin:
        return _staged(student, upload, partial(reader.read, upload), staging)

    with ExitStack() as stack:
        layout = open_download(source, wanted, stack)
        uploads = of_one_assignment(layout.uploads, starter.assignment)
        unplaced = {entry.path: digest(peek(entry)) for entry in layout.unplaced}
        students = made_unique(
            [student_id(upload.name, upload.platform_id) for upload in uploads],
            [u.url or f"{u.name}/{u.platform_id or u.origin}" for u in uploads],
        )
        pool = ThreadPoolExecutor(_CLONES_AT_ONCE if uploads[0].url else 1)
        stack.callback(pool.shutdown, cancel_futures=True)
        handins = _without_download_times(list(pool.map(submit, students, uploads)))
    return Download(sorted(handins, key=lambda handin: handin.student), unplaced)


def find_files(
    folder: Path,
    wanted: Sequence[str],
    staging: Path,
    identify: Identify | None = None,
    starter: Starter = NO_STARTER,
) -> Handin:
    """One student's folder or file, as it is on disk, whatever is committed."""
    if not folder.exists():
        raise UserError(f"{folder} does not exist. Give a student's folder, zip or file.")
    is_folder = folder.is_dir()
    entries = [*walk(folder)] if is_folder else [file_entry(folder, (folder.name,), folder.stat())]
    upload = Upload(folder.resolve().name, entries=entries)
    read = partial(Reader(wanted, identify, starter=starter).plain, entries)
    return _staged(student_id(upload.name), upload, read, staging)


def _staged(student: str, upload: Upload, read: Callable[[], Choice], staging: Path) -> Handin:
    known = Handin(
        student,
        name=upload.name,
        platform_id=upload.platform_id,
        warnings=upload.warnings,
        marked_late=upload.marked_late is True,
        marked_on_time=upload.marked_late is False,
        login=upload.login,
        platform=upload.platform,
        origin=upload.origin,
        is_group=upload.is_group,
    )
    try:
        work = read()
    except Refusal as refusal:
        return replace(known, refusal=refusal.args[0])
    files = {name: staging / student / name for name in work.contents}
    for name, path in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(work.contents[name])
    return replace(
        known,
        files=files,
        missing=not files and not work.warnings,
        notes=tuple(work.notes),
        warnings=(*known.warnings, *work.warnings),
        time=work.time,
        time_is_claim=work.time is not None,
        commit=work.commit,
        origin=next((entry.origin for entry in work.entries.values()), "") or upload.origin,
        file_names=tuple(work.file_names),
        left_out=(*work.left_out, *upload.left_out),
        is_pasted=any(entry.is_pasted for entry in work.entries.values()),
        has_unopened=work.has_unopened,
        digests={name: digest(content) for name, content in work.contents.items()},
    )


def _without_download_times(handins: list[Handin]) -> list[Handin]:
    """A file date that most of the class shares is when the teacher downloaded or copied it."""
    times = {each.student: each.time for each in handins if each.time and not each.commit}
    if len(times) < 2:
        return handins
    middle = median_low(time.timestamp() for time in times.values())
    alike = {
        student
        for student, time in times.items()
        if abs(time.timestamp() - middle) <= _ONE_DOWNLOAD.total_seconds()
    }
    if len(alike) <= len(times) / 2:
        return handins
    return [
        replace(each, time=None, time_is_claim=False) if each.student in alike else each
        for each in handins
    ]
