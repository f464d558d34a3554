"""The one way to tell whether something is out of date: by the digest of what it was made from."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import cattrs

from .files import digest, is_litter, short_digest, write_atomically

Value = TypeVar("Value")
_GRADER = Path(__file__).parents[1]


def stamp(*sources: object) -> str:
    """Of plain values, and of what lies at each path. The grader's own code always counts."""
    return short_digest(_grader(), [_content(s) if isinstance(s, Path) else s for s in sources])


def recall(note: Path, stamp: str, kind: type[Value]) -> Value | None:
    """What was remembered there. None if that was under another stamp, or is damaged."""
    with suppress(OSError, ValueError, KeyError, TypeError, cattrs.BaseValidationError):
        return cattrs.structure(json.loads(note.read_bytes())[stamp], kind)
    return None


def remember(note: Path, stamp: str, value: Any) -> None:
    content = json.dumps({stamp: cattrs.unstructure(value)}, separators=(",", ":"))
    write_atomically(note, content.encode(), durable=False)


def files_in(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    for each in sorted(place.iterdir()) if place.is_dir() else ():
        yield from () if is_litter(each.name) else files_in(each)


def _content(place: Path) -> list[tuple[str, str]]:
    return [(path.name, digest(path.read_bytes())) for path in files_in(place)]


@cache
def _grader() -> str:
    parts = (each for each in sorted(_GRADER.iterdir()) if each.name != "bundled")
    return short_digest(*(_content(each) for each in parts if not is_litter(each.name)))
