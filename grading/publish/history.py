"""Works out which commits to append to what a target already holds, and makes them."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import published_language
from grading.support.files import Tree

from .contents import keeping_students_files, release_tree, solution_tree
from .git import Repository
from .leaks import refuse_leaks
from .target import MAIN, SOLUTION, TAGS
from .translation import language_of, translated

_RELEASE = "Release "
_SOLUTIONS = "Solutions through "


@dataclass(frozen=True)
class Commit:
    ref: str
    written: Tree  # the files that are new or changed
    removed: list[str]

    @property
    def name(self) -> str:
        return self.ref.split("/", 2)[2]


class History:
    """What is out is never taken back, so asking for less than that only sends fixes."""

    def __init__(self, course: Course, repository: Repository, language: str | None = None) -> None:
        self._course = course
        self._repository = repository
        self._assignments = course.assignments()
        subjects = repository.own_subjects()
        tags = (ref.removeprefix(TAGS) for ref in subjects if ref.startswith(TAGS))
        self.tags = [tag for tag in tags if subjects[TAGS + tag] == _RELEASE + tag]
        self.tags.sort(key=lambda tag: len(repository.lines("rev-list", TAGS + tag)))  # by age
        subject = subjects.get(SOLUTION, "")
        self._has_solutions = subject.startswith(_SOLUTIONS)
        self._solved = self._through(subject.removeprefix(_SOLUTIONS))
        self.commits: list[Commit] = []
        self.language = language or (
            language_of(self._latest_tree()) if self.tags else published_language(course.root)
        )

    @property
    def released(self) -> list[Assignment]:
        return [assignment for assignment in self._assignments if assignment.name in self.tags]

    def add_tags(self, wanted: Sequence[Assignment]) -> None:
        """One for each assignment that is not out yet; else one for a fix, if anything changed."""
        new = [each for each in wanted if each.name not in self.tags]
        for assignment in new:
            included = [each for each in self._assignments if each in (*self.released, assignment)]
            self._add_tag(assignment.name, included)
        if not new:
            self._add_tag(self._name_of_fix(), self.released)

    def add_solutions(self, through: str) -> None:
        if through not in self.tags:
            raise UserError(f"{through} itself is not published yet. Use --through {through}.")
        self._solved = max(self._solved, self._through(through), key=len)
        parent = SOLUTION if self._has_solutions else None
        tree = translated(solution_tree(self._course, self._solved), self.language, self._course)
        self._append(SOLUTION, _SOLUTIONS + self._solved[-1].name, tree, parent)

    def refuse_leaks(self) -> None:
        unsolved = [each for each in self._assignments if each not in self._solved]
        for commit in self.commits:
            refuse_leaks(commit.written, unsolved)

    def main_can_follow(self) -> bool:
        """Not if someone has committed to it."""
        return not self._repository.refs(f"--no-merged={TAGS}{self.tags[-1]}", MAIN)

    def move_main(self) -> None:
        self._repository.lines("update-ref", MAIN, TAGS + self.tags[-1])

    def _through(self, name: str) -> list[Assignment]:
        """Of those that are out."""
        names = [assignment.name for assignment in self.released]
        return self.released[: names.index(name) + 1] if name in names else []

    def _latest_tree(self) -> Tree:
        return self._repository.tree(TAGS + self.tags[-1]) if self.tags else {}

    def _name_of_fix(self) -> str:
        """After the latest assignment, since the line of history brings that along."""
        latest = self.released[-1].name
        names = (f"{latest}.{number}" for number in itertools.count(1))
        return next(name for name in names if name not in self.tags)

    def _add_tag(self, tag: str, assignments: Sequence[Assignment]) -> None:
        parent = TAGS + self.tags[-1] if self.tags else None
        tree = translated(release_tree(self._course, assignments), self.language, self._course)
        tree = keeping_students_files(tree, self._latest_tree())
        if self._append(TAGS + tag, _RELEASE + tag, tree, parent):
            self.tags.append(tag)

    def _append(self, ref: str, subject: str, tree: Tree, parent: str | None) -> bool:
        before = self._repository.tree(parent) if parent else {}
        if tree == before:
            return False
        if ref != parent and ref in self._repository.refs():
            raise UserError(
                f"Nothing was published: the target has a {ref} that publishing did not make. "
                "Rename or delete it there."
            )
        self._repository.commit(ref, subject, tree, parent)
        written = {path: content for path, content in tree.items() if before.get(path) != content}
        self.commits.append(Commit(ref, written, removed=sorted(before.keys() - tree.keys())))
        return True
