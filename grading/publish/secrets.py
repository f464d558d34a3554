"""What of an assignment must not reach students: its solutions, and its hidden tests."""

import ast
import builtins
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from grading.course.hidden import hidden_texts, visible_files
from grading.course.markers import HIDDEN_TESTS, SOLUTION, blocks, replace_blocks
from grading.course.notebooks import read_source
from grading.course.stubs import solution_files, stub
from grading.harness.course import Assignment
from grading.harness.notebooks.statements import as_python
from grading.harness.syntax import Definition, Function, Import, is_inert, syntax_tree
from grading.harness.text import read_text

from .tokens import (
    ANY,
    Secret,
    Text,
    Tokens,
    plain_text,
    squeezed,
    tokens_of,
    with_and_without_comments,
)

# In characters, without spaces. A shorter part of a solution is too common to prove anything.
SHORTEST_EXCERPT = 80
SHORTEST_BLOCK = 30
# In tokens. Under other names, shorter code turns up by chance in files that are not about it.
SHORTEST_SHAPE = 20

_WORK = (
    *(ast.BinOp, ast.BoolOp, ast.Compare, ast.AugAssign, ast.Not, ast.Invert, ast.IfExp),
    *(ast.Call, ast.Subscript, ast.FormattedValue, ast.comprehension, ast.For, ast.While, ast.If),
)


def secrets_of(assignment: Assignment) -> Iterator[tuple[Path, Secret]]:
    for path in solution_files(assignment):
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
    texts = [Text(each) for each in with_and_without_comments(visible)] if hidden else []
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
    known = set(map(squeezed, given.split("\n")))
    for is_given, lines in groupby(
        reference.split("\n"), lambda line: bool(line.strip()) and squeezed(line) in known
    ):
        for secret in () if is_given else _excerpts("\n".join(lines)):
            is_code = re.search(r"\b(return|for|while|if|print)\b", secret.first_line)
            if is_code and secret.tokens.count("(") > 1:
                yield secret


def _excerpts(block: str) -> Iterator[Secret]:
    """From each line on, the fewest lines that are long enough; or all of a short block."""
    for text in with_and_without_comments(block):
        lines = [line.strip() for line in plain_text(text).split("\n") if line.strip()]
        tokens, sizes = [tokens_of(line) for line in lines], [len(squeezed(line)) for line in lines]
        for start, first_line in enumerate(lines):
            end = start + 1
            while end < len(lines) and sum(sizes[start:end]) < SHORTEST_EXCERPT:
                end += 1
            if sum(sizes[start:end]) >= (SHORTEST_EXCERPT if start else SHORTEST_BLOCK):
                excerpt = sum(tokens[start:end], ())
                if len(excerpt) < SHORTEST_SHAPE:
                    excerpt = tuple(token.removeprefix(ANY) for token in excerpt)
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
            if not (is_inert(node) or isinstance(node, Import))
            and _code_lines("\n".join(lines[node.lineno - 1 : node.end_lineno])) - known
        ]
        return body[new[0] : new[-1] + 1] if new else []

    bodies = [written(node.body) for node in ast.walk(tree) if isinstance(node, Function)]
    shared = _bound([node for node in tree.body if not isinstance(node, Definition)])
    for body in bodies if any(bodies) else [written(tree.body)]:
        if any(_is_work(each) for node in body for each in ast.walk(node)):
            for text in _spellings(body, code):
                tokens = tokens_of(plain_text(with_and_without_comments(text)[-1]))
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
    if not all(token.startswith(ANY) or token in ("return", *"()[],") for token in tokens):
        return tokens
    return tuple(
        token.removeprefix(ANY) if token in shared or following == "(" else token
        for token, following in zip(tokens, [*tokens[1:], ""], strict=True)
    )


def _code_lines(code: str) -> set[str]:
    """A solution in a comment or a docstring of the stub is no given code."""
    lines = code.split("\n")
    for node in ast.walk(syntax_tree(code) or ast.Pass()):
        if isinstance(node, ast.stmt) and is_inert(node):
            for number in range(node.lineno, node.end_lineno or 0):
                lines[number] = ""
    return {squeezed(line) for line in lines if not line.lstrip().startswith("#")}


def _with_own_names_marked(code: str) -> str:
    """By position, since the same word may also be an attribute, a keyword or part of a string."""
    tree = syntax_tree(as_python(code)) or ast.Module([], [])
    own, lines = _bound(tree.body), code.encode().split(b"\n")  # ast counts columns in bytes
    places = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name | ast.arg | Definition) and _name(node) in own:
            heading = rb"(?<!\w)((?:async +)?def +|class +|)(?=%s(?!\w))" % _name(node).encode()
            if found := re.compile(heading).match(lines[node.lineno - 1], node.col_offset):
                is_called = found.string.startswith(b"(", found.end() + len(_name(node)))
                if not (is_called and hasattr(builtins, _name(node))):
                    places.add((node.lineno - 1, found.end()))
    for row, column in sorted(places, reverse=True):
        lines[row] = lines[row][:column] + ANY.encode() + lines[row][column:]
    return b"\n".join(lines).decode()


def _bound(body: Sequence[ast.stmt]) -> set[str]:
    return {
        _name(node)
        for statement in body
        for node in ast.walk(statement)
        if isinstance(node, ast.arg | Definition)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    }


def _name(node: ast.AST) -> str:
    return str(getattr(node, "id", "") or getattr(node, "arg", "") or getattr(node, "name", ""))
