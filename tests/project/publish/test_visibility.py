"""gradescope-utils' decorator hides a test as the markers do."""

import pytest

from grading.course.hidden import as_students_see_it, visible_files
from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.publish.leaks import refuse_leaks

from .helpers import MANIFEST, REFERENCE, write

PACKAGE = "gradescope_utils.autograder_utils"
IMPORT = f"from {PACKAGE}.decorators import visibility"
SECRET = "self.assertEqual(double(617), 1234)"
TESTS = f"""{{top}}
class TestOpen(TestCase):
    def test_open(self):
        assert double(1) == 2
{{on_class}}
class TestMore(TestCase):
    # Twice 617.
    @weight(6)
    {{on_test}}
    def test_secret(self):
        {SECRET}
"""


@pytest.fixture
def assignment(tmp_path):
    def make(top=IMPORT, on_class="", on_test="", end=""):
        points = "test_open = 1, test_secret = 6"
        manifest = MANIFEST.format(file="task.py").replace("test_answer = 2", points)
        write(tmp_path / "assignments/a1/assignment.toml", manifest)
        write(tmp_path / "solutions/task.py", REFERENCE.format(name="a1"))
        tests = TESTS.format(top=top, on_class=on_class, on_test=on_test)
        write(tmp_path / "tests/a1/test_it.py", tests + end)
        return Course(tmp_path).assignment("a1")

    return make


@pytest.mark.parametrize("place", ["on_class", "on_test"])
@pytest.mark.parametrize(
    ("top", "decorator"),
    [
        (IMPORT, '@visibility("hidden")'),
        (f"{IMPORT} as shown", '@shown("after_due_date")'),
        (f"from {PACKAGE} import decorators as d", '@d.visibility(val="after_published")'),
        (f"{IMPORT}\nWHEN = 'hidden'\nlater = visibility(WHEN)", "@later"),
    ],
)
def test_it_stays_with_the_teacher(assignment, top, decorator, place):
    made = assignment(top, **{place: decorator})
    [text] = visible_files(made).values()
    compile(text, "visible", "exec")
    assert "test_open" in text and "617" not in text
    seen = as_students_see_it(made)
    assert (seen.steps[0].tests, seen.hidden_points) == ({"test_open": 1}, 6)
    refuse_leaks({"tests/a1/test_it.py": text.encode()}, [made])
    with pytest.raises(UserError, match="secret text from tests/a1/test_it.py"):
        refuse_leaks({"hints.md": SECRET.encode()}, [made])


def test_a_visible_one_goes_out(assignment):
    assert not visible_files(assignment(on_test='@visibility("visible")'))


def test_a_class_that_another_needs_loses_only_its_tests(assignment):
    made = assignment(on_class='@visibility("hidden")', end="class TestLast(TestMore): ...\n")
    [text] = visible_files(made).values()
    assert "class TestMore" in text and "617" not in text
