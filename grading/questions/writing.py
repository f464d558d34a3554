"""Makes the sheets of a class, and writes them with their key."""

import json
import random
from collections import ChainMap, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import product
from pathlib import Path

from grading.authoring.stubs import given_code
from grading.files import write_atomically
from grading.folder import Folder
from grading.harness.answer import Mistake
from grading.harness.code.reading import read_file
from grading.harness.course import Assignment
from grading.harness.language import speaking, tr
from grading.marks.mark import Mark
from grading.reports.rendering import templates
from grading.run.batch import cores
from grading.run.workspace import workspace
from grading.spreadsheet import csv_text

from .choosing import QUESTIONS
from .examples import examples_of
from .kinds import Question
from .runs import Runner
from .sheet import Sheet, sheet_for

TABLE = "marks.csv"


def write_questions(folder: Folder, assignment: Assignment, out: Path, draw: int) -> list[Sheet]:
    coursework, marks = folder.school.coursework(assignment.name), folder.marks(assignment.name)
    given, by_code = given_lines(assignment), defaultdict(list)
    for mark in marks:
        by_code[mark.handin.digests.get(assignment.file)].append(mark)

    def sheets_of(copies: list[Mark]) -> dict[str, Sheet]:
        """Those who have the same code, and those who sit again, get other answers if there are."""
        made, taken = {}, list[Question]()
        for number, mark in product(range(1, draw + 1), copies):
            made[mark.student] = sheet(mark, number, taken)
            taken += made[mark.student].questions
        return made

    def sheet(mark: Mark, number: int, taken: list[Question]) -> Sheet:
        path = mark.handin.files.get(assignment.file)
        if not (path and mark.handin.has_work):
            return Sheet(reasons=[mark.handin.refusal or f"{assignment.file} was not handed in."])
        if not path.is_file():
            return Sheet(reasons=["This folder has no copy of the work. Grade the download again."])
        if not examples:
            return Sheet(reasons=["The tests make no call that is small and free of chance."])
        try:
            file = read_file(path, assignment.file, isolates=True)
        except Mistake:
            return Sheet(reasons=[f"{assignment.file} cannot be read as Python."])
        chance = random.Random(f"{assignment.name} {mark.student} {number}")
        with closing(Runner(assignment, [folder.out, out])) as runner:
            return sheet_for(file, given, examples, runner, chance, taken)

    with workspace(), speaking(coursework.language, assignment.root):
        examples = examples_of(assignment)
        with ThreadPoolExecutor(cores()) as pool:
            made = ChainMap(*pool.map(sheets_of, by_code.values()))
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


def given_lines(assignment: Assignment) -> set[str]:
    return {line.partition("#")[0].strip() for line in given_code(assignment).splitlines()}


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
