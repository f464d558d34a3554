"""The one reader of markers, on which stubs and the search for leaks both rest."""

from grading.course.markers import blocks


def test_a_marker_of_the_other_kind_does_not_hide_a_solution():
    body = "first = 1\n# BEGIN HIDDEN TESTS is for notebooks\nsecond = 2\n"
    [block] = blocks(f"given = 0\n### BEGIN SOLUTION\n{body}### END SOLUTION\n")
    assert (block.kind, block.body) == ("SOLUTION", body)
