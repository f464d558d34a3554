"""Who is in a class list, and which hand-in or mark is theirs."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from .names import spellings
from .tables import Table

NAME_HEADINGS = {
    "name": "(full|display|student)?name|students?|vollständigername|anzeigename|namevorname"
    "|schüler(in)?(nen)?|lernender?|teilnehmer(in)?",
    "first name": "(first|given)names?|vornamen?|prénom",
    "last name": "(last|family|sur)name|(nach|familien)name|nom",
    "email": "e?mail(add?resse?)?",
}
PERSON_HEADINGS = NAME_HEADINGS | {
    "id": "id|identifier|studentid|matrikel(nummer|nr)",
    "login": "(github|gitlab)(user(name)?)?|user(name)?|(sis)?login(id)?|(benutzer|anmelde)name"
    "|kürzel|folder|ordner",
}
GROUP_HEADINGS = {"group": "group|gruppe", "status": "status"}
_NO_STUDENTS = {"Total", "Student, Test", "Test Student"}  # the last two are Canvas's
_PARTICIPANT = re.compile(r"(?:Participant|Teilnehmer(?:[/:*_]?in)?) ?(\d+)", re.I)
_ANONYMOUS = re.compile(r"(?:anon|Participant|Teilnehmer(?:[/:*_]?in)?|Hidden user) ?\d*", re.I)


@dataclass(frozen=True)
class Person:
    name: str
    email: str = ""
    platform_id: str = ""
    login: str = ""
    number: str = ""  # the school's, which says nothing about the platform's
    folder: str = ""  # under which this assignment's download has them
    aliases: tuple[str, ...] = ()  # other names and addresses that they have had

    @property
    def is_anonymous(self) -> bool:
        """Under blind marking."""
        return bool(_ANONYMOUS.fullmatch(self.name))

    @property
    def names(self) -> list[str]:
        return [name for name in (self.name, *self.aliases) if not _ANONYMOUS.fullmatch(name)]

    def resembles(self, other: "Person") -> bool:
        """Whether anything but a platform's id says that the two are one."""
        return any(mine(self) & theirs(other) - {""} for mine, theirs in _RESEMBLANCE)


def read_people(table: Table) -> dict[int, Person]:
    """By row number. Rows that are no student, such as a total, are left out."""
    is_canvas = platform_of(table) == "canvas"
    people = {number: read_person(table, row, is_canvas) for number, row in table.rows.items()}
    has_platform_ids = any(person.platform_id for person in people.values())
    return {
        number: person
        for number, person in people.items()
        if (person.platform_id or not has_platform_ids)
        and spellings(person.name)
        and person.name not in _NO_STUDENTS
    }


def platform_of(table: Table) -> str:
    headings = [heading.strip().lower() for heading in table.header]
    if "section" in headings and headings[0] in ("student", "lastname"):
        return "canvas"
    ids = (table.cell(row, "id") for row in table.rows.values())
    return "moodle" if any(map(_PARTICIPANT.fullmatch, ids)) else ""


def read_person(table: Table, row: list[str], is_canvas: bool = False) -> Person:
    number, email, login = (table.cell(row, meaning) for meaning in ("id", "email", "login"))
    name = _name(table, row) or login or email or number
    if participant := _PARTICIPANT.fullmatch(number):
        return Person(name, email, participant[1], login)
    return (
        Person(name, email, number, login) if is_canvas else Person(name, email, "", login, number)
    )


def _name(table: Table, row: list[str]) -> str:
    name, first, last = (table.cell(row, key) for key in ("name", "first name", "last name"))
    if first and last:
        return f"{first} {last}"
    # Beside "Vorname", "Name" is the last name.
    return name if set(first.split()) < set(name.split()) else f"{first} {name or last}".strip()


Keys = Callable[[Person], set[str]]


def match(
    found: Sequence[Person], listed: Sequence[Person], whole_names: bool = False
) -> dict[int, list[int]]:
    """For each found person, the listed ones it could be: the surest evidence goes first.

    Only a pair that no other entry shares is certain; see `is_certain`. Unless `whole_names` is
    set, a part of a clone's name counts too.
    """
    matches: dict[int, list[int]] = {}
    evidence = [(_platform_id, _platform_id), (_folder, _folder), *_RESEMBLANCE]
    if not whole_names:
        evidence.append((_without_assignment(found), _handles_and_spellings))
    for found_keys, listed_keys in evidence:
        if len(matches) == len(found):
            break
        taken = {index for indices in matches.values() for index in indices}
        owners = defaultdict(list)
        for index, person in enumerate(listed):
            for key in () if index in taken else listed_keys(person) - {""}:
                owners[key].append(index)
        for index, person in enumerate(found):
            keys = set() if index in matches else found_keys(person)
            fits = sorted({fit for key in keys for fit in owners[key]})
            if found_keys not in _DECISIVE:
                fits = [fit for fit in fits if not differ(person, listed[fit])]
            if fits:
                matches[index] = fits
    return matches


class Directory:
    """Finds everyone whom a person resembles, without asking each."""

    def __init__(self, people: Mapping[str, Person]) -> None:
        self._owners: dict[tuple[Keys, str], set[str]] = defaultdict(set)
        for owner, person in people.items():
            for _, keys in _RESEMBLANCE:
                for key in keys(person) - {""}:
                    self._owners[keys, key].add(owner)

    def resembling(self, person: Person) -> set[str]:
        keys = ((theirs, key) for mine, theirs in _RESEMBLANCE for key in mine(person))
        return {owner for key in keys for owner in self._owners.get(key, ())}


def combined(known: Person, seen: Person) -> Person:
    """A platform's or a roster's name replaces the known one. A folder's name does not."""
    is_better = seen.email or (" " in seen.name and seen.platform_id) or not known.email
    is_respelt = " " in known.name and " " not in seen.name and seen.resembles(known)
    name = seen.name if is_better and not (seen.is_anonymous or is_respelt) else known.name
    email = seen.email or known.email
    others = [*known.aliases, *seen.aliases, known.name, seen.name, known.email]
    aliases = tuple(other for other in dict.fromkeys(others) if other not in ("", name, email))
    login = known.login if {seen.login.casefold()} == _bare_login(known) else seen.login
    return Person(name, email, "", login or known.login, seen.number or known.number, "", aliases)


def is_certain(index: int, matches: dict[int, list[int]]) -> bool:
    fits = matches.get(index, [])
    return len(fits) == 1 and sum(fits[0] in others for others in matches.values()) == 1


def differ(one: Person, other: Person) -> bool:
    """Whether an id, a login or an address tells two people of one name apart."""
    pairs = [(keys(one) - {""}, keys(other) - {""}) for keys in (_platform_id, _bare_login, _email)]
    return any(mine and theirs and mine.isdisjoint(theirs) for mine, theirs in pairs)


def _without_assignment(found: Sequence[Person]) -> Keys:
    """A clone's name joins the student's to one that the class shares: a1-login."""
    rests = Counter(rest for person in found for _, rest in _halves(person.name))

    def keys(person: Person) -> set[str]:
        halves = _halves(person.name)
        parts = [part for part, rest in halves if rests[rest] > 1 or re.search(r"\d", rest)]
        return {key for part in parts for key in {part, *spellings(part)}}

    return keys


def _platform_id(person: Person) -> set[str]:
    return {person.platform_id}


def _folder(person: Person) -> set[str]:
    return {person.folder}


def _login(person: Person) -> set[str]:
    return {person.login.casefold()}


def _bare_login(person: Person) -> set[str]:
    """As OpenOlat's folders have it."""
    return {re.sub(r"[\W_]", "", person.login.casefold())}


def _email(person: Person) -> set[str]:
    return {text.casefold() for text in (person.email, *person.aliases) if "@" in text}


def _name_and_email(person: Person) -> set[str]:
    """Siblings can share an address."""
    return {f"{name}/{email}" for name in _spellings(person) for email in _email(person)}


def _name_and_number(person: Person) -> set[str]:
    number = person.platform_id or person.number
    return {f"{name}/{number}" for name in _spellings(person) if number}


def _exact_name(person: Person) -> set[str]:
    return set(person.names)


def _plain_name(person: Person) -> set[str]:
    return {name.casefold() for name in person.names}


def _spellings(person: Person) -> set[str]:
    return {spelling for name in person.names for spelling in spellings(name)}


def _handles(person: Person) -> set[str]:
    handles = (person.email, person.email.partition("@")[0], person.login, person.number)
    return {handle.casefold() for handle in handles}


def _handles_and_name(person: Person) -> set[str]:
    return _handles(person) | _plain_name(person)


def _handles_and_spellings(person: Person) -> set[str]:
    return _handles(person) | _spellings(person)


_DECISIVE = (_platform_id, _login, _name_and_email, _email)
_RESEMBLANCE: list[tuple[Keys, Keys]] = [
    *((keys, keys) for keys in (_login, _name_and_email, _email, _name_and_number, _exact_name)),
    (_plain_name, _handles_and_name),
    (_spellings, _spellings),
    (_handles, _plain_name),
    (_login, _bare_login),
    (_bare_login, _login),
]


def _halves(name: str) -> Iterator[tuple[str, str]]:
    for joint in re.finditer("[-_]", name := name.casefold()):
        before, after = name[: joint.start()], name[joint.end() :]
        yield from ((before, after), (after, before))
