"""The rules for picked words, which steps 4 and 5 share."""

import re
from collections import Counter
from itertools import accumulate
from math import comb

from grading.harness import tr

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
                tr(
                    "{call} used {word} {times} times: {picked}",
                    call=answer.call,
                    word=repr(word),
                    times=times,
                    picked=picked,
                ),
                drawing=drawing,
                rule=tr("No word is used twice, even if the list holds it twice."),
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
        blanks = {"call": answers[0].call, "word": repr(word), "place": place, "calls": len(seen)}
        if times:
            happened = tr(
                "{call} picked {word} as word {place} in only {times} of {calls} calls.",
                times=times,
                **blanks,
            )
        else:
            happened = tr(
                "{call} never picked {word} as word {place} in {calls} calls, only {others}.",
                others=sorted(set(seen)),
                **blanks,
            )
        raise answers[0].wrong(
            happened,
            rule=tr(
                "Each of k words of the right length has at least a 1 in 2k chance at each place."
            ),
            guess=tr("The first and the last word of a length need their chance too."),
        )


def _fewest_picks(calls, k):
    """A valid answer picks any of its k words less often than this with chance 1e-8 at most."""
    p = 1 / (2 * k)
    chances = (comb(calls, n) * p**n * (1 - p) ** (calls - n) for n in range(calls + 1))
    return next(n for n, chance in enumerate(accumulate(chances)) if k * chance > 1e-8)


def expect_refusal(student, function, *arguments, length):
    call = f"{function}({', '.join(map(repr, arguments))})"
    shown = tr("{call}, which must raise a ValueError,", call=call)
    answer = student.run(_CATCH.format(function=function), shown=shown, arguments=arguments)
    ending, text = answer.expect(tuple[str, str], tr("The result must be a ValueError."))
    if ending == "returned":
        raise answer.wrong(
            tr("{call} returned {value}", call=answer.call, value=text[:200]),
            rule=tr("If there are too few different words of some length, raise a ValueError."),
            guess=tr(
                "Count the different words of {length} letters. "
                "`raise` ends a call with an error;\n"
                "`print` and `return` do not.",
                length=length,
            ),
        )
    if str(length) not in re.findall(r"\d+", text):
        raise answer.wrong(
            tr("{call} raised one that says {value}", call=answer.call, value=repr(text[:200])),
            rule=tr("The message names the length that has too few words, in digits."),
            guess=tr(
                "Here it is {length}. Check for that yourself, and write a message that helps.",
                length=length,
            ),
        )
