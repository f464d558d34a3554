"""Processes that run students' work. They begin here, before the grader is imported there."""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager

from grading.harness.startup import collect_garbage_seldom, import_less


class GraderFault(Exception):
    """The run cannot go on, and no student is to blame."""


@contextmanager
def processes(count: int) -> Iterator[ProcessPoolExecutor]:
    spawn = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        pool = ProcessPoolExecutor(count, spawn, start_process, (scratch,))
        try:
            yield pool
        except BrokenExecutor:
            raise GraderFault("A grading process was killed. Run the command again.") from None
        finally:
            for worker in multiprocessing.active_children():
                worker.kill()
            pool.shutdown(cancel_futures=True)


def start_process(scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process ends us, and tidies up
    tempfile.tempdir = scratch
    import_less()
    collect_garbage_seldom()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
