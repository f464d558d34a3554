"""Which other files of the student's a file imports."""

import ast
import sys
from collections.abc import Iterator

MAX_HELPERS = 20
_COURSE = {"assignments", "tests", "grading", "solutions", "conftest"}


def imported_by(node: ast.AST) -> list[str]:
    """Modules that could be the student's own, so neither Python's nor the course's.

    Demo code under `if __name__ == "__main__":` counts too, since a test may run the program.
    """
    names = [name for name in _imports(node) if name.isidentifier()]
    return [name for name in dict.fromkeys(names) if name not in sys.stdlib_module_names | _COURSE]


def _imports(node: ast.AST) -> Iterator[str]:
    for part in ast.walk(node):
        if isinstance(part, ast.Import):
            yield from (alias.name for alias in part.names)
        elif isinstance(part, ast.ImportFrom) and not part.level:
            yield part.module or ""
