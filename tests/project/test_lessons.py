"""The teacher's pages in solutions/lessons/ agree with their sheets and with the reference.

A sheet marks the data of its questions with `data-name`. A key is a table on the teacher's page,
and what stands in backticks in its second column is checked.
"""

import ast
import io
import random
import re
from contextlib import redirect_stdout
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import networkx as nx
import pytest
from bs4 import BeautifulSoup

from assignments.toolkit.words import LANGUAGES, known_words
from grading.harness.course import Course
from grading.publish.contents import release_tree, solution_tree
from solutions import model, puzzle, solver

COURSE = Course(Path(__file__).resolve().parents[2])
FOLDER = COURSE.root / "solutions" / "lessons"
NAMES = ["a1", "a2", "a3"]
SECTIONS = {"handout": "Opening", "exam": "Exam"}

each_lesson = pytest.mark.parametrize("name", NAMES)
each_kind = pytest.mark.parametrize("kind", SECTIONS)


class Sheet:
    """A handout or an exam, read as a student sees it."""

    def __init__(self, name, kind, ending=".html"):
        self.source = (FOLDER / f"{name}-{kind}{ending}").read_text(encoding="utf-8")
        self.html = BeautifulSoup(self.source, "html.parser")
        self.data = {each["data-name"]: each for each in self.html.select("[data-name]")}

    def texts(self, selector):
        return [each.text for each in self.html.select(selector)]

    def value(self, name):
        return ast.literal_eval(f"({self.data[name].text})")

    def words(self, name):
        return self.data[name].text.lower().split(", ")

    def lists(self, name):
        """From lines such as "A: 0, 1"."""
        lines = re.findall(r"(\w+): (.*)", self.data[name].text)
        return {head: ast.literal_eval(f"[{rest}]") for head, rest in lines}

    def call(self, name, module, **variables):
        return eval(self.data[name].text, vars(module) | variables)

    def output(self, name):
        with redirect_stdout(io.StringIO()) as printed:
            exec(self.data[name].text, {})
        return printed.getvalue().strip()

    def rows(self, name):
        return [re.sub(r"[\d\s]", "", row.text).lower() for row in self.data[name].select("tr")]

    def size(self, name):
        return len(self.data[name].tr.select("td")), len(self.data[name].select("tr"))

    def regions(self, name):
        """What the walls of a board enclose."""
        cells, (width, height) = self.data[name].select("td"), self.size(name)
        graph = nx.empty_graph(len(cells))
        for a, b in model.grid_edges(width, height):
            if ("below" if b == a + width else "right") not in cells[a].get("class", []):
                graph.add_edge(a, b)
        return components(graph)

    def graph(self, name):
        """The numbered nodes of a drawing, and the lines between them."""
        drawing = self.data[name]
        at = {(each["x"], each["y"]): int(each.text) for each in drawing.select("text")}
        graph = nx.empty_graph(at.values())
        for line in drawing.select("line"):
            graph.add_edge(at[line["x1"], line["y1"]], at[line["x2"], line["y2"]])
        return graph


def teachers_page(name):
    return (FOLDER / f"{name}.md").read_text(encoding="utf-8")


def section(name, title):
    return teachers_page(name).split(f"\n## {title}\n")[1].split("\n## ")[0]


def table(name, title):
    """The other cells of each row, by its first cell."""
    rows = re.findall(r"^\| (.*)\|$", section(name, title), re.MULTILINE)[1:]
    cells = [[cell.strip() for cell in row.split("|")] for row in rows]
    return {first: others for first, *others in cells}


def components(graph):
    return sorted(map(sorted, nx.connected_components(graph)))


def neighbors_of(graph):
    return model.neighbor_lists(len(graph), list(graph.edges))


def allowed_cuts(tree, smallest):
    sides = {edge: model.count_nodes(neighbors_of(tree), *edge) for edge in sorted(tree.edges)}
    return [edge for edge, side in sides.items() if smallest <= side <= len(tree) - smallest]


def partitions(tree, smallest, largest):
    """Every way to cut the tree into regions."""
    for count in range(len(tree) // smallest):
        for cuts in combinations(tree.edges, count):
            parts = components(nx.restricted_view(tree, [], cuts))
            if all(smallest <= len(part) <= largest for part in parts):
                yield parts


def spelled(rows, regions):
    return [word.upper() for word in puzzle.read_words(rows, regions)]


def placed(rows, regions):
    """Such as "SOFA [0, 1, 2, 5]", for each region."""
    return [f"{spelled(rows, [region])[0]} {region}" for region in sorted(regions)]


def taken(free, regions):
    """The regions in the order in which backtracking takes them, dead ends included."""
    for region in regions if free else []:
        if min(free) in region and free.issuperset(region):
            yield region
            yield from taken(free.difference(region), regions)


def a1_handout(sheet):
    rows, grid, tree = sheet.rows("puzzle"), sheet.graph("grid"), sheet.graph("tree")
    sizes = sheet.value("min"), sheet.value("max")
    example = puzzle.read_words(sheet.rows("example"), sheet.regions("example"))
    assert example == sheet.words("example-words")
    assert sorted(grid.edges) == sorted(model.grid_edges(*sheet.size("puzzle")))
    assert nx.is_tree(tree)
    [parts] = partitions(tree, *sizes)
    cuts = allowed_cuts(tree, sizes[0])
    [finishes] = [cut for cut in cuts if components(nx.restricted_view(tree, [], [cut])) == parts]
    [gets_stuck] = set(cuts) - {finishes}
    return {
        "A": placed(rows, solver.solve(rows, known_words("en"))[0]),
        "B": [len(model.random_spanning_tree(len(grid), list(grid.edges)))],
        "C": [],
        "D": [finishes, gets_stuck],
    }


def a1_exam(sheet):
    width, height = sheet.value("width"), sheet.value("height")
    n, edges = width * height, model.grid_edges(width, height)
    grid, order = sheet.graph("grid"), sheet.value("order")
    assert sorted(order) == sorted(grid.edges)
    with patch("random.sample", return_value=order):
        kept = model.random_spanning_tree(len(grid), order)
    tree, sizes = sheet.graph("tree"), (sheet.value("min"), sheet.value("max"))
    assert nx.is_tree(tree)
    [parts] = partitions(tree, *sizes)
    attempts = [model.split_tree(neighbors_of(tree), *sizes) for _ in range(100)]
    assert {str(sorted(map(sorted, each))) for each in attempts if each} == {str(parts)}
    return {
        "1a": [sorted(model.neighbor_lists(n, edges)[sheet.value("node")])],
        "1b": [len(edges), len(model.random_spanning_tree(n, edges))],
        "2": [edge for edge in order if edge not in kept],
        "3a": [sheet.call("count", model, neighbors=neighbors_of(tree))],
        "3b": allowed_cuts(tree, sizes[0]),
        "3c": parts,
        "4a": [sheet.output("code")],
        "4b": [],
    }


def a2_handout(sheet):
    rows, regions = sheet.rows("read"), sheet.regions("read")
    sides = model.grid_edges(*sheet.size("read"))
    apart = [region for region in regions if tuple(region[:2]) not in sides]
    empty = sheet.regions("write")
    words = puzzle.pick_words([len(region) for region in empty], sheet.words("words"))
    lists = {int(node): around for node, around in sheet.lists("neighbors").items()}
    graph = nx.Graph(lists)
    assert {node: sorted(graph[node]) for node in graph} == lists
    assert not nx.is_connected(graph)
    return {
        "A": spelled(rows, regions + apart),
        "B": placed(puzzle.write_words(*sheet.size("write"), empty, words), empty),
        "C": [sorted(nx.node_connected_component(graph, sheet.value("start")))],
        "D": [],
    }


def a2_exam(sheet):
    words, graph, start = sheet.value("words"), sheet.graph("graph"), sheet.value("start")
    with pytest.raises(ValueError) as error:
        sheet.call("pick-more", puzzle, words=words)
    return {
        "1a": [sheet.call("cells", puzzle)],
        "1b": [sheet.call("write", puzzle)],
        "2a": [len({tuple(sheet.call("pick", puzzle, words=words)) for _ in range(500)})],
        "2b": [error.typename, *re.findall(r"\d+", str(error.value))],
        "3a": [list(nx.bfs_tree(graph, start, sort_neighbors=sorted))],
        "3b": [list(nx.dfs_preorder_nodes(nx.DiGraph(sorted(nx.DiGraph(graph).edges)), start))],
        "3c": components(graph),
        "4a": [sheet.output("code")],
        "4b": [],
    }


def a3_handout(sheet):
    rows, words = sheet.rows("puzzle"), sheet.words("words")
    regions = solver.find_words(rows, solver.prepare(words))
    [solution] = solver.solve(rows, words)
    tried = list(taken(set(range(len("".join(rows)))), sorted(regions, key=len)))
    return {
        "A": placed(rows, regions),
        "B": [", ".join(spelled(rows, each)) for each in (tried, solution)],
        "C": [],
    }


def a3_exam(sheet):
    rows, words = sheet.rows("puzzle"), sheet.words("words")
    n, named = sheet.value("n"), sorted(sheet.lists("regions").items())
    regions = [region for _, region in named]

    def letters(chosen):
        return ", ".join(named[regions.index(region)][0] for region in chosen)

    def count(tree):
        return sum(1 + count(branch) for key, branch in tree.items() if key is not solver.END)

    return {
        "1": [count(solver.prefix_tree(sheet.words("prefix-words")))],
        "2a": placed(rows, solver.find_words(rows, solver.prepare(words))),
        "2b": [len(solver.solve(rows, words))],
        "3a": [letters(taken(set(range(n)), regions))],
        "3b": sorted(map(letters, solver.covers(n, regions))),
        "4a": [sheet.output("code")],
        "4b": [],
    }


@pytest.mark.parametrize("answer", [a1_handout, a1_exam, a2_handout, a2_exam, a3_handout, a3_exam])
def test_the_key_is_what_the_reference_answers(answer):
    random.seed(0)
    name, kind = answer.__name__.split("_")
    sheet, key = Sheet(name, kind), table(name, SECTIONS[kind])
    assert list(key) == sheet.texts(".label")
    printed = {label: re.findall(r"`(.+?)`", cells[0]) for label, cells in key.items()}
    assert printed == {label: list(map(str, values)) for label, values in answer(sheet).items()}


@pytest.mark.parametrize("name", ["a1", "a3"])
def test_a_handouts_puzzle_has_one_solution_in_any_language(name):
    rows = Sheet(name, "handout").rows("puzzle")
    lists = [known_words(language) for language in LANGUAGES]
    for words in [*lists, sum(lists, [])]:
        assert len(solver.solve(rows, words)) == 1


@each_lesson
def test_the_points_of_an_exam_add_up(name):
    sheet = Sheet(name, "exam")
    points = sheet.texts(".points")
    assert points == [cells[1] for cells in table(name, "Exam").values()]
    assert f" {sum(map(int, points))} points" in sheet.html.p.text


@each_lesson
@each_kind
def test_both_languages_hold_the_same_data(name, kind):
    english, german = Sheet(name, kind), Sheet(name, kind, ".de.html")
    assert german.data == english.data
    assert german.texts("code, .label, .points") == english.texts("code, .label, .points")
    assert re.findall(r"\d+", german.source) == re.findall(r"\d+", english.source)
    assert "ß" not in german.source


@each_lesson
@each_kind
def test_small_numbers_are_the_nodes(name, kind):
    for board in Sheet(name, kind).html.select("table:has(small)"):
        numbers = [int(cell.small.text) for cell in board.select("td")]
        assert numbers == list(range(len(numbers)))


@each_lesson
def test_the_plan_names_the_steps_notebooks_and_exercises_that_exist(name):
    assignment, plan = COURSE.assignment(name), section(name, "Plan")
    steps = {(str(step.number), step.function) for step in assignment.steps}
    assert set(re.findall(r"[Ss]tep (\d+)(?:\s`(\w+)`)?", plan)) == steps
    notebooks = re.findall(r"\]\((\.\./notebooks/.*?)\)", plan)
    assert [(FOLDER / link).resolve() for link in notebooks] == assignment.notebook_sources
    text = "".join(path.read_text(encoding="utf-8") for path in assignment.notebook_sources)
    for numbers in re.findall(r"exercises? (\d+)(?: (?:and|to) (\d+))?", plan):
        assert all(f"**Exercise {number}**" in text for number in numbers if number)
    for heading in re.findall(r'"(.+?)"', plan):
        assert f"# {heading}\n" in text


@each_lesson
def test_each_lesson_takes_45_minutes(name):
    minutes = [re.findall(r"\((\d+)\)", text) for [text] in table(name, "Plan").values()]
    assert {sum(map(int, lesson)) for lesson in minutes} == {45}


@each_lesson
def test_links_lead_somewhere(name):
    links = re.findall(r"\]\((.+?)\)", teachers_page(name))
    assert [link for link in links if not (FOLDER / link).is_file()] == []
    assert {path.name for path in FOLDER.glob(f"{name}-*.html")} <= set(links)
    assignment = COURSE.assignment(name)
    material = {assignment.folder / page for page in ("README.md", "README.de.md", "hints.md")}
    material |= {assignment.reference, assignment.root / assignment.file}
    assert material <= {(FOLDER / link).resolve() for link in links}


@pytest.mark.parametrize("tree", [release_tree, solution_tree])
def test_students_receive_nothing_of_this(tree):
    paths = tree(COURSE, COURSE.assignments())
    assert [path for path in paths if FOLDER in (COURSE.root / path).parents] == []


def test_each_sheet_prints_on_one_page(page):
    for path in sorted(FOLDER.glob("*.html")):
        page.goto(path.as_uri())
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1, path.name
