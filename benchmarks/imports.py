"""How many of other people's exercises work unchanged, and how long a check takes beside pytest.

python -m benchmarks.imports FOLDER

Each folder in FOLDER is laid out as in Exercism's Python track: X.py is the stub, X_test.py has
the tests, and example.py or .meta/example.py is the solution.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

_CELLTOWER = [sys.executable, "-m", "grading"]
_SECONDS_MORE = 1


class Trial(NamedTuple):
    problem: str
    ours: float = 0
    pytest: float = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    trials = []
    for folder in sorted(parser.parse_args().folder.resolve().iterdir()):
        if any(folder.glob("*_test.py")):
            with tempfile.TemporaryDirectory() as place:
                trials.append(trial := _try(folder, Path(place)))
            times = f"check {trial.ours:.2f} s, pytest {trial.pytest:.2f} s"
            print(f"{folder.name:26} {trial.problem or times}", flush=True)
    working = [trial for trial in trials if not trial.problem]
    more = sorted(trial.ours - trial.pytest for trial in working)
    print(f"\nFull marks for the example, none for an empty file: {len(working)} of {len(trials)}")
    if more:
        print(
            f"At most {_SECONDS_MORE} s longer than pytest: "
            f"{sum(each <= _SECONDS_MORE for each in more)} of {len(more)} "
            f"(median {more[len(more) // 2]:.2f} s, most {more[-1]:.2f} s)"
        )


def _try(folder: Path, place: Path) -> Trial:
    tests = next(folder.glob("*_test.py"))
    stub = folder / tests.name.replace("_test.py", ".py")
    example = next(folder.glob("**/exampl*.py"), None) or next(folder.glob("**/exemplar.py"))
    (course := place / "course").mkdir()
    files = ["--solution", example, "--tests", tests, *(["--stub", stub] if stub.exists() else [])]
    _, done = _timed([*_CELLTOWER, "import", "task", *files], course)
    if done.returncode:
        return Trial(" ".join(done.stderr.split())[:300])
    (empty := place / "empty.py").touch()
    ours, done = _timed([*_CELLTOWER, "check", "task", example, "--json"], course)
    full = json.loads(done.stdout)
    none = json.loads(_timed([*_CELLTOWER, "check", "task", empty, "--json"], course)[1].stdout)
    if full["score"] != full["max_score"] or none["score"] != 0:
        return Trial(f"The example earns {full['score']}, an empty file {none['score']}.")
    shutil.copytree(folder, plain := place / "plain")
    shutil.copyfile(example, plain / stub.name)
    command = [sys.executable, "-m", "pytest", "-q", "--disable-plugin-autoload"]
    return Trial("", ours, _timed(command, plain)[0])


def _timed(
    command: Sequence[object], folder: Path
) -> tuple[float, subprocess.CompletedProcess[str]]:
    start = time.perf_counter()
    done = subprocess.run(
        list(map(str, command)), cwd=folder, capture_output=True, encoding="utf-8"
    )
    return time.perf_counter() - start, done


if __name__ == "__main__":
    main()
