"""The filter that Linux runs on each system call of a confined program."""

import ctypes
import errno
import platform
import struct
import sys
from functools import cache
from typing import NamedTuple

from .launch import OWN_PID, PR_SET_SECCOMP, SECCOMP_MODE_FILTER
from .syscalls import FAMILY_NUMBERS, LAUNCHER_NUMBERS, MACHINES, NUMBERS

LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
ALLOW, ASK, FAIL = 0x7FFF0000, 0x7FC00000, 0x00050000
NUMBER_AT, MACHINE_AT, ARGUMENTS_AT = 0, 4, 16  # in struct seccomp_data
MACHINE_CODES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
CLONE3 = 435
SIGCHLD = 17


class Argument(NamedTuple):
    """A condition: the argument's low 32 bits, under the mask, have one of these values."""

    position: int
    values: tuple[int, ...]
    mask: int = 0xFFFFFFFF


THREAD = 0x10000 | 0x400  # CLONE_THREAD, and CLONE_FILES so that it cannot hide open files
O_TRUNC = 0x200
# Before Linux 6.2, Landlock lets O_TRUNC empty a file that is opened only for reading.
OPEN_MODES = (0, 1, 2, O_TRUNC | 1, O_TRUNC | 2)
UNIX_STREAM = [Argument(0, (1,)), Argument(1, (1,), mask=0xF)]
CONDITIONS = {
    "clone": [Argument(0, (THREAD,), mask=THREAD)],
    "kill": [Argument(0, (OWN_PID,))],
    "tgkill": [Argument(0, (OWN_PID,))],
    "prlimit64": [Argument(0, (0, OWN_PID))],
    "prctl": [Argument(0, (15, 16))],  # set and get a thread's name
    "socketpair": UNIX_STREAM,
    "open": [Argument(1, OPEN_MODES, mask=O_TRUNC | 3)],
    "openat": [Argument(2, OPEN_MODES, mask=O_TRUNC | 3)],
    # Not MAP_SHARED with MAP_ANONYMOUS, whose pages stay when they are unmapped.
    "mmap": [Argument(3, (0x00, 0x01, 0x20), mask=0x21)],
    # Copies, flags and locks. Not F_SETOWN, which sends signals.
    "fcntl": [Argument(1, (0, 1, 2, 3, 4, 5, 6, 7, 1030))],
    # TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
    "ioctl": [Argument(1, (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451))],
}
GUARDED = ("fork", "vfork", "clone", "kill", "tgkill")  # in a family, the guardian judges these


@cache
def available() -> bool:
    if sys.platform != "linux" or platform.machine() not in MACHINES or sys.maxsize < 2**32:
        return False
    # A kernel that has filters complains about the missing one, not about the request.
    ctypes.CDLL(None, use_errno=True).prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, None, None, None)
    return ctypes.get_errno() == errno.EFAULT


def number(call: str) -> int | None:
    return (NUMBERS | FAMILY_NUMBERS | LAUNCHER_NUMBERS)[call][MACHINES.index(platform.machine())]


@cache
def program(in_family: bool = False) -> bytes:
    """Classic BPF, with a placeholder that launch.py fills in.

    The filter for a family is safe only together with `questions`.
    """
    code = [
        _instruction(LOAD, MACHINE_AT),
        _instruction(IF_EQUAL, MACHINE_CODES[platform.machine()], skip_if_true=1),
        _instruction(RETURN, FAIL | errno.ENOSYS),
        _instruction(LOAD, NUMBER_AT),
    ]
    for call in NUMBERS | FAMILY_NUMBERS if in_family else NUMBERS:
        if (call_number := number(call)) is not None:
            is_free = in_family and call in GUARDED
            verdict = [_instruction(RETURN, ALLOW)] if is_free else _verdict(call)
            code += [_instruction(IF_EQUAL, call_number, skip_if_false=len(verdict)), *verdict]
    # Told that a recent call does not exist, the C library falls back on an older one.
    code += [
        _instruction(IF_AT_LEAST, CLONE3, skip_if_true=1),
        _instruction(RETURN, FAIL | errno.EPERM),
        _instruction(RETURN, FAIL | errno.ENOSYS),
    ]
    return b"".join(code)


@cache
def questions() -> bytes:
    """A second filter, which puts calls to the guardian. What the first refuses stays refused."""
    ask, allow = _instruction(RETURN, ASK), _instruction(RETURN, ALLOW)
    verdicts = {call: [ask] for call in GUARDED} | {
        "clone": [*_unless(CONDITIONS["clone"], ASK), allow],
        "rt_sigaction": [*_unless([Argument(0, (SIGCHLD,))], ALLOW), ask],
    }
    code = [_instruction(LOAD, NUMBER_AT)]
    for call, verdict in verdicts.items():
        if (call_number := number(call)) is not None:
            code += [_instruction(IF_EQUAL, call_number, skip_if_false=len(verdict)), *verdict]
    return b"".join([*code, allow])


def _verdict(call: str) -> list[bytes]:
    return [*_unless(CONDITIONS.get(call, []), FAIL | errno.EPERM), _instruction(RETURN, ALLOW)]


def _unless(conditions: list[Argument], result: int) -> list[bytes]:
    code = []
    for position, values, mask in conditions:
        code += [_instruction(LOAD, ARGUMENTS_AT + 8 * position), _instruction(AND, mask)]
        for index, value in enumerate(values):
            code.append(_instruction(IF_EQUAL, value, skip_if_true=len(values) - index))
        code.append(_instruction(RETURN, result))
    return code


def _instruction(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("<HBBI", code, skip_if_true, skip_if_false, value)
