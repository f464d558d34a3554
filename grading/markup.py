"""A remark as HTML. It often holds code, so only what is surely markup counts as that."""

import re
from collections.abc import Callable
from html import escape

_REMARK = re.compile(
    r"^```\w*\n(?P<block>(?s:.*?))\n```$|`(?P<code>[^`\n]+)`"
    r"|(?<!\S)\*\*(?P<bold>[^\W\d][^*\n]*(?<=\S))\*\*(?![^\s.,;:!?])"
    r"|(?<!\S)\*(?P<italic>[^\W\d][^*\n]*(?<=\w))\*(?![^\s.,;:!?])"
    r"|\[(?P<label>[^\]\n]+)\]\((?P<link>https?://[^\s)]+)\)",
    re.MULTILINE,
)
_TAGS = {"block": "code", "code": "code", "bold": "strong", "italic": "em"}


def marked_up(text: str, literal: Callable[[str], str] = escape) -> str:
    """`literal` makes HTML of the words themselves."""
    html, end = "", 0
    for found in _REMARK.finditer(text):
        html += literal(text[end : found.start()])
        kind, end = found.lastgroup or "", found.end()
        if kind == "link":
            html += f'<a href="{escape(found[kind])}">{literal(found["label"])}</a>'
        else:
            html += f"<{_TAGS[kind]}>{literal(found[kind])}</{_TAGS[kind]}>"
    return html + literal(text[end:])
