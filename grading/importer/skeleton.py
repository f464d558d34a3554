"""A stub for a solution that came without one."""

import ast
import builtins
from copy import deepcopy
from textwrap import indent

from grading.harness.stubs import STUB
from grading.harness.syntax import Import, imported_as, variables

_BUILTINS = {*dir(builtins), "self"}


def skeleton(solution: ast.Module, words: set[str]) -> str:
    """What the tests name, with its headings and docstrings, and with what the headings need."""
    sources = _sources(solution)
    known = _BUILTINS | sources.keys()
    kept: list[ast.stmt] = [
        node
        for node in solution.body
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in words
    ]
    texts, needed = {}, set()
    for node in kept:  # grows as we go
        is_outlined = isinstance(node, ast.FunctionDef | ast.ClassDef)
        texts[node] = _outline(node, words, known) if is_outlined else ast.unparse(node)
        needed |= variables(ast.parse(texts[node]))
        kept += {sources[name] for name in needed & sources.keys()} - set(kept)
    imports, parts = [], []
    for node in filter(texts.__contains__, solution.body):
        if isinstance(node, Import):
            statement = deepcopy(node)
            statement.names = [alias for alias in node.names if imported_as(alias) in needed]
            imports.append(ast.unparse(statement))
        else:
            parts.append(texts[node])
    notes = f'"""{text}"""' if (text := ast.get_docstring(solution)) else ""
    top = "\n\n".join(filter(None, [notes, "\n".join(imports)]))
    return "\n\n\n".join(filter(None, [top, *parts])) + "\n" * bool(top or parts)


def _sources(solution: ast.Module) -> dict[str, ast.stmt]:
    """Where the names come from that a heading may use. A function's outline would only raise."""
    sources: dict[str, ast.stmt] = {}
    for node in solution.body:
        if isinstance(node, Import):
            sources |= dict.fromkeys(map(imported_as, node.names), node)
        elif isinstance(node, ast.ClassDef):
            sources[node.name] = node
        elif isinstance(node, ast.Assign) and variables(node.value) <= _BUILTINS | sources.keys():
            sources |= {each.id: node for each in node.targets if isinstance(each, ast.Name)}
    return sources


def _outline(node: ast.stmt, words: set[str], known: set[str]) -> str:
    """Bases and decorators may use the known names, and the rest of a heading only Python's."""
    assert isinstance(node, ast.FunctionDef | ast.ClassDef)
    parts = [f'"""{text}"""'] if (text := ast.get_docstring(node)) else []

    def is_plain(part: ast.AST) -> bool:
        return variables(part) <= _BUILTINS

    if isinstance(node, ast.ClassDef):
        methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
        parts += [
            _outline(each, words, known)
            for each in methods
            if each.name in words or each.name.startswith("__")
        ]
        bases = ", ".join(
            ast.unparse(base) for base in (*node.bases, *node.keywords) if variables(base) <= known
        )
        heading, body = (
            f"class {node.name}({bases}):" if bases else f"class {node.name}:",
            "\n\n".join(parts or ["pass"]),
        )
    else:
        arguments = deepcopy(node.args)
        for each in (each for each in ast.walk(arguments) if isinstance(each, ast.arg)):
            each.annotation = (
                each.annotation if each.annotation and is_plain(each.annotation) else None
            )
        arguments.defaults = [
            each if is_plain(each) else ast.Constant(None) for each in arguments.defaults
        ]
        arguments.kw_defaults = [
            each if not each or is_plain(each) else ast.Constant(None)
            for each in arguments.kw_defaults
        ]
        result = (
            f" -> {ast.unparse(node.returns)}" if node.returns and is_plain(node.returns) else ""
        )
        heading, body = (
            f"def {node.name}({ast.unparse(arguments)}){result}:",
            "\n".join([*parts, STUB]),
        )
    decorators = [
        f"@{ast.unparse(each)}"
        for each in node.decorator_list
        if variables(each) <= known | {node.name}  # its own name, as in @balance.setter
    ]
    return "\n".join([*decorators, heading, indent(body, "    ")])
