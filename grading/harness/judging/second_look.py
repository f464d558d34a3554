"""What follows when a step has failed: its cause is sought, or it is tried with stand-ins."""

import ast
import math
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import cached_property, partial

from ..answer import Call, Mistake, NotStarted
from ..diagnosis.experiment import Budget, Trial, repairs
from ..diagnosis.rules import Case, explained
from ..execution.student import Student
from ..execution.supplies import modules_of
from ..scores import Check, StepResult
from ..source.file import SyntaxMistake
from ..source.source import Source
from .scorecard import Scorecard
from .stand_ins import MOST_STAND_INS, is_begun, with_stand_ins

# Runs these checks' tests on that student, and yields each one's first error, or None.
Rerun = Callable[[Sequence[Check], Student], Generator[BaseException | None]]
_MOST_EXPLAINED = 1  # in a step of plain tests, each of which is a cause of its own
_MENDING_CALLS, _MENDING_FUEL = 100_000, 4_000_000  # ample, since points depend on it


class SecondLook:
    def __init__(self, student: Student, scorecard: Scorecard, has_reference: bool) -> None:
        self._student, self._scorecard = student, scorecard
        self._has_reference = has_reference
        self.explains = True  # else nobody reads this run's words
        self._mends: dict[tuple[object, ...], dict[str, str]] = {}
        self._step_functions = {step.function for step in student.assignment.steps}
        self.stood_in: dict[int, Source] = {}  # by step: the code that earned its follow-through
        self._last_calls: dict[str, Call] = {}  # by failed test

    def note(self, test: str, mistake: Mistake) -> None:
        """Of a test that has just failed."""
        if outcomes := self._student.outcomes:
            self._last_calls.setdefault(test, next(reversed(outcomes)))
        if mistake.picture and mistake.picture not in self._student.pictures:
            self._student.pictures.append(mistake.picture)

    def at(self, step: StepResult, rerun: Rerun) -> None:
        source = None if self._student.unusable else self._student.source
        if source and not self._scorecard.blocker(step, self._student):
            if self.explains:
                self._explain(step, source, rerun)
            return
        if source and self._student.assignment.follow_through and is_begun(source, step.function):
            with suppress(Mistake, RecursionError):  # the file cannot take a stand-in
                self._follow_through(step, source, rerun)
        self._catch_up(step, rerun)
        for check in step.checks if source else ():  # behind a broken step, no guess is of use
            if (mistake := self._scorecard.mistakes.get(check.name)) and mistake.is_guess:
                self._scorecard.revise(check, mistake.but(advice=""))

    def _catch_up(self, step: StepResult, rerun: Rerun) -> None:
        """In class, every test needs its verdict."""
        waiting = [c for c in step.checks if c.status == "postponed" and self._has_reference]
        for check, error in zip(waiting, rerun(waiting, self._student), strict=True):
            check.status = "not run"
            self._scorecard.enter(check.name, error)
            if isinstance(error, Mistake):
                self.note(check.name, error)

    def _explain(self, step: StepResult, source: Source, rerun: Rerun) -> None:
        student, mistakes = self._student, self._scorecard.mistakes
        failed = [check for check in step.checks if check.name in mistakes]
        passed = (each for each in self._scorecard.result.steps if each.status == "passed")
        trusted = set().union(*(student.used_by(each.function) for each in passed)) - {
            step.function
        }
        calls = self._failed_calls(step)
        is_program = any(call.is_program for call in calls)
        used = (
            {each.name for each in source.definitions}
            if is_program
            else student.used_by(step.function)
        )
        trial: Trial | None = self._trial(step, rerun)
        known: dict[str, Mistake] = {}
        for check in failed:
            mistake = mistakes[check.name]
            if isinstance(mistake, NotStarted | SyntaxMistake):
                continue
            whole = next((each for each in known.values() if each.repair), None)
            if earlier := known.get(mistake.cause) or (whole if whole and whole.is_whole else None):
                self._scorecard.revise(check, mistake.but(cause=earlier.cause))
                continue
            if len(known) >= _MOST_EXPLAINED and mistake.call and mistake.call.test:
                continue
            case = Case(mistake, student, source, used - trusted, calls, trial)
            known[mistake.cause], trial = explained(case), None
            self._scorecard.revise(check, known[mistake.cause])

    def _failed_calls(self, step: StepResult) -> list[Call]:
        mistakes = self._scorecard.mistakes
        names = (check.name for check in step.checks if check.name in mistakes)
        return list(filter(None, (mistakes[n].call or self._last_calls.get(n) for n in names)))

    def _trial(self, step: StepResult, rerun: Rerun) -> Trial:
        """The failed tests first, and the quick ones: the budget may not last for the rest."""
        slow = self._scorecard.slow
        return partial(
            rerun, sorted(step.checks, key=lambda c: (c.status == "passed", c.name in slow))
        )

    def _mended(self, broken: StepResult, shared: set[str], rerun: Rerun) -> dict[str, str]:
        """A slip in a helper is the first step's that uses it. The reference has no such helper.

        So later steps get the helper with the one edit that makes that step pass, if there is one.
        """
        if (key := (broken.number, *sorted(shared))) not in self._mends:
            calls, trial = self._failed_calls(broken), self._trial(broken, rerun)
            found = (
                repairs(
                    self._student,
                    shared,
                    calls,
                    trial,
                    Budget(_MENDING_CALLS, _MENDING_FUEL, math.inf),
                )
                if calls
                else []
            )
            whole = [each for each in found if each.passes_all][:1]
            self._mends[key] = {getattr(each.edit.unit, "name", ""): each.after for each in whole}
        return self._mends[key]

    def _stand_ins(
        self, step: StepResult, broken: list[StepResult], source: Source, rerun: Rerun
    ) -> Iterator[Source]:
        """The student's code with the reference's version of these steps.

        Then with their own methods mended, since the reference may name its attributes otherwise.
        """
        student, reference = self._student, self._reference
        methods = {each.function: self._methods_of(each, source) for each in broken}
        functions = set().union(
            *(student.functions_of(name) for name in methods if not methods[name])
        )
        names = functions.union(*methods.values())
        direct = source.used_by(step.function, without=names) - names
        helpers = {each.name for each in source.definitions if each.name in direct}
        for mends_methods in [False, True] if names != functions else [False]:
            mended: dict[str, str] = {}
            for each in broken:
                suspects = helpers & student.used_by(each.function) - self._step_functions
                suspects |= methods[each.function] if mends_methods else set()
                mended |= self._mended(each, suspects, rerun) if suspects else {}
            theirs = functions if mends_methods else names
            if reference and (
                found := with_stand_ins(source, reference, theirs, step.function, mended)
            ):
                yield found

    def _methods_of(self, step: StepResult, source: Source) -> set[str]:
        """A class answers for those that are no step of their own, and a method for `__init__`."""
        for owner in (each for each in source.definitions if isinstance(each, ast.ClassDef)):
            methods = {each.name for each in owner.body if isinstance(each, ast.FunctionDef)}
            if step.function in (owner.name, *methods):
                own = {step.function, "__init__"} & methods
                own = own if step.function in methods else methods - self._step_functions
                return {name for name in own if is_begun(source, name)}
        return set()

    def _follow_through(self, step: StepResult, source: Source, rerun: Rerun) -> None:
        """Only passed or failed leaves this run, since the student's code sees the stand-in."""
        student = self._student
        used, earlier = (
            student.used_by(step.function),
            self._scorecard.result.steps[: step.number - 1],
        )
        broken = [each for each in earlier if each.function in used and each.status == "failed"]
        broken = [each for each in broken if is_begun(source, each.function)]
        broken.sort(key=lambda each: each.score / (each.points or 1))
        if not (chosen := broken[:MOST_STAND_INS]):
            return
        if not self._has_reference:
            step.may_earn_more = True
            return
        tries = []
        for patched in self._stand_ins(step, chosen, source, rerun):
            with closing(student.variant(patched, Student)) as second:
                tries.append((patched, [error is None for error in rerun(step.checks, second)]))
            if all(tries[-1][1]):
                break
        if not tries:
            return
        patched, passes = max(tries, key=lambda each: sum(each[1]))
        if not all(passes):
            self._catch_up(step, rerun)
        step.has_own_slip = not all(passes) and chosen == broken and step.status == "failed"
        if (
            sum(check.points for check, ok in zip(step.checks, passes, strict=True) if ok)
            > step.score
        ):
            self.stood_in[step.number] = patched
            step.follows = sorted(each.number for each in chosen)
            for check, has_passed in zip(step.checks, passes, strict=True):
                if has_passed and check.status != "passed":
                    self._scorecard.carry(check)

    @cached_property
    def _reference(self) -> Source | None:
        assignment = self._student.assignment
        with suppress(Mistake):
            return Source(assignment.reference, assignment.file, modules_of(assignment))
        return None
