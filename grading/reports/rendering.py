"""The templates, in which all text stays text unless it is the teacher's Markdown."""

import re
from base64 import b64encode
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from grading.harness.language import current, tr, tr_count
from grading.harness.report.scores import total

_REMARK = re.compile(
    r"^```\w*\n(?P<block>(?s:.*?))\n```$|`(?P<code>[^`\n]+)`"
    r"|(?<!\S)\*\*(?P<bold>[^\W\d][^*\n]*(?<=\S))\*\*(?![^\s.,;:!?])"
    r"|(?<!\S)\*(?P<italic>[^\W\d][^*\n]*(?<=\w))\*(?![^\s.,;:!?])"
    r"|\[(?P<label>[^\]\n]+)\]\((?P<link>https?://[^\s)]+)\)|(?P<text>[<>&])",
    re.MULTILINE,
)
_TAGS = {"block": "code", "code": "code", "bold": "strong", "italic": "em"}

templates = Environment(
    loader=PackageLoader("grading.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def markdown(text: str) -> Markup:
    """HTML in it is shown, not obeyed."""
    return Markup(_parser().render(text))


def remark(text: str) -> Markup:
    """The teacher's words often hold code, so only what is surely markup counts as that."""

    def marked_up(found: re.Match[str]) -> str:
        kind = found.lastgroup or ""
        inner = escape(found[kind])
        if kind == "link":
            return f'<a href="{inner}">{escape(found["label"])}</a>'
        return inner if kind == "text" else f"<{_TAGS[kind]}>{inner}</{_TAGS[kind]}>"

    return Markup(f'<p class="remark">{_REMARK.sub(marked_up, text)}</p>')


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"breaks": True}).disable("image")


def _image(svg: str) -> str:
    """As an image, a picture can run no script."""
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


templates.globals.update(tr=tr, tr_count=tr_count, language=current)
templates.filters.update(
    points=lambda value: f"{total([value]):g}", image=_image, markdown=markdown, remark=remark
)
