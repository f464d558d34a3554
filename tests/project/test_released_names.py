"""A program written against an earlier release keeps working.

released_names.txt lists each public name of commits 3da6606 and c1d11e1, with its parameters.
"""

import inspect
from importlib import import_module
from pathlib import Path

import pytest

LINES = Path(__file__).with_name("released_names.txt").read_text(encoding="utf-8").splitlines()
MODULES = sorted({line.partition(":")[0] for line in LINES})


@pytest.mark.parametrize("module", MODULES)
def test_each_name_is_there_and_takes_its_arguments(module):
    for line in (line for line in LINES if line.startswith(f"{module}:")):
        path, _, listed = line.partition(":")[2].partition("(")
        found = import_module(module)
        for name in path.split("."):
            found = getattr(found, name)
        if listed:
            old = [name for name in listed.rstrip(")").split(",") if name]
            now = inspect.signature(found).parameters
            assert list(now)[: len(old)] == old, line
            added = list(now.values())[len(old) :]
            assert all(each.default is not each.empty for each in added), line
