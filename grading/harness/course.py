"""A course on disk: its assignments, as their manifests describe them."""

import math
import re
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from .errors import UserError
from .language import current, tr
from .text import read_text

MANIFEST = "assignment.toml"
SLOWER = 4  # Pyodide takes up to so many times as long, so its seconds count as much less
AFTER_A_HANG = 0.2  # the share of a time limit that is left to code known to hang
_PACKAGE = re.compile(r"[A-Za-z][\w.-]*([ <>=!~,]+[\w.*]+)*")
Names, Paths, Lines = list[str], list[Path], tuple[str]
_OPTIONAL: dict[str, Any] = {"order": int, "limits": dict, "packages": Names, "given": Paths}
_OPTIONAL |= {"follow_through": bool, "stub_may_score": bool, "hidden_points": float}
_OPTIONAL |= {"tests_at": Path, "file_at": Path, "rubric": dict, "typed": Lines}
_INSIDE = re.compile(r"(?!solutions/)([^./\\:][^/\\:]*/)*[^./\\:][^/\\:]*")
_BUNDLED = Path(__file__).resolve().parents[1] / "bundled"


@dataclass(frozen=True)
class Limits:
    """What a submission may use. Seconds are its own, so a busy machine does not count."""

    seconds_per_call: float = 3
    average_seconds: float = 0.4  # for a call that a test repeats many times
    seconds_per_cell: float = 10  # in a notebook
    megabytes: float = 512


@dataclass(frozen=True)
class Step:
    number: int
    function: str
    title: str
    title_de: str
    tests: dict[str, float]  # the points of each test function
    bonus: bool

    @property
    def points(self) -> float:
        return sum(self.tests.values())

    @property
    def spoken_title(self) -> str:
        """In the current language. A manifest's own `title_de` needs no catalogue."""
        return (
            self.title_de if current() == "de" and self.title_de != self.title else tr(self.title)
        )


@dataclass(frozen=True)
class Assignment:
    root: Path  # of the course
    name: str
    title: str
    order: float
    file: str  # the one that students edit; empty if there are only notebooks
    steps: tuple[Step, ...]
    limits: Limits
    packages: tuple[str, ...] = ()  # as in a requirements file
    follow_through: bool = False  # a slip costs only its own step
    given: tuple[str, ...] = ()  # more files for students, by their path in the course
    stub_may_score: bool = False
    hidden_points: float | None = None  # in a published manifest: of the tests that it leaves out
    # Where plain tests find themselves and the file while they run, if not as in the course:
    tests_at: str = ""
    file_at: str = ""
    rubric: tuple[tuple[str, float], ...] = ()  # what the teacher marks by hand, with its points
    typed: tuple[str, ...] = ()  # into the program, for the output that they see then

    @property
    def is_script(self) -> bool:
        return not any(step.function for step in self.steps)

    @property
    def files(self) -> list[str]:
        """All that students hand in."""
        notebooks = [f"{source.stem}.ipynb" for source in self.notebook_sources]
        return [self.file, *notebooks] if self.file else notebooks

    @property
    def given_modules(self) -> list[Path]:
        return [self.root / name for name in self.given if name.endswith(".py")]

    @property
    def own_stub(self) -> Path:
        """If it is there, students get it in place of one that is derived."""
        return self.root / "solutions" / "stubs" / self.file

    @property
    def code_points(self) -> float:
        tested = sum(step.points for step in self.steps if not step.bonus)
        return tested + sum(points for _, points in self.rubric)

    @property
    def folder(self) -> Path:
        return self.root / "assignments" / self.name

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def tests(self) -> Path:
        return self.root / "tests" / self.name

    @property
    def reference(self) -> Path:
        return self.root / "solutions" / self.file

    @property
    def notebook_folder(self) -> Path:
        return self.folder / "notebooks"

    @property
    def notebook_sources(self) -> list[Path]:
        found = (self.root / "solutions" / "notebooks" / self.name).glob("[!.]*")
        return sorted(path for path in found if path.suffix in (".md", ".ipynb"))


@dataclass(frozen=True)
class Course:
    root: Path

    @classmethod
    def find(cls) -> "Course":
        """The course in the current folder, else the one that came with the package."""
        for root in (Path.cwd(), _BUNDLED, _BUNDLED.parents[1]):  # the last: an editable install
            if any(root.glob(f"assignments/*/{MANIFEST}")):
                return cls(root)
        raise UserError("There is no course here. Change to the folder that holds assignments/.")

    @property
    def is_bundled(self) -> bool:
        return self.root == _BUNDLED

    def assignments(self) -> list[Assignment]:
        """In the order in which students receive them."""
        found = map(read_manifest, self.root.glob(f"assignments/*/{MANIFEST}"))
        return sorted(found, key=lambda assignment: (assignment.order, assignment.name))

    def assignment(self, name: str) -> Assignment:
        known = {assignment.name: assignment for assignment in self.assignments()}
        if name not in known:
            raise UserError(f"There is no assignment {name!r}. Choose from: {', '.join(known)}.")
        return known[name]


def read_manifest(path: Path) -> Assignment:
    try:
        manifest = tomllib.loads(read_text(path))
        code: dict[str, Any] = {"file": str, "step": list}
        needed = code if code.keys() & manifest else {}
        needed = {"file": str} if "rubric" in manifest else needed
        _check(manifest, {"title": str} | needed, _OPTIONAL | code)
        rubric = manifest.get("rubric", {})
        _check(rubric, dict.fromkeys(rubric, float), {})
        limits = manifest.get("limits", {})
        _check(limits, {}, {field.name: float for field in fields(Limits)})
        steps = tuple(
            _step(number, table) for number, table in enumerate(manifest.get("step", ()), 1)
        )
        tests = [test for step in steps for test in step.tests]
        if twice := [test for test in tests if tests.count(test) > 1]:
            raise ValueError(f"{twice[0]} is listed in two steps; keep one")
    except ValueError as error:
        raise UserError(f"Please correct {path}: {error}.") from None
    return Assignment(
        root=path.parents[2],
        name=path.parent.name,
        title=manifest["title"],
        order=manifest.get("order", math.inf),
        file=manifest.get("file", ""),
        steps=steps,
        limits=Limits(**limits),
        packages=tuple(manifest.get("packages", ())),
        follow_through=manifest.get("follow_through", False),
        given=tuple(manifest.get("given", ())),
        stub_may_score=manifest.get("stub_may_score", False),
        hidden_points=manifest.get("hidden_points"),
        tests_at=manifest.get("tests_at", ""),
        file_at=manifest.get("file_at", ""),
        rubric=tuple(rubric.items()),
        typed=tuple(manifest.get("typed", ())),
    )


def _step(number: int, table: dict[str, Any]) -> Step:
    _check(table, {"title": str, "tests": dict}, {"function": str, "title_de": str, "bonus": bool})
    _check(table["tests"], dict.fromkeys(table["tests"], float), {})
    return Step(
        number=number,
        function=table.get("function", ""),
        title=table["title"],
        title_de=table.get("title_de", table["title"]),
        tests=table["tests"],
        bonus=table.get("bonus", False),
    )


_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number that is not negative, such as 2 or 0.5",
    bool: "true or false",
    list: "written as [[step]]",
    dict: "a table",
    Path: 'a folder, such as "lesson/tests" or "."',
    Lines: 'a list of lines, such as ["7", "yes"]',
    Names: 'a list of packages, such as ["numpy"]',
    Paths: 'a list of files in the course, outside solutions/, such as ["prices.csv"]',
}


def _is_of_kind(value: Any, kind: Any) -> bool:
    if kind is float:
        return type(value) in (int, float) and 0 <= value < math.inf
    if kind is Path:
        return value == "." or _is_of_kind([value], Paths)
    if pattern := {Lines: re.compile(".*"), Names: _PACKAGE, Paths: _INSIDE}.get(kind):
        return type(value) is list and all(type(v) is str and pattern.fullmatch(v) for v in value)
    return type(value) is kind


def _check(table: dict[str, Any], required: dict[str, type], optional: dict[str, type]) -> None:
    kinds = required | optional
    for key, value in table.items():
        if key not in kinds:
            raise ValueError(f"{key!r} is unknown here; choose from {', '.join(kinds)}")
        if not _is_of_kind(value, kinds[key]):
            raise ValueError(f"{key} must be {_KINDS[kinds[key]]}, not {value!r}")
    if missing := [key for key in required if key not in table]:
        raise ValueError(f"{missing[0]!r} is missing; add it")
