"""The libraries that the browser needs, taken from this installation with their licences."""

import re
from collections.abc import Iterable
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path

from packaging.requirements import Requirement

from grading.support.files import Tree

FOR_TESTS, FOR_NOTEBOOKS = ("pytest", "beautifulsoup4"), ("ipython",)
_BROWSER = {"sys_platform": "emscripten", "platform_system": "Emscripten", "os_name": "posix"}
_BROWSER |= {"python_version": "3.13", "python_full_version": "3.13.0", "extra": ""}
_NOT_NEEDED = {"jedi", "psutil"}
_LEFT_OUT = re.compile(r"^\.\.|(^|/)(tests|__pycache__)/|\.(pyi|exe)$|/(RECORD|direct_url.json)$")
_COMPILED = (".so", ".pyd", ".dylib")
_EDITOR = ["lib/codemirror.js", "mode/python/python.js"]
_EDITOR += ["addon/edit/matchbrackets.js", "addon/comment/comment.js"]


def library_files(packages: Iterable[str]) -> tuple[Tree, list[str]]:
    """With all that they require. The second are those that are compiled, and so cannot go."""
    tree, compiled = Tree(), []
    waiting, seen = [Requirement(each).name for each in packages], set(_NOT_NEEDED)
    for name in waiting:  # grows as we go
        if name.lower() in seen:
            continue
        seen.add(name.lower())
        found = metadata.distribution(name)
        paths = [path for path in found.files or () if not _LEFT_OUT.search(path.as_posix())]
        if any(path.suffix in _COMPILED for path in paths):
            compiled.append(name)
            continue
        tree |= {path.as_posix(): path.read_binary() for path in paths}
        needs = map(Requirement, found.requires or ())
        waiting += [
            each.name for each in needs if not each.marker or each.marker.evaluate(_BROWSER)
        ]
    return tree, compiled


def turtle_files() -> Tree:
    """Pyodide leaves it out, for want of a window. The harness needs none."""
    found = PathFinder.find_spec("turtle")
    return {"turtle.py": Path(found.origin).read_bytes()} if found and found.origin else {}


def editor_files() -> Tree:
    """CodeMirror, as Jupyter's nbclassic ships it."""
    folder = Path(
        str(
            metadata.distribution("nbclassic").locate_file("nbclassic/static/components/codemirror")
        )
    )
    script = b"\n".join((folder / name).read_bytes() for name in _EDITOR)
    return {"codemirror.js": script, "codemirror.css": (folder / "lib/codemirror.css").read_bytes()}
