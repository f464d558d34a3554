"""Stays outside the confinement, as the parent of a process that may start programs.

The family is the guardian's process group, which no member can leave. Linux asks the guardian
before each start and each signal. It judges only by registers, which the caller cannot change.
"""

import ctypes
import errno
import os
import select
import signal
import socket
import struct
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import launch
from .launch import family, libc

assert sys.platform == "linux"

MOST_ALIVE, MOST_STARTS = 16, 300  # besides the first process
PR_SET_CHILD_SUBREAPER = 36
SET_MODE_FILTER, NEW_LISTENER, CONTINUE = 1, 8, 1
RECEIVE, SEND, IS_WAITING = 0xC0502100, 0xC0182101, 0x80082102  # SECCOMP_IOCTL_NOTIF_*
QUESTION = struct.Struct("=QI4xi12xi4xQ32x")  # its id, the thread, the call, two arguments
# What fork, vfork and posix_spawn pass to clone. No namespace, and no other parent.
PLAIN_FLAGS = 0x100 | 0x4000 | 0x200000 | 0x1000000
SA_RESTART = 0x10000000


def confine(settings: dict[str, Any], parent: int) -> None:
    """As `launch.confine`. If the settings let it start programs, this returns in a child."""
    if "questions" not in settings:
        return launch.confine(settings, parent)
    guardian = os.getpid()
    libc("prctl", PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    to_child, to_guardian = socket.socketpair()
    if first := os.fork():
        try:
            os.chdir("/")  # so that no import finds a file of the student's
            to_guardian.close()
            os.closerange(0, 3)
            _guard(first, socket.recv_fds(to_child, 1, 1)[1], settings)
        finally:
            os.killpg(guardian, signal.SIGKILL)
    to_child.close()
    launch.die_with_parent(guardian)
    libc("prctl", launch.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    listeners = []
    with suppress(OSError):  # some containers have taken the one listener that Linux allows
        request = ("syscall", settings["seccomp"], SET_MODE_FILTER, NEW_LISTENER)
        listeners.append(launch.load_filter(bytes.fromhex(settings["questions"]), *request))
        settings = settings | {"filter": settings["family_filter"]}
    with to_guardian:
        socket.send_fds(to_guardian, [b"!"], listeners)
    for listener in listeners:
        os.close(listener)
    return launch.confine(settings, guardian)


def _guard(first: int, listeners: list[int], settings: dict[str, Any]) -> None:
    """Returns when the first process or the grader has ended."""
    signals, wakeup = os.pipe2(os.O_NONBLOCK)
    signal.set_wakeup_fd(wakeup)
    for number in (signal.SIGCHLD, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    libc("prctl", launch.PR_SET_PDEATHSIG, signal.SIGTERM, 0, 0, 0)
    events, judge = select.poll(), Judge(settings)
    for source in (signals, *listeners):
        events.register(source, select.POLLIN)
    while (ended := os.waitpid(-1, os.WNOHANG)[0]) != first:
        for source, event in events.poll(0 if ended else None):
            if source == signals:
                if signal.SIGTERM in os.read(signals, 4096):
                    return
            elif event & select.POLLIN:
                with suppress(FileNotFoundError, InterruptedError):  # the caller has gone on
                    judge.answer(source)


class Judge:
    def __init__(self, settings: dict[str, Any]) -> None:
        self._signalling = settings["kill"], settings["tgkill"]
        self._clone, self._sigaction = settings["clone"], settings["rt_sigaction"]
        self._starts = 0
        self._forking: set[int] = set()  # threads whose new child may not show yet

    def answer(self, listener: int) -> None:
        question = ctypes.create_string_buffer(QUESTION.size)
        libc("ioctl", listener, RECEIVE, question)
        key, thread, call, argument, address = QUESTION.unpack(question.raw)

        def reply(error: int) -> None:
            flags = 0 if error else CONTINUE
            libc("ioctl", listener, SEND, struct.pack("=QqiI", key, 0, -error, flags))

        if call in self._signalling:
            reply(_signal_error(argument))
        elif call == self._sigaction:
            _restart_after_sigchld(listener, key, thread, address)
            reply(0)
        elif call == self._clone and argument & ~PLAIN_FLAGS != signal.SIGCHLD:
            reply(errno.EPERM)
        elif self._starts >= MOST_STARTS or self._alive(thread) >= MOST_ALIVE:
            reply(errno.EAGAIN)
        else:
            reply(0)  # raises if the caller was interrupted, and will ask again
            self._starts += 1
            self._forking.add(thread)

    def _alive(self, asking: int) -> int:
        # In this order, a child may count twice, but is never missed.
        self._forking = set(filter(_is_busy, self._forking - {asking}))
        return len(self._forking) + len(family(os.getpid())) - 2


def _is_busy(thread: int) -> bool:
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{thread}/stat").read_bytes().rpartition(b") ")[2][:1] in b"RD"
    return False


def _signal_error(target: int) -> int:
    try:
        is_member = target > 0 and os.getpgid(target) == os.getpid() != target
    except ProcessLookupError:
        return errno.ESRCH
    return 0 if is_member else errno.EPERM


def _restart_after_sigchld(listener: int, key: int, thread: int, action: int) -> None:
    """Adds SA_RESTART to a new handler. Otherwise a child that ends interrupts a fork that waits
    for our answer, and dash gives up a pipeline with "Cannot fork". No guard depends on this."""
    with suppress(OSError, OverflowError), Path(f"/proc/{thread}/mem").open("r+b", 0) as memory:
        libc("ioctl", listener, IS_WAITING, struct.pack("=Q", key))  # so the pid is still its own
        flags = int.from_bytes(os.pread(memory.fileno(), 4, action + 8), "little")
        os.pwrite(memory.fileno(), (flags | SA_RESTART).to_bytes(4, "little"), action + 8)
