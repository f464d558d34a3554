"""Says why a recording ends, and which of its steps go round in a circle."""

import re
from dataclasses import dataclass
from itertools import pairwise

from .recording import Moment, Recording
from .words import say

_MIN_ROUNDS = 3
_MIN_REPEATING_STEPS = 100  # a few equal rounds can be chance
_PARTLY_SHOWN = re.compile(r"""\.\.\.| object>|['"].{200}""")  # long strings are cut unmarked


@dataclass(frozen=True)
class Ending:
    sentences: list[str]
    repeating: range = range(0)  # the numbers of the steps of one round


def explain_ending(recording: Recording, call: str) -> Ending:
    total = recording.total
    if recording.ending == "finished":
        key = "crashed" if recording.error else "returned"
        sentences = [say(key, call=call, step=total, error=recording.error)]
    else:
        key = "too_deep" if recording.ending == "too deep" else "stopped"
        sentences = [say(key, call=call, step=total)]
    sentences += _left_out(recording)
    if recording.ending == "finished":
        return Ending(sentences)
    if recording.ending == "stepped over":
        function = recording.frames[recording.steps[-1].frame].function
        sentences.append(say("no_calls", function=function))
    if repeating := _repeating_calls(recording):
        key = "same_call"
    elif repeating := _repeating_states(recording):
        key = "same_line" if len(repeating) == 1 else "same_state"
    else:
        return Ending(sentences)
    blanks = {"first": repeating.start, "last": repeating[-1], "again": repeating.stop}
    return Ending([*sentences, say(key, **blanks)], repeating)


def _left_out(recording: Recording) -> list[str]:
    numbers = [step.number for step in recording.steps]
    gaps = [(before, after) for before, after in pairwise(numbers) if after > before + 1]
    sentences = [say("no_middle", before=before, after=after) for before, after in gaps]
    if numbers[-1] < recording.total:
        sentences.append(say("no_end", step=numbers[-1]))
    return sentences


def _repeating_calls(recording: Recording) -> range:
    """From a call that never returns up to the same call inside it."""
    beginnings = {step.frame: step for step in recording.steps if step.kind == "call"}
    stack, frame = [], recording.steps[-1].frame
    while frame >= 0:
        if frame in beginnings:
            stack.append(beginnings[frame])
        frame = recording.frames[frame].caller
    earlier: dict[object, int] = {}
    for step in reversed(stack):
        first = earlier.setdefault(_state(step), step.number)
        if first < step.number and _is_shown_in_full(recording, [step]):
            return range(first, step.number)
    return range(0)


def _repeating_states(recording: Recording) -> range:
    """The first recorded round of the circle in which the steps end."""
    steps = recording.steps
    first_steps = [step for number, step in enumerate(steps, 1) if step.number == number]
    for part in (first_steps, steps[len(first_steps) :]):
        circle = _first_round(part)
        if _state(steps[-1]) in map(_state, circle) and _is_shown_in_full(recording, circle):
            return range(circle[0].number, circle[-1].number + 1)
    return range(0)


def _first_round(steps: list[Moment]) -> list[Moment]:
    """Empty unless the steps end by going round and round."""
    states = list(map(_state, steps))
    for length in range(1, len(steps) // _MIN_ROUNDS + 1):
        start = len(steps) - length
        while start > 0 and states[start - 1] == states[start - 1 + length]:
            start -= 1
        if len(steps) - start >= max(_MIN_ROUNDS * length, _MIN_REPEATING_STEPS):
            return steps[start : start + length]
    return []


def _state(step: Moment) -> object:
    return step.kind, step.line, *step.own, *step.top_level


def _is_shown_in_full(recording: Recording, steps: list[Moment]) -> bool:
    """Objects, and values that are cut short, can look the same while they change."""
    numbers = {number for step in steps for number in step.own + step.top_level}
    return not any(_PARTLY_SHOWN.search(recording.variables[number][1]) for number in numbers)
