"""Keeps an assignment's lessons in the output folder, since nbgrader takes seconds to make them."""

import json
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import cattrs

from grading import authoring
from grading.files import short_digest, write_atomically

from .fingerprint import of_file
from .lesson import Lesson
from .store import Store


class LessonCache:
    def __init__(self, store: Store, tests: str) -> None:
        """`tests` is the assignment's fingerprint, which covers the sources and the language."""
        method = map(of_file, sorted(Path(authoring.__file__).parent.glob("*.py")))
        self._stamp = short_digest(tests, *method, version("nbgrader"), version("jupytext"))
        self._path = store.results.with_name("lessons.json")

    def read(self) -> list[Lesson] | None:
        with suppress(OSError, ValueError, KeyError, TypeError, cattrs.BaseValidationError):
            return cattrs.structure(json.loads(self._path.read_bytes())[self._stamp], list[Lesson])
        return None

    def write(self, lessons: list[Lesson]) -> None:
        content = json.dumps({self._stamp: cattrs.unstructure(lessons)})
        write_atomically(self._path, content.encode(), durable=False)
