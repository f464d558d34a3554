"""Where the CPU seconds go for one student of a class run. Linux only."""

import tempfile
import time
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

from grading.course.lessons import lessons
from grading.harness.course import Course
from grading.harness.execution.watched import Watched
from grading.harness.startup import collect_garbage_seldom, spare_the_libraries
from grading.run.submission import check_submission

from .whole_class import write_class

STUDENTS = 15


def main() -> None:
    a1 = Course.find().assignment("a1")
    notebooks, close = lessons(a1), Watched.close
    spent: dict[str, float] = defaultdict(float)
    collect_garbage_seldom()

    def count_and_close(process: Watched) -> None:
        is_kernel = (process.scratch / "kernel.json").exists()
        spent["Their kernel" if is_kernel else "Their code"] += process.meter.cpu_seconds()
        close(process)

    with tempfile.TemporaryDirectory() as folder, patch.object(Watched, "close", count_and_close):
        write_class(a1, handins := Path(folder, "handins"), STUDENTS + 1)
        first, *others = ({f.name: f for f in each.iterdir()} for each in sorted(handins.iterdir()))
        check_submission(a1, first, notebooks=notebooks)  # this one pays for the imports
        spare_the_libraries()
        spent.clear()
        start = time.process_time()
        for files in others:
            check_submission(a1, files, notebooks=notebooks)
        spent["The tests and the grader"] = time.process_time() - start
    for what, seconds in spent.items():
        print(f"{what}: {seconds / STUDENTS:.2f} s, {seconds / sum(spent.values()):.0%}")


if __name__ == "__main__":
    main()
