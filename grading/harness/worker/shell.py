"""IPython, which runs a notebook's cells as it does in Jupyter's kernel."""

import base64
import builtins
import getpass
import os
import re
from collections.abc import Callable
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

Display = Callable[[dict[str, Any]], None]  # gets something to show, by MIME type


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        Shell.instance().display(data)

    def clear_output(self, wait: bool = False) -> None:
        """What was shown stays."""


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        """No cell has a number."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        Shell.instance().display(format_dict)


class Shell(InteractiveShell):
    kernel = None  # by this name, code knows that it runs in a notebook
    display: Display
    has_exited = False

    def ask_exit(self) -> None:
        self.has_exited = True

    def enable_gui(self, gui: str | None = None) -> None:
        """Plots are pictures, and need no window."""

    def _showtraceback(self, etype: object, evalue: object, stb: list[str]) -> None:
        self.display({"text/plain": re.sub(r"\x1b\[[\d;]*m", "", "\n".join(stb))})


def start_shell(display: Display, tracebacks: str) -> Shell:
    """`tracebacks` is IPython's xmode."""
    os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"  # as in Jupyter
    settings = {"xmode": tracebacks, "display_page": True}
    config = Config(HistoryManager={"enabled": False}, InteractiveShell=settings)
    shell = Shell.instance(
        config=config, display_pub_class=_Publisher, displayhook_class=_LastValue, separate_in=""
    )
    shell.display = display
    return shell


def png_in(data: dict[str, Any]) -> str:
    """In Base64."""
    png = data.get("image/png", "")
    return base64.b64encode(png).decode() if isinstance(png, bytes) else "".join(str(png).split())


def take_away_the_keyboard() -> None:
    def refuse(*_: object, **__: object) -> str:
        raise StdinNotImplementedError("input() gets no answer while a notebook is graded.")

    builtins.input = getpass.getpass = refuse
