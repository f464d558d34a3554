"""How a process that grades students begins. This runs before the grader is imported there."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading

from grading.harness.garbage import collect_garbage_seldom


def start_process(scratch: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the main process ends us, and tidies up
    tempfile.tempdir = scratch
    import_less()
    collect_garbage_seldom()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def import_less() -> None:
    """Jupyter's jsonschema would spend over a second on an optional URL grammar."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
