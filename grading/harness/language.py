"""What students read, in their language. docs/languages.md says how to write such a message.

The language is kept in the environment, so that it reaches every process that we start.
"""

import gettext
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from .errors import UserError

VARIABLE = "CELLTOWER_LANGUAGE"
ENGLISH = "en"
GRADER_LOCALE = Path(__file__).with_name("locale")
COURSE_LOCALE = "assignments/locale"
PUBLISHED_LANGUAGE = f"{COURSE_LOCALE}/default.txt"  # in a students' repository
_course = [Path(__file__).parents[2]]  # the last one's catalogue is used


class Message(str):
    """Whole sentences. Whatever decides a mark, such as a seed, goes by `english`."""

    english: str

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def tr(template: str, /, **blanks: object) -> Message:
    """Translate, then fill in the named blanks."""
    return _filled(_catalogue(current(), _course[-1]).gettext(template), template, blanks)


def tr_count(singular: str, plural: str, count: int, /, **blanks: object) -> Message:
    """Like `tr`, for a message that depends on the blank {count}."""
    translated = _catalogue(current(), _course[-1]).ngettext(singular, plural, count)
    return _filled(translated, singular if count == 1 else plural, blanks | {"count": count})


def translatable(template: str, /, **blanks: object) -> str:
    """Stays English for now. For a table that `tr` is given later, or a sentence that is stored."""
    return template.format(**blanks) if blanks else template


def retold(sentence: str) -> str:
    """A stored sentence from `translatable`, in the current language."""
    for pattern, template in _patterns(current()):
        if match := pattern.fullmatch(sentence):
            return tr(template, **match.groupdict())
    return sentence


def current() -> str:
    return os.environ.get(VARIABLE) or ENGLISH


def available(root: Path | None = None) -> list[str]:
    folders = [GRADER_LOCALE, (root or _course[-1]) / COURSE_LOCALE]
    found = {path.parts[-3] for folder in folders for path in folder.glob("*/LC_MESSAGES/*.mo")}
    return [ENGLISH, *sorted(found)]


def known(language: str, root: Path) -> str:
    """Raises UserError unless there is a catalogue for it."""
    if (language := language.strip().lower()) not in available(root):
        raise UserError(
            f"There is no language {language!r}. Choose from: {', '.join(available(root))}."
        )
    return language


def published_language(root: Path) -> str:
    path = root / PUBLISHED_LANGUAGE
    return path.read_text(encoding="utf-8").strip() if path.is_file() else ENGLISH


@cache
def in_every_language(text: str) -> tuple[str, ...]:
    return tuple(
        _catalogue(language, _course[0]).gettext(text) for language in available(_course[0])
    )


@contextmanager
def speaking(language: str | None, root: Path | None = None) -> Iterator[None]:
    """None keeps the language. `root` is the course whose catalogue counts besides the grader's."""
    before = os.environ.get(VARIABLE)
    os.environ[VARIABLE] = language or current()
    _course.append(root or _course[-1])
    try:
        yield
    finally:
        _course.pop()
        os.environ.pop(VARIABLE)
        os.environ.update({VARIABLE: before} if before else {})


def _filled(translated: str, english: str, blanks: dict[str, object]) -> Message:
    message = Message(translated.format(**blanks) if blanks else translated)
    in_english = {name: getattr(value, "english", value) for name, value in blanks.items()}
    message.english = english.format(**in_english) if blanks else english
    return message


@cache
def _catalogue(language: str, root: Path) -> gettext.NullTranslations:
    if language == ENGLISH:
        return gettext.NullTranslations()
    catalogue = gettext.translation("grader", GRADER_LOCALE, [language], fallback=True)
    catalogue.add_fallback(
        gettext.translation("course", root / COURSE_LOCALE, [language], fallback=True)
    )
    return catalogue


@cache
def _patterns(language: str) -> list[tuple[re.Pattern[str], str]]:
    """For the grader's messages, those with the most text of their own first."""
    # gettext has no public way to list them.
    keys = getattr(_catalogue(language, _course[0]), "_catalog", {})
    found = []
    for template in (key for key in keys if key and isinstance(key, str)):
        parts = re.split(r"\{(\w+)\}", template)
        texts, blanks = parts[::2], parts[1::2]
        if len(set(blanks)) == len(blanks) and "{" not in "".join(texts):
            groups = [f"(?P<{blank}>.*?)" for blank in blanks] + [""]
            pattern = "".join(
                re.escape(text) + group for text, group in zip(texts, groups, strict=True)
            )
            found.append((len("".join(texts)), re.compile(pattern, re.DOTALL), template))
    return [(pattern, template) for _, pattern, template in sorted(found, key=lambda f: -f[0])]
