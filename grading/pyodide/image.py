"""Pyodide's memory and files after its imports. It is slow to make, and quick to start."""

import json
import re
import shutil
import subprocess
import sys
import time
import zlib
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path

from filelock import FileLock

from grading.course.packages import packages_for
from grading.harness.errors import GraderFault
from grading.sandbox.scratch import scratch_folder
from grading.support.files import Tree, short_digest, write_tree

from .deno import cache_folder, command, environment
from .libraries import Unavailable, distributions, files_of, is_webassembly
from .runtime import VERSION, runtime

LIBRARIES, COURSE = "/lib/python3.14/site-packages", "/course"
_HERE = Path(__file__).parent
_MOST_KEPT = 20
# Pyodide has its standard library as source, which each process would compile again.
_OPENING = """
import sys; sys.dont_write_bytecode = False
import likeness; likeness.make_alike()
import argparse, bisect, copy, csv, dataclasses, datetime, decimal, fractions, gettext, hashlib
import heapq, html, pathlib, pickle, pprint, queue, statistics, string, textwrap, tomllib, typing
def need(modules):
    for module in modules:
        try: __import__(module)
        except Exception as error: raise ImportError(f"cannot have {module}") from error
"""
_CLOSING = f"""
need({{modules}})
import compileall; compileall.compile_dir("{COURSE}/assignments", quiet=2)
"""


def packed(files: Tree) -> bytes:
    """As js/files.js reads it. A name that ends in a slash is a folder's."""
    index = json.dumps([[name, len(content)] for name, content in files.items()]).encode()
    return b"".join([len(index).to_bytes(4), index, *files.values()])


@cache
def scripts(home: Path) -> Path:
    """The folder in `home` that has Pyodide and our JavaScript."""
    ours = {path.name: path.read_bytes() for path in sorted((_HERE / "js").glob("*.js"))}
    return _kept(
        home / short_digest(VERSION, ours),
        lambda folder: write_tree(folder, runtime().files | ours),
    )


def image(opening: str, packages: Collection[str], modules: Collection[str], files: Tree) -> Path:
    """Its folder, with `memory`, `files`, and the `opening` that has made the one from the other.

    The `modules` are imported at its end. Raises Unavailable if one of them does not work there.
    """
    pyodide, home = runtime(), cache_folder() / "images"
    found, maker = distributions(packages, pyodide), scripts(home) / "make.js"
    files = files | {f"{LIBRARIES}/likeness.py": (_HERE / "likeness.py").read_bytes()}

    def make(folder: Path) -> None:
        print(
            "Preparing Python for the sandbox or the site. It is kept for next time.",
            file=sys.stderr,
        )
        libraries = {f"{LIBRARIES}/{name}": data for name, data in files_of(found).items()}
        write_tree(folder, {"files": packed(libraries | files)})
        # Compiled code cannot be in a snapshot. Importing it later still leaves its .pyc files.
        late = [
            m
            for m in modules
            if any(map(is_webassembly, distributions(packages_for([m]), pyodide)))
        ]
        early = sorted({*modules} - {*late})
        code = f"{_OPENING}\n{opening}\nneed({early})", _CLOSING.format(modules=late)
        write_tree(folder, {"opening": code[0].encode()})
        with scratch_folder() as scratch:
            made = subprocess.run(
                [*command(maker, "--allow-read=..", "--allow-write=."), *code, LIBRARIES, COURSE],
                cwd=folder,
                env=environment(scratch),
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
        said = made.stderr.decode("utf-8", "replace")
        if lacking := re.search(r"(?m)^ImportError: cannot have (\S+)", said):
            raise Unavailable(lacking[1])
        if made.returncode:
            raise GraderFault(f"Pyodide could not be prepared, so nothing was run.\n{said[-1500:]}")

    versions = sorted((each.name, each.version) for each in found)
    grounds = maker.parent.name, _OPENING, opening, sorted(modules), versions, sorted(files.items())
    return _kept(home / short_digest(*grounds), make)


def _kept(folder: Path, make: Callable[[Path], None]) -> Path:
    """It is made unless it is there and whole."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / "lock"):
        note = folder / "used"
        if not note.is_file() or note.read_bytes() != _checksums(folder):
            shutil.rmtree(folder, ignore_errors=True)
            _remove_unused(folder.parent)
            make(folder)
            note.write_bytes(_checksums(folder))
        note.touch()
    return folder


def _checksums(folder: Path) -> bytes:
    files = sorted(path for path in folder.iterdir() if path.name != "used")
    return str([(path.name, zlib.crc32(path.read_bytes())) for path in files]).encode()


def inside(path: Path) -> str:
    """Where it is for Pyodide."""
    return f"/{path.as_posix().lstrip('/')}"


def files_in(folder: Path, place: str = "") -> Tree:
    paths = {path.relative_to(folder): path for path in sorted(folder.rglob("*"))}
    return {
        f"{place or inside(folder)}/{name.as_posix()}{'/' * path.is_dir()}": b""
        if path.is_dir()
        else path.read_bytes()
        for name, path in paths.items()
        if "__pycache__" not in name.parts
    }


def _remove_unused(home: Path) -> None:
    used = sorted(home.glob("*/used"), key=lambda path: path.stat().st_mtime)
    recent = [path for path in used if path.stat().st_mtime > time.time() - 3600]  # perhaps in use
    for folder in set(home.glob("*/")) - {path.parent for path in [*used[-_MOST_KEPT:], *recent]}:
        shutil.rmtree(folder, ignore_errors=True)
