"""Exercises of our own, as a teacher's tests and a student's code."""

from textwrap import dedent

import pytest

from grading.harness.course import Course
from grading.run.code import check_code


@pytest.fixture
def graded(tmp_path):
    """Grades code by tests, of which `names` get a point each. Gives the checks."""

    def grade(code, tests, names=("test_it",), function="f", reference="", **files):
        points = "".join(f'tests."{name}" = 1\n' for name in names)
        manifest = 'title = "T"\nfile = "shop.py"\n[limits]\nseconds_per_call = 0.5\n'
        manifest += f'[[step]]\ntitle = "S"\nfunction = "{function}"\n{points}'
        texts = {"assignments/t/assignment.toml": manifest, "in/shop.py": code}
        texts |= {"solutions/shop.py": reference} if reference else {}
        texts |= {f"tests/t/{name}.py": text for name, text in files.items()}
        for name, text in (texts | {"tests/t/test_t.py": tests}).items():
            (tmp_path / "c" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "c" / name).write_text(dedent(text), encoding="utf-8")
        assignment = Course(tmp_path / "c").assignment("t")
        return check_code(assignment, tmp_path / "c/in/shop.py").checks

    return grade
