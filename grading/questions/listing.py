"""The lines of a student's file that a call needs. Only they are shown, and only they run."""

import ast
import io
import tokenize
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

from grading.harness import syntax
from grading.harness.language import tr, translatable
from grading.harness.source.file import PythonFile

from .observer import KNOWN_MODULES

MOST_LINES = 32  # on a sheet
_WIDEST = 100
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


class Unfit(Exception):
    """Why no fair question can be made, for the teacher."""

    def __init__(self, sentence: str, **blanks: str) -> None:
        self.sentence, self.blanks = sentence, blanks

    def about(self, name: str) -> str:
        return tr(self.sentence, name=name, **self.blanks)


@dataclass(frozen=True)
class Excerpt:
    lines: dict[int, str]  # by their numbers in the file
    definitions: frozenset[str]

    @cached_property
    def text(self) -> str:
        """Python, in which each line keeps its number."""
        return "\n".join(self.lines.get(number, "") for number in range(1, max(self.lines) + 1))

    def with_line(self, number: int, line: str) -> "Excerpt":
        return Excerpt(self.lines | {number: line}, self.definitions)

    def __or__(self, other: "Excerpt") -> "Excerpt":
        lines = dict(sorted((self.lines | other.lines).items()))
        return Excerpt(lines, self.definitions | other.definitions)


def listing_for(code: str, file: PythonFile) -> Excerpt:
    """Without `code`, the whole program. Comments stay out, since they may hold the answer."""
    parts, names = _needed(code, file.tree) if code else (file.tree.body, set())
    numbers = {number for part in parts for number in _span(part)}
    nodes: list[ast.AST] = list(parts)
    for node in nodes:
        unused = _unused(node, names) if code else []
        numbers -= {n for each in unused for n in _span(each) if _begins_its_line(each, file)}
        nodes += [each for each in ast.iter_child_nodes(node) if each not in unused]
        if isinstance(node, ast.stmt) and syntax.is_inert(node):
            numbers -= set(_span(node)) if _begins_its_line(node, file) else set()
        elif isinstance(node, syntax.Import):
            modules = [each.name for each in node.names]
            for module in [node.module or ""] if isinstance(node, ast.ImportFrom) else modules:
                if module.partition(".")[0] not in KNOWN_MODULES:
                    raise Unfit(translatable("{name} uses {module}."), module=module)
    bare = _without_comments([line if n in numbers else "" for n, line in enumerate(file.lines, 1)])
    lines = {n: bare[n - 1] for n in sorted(numbers) if bare[n - 1]}
    if not lines:
        raise Unfit(translatable("{name} is not there."))
    if len(lines) > MOST_LINES or max(map(len, lines.values())) > _WIDEST:
        raise Unfit(translatable("{name} is too long for a sheet."))
    defined = (part.name for part in parts if isinstance(part, _DEFINITIONS) and code)
    return Excerpt(lines, frozenset(defined))


def _needed(code: str, tree: ast.Module) -> tuple[list[ast.stmt], set[str]]:
    """The top-level statements that the code reaches, and all the names in them."""
    names = _mentions(ast.parse(code))
    defined = {n.name: _mentions(n) for n in tree.body if isinstance(n, _DEFINITIONS)}
    called = names & defined.keys()
    assignments = (node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign))
    stored = {name for node in assignments for name in _mentions(node) & syntax.bound(node)}

    def is_needed(node: ast.stmt) -> bool:
        if isinstance(node, _DEFINITIONS):
            return node.name in names
        if syntax.is_main_block(node):
            return False
        mentioned = _mentions(node)
        for _ in defined:  # on through functions such as set_up(), but not through a demo's
            mentioned = mentioned.union(*(defined[n] for n in mentioned & defined.keys() - called))
        may_fill = mentioned & names & stored and not mentioned & called
        return bool(may_fill) or bool(names & _mentions(node) & syntax.bound(node))

    while True:
        parts = list(filter(is_needed, tree.body))
        if (reached := names.union(*(_mentions(part, names) for part in parts))) == names:
            return parts, names
        names = reached


def _mentions(node: ast.AST, reached: Container[str] = ()) -> set[str]:
    """Leaves out annotations, a function's own variables, and methods that are not `reached`."""
    if isinstance(node, ast.alias):
        return {syntax.imported_as(node)}
    left_out = [getattr(node, "annotation", None), getattr(node, "returns", None)]
    left_out += _unused(node, reached)
    inner = (each for each in ast.iter_child_nodes(node) if each not in left_out)
    names = set[str]().union(*(_mentions(each, reached) for each in inner))
    if isinstance(node, ast.FunctionDef):
        shared = {name for n in ast.walk(node) if isinstance(n, ast.Global) for name in n.names}
        names -= (syntax.assigned(node) | syntax.parameters(node)) - shared
    if isinstance(node, ast.Attribute):
        return names | {f".{node.attr}"}
    return names | {node.id} if isinstance(node, ast.Name) else names


def _unused(owner: ast.AST, names: Container[str]) -> list[ast.stmt]:
    """What cannot run. After a slip of indentation, that may be the given code below."""
    if isinstance(owner, ast.ClassDef):
        methods = [each for each in owner.body if isinstance(each, ast.FunctionDef)]
        return [m for m in methods if f".{m.name}" not in names and not m.name.startswith("__")]
    if not isinstance(owner, ast.FunctionDef):
        return []
    used = syntax.variables(owner)
    inner = [n for n in owner.body if isinstance(n, _DEFINITIONS) and n.name not in used]
    end = next((i for i, n in enumerate(owner.body, 1) if isinstance(n, ast.Return)), None)
    return [*inner, *filter(syntax.is_main_block, owner.body), *(owner.body[end:] if end else [])]


def _span(node: ast.stmt) -> range:
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    return range(first, (node.end_lineno or first) + 1)


def _begins_its_line(node: ast.stmt, file: PythonFile) -> bool:
    return not file.lines[node.lineno - 1][: node.col_offset].strip()


def _without_comments(lines: list[str]) -> list[str]:
    """Of the lines on the sheet alone, since the tokenizer gives up at a broken function."""
    bare = list(lines)
    try:
        for token in tokenize.generate_tokens(io.StringIO("\n".join(lines)).readline):
            if token.type == tokenize.COMMENT:
                bare[token.start[0] - 1] = lines[token.start[0] - 1][: token.start[1]]
    except tokenize.TokenError:
        raise SyntaxError from None
    return [line.rstrip() for line in bare]
