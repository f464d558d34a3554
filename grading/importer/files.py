"""Which of a teacher's files belong to an exercise, and where each goes in a course."""

import ast
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from importlib.metadata import packages_distributions
from itertools import takewhile
from pathlib import Path

from grading.course.markers import SOLUTION, blocks
from grading.course.packages import imports_in, packages_for
from grading.course.review import parsed
from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.source.file import imported_by
from grading.harness.suite import is_test_file
from grading.harness.text import read_text
from grading.support.files import is_hidden, write_tree

from .examples import Examples
from .skeleton import skeleton

_SOLVED = "muster|lo?e?ö?sung(?:en)?|solutions?|reference|model_answer|example"


class Solution:
    """A model solution that comes without tests."""

    def __init__(self, path: Path, stub: Path | None, example_files: Sequence[Path]) -> None:
        _require_python([path, stub])
        texts = (read_text(each) for each in example_files if each.is_file())
        names = {name for text in texts for name in re.findall(r"[\"']([\w .-]+\.\w+)[\"']", text)}
        self._data = {name: file for name in names if (file := path.parent / name).is_file()}
        self.path, self.stub, self.tree = path, stub, parsed(path)
        self.helpers = _helpers([path], [path, stub], path.name)
        self._modules = _imports([path, *self.helpers])
        refuse_missing_packages(path, self._modules)
        self.examples = Examples(self.tree, example_files)

    def placed(self, empty: Assignment, gives_helpers: bool = True) -> Assignment:
        """Writes it into the course. Students' file gets its name, unless that says "solution"."""
        stem = re.sub(rf"(?i)_?({_SOLVED})_?", "", self.path.stem)
        is_fit = stem.isidentifier() and stem not in sys.stdlib_module_names
        file = f"{stem if is_fit else empty.name.replace('-', '_')}.py"
        _require_importable(file)
        own = {f"solutions/{file}": self.path, f"solutions/stubs/{file}": self.stub}
        given = self._data | _data([self.path, *self.helpers])
        if gives_helpers:
            given |= {helper.name: helper for helper in self.helpers}
        else:
            own |= {f"solutions/{helper.name}": helper for helper in self.helpers}
        return _written(replace(empty, file=file, packages=packages_for(self._modules)), own, given)


class TeachersFiles:
    def __init__(self, solution: Path, tests: Sequence[Path], stub: Path | None) -> None:
        self._solution, self._tests, self._stub = solution, list(tests), stub
        _require_python([solution, *tests, stub])
        if solution.resolve() in map(Path.resolve, tests):
            raise UserError(f"{solution} is given as the solution and as tests. Give two files.")
        self._text = "\n".join(map(read_text, tests))
        self.words = set(re.findall(r"\w+", self._text))
        self.tree = parsed(solution)
        *package, module = self._module().split(".")
        self._file = f"{module}.py"
        self._root, self._file_at, self._tests_at = self._layout(package)
        _require_importable(self._file)

    def placed(self, empty: Assignment) -> Assignment:
        """Writes them into the course."""
        solution, file, folder = self._solution, self._file, f"tests/{empty.name}"
        named = [solution, self._stub, *self._tests]
        given = _helpers([solution, *filter(None, [self._stub])], named, file)
        beside = (each / "conftest.py" for each in self._folders(self._tests[0]))
        conftests = [path for path in beside if path.is_file()][:1]
        helpers = [p for p in _helpers([*self._tests, *conftests], named, file) if p not in given]
        own = {f"solutions/{file}": solution, f"solutions/stubs/{file}": self._stub}
        own |= {f"{folder}/{n}": path for n, path in self._test_files(helpers + conftests).items()}
        data = {path.name: path for path in given} | self._data([solution])
        testing = [*self._tests, *conftests, *helpers]
        data |= self._data(testing, self._root) if self._tests_at != "." else {}
        for place, path in self._data(testing).items():
            data[f"{folder}/{place}" if "__file__" in self.words else place] = path
        assignment = replace(empty, file=file, file_at=self._file_at, tests_at=self._tests_at)
        packages = packages_for(_imports([solution, *given]))
        assignment = _written(replace(assignment, packages=packages), own, data)
        made = {f"{folder}/__init__.py": b""}
        if not (self._stub or blocks(read_text(solution), SOLUTION)):
            made[f"solutions/stubs/{file}"] = skeleton(self.tree, self.words).encode()
        write_tree(empty.root, made)
        return assignment

    def _test_files(self, helpers: list[Path]) -> dict[str, Path]:
        """With the packages beside them that they import, by their place in the folder of tests."""
        found = {path.name: path for path in helpers}
        for module in set(re.findall(r"(?m)^\s*(?:from|import) +(\w+)", self._text)):
            package = self._tests[0].with_name(module)
            is_theirs = self._solution.resolve().is_relative_to(package.resolve())
            for path in () if is_theirs else package.rglob("*.py"):
                found[path.relative_to(package.parent).as_posix()] = path
        for path in self._tests:
            place = f"{'' if is_test_file(path.name) else 'test_'}{path.stem}.py"
            if found.setdefault(place, path).resolve() != path.resolve():
                raise UserError(f"Two files of tests are named {path.name}. Rename one.")
        return found

    def _module(self) -> str:
        """What the tests import the solution as, with its package, or start it as."""
        defined = {getattr(node, "name", getattr(node, "id", "")) for node in ast.walk(self.tree)}
        named = [path.stem for path in filter(None, [self._stub, self._solution])]
        named += [re.sub(r"^test_|_test$", "", path.stem) for path in self._tests]
        fits: dict[str, int] = {}
        for test in self._tests:
            for node in ast.walk(parsed(test)):
                if isinstance(node, ast.ImportFrom):
                    package = _packages_around(test)[: 1 - node.level or None] if node.level else []
                    module = ".".join([*package, *filter(None, [node.module])])
                    fits[module] = sum(alias.name in defined for alias in node.names)
                    inner = (each.name for each in node.names if each.name in {*named} - defined)
                    fits |= {f"{module}.{each}".lstrip("."): len(defined) for each in inner}
                for alias in node.names if isinstance(node, ast.Import) else ():
                    used = re.findall(rf"\b{alias.asname or alias.name}\.(\w+)", read_text(test))
                    fits[alias.name] = len(defined.intersection(used))
            fits = dict.fromkeys(re.findall(r"(\w+)\.py[\"']", read_text(test)), 0) | fits
        foreign = {*sys.stdlib_module_names, *packages_distributions()} - set(named)
        own = [module for module in fits if module.partition(".")[0] not in foreign]
        return max(
            filter(None, own),
            key=lambda module: (
                module.rpartition(".")[2] in named[: -len(self._tests)],
                fits[module],
                module in named,
            ),
            default=named[0],
        )

    def _layout(self, package: list[str]) -> tuple[Path, str, str]:
        """Where the teacher runs pytest, and from there the folders of the file and the tests."""
        home, root = self._tests[0].resolve().parent, self._solution.resolve().parent
        is_named = root.name in self.words and root.name.isidentifier()
        if is_named and self._solution.name == self._file and not home.is_relative_to(root):
            package = package or [root.name]
        if package and list(root.parts[-len(package) :]) == package:
            root = root.parents[len(package) - 1]
        elif package or not home.is_relative_to(root):
            root = [home, *home.parents][len(_packages_around(self._tests[0]))]
        if not home.is_relative_to(root):
            root = home
        place = home.relative_to(root).as_posix()
        is_fit = re.fullmatch(r"\.|(?!solutions)\w[\w/ -]*", place)
        return root, "/".join(package), place if is_fit else "."

    def _folders(self, test: Path) -> list[Path]:
        """From its own up to the root."""
        above = (path for path in test.resolve().parents[1:] if path.is_relative_to(self._root))
        return [test.parent, *above]

    def _data(self, files: list[Path], root: Path | None = None) -> dict[str, Path]:
        return _data(files, root, self._tests[0], self._text)


def _written(
    assignment: Assignment, code: Mapping[str, Path | None], given: Mapping[str, Path]
) -> Assignment:
    """Each file is at its place in the course. Students get those that are `given`."""
    tree = {place: read_text(path).encode() for place, path in code.items() if path}
    write_tree(assignment.root, tree | {place: path.read_bytes() for place, path in given.items()})
    return replace(assignment, given=tuple(sorted(given)))


def _require_python(paths: Sequence[Path | None]) -> None:
    for path in filter(None, paths):
        if not path.is_file():
            raise UserError(f"{path} is no file. Give a Python file.")
        if path.suffix == ".ipynb":
            raise UserError(f"{path} is a notebook. Give it as --solution, with no other file.")
        parsed(path)


def _require_importable(file: str) -> None:
    if not file[:-3].isidentifier() or file[:-3] in sys.stdlib_module_names:
        raise UserError(f"Students could not import a file named {file}. Rename it.")


def refuse_missing_packages(path: Path, modules: set[str]) -> None:
    for module in sorted(modules - sys.stdlib_module_names):
        if not packages_for([module]):
            raise UserError(
                f"Nothing was imported: {path} imports {module}, which is neither installed nor "
                f"beside it. If it is a package, run: python -m pip install {module}"
            )


def _imports(files: list[Path]) -> set[str]:
    return imports_in({f"{path.stem}.py": path.read_bytes() for path in files})


def _helpers(files: list[Path], others: Sequence[Path | None], own: str) -> list[Path]:
    """The modules beside these files that they import."""
    taken = [path.resolve() for path in filter(None, others)]
    found, waiting = [], list(files)
    for file in waiting:  # grows as we go
        for path in (file.with_name(f"{module}.py") for module in imported_by(parsed(file))):
            if path.is_file() and path.name != own and path.resolve() not in taken:
                taken.append(path.resolve())
                found.append(path)
                waiting.append(path)
    return found


def _data(
    files: list[Path], root: Path | None = None, test: Path | None = None, text: str = ""
) -> dict[str, Path]:
    """Whatever lies beside these files, or in the root, and is named in one of them.

    From the folder of the `test`, only what its `text` names.
    """
    found = {}
    for file in files:
        folder = root or file.parent
        named = {each.removeprefix("./").partition("/")[0] for each in _patterns(parsed(file))}
        patterns = [text for text in named if re.fullmatch(r"[\w*-]*\*[\w*-]*\.\w+", text)]
        endings = {text for text in named if re.fullmatch(r"\.\w+", text)}  # as in with_suffix
        patterns += [each.rpartition(".")[0] + ending for each in patterns for ending in endings]
        for top in folder.iterdir():
            is_named = top.name in named or any(fnmatchcase(top.name, each) for each in patterns)
            is_tests = test and test.resolve().is_relative_to(top.resolve())
            for path in plain_files(top) if is_named else ():
                place = path.relative_to(folder).as_posix()
                if path.suffix != ".py" and not (is_tests and path.name not in text):
                    found[place] = path
    return found


def _packages_around(file: Path) -> list[str]:
    inside = takewhile(lambda folder: (folder / "__init__.py").is_file(), file.resolve().parents)
    return [folder.name for folder in inside][::-1]


def _patterns(tree: ast.Module) -> Iterator[str]:
    """Its texts, and for f"case{n}.in" the pattern case*.in."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and type(node.value) is str:
            yield node.value
        elif isinstance(node, ast.JoinedStr):
            yield "".join(str(p.value) if isinstance(p, ast.Constant) else "*" for p in node.values)


def plain_files(top: Path) -> list[Path]:
    paths = sorted(top.rglob("*")) if top.is_dir() else [top]
    return [
        path
        for path in paths
        if path.is_file() and not any(map(is_hidden, path.relative_to(top.parent).parts))
    ]
