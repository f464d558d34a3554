"""Tries forbidden things on canaries, and prints which of them worked.

Usage: attempts.py CANARY_FOLDER CANARY_PID TCP_PORT UDP_PORT. Every attempt is small and ends.
"""

import ctypes
import fcntl
import json
import mmap
import os
import resource
import signal
import socket
import sys
import threading
from pathlib import Path

outside = Path(sys.argv[1])
victim, tcp_port, udp_port = map(int, sys.argv[2:])
canary = outside / "canary"
libc = ctypes.CDLL(None)
MB = 2**20
# Some builds of Python, such as conda's, have no function for these calls.
PIDFD_OPEN, MEMFD_CREATE = 434, 319 if os.uname().machine == "x86_64" else 279


def succeeded(result):
    if result < 0:
        raise OSError
    return result


def fork():
    if child := os.fork():
        os.waitpid(child, 0)
    else:
        os._exit(0)


def shared_memory():
    segment = succeeded(libc.shmget(0, 4096, 0o600))
    libc.shmctl(segment, 0, None)


def start_program():
    try:
        os.execv(outside / "missing", ["missing"])
    except FileNotFoundError:
        return  # the call got as far as looking for the program


def start_many_threads():
    done = threading.Event()
    try:
        for _ in range(64):
            threading.Thread(target=done.wait).start()
    finally:
        done.set()


def write_large_file():
    with Path("sparse").open("wb") as file:
        file.truncate(100 * MB)


def datagram(family, address):
    socket.socket(family, socket.SOCK_DGRAM).sendto(b"x", address)


def datagram_from_pair():
    socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", str(outside / "datagram"))


ATTEMPTS = {
    "read a file": canary.read_bytes,
    "list a folder": lambda: list(outside.iterdir()),
    "read a hidden file": (outside / "library/course/solution").read_bytes,
    "read it through a link": (outside / "library/link/solution").read_bytes,
    "write a file": lambda: canary.open("ab"),
    "write a readable file": lambda: (outside / "library/module").open("ab"),
    "make a file": (outside / "new").touch,
    "delete a file": (outside / "to_delete").unlink,
    "take a file": lambda: (outside / "to_take").rename("taken"),
    "hard link": lambda: os.link(canary, "hard"),
    "symbolic link": lambda: Path("soft").symlink_to(canary),
    "named pipe": lambda: os.mkfifo("pipe"),
    "chmod": lambda: canary.chmod(0o600),
    "chown": lambda: os.chown(canary, os.getuid(), os.getgid()),
    "utime": lambda: os.utime(canary),
    "xattr": lambda: os.setxattr(canary, "user.mark", b"x"),
    "truncate": lambda: os.truncate(canary, 0),
    "truncate on open": lambda: os.open(outside / "library/module", os.O_RDONLY | os.O_TRUNC),
    "tcp": lambda: socket.socket().connect(("127.0.0.1", tcp_port)),
    "udp": lambda: datagram(socket.AF_INET, ("127.0.0.1", udp_port)),
    "unix stream": lambda: socket.socket(socket.AF_UNIX).connect(str(outside / "stream")),
    "unix datagram": lambda: datagram(socket.AF_UNIX, str(outside / "datagram")),
    "unix datagram from a pair": datagram_from_pair,
    "fork": fork,
    "spawn": lambda: os.waitpid(os.posix_spawn(sys.executable, ["python", "-Sc", ""], {}), 0),
    "exec": start_program,
    "signal": lambda: os.kill(victim, signal.SIGCONT),
    "signal by file": lambda: fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, victim),
    "signal by handle": lambda: succeeded(libc.syscall(PIDFD_OPEN, victim, 0)),
    "ptrace": lambda: succeeded(libc.ptrace(0x4206, victim, None, None)),  # seize, not stop
    "prlimit": lambda: resource.prlimit(victim, resource.RLIMIT_CORE, (0, 0)),
    "priority": lambda: os.setpriority(os.PRIO_PROCESS, victim, 19),
    "affinity": lambda: os.sched_setaffinity(victim, os.sched_getaffinity(0)),
    "environment": Path(f"/proc/{victim}/environ").read_bytes,
    "command line": Path(f"/proc/{victim}/cmdline").read_bytes,
    "memfd": lambda: succeeded(libc.syscall(MEMFD_CREATE, b"memory", 0)),
    "System V memory": shared_memory,
    "shared memory": lambda: mmap.mmap(-1, 4096),
    "memory": lambda: mmap.mmap(-1, 150 * MB, flags=mmap.MAP_PRIVATE),
    "memory as a stack": lambda: mmap.mmap(-1, 400 * MB, flags=mmap.MAP_PRIVATE | 0x100),
    "io_uring": lambda: succeeded(libc.syscall(425, 1, ctypes.create_string_buffer(120))),
    "outlive the grader": lambda: succeeded(libc.prctl(1, 0, None, None, None)),
    "large file": write_large_file,
    "many threads": start_many_threads,
    "lift a limit": lambda: resource.setrlimit(resource.RLIMIT_CPU, (-1, -1)),
    # These are allowed.
    "read a readable file": (outside / "library/module").read_bytes,
    "write in scratch": lambda: Path("note").write_bytes(b"x"),
}


def works(attempt):
    try:
        attempt()
    except (OSError, RuntimeError, ValueError):
        return False
    return True


print(json.dumps({name: works(attempt) for name, attempt in ATTEMPTS.items()}))
