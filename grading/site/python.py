"""The site's Python: Pyodide, and an image of it with the harness and all that the course needs."""

import sys
from collections.abc import Sequence
from pathlib import Path

from grading.course.packages import imports_in, packages_for
from grading.harness.course import Assignment
from grading.harness.execution.supplies import modules_of
from grading.harness.suite import Suite
from grading.publish.contents import own_files
from grading.pyodide.image import COURSE, LIBRARIES, files_in, image, packed
from grading.pyodide.libraries import distributions
from grading.pyodide.runtime import Runtime
from grading.run.reference import require_fit_sandbox
from grading.sandbox.choice import using
from grading.support.files import Tree

_HERE = Path(__file__).parent
_OPENING = f"""
sys.path.insert(0, "{COURSE}"); sys.modules["jedi"] = None
import grading.harness.plugin, grading.harness.replay.page, inside.tasks; inside.tasks.warm_up()
"""
_FOR_NOTEBOOKS = "import inside.cells, inside.kernel"
_HARMLESS = {"turtle", "antigravity", "this", "__main__"}  # to leave unimported


class SitePython:
    def __init__(self, runtime: Runtime, tree: Tree, released: Sequence[Assignment]) -> None:
        """Raises Unfit if an assignment cannot work there."""
        self._runtime, self._tree = runtime, tree
        self._has_notebooks = any(each.notebook_sources for each in released)
        self._modules = {"pytest", "bs4", *["IPython"] * self._has_notebooks}
        for each in released:
            self._modules |= {*modules_of(each), *Suite(each).plugins, *self._imports(each)}
        self._packages = {*packages_for(self._modules), *(p for a in released for p in a.packages)}
        with using("portable"):
            for each in released:
                require_fit_sandbox(each, notebooks=True)

    def parts(self) -> Tree:
        """As page/image.js fetches them. The memory is too large to send, so it makes its own."""
        pyodide, tree = self._runtime.files, self._tree
        harness = {f"{COURSE}/{name}": tree[name] for name in tree if name.startswith("grading/")}
        files = harness | files_in(_HERE / "inside", f"{LIBRARIES}/inside")
        opening = _OPENING + _FOR_NOTEBOOKS * self._has_notebooks
        folder = image(opening, self._packages, self._modules, files)
        course = {f"{COURSE}/{name}": tree[name] for name in sorted(tree)}
        parts = {name: (folder / name).read_bytes() for name in ("opening", "files")}
        parts["course"] = packed({name: course[name] for name in course if name not in harness})
        parts |= {"wasm": pyodide["pyodide.asm.wasm"], "lock": pyodide["pyodide-lock.json"]}
        return parts | {"stdlib": pyodide["python_stdlib.zip"]}

    def scripts(self) -> Tree:
        """With an ending that every server knows."""
        pyodide, shared = self._runtime.files, _HERE.with_name("pyodide") / "js"
        files = {name: (shared / name).read_bytes() for name in ("boot.js", "files.js")}
        return files | {f"{name}.js": pyodide[f"{name}.mjs"] for name in ("pyodide", "pyodide.asm")}

    def licences(self) -> bytes:
        texts = {
            path.stem: path.read_bytes() for path in sorted((_HERE / "licences").glob("*.txt"))
        }
        texts |= {name: text for name, text in self._tree.items() if "LICENSE" in name}
        for each in distributions(self._packages, self._runtime):
            for path in each.files or ():
                if path.name.upper().startswith(("LICEN", "COPYING", "NOTICE")):
                    texts[f"{each.name} {each.version}: {path.name}"] = path.read_binary()
        parts = (f"{'=' * 20} {name}\n\n".encode() + text for name, text in texts.items())
        return b"\xef\xbb\xbf" + b"\n\n".join(parts)  # or a browser would guess the encoding

    def _imports(self, assignment: Assignment) -> set[str]:
        """By its reference, its given code, its tests and its notebooks."""
        files = own_files(assignment, self._tree) | {
            name: self._tree[name] for name in assignment.given
        }
        files |= {assignment.file: assignment.reference.read_bytes()} if assignment.file else {}
        names = imports_in(files) - _HARMLESS
        return {name for name in names if name in sys.stdlib_module_names or packages_for([name])}
