"""The saved page, played in a browser.

F P L A      0  1  2  3
R I N E      4  5  6  7     FRIEND, PLANET and AREA
E N T A      8  9 10 11
D R E A     12 13 14 15
"""

import re
import time
from string import Formatter

import pytest
from playwright.sync_api import expect

from assignments.toolkit.board import board_of
from assignments.toolkit.page import puzzle_page
from assignments.toolkit.page_texts import TEXTS
from solutions.puzzle import read_words
from solutions.ready_puzzles import FILES, FOLDER

ROWS = ["fpla", "rine", "enta", "drea"]
FRIEND, PLANET, AREA = [0, 4, 5, 8, 9, 12], [1, 2, 3, 6, 7, 10], [11, 13, 14, 15]
PHONE = {"width": 390, "height": 660}


def middle(element):
    box = element.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


class Player:
    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        self.cells = page.get_by_role("gridcell")
        self.device = page.context.new_cdp_session(page)
        self.device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
        page.set_viewport_size(PHONE)

    def open(self, rows=ROWS, regions=(FRIEND, PLANET, AREA), language="en"):
        html = puzzle_page(rows, board_of(rows, regions), read_words(rows, regions), language, 1)
        (self.folder / "puzzle.html").write_text(html, encoding="utf-8")
        self.page.goto((self.folder / "puzzle.html").as_uri())

    def drag(self, *nodes):
        for step, node in enumerate(nodes):
            self._touch("touchMove" if step else "touchStart", [middle(self.cells.nth(node))])
        self._touch("touchEnd", [])

    def _touch(self, kind, points, **more):
        self.device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, **more})

    def tap(self, *nodes):
        for node in nodes:
            self.drag(node)

    def press(self, *buttons):
        for name in buttons:
            self.page.get_by_role("button", name=name, exact=True).click()
        return self.message

    def type(self, keys):
        for key in keys.split():
            self.page.keyboard.press(re.sub("Up|Down|Left|Right", r"Arrow\g<0>", key))
        return self.message

    @property
    def message(self):
        return self.page.get_by_role("status").inner_text()

    @property
    def words(self):
        names = self.cells.evaluate_all("cells => cells.map(cell => cell.ariaLabel)")
        return set(re.findall(r", in (\w+)", " ".join(names)))


@pytest.fixture
def player(reused_page, tmp_path):
    player = Player(reused_page, tmp_path)
    player.open()
    yield player
    player.device.detach()


@pytest.fixture
def own_player(page, tmp_path):
    """For a test that changes the browser."""
    player = Player(page, tmp_path)
    player.open()
    return player


def test_solving_by_touch(player):
    player.tap(*reversed(FRIEND), 1, 1)
    assert player.page.locator("#word").inner_text() == "FRIEND"
    assert player.press("Keep") == "You kept FRIEND. Free cells: 10."
    player.drag(1, 3, 7, 6, 5, 6, 10)  # skips a cell, and strays into FRIEND
    assert player.message == "Your selection spells PLANET."
    player.press("Keep")
    player.drag(13, 15, 11)
    assert player.press("Keep") == "Solved! You found every word."


def test_solving_by_keyboard(player):
    player.type("Tab Tab Space Down Space Right Space Down Space Left Space Down Space Enter")
    assert player.words == {"FRIEND"}
    assert player.type("Space") == "You took FRIEND apart."
    player.type("u Right Space Escape Shift+Right Shift+Right Shift+Up Enter")
    player.type("Up Shift+Up Shift+Left Shift+Left Right Down Shift+Down")
    assert player.type("Enter") == "Solved! You found every word."


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ([[0, 2]], "FPL is too short. A region needs at least 4 cells."),
        ([[0, 3, 15, 13]], "FPLAEAREA is too long. A region has at most 8 cells."),
        ([[2, 3], [4, 5]], "These cells are not connected."),
    ],
)
def test_a_refusal_is_explained(player, path, reason):
    for stroke in path:
        player.drag(*stroke)
    assert player.press("Keep").startswith(reason)
    assert player.words == set()


def test_hints_lead_from_a_wrong_board_to_the_solution(player):
    for stroke in [(0, 3, 7, 4), (8, 11, 15, 12)]:
        player.drag(*stroke)
        player.press("Keep")
    assert player.message.startswith("The board is full, but")
    assert "FPLARINE is not in the solution" in player.press("Hint")
    assert player.press("Hint", "Hint").startswith("A word of 6 letters starts at the F in row 1")
    assert player.press("Hint") == "The word is FRIEND."
    assert player.type("Enter Enter Enter Enter").startswith("Solved!")


def test_a_drag_is_one_move_to_undo(player):
    player.drag(13, 15, 11)
    player.press("Keep")
    player.tap(14)
    assert player.words == set()
    player.press("Undo")
    assert player.words == {"AREA"}
    assert player.press("Undo", "Undo", "Undo") == "There is nothing to undo."
    assert player.page.get_by_role("gridcell", selected=True).count() == 0


def test_a_drag_from_a_kept_region_leaves_it_whole(player):
    player.press("Hint", "Hint")
    player.drag(0, 4)
    player.drag(0, 3)
    assert (player.words, player.message) == ({"FRIEND"}, "Your selection spells PLA.")
    player.press("Undo")
    assert player.words == {"FRIEND"}
    assert player.page.get_by_role("gridcell", selected=True).count() == 0
    player.cells.first.click()
    assert player.message == "You took FRIEND apart."


def test_a_tap_after_a_quick_swipe_counts(own_player):
    player = own_player
    points = [middle(player.cells.nth(node)) for node in range(4)]
    keep, start = middle(player.page.locator("#keep")), time.time()
    for step, point in enumerate(points):
        player._touch("touchMove" if step else "touchStart", [point], timestamp=start + step / 100)
    player._touch("touchEnd", [], timestamp=start + 0.035)
    player._touch("touchStart", [keep])
    player._touch("touchEnd", [])
    expect(player.page.get_by_role("status")).to_contain_text("You kept FPLA.")


def test_a_second_tab_shares_the_game(own_player):
    player = own_player
    other = Player(player.page.context.new_page(), player.folder)
    other.page.goto(player.page.url)
    player.press("Hint", "Hint")
    other.page.get_by_role("gridcell", name="in FRIEND").first.wait_for()
    other.press("Hint", "Hint")
    player.page.get_by_role("gridcell", name="in PLANET").first.wait_for()
    assert player.press("Undo") == "There is nothing to undo."
    player.page.reload()
    assert player.words == {"FRIEND", "PLANET"}


def test_each_puzzle_is_remembered_on_its_own(player):
    player.press("Hint", "Hint")
    player.open(["tree", "bird", "fish", "moon"], [list(range(n, n + 4)) for n in (0, 4, 8, 12)])
    assert player.words == set()
    player.press("Hint", "Hint")
    player.open()
    assert player.words == {"FRIEND"}
    player.press("Help", "Start again")
    player.page.reload()
    assert player.words == set()


@pytest.mark.parametrize(
    "storage",
    [
        "Object.defineProperty(window, 'localStorage', {get() { throw new Error('refused') }})",
        """Storage.prototype.getItem = () => '{"regions": [[99]], "selection": []}'""",
    ],
    ids=["refused", "damaged"],
)
def test_playing_without_usable_storage(own_player, storage):
    player = own_player
    player.page.add_init_script(storage)
    player.page.reload()
    player.press("Hint", "Hint")
    assert player.words == {"FRIEND"}


def test_the_solution_shows_only_on_request(player):
    assert not re.search("(?i)friend|planet", player.page.content())
    assert not player.page.get_by_alt_text("Solution").is_visible()
    player.press("Hint", "Hint", "Help", "Show solution")
    player.tap(0)
    assert player.words == {"FRIEND", "PLANET", "AREA"}
    player.press("Hide solution")
    assert player.words == {"FRIEND"}


def test_print_has_the_solution_only_while_it_is_shown(own_player):
    player = own_player
    assert len(re.findall(rb"/Type /Page\b", player.page.pdf())) == 1
    player.press("Help", "Show solution")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", player.page.pdf(format=paper))) == 2
    player.page.emulate_media(media="print")
    puzzle, solution = player.page.locator(".paper").all()
    assert len(puzzle.get_by_role("img", name="Board", exact=True).locator("text").all()) == 16
    assert "FRIEND, PLANET, AREA" in solution.inner_text()
    assert solution.get_by_role("img").evaluate("picture => picture.naturalWidth") > 0
    assert not player.cells.first.is_visible()


def test_german_with_umlauts_and_a_short_region(player):
    player.open(["ölbär"], [[0, 1], [2, 3, 4]], "de")
    assert "2 bis 8 Zellen" in player.message
    assert player.page.get_by_role("gridcell", name="Ä, Zeile 1, Spalte 4").count() == 1
    player.drag(0, 1)
    assert player.press("Behalten") == "Du hast ÖL behalten. Freie Zellen: 3."
    player.drag(4, 2)
    assert player.press("Behalten").startswith("Gelöst!")


@pytest.mark.parametrize("name", FILES.values())
def test_board_and_controls_fit_the_window(reused_page, name):
    page = reused_page
    page.goto((FOLDER / name).as_uri())
    for width, height in [(390, 660), (844, 390), (1280, 720)]:
        page.set_viewport_size({"width": width, "height": height})
        extent = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
        assert page.evaluate(extent) == [width, height]
        for part in ("#board", "#moves", "#message"):
            box = page.locator(part).bounding_box()
            assert 0 <= box["x"] <= width - box["width"]
            assert 0 <= box["y"] <= height - box["height"]


@pytest.mark.parametrize("language", TEXTS)
@pytest.mark.parametrize("width", [320, 390, 420, 640])
def test_every_message_fits_its_place(reused_page, language, width):
    page = reused_page
    page.set_viewport_size({"width": width, "height": 568})
    page.goto((FOLDER / FILES[language]).as_uri())
    names = list(TEXTS[language])
    overflows = """name => {
        show(name, {word: "W".repeat(8), free: 80, size: 8, letter: "W", row: 12, column: 7});
        return [...document.querySelectorAll("#message, #moves button")].some(
            box => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth);
    }"""
    messages = names[names.index("welcome") :]
    assert page.evaluate(f"names => names.filter({overflows})", messages) == []


def test_the_languages_have_the_same_sentences_and_blanks():
    def blanks(table):
        parse = Formatter().parse
        return {name: {part[1] for part in parse(text)} - {None} for name, text in table.items()}

    assert blanks(TEXTS["de"]) == blanks(TEXTS["en"])
    assert "ß" not in "".join(TEXTS["de"].values())
