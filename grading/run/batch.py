"""Grades a class on all cores. Each result is stored as it arrives, so no work is done twice."""

import os
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from grading.course.lessons import Lesson
from grading.harness.course import Assignment
from grading.harness.notebooks.kernel import KERNEL
from grading.harness.startup import spare_the_libraries
from grading.record.result import Result

from .confinement import confinement
from .pool import completed, processes


@dataclass(frozen=True)
class Batch:
    assignment: Assignment
    lessons: Sequence[Lesson]
    seed: int
    private: Sequence[Path]  # what submitted code must not read

    def results(
        self, files: Mapping[str, dict[str, Path]], jobs: int
    ) -> Generator[tuple[str, Result]]:
        """Each under its key, as soon as it is there."""
        if len(files) < 2:  # a pool would take longer to start than to work
            yield from ((key, self._check(files[key])) for key in files)
            return
        with processes(min(jobs, len(files))) as pool:
            keys = {pool.submit(self._check, files[key]): key for key in files}
            # With disable=None, the bar shows on a terminal, and not in a log.
            for future in tqdm(completed(keys), "Grading", len(keys), disable=None):
                yield keys.pop(future), future.result()

    def _check(self, files: dict[str, Path]) -> Result:
        if self.lessons:  # the kernel gets ready while the code is tested
            confinement(self.assignment).warm_up([KERNEL])
        from .submission import check_submission  # slow, and a run may grade nobody

        result = check_submission(self.assignment, files, self.seed, self.private, self.lessons)
        spare_the_libraries()
        return result


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
