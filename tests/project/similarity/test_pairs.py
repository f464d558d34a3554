"""Which pairs are listed."""

from itertools import combinations

import pytest

from grading.record.entries import Groups
from solutions.samples.independent.disguises import disguised
from solutions.samples.independent.folders import hand_in

from .work import ANSWERS, FILES, GIVEN, ORIGINAL, OTHERS, first_steps


@pytest.mark.parametrize("others", [0, 1, 3])
@pytest.mark.parametrize("disguise", ["unchanged", "renamed", "reordered", "padded"])
def test_a_copy_is_listed_in_a_tiny_class(new_class, disguise, others):
    code = {"a": ORIGINAL, "b": disguised(ORIGINAL, disguise)}
    assert new_class(code | dict(list(OTHERS.items())[:others])).compare() == [("a", "b")]


def test_comments_and_docstrings_hide_nothing(new_class):
    copy = ORIGINAL.replace(":\n        ", ':  # mine\n        """Mine."""\n\n        ')
    graded = new_class({"a": ORIGINAL, "b": copy})
    assert graded.compare() == [("a", "b")]
    assert (graded.rows[0]["percent_alike"], graded.rows[0]["identical"]) == ("100", "no")


@pytest.mark.parametrize(
    "code",
    [
        "",
        GIVEN,
        disguised(GIVEN, "reordered"),
        GIVEN.replace("raise NotImplementedError", "return []", 1),
        GIVEN.replace("raise NotImplementedError", "return []"),
    ],
    ids=["empty", "stub", "renamed stub", "one trivial line", "a trivial line in each step"],
)
def test_work_without_own_code_is_not_listed(new_class, code):
    graded = new_class({"a": code, "b": code})
    assert graded.compare() == []
    assert (graded.out / "similar-a1.csv").read_bytes().startswith(b"student,other,")
    assert "No pair stands out" in graded.page


def test_short_answers_from_the_same_hints_are_not_listed(new_class):
    assert new_class({name: first_steps(name, 2) for name in ANSWERS}).compare() == []


def test_a_short_identical_file_is_listed_unless_it_is_usual(new_class):
    short = first_steps("hints_tidy", 1)
    assert new_class({"a": short, "b": short}).compare() == [("a", "b")]
    assert new_class({f"s{n}": short for n in range(10)}).compare() == []


def test_code_that_is_usual_in_the_class_does_not_count(new_class):
    usual = first_steps("hints_tidy", 3)
    code = {f"s{n}": f"{usual}# {n}\n" for n in range(10)}
    assert new_class(dict(list(code.items())[:2])).compare() == [("s0", "s1")]
    assert new_class(code).compare() == []


@pytest.mark.parametrize("size", [3, 6])
@pytest.mark.parametrize("others", [{}, OTHERS], ids=["alone", "among others"])
def test_every_pair_of_a_ring_is_listed(new_class, size, others):
    ring = {f"s{n}": disguised(ORIGINAL, "reordered", seed=n) for n in range(size)}
    assert sorted(new_class(ring | others).compare()) == list(combinations(ring, 2))


def test_the_most_alike_come_first(new_class):
    other = FILES["comprehensions"]
    graded = new_class({"a": other, "b": disguised(other, "padded"), "c": ORIGINAL, "d": ORIGINAL})
    assert graded.compare() == [("c", "d"), ("a", "b")]
    assert [row["identical"] for row in graded.rows] == ["yes", "no"]


def test_partners_are_left_out_and_their_work_counts_once(new_class):
    members = [f"member{n}" for n in range(8)]
    graded = new_class(dict.fromkeys(members, ORIGINAL))
    accounts = tuple(graded.folder.school.people.accounts.values())
    graded.folder.add([Groups((accounts,), assignment="a1")])
    assert graded.compare() == []
    hand_in(graded.folder, "outsider", {"model.py": disguised(ORIGINAL, "padded")})
    assert graded.compare() == [(member, "outsider") for member in members]
    assert graded.rows[0]["percent_rare"] == graded.rows[0]["percent_alike"]


@pytest.mark.parametrize(
    "copy",
    [
        ORIGINAL.replace("edges = []", "edges = [(' $"),
        ORIGINAL.encode("utf-16"),
        f"# Größe\n{ORIGINAL}".replace("\n", "\r\n").encode("cp1252"),
        " \n" * 250_000 + "# filler line\n" * 40_000 + ORIGINAL,
    ],
    ids=["syntax error", "utf-16", "cp1252", "one megabyte"],
)
def test_an_awkward_file_is_compared(new_class, copy):
    graded = new_class({"a": ORIGINAL, "b": copy, "noise": bytes(range(256))})
    assert graded.compare() == [("a", "b")]
    assert len(graded.page) < 100_000


def test_work_that_is_not_kept_is_passed_over(new_class):
    graded = new_class({"a": ORIGINAL + "# a", "b": ORIGINAL, "c": ORIGINAL})
    graded.folder.marks("a1")[0].handin.files["model.py"].unlink()
    assert graded.compare() == [("b", "c")]
