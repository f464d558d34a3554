"""Each guard, tried on canaries with and without confinement."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from grading.sandbox import landlock, seccomp
from grading.sandbox.confine import clean_environment, unprotected
from grading.sandbox.scratch import scratch_folder

pytestmark = pytest.mark.skipif(bool(unprotected()), reason="this machine cannot confine")

ATTEMPTS = Path(__file__).with_name("attempts.py")
ALLOWED = {"read a readable file", "write in scratch"}
OFF_ON_SOME_MACHINES = {"io_uring", "ptrace", "xattr"}
NOBODY = 65534
# Root becomes nobody, but keeps the right to read, since Python may lie in root's home.
BECOME_NOBODY = f"""
import ctypes, os, struct, sys
libc = ctypes.CDLL(None)
libc.prctl(8, 1, None, None, None)
os.setgid({NOBODY}); os.setuid({NOBODY})
libc.capset(struct.pack("Ii", 0x20080522, 0), struct.pack("6I", 4, 4, 4, 0, 0, 0))
libc.prctl(47, 2, 2, None, None)
os.execv(sys.argv[1], sys.argv[1:])
"""
# A grader, which passes on what the confined code prints.
GRADER = """
import sys; sys.path.insert(0, {root!r})
from pathlib import Path, PosixPath
from grading.sandbox import confine, landlock, seccomp, warm
{machine}
environment = confine.clean_environment(Path.cwd())
parent = warm.WarmParent(["-u"], "", environment)
copy = parent.start({code!r}, environment, Path.cwd(), confine.Walls(**{walls!r}))
for line in copy.stdout:
    print(line.decode(), end="", flush=True)
"""


def python(code):
    return [sys.executable, "-c", code]


def confine(code, machine="", **changes):
    """`machine` is code that takes something away from this one."""
    walls = {"readable": [], "hidden": [], "megabytes": 100, "cpu_seconds": 20} | changes
    root = str(Path(__file__).parents[3])
    return python(GRADER.format(root=root, machine=machine, code=code, walls=walls))


def output(command, scratch):
    environment = clean_environment(scratch)
    return subprocess.check_output(command, cwd=scratch, env=environment, text=True, timeout=60)


def make_canary_files(outside):
    (outside / "library/course").mkdir(parents=True)
    (outside / "library/link").symlink_to("course")
    for name in ("canary", "to_delete", "to_take", "library/module", "library/course/solution"):
        (outside / name).write_bytes(b"canary")


@contextmanager
def canaries(outside, as_user):
    """Files, listeners and a process. Yields the arguments for attempts.py."""
    make_canary_files(outside)
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        stack.enter_context(socket.create_server(str(outside / "stream"), family=socket.AF_UNIX))
        datagram = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        datagram.bind(str(outside / "datagram"))
        waits = [*as_user, *python("print(flush=True); open(0).read()")]
        victim = stack.enter_context(subprocess.Popen(waits, stdin=-1, stdout=-1))
        victim.stdout.readline()
        yield list(map(str, [outside, victim.pid, tcp.getsockname()[1], udp.getsockname()[1]]))


def attempt_everything(as_user, is_confined, machine=""):
    with scratch_folder() as scratch, scratch_folder() as outside, canaries(outside, as_user) as on:
        clean_environment(scratch)
        if as_user:
            for path in [scratch, outside, *scratch.rglob("*"), *outside.rglob("*")]:
                os.chown(path, NOBODY, NOBODY)
        code = f"import runpy, sys; sys.argv[1:] = {on}; runpy.run_path({str(ATTEMPTS)!r})"
        command = python(code)
        if is_confined:
            readable, hidden = [ATTEMPTS, outside / "library"], [outside / "library/course"]
            command = confine(code, machine, readable=readable, hidden=hidden)
        return json.loads(output([*as_user, *command], scratch))


def which_worked(results):
    return {name for name, worked in results.items() if worked}


@pytest.fixture(params=["this user", "nobody"])
def as_user(request):
    if request.param == "this user":
        return []
    if os.getuid() != 0:
        pytest.skip("this user is not root either")
    if subprocess.run([*python(BECOME_NOBODY), *python("")], check=False).returncode:
        pytest.skip("nobody cannot start this Python")
    return python(BECOME_NOBODY)


def test_without_confinement_the_attempts_work(as_user):
    results = attempt_everything(as_user, is_confined=False)
    assert set(results) - which_worked(results) <= OFF_ON_SOME_MACHINES


def test_under_confinement_they_fail_with_an_error(as_user):
    assert which_worked(attempt_everything(as_user, is_confined=True)) == ALLOWED


def test_the_first_version_of_landlock_is_enough():
    machine = "landlock.known_rights = lambda: (1 << 13) - 1"
    assert which_worked(attempt_everything([], True, machine)) == ALLOWED


@pytest.mark.parametrize(
    ("module", "probe", "gap", "works", "fails"),
    [
        (landlock, "known_rights", "read your files", "read a file", "tcp"),
        (seccomp, "available", "use the network", "tcp", "read a file"),
    ],
)
def test_a_missing_mechanism_is_named_and_the_other_holds(
    monkeypatch, module, probe, gap, works, fails
):
    monkeypatch.setattr(module, probe, lambda: 0)
    assert gap in " ".join(unprotected())
    machine = f"{module.__name__.rpartition('.')[2]}.{probe} = lambda: 0"
    assert which_worked(attempt_everything([], True, machine)) & {works, fails} == {works}


def test_a_readable_folder_inside_a_hidden_one_can_be_read(tmp_path):
    make_canary_files(tmp_path)
    code = f"print(open({str(tmp_path / 'library/module')!r}).read())"
    with scratch_folder() as scratch:
        command = confine(code, readable=[tmp_path / "library"], hidden=[tmp_path])
        assert output(command, scratch) == "canary\n"


def test_one_package_can_be_hidden_among_the_installed_ones(tmp_path):
    code = "import iniconfig\ntry: open(%r)\nexcept PermissionError: print('hidden')"
    code, hidden = code % pytest.__file__, [Path(pytest.__file__).parent]
    assert output(confine(code), tmp_path) == ""
    assert output(confine(code, hidden=hidden), tmp_path) == "hidden\n"


def test_the_teachers_variables_stay_outside(tmp_path):
    code = "import os; print(os.environ.get('CANARY'), os.path.expanduser('~'))"
    assert (
        output(confine(code, "import os; os.environ['CANARY'] = 'canary'"), tmp_path)
        == f"None {tmp_path}\n"
    )


def test_cpu_time_is_capped(tmp_path):
    code = "import time\nprint('begun')\nwhile time.process_time() < 3: pass\nprint('ended')"
    assert output(confine(code, cpu_seconds=1), tmp_path) == "begun\n"


def is_alive(process, after_seconds):
    with suppress(psutil.TimeoutExpired):
        process.wait(after_seconds)
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_unconfined_code_would_outlive_the_grader():
    command = python("import os, time; print(os.getpid(), flush=True); time.sleep(20)")
    starts_it = python("import subprocess, sys; subprocess.run(sys.argv[1:])")
    with subprocess.Popen([*starts_it, *command], stdout=subprocess.PIPE) as grader:
        submission = psutil.Process(int(grader.stdout.readline()))
        grader.kill()
    assert is_alive(submission, after_seconds=1)
    submission.kill()


def test_it_dies_with_the_grader(tmp_path):
    command = confine("import time; print(); time.sleep(20)")
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as grader:
        grader.stdout.readline()
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
    assert [is_alive(member, after_seconds=1) for member in family] == [False, False]
