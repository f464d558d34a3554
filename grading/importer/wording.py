"""Tells the values that a model solution prints from the words around them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import count, product
from operator import and_

from grading.harness.values import Value, is_number, tokens_in

from .observing import Seen

Column = tuple[tuple[str, ...], int]  # the solution's words on a line, and which number there


@dataclass
class Wording:
    """The values are what changes from case to case. With one case, each line's last is."""

    cases: Sequence[Seen]
    texts: Sequence[str]  # all that stand in the solution

    def __post_init__(self) -> None:
        self._own = {token for text in self.texts for token in tokens_in(text) if token.isalpha()}
        self._is_alone = len({each.printed for each in self.cases}) < 2
        self._idle = set[Column]() if self._is_alone else self._idle_columns()
        outputs = list(map(self._tokens, self.cases))
        self._always = reduce(and_, map(Counter, outputs))
        # Of the words that always come together, the longest stands for all.
        together = defaultdict(list)
        for word in sorted(self._own, key=lambda each: (-len(each), each)):
            together[tuple(each.count(word) for each in outputs)].append(word)
        changing = {counts: words for counts, words in together.items() if len(set(counts)) > 1}
        telling = {words[0]: max(counts) for counts, words in changing.items() if 0 in counts}
        self.words = [] if self._is_in_rows(telling) else sorted(telling)
        self._needless = {word for words in changing.values() for word in words} - {*self.words}

    def labels(self) -> list[str]:
        """The words that always stand around the values, if there are several values."""
        if not any(self.values(case)[1:] for case in self.cases):
            return []
        words = (w.casefold() for w in tokens_in(self.cases[0].printed) if w in self._always)
        return [each for each in dict.fromkeys(words) if each.isalpha() and each[3:]]

    def values(self, case: Seen) -> list[Value]:
        lines = _lines(case)
        is_a_picture = all(len(line) < 2 and not re.search(r"\w", "".join(line)) for line in lines)
        if is_a_picture:
            return [token for line in lines for token in line]
        if self._is_alone:
            numbers = [[token for token in line if is_number(token)][-1:] for line in lines]
            tokens = [token for line in (numbers if any(numbers) else lines) for token in line]
        else:
            constant, tokens = Counter(self._always), []
            for token in self._tokens(case):
                tokens += [token] if constant[token] <= 0 and token not in self._needless else []
                constant[token] -= 1
        return [_value(token) for token in tokens if re.search(r"\w", token)]

    def harmless(self, case: Seen) -> list[Value]:
        """The other numbers that the solution prints."""
        numbers = dict.fromkeys(map(_value, filter(is_number, tokens_in(case.printed))))
        return [each for each in numbers if each not in [*self.values(case), *_given(case)]]

    def _placed(self, case: Seen) -> Iterator[tuple[Column | None, str]]:
        """Each token, and for a number its column."""
        for line in _lines(case):
            frame, places = tuple(each for each in line if each in self._own), count()
            yield from (((frame, next(places)) if is_number(it) else None, it) for it in line)

    def _tokens(self, case: Seen) -> list[str]:
        return [token for column, token in self._placed(case) if column not in self._idle]

    def _idle_columns(self) -> set[Column]:
        """Those that are the same in every case; or repeat what was given, unless that is all."""
        tables = [defaultdict[Column, list[Value]](list) for _ in self.cases]
        for table, case in zip(tables, self.cases, strict=True):
            for column, token in self._placed(case):
                if column:
                    table[column].append(_value(token))
        columns, given = set[Column]().union(*tables), list(map(_given, self.cases))
        constant = {c for c in columns if all(table[c] == tables[0][c] for table in tables)}
        echoes = {
            column
            for column, n in product(columns, range(max(map(len, given))))
            if all({*t[column]} <= {*g[n : n + 1]} for t, g in zip(tables, given, strict=True))
        }
        return constant | echoes if columns - constant - echoes else constant

    def _is_in_rows(self, telling: dict[str, int]) -> bool:
        """The only such word comes again and again between numbers, as in `2 x 50`."""
        lines = (line for case in self.cases for line in _lines(case) if telling.keys() & line)
        is_repeated = len(telling) == 1 and max(telling.values()) > 1
        return is_repeated and all(sum(map(is_number, line)) > 1 for line in lines)


def _lines(case: Seen) -> list[list[str]]:
    return [tokens_in(line) for line in case.printed.splitlines()]


def _given(case: Seen) -> list[Value]:
    given = " ".join([case.example.code, *case.example.typed])
    return [_value(token) for token in tokens_in(given) if is_number(token)]


def _value(token: str) -> Value:
    if not is_number(token):
        return token
    return int(token) if token.lstrip("-").isdigit() else float(token)
