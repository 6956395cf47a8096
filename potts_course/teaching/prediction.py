"""A question that the student commits to before the lesson answers it."""

from dataclasses import dataclass, field
from typing import Any

import ipywidgets as widgets

from .card import NEUTRAL, answered_card, card, first_choice_card, reply_card, text_to_html
from .live_record import first_choice
from .record import Choice


@dataclass(frozen=True, repr=False)
class Prediction:
    """A question, a reply to each option, and the option that is right. All are plain text.

    >>> coin = Prediction("Two heads?", {"1/2": "That is one toss.", "1/4": "Yes."}, answer="1/4")
    >>> coin.choice("1/2").right
    False
    """

    question: str
    replies: dict[str, str]
    answer: str
    name: str = field(default="", init=False, compare=False)  # given by the lesson's `Summary`

    def __post_init__(self) -> None:
        if self.answer not in self.replies:
            raise ValueError(f"answer {self.answer!r} is not among {list(self.replies)}.")

    def __repr__(self) -> str:
        return "<a prediction: call its .ask()>"

    def ask(self) -> "Ballot":
        """Show the question. Nothing is revealed until the student commits to an option."""
        return Ballot(self)

    def choice(self, option: str) -> Choice:
        return Choice(self.question, option, option == self.answer, self.replies[option])

    def reply(self, option: str) -> str:
        return reply_card(self.choice(option))


class Ballot:
    """One asking of a prediction: a widget in JupyterLab, a folded answer on a static page.

    Its button is never disabled, since a browser drops the keyboard's focus from one that is.
    """

    def __init__(self, prediction: Prediction) -> None:
        self.prediction = prediction
        self.first = first_choice(prediction)
        self.options = widgets.RadioButtons(
            options=list(prediction.replies), value=None, layout={"width": "auto"}
        )
        self.commit = widgets.Button(description="Commit", button_style="primary")
        self.reply = widgets.HTML()
        self._reminder = widgets.HTML()
        self._question = card("Predict.", prediction.question, NEUTRAL)
        parts = [widgets.HTML(self._question), self.options, self.commit, self.reply]
        self.widget = widgets.VBox([*parts, self._reminder]).add_class("potts-prediction")
        self.options.observe(self._chosen, names="value")
        self.commit.on_click(self._pressed)
        if self.first:
            if self.first.option in prediction.replies:  # a corrected lesson may have reworded it
                self.options.value = self.first.option
            self._show(self.first)

    def _chosen(self, _change: object) -> None:
        self.commit.description = "Commit"
        # A press can overtake a change of option on its way here. The course's JupyterLab holds
        # the press back until this class names the option that it shows as chosen.
        self.commit._dom_classes = (f"potts-option-{self.options.index}",)

    def _pressed(self, _button: object) -> None:
        if self.commit.description != "Commit":
            self.options.value = None
            self._chosen(None)
        elif self.options.value is None:
            self.reply.value = '<div role="status">Choose an option first.</div>'
            self._remind(True)
        else:
            choice = self.prediction.choice(self.options.value)
            self.first = self.first or first_choice(self.prediction, choice)
            self._show(choice)

    def _show(self, choice: Choice) -> None:
        is_first = self.first is not None and choice.option == self.first.option
        shown = first_choice_card(choice) if is_first else reply_card(choice)
        self.reply.value = f'<div class="potts-reply" role="status">{shown}</div>'
        self.commit.description = "Hear another" if choice.right else "Try again"
        self._remind(not is_first)

    def _remind(self, needed: bool) -> None:
        """Keep the first choice in sight while another reply is shown."""
        self._reminder.value = first_choice_card(self.first) if self.first and needed else ""

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        prediction = self.prediction
        choices = "".join(f"<li>{text_to_html(option)}</li>" for option in prediction.replies)
        right_first = sorted(prediction.replies, key=lambda option: option != prediction.answer)
        replies = "".join(map(prediction.reply, right_first))
        page = (
            f"{self._question}<ul>{choices}</ul>"
            f"<details><summary>Choose one, then open the answer</summary>{replies}</details>"
        )
        if self.first:
            page = answered_card(self.first)
        text = f"Predict. {prediction.question}"
        return self.widget._repr_mimebundle_(**options) | {"text/html": page, "text/plain": text}
