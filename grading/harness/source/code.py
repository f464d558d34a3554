"""Code on its way to the student's process, whose Python may be another version than ours."""

import __future__

import ast
import copyreg
import io
import pickle
from functools import cached_property
from types import CodeType
from typing import Any

from ..worker.program import LINES_PER_FILE


class Code:
    def __init__(self, tree: ast.Module | ast.Expression, file: str, flags: int = 0) -> None:
        mode = "exec" if isinstance(tree, ast.Module) else "eval"
        self._recipe, self.file = (tree, file, mode, flags, True), file
        self.native: CodeType = compile(*self._recipe)
        self.flags = self.native.co_flags & __future__.annotations.compiler_flag

    @cached_property
    def portable(self) -> bytes:
        """The arguments of `compile`, as worker/wire.py reads them."""
        _TreePickler(packed := io.BytesIO(), protocol=5).dump(self._recipe)
        return packed.getvalue()


class _TreePickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Without a node's constructor, which differs from version to version."""
        if isinstance(value, ast.AST):
            # Source numbers a helper's lines on, after they were compiled.
            lines = {k: v % LINES_PER_FILE for k, v in vars(value).items() if v and "lineno" in k}
            return vars(copyreg)["__newobj__"], (type(value),), vars(value) | lines
        return NotImplemented
