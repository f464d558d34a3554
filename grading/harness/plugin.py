"""What `pytest` does in a checkout: it grades the student's files and ends with the score."""

import sys
from collections.abc import Generator
from importlib.util import find_spec
from pathlib import Path

import pytest

from .code.grader import GRADER, Grader
from .limits.watched import Surroundings
from .report.table import encodable, notebook_report, report

_GRADER_FAULT = pytest.ExitCode.INTERNAL_ERROR
_COLOURS = {"✓": "green", "✗": "red", "?": "yellow"}


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("course").addoption
    add("--seed", type=int, default=0, help="the seed for `random`, to replay a graded run")
    add("--notebooks", action="store_true", help="also run your notebooks, and show their score")
    add("--in-process", action="store_true", help="run your code inside pytest, for a debugger")
    add("--submission", type=Path, metavar="FILE", help="grade this file in place of your own")


def pytest_configure(config: pytest.Config) -> None:
    if config.option.notebooks and not find_spec("ipykernel"):
        raise pytest.UsageError("--notebooks needs Jupyter: pip install -r requirements.txt")
    surroundings = None if config.option.in_process else Surroundings()
    config.pluginmanager.register(
        Grader(config.option.seed, surroundings, config.option.submission)
    )


def pytest_collection_finish(session: pytest.Session) -> None:
    """Our report replaces pytest's list of failures, unless --tb asks for that."""
    config = session.config
    graded_only = session.items and all(map(config.stash[GRADER].grades, session.items))
    if graded_only and config.option.tbstyle == "auto" and not session.testsfailed:
        config.option.no_summary = True


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_sessionfinish(session: pytest.Session) -> Generator[None]:
    yield  # pytest's own last line comes first
    config = session.config
    if config.option.collectonly or config.stash[GRADER].interrupted:
        return
    for result in config.stash[GRADER].results():
        if any(check.status != "not run" for check in result.checks):
            _show(config, report(result))
        if result.grader_fault:
            session.exitstatus = _GRADER_FAULT
    if config.option.notebooks:
        _show_notebooks(session)


def _show_notebooks(session: pytest.Session) -> None:
    from .notebooks.own import check_own_notebooks  # Jupyter is slow to import

    config = session.config
    for assignment in config.stash[GRADER].assignments:
        if results := check_own_notebooks(assignment, config.option.seed):
            _show(config, notebook_report(results))
        if any(result.status != "passed" for result in results):
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


def _show(config: pytest.Config, text: str) -> None:
    writer = config.get_terminal_writer()
    writer.line()
    for line in text.splitlines():
        colour = {_COLOURS[line[0]]: True} if line[:1] in _COLOURS else {}
        writer.line(encodable(line, sys.stdout.encoding), **colour)
