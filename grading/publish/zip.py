"""A release for students who have no git: checked like a tag, with other first steps."""

import re
import secrets
from collections.abc import Callable, Sequence
from datetime import date
from pathlib import Path

from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import ENGLISH, speaking, tr
from grading.support.files import Tree, is_zip_with, write_atomically, zipped

from .contents import release_tree, sheets_of
from .gate import refuse_stale_files, refuse_wrong_marks
from .leaks import refuse_leaks
from .translation import translated

_OURS = b"A release from celltower"
_SET_UP = """```
python -m venv .venv
source .venv/bin/activate
python -m pip install -r requirements.txt
```"""
_FOR_GIT = re.compile(
    r"<!-- git -->.*?<!-- /git -->|(?<=\n)(?=\n)(?![\s\S]*<!-- git -->)", re.DOTALL
)


def checked_release(
    course: Course,
    released: Sequence[Assignment],
    language: str,
    first_steps: Callable[[Assignment], str],
) -> Tree:
    """On each sheet, `first_steps` replace what stands between <!-- git --> and <!-- /git -->."""
    refuse_stale_files(course)
    tree = release_tree(course, released)
    for assignment in released:
        for name, own in sheets_of(assignment, tree).items():
            has_translation = name.replace(".md", f".{language}.md") in tree
            with speaking(own or (ENGLISH if has_translation else language), course.root):
                tree[name] = _with_steps(tree[name].decode(), first_steps(assignment)).encode()
    tree = translated(tree, language, course)
    refuse_leaks(tree, course.assignments())
    refuse_wrong_marks(course, released)
    return tree


def _with_steps(sheet: str, steps: str) -> str:
    return _FOR_GIT.sub(lambda found: steps if found[0] else f"\n{steps}\n", sheet + "\n", count=1)


def publish_zip(
    course: Course, path: Path, released: Sequence[Assignment], language: str, dry_run: bool
) -> list[str]:
    """Each zip unpacks into a folder with a new name, so that none can overwrite any work."""
    if path.exists() and not is_zip_with(path, _OURS):
        raise UserError(f"{path} exists, and publishing did not make it. Choose another name.")
    tree = checked_release(course, released, language, _first_steps)
    tree = {name: data for name, data in tree.items() if not name.startswith((".git", "README."))}
    with speaking(language, course.root):
        tree["README.md"] = _front_page(released).encode()
    if dry_run:
        return [*sorted(tree), "This was a dry run. Nothing went out."]
    top = f"{released[-1].name}-{date.today()}-{secrets.token_hex(2)}"
    write_atomically(path, zipped({f"{top}/{name}": data for name, data in tree.items()}, _OURS))
    return [f"Wrote {path}. Students unpack it, and read {top}/README.md."]


def _front_page(released: Sequence[Assignment]) -> str:
    sheets = (f"- [{tr(each.title)}](assignments/{each.name}/README.md)" for each in released)
    parts = [f"# {tr('Start here')}", "\n".join(sheets), _first_steps(released[-1])]
    return "\n\n".join(parts) + "\n"


def _first_steps(assignment: Assignment) -> str:
    steps = [
        tr(
            "If you have worked in an earlier folder, copy your own .py files and notebooks from "
            "there to the same places in this one."
        )
    ]
    if assignment.notebook_sources:
        steps.append(
            tr(
                "Start `jupyter lab`, and work through the notebooks in `{folder}`.",
                folder=f"assignments/{assignment.name}/notebooks/",
            )
        )
    if assignment.file:
        steps.append(
            tr(
                "Write your code in `{file}`. `python {file}` runs it, and `pytest` shows your "
                "score. `pytest --replay` lets you step through its first failure.",
                file=assignment.file,
            )
        )
    steps.append(
        tr("To hand in, upload {files}.", files=", ".join(f"`{name}`" for name in assignment.files))
    )
    opening = tr("You need Python 3.11 or later, but no git. In the unpacked folder, run:")
    windows = tr(
        "On Windows, the second line is `{line}`. Repeat it in each new terminal.",
        line=r".venv\Scripts\activate",
    )
    numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
    return "\n\n".join([opening, _SET_UP, windows, numbered])
