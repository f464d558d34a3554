"""Sheets of questions for a class of 30, beside grading it."""

import tempfile
from pathlib import Path

from grading.harness.course import Course

from .whole_class import grade, measure, write_class


def main() -> None:
    a1 = Course.find().assignment("a1")
    with tempfile.TemporaryDirectory() as temporary:
        write_class(a1, (folder := Path(temporary)) / "handins", 30)
        grading, _ = grade(a1, folder)
        paths = str(folder / "marks"), "--out", str(folder / "sheets")
        asking, _ = measure(a1.root, "grading", "questions", *paths)
    print(f"Questions: {asking:.1f} s. Grading: {grading:.1f} s.")
    print(f"That is {asking / grading:.2f} times as long (target: at most 1)")


if __name__ == "__main__":
    main()
