"""Sample submissions get the mark and the message that they should."""

from pathlib import Path

import pytest

from grading.harness.course import Course
from grading.harness.report import report
from grading.run.code import check_code
from solutions.samples import points_lost, samples

from ..sweeps import sweep

ASSIGNMENTS = Course(Path(__file__).parents[3]).assignments()
SAMPLES = [sample for assignment in ASSIGNMENTS for sample in samples(assignment)]
each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS, ids=lambda a: a.name)


@pytest.mark.parametrize(
    "sample", sweep(SAMPLES, every=12), ids=lambda s: f"{s.assignment.name}-{s.name}"
)
def test_sample(sample, tmp_path, monkeypatch):
    if not sample.experiment:  # what it finds replaces other words
        monkeypatch.setattr("grading.harness.diagnosis.rules._CALLS", 0)
    result = check_code(sample.assignment, sample.write(tmp_path))
    feedback = report(result)
    assert not result.grader_fault
    assert points_lost(result) == sample.loses, feedback
    for text in sample.says:
        assert text in feedback, feedback


@each_assignment
def test_the_reference_earns_everything(assignment):
    result = check_code(assignment, assignment.reference, seed=1)
    assert result.full_marks, report(result)
    assert not result.notes


@each_assignment
def test_the_stub_is_not_started(assignment):
    result = check_code(assignment, assignment.root / assignment.file)
    assert result.score == 0
    assert {step.status for step in result.steps} == {"not started"}
