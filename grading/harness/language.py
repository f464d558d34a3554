"""What students read, in their language. docs/languages.md says how to write such a message.

The language is kept in the environment, so that it reaches every process that we start.
"""

import gettext
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from .errors import UserError

VARIABLE = "CELLTOWER_LANGUAGE"
ENGLISH = "en"
GRADER_LOCALE = Path(__file__).with_name("locale")
COURSE_LOCALE = "assignments/locale"
PUBLISHED_LANGUAGE = f"{COURSE_LOCALE}/default.txt"  # also in a course that is not in English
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


class Sentence(str):
    """English for now. It keeps what it was made from, so that it can be translated later."""

    template: str
    blanks: dict[str, str]
    stored: dict[str, str]  # by language, as it read when it was stored


def translatable(template: str, /, **blanks: object) -> Sentence:
    """For a table that `tr` is given later, or a sentence that is stored and then `spoken`."""
    sentence = Sentence(template.format(**blanks) if blanks else template)
    sentence.template, sentence.stored = template, {}
    sentence.blanks = {name: str(value) for name, value in blanks.items()}
    return sentence


def spoken(sentence: str) -> str:
    """In the current language. If the catalogue has dropped it since, as it was stored."""
    if not isinstance(sentence, Sentence):
        return sentence
    translated = tr(sentence.template, **sentence.blanks)
    return sentence.stored.get(current(), sentence) if str(translated) == sentence else translated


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
    return path.read_text(encoding="utf-8-sig").strip().lower() if path.is_file() else ENGLISH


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
