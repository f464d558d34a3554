"""What a test's own exception says: which values it compared, and with which advice."""

import re
from traceback import walk_tb
from typing import NamedTuple

_EQUALITY = re.compile(r"assert(\w*(?<!Not)(?<!NotAlmost)(?<!Count)(?<!Less)(?<!Greater)Equal|Is)")
_CONSTANT = {"assertTrue": True, "assertFalse": False, "assertIsNone": None}
_NOT_RAISED = re.compile(r"DID NOT RAISE \W*(?:class ')?(?:\w+\.)*(\w+)|^(\w+) not raised")


class Failure(NamedTuple):
    kind: str  # "condition", "not raised", "words", "left out", or "error" of any other sort
    text: str
    advice: str = ""  # the teacher's own
    sides: tuple[object, ...] = ()  # that should be equal


def failure_of(error: BaseException, compared: tuple[object, ...]) -> Failure:
    """`compared` is the last comparison that pytest has explained: a sign and two values."""
    text = re.split(r"\n *\+ +(?:where|and) ", str(error))[0]
    if not isinstance(error, AssertionError) and type(error).__name__ != "Failed":
        return Failure("error", f"{type(error).__name__}: {error}")
    if missing := _NOT_RAISED.search(text):
        return Failure("not raised", missing[1] or missing[2])
    for frame, _ in walk_tb(error.__traceback__):
        name, values = frame.f_code.co_name, frame.f_locals
        if frame.f_globals.get("__name__") == "unittest.case" and name.startswith("assert"):
            given = [values.get(each) for each in frame.f_code.co_varnames[1:3]]
            sides = tuple(given) if _EQUALITY.fullmatch(name) else ()
            sides = (given[0], _CONSTANT[name]) if name in _CONSTANT else sides
            advice = str(values.get("msg") or "")
            return Failure("words", text.removesuffix(f" : {advice}"), advice, sides)
    advice, found, rest = f"\n{text}".partition("\nassert ")
    if not found:
        return Failure("words", text.strip())
    condition = rest.partition("\n")[0]
    is_whole = not re.search(r" (and|or) |^not ", re.sub(r"'.*'", "", condition))
    sides = compared[1:] if is_whole and compared[:1] in (("==",), ("is",)) else ()
    return Failure("condition", condition, advice.strip(), sides)
