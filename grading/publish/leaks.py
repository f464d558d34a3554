"""Searches files for solutions and hidden tests, however they are indented, wrapped or renamed.

Code and prose alike are compared token by token. In a secret, each name that the solution binds
itself starts with `_ANY`, and stands for any one name.
"""

import ast
import builtins
import json
import keyword
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby, product
from pathlib import Path
from typing import Any

from grading.course.hidden import hidden_texts, visible_files
from grading.course.markers import HIDDEN_TESTS, SOLUTION, blocks, replace_blocks
from grading.course.notebooks import read_source
from grading.course.stubs import stub
from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.notebooks.statements import as_python, syntax_tree
from grading.harness.text import decode, read_text, shorten
from grading.support.files import Tree

from .contents import CORRECTED

# In characters, without spaces. A shorter part of a solution is too common to prove anything.
SHORTEST_EXCERPT = 80
SHORTEST_BLOCK = 30
# In tokens. Under other names, shorter code turns up by chance in files that are not about it.
SHORTEST_SHAPE = 20

_ANY = "\N{LATIN LETTER ALVEOLAR CLICK}"  # a letter, so that marked code is still Python
_WORK = (
    *(ast.BinOp, ast.BoolOp, ast.Compare, ast.AugAssign, ast.Not, ast.Invert, ast.IfExp),
    *(ast.Call, ast.Subscript, ast.FormattedValue, ast.comprehension, ast.For, ast.While, ast.If),
)
_FUNCTION = ast.FunctionDef | ast.AsyncFunctionDef
Tokens = tuple[str, ...]


@dataclass(frozen=True)
class Secret:
    tokens: Tokens
    first_line: str
    is_short: bool = False  # a whole solution, which counts only as whole statements

    @cached_property
    def fixed_parts(self) -> list[str]:
        """What stands between its own names, the longest first."""
        runs = groupby(self.tokens, lambda token: token.startswith(_ANY))
        return sorted(("".join(run) for is_own, run in runs if not is_own), key=len, reverse=True)


class Text:
    """Taken apart only once it holds all the fixed parts of a secret, which few files do."""

    def __init__(self, text: str) -> None:
        self.plain = _plain(text)
        self.squeezed = "".join(self.plain.split())

    @cached_property
    def tokens(self) -> Tokens:
        return _tokens(self.plain)

    @cached_property
    def line_ends(self) -> set[int]:
        return {0, *accumulate(len(_tokens(line)) for line in self.plain.split("\n"))}

    def holds(self, secret: Secret) -> bool:
        if not all(map(self.squeezed.__contains__, secret.fixed_parts)):
            return False
        anchor = max(secret.tokens, key=lambda token: (not token.startswith(_ANY), len(token)))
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


def refuse_leaks(tree: Tree, assignments: Sequence[Assignment]) -> None:
    """Raise if the files hold any of these assignments' secrets."""
    secrets = [(each, dict.fromkeys(_secrets(each))) for each in assignments]
    for path, content in sorted(tree.items()):
        texts = [Text(each) for each in _with_and_without_comments(_text(content))]
        for assignment, own in secrets:
            is_its_file = _belongs_to(assignment, path)
            for (source, secret), text in product(own, texts):
                if (is_its_file or not secret.is_short) and text.holds(secret):
                    start = shorten(secret.first_line.replace(_ANY, ""), 60)
                    raise UserError(
                        f"Nothing was published: {path} holds secret text from "
                        f"{source.relative_to(assignment.root).as_posix()}, starting at {start!r}, "
                        "perhaps under other names. Remove or rewrite it there."
                    )


def _belongs_to(assignment: Assignment, path: str) -> bool:
    folders = f"tests/{assignment.name}/", f"assignments/{assignment.name}/"
    files = assignment.file, *assignment.given
    return path.startswith(folders) or path.removesuffix(CORRECTED) in files


def _is_same(secret: Tokens, found: Sequence[str]) -> bool:
    names: dict[str, str] = {}
    for place, (wanted, token) in enumerate(zip(secret, found, strict=True)):
        if not wanted.startswith(_ANY):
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


# What is secret


def _secrets(assignment: Assignment) -> Iterator[tuple[Path, Secret]]:
    if assignment.file:
        path = assignment.reference
        yield from ((path, each) for each in _of_code(read_text(path), stub(assignment)))
    for path in assignment.notebook_sources:
        yield from ((path, each) for each in _of_notebook(path))
    for path, hidden in hidden_texts(assignment).items():
        yield from ((path, each) for each in _of_tests(hidden, visible_files(assignment)[path]))


def _of_notebook(path: Path) -> Iterator[Secret]:
    cells = read_source(path).cells
    for cell in cells:
        if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("solution"):
            given = _unsolved(cell.source) if blocks(cell.source, SOLUTION) else ""
            yield from _of_code(cell.source, given)
        else:
            for block in blocks(cell.source, SOLUTION):
                yield from _excerpts(block.body)
    hidden = [block.body for cell in cells for block in blocks(cell.source, HIDDEN_TESTS)]
    yield from _of_tests(hidden, "\n".join(_unsolved(cell.source) for cell in cells))


def _unsolved(text: str) -> str:
    return replace_blocks(text, lambda block: f"{block.indent}pass\n")


def _of_tests(hidden: list[str], visible: str) -> Iterator[Secret]:
    """Hidden tests often share their set-up with visible ones, and differ only in a name."""
    texts = [Text(each) for each in _with_and_without_comments(visible)] if hidden else []
    for secret in (secret for each in hidden for secret in _excerpts(each)):
        if not any(text.holds(secret) for text in texts):
            yield secret


def _of_code(code: str, given: str) -> Iterator[Secret]:
    code = _with_own_names_marked(code)
    for block in blocks(code):
        yield from _excerpts(block.body)
    if not blocks(code):
        yield from _unmarked(code, given)
    yield from _whole_solutions(code, given)


def _unmarked(reference: str, given: str) -> Iterator[Secret]:
    """All that the stub lacks, but for texts and tables, which the tests may well spell out."""
    known = set(map(_squeezed, given.split("\n")))
    for is_given, lines in groupby(
        reference.split("\n"), lambda line: bool(line.strip()) and _squeezed(line) in known
    ):
        for secret in () if is_given else _excerpts("\n".join(lines)):
            is_code = re.search(r"\b(return|for|while|if|print)\b", secret.first_line)
            if is_code and secret.tokens.count("(") > 1:
                yield secret


def _excerpts(block: str) -> Iterator[Secret]:
    """From each line on, the fewest lines that are long enough; or all of a short block."""
    for text in _with_and_without_comments(block):
        lines = [line.strip() for line in _plain(text).split("\n") if line.strip()]
        tokens, sizes = [_tokens(line) for line in lines], [len(_squeezed(line)) for line in lines]
        for start, first_line in enumerate(lines):
            end = start + 1
            while end < len(lines) and sum(sizes[start:end]) < SHORTEST_EXCERPT:
                end += 1
            if sum(sizes[start:end]) >= (SHORTEST_EXCERPT if start else SHORTEST_BLOCK):
                excerpt = sum(tokens[start:end], ())
                if len(excerpt) < SHORTEST_SHAPE:
                    excerpt = tuple(token.removeprefix(_ANY) for token in excerpt)
                yield Secret(excerpt, first_line)


def _whole_solutions(code: str, given: str) -> Iterator[Secret]:
    """All that students write in a function; or in a script or a cell, if they write none."""
    if not (tree := syntax_tree(as_python(code))):
        return
    lines, known = code.split("\n"), _code_lines(given) | {""}

    def written(body: list[ast.stmt]) -> list[ast.stmt]:
        new = [
            place
            for place, node in enumerate(body)
            if not (_is_docstring(node) or isinstance(node, ast.Import | ast.ImportFrom))
            and _code_lines("\n".join(lines[node.lineno - 1 : node.end_lineno])) - known
        ]
        return body[new[0] : new[-1] + 1] if new else []

    bodies = [written(node.body) for node in ast.walk(tree) if isinstance(node, _FUNCTION)]
    shared = _bound([node for node in tree.body if not isinstance(node, _FUNCTION | ast.ClassDef)])
    for body in bodies if any(bodies) else [written(tree.body)]:
        if any(_is_work(each) for node in body for each in ast.walk(node)):
            for text in _spellings(body, code):
                tokens = _tokens(_plain(_with_and_without_comments(text)[-1]))
                if any(bodies):
                    tokens = _distinctive(tokens, shared)
                yield Secret(tokens, text.partition("\n")[0], len(tokens) < SHORTEST_SHAPE)


def _is_work(node: ast.AST) -> bool:
    """`return -n` is some, and `return -1` is none."""
    is_sign = isinstance(node, ast.UnaryOp) and not isinstance(node.operand, ast.Constant)
    return is_sign or isinstance(node, _WORK)


def _spellings(body: list[ast.stmt], code: str) -> list[str]:
    """As the teacher wrote it, without needless brackets, and with a pair around its result."""
    first, last = body[0], body[-1]
    written = "\n".join(code.split("\n")[first.lineno - 1 : last.end_lineno])
    plain = "\n".join(map(ast.unparse, body))
    bracketed = re.sub(r"\breturn (.+)$", r"return (\1)", plain)
    return [written.strip(), plain, bracketed]


def _distinctive(tokens: Tokens, shared: set[str]) -> Tokens:
    """`return helper(n)` and `return TABLE[n]` are told from common lines only by that name."""
    if not all(token.startswith(_ANY) or token in ("return", *"()[],") for token in tokens):
        return tokens
    return tuple(
        token.removeprefix(_ANY) if token in shared or following == "(" else token
        for token, following in zip(tokens, [*tokens[1:], ""], strict=True)
    )


def _code_lines(code: str) -> set[str]:
    """A solution in a comment or a docstring of the stub is no given code."""
    lines = code.split("\n")
    for node in ast.walk(syntax_tree(code) or ast.Pass()):
        if isinstance(node, ast.stmt) and _is_docstring(node):
            for number in range(node.lineno, node.end_lineno or 0):
                lines[number] = ""
    return {_squeezed(line) for line in lines if not line.lstrip().startswith("#")}


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _with_own_names_marked(code: str) -> str:
    """By position, since the same word may also be an attribute, a keyword or part of a string."""
    tree = syntax_tree(as_python(code)) or ast.Module([], [])
    own, lines = _bound(tree.body), code.encode().split(b"\n")  # ast counts columns in bytes
    places = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name | ast.arg | _FUNCTION | ast.ClassDef) and _name(node) in own:
            heading = rb"(?<!\w)((?:async +)?def +|class +|)(?=%s(?!\w))" % _name(node).encode()
            if found := re.compile(heading).match(lines[node.lineno - 1], node.col_offset):
                is_called = found.string.startswith(b"(", found.end() + len(_name(node)))
                if not (is_called and hasattr(builtins, _name(node))):
                    places.add((node.lineno - 1, found.end()))
    for row, column in sorted(places, reverse=True):
        lines[row] = lines[row][:column] + _ANY.encode() + lines[row][column:]
    return b"\n".join(lines).decode()


def _bound(body: Sequence[ast.stmt]) -> set[str]:
    return {
        _name(node)
        for statement in body
        for node in ast.walk(statement)
        if isinstance(node, ast.arg | _FUNCTION | ast.ClassDef)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    }


def _name(node: ast.AST) -> str:
    return str(getattr(node, "id", "") or getattr(node, "arg", "") or getattr(node, "name", ""))


# From a file to its tokens


def _with_and_without_comments(text: str) -> list[str]:
    """A comment may hold a solution, or interrupt one."""
    return list(dict.fromkeys([text, re.sub(r"\n[ \t]*#.*", "", f"\n{text}")[1:]]))


def _plain(text: str) -> str:
    """Without remarks after code, and the marks that comment a line out or quote it."""
    text = re.sub(r"\n[ \t#>]*(\.\.\. )?", "\n", f"\n{text}")
    text = re.sub(r"#(?<=[ \t]#).*", "", text).replace("'", '"')
    return text.replace("\\\n", " ").replace("\\n", "\n").replace("\\t", " ")


def _tokens(text: str) -> Tokens:
    return tuple(re.findall(r"\w+|\S", text))


def _squeezed(line: str) -> str:
    return "".join(_plain(line).replace(_ANY, "").split())


def _text(content: bytes) -> str:
    text = decode(content)
    with suppress(ValueError):
        return "\n".join(_strings(json.loads(text)))  # a notebook escapes and splits its code
    return text


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
