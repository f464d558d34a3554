"""Which packages an assignment's files import."""

import ast
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import packages_distributions

from grading.harness.notebooks.cells import parse_cells
from grading.harness.notebooks.statements import as_python, syntax_tree
from grading.harness.text import decode

_providers = cache(packages_distributions)


def packages_for(modules: Iterable[str]) -> tuple[str, ...]:
    known = _providers()
    others = {module.partition(".")[0] for module in modules} - sys.stdlib_module_names
    return tuple(sorted({known[module][0] for module in others if module in known}))


def imports_in(files: Mapping[str, bytes]) -> set[str]:
    """The modules that these Python files and notebooks import, and do not define themselves."""
    sources = [decode(content) for name, content in files.items() if name.endswith(".py")]
    for content in (content for name, content in files.items() if name.endswith(".ipynb")):
        sources += [as_python(cell.source) for cell in parse_cells(content) if cell.kind == "code"]
    nodes = [node for tree in filter(None, map(syntax_tree, sources)) for node in ast.walk(tree)]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [n.module or "" for n in nodes if isinstance(n, ast.ImportFrom) and not n.level]
    own = {"grading", *(part.removesuffix(".py") for name in files for part in name.split("/"))}
    return {name.partition(".")[0] for name in names} - own
