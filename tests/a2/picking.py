"""The rules for picked words, which steps 4 and 5 share."""

import re
from collections import Counter
from itertools import accumulate
from math import comb

# Where words run out, a call must end in a ValueError. Its message is the answer.
_CATCH = """
try:
    result = {function}(*arguments)
    outcome = "returned", repr(list(result) if hasattr(result, "__next__") else result)
except ValueError as error:
    outcome = "raised", str(error)
outcome
"""


def expect_no_word_twice(answer, picked, drawing=""):
    for word, times in Counter(picked).items():
        if times > 1:
            raise answer.wrong(
                f"used {word!r} {times} times: {picked}",
                drawing=drawing,
                rule="No word is used twice, even if the list holds it twice.",
                advice="Can a word that you have picked come up again? What about its copies?",
            )


def expect_every_word_everywhere(answers, results, words):
    """Random enough means that each of k fitting words has at least a 1 in 2k chance at each place.

    The chance that such an answer shows one of them too seldom is at most 1e-8 for each place.
    """
    for place, seen in enumerate(zip(*results, strict=True)):
        fitting = [word for word in words if len(word) == len(seen[0])]
        fewest = _fewest_picks(len(seen), len(fitting))
        if not fewest:
            raise ValueError(f"{len(seen)} calls are too few to judge {len(fitting)} words.")
        word = min(fitting, key=seen.count)
        if (times := seen.count(word)) >= fewest:
            continue
        happened = f"picked {word!r} as word {place} in only {times} of {len(seen)} calls."
        if not times:
            happened = (
                f"never picked {word!r} as word {place} in {len(seen)} calls, "
                f"only {sorted(set(seen))}."
            )
        raise answers[0].wrong(
            happened,
            rule="Each of k words of the right length has at least a 1 in 2k chance at each place.",
            advice="Do you pick at random among all of them, the first and the last too?\n"
            "Do not call random.seed yourself: it makes the choices repeat.",
        )


def _fewest_picks(calls, k):
    """A valid answer picks any of its k words less often than this with chance 1e-8 at most."""
    p = 1 / (2 * k)
    chances = (comb(calls, n) * p**n * (1 - p) ** (calls - n) for n in range(calls + 1))
    return next(n for n, chance in enumerate(accumulate(chances)) if k * chance > 1e-8)


def expect_refusal(student, function, *arguments, length):
    shown = f"{function}({', '.join(map(repr, arguments))}), which must raise a ValueError,"
    answer = student.run(_CATCH.format(function=function), shown=shown, arguments=arguments)
    ending, text = answer.expect(tuple[str, str], "a ValueError")
    if ending == "returned":
        raise answer.wrong(
            f"returned {text[:200]}",
            rule="If there are too few different words of some length, raise a ValueError.",
            advice=f"Count the different words of {length} letters. "
            "`raise` ends a call with an error;\n`print` and `return` do not.",
        )
    if str(length) not in re.findall(r"\d+", text):
        raise answer.wrong(
            f"raised one that says {text[:200]!r}",
            rule="The message names the length that has too few words, in digits.",
            advice=f"Here it is {length}. Check for that yourself, and write a message that helps.",
        )
