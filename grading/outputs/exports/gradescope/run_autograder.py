#!/usr/bin/env python3
"""Gradescope runs this for each submission, with its own Python: standard library only."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent if HERE.name == "source" else HERE
NOT_A_MARK = "This 0 is not your mark. Please tell your teacher."
BAD_INPUT = 2
_OPTIONS = "--json", "--no-require-sandbox"  # each submission has a container of its own


def check() -> dict[str, Any]:
    assignment = (ROOT / "source/assignment.txt").read_text(encoding="utf-8").strip()
    done = subprocess.run(
        [ROOT / "venv/bin/celltower", "check", assignment, ROOT / "submission", *_OPTIONS],
        cwd=ROOT / "source/course",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    print(done.stderr, file=sys.stderr)  # only the teacher sees this
    if done.returncode == BAD_INPUT:
        advice = "Hand in again if you can put that right. Otherwise tell your teacher."
        return {"score": 0, "output": f"Your work could not be graded.\n{done.stderr}\n{advice}"}
    if done.returncode:
        print(done.stdout, file=sys.stderr)
    done.check_returncode()
    return dict(json.loads(done.stdout))


def write(results: dict[str, Any]) -> None:
    # As text, so that nothing a submission prints is shown as HTML.
    results = {**results, "output_format": "text", "test_output_format": "text"}
    (ROOT / "results").mkdir(exist_ok=True)
    (ROOT / "results/results.json").write_text(json.dumps(results), encoding="utf-8")


if __name__ == "__main__":
    # This stays if the grader fails or is stopped. Gradescope accepts no result without a score.
    write({"score": 0, "output": f"The grader did not finish. {NOT_A_MARK}"})
    write(check())
