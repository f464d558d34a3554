"""A backend for Matplotlib: `plt.show()` gives pictures, and opens no window."""

import base64
import io
from collections.abc import Callable

from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg

FigureCanvas = FigureCanvasAgg
_MOST = 4  # of one process, since each takes a while
_take: list[Callable[[str], object]] = []
_closes = False


def send_to(take: Callable[[str], object], closes: bool, most: int = _MOST) -> None:
    """`take` gets each PNG in Base64. Unless it `closes` figures, a test can still look at them."""
    global _closes
    _take[:], _closes = [take] * most, closes
    pyplot.switch_backend(f"module://{__name__}")


def show(*_: object, **__: object) -> None:
    for number in pyplot.get_fignums()[: len(_take)]:
        pyplot.figure(number).savefig(png := io.BytesIO(), format="png", dpi=72)
        _take.pop()(base64.b64encode(png.getvalue()).decode())
    if _closes:
        pyplot.close("all")
