"""The one mechanism behind every figure: live in JupyterLab, a picture everywhere else."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import ipywidgets as widgets

from .canvas import Canvas, Draw, Frame

WIDTH = 900  # on the page, in CSS pixels


@dataclass(frozen=True, repr=False)
class Picture:
    """A finished figure. The caption says what it shows, and is its alternative text."""

    png: bytes
    caption: str
    frame: Frame | None = None  # draws it again, where it has no controls

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data = {"image/png": b64encode(self.png).decode(), "text/plain": self.caption}
        return data, {"image/png": {"width": WIDTH, "alt": self.caption}}


def picture(frame: Frame, caption: str) -> Picture:
    """Return a figure with no controls. Here `frame` draws the data too."""
    return Picture(Canvas(frame).png(), caption, frame)


def with_picture(
    widget: Any, picture: Picture, options: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the output that is live in JupyterLab, and a picture everywhere else."""
    data, metadata = picture._repr_mimebundle_()
    return widgets.Widget._repr_mimebundle_(widget, **options) | data, metadata


class Explorer:
    """Controls, and a figure that is a function of their values.

    `draw(*axes, **values)` gets one keyword per control and returns the caption. It may only add
    artists: limits, titles and legends belong to `frame`. If it raises ValueError, the message
    appears in the widget. A `slow` explorer redraws on release, and says that it is working.
    `grid` gives the values of a control that the site records, where it is not to record them all.

    >>> from potts_course.teaching import style
    >>> def draw(axes, slope):
    ...     axes.plot([0, 1], [0, slope])
    ...     return f"The slope is {slope:.1f}."
    >>> line = Explorer(lambda: style.panels("A line"), draw, {"slope": slider("slope", 0, 2, 1)})
    >>> line.controls["slope"].value = 0.5
    >>> line.picture.caption
    'The slope is 0.5.'
    """

    def __init__(
        self,
        frame: Frame,
        draw: Draw,
        controls: dict[str, Any],
        *,
        slow: bool = False,
        grid: Mapping[str, Sequence[Any]] | None = None,
    ) -> None:
        self.grid = dict(grid or {})
        if unknown := sorted(set(self.grid) - set(controls)):
            raise ValueError(f"grid names {unknown}, but the controls are {list(controls)}.")
        self.frame, self.draw, self.controls, self.slow = frame, draw, controls, slow
        self.canvas = Canvas(frame)
        self.picture = Picture(*self.canvas.paint(draw, self.values))
        self.problem = ""
        self.image = widgets.Image(
            format="png", layout={"width": f"{WIDTH}px", "max_width": "100%"}
        )
        self.status = widgets.HTML(layout={"max_width": f"{WIDTH}px", "min_height": "3.2em"})
        row = widgets.Box(
            list(controls.values()), layout={"flex_flow": "row wrap", "align_items": "center"}
        )
        self.widget = widgets.VBox([row, self.image, self.status]).add_class("potts-explorer")
        for control in controls.values():
            if slow and control.has_trait("continuous_update"):
                control.continuous_update = False
            control.observe(self._redraw, names="value")
        self._show()

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def _redraw(self, _change: object) -> None:
        if self.slow:
            self._say("Working…", "font-style: italic")
        try:
            self.picture, self.problem = Picture(*self.canvas.paint(self.draw, self.values)), ""
        except ValueError as error:
            self.problem = str(error)
        self._show()

    def _show(self) -> None:
        self.image.value = self.picture.png
        if self.problem:
            text = f"{self.problem} The picture still shows the last valid setting."
            self._say(text, "border-left: 4px solid #D55E00; padding-left: 0.7em")
        else:
            self._say(self.picture.caption)

    def _say(self, text: str, css: str = "") -> None:
        self.status.value = f'<div role="status" style="line-height:1.5;{css}">{escape(text)}</div>'

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return with_picture(self.widget, self.picture, options)


def _labelled(label: str, width: str) -> dict[str, Any]:
    layout = {"width": width, "max_width": "95%", "margin": "4px 24px 4px 0"}
    return {"description": label, "style": {"description_width": "initial"}, "layout": layout}


def slider(label: str, low: float, high: float, value: float, *, step: float = 0.05) -> Any:
    """A slider over a range of real numbers."""
    look = _labelled(label, "340px") | {"readout_format": ".0f" if step % 1 == 0 else ".2f"}
    return widgets.FloatSlider(value, min=low, max=high, step=step, **look)


def steps(label: str, options: Sequence[Any], value: Any) -> Any:
    """A slider over a list of values, or of (label, value) pairs."""
    return widgets.SelectionSlider(options=options, value=value, **_labelled(label, "340px"))


def buttons(label: str, options: Sequence[Any], value: Any) -> Any:
    """A row of buttons of which one is pressed. Options are values, or (label, value) pairs."""
    look = _labelled(label and label + "\N{EN SPACE}", "auto")  # this control leaves no gap itself
    control = widgets.ToggleButtons(options=options, value=value, **look)
    control.style.button_width, control.layout.display = "auto", "flex"
    return control


def switch(label: str, value: bool = False) -> Any:
    """A tick box."""
    return widgets.Checkbox(value, indent=False, **_labelled(label, "auto"))


def field(label: str, value: str, *, example: str) -> Any:
    """A line of text, read on Enter. While it is empty, it shows another valid `example`."""
    look = _labelled(label, "560px")
    return widgets.Text(value, placeholder=example, continuous_update=False, **look)
