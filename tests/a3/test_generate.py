"""Step 4: waiting for a puzzle with exactly one solution."""

from grading.harness import tr

from .puzzles import Puzzle

WORDS = "tree bird book shop bookshop rent under cat crocodile"
TREE = Puzzle("tr ee", WORDS, solutions=["00 00"])
BIRD = Puzzle("bird tree", WORDS, solutions=["0000 1111"])
NONE = Puzzle("trees", WORDS)
TOO_SHORT = Puzzle("catbird", WORDS)
TOO_LONG = Puzzle("cro cod ile", WORDS)
TWO = Puzzle("bookshop", WORDS, solutions=["00001111", "00000000"])
SAME_WORDS = Puzzle("und err ent", WORDS, solutions=["000 010 111", "000 001 111"])

# The last candidate comes again and again. Code that accepts none is stopped after a while.
_CALL = """
class NoneAccepted(BaseException):
    pass
def make_candidate(waiting=iter(candidates + candidates[-1:] * 100)):
    for rows in waiting:
        return list(rows)
    raise NoneAccepted
try:
    outcome = [generate(make_candidate, {words})]
except NoneAccepted:
    outcome = []
outcome
"""


def expect_first_unique(student, candidates, words="{}"):
    all_rows = [puzzle.rows for puzzle in candidates]
    words = words.format(WORDS.split())
    shown = _shown(words, all_rows)
    answer = student.run(_CALL.format(words=words), shown=shown, candidates=all_rows)
    right = next(puzzle for puzzle in candidates if len(puzzle.solutions) == 1)
    if answer.value == [right.rows]:
        return
    happened, advice = _fault(answer, candidates)
    raise answer.wrong(
        happened,
        drawing=right.draw(),
        rule=tr("The result is the rows of the first candidate that has exactly one solution."),
        guess=advice,
    )


def _shown(words, all_rows):
    if len(all_rows) < 6:
        return tr(
            "generate(make_candidate, {words}),\n"
            "where make_candidate() gives {candidates} in turn,\nit",
            words=words,
            candidates=", ".join(map(str, all_rows)),
        )
    return tr(
        "generate(make_candidate, {words}),\n"
        "where make_candidate() gives {count} candidates in turn,\nit",
        words=words,
        count=len(all_rows),
    )


def _fault(answer, candidates):
    if not answer.value:
        return (
            tr("{call} accepted none. The first with exactly one solution is:", call=answer.call),
            "",
        )
    blanks = {"call": answer.call, "rows": str(answer.value)[1:-1][:200]}
    taken = next((puzzle for puzzle in candidates if [puzzle.rows] == answer.value), None)
    if taken is None:
        return (
            tr("{call} returned {rows}. The first with exactly one solution is:", **blanks),
            "",
        )
    if len(taken.solutions) == 1:
        return (
            tr(
                "{call} returned {rows}, which comes later. "
                "The first with exactly one solution is:",
                **blanks,
            ),
            "",
        )
    return (
        tr(
            "{call} returned {rows}, which has {count} solutions. "
            "The first with exactly one solution is:",
            count=len(taken.solutions),
            **blanks,
        ),
        tr(
            "Count the solutions with regions of 4 to 8 cells. "
            "None is too few, and two are too many."
        ),
    )


def test_candidates_without_a_solution(student):
    """Candidates with no solution are passed over."""
    for candidates in ([TREE, BIRD], [NONE, TREE, BIRD], [TOO_SHORT, TOO_LONG, BIRD, TREE]):
        expect_first_unique(student, candidates)


def test_candidates_with_several_solutions(student):
    """Candidates with several solutions are passed over."""
    for candidates in ([TWO, TREE, BIRD], [SAME_WORDS, TWO, BIRD, TREE]):
        expect_first_unique(student, candidates)


def test_many_candidates(student):
    """It keeps trying, with any iterable of words."""
    expect_first_unique(student, [NONE, TREE, BIRD], words="iter({})")
    expect_first_unique(student, [NONE] * 30 + [TREE, BIRD])
