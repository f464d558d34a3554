"""Runs git, and writes commits that depend on nothing but their files, parent and subject."""

import os
import re
import subprocess
from pathlib import Path

from grading.harness.errors import UserError
from grading.support.files import Tree

EMAIL = "course@celltower.invalid"
_COMMITTER = f"Course <{EMAIL}> 946684800 +0000"
# These would point git at another repository, as they do inside a hook.
_REDIRECTS = re.compile(r"GIT_(\w*DIR\w*|WORK_TREE|INDEX_FILE|NAMESPACE|DEFAULT_HASH)")


class GitError(UserError):
    """git failed. The message is git's own."""


def git(*arguments: str | Path, stdin: bytes = b"") -> bytes:
    """With the teacher's own settings, which hold their credentials."""
    environment = {key: value for key, value in os.environ.items() if not _REDIRECTS.fullmatch(key)}
    try:
        done = subprocess.run(
            ["git", *arguments], input=stdin, env=environment, capture_output=True
        )
    except FileNotFoundError:
        raise UserError("Publishing needs git. Please install it.") from None
    if done.returncode:
        raise GitError(done.stderr.decode(errors="replace").strip())
    return done.stdout


class Repository:
    """A new bare repository, in which a publication is put together before any of it goes out."""

    def __init__(self, folder: Path) -> None:
        git("init", "--bare", "--template=", "--object-format=sha1", folder)
        self._option = f"--git-dir={folder}"

    def lines(self, *arguments: str) -> list[str]:
        return git(self._option, *arguments).decode(errors="replace").splitlines()

    def refs(self, *options: str) -> list[str]:
        return self.lines("for-each-ref", "--format=%(refname)", *options)

    def own_subjects(self) -> dict[str, str]:
        """The subject at each ref whose commit was made by publishing."""
        lines = self.lines("for-each-ref", "--format=%(refname) %(committeremail) %(subject)")
        return dict(line.split(f" <{EMAIL}> ", 1) for line in lines if f" <{EMAIL}> " in line)

    def tree(self, ref: str) -> Tree:
        entries = git(self._option, "ls-tree", "-r", "-z", ref).split(b"\0")[:-1]
        blobs = {entry.split(b"\t", 1)[1].decode(): entry.split()[2] for entry in entries}
        rest = git(
            self._option, "cat-file", "--batch=%(objectsize)", stdin=b"\n".join(blobs.values())
        )
        tree = {}
        for path in blobs:
            size, _, rest = rest.partition(b"\n")
            tree[path], rest = rest[: int(size)], rest[int(size) + 1 :]
        return tree

    def commit(self, ref: str, subject: str, tree: Tree, parent: str | None) -> None:
        """fast-import takes the bytes as they are: no filter, hook or signature applies."""
        stream = [
            f"commit {ref}\ncommitter {_COMMITTER}\n".encode(),
            _data(f"{subject}\n".encode()),
        ]
        if parent:
            stream.append(f"from {parent}^0\ndeleteall\n".encode())
        for path, content in sorted(tree.items()):
            quoted = "".join(f"\\{byte:03o}" for byte in path.encode())
            stream += [f'M 100644 inline "{quoted}"\n'.encode(), _data(content)]
        git(self._option, "fast-import", "--quiet", stdin=b"".join(stream))


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)
