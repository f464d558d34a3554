"""CodeMirror, as Jupyter's nbclassic ships it."""

from importlib import metadata
from pathlib import Path

from grading.support.files import Tree

_SCRIPTS = ["lib/codemirror.js", "mode/python/python.js"]
_SCRIPTS += ["addon/edit/matchbrackets.js", "addon/comment/comment.js"]


def editor_files() -> Tree:
    place = metadata.distribution("nbclassic").locate_file("nbclassic/static/components/codemirror")
    folder = Path(str(place))
    script = b"\n".join((folder / name).read_bytes() for name in _SCRIPTS)
    return {"codemirror.js": script, "codemirror.css": (folder / "lib/codemirror.css").read_bytes()}
