"""Writes the site. A file keeps its name and its date unless it changes, so browsers keep it."""

import gzip
import json
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined

from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import known, published_language, speaking, tr
from grading.publish.zip import checked_release
from grading.pyodide.runtime import runtime
from grading.sandbox.choice import Unfit
from grading.support.files import Tree, digest, is_zip_with, write_atomically, zipped

from .contents import contents, first_steps
from .editor import editor_files
from .python import SitePython

_PAGE = Path(__file__).with_name("page")
_RECORD = "site.json"  # the page reads it first; the next build learns from it what is ours
_OURS = b"A site from celltower"
_LINKED = re.compile(r"assignments/(?!toolkit/|locale/).*(?<!\.md)(?<!\.py)(?<!\.ipynb)(?<!\.toml)")


def build_site(
    course: Course,
    folder: Path,
    wanted: Sequence[Assignment],
    language: str | None,
    pyodide: Path | None,
) -> Iterator[str]:
    """Yield the lines of a report."""
    earlier, archive = _earlier(folder), Path(f"{folder.resolve()}.zip")
    if archive.exists() and not is_zip_with(archive, _OURS):
        raise UserError(
            f"{archive} exists, and `site` did not make it. Move it, or choose another folder."
        )
    language = known(
        language or earlier.get("language") or published_language(course.root), course.root
    )
    released = [
        e for e in course.assignments() if e in wanted or e.name in earlier.get("names", ())
    ]
    pyodides = runtime(pyodide)
    tree = checked_release(course, released, language, first_steps)
    try:
        python = SitePython(pyodides, tree, released)
        parts = python.parts()
    except Unfit as need:
        advice = "Give that assignment out as a tag or a zip."
        raise UserError(f"No site was made, since it would not work. {need}\n{advice}") from None
    places = {name: f"python/{name}-{digest(data)[:10]}.bin" for name, data in parts.items()}
    # The page unpacks them itself, since few servers compress, and some would do so twice.
    files = {places[name]: gzip.compress(data, 6, mtime=0) for name, data in parts.items()}
    files |= {f"files/{name}": data for name, data in tree.items() if _LINKED.fullmatch(name)}
    with speaking(language, course.root):
        files |= _page(python, language)
        record = contents(tree, released) | {"parts": places, "language": language}
    # Browsers keep the work under the id, so the address may change.
    record |= {"id": earlier.get("id") or secrets.token_hex(8), "files": sorted(files)}
    record |= {"names": [each.name for each in released]}
    files[_RECORD] = json.dumps(record, ensure_ascii=False).encode()
    _write(folder, files, earlier.get("files", []))
    write_atomically(archive, zipped(files, _OURS, is_dated=False), durable=False)
    yield f"Wrote the site, with {', '.join(record['names'])}, to {folder}, for any web server."
    yield f"In Moodle, upload {archive} as a File, unzip it, and make index.html the main file."
    yield "To try it here, open the address that this prints:"
    yield f"  python -m http.server --bind 127.0.0.1 --directory {folder}"


def _earlier(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = json.loads((folder / _RECORD).read_bytes())
        return {key: record[key] for key in ("language", "names", "files")} | {
            "id": record.get("id")
        }
    if folder.is_file() or any(folder.glob("[!.]*")):
        raise UserError(f"{folder} holds other things than a site. Give a new or an empty folder.")
    return {}


def _page(python: SitePython, language: str) -> Tree:
    own = {path.name: path.read_bytes() for path in sorted(_PAGE.glob("*.*s"))}
    own |= editor_files() | python.scripts()
    app = f"page-{digest(b''.join(own.values()))[:10]}"
    template = (_PAGE / "index.html").read_text(encoding="utf-8")
    index = Environment(autoescape=True, undefined=StrictUndefined).from_string(template)
    return {f"{app}/{name}": data for name, data in own.items()} | {
        "LICENSES.txt": python.licences(),
        ".nojekyll": b"",
        "index.html": index.render(tr=tr, language=language, app=app).encode(),
    }


def _write(folder: Path, files: Tree, earlier: list[str]) -> None:
    if not earlier:  # so that a build that is interrupted can be repeated
        write_atomically(folder / _RECORD, files[_RECORD])
    for name, content in files.items():
        write_atomically(folder / name, content, durable=False)
    for name in set(earlier) - files.keys():
        is_page = name.startswith("page-")  # a tab that is still open needs its worker
        if not is_page and (path := (folder / name).resolve()).is_relative_to(folder.resolve()):
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()
