"""Makes an assignment of a folder of nbgrader's, as that course's settings have it."""

from __future__ import annotations

import ast
import logging
import re
import shutil
import tempfile
import warnings
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from grading.course.notebooks import KERNEL, read_ipynb, read_source, released_notebooks
from grading.course.packages import packages_for
from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.notebooks.statements import as_python
from grading.harness.source.file import imported_by
from grading.harness.syntax import syntax_tree
from grading.harness.text import read_text
from grading.support.files import write_tree

from .files import plain_files
from .importing import Imported

if TYPE_CHECKING:
    from nbformat import NotebookNode
    from traitlets.config import Config

CONFIG, TEMPLATES = "nbgrader_config.py", "autotests.yml"
_MARKERS = {  # each with its section and its option, as nbgrader spells them
    "SOLUTION": ("ClearSolutions", "solution_delimeter"),
    "HIDDEN TESTS": ("ClearHiddenTests", "test_delimeter"),
    "MARK SCHEME": ("ClearMarkScheme", "mark_scheme_delimeter"),
}
_LINK = re.compile(r"""(?:\]\(|\]: *|\b(?:src|href)=)(?:[<"']([^>"'\n]+)|([^\s)>]+))""")


def from_nbgrader(folder: Path, empty: Assignment) -> Imported:
    if not (sources := sorted(folder.glob("[!.]*.ipynb"))):
        raise UserError(
            f"There is no notebook in {folder}. Give the folder of one assignment, such as "
            "source/ps1, or give --solution."
        )
    config = _settings(folder)
    texts = {path: _standard(path, config) for path in sources}
    cells = [cell for path, text in texts.items() for cell in read_source(path, text).cells]
    if not any("BEGIN SOLUTION" in cell.source or cell.metadata.get("nbgrader") for cell in cells):
        raise UserError(
            f"No cell in {folder} is marked for nbgrader. Give a folder from source/, "
            "or a notebook as --solution."
        )
    trees = (syntax_tree(as_python(cell.source)) for cell in cells if cell.cell_type == "code")
    modules = (module for tree in trees for module in imported_by(tree or ast.Module([], [])))
    own, place = f"solutions/notebooks/{empty.name}", f"assignments/{empty.name}/notebooks"
    write_tree(empty.root, {f"{own}/{path.name}": text.encode() for path, text in texts.items()})
    files = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for top in sorted(folder.iterdir())
        for path in plain_files(top)
        if path.suffix != ".ipynb" and path.name not in (CONFIG, TEMPLATES)
    }
    secret = _linked_only_in_secret(cells, empty) & files.keys()
    data = {f"{place}/{name}": content for name, content in files.items() if name not in secret}
    # Markdown beside the sources would be taken for one of them.
    kept = {f"{own}/{name}": files[name] for name in secret if not name.endswith(".md")}
    write_tree(empty.root, data | kept)
    return Imported(replace(empty, given=tuple(data), packages=packages_for(modules)))


def _linked_only_in_secret(cells: list[NotebookNode], assignment: Assignment) -> set[str]:
    """Files that only a model answer or a marking scheme shows, and that no code reads."""
    prose = "\n".join(cell.source for cell in cells if cell.cell_type != "code")
    linked = {unquote("".join(link)).removeprefix("./") for link in _LINK.findall(prose)}
    released = [c for text in released_notebooks(assignment).values() for c in read_ipynb(text)]
    code = [cell for cell in cells if cell.cell_type == "code"]
    needed = unquote("\n".join(cell.source for cell in [*released, *code]))
    return {name for name in linked if not re.search(rf"(?<![\w-]){re.escape(name)}", needed)}


def _folders(folder: Path) -> list[Path]:
    """From the assignment's up to the course's, which is two above unless a config says more."""
    folders = [folder, *folder.parents]
    for depth, above in enumerate(folders[2:], 2):
        if (above / CONFIG).is_file():
            below = folders[depth - 1].name
            is_course = depth == 2 or below == "source" or above == Path.cwd().resolve()
            if is_course or re.search(rf"[\"']{re.escape(below)}\b", read_text(above / CONFIG)):
                return folders[: depth + 1]
    return folders[:3]


def _settings(folder: Path) -> Config:
    """The nearest config has the last word."""
    from traitlets.config import Config
    from traitlets.config.loader import PyFileConfigLoader

    config = Config()
    for path in (each / CONFIG for each in reversed(_folders(folder)) if (each / CONFIG).exists()):
        try:
            with chdir(path.parent):  # where nbgrader would run it
                config.merge(PyFileConfigLoader(CONFIG, str(path.parent)).load_config())
            config.merge(config.pop("GenerateAssignment", Config()))
            _own_markers(config)
        except (Exception, SystemExit) as error:  # it is the teacher's program
            raise UserError(
                f"Nothing was imported: {path} cannot be read ({type(error).__name__}: {error}). "
                "It may say what marks solutions and hidden tests, so please correct it."
            ) from None
    return config


def _own_markers(config: Config) -> dict[str, str]:
    """The standard line for each marker of the course's own."""
    markers = {}
    for kind, (section, option) in _MARKERS.items():
        for side in ("begin", "end"):
            standard = f"{side.upper()} {kind}"
            own = config[section].get(f"{side}_{option}", standard)
            if not (isinstance(own, str) and own.strip()):
                raise ValueError(f"{section}.{side}_{option} must be some text in quotes")
            if own != standard:
                markers[own] = f"### {standard}"
    return markers


def _standard(path: Path, config: Config) -> str:
    """The notebook with the standard markers, and with its automatic tests written out."""
    import nbformat

    text = read_text(path)
    try:
        before = [cell.source for cell in read_ipynb(text)]
    except ValueError as error:
        raise UserError(f"Please correct {path}: {error}.") from None
    with warnings.catch_warnings(action="ignore"):
        notebook = nbformat.reads(text, as_version=4)
        markers = _own_markers(config)
        for cell in notebook.cells:
            cell.source = "\n".join(_standard_line(s, markers) for s in cell.source.split("\n"))
        _instantiate_tests(notebook, path, config)
        is_same = before == [cell.source for cell in notebook.cells]
        return text if is_same else str(nbformat.writes(notebook)) + "\n"


def _standard_line(line: str, markers: dict[str, str]) -> str:
    """For nbgrader, a marker takes its whole line."""
    own = max((marker for marker in markers if marker in line), key=len, default="")
    return line.removesuffix(line.lstrip()) + markers[own] if own else line


def _instantiate_tests(notebook: NotebookNode, path: Path, config: Config) -> None:
    """nbgrader runs the solution, and writes what it gives into the tests."""
    import nbgrader
    from nbgrader.preprocessors import InstantiateTests

    step = InstantiateTests(config=config, log=logging.Logger(__name__, logging.CRITICAL))
    directive = re.compile(rf"(?m)^\s*#.*{re.escape(step.autotest_delimiter)}")
    if not any(c.cell_type == "code" and directive.search(c.source) for c in notebook.cells):
        return
    shipped = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide" / TEMPLATES
    own = (folder / step.autotest_filename for folder in _folders(path.parent))
    step.autotest_filename = str(next(filter(Path.is_file, own), shipped))
    notebook.metadata.kernelspec = KERNEL
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as copy:  # cells may write files
        shutil.copytree(path.parent, copy, dirs_exist_ok=True, ignore_dangling_symlinks=True)
        try:
            step.preprocess(notebook, {"metadata": {"path": copy}})
        except Exception as error:  # nbgrader passes on whatever goes wrong
            raise UserError(_failure(error, path, step.autotest_filename)) from None
        finally:
            if step.kc:  # after an error, nbgrader leaves its kernel running
                step.kc.shutdown(reply=True, timeout=10)
                step.kc.stop_channels()


def _failure(error: Exception, path: Path, templates: str) -> str:
    from nbclient.exceptions import CellExecutionError

    start = f"Nothing was imported: nbgrader cannot write the AUTOTEST lines of {path} as tests."
    if isinstance(error, CellExecutionError):
        return f"{start} Running it raises {error.ename}: {error.evalue}. Please correct that."
    if not error.args and type(error) is Exception:  # all that nbgrader says of this
        return f"{start} Move them into cells that are marked as 'Autograder tests'."
    return f"{start} Correct the python3 part of {templates} ({type(error).__name__}: {error})."
