"""The teacher's page."""

from collections import Counter
from itertools import combinations

from bs4 import BeautifulSoup

from grading.similarity.side_by_side import aligned
from grading.similarity.works import Cache, works_of
from solutions.samples.independent.disguises import disguised
from solutions.samples.independent.folders import hand_in
from solutions.samples.sample_class import demo_code

from .work import FILES, GIVEN, ORIGINAL


def test_a_copy_in_a_helper_module_is_shown_by_file_and_line(new_class):
    graded = new_class({"a": ORIGINAL})
    helper = "\n" * 1000 + ORIGINAL
    hand_in(graded.folder, "b", {"model.py": GIVEN, "steps.py": helper, "notes.txt": "unread"})
    assert graded.compare() == [("a", "b")]
    line = "    parent = list(range(n))"
    number = helper.split("\n").index(line) + 1
    assert ">steps.py<" in graded.page
    assert f"<span>{number}</span><code>{line}</code>" in graded.page
    assert "most_regions" not in graded.page  # given code


def test_a_students_text_stays_text(new_class):
    code = ORIGINAL.replace("mst = []", "mst = []  # <script>alert(1)</script> \u202e")
    graded = new_class({"=a": code})
    hand_in(graded.folder, "b", {"model.py": code}, name="<script>")
    assert graded.compare() == [("'=a", "b")]
    assert "<script" not in graded.page and "\u202e" not in graded.page
    assert "&lt;script&gt;alert(1)" in graded.page


def test_hundreds_of_identical_files_do_not_bury_another_pair(new_class):
    crowd = {f"s{n}": ORIGINAL for n in range(200)}
    other = FILES["comprehensions"]
    graded = new_class(crowd | {"x": other, "y": other + "# mine\n"})
    pairs = graded.compare()
    assert {student for pair in pairs for student in pair} == {*crowd, "x", "y"}
    assert len(pairs) < 10 * len(crowd)
    assert "<h3>x</h3>" in graded.page
    assert len(graded.page) < 500_000


def test_long_work_is_cut_and_the_shared_lines_stay(new_class):
    filler = "".join(f"value = {n} * {n} + len(str({n}))\n" for n in range(2000))
    graded = new_class({"a": ORIGINAL, "b": filler + ORIGINAL})
    assert graded.compare() == [("a", "b")]
    assert graded.page.count("parent[ru] = rv") == 2
    assert "Lines left out" in graded.page


def test_moved_functions_are_lined_up_and_only_a_copy_is_shaded_as_one(new_class):
    works = new_class(FILES | {"copy": disguised(disguised(ORIGINAL, "reordered"), "renamed")})
    works.compare()
    page = BeautifulSoup(works.page, "html.parser")
    sides = page.select("#pair-1 .sides > div")
    shaded = [[bool(side.select(".rare")) for side in sides[start::2]] for start in (0, 1)]
    assert shaded[0] == shaded[1] and sum(shaded[0]) >= 5

    honest = new_class({name: FILES[name] for name in FILES if name.startswith("hints")}, "3b")
    cache = Cache(honest.out, GIVEN)
    found = works_of(honest.folder.marks("a1"), cache)
    holders = Counter(passage for work in found for passage in work.passages)
    theirs = frozenset(passage for passage, count in holders.items() if count <= 2)
    for pair in combinations(found, 2):
        assert (
            sum("rare" in (n.shade for n in left) for left, _ in aligned(*pair, theirs).rows) <= 1
        )


def test_every_listed_pair_can_be_opened(new_class):
    graded = new_class(
        {f"s{n}": disguised(ORIGINAL, "padded", seed=n) + f"# {n}" for n in range(7)}
    )
    assert len(graded.compare()) == graded.page.count('<div class="sides">') > 12


def test_the_demo_class_has_one_copy_and_nothing_else(new_class):
    code = demo_code(GIVEN)
    assert new_class(code).compare() == [("copies_and_renames", "uses_union_find")]
