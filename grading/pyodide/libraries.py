"""Packages for Pyodide, with their licences: the installed ones, and its own for compiled ones."""

import re
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from grading.sandbox.choice import Unfit
from grading.support.files import Tree

from .runtime import Runtime

_SYSTEM = {"sys_platform": "emscripten", "platform_system": "Emscripten", "os_name": "posix"}
_NOT_NEEDED = {"jedi", "psutil"}  # likeness.py stands in for the latter
_LEFT_OUT = re.compile(r"^\.\.|(^|/)(tests|__pycache__)/|\.(pyi|exe)$|/(RECORD|direct_url.json)$")
_COMPILED = (".so", ".pyd", ".dylib")


class Unavailable(Unfit):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name} is needed, and none was found that works in Pyodide. If a full distribution "
            "of Pyodide has it, as it has pandas and Matplotlib, give that as --pyodide."
        )


def distributions(packages: Iterable[str], runtime: Runtime) -> list[metadata.Distribution]:
    """With all that they require."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [Requirement(each).name for each in sorted(packages)]
    version = runtime.lock["info"]["python"]
    system = _SYSTEM | {"python_version": version.rpartition(".")[0], "extra": ""}
    system["python_full_version"] = version
    for name in map(canonicalize_name, waiting):  # grows as we go
        if name not in {*found, *_NOT_NEEDED}:
            found[name] = _distribution(name, runtime)
            needs = map(Requirement, found[name].requires or ())
            waiting += [
                each.name for each in needs if not each.marker or each.marker.evaluate(system)
            ]
    return list(found.values())


def files_of(found: Iterable[metadata.Distribution]) -> Tree:
    files = {
        path.as_posix(): path.read_binary()
        for each in found
        for path in _paths(each)
        if path.suffix not in _COMPILED or is_webassembly(each)
    }
    # Pyodide leaves turtle out, for want of a window. The harness needs none.
    if (turtle := PathFinder.find_spec("turtle")) and turtle.origin:
        files["turtle.py"] = Path(turtle.origin).read_bytes()
    return files


def is_webassembly(distribution: metadata.Distribution) -> bool:
    return "wasm32" in (distribution.read_text("WHEEL") or "")


def _paths(distribution: metadata.Distribution) -> Iterator[metadata.PackagePath]:
    return (path for path in distribution.files or () if not _LEFT_OUT.search(path.as_posix()))


def _distribution(name: str, runtime: Runtime) -> metadata.Distribution:
    listed = runtime.lock["packages"].get(name, {}).get("file_name", "")
    with suppress(metadata.PackageNotFoundError):  # only Pyodide's version of another needs it
        installed = metadata.distribution(name)
        is_pure = listed.endswith("-none-any.whl")  # any compiled part only makes it faster
        if is_pure or not any(path.suffix in _COMPILED for path in _paths(installed)):
            return installed
    wheel = (
        runtime.folder / listed if (runtime.folder / listed).is_file() else _fetched(name, runtime)
    )
    [info] = (each for each in zipfile.Path(wheel).iterdir() if each.name.endswith(".dist-info"))
    return metadata.PathDistribution(info)


def _fetched(name: str, runtime: Runtime) -> Path:
    folder, info = runtime.folder / name, runtime.lock["info"]
    if not any(map(zipfile.is_zipfile, folder.glob("*.whl"))):
        print(f"Looking for {name} for Pyodide. This is needed only once.", file=sys.stderr)
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        command += [f"--platform=pyemscripten_{info['abi_version']}_wasm32", "--retries=1"]
        command += [f"--python-version={info['python']}", f"--dest={folder}", name]
        subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
    if not (wheel := next(filter(zipfile.is_zipfile, folder.glob("*.whl")), None)):
        raise Unavailable(name)
    return wheel
