"""The temporary folder and the processes of a run. No kill may leave either for good.

The processes begin here, before the grader is imported there.
"""

import multiprocessing
import os
import signal
import tempfile
import threading
from collections.abc import Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from grading.harness.errors import GraderFault
from grading.harness.startup import collect_garbage_seldom, import_less
from grading.sandbox.scratch import remove_folder
from grading.support.signals import terminable

Value = TypeVar("Value")
_PREFIX = "celltower-run-"
_LOCK = "lock"  # the system releases it when the run ends, however that happens


@contextmanager
def workspace() -> Iterator[Path]:
    """While it is open, all temporary files go into it, and SIGTERM counts as Ctrl-C."""
    _remove_abandoned()
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX))
        stack.callback(_remove, folder)
        stack.enter_context(FileLock(folder / _LOCK))
        stack.callback(setattr, tempfile, "tempdir", tempfile.tempdir)
        tempfile.tempdir = str(folder)
        stack.enter_context(terminable())
        (folder / "staging").mkdir()
        yield folder / "staging"


def _remove_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(Timeout, OSError):
            is_ours = not hasattr(os, "getuid") or folder.lstat().st_uid == os.getuid()
            # Without "staging", its run is only just starting, and has yet to take the lock.
            if is_ours and not folder.is_symlink() and (folder / "staging").is_dir():
                with FileLock(folder / _LOCK, blocking=False):
                    pass
                remove_folder(folder)


def _remove(folder: Path) -> None:
    with suppress(OSError):  # the next run tries again
        remove_folder(folder)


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


def completed(futures: Collection[Future[Value]]) -> Iterator[Future[Value]]:
    """It wakes up now and then, since on Windows nothing else lets Ctrl-C through."""
    waiting = set(futures)
    while waiting:
        done, waiting = wait(waiting, 0.2, FIRST_COMPLETED)
        yield from done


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
