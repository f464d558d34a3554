"""Judges randomness by the number of different results."""

from functools import cache
from itertools import accumulate, pairwise

from grading.harness import tr

FALSE_ALARM = 1e-8  # at most, for each use of the check


@cache
def fewest_different(draws, one_in):
    """How many different results a valid answer gives, except with the chance FALSE_ALARM.

    After k different results, a valid answer repeats one with a chance of at most k / one_in.
    A fair die with `one_in` sides has just that chance, so no valid answer does worse than it.
    """
    chances = [1.0]  # that the die has shown 0, 1, 2, ... different sides
    for _ in range(draws):
        chances = [
            (same * k + one_fewer * (one_in - k + 1)) / one_in
            for k, (one_fewer, same) in enumerate(pairwise([0, *chances, 0]))
        ]
    return next(k for k, chance in enumerate(accumulate(chances)) if chance > FALSE_ALARM)


def expect_variety(answers, results, *, one_in, at_least=None, advice=""):
    """Random enough means that no result has more than a 1 in `one_in` chance.

    Without `at_least`, this asks for as many different results as it safely can.
    """
    different = len(set(results))
    if different == len(answers) and not at_least:
        return  # no bound can ask for more, and working one out is slow
    safe = fewest_different(len(answers), one_in)
    at_least = at_least or safe
    if at_least > safe:
        raise ValueError(f"Asking for more than {safe} results would fail valid answers.")
    if different < at_least:
        call, calls = answers[0].call, len(answers)
        happened = tr(
            "{call} gave only {different} different results in {calls} calls.",
            call=call,
            different=different,
            calls=calls,
        )
        if different == 1:
            happened = tr("{call} gave the same result in {calls} calls.", call=call, calls=calls)
        raise answers[0].wrong(
            happened,
            rule=tr("No result may have more than a 1 in {one_in} chance.", one_in=one_in),
            guess=advice,
        )
