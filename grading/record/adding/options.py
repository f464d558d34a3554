"""The options of `grade` that a folder remembers."""

import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from grading.harness.language import ENGLISH
from grading.support.files import digest

from ..coursework import LATE_OPTIONS, Coursework
from ..deadline import Deadline
from ..draft import Draft
from ..entries import Options

FILE_OPTIONS = ("roster", "groups", "extensions")
_KEEPS_ITS_RULE = "This folder gives no follow-through marks. To change that: --follow-through on"


def add_options(
    draft: Draft,
    assignment: str,
    given: Mapping[str, Any],
    follow_through: bool,
    language: str = ENGLISH,
) -> Coursework:
    """Return the assignment with its options as they are now, and without its students.

    `follow_through` is what the manifest says, and `language` is the course's own.
    """
    school = draft.school
    known = school.assignments.get(assignment, Coursework(assignment, []))
    languages = [] if language == ENGLISH or known.is_set_up else [language]
    languages += [
        each.language for each in school.assignments.values() if "language" in each.options
    ]
    defaults: dict[str, Any] = {"seed": secrets.randbelow(10**6)}
    defaults |= {"language": languages[-1]} if languages else {}
    options = defaults | known.options | _rule(known, follow_through) | dict(given)
    if follow_through and options["follow_through"] == "off" and "follow_through" not in given:
        draft.notices.append(_KEEPS_ITS_RULE)
    deadline = Deadline(**{name: options.get(name) for name in LATE_OPTIONS})  # it refuses nonsense
    if 0 < deadline.share_per_day < 0.01:
        percent = 100 * deadline.share_per_day
        draft.notices.append(
            f"--late-penalty is a percentage: a day costs {percent:g} % of the marks."
        )

    before = {name: value for each in known.all(Options) for name, value in each.digests.items()}
    digests = {}
    for name in (name for name in FILE_OPTIONS if options.get(name)):
        path = Path(options[name])
        now = digest(path.read_bytes()) if path.is_file() else ""
        if name in given and now != before.get(name):
            digests[name] = now
        elif name not in given and not now:
            draft.notices.append(f"{path} (--{name}) is gone. What it said last time still holds.")
        elif name not in given and now != before.get(name, now):
            draft.notices.append(
                f"{path} has changed since you gave it. What it said then still holds; "
                f"to apply it as it is now, give it again with --{name}."
            )
    values = {name: value for name, value in options.items() if known.options.get(name) != value}
    entry = Options(values, digests, assignment=assignment)
    draft.add([entry] if values or digests else [])
    return Coursework(assignment, [*known.entries, entry])


def _rule(known: Coursework, in_manifest: bool) -> dict[str, Any]:
    """A folder keeps the rule that it graded by, until the teacher changes the manifest."""
    last = known.options.get("manifest", in_manifest if known.is_set_up else None)
    rule = known.options.get("follow_through", "off")
    if last != in_manifest:
        rule = "on" if in_manifest else "off"
    return {"follow_through": rule, "manifest": in_manifest}
