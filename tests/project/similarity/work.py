from pathlib import Path

from grading.course.stubs import stub
from grading.harness.course import Course
from solutions.samples.independent.answers import answers, filled_in

GIVEN = stub(Course(Path(__file__).parents[3]).assignment("a1"))
ANSWERS = answers()
FILES = {name: filled_in(GIVEN, answer) for name, answer in ANSWERS.items()}
ORIGINAL = FILES["union_find"]
OTHERS = {name: FILES[name] for name in ("hints_plain", "hints_tidy", "while_loops")}


def first_steps(name, steps):
    return filled_in(GIVEN, dict(list(ANSWERS[name].items())[:steps]))
