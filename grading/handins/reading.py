"""Reads one hand-in: its plain files, or the right commit of its repository."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import tzinfo
from pathlib import Path

from grading.harness.language import translatable
from grading.harness.text import first_of, some_of

from .archives import DAMAGE, Unpacker
from .choosing import Choice, choose
from .files import File
from .git import SOLUTION_BRANCH, WORK_BRANCH, BorrowedRepository, Branch, clone
from .handin import Refusal
from .moments import in_zone
from .platforms.base import Upload
from .starter import Starter, is_own

_MAX_BRANCHES = 10


@dataclass(frozen=True)
class Reader:
    starter: Starter
    zone: tzinfo | None = None

    def read(self, upload: Upload) -> Choice:
        with ExitStack() as stack:
            if upload.url:
                return self._committed(BorrowedRepository(clone(upload.url, stack), stack))
            if git_folder := _git_folder(upload.entries):
                return self._clone(upload.entries, BorrowedRepository(git_folder, stack))
            return self.plain(upload.entries)

    def plain(self, entries: list[File]) -> Choice:
        choice = self._choose(entries)
        times = [
            time if time.tzinfo else in_zone(time, self.zone)
            for entry in choice.entries.values()
            if (time := entry.time)
        ]
        return replace(choice, time=max(times, default=None))

    def _choose(self, entries: list[File]) -> Choice:
        with ExitStack() as stack:
            unpacker = Unpacker(stack)
            try:
                files = list(unpacker.files(entries))
                choice = choose(files, self.starter)
            except (*DAMAGE, PermissionError) as error:
                raise Refusal(
                    translatable("A file cannot be read: {error}.", error=error)
                ) from None
        if unpacker.unopened and not choice.entries:
            raise Refusal(unpacker.unopened[0])
        for problem in unpacker.unopened:
            choice.tell_both(problem)
        choice.has_unopened = bool(unpacker.unopened)
        choice.warnings += unpacker.warnings
        if files and not choice.entries:
            found = some_of([file.path for file in files])
            choice.warnings.append(f"None of the wanted files is there, only {found}.")
        return choice

    def _clone(self, entries: list[File], repository: BorrowedRepository) -> Choice:
        """A copied checkout may hold work that was never committed."""
        on_disk = self.plain(entries)
        head = repository.head()
        saved = self._choose(repository.entries(head)).texts if head else {}
        if on_disk.texts.items() <= saved.items():
            return self._committed(repository)
        on_disk.warnings.append(
            "The folder has changes that are not committed. It was graded as it is."
        )
        return on_disk

    def _committed(self, repository: BorrowedRepository) -> Choice:
        branches = _students_own(repository.branches())
        if not branches:
            return Choice()
        usual = [branch for branch in branches if branch.name.lower() == WORK_BRANCH]
        works = {branch: self._at(repository, branch) for branch in usual[:1]}
        if all(work.is_untouched for work in works.values()):
            others = {branch: self._at(repository, branch) for branch in branches[:_MAX_BRANCHES]}
            begun = {b: work for b, work in others.items() if _is_begun(work)}
            works = begun or works or others
        branch = max(works, key=lambda b: (bool(works[b].entries), works[b].time))
        work = works[branch]
        work.notes.append(
            translatable(
                "Graded commit {commit} of {branch}.", commit=branch.commit[:10], branch=branch.name
            )
        )
        if rivals := _rivals(repository, branches, work):
            work.tell_both(
                translatable(
                    "Branch {branch} was graded, but there is other work on {others}.",
                    branch=branch.name,
                    others=first_of(rivals),
                )
            )
        return work

    def _at(self, repository: BorrowedRepository, branch: Branch) -> Choice:
        choice = self._choose(repository.entries(branch.commit))
        paths = [entry.path for entry in choice.entries.values()]
        # Later commits, say for the next assignment, do not make this one late.
        time = repository.last_change(branch.commit, paths) or branch.time
        return replace(choice, time=time, commit=branch.commit)


def _is_begun(work: Choice) -> bool:
    return any(map(is_own, work.entries.values())) and not work.is_untouched


def _students_own(branches: list[Branch]) -> list[Branch]:
    """A clone also has the teacher's solutions, once they are published."""
    solutions = {branch.commit for branch in branches if branch.name == SOLUTION_BRANCH}
    return [b for b in branches if b.commit not in solutions or b.name.lower() == WORK_BRANCH]


def _rivals(repository: BorrowedRepository, branches: list[Branch], work: Choice) -> list[str]:
    others = {branch.commit: branch.name for branch in reversed(branches[:_MAX_BRANCHES])}
    paths = [entry.path for entry in work.entries.values()]
    return [
        name
        for commit, name in others.items()
        if commit != work.commit and repository.has_other_work(commit, work.commit, paths)
    ]


def _git_folder(entries: list[File]) -> Path | None:
    """The topmost `.git`, or the hand-in itself if it is a bare clone."""
    for entry in sorted(entries, key=lambda entry: len(entry.parts)):
        if not entry.on_disk:
            continue
        if entry.name == ".git" and (entry.on_disk / "objects").is_dir():
            return entry.on_disk
        if entry.parts == ("HEAD",) and entry.on_disk.with_name("objects").is_dir():
            return entry.on_disk.parent
    return None
