"""Opens a folder, a zip or a list of git URLs, and tells whose files are whose.

A download is recognised by its shape, as folder names are translated. Every file is someone's work,
or is known not to be, or is unplaced and shown to the teacher.
"""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from grading.harness.errors import UserError
from grading.harness.text import read_text, shorten

from .archives import DAMAGE, MAX_UNPACKED_MEGABYTES, is_archive, is_zip, list_zip, open_seekable
from .choosing import is_copy, likeness, split_name, stem_pattern
from .files import MEGABYTE, File, walk
from .platforms import PLATFORMS
from .platforms.base import Found, Upload
from .starter import is_usual

_FORMS = "Give the platform's zip, a folder with one folder per student, or a list of git URLs."
_URL = re.compile(r"(?:(?:https?|ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:)[^\s,;\"]+")
_LISTS = (".csv", ".tsv", ".xls", ".xlsx", ".ods")  # such as the roster


def open_download(source: Path, wanted: Sequence[str], stack: ExitStack) -> Found:
    if not source.exists():
        raise UserError(f"{source} does not exist. {_FORMS}")
    if source.is_dir():
        entries = list(walk(source))
        layout = _split(source, _platform_download(entries, stack) or entries, wanted)
    elif source.suffix.lower() == ".zip" or _starts_like_zip(source):
        layout = _split(source, _class_zip(source, wanted, stack), wanted)
    elif split_name(source.name)[1] in (".py", ".ipynb"):
        raise _one_students_work(source)
    else:
        layout = Found(_url_list(source))
    if not layout.uploads:
        raise UserError(f"There are no hand-ins in {source}. {_FORMS}")
    return layout


def _split(source: Path, entries: list[File], wanted: Sequence[str]) -> Found:
    loose = {entry.name for entry in entries if len(entry.parts) == 1}.intersection(wanted)
    if loose and not any(entry.name in loose for entry in entries if len(entry.parts) > 1):
        raise _one_students_work(source)
    uploads = (layout := _layout_of(entries, wanted)).uploads
    crowded = [u for u in uploads if not u.platform and _holds_several_people(u, wanted)]
    if 2 * len(crowded) > len(uploads):
        raise UserError(
            f"The layout of {source} is not one that we know: {crowded[0].name} holds {wanted[0]} "
            f"or a zip several times over, and it is open whose they are. {_FORMS} "
            "If it is one student's work, say whose with --student."
        )
    return layout


def _one_students_work(source: Path) -> UserError:
    return UserError(
        f"{source} looks like one student's work. Say whose it is with --student WHO, "
        "or use `celltower check` to grade it without keeping a mark."
    )


def _starts_like_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\x03\x04"


def _class_zip(path: Path, wanted: Sequence[str], stack: ExitStack) -> list[File]:
    try:
        entries = list_zip(stack.enter_context(path.open("rb")))
    except DAMAGE:
        raise UserError(f"{path} is damaged, or is not a zip. Download it again.") from None
    if download := _platform_download(entries, stack):
        return download
    # Zipping a folder of hand-ins puts that folder around them.
    inside = _inside_only_folder(entries)
    loose = [entry.name for entry in inside if len(entry.parts) == 1]
    is_one_student = any(is_copy(file, name) for file in loose for name in wanted)
    return inside if inside and not is_one_student else entries


def _platform_download(entries: list[File], stack: ExitStack) -> list[File]:
    """A platform's files, also if they lie in one more folder or zip."""
    if _is_a_platforms(entries):
        return entries
    if inside := _inside_only_folder(entries):
        return _platform_download(inside, stack)
    zips = [entry for entry in entries if is_zip(entry)]
    is_alone = len(zips) == 1 and all(len(entry.parts) == 1 for entry in entries)
    if not is_alone or zips[0].size > MAX_UNPACKED_MEGABYTES * MEGABYTE:
        return []
    try:
        members = list_zip(open_seekable(zips[0], stack))
    except DAMAGE:
        return []
    return members if _is_a_platforms(members) else []


def _inside_only_folder(entries: list[File]) -> list[File]:
    if len({entry.parts[0] for entry in entries}) != 1:
        return []
    return [entry.below(1) for entry in entries if entry.parts[1:] not in ((), ("",))]


def _url_list(path: Path) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        line = re.sub(r"(^|\s)#.*", "", line).strip().strip(',;"\u200b')
        if not line:
            continue
        if match := _URL.search(line):
            # An address copied from the browser may go on to a branch or a file.
            url = re.sub(r"(://[^/]+/[^/]+/.+?)(/-)?/(tree|blob)/.*", r"\1", match[0]).rstrip("/")
            name = re.sub(r'[\s,;"]+', " ", line.replace(match[0], "")).strip()
        elif "\0" not in line and len(line) < 255 and (path.parent / line).is_dir():
            url, name = str((path.parent / line).resolve()), ""
        else:
            raise UserError(
                f"{path}, line {number}: {shorten(line, 60)!r} is not a git URL. "
                f"Correct it, or put # before it. {_FORMS}"
            )
        uploads.setdefault(url.removesuffix(".git"), Upload(name or _name_in(url), url=url))
    return list(uploads.values())


def _name_in(url: str) -> str:
    """With the owner, because forks all have the same name."""
    is_local = not _URL.match(url) or url.startswith("file:")
    path = re.sub(r"^(\w+://[^/]*|[^/:]*:)", "", url.replace("\\", "/")).removesuffix(".git")
    return "-".join(path.strip("/").split("/")[-1 if is_local else -2 :])


def _layout_of(entries: list[File], wanted: Sequence[str]) -> Found:
    """What lies beside a platform's files is a plain folder, so a teacher can add one by hand."""
    layout, rest, depth, taken = Found(), entries, 0, set[tuple[str, ...]]()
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


def _is_a_platforms(entries: list[File]) -> bool:
    return any(platform.read(entries).uploads for platform in PLATFORMS.values() if platform.upload)


def _holds_several_people(upload: Upload, wanted: Sequence[str]) -> bool:
    """Whether a supposed student has the same work side by side, in several subfolders."""
    code = [e.parts for e in upload.entries if likeness(e.name, wanted[0]) is not None]
    top = min(map(len, code), default=0)
    zips = [entry for entry in upload.entries if is_archive(entry)]
    return len({parts[:-1] for parts in code if len(parts) == top}) > 1 or (
        not code and len(zips) > 2
    )


def _plain(entry: File, wanted: Sequence[str]) -> Upload | None:
    if entry.parts[0] == ".git":
        return None
    if len(entry.parts) > 1:
        return Upload(entry.parts[0], entries=[entry.below(1)])
    stem, kind = split_name(entry.name)
    if is_archive(entry):
        return Upload(stem.removesuffix(".tar"), entries=[entry])
    if entry.problem:
        return Upload(entry.name, entries=[entry])
    if kind not in {split_name(name)[1] for name in wanted}:
        return None
    for name in wanted:
        if likeness(entry.name, name) is not None:
            rest = re.sub(stem_pattern(split_name(name)[0]), "", stem, count=1, flags=re.I)
            return Upload(rest.strip(" _-.") or stem, entries=[entry])
    return Upload(stem, entries=[entry])
