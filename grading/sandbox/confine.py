"""The command line and the environment of a confined program."""

import math
import os
import site
import sys
from collections.abc import Sequence
from pathlib import Path

from . import landlock, launch, seccomp
from .scratch import LARGEST_FILE

# Libraries and thread stacks reserve addresses without using memory.
SPARE_ADDRESS_MEGABYTES = 256
# By its path, so that nothing else of the grader is imported.
IMPORT_SANDBOX = (
    "import sys; package = sys.modules['_sandbox'] = type(sys)('_sandbox');"
    f"package.__path__ = [{str(Path(__file__).parent)!a}]"
)
_GUARDIAN = f"{IMPORT_SANDBOX}; from _sandbox.guardian import main; main(sys.argv[1:])"


def confined(
    command: Sequence[str],
    *,
    scratch: Path,
    readable: Sequence[Path],
    hidden: Sequence[Path],
    megabytes: float,
    cpu_seconds: float,
    guarded: bool = False,
) -> list[str]:
    """A command line that confines itself and then becomes `command`, in the same process.

    `command` starts with the full path of a program that starts no other. It is killed when the
    *thread* that started it ends. Where `readable` and `hidden` nest, the inner path decides.

    If `guarded`, it may start others. The process then stays as the guardian of `command`, and its
    exit status tells nothing. Unless `can_guard`, this changes nothing.
    """
    if sys.platform != "linux":
        return list(command)
    settings = settings_for(megabytes, cpu_seconds, starts_a_program=True, guarded=guarded)
    return [
        *(sys.executable, "-I", "-S"),
        *(["-c", _GUARDIAN] if guarded else [launch.__file__]),
        *(f"{name}={value}" for name, value in settings.items()),
        "--",
        *rules_for(scratch, [Path(command[0]), *readable], hidden),
        "--",
        *command,
    ]


def can_guard() -> bool:
    """Without Landlock, a family could write to its guardian's memory."""
    return bool(landlock.known_rights()) and seccomp.available()


def settings_for(
    megabytes: float, cpu_seconds: float, starts_a_program: bool, guarded: bool
) -> dict[str, str]:
    """As `launch.confine` and `guardian.confine` take them."""
    settings: dict[str, object] = {
        "grader": os.getpid(),
        "data": int(megabytes * 2**20),
        "addresses": int((megabytes + SPARE_ADDRESS_MEGABYTES) * 2**20),
        "seconds": math.ceil(cpu_seconds),
        "file_size": LARGEST_FILE,
        "rights": landlock.known_rights(),
        "filter": seccomp.program(starts_a_program).hex() if seccomp.available() else "",
        "execve": seccomp.number("execve") if seccomp.available() else "",
    }
    if guarded and can_guard():
        settings["questions"] = seccomp.questions().hex()
        settings["family_filter"] = seccomp.program(in_family=True).hex()
        for call in ("seccomp", "clone", "kill", "tgkill", "rt_sigaction"):
            settings[call] = seccomp.number(call)
    return {name: str(value) for name, value in settings.items()}


def rules_for(scratch: Path, readable: Sequence[Path], hidden: Sequence[Path]) -> list[str]:
    return [f"{rights}={path}" for path, rights in landlock.rules(scratch, readable, hidden)]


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
