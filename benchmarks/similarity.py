"""The search for similar work: its misses, its false alarms, and its time for a large class."""

import csv
import random
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from itertools import combinations
from math import comb
from pathlib import Path

from grading.course.stubs import stub
from grading.harness.course import Course
from grading.similarity.comparing import compare
from solutions.samples.independent.answers import Answer, answers, filled_in
from solutions.samples.independent.disguises import DISGUISES, disguised
from solutions.samples.independent.folders import folder_with, hand_in

GIVEN = stub(Course.find().assignment("a1"))
ANSWERS = answers()
FILES = {name: filled_in(GIVEN, answer) for name, answer in ANSWERS.items()}

# In a new process that has imported what `grade` has, so that our own imports count.
_ONE_MORE_RUN = """
import pathlib, sys, time, grading.classroom.grading
folder = grading.folder.Folder(pathlib.Path(sys.argv[1]))
start = time.perf_counter()
grading.similarity.comparing.compare(folder, "a1")
print(time.perf_counter() - start)
"""


def listed(out: Path, code: dict[str, str]) -> set[frozenset[str]]:
    folder = folder_with(out, code)
    compare(folder, "a1", GIVEN)
    with (out / "similar-a1.csv").open(encoding="utf-8", newline="") as file:
        return {frozenset((row["student"], row["other"])) for row in csv.DictReader(file)}


def with_step_5_of(answer: Answer, source: Answer) -> Answer:
    helpers = "\n\n".join(each.get("helpers", "") for each in (answer, source))
    return answer | {"helpers": helpers, "split_tree": source["split_tree"]}


def misses(out: Path) -> None:
    print(f"Missed, with one copy at a time among {len(FILES)} independent solutions:")
    for disguise in DISGUISES:
        missed = sum(
            {name, "copy"} not in listed(out, FILES | {"copy": disguised(code, disguise)})
            for name, code in FILES.items()
        )
        print(f"  {disguise}: {missed} of {len(FILES)}")

    names = [name for name, answer in ANSWERS.items() if "split_tree" in answer]
    missed = 0
    for source, taker in zip(names, names[1:] + names[:1], strict=True):
        code = filled_in(GIVEN, with_step_5_of(ANSWERS[taker], ANSWERS[source]))
        missed += {source, taker} not in listed(out, FILES | {taker: disguised(code, "renamed")})
    print(f"  only step 5 and helpers, renamed: {missed} of {len(names)}")

    for disguise in ("reordered", "padded"):
        missed = 0
        for name, code in FILES.items():
            copies = {f"copy_{seed}": disguised(code, disguise, seed) for seed in range(5)}
            ring = {name, *copies}
            missed += len(ring.difference(*(p for p in listed(out, FILES | copies) if p <= ring)))
        print(f"  members of rings of six, {disguise}: {missed} of {6 * len(FILES)}")


def false_alarms(out: Path) -> None:
    print(f"False alarms, of {comb(len(FILES), 2)} independent pairs:")
    for what, steps in (("all steps", None), ("steps 1 to 4", 4), ("steps 1 and 2", 2)):
        code = {
            name: filled_in(GIVEN, dict(list(answer.items())[:steps]))
            for name, answer in ANSWERS.items()
        }
        together = [" and ".join(sorted(pair)) for pair in listed(out, code)]
        alone = sum(len(listed(out, dict(two))) for two in combinations(code.items(), 2))
        print(f"  {what}: {alone} in classes of two, {len(together)} in one class {together}")


def mixed_class(size: int) -> dict[str, str]:
    """Each student has each function from a solution drawn at random."""
    chance, pool = random.Random(0), [each for each in ANSWERS.values() if "split_tree" in each]
    code = {}
    for number in range(size):
        own = {name: chance.choice(pool)[name] for name in pool[0] if name != "helpers"}
        text = filled_in(GIVEN, with_step_5_of(own, chance.choice(pool)))
        code[f"student_{number}"] = text + f"# Student {number}\n"
    return code


def speed(out: Path, what: str, code: dict[str, str]) -> None:
    folder = folder_with(out, code)
    start = time.perf_counter()
    pairs = compare(folder, "a1", GIVEN)
    first = time.perf_counter() - start
    hand_in(folder, "late", {"model.py": FILES["hints_plain"]})
    folder.save()
    late = float(subprocess.check_output([sys.executable, "-c", _ONE_MORE_RUN, out]))
    page = (out / "similar-a1.html").stat().st_size
    print(
        f"{len(code)} students, {what}: {first:.1f} s (target: 30 s), one late student "
        f"{late:.2f} s, {pairs} pairs, page {page / 1000:.0f} kB"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    size = parser.parse_args().students
    same = {f"student_{n}": FILES["hints_tidy"] + f"# Student {n}\n" for n in range(size)}
    with tempfile.TemporaryDirectory() as temporary:
        speed(Path(temporary, "mixed"), "mixed code", mixed_class(size))
        speed(Path(temporary, "same"), "all the same code", same)
        misses(Path(temporary, "small"))
        false_alarms(Path(temporary, "small"))


if __name__ == "__main__":
    main()
