"""Every text of the page. Each is whole, with named blanks, so that it can be translated."""

WORDS = {
    "language": "en",
    "title": "Replay: {title}",
    # Headings
    "failure": "What the test found",
    "variables": "Variables",
    "top_level": "Variables at the top level",
    "stack": "Calls, the newest first",
    "printed": "Printed so far",
    # Controls
    "first": "First",
    "back": "Back",
    "next": "Next",
    "over": "Step over",
    "last": "Last",
    "slider": "Step",
    "position": "Step {step} of {total}",
    "keys": "Keys: ← back, → next, Shift and → step over. Step over skips the calls on a line.",
    "to_repeating": "Go to step {step}",
    # One step
    "call": "{function} is called.",
    "line": "Line {line} runs next.",
    "return": "{function} returns {value}",
    "yield": "{function} yields {value}",
    "error": "Line {line} fails with {value}",
    "after_gap": "The replay has jumped here from step {step}.",
    "changed": "changed",
    "no_variables": "There are none yet.",
    "place": "{file}, line {line}",
    "hidden_calls": "Calls not shown: {number}",
    "printed_gap": "[What the steps in the middle printed is left out.]",
    # The ending
    "returned": "{call} comes to its end at step {step}, without a crash.",
    "crashed": "{call} crashes with {error}. Its last step is step {step}.",
    "stopped": "{call} was still running at step {step}, and was stopped there.",
    "too_deep": "{call} was stopped at step {step}: too many calls were waiting for each other.",
    "no_middle": "The middle is left out: after step {before}, the replay jumps to step {after}.",
    "no_end": "The replay goes only as far as step {step}.",
    "same_call": "Step {again} makes the same call as step {first}, with the same values, "
    "before that call has returned. So steps {first} to {last} repeat.",
    "same_state": "Step {again} is on the same line as step {first}, with the same values. "
    "Steps {first} to {last} repeat over and over.",
    "same_line": "Step {first} repeats over and over, and no variable changes.",
}
