"""Whatever happens in whatever order, the exported marks are those of a model of a few lines."""

import shutil
import tempfile
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule
from hypothesis.stateful import run_state_machine_as_test as run

from .term import DEADLINE, Term

assignments = st.sampled_from(["digits", "letters"])
people = st.integers(0, 2)
SECOND_TEST = {"digits": "test_many_digits", "letters": "test_long"}


@dataclass(frozen=True, order=True)
class Upload:
    hour: int  # the deadline is at 6
    passes: int


@dataclass
class Model:
    """One assignment."""

    points: list[int]  # of its two tests, as the manifest has them
    notebook_points: int
    graded_points: list[int] = field(default_factory=list)
    on_platform: dict[int, Upload] = field(default_factory=dict)
    newest: dict[int, Upload] = field(default_factory=dict)
    graded: dict[int, Upload] = field(default_factory=dict)
    by_hand: dict[int, tuple[float, Upload, int]] = field(default_factory=dict)
    finished: bool = False

    def percent(self, person):
        """None if the mark is not final."""
        if not self.finished or person not in self.graded:
            return None
        upload, maximum = self.graded[person], sum(self.graded_points)
        automatic = sum(self.graded_points[: upload.passes])
        score, *given_for = self.by_hand.get(person, (automatic, upload, maximum))
        if given_for != [upload, maximum]:
            return None
        score -= round(score * 0.1 * min(10, max(0, -(-(upload.hour - 6) // 24))), 2)
        return min(100, 100 * score / (maximum + self.notebook_points))


class Events(RuleBasedStateMachine):
    course: Path

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=self.course.parent))
        self.term = Term(shutil.copytree(self.course, self.folder / "course"), self.folder)
        self.models = {"digits": Model([1, 3], 3), "letters": Model([4, 6], 0)}
        self.names = ["Person A", "Person B", "Person C"]
        self.downloads, self.gradebooks, self.hour, self.is_damaged = [], [], 0, False
        self.inside = chdir(self.term.course)
        self.inside.__enter__()

    def teardown(self):
        self.inside.__exit__()
        shutil.rmtree(self.folder)

    @initialize()
    def start(self):
        for assignment in self.models:
            self.resubmit(assignment, 0, 1, 1)
            self.download(assignment, {0, 1, 2}, None)

    def id(self, assignment, person):
        """Moodle numbers the students anew, so the same numbers mean other people."""
        return 1 + (person + len(assignment)) % 3

    def sheet(self, assignment):
        rows = []
        for person, name in enumerate(self.names):
            upload = self.models[assignment].on_platform.get(person)
            day, hour = divmod(upload.hour + 12, 24) if upload else (0, 0)
            time = f"2026-05-{day + 1:02} {hour:02}:00" if upload else "-"
            rows.append((self.id(assignment, person), name, time, "", f"{person}@example.org"))
        return self.term.worksheet(*rows)

    def grade(self, assignment, arguments, stop_at):
        def interrupt(*_):
            raise KeyboardInterrupt

        model, late = self.models[assignment], [*DEADLINE, "--deadline", "2026-05-01 18:00"]
        self.is_damaged = False
        if stop_at:
            with patch(stop_at, interrupt):
                self.term.grade(assignment, *arguments, *late, status=130)
            model.finished = False
            return
        self.term.grade(assignment, *arguments, *late)
        model.finished, model.graded, model.graded_points = True, {**model.newest}, [*model.points]
        self.gradebooks.append((self.term.out / "gradebook.db").read_bytes())

    stops = st.sampled_from(
        [None, None, "grading.run.batch.Batch.run", "grading.classroom.write_course"]
    )

    @rule(assignment=assignments, person=people, passes=st.integers(0, 2), wait=st.integers(1, 9))
    def resubmit(self, assignment, person, passes, wait):
        self.hour += wait
        self.models[assignment].on_platform[person] = Upload(self.hour, passes)

    @rule(assignment=assignments, chosen=st.sets(people, min_size=1), stop_at=stops)
    def download(self, assignment, chosen, stop_at):
        uploads = {p: u for p, u in self.models[assignment].on_platform.items() if p in chosen}
        work = {
            f"{self.names[person]}_{self.id(assignment, person)}": self.term.work(
                assignment, upload.passes, version=upload.hour
            )
            for person, upload in uploads.items()
        }
        if work:
            arguments = [self.term.moodle(work), "--roster", self.sheet(assignment)]
            self.downloads.append((assignment, arguments, uploads))
            self.grade_a_download(len(self.downloads) - 1, stop_at)

    @rule(which=st.integers(0, 99), stop_at=stops)
    def grade_a_download(self, which, stop_at):
        assignment, arguments, uploads = self.downloads[which % len(self.downloads)]
        newest = self.models[assignment].newest
        newest |= {p: max(upload, newest.get(p, upload)) for p, upload in uploads.items()}
        self.grade(assignment, arguments, stop_at)

    @rule(assignment=assignments, stop_at=stops)
    def regrade(self, assignment, stop_at):
        self.grade(assignment, [], stop_at)

    @rule(person=people)
    def rename(self, person):
        self.names[person] += "x"

    @rule(assignment=assignments, person=people, score=st.sampled_from([0, 0.5, 2, 3]))
    def mark_by_hand(self, assignment, person, score):
        model = self.models[assignment]
        is_new = model.by_hand.get(person, [None])[0] != score
        if person in model.graded and is_new and not self.is_damaged:
            [student] = self.term.sql(f"SELECT id FROM student WHERE email LIKE '{person}@%'")[0]
            self.term.mark_by_hand(assignment, student, score)
            model.by_hand[person] = score, model.graded[person], sum(model.graded_points)

    @rule(assignment=assignments, points=st.integers(3, 6))
    def change_points(self, assignment, points):
        self.models[assignment].points[1] = points
        self.term.set_points(assignment, SECOND_TEST[assignment], points)

    @rule(how=st.sampled_from(["delete", "empty", "cut", "older"]), which=st.integers(0, 99))
    def damage_the_gradebook(self, how, which):
        path, older = self.term.out / "gradebook.db", self.gradebooks[:-1]
        path.write_bytes({"cut": older[0][:5000], "older": older[which % len(older)]}.get(how, b""))
        if how == "delete":
            path.unlink()
        self.is_damaged = True

    @invariant()
    def export(self):
        for assignment, model in self.models.items():
            is_refused = self.is_damaged or not model.finished
            arguments = self.sheet(assignment), "--assignment", assignment
            rows = self.term.export("moodle", *arguments, status=2 if is_refused else 0)
            for person, row in enumerate(rows or []):
                expected = model.percent(person)
                assert (row["Grade"] == "") == (expected is None), self.term.said
                assert abs(float(row["Grade"] or 0) - (expected or 0)) < 0.0051
            if not self.is_damaged:
                assert self.marks_by_hand(assignment) == {p: m[0] for p, m in model.by_hand.items()}

    def marks_by_hand(self, assignment):
        rows = self.term.sql(
            f"""SELECT email, manual_score FROM grade g
            JOIN submitted_notebook n ON n.id = g.notebook_id
            JOIN submitted_assignment s ON s.id = n.assignment_id
            JOIN student ON student.id = s.student_id JOIN assignment a ON a.id = s.assignment_id
            WHERE a.name = '{assignment}' AND manual_score IS NOT NULL"""
        )
        return {int(email[0]): score for email, score in rows}


def test_no_exported_mark_differs_and_no_mark_by_hand_is_lost(term):
    Events.course = term.course
    limits = {"max_examples": 10, "stateful_step_count": 30, "deadline": None, "database": None}
    run(seed(1)(Events), settings=settings(**limits, suppress_health_check=list(HealthCheck)))
