"""Markdown: what a teacher wrote in a notebook, and their remarks on a student's work."""

from collections.abc import Callable, Iterator
from functools import cache
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import unquote

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token


def as_html(text: str) -> str:
    """HTML in it is shown, not obeyed."""
    return str(_parser("js-default", disable=("image",)).render(text))


def heading(text: str) -> str:
    """The main heading with which it begins, if any."""
    tokens = _parser("js-default").parse(text)
    return tokens[1].content if tokens and tokens[0].tag == "h1" else ""


def marked_up(remark: str, literal: Callable[[str], str] = escape) -> str:
    """A remark often holds code, so it keeps its spaces, and most signs are no markup there.

    `literal` makes HTML of the words themselves.
    """
    lines, html, done = remark.split("\n"), [], 0
    fences = (each for each in _parser("zero", ("fence",)).parse(remark) if each.type == "fence")
    for fence in fences:
        start, end = fence.map or (0, 0)
        html += [_inline("\n".join(lines[done:start]), literal)] if start > done else []
        html.append(f"<code>{literal(fence.content.removesuffix(chr(10)))}</code>")
        done = end
    html += [_inline("\n".join(lines[done:]), literal)] if lines[done:] else []
    return literal("\n").join(html)


def _inline(text: str, literal: Callable[[str], str]) -> str:
    [line] = _parser("zero", ("backticks", "emphasis", "link")).parseInline(text)
    return "".join(_pieces(line.children or [], literal))


def _pieces(tokens: list["Token"], literal: Callable[[str], str]) -> Iterator[str]:
    words, opened = "", []
    for before, token in zip([None, *tokens], tokens, strict=False):
        tag = ""
        if token.type == "code_inline":
            tag = f"<code>{literal(token.content)}</code>"
        elif token.nesting > 0:
            opened.append((token, _is_meant(token, before)))
            href = f' href="{escape(str(token.attrs["href"]))}"' if token.tag == "a" else ""
            tag = f"<{token.tag}{href}>" if opened[-1][1] else ""
            words += "" if tag else token.markup or "["
        elif token.nesting < 0:
            opening, is_meant = opened.pop()
            tag = f"</{token.tag}>" if is_meant else ""
            words += "" if tag else token.markup or f"]({unquote(str(opening.attrs['href']))})"
        else:
            words += token.content
        if tag:
            yield literal(words) + tag
            words = ""
    yield literal(words)


def _is_meant(opening: "Token", before: "Token | None") -> bool:
    """Not in `x*y*z`, `__init__` or `table[i](n)`."""
    if opening.tag == "a":
        return str(opening.attrs["href"]).startswith(("http://", "https://"))
    is_apart = not before or before.type != "text" or not before.content[-1:].strip()
    return opening.markup[0] == "*" and is_apart


@cache
def _parser(
    preset: str, enable: tuple[str, ...] = (), disable: tuple[str, ...] = ()
) -> "MarkdownIt":
    from markdown_it import MarkdownIt  # slow to import

    return MarkdownIt(preset, {"breaks": True}).enable(list(enable)).disable(list(disable))
