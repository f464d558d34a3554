"""A stub for a solution that came without one."""

import ast
import builtins
from copy import deepcopy
from textwrap import indent

from grading.harness.stubs import STUB


def skeleton(solution: ast.Module, words: set[str]) -> str:
    """What the tests name, with its headings and docstrings."""
    parts = []
    for node in solution.body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in words:
            parts.append(_outline(node, words))
    notes = f'"""{text}"""' if (text := ast.get_docstring(solution)) else ""
    return "\n\n\n".join(filter(None, [notes, *parts])) + "\n" * bool(notes or parts)


def _outline(node: ast.FunctionDef | ast.ClassDef, words: set[str]) -> str:
    """Only what needs no other name of the solution stays in a heading."""
    parts = [f'"""{text}"""'] if (text := ast.get_docstring(node)) else []
    known = {*dir(builtins), "self"}

    def is_plain(part: ast.AST) -> bool:
        return all(each.id in known for each in ast.walk(part) if isinstance(each, ast.Name))

    if isinstance(node, ast.ClassDef):
        methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
        parts += [
            _outline(each, words)
            for each in methods
            if each.name in words or each.name.startswith("__")
        ]
        bases = ", ".join(ast.unparse(base) for base in node.bases if is_plain(base))
        heading, body = (
            f"class {node.name}({bases}):".replace("()", ""),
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
        result = (
            f" -> {ast.unparse(node.returns)}" if node.returns and is_plain(node.returns) else ""
        )
        heading, body = (
            f"def {node.name}({ast.unparse(arguments)}){result}:",
            "\n".join([*parts, STUB]),
        )
    decorators = [f"@{ast.unparse(each)}" for each in node.decorator_list if is_plain(each)]
    return "\n".join([*decorators, heading, indent(body, "    ")])
