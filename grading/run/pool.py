"""How a process that grades students begins. This runs before the grader is imported there."""

import multiprocessing
import os
import signal
import tempfile
import threading

from grading.harness.garbage import collect_garbage_seldom
from grading.imports import import_less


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
