import argparse
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from grading.commands.arguments import add_deadline_arguments
from grading.handins.handin import Handin, Time
from grading.harness.errors import UserError
from grading.record.coursework import LATE_OPTIONS
from grading.record.deadline import Deadline

from .samples import folder, write

DUE = datetime(2026, 3, 27, 17, tzinfo=UTC)
OPTIONS = {"deadline": "2026-03-27 18:00", "timezone": "Europe/Zurich", "late_penalty": "10"}


def deadline():
    return Deadline(**OPTIONS)


def handed_in(time=None, time_is_claim=False, **details):
    stated = time and Time(time, is_claim=time_is_claim)
    return Handin(files={"model.py": Path("model.py")}, time=stated, **details)


@pytest.fixture
def extended(gather, tmp_path):
    """A class in which everybody hands in at 18:01, three days after the deadline."""

    def extended(extensions, **names):
        source = folder(tmp_path / "class", {f"{student}/model.py": "" for student in names})
        rows = [f"{name},{who}@example.org,2026-03-30 18:01" for who, name in names.items()]
        roster = write(tmp_path / "roster.csv", "\n".join(["Name,Email,Submitted", *rows]))
        path = write(tmp_path / "extensions.csv", extensions)
        return gather(source, roster, extensions=path, **OPTIONS)

    return extended


def test_the_options_build_a_deadline():
    add_deadline_arguments(parser := argparse.ArgumentParser())
    options = parser.parse_args(["--deadline=2026-03-27", "--timezone=UTC", "--late-penalty=2,5%"])
    built = Deadline(**{name: getattr(options, name) for name in LATE_OPTIONS})
    assert (built.due.isoformat(), built.share_per_day) == ("2026-03-27T23:59:59+00:00", 0.025)


@pytest.mark.parametrize(
    "text",
    ["2026-03-27T18:00", "27.03.2026 18:00", "27.3.26 18:00", "27.03.2026 18.00 Uhr"]
    + ["3/27/2026 6:00 PM", "Freitag, 27. März 2026, 18:00", "2026-03-27T17:00Z"]
    + ["2026-03-27 19:00 UTC+2"],
)
def test_ways_to_write_a_time(text):
    assert Deadline(text, "Europe/Zurich").due == DUE


@pytest.mark.parametrize("text", ["2026-04-03", "3.4.2026", "03.04.26", "2026/04/03", "2026.04.03"])
def test_day_and_month_are_not_swapped(text):
    assert f"{Deadline(text).due:%d %m %Y}" == "03 04 2026"


@pytest.mark.parametrize(
    ("seconds", "share"), [(-5, 0), (0, 0), (1, 0.1), (86400, 0.1), (86401, 0.2), (10**7, 1)]
)
def test_each_started_day_costs(seconds, share):
    late = deadline().lateness(handed_in(time=DUE + timedelta(seconds=seconds)))
    assert (late.share, late.seconds_late, late.due) == (share, max(seconds, 0), DUE)
    assert not late.needs_review and "claim" not in late.note


def test_a_claim_is_called_one():
    claimed = {"time": DUE + timedelta(hours=1), "time_is_claim": True}
    by_commit = deadline().lateness(handed_in(**claimed, commit="abc"))
    assert by_commit.note == (
        "Handed in 2026-03-27 19:00 (the commit's date, which is only the student's own claim), "
        "1 started day late: 10 % of the marks are deducted."
    )
    assert not by_commit.needs_review and deadline().lateness(handed_in(**claimed)).needs_review


@pytest.mark.parametrize(
    ("details", "share", "needs_review"),
    [({}, 0, True), ({"marked_late": False}, 0, False), ({"marked_late": True}, 0.1, True)],
)
def test_without_a_time(details, share, needs_review):
    late = deadline().lateness(handed_in(**details))
    assert (late.share, late.needs_review) == (share, needs_review)


@pytest.mark.parametrize(
    "text",
    ["slow_7,3", "student;days\nSLOW_7;3", "Name;Vorname;Frist\nTime;Takes;30.03.2026 18:00"]
    + ["Extensions\nEmail,Until,Why\nslow_7@example.org,2026-03-30 18:00,ill", "Takes Time,3 days"],
)
def test_an_extension_keeps_the_hour_when_the_clocks_change(extended, text):
    found = extended(text, slow_7="Takes Time", other="Has None")
    late, until = found["slow_7"], datetime(2026, 3, 30, 16, tzinfo=UTC)
    assert (late.due, late.late_share, late.seconds_late) == (until, 0.1, 60)
    assert found["other"].due == DUE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("slwo_7,3", "row 1.*no student 'slwo_7'. Did you mean slow_7"),
        ("Takes Time,3", "could be slow_7 or twin_8"),
        ("slow_7,soon", "row 1.*not a date"),
        ("slow_7", "number of days"),
        ("slow_7,2025-03-30", "before the deadline"),
    ],
)
def test_a_wrong_extension_is_an_error(extended, text, message):
    with pytest.raises(UserError, match=message):
        extended(text, slow_7="Takes Time", twin_8="Takes Time")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["03/04/2026"], "day or the month"),
        (["Friday 18:00"], "needs a day"),
        (["27 March"], "needs a day"),
        (["2026-02-30"], "not a date"),
        (["2026-13-01"], "not a date"),
        (["2026-03-27 18:00 CST"], "not a date"),
        (["2026-03-27", "Zürich"], "like Europe/Zurich"),
        (["2026-03-27", "../zone"], "unknown"),
        (["2026-03-27", None, "110"], "from 0 to 100"),
        ([None, None, "10"], "need a --deadline"),
    ],
)
def test_a_wrong_option_is_explained(options, message):
    with pytest.raises(UserError, match=message):
        Deadline(*options)
