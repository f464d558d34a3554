"""How many honest hand-ins go to review, and whether marks differ from plain pytest's.

python -m benchmarks.honest EXERCISM REFACTORY

EXERCISM is laid out as for benchmarks.imports. Each folder in REFACTORY has reference.py, the calls
in examples.txt, and students' files in correct/ and wrong/.
"""

import argparse
import ast
import runpy
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from grading.harness.course import Assignment, Course
from grading.run.code import check_code
from grading.run.reaching import reach_of
from grading.run.second_witness import beyond_reach
from solutions.samples import samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercism", type=Path)
    parser.add_argument("refactory", type=Path)
    options = parser.parse_args()
    for name, exercises in (("Exercism", _exercism), ("Refactory", _refactory)):
        counts: Counter[str] = Counter()
        with tempfile.TemporaryDirectory() as place:
            for files in exercises(getattr(options, name.lower()).resolve(), Path(place)):
                counts.update(_tried(*files))
        print(f"{name}: {dict(counts)}", flush=True)
    print(f"Correct samples: {dict(_scanned_samples())}")


Exercise = tuple[Path, Path, Sequence[Path]]  # the solution, the tests, and hand-ins


def _exercism(folder: Path, _: Path) -> Iterator[Exercise]:
    for tests in sorted(folder.glob("*/*_test.py")):
        yield tests.with_name("example.py"), tests, [tests.with_name("example.py")]


def _refactory(folder: Path, place: Path) -> Iterator[Exercise]:
    """Each call gives two tests, of which the second witness can run only one."""
    for reference in sorted(folder.glob("*/reference.py")):
        names, text = runpy.run_path(str(reference)), "import inspect\nimport task\n"
        calls = reference.with_name("examples.txt").read_text(encoding="utf-8").splitlines()
        for number, call in enumerate(calls):
            check = f"assert task.{call} == {eval(call, names)!r}"
            text += f"def test_{number}():\n    {check}\n"
            text += f"def test_{number}_alone():\n    {check} and inspect.ismodule(task)\n"
        (tests := place / "test_task.py").write_text(text, encoding="utf-8")
        yield reference, tests, sorted(reference.parent.glob("*/*.py"))


def _tried(solution: Path, tests: Path, handins: Sequence[Path]) -> Counter[str]:
    with tempfile.TemporaryDirectory() as place:
        command = [sys.executable, "-m", "grading", "import", "it", "--solution", str(solution)]
        subprocess.run([*command, "--tests", tests], cwd=place, check=True, capture_output=True)
        assignment = replace(Course(Path(place)).assignment("it"), follow_through=False)
        counts = Counter(tests=sum(len(step.tests) for step in assignment.steps))
        counts["tests with one witness"] = len(beyond_reach(assignment))
        for handin in handins:
            checks = check_code(assignment, handin).checks
            ours, plain = {c.name for c in checks if c.score}, _passed(assignment, handin, tests)
            counts["hand-ins"] += 1
            counts["sent to review"] += any(check.doubt for check in checks)
            counts["unlike pytest"] += {name.rpartition("::")[2] for name in ours} != plain
    return counts


def _passed(assignment: Assignment, handin: Path, tests: Path) -> set[str]:
    with tempfile.TemporaryDirectory() as place:
        shutil.copytree(assignment.tests, place, dirs_exist_ok=True)
        Path(place, "__init__.py").unlink()
        shutil.copyfile(handin, Path(place, assignment.file))
        command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-ptimeout"]
        command += ["--timeout=9", "--junit-xml=out.xml", tests.name]
        subprocess.run(command, cwd=place, capture_output=True)
        cases = ElementTree.parse(Path(place, "out.xml")).iter("testcase")
        return {case.attrib["name"] for case in cases if not len(case)}


def _scanned_samples() -> Counter[str]:
    """Their tests have the fixture, and need no second witness. Would the scan flag them?"""
    counts: Counter[str] = Counter()
    for assignment in Course.find().assignments():
        for sample in (each for each in samples(assignment) if not each.loses):
            with tempfile.TemporaryDirectory() as place:
                text = sample.write(Path(place)).read_text(encoding=sample.encoding)
            try:
                code = ast.parse(text).body
            except (SyntaxError, ValueError):
                continue
            signs = [what for _, what in reach_of([code], [assignment.reference])]
            counts["scanned"] += 1
            counts.update(f"{sample.name} {what}" for what in signs[:1])
    return counts


if __name__ == "__main__":
    main()
