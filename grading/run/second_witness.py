"""The second witness: a teacher's own tests once more, out of the reach of the student's code.

It need not be able to run every test. It is asked only about those that the reference passes here.
"""

import ast
import io
import random
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module

from grading.course.stamp import tests_stamp
from grading.harness.course import Assignment
from grading.harness.execution.loading import CALLS_PER_TEST
from grading.harness.execution.process import Room
from grading.harness.execution.student import Student
from grading.harness.importing.handles import CannotCross
from grading.harness.importing.link import Link
from grading.harness.importing.stand_in import StandIn
from grading.harness.judging.graded import Graded
from grading.harness.judging.grader import BACKSTOP_SECONDS
from grading.harness.language import ENGLISH, speaking
from grading.harness.source.source import Source
from grading.harness.suite import Suite
from grading.harness.text import shorten
from grading.harness.worker.runner import Runner, path_of
from grading.sandbox.choice import is_portable
from grading.support.stamps import recall, remember, stamp

from .confinement import running_reference
from .reaching import needs_one_process, reach_of

MOST_REQUESTS = 1000  # of one test to the reference. More would slow every hand-in down.
_found: dict[str, dict[str, str]] = {}  # by stamp, for a course that cannot be written to


@dataclass
class Testimony:
    share: float = 1  # of the test's points
    said: str = ""
    stories: list[list[str]] = field(default_factory=list)  # the lines that each case has run
    obstacle: str = "it shares more than plain values with the code"  # if the reference fails


def testimony(link: Link, error: BaseException | None, share: float = 1) -> Testimony:
    """Of the test that has just run over this link."""
    if not (error := link.spoiled or error):
        return Testimony(share, "it gives fewer points.", [link.lines])
    words = shorten(
        " ".join(f"{type(error).__name__}: {error}".partition("\n")[0].split()), 200
    ).rstrip(".: ")
    last = f"{link.lines[-1]} gives {link.last_result}, and " if link.lines else ""
    found = Testimony(0, f"{last}the test ends with {words}.", [link.lines])
    return replace(found, obstacle=str(error)) if isinstance(error, CannotCross) else found


def remembered(
    assignment: Assignment, name: str, find: Callable[[], dict[str, str]], *sources: object
) -> dict[str, str]:
    """It is found once for each state of the `sources`."""
    note = assignment.root / "solutions" / "__pycache__" / f"{assignment.name}.{name}.witness"
    with speaking(ENGLISH, assignment.root):
        state = stamp(name, sys.version, is_portable(), assignment.limits, *sources)
        if (found := _found.get(state, recall(note, state, dict[str, str]))) is None:
            found = _found[state] = find()
            with suppress(OSError):
                remember(note, state, found)
    return found


def doubts(graded: Graded) -> dict[str, str]:
    """For each test whose points are not confirmed: what the teacher should know."""
    student, suite, steps = graded.student, graded.suite, graded.scorecard.result.steps
    if not (student.source and graded.witnessed):
        return {}
    beyond = beyond_reach(student.assignment)
    earned = {c.name: c.score / c.points for s in steps for c in s.checks if c.score}
    earned = {name: earned[name] for name in earned if name in graded.witnessed}
    if student.is_reference or not earned:
        return {}
    # Failed tests run too, since a later one may count on what they leave behind.
    asked = [name for name in graded.first_witness.finished if name not in beyond]
    heard = _heard(student, student.source, suite, asked)
    for number, source in graded.look.stood_in.items():
        checks = [c for c in steps[number - 1].checks if c.name in earned.keys() - beyond.keys()]
        again = _heard(student, source, suite, [check.name for check in checks])
        heard |= {check.name: again[check.name] for check in checks if check.is_follow_through}
    found = {
        name: f"{name} passes only in one process with the hand-in. Apart from it, {each.said}"
        for name, each in heard.items()
        if each.share + 1e-6 < earned.get(name, 0)
    }
    if (alone := earned.keys() - heard.keys()) and (reach := _reach(student.source, graded)):
        found |= {
            name: f"{name} can run only in one process with the hand-in, {reach}" for name in alone
        }
    return found


def beyond_reach(assignment: Assignment) -> dict[str, str]:
    """The plain tests that have only the first witness, each with the reason."""
    suite = Suite(assignment)
    names = [name for step in assignment.steps for name, points in step.tests.items() if points]
    if suite.uses_fixture:
        names = [name for name in names if "student" not in suite.reached_by(name)]
    if not (names and assignment.reference.is_file()):
        return dict.fromkeys(names, "there is no reference")
    with speaking(ENGLISH, assignment.root):
        state = tests_stamp(assignment, 0)
    return remembered(assignment, "code", partial(_tried, suite, names), state)


def _testimonies(
    student: Student, suite: Suite, names: Collection[str], most: float = float("inf")
) -> dict[str, Testimony]:
    """With at `most` so many requests in a test."""
    found = {name: Testimony(0, "pytest finds no such test.") for name in names}
    with (
        closing(student),
        closing(Room(suite.assignment, suite)) as room,
        room.entered(),
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
    ):
        cases = list(_cases(room, student, suite, names, most)) if names else []
    found |= {name: Testimony() for name, _ in cases}
    for name, case in cases:
        worst = min(found[name], case, key=lambda each: each.share)
        found[name] = replace(worst, stories=found[name].stories + case.stories)
    return found


def _cases(
    room: Room, student: Student, suite: Suite, names: Collection[str], most: float
) -> Iterator[tuple[str, Testimony]]:
    suite.lay_out(room.scratch)
    plan, link = suite.plan(), Link(student, suite.words, most)
    sys.path[:0] = (str(room.scratch.resolve() / folder) for folder in plan["path"])
    module = sys.modules[suite.module] = StandIn(link, suite)
    if suite.package:
        sys.modules[f"{suite.package}.{suite.module}"] = module
        setattr(import_module(suite.package), suite.module, module)
    runner = Runner([*plan["arguments"], "-ppytest_timeout", f"--timeout={BACKSTOP_SECONDS}"])
    random.seed(student.seed)
    runner.collect()
    named = {n: suite.name(path_of(item)) for n, item in enumerate(runner.items)}
    numbers = [
        n for n, (_, is_off, _) in enumerate(runner.cases()) if named[n] in names and not is_off
    ]
    for number, following in zip(numbers, [*numbers[1:], None], strict=False):
        link.begin(student)
        random.seed(student.seed + number)  # as for the first witness
        verdict = runner.run(number, following)
        yield named[number], testimony(link, verdict.error, verdict.share)


def _heard(
    student: Student, source: Source, suite: Suite, names: list[str]
) -> dict[str, Testimony]:
    """With time to spare: the first witness has held the limits."""
    limits = student.assignment.limits
    limits = replace(limits, seconds_per_call=CALLS_PER_TEST * limits.seconds_per_call)
    other = student.variant(source, Student, limits)
    other.assignment = replace(student.assignment, limits=limits)
    with speaking(ENGLISH, student.assignment.root):
        return _testimonies(other, suite, names)


def references_testimonies(suite: Suite, names: Collection[str]) -> dict[str, Testimony]:
    with running_reference(suite.assignment) as reference:
        return _testimonies(reference, suite, names, MOST_REQUESTS)


def obstacles(
    known: dict[str, str], hear: Callable[[list[str]], dict[str, Testimony]]
) -> dict[str, str]:
    """`known` is empty for each test that is worth a try. They are heard with the reference."""
    beyond = {name: why for name, why in known.items() if why}
    while rest := [name for name in known if name not in beyond]:
        if not (failed := {n: each.obstacle for n, each in hear(rest).items() if each.share < 1}):
            break
        beyond |= failed  # the others may have counted on these
    return beyond


def _tried(suite: Suite, names: list[str]) -> dict[str, str]:
    known = {name: needs_one_process(suite, name) for name in names}
    return obstacles(known, partial(references_testimonies, suite))


def _is_demo(statement: ast.stmt) -> bool:
    """It does not run on import."""
    is_guarded = isinstance(statement, ast.If) and not statement.orelse
    return is_guarded and ast.unparse(statement).startswith("if __name__ == '__main__':")


def _reach(source: Source, graded: Graded) -> str:
    if tampering := graded.first_witness.tampering:
        return f"which {tampering}."
    suite, assignment = graded.suite, graded.suite.assignment
    given = [assignment.reference, assignment.own_stub, *assignment.given_modules]
    code = [e for e in source.top_level if "runpy" in suite.words or not _is_demo(e)]
    for line, what in reach_of([code], given, suite.texts):
        return f"which {what} ({' '.join(source.quote(line).split())})."
    return ""
