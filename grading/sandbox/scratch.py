"""The one folder that a confined program may write to."""

import itertools
import os
import re
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

DISK_BYTES = 64 * 2**20
LARGEST_FILE = 32 * 2**20
SMALLEST_FILE = 64 * 2**10  # what an empty file counts as, so that their number is capped too
MOST_ENTRIES = 2000
TOO_MUCH = sys.maxsize


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private, empty folder, removed afterwards with whatever is in it."""
    folder = Path(tempfile.mkdtemp(prefix="celltower-")).resolve()
    try:
        yield folder
    finally:
        with suppress(OSError):  # a file that Windows still holds open must not cost the marks
            remove_folder(folder)


def remove_folder(root: Path) -> None:
    empty_folder(root)
    root.rmdir()


def empty_folder(root: Path) -> None:
    """Folders move to the top before they are emptied, so no depth makes a path too long."""
    root.chmod(0o700)
    pending = [root]
    while pending:
        folder = pending.pop()
        for entry in list(folder.iterdir()):
            if _is_folder(entry.lstat()):
                entry.chmod(0o700)
                pending.append(entry.rename(root / os.urandom(8).hex()))
            else:
                _unlink(entry)
        if folder != root:
            folder.rmdir()


def _is_folder(status: os.stat_result) -> bool:
    is_junction = getattr(status, "st_reparse_tag", 0)  # a kind of link on Windows
    return stat.S_ISDIR(status.st_mode) and not is_junction


def _unlink(file: Path) -> None:
    try:
        file.unlink()
    except PermissionError:  # Windows keeps read-only files
        file.chmod(0o600)
        file.unlink()


def disk_used(scratch: Path, *pids: int) -> int:
    """Bytes in the folder, and in deleted files that the processes hold on to.

    A folder that is too full, too deep or too well locked to measure quickly counts as TOO_MUCH.
    """
    try:
        sizes = list(itertools.islice(_sizes(scratch), MOST_ENTRIES))
    except OSError:
        return TOO_MUCH
    if len(sizes) == MOST_ENTRIES:
        return TOO_MUCH
    deleted = {inode: size for pid in pids for inode, size in _deleted_sizes(scratch, pid).items()}
    return sum(max(size, SMALLEST_FILE) for size in [*sizes, *deleted.values()])


def _sizes(scratch: Path) -> Iterator[int]:
    pending = [str(scratch)]
    while pending:
        # The program is running, so anything may vanish between two looks.
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    status = entry.stat(follow_symlinks=False)
                    yield status.st_size
                    if _is_folder(status):
                        pending.append(entry.path)


def _deleted_sizes(scratch: Path, pid: int) -> dict[int, int]:
    sizes = {}
    with suppress(OSError):  # there is no /proc, or the process has ended
        # The newest thread, since the first shows nothing once it has ended.
        for thread in list(Path(f"/proc/{pid}/task").iterdir())[-1:]:
            # A file that is only mapped into memory does not tell its size.
            mapped = rb" (\d+) +" + re.escape(bytes(scratch)) + rb"/.* \(deleted\)\n"
            maps = (thread / "maps").read_bytes()
            for inode in re.findall(mapped, maps) if b"(deleted)" in maps else ():
                sizes[int(inode)] = LARGEST_FILE
            with os.scandir(thread / "fd") as handles:
                for handle in handles:
                    with suppress(FileNotFoundError):
                        status = handle.stat()
                        if stat.S_ISREG(status.st_mode) and status.st_nlink == 0:
                            sizes[status.st_ino] = status.st_size
    return sizes
