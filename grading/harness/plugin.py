"""What `pytest` does in a checkout: it grades the student's files and ends with the score."""

# ruff: noqa: E402
import sys
from pathlib import Path

from .checkout import hidden_modules, import_the_real_ones, tests_for

import_the_real_ones(Path(__file__).resolve().parents[2])

from argparse import Namespace
from collections.abc import Generator
from contextlib import ExitStack, suppress
from functools import partial
from importlib.util import find_spec

import pytest

from .answer import Mistake
from .course import Course
from .errors import UserError
from .execution.watched import Surroundings
from .judging.grader import GRADER, Grader
from .language import ENGLISH, current, known, published_language, speaking, tr
from .notebooks.cells import read_cells
from .notebooks.statements import holds_a_stub
from .report import encodable, notebook_report, report, step_explanation
from .scores import OPEN, Check, CodeResult, StepResult
from .startup import collect_garbage_seldom

_GRADER_FAULT = pytest.ExitCode.INTERNAL_ERROR
_COLOURS = {"✓": "green", "✗": "red", "?": "yellow"}
_TOLD = pytest.StashKey[Check]()
_UNTOLD = pytest.StashKey[str]()
_REPLAY, DRAWING = "replay.html", "drawings.svg"


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("course").addoption
    add("--seed", type=int, help="the seed for `random`, to get the results of a graded run")
    add("--language", help="of the report, such as de or en")
    add("--replay", action="store_true", help="step through your code on its first failure")
    add("--wait", action="store_true", help="also finish a slow step that uses a broken one")
    add("--notebooks", action="store_true", help="also run your notebooks, and show their score")
    add("--in-process", action="store_true", help="run your code inside pytest, for a debugger")
    add("--submission", type=Path, metavar="FILE", help="grade this file in place of your own")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    _start(early_config, early_config.known_args_namespace)


def _start(config: pytest.Config, option: Namespace) -> None:
    """Before any conftest.py is read, since that may import the student's file."""
    collect_garbage_seldom()
    try:
        language = known(option.language or published_language(config.rootpath), config.rootpath)
    except UserError as error:
        raise pytest.UsageError(str(error)) from None
    (stack := ExitStack()).enter_context(speaking(language, config.rootpath))
    config.add_cleanup(stack.close)
    postpones = not option.wait and option.seed is None
    surroundings = None if option.in_process else Surroundings()
    grader = Grader(option.seed or 0, surroundings, option.submission, postpones)
    grader.pytest_configure(config)
    config.pluginmanager.register(grader)


def pytest_configure(config: pytest.Config) -> None:
    option = config.option
    if GRADER not in config.stash:  # a conftest.py has named this plugin
        _start(config, option)
    if current() != ENGLISH and option.verbose <= 0:
        option.verbose = -2  # pytest's own first and last lines are English
    if option.notebooks and not find_spec("IPython"):
        raise pytest.UsageError(tr("--notebooks needs Jupyter: pip install -r requirements.txt"))
    if option.replay and option.in_process:
        raise pytest.UsageError(
            tr("--replay does not work with --in-process. Leave one of them out.")
        )
    option.seed = option.seed or 0
    with suppress(UserError):  # a faulty manifest is named when its tests are collected
        config.args = [_meant(config, argument) for argument in config.args]


def _meant(config: pytest.Config, argument: str) -> str:
    place = (config.invocation_params.dir / argument).resolve()
    tests = tests_for(place, config.rootpath.resolve())
    return str(tests) if tests else argument


def pytest_collection_finish(session: pytest.Session) -> None:
    """Our report replaces pytest's list of failures, unless --tb asks for that."""
    config, grader = session.config, session.config.stash[GRADER]
    graded_only = session.items and all(map(grader.grades, session.items))
    if graded_only and config.option.tbstyle == "auto" and not session.testsfailed:
        config.option.no_summary = True
        grader.on_failure = partial(_keep_first_failure, config)


def _keep_first_failure(config: pytest.Config, step: StepResult, check: Check, seed: int) -> None:
    if _TOLD not in config.stash:
        config.stash[_TOLD], config.stash[_UNTOLD] = check, step_explanation(step, check, seed)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    """The first failure is shown as soon as it is known."""
    outcome = yield
    if text := item.config.stash.get(_UNTOLD, ""):
        item.config.stash[_UNTOLD] = ""
        _show(item.config, f"\n{text}\n\n")
    return outcome


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_sessionfinish(session: pytest.Session) -> Generator[None]:
    yield  # pytest's own last line comes first
    config, grader = session.config, session.config.stash[GRADER]
    if config.option.collectonly or grader.interrupted:
        return
    for file in hidden_modules(config.rootpath) if grader.assignments else ():
        note = tr(
            "Note: Your file {file} hides the module {module}, so `import {module}` "
            "finds yours\nwhen you run a program. Give the file another name.",
            file=file.name,
            module=file.stem,
        )
        _show(config, note)
    for result in grader.results():
        if any(check.status not in OPEN for check in result.checks):
            _show(
                config,
                report(result, config.stash.get(_TOLD, None), _open_notebook(grader, result)),
            )
        if result.grader_fault:
            session.exitstatus = _GRADER_FAULT
    _show_drawing(config)
    _show_notebooks(session)
    if config.option.replay:
        _replay(config)


def _open_notebook(grader: Grader, result: CodeResult) -> str:
    """The first with an answer that is not begun, once the code needs no more than its bonus."""
    if result.next_step and not result.next_step.bonus:
        return ""
    [folder] = (
        each.notebook_folder for each in grader.assignments if each.name == result.assignment
    )
    for path in sorted(folder.glob("[!.]*.ipynb")):
        with suppress(Mistake):
            answers = (cell for cell in read_cells(path) if cell.role == "answer")
            if any(
                holds_a_stub(c.source) if c.is_code_answer else not c.written_text for c in answers
            ):
                return path.name
    return ""


def _show_drawing(config: pytest.Config) -> None:
    failure, path = config.stash[GRADER].first_failure(), config.rootpath / DRAWING
    with suppress(OSError):
        path.unlink(missing_ok=True)
        if failure and failure[2].picture:
            path.write_text(failure[2].picture, encoding="utf-8")
            _show(config, tr("Your drawing and the expected one are in {file}.", file=DRAWING))


def _show_notebooks(session: pytest.Session) -> None:
    """An assignment without code has no tests, and nothing but its notebooks to show."""
    config = session.config
    assignments = config.stash[GRADER].assignments if config.option.notebooks else []
    if config.args_source != config.ArgsSource.ARGS or not session.testscollected:
        with suppress(UserError):
            assignments += [
                each for each in Course(config.rootpath).assignments() if not each.steps
            ]
    for assignment in assignments:
        from .notebooks.own import check_own_notebooks  # Jupyter is slow to import

        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK
        if assignment.rubric and not assignment.steps:
            _show(
                config,
                tr("{name} has no tests. Your teacher marks it by hand.", name=assignment.name),
            )
        if results := check_own_notebooks(assignment, config.option.seed):
            _show(config, notebook_report(results))
        if any(result.status != "passed" for result in results):
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


def _replay(config: pytest.Config) -> None:
    import webbrowser

    from .replay.page import save_replay

    grader, path = config.stash[GRADER], config.rootpath / _REPLAY
    path.unlink(missing_ok=True)  # it shows code that may have changed since
    failure = grader.first_failure()
    failed = (c for result in grader.results() for c in result.checks if c.status == "failed")
    if failure and save_replay(failure[0], failure[1].title, failure[2], path):
        _show(
            config,
            tr("The replay is in {path}. If no browser opens, open that file yourself.", path=path),
        )
        webbrowser.open(path.as_uri())
    elif check := failure[1] if failure else next(failed, None):
        reason = check.message.partition("\n")[0].rstrip(":")
        _show(config, tr("This failure cannot be replayed:\n  {reason}", reason=reason))
    else:
        _show(config, tr("There is nothing to replay: no test has failed in a call of your code."))


def _show(config: pytest.Config, text: str) -> None:
    # An editor's test panel may lack it.
    if not config.pluginmanager.has_plugin("terminalreporter"):
        return
    writer = config.get_terminal_writer()
    writer.line()
    for line in text.splitlines():
        colour = {_COLOURS[line[0]]: True} if line[:1] in _COLOURS else {}
        writer.line(encodable(line, sys.stdout.encoding), **colour)
    writer.flush()
