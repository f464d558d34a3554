"""Code may fail only because of the Python that graded it. Then its mark is in doubt."""

import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from grading.harness.execution.watched import Surroundings
from grading.harness.scores import Check
from grading.harness.syntax import syntax_tree

Version = tuple[int, int]
_NEWER_SYNTAX = re.compile(r"(?m)^-:(\d+):.*syntax was added in Python 3\.(\d+)")
_NEWER_NAME = re.compile(r"(?m)^[^:]*:(\d+):\d*:[^:]*:3\.(\d+):(.*)")
# An overflow need not show in the result. So a number whose square overflows is a sign too.
_LARGE = re.compile(r"(?<![\d.])(?<!seed\()\d{5}|int32|[oO]verflow")
_GROWING = re.compile(r"prod\(|power\(|<<|[\w)\]][\s\\]*\*\*(?! *(2|0?\.\d+)\b)")
_RUFF = "-m ruff check --isolated --no-cache --select=E902 --output-format=concise -"
_SECONDS = 60


def doubt_failures(
    checks: Iterable[Check], texts: Mapping[str, str], parser: Version, surroundings: Surroundings
) -> None:
    """`texts` is the student's code, by where it stands. Python of version `parser` has read it."""
    if failed := [each for each in checks if each.status == "failed" and not each.doubt]:
        why = next(_reasons(texts, parser, surroundings), "")
        code, narrow = "".join(texts.values()), _lacking("gives NumPy's integers 32 bits")
        is_narrow = surroundings.word_bits < 64 and "numpy" in code
        for check in failed:
            may_overflow = is_narrow and (_GROWING.search(code) or _LARGE.search(check.message))
            check.doubt = why or (narrow if may_overflow else "")


def _reasons(
    texts: Mapping[str, str], parser: Version, surroundings: Surroundings
) -> Iterator[str]:
    for place, text in texts.items():
        parses = syntax_tree(text) is not None
        used = surroundings.version if parses else parser
        for line, minor, what in _newer_names(text) if parses else _newer_syntax(text):
            if (3, int(minor)) > used:
                yield (
                    f"{place}, line {line}, has {what}, which needs Python 3.{minor}, and was "
                    f"graded with 3.{used[1]}. Under a newer Python, `grade` gives its real mark."
                )
    yield from map(_lacking, sorted(surroundings.shortfalls))


def _lacking(shortfall: str) -> str:
    return (
        f"The code failed in the portable sandbox, which {shortfall}. "
        "On a recent Linux, `grade` gives its real mark."
    )


def _newer_syntax(text: str) -> list[tuple[str, str, str]]:
    """Ruff can read every version's."""
    said = subprocess.run(
        [sys.executable, *_RUFF.split(), "--target-version=py311"],
        input=text.encode("utf-8", "replace"),
        capture_output=True,
        timeout=_SECONDS,
    ).stdout.decode("utf-8", "replace")
    return [(line, minor, "syntax") for line, minor in _NEWER_SYNTAX.findall(said)]


def _newer_names(text: str) -> list[tuple[str, str, str]]:
    import vermin

    config = vermin.Config()
    config.set_format(vermin.formats.from_name("parsable"))
    with suppress(Exception):  # the text is the student's
        return _NEWER_NAME.findall(vermin.visit(text, config).output_text())
    return []
