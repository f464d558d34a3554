"""`celltower import` with a solution and no tests: the marks that its assignment gives."""

import ast
import json
import zipfile

import nbformat
import pandas
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from grading.harness.course import Course, Limits
from grading.harness.errors import UserError
from grading.importer.by_hand import read_rubric
from grading.importer.examples import Examples
from grading.importer.giveaways import withhold
from grading.importer.plain_notebook import _FINGERPRINT, _apart
from grading.run.code import check_code

from ..record.serving import from_the_shell
from ..record.term import Term

pytestmark = pytest.mark.usefixtures("no_experiment")
COUNT = "def below(limit, items):\n    return len([each for each in items if each < limit])\n"
CALLS = "below(4, [1, 4, 9])\nbelow(7, [2, 3, 6, 8])\n"
FARE = """
age = int(input("Your age: "))
stops = int(input("Stops: "))
print("A child" if age < 16 else "An adult", "pays", stops * (2 if age < 16 else 3), "coins.")
"""
FLAG = """
from turtle import *
color("red")
begin_fill()
for side in (80, 40, 80, 40):
    forward(side)
    left(90)
end_fill()
done()
"""


@pytest.fixture
def teacher(tmp_path, monkeypatch):
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")
    return Teacher(tmp_path / "course", tmp_path)


class Teacher(Term):
    def bring(self, solution, *options, name="it", file="task.py", status=0, **files):
        (mine := self.folder / "mine").mkdir(exist_ok=True)
        (mine / file).write_text(solution, encoding="utf-8")
        for option, text in files.items():
            (mine / f"{option}.txt").write_text(text, encoding="utf-8")
            options += (f"--{option}", mine / f"{option}.txt")
        return self.run("import", name, "--solution", mine / file, *options, status=status)

    def check(self, code):
        return check_code(Course(self.course).assignment("it"), self.file("task.py", code))

    def scores(self, *codes):
        return [self.check(code).score for code in codes]


def test_variants_catch_what_the_examples_do_not(teacher):
    said = teacher.bring(f"{COUNT}\ndef above(limit, items):\n    return 0", examples=CALLS)
    assert "below(4, [1, 4, 9]) returns 1" in said and "below(4, []) returns 0" in said
    assert "above has no example" in said and "above(<limit>, <items>)" in said
    visible = (teacher.course / "assignments/it/README.md").read_text(encoding="utf-8")
    answers = dict(each.splitlines()[:2] for each in visible.split(">>> ")[1:])
    by_heart = f"def below(*given):\n    return int({answers}.get(f'below{{given}}', 0))"
    empties_it = "def below(n, a):\n    while a and a[-1] >= n: a.pop()\n    return len(a)"
    assert teacher.scores(COUNT, empties_it, by_heart, COUNT.replace("<", "<=")) == [3, 3, 1, 0]


def test_a_result_that_is_nearly_right_is_told_how(teacher):
    teacher.bring("def twice(items):\n    return items * 2", examples="twice([3, 1])")
    for result, says in [("tuple(a * 2)", "brackets"), ("sorted(a * 2)", "their order")]:
        assert says in teacher.check(f"def twice(a):\n    return {result}").checks[0].message


def test_a_dialogue_is_judged_by_its_values(teacher):
    teacher.bring(FARE, examples="12\n5\n\n40\n7\n")
    in_other_words = """
years, n = int(input("How old? ")), int(input("How far? "))
print(f"{n} stops: {n * (3 - (years < 16))} coins for one {['adult', 'child'][years < 16]}")
input("Press Enter")
"""
    friendly = FARE + 'if age < 16:\n    print("You save 33%!")'
    every_number = "input(); input(); print('child adult', *range(200))"
    wrong = FARE.replace("else 3", "else 4"), every_number, FARE.replace("< 16", "<= 16")
    assert teacher.scores(in_other_words, friendly) == [3, 3]
    assert max(teacher.scores(*wrong)) < 3


def test_a_tie_counts_only_if_an_example_has_one(teacher):
    best = "def best(scores):\n    return max(scores, key=scores.get)"
    teacher.bring(f"{best}\nprint(best({{'a': 7, 'b': 9, 'c': 5}}), best({{'d': 9, 'e': 4}}))")
    the_last = "def best(scores):\n    return sorted(scores, key=scores.get)[-1]"
    assert teacher.scores(the_last, best.replace("max", "min")) == [3, 0]


@pytest.mark.exhaustive
def test_values_may_change_places_along_with_their_words(teacher):
    reading = "marks = [float(each) for each in iter(input, 'stop')]\n"
    reading += "count, mean = len(marks), sum(marks) / len(marks)\n"
    model = reading + "print(count, 'marks, with the average', round(mean, 1))"
    teacher.bring(model, examples="4.5\n5\n6\nstop\n\n3.5\n5.5\nstop")
    reworded = reading + "print(f'The average is {mean:.2f} for {count} marks')"
    swapped = reading + "print(mean, 'marks, with the average', count)"
    too_few = model.replace("'stop')]", "'stop')][:3]")
    assert teacher.scores(reworded, too_few) == [3, 1]
    assert "in this order: 3, 5.2" in teacher.check(swapped).checks[0].message


def test_a_counters_start_is_no_part_of_the_wording(teacher):
    teacher.bring(table := "for n in range(1, 4):\n    print(n, 'times 7 is', 7 * n)")
    assert teacher.scores(f"print('Task 9')\n{table}", table.replace("(1,", "(0,")) == [3, 0]


@pytest.mark.exhaustive
def test_what_is_wording_and_what_is_a_value(teacher):
    model = """
def times(n):
    for i in range(1, 6):
        print(i, "times", n, "=", i * n)

def change(paid):
    print(f"Rückgeld: {paid - 3.35:.2f}" if paid > 3.35 else "Zu wenig")

if __name__ == "__main__":
    times(3); times(7); change(10.5); change(2.25)
"""
    assert "times(3) prints [3, 6, 9, 12, 15]" in teacher.bring(model)
    bare = model.partition("if __name__")[0]
    turned = bare.replace('i, "times", n', 'n, "*", i').replace("Rückgeld", "Rueckgeld")
    assert teacher.scores(turned, bare.replace(".2f", ".1f")) == [6, 3]


def test_a_main_block_that_tries_a_class_gives_examples_and_no_step(teacher):
    tally = "class Tally:\n    n = 0\n    def add(self, k):\n        self.n += k\n"
    said = teacher.bring(f"{tally}if __name__ == '__main__':\n t = Tally(); t.add(4); print(t.n)")
    assert "t = Tally(); t.add(4); t.n returns 4" in said and "The program" not in said
    assert teacher.scores(tally, tally.replace("+=", "-=")) == [3, 0]


def test_a_table_counts_by_its_labels():
    exec(_FINGERPRINT, scope := {})
    fingerprint, rain = scope["fingerprint"], pandas.Series({"Bern": 3, "Chur": 5})
    alike = [rain[::-1], rain.to_frame("rain"), {"Chur": 5.0, "Bern": 3.0}]
    assert {fingerprint(each) for each in alike} == {fingerprint(rain)}
    assert fingerprint(pandas.Series({"Chur": 3, "Bern": 5})) != fingerprint(rain)
    assert fingerprint(rain[::-1], is_sorted=True) != fingerprint(rain, is_sorted=True)


def test_a_folder_with_calls_is_tested_and_its_data_goes_along(teacher):
    (mine := teacher.folder / "mine").mkdir()
    code = "def lines(name):\n    return len(open(name).readlines())"
    (mine / "task.py").write_text(code, encoding="utf-8")
    (mine / "two.csv").write_text("a\nb\n", encoding="utf-8")
    examples = teacher.file("examples.txt", 'lines("two.csv")')
    said = teacher.run("import", "it", "--solution", mine, "--examples", examples, status=2)
    assert "Nothing was imported" in said and "only repeats the result" in said
    (mine / "one.csv").write_text("a\n", encoding="utf-8")
    examples = teacher.file("examples.txt", 'lines("two.csv")\nlines("one.csv")')
    teacher.run("import", "it", "--solution", mine, "--examples", examples)
    assert teacher.scores(code, "def lines(name):\n    return 2") == [3, 1]
    assert "one.csv" not in (teacher.course / "assignments/it/README.md").read_text("utf-8")


def test_a_quick_solution_leaves_students_the_usual_time(teacher):
    teacher.bring(COUNT, examples=CALLS)
    assert Course(teacher.course).assignment("it").limits == Limits()


def test_a_drawing_counts_in_any_order_and_place(teacher):
    teacher.bring(FLAG)
    elsewhere = FLAG.replace('color("red")', 'up(); goto(9, 70); down(); color("#ff0000")')
    backwards = elsewhere.replace("left", "right")
    plain = FLAG.replace('color("red")\nbegin_fill()', "")
    assert teacher.scores(backwards, plain) == [4, 2]
    wrong = teacher.check(FLAG.replace("80", "90"))
    assert wrong.score == 0 and len(wrong.pictures) == 1
    open_at_the_left = teacher.check(elsewhere.replace("80, 40, 80, 40", "80, 40, 80"))
    assert "from (0, 40) to (0, 0) is missing" in open_at_the_left.checks[0].message


@pytest.mark.parametrize(
    ("body", "says"),
    [
        pytest.param("while True: pass", "did not finish", marks=pytest.mark.exhaustive),
        ("import not_installed_anywhere", "not_installed_anywhere"),
        ("import random; return random.random()", "other results each time"),
        ("return items[9]", "IndexError"),
    ],
)
def test_a_solution_that_cannot_be_trusted_makes_nothing(teacher, body, says):
    assert says in teacher.bring(f"def below(limit, items):\n    {body}", examples=CALLS, status=2)
    assert not [path for path in teacher.course.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffbelow(4, [1, 9])\r\n\r\n",
        "# small\n>>> below(4, [1, 9])\n1\n",
        "print(below(4,\n  [1, 9]))",
        "items = [1, 9]\nassert below(4, items) == 1",
        "below(4,\N{NO-BREAK SPACE}[1, 9]) -> 1",
    ],
)
def test_examples_as_teachers_write_them(tmp_path, text):
    (path := tmp_path / "examples.txt").write_text(text, encoding="utf-8")
    examples = Examples(ast.parse(COUNT), [path])
    assert [each.code for each in examples.calls] == ["below(4, [1, 9])"]


@pytest.mark.parametrize(
    ("text", "call"),
    [
        ("below('it’s', ['a – b'])", "below('it’s', ['a – b'])"),
        (">>> below('„a“', []) -> 0", "below('„a“', [])"),
        ("below(“a”, [−1])", "below('a', [-1])"),
    ],
)
def test_an_example_keeps_the_signs_inside_its_texts(tmp_path, text, call):
    (path := tmp_path / "examples.txt").write_text(text, encoding="utf-8")
    assert [each.code for each in Examples(ast.parse(COUNT), [path]).calls] == [call]


def test_a_rubric_as_teachers_write_it(tmp_path):
    (path := tmp_path / "rubric").write_text("What;Points\n- It runs: 2\nTidy;0,5", "utf-8")
    assert read_rubric(path) == (("It runs", 2), ("Tidy", 0.5))
    path.write_text("It runs: 2\nTidy", encoding="utf-8")
    with pytest.raises(UserError, match="line 2"):
        read_rubric(path)


@pytest.mark.exhaustive
def test_it_is_imported_again_and_goes_out_alone(teacher):
    teacher.bring("print(1 + 1)", name="first", file="first.py")
    teacher.bring(COUNT, examples=CALLS)
    sheet, manifest = (
        teacher.course / "assignments/it" / name for name in ("README.md", "assignment.toml")
    )
    sheet.write_text("My own words.\n" + sheet.read_text(encoding="utf-8"), encoding="utf-8")
    edited = manifest.read_text(encoding="utf-8").replace("test_below = 1", "test_below = 5")
    manifest.write_text(edited, encoding="utf-8")
    teacher.bring(changed := COUNT.replace("<", "<="), "--again", examples=CALLS)
    assert teacher.scores(changed, COUNT) == [7, 0]
    assert "My own words." in sheet.read_text(encoding="utf-8")

    teacher.run("publish", zipped := teacher.folder / "it.zip", "--only", "it")
    with zipfile.ZipFile(zipped) as archive:
        names = " ".join(archive.namelist())
        texts = b"".join(archive.read(n) for n in archive.namelist() if "/harness/" not in n)
    assert "task.py" in names and "first" not in names and "toolkit" not in names
    assert b"test_below_more" not in texts and b"each <= limit" not in texts


def test_a_plain_notebook(teacher):
    cells = [
        new_markdown_cell("# Rain"),
        new_code_cell("import csv\nrain = [3, 0, 12]"),
        new_markdown_cell("## How much fell?\n**Answer:** Quite a lot."),
        new_markdown_cell("We get 15.0 mm."),
        new_code_cell("total = sum(rain)\nprint(round(total, 1))"),
        new_markdown_cell("## What do you notice?"),
        new_markdown_cell("Most of it fell on the last day."),
        new_markdown_cell("### Lösung\nA lot on one day."),
    ]
    teacher.bring(nbformat.writes(new_notebook(cells=cells)), file="rain.ipynb")
    given = (teacher.course / "assignments/it/notebooks/rain.ipynb").read_text(encoding="utf-8")
    assert "sum(rain)" not in given and "last day" not in given and "15" not in given.split()
    assert "15.0" not in given

    assert " lot" not in given and "total (int)" in given and "How-much-fell_check" in given
    assert "How-much-fell_text" not in given and "What-do-you-notice_text" in given

    def answered(code):
        notebook = json.loads(given)
        answers = (
            c for c in notebook["cells"] if c["metadata"].get("nbgrader", {}).get("solution")
        )
        next(answers)["source"] = code
        return {"rain.ipynb": json.dumps(notebook)}

    work = {"right": answered("total = 3 + rain[2]"), "wrong": answered("total = max(rain)")}
    marks = teacher.grade("it", teacher.download(work))
    assert [marks[each].split()[0] for each in work] == ["2", "0"]


@pytest.mark.parametrize(
    ("text", "value", "fate"),
    [
        ("\n\nIt is 4,67 mm.", "4.6666", "taken"),
        (" It is 17.83 hours.", "17.8333", "taken"),
        ("\n\nAbout CHF 2,687.83.", "2687.8327", "taken"),
        ("\n\nThat is 13.1 %.", "0.13084", "taken"),
        ("\n\nThey are 71 and 64.", "[71, 64]", "taken"),
        ("\n\nThat is Monday.", "Monday", "taken"),
        ("\n```\nx = 1\n\nmean=sum(rain)/3\n```", "1.5", "taken"),
        ("\n\nIt takes 24 years.", "24", "doubtful"),
        ("\n\nThree of the days are wet.", "3.0", "kept"),  # the code has it too
        ("\n\nFour of the days are wet.", "4", "doubtful"),
        ("\n\nEs sind fünf Tage.", "5", "doubtful"),
        ("\n\nFourteen days are enough.", "4", "kept"),
        ("\n\n**Task:** Start from 365 days.", "365", "kept"),
        ("\n\nHint: 4 lines are enough.", "4", "kept"),
        ("\n\nb) Add a day of 33 km.", "33", "doubtful"),
        ("\n\nb) Task: Add a day of 33 km.", "33", "kept"),
        ("\n\nAre 4 days enough?", "4", "kept"),
        ("\n\nHow many were dry? There were four.", "4", "doubtful"),
        ("\n\nLook at each day. Hint: There are four ways.", "4", "kept"),
        ("\n\n- Subtract them.\n- Hint: You should get 97.25.", "97.25", "kept"),
        ("\n### Result: 127.74", "127.74", "taken"),
        ("\n### Part 4", "4", "kept"),
        ("\n### Result: 4", "4", "doubtful"),
        ("\n\nCompare with 512.", "512.0", "kept"),
        ("\n\nDivide by 3, with `sum`.", "3", "kept"),
        ("\n\nUse 5 days.", "4.6666", "kept"),
    ],
)
def test_text_above_the_code_gives_no_answer_away(text, value, fate):
    cell = new_markdown_cell((question := "## Mean\nWork it out for 512 days of 18 hours.") + text)
    taken, doubtful = withhold([cell], ast.parse("mean = sum(rain) / 3").body, [value])
    assert ("taken" if taken else "doubtful" if doubtful else "kept") == fate
    assert cell.source == question + ("" if taken else text)


@pytest.mark.parametrize(
    "rest",
    [
        ". It is 4.67.",
        ". 4,67 kommt heraus.",
        "\n**Result:** 4.67",
        "\n- it is 4.67",
        "\n`m = f(a)`",
        "\nm = f(a)",
        ". that is 4.67",
    ],
)
def test_a_task_keeps_its_words_and_loses_its_result(rest):
    cell = new_markdown_cell((kept := "## Mean\nWork it out.\n\nTask: Leave out dry days") + rest)
    assert withhold([cell], ast.parse("m = f(a)").body, ["4.6666"]) == ([rest.lstrip(". \n")], [])
    assert cell.source.removesuffix(".") == kept


@pytest.mark.parametrize(
    ("text", "value", "shown"),
    [
        ("## What is the mean?\nAbout 4.7.", "4.6666", "About 4.7."),
        ("## Wet\nHow many days of the two weeks were wet?\n\nThere were 2.", "2", "There were 2."),
    ],
)
def test_a_small_result_below_its_question_stops_the_import(text, value, shown):
    assert withhold([new_markdown_cell(text)], [], [value]) == ([], [shown])


def test_an_answer_may_follow_its_question_on_one_line():
    parts = _apart(new_markdown_cell("How many were dry? Answer: There were four."))
    assert [each.source for each in parts] == ["How many were dry?", "There were four."]


@pytest.mark.exhaustive
def test_a_project_is_marked_by_its_rubric(teacher, page):
    (teacher.folder / "mine").mkdir()
    (teacher.folder / "mine/shapes.py").write_text(FLAG, encoding="utf-8")
    teacher.bring("print('the model')\nimport shapes", rubric="It runs: 2\nIt is <b>tidy</b>: 3")
    own = {"task.py": "print(open('said.txt').read())\nimport parts", "parts.py": FLAG}
    own["said.txt"] = "<i>mine</i>"
    teacher.grade("it", teacher.download({"draws": own, "prints": {"task.py": "print(1)"}}))
    with from_the_shell(teacher) as (_, address):
        page.goto(address)
        expect(page.locator("#model-output")).to_contain_text("the model")
        expect(page.locator("#pictures")).to_contain_text("<i>mine</i>")
        expect(page.locator("#model-output img, #pictures img")).to_have_count(2)
        expect(page.locator("#work")).to_contain_text("parts.py")
        page.keyboard.type("12\n")
        expect(page.locator("#pictures")).to_have_text("1")
        page.keyboard.type("2\n")
        expect(page.locator("#progress")).to_contain_text("None left")
        expect(page.locator("#saved")).to_contain_text("All saved")
    assert teacher.marks("it") == {"draws": "5 graded", "prints": "3 graded"}

    manifest = teacher.course / "assignments/it/assignment.toml"
    manifest.write_text(manifest.read_text("utf-8").replace('" = 3', '" = 1'), "utf-8")
    teacher.run("build")
    assert teacher.grade("it") == {"draws": "3 graded", "prints": "1 graded"}
    feedback = teacher.out / "feedback/it/prints.html"
    assert "It is &lt;b&gt;tidy" in feedback.read_text(encoding="utf-8")
