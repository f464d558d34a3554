"""Refuses a download of another assignment or another class, before anything has changed."""

import re
from collections.abc import Sequence

from grading.handins.choosing import Likeness, likeness, some_of
from grading.handins.handin import Handin
from grading.handins.people import Person
from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.text import decode

from .record import Record, Round

_OVERRIDE = "Nothing has changed. If it is right after all, add --force"
_ALWAYS_A_CLASS = 5  # strangers


def refuse_other_assignment(assignment: Assignment, found: Sequence[Handin]) -> None:
    handins = [handin for handin in found if handin.file_names]
    others = [a for a in Course(assignment.root).assignments() if a.name != assignment.name]
    for other in others:
        theirs = [h for h in handins if _fit(h, assignment, other) < _fit(h, other, assignment)]
        if 2 * len(theirs) > len(handins):
            raise UserError(
                f"These look like files of {other.name}, not of {assignment.name}. {_OVERRIDE}"
            )
    if len(handins) > 1 and not any(handin.files for handin in handins):
        names = sorted({name for handin in handins for name in handin.file_names})
        raise UserError(
            f"No hand-in has a file of {assignment.name}, only {some_of(names)}. {_OVERRIDE}"
        )


def _fit(handin: Handin, assignment: Assignment, rival: Assignment) -> int:
    """2 if the code defines a function that only this assignment has; 1 for a file's name."""
    code = next((path for name, path in handin.files.items() if name.endswith(".py")), None)
    defined = set(re.findall(r"def (\w+)", decode(code.read_bytes()))) if code else set()
    if defined & _functions(assignment) - _functions(rival):
        return 2
    wanted = [assignment.file, *(f"{s.stem}.ipynb" for s in assignment.notebook_sources)]
    alike = (likeness(name, file) for name in handin.file_names for file in wanted)
    return int(any(like in (Likeness.SAME_NAME, Likeness.COPY) for like in alike))


def _functions(assignment: Assignment) -> set[str]:
    return {step.function for step in assignment.steps}


def _is_unlike(found: Person, known: Person) -> bool:
    return not known.is_anonymous and not found.resembles(known)


def refuse_strangers(
    record: Record, round: Round, found: Sequence[Handin], known: Sequence[str | None]
) -> None:
    """A few new students are welcome, and so are many if most of the class comes with them."""
    named = [(h.person, key) for h, key in zip(found, known, strict=True) if h.person.names]
    # An id alone is not enough here: another school's may be the same.
    strangers = [
        person.name
        for person, key in named
        if key is None or (person.platform_id and _is_unlike(person, record.people[key]))
    ]
    familiar = len(named) - len(strangers)
    size = sum(bool(person.names) for person in record.people.values())
    are_many = len(strangers) >= max(2, min(_ALWAYS_A_CLASS, size / 2))
    if not (are_many and familiar < len(strangers) and familiar < size / 2):
        return
    names = {name for person in record.people.values() for name in person.names}
    if 2 * len(names.intersection(strangers)) > len(strangers):
        raise UserError(
            f"These students had other ids in {round.name}, so this looks like the download of "
            f"another assignment. {_OVERRIDE}"
        )
    raise UserError(
        f"This looks like another class: {record.out} does not know {some_of(strangers)}. "
        f"Each class and year needs an output folder of its own. {_OVERRIDE}"
    )
