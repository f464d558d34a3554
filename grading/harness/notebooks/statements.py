"""The code of a cell, which may hold Jupyter's own lines, such as `!pwd` and `%time`."""

import re

from ..stubs import is_stub
from ..syntax import syntax_tree

_JUPYTERS_OWN = re.compile(r"^([ \t]*)((?:\w+ *= *)?[!%].*|[\w.]+\?+ *)$", re.MULTILINE)
_MAX_STATEMENTS = 50  # each has the time limit of a cell


def as_python(source: str) -> str:
    """Line for line, with Jupyter's own lines switched off."""
    return source if syntax_tree(source) else _JUPYTERS_OWN.sub(r"\1pass  # \2", source)


def statements(source: str) -> list[str]:
    """The top-level statements, or the whole cell if it cannot be taken apart."""
    tree = syntax_tree(as_python(source))
    if not tree or not 1 < len(tree.body) <= _MAX_STATEMENTS or source.lstrip().startswith("%%"):
        return [source]
    lines = re.split(r"\r\n?|\n", source)
    ends = [
        statement.end_lineno
        for statement, following in zip(tree.body, tree.body[1:], strict=False)
        if statement.end_lineno != following.lineno  # not joined by a semicolon
    ]
    return ["\n".join(lines[a:b]) for a, b in zip([0, *ends], [*ends, None], strict=True)]


def defined_names(source: str) -> set[str]:
    definitions = re.findall(r"^(?:def|class) (\w+)|^(\w+) *=(?!=)", source, re.MULTILINE)
    return {function or variable for function, variable in definitions}


def holds_a_stub(source: str) -> bool:
    tree = syntax_tree(source)
    return tree is not None and any(map(is_stub, [tree, *tree.body]))
