"""Turns the English files of a release into those of another language."""

import re

from grading.course.prose import translated_code, translated_notebook
from grading.harness.course import Course
from grading.harness.language import ENGLISH, PUBLISHED_LANGUAGE, speaking, tr
from grading.support.files import Tree

from .contents import students_edit


def language_of(published: Tree) -> str:
    return published.get(PUBLISHED_LANGUAGE, ENGLISH.encode()).decode().strip()


def translated(tree: Tree, language: str, course: Course) -> Tree:
    """Each file keeps its usual name, so that all messages and links lead to the translation."""
    if language == ENGLISH:
        return tree
    with speaking(language, course.root):
        tree = {path: _translated_file(path, content) for path, content in tree.items()}
    return _with_pages_in_front(tree, language) | {PUBLISHED_LANGUAGE: f"{language}\n".encode()}


def _translated_file(path: str, content: bytes) -> bytes:
    if path == "requirements.txt":
        return re.sub(rb"(?m)^#.*\n| +# .*", b"", content)
    if not students_edit(path.removeprefix("solutions/")):
        return content
    translate = translated_notebook if path.endswith(".ipynb") else translated_code
    return translate(content.decode(), tr).encode()


def _with_pages_in_front(tree: Tree, language: str) -> Tree:
    """README.de.md becomes README.md, and that one README.en.md."""
    ending = f".{language}.md"
    stems = [path.removesuffix(ending) for path in tree if path.endswith(ending)]
    moves = {stem + ending: f"{stem}.md" for stem in stems}
    moves |= {f"{stem}.md": f"{stem}.{ENGLISH}.md" for stem in stems}
    return {
        moves.get(path, path): _relinked(path, content, moves) if path in moves else content
        for path, content in tree.items()
    }


def _relinked(path: str, page: bytes, moves: dict[str, str]) -> bytes:
    """Only links to a page beside this one."""
    folder = path[: path.rfind("/") + 1]

    def follow(link: re.Match[str]) -> str:
        return moves.get(folder + link[0], link[0]).removeprefix(folder)

    return re.sub(r"(?<=\]\()[\w.-]+\.md", follow, page.decode()).encode()
