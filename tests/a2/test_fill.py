"""Step 5: the whole task."""

from collections import defaultdict

from assignments.toolkit.board import board_svg
from grading.harness import tr

from .boards import BENT, CAT_AND_DOG, FULL, STRAIGHT, drawable
from .picking import expect_every_word_everywhere, expect_no_word_twice, expect_refusal


def ask_for_fillings(student, board, words, times):
    """Return the answers, and the words that each has put into the regions."""
    answers = student.call_often(times, "fill_regions", board.region_number, words)
    return answers, [expect_filling(answer, board, words) for answer in answers]


def expect_filling(answer, board, words):
    rows = answer.expect(
        list[str],
        tr('The result must be a list with one string for each row, such as ["cdo", "atg"].'),
    )
    width, height = board.size
    if list(map(len, rows)) != [width] * height:
        raise answer.wrong(
            tr("{call} returned {value}:", call=answer.call, value=str(rows)[:200]),
            drawing=board.draw(),
            rule=tr("There is one string for each row, with one letter for each column."),
            guess=tr(
                "The width is len(region_number), here {width}, and the height is {height}.",
                width=width,
                height=height,
            ),
        )
    spelled = defaultdict(str)
    for number, letter in zip(board.numbers, "".join(rows), strict=True):
        spelled[number] += letter
    for number, word in spelled.items():
        if word not in words:
            raise answer.wrong(
                tr(
                    "{call} made region {number} spell {word}, which is not in the list:",
                    call=answer.call,
                    number=number,
                    word=repr(word),
                ),
                drawing=board.draw(board.regions[number], yours=drawable(rows)),
                rule=tr("Each region spells a word of the list, in reading order."),
            )
    return [spelled[number] for number in sorted(spelled)]


def test_every_region_spells_a_word(student):
    """Every region spells a word of the list."""
    for board in STRAIGHT + BENT:
        words = [*board.words, "tram", "bus", "airport"]
        answers, _ = ask_for_fillings(student, board, words, times=5)
        if board is FULL:
            student.pictures.append(board_svg(board.region_number, answers[0].value))


def test_words_are_not_used_again(student):
    """No word is used twice, even if the list runs out."""
    for board, copies, times in [(CAT_AND_DOG, 1, 30), (CAT_AND_DOG, 3, 30), (FULL, 1, 5)]:
        answers, results = ask_for_fillings(student, board, board.words * copies, times)
        for answer, picked in zip(answers, results, strict=True):
            expect_no_word_twice(answer, picked, board.draw(yours=answer.value))
    for words in (["cat", "wolf"], ["cat", "cat"]):
        expect_refusal(student, "fill_regions", CAT_AND_DOG.region_number, words, length=3)


def test_every_call_fills_anew(student):
    """The filling is random."""
    words = ["cat", "dog", "wolf", "owl", "hen"]
    expect_every_word_everywhere(*ask_for_fillings(student, CAT_AND_DOG, words, times=160), words)
