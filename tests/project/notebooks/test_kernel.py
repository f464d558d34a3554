"""A cell ends as it would in Jupyter, though it reaches the kernel through our own pipes."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from grading.harness.course import Course
from grading.harness.execution.watched import Surroundings
from grading.harness.notebooks.kernel import Kernel
from grading.run.confinement import confinement

A1 = Course(Path(__file__).parents[3]).assignment("a1")
# In the order of running: the source, its error, and what it prints.
CELLS = [
    ("", "", ""),
    ("6 * 7", "", ""),
    ("print(_, 'Zürich ✓')", "", "42 Zürich ✓\n"),
    ("import sys; kept = sys.stdout; print('warning', file=sys.stderr)", "", "warning\n"),
    ("kept.write('later');", "", "later"),
    ("import asyncio\nprint(await asyncio.sleep(0, 'awaited'))", "", "awaited\n"),
    ("task = asyncio.get_running_loop().create_task(asyncio.sleep(0, 1))", "", ""),
    ("print(await task)", "", "1\n"),
    ("%%capture\nprint('hidden')", "", ""),
    ("%xmode", "", None),
    ("len?", "", ""),
    ("from IPython.display import *; display(HTML('<b>')); clear_output()", "", None),
    ("%matplotlib inline\nimport matplotlib.pyplot as plt; plt.plot([1]); plt.show()", "", None),
    ("import ipywidgets; ipywidgets.interact(lambda n: n, n=(0, 3));", "", ""),
    ("1 / 0", "ZeroDivisionError", ""),
    ("1 +", "SyntaxError", ""),
    ("input()", "StdinNotImplementedError", ""),
    ("raise KeyboardInterrupt", "KeyboardInterrupt", ""),
    ("sys.exit(1)", "SystemExit", None),
    ("import io; sys.stdout = io.StringIO(); print('lost')", "", ""),
    ("sys.stdout = kept; print('x' * 10**6)", "", "x" * 5000),
    ("print('next')", "", "next\n"),
]


@pytest.fixture(params=[Surroundings(), confinement(A1)], ids=["at home", "confined"])
def kernel(request):
    with closing(Kernel(request.param, megabytes=512)) as kernel:
        yield kernel


def test_cells_end_as_in_jupyter(kernel):
    for source, error, printed in CELLS:
        run = kernel.run(source, seconds=60)
        assert (run.error, run.ended) == (error, False), (source, run.message)
        assert printed in (None, run.printed), source


@pytest.mark.parametrize(
    ("source", "error"), [("exit()", "SystemExit"), ("import os; os._exit(0)", "died")]
)
def test_a_cell_that_ends_the_kernel_says_so(kernel, source, error):
    run = kernel.run(source, seconds=60)
    assert (run.error, run.ended) == (error, True)


def test_a_cell_that_hangs_keeps_what_it_printed(kernel):
    run = kernel.run("print('so far')\nwhile True: pass", seconds=0.5)
    assert (run.error, run.printed, run.ended) == ("timeout", "so far\n", True)


def test_closing_the_output_does_not_cost_the_next_cell(kernel):
    kernel.run("import sys; sys.stdout.close()", seconds=60)
    assert not kernel.run("x = 1", seconds=60).error


def test_a_kernel_outlives_another_thread_that_has_graded():
    def start():
        return Kernel(confinement(A1), megabytes=512)

    with ThreadPoolExecutor(1) as staying:
        with ThreadPoolExecutor(1) as leaving:
            leaving.submit(start).result().close()
            kernel = staying.submit(start).result()
        with closing(kernel):
            assert not kernel.run("import time; time.sleep(0.2)", seconds=60).error
