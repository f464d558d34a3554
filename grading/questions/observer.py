"""Runs a listing, and notes what a person with a pencil would. It runs confined, in the place of
the student's file, so it imports nothing of ours.

The notes end where the person could not go on: after too many steps, at the order of a set, or at
anything that is not on the sheet.
"""

import __future__

import ast
import builtins
import io
import sys
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

KNOWN_MODULES = (
    *("__future__", "bisect", "collections", "copy", "dataclasses", "enum", "functools"),
    *("heapq", "itertools", "math", "operator", "re", "string", "typing"),
)
_OFF_THE_SHEET = ("open", "id", "hash", "eval", "exec", "dir", "vars", "globals", "locals")
_NOT_THEIR_DOING = (NameError, ImportError, NotImplementedError, RecursionError, SyntaxError)
_MOST_NOTES = 400
_LONGEST = 70  # characters of a value
_WORK = (ast.BinOp, ast.Call, ast.Subscript, ast.Compare, ast.Set, ast.SetComp)


class _Ended(BaseException):
    pass


def observe(listing: str, code: str, typed: Sequence[str]) -> tuple[Any, ...]:
    """Return the parts of a `Run`, as in runs.py."""
    run = _Run(list(typed))
    ending, value, line = "", None, 0
    try:
        names = {"__name__": "__main__", "__builtins__": run.builtins()}
        exec(_compiled(_Noting(listing).visit(ast.parse(listing)), "<sheet>"), names)
        del run.notes[: len(run.notes) if code else 0]  # loading is no part of a call
        *statements, last = ast.parse(code or "None").body
        exec(_compiled(ast.Module(statements, []), "<call>"), names)
        ending, value = "returned", written(eval(ast.unparse(last), names))
    except (_Ended, *_NOT_THEIR_DOING):
        pass
    except Exception as error:
        ending, entry = type(error).__name__, error.__traceback__
        while entry:
            line = entry.tb_lineno if entry.tb_frame.f_code.co_filename == "<sheet>" else line
            entry = entry.tb_next
    ending = "" if run.has_ended else ending
    return run.notes, ending, value, line, run.screen.getvalue()[:200].rstrip()


def written(value: Any) -> str | None:
    """As a person would write it down. None if they could not, or not soon."""

    def text(item: Any, depth: int) -> str:
        def joined(items: Any) -> str:
            return ", ".join(text(each, depth + 1) for each in items)

        if item is None or type(item) in (bool, int, str):
            return repr(item)
        if type(item) is float and round(item, 2) == item:
            return repr(item)
        if depth > 4 or not isinstance(item, list | tuple | deque | dict | set | frozenset):
            raise ValueError
        if len(item) > _LONGEST // 3:
            raise ValueError
        if isinstance(item, dict):
            pairs = (f"{text(key, depth + 1)}: {text(item[key], depth + 1)}" for key in item)
            return f"{{{', '.join(pairs)}}}"
        if isinstance(item, set | frozenset):
            members = [text(each, depth + 1) for each in _members(item)]
            members.sort(key=lambda each: (len(each), each))
            return f"{{{', '.join(members)}}}" if item else "set()"
        if isinstance(item, tuple):
            return f"({joined(item)}{',' * (len(item) == 1)})"
        return f"[{joined(item)}]"

    with suppress(ValueError):
        return whole if len(whole := text(value, 0)) <= _LONGEST else None
    return None


def _members(items: Any) -> list[Any]:
    return list((set if isinstance(items, set) else frozenset).__iter__(items))


class _Run:
    def __init__(self, typed: list[str]) -> None:
        self.notes: list[list[Any]] = []
        self.screen = io.StringIO()
        self.has_ended = False
        self._typed = typed
        self._sets: dict[type, type] = {kind: self._unordered(kind) for kind in (set, frozenset)}

    def builtins(self) -> dict[str, Any]:
        own: dict[str, Any] = dict.fromkeys(_OFF_THE_SHEET, self._end)
        own |= {kind.__name__: unordered for kind, unordered in self._sets.items()}
        own |= {each.__name__: self._orderless(each) for each in (sorted, min, max, sum, any, all)}
        own |= {"print": partial(print, file=self.screen), "input": self._input}
        own |= {"round": self._round, "ord": lambda letter: ord(self._known(letter))}
        own |= {"chr": lambda number: self._known(chr(number))}
        return vars(builtins) | own | {"__line__": self._line, "__value__": self._value}

    def _end(self, *_: object, **__: object) -> NoReturn:
        self.has_ended = True  # also if a bare `except` catches this
        raise _Ended

    def _input(self, prompt: object = "") -> str:
        return self._typed.pop(0) if self._typed else self._end()

    def _round(self, number: Any, digits: int | None = None) -> Any:
        """Python rounds a half otherwise than school does."""
        return self._end() if number * 10 ** (digits or 0) % 1 == 0.5 else round(number, digits)

    def _known(self, letter: str) -> str:
        """The sheet gives the numbers of these."""
        return letter if letter.isascii() and letter.isalnum() else self._end()

    def _note(self, *note: object) -> None:
        if self.has_ended or len(self.notes) >= _MOST_NOTES:
            self._end()
        self.notes.append(list(note))

    def _line(self, line: int) -> None:
        variables = dict(sys._getframe(1).f_locals)
        attributes = getattr(variables.get("self"), "__dict__", {})
        variables |= {f"self.{name}": value for name, value in attributes.items()}
        texts = {name: written(value) for name, value in variables.items() if "__" not in name}
        self._note(line, "", {name: text for name, text in texts.items() if text})

    def _value(self, line: int, expression: str, value: Any) -> Any:
        if type(value) is float and round(value, 2) != value:
            self._end()
        self._note(line, expression, written(value))
        return self._sets[type(value)](value) if type(value) in self._sets else value

    def _unordered(self, kind: Any) -> type:
        """A set that ends the notes when its order begins to show."""

        def guarded(method: str) -> Callable[[Any], Any]:
            return lambda items: self._end() if len(items) > 1 else getattr(kind, method)(items)

        methods = [each for each in ("__iter__", "__repr__", "pop") if hasattr(kind, each)]
        return type(kind.__name__, (kind,), {method: guarded(method) for method in methods})

    def _orderless(self, function: Any) -> Callable[..., Any]:
        def call(*arguments: Any, **named: Any) -> Any:
            if arguments and isinstance(arguments[0], set | frozenset) and "key" not in named:
                return function(_members(arguments[0]), *arguments[1:], **named)
            return function(*arguments, **named)

        return call


class _Noting(ast.NodeTransformer):
    """Puts a note before each statement, and around each expression that takes some work."""

    def __init__(self, listing: str) -> None:
        self._lines = listing.encode().split(b"\n")

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.arg | ast.pattern | ast.ImportFrom):
            return node
        is_work = isinstance(node, _WORK) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        self.generic_visit(node)
        if isinstance(node, ast.stmt) and not isinstance(node, ast.Global | ast.Nonlocal):
            return [ast.copy_location(ast.Expr(_call("__line__", node)), node), node]
        if is_work and isinstance(node, ast.expr):
            text = self._lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode(
                errors="replace"
            )
            is_whole = node.lineno == node.end_lineno
            return _call("__value__", node, ast.Constant(text if is_whole else "?"), node)
        return node


def _call(function: str, at: ast.stmt | ast.expr, *more: ast.expr) -> ast.Call:
    call = ast.Call(ast.Name(function, ast.Load()), [ast.Constant(at.lineno), *more], [])
    return ast.copy_location(call, at)


def _compiled(tree: ast.Module, name: str) -> Any:
    flags = __future__.annotations.compiler_flag
    return compile(ast.fix_missing_locations(tree), name, "exec", flags)
