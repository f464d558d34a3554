"""A copy of a warm parent is confined like a new process, and inherits nothing of a student's."""

import json
import resource
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from grading.sandbox import WarmParent, clean_environment, scratch_folder, unprotected

from .test_guards import ALLOWED, ATTEMPTS, canaries, is_alive, which_worked

pytestmark = pytest.mark.skipif(bool(unprotected()), reason="this machine cannot confine")


@pytest.fixture
def parent(tmp_path):
    with closing(WarmParent(["-S"], "import string", clean_environment(tmp_path))) as parent:
        yield parent


def start(parent, code, scratch, **changes):
    walls = {"readable": [], "hidden": [], "megabytes": 100, "cpu_seconds": 20} | changes
    return parent.start(code, environment=clean_environment(scratch), scratch=scratch, **walls)


def output(parent, code, scratch, **changes):
    copy = start(parent, code, scratch, **changes)
    with copy.stdin, copy.stdout:
        printed = copy.stdout.read().decode()
    copy.wait()
    return printed


def test_every_guard_holds(parent):
    with scratch_folder() as scratch, scratch_folder() as outside, canaries(outside, []) as on:
        code = f"import runpy, sys; sys.argv[1:] = {on}; runpy.run_path({str(ATTEMPTS)!r})"
        readable, hidden = [ATTEMPTS, outside / "library"], [outside / "library/course"]
        results = json.loads(output(parent, code, scratch, readable=readable, hidden=hidden))
    assert which_worked(results) == ALLOWED


def test_nothing_passes_from_one_copy_to_the_next(parent, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    code = """
import os, string
print(hasattr(string, "note"), "NOTE" in os.environ, os.path.expanduser("~") == os.getcwd())
string.note = os.environ["NOTE"] = "canary"
"""
    assert output(parent, code, first) == output(parent, code, second) == "False False True\n"


def test_a_copy_holds_only_its_two_pipes(parent, tmp_path):
    copy = start(parent, "print(flush=True); input()", tmp_path)
    with copy.stdin, copy.stdout:
        copy.stdout.readline()
        assert psutil.Process(copy.pid).num_fds() == 3
        assert start(parent, "", tmp_path) is None  # one at a time
        copy.kill()
    copy.wait()
    assert output(parent, "print(1)", tmp_path) == "1\n"


def test_a_parent_that_cannot_import_gives_no_copy(tmp_path):
    broken = WarmParent(["-S"], "import not_installed", clean_environment(tmp_path))
    assert start(broken, "", tmp_path) is None
    assert not broken.is_free


def test_threads_have_the_same_room_whatever_the_teachers_stack_limit(tmp_path):
    before = resource.getrlimit(resource.RLIMIT_STACK)
    if before[1] != resource.RLIM_INFINITY:
        pytest.skip("the limit cannot be raised")
    resource.setrlimit(resource.RLIMIT_STACK, (200 * 2**20, before[1]))
    try:
        parent = WarmParent(["-S"], "", clean_environment(tmp_path))
    finally:
        resource.setrlimit(resource.RLIMIT_STACK, before)
    with closing(parent):
        code = "import threading; threading.Thread(target=print, args=[1]).start()"
        assert output(parent, code, tmp_path) == "1\n"


def test_parent_and_copy_die_with_the_grader(tmp_path):
    grades = f"""
from pathlib import Path
from grading.sandbox import WarmParent
parent = WarmParent(["-S"], "", {{}})
copy = parent.start(
    "import time; print(flush=True); time.sleep(20)", environment={{}},
    scratch=Path({str(tmp_path)!r}), readable=[], hidden=[], megabytes=100, cpu_seconds=20,
)
copy.stdout.readline()
print(flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", grades], **pipes) as grader:
        grader.stdout.readline()
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    assert [is_alive(member, after_seconds=1) for member in family] == [False, False]
