"""The key, against a run of the whole file under Python's own tracer."""

import ast
import copy
import random
import re
import sys
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import pytest

from grading.harness.course import Course
from grading.harness.source.file import read_file
from grading.questions.examples import examples_of
from grading.questions.runs import Runner
from grading.questions.sheet import sheet_for
from grading.questions.writing import given_lines
from solutions.samples import samples

from ..sweeps import sweep

COURSE = Course(Path(__file__).parents[3])
CORRECT = [s for assignment in COURSE.assignments() for s in samples(assignment) if not s.loses]
NTH = ["first", "second", "third", "fourth", "fifth", "sixth"]


def traced(lines, code):
    """The result, each statement with the variables before it, and what `spy` was given."""
    visits, spied, last = [], [], {}

    def on_event(frame, event, _):
        if frame.f_code.co_filename != "sample" or frame.f_code.co_name.startswith("<"):
            return None
        # From Python 3.12 on, each round of a comprehension counts as its line.
        is_round = last.get(frame) == frame.f_lineno and " for " in lines[frame.f_lineno - 1]
        if event == "line" and not is_round:
            last[frame] = frame.f_lineno
            visits.append((frame.f_lineno, {k: copied(v) for k, v in frame.f_locals.items()}))
        return on_event

    names = {"__name__": "sample", "spy": lambda value: spied.append(copied(value)) or value}
    for statement in ast.parse("\n".join(lines)).body:
        if not isinstance(statement, ast.Expr | ast.While):  # some samples have broken demos
            with suppress(NameError):
                exec(compile(ast.Module([statement], []), "sample", "exec"), names)
    sys.settrace(on_event)
    try:
        return eval(code, names), visits, spied
    finally:
        sys.settrace(None)


def copied(value):
    try:
        return copy.deepcopy(value)
    except TypeError:
        return value


def plain(value):
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return frozenset(map(plain, value))
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    return list(map(plain, value)) if type(value).__name__ in ("list", "deque") else value


def read(answer):
    """Sets may lie in sets, so each becomes a frozenset."""

    class Freezing(ast.NodeTransformer):
        def visit_Set(self, node):
            return (
                ast.parse(f"frozenset([{ast.unparse(self.generic_visit(node))[1:-1]}])")
                .body[0]
                .value
            )

    return eval(ast.unparse(Freezing().visit(ast.parse(answer.replace("set()", "frozenset()")))))


def answer_to(question, lines):
    """From what the sheet says."""
    numbers = [int(n) for n in re.findall(r"\d+", re.sub("`.*`", "", question.text))]
    nth = next((n for n, word in enumerate(NTH) if f"the {word} time" in question.text), 0)
    quoted, edited = "".join(re.findall("`(.*)`", question.text)), list(lines)
    if question.new_line:
        edited[numbers[0] - 1] = re.match(" *", lines[numbers[0] - 1])[0] + question.new_line
    if question.kind == "expression":
        edited[numbers[0] - 1] = lines[numbers[0] - 1].replace(quoted, f"spy({quoted})", 1)
    if question.kind == "difference":
        calls = [option.split("  ") for option in question.options]
        [letter] = [n for n, code in calls if traced(lines, code)[0] != traced(edited, code)[0]]
        return letter
    value, visits, spied = traced(edited, question.example.code)
    there = [(line, variables) for line, variables in visits if line in numbers]
    return {
        "variable": lambda: there[nth][1][quoted],
        "expression": lambda: spied[nth],
        "count": lambda: len(there),
        "order": lambda: tuple(line for line, _ in there) if there[1:] else there[0][0],
    }.get(question.kind, lambda: value)()


@cache
def examples_for(name):
    return examples_of(COURSE.assignment(name))


@pytest.mark.parametrize(
    "sample", sweep(CORRECT, every=8), ids=lambda s: f"{s.assignment.name}-{s.name}"
)
def test_a_correct_sample(sample, tmp_path):
    assignment = sample.assignment
    examples, given = examples_for(assignment.name), given_lines(assignment)
    file = read_file(sample.write(tmp_path), assignment.file)
    with closing(Runner(assignment, [])) as runner:
        sheet = sheet_for(file, given, examples, runner, random.Random(sample.name))
    *questions, last = sheet.questions
    assert (len({each.kind for each in questions}), last.kind) == (3, "open")
    assert "random." not in sheet.listing.text
    for question in questions:
        key = question.answer if question.options else read(question.answer)
        assert plain(answer_to(question, file.lines)) == key, question
