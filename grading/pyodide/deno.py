"""Deno, from its makers' package."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from grading.harness.errors import GraderFault

QUIET = {"NO_COLOR": "1", "DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PACKAGE_JSON": "1"}
QUIET |= {"DENO_DISABLE_NODE_SHIM": "1"}  # on Windows a copy of Deno, beyond our limit on disk
# Otherwise Linux's C library keeps the memory of each Python that has ended.
_FRUGAL = {"MALLOC_MMAP_THRESHOLD_": "131072", "MALLOC_ARENA_MAX": "2"}
# It may not even import from elsewhere.
_RUN = "run --quiet --no-prompt --no-config --no-lock --no-remote --no-npm --deny-import"


def deno_path() -> str:
    try:
        from deno import find_deno_bin

        return str(find_deno_bin())
    except (ImportError, FileNotFoundError):
        raise GraderFault(
            "Deno is not installed, so nothing was run. "
            "Run: python -m pip install --force-reinstall deno"
        ) from None


def command(script: Path, *options: str) -> list[str]:
    return [deno_path(), *_RUN.split(), *options, str(script)]


def environment(home: Path) -> dict[str, str]:
    """Whatever Deno keeps without asking goes into this folder."""
    folders = "DENO_DIR", "HOME", "TMPDIR", "TEMP", "TMP", "USERPROFILE", "LOCALAPPDATA"
    system = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    return QUIET | _FRUGAL | system | dict.fromkeys(folders, str(home))


def cache_folder() -> Path:
    """All that is in it can be fetched or made again."""
    return Path(os.environ.get("CELLTOWER_CACHE") or user_cache_path("celltower", False)).resolve()
