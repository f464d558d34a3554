import os

import pytest

from grading.support.spreadsheet import defused, write_csv


def test_numbers_stay_numbers_and_text_stays_text(tmp_path):
    write_csv(tmp_path / "a.csv", ["name", "score"], [["=Größe", -1.5], ["a\nb", None], ["-", 100]])
    assert (tmp_path / "a.csv").read_bytes().decode() == (
        "name,score\r\n'=Größe,-1.5\r\na b,\r\n-,100\r\n"
    )


@pytest.mark.parametrize("formula", ["=1+1", "+1+1", "-1+1", "@SUM(1)", " =1+1", '"=1+1'])
@pytest.mark.parametrize("before", ["", "name;", "name,"])
def test_a_formula_is_defused(before, formula):
    assert defused(before + formula) == f"{before}'{formula}"


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    write_csv(tmp_path / "a.csv", ["old"], [])
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError):
        write_csv(tmp_path / "a.csv", ["new"], [])
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old\r\n"]
