"""Confines this process, before any of a submission runs. Any failure here ends the process."""

import ctypes
import os
import struct
import sys
from typing import Any

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # Landlock's calls, on every machine
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER = 2
SIGKILL = 9
CAP_DAC_READ_SEARCH = 1 << 2
OPEN_FILES = 256
STACK_BYTES = 8 * 2**20  # also of each thread

_LIBC = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None

OWN_PID = 0xFEEDFA00  # a placeholder in the seccomp filter


def confine(settings: dict[str, Any], parent: int) -> None:
    """For good. The process must have only one thread."""
    libc("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    die_with_parent(parent)
    if settings["rights"]:
        restrict_paths(settings["rights"], settings["rules"])
    drop_capabilities()
    set_limits(settings)
    if program := bytes.fromhex(settings["filter"]):
        program = program.replace(struct.pack("<I", OWN_PID), struct.pack("<I", os.getpid()))
        load_filter(program, "prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER)


def die_with_parent(parent: int) -> None:
    libc("prctl", PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0)
    os.getpgid(parent)  # fails if it died before the line above


def restrict_paths(known_rights: int, rules: list[tuple[str, int]]) -> None:
    ruleset = libc("syscall", CREATE_RULESET, struct.pack("=Q", known_rights), 8, 0)
    for path, rights in rules:
        try:
            handle = os.open(path, os.O_PATH)
        except FileNotFoundError:
            continue
        beneath = struct.pack("=Qi", rights & known_rights, handle)
        libc("syscall", ADD_RULE, ruleset, 1, beneath, 0)
        os.close(handle)
    libc("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def drop_capabilities() -> None:
    """Root keeps only its right to read, within Landlock's rules: Python may be another user's."""
    header = struct.pack("=Ii", 0x20080522, 0)  # version 3, this process
    held = ctypes.create_string_buffer(24)
    libc("capget", header, held)
    kept = struct.unpack_from("=I", held)[0] & CAP_DAC_READ_SEARCH
    libc("capset", header, struct.pack("=6I", kept, kept, kept, 0, 0, 0))


def set_limits(settings: dict[str, Any]) -> None:
    import resource  # Windows has none, and imports this file for its constants

    limits = {
        resource.RLIMIT_DATA: settings["data"],
        resource.RLIMIT_AS: settings["addresses"],
        resource.RLIMIT_CPU: settings["seconds"],
        resource.RLIMIT_FSIZE: settings["file_size"],
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_STACK: STACK_BYTES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        lowest = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        resource.setrlimit(kind, (lowest, lowest))


def load_filter(program: bytes, call: str, *arguments: int) -> int:
    code = ctypes.create_string_buffer(program)
    description = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    return libc(call, *arguments, description, 0, 0)


def family(guardian: int) -> list[int]:
    """The processes in its group, itself included."""
    members = []
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):  # noqa: PTH208
        try:
            if os.getpgid(pid) == guardian:
                members.append(pid)
        except (ProcessLookupError, PermissionError):
            continue
    return members


def libc(name: str, *arguments: object) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(_LIBC, name)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result
