"""How `celltower mark` ends. It cannot run in a module where Playwright holds the event loop."""

import os
import signal

import pytest

from grading.commands import main
from grading.marking.server import Site

from .test_marking_page import a_class


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGINT"])
def test_a_signal_does_not_break_into_the_event_loop(term, monkeypatch, ending):
    """An exception there can lose a task's wake-up, and the server then never ends."""
    a_class(term, 1)
    bind, went_on = Site._bind, []

    def bind_after_a_signal(site, port):
        signal.raise_signal(signal.Signals[ending])
        went_on.append(ending)
        return bind(site, port)

    monkeypatch.setattr(Site, "_bind", bind_after_a_signal)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    try:
        assert main(["mark", str(term.out), "--no-browser"]) == 0
    finally:
        signal.signal(signal.SIGINT, before)
    assert went_on == [ending]
