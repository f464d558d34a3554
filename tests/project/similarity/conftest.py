import csv

import pytest

from grading.similarity.comparing import compare
from solutions.samples.independent.folders import folder_with

from .work import GIVEN


class Class:
    def __init__(self, out, code):
        self.out, self.folder = out, folder_with(out, code)

    def compare(self, given=GIVEN):
        """The pairs, in the order of the file."""
        count = compare(self.folder, "a1", given)
        with (self.out / "similar-a1.csv").open(encoding="utf-8", newline="") as file:
            self.rows = list(csv.DictReader(file))
        assert count == len(self.rows)
        self.page = (self.out / "similar-a1.html").read_text(encoding="utf-8")
        return [(row["student"], row["other"]) for row in self.rows]


@pytest.fixture
def new_class(tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    return lambda code, name="3a": Class(tmp_path / name, code)
