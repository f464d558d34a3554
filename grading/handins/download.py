"""Turns a download into hand-ins, with a staged copy of each wanted file."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import timedelta, tzinfo
from functools import partial
from pathlib import Path
from statistics import median_low

from grading.harness.answer import Mistake
from grading.harness.errors import UserError
from grading.harness.language import translatable
from grading.harness.notebooks.cells import MAX_CELLS, MAX_CHARACTERS, TooManyCells, parse_cells
from grading.harness.source.file import MAX_BYTES
from grading.harness.text import some_of
from grading.support.files import digest

from .choosing import Choice, is_copy, peek
from .files import MEGABYTE, file_on_disk, walk
from .handin import Handin, Refusal, Remarks, Time
from .identity import Identity, made_unique, student_id
from .layouts import open_download
from .platforms.base import Upload
from .platforms.nbgrader import of_one_assignment
from .reading import Reader
from .signature import with_signatures
from .starter import Starter, defined_in

OVERRIDE = "Nothing has changed. If it is right after all, add --force"
_CLONES_AT_ONCE = 4
_ONE_DOWNLOAD = timedelta(minutes=5)


@dataclass(frozen=True)
class Received:
    """A hand-in, with the name under which it came."""

    identity: Identity  # its folder is unique, and safe as a file name and as an nbgrader id
    platform: str
    handin: Handin
    file_names: tuple[str, ...] = ()  # of all that was in it


@dataclass
class Download:
    received: list[Received] = field(default_factory=list)  # one for each student or group
    unplaced: dict[str, str] = field(default_factory=dict)  # nobody's files: a digest for each path


def read_download(
    source: Path, starter: Starter, staging: Path, zone: tzinfo | None = None
) -> Download:
    """`zone` is for times that name none."""
    reader = Reader(starter, zone)

    def receive(folder: str, upload: Upload) -> Received:
        return _staged(folder, upload, partial(reader.read, upload), staging)

    with ExitStack() as stack:
        found = open_download(source, starter.wanted, stack)
        uploads = with_signatures(of_one_assignment(found.uploads, starter.assignment))
        unplaced = {file.path: digest(peek(file)) for file in found.unplaced}
        folders = made_unique(
            [student_id(upload.name, upload.platform_id) for upload in uploads],
            [u.url or f"{u.name}/{u.platform_id or u.origin}" for u in uploads],
        )
        pool = ThreadPoolExecutor(_CLONES_AT_ONCE if uploads[0].url else 1)
        stack.callback(pool.shutdown, cancel_futures=True)
        received = _without_download_times(list(pool.map(receive, folders, uploads)))
    return Download(sorted(received, key=lambda each: each.identity.folder), unplaced)


def read_one(path: Path, starter: Starter, staging: Path) -> Received:
    """One student's folder or file, as it is on disk, whatever is committed."""
    if not path.exists():
        raise UserError(f"{path} does not exist. Give a student's folder, zip or file.")
    files = [*walk(path)] if path.is_dir() else [file_on_disk(path, (path.name,), path.stat())]
    upload = Upload(path.resolve().name, entries=files)
    return _staged(student_id(upload.name), upload, partial(Reader(starter).plain, files), staging)


def refuse_other_assignment(starter: Starter, found: Sequence[Received]) -> None:
    received = [each for each in found if each.file_names]
    for other in starter.others:
        theirs = [
            each for each in received if _fit(each, starter, other) < _fit(each, other, starter)
        ]
        if 2 * len(theirs) > len(received):
            raise UserError(
                f"These look like files of {other.assignment}, not of {starter.assignment}. "
                f"{OVERRIDE}"
            )
    if len(received) > 1 and not any(each.handin.files for each in received):
        names = sorted({name for each in received for name in each.file_names})
        raise UserError(
            f"No hand-in has a file of {starter.assignment}, only {some_of(names)}. {OVERRIDE}"
        )


def within_limits(handin: Handin) -> Handin:
    """A file that is too large to grade is the teacher's to look at, and not a zero."""
    problems = (_excess(name, path.read_bytes()) for name, path in handin.files.items())
    return replace(handin, refusal=handin.refusal or next(filter(None, problems), ""))


def _staged(folder: str, upload: Upload, read: Callable[[], Choice], staging: Path) -> Received:
    identity = Identity(upload.name, "", upload.platform_id, upload.login, folder=folder)
    try:
        work, refusal = read(), ""
    except Refusal as error:
        work, refusal = Choice(), error.args[0]
    files = {name: staging / folder / name for name in work.contents}
    for name, path in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(work.contents[name])
    handin = Handin(
        digests={name: digest(content) for name, content in work.contents.items()},
        files=files,
        missing=not (files or work.warnings or refusal),
        refusal=refusal,
        time=Time(work.time, is_claim=True) if work.time else None,
        marked_late=upload.marked_late,
        commit=work.commit,
        origin=next((file.origin for file in work.entries.values()), "") or upload.origin,
        remarks=Remarks(
            notes=tuple(work.notes),
            warnings=(*upload.warnings, *work.warnings),
            left_out=() if refusal else (*work.left_out, *upload.left_out),
            has_unopened=work.has_unopened,
            is_pasted=any(file.is_pasted for file in work.entries.values()),
            is_group=upload.is_group,
            has_other_name=upload.has_other_name,
        ),
    )
    return Received(identity, upload.platform, handin, tuple(work.file_names))


def _without_download_times(received: list[Received]) -> list[Received]:
    """A file date that most of the class shares is when the teacher downloaded or copied it."""
    times = {
        each.identity: time.moment.timestamp()
        for each in received
        if (time := each.handin.time) and not each.handin.commit
    }
    if len(times) < 2:
        return received
    middle, margin = median_low(times.values()), _ONE_DOWNLOAD.total_seconds()
    alike = {identity for identity, time in times.items() if abs(time - middle) <= margin}
    if len(alike) <= len(times) / 2:
        return received
    return [
        replace(each, handin=replace(each.handin, time=None)) if each.identity in alike else each
        for each in received
    ]


def _fit(received: Received, starter: Starter, rival: Starter) -> int:
    """2 if the code defines a function that only this assignment has; 1 for a file's name."""
    code = next((name for name in received.handin.files if name.endswith(".py")), "")
    if defined_in(received.handin.text(code)) & starter.functions - rival.functions:
        return 2
    return int(any(is_copy(name, file) for name in received.file_names for file in starter.wanted))


def _excess(name: str, content: bytes) -> str:
    if not name.endswith(".ipynb"):
        if len(content) <= MAX_BYTES:
            return ""
        return translatable(
            "{path} is larger than {limit} MB.", path=name, limit=MAX_BYTES // MEGABYTE
        )
    try:
        cells = parse_cells(content)
    except TooManyCells:
        return translatable("{name} has more than {limit} cells.", name=name, limit=MAX_CELLS)
    except Mistake:  # a damaged notebook costs its own points, and says why
        return ""
    answers = (cell for cell in cells if cell.is_code_answer)
    if any(len(cell.source) >= MAX_CHARACTERS for cell in answers):
        return translatable(
            "An answer in {name} has more than {limit} characters.", name=name, limit=MAX_CHARACTERS
        )
    return ""
