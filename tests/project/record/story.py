"""A random term: what students do on the platform, and the commands that the teacher gives."""

import random
from collections.abc import Callable
from dataclasses import dataclass

from grading.folder import Folder
from grading.marking.desk import Desk, Typed
from grading.record.format import item_named

from .term import DEADLINE

ASSIGNMENTS = ("digits", "letters")
NAMES = ["Same Name", "Same Name", "Pairs Up", "Is Late", "Sends Mail", "Joins Later"]
SECOND_TEST = {"digits": "test_many_digits", "letters": "test_long"}


@dataclass
class Event:
    name: str
    command: Callable[[], list]  # for the term's folder at the time of the call
    about: str = ""  # the id of the one person that it concerns
    before: Callable[[], None] = lambda: None  # what the teacher does outside the command


class Story:
    def __init__(self, term, seed):
        self.term, self.chance, self.hour = term, random.Random(seed), 0
        self.uploads = {assignment: {} for assignment in ASSIGNMENTS}
        self.downloads, self.given = [], []
        self.has_teams = self.chance.random() < 0.4  # Moodle's, in `letters`
        self.teams = {person: f"Team {'AABBCC'[person]}" for person in range(len(NAMES))}

    def beginning(self):
        return [self.download(name, [0, 2, 3, 4], with_roster=True) for name in ASSIGNMENTS]

    def next(self):
        kinds = [self.download, self.download, self.old_download, self.roster, self.groups]
        kinds += [self.extensions, self.by_hand, self.typed_mark, self.page_mark, self.option]
        kinds += [self.points, self.merge, self.remove, self.withdraw, self.enter]
        return self.chance.choice(kinds)(self.chance.choice(ASSIGNMENTS))

    def grade(self, name, assignment, *arguments, **more):
        def command():
            return ["grade", assignment, *arguments, "--out", self.term.out, "--jobs=1"]

        return Event(f"{name} {assignment} {' '.join(map(str, arguments))}", command, **more)

    def somebody(self):
        return self.chance.choice(sorted(Folder(self.term.out).school.people.by_id) or ["nobody"])

    def work(self, assignment):
        self.hour += self.chance.randint(1, 6)
        answer = self.chance.choice(["", "Tens.", "Ones."]) if assignment == "digits" else ""
        return self.term.work(assignment, self.chance.randint(0, 2), answer, self.hour)

    def time(self, hour):
        return f"2026-03-{27 + hour // 24 % 4} {hour % 24:02}:00"

    def sender(self, assignment, person):
        """Moodle numbers the students anew for each assignment."""
        if self.has_teams and assignment == "letters":
            return f"{self.teams[person]}_{ord(self.teams[person][-1])}"
        return f"{NAMES[person]}_{(person + len(assignment)) % len(NAMES) + 1}"

    def sheet(self, assignment):
        rows = []
        for person, name in enumerate(NAMES):
            upload = self.uploads[assignment].get(self.sender(assignment, person))
            team = self.teams[person] if self.has_teams and assignment == "letters" else ""
            number, time = (person + len(assignment)) % len(NAMES) + 1, upload and upload[0]
            if upload or person not in (1, 5):
                rows.append((number, name, time or "-", team, f"p{person}@example.org"))
        self.given.append(self.term.worksheet(*rows))
        return self.given[-1]

    def download(self, assignment, people=None, with_roster=None):
        for person in people or self.chance.sample(range(len(NAMES)), 2):
            files = self.work(assignment) if people or self.chance.random() < 0.9 else {"a.7z": ""}
            self.uploads[assignment][self.sender(assignment, person)] = self.time(self.hour), files
        work = {sender: files for sender, (_, files) in self.uploads[assignment].items()}
        arguments = [self.term.moodle(work), *([*DEADLINE, "--seed=1"] if people else [])]
        if with_roster or self.chance.random() < 0.7:
            arguments += ["--roster", self.sheet(assignment)]
        self.downloads.append((assignment, arguments[0]))
        return self.grade("download", assignment, *arguments)

    def old_download(self, _):
        return self.grade("old download", *self.chance.choice(self.downloads))

    def roster(self, assignment):
        self.teams[self.chance.randrange(len(NAMES))] = self.chance.choice([*self.teams.values()])
        return self.grade("roster", assignment, "--roster", self.sheet(assignment))

    def same_file(self, name, text):
        """The teacher keeps one, and edits it."""
        self.given.append(path := self.term.folder / name)
        path.write_text(text, encoding="utf-8")
        return path

    def groups(self, assignment):
        text = f"{self.somebody()},{self.somebody()}"
        return self.grade(text, assignment, "--groups", self.same_file("pairs.csv", text))

    def extensions(self, assignment):
        text = f"{self.somebody()},{self.chance.randint(1, 3)}"
        return self.grade(text, assignment, "--extensions", self.same_file("more.csv", text))

    def by_hand(self, assignment):
        who, name = self.somebody(), f"{assignment}.py"
        file = self.term.file(name, self.work(assignment)[name])
        arguments = file, "--student", who, "--submitted", self.time(self.hour)
        return self.grade("by hand", assignment, *arguments, about=who)

    def typed_mark(self, assignment):
        who, score = self.somebody(), self.chance.choice([0, 1, 2.5])

        def type_it():
            marks = {mark.student: mark for mark in Folder(self.term.out).marks(assignment)}
            if who in marks and not marks[who].handin.missing:
                self.term.mark_by_hand(assignment, who, score, comment=f"Worth {score}.")

        return self.grade(f"{who} typed {score}", assignment, about=who, before=type_it)

    def page_mark(self, assignment):
        who, score = self.somebody(), self.chance.choice(["0", "0,5", "1", ""])
        cell = "last_digit/why" if assignment == "digits" else "code/code"

        def save():
            if mark := (desk := Desk(self.term.out)).mark(assignment, who):
                seen = (item := mark.items[item_named(cell)]).maximum, item.work
                assert desk.save([Typed(assignment, who, cell, "score", score, *seen)]) == []

        return self.grade(f"{who} marked {score}", assignment, about=who, before=save)

    def option(self, assignment):
        options = ["--attempt=best", "--attempt=newest", "--late-penalty=30", "--late-penalty=5"]
        return self.grade("option", assignment, self.chance.choice(options))

    def points(self, assignment):
        change = assignment, SECOND_TEST[assignment], self.chance.randint(3, 6)
        return self.grade("points", assignment, before=lambda: self.term.set_points(*change))

    def merge(self, _):
        both = self.somebody(), self.somebody()
        return Event(f"merge {both}", lambda: ["merge", self.term.out, *both])

    def remove(self, _):
        who = self.somebody()
        return Event(f"remove {who}", lambda: ["remove", self.term.out, who], who)

    def withdraw(self, assignment):
        who = self.somebody()
        return Event(f"withdraw {who}", lambda: ["withdraw", self.term.out, assignment, who], who)

    def enter(self, _):
        who = self.somebody()
        table = self.same_file("exam.csv", f"student,points\n{who},{self.chance.randint(0, 9)}")
        arguments = "enter", "exam", table, "--max=9", "--out"
        return Event(f"enter {who}", lambda: [*arguments, self.term.out], who)
