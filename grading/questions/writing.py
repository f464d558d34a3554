"""Draws the sheets of a class, and writes them with their key."""

import json
import random
from collections import ChainMap, defaultdict
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from grading.course.stubs import given_code
from grading.folder import Folder
from grading.handins.handin import Handin
from grading.harness.answer import Mistake
from grading.harness.course import Assignment
from grading.harness.language import speaking, tr
from grading.harness.source.file import read_file
from grading.outputs.rendering import templates
from grading.run.batch import cores
from grading.run.pool import processes, workspace
from grading.support.files import write_atomically
from grading.support.spreadsheet import csv_text

from .examples import examples_of
from .kinds import Question
from .runs import Runner
from .sheet import QUESTIONS, Sheet, sheet_for
from .variants import Example

TABLE = "marks.csv"


@dataclass(frozen=True)
class Draw:
    assignment: Assignment
    number: int
    examples: list[list[Example]]
    private: list[Path]  # what submitted code must not read

    def sheets(self, copies: dict[str, Handin]) -> dict[str, Sheet]:
        """By student. Copies, and those who sit again, get other answers if there are any."""
        made, taken = {}, list[Question]()
        with speaking(None, self.assignment.root):
            for number, student in product(range(1, self.number + 1), copies):
                chance = random.Random(f"{self.assignment.name} {student} {number}")
                made[student] = self._sheet(copies[student], chance, taken)
                taken += made[student].questions
        return made

    def _sheet(self, handin: Handin, chance: random.Random, taken: list[Question]) -> Sheet:
        name = self.assignment.file
        if not ((path := handin.files.get(name)) and handin.has_work):
            return Sheet(reasons=[handin.refusal or f"{name} was not handed in."])
        if not path.is_file():
            return Sheet(reasons=["This folder has no copy of the work. Grade the download again."])
        if not self.examples:
            return Sheet(reasons=["The tests make no call that is small and free of chance."])
        try:
            file = read_file(path, name, isolates=True)
        except Mistake:
            return Sheet(reasons=[f"{name} cannot be read as Python."])
        given = given_lines(self.assignment)
        with closing(Runner(self.assignment, self.private)) as runner:
            return sheet_for(file, given, self.examples, runner, chance, taken)


def given_lines(assignment: Assignment) -> set[str]:
    return {line.partition("#")[0].strip() for line in given_code(assignment).splitlines()}


def write_questions(folder: Folder, assignment: Assignment, out: Path, draw: int) -> list[Sheet]:
    coursework, marks = folder.school.coursework(assignment.name), folder.marks(assignment.name)
    by_code: dict[str | None, dict[str, Handin]] = defaultdict(dict)
    for mark in marks:
        by_code[mark.handin.digests.get(assignment.file)][mark.student] = mark.handin
    with workspace(), speaking(coursework.language, assignment.root):
        drawn = Draw(assignment, draw, examples_of(assignment), [folder.out, out])
        with processes(cores()) as pool:
            made = ChainMap(*pool.map(drawn.sheets, by_code.values()))
        sheets = [(mark, made[mark.student]) for mark in marks]
        shared = {"title": coursework.heading, "sheets": sheets, "draw": draw, "task": _task}
        files = {"sheets.html": templates.get_template("sheets.html").render(shared)}
        key = {m.student: [_entry(each) for each in sheet.questions] for m, sheet in sheets}
        with speaking("en"):
            files["key.html"] = templates.get_template("key.html").render(shared, full=QUESTIONS)
    files["key.json"] = json.dumps(key, indent=2)
    if not out.exists():
        files[".gitignore"] = "# Names and answers do not belong in a repository.\n*\n"
    if _is_blank(out / TABLE):
        rows = [(mark.student, mark.name, None) for mark in marks]
        files[TABLE] = "\ufeff" + csv_text([("id", "name", "points"), *rows])
    for name, text in files.items():
        write_atomically(out / name, text.encode(errors="backslashreplace"))
    return [sheet for _, sheet in sheets]


def _task(question: Question) -> tuple[str, str]:
    """What runs: in words, and as code."""
    if not (example := question.example):
        return "", ""
    typed = ", ".join(f"«{line}»" for line in example.typed)
    if example.code:
        with_input = tr("This runs, and these lines are typed: {lines}.", lines=typed)
        return with_input if typed else tr("This runs:"), example.code
    with_input = tr("The program runs, and these lines are typed: {lines}.", lines=typed)
    return with_input if typed else tr("The program runs."), ""


def _entry(question: Question) -> dict[str, object]:
    parts = *_task(question), question.text, question.new_line, *question.options
    return {
        "question": "\n".join(filter(None, parts)),
        "answer": question.answer,
        "kind": question.kind,
        "steps": question.steps,
    }


def _is_blank(table: Path) -> bool:
    """Marks that the teacher has typed must outlast a second run."""
    rows = table.read_bytes().splitlines()[1:] if table.exists() else []
    return all(row.endswith(b",") for row in rows)
