"""Steps through pictures with a slider, which is saved with the notebook and needs no kernel."""

from collections.abc import Sequence
from html import escape

from IPython.display import display

from .language import tr
from .pictures import Picture

# Where a notebook is not trusted, Jupyter drops this style and the slider's script.
# Then the slider stays hidden, and all the pictures show side by side. The rules ask for the
# script, since those of one trusted cell reach the whole page.
_STYLE = """<style>
.course-steps:has([oninput]) > label { display: flex !important; gap: 1em; align-items: center }
.course-steps:has([oninput]) > div { display: grid; justify-items: start }
.course-steps:has([oninput]) img { grid-area: 1 / 1; visibility: hidden }
.course-steps:has([oninput]) img.current { visibility: visible }
</style>"""
_ON_INPUT = (
    "this.nextElementSibling.textContent = `${this.value} / ${this.max}`;"
    "this.closest('.course-steps').querySelectorAll('img').forEach("
    "(image, i) => image.classList.toggle('current', i + 1 == this.value))"
)


def show_steps(steps: Sequence[Picture]) -> None:
    """Show one picture at a time, with a slider to choose it."""
    images = [step.as_image("" if i else "current") for i, step in enumerate(steps)]
    label = escape(tr("Step"))
    html = (
        f'<div class="course-steps">{_STYLE}<label style="display: none">'
        f'<input type="range" aria-label="{label}" min="1" max="{len(steps)}" value="1" '
        f'oninput="{_ON_INPUT}" data-lm-suppress-shortcuts>'  # or Jupyter takes the arrow keys
        f"<span>1 / {len(steps)}</span></label><div>{' '.join(images)}</div></div>"
    )
    text = "\n".join(step.description for step in steps)
    display({"text/html": html, "text/plain": text}, raw=True)
