"""Lays a new import over an earlier one, so that what the teacher has changed since stays."""

import re
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from grading.harness.course import MANIFEST
from grading.harness.errors import UserError
from grading.support.files import write_tree

EXAMPLES = re.compile(rb"<!-- examples -->.*<!-- /examples -->", re.DOTALL)


def merged(name: str, then: bytes, teachers: bytes, new: bytes) -> bytes:
    """`then` is what the earlier import wrote."""
    if teachers in (then, new):
        return new
    if Path(name).name == MANIFEST:
        documents = [
            tomlkit.parse(each.decode("utf-8-sig", "replace")) for each in (then, teachers, new)
        ]
        _merge_tables(*documents)
        return tomlkit.dumps(documents[1]).encode()
    if name.endswith(".md"):
        examples = EXAMPLES.search(new)
        return EXAMPLES.sub(lambda old: examples[0] if examples else old[0], teachers)
    with tempfile.TemporaryDirectory() as folder:
        write_tree(Path(folder), {"teachers": teachers, "then": then, "new": new})
        command = ["git", "merge-file", "--stdout", "teachers", "then", "new"]
        done = subprocess.run(command, cwd=folder, capture_output=True)
    if done.returncode:
        raise UserError(
            f"Nothing was imported: you have edited {name} just where it would change. "
            "Move that file away, import again, and then put your edits back."
        )
    return done.stdout


def _merge_tables(then: Mapping[str, Any], teachers: Any, new: Mapping[str, Any]) -> None:
    for key in {**then, **new}:
        if key == "step":
            _merge_steps(then.get(key, []), teachers, new.get(key, []))
        elif all(isinstance(each.get(key), Mapping) for each in (then, teachers, new)):
            _merge_tables(then[key], teachers[key], new[key])
        elif key == "order" or teachers.get(key) != then.get(key):
            continue
        elif key not in new:
            del teachers[key]
        elif new[key] != then.get(key):
            teachers[key] = new[key]


def _merge_steps(then: list[Any], manifest: Any, new: list[Any]) -> None:
    """A test keeps its step and its points. One that is gone goes, whatever its points."""
    before, now = ({test for step in steps for test in step["tests"]} for steps in (then, new))
    steps = manifest.setdefault("step", tomlkit.aot())
    for step in steps:
        for test in (before - now).intersection(step["tests"]):
            del step["tests"][test]
    for step in new:
        known = {test for each in steps for test in each["tests"]}
        same = next((each for each in steps if each.get("function") == step.get("function")), None)
        if same is None and not known.intersection(step["tests"]):
            steps.append(step)
        for test in step["tests"].keys() - before - known if same is not None else ():
            same["tests"][test] = step["tests"][test]  # type: ignore[index]
    for number in reversed([n for n, step in enumerate(steps) if not step["tests"]]):
        del steps[number]
