"""A line that cannot do what it was meant to, and the advice on it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    line: int
    advice: str
    surprises: bool = False
