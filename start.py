"""Set up a virtual environment in .venv, then run the demo or the project's tests."""

import argparse
import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SCRIPTS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["demo", "test", "setup"])
    parser.add_argument("for_pytest", nargs=argparse.REMAINDER, help="passed on by `test`")
    options = parser.parse_args()
    set_up()
    if options.task == "demo":
        demo()
    if options.task == "test":
        # Otherwise hundreds of processes would each compile the same files.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        cores = ["--numprocesses=logical", "--maxprocesses=8", "--dist=worksteal"]
        python("-m", "pytest", *cores, "-rfEs", *options.for_pytest)


def set_up() -> None:
    stamp = ROOT / ".venv" / "installed"
    wanted = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.is_file() and stamp.read_text(encoding="ascii") == wanted:
        return
    print("Installing into .venv. This takes a minute or two, once.", flush=True)
    venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    python("-m", "pip", "install", "--quiet", "--editable", ".[dev]")
    stamp.write_text(wanted, encoding="ascii")


def demo() -> None:
    """The teacher's whole round, with a sample class that comes as if from Moodle."""
    python("-m", "solutions.samples", "demo/handins", "--moodle", "demo")
    celltower("publish demo/class.git --through a1 --solutions a1")
    celltower("check a1 demo/handins/rows_wrap_around/model.py")
    celltower("grade a1 demo/download.zip --out demo/marks --roster demo/worksheet.csv")
    if sys.stdin.isatty() and input("\nMark the written answers in your browser? [Y/n] ") != "n":
        # Ctrl-C ends the marking, and the demo goes on.
        before = signal.signal(signal.SIGINT, lambda *_: None)
        celltower("mark demo/marks")
        signal.signal(signal.SIGINT, before)
    files = "demo/worksheet.csv --out demo/upload.csv --feedback demo/feedback.zip"
    celltower(f"export moodle demo/marks {files}")
    print("\n$ python solutions/solver.py --out demo/puzzle.html", flush=True)
    python("solutions/solver.py", "--out", "demo/puzzle.html")
    print("\nTo be a student: git clone demo/class.git")
    print("In a browser, see the class in demo/marks/class-a1.html, and play demo/puzzle.html")
    print(f"To be a student in the browser: {SCRIPTS / 'celltower'} site demo/site --through a1")


def celltower(command: str) -> None:
    print(f"\n$ celltower {command}", flush=True)
    python("-m", "grading", *command.split())


def python(*arguments: str) -> None:
    environment = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ.get('PATH', '')}"}
    status = subprocess.call([SCRIPTS / "python", *arguments], cwd=ROOT, env=environment)
    if status:
        sys.exit(status)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is run before anything is installed
        sys.exit("This needs Python 3.11 or later. Run it with a newer Python.")
    if not shutil.which("git"):
        sys.exit("This needs git. Install it, then run the same command again.")
    main()
