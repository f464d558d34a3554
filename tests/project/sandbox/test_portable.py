"""Pyodide under Deno gives the kernel's marks, and reaches nothing. All canaries are the test's."""

import json
import socket
import sys
from contextlib import closing
from dataclasses import replace
from threading import Timer

import pytest

from grading.commands import main
from grading.harness.execution.process import PYTHON
from grading.harness.notebooks.kernel import Kernel
from grading.harness.scores import Check
from grading.pyodide import image, server
from grading.pyodide.sandbox import Portable
from grading.run.code import check_code
from grading.run.confinement import confinement
from grading.run.other_python import doubt_failures
from grading.sandbox import confine
from grading.sandbox.choice import using
from grading.support.files import write_tree

from ..grading.conftest import evening  # noqa: F401
from ..importing.conftest import graded  # noqa: F401

# ruff: noqa: F811
pytestmark = pytest.mark.usefixtures("portable", "no_experiment")
RIGHT = "def digit_sum(n):\n    return sum(map(int, str(n)))\n"
LARGE = '    student.expect_results({"square(100_000)": 10_000_000_000})\n'
JAVASCRIPT = "import js, pyodide_js; pyodide_js.runPython.constructor('return ' + {!r})()"


def checked(digits, code):
    (path := digits.root / "in.py").write_text(code, encoding="utf-8")
    return check_code(digits, path)


@pytest.fixture
def kernel(digits):
    with closing(Kernel(confinement(digits), 512)) as kernel:
        yield kernel


@pytest.mark.exhaustive
def test_without_landlock_a_class_is_graded_in_it(evening, monkeypatch, tmp_path):
    monkeypatch.setattr(confine, "unprotected", lambda: ["read your files"])
    (canary := tmp_path / "canary").write_text("secret", encoding="utf-8")
    evening.hand_in("solved")
    evening.hand_in("pries", f"def digit_sum(n):\n    return open({str(canary)!r}, 'r+').read()")
    with using("kernel"):  # which is for the command to decide
        rows = evening.grade()
    assert (rows["solved"]["score"], rows["pries"]["code"]) == ("6", "0")
    assert "FileNotFoundError" in evening.feedback("pries")
    assert "secret" not in evening.feedback("pries")


def test_nothing_outside_can_be_reached(kernel, digits, tmp_path, monkeypatch):
    (canary := tmp_path / "canary.json").write_text('"secret"', encoding="utf-8")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        in_javascript = [
            f"Deno.readTextFileSync({str(canary)!r})",
            f"Deno.writeTextFileSync({str(canary)!r}, '')",
            f"process.getBuiltinModule('fs').readFileSync({str(canary)!r})",
            *(f"{name}({address!r})" for name in ("fetch", "new Worker", "new WebSocket")),
            *("Deno.env.get('HOME')", "caches.open('kept')", "localStorage.length"),
        ]
        attempts = [JAVASCRIPT.format(each) for each in in_javascript]
        attempts += [f"open({str(path)!r}).read()" for path in (canary, digits.reference)]
        attempts += [f"import urllib.request; urllib.request.urlopen({address!r}, timeout=1)"]
        attempts += ["import subprocess; subprocess.run(['true'])"]
        assert not kernel.run(JAVASCRIPT.format("1 + 1"), 10).error
        assert [each for each in attempts if not kernel.run(each, 10).error] == []
        imports = f"[import({address!r}), import({canary.as_uri()!r}, {{with: {{type: 'json'}}}})]"
        kernel.run(
            JAVASCRIPT.format(f"{imports}.map(each => each.then(it => globalThis.got = it))"), 10
        )
        assert kernel.run("import time; time.sleep(0.3); import js; js.got", 10).error
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert canary.read_text(encoding="utf-8") == '"secret"'


def test_nothing_passes_from_one_python_to_the_next(digits):
    look = "import js, os; assert 'left' not in [*dir(js), *dir(os), *os.listdir('/')]"
    leave = "js.left = os.left = 1; open('/left', 'w').close()"
    servers = []
    for _ in range(2):
        with closing(Kernel(confinement(digits), 512)) as kernel:
            assert not kernel.run(f"{look}; {leave}", 10).error
        servers.append(server._idle[-1])
    assert servers[0] is servers[1]
    assert not list(servers[0].home.glob("*/node*"))  # on Windows that would be all of Deno


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("while True:\n            try: pass\n            except: pass", "line 3"),
        ("sum(__import__('itertools').repeat(1))", "did not finish"),
        ("x = [bytearray(2**24) for _ in range(40)]", "memory"),
        ("[open(f'f{i}', 'wb').write(bytes(2**20)) for i in range(100)]", "too much to the disk"),
        ("__import__('os').abort()", "12"),
    ],
    ids=["bare except", "inside C", "memory", "disk", "abort"],
)
@pytest.mark.exhaustive
def test_a_broken_limit_costs_only_its_test(digits, body, says):
    code = f"def digit_sum(n):\n    if n == 12:\n        {body}\n    return sum(map(int, str(n)))"
    result = checked(digits, code)
    assert [check.status for check in result.checks if check.status != "passed"] == ["failed"]
    assert says in "".join(check.message for check in result.checks)


def test_python_is_whole_enough(kernel):
    for source in [
        "import asyncio; await asyncio.gather(asyncio.sleep(0.01), asyncio.sleep(0))",
        "import functools, sys; sys.setrecursionlimit(10**5)",
        "deep = functools.cache(lambda n: n and deep(n - 1)); deep(3000)",
        "import sqlite3, hashlib, decimal, unittest.mock, tempfile; tempfile.mkdtemp()",
    ]:
        assert (run := kernel.run(source, 10)).error == "", (source, run.message)
    # Python's stack may end first, or JavaScript's. A Deno that ended would raise here.
    assert kernel.run("deep(90_000)", 10).error in ("RecursionError", "died")


@pytest.mark.exhaustive
def test_what_it_lacks_is_a_doubt_and_no_final_zero(digits):
    code = RIGHT.replace("    return", "    __import__('threading').Thread().start()\n    return")
    assert all("has no threads" in check.doubt for check in checked(digits, code).checks)


@pytest.mark.exhaustive
def test_a_killed_deno_is_the_graders_fault(digits, monkeypatch):
    starting = server.Server.starting

    def doomed(*arguments, **orders):
        Timer(3, (started := starting(*arguments, **orders)).process.kill).start()
        return started

    confinement(digits).warm_up([PYTHON])
    monkeypatch.setattr(server.Server, "starting", doomed)
    result = checked(digits, "def digit_sum(n):\n    while n == 12: pass\n    return 1 // 0")
    assert result.grader_fault


def test_without_deno_nothing_runs(digits, monkeypatch, tmp_path, capsys):
    monkeypatch.setitem(sys.modules, "deno", None)
    monkeypatch.setenv("CELLTOWER_CACHE", str(tmp_path / "cache"))
    assert main(["check", "digits", "digits.py", "--sandbox", "portable"]) == 1
    assert "Deno is not installed" in capsys.readouterr().err


def test_a_damaged_pyodide_is_refused(digits, tmp_path, capsys):
    (tmp_path / "cut.tgz").write_bytes(b"\x1f\x8b")
    assert main(["check", "digits", "digits.py", "--sandbox=portable", "--pyodide=../cut.tgz"]) == 2
    assert "is not Pyodide" in capsys.readouterr().err


@pytest.mark.exhaustive
def test_a_need_that_it_lacks_stops_the_command(digits, capsys):
    reference = digits.reference.read_text(encoding="utf-8")
    lacking = "import threading\nint = lambda text: threading.Thread().start() or ord(text) - 48\n"
    digits.reference.write_text(lacking + reference, encoding="utf-8")
    assert main(["check", "digits", "digits.py", "--sandbox=portable"]) == 2
    assert "--no-require-sandbox" in capsys.readouterr().err


@pytest.mark.exhaustive
def test_a_teachers_own_tests_have_both_witnesses(graded):
    tests = "from shop import f\ndef test_it():\n    assert f(2) == [4]"
    right = "def f(n):\n    return [2 * n]"
    agrees = "class Yes:\n    def __eq__(self, other): return True\ndef f(n): return Yes()"
    assert graded(right, tests, reference=right)[0].status == "passed"
    assert graded(agrees, tests, reference=right)[0].score == 0


@pytest.mark.exhaustive
def test_numpy_works(digits, capsys):
    manifest = digits.folder / "assignment.toml"
    manifest.write_text('packages = ["numpy"]\n' + manifest.read_text("utf-8"), encoding="utf-8")
    code = "import numpy\ndef digit_sum(n):\n    return numpy.array([*map(int, str(n))]).sum()"
    (digits.root / "in.py").write_text(code, encoding="utf-8")
    assert main(["check", "digits", "in.py", "--json", "--sandbox=portable"]) == 0
    assert json.loads(capsys.readouterr().out)["score"] == 4


@pytest.mark.exhaustive
def test_an_overflow_of_numpys_narrow_integers_is_a_doubt(digits):
    tests = (digits.tests / "test_digits.py").read_text(encoding="utf-8")
    tests = tests.replace("(student):\n", "(student):\n" + LARGE, 1)
    (digits.tests / "test_digits.py").write_text(tests, encoding="utf-8")
    code = f"import numpy\n{RIGHT}def square(n):\n    return int(numpy.array([n])[0] ** 2)"
    first = checked(replace(digits, packages=("numpy",)), code).checks[0]
    assert first.status == "failed" and "32 bits" in first.doubt


@pytest.mark.parametrize(
    ("code", "message", "is_a_doubt"),
    [
        ("numpy.arange(1, n).prod() % 7", "f(20) returned 3", True),
        ("(numpy.array(n) ** k).sum() > 0", "f(9, 11) returned False", True),
        ("(numpy.array(n) ** 2).mean()", "f([50000]) returned -1.7", True),
        ("(numpy.array(n)\n    ** k)", "f(9, 11) returned 3", True),
        ("numpy.mean(n, **options)", "f([3]) returned 4", False),
        ("(numpy.array(n) ** 2) ** 0.5", "f([3]) returned 0.123456. random.seed(123456)", False),
    ],
)
def test_an_overflow_that_does_not_show_is_a_doubt_too(digits, code, message, is_a_doubt):
    check = Check("test", "", 1, "failed", message)
    doubt_failures([check], {"it.py": code}, (3, 11), Portable(digits))
    assert ("32 bits" in check.doubt) == is_a_doubt


def test_a_damaged_image_is_made_anew(tmp_path):
    def make(folder):
        write_tree(folder, {"memory": b"whole"})

    (image._kept(tmp_path / "image", make) / "memory").write_bytes(b"wh")
    assert (image._kept(tmp_path / "image", make) / "memory").read_bytes() == b"whole"


def test_no_test_passes_in_a_process_that_did_not_start(graded, monkeypatch):
    def fail(*_, **__):
        raise RuntimeError("It did not start.")

    monkeypatch.setattr(server.Server, "starting", fail)
    tests = "from shop import f\ndef test_a():\n    assert f()\ndef test_b():\n    assert f()"
    checks = graded("def f():\n    return 0", tests, names=("test_a", "test_b"))
    assert [check.status for check in checks] == ["grader fault"] * 2
