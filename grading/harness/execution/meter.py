"""Measures, from outside, the time and memory that a student's process uses."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import psutil

T = TypeVar("T")

POLL_SECONDS = 0.05
_MAX_LOOKS = 30
_PATIENCE = 30  # a process is given up once it has had this many times its seconds on the clock
_DYING_SECONDS = 5
_AT_REST = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)


def _is_blind(process: psutil.Process) -> bool:
    """Wine reports our own CPU time for every process. There, only the clock can count."""
    with suppress(psutil.Error):
        if sys.platform == "win32":
            before, theirs, after = (
                p.cpu_times().user for p in (psutil.Process(), process, psutil.Process())
            )
            return 0 < before <= theirs <= after
    return False


class Meter:
    """Counts the seconds that a process computes or sleeps, not those it queues for a core."""

    def __init__(self, pid: int) -> None:
        self._process = psutil.Process(pid)
        self._children: list[psutil.Process] = []
        self._looks = 0
        self._first_cpu = self._last_cpu = self._asleep = self._on_the_clock = 0.0
        self._last_poll = time.monotonic()
        self._patience = 1 if _is_blind(self._process) else _PATIENCE

    def restart(self) -> float:
        """Count from 0 again, and return the seconds so far."""
        seconds = self.seconds()
        self._first_cpu = self._last_cpu
        self._asleep = self._on_the_clock = 0.0
        return seconds

    def seconds(self) -> float:
        """Since `restart`. Call it every POLL_SECONDS while waiting."""
        now, cpu = time.monotonic(), self.cpu_seconds()
        # A longer gap means that we were held up ourselves, or that the laptop was closed.
        elapsed = min(now - self._last_poll, 2 * POLL_SECONDS)
        self._on_the_clock += elapsed
        if elapsed >= POLL_SECONDS and cpu - self._last_cpu < elapsed / 2 and self._is_asleep():
            self._asleep += elapsed - (cpu - self._last_cpu)
        self._last_poll, self._last_cpu = now, cpu
        return max(cpu - self._first_cpu + self._asleep, self._on_the_clock / self._patience)

    def megabytes(self) -> float:
        with suppress(psutil.Error):
            return float(sum(part.memory_info().rss for part in self._parts()) / 2**20)
        return 0

    def threads(self) -> int:
        with suppress(psutil.Error):
            return self._process.num_threads()
        return 0

    def cpu_seconds(self) -> float:
        """Since the process began."""
        with suppress(psutil.Error, OSError):
            if sys.platform == "linux":  # clock_getcpuclockid(3), far quicker than reading /proc
                return time.clock_gettime(~self._process.pid << 3 | 2)
            return float(sum(sum(part.cpu_times()[:2]) for part in self._parts()))
        return self._last_cpu

    def _is_asleep(self) -> bool:
        if sys.platform != "linux":
            return False  # psutil cannot tell there, so _PATIENCE ends an endless sleep
        with suppress(psutil.Error):
            threads = (psutil.Process(thread.id) for thread in self._process.threads())
            return all(thread.status() == psutil.STATUS_SLEEPING for thread in threads)
        return False

    def _parts(self) -> list[psutil.Process]:
        # On Windows, a virtual environment's python.exe only starts the real one.
        # Looking for it is slow, so we do that only until it has had time to start.
        if sys.platform == "win32" and not self._children and self._looks < _MAX_LOOKS:
            self._children = self._process.children()
            self._looks += 1
        return [self._process, *self._children]


class FamilyMeter(Meter):
    """Counts a process together with its descendants."""

    def __init__(self, pid: int, is_guardian: bool) -> None:
        super().__init__(pid)
        self._is_guardian = is_guardian
        self._members = [self._process]
        self._looked_at = 0.0
        self._cpu_seen: dict[psutil.Process, float] = {}

    def megabytes(self) -> float:
        sizes = self._each(lambda part: 0 if self._guards(part) else part.memory_info().rss)
        return float(sum(sizes) / 2**20)

    def threads(self) -> int:
        return sum(self._each(lambda part: 0 if self._guards(part) else part.num_threads()))

    def cpu_seconds(self) -> float:
        # Linux adds a child's time to the parent that waits for it. Otherwise, what we saw counts.
        times = dict(self._each(lambda part: (part, part.cpu_times())))
        self._cpu_seen |= {part: sum(spent[:2]) for part, spent in times.items()}
        with_ended = sum(sum(spent[:4]) for spent in times.values())
        return float(max(with_ended, sum(self._cpu_seen.values()), self._last_cpu))

    def kill(self, at_one_stroke: Callable[[int], None]) -> None:
        """Returns when all have ended, so that none still writes to the scratch folder."""
        self._look()
        at_one_stroke(self._process.pid)
        self._each(psutil.Process.suspend)  # so that none starts another after the last look
        self._look()
        self._each(psutil.Process.kill)
        deadline = time.monotonic() + _DYING_SECONDS
        while any(self._each(_is_alive)) and time.monotonic() < deadline:
            time.sleep(0.002)

    def _is_asleep(self) -> bool:
        def rests(part: psutil.Process) -> bool:
            return all(psutil.Process(thread.id).status() in _AT_REST for thread in part.threads())

        return sys.platform == "linux" and all(self._each(rests))

    def _guards(self, part: psutil.Process) -> bool:
        return self._is_guardian and part is self._process

    def _each(self, ask: Callable[[psutil.Process], T]) -> list[T]:
        if time.monotonic() - self._looked_at >= POLL_SECONDS:
            self._look()
        answers = []
        for part in self._members:
            with suppress(psutil.Error, OSError):
                answers.append(ask(part))
        return answers

    def _look(self) -> None:
        """Parents come first. One that was seen stays a member, even as an orphan."""
        self._looked_at = time.monotonic()
        found: list[psutil.Process] = []
        for part in self._members:
            with suppress(psutil.Error):
                if part not in found and part.is_running():
                    found += [part, *part.children(recursive=True)]
        self._members = list(dict.fromkeys(found))


def _is_alive(process: psutil.Process) -> bool:
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
