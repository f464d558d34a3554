"""Draws the sheets of a class, and writes them with their key."""

import csv
import random
from collections import ChainMap, defaultdict
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from grading.classroom import draws
from grading.classroom.draws import Draw, Drawn
from grading.course.stubs import given_code
from grading.course.variants import Example
from grading.folder import Folder
from grading.handins.handin import Handin
from grading.harness.answer import Mistake
from grading.harness.course import Assignment
from grading.harness.language import speaking, tr
from grading.harness.source.file import read_file
from grading.marks.mark import Mark
from grading.outputs.rendering import templates
from grading.run.batch import cores
from grading.run.pool import completed, processes, workspace
from grading.support.files import write_atomically
from grading.support.spreadsheet import csv_text, read_rows, write_rows

from .examples import examples_of
from .kinds import Question
from .runs import Runner
from .sheet import QUESTIONS, Sheet, sheet_for


@dataclass(frozen=True)
class Drawing:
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
            return Sheet(reasons=[handin.refusal or tr("{name} was not handed in.", name=name)])
        if not path.is_file():
            return Sheet(
                reasons=[tr("This folder has no copy of the work. Grade the download again.")]
            )
        if not self.examples:
            return Sheet(reasons=[tr("The tests make no call that is small and free of chance.")])
        try:
            file = read_file(path, name, isolates=True)
        except Mistake:
            return Sheet(reasons=[tr("{name} cannot be read as Python.", name=name)])
        given = given_lines(self.assignment)
        with closing(Runner(self.assignment, self.private)) as runner:
            return sheet_for(file, given, self.examples, runner, chance, taken)


def given_lines(assignment: Assignment) -> set[str]:
    return {line.partition("#")[0].strip() for line in given_code(assignment).splitlines()}


def add_sheets(
    draw: Draw, folder: Folder, assignment: Assignment, number: int, out: Path
) -> list[str]:
    """For those who have none yet. Return who got one."""
    coursework, marks = folder.school.coursework(assignment.name), folder.marks(assignment.name)
    kept = {who: each for who, each in draw.students.items() if each.answers}
    new = [mark for mark in marks if mark.student not in kept]
    by_code: dict[str | None, dict[str, Handin]] = defaultdict(dict)
    for mark in sorted(marks, key=lambda mark: mark.student not in kept):  # a late copy comes last
        by_code[mark.handin.digests.get(assignment.file)][mark.student] = mark.handin
    with workspace(), speaking(coursework.language, assignment.root):
        private = [folder.out, out, *map(Path, draw.places)]
        drawing = Drawing(assignment, number, examples_of(assignment), private)
        with processes(cores()) as pool:
            wanted = [copies for copies in by_code.values() if copies.keys() - kept.keys()]
            futures = [pool.submit(drawing.sheets, copies) for copies in wanted]
            made = ChainMap(*(each.result() for each in completed(futures)))
        for mark in new:
            sheet = made[mark.student]
            facts = {"title": coursework.heading, "draw": number, "mark": mark, "sheet": sheet}
            kept[mark.student] = Drawn(
                mark.handin.digests.get(assignment.file),
                _render("sheet.html", facts) if sheet.questions else "",
                _render("sheet_key.html", facts),
                [_entry(each) for each in sheet.questions],
            )
    draw.students = kept
    return [mark.student for mark in new if kept[mark.student].answers]


def write_draw(draw: Draw, folder: Folder, assignment: Assignment, number: int, out: Path) -> None:
    """The class's folder comes first, so that `remove` knows of every copy."""
    draw.places = sorted({*draw.places, str(out.resolve())})
    draw.save()
    if not out.exists():
        ignored = b"# Names and answers do not belong in a repository.\n*\n"
        write_atomically(out / ".gitignore", ignored)
    write_atomically(out / draws.LABEL, draw.label.encode())
    coursework = folder.school.coursework(assignment.name)
    facts = {"title": coursework.heading, "draw": number, "students": draw.students.values()}
    with speaking(coursework.language, assignment.root):
        for name in (draws.SHEETS, draws.KEY):
            write_atomically(out / name, _render(name, facts).encode())
    draw.write_answers(out)
    _add_rows(out / draws.TABLE, folder.marks(assignment.name))


def _render(template: str, facts: Mapping[str, object]) -> str:
    html = templates.get_template(template).render(facts, task=_task, full=QUESTIONS + 1)
    return html.encode(errors="backslashreplace").decode()


def _add_rows(table: Path, marks: list[Mark]) -> None:
    rows, delimiter = read_rows(table)
    rows = rows or [["id", "name", "points"]]
    listed, blanks = {cell for row in rows for cell in row}, [""] * (len(rows[0]) - 2)
    as_text = csv.reader(csv_text((mark.student, mark.name) for mark in marks).splitlines())
    if new := [[*row, *blanks] for row in as_text if row[0] not in listed]:
        write_rows(table, rows + new, delimiter)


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
