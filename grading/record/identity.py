"""Who is who: one person across downloads, assignments, renames and platforms."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import combinations

from grading.handins.handin import Handin
from grading.handins.names import spellings, with_fingerprint
from grading.handins.people import Person, differ, is_certain, match
from grading.harness.errors import UserError

from .record import Enrolment, Record, Round

_LASTING_IDS = ("canvas", "ilias")  # Moodle's hold for one assignment


def recognise(record: Record, round: Round, found: Sequence[Handin]) -> list[str | None]:
    """For each, the id of the person that it certainly is."""
    platform = next((handin.platform for handin in found if handin.platform), "")
    ids = list(record.people)
    listed = [as_known(record, round, person, platform) for person in ids]
    matches = match([_seen(handin, round) for handin in found], listed, whole_names=True)
    return [ids[matches[i][0]] if is_certain(i, matches) else None for i in range(len(found))]


def as_known(record: Record, round: Round, person: str, platform: str = "") -> Person:
    """With their id on this platform, and their folder in this assignment's download."""
    places = [
        (other is round, place)
        for other in record.rounds.values()
        if (place := other.students.get(person) or _place(other, person))
    ]
    ids = [
        place.platform_id
        for is_here, place in sorted(places, key=lambda pair: not pair[0])
        if (is_here and (not platform or place.platform in ("", platform)))
        or (place.platform == platform in _LASTING_IDS and not place.folder.startswith("anon_"))
    ]
    folder = next((place.folder for is_here, place in places if is_here), "")
    return replace(record.people[person], platform_id=next(filter(None, ids), ""), folder=folder)


def _place(round: Round, person: str) -> Enrolment | None:
    return round.students.get(round.student_of(person) or "")


def _seen(handin: Handin, round: Round) -> Person:
    """A clone is often named after both the student and the assignment: a1-login."""
    name = re.escape(round.name)
    bare = re.sub(rf"^{name}[-_ ]|[-_ ]{name}$", "", handin.name, flags=re.I)
    return replace(handin.person, aliases=(bare,) if bare != handin.name else ())


def admit(record: Record, round: Round, handin: Handin, person: str | None) -> str:
    """Enrol whoever this is, learn what is new about them, and return their student id."""
    seen = _seen(handin, round)
    if person is None:
        person = _unused_id(record, handin.student, round.name)
        record.people[person] = Person(seen.name)
    record.people[person] = combined(record.people[person], seen)
    student = enrol(round, person)
    place = round.students[student]
    if handin.digests or not place.folder:
        place.folder = handin.student
    if handin.platform_id:
        place.platform, place.platform_id = handin.platform, handin.platform_id
    return student


def enrol(round: Round, person: str) -> str:
    student = person if person in round.students else round.student_of(person) or person
    round.students.setdefault(student, Enrolment(person))
    return student


def combined(known: Person, seen: Person) -> Person:
    """A platform's or a roster's name replaces the known one. A folder's name does not."""
    is_better = seen.email or (" " in seen.name and seen.platform_id) or not known.email
    is_respelt = " " in known.name and " " not in seen.name and seen.resembles(known)
    name = seen.name if is_better and not (seen.is_anonymous or is_respelt) else known.name
    email = seen.email or known.email
    others = [*known.aliases, *seen.aliases, known.name, seen.name, known.email]
    aliases = tuple(other for other in dict.fromkeys(others) if other not in ("", name, email))
    return Person(name, email, login=seen.login or known.login, aliases=aliases)


def _unused_id(record: Record, wish: str, assignment: str) -> str:
    rounds = record.rounds.values()
    used = [*record.people, *(student for r in rounds for student in (*r.students, *r.groups))]
    taken = set(map(str.casefold, used))
    while wish.casefold() in taken:
        wish = with_fingerprint(wish, assignment)
    return wish


def find(record: Record, who: str, round: Round | None = None) -> str | None:
    """The person that the teacher means by an id, a login, an address or a name."""
    who = who.strip()
    people = record.people.items()
    places = [(student, place) for _, student, place in record.students()]
    here = round.students.values() if round else []
    fits = (
        {place.person for student, place in places if student == who}
        or {place.person for student, place in places if student.lower() == who.lower()}
        or {place.person for place in here if who and who in (place.platform_id, place.folder)}
        or {key for key, person in people if Person(who).resembles(person)}
    )
    if len(fits) > 1:
        raise UserError(f"{who!r} could be {' or '.join(sorted(fits))}. Write one of these ids.")
    return next(iter(fits), None)


def require(record: Record, who: str, round: Round | None = None) -> str:
    if person := find(record, who, round):
        return person
    raise UserError(f"{nobody(record, who)} The ids are in {record.out / 'grades.csv'}.")


def nobody(record: Record, who: str) -> str:
    close = get_close_matches(who.replace(" ", "_"), list(record.people), 1, 0.7)
    return f"There is no student {who!r}." + (f" Did you mean {close[0]}?" if close else "")


def lookalikes(record: Record) -> dict[str, list[str]]:
    """For each person, those with the same name or address whom no download tells apart."""
    sharing = defaultdict(set)
    for key, person in record.people.items():
        for shared in {person.email.casefold()}.union(*map(spellings, person.names)) - {""}:
            sharing[shared].add(key)
    alike = defaultdict(list)
    pairs = {pair for keys in sharing.values() for pair in combinations(sorted(keys), 2)}
    for one, other in sorted(pairs):
        if not _told_apart(record, one, other):
            alike[one].append(other)
            alike[other].append(one)
    return dict(alike)


def _told_apart(record: Record, one: str, other: str) -> bool:
    for round in record.rounds.values():
        both = [as_known(record, round, person) for person in (one, other)]
        have_ids = all(person.platform_id for person in both)
        if all(person.folder for person in both) and (have_ids or differ(*both)):
            return True
    return False
