"""Which of a teacher's files belong to an exercise, and where each goes in a course."""

import ast
import re
import sys
from collections.abc import Sequence
from importlib.metadata import packages_distributions
from pathlib import Path

from grading.course.markers import SOLUTION, blocks
from grading.course.packages import packages_for
from grading.course.review import is_test_file, parsed
from grading.harness.errors import UserError
from grading.harness.source.file import imported_by
from grading.harness.text import read_text
from grading.support.files import Tree

from .skeleton import skeleton


class TeachersFiles:
    def __init__(self, solution: Path, tests: Sequence[Path], stub: Path | None) -> None:
        self._solution, self._tests, self._stub = solution, list(tests), stub
        for path in filter(None, [solution, *tests, stub]):
            if not path.is_file():
                raise UserError(f"{path} is no file. Give a Python file.")
            if path.suffix == ".ipynb":
                raise UserError(f"{path} is a notebook. Give its folder, with no other option.")
            parsed(path)
        if solution.resolve() in map(Path.resolve, tests):
            raise UserError(f"{solution} is given as the solution and as tests. Give two files.")
        self.words = set(re.findall(r"\w+", "\n".join(map(_text, tests))))
        self.tree = parsed(solution)
        self.file = f"{self._module()}.py"
        if not self.file[:-3].isidentifier() or self.file[:-3] in sys.stdlib_module_names:
            raise UserError(f"Students could not import a file named {self.file}. Rename it.")
        self._given = self._helpers([solution, *filter(None, [stub])])
        self.packages = packages_for(
            set(imported_by(self.tree)) - {path.stem for path in self._given}
        )

    def files(self, name: str) -> tuple[Tree, list[str]]:
        """With the paths of those that the manifest must list as given."""
        own = {f"solutions/{self.file}": self._solution, f"solutions/stubs/{self.file}": self._stub}
        conftests = [p for test in self._tests if (p := test.with_name("conftest.py")).is_file()]
        helpers = [p for p in self._helpers([*self._tests, *conftests]) if p not in self._given]
        own |= {f"tests/{name}/{path.name}": path for path in [*helpers, *conftests]}
        for path in self._tests:
            place = f"tests/{name}/{'' if is_test_file(path) else 'test_'}{path.stem}.py"
            if own.setdefault(place, path).resolve() != path.resolve():  # type: ignore[union-attr]
                raise UserError(f"Two files of tests are named {path.name}. Rename one.")
        tree = {place: _text(path).encode() for place, path in own.items() if path}
        if not (self._stub or blocks(_text(self._solution), SOLUTION)):
            tree[f"solutions/stubs/{self.file}"] = skeleton(self.tree, self.words).encode()
        data = {path.name: path for path in self._given} | self._data([self._solution])
        for place, path in self._data([*self._tests, *conftests]).items():
            data[f"tests/{name}/{place}" if "__file__" in self.words else place] = path
        tree |= {place: path.read_bytes() for place, path in data.items()}
        return tree | {f"tests/{name}/__init__.py": b""}, sorted(data)

    def _module(self) -> str:
        """What the tests import the solution as, or start it as."""
        defined = {getattr(node, "name", getattr(node, "id", "")) for node in ast.walk(self.tree)}
        named = [path.stem for path in filter(None, [self._stub, self._solution])]
        named += [re.sub(r"^test_|_test$", "", path.stem) for path in self._tests]
        fits: dict[str, int] = {}
        for test in self._tests:
            for node in ast.walk(parsed(test)):
                if isinstance(node, ast.ImportFrom) and node.module:
                    fits[node.module] = sum(alias.name in defined for alias in node.names)
                for alias in node.names if isinstance(node, ast.Import) else ():
                    used = re.findall(rf"\b{alias.asname or alias.name}\.(\w+)", _text(test))
                    fits[alias.name] = len(defined.intersection(used))
            fits = dict.fromkeys(re.findall(r"(\w+)\.py[\"']", _text(test)), 0) | fits
        foreign = {*sys.stdlib_module_names, *packages_distributions()} - set(named)
        own = [module for module in fits if module.partition(".")[0] not in foreign]
        best = max(
            own,
            key=lambda module: (
                module in named[: -len(self._tests)],
                fits[module],
                module in named,
            ),
            default=named[0],
        )
        if "." in best:
            raise UserError(
                f"The tests import {best}, but students hand in a single file. "
                f"Let them import {best.rpartition('.')[2]}."
            )
        return best

    def _helpers(self, files: list[Path]) -> list[Path]:
        """The modules beside these files that they import."""
        taken = [
            path.resolve() for path in filter(None, [self._solution, self._stub, *self._tests])
        ]
        found, waiting = [], list(files)
        for file in waiting:  # grows as we go
            for path in (file.with_name(f"{module}.py") for module in imported_by(parsed(file))):
                if path.is_file() and path.name != self.file and path.resolve() not in taken:
                    taken.append(path.resolve())
                    found.append(path)
                    waiting.append(path)
        return found

    def _data(self, files: list[Path]) -> dict[str, Path]:
        """Whatever lies beside these files, and is named in one of their texts."""
        found = {}
        for file in files:
            texts = (
                node.value for node in ast.walk(parsed(file)) if isinstance(node, ast.Constant)
            )
            named = {
                text.removeprefix("./").partition("/")[0] for text in texts if type(text) is str
            }
            for top in (path for path in file.parent.iterdir() if path.name in named):
                for path in plain_files(top):
                    if path.suffix != ".py":
                        found[path.relative_to(file.parent).as_posix()] = path
        return found


def plain_files(top: Path) -> list[Path]:
    paths = sorted(top.rglob("*")) if top.is_dir() else [top]
    clutter = re.compile(r"\..*|__pycache__|Thumbs\.db|desktop\.ini")
    return [
        path
        for path in paths
        if path.is_file() and not any(map(clutter.fullmatch, path.relative_to(top.parent).parts))
    ]


def _text(path: Path) -> str:
    return read_text(path)
