"""The puzzles that students play before a1."""

from pathlib import Path

import pytest

from assignments.toolkit.words import LANGUAGES, known_words
from grading.harness.course import Course
from grading.publish.contents import release_tree
from grading.publish.leaks import refuse_leaks
from solutions.ready_puzzles import FILES, FOLDER, LETTERS, ready_page
from solutions.solver import solve


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_page_is_up_to_date_and_has_one_solution(language):
    assert len(solve(LETTERS[language].split(), known_words(language))) == 1
    is_current = (FOLDER / FILES[language]).read_text("utf-8") == ready_page(language)
    assert is_current, f"{FILES[language]} is stale. Run: python -m solutions.ready_puzzles"


def test_a1_carries_the_pages_and_what_makes_them():
    course = Course(Path(__file__).parents[3])
    tree = release_tree(course, [course.assignment("a1")])
    paths = [f"assignments/a1/{name}" for name in FILES.values()]
    paths += [f"assignments/toolkit/page.{ending}" for ending in ("py", "html", "css", "js")]
    assert [path for path in paths if path not in tree] == []
    assignments = [course.assignment(name) for name in ("a1", "a2", "a3")]
    refuse_leaks({path: tree[path] for path in paths}, assignments)
