"""Compares code and prose token by token, however they are indented, wrapped or renamed.

In a secret, each name that the solution binds itself starts with `ANY`, and stands for any name.
"""

import builtins
import keyword
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby

ANY = "\N{LATIN LETTER ALVEOLAR CLICK}"  # a letter, so that marked code is still Python
Tokens = tuple[str, ...]


@dataclass(frozen=True)
class Secret:
    tokens: Tokens
    first_line: str
    is_short: bool = False  # a whole solution, which counts only as whole statements

    @cached_property
    def fixed_parts(self) -> list[str]:
        """What stands between its own names, the longest first."""
        runs = groupby(self.tokens, lambda token: token.startswith(ANY))
        return sorted(("".join(run) for is_own, run in runs if not is_own), key=len, reverse=True)


class Text:
    """Taken apart only once it holds all the fixed parts of a secret, which few files do."""

    def __init__(self, text: str) -> None:
        self.plain = plain_text(text)
        self.squeezed = "".join(self.plain.split())

    @cached_property
    def tokens(self) -> Tokens:
        return tokens_of(self.plain)

    @cached_property
    def line_ends(self) -> set[int]:
        return {0, *accumulate(len(tokens_of(line)) for line in self.plain.split("\n"))}

    def holds(self, secret: Secret) -> bool:
        if not all(map(self.squeezed.__contains__, secret.fixed_parts)):
            return False
        anchor = max(secret.tokens, key=lambda token: (not token.startswith(ANY), len(token)))
        offset, length = secret.tokens.index(anchor), len(secret.tokens)
        return any(
            _is_same(secret.tokens, self.tokens[start : start + length])
            and (not secret.is_short or self._is_statement(start, start + length))
            for start, token in enumerate(self.tokens[offset:])
            if token == anchor and start + length <= len(self.tokens)
        )

    def _is_statement(self, start: int, end: int) -> bool:
        """Also one that is quoted in a string or in a sentence."""
        begins = start in self.line_ends or self.tokens[start - 1] in ':;"`>'
        following = "".join(self.tokens[end : end + 2])
        ends = end in self.line_ends or following.startswith((";", '"', "`", "#", "</"))
        return ends and (begins or self.tokens[start] == "return")


def _is_same(secret: Tokens, found: Sequence[str]) -> bool:
    names: dict[str, str] = {}
    for place, (wanted, token) in enumerate(zip(secret, found, strict=True)):
        if not wanted.startswith(ANY):
            if wanted != token:
                return False
        elif (
            not token.isidentifier()
            or keyword.iskeyword(token)
            or (hasattr(builtins, token) and secret[place + 1 : place + 2] == ("(",))
            or names.setdefault(wanted, token) != token
        ):
            return False
    return len(set(names.values())) == len(names)


def with_and_without_comments(text: str) -> list[str]:
    """A comment may hold a solution, or interrupt one."""
    return list(dict.fromkeys([text, re.sub(r"\n[ \t]*#.*", "", f"\n{text}")[1:]]))


def plain_text(text: str) -> str:
    """Without remarks after code, and the marks that comment a line out or quote it."""
    text = re.sub(r"\n[ \t#>]*(\.\.\. )?", "\n", f"\n{text}")
    text = re.sub(r"#(?<=[ \t]#).*", "", text).replace("'", '"')
    return text.replace("\\\n", " ").replace("\\n", "\n").replace("\\t", " ")


def tokens_of(text: str) -> Tokens:
    return tuple(re.findall(r"\w+|\S", text))


def squeezed(line: str) -> str:
    return "".join(plain_text(line).replace(ANY, "").split())
