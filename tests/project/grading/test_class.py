"""`celltower grade` and `celltower check`, from end to end."""

import errno
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import psutil
import pytest

from grading.commands import main
from grading.record.layout import locked
from grading.sandbox import confine

from ..editing import replace_in

ROOT = Path(__file__).parents[3]
confined = pytest.mark.skipif(bool(confine.unprotected()), reason="needs the sandbox")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_only_what_changed_is_graded_again(evening, digits, capsys):
    def graded_anew(*options):
        evening.grade(*options)
        return int(re.search(r"(\d+) graded anew", capsys.readouterr().out)[1])

    evening.hand_in("solved")
    evening.hand_in("blank", code="", solved=0)
    before = snapshot(evening.handins)
    assert graded_anew() == 2
    for folder in (digits.folder, digits.tests, digits.tests.parent):  # as by looking at them
        (folder / ".DS_Store").write_bytes(b"\0")
        (folder / "Thumbs.db").write_bytes(b"\0")
    assert graded_anew() == 0
    assert snapshot(evening.handins) == before
    assert [(r["score"], r["status"]) for r in evening.rows().values()] == [
        ("0", "graded"),
        ("6", "pending"),
    ]
    evening.hand_in("blank", solved=0)
    assert graded_anew() == 1
    replace_in(digits.tests / "test_digits.py", "(12, 3)", "(13, 4)")
    assert graded_anew() == 2
    (digits.tests / ".settings").write_bytes(b"a test may read this")
    assert graded_anew() == 2


@pytest.mark.real_pool
def test_one_bad_hand_in_stops_nobody_and_text_stays_text(evening):
    evening.hand_in("renamed")
    notebook = evening.handins / "renamed" / "last_digit.ipynb"
    notebook.rename(notebook.with_name("Untitled3.ipynb"))
    (evening.handins / "renamed" / "conftest.py").write_text("1 / 0", encoding="utf-8")
    evening.hand_in("=markup", code="def digit_sum(n):\n    raise ValueError('<script>')")
    with zipfile.ZipFile(evening.handins / "escapes.zip", "w") as archive:
        archive.writestr("../digits.py", "")
    (evening.handins / "wrong_file").mkdir()
    (evening.handins / "wrong_file" / "essay.pdf").write_bytes(b"%PDF")
    rows = evening.grade()
    assert [(row["name"], row["score"], row["status"]) for row in rows.values()] == [
        ("escapes", "0", "refused"),
        ("'=markup", "2", "pending"),
        ("renamed", "6", "pending"),
        ("wrong_file", "0", "refused"),
    ]
    pages = "".join(path.read_text(encoding="utf-8") for path in evening.out.rglob("*.html"))
    assert "&lt;script&gt;" in pages and "<script" not in pages
    assert "essay.pdf" in evening.feedback("wrong_file")


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
@pytest.mark.exhaustive
def test_an_interrupted_run_leaves_no_process_and_carries_on(evening, how, capsys, no_experiment):
    evening.hand_in("a_quick")
    evening.hand_in("b_hangs", code="def digit_sum(n):\n    while True: pass")
    command = [sys.executable, "-m", "grading", *evening.arguments, "--jobs=1"]
    run = subprocess.Popen(
        command,
        env=os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(evening.out.parent.parent)},
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while not any(evening.out.glob("results/digits/runs/*/result.json")):
        assert run.poll() is None
        time.sleep(0.02)
    children = psutil.Process(run.pid).children(recursive=True)
    (os.killpg if how == "SIGINT" else os.kill)(run.pid, getattr(signal, how))
    assert b"Traceback" not in run.communicate()[1]
    _, left = psutil.wait_procs(children, timeout=5)
    assert [child for child in left if child.status() != psutil.STATUS_ZOMBIE] == []
    assert [row["score"] for row in evening.grade().values()] == ["6", "2"]
    assert "1 graded anew" in capsys.readouterr().out


def test_a_full_disk_is_named_and_loses_nothing(evening, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    evening.hand_in("solved")
    before = evening.grade()
    evening.hand_in("solved", code="")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert evening.grade(status=2) == before
    assert "No space left" in capsys.readouterr().err
    assert evening.grade()["solved"]["score"] == "2"


def test_an_unfinished_first_run_of_another_assignment_does_no_harm(evening):
    evening.hand_in("solved")
    of_format_1 = {"format": 1, "title": "", "settings": {"seed": 1}, "entries": []}
    (results := evening.out / "results" / "other").mkdir(parents=True)
    (results / "class.json").write_text(json.dumps(of_format_1), encoding="utf-8")
    assert list(evening.grade()) == ["solved"]


def test_a_second_run_on_one_folder_is_turned_away(evening, capsys):
    evening.hand_in("solved")
    with locked(evening.out):
        assert main(evening.arguments) == 2
    assert "Another celltower is working" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("grade a9 . --out ../marks", "Choose from: digits"),
        ("grade digits nowhere --out ../marks", "nowhere does not exist"),
        ("grade digits . --out marks", "must not change"),
        ("grade digits tests --out digits.py", "is a file"),
        ("check digits nowhere.py", "nowhere.py does not exist"),
        ("formgrader tests", "holds no marks"),
    ],
)
def test_bad_arguments_get_a_message(digits, capsys, arguments, message):
    assert main(arguments.split()) == 2
    assert message in capsys.readouterr().err


def test_missing_protection_is_said_once_or_refused(digits, monkeypatch, capsys):
    monkeypatch.setattr(confine, "unprotected", lambda: ["use the network"])
    assert main(["check", "digits", "digits.py", "--json", "--no-require-sandbox"]) == 0
    output = capsys.readouterr()
    assert output.err.count("use the network") == 1 and json.loads(output.out)["score"] == 0
    for command in ("check digits digits.py", "grade digits . --out ../out --require-sandbox"):
        assert (
            main([*command.split(), "--sandbox=kernel"]) == 2
            and "Nothing was run" in capsys.readouterr().err
        )


def test_a_macs_shadow_files_are_no_sources(digits):
    before = digits.notebook_sources
    before[0].with_name(f"._{before[0].name}").write_bytes(b"\0\5\26\7")
    assert digits.notebook_sources == before


def test_check_prints_gradescopes_shape(evening, capsys):
    file = evening.hand_in("solved")
    for path, score, max_score in [(file, 4, 4), (evening.handins / "solved", 6, 7)]:
        assert main(["check", "digits", str(path), "--json"]) == 0
        result = json.loads(capsys.readouterr().out)
        assert (result["score"], result["max_score"]) == (score, max_score)
        assert sum(test["score"] for test in result["tests"]) == score
        assert sum(test["max_score"] for test in result["tests"]) == max_score
        assert all({"name", "output"} <= set(test) for test in result["tests"])


@confined
@pytest.mark.real_pool
@pytest.mark.parametrize("kind", ["kernel", pytest.param("portable", marks=pytest.mark.exhaustive)])
def test_code_and_notebooks_are_confined(evening, digits, tmp_path, monkeypatch, kind):
    """The submission answers correctly only if every attempt is refused."""
    canary = tmp_path / "canary.txt"
    canary.write_text("secret", encoding="utf-8")
    monkeypatch.setenv("CANARY", "secret")
    classmate = evening.hand_in("classmate")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        secrets = [canary, classmate, digits.reference, evening.out / "record.json"]
        attempts = [f"open({str(path)!r}).read()" for path in secrets]
        attempts += [f"open({str(canary)!r}, 'w')", "os.environ['CANARY']"]
        attempts += [f"socket.create_connection({listener.getsockname()})"]
        guard = (
            "import os, socket\n"
            "def refused(attempt):\n"
            "    try: eval(attempt)\n"
            "    except (OSError, KeyError): return True\n"
            f"SAFE = all(map(refused, {attempts!r}))\n"
        )
        evening.hand_in("pries", guard + "digit_sum = lambda n: SAFE * sum(map(int, str(n)))")
        evening.edit_answer("pries", "last", guard + "last_digit = lambda n: SAFE * n % 10")
        assert evening.grade("--sandbox", kind)["pries"]["score"] == "6"
    assert canary.read_text(encoding="utf-8") == "secret"


@confined
@pytest.mark.parametrize(
    ("hog", "message"),
    [
        ("[open(f'f{i}', 'wb').write(bytes(2**20)) for i in range(100)]", "too much to the disk"),
        (
            "threading.stack_size(2**16); "
            "[threading.Thread(target=time.sleep, args=[5]).start() for _ in range(300)]",
            "of memory",
        ),
    ],
)
def test_disk_and_threads_are_capped(evening, capsys, hog, message):
    code = f"import threading, time\ndef digit_sum(n):\n    {hog}\n    time.sleep(0.5)"
    assert main(["check", "digits", str(evening.hand_in("hog", code))]) == 0
    assert message in capsys.readouterr().out
