"""Gets the student's file running in a process, and keeps it so."""

import ast
import marshal
import platform
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ..answer import Mistake, NotStarted
from ..course import AFTER_A_HANG, Assignment, Limits
from ..crashes.explaining import explain
from ..language import tr
from ..outcome import Outcome
from ..source.code import Code
from ..source.source import Source
from ..suite import Suite
from ..syntax import bound
from ..worker.wire import Sendable
from .in_browser import InBrowser
from .process import OwnProcess, ThisProcess
from .requests import NOTHING, Request
from .supplies import modules_of, package_folders
from .watched import Surroundings

_PATIENCE = 10  # loading may take as long as this many calls
TOP_LEVEL = "<top level>"
CALLS_PER_TEST = 3  # a teacher's own test has the time of so many
_COLLECTING_SECONDS = 5  # the tests may import large packages
_MAX_RESTARTS = 20
_IMPORT_SECONDS = 60  # for the manifest's packages
_ENDINGS = ("timeout", "MemoryError", "died", "disk")
_MISSING = ("NameError", "ImportError")


class Loader:
    """Runs the file statement by statement, so that broken demo code spoils nothing else."""

    def __init__(
        self, assignment: Assignment, source: Source, seed: int, surroundings: Surroundings | None
    ) -> None:
        self._assignment = assignment
        self._source = source
        self._seed = seed
        self._surroundings = surroundings
        self._process: OwnProcess | ThisProcess | None = None
        self._skipped: dict[ast.stmt, Mistake] = {}
        self._needed: set[Mistake] = set()  # of skipped statements that a test then missed
        self._loaded_files: object = {}
        self.hanging: set[str] = set()  # functions
        self.unusable: Mistake | None = None
        self._suite: Suite | None = None  # whose tests the running process holds
        self.collection = Outcome()  # of those tests

    def twin(self, source: Source | None = None, limits: Limits | None = None) -> "Loader":
        """For a process of its own. With other code, only what ended the process stays left out."""
        assignment = replace(self._assignment, limits=limits or self._assignment.limits)
        other = Loader(assignment, source or self._source, self._seed, self._surroundings)
        other._skipped = {
            statement: mistake
            for statement, mistake in self._skipped.items()
            if source is None or mistake.error in _ENDINGS
        }
        return other

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def start(self, as_program: bool = False, suite: Suite | None = None) -> None:
        """A new process, in which nothing of the student's has run yet."""
        assignment, source = self._assignment, self._source
        self._suite = suite
        if self._surroundings is None:
            self._process = ThisProcess(assignment, source, suite)
        elif platform.system() == "Emscripten":
            self._process = InBrowser(assignment, source, suite)
        else:
            self._process = OwnProcess(assignment, source.path, self._surroundings, suite)
        packages, helpers = modules_of(assignment), source.helpers
        if packages or helpers or suite:
            options = {
                "folders": package_folders() if packages else [],
                "packages": packages,
                "helpers": {module: self.sendable(file.whole) for module, file in helpers.items()},
                "whole": self.sendable(source.main.whole) if as_program else None,
                "plan": suite and self._laid_out(suite),
            }
            [outcome] = self.ask([("prepare", NOTHING, NOTHING, {}, 0, options)], _IMPORT_SECONDS)
            if error := outcome.error:
                raise RuntimeError(f"The packages {packages} could not be imported ({error}).")

    def _laid_out(self, suite: Suite) -> dict[str, object]:
        assert self._process is not None
        source = self._source
        files = {name: "\n".join(lines).encode() for name, lines in source.files.items()}
        self.write_files({str(suite.file.with_name(name)): files[name] for name in files})
        suite.lay_out(self._process.scratch)
        return suite.plan() | {"origin": source.path, "wants_reports": self.is_reference}

    @property
    def is_reference(self) -> bool:
        return Path(self._source.path) == self._assignment.reference.resolve()

    def write_files(self, files: Mapping[str, bytes]) -> None:
        assert self._process is not None
        for name, content in files.items():
            path = self._process.scratch / name
            (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
            if not name.endswith("/"):
                path.write_bytes(content)

    def files(self) -> object:
        return self._process.files() if self._process else {}

    def forget_files(self) -> None:
        """A file that one test's call wrote must not make the next test pass."""
        if self._process is not None and self.files() != self._loaded_files:
            self.close()

    def load(self, suite: Suite | None = None) -> None:
        """With the tests of the `suite`, if any. Raises Mistake if nothing could import it."""
        if suite is not self._suite:
            self.close()
        restarts, seconds = 0, 0.0
        statements = self._source.statements if not suite or suite.preloads else []
        while self._process is None and self.unusable is None:
            self.start(suite=suite)
            for statement, code in statements:
                if self._process is not None and statement not in self._skipped:
                    seconds += self._run(statement, code, give_up=restarts >= _MAX_RESTARTS)
                if seconds > _PATIENCE * self._assignment.limits.seconds_per_call:
                    self.unusable = self._explain(Outcome(error="timeout"), statement)
                    break
            if suite and self._process and not self.unusable:
                self._collect()
            restarts += 1
            self._loaded_files = self.files()
        if self.unusable is not None:
            self.close()
            raise self.unusable.with_traceback(None)

    def ask(self, requests: Sequence[Request], seconds: float) -> list[Outcome]:
        assert self._process is not None
        if requests[0][0] == "test":
            requests = [(*each[:-1], each[-1] | {"seconds": seconds}) for each in requests]
            seconds *= CALLS_PER_TEST
        packed = [
            marshal.dumps((place, self.sendable(statements), self.sendable(expression), *rest))
            for place, statements, expression, *rest in requests
        ]
        outcomes = self._process.ask(packed, seconds)
        if outcomes[-1].ended:
            self.close()
        return outcomes

    def sendable(self, code: Code | Sendable) -> Sendable:
        return (
            (self._surroundings or Surroundings()).sendable(code)
            if isinstance(code, Code)
            else code
        )

    def note_hang(self, outcome: Outcome, function: str) -> None:
        if outcome.error == "timeout":
            stuck_in = (
                self._source.function_at(outcome.crash.lines[-1])
                if outcome.crash.lines
                else function
            )
            self.hanging.add(stuck_in or TOP_LEVEL)

    def why_missing(self, name: str) -> Mistake | None:
        """The failure of the statement that would have given the name its value."""
        for statement, mistake in self._skipped.items():
            if name in bound(statement):
                self._needed.add(mistake)
                return mistake
        return None

    def notes(self) -> list[str]:
        """About top-level code that failed. It costs nothing, but the student should know."""
        advice = tr('The tests left it out. Demo code belongs under `if __name__ == "__main__":`.')
        failures = (m for m in self._skipped.values() if not isinstance(m, NotStarted))
        harmless = [mistake for mistake in failures if mistake not in self._needed]
        return [f"{mistake}\n{advice}" for mistake in harmless[:1]]

    def close(self) -> None:
        if self._process is not None:
            self._process.close()
            self._process = None

    def _collect(self) -> None:
        limits = self._assignment.limits
        request: Request = "test", NOTHING, NOTHING, {}, self._seed, {}
        [self.collection] = self.ask([request], max(limits.seconds_per_call, _COLLECTING_SECONDS))
        if self.collection.ended:
            self.unusable = explain(
                self.collection, tr("Loading the tests"), self._source, limits, ""
            )

    def _run(self, statement: ast.stmt, code: Code, give_up: bool) -> float:
        """Return the seconds that it took."""
        seconds = self._assignment.limits.seconds_per_call * (AFTER_A_HANG if self.hanging else 1)
        [outcome] = self.ask([("top level", code, NOTHING, {}, self._seed)], seconds)
        if not outcome.error:
            return outcome.cost.seconds
        self.note_hang(outcome, "")
        mistake = self._explain(outcome, statement)
        never_loads = outcome.error in _ENDINGS or (
            outcome.error == "SystemExit" and self._source.defines_anything_after(statement)
        )
        is_spared = self._source.is_demo(statement) or statement not in self._source.main.tree.body
        if (never_loads and not is_spared) or (outcome.ended and give_up):
            self.unusable = mistake
            self.close()
        else:
            self._skipped[statement] = mistake
        return outcome.cost.seconds

    def _explain(self, outcome: Outcome, statement: ast.stmt) -> Mistake:
        outcome.crash.lines = outcome.crash.lines or [statement.lineno]
        known = self.why_missing(outcome.crash.name) if outcome.error in _MISSING else None
        call = tr("Loading {file}", file=self._source.place(statement.lineno)[0])
        return known or explain(outcome, call, self._source, self._assignment.limits, "")
