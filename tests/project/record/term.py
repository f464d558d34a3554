"""A teacher with two tiny assignments and one output folder, and a quick stand-in for grading."""

import csv
import io
import json
import re
import sqlite3
import zipfile
from contextlib import closing, redirect_stderr, redirect_stdout
from pathlib import Path

from grading.commands import main
from grading.course.build import build
from grading.harness.course import Course

LETTERS = {
    "solutions/letters.py": "def first(word):\n    ### BEGIN SOLUTION\n    return word[0]\n"
    "    ### END SOLUTION\n",
    "assignments/letters/assignment.toml": 'title = "Letters"\norder = 5\nfile = "letters.py"\n'
    '[[step]]\nfunction = "first"\ntitle = "First"\ntests.test_short = 4\ntests.test_long = 6\n',
    "tests/letters/__init__.py": "",
    "tests/letters/test_letters.py": "def test_short(student):\n"
    '    assert student.call("first", "a").value == "a"\n'
    'def test_long(student):\n    assert student.call("first", "bc").value == "b"\n',
}
# By the number of tests that it passes.
BODIES = {
    "digits": [
        "digit_sum(n): return -1",
        "digit_sum(n): return n",
        "digit_sum(n): return n % 9 or 18",
    ],
    "letters": ["first(w): return ''", "first(w): return w", "first(w): return w[0]"],
}
WORKSHEET = [
    *("Identifier", "Full name", "Email address", "Status", "Group", "Grade", "Maximum grade"),
    *("Grade can be changed", "Last modified (submission)", "Last modified (grade)"),
    "Feedback comments",
]
ON_TIME = "2026-03-27 17:00"
DEADLINE = ["--deadline", "2026-03-27 18:00", "--timezone", "Europe/Zurich", "--late-penalty", "10"]


def add_letters(root):
    for name, text in LETTERS.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    build(Course(root))


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class Term:
    def __init__(self, course, folder):
        self.course, self.folder, self.out = course, folder, folder / "marks"
        self.said = ""
        self._files = 0

    def run(self, *arguments, status=0):
        with redirect_stdout(io.StringIO()) as said, redirect_stderr(said):
            returned = main([*map(str, arguments)])
        self.said, self.status = said.getvalue(), returned
        assert returned in (status if isinstance(status, tuple) else [status]), self.said
        return self.said

    def grade(self, assignment, *arguments, status=0):
        self.run("grade", assignment, *arguments, "--out", self.out, "--jobs=1", status=status)
        return self.marks(assignment) if (self.out / "grades.csv").exists() else {}

    def marks(self, assignment):
        rows = (row for row in read_csv(self.out / "grades.csv") if row["assignment"] == assignment)
        return {row["student"]: f"{row['score']} {row['status']}" for row in rows}

    def export(self, target, *arguments, status=0):
        file = self.file("export.csv")
        self.run("export", target, self.out, *arguments, "--out", file, status=status)
        assert file.exists() == (status == 0)
        return read_csv(file) if status == 0 else None

    def file(self, name, text=None):
        self._files += 1
        path = self.folder / f"file{self._files}" / name
        path.parent.mkdir(parents=True)
        if text is not None:
            path.write_text(text, encoding="utf-8")
        return path

    def work(self, assignment, passes, answer="", version=""):
        """The files of one hand-in."""
        files = {
            f"{assignment}.py": f"def {BODIES[assignment][passes]}  # passes {passes} {version}"
        }
        if answer:
            path = self.course / "assignments/digits/notebooks/last_digit.ipynb"
            notebook = json.loads(path.read_bytes())
            notebook["cells"][-1]["source"] = answer
            files[path.name] = json.dumps(notebook)
        return files

    def download(self, folders):
        with zipfile.ZipFile(path := self.file("download.zip"), "w") as archive:
            for folder, files in folders.items():
                for name, text in files.items():
                    joint = "" if folder.endswith("_") else "/"
                    archive.writestr(
                        zipfile.ZipInfo(folder + joint + name, (2026, 1, 1, 0, 0, 0)), text
                    )
        return path

    def moodle(self, work):
        """`work` is by "Name_id"."""
        return self.download({f"{who}_assignsubmission_file": files for who, files in work.items()})

    def worksheet(self, *rows, maximum="100.00"):
        """A row is an id and a name; then, if need be, a time, a group and an address."""
        text = io.StringIO()
        csv.writer(text).writerow(WORKSHEET)
        for row in rows:
            number, name, time, group, email = (*row, *[ON_TIME, "", ""][len(row) - 2 :])
            email = email or f"{name.lower().replace(' ', '.')}@example.org"
            cells = [
                f"Participant {number}",
                name,
                email,
                "",
                group,
                "",
                maximum,
                "Yes",
                time,
                "-",
                "",
            ]
            csv.writer(text).writerow(cells)
        return self.file("worksheet.csv", text.getvalue())

    def mark_by_hand(self, assignment, student, score, cell="code", comment=None):
        """As nbgrader's own tools do it, behind our back."""
        rows = """WHERE cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN (
            SELECT n.id FROM submitted_notebook n
            JOIN submitted_assignment s ON s.id = n.assignment_id
            JOIN assignment a ON a.id = s.assignment_id WHERE a.name = ? AND s.student_id = ?)"""
        with closing(sqlite3.connect(self.out / "gradebook.db")) as db, db:
            which = cell, assignment, student
            assert (
                db.execute(f"UPDATE grade SET manual_score = ? {rows}", (score, *which)).rowcount
                == 1
            )
            if comment:
                db.execute(f"UPDATE comment SET manual_comment = ? {rows}", (comment, *which))

    def sql(self, statement):
        with closing(sqlite3.connect(self.out / "gradebook.db")) as db, db:
            return db.execute(statement).fetchall()

    def set_points(self, assignment, test, points):
        path = self.course / "assignments" / assignment / "assignment.toml"
        text = re.sub(rf"({test} = )\S+", rf"\g<1>{points}", path.read_text(encoding="utf-8"))
        path.write_text(text, encoding="utf-8")

    def log(self):
        return [tuple(row.values())[1:] for row in read_csv(self.out / "changes.csv")]
