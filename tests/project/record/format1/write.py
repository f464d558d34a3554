"""Writes marks.zip, an output folder of format 1. It needs the grader of commit 3da6606:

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
from term import DEADLINE, Term, add_letters  # noqa: E402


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
    sheet = term.worksheet(
        (1, "On Time"), (2, "Is Late", late), (3, "Has More", late), (4, "Idle", "-")
    )
    more = term.file("more.csv", "Has More,2")
    names = ("On Time_1", "Is Late_2", "Has More_3")
    download = term.moodle({name: term.work("digits", 2, "Tens.") for name in names})
    term.grade("digits", download, "--roster", sheet, "--extensions", more, *DEADLINE)
    term.mark_by_hand("digits", "On_Time_1", 1, "why", "Well put.")
    term.mark_by_hand("digits", "Is_Late_2", 0.5, "why")

    work = {"On Time_11": term.work("letters", 1), "Is Late_12": term.work("letters", 2)}
    term.grade("letters", term.moodle(work | {"Has More_13": {"work.7z": ""}}))
    term.mark_by_hand("letters", "On_Time_11", 7)
    term.mark_by_hand("letters", "Has_More_13", 5)
    term.grade("letters", term.moodle(work | {"Has More_13": {"work.7z": ""}}))
    shutil.make_archive(str(HERE / "marks"), "zip", term.out)


if __name__ == "__main__":
    main()
