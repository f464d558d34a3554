"""The walls and the environment of a confined program."""

import os
import site
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from . import landlock, seccomp
from .scratch import LARGEST_FILE

# Libraries and thread stacks reserve addresses without using memory.
SPARE_ADDRESS_MEGABYTES = 256


class Walls(NamedTuple):
    """Where `readable` and `hidden` nest, the inner path decides."""

    readable: Sequence[Path]
    hidden: Sequence[Path]
    megabytes: float
    cpu_seconds: int = 3600  # a last resort: the harness holds much tighter limits from outside
    is_guarded: bool = False  # it may start programs, if this machine `can_guard` them

    def settings(self, scratch: Path) -> dict[str, Any]:
        """As `launch.confine` and `guardian.confine` take them."""
        rules = landlock.rules(scratch, self.readable, self.hidden)
        settings = {
            "data": int(self.megabytes * 2**20),
            "addresses": int((self.megabytes + SPARE_ADDRESS_MEGABYTES) * 2**20),
            "seconds": self.cpu_seconds,
            "file_size": LARGEST_FILE,
            "rights": landlock.known_rights(),
            "rules": [(str(path), rights) for path, rights in rules],
            "filter": seccomp.program().hex() if seccomp.available() else "",
        }
        if self.is_guarded and can_guard():
            settings["questions"] = seccomp.questions().hex()
            settings["family_filter"] = seccomp.program(in_family=True).hex()
            for call in ("seccomp", "clone", "kill", "tgkill", "rt_sigaction"):
                settings[call] = seccomp.number(call)
        return settings


def can_guard() -> bool:
    """Without Landlock, a family could write to its guardian's memory."""
    return bool(landlock.known_rights()) and seccomp.available()


def clean_environment(scratch: Path) -> dict[str, str]:
    """Enough to start Python or a Jupyter kernel, with `scratch` made ready as its home."""
    # IPython would copy this file here with its permissions, and fail, since chmod is denied.
    readme = scratch / ".ipython" / "profile_default" / "startup" / "README"
    readme.parent.mkdir(parents=True, exist_ok=True)
    readme.touch()
    folders = ["HOME", "TMPDIR"]
    environment = {
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        # Otherwise the memory that is reserved grows with the machine's number of cores.
        "MALLOC_ARENA_MAX": "1",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    if site.ENABLE_USER_SITE:  # pip install --user puts packages under the real home
        environment["PYTHONUSERBASE"] = site.getuserbase()
    if sys.platform == "win32":
        folders += ["USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP"]
        environment["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
    return environment | dict.fromkeys(folders, str(scratch))


def unprotected() -> list[str]:
    """What submitted code can do on this machine. Each phrase completes "It can ..."."""
    gaps = []
    if not landlock.known_rights():
        gaps += [
            "read your files, including the solutions and other submissions",
            "change or delete your files, including the marks",
            "read the environment and memory of your other programs",
        ]
    if not seccomp.available():
        gaps += [
            "use the network",
            "start programs that outlive the grader and escape its limits",
            "stop your other programs",
            "change the permissions and dates of your files, or empty them",
        ]
    return gaps
