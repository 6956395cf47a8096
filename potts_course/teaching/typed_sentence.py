"""Reading a sentence that a student typed, and writing its words into a figure."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.font_manager import findfont, get_font

from utils.language import MaskedModel
from utils.language.choices import doubt

from .explorer import field
from .lettering import width

SMALLEST = 10  # points: no label is smaller


def read_choices(model: MaskedModel, sentence: str) -> list[list[str]]:
    """Return the words on offer. What `model.choices` only warns of is refused here."""
    model.tokens(sentence)
    if message := doubt(sentence):
        raise ValueError(message)
    return model.choices(sentence)


def sentence_field(value: str, examples: Sequence[str]) -> Any:
    """A line for a sentence. The site offers the examples in its place."""
    control = field("sentence", value, example=examples[0])
    control.layout.width = "760px"
    return control


@cache
def _drawable() -> frozenset[int]:
    return frozenset(get_font(findfont("DejaVu Sans")).get_charmap())


def label(axes: Axes, x: float, y: float, text: str, **look: Any) -> None:
    """Write what a user typed: never as a formula, and with a box for what the font lacks."""
    legible = "".join(letter if ord(letter) in _drawable() else "□" for letter in text)
    look.setdefault("ha", "center")
    axes.text(x, y, legible, va="center", parse_math=False, clip_on=False, **look)


def short(text: str, length: int) -> str:
    """Cut a text to so many letters, with an ellipsis if any are lost."""
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"


def around_blank(text: str, length: int) -> str:
    """Shorten a sentence, at its start too if the first blank would be cut off.

    >>> around_blank("One two three four five _ six seven.", 16)
    '…ur five _ six …'
    """
    text = " ".join(text.split())
    blank = text.upper().replace("[MASK]", "_").find("_")
    if len(text) > length and blank > 3 * length // 4:
        text = "…" + text[blank - length // 2 :]
    return short(text, length)


def fitted(word: str, room: float, largest: float) -> dict[str, Any]:
    """The text and size of a label that has `room` points. A very long one loses its middle."""
    text, kept = word, len(word) // 2
    while (points := text_width(text)) * SMALLEST > room and kept > 1:
        kept -= 1
        text = f"{word[:kept]}…{word[-kept:]}"
    return {"text": text, "size": min(largest, room / points)}


def text_width(text: str) -> float:
    """The width of a text, in points at size 1. A letter outside ASCII counts as a wide one."""
    return width("".join(letter if letter.isascii() else "m" for letter in text))


def signed(value: float, digits: int = 1) -> str:
    """Write a number with a true minus sign, and never as −0.0."""
    return f"{value:z.{digits}f}".replace("-", "−")
