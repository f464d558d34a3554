"""ILIAS's and OpenOlat's downloads, which name a student's folder Last_First_login."""

import re
from collections import defaultdict
from dataclasses import replace

from .entries import Entry, Parts
from .upload import Upload

_ILIAS_STUDENT = re.compile(r"([^_]+_.+_.+)_(\d+)")
_ILIAS_SUBMISSIONS = {"Abgaben", "Submissions"}
_ILIAS_LATE = re.compile(r"(?:Versp(?:ae|ä)tete Abgabe|Late Submission) - (.+)", re.I)
_OPENOLAT_STEP = re.compile(r"\d_(task|submissions?|corrections?|revisions?\w*)")
_OPENOLAT_SUBMISSIONS = re.compile(r"\d_submissions?")


def uploads(entries: list[Entry]) -> list[Upload]:
    """Empty if the download is from neither."""
    return _openolat(entries) or _ilias(entries)


def _openolat(entries: list[Entry]) -> list[Upload]:
    """<task>/<student>/<n>_submissions/<file>. The other steps hold the teacher's files."""
    students: dict[Parts, list[Entry]] = {}
    later = set()
    for entry in entries:
        steps = (i for i, part in enumerate(entry.parts[:-1]) if _OPENOLAT_STEP.fullmatch(part))
        if (depth := next(steps, 0)) and entry.parts[depth - 1].count("_") >= 2:
            files = students.setdefault(entry.parts[:depth], [])
            if _OPENOLAT_SUBMISSIONS.fullmatch(entry.parts[depth]):
                # The dates in a platform's zip may be those of the download.
                files.append(replace(entry.below(depth + 1), time=None))
            elif "revision" in entry.parts[depth] and entry.name:
                later.add(entry.parts[:depth])
    if len({folder[:-1] for folder in students}) != 1:
        return []
    revised = "OpenOlat has a revision, which was not graded. Give it with --student if it counts."
    return [
        replace(
            _named(folder[-1], "openolat", files), warnings=(revised,) if folder in later else ()
        )
        for folder, files in students.items()
    ]


def _ilias(entries: list[Entry]) -> list[Upload]:
    """<title>/<"submissions">/<student>_<id>/<file>. A list of marks may lie beside them."""
    deep = [entry for entry in entries if len(entry.parts) > 2 and entry.name]
    for depth in (2, 1, 3):
        inside = [entry for entry in deep if len(entry.parts) > depth + 1]
        roots = {entry.parts[:depth] for entry in inside}
        if len(roots) != 1 or not all(_ILIAS_STUDENT.fullmatch(e.parts[depth]) for e in inside):
            continue
        # Plain folders can have such names too, so one level above them proves nothing.
        if depth == 2 or roots.pop()[-1] in _ILIAS_SUBMISSIONS:
            students = defaultdict(list)
            for entry in inside:
                students[entry.parts[depth]].append(replace(entry.below(depth + 1), time=None))
            return [_ilias_student(folder, files) for folder, files in students.items()]
    return []


def _ilias_student(folder: str, files: list[Entry]) -> Upload:
    name, _, user = folder.rpartition("_")
    late = [_ILIAS_LATE.fullmatch(file.name) for file in files]
    entries = [
        replace(file, parts=(*file.parts[:-1], match[1]), upload=1) if match else file
        for file, match in zip(files, late, strict=True)
    ]
    # In another language, we cannot tell the prefix for late work from a part of the name.
    verdict = True if any(late) else None if any(" - " in file.name for file in files) else False
    return replace(
        _named(name, "ilias", entries), platform_id=user, marked_late=verdict, origin=folder
    )


def _named(folder: str, platform: str, entries: list[Entry]) -> Upload:
    """With more than three words, it is open where the name ends and the login begins."""
    *names, last = folder.split("_")
    login = last if len(names) == 2 else ""
    name = " ".join(reversed(names) if login else names)
    return Upload(name, entries=entries, platform=platform, login=login, origin=folder)
