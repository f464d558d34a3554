"""A stub for a solution that came without one."""

import ast
import builtins
from copy import deepcopy
from textwrap import indent

from grading.harness.stubs import STUB
from grading.harness.syntax import Import, imported_as, variables

_BUILTINS = {*dir(builtins), "self"}
_NONE = ast.Constant(None)
_Outlined = ast.FunctionDef | ast.ClassDef


def skeleton(solution: ast.Module, words: set[str]) -> str:
    """What the tests name, with its headings and docstrings, and with what the headings need."""
    body, sources = solution.body, _sources(solution)
    known = _BUILTINS | sources.keys()
    kept: list[ast.stmt] = [n for n in body if isinstance(n, _Outlined) and n.name in words]
    texts, needed = {}, set()
    for node in kept:  # grows as we go
        text = _outline(node, words, known) if isinstance(node, _Outlined) else ast.unparse(node)
        texts[node] = text
        needed |= variables(ast.parse(text))
        kept += {sources[name] for name in needed & sources.keys()} - set(kept)
    imports, parts = [], []
    for node in filter(texts.__contains__, body):
        if isinstance(node, Import):
            statement = deepcopy(node)
            statement.names = [alias for alias in node.names if imported_as(alias) in needed]
            imports.append(ast.unparse(statement))
        else:
            parts.append(texts[node])
    notes = f'"""{doc}"""' if (doc := ast.get_docstring(solution)) else ""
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


def _outline(node: _Outlined, words: set[str], known: set[str]) -> str:
    """Bases and decorators may use the known names, and the rest of a heading only Python's."""
    parts = [f'"""{text}"""'] if (text := ast.get_docstring(node)) else []
    bare = deepcopy(node)
    bare.body = [ast.Pass()]
    # Its own name, as in @balance.setter.
    bare.decorator_list = [d for d in node.decorator_list if variables(d) <= known | {node.name}]
    if isinstance(bare, ast.ClassDef):
        bare.bases = [each for each in bare.bases if variables(each) <= known]
        bare.keywords = [each for each in bare.keywords if variables(each) <= known]
        methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
        wanted = (each for each in methods if each.name in words or each.name.startswith("__"))
        body = "\n\n".join(parts + [_outline(each, words, known) for each in wanted] or ["pass"])
    else:
        arguments, bare.returns = bare.args, _plain(bare.returns)
        for each in (each for each in ast.walk(arguments) if isinstance(each, ast.arg)):
            each.annotation = _plain(each.annotation)
        arguments.defaults = [_plain(each) or _NONE for each in arguments.defaults]
        arguments.kw_defaults = [each and (_plain(each) or _NONE) for each in arguments.kw_defaults]
        body = "\n".join([*parts, STUB])
    return ast.unparse(bare).removesuffix("    pass") + indent(body, "    ")


def _plain(part: ast.expr | None) -> ast.expr | None:
    return part if part and variables(part) <= _BUILTINS else None
