"""Where a course is published: a remote, a folder, or the teacher's own clone."""

import re
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.support.files import move

from .git import EMAIL, GitError, Repository, git

MAIN = "refs/heads/main"
SOLUTION = "refs/heads/solution"
TAGS = "refs/tags/"
# No setting of the teacher's may add to a push, or run in it.
_PUSH = (
    "push",
    "--atomic",
    "--no-follow-tags",
    "--no-verify",
    "--no-signed",
    "--recurse-submodules=no",
)


@dataclass(frozen=True)
class Target:
    address: str
    folder: Path | None = None  # if it is on this machine
    is_own_clone: bool = False

    @classmethod
    def find(cls, name: str, course: Course) -> "Target":
        """`name` is a path, a URL, or the name of a remote of the course's clone."""
        if not name.strip():
            raise UserError("The target is empty. Give a folder or the URL of a repository.")
        with suppress(GitError):
            url = git("-C", course.root, "remote", "get-url", "--push", "--", name)
            name = url.decode().strip()
        if name.startswith("file://"):
            name = url2pathname(urlsplit(name).path)
        elif re.match(r"[^/\\]{2,}:", name):  # one letter before a colon is a drive
            return cls(name)
        folder = Path(name).expanduser().resolve()
        return cls(str(folder), folder, is_own_clone=folder == course.root.resolve())

    def fetch(self, into: Repository) -> None:
        if self._is_new():
            return
        branches = f"{SOLUTION}*" if self.is_own_clone else "refs/heads/*"
        refspecs = [f"{pattern}:{pattern}" for pattern in (branches, f"{TAGS}*")]
        try:
            if into.lines("ls-remote", "--", self.address):
                into.lines("fetch", "--no-auto-gc", "--", self.address, *refspecs)
        except GitError as error:
            advice = (
                "Name a git repository, or a folder that is new or empty"
                if self.folder
                else "Check the address, the network and your access to it"
            )
            raise UserError(
                f"Nothing was published: cannot read {self.address}. {advice}. git said:\n{error}"
            ) from None
        if not self.is_own_clone:
            self._refuse_unrelated_history(into)

    def push(self, source: Repository, refs: Sequence[str]) -> None:
        """All of the refs or none of them, and never by force."""
        try:
            if self.folder and self._is_new():
                _create(self.folder, source, refs)
            elif refs:
                # A folder with a working tree then shows the new files, if it has no changes.
                update = (
                    "--receive-pack=git -c receive.denyCurrentBranch=updateInstead receive-pack"
                )
                options = [update] if self.folder and not self.is_own_clone else []
                source.lines(*_PUSH, *options, "--", self.address, *refs)
        except GitError as error:
            raise UserError(
                f"The push to {self.address} failed. Put right what git says, "
                f"then run the same command again:\n{error}"
            ) from None

    def make_main_the_default(self, repository: Repository) -> bool:
        """Only a folder's default branch can be set from here. Returns whether it is main."""
        head = repository.lines("ls-remote", "--symref", "--", self.address, "HEAD")
        if self.folder and not head:
            if (self.folder / ".git").exists():
                git("-C", self.folder, "switch", "main")
            else:
                git(f"--git-dir={self.folder}", "symbolic-ref", "HEAD", MAIN)
            return True
        return f"ref: {MAIN}\tHEAD" in head

    def _is_new(self) -> bool:
        if self.folder is None or self.folder.is_file() or (self.folder / ".git").exists():
            return False
        return all(entry.name.startswith(".") for entry in self.folder.glob("*"))

    def _refuse_unrelated_history(self, fetched: Repository) -> None:
        """Students' branches are welcome. Any other history might hold the solutions."""
        for line in fetched.lines("rev-list", "--all", "--max-parents=0", "--format=%H %ce"):
            commit, _, email = line.partition(" ")
            if commit != "commit" and email != EMAIL:
                ref = fetched.refs(f"--contains={commit}")[0]
                raise UserError(
                    f"Nothing was published: {self.address} holds history that is not this "
                    f"course's, at {ref}. Publish to a new, empty repository, without a README."
                )


def _create(folder: Path, source: Repository, refs: Sequence[str]) -> None:
    """Built under another name, so that an interruption leaves no half repository."""
    nearest = next(path for path in (folder, *folder.parents) if path.is_dir())
    with tempfile.TemporaryDirectory(dir=nearest, prefix=".publishing-") as temporary:
        staged = Path(temporary) / "repository"
        Repository(staged).lines("symbolic-ref", "HEAD", MAIN)
        source.lines(*_PUSH, "--", str(staged), *refs)
        if nearest == folder:
            for entry in list(staged.iterdir()):
                move(entry, folder / entry.name)
        else:
            folder.parent.mkdir(parents=True, exist_ok=True)
            move(staged, folder)
