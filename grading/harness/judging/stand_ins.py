"""Puts the reference's version of a broken step in the place of the student's.

The stand-in lives in a namespace of its own, with only what it needs, so that the student's code
finds no other part of the reference, least of all the step under test.
"""

import ast
import re
from collections.abc import Collection, Mapping
from copy import copy

from ..source.source import Source
from ..stubs import stub_line
from ..syntax import bound, parameters, variables

MOST_STAND_INS = 2
_FEWEST_WORDS = 4  # of a function's body that is more than junk
# The methods move to the student's class, which `super()` and its name then mean.
_LEND = """
def __lend__(theirs, names):
    ours = vars(globals().get(theirs.__name__, object))
    for name in ours.keys() & names:
        setattr(theirs, name, method := ours[name])
        if getattr(getattr(method, "__code__", None), "co_freevars", ()) == ("__class__",):
            method.__closure__[0].cell_contents = theirs
    globals()[theirs.__name__] = theirs
"""


def is_begun(source: Source, name: str) -> bool:
    """Whether the student's function does anything with what it is given."""
    if broken := [each for each in source.main.unreadable.values() if each.function == name]:
        heading, *body = re.sub(r'(?s)""".*?"""|#[^\n]*', "", broken[0].text).split("\n")
        named, words = set(re.findall(r"\w+", heading)), re.findall(r"\w+", "\n".join(body))
        return len(words) >= _FEWEST_WORDS and not named.isdisjoint(words)
    function = next((each for each in reversed(source.definitions) if each.name == name), None)
    if not isinstance(function, ast.FunctionDef):
        methods = (getattr(each, "name", name) for each in (function.body if function else []))
        return any(is_begun(source, method) for method in methods if method != name)
    work = [
        each for each in function.body if not ast.unparse(each).startswith(("'", '"', "print("))
    ]
    nodes = [node for statement in work for node in ast.walk(statement)]
    used, given = variables(*work), parameters(function.args)
    size = sum(isinstance(node, ast.expr | ast.stmt) for node in nodes)
    return size >= _FEWEST_WORDS and not stub_line(function) and (not given or bool(given & used))


def with_stand_ins(
    source: Source,
    reference: Source,
    names: Collection[str],
    under_test: str,
    mended: Mapping[str, str],
) -> Source | None:
    """None if they would need the step under test. `mended` has other code for some helpers."""
    needed = _needed(reference, names, under_test)
    if needed is None:
        return None
    text = ast.unparse(ast.Module(needed + ast.parse(_LEND).body, []))
    loading = f"__import__('builtins').compile({text!r}, '<stand-in>', 'exec')"
    making = f"'__ours__' in globals() or exec({loading}, __ours__ := {{'__name__': __name__}})"
    patches = {
        statement: ast.parse(mended[name]).body
        for statement in source.top_level
        if (name := getattr(statement, "name", "")) in mended
    }
    for top in (each for each in source.top_level if getattr(each, "name", "") != under_test):
        name = getattr(top, "name", "")
        members = top.body if isinstance(top, ast.ClassDef) else []
        methods = [each for m in members if (each := getattr(m, "name", "")) in names]
        if name in names or methods:
            whole = f"{name} = __ours__[{name!r}]"
            binding = whole if name in names else f"__ours__['__lend__']({name}, {methods})"
            patches.setdefault(top, [top]).extend(ast.parse(f"{making}\n{binding}").body)
    return source.patched(patches)


def _needed(reference: Source, names: Collection[str], under_test: str) -> list[ast.stmt] | None:
    reached = set().union(*map(reference.used_by, names))
    for statement in reversed(reference.top_level):  # what constants and classes need in turn
        if not isinstance(statement, ast.FunctionDef | ast.If) and _gives(statement, reached):
            more = variables(_only(statement, reached, under_test))
            reached |= set().union(*map(reference.used_by, more))
    if under_test in reached:
        return None
    others = (each for each in reference.top_level if getattr(each, "name", "") != under_test)
    return [_only(each, reached, under_test) for each in others if _gives(each, reached)]


def _gives(statement: ast.stmt, names: set[str]) -> bool:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        methods = statement.body if isinstance(statement, ast.ClassDef) else []
        return any(getattr(each, "name", "") in names for each in (statement, *methods))
    is_future = getattr(statement, "module", "") == "__future__"
    return is_future or (not isinstance(statement, ast.If) and bool(names & bound(statement)))


def _only(statement: ast.stmt, names: set[str], under_test: str) -> ast.stmt:
    """A class without the methods that are not needed."""
    if not isinstance(statement, ast.ClassDef):
        return statement
    body = [
        each
        for each in statement.body
        if not isinstance(each, ast.FunctionDef) or each.name in names or each.name.startswith("__")
        if getattr(each, "name", "") != under_test
    ]
    shorter = copy(statement)
    shorter.body = body or ast.parse("pass").body
    return shorter
