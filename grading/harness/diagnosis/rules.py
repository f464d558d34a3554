"""Why a step fails: the first rule that has its evidence gives the one cause that is shown.

To add a rule, write a function here and give it its place in RULES.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from ..answer import Call, Mistake
from ..crashes.explaining import wrapped
from ..execution.student import Student
from ..language import tr
from ..source.source import Source
from ..text import shorten
from .edit import NUMBER
from .experiment import MOST_LINES, Budget, Repair, Trial, repairs
from .facts import facts
from .findings import findings

_MOST_CITED = 2
_CALLS = 6000  # for each step, so that one without a repair leaves the others theirs


@dataclass
class Case:
    """A failure, and the means to gather evidence on it."""

    mistake: Mistake
    student: Student
    source: Source
    suspects: set[str]  # the functions that the step uses, and that no passed step does
    calls: Sequence[Call] = ()  # all that failed in the step
    trial: Trial | None = None

    @cached_property
    def repairs(self) -> list[Repair]:
        if not (self.trial and self.calls and self.student.is_apart):
            return []
        if self.mistake.error == "timeout" and not self.source.loops_at(self.mistake.line):
            return []  # as in a huge power, where each edit would be waited out again
        return repairs(self.student, self.suspects, self.calls, self.trial, Budget(_CALLS))

    def because(self, words: str, **changes: object) -> Mistake:
        """The test's own advice stays, unless it is a guess."""
        own = "" if self.mistake.is_guess else self.mistake.advice
        return self.mistake.but(advice="\n\n".join(filter(None, [own, words])), **changes)


def state_between_calls(case: Case) -> Mistake | None:
    """Evidence: the call is right in a fresh process (state.py)."""
    return case.mistake if case.mistake.is_left_over else None


def the_tests_own_diagnosis(case: Case) -> Mistake | None:
    """Evidence: whatever made the test call `with_advice`."""
    return case.mistake if case.mistake.is_certain and not case.mistake.is_guess else None


def a_name_at_a_crash(case: Case) -> Mistake | None:
    """Evidence: a name on the line that crashed is missing or hidden (crashes/names.py)."""
    return case.mistake if case.mistake.is_certain and case.mistake.is_about_a_name else None


def an_edit_that_passes(case: Case) -> Mistake | None:
    """Evidence: with one small edit, the tests pass (experiment.py)."""
    if not 0 < len(case.repairs) <= MOST_LINES:
        return None
    best = sorted(case.repairs, key=lambda each: (each.edit.adds_one, each.edit.rank))
    if best[0].edit.kind == NUMBER and not best[0].edit.adds_one:  # others only make up for it
        best = [each for each in best if not each.edit.adds_one]
    found = best[:_MOST_CITED]  # the likelier line first
    mistake, lines = case.mistake, [each.edit.line for each in found]
    first, is_all = found[0].edit, all(each.passes_all for each in found)
    cause = f"edit {case.source.function_at(first.line)} {first.kind if len(found) == 1 else ''}"
    known = {"cause": cause, "repair": "\n".join(each.text for each in found), "is_whole": is_all}
    if mistake.is_certain and lines == [mistake.line]:  # the crash says more about the same line
        return mistake.but(**known)
    quoted = (shorten(case.source.main.lines[line - 1].strip(), 100) for line in lines)
    pointers = [
        f"{tr(each.edit.kind, line=each.edit.line)}\n    {text}"
        for each, text in zip(found, quoted, strict=True)
    ]
    if found[1:]:
        pointers.append(tr("One small change in one of these lines is enough to pass this test."))
    else:
        pointers.append(tr("One small change there is enough to pass this test."))
    seen = [f"{mistake.advice}\n"] if mistake.is_certain and mistake.is_guess else []
    return case.because("\n".join([*seen, *pointers]), **known)


def the_values_at_a_crash(case: Case) -> Mistake | None:
    """Evidence: the values on the line that crashed fit a known slip (crashes/)."""
    return case.mistake if case.mistake.is_certain else None


def a_line_without_effect(case: Case) -> Mistake | None:
    """Evidence: the code alone shows that a line cannot do what it was meant to (findings.py)."""
    for finding in findings(case.source, within=case.suspects):
        if case.source.function_at(finding.line) in case.suspects:
            look = tr("Look at {place}", place=case.source.quote(finding.line))
            return case.because(f"{look}\n{wrapped(finding.advice)}")
    return None


def what_the_run_showed(case: Case) -> Mistake | None:
    """No cause is known, so the student gets facts (facts.py)."""
    mistake = case.mistake
    if mistake.error or not (mistake.is_guess and mistake.call and case.student.is_apart):
        return mistake
    seen = "\n".join(facts(case.student, mistake.call, case.suspects))
    return mistake.but(advice="\n\n".join(filter(None, [mistake.advice, seen])))


RULES: list[Callable[[Case], Mistake | None]] = [
    state_between_calls,
    the_tests_own_diagnosis,
    a_name_at_a_crash,
    an_edit_that_passes,
    the_values_at_a_crash,
    a_line_without_effect,
    what_the_run_showed,
]


def explained(case: Case) -> Mistake:
    """It only chooses words, so whatever goes wrong here must not cost a mark."""
    with suppress(Exception):
        mistake = next(filter(None, (rule(case) for rule in RULES)))
        return mistake.but(footnote=_without_needless_seed(mistake, case.student))
    return case.mistake


def _without_needless_seed(mistake: Mistake, student: Student) -> str:
    call, (rest, _, last) = mistake.call, mistake.footnote.rpartition("\n")
    if not (call and not call.test and student.is_apart and str(call.seed) in last):
        return mistake.footnote
    outcomes = student.each_alone([replace(call, seed=call.seed + n) for n in range(6)])
    shown = {(each.error, tuple(each.crash.lines), repr(each.value)) for each in outcomes}
    return rest if len(shown) == 1 else mistake.footnote
