"""The record of a lesson while its kernel runs: what the notebook held, and all that came since."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from . import front_end
from .card import kept_choice_card
from .record import Check, Choice, Record, as_stored, from_stored, read_records


class LiveRecord:
    """One lesson's record. `summarise` gives the output of the lesson's summary for a record."""

    def __init__(self, lesson: str, summarise: Callable[[Record], dict[str, str]]) -> None:
        self.lesson = lesson
        self._summarise = summarise
        self._record = Record()
        self._has_read_file = False
        self._note_read: object = None

    def recall(self) -> Record:
        """Return the record, with whatever the notebook holds from before this kernel."""
        if not self._has_read_file:
            self._has_read_file = True
            self._record = read_records(front_end.saved_notebook()).get(self.lesson, Record())
        note = front_end.request_note()
        if note and note is not self._note_read:
            self._note_read = note
            held = from_stored(note["stored"]).get(self.lesson, Record())
            self._record = held.then(self._record)
            if self._record != held:  # as after a reload that dropped unsaved changes
                self._send()
        return self._record

    def add(self, news: Record) -> None:
        before = self.recall()
        self._record = before.then(news)
        if self._record != before:
            self._send()

    def carry_choice(self, name: str, *, update: bool) -> None:
        choice = self._record.choices.get(name)
        part, page = (
            (Record({name: choice}), kept_choice_card(choice)) if choice else (Record(), "")
        )
        front_end.carry(as_stored({self.lesson: part}), page, name, update=update)

    def carry_check(self, name: str) -> None:
        part = Record(checks={name: self._record.checks[name]})
        front_end.carry(as_stored({self.lesson: part}), "", name)

    def _send(self) -> None:
        if front_end.request_note():
            front_end.send(as_stored({self.lesson: self._record}), self._summarise(self._record))


class _Verdict(Protocol):
    @property
    def status(self) -> str: ...
    @property
    def mistake(self) -> str: ...


Outcome = TypeVar("Outcome", bound=_Verdict)


def enrol(task: object, name: str, live: LiveRecord) -> None:
    """Give a prediction or an exercise its name, and the record in which it is noted."""
    vars(task).update(name=name, _live=live)  # they are frozen, and made before their names


def noted(task: object, verdict: Outcome) -> Outcome:
    """Note a verdict on an exercise or a step, and return it. Only a `Summary`'s own are noted."""
    if live := vars(task).get("_live"):
        name = vars(task)["name"]
        if name in live.recall().checks or verdict.status != "not attempted":
            mistakes = (verdict.mistake,) if verdict.mistake else ()
            check = Check(verdict.status == "correct", verdict.status, mistakes)
            live.add(Record(checks={name: check}))
            live.carry_check(name)
    return verdict


def first_choice(prediction: object, offered: Choice | None = None) -> Choice | None:
    """Return the first choice on a prediction. If there was none, `offered` becomes it.

    Call it without an offer as the question is put, and with one when the student commits.
    """
    live, name = vars(prediction).get("_live"), vars(prediction).get("name", "")
    if live is None:
        return offered
    if offered:
        live.add(Record(choices={name: offered}))
    choices: dict[str, Choice] = live.recall().choices
    live.carry_choice(name, update=offered is not None)
    return choices.get(name)
