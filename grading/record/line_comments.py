"""Comments on lines of code: as text, which the formgrader needs, and after a resubmission.

model.py:12 `for x in range(width):` Which way does x run?
earlier model.py:30 `i = i + 1` This line is no longer there.

A remark's line of that shape has one more space before it.
"""

import re
from dataclasses import replace

from grading.handins.handin import Handin
from grading.harness.text import printable, shorten

from .entries import Line

_COMMENT = re.compile(r"^(earlier )?(\S+\.py):(\d{1,7}) `([^`\n]*)` (.+)\n?", re.MULTILINE)
_LOOKALIKE = rf"(?= *{_COMMENT.pattern[1:]})"
_HEADING = re.compile(r"\s*(?:async +)?(?:def|class) +(\w+)")


def quotation(line: str) -> str:
    return shorten(" ".join(printable(line[:500]).replace("`", "'").split()), 60)


def as_text(line: Line | None, comment: str) -> str:
    if not line:
        return re.sub(f"(?m)^{_LOOKALIKE}", " ", comment)
    place = f"{line.file}:{line.number} `{line.quotation}`"
    return f"earlier {place} {comment}" if line.is_earlier else f"{place} {comment}"


def from_text(text: str) -> tuple[str, list[tuple[Line, str]]]:
    """The remark, and the line comments."""
    text = text.replace("\r\n", "\n")
    comments = [
        (Line(file, int(number), quoted, bool(earlier)), comment.strip())
        for earlier, file, number, quoted, comment in _COMMENT.findall(text)
    ]
    return trimmed(re.sub(f"(?m)^ {_LOOKALIKE}", "", _COMMENT.sub("", text))), comments


def trimmed(remark: str) -> str:
    """Without blank lines around it. The first line keeps its indentation."""
    return re.sub(r"\A\s*\n", "", remark).rstrip()


def followed(line: Line, old: Handin, new: Handin) -> Line:
    """The same line in a new hand-in, if it is surely the same. Else it is an earlier one."""
    before, after = (_scoped_lines(handin.text(line.file)) for handin in (old, new))
    quoted = [n for n, (_, text) in before.items() if quotation(text) == line.quotation]
    if quoted and not line.is_earlier:
        number = min(quoted, key=lambda each: abs(each - line.number))
        scope = before[number][0]
        twins = [[n for n in lines if lines[n] == before[number]] for lines in (before, after)]
        bodies = [
            [each for each in lines.values() if each[0] == scope] for lines in (before, after)
        ]
        if bodies[0] == bodies[1] or len(twins[0]) == len(twins[1]) == 1:
            return replace(line, number=twins[1][twins[0].index(number)])
    return replace(line, is_earlier=True)


def _scoped_lines(text: str) -> dict[int, tuple[tuple[str, ...], str]]:
    """Each with the functions and classes around it. By indentation, as it may not compile."""
    lines, around = {}, list[tuple[int, str]]()
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            indent = len(line) - len(line.lstrip())
            if not line.lstrip().startswith(("#", ")")):
                around = [each for each in around if each[0] < indent]
            if heading := _HEADING.match(line):
                around.append((indent, heading[1]))
            lines[number] = tuple(name for _, name in around), line.strip()
    return lines
