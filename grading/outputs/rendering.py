"""The templates, in which all text stays text unless it is the teacher's Markdown."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from grading.harness.language import current, tr, tr_count
from grading.harness.scores import total
from grading.support.markup import as_html, marked_up

templates = Environment(
    loader=PackageLoader("grading.outputs"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def markdown(text: str) -> Markup:
    return Markup(as_html(text))


def remark(text: str) -> Markup:
    return Markup(f'<p class="remark">{marked_up(text)}</p>')


def as_image(svg: str) -> str:
    """As an image, a picture can run no script."""
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


templates.globals.update(tr=tr, tr_count=tr_count, language=current)
templates.filters.update(
    points=lambda value: f"{total([value]):g}", image=as_image, markdown=markdown, remark=remark
)
