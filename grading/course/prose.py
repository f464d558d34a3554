"""The English in a stub or a notebook: comments, docstrings, sentences in strings, and text cells.

One function both finds it and replaces it, so what is extracted is exactly what is translated.
"""

import ast
import inspect
import io
import json
import re
import textwrap
import tokenize
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate

from grading.support.files import digest

Translate = Callable[[str], str]
_Edit = tuple[int, int, str]  # a span of the code, and its new text

_WORD = "[A-Za-z]{2,}"
_SENTENCE = re.compile(rf"(?s){_WORD}.* .*{_WORD}|^[A-Z][a-z]+[.:!?]|\}} {_WORD}|{_WORD}:? \{{")
_DIRECTIVE = re.compile(r"#+ *(noqa|type:|fmt:|BEGIN|END)")


def translated_code(code: str, translate: Translate) -> str:
    try:
        tree = ast.parse(code)
    except SyntaxError:  # a cell with Jupyter's own lines
        return code
    lines = code.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    edits = [*_comments(code, starts, translate), *_strings(tree, lines, starts, translate)]
    for start, end, text in sorted(edits, reverse=True):
        code = code[:start] + text + code[end:]
    return code


def translated_notebook(text: str, translate: Translate) -> str:
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        is_code = cell["cell_type"] == "code"
        new = translated_code(source, translate) if is_code or not source else translate(source)
        if new != source:
            cell["source"] = new.splitlines(keepends=True)
            if "nbgrader" not in cell["metadata"]:  # its id shows that it is as it was released
                cell["id"] = f"{digest(new.encode())[:12]}-{cell['id']}"
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"


def _comments(code: str, starts: list[int], translate: Translate) -> Iterator[_Edit]:
    with suppress(tokenize.TokenError):
        for token in tokenize.generate_tokens(io.StringIO(code).readline):
            text = token.string.lstrip("# ")
            is_prose = token.type == tokenize.COMMENT and re.search(_WORD, text)
            if is_prose and not _DIRECTIVE.match(token.string) and translate(text) != text:
                end = starts[token.end[0] - 1] + token.end[1]
                yield end - len(text), end, " ".join(translate(text).split("\n"))


def _strings(
    tree: ast.AST, lines: list[str], starts: list[int], translate: Translate
) -> Iterator[_Edit]:
    def offset(line: int | None, column: int | None) -> int:
        """ast counts a column in bytes."""
        assert line is not None
        return starts[line - 1] + len(lines[line - 1].encode()[:column].decode())

    for node in ast.iter_child_nodes(tree):
        if not isinstance(node, ast.Constant | ast.JoinedStr):
            yield from _strings(node, lines, starts, translate)
        elif literal := _literal(node, translate, is_docstring=isinstance(tree, ast.Expr)):
            start = offset(node.lineno, node.col_offset)
            yield start, offset(node.end_lineno, node.end_col_offset), literal


def _literal(node: ast.Constant | ast.JoinedStr, translate: Translate, is_docstring: bool) -> str:
    """The translated string as code, or "" if it stays as it is."""
    text = node.value if isinstance(node, ast.Constant) else _template(node)
    is_docstring = is_docstring and isinstance(node, ast.Constant)
    if not (isinstance(text, str) and text.strip() and (is_docstring or _SENTENCE.search(text))):
        return ""
    text = inspect.cleandoc(text) if is_docstring else text
    if (new := translate(text)) == text:
        return ""
    if not is_docstring:
        return _quoted(new, node)
    indent = " " * node.col_offset
    body = textwrap.indent(new.replace("\\", "\\\\"), indent).lstrip()
    return f'"""{body}\n{indent}"""' if "\n" in new or new.endswith('"') else f'"""{body}"""'


def _quoted(text: str, node: ast.Constant | ast.JoinedStr) -> str:
    """A string that took several lines gets a line for each sentence."""
    prefix = "f" if isinstance(node, ast.JoinedStr) else ""
    sentences = (
        re.split(r"(?<=\. )(?=[A-ZÄÖÜ])", text) if node.lineno != node.end_lineno else [text]
    )
    parts = [prefix + json.dumps(sentence, ensure_ascii=False) for sentence in sentences]
    return parts[0] if len(parts) == 1 else "(" + f"\n {' ' * node.col_offset}".join(parts) + ")"


def _template(node: ast.JoinedStr) -> str:
    """Such as "Edge {a} is cut.", with any string inside a blank in single quotes."""
    parts = []
    for part in node.values:
        if isinstance(part, ast.Constant):
            parts.append(str(part.value).replace("{", "{{").replace("}", "}}"))
        else:
            parts.append(ast.unparse(ast.JoinedStr([part]))[2:-1].replace('"', "'"))
    return "".join(parts)
