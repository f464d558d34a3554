"""Finds patches that cannot reach the student's process, and so would silently do nothing."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

_PATCHERS = ["patch", "patch.object", "patch.dict", "patch.multiple"]
_PATCHERS += ["monkeypatch.setattr", "monkeypatch.setitem", "monkeypatch.setenv"]
_CONSOLE = {"input", "print", "stdin", "stdout", "stderr"}


def idle_patches(tree: ast.Module, file: str) -> Iterator[str]:
    """Each is a sentence that names the test."""
    for test in (
        node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef)
    ):
        own = [*test.decorator_list, *(test.body if isinstance(test, ast.FunctionDef) else [])]
        for call in (node for part in own for node in ast.walk(part) if isinstance(node, ast.Call)):
            if target := _idle_target(call, Path(file).stem):
                yield (
                    f"{test.name} puts a mock or a patch in the place of {target}, which the "
                    "student's code cannot see: it runs in another process. Pass the value in as "
                    "an argument, or leave the test out."
                )


def _idle_target(call: ast.Call, module: str) -> str:
    patcher = ast.unparse(call.func)
    if not (call.args and any(f".{patcher}".endswith(f".{name}") for name in _PATCHERS)):
        return ""
    parts = [ast.unparse(each).strip("'") for each in call.args[:2]]
    if patcher.endswith("setenv"):
        return f"the variable {parts[0]}"
    is_dotted = isinstance(call.args[0], ast.Constant)
    top, *rest = (target := parts[0] if is_dotted else ".".join(parts)).split(".")
    is_theirs = top in sys.stdlib_module_names or (top == module and "patch" in patcher.split("."))
    return target if is_theirs and rest and rest[-1] not in _CONSOLE else ""
