"""From the share of the points that a student earned to the grade that is exported."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise

from grading.harness.errors import UserError

_NAMED = {"percent": "line:0=0,100=100", "swiss": "line:0=1,100=6"}
_NUMBER = r"\d+(?:\.\d+)?"
_FINEST = "0.01"


@dataclass(frozen=True)
class Linear:
    """Straight lines between points of (percent, grade)."""

    points: list[tuple[float, float]]
    step: Decimal

    @property
    def top(self) -> float:
        return max(grade for _, grade in self.points)

    def percent(self, grade: float) -> float:
        """The least that gives this grade, on a scale that only rises."""
        for (left, low), (right, high) in pairwise(self.points):
            if low < grade <= high:
                return round(left + (right - left) * (grade - low) / (high - low), 10)
        return 0

    def grade(self, percent: float) -> float:
        (left, low), (right, high) = next(
            pair for pair in pairwise(self.points) if percent <= pair[1][0]
        )
        exact = low + (high - low) * (percent - left) / (right - left)
        steps = (Decimal(f"{exact:.9f}") / self.step).to_integral_value(ROUND_HALF_UP)
        bottom = min(grade for _, grade in self.points)
        return (
            self.top if exact >= self.top else min(max(float(steps * self.step), bottom), self.top)
        )


@dataclass(frozen=True)
class Bands:
    """Each grade holds from its percentage upwards."""

    points: list[tuple[float, str]]

    def grade(self, percent: float) -> str:
        return [grade for start, grade in self.points if start <= percent][-1]


Scale = Linear | Bands


def percent_of(score: float, max_score: float) -> float:
    """A bonus can make up for lost points, but lifts nobody above 100."""
    return round(min(max(100 * score / max_score, 0), 100), 10) if max_score else 0


def read_scale(text: str, round_to: str | None, maximum: float) -> Scale:
    """`maximum` is what full marks are worth on the scale `points`."""
    step = round_to or ("0.1" if text == "swiss" else _FINEST)
    if not re.fullmatch(_NUMBER, step) or Decimal(step) < Decimal(_FINEST):
        raise UserError(f"--round-to must be a number from {_FINEST} up, like 0.5, not {step!r}.")
    if text == "points":
        return Linear([(0, 0), (100, maximum)], Decimal(step))
    kind, _, listing = _NAMED.get(text, text).partition(":")
    points = _points(listing)
    starts = [start for start, _ in points]
    if starts[:1] == [0] and starts[-1] <= 100 and len(set(starts)) == len(starts):
        if kind == "bands":
            return Bands(points)
        if kind == "line" and starts[1:] and all(re.fullmatch(_NUMBER, g) for _, g in points):
            if starts[-1] < 100:
                points.append((100, points[-1][1]))
            return Linear([(start, float(grade)) for start, grade in points], Decimal(step))
    raise UserError(
        f"--scale {text!r} is not a scale. Choose points, percent or swiss, or list percent=grade "
        "from 0 upwards, like line:0=1,55=4,95=6 or bands:0=F,50=C,70=B,85=A."
    )


def _points(listing: str) -> list[tuple[float, str]]:
    pairs = [re.fullmatch(rf"\s*({_NUMBER})\s*%?\s*=\s*(\S.*?)\s*", p) for p in listing.split(",")]
    return sorted((float(pair[1]), pair[2]) for pair in pairs if pair) if all(pairs) else []
