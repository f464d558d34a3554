"""Who is who in a `Record`."""

from collections.abc import Sequence
from dataclasses import replace

from grading.handins.handin import Handin
from grading.handins.names import with_fingerprint
from grading.handins.people import Person, is_certain, match
from grading.handins.people import combined as combined
from grading.ledger.adding import corrections
from grading.migration.records import Enrolment, OwnMark, Record, Round

from .bridge import folder_of, through_ledger


def recognise(record: Record, round: Round, found: Sequence[Handin]) -> list[str | None]:
    platform = next((handin.platform for handin in found if handin.platform), "")
    members = list(folder_of(record).school.people.members.values())
    listed = [member.seen_in(round.name, platform) for member in members]
    fits = match([handin.person for handin in found], listed, whole_names=True)
    return [members[fits[i][0]].id if is_certain(i, fits) else None for i in range(len(found))]


def as_known(record: Record, round: Round, person: str, platform: str = "") -> Person:
    member = folder_of(record).school.people.members.get(person)
    return member.seen_in(round.name, platform) if member else record.people[person]


def admit(record: Record, round: Round, handin: Handin, person: str | None) -> str:
    if person is None:
        person = handin.student
        while person.casefold() in map(str.casefold, record.people):
            person = with_fingerprint(person, round.name)
    record.people[person] = combined(record.people.get(person, Person(handin.name)), handin.person)
    place = round.students[student := enrol(round, person)]
    place.folder = handin.student if handin.digests or not place.folder else place.folder
    if handin.platform_id:
        place.platform, place.platform_id = handin.platform, handin.platform_id
    return student


def enrol(round: Round, person: str) -> str:
    student = person if person in round.students else round.student_of(person) or person
    round.students.setdefault(student, Enrolment(person))
    return student


def find(record: Record, who: str, round: Round | None = None) -> str | None:
    member = folder_of(record).school.find(who, round.name if round else "")
    return member.id if member else None


def require(record: Record, who: str, round: Round | None = None) -> str:
    return folder_of(record).school.require(who, round.name if round else "").id


def nobody(record: Record, who: str) -> str:
    return folder_of(record).school.nobody(who)


def lookalikes(record: Record) -> dict[str, list[str]]:
    members = folder_of(record).school.people.members.values()
    return {member.id: sorted(member.lookalikes) for member in members if member.lookalikes}


def merge(record: Record, keep: str, other: str) -> None:
    with through_ledger(record) as folder:
        members = folder.school.people.members
        folder.add(corrections.merge(folder.school, members[keep], members[other]))


def remove(record: Record, person: str) -> set[str]:
    ids = {person, *record.people[person].aliases}
    ids |= {student for _, student, place in record.students() if place.person == person}
    with through_ledger(record) as folder:
        folder.add(corrections.removal(folder.school, folder.school.people.members[person]))
    return ids - {student for _, student, _ in record.students()}


def take_over(record: Record, round: Round, student: str, marks: dict[str, OwnMark]) -> None:
    own_marks = round.students[student].own_marks
    for cell, theirs in marks.items():
        own = own_marks.get(cell, OwnMark())
        comments = "\n".join(dict.fromkeys(filter(None, [own.comment, theirs.comment])))
        own_marks[cell] = replace(own if own.is_mark else theirs, comment=comments or None)


def unmask(record: Record, before: dict[str, Person]) -> None:
    """The class is computed anew, with the names that blind marking hid."""
    with through_ledger(record):
        pass


def dissolve(record: Record, round: Round, group: str) -> dict[str, OwnMark]:
    student = next((s for s, place in round.students.items() if place.folder == group), None)
    return round.students.pop(student).own_marks if student else {}
