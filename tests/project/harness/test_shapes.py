"""`answer.expect`, for the types that teachers write."""

from collections.abc import Sequence
from typing import Any, Optional

import pytest

from grading.harness import Answer, Mistake


@pytest.mark.parametrize(
    ("shape", "value", "given", "wrong"),
    [
        (dict[str, int], {"a": 1}, {"a": 1}, {"a": "1"}),
        (dict[tuple[int, int], set[int]], {(0, 1): [2]}, {(0, 1): {2}}, {0: [2]}),
        (set[tuple[int, int]], [[0, 1]], {(0, 1)}, [[0]]),
        (tuple[int, ...], [1, 2, 3], (1, 2, 3), [1, None]),
        (tuple[int, str], [1, "a"], (1, "a"), [1, 2]),
        (Optional[int], None, None, "1"),  # noqa: UP045
        (list[int] | None, [1], [1], 1),
        (float, 2, 2, True),
        (Sequence[Any], [None], [None], "text"),
        (list, [1], [1], {}),
        (None, None, None, 0),
    ],
)
def test_a_shape_takes_what_fits_and_nothing_else(shape, value, given, wrong):
    assert Answer("f()", value).expect(shape, "so") == given
    with pytest.raises(Mistake, match="must be so"):
        Answer("f()", wrong).expect(shape, "so")


def test_a_shape_that_plain_data_cannot_have_is_the_graders_fault():
    with pytest.raises(TypeError, match="cannot check"):
        Answer("f()", []).expect(list[Answer], "so")
