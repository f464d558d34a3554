"""Steps 1 to 3: from regions to nodes, from letters to words, and back."""

from grading.harness import tr

from .boards import BENT, STRAIGHT, drawable


def ask_for_regions(student, board):
    answer = student.call("region_cells", board.region_number)
    regions = answer.expect(
        list[list[int]],
        tr("The result must be a list of lists of nodes, such as [[0, 2], [1, 3]]."),
    )
    if len(regions) != len(board.regions):
        raise answer.wrong(
            tr(
                "{call} returned {lists} lists for {regions} regions:",
                call=answer.call,
                lists=len(regions),
                regions=len(board.regions),
            ),
            drawing=board.draw(),
            rule=tr("There is one list for each region."),
            guess=tr(
                "The numbers start at 0, so there is one region more than the highest number."
            ),
        )
    for nodes in board.regions:
        if nodes not in map(sorted, regions):
            advice = tr(
                "region_number[x][y] is the region of node x + width * y.\n"
                "So the width is len(region_number)."
            )
            if len(regions) > 1 and all(other == regions[0] for other in regions):
                advice = tr("All your lists are the same. [[]] * n is one list, n times over.")
            raise answer.wrong(
                tr(
                    "{call} returned {value}, which lacks the region {nodes}:",
                    call=answer.call,
                    value=str(regions)[:200],
                    nodes=nodes,
                ),
                drawing=board.draw(nodes),
                rule=tr("A region's list holds each of its nodes, once."),
                guess=advice,
            )
    return answer, regions


def test_each_node_is_in_its_region(student):
    """Each region has a list of its nodes."""
    for board in STRAIGHT + BENT:
        ask_for_regions(student, board)


def test_nodes_are_in_reading_order(student):
    """The nodes are in reading order."""
    for board in BENT:
        answer, regions = ask_for_regions(student, board)
        for nodes in regions:
            if nodes != sorted(nodes):
                raise answer.wrong(
                    tr(
                        "{call} lists a region as {nodes}, not as {right}:",
                        call=answer.call,
                        nodes=nodes,
                        right=sorted(nodes),
                    ),
                    drawing=board.draw(nodes),
                    rule=tr("Reading order is row by row, and each row from left to right."),
                    guess=tr("So a whole row comes before the next row begins."),
                )


def test_regions_are_in_order_of_their_numbers(student):
    """Region 0 comes first, then region 1, and so on."""
    for board in STRAIGHT + BENT:
        answer, regions = ask_for_regions(student, board)
        for number, nodes in enumerate(board.regions):
            if sorted(regions[number]) != nodes:
                raise answer.wrong(
                    tr(
                        "{call} has {found} at position {number}, but that region is {nodes}:",
                        call=answer.call,
                        found=regions[number],
                        number=number,
                        nodes=nodes,
                    ),
                    drawing=board.draw(nodes),
                    rule=tr("The list at position i belongs to region i."),
                    guess=tr("Region 0 need not be the first that you meet. Make all lists first."),
                )


def ask_for_strings(student, function, *arguments, one_for_each, count):
    answer = student.call(function, *arguments)
    blanks = {"call": answer.call, "value": str(answer.value)[:200], "count": count}
    if one_for_each == "row":
        shape = tr("The result must be a list with one string for each row.")
        happened = tr("{call} returned {value}, but the number of rows is {count}.", **blanks)
        rule = tr("The result has one string for each row.")
        advice = tr('"".join(letters) makes one string of several letters.')
    else:
        shape = tr("The result must be a list with one string for each region.")
        happened = tr("{call} returned {value}, but the number of regions is {count}.", **blanks)
        rule = tr("The result has one string for each region.")
        advice = tr('"".join(letters) makes one string of several letters.')
    strings = answer.expect(list[str], shape)
    if len(strings) != count:
        raise answer.wrong(happened, rule=rule, guess=advice)
    return answer, strings


def expect_words(student, board):
    answer, words = ask_for_strings(
        student,
        "read_words",
        board.rows,
        board.regions,
        one_for_each="region",
        count=len(board.words),
    )
    for nodes, word, right in zip(board.regions, words, board.words, strict=True):
        if word != right:
            raise answer.wrong(
                tr(
                    "{call} reads the region {nodes} as {word}, not as {right}:",
                    call=answer.call,
                    nodes=nodes,
                    word=repr(word[:40]),
                    right=repr(right),
                ),
                drawing=board.draw(nodes, letters=board.rows),
                rule=tr("A region spells the letters of its nodes. The words keep their order."),
            )


def test_reading_straight_regions(student):
    """Words are read along rows and down columns."""
    for board in STRAIGHT:
        expect_words(student, board)


def test_reading_any_shape(student):
    """Words are read from regions of any shape."""
    for board in BENT:
        expect_words(student, board)


def expect_rows(student, board):
    answer, rows = ask_for_strings(
        student,
        "write_words",
        *(*board.size, board.regions, board.words),
        one_for_each="row",
        count=len(board.rows),
    )
    if rows != board.rows:
        raise answer.wrong(
            tr("{call} returned {value}:", call=answer.call, value=str(rows)[:200]),
            drawing=board.draw(yours=drawable(rows), right=board.rows),
            rule=tr("The first letter of a word goes to the first node of its region, and so on."),
        )


def test_writing_straight_regions(student):
    """Words are written along rows and down columns."""
    for board in STRAIGHT:
        expect_rows(student, board)


def test_writing_any_shape(student):
    """Words are written into regions of any shape."""
    for board in BENT:
        expect_rows(student, board)
