"""Putting the list of people right: two are one, one is a group, or one is not in the class."""

from dataclasses import replace

from grading.handins.people import Person, is_certain, match

from . import identity, late_work, log, versions
from .record import OwnMark, Record, Round


def merge(record: Record, keep: str, other: str) -> None:
    """`keep` takes over the hand-ins, the marks and the names of `other`."""
    for round in record.rounds.values():
        if old := round.student_of(other):
            _move(record, round, old, identity.enrol(round, keep))
    merged = identity.combined(record.people.pop(other), record.people[keep])
    record.people[keep] = replace(merged, aliases=(*merged.aliases, other))


def _move(record: Record, round: Round, old: str, new: str) -> None:
    graded = {student: round.handin(student).digests for student in round.students}
    gone, place = round.students.pop(old), round.students[new]
    for members in (*round.groups.values(), *round.declared_groups):
        members[:] = dict.fromkeys(new if member == old else member for member in members)
    theirs = [handin for handin in round.handins if handin.student in (old, new)]
    round.handins[:] = [handin for handin in round.handins if handin.student not in (old, new)]
    for handin in theirs:
        versions.add(round, replace(handin, student=new), late_work.deadline_of(round).zone)

    if round.handin(new).digests == graded[old] != graded[new]:
        record.store(round.name).copy_result(old, new)
        graded[new], place.work, place.lateness = graded[old], gone.work, gone.lateness
        place.folder = gone.folder
    if gone.platform_id and (not place.platform_id or place.folder == gone.folder):
        place.platform, place.platform_id = gone.platform, gone.platform_id
    place.origin = place.origin or gone.origin
    place.folder, place.extension = place.folder or gone.folder, place.extension or gone.extension
    late_work.assess(round, [new])
    take_over(record, round, new, gone.own_marks)
    log.note(record, round.name, new, "student", old, new, "They are the same person.")
    if any(round.handin(student).digests != graded[student] for student in round.students):
        round.finished = False


def take_over(record: Record, round: Round, student: str, marks: dict[str, OwnMark]) -> None:
    """Where the teacher gave two different marks, one stays and goes back to them."""
    own_marks = round.students[student].own_marks
    for cell, theirs in marks.items():
        own = own_marks.get(cell, OwnMark())
        comments = dict.fromkeys(filter(None, [own.comment, theirs.comment]))
        kept = replace(own if own.is_mark else theirs, comment="\n".join(comments) or None)
        if own.is_mark and theirs.is_mark and own.content[:2] != theirs.content[:2]:
            why = "You marked both entries of this student."
            log.note(record, round.name, student, cell, theirs.shown, own.shown, why)
            kept.work = "unknown"
        own_marks[cell] = replace(kept, flagged=False, revision=record.next_revision)


def unmask(record: Record, before: dict[str, Person]) -> None:
    """When blind marking ends, those who get a name may be known already."""
    revealed = [k for k, p in before.items() if p.is_anonymous and record.people[k].names]
    named = [key for key, person in before.items() if not person.is_anonymous]
    found, listed = ([record.people[key] for key in keys] for keys in (revealed, named))
    matches = match(found, listed, whole_names=True)
    for index, key in enumerate(revealed):
        if is_certain(index, matches):
            known = named[matches[index][0]]
            if known in identity.lookalikes(record).get(key, []):
                merge(record, known, key)


def dissolve(record: Record, round: Round, group: str) -> dict[str, OwnMark]:
    """A group that was taken for a student stops being one. Return the teacher's marks for it."""
    student = next((s for s, place in round.students.items() if place.folder == group), None)
    if student is None:
        return {}
    place = round.students.pop(student)
    round.handins[:] = [
        replace(handin, student=group) if handin.student == student else handin
        for handin in round.handins
    ]
    if not any(other.student_of(place.person) for other in record.rounds.values()):
        del record.people[place.person]
    return place.own_marks


def remove(record: Record, person: str) -> set[str]:
    """Work that others share stays with them. Return every id that the person has had."""
    ids = {person, *record.people.pop(person).aliases}
    for round in record.rounds.values():
        if not (student := round.student_of(person)):
            continue
        ids.add(student)
        heir = next(iter(round.partners(student)), "")
        del round.students[student]
        for members in (*round.groups.values(), *round.declared_groups):
            members[:] = [member for member in members if member != student]
        round.groups = {group: members for group, members in round.groups.items() if members}
        handins = (replace(h, student=heir) if h.student == student else h for h in round.handins)
        round.handins[:] = [h for h in handins if h.student in {*round.students, *round.groups}]
    return ids - {student for _, student, _ in record.students()}
