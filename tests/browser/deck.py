"""Build one deck, list its faults, and photograph every slide.

python -m tests.browser.deck 02 /tmp/slides

Each control of an explorer is recorded alone. `potts-course book` records the rest.
"""

import argparse
import html
import re
import sys
from pathlib import Path

from PIL import Image

from potts_course.material import ROOT, student_files
from potts_course.publish import live, web
from potts_course.publish.lectures.source import read_deck
from tests.browser import driver

MOST_WORDS = 60
NOTEBOOKS = [path for path in student_files() if path.suffix == ".ipynb"]
INSPECT = Path(__file__).with_name("slide.js").read_text(encoding="utf-8")
STYLE = ("has a title of", "shrinks its figure")  # faults that cut nothing off


def open_deck(page, path, query=""):
    page.goto(path.as_uri() + query)
    page.evaluate("pottsDeck")


def walk(page):
    """Show each slide in turn, and yield its number and faults."""
    for index in range(page.evaluate("Reveal.getTotalSlides()")):
        yield index + 1, page.evaluate(INSPECT, index)


def words(slide):
    """Count the words of a slide's own text, without its title, formulas and outputs."""
    text = " ".join(block for block in slide.blocks if isinstance(block, str))
    text = re.sub(r"\\\(.*?\\\)|\\\[.*?\\\]|<pre.*?</pre>|<[^>]*>", " ", text, flags=re.S)
    return len(re.findall(r"[^\W\d]{2,}\S*", html.unescape(text)))


def contact_sheet(photographs, path, columns=3):
    width, height = 650, 370
    rows = -(-len(photographs) // columns)
    sheet = Image.new("RGB", (columns * width, rows * height), "#8a9096")
    for k, photograph in enumerate(photographs):
        small = Image.open(photograph).resize((width - 10, height - 10), Image.Resampling.LANCZOS)
        sheet.paste(small, (k % columns * width + 5, k // columns * height + 5))
    sheet.save(path)


def photograph(notebook, out):
    """Return the faults of a notebook's deck."""
    slides = read_deck(live.deck_of(ROOT, notebook))
    live.record(ROOT, notebook, out / "site", coarse=True, deck_only=True)
    web.copy_assets(out / "site")
    faults, photographs = [], []
    with driver.browser_page(1280, 720) as page:
        page.on("pageerror", lambda error: faults.append(f"A script failed: {error}"))
        open_deck(page, out / "site" / "lectures" / f"{notebook.stem}.html")
        for number, found in walk(page):
            if (count := words(slides[number - 1])) > MOST_WORDS:
                found.append(f"has {count} words")
            faults += [f"Slide {number} {fault}." for fault in found]
            photographs.append(out / f"{number:02}.png")
            page.screenshot(path=photographs[-1])
    contact_sheet(photographs, out / "sheet.png")
    print(f"{len(slides)} slides, {sum(slide.minutes for slide in slides):g} minutes.")
    return faults


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("name", help="part of the deck's name, such as 02")
    parser.add_argument("out", type=Path, help="a folder for the photographs")
    options = parser.parse_args()
    decks = [path for path in NOTEBOOKS if live.deck_of(ROOT, path).exists()]
    found = [path for path in decks if options.name in path.stem]
    if len(found) != 1:
        parser.error(f"name one of {', '.join(path.stem for path in decks)}")
    try:
        faults = photograph(found[0], options.out.resolve())
    except ValueError as error:
        sys.exit(str(error))
    print("\n".join(faults) or "No faults.", f"Look at {options.out / 'sheet.png'}", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
