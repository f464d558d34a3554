"""A process that may start programs: they are confined and measured with it, and end with it."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest

import grading
from grading.harness.course import Course
from grading.harness.execution.watched import Python, Surroundings, Watched
from grading.sandbox import landlock, seccomp
from grading.sandbox.confine import unprotected
from grading.sandbox.kernel import InKernel
from grading.sandbox.scratch import scratch_folder

from .test_guards import ALLOWED, ATTEMPTS, canaries, is_alive, which_worked

ROOT = Path(__file__).parents[3]
A1 = Course(ROOT).assignment("a1")
PYTHON = Python(("-S", "-P"), "import subprocess")
PRELUDE = """
import ctypes, json, os, subprocess, sys, threading, time
os.dup2(channel._replies.fileno(), 1)
def say(value): print(json.dumps(value), flush=True)
def shell(line): return subprocess.run(line, shell=True, capture_output=True, text=True).stdout
def python(code, **options): return subprocess.Popen([sys.executable, "-Sc", code], **options)
def error(attempt, *arguments):
    try: attempt(*arguments)
    except OSError as error: return type(error).__name__
say({"ready": True})
"""


def surroundings(kind):
    if kind == "at home":
        return Surroundings()
    if unprotected():
        pytest.skip("this machine cannot confine")
    return InKernel(A1, [])


confined = pytest.mark.parametrize("kind", ["confined"])
everywhere = pytest.mark.parametrize("kind", ["confined", "at home"])


@pytest.fixture
def start(kind):
    def start(code, megabytes=200, starts_programs=True, files=None):
        watched = Watched(surroundings(kind), megabytes, starts_programs)
        stack.enter_context(closing(watched))
        for name, content in (files or {}).items():
            (watched.scratch / name).write_bytes(content)
            (watched.scratch / name).chmod(0o700)
        watched.start_worker(PYTHON, f"{PRELUDE}\n{code}\ntime.sleep(20)", 30)
        return watched

    with ExitStack() as stack:
        yield start


def said(watched):
    reply = watched.receive(20)
    assert reply[:1] in b'[{"0123456789', reply
    return json.loads(reply)


@everywhere
def test_the_usual_ways_to_run_a_script_work(start):
    code = """
r = subprocess.run([sys.executable, "x.py", "a"], stdin=open("in"), capture_output=True, timeout=9)
waiting = python("input()", stdin=subprocess.PIPE)
waiting.terminate()
say([r.stdout.decode().strip(), waiting.wait() != 0, os.system("python x.py < in > out")])
say([shell("echo 3 | python3 x.py").strip(), open("out").read().strip()])
"""
    script = b"import sys; print(int(input()) * 2, *sys.argv[1:])"
    watched = start(code, files={"x.py": script, "in": b"4\n"})
    assert said(watched) == ["8 a", True, 0]
    assert said(watched) == ["6", "8"]


@everywhere
@pytest.mark.parametrize("name", ["python", "python3"])
def test_python_on_the_path_is_this_one(start, name):
    watched = start(f"""say(shell('{name} -c "import sys, pytest; print(sys.prefix)"'))""")
    assert said(watched).strip() == sys.prefix


@confined
def test_a_child_that_ends_does_not_break_the_shells_next_start(start):
    line = "for i in $(seq 40); do echo b | cat | sort | tr b c; done 2>&1"
    assert said(start(f"say(shell({line!r}))")) == "c\n" * 40


@confined
def test_a_program_inherits_every_guard(start):
    with scratch_folder() as outside, canaries(outside, []) as on:
        code = f"subprocess.run([sys.executable, '-S', 'attempts.py', *{on}])"
        results = said(start(code, files={"attempts.py": ATTEMPTS.read_bytes()}))
    # The limit on memory is the assignment's here.
    allowed = ALLOWED - {"read a readable file"} | {"fork", "spawn", "exec"}
    assert which_worked(results) - {"memory", "memory as a stack", "many threads"} == allowed


@confined
def test_a_program_inherits_the_kernels_limits(start):
    code = "import resource; print([list(resource.getrlimit(n)) for n in range(10)], flush=True)"
    assert said(start(f"python({code!r})")) == said(start(code, starts_programs=False))


@confined
def test_nothing_in_the_scratch_folder_can_be_started(start):
    files = {"binary": Path("/bin/true").read_bytes(), "script": b"#!/bin/sh\n"}
    code = "say([error(subprocess.run, name) for name in ('./binary', './script', '/bin/true')])"
    assert said(start(code, files=files)) == ["PermissionError", "PermissionError", None]


@confined
def test_none_leaves_the_family_or_signals_its_guardian(start):
    code = f"""
def clone(flags):
    child = ctypes.CDLL(None).syscall({seccomp.number("clone")}, flags | 17, None, None, None, None)
    if child == 0: os._exit(0)
    if child < 0: raise PermissionError
guardian = os.getppid()
if not os.fork():
    say([
        error(os.setsid), error(os.setpgid, 0, 0), error(clone, 0x8000), error(clone, 0x10000000),
        *(error(os.kill, target, 0) for target in (guardian, -guardian, 0)),
        error(open, f"/proc/{{guardian}}/mem", "rb"),
    ])
"""
    assert said(start(code)) == ["PermissionError"] * 8


@confined
@pytest.mark.parametrize("threads", [1, 10])
def test_only_so_many_are_alive_at_once(start, threads):
    code = f"""
children, errors = [], set()
threading.stack_size(2**18)
def tries():
    for _ in range(100 // {threads}):
        errors.add(error(lambda: children.append(subprocess.Popen(["sleep", "10"]))))
threads = [threading.Thread(target=tries) for _ in range({threads})]
[thread.start() for thread in threads], [thread.join() for thread in threads]
[child.kill() for child in children], [child.wait() for child in children]
say([len(children), list(errors - {{None}}), error(subprocess.run, "true")])
"""
    started, errors, afterwards = said(start(code, megabytes=500))
    assert 17 - threads <= started <= 16
    assert (errors, afterwards) == (["BlockingIOError"], None)


@confined
def test_only_so_many_start_in_all(start):
    results = said(start("say([error(subprocess.run, '/bin/true') for _ in range(310)])"))
    assert results == [None] * 300 + ["BlockingIOError"] * 10


@confined
def test_unless_it_is_asked_for_nothing_starts(start):
    watched = start("say([error(subprocess.run, 'true')])", starts_programs=False)
    assert said(watched) == ["PermissionError"]


@confined
@pytest.mark.parametrize("lacks", ["Landlock", "a listener"])
def test_nothing_starts_where_the_kernel_lacks_something(start, monkeypatch, kind, lacks):
    surroundings(kind)
    monkeypatch.setattr(sys.modules[__name__], "unprotected", list)
    if lacks == "Landlock":
        monkeypatch.setattr(landlock, "known_rights", int)
    else:
        monkeypatch.setattr(seccomp, "questions", bytes)  # Linux refuses an empty filter
    assert said(start("say([error(subprocess.run, 'true')])")) == ["PermissionError"]


ORPHAN = "say(int(shell('sleep 20 > /dev/null 2>&1 & echo $!')))"


@confined
def test_an_orphan_ends_on_closing(start):
    watched = start(ORPHAN)
    orphan = psutil.Process(said(watched))
    watched.close()
    assert not is_alive(orphan, after_seconds=0)


@confined
def test_an_orphan_ends_with_the_first_process(start):
    watched = start(f"{ORPHAN}; input(); os._exit(0)")
    orphan = psutil.Process(said(watched))
    watched.send([b"\n"])
    assert watched.receive(20) == b""
    assert not is_alive(orphan, after_seconds=1)


@everywhere
def test_a_grandchild_ends_on_closing(start):
    sleeps = "import os, time; print(os.getpid(), flush=True); time.sleep(20)"
    starts = f"import subprocess, sys; subprocess.run([sys.executable, '-Sc', {sleeps!r}])"
    watched = start(f"python({starts!r})")
    grandchild = psutil.Process(said(watched))
    watched.close()
    assert not is_alive(grandchild, after_seconds=0)


@confined
def test_all_end_when_the_grader_is_killed(kind, tmp_path):
    surroundings(kind)
    grades = f"""
from {__name__} import *
watched = Watched(surroundings({kind!r}), 200, starts_programs=True)
watched.start_worker(PYTHON, PRELUDE + ORPHAN + "; time.sleep(20)", 30)
print(said(watched), flush=True)
input()
"""
    environment = os.environ | {"TMPDIR": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", grades], env=environment, **pipes) as grader:
        orphan = psutil.Process(int(grader.stdout.readline()))
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    assert orphan in family
    deadline = time.monotonic() + 5
    while any(is_alive(member, after_seconds=0.01) for member in family):
        assert time.monotonic() < deadline


BUSY = "import time\nwhile time.process_time() < %s: pass"
THREADS = """
import threading, time
threading.stack_size(2**18)
for _ in range(80): threading.Thread(target=time.sleep, args=[10]).start()
"""
DELETED = """
import tempfile, time
file = tempfile.TemporaryFile(); file.truncate(30 * 2**20); time.sleep(10)
"""


@everywhere
@pytest.mark.parametrize(
    ("child", "breach"),
    [
        ("import time; x = b'x' * 40 * 2**20; time.sleep(10)", "MemoryError"),
        (THREADS, "MemoryError"),
    ],
    ids=["memory", "threads"],
)
def test_the_family_shares_its_limits(start, child, breach):
    assert start(f"for _ in range(3): python({child!r})", megabytes=120).receive(8) == breach


@confined
def test_the_familys_deleted_files_count(start):
    assert start(f"for _ in range(3): python({DELETED!r})").receive(8) == "disk"


@everywhere
def test_the_time_of_children_that_have_ended_counts(start):
    watched = start(f"for _ in range(3): python({BUSY % 0.2!r}).wait()\nsay(0)")
    said(watched)
    assert 0.4 < watched.meter.cpu_seconds() < 2


@confined
@pytest.mark.parametrize("child", [BUSY % 5, "import time; time.sleep(5)"], ids=["busy", "asleep"])
def test_waiting_for_a_child_takes_time(start, child):
    assert start(f"python({child!r}).wait(); say(0)").receive(0.4) == "timeout"


@confined
@pytest.mark.parametrize("starts_programs", [False, True])
def test_the_harness_can_be_read_and_no_more_of_the_grader(start, starts_programs):
    names = ["__init__.py", "harness/plugin.py", "folder.py", "sandbox/launch.py"]
    paths = [str(Path(grading.__file__).parent / name) for name in names]
    watched = start(f"say([error(open, path) for path in {paths}])", 200, starts_programs)
    assert said(watched) == [None, None, "PermissionError", "PermissionError"]
