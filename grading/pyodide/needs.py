"""The image for each of an assignment's processes in the portable sandbox."""

from pathlib import Path

from grading import harness
from grading.course.packages import imports_in, packages_for
from grading.harness.course import Assignment
from grading.harness.execution.process import PYTHON
from grading.harness.execution.supplies import modules_of
from grading.harness.execution.watched import Python
from grading.harness.notebooks.kernel import KERNEL
from grading.harness.suite import Suite
from grading.support import stamps

from .image import COURSE, LIBRARIES, files_in, image

GIVEN = f"{COURSE}/assignments"
_HARNESS = f"{LIBRARIES}/grading/harness"
_OPENING = f"""
_worker = sys.modules["_worker"] = type(sys)("_worker")
_worker.__path__ = ["{_HARNESS}/worker"]
import guest, _worker.tracing, _worker.turtles
"""
_START_SHELL = "; import _worker.shell; _worker.shell.start_shell(id, 'Minimal').run_cell('1')"
_known: dict[tuple[object, ...], Path] = {}


def image_for(assignment: Assignment, python: Python) -> Path:
    used: set[str] = set()
    if python == KERNEL:
        used = {"IPython", *_imports(assignment.notebook_folder, *assignment.notebook_sources)}
    elif python != PYTHON:
        used = {"pytest", *_imports(assignment.tests), *Suite(assignment).plugins}
    used |= _imports(*(assignment.root / name for name in assignment.given)) if used else set()
    modules = {*modules_of(assignment), *(module for module in used if packages_for([module]))}
    given = assignment.folder.parent
    if (key := (python, frozenset(modules), stamps.stamp(given))) not in _known or not _known[
        key
    ].is_dir():
        files = files_in(given, GIVEN) | files_in(Path(harness.__file__).parent, _HARNESS)
        files[f"{LIBRARIES}/guest.py"] = Path(__file__).with_name("guest.py").read_bytes()
        opening = _OPENING + python.imports + _START_SHELL * (python == KERNEL)
        _known[key] = image(opening, {*assignment.packages, *packages_for(modules)}, modules, files)
    return _known[key]


def _imports(*places: Path) -> set[str]:
    paths = (path for place in places for path in stamps.files_in(place))
    return imports_in({path.name: path.read_bytes() for path in paths})
