"""Opens what the teacher points at: a folder, a zip, or a list of git URLs."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from grading.harness.errors import UserError
from grading.harness.text import decode, shorten

from .archives import DAMAGE, MAX_UNPACKED_MEGABYTES, is_zip, list_zip, open_seekable
from .choosing import Likeness, likeness, split_name
from .entries import MEGABYTE, Entry, walk
from .layouts import Layout, holds_several_people, is_a_platforms, layout_of
from .upload import Upload

_FORMS = "Give the platform's zip, a folder with one folder per student, or a list of git URLs."
_URL = re.compile(r"(?:(?:https?|ssh|git|file)://|\w[\w.-]*@\w[\w.-]*:)[^\s,;\"]+")


def open_download(source: Path, wanted: Sequence[str], stack: ExitStack) -> Layout:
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
        layout = Layout(_url_list(source))
    if not layout.uploads:
        raise UserError(f"There are no hand-ins in {source}. {_FORMS}")
    return layout


def _split(source: Path, entries: list[Entry], wanted: Sequence[str]) -> Layout:
    loose = {entry.name for entry in entries if len(entry.parts) == 1}.intersection(wanted)
    if loose and not any(entry.name in loose for entry in entries if len(entry.parts) > 1):
        raise _one_students_work(source)
    uploads = (layout := layout_of(entries, wanted)).uploads
    crowded = [u for u in uploads if not u.platform and holds_several_people(u, wanted)]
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


def _class_zip(path: Path, wanted: Sequence[str], stack: ExitStack) -> list[Entry]:
    try:
        entries = list_zip(stack.enter_context(path.open("rb")))
    except DAMAGE:
        raise UserError(f"{path} is damaged, or is not a zip. Download it again.") from None
    if download := _platform_download(entries, stack):
        return download
    # Zipping a folder of hand-ins puts that folder around them.
    inside = _inside_only_folder(entries)
    is_one_student = any(
        likeness(entry.name, name) in (Likeness.SAME_NAME, Likeness.COPY)
        for entry in inside
        if len(entry.parts) == 1
        for name in wanted
    )
    return inside if inside and not is_one_student else entries


def _platform_download(entries: list[Entry], stack: ExitStack) -> list[Entry]:
    """A platform's files, also if they lie in one more folder or zip."""
    if is_a_platforms(entries):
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
    return members if is_a_platforms(members) else []


def _inside_only_folder(entries: list[Entry]) -> list[Entry]:
    if len({entry.parts[0] for entry in entries}) != 1:
        return []
    return [entry.below(1) for entry in entries if entry.parts[1:] not in ((), ("",))]


def _url_list(path: Path) -> list[Upload]:
    uploads: dict[str, Upload] = {}
    for number, line in enumerate(decode(path.read_bytes()).split("\n"), 1):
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
