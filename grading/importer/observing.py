"""Runs the model solution on examples and their variants, and notes what it does."""

import ast
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from grading.course.variants import Example, Variants
from grading.harness.answer import Answer, Call
from grading.harness.dialogue import turns_of
from grading.harness.drawing import shapes_of
from grading.harness.errors import UserError
from grading.harness.execution.student import Student
from grading.harness.outcome import Outcome
from grading.harness.results import is_same
from grading.harness.text import read_text
from grading.harness.values import output_of

_VARIANTS, _PROGRAM_VARIANTS = 40, 16  # of one step. Each run of a program needs a process.
_LONGEST_RESULT = 2000
_MOST_SLOW = 2
_MUTABLE = ast.List | ast.Dict | ast.Set
_WITH_TYPE = "(lambda it: (it, repr(it)))({})"


@dataclass(frozen=True)
class Seen:
    example: Example
    call: Call
    result: str  # as Python would read it. Empty for None.
    answer: Answer

    @property
    def printed(self) -> str:
        return output_of(self.answer)

    @property
    def kind(self) -> str:
        """What there is to judge."""
        if self.result:
            return "result"
        if shapes_of(self.answer.drawn):
            return "drawing"
        return "values" if self.printed.strip() else ""

    @property
    def outcome(self) -> object:
        return self.result, self.printed, repr(self.answer.drawn)


class Observer:
    def __init__(self, solution: Student, tree: ast.Module, trials: Sequence[ast.stmt]) -> None:
        """The solution's own `trials` hold examples, and none of its constants."""
        tried = {node for trial in trials for node in ast.walk(trial)}
        self.solution, self.constants = solution, _constants([tree], tried)
        self._draws = "turtle" in read_text(solution.assignment.reference)
        compared = _constants(node for node in ast.walk(tree) if isinstance(node, ast.Compare))
        self.limits = [each for each in compared if type(each) in (int, float)]
        self.without: tuple[str, ...] = ()  # as in Call
        self.dropped: list[str] = []  # for the teacher

    def example(self, example: Example) -> Seen | None:
        """One of the teacher's. None if there is nothing to see. Raises UserError."""
        call, outcome = self.run(example)
        if outcome.error and (outcome.ended or not example.code or not self._is_raised(outcome)):
            self._refuse(call, outcome)
        if outcome.error:
            self.dropped.append(f"{call.shown} raises {outcome.error}, so it is left out.")
            return None
        if not (seen := self.steady(example, call, outcome)):
            raise UserError(
                f"Nothing was imported: {call.shown} gives other results each time, so no test can "
                "expect one. Write --tests for it, or mark it by hand with --rubric."
            )
        if example.expected and not is_same(seen.answer.value, ast.literal_eval(example.expected)):
            raise UserError(
                f"Nothing was imported: your example expects {example.expected} of {call.shown}, "
                f"but your solution gives {seen.result or None}. Correct one of them."
            )
        return seen if seen.kind else self._in_place(example)

    def runs(self, lines: list[str]) -> Iterator[Example]:
        """The program takes as many lines as it needs, and the next run begins with the rest."""
        while lines:
            outcome = self.run(Example("", tuple(lines)))[1]
            parts = re.split(r"\s*[,;|\t]\s*", lines[0])
            if outcome.error and parts[1:]:  # a run on one line
                yield Example("", tuple(parts))
                lines = lines[1:]
            else:
                taken = len(_typed(outcome)) if not outcome.error else 0
                yield Example("", tuple(lines[: taken or None]))
                lines = lines[taken:] if taken else []

    def _refuse(self, call: Call, outcome: Outcome) -> NoReturn:
        why = str(self.solution.explain(outcome, call).but(advice="", footnote=""))
        if outcome.error == "more input":
            why = (
                "It asks for more lines than were typed. Give --examples with a file that has the "
                f"lines of one run, and an empty line before the next run.\n{why}"
            )
        raise UserError(
            f"Nothing was imported: your solution does not get through {call.shown}.\n{why}"
        )

    def run(self, example: Example, seed: int = 0) -> tuple[Call, Outcome]:
        if example.code:
            *before, last = map(ast.unparse, ast.parse(example.code).body)
            start = ["__import__('turtle').reset()"] * self._draws
            call = Call(example.code, "\n".join([*start, *before, _WITH_TYPE.format(last)]), seed)
        else:
            shown = f"python {self.solution.assignment.file}"
            call = Call(shown, "", seed, typed=example.typed, is_program=True, without=self.without)
        return call, self.solution.outcome_of(call)

    def _is_raised(self, outcome: Outcome) -> bool:
        source = self.solution.source
        lines = outcome.crash.lines[-1:]
        return bool(source and lines and isinstance(source.statement_at(lines[0]), ast.Raise))

    def steady(self, example: Example, call: Call, outcome: Outcome) -> Seen | None:
        """Its variants tell whether a program is steady, since each costs a process."""
        seen = _seen(example, call, outcome)
        runs = 6 if outcome.used_random else 2 if example.code or not example.is_variant else 1
        others = (_seen(example, *self.run(example, seed)) for seed in range(1, runs))
        is_short = len(seen.result + seen.printed) < _LONGEST_RESULT or not example.is_variant
        return seen if is_short and all(each.outcome == seen.outcome for each in others) else None

    def _in_place(self, example: Example) -> Seen | None:
        """A function that gives nothing may be there to change its argument."""
        match ast.parse(example.code).body if example.code else None:
            case [ast.Expr(ast.Call(args=[first, *_]) as call)] if isinstance(first, _MUTABLE):
                call.args[0] = ast.Name("it")
                seen = self.example(Example(f"it = {ast.unparse(first)}; {ast.unparse(call)}; it"))
                return seen if seen and seen.result != ast.unparse(first) else None
        return None


class Around:
    """The cases near some examples, which are all of one kind."""

    def __init__(self, seen: list[Seen], observer: Observer) -> None:
        self.seen, self.observer = seen, observer
        self._variants = Variants([each.example for each in seen], observer.constants)

    def variants(self) -> list[Seen]:
        if self.seen[0].kind == "drawing":
            return []
        count, step = (_VARIANTS, 1) if self.seen[0].example.code else (_PROGRAM_VARIANTS, 3)
        longest = 2 * max(each.example.size for each in self.seen) + 20
        tries = self._variants.beside(self.observer.limits)[: 2 * count]
        tries += self._variants.other_lengths()[:count]
        return self._tried(tries + self._variants.found(3 * count, longest)[::-step])

    def edges(self) -> list[Seen]:
        return self._tried(self._variants.edges())

    def _tried(self, examples: list[Example]) -> list[Seen]:
        """One on which the solution fails is no case. Nor is a tie, unless an example has one."""
        observer, kind, found, slow = self.observer, self.seen[0].kind, list[Seen](), 0
        for example in dict.fromkeys(examples):
            call, outcome = observer.run(example)
            slow += outcome.cost.seconds > observer.solution.assignment.limits.seconds_per_call / 30
            if slow > _MOST_SLOW:
                break
            is_whole = _typed(outcome) == list(example.typed) and not outcome.error
            each = observer.steady(example, call, outcome) if is_whole else None
            if each and (each.kind or "values") == kind:
                is_a_tie = self._has_no_order and not self._is_alike_backwards(each)
                found += [] if is_a_tie else [each]
        return found

    @cached_property
    def _has_no_order(self) -> bool:
        return all(each.example.code and self._is_alike_backwards(each) for each in self.seen)

    def _is_alike_backwards(self, seen: Seen) -> bool:
        example = self._variants.backwards(seen.example)
        other = _seen(example, *self.observer.run(example))
        return other.answer.value == seen.answer.value and other.printed == seen.printed


def _constants(trees: Iterable[ast.AST], without: Container[ast.AST] = ()) -> list[Any]:
    nodes = (node for tree in trees for node in ast.walk(tree) if node not in without)
    return [node.value for node in nodes if isinstance(node, ast.Constant)]


def _typed(outcome: Outcome) -> list[str]:
    turns = turns_of(outcome.screen.printed, outcome.screen.turns)
    return [line for _, _, line in turns[:-1] if line is not None]


def _seen(example: Example, call: Call, outcome: Outcome) -> Seen:
    value, text = outcome.value if example.code and not outcome.error else (None, "")
    screen = outcome.screen
    answer = Answer(
        call.shown, value, printed=screen.printed, turns=screen.turns, drawn=screen.drawn
    )
    return Seen(example, call, _literal(value, text), answer)


def _literal(value: Any, text: str) -> str:
    """Its own spelling keeps tuples and sets. That of its plain copy serves for an array."""
    for each in (text, repr(value)) if value is not None else ():
        with suppress(ValueError, SyntaxError, TypeError):
            if is_same(value, ast.literal_eval(each)):
                return each
    return ""
