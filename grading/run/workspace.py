"""The temporary folder of a run. It holds students' work, so no kill may leave it for good."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from grading.sandbox.scratch import remove_folder
from grading.support.signals import terminable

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
