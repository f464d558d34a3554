"""Pictures, and the cell that runs a student's own file."""

import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest

from assignments.toolkit import my_code
from assignments.toolkit.pictures import draw_bars, draw_board, draw_graph, side_by_side


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_text_in_pictures_stays_text():
    picture = side_by_side(
        draw_graph([(0, 0), (1, 0)], [(0, 1)], '"a" < b', labels="<&"),
        draw_board([[7]], "x & y"),
        draw_bars({"<none>": 0}, "a > b", unit="%"),
    )
    expected = ["<", "&", '"a" < b', "7", "x & y", "a > b", "<none>", "0 %"]
    assert texts(picture._repr_svg_()) == expected


def test_an_image_holds_any_text():
    text = """'ä' "#1" %20 &"""
    address = re.search(
        r'src="data:image/svg\+xml,([^"#]*)">', draw_graph([(0, 0)], labels=[text]).as_image()
    )
    assert texts(unquote(address[1])) == [text]


@pytest.fixture
def try_file(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(my_code, "_ROOT", tmp_path)

    def try_file(text, use=lambda my: print(my.grid_edges())):
        if text is not None:
            (tmp_path / "model.py").write_text(text, encoding="utf-8")
        my_code.try_my_code("model.py", use)
        return capsys.readouterr().out

    return try_file


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "There is no model.py"),
        ("def grid_edges():\n    raise NotImplementedError", "Next is step 1"),
        ("def grid_edges(:", "SyntaxError"),
        ("def grid_edges():\n    return 1 / 0", "line 2, in grid_edges"),
        ("raise SystemExit", "does not work yet"),
    ],
)
def test_an_unfinished_file_gets_a_message(try_file, text, message):
    assert message in try_file(text)


def test_a_typo_in_the_cell_is_not_blamed_on_the_file(try_file):
    def draw(my):
        my.grid_egdes()

    message = try_file("def grid_edges(): return 1", draw)
    assert "my.grid_egdes()" in message
    assert "typo" in message
    assert "does not work yet" not in message


@pytest.mark.parametrize(
    ("board", "message"), [([[-1]], "No cell has a region"), ([[0]], "A board")]
)
def test_a_board_without_regions_is_explained(try_file, board, message):
    text = "from assignments.toolkit import show_board"
    assert message in try_file(text, lambda my: my.show_board(board))


def test_an_edit_needs_no_restart(try_file):
    assert try_file("def grid_edges(): return 1") == "1\n"
    assert try_file("def grid_edges(): return 2") == "2\n"


def test_the_file_does_not_run_during_grading(try_file, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert try_file("print('ran')") == ""
