"""More inputs that look like the tests' own, so that each student can have others."""

import ast
import random
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

_ENOUGH = 80  # of one function, so that two students seldom meet the same
_TRIES = 1000
_LONGEST = 72  # characters
_MOST_ITEMS = 6


@dataclass(frozen=True)
class Example:
    code: str  # as the sheet shows it, and as it runs. Empty for the whole program.
    typed: tuple[str, ...] = ()
    expected: str = field(default="", compare=False)  # what the reference returns
    is_variant: bool = field(default=False, compare=False)

    @property
    def size(self) -> int:
        return len(self.code) + sum(len(line) + 2 for line in self.typed)


def with_variants(originals: list[Example]) -> list[Example]:
    """The tests' own come first, since they keep rules that only the teacher knows."""
    chance = random.Random(0)
    found = {each: None for each in originals if each.size <= _LONGEST}
    parents = sorted(originals, key=lambda each: each.size)[:20]
    usual = set.intersection(*map(_traits, parents))
    for _ in range(_TRIES):
        if len(found) >= _ENOUGH:
            break
        variant = _varied(parent := chance.choice(parents), chance)
        if variant.size <= _LONGEST and variant not in found and usual <= _traits(variant):
            found[variant] = None
            parents.append(variant)
        elif _LONGEST < variant.size < parent.size:
            parents.append(variant)
    return chance.sample(list(found), min(len(found), _ENOUGH))


def _traits(example: Example) -> set[tuple[int, int]]:
    """Which of _RULES each argument keeps. What all the tests keep, a variant must keep too."""
    calls = (node for node in ast.walk(ast.parse(example.code)) if isinstance(node, ast.Call))
    traits = set()
    for place, argument in enumerate(each for call in calls for each in call.args):
        for number, rule in enumerate(_RULES):
            with suppress(TypeError, ValueError, LookupError):
                if rule(ast.literal_eval(argument)):
                    traits.add((place, number))
    return traits


def _flat(rows: Any) -> list[Any]:
    return [item for row in rows for item in row]


def _all_differ(items: Any) -> bool:
    return len(set(map(repr, items))) == len(items)


_RULES: list[Callable[[Any], bool]] = [
    lambda number: number > 0,
    _all_differ,
    lambda items: items == sorted(items),
    lambda rows: len(set(map(len, rows))) <= 1,
    lambda rows: all(map(_all_differ, rows)),
    lambda rows: all(list(row) == sorted(row) for row in rows),
    lambda rows: _all_differ(list(map(sorted, rows))),
    lambda rows: _all_differ(_flat(rows)),
    lambda rows: set(_flat(rows)) == set(range(len(set(_flat(rows))))),
    lambda rows: all(node in rows[other] for node, row in enumerate(rows) for other in row),
]


def _varied(example: Example, chance: random.Random) -> Example:
    """With one value changed, or one item more or less, or with long lists cut short."""
    typed = ast.List([ast.Constant(line) for line in example.typed], ast.Load())
    tree = ast.parse(example.code)
    nodes = [*ast.walk(tree), *ast.walk(typed)]
    constants = [node for node in nodes if isinstance(node, ast.Constant)]
    lists = [node for node in nodes if isinstance(node, ast.List) and node.elts[1:]]
    if example.size > _LONGEST:
        for each in lists:
            del each.elts[chance.randint(3, _MOST_ITEMS) :]
        for constant in (each for each in constants if isinstance(each.value, str)):
            constant.value = str(constant.value)[: chance.randint(6, 12)]
    elif lists and chance.random() < 0.4:
        items = chance.choice(lists).elts
        if chance.random() < 0.3:
            items.append(deepcopy(chance.choice(items)))
            constants = [node for node in ast.walk(items[-1]) if isinstance(node, ast.Constant)]
        else:
            constants = []
        chance.shuffle(items)
    if constants and example.size <= _LONGEST:
        constant = chance.choice(constants)
        old, new = constant.value, _near(constant.value, chance)
        inner = [node for each in lists for node in ast.walk(each) if node in constants]
        for other in inner if constant in inner and chance.random() < 0.5 else [constant]:
            value = getattr(other, "value", None)  # two values change places, or one changes
            vars(other)["value"] = new if value == old else old if value == new else value
    return Example(ast.unparse(tree), tuple(ast.literal_eval(typed)), is_variant=True)


def _near(value: object, chance: random.Random) -> object:
    if isinstance(value, int | float) and not isinstance(value, bool):
        # The reference may take long on the neighbours of a large number.
        return round(abs(abs(value) % 10_000 + chance.choice((-3, -2, -1, 1, 2, 3))), 2)
    if not (isinstance(value, str) and value):
        return value
    if value.isdecimal():
        return str(_near(int(value[:9]), chance))
    place = chance.randrange(len(value))
    for alike in ("aeiou", "bdfgklmnprst", "AEIOU", "BDFGKLMNPRST", "123456789"):
        if value[place] in alike:
            return value[:place] + chance.choice(alike) + value[place + 1 :]
    return value
