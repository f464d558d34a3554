"""An assignment's tests as text: where they run, and which names each of them reaches."""

import ast
import re
import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import Any

from .course import Assignment
from .syntax import Definition, Function, Import, assigned, imported_as, is_test
from .text import read_text

_PLUGINS = {  # by what shows that the tests want one
    r"mark\.asyncio|(?m:^async def test)|pytest_asyncio": "pytest_asyncio.plugin",
    r"mark\.anyio": "anyio.pytest_plugin",
    r"mark\.timeout": "pytest_timeout",
    r"\bmocker\b": "pytest_mock",
}
_NEEDLESS = "cacheprovider faulthandler threadexception unraisableexception debugging doctest"
_NEEDLESS += " pastebin setuponly setupplan"
_STARTING = {"subprocess", "system", "popen", "pexpect", "multiprocessing", "ProcessPoolExecutor"}
_LISTENING = {"capsys", "capfd", "stdout", "stdin", "input", "runpy"}
_SETTINGS = ".pytest.ini"
_SETTINGS_TEXT = "[pytest]\nasyncio_mode = auto\nasyncio_default_fixture_loop_scope = function\n"


class Suite:
    def __init__(self, assignment: Assignment, folder: Path | None = None) -> None:
        """The `folder` holds other tests than the assignment's own, such as the published ones."""
        self.assignment, self.folder = assignment, folder or assignment.tests
        self.texts = {path.name: read_text(path) for path in sorted(self.folder.glob("[!.]*.py"))}
        self._text = "\n".join(self.texts.values())
        self.words = set(re.findall(r"\w+", self._text))
        self.module = Path(assignment.file).stem
        self.files = [name for name in self.texts if is_test_file(name)]
        self.place = PurePosixPath(assignment.tests_at or f"tests/{assignment.name}")
        self.file = PurePosixPath(assignment.file_at, assignment.file)
        self.package = ".".join(self.file.parent.parts)
        self._reached: dict[str, set[str]] = {}
        self._listed = {name for step in assignment.steps for name in step.tests}

    @cached_property
    def uses_fixture(self) -> bool:
        """Ours, which is called `student`. A teacher may have a student of their own."""
        if "student" not in self.words or re.search(r"def student\(", self._text):
            return False
        return self.module not in self.words or any(
            each.arg == "student" and "'student" not in "".join(map(ast.unparse, f.decorator_list))
            for f in self._nodes
            if isinstance(f, Function) and (f.name.startswith("test") or f.decorator_list)
            for each in f.args.args
        )

    @cached_property
    def plugins(self) -> list[str]:
        wanted = (name for sign, name in _PLUGINS.items() if re.search(sign, self._text))
        return [name for name in wanted if find_spec(name.partition(".")[0])]

    @property
    def starts_programs(self) -> bool:
        return bool(self.words & _STARTING)

    @property
    def imports_module(self) -> bool:
        start = r"(?m)^\s*(from +|import +([\w.]+( as \w+)?, *)*)"
        return bool(self.module and re.search(rf"{start}{re.escape(self.module)}\b", self._text))

    @cached_property
    def preloads(self) -> bool:
        """Else a test imports the file to run it, or starts it."""
        tops = (top for tree in self.trees.values() for top in tree.body)
        inner = (node for node in self._nodes if isinstance(node, ast.ImportFrom))
        outer = (n for top in tops if not isinstance(top, Definition) for n in ast.walk(top))
        imports = [n for n in (*outer, *inner) if isinstance(n, Import)]
        is_imported = any(self.module in re.findall(r"\w+", ast.unparse(n)) for n in imports)
        return is_imported or not (self.assignment.is_script or self.words & _LISTENING)

    @cached_property
    def trees(self) -> dict[str, ast.Module]:
        trees = dict.fromkeys(self.texts, ast.Module([], []))
        for name, text in self.texts.items():
            with suppress(SyntaxError, ValueError):  # pytest says what is wrong
                trees[name] = _parsed(text)[0]
        return trees

    @cached_property
    def wanted(self) -> list[str]:
        """The names without which a file of tests cannot be loaded."""
        return [
            alias.name
            for tree in self.trees.values()
            for node in tree.body
            if isinstance(node, ast.ImportFrom)
            and (node.module or "").rpartition(".")[2] == self.module
            for alias in node.names
            if alias.name != "*"
        ]

    def name(self, path: Sequence[str]) -> str:
        """In the manifest. It needs the class, or the file, only to tell tests apart."""
        names = ("::".join(path[start:]) for start in range(len(path)))
        return next((name for name in names if name in self._listed), "::".join(path[1:]))

    def path(self, name: str) -> tuple[str, ...]:
        """Its file, classes and function. One that is made at run time is in the first file."""
        parts = tuple(name.split("::"))
        known = (path for path in self._tests if path[-len(parts) :] == parts)
        return next(known, parts if parts[0] in self.files else (*self.files[:1], *parts))

    def function(self, name: str) -> Function | None:
        return self._tests.get(self.path(name), [None])[0]  # type: ignore[return-value]

    def fixture(self, name: str) -> Function | None:
        return next((n for n in self._definitions.get(name, ()) if isinstance(n, Function)), None)

    def reached_by(self, name: str) -> set[str]:
        """Also through its fixtures and helpers. An attribute begins with a dot."""
        if name not in self._reached:
            own = self._tests.get(self.path(name)) or self.trees.values()
            self._reached[name] = self.reached_from([*own, *self._automatic])
        return self._reached[name]

    def reached_from(self, nodes: Iterable[ast.AST]) -> set[str]:
        reached, waiting = set[str](), list(nodes)
        for node in waiting:  # grows as we go
            for name in set(names_in(node)) - reached:
                reached.add(name)
                waiting += self._definitions.get(name, ())
        return reached

    def lay_out(self, root: Path) -> None:
        """As the teacher had them."""
        junk = ["__pycache__", *(() if self.place.parts else ["__init__.py"])]
        skipped = shutil.ignore_patterns(*junk)
        shutil.copytree(self.folder, root / self.place, ignore=skipped, dirs_exist_ok=True)
        for path in self.folder.parent.glob("*/*.py"):  # helpers of other assignments' tests
            is_named = {"tests", path.parent.name, path.stem} <= self.words
            if is_named and not is_test_file(path.name) and "HIDDEN" not in read_text(path):
                (copies := root / "tests" / path.parent.name).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copies / path.name)
        packages = [*self.place.parents[:-1]] if "__init__.py" in self.texts else []
        for package in [*packages, *self.file.parents[:-1]]:
            (root / package).mkdir(parents=True, exist_ok=True)
            (root / package / "__init__.py").touch()
        (root / _SETTINGS).write_text(_SETTINGS_TEXT, encoding="utf-8")

    def plan(self) -> dict[str, Any]:
        """For a Runner in the folder of `lay_out`."""
        arguments = [str(self.place / name) for name in self.files]
        arguments += ["-c", _SETTINGS, "--rootdir=.", "--confcutdir=.", "--basetemp=.pytest"]
        arguments += [
            "-qq",
            "--capture=no",
            "--tb=short",
            "--color=no",
            "--disable-plugin-autoload",
        ]
        arguments += [f"-pno:{name}" for name in _NEEDLESS.split()]
        return {
            "arguments": arguments + [f"-p{name}" for name in self.plugins],
            "path": list(dict.fromkeys(map(str, [self.place, self.file.parent, "."]))),
            "files": [str(self.place / name) for name in self.texts],
            "file": str(self.file),
            "package": self.package,
            "preloads": self.preloads,
            "wanted": self.wanted,
            "harness": "grading" in self.words,
        }

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        texts = (text for name, text in self.texts.items() if self.trees[name].body)
        return [node for text in texts for node in _parsed(text)[1]]

    @cached_property
    def _automatic(self) -> list[ast.AST]:
        return [node for node in self._nodes if isinstance(node, Function) and _is_automatic(node)]

    @cached_property
    def _tests(self) -> dict[tuple[str, ...], list[ast.AST]]:
        """By path: the function, and then whatever else of its class it may need."""
        found: dict[tuple[str, ...], list[ast.AST]] = {}

        def look(path: tuple[str, ...], body: list[ast.stmt], around: list[ast.AST]) -> None:
            for node in body:
                if is_test(node):
                    found[*path, node.name] = [node, *around]
                elif isinstance(node, ast.ClassDef):
                    members = self._members(node)
                    rest = [each for each in members if not is_test(each)]
                    look((*path, node.name), members, [*around, *node.decorator_list, *rest])

        for name in self.files:
            look((name,), self.trees[name].body, [])
        return found

    def _members(self, owner: ast.ClassDef, depth: int = 5) -> list[ast.stmt]:
        bases = (n for base in owner.bases for n in self._definitions.get(ast.unparse(base), ()))
        classes = [each for each in bases if isinstance(each, ast.ClassDef) and depth]
        return [*(m for each in classes for m in self._members(each, depth - 1)), *owner.body]

    @cached_property
    def _definitions(self) -> dict[str, list[ast.AST]]:
        """What each name stands for: at the top of a file, or by an import anywhere."""
        found: dict[str, list[ast.AST]] = defaultdict(list)
        for top in (top for tree in self.trees.values() for top in tree.body):
            if isinstance(top, Definition):
                found[top.name].append(top)
                found[f".{top.name}"].append(top)  # as in helpers.check
                continue
            for name in assigned(top):
                found[name].append(top)
        for node in self._nodes:
            for alias in node.names if isinstance(node, Import) else ():
                module = getattr(node, "module", None) or alias.name
                origin = [ast.Name(alias.name), ast.Name(f"import {module}")]
                found[imported_as(alias)] += origin
        return found


@lru_cache(64)
def _parsed(text: str) -> tuple[ast.Module, list[ast.AST]]:
    """A class run reads the same tests for each student."""
    return (tree := ast.parse(text)), list(ast.walk(tree))


def names_in(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            yield f".{node.attr}"
        elif isinstance(node, ast.Name | ast.arg):
            yield node.id if isinstance(node, ast.Name) else node.arg


def is_test_file(name: str) -> bool:
    return name.startswith("test_") or name.endswith("_test.py")


def _is_automatic(function: Function) -> bool:
    is_marked = any("autouse" in ast.unparse(each) for each in function.decorator_list)
    return is_marked or function.name in ("setUpModule", "setup_module", "setup_function")
