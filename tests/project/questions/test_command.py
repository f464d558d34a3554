"""`celltower questions`, as a teacher uses it."""

import json
import re
from pathlib import Path

from grading.commands import main
from grading.folder import read_marks
from grading.run.pool import processes
from tests.project.editing import replace_in

CODE = """def digit_sum(number):
    total, tag = 0, "</pre><script>oops()</script>"
{}    while number > 0:
        total += number % 10
        number //= 10
    return total
"""


def test_from_the_marks_to_the_sheets_and_back(digits, tmp_path, page, capsys, monkeypatch):
    hidden = 'assert student.call("digit_sum", 8642).value == 20'
    replace_in(
        digits.tests / "test_digits.py",
        "def test_many_digits(student):",
        f"    ### BEGIN HIDDEN TESTS\n    {hidden}\n    ### END HIDDEN TESTS\n"
        "def test_many_digits(student):",
    )
    longest = CODE.format(f"    {'w' * 91} = 77\n" * 26)
    texts = {"loops": CODE.format(""), "copies": CODE.format(""), "long": longest, "broken": "def"}
    for name, text in texts.items():
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "digits.py").write_text(text, encoding="utf-8")
    assert main(["grade", "digits", "../class", "--out", "../out", "--language", "de"]) == 0
    before = read_marks(Path("../out"))

    def key(*options):
        assert main(["questions", "../out", "--out", "../q", *options]) == 0
        return json.loads(Path("../q/key.json").read_text(encoding="utf-8"))

    with monkeypatch.context() as patch:
        patch.setattr("grading.questions.writing.processes", processes)  # the real pool, once
        first = key()
    assert {name: len(entries) for name, entries in first.items()} == {
        "broken": 0,
        "copies": 4,
        "long": 4,
        "loops": 4,
    }
    one, other = ({(e["kind"], e["answer"]) for e in first[n][:3]} for n in ("loops", "copies"))
    assert one.isdisjoint(other)
    assert not re.search(r"digit_sum\(86\d\d", json.dumps(first))
    assert "nicht als Python lesen" in Path("../q/key.html").read_text(encoding="utf-8")
    assert read_marks(Path("../out")) == before

    page.goto((tmp_path / "q/sheets.html").as_uri())
    assert "</pre><script>oops()" in page.inner_text("section")
    assert "Erkläre in eigenen Worten" in page.inner_text("section")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 3
    assert page.evaluate(
        "[...document.querySelectorAll('section')].every(s => s.scrollHeight <= s.clientHeight + 1)"
    )

    page.goto((tmp_path / "q/key.html").as_uri())
    assert page.locator("section:has-text('loops') .points").all_inner_texts() == ["___ / 1"] * 4
    answers = page.locator("section:has-text('loops') .answer").all_inner_texts()
    assert [each.strip() for each in answers[:3]] == [e["answer"] for e in first["loops"][:3]]
    assert not re.search(r"\b(Key|Any|line|turn|There|without)\b", page.inner_text("body"))

    table = Path("../q/marks.csv")
    table.write_bytes(table.read_bytes().replace(b"loops,loops,", b"loops,loops,3"))
    assert key() == first
    assert main(capsys.readouterr().out.splitlines()[-1].split()[1:]) == 0
    marks = {mark.student: mark.score for mark in read_marks(Path("../out"), "digits-talk")}
    assert marks["loops"] == 3
    talk = Path("../out/feedback/digits-talk/long.html").read_text(encoding="utf-8")
    assert 'lang="de"' in talk and "Nothing" not in talk
