"""Confine this process, then become a command: launch.py SETTINGS -- RULES -- COMMAND

It runs before every submission, so it imports little. Any failure here stops the command.
"""

import ctypes
import os
import struct
import sys

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # Landlock's calls, on every machine
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER = 2
SIGKILL = 9
CAP_DAC_READ_SEARCH = 1 << 2
OPEN_FILES = 256
STACK_BYTES = 8 * 2**20  # also of each thread

_LIBC = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None

# Placeholders in the seccomp filter.
OWN_PID = 0xFEEDFA00
START_KEYS = (0xFEEDFA01, 0xFEEDFA02, 0xFEEDFA03)


def main(arguments: list[str]) -> None:
    settings, rules, command = parse(arguments)
    become(command, settings, confine(settings, rules))


def parse(arguments: list[str]) -> tuple[dict[str, str], list[str], list[str]]:
    first = arguments.index("--")
    second = arguments.index("--", first + 1)
    settings = dict(setting.split("=") for setting in arguments[:first])
    return settings, arguments[first + 1 : second], arguments[second + 1 :]


def become(command: list[str], settings: dict[str, str], keys: list[int]) -> None:
    if settings["filter"]:
        argv = strings(command)
        environment = strings([f"{name}={value}" for name, value in os.environ.items()])
        libc("syscall", int(settings["execve"]), argv[0], argv, environment, *keys)
    else:
        os.execv(command[0], command)


def confine(settings: dict[str, str], rules: list[str]) -> list[int]:
    """For good. The process must have only one thread. Returns the keys of `install_filter`."""
    libc("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    die_with_parent(int(settings["grader"]))
    if known_rights := int(settings["rights"]):
        restrict_paths(known_rights, rules)
    drop_capabilities()
    set_limits(settings)
    return install_filter(bytes.fromhex(settings["filter"])) if settings["filter"] else []


def die_with_parent(parent: int) -> None:
    libc("prctl", PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0)
    os.getpgid(parent)  # fails if it died before the line above


def restrict_paths(known_rights: int, rules: list[str]) -> None:
    ruleset = libc("syscall", CREATE_RULESET, struct.pack("=Q", known_rights), 8, 0)
    for rule in rules:
        rights, _, path = rule.partition("=")
        try:
            handle = os.open(path, os.O_PATH)
        except FileNotFoundError:
            continue
        beneath = struct.pack("=Qi", int(rights) & known_rights, handle)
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


def set_limits(settings: dict[str, str]) -> None:
    import resource  # Windows has none, and imports this file for its constants

    limits = {
        resource.RLIMIT_DATA: int(settings["data"]),
        resource.RLIMIT_AS: int(settings["addresses"]),
        resource.RLIMIT_CPU: int(settings["seconds"]),
        resource.RLIMIT_FSIZE: int(settings["file_size"]),
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_STACK: STACK_BYTES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        lowest = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        resource.setrlimit(kind, (lowest, lowest))


def install_filter(program: bytes) -> list[int]:
    """Returns the keys to the one execve that the filter lets through."""
    keys = [int.from_bytes(os.urandom(4)) for _ in START_KEYS]
    for placeholder, value in zip((OWN_PID, *START_KEYS), (os.getpid(), *keys), strict=True):
        program = program.replace(struct.pack("<I", placeholder), struct.pack("<I", value))
    load_filter(program, "prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER)
    return keys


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


def strings(texts: list[str]) -> "ctypes.Array[ctypes.c_char_p]":
    return (ctypes.c_char_p * (len(texts) + 1))(*map(os.fsencode, texts), None)


def libc(name: str, *arguments: object) -> int:
    words = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = getattr(_LIBC, name)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


if __name__ == "__main__":
    main(sys.argv[1:])
