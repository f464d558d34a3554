"""What worker/tracing.py saw. It comes from the student's process, so it is checked first."""

from dataclasses import dataclass
from typing import NamedTuple

from ..outcome import Outcome
from ..shapes import fits

_KINDS = ("call", "line", "return", "yield", "error")
_FRAME = tuple[str, list[int], int, int]
_STEP = tuple[int, str, int, int, list[int], list[int], str, str]
_SEEN = tuple[str, int, list[tuple[str, str]], list[_FRAME], list[_STEP]]


class Frame(NamedTuple):
    """One call of one of the student's functions."""

    function: str
    arguments: list[int]  # positions in Recording.variables
    caller: int  # a position in Recording.frames, or -1 for the test
    called_at: int  # the caller's line


class Moment(NamedTuple):
    number: int  # from 1, counting also the steps that are left out
    kind: str
    line: int
    frame: int
    own: list[int]  # positions in Recording.variables
    top_level: list[int]
    value: str  # the result or the error
    printed: str  # since the step before


@dataclass(frozen=True)
class Recording:
    ending: str  # "finished", "stopped", "too deep", or stopped with its last calls "stepped over"
    error: str  # that ended the call
    total: int  # of all steps
    variables: list[list[str]]  # each a name and a value
    frames: list[Frame]
    steps: list[Moment]


def read_recording(outcome: Outcome) -> Recording | None:
    """None if there are no steps, or if they make no sense."""
    if not fits(outcome.seen, _SEEN):
        return None
    ending, total, variables, frames, steps = outcome.seen
    frames, steps = list(map(Frame._make, frames)), list(map(Moment._make, steps))
    recording = Recording(ending, outcome.error, total, variables, frames, steps)
    return recording if steps and _holds_together(recording) else None


def _holds_together(recording: Recording) -> bool:
    frames, steps = recording.frames, recording.steps
    used = [frame.arguments for frame in frames] + [step.own + step.top_level for step in steps]
    return (
        all(0 <= number < len(recording.variables) for numbers in used for number in numbers)
        and all(-1 <= frame.caller < position for position, frame in enumerate(frames))
        and all(step.kind in _KINDS and 0 <= step.frame < len(frames) for step in steps)
    )
