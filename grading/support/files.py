"""Writing files so that an interruption or a full disk never leaves half of one."""

import hashlib
import io
import os
import stat
import time
import zipfile
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

Tree = dict[str, bytes]  # each file's content, by its path with forward slashes
_PAUSES = 0.02, 0.05, 0.1, 0.3, 1
_LITTER = {"__MACOSX", "__pycache__", ".ipynb_checkpoints", ".DS_Store", "Thumbs.db", "desktop.ini"}


def is_litter(name: str) -> bool:
    """What a system or a tool leaves in any folder."""
    return name in _LITTER or name.startswith("._")


def is_hidden(name: str) -> bool:
    """It is neither handed in nor given out, though a teacher's test may read it."""
    return is_litter(name) or (name.startswith(".") and name != "..")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def short_digest(*values: object) -> str:
    """Of plain values."""
    return digest(ascii(values).encode())[:16]


def write_atomically(path: Path, content: bytes, durable: bool = True) -> None:
    """What can be made again need not be `durable`, which waits for the disk."""
    if path.is_file() and path.read_bytes() == content:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with partial.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        move(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def move(source: Path, target: Path) -> None:
    """On Windows, a virus scanner or a sync tool holds a new file for a moment."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def write_tree(root: Path, tree: Tree) -> None:
    for name, content in tree.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


def zipped(
    tree: Tree, comment: bytes = b"", programs: Container[str] = (), is_dated: bool = True
) -> bytes:
    """`programs` may be run. Without dates, the same files give the same bytes on any system."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.comment = comment
        for name, data in sorted(tree.items()):
            member = (
                zipfile.ZipInfo(name, time.localtime()[:6]) if is_dated else zipfile.ZipInfo(name)
            )
            member.create_system = 3  # Unix, so that the mode counts
            member.external_attr = (stat.S_IFREG | (0o755 if name in programs else 0o644)) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def is_zip_with(path: Path, comment: bytes) -> bool:
    """By which we know a zip of our own, and may overwrite it."""
    return path.is_file() and path.read_bytes().endswith(comment)
