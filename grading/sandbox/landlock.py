"""Which paths a confined program may use, as rules for Linux's Landlock."""

import ctypes
import os
import site
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from .launch import CREATE_RULESET

# The rights of <linux/landlock.h>. Links, pipes and devices may be made nowhere, so nothing in the
# scratch folder leads the grader elsewhere.
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(6))
MAKE_DIR, MAKE_FILE, MOVE, TRUNCATE = (1 << bit for bit in (7, 8, 13, 14))
READ = EXECUTE | READ_FILE | READ_DIR
WRITE = WRITE_FILE | TRUNCATE | MOVE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE

SYSTEM_PATHS = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store"),
    *("/usr/share/fonts", "/usr/local/share/fonts", "/usr/share/matplotlib", "/usr/share/zoneinfo"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/matplotlibrc", "/etc/mime.types"),
    *("/dev/random", "/dev/urandom"),
)


@cache
def known_rights() -> int:
    """The rights that this kernel can withhold; 0 without Landlock."""
    if sys.platform != "linux":
        return 0
    version = ctypes.CDLL(None).syscall(CREATE_RULESET, None, ctypes.c_size_t(0), 1)
    if version < 1:
        return 0
    # What later versions add (ioctl, sockets, signals) is left to the seccomp filter.
    return (1 << {1: 13, 2: 14}.get(version, 15)) - 1


def rules(
    scratch: Path, readable: Sequence[Path], hidden: Sequence[Path]
) -> Iterator[tuple[Path, int]]:
    yield scratch.resolve(), READ_FILE | READ_DIR | WRITE
    yield Path(os.devnull), READ_FILE | WRITE_FILE
    yield Path("/proc/self"), READ_FILE | READ_DIR
    secrets = {path.resolve() for path in hidden}
    for path in sorted(_python_paths() | {path.resolve() for path in readable}):
        yield from _around(path, secrets)


def _around(path: Path, secrets: set[Path]) -> Iterator[tuple[Path, int]]:
    """Landlock can only allow, so a folder that holds a secret is allowed entry by entry."""
    if path in secrets or not os.access(path, os.R_OK, effective_ids=True):
        return
    inside = {secret for secret in secrets if secret.is_relative_to(path)}
    if not inside:
        yield path, READ if path.is_dir() else READ & ~READ_DIR
        return
    yield path, READ_DIR  # import lists a folder before it opens a module
    for child in path.iterdir():
        if not child.is_symlink():  # a rule for a link would open up its target
            yield from _around(child, inside)


@cache
def _python_paths() -> frozenset[Path]:
    """Not all of sys.path or sys.prefix: either can be the course's own folder."""
    paths = [sys.executable, sysconfig.get_path("stdlib"), *site.getsitepackages(), *SYSTEM_PATHS]
    paths += [f"{sys.prefix}/pyvenv.cfg", f"{sys.base_prefix}/lib", f"{sys.base_prefix}/lib64"]
    paths += [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]
    return frozenset(Path(path).resolve() for path in paths)
