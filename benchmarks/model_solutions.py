"""Assignments from a reference and its examples: how right their marks are, and how quick.

python -m benchmarks.model_solutions FOLDER

Each folder in FOLDER has reference.py, examples.txt, and programs in correct/ and wrong/.
"""

import csv
import shutil
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from .whole_class import measure


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="for reading the feedback")
    options, full = parser.parse_args(), {"correct": list[bool](), "wrong": list[bool]()}
    for task in sorted(path.parent for path in options.folder.resolve().glob("*/reference.py")):
        with tempfile.TemporaryDirectory() as temporary:
            (course := (options.keep or Path(temporary)) / task.name).mkdir(parents=True)
            files = "--solution", task / "reference.py", "--examples", task / "examples.txt"
            importing, _ = measure(course, "grading", "import", "task", *map(str, files))
            programs = sorted(task.glob("*/*.py"), key=lambda path: path.stem[::-1])
            seconds = []
            for chosen in programs[:30], programs[30:]:
                for path in chosen:
                    (folder := course / "class" / path.stem).mkdir(parents=True)
                    shutil.copyfile(path, folder / "task.py")
                seconds.append(measure(course, "grading", "grade", "task", "class", "--out=out")[0])
            with (course / "out" / "grades.csv").open(encoding="utf-8") as table:
                for row in csv.DictReader(table):
                    label = row["student"].partition("_")[0]
                    full[label].append(is_full := row["score"] == row["max_score"])
                    if is_full != (label == "correct"):
                        print(f"{row['student']} earns {row['score']} of {row['max_score']}")
        print(f"{task.name}: the import takes {importing:.1f} s (target: 10)")
        print(f"{task.name}: a class of 30 takes {seconds[0]:.1f} s (target: 15)")
    right, wrong = full["correct"], full["wrong"]
    print(f"Full marks for {sum(right)} of {len(right)} correct programs (target: 95 in 100)")
    print(f"Fewer for {wrong.count(False)} of {len(wrong)} wrong ones (target: 90 in 100)")


if __name__ == "__main__":
    main()
