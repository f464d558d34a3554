"""Searches files for solutions and hidden tests, however they are indented or wrapped."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from grading.course.hidden import visible_files
from grading.course.markers import SOLUTION, blocks, replace_blocks
from grading.course.stubs import stub
from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.text import decode, shorten
from grading.support.files import Tree

# In characters, without spaces. Shorter text is too common to prove anything.
SHORTEST_EXCERPT = 80
SHORTEST_BLOCK = 30


class Secret(NamedTuple):
    squeezed: str
    first_line: str
    source: str


def refuse_leaks(tree: Tree, assignments: Sequence[Assignment]) -> None:
    """Raise if the files hold any of these assignments' secrets."""
    secrets = [secret for assignment in assignments for secret in _secrets(assignment)]
    for path, content in sorted(tree.items()):
        text = _squeeze(_text(content))
        for secret in secrets:
            if secret.squeezed in text:
                raise UserError(
                    f"Nothing was published: {path} holds secret text from {secret.source}, "
                    f"starting at {shorten(secret.first_line, 60)!r}. Remove or rewrite it there."
                )


def _secrets(assignment: Assignment) -> Iterator[Secret]:
    code = [assignment.reference] if assignment.file else []
    for path in [*code, *assignment.notebook_sources, *visible_files(assignment)]:
        text, source = _text(path.read_bytes()), path.relative_to(assignment.root).as_posix()
        visible = _squeeze(replace_blocks(text, lambda _: ""))
        for block in blocks(text):
            for excerpt, first_line in _excerpts(block.body):
                # Hidden tests often share their set-up with visible ones.
                if block.kind == SOLUTION or excerpt not in visible:
                    yield Secret(excerpt, first_line, source)
        if path in code and not blocks(text):
            yield from _unmarked(text, stub(assignment), source)


def _unmarked(reference: str, given: str, source: str) -> Iterator[Secret]:
    """All that the stub lacks, but for texts and tables, which the tests may well spell out."""
    known = set(map(_squeeze, given.splitlines()))
    for is_given, lines in groupby(
        reference.splitlines(), lambda line: bool(line.strip()) and _squeeze(line) in known
    ):
        for excerpt, first_line in () if is_given else _excerpts("\n".join(lines)):
            if re.search(r"\b(return|for|while|if|print)\b", first_line) and excerpt.count("(") > 1:
                yield Secret(excerpt, first_line, source)


def _excerpts(block: str) -> Iterator[tuple[str, str]]:
    """From each line on, the fewest lines that are long enough; or all of a short block."""
    lines = [line.strip() for line in block.splitlines() if _squeeze(line)]
    squeezed = [_squeeze(line) for line in lines]
    if SHORTEST_BLOCK <= len(whole := "".join(squeezed)) < SHORTEST_EXCERPT:
        yield whole, lines[0]
    for start, first_line in enumerate(lines):
        excerpt = ""
        for line in squeezed[start:]:
            excerpt += line
            if len(excerpt) >= SHORTEST_EXCERPT:
                yield excerpt, first_line
                break


def _squeeze(text: str) -> str:
    """Without spaces, remarks after code, and the marks that comment a line out or quote it."""
    text = re.sub(r"(?m)^[ \t#>]+", "", text)
    return "".join(re.sub(r"[ \t]#.*", "", text).replace("'", '"').split())


def _text(content: bytes) -> str:
    text = decode(content)
    with suppress(ValueError):
        return "\n".join(_strings(json.loads(text)))  # a notebook escapes and splits its code
    return text


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
