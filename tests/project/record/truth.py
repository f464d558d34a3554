"""A term with a true class, which the product never sees, and a teacher who may be careless."""

import csv
import io
import os
import random
import time
from contextlib import contextmanager
from dataclasses import dataclass, field

from .term import WORKSHEET

NAMES = ["Is Early", "Is Late", "Tries Again", "Gets Time", "Gets More", "Is Ill"]
DEADLINE = ["--deadline", "2026-03-27 18:00"]
RULES = ["--late-penalty", "10", "--timezone", "Europe/Zurich"]
POINTS = {"digits": [0, 1, 4], "letters": [0, 4, 10]}  # by the tests that pass
SLIPS = [
    *("forgets the roster", "forgets the rules", "forgets the deadline", "mistypes a name"),
    *("reuses the list", "forgets the second download", "takes the wrong worksheet"),
    *("slips a row", "is abroad"),
]


@contextmanager
def in_zone(zone):
    before = os.environ.get("TZ")
    os.environ["TZ"] = zone
    time.tzset()
    try:
        yield
    finally:
        os.environ.update({"TZ": before}) if before else os.environ.pop("TZ")
        time.tzset()


@dataclass
class Assignment:
    name: str
    uploads: dict = field(default_factory=dict)  # by student: days late, and the tests that pass
    extensions: dict = field(default_factory=dict)

    def true_mark(self, student):
        days, passes = self.uploads[student]
        days = max(days - self.extensions.get(student, 0), 0)
        return round(POINTS[self.name][passes] * (1 - days / 10), 2)

    def number(self, student):
        return 100 * len(self.name) + NAMES.index(student)


class TrueTerm:
    def __init__(self, term, seed, slips=()):
        self.term, self.chance, self.slips = term, random.Random(seed), set(slips)
        self.assignments = [Assignment("letters"), Assignment("digits")]
        self.exam = {name: self.chance.randint(1, 9) for name in NAMES[:-1]}

    def happen(self):
        first, second = self.assignments
        with in_zone("Europe/Zurich"):
            self.take(first, set())
            self.take(second, self.slips)
            if "slips a row" in self.slips:
                self.enter(self.exam | {NAMES[-2]: "", NAMES[-1]: self.exam[NAMES[-2]]})
            self.enter(self.exam | {NAMES[-1]: ""})

    def take(self, assignment, slips):
        for student in NAMES[0], NAMES[2]:
            assignment.uploads[student] = 0, self.chance.randint(1, 2)
        options = [*DEADLINE, *([] if "forgets the rules" in slips else RULES)]
        options = [] if "forgets the deadline" in slips else options
        self.grade(assignment, self.download(assignment), *self.roster(assignment), *options)
        for student in NAMES[1:-1]:
            assignment.uploads[student] = self.chance.randint(1, 3), self.chance.randint(1, 2)
        if "forgets the second download" not in slips:
            roster = [] if "forgets the roster" in slips else self.roster(assignment)
            self.grade(assignment, self.download(assignment), *roster)
        path = None
        for student in NAMES[3:5]:
            assignment.extensions[student] = days = self.chance.randint(1, 3)
            path = path if path and "reuses the list" in slips else self.term.file("more.csv")
            name = "G. T." if "mistypes a name" in slips and student == NAMES[3] else student
            path.write_text(f"{name},{days}", encoding="utf-8")
            self.grade(assignment, "--extensions", path)

    def put_right(self):
        """As the doubts advise."""
        for assignment in self.assignments:
            rows = "\n".join(f"{name},{days}" for name, days in assignment.extensions.items())
            given = *self.roster(assignment), "--extensions", self.term.file("all.csv", rows)
            self.term.grade(assignment.name, self.download(assignment), *given, *DEADLINE, *RULES)
            self.term.run("excuse", self.term.out, assignment.name, NAMES[-1])
        self.term.run("excuse", self.term.out, "exam", NAMES[-1])
        self.term.run("settle", self.term.out, "rule", status=(0, 2))  # the name that fits nobody

    def grade(self, assignment, *arguments):
        """A command that is refused has told the teacher, who then does it right."""
        self.term.grade(assignment.name, *arguments, status=(0, 2))
        if self.term.status:
            assert self.slips, self.term.said
            self.term.grade(assignment.name, *arguments, *DEADLINE)

    def enter(self, points):
        rows = "".join(f"{name};{value}\n" for name, value in points.items())
        table = self.term.file("exam.csv", f"Name;Punkte\n{rows}")
        self.term.run("enter", "exam", table, "--max=9", "--out", self.term.out)

    def download(self, assignment):
        return self.term.moodle(
            {
                f"{student}_{assignment.number(student)}": self.term.work(
                    assignment.name, passes, version=f"{student} {days}"
                )
                for student, (days, passes) in assignment.uploads.items()
            }
        )

    def roster(self, assignment):
        return ["--roster", self.worksheet(assignment)]

    def worksheet(self, assignment):
        csv.writer(text := io.StringIO()).writerow(WORKSHEET)
        maximum = {"digits": 7, "letters": 10}[assignment.name]
        for student in NAMES:
            days, _ = assignment.uploads.get(student, (None, 0))
            status = f"Submitted for grading - {days} days late" if days else ""
            moment = "-" if days is None else f"2026-03-{27 + days} 17:30"
            who = f"Participant {assignment.number(student)}", student, ""
            csv.writer(text).writerow([*who, status, "", "", maximum, "Yes", moment, "-", ""])
        return self.term.file("worksheet.csv", text.getvalue())

    def exported(self):
        """Each mark that leaves the folder, by assignment and student."""
        found = {}
        with in_zone("America/New_York" if "is abroad" in self.slips else "Europe/Zurich"):
            for assignment, other in (self.assignments, self.assignments[::-1]):
                for source in [other] * ("takes the wrong worksheet" in self.slips) + [assignment]:
                    upload, sheet = self.term.file("upload.csv"), self.worksheet(source)
                    arguments = sheet, "--assignment", assignment.name, "--out", upload
                    self.term.run("export", "moodle", self.term.out, *arguments, status=(0, 2))
                    text = "" if self.term.status else upload.read_text(encoding="utf-8")
                    for row in csv.DictReader(io.StringIO(text)):
                        found[source.name, row["Full name"]] = float(row["Grade"])
                    if text:
                        break
            for row in self.term.export("excel", "--assignment=exam", "--region=us"):
                found |= {("exam", row["name"]): float(row["grade"])} if row["grade"] else {}
        return found

    def truth(self):
        marks = {(a.name, s): a.true_mark(s) for a in self.assignments for s in a.uploads}
        return marks | {("exam", student): points for student, points in self.exam.items()}
