"""Draws the sheets of those who handed in the same code."""

import random
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from grading.course.stubs import given_code
from grading.handins.handin import Handin
from grading.harness.answer import Mistake
from grading.harness.course import Assignment
from grading.harness.language import speaking
from grading.harness.source.file import read_file

from .kinds import Question
from .runs import Runner
from .sheet import Sheet, sheet_for
from .variants import Example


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
