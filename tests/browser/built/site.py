"""One coarse build of the site, which keeps the live widget behind each recording."""

import json
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest
from joblib import parallel_config

from potts_course.material import ROOT, needs_weights
from potts_course.publish import book, live
from potts_course.publish.recording import cells
from potts_course.publish.recording.notebook import Recording
from tests.language.weights import require_weights

PAGES = book.pages(ROOT)
NOTEBOOKS = [path for path in PAGES if path.suffix == ".ipynb"]
DECKED = [path for path in NOTEBOOKS if live.deck_of(ROOT, path).exists()]


def on_lesson(number):
    """Give a test this lesson as its `path`, so that `-k` with the lesson's name selects it."""
    (path,) = (path for path in NOTEBOOKS if path.stem.startswith(number))
    return pytest.mark.parametrize("path", [path], ids=[path.stem])


@dataclass(frozen=True)
class Made:
    notebook: str
    live: object
    recorded: object


@dataclass(frozen=True)
class Site:
    folder: Path
    made: list[Made]
    recordings: dict  # by notebook
    shown: dict  # by notebook's name: what each cell of its deck shows

    def address(self, page):
        return (self.folder / page).with_suffix(".html").as_uri()

    def visit(self, page, path):
        page.goto(self.address(path))
        page.evaluate("Promise.all([window.pottsPage, pottsWidgets]).then(() => 0)")

    def deck(self, notebook):
        return self.folder / "lectures" / f"{Path(notebook).stem}.html"

    def data(self, address):
        script = (self.folder / address).read_text(encoding="utf-8")
        return json.loads(script.partition(" = ")[2].rstrip(";\n"))

    def widgets(self, notebook, *kinds):
        """Return a notebook's widgets of these kinds, its deck's among them."""
        if needs_weights(notebook):
            require_weights()
        return [m for m in self.made if m.notebook == notebook.stem and m.recorded.kind in kinds]

    def live(self, recorded):
        return next(made.live for made in self.made if made.recorded is recorded)


def build(folder, wanted):
    """Build every page, and record the `wanted` notebooks and that of the front page."""
    made, recordings, shown = [], {}, {}
    record_widget, run_deck = cells.record_widget, live.run_deck
    record_all = live.record_all

    def keep_widget(value, store, **options):
        if recorded := record_widget(value, store, **options):
            made.append(Made(store.name, value, recorded))
        return recorded

    def keep_deck(slides, lesson, recording, store, **options):
        return shown.setdefault(store.name, run_deck(slides, lesson, recording, store, **options))

    def keep_all(root, notebooks, site, **options):
        needed = [path for path in notebooks if path in {*wanted, NOTEBOOKS[0]}]
        recordings.update(dict.fromkeys(notebooks, Recording({}, set())))
        recordings.update(record_all(root, needed, site, **options))
        for path in DECKED:  # so that a link to any deck arrives
            (site / "lectures" / f"{path.stem}.html").touch()
        return recordings

    with (
        parallel_config(backend="sequential"),
        mock.patch.object(cells, "record_widget", keep_widget),
        mock.patch.multiple(live, run_deck=keep_deck, record_all=keep_all),
    ):
        return Site(book.build_site(folder, coarse=True), made, recordings, shown)
