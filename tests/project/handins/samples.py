"""Builds hand-ins from {path: content}."""

import io
import zipfile

from grading.handins.starter import Starter

STARTER = Starter("model.py", notebooks={"1_graphs.ipynb": []})
WANTED = STARTER.wanted


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def folder(root, files):
    for name, content in files.items():
        write(root / name, content)
    return root


def zipped(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def zip_file(root, files):
    return write(root / "download.zip", zipped(files))


def code(submission):
    return submission.files["model.py"].read_text(encoding="utf-8")


def snapshot(root):
    return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in root.rglob("*")}
