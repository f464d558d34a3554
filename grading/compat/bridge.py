"""A `Record`, which programs change in place, as a view of the ledger.

What a program has changed in it becomes entries; then it is filled anew from the class.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace

from grading.folder import Folder
from grading.handins.handin import Handin
from grading.handins.people import Person
from grading.ledger import entries as new
from grading.ledger.adding.corrections import removal, withdrawal
from grading.ledger.adding.deliveries import without_names
from grading.ledger.coursework import Student
from grading.ledger.storage import kept_files
from grading.marks.changes import logged_totals
from grading.marks.mark import Mark
from grading.migration.format2 import read_rows
from grading.migration.records import Enrolment, OwnMark, Record, Round
from grading.similarity.report import paths


def view_of(folder: Folder) -> Record:
    record = Record(folder.out, number=1, notices=folder.notices)
    _fill(record, folder)
    return record


@contextmanager
def through_ledger(record: Record) -> Iterator[Folder]:
    """The folder with the record's changes, unsaved. Afterwards the record shows the class."""
    folder = folder_of(record)
    yield folder
    _fill(record, folder)


def folder_of(record: Record) -> Folder:
    if "_folder" not in vars(record):  # a program has made it
        vars(record).update(_folder=Folder(record.out), _seen=Record(record.out, 0))
    folder: Folder = vars(record)["_folder"]
    seen: Record = vars(record)["_seen"]
    folder.notices = record.notices
    for round in record.rounds.values():
        before = seen.rounds.get(round.name, Round(round.name))
        if round != before or record.people != seen.people:
            _add_round(folder, record, seen, round, before)
    for person in seen.people.keys() - record.people.keys():
        if member := folder.school.people.members.get(person):
            folder.add(removal(folder.school, member))
    for _, name, who, what, *rest in record.log:
        student = _student(folder, name, who) if name in folder.school.assignments else None
        if student and "/" not in what:  # a cell's row comes from its verdict
            folder.add([new.Change(student.account.key, what, *rest[:3], assignment=name)])  # type: ignore[arg-type]
    record.log.clear()
    _remember(record, folder)
    return folder


def _remember(record: Record, folder: Folder) -> None:
    seen = Record(record.out, 0, dict(record.people), deepcopy(record.rounds))
    vars(record).update(_folder=folder, _seen=seen)


def _student(folder: Folder, name: str, student: str) -> Student | None:
    coursework, member = folder.school.assignments[name], folder.school.people.members.get(student)
    return coursework.students.get(student) or (coursework.student(member) if member else None)


def _add_round(folder: Folder, record: Record, seen: Record, round: Round, old: Round) -> None:
    name = round.name
    options = {k: round.settings.get(k) for k in (*round.settings, *old.settings)}
    options = {key: value for key, value in options.items() if old.settings.get(key) != value}
    if options or name not in folder.school.assignments:
        folder.add([new.Options(options, assignment=name)])
    setup = folder.school.assignments[name].setup
    now = replace(setup, title=round.title, spoken_title=round.spoken_title, bonus=round.bonus)
    if (now := replace(now, cells=deepcopy(round.cells))) != setup:
        folder.add([replace(now, assignment=name)])

    accounts, sent = _accounts(folder, record, seen, round, old), []
    known = {(handin.student, handin.work, handin.time, handin.notes) for handin in old.handins}
    for handin in (h for h in round.handins if (h.student, h.work, h.time, h.notes) not in known):
        if account := accounts.get(round.groups.get(handin.student, [handin.student])[0]):
            kept = kept_files(folder.out, name, handin)
            folder.copies |= {kept[file]: path for file, path in handin.files.items()}
            sent.append(new.Sent(account, without_names(handin)))
    folder.add([new.Delivery(sent=tuple(sent), assignment=name)] if sent else [])
    if round.declared_groups != old.declared_groups:
        groups = (tuple(accounts[each] for each in group) for group in round.declared_groups)
        folder.add([new.Groups(tuple(groups), assignment=name)])
    if (granted := _extensions(round)) != _extensions(old):
        extensions = (new.Extension(until, accounts[who].key) for who, until in granted.items())
        folder.add([new.Extensions(tuple(extensions), assignment=name)])
    withdrawn = {(h.student, h.work) for h in round.handins if h.withdrawn}
    for who, work in withdrawn - {(h.student, h.work) for h in old.handins if h.withdrawn}:
        if student := _student(folder, name, round.groups.get(who, [who])[0]):
            folder.add(withdrawal(folder.school.assignments[name], student, work))
    for who, place in round.students.items():
        before = old.students.get(who, Enrolment(who)).own_marks
        if place.own_marks != before and (student := _student(folder, name, who)):
            _add_verdicts(folder, folder.scoring(name).mark(student), before, place.own_marks)


def _accounts(
    folder: Folder, record: Record, seen: Record, round: Round, old: Round
) -> dict[str, new.Account]:
    """By student. Whoever is new, or has a new name, gets a new one."""
    accounts, fresh, members = {}, [], folder.school.people.members
    for student, place in round.students.items():
        person, member = record.people.get(place.person), members.get(place.person)
        was = old.students.get(student)
        if (
            member
            and was
            and (person, place.platform_id) == (seen.people.get(place.person), was.platform_id)
        ):
            accounts[student] = member.account_for(round.name)
            continue
        named = replace(person or Person(student), platform_id=place.platform_id, folder=student)
        accounts[student] = account = new.Account(round.name, named, place.platform)
        fresh.append(new.Sent(account, Handin("", missing=True)))
        folder.add([new.Merge((member.key, account.key), ())] if member else [])
    folder.add([new.Delivery(sent=tuple(fresh), assignment=round.name)] if fresh else [])
    return accounts


def _extensions(round: Round) -> dict[str, str]:
    return {who: place.extension for who, place in round.students.items() if place.extension}


def _add_verdicts(
    folder: Folder, mark: Mark, before: dict[str, OwnMark], after: dict[str, OwnMark]
) -> None:
    for key in (key for key in mark.cells if key in before or key in after):
        cell, old, own = mark.cells[key], before.get(key, OwnMark()), after.get(key, OwnMark())
        if (old.content[:2], old.maximum, old.work) != (own.content[:2], own.maximum, own.work):
            folder.add([cell.scored(own.score, own.extra)])
        folder.add(cell.rewritten(own.comment or "") if old.comment != own.comment else [])


def _fill(record: Record, folder: Folder) -> None:
    """In place, since the program may hold a round or a student of it."""
    school, totals = folder.school, logged_totals(folder.school)
    record.people.clear()
    record.people.update({key: member.person for key, member in school.people.members.items()})
    record.saved_at = school.entries[-1].time.isoformat(" ", "seconds") if school.entries else ""
    for name, coursework in school.assignments.items():
        round, setup = record.rounds.setdefault(name, Round(name)), coursework.setup
        round.title, round.spoken_title, round.bonus = setup.title, setup.spoken_title, setup.bonus
        round.settings, round.cells = dict(coursework.options), deepcopy(setup.cells)
        round.finished = bool(setup.cells) and folder.scoring(name).is_finished
        round.similar = len(read_rows(paths(folder.out, name)[0]))
        students, places = coursework.students.values(), dict(round.students)
        round.students.clear()
        for student, mark in zip(students, folder.marks(name), strict=True):
            place = round.students[student.id] = places.get(student.id, Enrolment(""))
            vars(place).update(vars(_enrolment(student, mark)))
            place.logged = dict(totals.get(name, {}).get(student.id, {}))
        round.handins[:] = [
            a.handin for a in dict.fromkeys(a for s in students for a in s.attempts)
        ]
        round.groups = {}
        for student in students:
            for key in sorted(student.keys & school.people.groups.keys()):
                group = school.people.accounts[key].person.folder
                round.groups.setdefault(group, []).append(student.id)
        teams = {tuple(sorted([s.id, *s.partners])) for s in students if s.partners}
        round.declared_groups = [[*t] for t in sorted(teams) if [*t] not in round.groups.values()]
    _remember(record, folder)


def _enrolment(student: Student, mark: Mark) -> Enrolment:
    own_marks = {
        key: OwnMark(
            c.own.score, c.own.extra, c.text or None, c.own.maximum, c.own.work, bool(c.doubt)
        )
        for key, c in mark.cells.items()
        if c.scores or c.comments
    }
    return Enrolment(
        *(student.member.id, mark.person.folder, mark.platform, mark.platform_id, mark.origin),
        *(tuple(student.warnings), student.extension, mark.lateness),
        work={key: cell.work for key, cell in mark.cells.items() if cell.work},
        own_marks=own_marks,
    )
