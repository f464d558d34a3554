"""Writes the site. A file keeps its name and its date unless it changes, so browsers keep it."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from grading.course.packages import imports_in
from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import known, published_language, speaking, tr
from grading.publish.contents import imported_packages, own_files
from grading.publish.zip import checked_release
from grading.support.files import Tree, digest, write_atomically, zipped

from .contents import contents, first_steps
from .libraries import FOR_NOTEBOOKS, FOR_TESTS, editor_files, library_files, turtle_files
from .pyodide import pyodide_files, version_of

_HERE = Path(__file__).parent
_RECORD = "site.json"  # the page reads it first; the next build learns from it what is ours
_LACKING = {"threading", "multiprocessing", "concurrent", "socket", "tkinter", "curses", "urllib"}


def build_site(
    course: Course, folder: Path, through: str, language: str | None, pyodide: Path | None
) -> Iterator[str]:
    """Yield the lines of a report."""
    earlier = _earlier(folder)
    language = known(
        language or earlier.get("language") or published_language(course.root), course.root
    )
    python = pyodide_files(pyodide, folder / "pyodide")
    out = [
        each.name
        for each in course.assignments()
        if each.name in (through, *earlier.get("names", ()))
    ]
    course.assignment(through)
    tree, released = checked_release(course, out[-1], language, first_steps)
    imported = {each.name: _imports(each, tree) for each in released}
    packages = [p for each in released for p in (*each.packages, *imported_packages(each, tree))]
    libraries, compiled = library_files({*FOR_TESTS, *packages} - {*FOR_NOTEBOOKS})
    inside = {f"inside/{path.name}": path.read_bytes() for path in (_HERE / "inside").glob("*.py")}
    archives = {"course": tree, "libraries": libraries | inside | turtle_files()}
    if any(each.notebook_sources for each in released):
        ipython = library_files(FOR_NOTEBOOKS)[0]
        archives["notebooks"] = {
            name: data for name, data in ipython.items() if name not in libraries
        }
    with speaking(language, course.root):
        files = _files(tree, released, python, archives, language)
    _write(folder, files, earlier.get("files", []))
    yield f"Wrote the site, with {', '.join(each.name for each in released)}, to {folder}."
    for each in released:
        own = {re.split(r"[ <>=!~]", package)[0] for package in each.packages}
        shipped = {
            name.partition("/")[0].removesuffix(".py")
            for files in archives.values()
            for name in files
        }
        local = {Path(name).stem for name in tree}
        foreign = imported[each.name] - shipped - local - sys.stdlib_module_names
        if lacks := sorted(
            {*own.intersection(compiled), *foreign, *imported[each.name] & _LACKING}
        ):
            yield (
                f"Warning: {each.name} uses {', '.join(lacks)}, which the browser lacks. "
                "Give that assignment out as a tag or a zip."
            )
    yield "Copy the folder to any web server. To try it here, open the address that this prints:"
    yield f"  python -m http.server --bind 127.0.0.1 --directory {folder}"


def _earlier(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads((folder / _RECORD).read_bytes())
        return {key: record[key] for key in ("language", "names", "files")}
    if folder.is_file() or any(folder.glob("[!.]*")):
        raise UserError(f"{folder} holds other things than a site. Give a new or an empty folder.")
    return {}


def _imports(assignment: Assignment, tree: Tree) -> set[str]:
    """By its reference, its tests and its notebooks."""
    reference = {assignment.file: assignment.reference.read_bytes()} if assignment.file else {}
    return imports_in(own_files(assignment, tree) | reference)


def _files(
    tree: Tree,
    released: Sequence[Assignment],
    python: Tree,
    archives: dict[str, Tree],
    language: str,
) -> Tree:
    zips = {name: zipped(files, is_dated=False) for name, files in archives.items()}
    places = {name: f"python/{name}-{digest(data)[:10]}.zip" for name, data in zips.items()}
    page = {path.name: path.read_bytes() for path in (_HERE / "page").iterdir() if path.is_file()}
    template, page = page.pop("index.html").decode(), page | editor_files()
    app, runtime = (
        f"page-{digest(b''.join(page[name] for name in sorted(page)))[:10]}",
        f"pyodide/{version_of(python)}",
    )
    shown = re.compile(
        r"assignments/(?!toolkit/|locale/).*(?<!\.md)(?<!\.py)(?<!\.ipynb)(?<!\.toml)"
    )
    index = Environment(autoescape=True, undefined=StrictUndefined).from_string(template)
    files = {
        **{places[name]: data for name, data in zips.items()},
        **{f"{runtime}/{name}": data for name, data in python.items()},
        **{f"{app}/{name}": data for name, data in page.items()},
        **{f"files/{name}": data for name, data in tree.items() if shown.fullmatch(name)},
        "LICENSES.txt": (_HERE / "licenses.txt").read_bytes(),
        ".nojekyll": b"",
        "index.html": index.render(tr=tr, language=language, app=app).encode(),
    }
    record = contents(tree, released) | {"archives": places, "pyodide": runtime}
    record |= {
        "language": language,
        "names": [each.name for each in released],
        "files": sorted(files),
    }
    for_tests = imports_in({name: tree[name] for name in tree if name.startswith("tests/")})
    shipped = (each for each in for_tests if f"{each}/__init__.py" in archives["libraries"])
    record["preload"] = sorted({"pytest", "bs4", "grading.harness.plugin", *shipped})
    return files | {_RECORD: json.dumps(record, ensure_ascii=False).encode()}


def _write(folder: Path, files: Tree, earlier: list[str]) -> None:
    if not earlier:  # so that a build that is interrupted can be repeated
        write_atomically(folder / _RECORD, files[_RECORD])
    for name, content in files.items():
        write_atomically(folder / name, content, durable=False)
    for name in set(earlier) - files.keys():
        is_page = name.startswith("page-")  # a browser may have kept the index that names it
        if not is_page and (path := (folder / name).resolve()).is_relative_to(folder.resolve()):
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()
