"""A copy of a warm parent inherits nothing of a student's."""

import resource
from contextlib import closing

import psutil
import pytest

from grading.sandbox.confine import Walls, clean_environment, unprotected
from grading.sandbox.warm import WarmParent

pytestmark = pytest.mark.skipif(bool(unprotected()), reason="this machine cannot confine")


@pytest.fixture
def parent(tmp_path):
    with closing(WarmParent(["-S"], "import string", clean_environment(tmp_path))) as parent:
        yield parent


def start(parent, code, scratch):
    return parent.start(code, clean_environment(scratch), scratch, Walls([], [], 100, 20))


def output(parent, code, scratch):
    copy = start(parent, code, scratch)
    with copy.stdin, copy.stdout:
        printed = copy.stdout.read().decode()
    copy.wait()
    return printed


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
        assert not parent.is_free  # one at a time
        copy.kill()
    copy.wait()
    assert output(parent, "print(1)", tmp_path) == "1\n"


def test_a_parent_that_cannot_import_gives_no_copy(tmp_path):
    broken = WarmParent(["-S"], "import not_installed", clean_environment(tmp_path))
    with pytest.raises(RuntimeError, match="did not start"):
        start(broken, "", tmp_path)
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
