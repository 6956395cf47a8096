"""The boxes in which predictions and checks speak."""

import re
from html import escape

from .record import Choice

RIGHT, WRONG, NEUTRAL = "#009E73", "#D55E00", "#0072B2"


def text_to_html(text: str) -> str:
    """Escape text, and set what stands between backticks as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))


def card(heading: str, text: str, colour: str) -> str:
    """Return a tinted box. The tint is translucent, so that it suits light and dark themes."""
    return (
        f'<div style="border-left: 4px solid {colour}; background: {colour}14; max-width: 52em; '
        'padding: 0.6em 0.9em; margin: 0.3em 0; line-height: 1.5; white-space: pre-wrap">'
        f"<strong>{escape(heading)}</strong> {text_to_html(text)}</div>"
    )


def reply_card(choice: Choice, preface: str = "") -> str:
    """Return the reply to one option of a prediction."""
    verdict, colour = ("correct", RIGHT) if choice.right else ("not so", WRONG)
    return card(f"{preface}{choice.option}: {verdict}.", choice.reply, colour)


def first_choice_card(choice: Choice) -> str:
    return reply_card(choice, "Your first choice · ")


def answered_card(choice: Choice) -> str:
    """Return what a saved notebook shows of a prediction that has been answered."""
    return card("Predict.", choice.question, NEUTRAL) + first_choice_card(choice)


def kept_choice_card(choice: Choice) -> str:
    """Return the fold that holds a first choice where the widget itself cannot be saved."""
    label = "Your first choice is kept here"
    return f"<details><summary>{label}</summary>{answered_card(choice)}</details>"
