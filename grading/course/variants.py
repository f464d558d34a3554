"""More inputs that look like some examples. What all the examples share, a variant keeps."""

import ast
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import permutations, product
from typing import Any

Place = tuple[object, ...]  # of a value: its argument, and the way into that
_TRIES = 3000
_SEQUENCES = (list, tuple)


@dataclass(frozen=True)
class Example:
    code: str  # as a student reads it, and as it runs. Empty for the whole program.
    typed: tuple[str, ...] = ()
    expected: str = field(default="", compare=False)  # what the reference returns
    is_variant: bool = field(default=False, compare=False)

    @property
    def size(self) -> int:
        return len(self.code) + sum(len(line) + 2 for line in self.typed)


class Inliner(ast.NodeTransformer):
    """Puts values in the place of their names, so that an example can stand alone."""

    def __init__(self, known: dict[str, ast.expr]) -> None:
        self._known = known

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return deepcopy(self._known.get(node.id, node)) if isinstance(node.ctx, ast.Load) else node


def _flat(rows: Any) -> list[Any]:
    return [item for row in rows for item in (row if isinstance(row, _SEQUENCES) else [row])]


def _all_differ(items: Any) -> bool:
    return not isinstance(items, str) and len(set(map(repr, items))) == len(items)


def _is_sorted(items: Any) -> bool:
    return not isinstance(items, str) and list(items) == sorted(items)


def _is_a_count(count: Any, items: Any) -> bool:
    return bool(count <= len(items))


def _is_an_index(index: Any, items: Any) -> bool:
    return bool(index < len(items))


_RULES: list[Callable[[Any], bool]] = [
    lambda number: number > 0,
    lambda number: number >= 0,
    lambda year: 1900 < year < 2100,
    lambda number: number == int(number),
    lambda items: len(items) > 0,
    *(str.islower, str.isupper, str.istitle, str.isalnum),
    _all_differ,
    _is_sorted,
    lambda items: list(items) == sorted(items, reverse=True) and not isinstance(items, str),
    lambda rows: len(set(map(len, rows))) <= 1,
    lambda rows: isinstance(rows[0], list) and len(rows) == len(rows[0]),
    lambda rows: _all_differ([row[0] for row in rows if isinstance(row, _SEQUENCES)]),
    lambda rows: _all_differ([row[-1] for row in rows if isinstance(row, _SEQUENCES)]),
    lambda rows: _all_differ([sorted(row) for row in rows if isinstance(row, _SEQUENCES)]),
    lambda rows: _all_differ(_flat(rows)),
    lambda rows: set(_flat(rows)) == set(range(len(set(_flat(rows))))),
    lambda rows: all(node in rows[other] for node, row in enumerate(rows) for other in row),
]
_RELATIONS: list[Callable[[Any, Any], bool]] = [
    lambda one, other: one + 0 <= other,
    _is_a_count,
    _is_an_index,
    lambda item, items: item in (items if isinstance(items, str) else _flat(items)),
    lambda one, other: len(one) == len(other),
]


def _holds(rule: Callable[..., bool], *values: object) -> bool:
    with suppress(TypeError, ValueError, LookupError, OverflowError):
        return rule(*values)
    return False


class _Parts:
    """An example, with its values apart."""

    def __init__(self, example: Example) -> None:
        self._tree, self._glue = ast.parse(example.code), "; " if "; " in example.code else "\n"
        self._nodes: list[tuple[Any, Any]] = []  # what holds each value
        self.values: dict[Place, Any] = {}
        for node in ast.walk(self._tree):
            holders: list[Any] = [(vars(node), "value")] if isinstance(node, ast.Assign) else []
            if isinstance(node, ast.Call):
                holders = [(node.args, n) for n in range(len(node.args))]
                holders += [(vars(each), "value") for each in node.keywords]
            for holder, key in holders:
                with suppress(ValueError, TypeError):
                    name = ast.unparse(getattr(node, "func", ast.Name("")))
                    self.values[name, len(self.values)] = ast.literal_eval(holder[key])
                    self._nodes.append((holder, key))
        for number, line in enumerate(example.typed):
            is_number = re.fullmatch(r"-?(0|[1-9]\d{,15})(\.\d+)?", line)
            self.values["typed", number] = ast.literal_eval(line) if is_number else line

    def example(self, changes: dict[Place, Any]) -> Example:
        values = list((self.values | changes).values())
        for (holder, key), value in zip(self._nodes, values, strict=False):
            holder[key] = ast.Name(_spelled(value))
        typed = tuple(map(str, values[len(self._nodes) :]))
        return Example(self._glue.join(map(ast.unparse, self._tree.body)), typed, is_variant=True)

    def facts(self) -> Iterator[tuple[Place, bool]]:
        """Each rule at each place, and whether it holds."""
        for place, value in _within(self.values.items()):
            yield from (((place, rule), _holds(rule, value)) for rule in _RULES)
        arguments = [item for item in self.values.items() if item[0][0] != "typed"]
        for (place, one), (other_place, other) in permutations(arguments[:5], 2):
            for rule in _RELATIONS if place[0] == other_place[0] else ():
                yield (place, other_place, rule), _holds(rule, one, other)


def _spelled(value: Any) -> str:
    """A set has no order that lasts until tomorrow."""
    is_set = isinstance(value, set) and value
    return f"{{{repr(sorted(value, key=repr))[1:-1]}}}" if is_set else repr(value)


def _is_record(place: Place, value: Any) -> bool:
    """Its items each mean something else, as in ("May", "15")."""
    is_pair = type(value) is tuple and (len(value) == 2 or len(place) > 2)
    is_pair &= not (is_pair and value and type(value[0]) is tuple and str in map(type, value[0]))
    return is_pair or len({int if type(each) is float else type(each) for each in value}) > 1


def _items(place: Place, value: Any) -> list[tuple[Place, Any]]:
    if isinstance(value, dict):
        return [((*place, "item"), item) for item in value.items()]
    if not isinstance(value, (*_SEQUENCES, set)):
        return []
    items = sorted(value, key=repr) if isinstance(value, set) else value
    return [((*place, n if _is_record(place, value) else "item"), it) for n, it in enumerate(items)]


def _within(values: Iterable[tuple[Place, Any]]) -> Iterator[tuple[Place, Any]]:
    for place, value in values:
        yield place, value
        yield from _within(_items(place, value))


class Variants:
    def __init__(self, originals: Sequence[Example], constants: Sequence[object] = ()) -> None:
        """`constants` are those of the solution, at which its behaviour may change."""
        self._chance, self._originals, self._constants = random.Random(0), originals, constants
        parts = list(map(_Parts, originals))
        facts = [fact for each in parts for fact in each.facts()]
        self._usual = {rule for rule, _ in facts} - {rule for rule, holds in facts if not holds}
        self._seen: dict[Place, list[Any]] = defaultdict(list)
        for place, value in _within(item for each in parts for item in each.values.items()):
            self._seen[place].append(value)

    def found(self, count: int, longest: int) -> list[Example]:
        """None has more than `longest` characters. They come from shortening, if need be."""
        parents, found = list(self._originals), dict[Example, None]()
        for _ in range(_TRIES):
            is_near = self._chance.random() < 0.3
            parent = self._chance.choice(self._originals if is_near else parents)
            parts, is_long = _Parts(parent), parent.size > longest
            if len(found) >= count:
                break
            if not parts.values:
                continue
            place = self._chance.choice(list(parts.values))
            beside = [value for _, value in _within(parts.values.items())]
            new = self._varied(place, parts.values[place], beside, is_long)
            variant = parts.example({place: new})
            if variant in found or variant in self._originals:
                continue
            if is_long and longest < variant.size < parent.size:
                parents.append(variant)
            elif variant.size <= longest and self._is_usual(variant):
                found[variant] = None
                parents.append(variant)
        return list(found)

    def edges(self) -> list[Example]:
        """With a collection empty, or a count of its items 0. These are unlike the examples."""
        found: dict[tuple[Place, type], Example] = {}
        for parts in map(_Parts, self._originals):
            for place, value in parts.values.items():
                is_count = any((place, other, _is_a_count) in self._usual for other in parts.values)
                if is_count or (type(value) in _SEQUENCES and not _is_record(place, value)):
                    found.setdefault((place, type(value)), parts.example({place: type(value)()}))
        keeps = (e for e in found.values() if self._is_usual(e, only=[_is_a_count, _is_an_index]))
        return [each for each in dict.fromkeys(keeps) if each not in self._originals]

    def beside(self, limits: Sequence[float]) -> list[Example]:
        """With one number at one of the limits that the solution compares with, or next to it."""
        parts, found = _Parts(self._originals[0]), []
        for step, limit, (place, value) in product((0, -1, 1), limits, parts.values.items()):
            if type(value) in (int, float):
                low, high = self._range(place, value)
                if low <= limit <= high:
                    found.append(parts.example({place: type(value)(limit + step)}))
        return [e for e in dict.fromkeys(found) if self._is_usual(e) and e not in self._originals]

    def other_lengths(self) -> list[Example]:
        """With one typed line left out, or typed twice, if the examples differ in length."""
        runs = [each.typed for each in self._originals]
        found = [
            Example("", run[: at + more] + run[at + 1 - more :], is_variant=True)
            for run in runs
            for at, more in product(range(len(run)), (0, 1))
        ]
        return [each for each in found if each.typed not in runs and len({*map(len, runs)}) > 1]

    def backwards(self, example: Example) -> Example:
        """With its items, or its words, in the other order. Numbers that are always sorted stay."""
        parts, changes = _Parts(example), {}
        for place, value in parts.values.items():
            is_numbers = all(type(each) in (int, float) for _, each in _items(place, value))
            if not (is_numbers and (place, _is_sorted) in self._usual):
                changes[place] = _reversed(place, value)
        return parts.example(changes)

    def _range(self, place: Place, value: float) -> tuple[float, float]:
        """The reference may take long on numbers far beyond those that it was given."""
        seen = [n for n in self._seen[place] if type(n) in (int, float)] or [value]
        return min(*seen, 0) * 2 - 3, max(*seen, 0) * 2 + 10

    def _is_usual(self, variant: Example, only: Sequence[object] = ()) -> bool:
        broken = (fact for fact, holds in _Parts(variant).facts() if not holds)
        return not any(fact in self._usual and (not only or fact[-1] in only) for fact in broken)

    def _varied(self, place: Place, value: Any, beside: list[Any], is_long: bool) -> Any:
        chance = self._chance
        if isinstance(value, bool):
            return not value
        near = [each for each in beside if type(each) is type(value)]
        if isinstance(value, str):
            return value[: chance.randint(6, 12)] if is_long else self._text(place, value, near)
        if isinstance(value, int | float):
            return self._number(place, value, near)
        if not (pairs := _items(place, value)):
            return value
        items, at, luck = [item for _, item in pairs], chance.randrange(len(pairs)), chance.random()
        if not isinstance(value, dict) and _is_record(place, value) or (luck < 0.4 and not is_long):
            items[at] = self._varied(*pairs[at], beside, is_long)
        elif is_long:
            items = [_cut(each) for each in items[: chance.randint(2, 6)]]
        elif luck < 0.65:
            new = items[at] if luck < 0.48 else self._varied(*pairs[at], beside, is_long)
            items.insert(chance.randint(0, len(items)), new)
        elif luck < 0.85:
            del items[at]
        elif luck < 0.92 or not _flat(items):
            chance.shuffle(items)
        else:
            one, other = chance.choice(leaves := _flat(items)), chance.choice(leaves)
            return _exchanged(value, one, other)
        if (place, _is_sorted) in self._usual and len(pairs) > 2:
            with suppress(TypeError):
                items.sort()
        return type(value)(items)

    def _number(self, place: Place, value: float, beside: list[Any]) -> float:
        chance, (low, high) = self._chance, self._range(place, value)
        seen = {n for n in self._seen[place] if type(n) in (int, float)}
        if len(seen) > 1 and float in map(type, seen):  # a measure, such as a height
            margin, places = (max(seen) - min(seen)) / 4, max(map(_decimals, seen))
            measure = chance.uniform(min(seen) - margin, max(seen) + margin)
            return type(value)(round(measure, places))
        edges = [n for n in self._constants if type(n) in (int, float)]
        new = chance.choice(
            [
                value + chance.choice((-3, -2, -1, 1, 2, 3)),
                chance.uniform(low, high),
                chance.uniform(low, high) / 10,
                chance.choice(beside) + chance.choice((-1, 0, 0, 1)),
                chance.choice([*edges, value]) + chance.choice((-1, 0, 0, 1)),  # type: ignore[operator]
            ]
        )
        new = min(max(new, low), high)
        return round(new) if isinstance(value, int) else round(float(new), 1)

    def _text(self, place: Place, value: str, beside: list[str]) -> str:
        chance, seen = self._chance, [text for text in self._seen[place] if isinstance(text, str)]
        known = [text for text in self._constants if isinstance(text, str)]
        alike = [each for each in [*seen, *beside] if each.isdecimal() == value.isdecimal()]
        is_choice = all(text in known or len(text) < 2 for text in seen) or len(place) > 3
        if value.isdecimal() and chance.random() < 0.3:
            return str(abs(int(value[:9]) + chance.choice((-2, -1, 1, 2))))
        if is_choice or value.isdecimal() or not value or chance.random() < 0.15:
            return chance.choice(alike if value.isdecimal() or len(place) < 4 else seen or [value])
        parts = value.split(" ") if " " in value and chance.random() < 0.6 else list(value)
        glue = " " if len(parts) < len(value) else ""
        at, luck = chance.randrange(len(parts)), chance.random()
        if not glue and not parts[at].isalnum():
            return value
        if luck < 0.3:
            parts.insert(chance.randint(1, len(parts)), parts[at])
        elif luck < 0.5:
            del parts[at]
        elif glue:
            chance.shuffle(parts)
        else:
            kin = ("aeiou", "bdfgklmnprst", "AEIOU", "BDFGKLMNPRST", "123456789", parts[at])
            parts[at] = chance.choice(next(each for each in kin if parts[at] in each))
        return glue.join(parts)


def _decimals(number: float) -> int:
    return len(repr(number).partition(".")[2])


def _reversed(place: Place, value: Any) -> Any:
    if isinstance(value, str):
        return " ".join(value.split(" ")[::-1])
    if isinstance(value, dict):
        return dict(reversed(value.items()))
    return value[::-1] if isinstance(value, _SEQUENCES) and not _is_record(place, value) else value


def _cut(value: Any) -> Any:
    return value[:6] if isinstance(value, (str, *_SEQUENCES)) else value


def _exchanged(value: Any, one: Any, other: Any) -> Any:
    if isinstance(value, _SEQUENCES):
        return type(value)(_exchanged(each, one, other) for each in value)
    return one if value == other else other if value == one else value
