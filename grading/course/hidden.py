"""Tests between `### BEGIN HIDDEN TESTS` and `### END HIDDEN TESTS`: whole ones, or some lines.

A test or a class is hidden too if gradescope-utils' `@visibility` says anything but "visible".
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.stubs import is_empty
from grading.harness.syntax import Definition, is_test, syntax_tree, variables
from grading.harness.text import read_text

from .markers import HIDDEN_TESTS, blocks

_MEANT = re.compile(r"#.*\b(BEGIN|END)[\s_-]*HIDDEN", re.IGNORECASE)
Aliases = dict[str, ast.expr]


def visible_files(assignment: Assignment) -> dict[Path, str]:
    """What students get of each file that hides something."""
    files, aliases = _hiding(assignment)
    return {path: _visible(path, text, aliases) for path, text in files.items()}


def hidden_texts(assignment: Assignment) -> dict[Path, list[str]]:
    """What students do not get of those files."""
    files, aliases = _hiding(assignment)
    return {
        path: [block.body for block in blocks(text, HIDDEN_TESTS)]
        + [
            "\n".join(text.split("\n")[start - 1 : node.end_lineno])
            for hidden in _decorated(syntax_tree(text), aliases)
            for node in ast.walk(hidden)
            if isinstance(node, Definition) and (node is hidden or is_test(node))
            for start in (node.lineno, node.body[0].lineno)  # with its heading, and without
        ]
        for path, text in files.items()
    }


def as_students_see_it(assignment: Assignment) -> Assignment:
    """Without the tests that are hidden as a whole."""
    if not (files := visible_files(assignment)):
        return assignment
    hidden = set()
    for path, text in files.items():
        for name in tests_in(ast.parse(read_text(path))) - tests_in(ast.parse(text)):
            hidden |= {name, f"{path.name}::{name}"}
    steps = tuple(
        replace(step, tests={name: n for name, n in step.tests.items() if name not in hidden})
        for step in assignment.steps
    )
    left_out = sum(step.points for step in assignment.steps) - sum(step.points for step in steps)
    return replace(assignment, steps=steps, hidden_points=round(left_out, 6))


def tests_in(tree: ast.Module) -> set[str]:
    """A method is there twice: as `Class::test`, and as `test`."""
    found = set()
    for node in tree.body:
        owner = [f"{node.name}::"] if isinstance(node, ast.ClassDef) else []
        for each in node.body if isinstance(node, ast.ClassDef) else [node]:
            if is_test(each):
                found |= {prefix + each.name for prefix in ["", *owner]}
    return found


def _hiding(assignment: Assignment) -> tuple[dict[Path, str], Aliases]:
    texts = {path: read_text(path) for path in sorted(assignment.tests.rglob("*.py"))}
    may_decorate = any("visibility" in text for text in texts.values())
    trees = {path: syntax_tree(text) for path, text in texts.items() if may_decorate}
    aliases = dict(alias for tree in trees.values() if tree for alias in _aliases(tree))
    return {
        path: text
        for path, text in texts.items()
        if _MEANT.search(text) or any(_decorated(trees.get(path), aliases))
    }, aliases


def _aliases(tree: ast.Module) -> Iterator[tuple[str, ast.expr]]:
    """As in `import visibility as shown`, or `secret = visibility("hidden")`."""
    for node in ast.walk(tree):
        if isinstance(node, ast.alias) and node.asname:
            yield node.asname, ast.Name(node.name)
    for node in tree.body:
        if isinstance(node, ast.Assign):
            yield from ((ast.unparse(target), node.value) for target in node.targets)


def _resolved(node: ast.expr, aliases: Aliases) -> ast.expr:
    """Without its module, and by its first name."""
    name = node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")
    if name in aliases and name != "visibility":
        return _resolved(aliases[name], {key: v for key, v in aliases.items() if key != name})
    return ast.Name(name) if name else node


def _hides(decorator: ast.expr, aliases: Aliases) -> bool:
    """A value that cannot be read here hides, since publishing cannot be taken back."""
    call = _resolved(decorator, aliases)
    if not isinstance(call, ast.Call) or ast.unparse(_resolved(call.func, aliases)) != "visibility":
        return False
    values = [*call.args, *(keyword.value for keyword in call.keywords)]
    return [ast.unparse(_resolved(value, aliases)) for value in values] != ["'visible'"]


def _decorated(tree: ast.Module | None, aliases: Aliases) -> Iterator[Definition]:
    """What a decorator hides. A class that other code needs loses only its tests."""
    waiting: list[ast.AST] = [tree] if tree else []
    used = variables(*waiting)
    for node in waiting:  # grows as we go
        if not (
            isinstance(node, Definition) and any(_hides(d, aliases) for d in node.decorator_list)
        ):
            waiting += ast.iter_child_nodes(node)
        elif isinstance(node, ast.ClassDef) and node.name in used:
            yield from filter(is_test, node.body)
        else:
            yield node


def _visible(path: Path, text: str, aliases: Aliases) -> str:
    if len(_MEANT.findall(text)) != 2 * len(blocks(text, HIDDEN_TESTS)):
        raise UserError(
            f"The markers in {path} do not pair up. Put hidden tests between a line "
            "'### BEGIN HIDDEN TESTS' and a line '### END HIDDEN TESTS'."
        )
    for block in reversed(blocks(text, HIDDEN_TESTS)):
        first = re.search(r"(?m)^[ \t]*(?=[^\s#])", block.body)
        fillers = "", f"{first[0] if first else ''}pass\n"
        texts = [text[: block.start] + filler + text[block.end :] for filler in fillers]
        text = next(filter(syntax_tree, texts), texts[0])
    if not (tree := syntax_tree(text)):
        raise UserError(f"Without its hidden tests, {path} is not Python. Hide whole statements.")
    lines = re.split(r"(?<=\n)", text)
    hidden = list(_decorated(tree, aliases))
    inside = {each for node in hidden for each in ast.walk(node)}
    hidden += [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef) and is_test(node) and is_empty(node)
        if node not in inside
    ]
    for node in sorted(hidden, key=lambda node: -node.lineno):
        start = min([node.lineno, *(each.lineno for each in node.decorator_list)]) - 1
        indent = lines[start][: node.col_offset]
        end = node.end_lineno or 0
        while start and lines[start - 1].startswith(f"{indent}#"):  # remarks on it go with it
            start -= 1
        while end < len(lines) and re.match(rf"{indent}[ \t]+#", lines[end]):
            end += 1
        lines[start:end] = [f"{indent}pass\n"] if indent else []
    return "".join(lines)
