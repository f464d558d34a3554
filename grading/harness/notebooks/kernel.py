"""A Jupyter kernel that runs a student's cells, with the same limits as their other code."""

import json
import marshal
import math
from dataclasses import dataclass, field

from ..answer import Call
from ..execution.process import IMPORT_WORKER
from ..execution.requests import compiled
from ..execution.watched import Python, Surroundings, Watched
from ..outcome import Outcome

MAX_PRINTED = 5000  # characters that are kept of a cell's output
_START_SECONDS = 60
# The debugger and the completer would take a third of the time to start.
_IMPORTS = f"""
import gc; gc.disable()
{IMPORT_WORKER}
sys.modules.update(debugpy=None, jedi=None)
import _worker.cells
"""


@dataclass
class CellRun:
    error: str = ""  # the name of an exception, or "timeout", "disk", "died" or "not run"
    message: str = ""
    printed: str = ""
    ended: bool = False  # the kernel is of no more use
    left_out: dict[str, "CellRun"] = field(default_factory=dict)  # the statements that failed
    number: float = math.inf  # that the cell ends with
    warned: str = ""  # on stderr, apart from Python's warnings


class Kernel:
    def __init__(self, surroundings: Surroundings, megabytes: float) -> None:
        self._process = Watched(surroundings, megabytes)
        self.scratch = self._process.scratch
        code = f"from _worker.cells import main; main({str(self.scratch)!a})"
        self._process.start_worker(Python((), _IMPORTS), code, _START_SECONDS)

    def run(self, source: str, seconds: float) -> CellRun:
        self._process.send([json.dumps(source).encode()])
        reply = self._process.receive(seconds)
        if isinstance(reply, str):
            status = self._process.status() if reply == "timeout" else None
            printed = Outcome.from_reply(status).screen.printed if status else ""
            return CellRun(reply, printed=printed[:MAX_PRINTED], ended=True)
        outcome = Outcome.from_reply(reply)
        message, printed = outcome.crash.message[:MAX_PRINTED], outcome.screen.printed[:MAX_PRINTED]
        warned = outcome.screen.warned[:MAX_PRINTED].strip()
        number = outcome.value if type(outcome.value) is float else math.inf
        return CellRun(outcome.error[:100], message, printed, outcome.ended, {}, number, warned)

    def operate(self, call: Call, seconds: float) -> Outcome:
        """For the second witness."""
        self._process.send([marshal.dumps((*compiled(call.code), call.operands))])
        reply = self._process.receive(seconds)
        is_reply = isinstance(reply, bytes)
        outcome = Outcome.from_reply(reply) if is_reply else Outcome(error=str(reply), ended=True)
        outcome.cost.seconds = self._process.meter.restart()
        return outcome

    def tampering(self, seconds: float) -> str:
        """As worker/tampering.py finds it."""
        self._process.send([b"?"])
        reply = self._process.receive(seconds)
        return Outcome.from_reply(reply).shown[:200] if isinstance(reply, bytes) else "hangs"

    def close(self) -> None:
        self._process.close()
