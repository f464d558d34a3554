"""Runs the model solution on examples and their variants, and notes what it does."""

import ast
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn

from grading.course.variants import Example, Variants
from grading.harness.answer import Answer, Call
from grading.harness.dialogue import turns_of
from grading.harness.drawing import shapes_of
from grading.harness.errors import UserError
from grading.harness.execution.student import Student
from grading.harness.outcome import Outcome
from grading.harness.results import is_same
from grading.harness.values import output_of

_VARIANTS, _PROGRAM_VARIANTS = 40, 16  # of one step. Each run of a program needs a process.
_LONGEST_RESULT = 2000
_MOST_SLOW = 2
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
        return (
            "drawing" if shapes_of(self.answer.drawn) else "values" if self.printed.strip() else ""
        )

    @property
    def outcome(self) -> object:
        return self.result, self.printed, repr(self.answer.drawn)


class Observer:
    def __init__(self, solution: Student, tree: ast.Module, trials: Sequence[ast.stmt]) -> None:
        """The solution's own `trials` hold examples, and none of its constants."""
        tried = {node for trial in trials for node in ast.walk(trial)}
        self.solution, self.constants = solution, _constants([tree], tried)
        compared = _constants(node for node in ast.walk(tree) if isinstance(node, ast.Compare))
        self._limits = [each for each in compared if type(each) in (int, float)]
        self.without: tuple[str, ...] = ()  # as in Call
        self.dropped: list[str] = []  # for the teacher

    def example(self, example: Example) -> Seen | None:
        """One of the teacher's. None if there is nothing to see. Raises UserError."""
        call, outcome = self._run(example)
        if outcome.error and (outcome.ended or not example.code or not self._is_raised(outcome)):
            self.refuse(call, outcome)
        if outcome.error:
            self.dropped.append(f"{call.shown} raises {outcome.error}, so it is left out.")
            return None
        if not (seen := self._steady(example, call, outcome)):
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
            outcome = self._run(Example("", tuple(lines)))[1]
            parts = re.split(r"\s*[,;|\t]\s*", lines[0])
            if outcome.error and parts[1:]:  # a run on one line
                yield Example("", tuple(parts))
                lines = lines[1:]
            else:
                taken = len(_typed(outcome)) if not outcome.error else 0
                yield Example("", tuple(lines[: taken or None]))
                lines = lines[taken:] if taken else []

    def variants(self, seen: Sequence[Seen], are_edges: bool = False) -> list[Seen]:
        """One on which the solution fails is no case. Nor is a tie, unless an example has one."""
        if seen[0].kind == "drawing":
            return []
        originals, found, slow = [each.example for each in seen], list[Seen](), 0
        count = _VARIANTS if originals[0].code else _PROGRAM_VARIANTS
        step = 1 if originals[0].code else 3
        longest = 2 * max(each.size for each in originals) + 20
        variants = Variants(originals, self.constants)
        tries = variants.edges() if are_edges else variants.beside(self._limits)[: 2 * count]
        if not are_edges:
            tries += variants.other_lengths()[:count] + variants.found(3 * count, longest)[::-step]
        has_no_order = all(e.example.code and self._is_alike_backwards(e, variants) for e in seen)
        for example in dict.fromkeys(tries):
            call, outcome = self._run(example)
            slow += outcome.cost.seconds > self.solution.assignment.limits.seconds_per_call / 30
            if slow > _MOST_SLOW:
                break
            is_whole = _typed(outcome) == list(example.typed) and not outcome.error
            each = self._steady(example, call, outcome) if is_whole else None
            kinds = ("values", "") if seen[0].kind == "values" else (seen[0].kind,)
            if each and each.kind in kinds:
                is_a_tie = has_no_order and not self._is_alike_backwards(each, variants)
                found += [] if is_a_tie else [each]
        return found

    def _is_alike_backwards(self, seen: Seen, variants: Variants) -> bool:
        example = variants.backwards(seen.example)
        other = _seen(example, *self._run(example))
        return other.answer.value == seen.answer.value and other.printed == seen.printed

    def refuse(self, call: Call, outcome: Outcome) -> NoReturn:
        why = str(self.solution.explain(outcome, call).but(advice="", footnote=""))
        if outcome.error == "more input":
            why = (
                "It asks for more lines than were typed. Give --examples with a file that has the "
                f"lines of one run, and an empty line before the next run.\n{why}"
            )
        raise UserError(
            f"Nothing was imported: your solution does not get through {call.shown}.\n{why}"
        )

    def _run(self, example: Example, seed: int = 0) -> tuple[Call, Outcome]:
        if example.code:
            *before, last = map(ast.unparse, ast.parse(example.code).body)
            start = ["__import__('turtle').reset()"] * ("turtle" in self._text)
            call = Call(example.code, "\n".join([*start, *before, _WITH_TYPE.format(last)]), seed)
        else:
            shown = f"python {self.solution.assignment.file}"
            call = Call(shown, "", seed, typed=example.typed, is_program=True, without=self.without)
        return call, self.solution.outcome_of(call)

    @property
    def _text(self) -> str:
        return "\n".join(self.solution.source.main.lines) if self.solution.source else ""

    def _is_raised(self, outcome: Outcome) -> bool:
        source = self.solution.source
        lines = outcome.crash.lines[-1:]
        return bool(source and lines and isinstance(source.statement_at(lines[0]), ast.Raise))

    def _steady(self, example: Example, call: Call, outcome: Outcome) -> Seen | None:
        """Its variants tell whether a program is steady, since each costs a process."""
        seen = _seen(example, call, outcome)
        tries = range(
            1, 6 if outcome.used_random else 1 + (bool(example.code) or not example.is_variant)
        )
        others = (_seen(example, *self._run(example, seed)) for seed in tries)
        is_short = len(seen.result + seen.printed) < _LONGEST_RESULT or not example.is_variant
        return seen if is_short and all(each.outcome == seen.outcome for each in others) else None

    def _in_place(self, example: Example) -> Seen | None:
        """A function that gives nothing may be there to change its argument."""
        match ast.parse(example.code).body if example.code else None:
            case [
                ast.Expr(ast.Call(args=[ast.List() | ast.Dict() | ast.Set() as first, *_]) as call)
            ]:
                call.args[0] = ast.Name("it")
                seen = self.example(Example(f"it = {ast.unparse(first)}; {ast.unparse(call)}; it"))
                return seen if seen and seen.result != ast.unparse(first) else None
        return None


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
