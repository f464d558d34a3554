"""Step 4: picking random words."""

from grading.harness import tr

from .picking import expect_every_word_everywhere, expect_no_word_twice, expect_refusal

ANIMALS = ["cat", "ox", "wolf", "dog", "horse", "bear", "owl", "hen", "frog", "eel", "elephant"]
# Each case is (lengths, words). These have just enough words, so none may be wasted.
JUST_ENOUGH = [
    ([3, 3], ["cat", "dog"]),
    ([3, 2, 3], ["cat", "dog", "ox"]),
    ([3, 3], ["cat", "cat", "cat", "dog"]),
    ([4, 3, 4, 3, 3, 8, 3, 4, 2, 3, 5], ANIMALS),
    ([3, 4, 3, 4, 3, 4], ANIMALS + ANIMALS),
]
# Each case is (lengths, words, the length that runs out).
TOO_FEW = [
    ([4], ["cat"], 4),
    ([3, 3], ["cat", "wolf"], 3),
    ([3, 5, 5, 4], ["cat", "horse", "wolf"], 5),
    ([4, 4], ["wolf", "wolf"], 4),
    ([6], [], 6),
]


def ask_for_words(student, lengths, words, times):
    answers = student.call_often(times, "pick_words", lengths, words)
    for answer in answers:
        picked = answer.expect(
            list[str], tr('The result must be a list of words, such as ["cat", "ox"].')
        )
        if list(map(len, picked)) != lengths:
            raise answer.wrong(
                tr(
                    "{call} returned {value}, of the lengths {lengths}.",
                    call=answer.call,
                    value=str(picked)[:200],
                    lengths=list(map(len, picked))[:20],
                ),
                rule=tr("There is one word for each of the lengths, in their order."),
                guess=tr("Go through `lengths`, and pick among the words of exactly that length."),
            )
        if strangers := [word for word in picked if word not in words]:
            raise answer.wrong(
                tr(
                    "{call} returned {word}, which is not in the list.",
                    call=answer.call,
                    word=repr(strangers[0]),
                ),
                rule=tr("Words are taken from `words`, just as they are."),
            )
    return answers


def test_words_have_the_lengths(student):
    """The words are from the list, in the right lengths."""
    for case in [([3], ["cat"]), ([3, 2], ["ox", "cat"]), ([2, 8, 3, 5, 4, 3], ANIMALS)]:
        ask_for_words(student, *case, times=20)


def test_no_word_is_picked_twice(student):
    """No word is picked twice."""
    for case in JUST_ENOUGH:
        for answer in ask_for_words(student, *case, times=30):
            expect_no_word_twice(answer, answer.value)


def test_words_are_random(student):
    """The words are random."""
    for case in [([3], ["cat", "dog"]), ([3, 4, 3], ANIMALS)]:
        answers = ask_for_words(student, *case, times=200)
        expect_every_word_everywhere(answers, [answer.value for answer in answers], case[1])


def test_error_when_words_run_out(student):
    """A ValueError says which words ran out."""
    for case in JUST_ENOUGH:
        ask_for_words(student, *case, times=3)
    for lengths, words, length in TOO_FEW:
        expect_refusal(student, "pick_words", lengths, words, length=length)
