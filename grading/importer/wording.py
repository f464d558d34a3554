"""Tells the values that a model solution prints from the words around them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_

from grading.harness.values import Value, is_number, tokens_in

from .observing import Seen


@dataclass
class Wording:
    """The values are what changes from case to case. With one case, each line's last is."""

    cases: Sequence[Seen]
    texts: Sequence[str]  # all that stand in the solution

    def __post_init__(self) -> None:
        outputs = [tokens_in(each.printed) for each in self.cases]
        self._is_alone = len({each.printed for each in self.cases}) < 2
        self._always = reduce(and_, map(Counter, outputs))
        own = {token for text in self.texts for token in tokens_in(text) if token.isalpha()}
        # Of the words that always come together, the longest stands for all.
        together = defaultdict(list)
        for word in sorted(own, key=lambda each: (-len(each), each)):
            together[tuple(each.count(word) for each in outputs)].append(word)
        changing = {counts: words for counts, words in together.items() if len(set(counts)) > 1}
        self.words = sorted(words[0] for counts, words in changing.items() if 0 in counts)
        self._needless = {word for words in changing.values() for word in words[1:]}
        self._needless |= {words[0] for counts, words in changing.items() if 0 not in counts}

    def labels(self) -> list[str]:
        """The words that always stand around the values, if there are several values."""
        words = (
            each.casefold() for each in tokens_in(self.cases[0].printed) if each in self._always
        )
        has_several = any(self.values(case)[1:] for case in self.cases)
        return [
            each for each in dict.fromkeys(words) if each.isalpha() and each[3:] and has_several
        ]

    def values(self, case: Seen) -> list[Value]:
        lines = [tokens_in(line) for line in case.printed.splitlines()]
        if self._is_alone:
            numbers = [[token for token in line if is_number(token)][-1:] for line in lines]
            tokens = [token for line in (numbers if any(numbers) else lines) for token in line]
        else:
            constant, tokens = Counter(self._always), []
            for token in (token for line in lines for token in line):
                tokens += [token] * (constant[token] <= 0 and token not in self._needless)
                constant[token] -= 1
        is_a_picture = all(len(line) < 2 and not re.search(r"\w", "".join(line)) for line in lines)
        if is_a_picture:
            return [token for line in lines for token in line]
        echoes = Counter(self._echoes(case))
        kept = []
        for token in (each for each in tokens if re.search(r"\w", each)):
            kept += [_value(token)] * (echoes[_value(token)] <= 0)
            echoes[_value(token)] -= 1
        return kept

    def harmless(self, case: Seen) -> list[Value]:
        """The other numbers that the solution prints."""
        numbers = dict.fromkeys(map(_value, filter(is_number, tokens_in(case.printed))))
        return [each for each in numbers if each not in [*self.values(case), *_given(case)]]

    def _echoes(self, case: Seen) -> list[Value]:
        """A number that is given and always printed again is wording too, unless it is all."""
        printed = [[*map(_value, tokens_in(each.printed))] for each in self.cases]
        places = range(min(len(_given(each)) for each in self.cases) * (not self._is_alone))
        pairs = list(zip(self.cases, printed, strict=True))
        echoed = [n for n in places if all(_given(each)[n] in tokens for each, tokens in pairs)]
        has_more = any(
            Counter(tokens) - Counter(map(_value, self._always.elements())) - Counter(_given(each))
            for each, tokens in pairs
        )
        return [_given(case)[n] for n in echoed if has_more]


def _given(case: Seen) -> list[Value]:
    given = " ".join([case.example.code, *case.example.typed])
    return [_value(token) for token in tokens_in(given) if is_number(token)]


def _value(token: str) -> Value:
    return (
        (int(token) if token.lstrip("-").isdigit() else float(token)) if is_number(token) else token
    )
