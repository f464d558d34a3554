"""Deno, from its makers' package."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from grading.harness.errors import GraderFault

QUIET = {"NO_COLOR": "1", "DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PACKAGE_JSON": "1"}
# It may not even import from elsewhere.
_RUN = "run --quiet --no-prompt --no-config --no-lock --no-remote --no-npm --deny-import"
_STACK_BYTES = 2**25  # of a worker, for recursion as deep as Python's own


def deno_path() -> str:
    try:
        from deno import find_deno_bin

        return str(find_deno_bin())
    except (ImportError, FileNotFoundError):
        raise GraderFault(
            "Deno is not installed, so nothing was run. "
            "Run: python -m pip install --force-reinstall deno"
        ) from None


def command(script: Path, *permissions: str) -> list[str]:
    stack = f"--v8-flags=--stack-size={_STACK_BYTES // 1024 - 1024}"
    return [
        deno_path(),
        *_RUN.split(),
        "--unstable-worker-options",
        stack,
        *permissions,
        str(script),
    ]


def environment(home: Path) -> dict[str, str]:
    """Whatever Deno keeps without asking goes into this folder."""
    folders = "DENO_DIR", "HOME", "TMPDIR", "TEMP", "TMP", "USERPROFILE", "LOCALAPPDATA"
    system = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    stack = {"RUST_MIN_STACK": str(_STACK_BYTES)}
    return QUIET | system | stack | dict.fromkeys(folders, str(home))


def cache_folder() -> Path:
    """All that is in it can be fetched or made again."""
    return Path(os.environ.get("CELLTOWER_CACHE") or user_cache_path("celltower", False)).resolve()
