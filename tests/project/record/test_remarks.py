"""A remark often holds code, so only what is surely markup counts as that."""

import pytest

from grading.support.markup import marked_up


@pytest.mark.parametrize(
    "text",
    [
        *("x*y*z", "2 ** 3 ** 2", "__init__ and _hidden_", "table[i](n)", "a * b * c", "*args"),
        *(
            "for i in x:\n    f(i)\n\n\nend  here",
            "1. first\n# no heading",
            "C:\\new\\*.py",
            "`open",
        ),
        *("x **2 + y**2", "ls *.py and test_*.py", "a[0] + b\n~~~~~^~~\nTypeError", "fs[i](a%20b)"),
        "f(*a, **b) or g(*c, **d)",
        "[run](javascript:alert(1))",
    ],
)
def test_code_stays_as_it_was_typed(text):
    assert marked_up(text) == text


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Say **why**, *please*.", "Say <strong>why</strong>, <em>please</em>."),
        ("`a < b` <b>", "<code>a &lt; b</code> &lt;b&gt;"),
        (
            "[this](https://example.org/?a=1&b=2)",
            '<a href="https://example.org/?a=1&amp;b=2">this</a>',
        ),
        ("So:\n```python\nif a:\n    *b\n```\nDone.", "So:\n<code>if a:\n    *b</code>\nDone."),
    ],
)
def test_markup(text, html):
    assert marked_up(text) == html
