"""Every text of the page. Each is whole, with named blanks, so that it can be translated."""

from ..language import tr, translatable

WORDS = {
    "title": translatable("Replay: {title}"),
    # Headings
    "failure": translatable("What the test found"),
    "variables": translatable("Variables"),
    "top_level": translatable("Variables at the top level"),
    "stack": translatable("Calls, the newest first"),
    "printed": translatable("Printed so far"),
    # Controls
    "first": translatable("First"),
    "back": translatable("Back"),
    "next": translatable("Next"),
    "over": translatable("Step over"),
    "last": translatable("Last"),
    "slider": translatable("Step"),
    "position": translatable("Step {step} of {total}"),
    "keys": translatable(
        "Keys: ← back, → next, Shift and → step over. Step over skips the calls on a line."
    ),
    "to_repeating": translatable("Go to step {step}"),
    # One step
    "call": translatable("{function} is called."),
    "line": translatable("Line {line} runs next."),
    "return": translatable("{function} returns {value}"),
    "yield": translatable("{function} yields {value}"),
    "error": translatable("Line {line} fails with {value}"),
    "after_gap": translatable("The replay has jumped here from step {step}."),
    "changed": translatable("changed"),
    "no_variables": translatable("There are none yet."),
    "place": translatable("{file}, line {line}"),
    "hidden_calls": translatable("Calls not shown: {number}"),
    "printed_gap": translatable("[What the steps in the middle printed is left out.]"),
    # The ending
    "returned": translatable("{call} comes to its end at step {step}, without a crash."),
    "crashed": translatable("{call} crashes with {error}. Its last step is step {step}."),
    "stopped": translatable("{call} was still running at step {step}, and was stopped there."),
    "too_deep": translatable(
        "{call} was stopped at step {step}: too many calls were waiting for each other."
    ),
    "no_middle": translatable(
        "The middle is left out: after step {before}, the replay jumps to step {after}."
    ),
    "no_calls": translatable(
        "The last steps show only the lines of {function}, and not the calls that it makes."
    ),
    "no_end": translatable("The replay goes only as far as step {step}."),
    "same_call": translatable(
        "Step {again} makes the same call as step {first}, with the same values, "
        "before that call has returned. So steps {first} to {last} repeat."
    ),
    "same_state": translatable(
        "Step {again} is on the same line as step {first}, with the same values. "
        "Steps {first} to {last} repeat over and over."
    ),
    "same_line": translatable("Step {first} repeats over and over, and no variable changes."),
}


def say(key: str, /, **blanks: object) -> str:
    """Without blanks, they are left for the page's script to fill in."""
    return tr(WORDS[key], **blanks)
