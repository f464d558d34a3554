"""A process that runs a student's cells, with the same limits as their other code."""

import json
import marshal
import math
from dataclasses import dataclass, field

from ..answer import Call
from ..drawing import plot_picture
from ..execution.requests import compiled
from ..execution.watched import Python, Surroundings
from ..outcome import Outcome

MAX_PRINTED = 5000  # characters that are kept of a cell's output
_START_SECONDS = 60
# The completer would take a third of the time to start.
KERNEL = Python((), "import gc; gc.disable(); sys.modules['jedi'] = None; import _worker.cells")


@dataclass
class CellRun:
    error: str = ""  # the name of an exception, or "timeout", "disk", "died" or "not run"
    message: str = ""
    printed: str = ""
    ended: bool = False  # the kernel is of no more use
    left_out: dict[str, "CellRun"] = field(default_factory=dict)  # the statements that failed
    number: float = math.inf  # that the cell ends with
    warned: str = ""  # on stderr, apart from Python's warnings
    pictures: list[str] = field(default_factory=list)  # SVG

    @classmethod
    def of(cls, outcome: Outcome) -> "CellRun":
        screen = outcome.screen
        return cls(
            outcome.error[:100],
            outcome.crash.message[:MAX_PRINTED],
            screen.printed[:MAX_PRINTED],
            outcome.ended,
            number=outcome.value if type(outcome.value) is float else math.inf,
            warned=screen.warned[:MAX_PRINTED].strip(),
            pictures=list(map(plot_picture, screen.plots)),
        )


class Kernel:
    def __init__(self, surroundings: Surroundings, megabytes: float) -> None:
        self._process = surroundings.watched(megabytes)
        self.scratch = self._process.scratch
        self._sendable = surroundings.sendable
        self._process.start_worker(KERNEL, "_worker.cells.main(channel)", _START_SECONDS)

    def run(self, source: str, seconds: float) -> CellRun:
        self._process.send([json.dumps(source).encode()])
        reply = self._process.receive(seconds)
        if isinstance(reply, str):
            status = self._process.status() if reply == "timeout" else None
            printed = Outcome.from_reply(status).screen.printed if status else ""
            return CellRun(reply, printed=printed[:MAX_PRINTED], ended=True)
        return CellRun.of(Outcome.from_reply(reply))

    def operate(self, call: Call, seconds: float) -> Outcome:
        """For the second witness."""
        self._process.send(
            [marshal.dumps((*map(self._sendable, compiled(call.code)), call.operands))]
        )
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
