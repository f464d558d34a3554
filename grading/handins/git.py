"""Reads commits without letting git see a student's config, hooks or index."""

import os
import re
import subprocess
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from io import BytesIO
from pathlib import Path

from grading.harness.errors import UserError
from grading.harness.language import translatable
from grading.harness.text import decode, shorten

from .files import LINK, File, decode_name, walk, without_clutter
from .handin import Refusal

WORK_BRANCH = "dev"
SOLUTION_BRANCH = "solution"
TIMEOUT_SECONDS = 120
_NEEDED = {"HEAD", "objects", "refs", "packed-refs", "shallow"}
_BRANCH = re.compile(r"([0-9a-f]{40}) refs/(?:heads|remotes/[^/\s]+)/(\S+)")


@dataclass(frozen=True)
class Branch:
    name: str
    commit: str
    time: datetime


def clone(url: str, stack: ExitStack) -> Path:
    """With the teacher's own git settings, which hold their credentials."""
    target = _scratch(stack)
    settings = {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file"}
    arguments = ["clone", "--quiet", "--bare", "--no-local", "--template=", "--", url, str(target)]
    _git(arguments, {**os.environ, **settings})
    return target


class BorrowedRepository:
    """An empty repository of our own that borrows the objects of the student's."""

    def __init__(self, git_folder: Path, stack: ExitStack) -> None:
        self._files = {entry.path: entry for entry in walk(git_folder) if entry.parts[0] in _NEEDED}
        for entry in self._files.values():
            if entry.problem:
                raise entry.refusal(".git/")
            if entry.path.lower() == "objects/info/alternates":
                raise Refusal(
                    translatable("{path} points at other files.", path=f".git/{entry.path}")
                )
        own = _scratch(stack)
        (own / "refs").mkdir()
        (own / "HEAD").write_bytes(b"ref: refs/heads/none\n")
        (own / "shallow").write_bytes(self._text("shallow").encode())
        self._environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")} | {
            "GIT_DIR": str(own),
            "GIT_OBJECT_DIRECTORY": str(git_folder.resolve() / "objects"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_LITERAL_PATHSPECS": "1",
        }

    def branches(self) -> list[Branch]:
        """Local and remote ones, the newest first."""
        tips = [
            (match[2], match[1])
            for ref, commit in self._refs().items()
            if (match := _BRANCH.fullmatch(f"{commit} {ref}"))
        ]
        if head := self.head():
            tips.append(("HEAD", head))
        if not tips:
            return []
        commits = {commit for _, commit in tips}
        # Among commits of the same second, the history decides which is newer.
        lines = self._run("rev-list", "--timestamp", "--date-order", *sorted(commits), "--")
        return [
            Branch(name, commit, _moment(seconds))
            for seconds, commit in map(str.split, lines.decode().splitlines())
            if commit in commits
            for name, tip in tips
            if tip == commit
        ]

    def head(self) -> str:
        head = self._text("HEAD").strip()
        commit = self._refs().get(head.removeprefix("ref: "), head)
        return commit if re.fullmatch("[0-9a-f]{40}", commit) else ""

    def entries(self, commit: str) -> list[File]:
        entries = []
        for line in self._run("ls-tree", "-r", "-l", "-z", commit).split(b"\0")[:-1]:
            details, _, path = line.partition(b"\t")
            mode, _, blob, size = details.decode().split()
            parts = tuple(decode_name(path).split("/"))
            if size.isdigit():  # a submodule has none
                problem = LINK if mode == "120000" else ""
                entries.append(File(parts, partial(self._open, blob), int(size), problem=problem))
        return without_clutter(entries)

    def last_change(self, commit: str, paths: list[str]) -> datetime | None:
        line = self._run("rev-list", "--timestamp", "-1", commit, "--", *paths)
        return _moment(line.decode().split()[0]) if line else None

    def has_other_work(self, commit: str, graded: str, paths: list[str]) -> bool:
        """Whether these files differ there, through commits that the graded one lacks."""
        is_ahead = self._run("rev-list", "-1", commit, f"^{graded}", "--", *paths)
        return bool(is_ahead and self._run("diff-tree", "-r", graded, commit, "--", *paths))

    def _refs(self) -> dict[str, str]:
        packed = re.findall(r"^(\w+) (refs/\S+)$", self._text("packed-refs"), re.M)
        loose = {path: self._text(path).strip() for path in self._files if path.startswith("refs/")}
        return {ref: commit for commit, ref in packed} | loose

    def _text(self, path: str) -> str:
        return decode(self._files[path].read()) if path in self._files else ""

    def _open(self, blob: str) -> BytesIO:
        return BytesIO(self._run("cat-file", "blob", blob))

    def _run(self, *arguments: str) -> bytes:
        return _git(list(arguments), self._environment)


def _scratch(stack: ExitStack) -> Path:
    return Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))


def _moment(seconds: str) -> datetime:
    return datetime.fromtimestamp(min(int(seconds), 2**32), UTC)


def _git(arguments: list[str], environment: dict[str, str]) -> bytes:
    try:
        done = subprocess.run(
            ["git", *arguments],
            env=environment | {"GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )
    except FileNotFoundError:
        raise UserError("These hand-ins are git repositories. Please install git.") from None
    except subprocess.TimeoutExpired:
        raise Refusal(
            translatable(
                "git {command} took more than {limit} seconds.",
                command=arguments[0],
                limit=TIMEOUT_SECONDS,
            )
        ) from None
    if done.returncode:
        reason = " ".join(done.stderr.decode(errors="replace").split())
        if "No space left on device" in reason:
            raise UserError("The disk is full. Make room, then run the same command again.")
        raise Refusal(
            translatable(
                "git {command} failed: {error}", command=arguments[0], error=shorten(reason, 300)
            )
        )
    return done.stdout
