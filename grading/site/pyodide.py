"""Python for the browser, from a folder of the teacher's or from npm."""

import json
import re
import shutil
import subprocess
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

from grading.harness.errors import UserError
from grading.support.files import Tree

VERSION = "314.0.8"
_FITTING = re.compile(r"314\.\d+\.\d+|0\.29\.\d+")
_NEEDED = re.compile(
    r"pyodide(\.mjs|\.asm\.(m?js|wasm)|-lock\.json)|python_stdlib\.zip|package\.json"
)
_GET_IT = (
    f"Get it with `npm pack pyodide@{VERSION}` on any computer, and give that file as --pyodide."
)


def pyodide_files(path: Path | None, earlier: Path) -> Tree:
    """`earlier` is where the last build of this site has put them."""
    if path:
        return _checked(_read(path), path)
    if version_of(files := _read(earlier / VERSION)) == VERSION:
        return files
    if not (npm := shutil.which("npm")):
        raise UserError(f"The site needs Pyodide, and npm is not installed. {_GET_IT}")
    with tempfile.TemporaryDirectory() as folder:
        command = [npm, "pack", "--ignore-scripts", f"pyodide@{VERSION}"]
        subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
        if not (archive := next(Path(folder).glob("*.tgz"), None)):
            raise UserError(f"npm could not fetch Pyodide. {_GET_IT}")
        return _checked(_read(archive), archive)


def _read(path: Path) -> Tree:
    for folder in (path / "node_modules" / "pyodide", path / "package", path / "pyodide", path):
        if folder.is_dir():
            return {p.name: p.read_bytes() for p in folder.iterdir() if _NEEDED.fullmatch(p.name)}
    files = {}
    with suppress(tarfile.TarError, EOFError, OSError), tarfile.open(path) as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            if _NEEDED.fullmatch(name) and (file := archive.extractfile(member)):
                files[name] = file.read()
    return files


def version_of(files: Tree) -> str:
    """Empty unless all of it is there."""
    with suppress(KeyError, ValueError, TypeError):
        return str(json.loads(files["package.json"])["version"]) if len(files) >= 6 else ""
    return ""


def _checked(files: Tree, path: Path) -> Tree:
    if not (version := version_of(files)):
        raise UserError(f"{path} does not hold all of Pyodide. {_GET_IT}")
    if not _FITTING.fullmatch(version):
        raise UserError(f"{path} is Pyodide {version}, which does not fit. {_GET_IT}")
    return files
