"""A student's code, line by line, with the teacher's comments."""

from dataclasses import dataclass, field
from functools import lru_cache

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, String

from grading.harness.text import printable, shorten
from grading.marks.mark import Mark
from grading.record.entries import Line
from grading.record.line_comments import quotation

_STYLES = {
    Keyword: "k",
    String: "s",
    Comment: "c",
    Number: "n",
    Name.Function: "f",
    Name.Class: "f",
}
_MAX_LINES = 3000
_MAX_WIDTH = 500


@dataclass
class CommentedLine:
    number: int
    text: str
    comments: list[str] = field(default_factory=list)

    @property
    def quotation(self) -> str:
        return quotation(self.text)


@dataclass
class Listing:
    files: dict[str, list[CommentedLine]]
    earlier: list[tuple[Line, str]] = field(default_factory=list)  # on lines that are gone

    @property
    def line_comments(self) -> list[tuple[str, CommentedLine]]:
        return [
            (name, line) for name, lines in self.files.items() for line in lines if line.comments
        ]


def read_listing(mark: Mark) -> Listing:
    listed = {
        name: numbered_lines(mark.handin.text(name))
        for name, path in mark.handin.files.items()
        if not name.endswith(".ipynb") and path.is_file()
    }
    listing = Listing(listed)
    for place, text in mark.code.line_comments:
        same = [line for line in listed.get(place.file, []) if line.quotation == place.quotation]
        if same and not place.is_earlier:
            min(same, key=lambda line: abs(line.number - place.number)).comments.append(text)
        else:
            listing.earlier.append((place, text))
    return listing


def highlighted(lines: list[CommentedLine]) -> list[Markup]:
    return _highlighted("\n".join(line.text for line in lines))[: len(lines)]


def numbered_lines(code: str) -> list[CommentedLine]:
    texts = code.rstrip().split("\n")[:_MAX_LINES]
    return [
        CommentedLine(n, printable(shorten(text, _MAX_WIDTH))) for n, text in enumerate(texts, 1)
    ]


@lru_cache(maxsize=8)
def _highlighted(code: str) -> list[Markup]:
    parts = []
    for kind, text in PythonLexer(stripnl=False).get_tokens(code):
        style = _style(kind)
        pieces = (escape(piece) for piece in text.split("\n"))
        parts.append("\n".join(f'<i class="{style}">{p}</i>' if style and p else p for p in pieces))
    return [Markup(line) for line in "".join(parts).split("\n")]


@lru_cache
def _style(kind: tuple[str, ...]) -> str:
    return next((style for parent, style in _STYLES.items() if kind[: len(parent)] == parent), "")
