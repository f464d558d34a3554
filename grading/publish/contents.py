"""Which files go to students. Whatever no pattern here names stays with the teacher."""

import glob
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from string import Template

import grading
from grading.course.hidden import as_students_see_it, visible_files
from grading.course.manifest import manifest_text
from grading.course.packages import imports_in, packages_for
from grading.course.stubs import stub
from grading.harness.course import MANIFEST, Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import COURSE_LOCALE
from grading.harness.suite import Suite
from grading.harness.text import read_text
from grading.support.files import Tree, is_hidden

CORRECTED = ".new"  # the ending of a corrected copy of a file that students edit

_PICTURES = ("png", "jpg", "jpeg", "gif", "svg")
_TEXT = (".py", ".md", ".toml", ".txt", ".ipynb", ".svg", ".html", ".css", ".js", ".json", ".csv")
_SHARED = (
    "LICENSE",
    "assignments/__init__.py",
    f"{COURSE_LOCALE}/*/LC_MESSAGES/*.mo",
    *(f"assignments/toolkit/**/*.{ending}" for ending in ("py", "html", "css", "js")),
    "assignments/toolkit/*/**/*",  # data, such as word lists with their licences
    "tests/__init__.py",
)
_HARNESS = (
    "grading/__init__.py",
    "grading/harness/**/*.py",
    "grading/harness/replay/page.*",
    "grading/harness/locale/*/LC_MESSAGES/*.mo",
)
_PER_ASSIGNMENT = (
    f"assignments/{{}}/{MANIFEST}",
    "assignments/{}/README.md",
    "assignments/{}/README.??.md",
    "assignments/{}/hints*.md",
    *(f"assignments/{{}}/**/*.{ending}" for ending in _PICTURES),
    "tests/{}/**/*.py",
    "tests/{}/data/**/*",
)
_BACKUPS = "~", ".bak", ".orig", ".pyc", ".swp"
_ADDITIONS = {  # of the course's own, to two of the templates
    "requirements.txt": "assignments/requirements.txt",
    ".gitignore": "assignments/gitignore.txt",
}
_WITH_JUPYTER = {"ipython"}
_TEMPLATES = {
    "requirements.txt": "requirements.txt",
    "pytest.ini": "pytest.ini",
    ".gitignore": "gitignore",
    ".gitattributes": "gitattributes",
    ".github/workflows/score.yml": "score.yml",
    ".jupyterlab/pyproject.toml": "jupyterlab.toml",
    ".jupyterlab/settings.json": "jupyterlab.json",
}


def release_tree(course: Course, assignments: Sequence[Assignment]) -> Tree:
    """What a student needs for these assignments."""
    has_harness = (course.root / "grading" / "harness").is_dir()
    tree = _from_templates(course, assignments[0]) | _read(course.root, _SHARED)
    tree |= _read(course.root if has_harness else Path(grading.__file__).parents[1], _HARNESS)
    for assignment in assignments:
        tree |= _assignment_files(assignment)
    own = [text for each in assignments for text in own_files(each, tree).values()]
    own += [each.reference.read_bytes() for each in assignments if each.reference.is_file()]
    if not any(b"toolkit" in text for text in own):
        tree = {name: tree[name] for name in tree if not name.startswith("assignments/toolkit/")}
    tree["requirements.txt"] += _more_requirements(assignments, tree).encode()
    return tree


def _more_requirements(assignments: Sequence[Assignment], tree: Tree) -> str:
    """What the manifests list, and what the tests and notebooks import, as they go out."""
    listed = tree["requirements.txt"].decode().splitlines()
    packages = [p for each in assignments for p in each.packages if p not in listed]
    named = {re.split(r"[^\w.-]", line)[0].lower() for line in (*listed, *packages)} | _WITH_JUPYTER
    for each in assignments:
        imported = packages_for([*imports_in(own_files(each, tree)), *Suite(each).plugins])
        packages += [package for package in imported if package.lower() not in named]
    lines = ["", "# For the assignments", *dict.fromkeys(packages), ""]
    return "\n".join(lines) if packages else ""


def own_files(assignment: Assignment, tree: Tree) -> Tree:
    folders = f"tests/{assignment.name}/", f"assignments/{assignment.name}/"
    return {name: content for name, content in tree.items() if name.startswith(folders)}


def sheets_of(assignment: Assignment, tree: Tree) -> dict[str, str]:
    """By path, the language that each one's name gives, if any."""
    folder = _name(assignment.root, assignment.folder)
    sheet = re.compile(re.escape(folder) + r"/README(?:\.(..))?\.md")
    return {name: found[1] or "" for name in tree if (found := sheet.fullmatch(name))}


def solution_tree(course: Course, assignments: Sequence[Assignment]) -> Tree:
    """Each solution also stands at the student's own path, where one git command can put it."""
    tree = release_tree(course, assignments) | _read(course.root, ["solutions/__init__.py"])
    for assignment in assignments:
        for path in (assignment.file, f"solutions/{assignment.file}") if assignment.file else ():
            tree[path] = _bytes(assignment.reference)
        extras = f"solutions/extras/{assignment.name}"
        tree |= _read(course.root, [f"{extras}/**/*"])
        tree.pop(f"{extras}/release.txt", None)
        tree |= _listed(course.root, course.root / extras / "release.txt")
    return tree


def keeping_students_files(tree: Tree, published: Tree) -> Tree:
    """A file that students edit never changes once it is out, so no merge can conflict with it.

    If its source has changed, the new version goes beside it.
    """
    kept = {path: content for path, content in published.items() if students_edit(path)}
    corrected = {
        path + CORRECTED: tree[path] for path in kept if tree.get(path, kept[path]) != kept[path]
    }
    return tree | kept | corrected


def left_out(assignment: Assignment) -> list[str]:
    """Files in the assignment's folders that stay behind, perhaps to the teacher's surprise."""
    everything = [f"{folder}/{assignment.name}/**/*" for folder in ("assignments", "tests")]
    found = {_name(assignment.root, path) for path in _matching(assignment.root, everything)}
    return sorted(found - _assignment_files(assignment).keys())


def students_edit(path: str) -> bool:
    return bool(re.fullmatch(r"[^/]+\.py|assignments/[^/]+/notebooks/[^/]+\.ipynb", path))


def _assignment_files(assignment: Assignment) -> Tree:
    root, manifest = assignment.root, assignment.folder / MANIFEST
    if assignment.file and not re.fullmatch(r"[\w-]+\.py", assignment.file):
        raise UserError(f'Please correct {manifest}: file must be a plain name, like "task.py".')
    folder = f"assignments/{assignment.name}"
    tree = _read(root, [pattern.format(assignment.name) for pattern in _PER_ASSIGNMENT])
    # A notebook without a source may be the teacher's own, with the answers filled in.
    notebooks = [f"notebooks/{source.stem}.ipynb" for source in assignment.notebook_sources]
    # So may a web page that no sheet names.
    sheets = b"\n".join(tree[name] for name in sheets_of(assignment, tree)).decode()
    pages = re.findall(r"[\w.-]+\.html\b", sheets)
    tree |= _read(root, [f"{folder}/{name}" for name in (*notebooks, *pages)])
    # Data goes out byte for byte, since students' code must read the same at home and in class.
    data = [f"{folder}/data/**/*", *map(glob.escape, assignment.given)]
    tree |= _read(root, data, Path.read_bytes)
    if visible := visible_files(assignment):
        texts = visible | {manifest: manifest_text(as_students_see_it(assignment))}
        tree |= {_name(root, path): text.encode() for path, text in texts.items()}
    if assignment.file:
        tree[assignment.file] = stub(assignment).encode()
    return tree


def _from_templates(course: Course, first: Assignment) -> Tree:
    folder = Path(__file__).with_name("templates")
    tree = {path: read_text(folder / name).encode() for path, name in _TEMPLATES.items()}
    blanks = {"name": first.name, "file": first.file or "FILE.py"}
    for readme in folder.glob("README*.md"):
        tree[readme.name] = Template(read_text(readme)).substitute(blanks).encode()
    for name, addition in _ADDITIONS.items():
        tree[name] += b"".join(_read(course.root, [addition]).values())
    return tree


def _listed(root: Path, listing: Path) -> Tree:
    tree: Tree = {}
    for line in read_text(listing).splitlines() if listing.is_file() else []:
        if name := line.partition("#")[0].strip().replace("\\", "/").rstrip("/"):
            is_inside = name.startswith("solutions/") and not re.search(r"\.\.|\*\*", name)
            if not (is_inside and (files := _read(root, [name, f"{name}/**/*"]))):
                raise UserError(
                    f"Please correct {listing}: there is no file in {name!r}. "
                    "Write one path on each line, starting with solutions/."
                )
            tree |= files
    return tree


def _read(root: Path, patterns: Iterable[str], read: Callable[[Path], bytes] | None = None) -> Tree:
    """Without links, which could lead to a solution."""
    return {
        _name(root, path): (read or _bytes)(path)
        for path in _matching(root, patterns)
        if path.resolve() == root.resolve() / path.relative_to(root)
    }


def _matching(root: Path, patterns: Iterable[str]) -> list[Path]:
    return [
        path
        for pattern in patterns
        for path in root.glob(pattern)
        if path.is_file()
        if not any(is_hidden(p) or p.endswith(_BACKUPS) for p in path.relative_to(root).parts)
    ]


def _name(root: Path, path: Path) -> str:
    return unicodedata.normalize("NFC", path.relative_to(root).as_posix())


def _bytes(path: Path) -> bytes:
    """Text becomes UTF-8 with Unix line endings, however it was saved or checked out."""
    is_text = path.suffix.lower() in _TEXT or path.name.startswith("LICENSE")
    return read_text(path).encode() if is_text else path.read_bytes()
