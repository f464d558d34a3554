"""`turtle` without a window. Python's own turtle does the steering, and its lines are kept."""

import sys
from types import ModuleType
from typing import Any

_MOST_LINES = 20_000


class _Nothing(ModuleType):
    """Stands for tkinter, and for the screen: whatever is asked of it does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return object if name in ("Frame", "Tk", "Canvas") else _ignore


def _ignore(*_: object, **__: object) -> None:
    return None


def _rounded(*numbers: float) -> list[float]:
    return [round(float(number), 6) for number in numbers]


def windowless(drawn: list[Any]) -> ModuleType:
    """A new module each time. It adds shapes to `drawn`, as drawing.py reads them."""
    before = {name: sys.modules.pop(name, None) for name in ("tkinter", "turtle")}
    sys.modules["tkinter"] = tkinter = _Nothing("tkinter")
    vars(tkinter)["Canvas"] = type("Canvas", (), {})
    try:
        turtle: Any = __import__("turtle")
    finally:
        for name, module in before.items():
            sys.modules.pop(name, None)
            sys.modules.update({name: module} if module else {})
    screen = _Nothing("screen")
    vars(screen).update(window_width=lambda: 800, window_height=lambda: 600)

    class Turtle(turtle.TPen, turtle.TNavigator):  # type: ignore[misc]
        def __init__(self, *_: object, **__: object) -> None:
            self.screen = screen
            self._shape: list[float] | None = None  # that is being filled
            turtle.TNavigator.__init__(self)
            turtle.TPen.__init__(self)

        def _goto(self, end: Any) -> None:
            if self._drawing and len(drawn) < _MOST_LINES:
                drawn.append(["line", self._pencolor, *_rounded(*self._position, *end)])
            if self._shape and len(self._shape) < _MOST_LINES:
                self._shape += _rounded(*end)
            self._position: Any = end

        def begin_fill(self) -> None:
            self._shape = _rounded(*self._position)

        def end_fill(self) -> None:
            if self._shape and len(drawn) < _MOST_LINES:
                drawn.append(["fill", self._fillcolor, *self._shape])
            self._shape = None

        def filling(self) -> bool:
            return bool(self._shape)

        def _colorstr(self, colour: Any) -> str:
            colour = colour[0] if len(colour) == 1 else colour
            if isinstance(colour, str):
                return colour
            scale = 255 if max(colour) <= 1 else 1
            return "#" + "".join(f"{round(part * scale):02x}" for part in colour)

        def _color(self, colour: object) -> object:
            return colour

        def getscreen(self) -> object:
            return screen

        def reset(self) -> None:
            turtle.TNavigator.reset(self)
            turtle.TPen._reset(self)

    for name in turtle._tg_turtle_functions:
        if not hasattr(Turtle, name):
            setattr(Turtle, name, _ignore)
    first = Turtle()
    members = {name: getattr(screen, name) for name in [*turtle._tg_screen_functions, "done"]}
    members |= {name: getattr(first, name) for name in turtle._tg_turtle_functions}
    members |= dict.fromkeys(["Turtle", "Pen", "RawTurtle"], Turtle)
    vars(turtle).update(members, Screen=lambda: screen)
    return turtle  # type: ignore[no-any-return]
