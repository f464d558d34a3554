"""Finds an answer that a teacher has written above its code, with no line such as "Answer:"."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_PARAGRAPH = re.compile(r"(?ms)^```.*?^```|^#.*?$|\S.*?(?=\n\s*\n|\n```|\Z)")
_NUMBER = re.compile(r"(?<![\w.,])\d+(?:[.,](\d+))?")


def withhold(cells: Sequence[Any], code: Sequence[ast.stmt], values: Sequence[str]) -> list[str]:
    """Take each paragraph that shows the code or a value out of its cell, and return them.

    The first one is the question. What that says, or the code spells out, is no result.
    """
    found = [(cell, text) for cell in cells for text in _PARAGRAPH.findall(cell.source)]
    prose = [(cell, text) for cell, text in found if not text.startswith("#")]
    is_asked_in_a_heading = any(text.endswith("?") for _, text in found[:1])
    question = [] if is_asked_in_a_heading else [p for p in prose[:1] if not p[1].startswith("`")]
    known = " ".join(text for _, text in question) + " ".join(map(ast.unparse, code))
    results = [value for value in values if value and not _shows(known, value)]
    lines = {_squeezed(line) for each in code for line in ast.unparse(each).splitlines()}
    lines = {line for line in lines if "(" in line and not line.startswith(("def", "print("))}
    taken = []
    for cell, text in prose[len(question) :]:
        if any(line in _squeezed(text) for line in lines) or any(_shows(text, v) for v in results):
            cell.source = cell.source.replace(text, "").strip()
            taken.append(text)
    return taken


def _shows(text: str, value: str) -> bool:
    with suppress(ValueError):
        number = abs(float(value))
        return any(
            float(each[0].replace(",", ".")) == round(number, len(each[1] or ""))
            and (each[0][1:] or number.is_integer())  # one digit says too little
            for each in _NUMBER.finditer(text)
        )
    if value.isalpha():
        return bool(re.search(rf"\b{value}\b", text))
    return _squeezed(value) in _squeezed(text)


def _squeezed(text: str) -> str:
    return "".join(text.split()).replace('"', "'")
