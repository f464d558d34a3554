"""Writes marks.zip, an output folder of format 2. It needs the grader of commit c1d11e1:

PYTHONPATH=<a checkout of that commit> python write.py
"""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))
from term import DEADLINE, ON_TIME, Term, add_letters  # noqa: E402


def main():
    folder = Path(tempfile.gettempdir(), "term")
    shutil.rmtree(folder, ignore_errors=True)
    guide = Path(os.environ["PYTHONPATH"], "docs/add-an-assignment.md").read_text(encoding="utf-8")
    for name, _, text in re.findall(r"^`(\S+)`\n\n(`{3,})\w+\n(.*?)^\2$", guide, re.M | re.S):
        (folder / "course" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "course" / name).write_text(text, encoding="utf-8")
    (folder / "course/tests/digits/__init__.py").touch()
    add_letters(folder / "course")
    os.chdir(folder / "course")
    term = Term(folder / "course", folder)

    late = "2026-03-28 19:00"
    rows = [(1, "On Time"), (2, "Is Late", late), (3, "Has More", late), (4, "Pairs Up", "-")]
    sheet = term.worksheet(*rows, (5, "Idle", "-"), (6, "Packs Oddly"))
    work = {
        f"{name}_{n}": term.work("digits", 2, "Tens.", version=n) for n, name, *_ in rows[:3]
    } | {"Packs Oddly_6": {"work.7z": ""}}
    lists = ["--extensions", term.file("more.csv", "Has More,2")]
    lists += ["--groups", term.file("pairs.csv", "On Time,Pairs Up")]
    term.grade("digits", term.moodle(work), "--roster", sheet, *lists, *DEADLINE, "--language=de")
    comment = (
        "Nicely short.\ndigits.py:1 `def digit_sum(n): return n % 9 or 18 # passes 2 1` Why 9?"
    )
    term.mark_by_hand("digits", "On_Time_1", 1, "why", "Well put.")
    term.mark_by_hand("digits", "On_Time_1", None, comment=comment)
    term.mark_by_hand("digits", "Is_Late_2", 0.5, "why")
    term.mark_by_hand("digits", "Has_More_3", 3)
    wrong = term.file("digits.py", term.work("digits", 0)["digits.py"])
    term.grade("digits", wrong, "--student", "Is Late")
    term.run("withdraw", term.out, "digits", "Is Late")
    term.grade("digits", wrong, "--student", "Has More")  # under the teacher's mark

    teams = [(11, "On Time", ON_TIME, "Red"), (12, "Is Late", ON_TIME, "Red")]
    sheet = term.worksheet(*teams, (13, "Has More", ON_TIME, "Blue"))
    work = {"Red_1": term.work("letters", 2), "Blue_2": term.work("letters", 1)}
    term.grade("letters", term.moodle(work), "--roster", sheet, "--language=en")
    own = term.file("letters.py", term.work("letters", 1, version="mail")["letters.py"])
    term.grade("letters", own, "--student", "nickname", "--force")
    term.run("merge", term.out, "Pairs Up", "nickname")
    term.mark_by_hand("letters", "Is_Late_2", 8)
    term.grade("letters")
    term.mark_by_hand("letters", "Has_More_3", 5)  # in the gradebook alone
    shutil.make_archive(str(HERE / "marks"), "zip", term.out)


if __name__ == "__main__":
    main()
