import pytest

from grading.harness.errors import UserError
from grading.outputs.exports.scales import percent_of, read_scale


@pytest.mark.parametrize(
    ("scale", "round_to", "score", "grade"),
    [
        ("points", None, 12.345, 12.35),
        ("points", None, 33, 30),
        ("points", "4", 30, 30),
        ("percent", None, 10, 33.33),
        ("swiss", None, 0, 1),
        ("swiss", None, 18, 4),
        ("swiss", None, 17.7, 4),  # exactly 3.95
        ("swiss", None, 33, 6),
        ("swiss", "0.5", 19.5, 4.5),  # exactly 4.25
        ("swiss", "0.25", 19.5, 4.25),
        ("line:0=1,50=4,90=6", None, 21, 5),
        ("line:0=1,50=4,90=6", None, 29, 6),
        ("line:100=1,0=6", None, 24, 2),
        ("bands:0=F,70=B,50=C+", None, 21, "B"),
        ("bands:0=F,70=B,50=C+", None, 20.99, "C+"),
    ],
)
def test_a_score_out_of_30(scale, round_to, score, grade):
    assert read_scale(scale, round_to, 30).grade(percent_of(score, 30)) == grade


@pytest.mark.parametrize(
    "scale",
    ["", "german", "line:0=1", "line:10=1,100=6", "line:0=F,100=A", "bands:0=F,0=A", "bands:0=1,5"],
)
def test_a_wrong_scale_is_explained(scale):
    with pytest.raises(UserError, match="like line:0=1"):
        read_scale(scale, None, 30)


@pytest.mark.parametrize("step", ["0", "-1", "nan", "half"])
def test_a_wrong_step_is_explained(step):
    with pytest.raises(UserError, match="like 0.5"):
        read_scale("swiss", step, 30)
