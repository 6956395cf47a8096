"""Every page: whole, veiled, legible in both themes, on a phone and on paper."""

import html
import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from potts_course.masters import secret_lines
from potts_course.material import ROOT
from tests.browser import axe, driver
from tests.browser.built.site import NOTEBOOKS, PAGES, on_lesson
from tests.browser.built.widgets import work_each_widget
from tests.notebooks import reading

CONTRAST = Path(__file__).with_name("contrast.js").read_text(encoding="utf-8")
A4_TEXT = 680  # the width within the margins, in CSS pixels
SHOWN_BELOW = """box => [...document.querySelectorAll('article :is(p, pre, h2, h3, img, svg, td)')]
    .filter(part => box.compareDocumentPosition(part) === Node.DOCUMENT_POSITION_FOLLOWING)
    .filter(part => part.checkVisibility({ visibilityProperty: true })).length"""
CHOOSE = """(box, option) => {
    box.querySelectorAll('button')[option].click();
    return box.querySelector('[role=status]').innerText;
}"""
CUT_OFF = """article => [...article.querySelectorAll(
        'pre, mjx-container > svg, table, img, .potts-widget')]
    .filter(part => part.getBoundingClientRect().right > innerWidth + 1
        || part.matches('pre') && part.scrollWidth > part.clientWidth + 1)
    .map(part => part.closest('.math, pre, table, div').textContent.slice(0, 60))"""
UNMARKED_CUTS = """async article => {
    for (const _ of 'abc') await new Promise(requestAnimationFrame);
    return [...article.querySelectorAll('*:not(svg *, pre *, mjx-container *, input)')]
        .filter(part => part.scrollWidth > part.clientWidth + 1 && part.clientWidth > 1)
        .filter(part => getComputedStyle(part).overflowX !== 'visible' && !part.matches('.cut'))
        .map(part => `${part.localName}.${part.className}: ${part.textContent.slice(0, 60)}`);
}"""
CRAMPED = """article => [...article.querySelectorAll('.wordy td:not(:empty), .potts-graph li')]
    .filter(part => part.offsetWidth < 280 || parseFloat(getComputedStyle(part).fontSize) < 14)
    .map(part => part.textContent)"""


@pytest.fixture(scope="module")
def tab(chromium):
    """One tab serves every page, since it then compiles MathJax and axe-core only once."""
    failures = []
    with driver.browser_page() as page:
        page.on("requestfailed", lambda request: failures.append(request.url))
        page.on("pageerror", lambda error: failures.append(str(error)))
        yield page, failures


@pytest.mark.parametrize("path", PAGES, ids=reading.name)
def test_a_page_is_whole_accessible_and_works_without_the_network(tab, site, path):
    """Loading a page is most of the cost, so one visit serves every check."""
    page, failures = tab
    failures.clear()
    page.set_viewport_size({"width": 1280, "height": 900})
    page.emulate_media(media="screen")
    site.visit(page, path)
    page.add_style_tag(
        content="* { transition: none !important; scroll-behavior: auto !important }"
    )
    article = page.locator("article.bd-article")
    answer_each_prediction(article, site, path)
    work_each_widget(article, site, path)
    article.locator("details:not(.menu)").evaluate_all(
        "folds => folds.forEach(fold => fold.open = true)"
    )
    assert_all_is_rendered(article)
    assert_links_arrive(article)
    page.set_viewport_size({"width": A4_TEXT, "height": 700})
    page.emulate_media(media="print")
    assert article.evaluate(CUT_OFF) == [], "cut off on paper"
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 375, "height": 700})
    assert article.evaluate(UNMARKED_CUTS) == [], "cut off on a phone, and looks whole"
    assert article.evaluate(CRAMPED) == [], "cramped on a phone"
    assert page.evaluate("document.documentElement.scrollWidth") <= 375, "too wide for a phone"
    assert failures == []
    assert_accessible(page)


def assert_accessible(page):
    """Start from a phone's width. A rule is run again only where its result can change."""
    assert axe.violations(page, axe.BY_WIDTH) == [], "on a phone"
    page.set_viewport_size({"width": 1280, "height": 900})
    for theme, rules in [("light", None), ("dark", axe.BY_THEME)]:
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        assert axe.violations(page, rules) == [], theme
        assert page.locator("article.bd-article").evaluate(CONTRAST) == [], theme


def answer_each_prediction(article, site, path):
    widgets = site.recordings[path].widgets.values() if path in NOTEBOOKS else []
    asked = [site.live(widget).prediction for widget in widgets if widget.kind == "prediction"]
    boxes = article.locator(".potts-prediction.veils").all()
    for turn, (box, prediction) in enumerate(zip(boxes, asked, strict=True)):
        assert box.evaluate(SHOWN_BELOW) == 0, prediction.question
        option, reply = list(prediction.replies.items())[turn % len(prediction.replies)]
        verdict, _, text = box.evaluate(CHOOSE, turn % len(prediction.replies)).partition(". ")
        assert text.split() == reply.replace("`", "").split()
        assert verdict.endswith("correct") == (option == prediction.answer)
    assert article.locator(".veiled").count() == 0


def assert_all_is_rendered(article):
    assert article.locator(".math mjx-container").count() == article.locator(".math").count()
    assert article.locator("[data-mjx-error], [data-mml-node=mtext][fill=red]").count() == 0
    prose = article.evaluate("""node => {
        const copy = node.cloneNode(true);
        copy.querySelectorAll('pre, code').forEach(code => code.remove());
        return copy.textContent;
    }""")
    assert not re.search(r".{0,40}(\$|\\[a-z(\[]|\*\*)", prose), "some source was left unrendered"
    assert not re.search(
        r"^tutor\.\w+\.ask\(\)", "".join(article.locator(".cell").all_inner_texts()), re.M
    )
    texts = article.locator(".cell_output img").evaluate_all("all => all.map(image => image.alt)")
    assert len(set(texts)) == len(texts) and all(len(text) > 30 for text in texts)
    assert article.locator("img").evaluate_all("all => all.every(i => i.naturalWidth && i.alt)")


def assert_links_arrive(article):
    for link in set(article.locator("a[href]").evaluate_all("all => all.map(link => link.href)")):
        if (address := urlsplit(link)).scheme == "file":
            target = Path(url2pathname(address.path)).read_bytes()
            if address.fragment.startswith("/"):  # a slide, counted from 0
                assert not target or int(address.fragment[1:]) < target.count(b"<section"), link
            elif address.fragment:
                assert f'id="{address.fragment}"'.encode() in target, link


@on_lesson("00")
def test_the_front_page_has_one_live_figure_from_above_every_prediction(site, path):
    front = (site.folder / "index.html").read_text(encoding="utf-8")
    (address,) = re.findall(r'data-recording="(.*?)"', front)
    first = next(iter(site.recordings[path].widgets.values()))
    assert first.parts["data"] == address


@pytest.fixture(scope="module")
def published(site):
    """Return all the text of the site, that which its search looks through included."""
    files = [f for f in site.folder.rglob("*") if f.suffix in (".html", ".ipynb", ".md", ".txt")]
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    searched = [page["text"] for page in site.data("_course/texts.js")]
    return "\n".join([html.unescape(re.sub(r"<[^>]*>", "", text)), *searched])


@pytest.mark.parametrize("path", [p.relative_to(ROOT) for p in reading.LABS], ids=reading.name)
def test_no_lab_solution_is_published(published, path):
    code = reading.sources(reading.read(ROOT / path), "code")
    assert code[0].splitlines()[0] in published  # so a line of a solution could be found too
    found = [line for line in secret_lines(reading.master_of(ROOT / path)) if line in published]
    # docs/labs.md shows authors the markers, and how a hidden test begins.
    assert [line for line in found if not re.match("### |=== |from utils", line)] == []


def test_nothing_is_published_that_only_the_solutions_of_the_problems_say(site, published):
    def sentences(paths):
        text = " ".join(" ".join(p.read_text(encoding="utf-8").split()) for p in paths)
        return set(re.findall(r"[A-Z][a-z ,]{50,}", text))

    public = sentences(ROOT.glob("course/problems/*.md"))
    secret = sentences(ROOT.glob("labs/solutions/problems/*.md")) - public
    text = " ".join(published.split())
    assert secret and [sentence for sentence in secret if sentence in text] == []
    assert list(site.folder.rglob("*solutions*")) == []
