"""Markdown: what a teacher wrote in a notebook, and their remarks on a student's work."""

import re
from collections.abc import Callable
from functools import cache
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Markdown's own rules would take the stars out of `x **2 + y**2` and `ls *.py test_*.py`.
_SURELY_MARKUP = re.compile(
    r"^```\w*\n(?P<block>(?s:.*?))\n```$|`(?P<code>[^`\n]+)`"
    r"|(?<!\S)\*\*(?P<bold>[^\W\d][^*\n]*(?<=\S))\*\*(?![^\s.,;:!?])"
    r"|(?<!\S)\*(?P<italic>[^\W\d][^*\n]*(?<=\w))\*(?![^\s.,;:!?])"
    r"|\[(?P<label>[^\]\n]+)\]\((?P<link>https?://[^\s)]+)\)",
    re.MULTILINE,
)
_TAGS = {"block": "code", "code": "code", "bold": "strong", "italic": "em"}


def as_html(text: str) -> str:
    """HTML in it is shown, not obeyed."""
    return str(_parser().render(text))


def heading(text: str) -> str:
    """The main heading with which it begins, if any."""
    tokens = _parser().parse(text)
    return tokens[1].content if tokens and tokens[0].tag == "h1" else ""


def marked_up(remark: str, literal: Callable[[str], str] = escape) -> str:
    """A remark often holds code. `literal` makes HTML of the words themselves."""
    html, end = "", 0
    for found in _SURELY_MARKUP.finditer(remark):
        html += literal(remark[end : found.start()])
        kind, end = found.lastgroup or "", found.end()
        if kind == "link":
            html += f'<a href="{escape(found[kind])}">{literal(found["label"])}</a>'
        else:
            html += f"<{_TAGS[kind]}>{literal(found[kind])}</{_TAGS[kind]}>"
    return html + literal(remark[end:])


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import

    return MarkdownIt("js-default", {"breaks": True}).disable("image")
