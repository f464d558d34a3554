"""Laws about the true class: whatever the teacher does, no wrong mark leaves the folder."""

import random

import pytest

from grading.marks.doubting import Doubting
from grading.record.coursework import Coursework

from ..sweeps import sweep
from .term import contents
from .truth import NAMES, SLIPS, TrueTerm


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", sweep(range(metafunc.config.getoption("stories")), every=4))


def check_term(term, seed, slips):
    (story := TrueTerm(term, seed, slips)).happen()
    assert slips or term.said.endswith("No open doubts.\n"), "law 2"
    assert story.exported().items() <= story.truth().items(), "law 1"
    story.put_right()
    assert "No open doubts." in term.run("settle", term.out), "law 3"
    assert story.exported() == story.truth(), "laws 3 and 4"


def test_a_careful_teacher_has_no_doubt(term, seed):
    check_term(term, seed, [])


@pytest.mark.parametrize("slip", sweep(SLIPS, every=3))
def test_one_slip(term, slip):
    check_term(term, 1, [slip])


def test_many_slips(term, seed):
    check_term(term, seed, random.Random(seed).sample(SLIPS, 4))


def test_after_remove_no_file_of_ours_names_the_person_or_it_is_named(term):
    (story := TrueTerm(term, 0)).happen()
    story.exported()
    term.run("remove", term.out, NAMES[1], status=2)
    exports = [*term.folder.glob("*/upload.csv"), *term.folder.glob("*/export.csv")]
    assert exports and all(str(path) in term.said for path in exports), "law 5"
    assert not any(b"Is_Late" in data or b"Is Late" in data for data in contents(term.out).values())
    for path in exports:
        path.unlink()
    term.run("remove", term.out, NAMES[1])


@pytest.mark.parametrize(
    ("owner", "name", "fault", "slips"),
    [
        (Coursework, "lists", lambda it, kind: it.all(kind)[-1:], []),
        (Doubting, "_about_lateness", lambda *_: [], ["reuses the list"]),
        (Doubting, "_about_claims", lambda *_: [], ["slips a row"]),
    ],
    ids=["a second list replaces the first", "lateness only warns", "an empty cell says nothing"],
)
@pytest.mark.exhaustive
def test_the_laws_find_a_fault_that_is_put_back(term, monkeypatch, owner, name, fault, slips):
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises(AssertionError, match=r"law \d"):
        check_term(term, 1, slips)
