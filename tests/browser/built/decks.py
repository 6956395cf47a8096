"""Every deck fits the screen, whatever its controls show. test_lecturing.py works a deck."""

from functools import cache

import pytest

from tests.browser import axe, deck, driver
from tests.browser.built.pages import assert_links_arrive
from tests.browser.built.site import DECKED
from tests.notebooks import reading

each_deck = pytest.mark.parametrize("path", DECKED, ids=reading.name)
# axe-core sees only what is shown, so the slides are laid one below the other, with every reply.
SHOW_ALL = """() => {
    for (const slide of document.querySelectorAll('.slides > section')) {
        slide.hidden = false;
        slide.removeAttribute('aria-hidden');
    }
    document.head.appendChild(document.createElement('style')).textContent = `
        html, body, .reveal, .reveal .slides, .reveal .slides > section {
            display: block !important; position: static !important; height: auto !important;
            overflow: visible !important; opacity: 1 !important; transform: none !important }
        .reveal .potts-slide :is(.fragment, .reply) {
            visibility: visible !important; opacity: 1 !important; grid-area: auto !important }
        .backgrounds { display: none }`;
}"""


@cache
def inspected(page_of_deck):
    """Load a deck once. Return its faults, its lapses of style, and what axe-core says."""
    errors = []
    with driver.browser_page(1280, 720) as page:
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("requestfailed", lambda request: errors.append(request.url))
        deck.open_deck(page, page_of_deck)
        assert_links_arrive(page.locator(".slides"))
        found = [(number, fault) for number, faults in deck.walk(page) for fault in faults]
        page.evaluate(SHOW_ALL)
        barriers = axe.violations(page) if axe.SCRIPT.exists() else []
    lapses = [fault for fault in found if fault[1].startswith(deck.STYLE)]
    return errors + [fault for fault in found if fault not in lapses], lapses, barriers


@each_deck
def test_nothing_is_cut_off_any_slide_and_the_deck_meets_wcag(chromium, site, path):
    faults, _, barriers = inspected(site.deck(path))
    assert faults == []
    axe.require()
    assert barriers == []


@pytest.mark.style
@each_deck
def test_a_slide_has_a_title_of_one_line_and_a_large_figure(chromium, site, path):
    assert inspected(site.deck(path))[1] == []
