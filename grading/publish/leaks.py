"""Searches the files that go out for solutions and hidden tests."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from typing import Any

from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.text import decode, shorten
from grading.support.files import Tree

from .contents import CORRECTED
from .secrets import secrets_of
from .tokens import ANY, Text, with_and_without_comments


def refuse_leaks(tree: Tree, assignments: Sequence[Assignment]) -> None:
    """Raise if the files hold any of these assignments' secrets."""
    secrets = [(each, dict.fromkeys(secrets_of(each))) for each in assignments]
    for path, content in sorted(tree.items()):
        texts = [Text(each) for each in with_and_without_comments(_text(content))]
        for assignment, own in secrets:
            is_its_file = _belongs_to(assignment, path)
            # An earlier assignment's solution may well have a loop of the same shape.
            is_solution = path.startswith("solutions/") or f"solutions/{path}" in tree
            for (source, secret), text in product(own, texts):
                if is_solution and not is_its_file:
                    secret = replace(
                        secret, tokens=tuple(t.removeprefix(ANY) for t in secret.tokens)
                    )
                if (is_its_file or not secret.is_short) and text.holds(secret):
                    start = shorten(secret.first_line.replace(ANY, ""), 60)
                    raise UserError(
                        f"Nothing was published: {path} holds secret text from "
                        f"{source.relative_to(assignment.root).as_posix()}, starting at {start!r}, "
                        "perhaps under other names. Remove or rewrite it there."
                    )


def _belongs_to(assignment: Assignment, path: str) -> bool:
    folders = f"tests/{assignment.name}/", f"assignments/{assignment.name}/"
    files = assignment.file, *assignment.given
    return path.startswith(folders) or path.removesuffix(CORRECTED) in files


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
