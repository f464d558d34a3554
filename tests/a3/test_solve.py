"""Step 3: every solution of a puzzle."""

from grading.harness import tr

from .covering import expect_covers
from .puzzles import show_call
from .recorded import FULL_SIZE, NO_SOLUTION, ONE_SOLUTION, OTHER_SIZES, SEVERAL_SOLUTIONS


def expect_solutions(student, puzzles, advice="", words="{}"):
    for puzzle in puzzles:
        call = f"solve({puzzle.rows}, {words}{puzzle.size_arguments})"
        answer = student.run(call.format(puzzle.words), shown=show_call(call, puzzle.words))
        expect_covers(answer, puzzle, "solution", advice)


def test_puzzles_with_one_solution(student):
    """The only solution is found."""
    expect_solutions(student, ONE_SOLUTION)


def test_puzzles_with_no_solution(student):
    """A puzzle without a solution gives an empty list."""
    expect_solutions(student, ONE_SOLUTION[:1] + NO_SOLUTION)


def test_puzzles_with_several_solutions(student):
    """Every solution is found, once."""
    expect_solutions(student, SEVERAL_SOLUTIONS)


def test_other_sizes_and_iterables(student):
    """It takes other sizes, and any iterable of words."""
    expect_solutions(
        student,
        OTHER_SIZES,
        tr("This call has sizes of its own, and they must hold for every region."),
    )
    advice = tr("An iterator can be run through only once.")
    expect_solutions(student, ONE_SOLUTION[:2], advice, words="iter({})")


def test_solutions_of_a_full_board(student):
    """A puzzle of 7 x 12 is solved."""
    expect_solutions(student, [FULL_SIZE])
