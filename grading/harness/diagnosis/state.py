"""Makes sure that a counterexample shows when the student tries it, or says why it does not."""

import ast
from collections.abc import Callable

from ..answer import Mistake
from ..crashes.explaining import wrapped
from ..crashes.scene import text
from ..execution.student import Student
from ..language import tr, translatable
from ..outcome import Outcome
from ..source.source import Source

_AT_THE_TOP = translatable(
    "`{name}` is made only once, outside the function, "
    "so it keeps what earlier calls have left in it. Make it inside the function."
)
_IN_A_CLASS = translatable(
    "`{name}` is made only once, for the whole class, so all its objects share it. "
    "Make `self.{name}` in `__init__`."
)


def reproduced(mistake: Mistake, student: Student, test: Callable[[], object]) -> Mistake:
    """The same mistake, or the one about the state that causes it."""
    call, source = mistake.call, student.source
    if not (call and source and student.is_apart and call in student.outcomes):
        return mistake
    first = student.outcomes[call]
    suspects = _suspects(source, student.used_by(student.function))
    if call.is_program or ((first.ended or call.test) and not suspects):
        return mistake  # it had a process of its own, or a second run is costly
    alone = student.alone(call, watch="state")
    changed = alone.seen if isinstance(alone.seen, list) else []
    if _same(alone, first):
        # A whole test makes several calls, which may share a default or a class's variable.
        shared = [suspects[name] for name in suspects if "." in name and name in changed]
        if not (call.test and shared and mistake.is_guess):
            return mistake
        look = tr("Look at {place}", place=source.quote(shared[0][0]))
        return mistake.but(advice=f"{look}\n{wrapped(shared[0][1])}", is_guess=False)
    if not _same(student.alone(call), alone):
        return mistake.but(
            footnote=tr(
                "This call gives another result each time, even after random.seed. "
                "Does it use the clock, or randomness from elsewhere? "
                "You may have to try it a few times."
            )
        )
    earlier = student.history[: student.history.index(call)] if call in student.history else []
    is_right_alone = not alone.error and (
        alone.value == 1 if call.test else student.accepts(test, call, alone)
    )
    name = next((name for name in suspects if name in changed), None) or next(iter(suspects), "")
    place, advice = suspects.get(
        name, (0, tr("Something in your file keeps its value from one call to the next."))
    )
    if not is_right_alone:  # the task may well ask for state, so the test's own words stay
        words = [
            mistake.advice,
            tr("As the first call, {call} gives another result.", call=call.shown),
        ]
        if name in changed:
            words += [tr("Look at {place}", place=source.quote(place)), wrapped(advice)]
        return mistake.but(advice="\n".join(filter(None, words)), earlier=earlier)
    opening = tr("{call} is right the first time, but wrong after earlier calls.", call=call.shown)
    return mistake.but(
        happened=f"{opening}\n{mistake.happened}",
        drawing="\n\n".join(filter(None, [mistake.drawing, source.quote(place) if place else ""])),
        rule="",
        advice=wrapped(advice) + "\n" + tr("To see it, make two calls one after the other."),
        footnote="",
        cause=f"state {name}",
        is_certain=True,
        is_left_over=True,
        earlier=earlier,
    )


def _same(one: Outcome, other: Outcome) -> bool:
    def visible(outcome: Outcome) -> object:
        """What a function prints counts only if it returns nothing."""
        printed = (
            outcome.screen.printed[:500] if outcome.value is None and not outcome.error else ""
        )
        return bool(outcome.error), repr(outcome.value), printed

    return visible(one) == visible(other)


def _suspects(source: Source, used: set[str]) -> dict[str, tuple[int, str]]:
    """What the step uses that can outlast a call: its line and advice, by the worker's name."""
    found: dict[str, tuple[int, str]] = {}
    for node in source.definitions:
        if isinstance(node, ast.FunctionDef) and node.name in used:
            owner = source.parent_of(node)
            prefix = f"{owner.name}.{node.name}" if owner else node.name
            for parameter, default in zip(
                node.args.args[::-1], node.args.defaults[::-1], strict=False
            ):
                if _can_change(default):
                    found[f"{prefix}.{parameter.arg}"] = (
                        node.lineno,
                        tr(
                            "The default value of `{parameter}` is made only once, "
                            "so all calls share it. Write `{parameter}=None`, "
                            "and make a new one in the function if it is None.",
                            parameter=parameter.arg,
                        ),
                    )
            if any("cache" in text(decorator) for decorator in node.decorator_list):
                found[prefix] = (
                    node.lineno,
                    tr(
                        "`{name}` remembers its results, so every call gets the very same one.",
                        name=node.name,
                    ),
                )
    changed_by_name = {
        n
        for d in source.definitions
        for g in ast.walk(d)
        if isinstance(g, ast.Global)
        for n in g.names
    }
    classes = [node for node in source.definitions if isinstance(node, ast.ClassDef)]
    for prefix, statements in [("", source.top_level), *((f"{c.name}.", c.body) for c in classes)]:
        for statement in statements:
            if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                name = text(
                    statement.target
                    if isinstance(statement, ast.AnnAssign)
                    else statement.targets[0]
                )
                if name in used and (_can_change(statement.value) or name in changed_by_name):
                    advice = tr(_IN_A_CLASS if prefix else _AT_THE_TOP, name=name)
                    found[prefix + name] = statement.lineno, advice
    return found


def _can_change(value: ast.expr) -> bool:
    return any(
        isinstance(n, ast.List | ast.Dict | ast.Set | ast.Call | ast.comprehension)
        for n in ast.walk(value)
    )
