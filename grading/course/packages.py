"""Which packages an assignment's files import."""

import sys
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import packages_distributions

from grading.harness.notebooks.cells import parse_cells
from grading.harness.notebooks.statements import as_python
from grading.harness.syntax import modules, syntax_tree
from grading.harness.text import decode

_providers = cache(packages_distributions)


def packages_for(imported: Iterable[str]) -> tuple[str, ...]:
    known = _providers()
    others = {module.partition(".")[0] for module in imported} - sys.stdlib_module_names
    return tuple(sorted({known[module][0] for module in others if module in known}))


def imports_in(files: Mapping[str, bytes]) -> set[str]:
    """The modules that these Python files and notebooks import, and do not define themselves."""
    sources = [decode(content) for name, content in files.items() if name.endswith(".py")]
    for content in (content for name, content in files.items() if name.endswith(".ipynb")):
        sources += [as_python(cell.source) for cell in parse_cells(content) if cell.kind == "code"]
    names = [name for tree in filter(None, map(syntax_tree, sources)) for name in modules(tree)]
    own = {"grading", *(part.removesuffix(".py") for name in files for part in name.split("/"))}
    return {name.partition(".")[0] for name in names} - own
