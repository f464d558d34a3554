"""Formats 1 and 2 stored a student's notes as English text. This finds what they were made from."""

import gettext
import re
from functools import cache

from grading.harness.language import GRADER_LOCALE, translatable


def as_sentence(text: str) -> str:
    for pattern, template in _patterns():
        if match := pattern.fullmatch(text):
            return translatable(template, **match.groupdict())
    return text


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    """For the grader's messages, those with the most text of their own first."""
    # gettext has no public way to list them.
    keys = getattr(gettext.translation("grader", GRADER_LOCALE, ["de"]), "_catalog", {})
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
