"""The slips that the values at a crash can show, for one of the rules in rules.py.

To add one, write a function in names.py, kinds.py, positions.py or loops.py.
It gets the scene, and returns advice if it recognises its slip there. The first that does is used.
"""

import re
from collections.abc import Callable

from .scene import Scene

Recogniser = Callable[[Scene], str | None]
_TABLE: list[tuple[str, str, Recogniser]] = []


def slip(errors: str, message: str = "") -> Callable[[Recogniser], Recogniser]:
    """Both are patterns: for the whole name of the error, and for a part of its message."""

    def enter(recognise: Recogniser) -> Recogniser:
        _TABLE.append((errors, message, recognise))
        return recognise

    return enter


def name_the_slip(scene: Scene) -> str:
    for errors, message, recognise in _TABLE:
        is_candidate = re.fullmatch(errors, scene.error) and re.search(message, scene.message)
        if is_candidate and (advice := recognise(scene)):
            return advice
    return ""
