"""The toolkit's messages, in the language of this checkout.

It does without the grader's module of the same name, which a student's process cannot reach.
"""

import gettext
import os
from functools import cache
from pathlib import Path

_LOCALE = Path(__file__).resolve().parents[1] / "locale"


def tr(template: str, /, **blanks: object) -> str:
    """Translate, then fill in the named blanks."""
    text = _catalogue(language()).gettext(template)
    return text.format(**blanks) if blanks else text


def tr_count(singular: str, plural: str, count: int, /, **blanks: object) -> str:
    """Like `tr`, for a message that depends on the blank {count}."""
    return _catalogue(language()).ngettext(singular, plural, count).format(count=count, **blanks)


def translatable(text: str) -> str:
    """Puts a text into the catalogue. It stays English until `tr` is given it."""
    return text


def language() -> str:
    """The grader's, if it runs this; else the one that the teacher published."""
    default = _LOCALE / "default.txt"
    published = default.read_text(encoding="utf-8").strip() if default.is_file() else "en"
    return os.environ.get("CELLTOWER_LANGUAGE") or published


@cache
def _catalogue(name: str) -> gettext.NullTranslations:
    return gettext.translation("course", _LOCALE, [name], fallback=True)
