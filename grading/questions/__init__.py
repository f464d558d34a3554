"""Questions on a student's own code, for paper.

`examples` and `variants` make small calls from the tests' own, `listing` cuts out the lines that a
call needs, `observer` runs just those lines, `kinds` asks about the run, and `sheet` chooses.
"""
