"""`celltower mark`, in a real browser."""

import json
import os
import re
import zipfile
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from playwright.sync_api import expect

from grading.folder import read_marks
from grading.record.format import item_named
from grading.record.layout import locked

from .serving import from_the_shell, marking
from .term import ON_TIME

PIXEL = "iVBORw0KGgo="
expect.set_options(timeout=60_000)


def visit(page, address, question=None):
    page.goto(address)
    expect(page.locator("#progress")).to_contain_text("mark")
    if question:
        page.select_option("#question", question)
        expect(page).to_have_url(re.compile(question.replace("/", "%2F")))


def saved(page):
    expect(page.locator("#saved")).to_have_text("✓ All saved")


def a_class(term, size):
    names = [(n, f"Answers {n:02}") for n in range(1, size + 1)]
    work = {f"{name}_{n}": term.work("digits", 1, f"Answer {n}.") for n, name in names}
    sheet = term.worksheet(*names, maximum="7")
    term.grade("digits", term.moodle(work), "--roster", sheet)
    return sheet


def test_25_answers_take_25_keys_and_all_of_it_reaches_moodle(term, page):
    sheet = a_class(term, 25)
    with from_the_shell(term) as (_, address):
        visit(page, address)
        expect(page.locator("#reference")).to_contain_text("Why does that work?")
        expect(page.locator("#model")).to_contain_text("multiples of ten")
        for number in range(25):
            page.keyboard.press(str(number % 2))
        expect(page.locator("#progress")).to_have_text("✓ None left to mark")

        page.keyboard.press("r")
        page.keyboard.type("Say **why**, and <b>how</b>.")
        for key in ("Escape", "ArrowRight", "a", "m"):  # the same remark for the first student
            page.keyboard.press(key)
        page.keyboard.type("0,5\n")
        saved(page)
        visit(page, address, "digits/code/code")
        page.click(".line")
        page.keyboard.type("Only for one digit.\n3\n")
        saved(page)
        assert term.sql("SELECT sum(manual_score) FROM grade") == [(12 + 0.5 + 3,)]

    assert term.marks("digits")["Answers_01_1"] == "3.5 graded"
    rows = term.export("moodle", sheet, "--feedback", term.folder / "feedback.zip")
    assert [row["Grade"] for row in rows] == ["3.5", *["2", "1"] * 12]
    comment = rows[0]["Feedback comments"]
    assert "&lt;b&gt;how" in comment and "digits.py, line 1: Only for one digit." in comment
    page.goto("about:blank")
    with zipfile.ZipFile(term.folder / "feedback.zip") as archive:
        page.set_content(archive.read("Answers 01_1_assignsubmission_file/feedback.html").decode())
    expect(page.locator(".code .teacher")).to_have_text("Only for one digit.")
    expect(page.locator(".teacher strong").first).to_have_text("why")
    expect(page.locator("h2").first).to_have_text("From your teacher")


def test_pictures_show_text_stays_text_and_names_can_be_hidden(term, page):
    work = term.work("digits", 1, "<img src=x onerror=alert(1)> ![p](attachment:p.png)")
    notebook = json.loads(work["last_digit.ipynb"])
    notebook["cells"][-1]["attachments"] = {"p.png": {"image/png": PIXEL, "image/svg+xml": PIXEL}}
    work["last_digit.ipynb"] = json.dumps(notebook)
    work["digits.py"] += "\n'</span><img src=x>'"
    term.grade("digits", term.download({"Shows Photo": work}))
    with marking(term) as (_, address):
        visit(page, address)
        expect(page.locator("#answer")).to_have_text("<img src=x onerror=alert(1)> [picture]")
        expect(page.locator("img")).to_have_attribute("src", f"data:image/png;base64,{PIXEL}")
        page.keyboard.press("n")
        page.select_option("#question", "digits/code/code")
        expect(page.locator("#files")).to_contain_text("'</span><img src=x>'")
        assert not page.locator("img").count() and "Shows" not in page.inner_text("body") + page.url
    assert PIXEL in (term.out / "feedback/digits/Shows_Photo.html").read_text(encoding="utf-8")


def test_a_bonus_a_refused_hand_in_a_group_and_a_second_look(term, page):
    manifest = term.course / "assignments/letters/assignment.toml"
    bonus = '[[step]]\nfunction = "last"\ntitle = "Last"\nbonus = true\ntests.test_last = 4\n'
    manifest.write_text(manifest.read_text(encoding="utf-8") + bonus, encoding="utf-8")
    sheet = term.worksheet((1, "One", ON_TIME, "Red"), (2, "Two", ON_TIME, "Red"))
    term.grade("letters", term.moodle({"Red_1": {"work.7z": ""}}), "--roster", sheet)
    assert "Not marked yet" in (term.out / "feedback/letters/One_1.html").read_text(
        encoding="utf-8"
    )
    with marking(term) as (_, address):
        visit(page, address)
        page.keyboard.type("15\n")
        expect(page.locator("#invalid")).to_contain_text("from 0 to 14")
        page.fill("#score", "13")
        page.keyboard.press("Enter")
        saved(page)
        assert term.sql("SELECT manual_score, extra_credit FROM grade") == [(10, 3)] * 2
    assert term.marks("letters") == {"One_1": "13 graded", "Two_2": "13 graded"}
    assert "of which 3 bonus" in (term.out / "feedback/letters/One_1.html").read_text("utf-8")

    term.set_points("letters", "test_long", 16)
    term.grade("letters")
    with marking(term) as (_, address):
        visit(page, address)
        expect(page.locator("#notes")).to_contain_text("it is now out of 20")
        page.uncheck("#whole")
        page.click("#keep")
        saved(page)
    assert term.marks("letters") == {"One_1": "13 graded", "Two_2": "13 refused"}


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
def test_a_failed_save_is_loud_and_a_kill_leaves_nothing_silently_old(term, page):
    a_class(term, 2)
    page.on("dialog", lambda dialog: dialog.accept())
    with marking(term) as (server, address):
        visit(page, address)
        with locked(term.out):
            page.keyboard.press("1")
            expect(page.locator("#failure")).to_contain_text("NOT SAVED. Another celltower")
            page.reload()
            expect(page.locator("#failure")).to_contain_text("NOT SAVED")
        saved(page)
        expect(page.locator("#progress")).to_have_text("1 of 2 to mark")  # it has loaded again
        expect(page.locator("#failure")).to_be_hidden()
        server.kill()
        server.join()
        page.keyboard.press("0")
        expect(page.locator("#failure")).to_contain_text("The server does not answer")

    feedback = term.out / "feedback/digits/Answers_01_1.html"
    assert term.marks("digits")["Answers_01_1"] in ("1 out of date", "2 graded")
    assert re.search("may be out of date|>2 / 7", feedback.read_text(encoding="utf-8"))
    with marking(term):
        assert term.marks("digits")["Answers_01_1"] == "2 graded"
        assert "may be out of date" not in feedback.read_text(encoding="utf-8")


def test_a_server_that_ends_while_the_page_loads_is_named(term, page):
    a_class(term, 1)
    page.route("**/answers?*", lambda route: route.abort())
    with marking(term) as (_, address):
        page.goto(address)
        expect(page.locator("#failure")).to_contain_text("The server does not answer")


def test_nothing_is_served_or_saved_without_the_token_and_nothing_wrong_with_it(term):
    a_class(term, 1)
    fetch = build_opener(ProxyHandler({})).open
    change = {"assignment": "digits", "student": "Answers_01_1", "cell": "code/code", "work": ""}
    change |= {"field": "score", "maximum": 4}
    with marking(term) as (_, address):
        root, query = address.split("?")
        assert root.startswith("http://127.0.0.1:")
        body = json.dumps([change | {"value": "1"}]).encode()
        for request in (root, f"{root}questions?token=%C3%BC", Request(f"{root}save", body)):
            with pytest.raises(HTTPError, match="403"):
                fetch(request)
        body = json.dumps([change | {"value": value} for value in ("5", "-1", "nan", "1,000")])
        assert len(json.load(fetch(f"{root}save?{query}", body.encode()))["data"]) == 4
    assert term.sql("SELECT count(manual_score) FROM grade") == [(0,)]


def stored(term, student, cell="last_digit/why"):
    return next(mark for mark in read_marks(term.out) if mark.student == student).items[
        item_named(cell)
    ]


def test_two_tabs_keep_each_others_work_and_show_a_conflict(term, page):
    a_class(term, 1)
    with marking(term) as (_, address):
        other = page.context.new_page()
        other.route("**/team?*", lambda route: route.abort())  # so it has not heard of the first
        for tab in (page, other):
            visit(tab, address, "digits/code/code")
        for tab, mark, word in [(page, "1", "First"), (other, "2", "Second")]:
            tab.bring_to_front()  # one in the background is slow to take a click
            tab.fill("#remark", f"{word} remark.")
            tab.fill("#score", mark)
            tab.keyboard.press("Enter")
            if tab is page:
                tab.click(".line")
                tab.keyboard.type("On a line.")
            saved(tab)
        page.bring_to_front()
        page.reload()
        expect(page.locator(".conflict button")).to_have_text(
            ["1", "2", "First remark.", "Second remark."]
        )
        assert read_marks(term.out)[0].status == "review"
        page.click(".conflict button:text-is('1')")
        page.click(".conflict button:text-is('Second remark.')")
        saved(page)
    cell = stored(term, "Answers_01_1", "code/code")
    assert (cell.score, cell.doubt) == (1, "")
    assert [comment.text for comment in cell.comments] == ["Second remark.", "On a line."]


def test_what_waits_outlasts_the_server_and_the_tab(term, page):
    a_class(term, 3)
    with marking(term) as (_, address):
        visit(page, address)
        closed = page.context.new_page()
        visit(closed, address + "#student=Answers_03_3")
    page.keyboard.press("1")
    expect(page.locator("#failure")).to_contain_text("NOT SAVED")
    closed.fill("#remark", "Typed, then closed.")
    closed.close()
    with marking(term) as (_, again):
        assert again == address
        saved(page)
        page.fill("#remark", "Typed last.")
        page.goto("about:blank")
        visit(page, address)
        saved(page)
    assert stored(term, "Answers_01_1").score == 1
    assert [stored(term, f"Answers_0{n}_{n}").text for n in (2, 3)] == [
        "Typed last.",
        "Typed, then closed.",
    ]


def test_no_mark_reaches_an_answer_that_was_not_seen(term, page):
    a_class(term, 6)
    with marking(term) as (_, address):
        visit(page, address)
        page.keyboard.type("0,5\n0.25\n")
        page.dblclick("#buttons button:text-is('1')")
        page.click("#buttons button:text-is('0')")
        page.keyboard.press("Space")
        page.keyboard.type("m1")
        page.keyboard.press("Escape")
        saved(page)
    scores = [mark.items[item_named("last_digit/why")].score for mark in read_marks(term.out)]
    assert scores == [0.5, 0.25, 1, 0, None, None]


def scores(term, cell="last_digit/why"):
    return [mark.items[item_named(cell)].own.score for mark in read_marks(term.out)]


def test_a_typed_mark_is_stored_or_stays_on_the_screen(term, page):
    a_class(term, 3)
    with marking(term) as (_, address):
        visit(page, address)
        page.keyboard.type("m7")
        for leave in (
            lambda: page.click("#next"),
            lambda: page.select_option("#student", "Answers_03_3"),
            lambda: page.select_option("#question", "digits/code/code"),
        ):
            leave()
            expect(page.locator("#invalid")).to_contain_text("Not saved")
            expect(page.locator("#student")).to_have_value("Answers_01_1")
            expect(page.locator("#score")).to_have_value("7")
        page.keyboard.press("Escape")
        page.keyboard.type("m1")
        expect(page.locator("#saved")).to_have_text("Enter saves the mark")
        page.click("#next")
        page.keyboard.type("0.5")
        page.keyboard.press("ArrowRight")
        page.keyboard.press("1")
        saved(page)
    assert scores(term) == [1, 0.5, 1]


def test_a_half_mark_is_stored_as_typed_or_not_at_all(term, page):
    a_class(term, 2)
    with marking(term) as (_, address):
        visit(page, address, "digits/code/code")
        page.keyboard.type("3\n")
        for typed in ("1,", "1,5", "1,52\n", "0,51,52\n"):
            page.keyboard.type(typed)
            assert page.locator("#invalid").inner_text().startswith("Not") == ("\n" in typed)
            page.keyboard.press("Escape")
            saved(page)
            assert scores(term, "code/code") == [3, None]
        page.keyboard.type("1,52\n\n")
        page.select_option("#question", "digits/last_digit/why")
        expect(page.locator("#model")).to_contain_text("multiples of ten")
        page.keyboard.type("0,")  # the digit has moved on to the next answer
        page.keyboard.press("Escape")
        saved(page)
    assert scores(term) + scores(term, "code/code") == [None, None, 1.52, None]


@pytest.mark.parametrize("second", ["Second.", ""])
def test_two_tabs_comment_on_one_line_and_one_comment_is_chosen(term, page, second):
    a_class(term, 1)
    with marking(term) as (_, address):
        visit(page, address, "digits/code/code")
        page.click(".line")
        page.keyboard.type("Old.\n")
        saved(page)
        other = page.context.new_page()
        other.route("**/team?*", lambda route: route.abort())
        visit(other, address, "digits/code/code")
        for tab, text in [(other, second), (page, "First.")]:
            page.route("**/team?*", lambda route: route.abort())
            tab.bring_to_front()
            tab.fill(".comment input", text)
            saved(tab)
        page.reload()
        expect(page.locator(".conflict button")).to_have_text([second or "None", "First."])
        page.click(".conflict button:text-is('First.')")
        expect(page.locator(".comment input")).to_have_value("First.")
        saved(page)
    cell = stored(term, "Answers_01_1", "code/code")
    assert ([comment.text for comment in cell.comments], cell.doubt) == (["First."], "")


def test_a_member_who_is_marked_alone_stays_so(term, page):
    sheet = term.worksheet((1, "One", ON_TIME, "Red"), (2, "Two", ON_TIME, "Red"))
    term.grade("digits", term.moodle({"Red_1": term.work("digits", 1, "Tens.")}), "--roster", sheet)
    with marking(term) as (_, address):
        visit(page, address)
        page.uncheck("#whole")
        for key in ("n", "n", "ArrowRight", "ArrowLeft"):
            page.keyboard.press(key)
        expect(page.locator("#whole")).not_to_be_checked()
        page.keyboard.type("0\n")
        page.keyboard.type("0.5\n")  # on the way, the two marks are the same
        saved(page)
    assert scores(term) == [0, 0.5]


def test_what_is_typed_while_an_answer_loads_is_for_that_answer(term, page):
    a_class(term, 3)
    with marking(term) as (_, address):
        visit(page, address, "digits/code/code")
        held = []
        page.route("**/work?*", lambda route: held.append(route))
        for before, after in [("rSaid a", "bout 2.\t"), ("m2", ".5\n")]:
            page.click("#next")
            page.keyboard.type(before)
            expect(page.locator(".line")).to_have_count(0)
            held.pop().continue_()
            expect(page.locator(".line")).to_have_count(1)
            page.keyboard.type(after)
        saved(page)
    assert scores(term, "code/code") == [None, None, 2.5]
    assert [m.items[item_named("code/code")].text for m in read_marks(term.out)] == [
        "",
        "Said about 2.",
        "",
    ]


@pytest.mark.parametrize("cell", ["code/code", "last_digit/why"])
def test_a_remark_keeps_its_indentation_and_is_no_line_comment(term, page, cell):
    a_class(term, 1)
    text = "    return n\ndigits.py:3 `x` is a remark.\n digits.py:4 `y` too."
    with marking(term) as (_, address):
        visit(page, address, f"digits/{cell}")
        page.fill("#remark", text)
        saved(page)
        preview = page.locator("#preview code").first.locator("..").text_content()
    page.goto((term.out / "feedback/digits/Answers_01_1.html").as_uri())
    assert page.locator(".remark").first.text_content() == preview == text.replace("`", "")


def test_a_letter_keeps_its_remark_and_code_in_it_stays_as_typed(term, page):
    a_class(term, 5)
    code = "x + width*y, not x*y; __init__ and 2**3**4 or t[i](x) \\*"
    with marking(term) as (_, address):
        visit(page, address)
        for text in ("First.", code):
            page.fill("#remark", text)
            expect(page.locator("#preview")).to_have_text(text)
            page.keyboard.press("Escape")
            page.keyboard.press("1")
        page.keyboard.type("b1b1b1")
        saved(page)
    assert [mark.items[item_named("last_digit/why")].text for mark in read_marks(term.out)][1:] == [
        code
    ] * 4
    page.goto((term.out / "feedback/digits/Answers_05_5.html").as_uri())
    expect(page.locator(".remark").first).to_have_text(code)


def test_a_line_comment_by_keyboard_stays_in_its_function(term, page):
    def hand_in(*functions):
        code = "".join(f"def {name}(i):\n    i = i + 1\n" for name in functions)
        term.grade("letters", term.download({"one": {"letters.py": code}}))

    hand_in("first", "second")
    with marking(term) as (_, address):
        visit(page, address)
        for key in ["ArrowDown"] * 4 + ["Enter"]:
            page.keyboard.press(key)
        page.keyboard.type("In the second.\n")
        saved(page)
    hand_in("second", "new", "first")
    assert stored(term, "one", "code/code").comments[0].line.number == 2
    hand_in("first", "new")
    with marking(term) as (_, address):
        visit(page, address)
        expect(page.locator(".comment")).to_contain_text("line 4 of an earlier hand-in: i = i + 1")
        page.keyboard.press("Enter")
        expect(page.locator("#progress")).to_have_text("✓ None left to mark")
        saved(page)
    assert term.marks("letters") == {"one": "0 graded"}


@pytest.mark.parametrize("width", [1024, 1920])
def test_code_has_room_and_the_name_and_the_mark_stay_in_view(term, page, width):
    term.grade("letters", term.download({"one": {"letters.py": f"x = '{'x' * 74}'\n" * 200}}))
    page.set_viewport_size({"width": width, "height": 650})
    with marking(term) as (_, address):
        visit(page, address)
        assert page.locator(".line").first.bounding_box()["height"] < 25
        page.keyboard.press("End")
        for shown in (page.locator(".line").last, page.locator("#student"), page.locator("#score")):
            expect(shown).to_be_in_viewport()


def test_an_exercise_shows_the_students_code(real_term, page):
    work = real_term.work("digits", 1, "Tens.")
    work["last_digit.ipynb"] = work["last_digit.ipynb"].replace(
        "raise NotImplementedError", "return 777"
    )
    real_term.grade("digits", real_term.download({"one": work}))
    with marking(real_term) as (_, address):
        visit(page, address)
        page.select_option("#question", page.get_attribute("optgroup option", "value"))
        expect(page.locator("#files")).to_contain_text("return 777")
