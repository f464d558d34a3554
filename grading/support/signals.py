"""How a command ends when it is told to."""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def terminable(handler: Any = signal.default_int_handler) -> AbstractContextManager[None]:
    """A plain kill or a closed terminal counts as Ctrl-C, so that we can tidy up."""
    wanted = [number for number in _ENDINGS if signal.getsignal(number) != signal.SIG_IGN]
    return _handled(wanted, handler)


def uninterrupted() -> AbstractContextManager[None]:
    """For short work that a second Ctrl-C must not leave half done."""
    return _handled([signal.SIGINT, *_ENDINGS], signal.SIG_IGN)


@contextmanager
def _handled(numbers: list[int], handler: Any) -> Iterator[None]:
    with ExitStack() as stack:
        for number in numbers if threading.current_thread() is threading.main_thread() else ():
            stack.callback(signal.signal, number, signal.signal(number, handler))
        yield
