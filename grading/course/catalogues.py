"""The two catalogues, the grader's and the course's: their messages, and what they lack."""

import ast
import io
import re
import unicodedata
from collections.abc import Iterator
from contextlib import redirect_stderr
from dataclasses import dataclass
from pathlib import Path

from babel.messages import Catalog, Message, mofile, pofile
from babel.messages.extract import extract_from_file

from grading.harness.course import MANIFEST, Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import COURSE_LOCALE
from grading.harness.notebooks.cells import UNANSWERED
from grading.harness.suite import is_test_file
from grading.harness.syntax import is_test
from grading.harness.text import read_text

from .hidden import visible_files
from .notebooks import released_notebooks
from .prose import translated_code, translated_notebook
from .stubs import stub

Found = Iterator[tuple[Path, str | tuple[str, ...]]]  # English texts, or singulars with plurals
_FOLDERS = {"grader": "grading/harness/locale", "course": COURSE_LOCALE}
_KEYWORDS = {"tr": (1,), "translatable": (1,), "tr_count": (1, 2)}
_BLANK = re.compile(r"\{[^{}\s]+\}")


class _Timeless(Catalog):
    """Without dates or Babel's version, so that every machine compiles the same bytes."""

    @property  # type: ignore[misc]
    def mime_headers(self) -> list[tuple[str, str]]:
        return [("Content-Type", "text/plain; charset=utf-8"), ("Plural-Forms", self.plural_forms)]


@dataclass(frozen=True)
class Catalogue:
    course: Course
    domain: str  # "grader" or "course"
    language: str

    @property
    def source(self) -> Path:
        folder = self.course.root / _FOLDERS[self.domain]
        return folder / self.language / "LC_MESSAGES" / f"{self.domain}.po"

    def read(self) -> Catalog:
        if not self.source.is_file():
            return Catalog(self.language, self.domain, "", self.course.root.name, fuzzy=False)
        text = unicodedata.normalize("NFC", read_text(self.source))
        try:
            return pofile.read_po(io.StringIO(text), abort_invalid=True)
        except (pofile.PoFileError, ValueError) as error:
            raise UserError(f"Please correct {self.source}: {error}.") from None

    def compiled(self) -> bytes:
        """What gettext reads. A message that has a problem stays English."""
        catalog = _Timeless(self.language)
        for message in self.read():
            if message.id and not _problem(message):
                catalog[message.id] = message
        mofile.write_mo(content := io.BytesIO(), catalog)
        return content.getvalue()

    def updated(self) -> Catalog:
        """With today's messages. One whose English has changed is marked as fuzzy."""
        template = Catalog()
        find = _course_messages if self.domain == "course" else _grader_messages
        for path, key in find(self.course):
            template.add(key, locations=[(path.relative_to(self.course.root).as_posix(), 0)])
        catalog = self.read()
        catalog.update(template, update_creation_date=False)
        return catalog

    def write(self, catalog: Catalog) -> None:
        self.source.parent.mkdir(parents=True, exist_ok=True)
        with self.source.open("wb") as file:
            pofile.write_po(file, catalog, width=100, ignore_obsolete=True, include_lineno=False)


def catalogues(course: Course, language: str | None = None) -> list[Catalogue]:
    """Those that exist, or those for one language. The grader's, only in a clone of the project."""
    domains = ["grader", "course"] if (course.root / "grading/harness").is_dir() else ["course"]
    if language:
        return [Catalogue(course, domain, language) for domain in domains]
    return [
        Catalogue(course, domain, path.parts[-3])
        for domain in domains
        for path in sorted(course.root.glob(f"{_FOLDERS[domain]}/*/LC_MESSAGES/{domain}.po"))
    ]


def problems(catalog: Catalog) -> list[str]:
    found = ((message, _problem(message)) for message in catalog if message.id)
    return [f"{message.id!r:.70} {problem}" for message, problem in found if problem]


def _problem(message: Message) -> str:
    english, ours = (
        t if isinstance(t, list | tuple) else [t] for t in (message.id, message.string)
    )
    if not all(ours):
        return "has no translation."
    if message.fuzzy:
        return "has changed since it was translated."
    may_lack = {"{count}"} if message.pluralizable else set()
    blanks = [set(_BLANK.findall(text or "")) - may_lack for text in (english[-1], *ours)]
    is_alike = all(each == blanks[0] for each in blanks)
    return "" if is_alike else "has other blanks in its translation."


def _grader_messages(course: Course) -> Found:
    folder = course.root / "grading"
    yield from _marked(sorted(folder.rglob("*.py")))
    yield from _marked(sorted(folder.glob("*/*/*.html")), "jinja2.ext:babel_extract")


def _course_messages(course: Course) -> Found:
    """An assignment is translated if it has a sheet in another language."""
    yield from _marked(sorted((course.root / "assignments" / "toolkit").glob("*.py")))
    for assignment in course.assignments():
        if any(assignment.folder.glob("README.*.md")):
            yield from _marked(sorted(assignment.tests.rglob("*.py")))
            yield from _titles(assignment)
            yield from _prose(assignment)


def _marked(paths: list[Path], method: str = "python") -> Found:
    for path in paths:
        with redirect_stderr(io.StringIO()):  # Babel warns of an f-string even as a blank's value
            found = extract_from_file(method, path, _KEYWORDS)
        yield from ((path, key) for _, key, _, _ in found)


def _titles(assignment: Assignment) -> Found:
    titles = [assignment.title, *(s.title for s in assignment.steps if s.title_de == s.title)]
    yield from ((assignment.folder / MANIFEST, title) for title in titles)
    visible = visible_files(assignment)
    for path in sorted(p for p in assignment.tests.glob("*.py") if is_test_file(p.name)):
        for test in filter(is_test, ast.walk(ast.parse(visible.get(path, read_text(path))))):
            first_line = (ast.get_docstring(test) or "").splitlines()[:1]
            yield from ((path, title) for title in first_line)


def _prose(assignment: Assignment) -> Found:
    """From what students get, so that no solution and no hidden test is in the catalogue."""
    found: list[str] = []

    def collect(text: str) -> str:
        found.append(text)
        return text

    translated_code(stub(assignment), collect)
    yield from ((assignment.root / assignment.file, text) for text in found)
    for path, notebook in released_notebooks(assignment).items():
        found.clear()
        translated_notebook(notebook, collect)
        yield from ((path, text) for text in found if text != UNANSWERED)
