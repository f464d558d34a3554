"""Writing files so that an interruption or a full disk never leaves half of one."""

import hashlib
import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path

OUR_ZIP = b"Feedback from celltower"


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
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = OUR_ZIP
        for name, data in sorted(files.items()):
            archive.writestr(name, data)
    return content.getvalue()
