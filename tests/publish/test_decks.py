"""The decks as they are written, and the plans that add up their minutes."""

import re

import pytest

from potts_course.material import ROOT
from potts_course.publish import live
from potts_course.publish.lectures.source import Cell, read_deck
from tests.browser.deck import MOST_WORDS, words
from tests.notebooks import reading

DECKS = sorted(ROOT.glob("course/lectures/*.md"))
PLANS = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
NOTEBOOKS = reading.LESSONS + reading.LABS
CORE = [path for path in DECKS if "01" <= path.stem[:2] <= "05"]
TWO_HOURS = ["A two-hour lecture", "The recovery lab", "The protein lab"]
each_deck = pytest.mark.parametrize("path", DECKS, ids=reading.name)
NOTES = "```{notes} 1.5\nSay so.\n```\n"
SMALL = f"""# Is $a < b$?

{NOTES}
## Two columns

Left

. . .

Later

---

```{{code-cell}}
:tags: [remove-input]

# Not a title
print(1)
```

{NOTES}"""


def deck_from(tmp_path, text, **options):
    (tmp_path / "deck.md").write_text(text, **{"encoding": "utf-8"} | options)
    return read_deck(tmp_path / "deck.md")


def test_headings_start_slides_a_rule_a_column_and_three_dots_a_pause(tmp_path):
    title, slide = deck_from(tmp_path, SMALL)
    assert r"\(a &lt; b\)" in title.title
    cell = Cell("# Not a title\nprint(1)", frozenset({"remove-input"}))
    assert slide.columns == [[["<p>Left</p>\n"], ["<p>Later</p>\n"]], [[cell]]]
    assert (slide.notes, slide.minutes) == ("<p>Say so.</p>\n", 1.5)


def test_a_slide_needs_neither_notes_nor_minutes(tmp_path):
    slides = deck_from(tmp_path, "# Title\n```{notes}\nSay so.\n```\n## Mine\nWords\n")
    assert [(slide.notes, slide.minutes) for slide in slides] == [("<p>Say so.</p>\n", 0), ("", 0)]
    assert slides[1].blocks == ["<p>Words</p>\n"]


def test_a_deck_saved_on_windows_reads_the_same(tmp_path):
    saved = deck_from(tmp_path, SMALL, encoding="utf-8-sig", newline="\r\n")
    assert saved == deck_from(tmp_path, SMALL)


def test_a_deck_in_another_encoding_is_named(tmp_path):
    with pytest.raises(ValueError, match=r"deck\.md is not saved as UTF-8"):
        deck_from(tmp_path, SMALL, encoding="utf-16")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (f"Words\n\n# Title\n{NOTES}", "line 1: a deck must begin"),
        (f"# Title\n{NOTES}\nMore\n", "line 2: {notes} 1.5 is out of place"),
        (f"# Title\n{NOTES.replace('1.5', '1,5')}", "the slide's minutes"),
        (f"# Title\n\nLeft\n---\n{NOTES}", "line 3: leave a blank line"),
        (f"# Title\n```{{cell}}\n```\n{NOTES}", "line 2: {cell} is out of place"),
    ],
)
def test_a_slip_in_a_deck_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(ValueError, match=message):
        deck_from(tmp_path, text)


@each_deck
def test_a_deck_can_be_read_and_has_a_notebook_to_be_built_with(path):
    assert read_deck(path)
    assert path in [live.deck_of(ROOT, notebook) for notebook in NOTEBOOKS]


@pytest.mark.style
@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=reading.name)
def test_a_notebook_has_a_deck_to_which_the_plans_link(notebook):
    deck = live.deck_of(ROOT, notebook)
    assert deck.exists() and f"/{deck.name})" in PLANS


@pytest.mark.style
@each_deck
def test_a_deck_is_short_and_each_slide_has_few_words_its_notes_and_its_minutes(path):
    slides = read_deck(path)
    assert len(slides) <= 14
    assert [slide.title for slide in slides if words(slide) > MOST_WORDS] == []
    assert [slide.title for slide in slides if not (slide.notes and slide.minutes)] == []
    assert any("If late" in slide.notes for slide in slides)
    if path in CORE:
        assert sum(len(read_deck(deck)) for deck in CORE) <= 65, "too many for two hours"


def rows(heading):
    section = PLANS.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("| ")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[1:]]


def minutes_of_decks(text):
    total = 0
    for name, first, last in re.findall(r"lectures/(\w+\.md)\)(?:, slides (\d+) to (\d+))?", text):
        slides = read_deck(ROOT / "course/lectures" / name)
        total += sum(s.minutes for s in (slides[int(first) - 1 : int(last)] if first else slides))
    return total


@pytest.mark.style
@pytest.mark.parametrize("plan", TWO_HOURS)
def test_a_plan_adds_up_to_two_hours(plan):
    clock = 0
    for start, minutes, what, _ in rows(plan):
        assert float(start) == clock, what
        clock += float(minutes)
    assert clock == 120


@pytest.mark.style
@each_deck
def test_the_plans_give_a_deck_its_own_minutes(path):
    slots = [(what, minutes) for plan in TWO_HOURS for _, minutes, what, _ in rows(plan)]
    slots += [(decks, minutes) for _, decks, minutes, *_ in rows("The whole course")]
    slots = [(what, minutes) for what, minutes in slots if f"/{path.name})" in what]
    assert slots
    for what, minutes in slots:
        assert float(minutes) == minutes_of_decks(what) < 120, f"in docs/teaching.md: {what}"
