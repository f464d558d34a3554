"""The options of `grade` that a folder remembers."""

import secrets
import time
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tzlocal

from grading.harness.errors import UserError
from grading.harness.language import ENGLISH
from grading.support.files import digest

from ..coursework import LATE_OPTIONS, Coursework
from ..deadline import Deadline
from ..draft import Draft
from ..entries import Options
from ..renaming import taking

_RULES = "late_penalty", "grace", "timezone"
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
    draft.add(taking(assignment, draft.school.entries))
    school = draft.school
    known = school.assignments.get(assignment, Coursework(assignment, []))
    languages = [] if language == ENGLISH or known.is_set_up else [language]
    languages += [
        each.language for each in school.assignments.values() if "language" in each.options
    ]
    defaults: dict[str, Any] = {"seed": secrets.randbelow(10**6)}
    defaults |= {"language": languages[-1]} if languages else {}
    if given.get("deadline"):
        defaults |= _late_rules(draft, known, given)
    options = defaults | known.options | _rule(known, follow_through) | dict(given)
    if follow_through and options["follow_through"] == "off" and "follow_through" not in given:
        draft.notices.append(_KEEPS_ITS_RULE)
    deadline = Deadline(**{name: options.get(name) for name in LATE_OPTIONS})  # it refuses nonsense
    if 0 < deadline.share_per_day < 0.01 and "%" not in given.get("late_penalty", "%"):
        said = given["late_penalty"]
        raise UserError(
            f"--late-penalty is a percentage. For {10_000 * deadline.share_per_day:g} % a day, "
            f"write that number; for {said} %, write {said}%."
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


def _late_rules(draft: Draft, known: Coursework, given: Mapping[str, Any]) -> dict[str, str]:
    """What is not said is as in the last assignment. The zone is stored, for other computers."""
    others = (each for each in draft.school.assignments.values() if each.name != known.name)
    term = {name: each.options[name] for each in others for name in _RULES if name in each.options}
    unsaid = [name for name in _RULES if name not in {*given, *known.options}]
    rules = {name: term[name] for name in unsaid if term.get(name)}
    if known.options.get("deadline"):  # its marks have been without them so far
        rules = {name: rules[name] for name in rules.keys() & {"timezone"}}
    if said := " ".join(f"--{name.replace('_', '-')} {value}" for name, value in rules.items()):
        draft.notices.append(f"As earlier in this term: {said}")
    if "timezone" in unsaid and not rules.setdefault("timezone", _own_zone()):
        raise UserError(
            "This computer's time zone has no name. Add --timezone, like Europe/Zurich."
        )
    return rules


def _own_zone() -> str:
    with suppress(LookupError, ValueError, OSError), warnings.catch_warnings(action="ignore"):
        tzlocal.reload_localzone()
        if name := tzlocal.get_localzone_name():
            return str(name)
    return "UTC" if not (time.timezone or time.daylight) else ""


def _rule(known: Coursework, in_manifest: bool) -> dict[str, Any]:
    """A folder keeps the rule that it graded by, until the teacher changes the manifest."""
    last = known.options.get("manifest", in_manifest if known.is_set_up else None)
    rule = known.options.get("follow_through", "off")
    if last != in_manifest:
        rule = "on" if in_manifest else "off"
    return {"follow_through": rule, "manifest": in_manifest}
