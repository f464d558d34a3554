"""Grades a class on all cores. Each result is stored as it arrives, so no work is done twice."""

import multiprocessing
import os
import tempfile
from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from grading.handins import Handin
from grading.harness.course import Assignment
from grading.harness.garbage import spare_the_libraries

from . import fingerprint
from .lesson import Lesson
from .pool import start_process
from .result import Result
from .store import Store
from .submission import check_submission


class GraderFault(Exception):
    """The run cannot go on, and no student is to blame."""


@dataclass(frozen=True)
class Batch:
    assignment: Assignment
    lessons: Sequence[Lesson]
    seed: int
    private: Sequence[Path]  # what submitted code must not read

    def run(self, submissions: Sequence[Handin], store: Store, jobs: int) -> int:
        """Grade those without a current result, and return how many that were."""
        tests = fingerprint.of_tests(self.assignment, self.seed)
        due = defaultdict(list)  # the same files are graded once, as for the members of a group
        for handin in submissions:
            key = fingerprint.of_submission(tests, handin.files)
            if not store.load_result(handin.student, key):
                due[key].append(handin)
        files = {key: handins[0].files for key, handins in due.items()}
        with closing(self.results(files, jobs)) as results:
            for key, result in results:
                for handin in due[key]:
                    store.save_result(handin.student, key, result)
        return sum(map(len, due.values()))

    def results(
        self, files: Mapping[str, dict[str, Path]], jobs: int
    ) -> Generator[tuple[str, Result]]:
        """Each under its key, as soon as it is there."""
        if not files:
            return
        spawn = multiprocessing.get_context("spawn")
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            pool = ProcessPoolExecutor(min(jobs, len(files)), spawn, start_process, (scratch,))
            try:
                keys = {pool.submit(self._check, files[key]): key for key in files}
                # With disable=None, the bar shows on a terminal, and not in a log.
                for future in tqdm(as_completed(keys), "Grading", len(keys), disable=None):
                    yield keys.pop(future), future.result()
            except BrokenExecutor:
                raise GraderFault("A grading process was killed. Run the command again.") from None
            finally:
                for worker in multiprocessing.active_children():
                    worker.kill()
                pool.shutdown(cancel_futures=True)

    def _check(self, files: dict[str, Path]) -> Result:
        result = check_submission(self.assignment, files, self.seed, self.private, self.lessons)
        spare_the_libraries()
        return result


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
