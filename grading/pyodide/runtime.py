"""Pyodide's own files: fetched once, or given by the teacher."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from grading.harness.errors import GraderFault, UserError
from grading.support.files import Tree, digest, write_atomically

from .deno import QUIET, cache_folder, deno_path

VERSION = "314.0.8"
_FILES = [
    "pyodide-lock.json",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide.mjs",
    "python_stdlib.zip",
]
_DIGEST = "9fb9f2a7964a10b45ce11c23488b84b88eab67e03d996949a45164e5322aeebb"  # of those, joined
_GET_IT = (
    f"On any computer, run `npm pack pyodide@{VERSION}` or download that release from Pyodide's "
    "own site. Give the file or its folder as --pyodide."
)


@dataclass(frozen=True)
class Runtime:
    folder: Path

    @property
    def files(self) -> Tree:
        return {name: (self.folder / name).read_bytes() for name in _FILES}

    @cached_property
    def lock(self) -> dict[str, Any]:
        """Its Python, and the packages of a full distribution."""
        return dict(json.loads((self.folder / _FILES[0]).read_bytes()))


def runtime(given: Path | None = None) -> Runtime:
    """What is `given` is kept, with any packages that it has, and need not be given again."""
    kept = Runtime(cache_folder() / f"pyodide-{VERSION}")
    if given or not _is_whole(_read(kept.folder, wheels=False)):
        files = _read(given) if given else _fetched()
        if not _is_whole(files):
            raise UserError(f"{given} is not Pyodide {VERSION}, or not all of it. {_GET_IT}")
        for name, content in files.items():
            write_atomically(kept.folder / name, content, durable=False)
    return kept


def _is_whole(files: Tree) -> bool:
    return digest(b"".join(files.get(name, b"") for name in _FILES)) == _DIGEST


def _fetched() -> Tree:
    print(f"Fetching Pyodide {VERSION}, 7 MB. This is needed only once.", file=sys.stderr)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # A school's proxy is known only to the system's list of certificates.
        environment = {"DENO_TLS_CA_STORE": "mozilla,system", **os.environ, "DENO_DIR": folder}
        subprocess.run(
            [deno_path(), "cache", "--no-config", "--no-lock", f"npm:pyodide@{VERSION}"],
            cwd=folder,
            env=environment | QUIET,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        files = _read(next(Path(folder).glob(f"npm/*/pyodide/{VERSION}"), Path(folder)))
    if not _is_whole(files):
        raise GraderFault(
            "Pyodide could not be fetched whole, so nothing was run. Check the connection, and "
            f"run the same command again. Or do without the connection: {_GET_IT}"
        )
    return files


def _read(path: Path, wheels: bool = True) -> Tree:
    def is_wanted(name: str) -> bool:
        return name in _FILES or (wheels and name.endswith(".whl"))

    for folder in (path / "node_modules" / "pyodide", path / "package", path / "pyodide", path):
        if folder.is_dir():
            return {
                each.name: each.read_bytes() for each in folder.iterdir() if is_wanted(each.name)
            }
    files = {}
    with suppress(tarfile.TarError, EOFError, OSError), tarfile.open(path) as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            if is_wanted(name) and (file := archive.extractfile(member)):
                files[name] = file.read()
    return files
