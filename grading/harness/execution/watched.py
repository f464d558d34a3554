"""A process that runs a student's code, with its limits held from outside."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from io import BufferedReader
from pathlib import Path
from typing import IO, NamedTuple, Protocol

from .. import language
from ..source.code import Code
from ..worker.wire import Sendable
from .meter import POLL_SECONDS, FamilyMeter, Meter
from .pipes import Pipes
from .supplies import file_stamps

_MAX_THREADS = 200  # reported as memory, which their stacks are
_SETTINGS = {"PYTHONHASHSEED": "0", "PYTHONBREAKPOINT": "0", "NBGRADER_EXECUTION": "autograde"}
# Otherwise NumPy's memory grows with the number of cores, and a mark would depend on the machine.
_SETTINGS |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
_SETTINGS |= {"MPLBACKEND": "Agg"}  # so that plt.show() waits for no window
# By its path, so that the course is not on sys.path.
_IMPORT_WORKER = (
    "import sys; _worker = sys.modules['_worker'] = type(sys)('_worker');"
    f"_worker.__path__ = [{str(Path(__file__).parents[1] / 'worker')!a}]"
)
_OPEN_CHANNEL = "import _worker.channel; channel = _worker.channel.Channel()"


class Python(NamedTuple):
    """How an interpreter begins. That is the same for all students, so it may be done once."""

    options: tuple[str, ...]
    imports: str

    @property
    def opening(self) -> str:
        return f"{_IMPORT_WORKER}; {self.imports}"


class Process(Protocol):
    pid: int
    stdin: IO[bytes] | None
    stdout: IO[bytes] | None

    def kill(self) -> None: ...
    def wait(self) -> object: ...


class Surroundings:
    """Where a student's process runs. At home that is in the open; class grading confines it."""

    version = sys.version_info[:2]  # of its Python
    word_bits = 64
    has_guardian = False  # the process that we start only watches over the student's

    def __init__(self) -> None:
        # Where its Python is not a whole one: what the code has missed. Each follows "It ...".
        self.shortfalls: set[str] = set()

    def watched(self, megabytes: float, starts_programs: bool = False) -> "Watched":
        return Watched(self, megabytes, starts_programs)

    def sendable(self, code: Code) -> Sendable:
        return code.native

    def inside(self, path: Path) -> str:
        """As the process knows it."""
        return str(path)

    def for_programs(self, launchers: Path) -> "Surroundings":
        """The same, for a process that may start programs, such as those in this folder."""
        return self

    def kill_family(self, pid: int) -> None:
        """Kills the process and all its descendants at one stroke, where that can be done."""

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            yield Path(folder)

    def start(
        self, python: Python, code: str, scratch: Path, environment: dict[str, str]
    ) -> Process:
        command = [sys.executable, *python.options, "-c", f"{python.opening}; {code}"]
        return started(command, scratch, environment)

    def warm_up(self, pythons: Sequence[Python]) -> None:
        """These will be needed."""

    def environment(self, scratch: Path) -> dict[str, str]:
        return {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}

    def disk_is_full(self, scratch: Path, pid: int) -> bool:
        return False


def environment_in(surroundings: Surroundings, scratch: Path) -> dict[str, str]:
    return surroundings.environment(scratch) | _SETTINGS | {language.VARIABLE: language.current()}


def _write_launchers(folder: Path) -> None:
    """Scripts, since a link would lead out of a virtual environment."""
    for name in ("python", "python3"):
        if sys.platform == "win32":
            (folder / f"{name}.bat").write_text(f'@"{sys.executable}" %*\n', "oem", "replace")
        else:
            script = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'
            (folder / name).write_bytes(os.fsencode(script))
            (folder / name).chmod(0o700)


def started(
    command: list[str], folder: Path, environment: dict[str, str]
) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=folder,
        env=environment,
        # Ctrl-C is for us, and must not look like a student's crash.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def pipes_of(process: Process) -> Pipes:
    assert process.stdin and isinstance(process.stdout, BufferedReader)
    return Pipes(process.stdin, process.stdout)


class Watched:
    """Each process has a scratch folder of its own, so a full one spoils nothing later.

    If it `starts_programs`, they share its limits and end with it.
    """

    def __init__(
        self, surroundings: Surroundings, megabytes: float, starts_programs: bool = False
    ) -> None:
        self._surroundings = surroundings
        self._megabytes = megabytes
        self._cleanup = ExitStack()
        self._checked_at = time.monotonic()
        self.scratch = self._cleanup.enter_context(surroundings.scratch())
        self._launchers: Path | None = None
        if starts_programs:
            self._launchers = self._cleanup.enter_context(surroundings.scratch())
            _write_launchers(self._launchers)
            self._surroundings = surroundings.for_programs(self._launchers)

    def start_worker(self, python: Python, code: str, seconds: float) -> None:
        """Raises RuntimeError unless the code answers on its `channel` in time."""
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            self._start_python(python, code)
            if (first := self.receive(seconds)) != b'{"ready": true}':
                raise RuntimeError(f"The process for the student's code did not start: {first!r}")
            on_failure.pop_all()

    def send(self, requests: Sequence[bytes]) -> None:
        self.meter.restart()
        self._pipes.send(requests)

    def receive(self, seconds: float) -> bytes | str:
        """The next reply, or as text the limit that is broken."""
        while not (breach := self.breach(seconds)):
            if (line := self._pipes.line(POLL_SECONDS)) is not None:
                return line
        return breach

    def files(self) -> object:
        """It changes when a file in the scratch folder is written."""
        return file_stamps(self.scratch)

    def status(self) -> bytes | None:
        """How far the code has got. This can be asked of a process that has broken a limit."""
        self._pipes.send([b""])
        return self._pipes.line(seconds=1)

    def breach(self, seconds: float) -> str:
        """The limit that is broken, or "". Ask again and again while waiting for the process."""
        if time.monotonic() - self._checked_at < POLL_SECONDS:
            return ""
        self._checked_at = time.monotonic()
        if self.meter.megabytes() > self._megabytes or self.meter.threads() > _MAX_THREADS:
            return "MemoryError"
        if self._disk_is_full():
            return "disk"
        return "timeout" if self.meter.seconds() > seconds else ""

    def close(self) -> None:
        self._cleanup.close()

    def _start_python(self, python: Python, code: str) -> None:
        code = f"{_OPEN_CHANNEL}; {code}"
        self._watch(self._surroundings.start(python, code, self.scratch, self._environment()))

    def _disk_is_full(self) -> bool:
        return self._surroundings.disk_is_full(self.scratch, self._process.pid)

    def _environment(self) -> dict[str, str]:
        environment = environment_in(self._surroundings, self.scratch)
        if self._launchers:
            # Python's own folder serves where scripts cannot be run.
            folders = [
                self._launchers,
                Path(sys.executable).parent,
                environment.get("PATH", os.defpath),
            ]
            environment["PATH"] = os.pathsep.join(map(str, folders))
        return environment

    def _watch(self, process: Process) -> None:
        self._process = process
        self._cleanup.callback(process.wait)
        self._cleanup.callback(process.kill)
        if self._launchers:
            family = FamilyMeter(process.pid, self._surroundings.has_guardian)
            self._cleanup.callback(family.kill, self._surroundings.kill_family)
            self.meter: Meter = family
        else:
            self.meter = Meter(process.pid)
        self._pipes = pipes_of(process)
        self._cleanup.callback(self._pipes.close)
