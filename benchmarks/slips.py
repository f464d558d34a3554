"""How often feedback cites a slip's line, how often a wrong one, and what a slip costs."""

import re
import tempfile
import time
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

from grading.harness.course import Assignment, Course
from grading.harness.report import explanations
from grading.harness.scores import CodeResult
from grading.harness.startup import collect_garbage_seldom
from grading.run.code import check_code
from solutions.samples.slips import Slip, correct_code, slips


class Row(NamedTuple):
    verdict: str  # "cited", "wrong", "no line", or "passes" if the slip does no harm
    lost: float
    lost_elsewhere: float  # in other steps than the slip's own
    seconds: float


def cited_lines(feedback: str) -> tuple[set[int], bool]:
    """Those to look at, and whether that is advice. Else it is where the code crashed or hung."""
    if pointed := re.findall(r"Look at .*?line (\d+)", feedback):
        return set(map(int, pointed)), True
    if "stopped" in feedback or "syntax error" in feedback or "RecursionError" in feedback:
        return set(map(int, re.findall(r"\.py, line (\d+)", feedback)[-1:])), False
    return set(), False


def graded(assignment: Assignment, code: str) -> CodeResult:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, assignment.file)).write_text(code, encoding="utf-8")
        return check_code(assignment, file)


@cache
def without_slip(name: str, solution: str) -> float:
    assignment = Course.find().assignment(name)
    result = graded(assignment, correct_code(assignment, solution))
    return result.score - result.bonus


def measure(slip: Slip) -> Row:
    start = time.perf_counter()
    result = graded(slip.assignment, slip.code)
    seconds = time.perf_counter() - start
    lost = without_slip(slip.assignment.name, slip.solution) - (result.score - result.bonus)
    own = result.steps[slip.step - 1]
    lines, is_advice = cited_lines("\n".join(explanations(result)))
    verdict = "cited" if lines & slip.lines else "wrong" if is_advice else "no line"
    if not any(step.status == "failed" for step in result.steps):
        verdict = "passes"
    return Row(verdict, lost, lost - (0 if own.bonus else own.points - own.score), seconds)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("tuning", "held_out"))
    chosen = slips(Course.find(), parser.parse_args().part)
    rows: list[Row] = []
    with ProcessPoolExecutor(initializer=collect_garbage_seldom) as pool:
        for slip, row in zip(chosen, pool.map(measure, chosen), strict=True):
            line = "{} {:44} {:8} loses {:4g}, elsewhere {:4g}, {:.1f} s"
            print(line.format(slip.assignment.name, slip.name, *row), flush=True)
            rows += [row] * (row.verdict != "passes")
    verdicts = [row.verdict for row in rows]
    print(f"\nOf {len(rows)} slips that fail a test:")
    print(f"The faulty line is cited for {verdicts.count('cited')} (target: 85 in 100).")
    print(f"Only other lines are pointed at for {verdicts.count('wrong')} (target: 1 in 20).")
    own_step = sum(not row.lost_elsewhere for row in rows)
    print(f"{own_step} cost at most their own step (target: 9 in 10).")
    print(f"The median cost is {median(row.lost for row in rows):g} points.")


if __name__ == "__main__":
    main()
