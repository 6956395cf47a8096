"""What a lecturer needs of any deck, tried on two made-up ones that no author edits."""

import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from potts_course.publish import live, staging, web
from tests.browser import deck, driver
from tests.browser.pdf import pdf_text

pytestmark = pytest.mark.slow

IMPORTS = """from potts_course.exercises import missing_spin as tutor
from potts_course.teaching import explorer, graph, prediction, style"""
CELLS = {
    "A vote": "prediction.Prediction('Heads?', {'1/3': 'No.', '1/2': 'Yes.'}, '1/2').ask()",
    "A figure": """explorer.Explorer(lambda: style.panels("A line"), lambda axes, **v: str(v), {
    "slope": explorer.slider("slope", 0, 1, 1, step=1),
    "end": explorer.buttons("end", ["up", "down"], "up"),
    "dotted": explorer.switch("dotted")})""",
    "A graph": "graph.TypedGraph('a -> s -> b', example='u -> s <- v')",
    "On paper": "tutor.five_neighbours.check(0)",
}
SLIDES = [
    f"## {title}\n```{{code-cell}}\n:tags: [remove-input]\n{code}\n```\n"
    for title, code in CELLS.items()
]
SLIDES += ["## A pause\nNow\n\n. . .\n\nLater\n"] * 9
FIRST = "".join(
    f"{slide}```{{notes}} 2\nSay $x^{k}$, note {k + 1}.\n```\n"
    for k, slide in enumerate(["# The first deck\n", *SLIDES])
)
SECOND = "# The second deck\n## Its middle\n```{notes} 1\nThe middle's note.\n```\n## Its end\n"
VOTE, FIGURE, GRAPH, PAPER = range(1, 5)
PLACE = "[Reveal.getIndices().h, Reveal.getIndices().f ?? -1]"


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    (root / "course/lectures").mkdir(parents=True)
    web.copy_assets(root / "site")
    decks = {"01_first": FIRST, "02_second": SECOND}
    for name, text in decks.items():
        (root / f"course/lectures/{name}.md").write_text(text, encoding="utf-8")
        nbformat.write(new_notebook(cells=[new_code_cell(IMPORTS)]), root / f"course/{name}.ipynb")
    for name in decks:
        live.record(root, Path(f"course/{name}.ipynb"), root / "site", coarse=False)
    return root / "site/lectures/01_first.html"


@pytest.fixture
def screen(chromium, first):
    with driver.browser_page(1280, 720) as page:
        deck.open_deck(page, first)
        yield page


def go_to(page, index):
    page.evaluate("index => Reveal.slide(index, 0, -1)", index)
    return page.locator("section.present")


def speaker_view(page):
    """Open it, and return its window, its notes, and its current and upcoming slides."""
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    window = opened.value
    notes = window.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("Minute", timeout=driver.PATIENCE)
    frames = (window.frame_locator(f"#{name}-slide iframe") for name in ("current", "upcoming"))
    return window, notes, *(frame.locator("section.present") for frame in frames)


def test_a_clicker_pages_on_after_each_kind_of_control(screen):
    uses = [
        (FIGURE, "[type=range]", lambda control: control.press("ArrowLeft")),
        (FIGURE, "[type=radio]", lambda control: control.click()),
        (FIGURE, "[type=checkbox]", lambda control: control.click()),
        (GRAPH, ".menu summary", lambda control: control.press("Enter")),
        (PAPER, "[type=text]", lambda control: control.fill("0.5")),
        (VOTE, ".options button", lambda control: control.press("Enter")),
        (GRAPH, ".node[tabindex]", lambda control: control.press("Enter")),
    ]
    for index, selector, use in uses:
        # Nothing ever keeps Page Down. After the mouse, a control gives up the arrows too.
        ways = [(use, "PageDown"), (use, "PageUp")]
        if selector != "[type=text]":
            ways.append((lambda control: control.click(), "ArrowRight"))
        for way, key in ways:
            way(go_to(screen, index).locator(selector).first)
            if key == "ArrowRight":
                screen.wait_for_function("document.activeElement === document.body")
            assert screen.evaluate(PLACE) == [index, -1], selector
            assert screen.locator(".menu[open]").count() == ("menu" in selector)
            screen.keyboard.press(key)
            after = screen.evaluate(PLACE)
            assert after < [index, -1] if key == "PageUp" else after > [index, -1], (selector, key)


def test_only_a_press_on_its_own_slide_shows_the_answer_to_a_vote(screen):
    slide = screen.locator("section").nth(VOTE)
    answer, right = slide.get_by_text("B: correct."), slide.locator("button[data-right]")
    unmarked = right.evaluate("button => getComputedStyle(button).backgroundColor")
    for key in ("End", "o"):
        screen.keyboard.press(key)
    expect(right).to_be_visible()
    expect(right).to_have_css("background-color", unmarked)
    expect(answer).to_be_hidden()
    slide.click()
    expect(screen.locator("section.present .number")).to_have_text("2 / 14")
    assert not screen.evaluate("Reveal.isOverview()") and not answer.is_visible()
    go_to(screen, VOTE + 1)
    screen.keyboard.press("PageUp")
    assert screen.evaluate(PLACE) == [VOTE, -1] and not answer.is_visible()

    slide.get_by_role("button", name="1/3").click()
    expect(slide.get_by_text("A: not so.")).to_be_visible()
    screen.keyboard.press("PageDown")
    expect(answer).to_be_visible()
    expect(slide.get_by_text("A: not so.")).to_be_hidden()
    for key in ("PageDown", "PageUp"):
        screen.keyboard.press(key)
    expect(answer).to_be_visible()


def test_a_deck_fills_any_screen_shows_all_in_its_overview_and_keeps_its_slide(screen):
    for width, height in [(1024, 768), (1920, 1080), (1280, 720)]:
        screen.set_viewport_size({"width": width, "height": height})
        screen.evaluate("Reveal.layout()")
        sheet = screen.locator("section.present .potts-slide")
        expect(sheet).to_be_in_viewport(ratio=0.99)
        assert sheet.bounding_box()["width"] > 0.98 * width
        screen.keyboard.press("o")
        for slide in screen.locator(".slides > section").all():
            expect(slide).to_be_in_viewport(ratio=0.99)
        screen.keyboard.press("o")
    for key in ("o", "ArrowDown", "PageDown", "Enter"):
        screen.keyboard.press(key)
    assert screen.evaluate("[Reveal.getIndices().h, Reveal.isOverview()]") == [5, False]
    for key in ("b", "."):  # a clicker's button for a blank screen sends one of these
        screen.keyboard.press(key)
        expect(screen.locator(".pause-overlay")).to_be_visible()
        screen.keyboard.press(key)
        expect(screen.locator(".pause-overlay")).to_be_hidden()

    expect(screen).to_have_url(re.compile("#/5$"))
    screen.route("**/mathjax.js", lambda _: None)  # which never comes
    screen.reload(wait_until="domcontentloaded")
    expect(screen.locator("section.present .number")).to_have_text("6 / 14")
    screen.unroute_all(behavior="ignoreErrors")


def test_each_window_follows_the_others_controls_and_the_speakers_survives_a_reload(screen):
    room = go_to(screen, FIGURE)
    expect(room.get_by_text("note 3")).to_be_hidden()
    room.get_by_role("checkbox").check()
    window, notes, now, _ = speaker_view(screen)
    expect(notes).to_contain_text(re.compile("Minute 4 to 6 of 28.*note 3", re.S))
    assert notes.locator("mjx-container svg").count() > 0 == notes.locator("math").count()
    expect(now.get_by_role("status")).to_contain_text("'dotted': True")
    now.get_by_role("radio", name="down").check()
    expect(room.get_by_role("status")).to_contain_text("'end': 'down'")
    window.keyboard.press("PageDown")
    expect(room.locator(".number")).to_have_text("4 / 14")
    room.locator("summary").click()
    room.get_by_role("radio", name="u -> s <- v").click()
    room.locator(".node[aria-label^=s]").press("Enter")
    observed = "X = {u}, Y = {v}. Observed: s."
    expect(now.locator(".question")).to_have_text(observed)

    window.reload()
    expect(notes).to_contain_text("note 4", timeout=driver.PATIENCE)
    expect(now.locator(".question")).to_have_text(observed)
    expect(room.locator(".question")).to_have_text(observed)
    expect(window.locator(".timer .seconds-value")).not_to_have_text(":00")


@pytest.mark.parametrize("clicked", ["by the speaker", "in the room"])
def test_the_speaker_view_follows_the_room_to_the_next_deck(screen, clicked):
    screen.keyboard.press("End")
    window, notes, now, following = speaker_view(screen)
    room = screen.locator("section.present")
    (room if clicked == "in the room" else now).get_by_role("link", name="Next deck").click()
    for shown in (room, now):
        expect(shown).to_contain_text("The second deck", timeout=driver.PATIENCE)
    expect(following).to_contain_text("Its middle", timeout=driver.PATIENCE)
    if clicked == "in the room":
        window.reload()
        expect(following).to_contain_text("Its middle", timeout=driver.PATIENCE)
    window.keyboard.press("PageDown")
    expect(room.locator(".number")).to_have_text("2 / 3")
    expect(notes).to_contain_text("The middle’s note.")


@pytest.mark.parametrize("pressed", ["by the speaker", "in the room"])
def test_a_clicker_leaves_a_deck_where_the_plan_does_but_not_in_a_hurry(chromium, first, pressed):
    plan = staging._adapt_page("[First](../course/lectures/01_first.md), slides 2 to 3", {})
    with driver.browser_page(1280, 720) as screen:
        deck.open_deck(screen, first, re.search(r'\.html(.*?)"', plan)[1])
        room = screen.locator("section.present")
        expect(room.locator(".number")).to_have_text("2 / 14")
        keys, seen = screen.keyboard, screen.main_frame
        if pressed == "by the speaker":
            window, notes, _, _ = speaker_view(screen)
            keys = window.keyboard
            seen = window.wait_for_selector("#current-slide iframe").content_frame()
        seen.evaluate("for (let k = 0; k < 100; k++) Reveal.triggerKey(34)")  # Page Down
        expect(seen.locator("a.lit")).to_be_visible()
        screen.wait_for_timeout(1000)
        expect(room.locator(".number")).to_have_text("3 / 14")
        if pressed == "by the speaker":
            # The speaker's copy trails the room for a moment, as slides are echoed back to it.
            expect(notes).to_contain_text("note 3", timeout=driver.PATIENCE)
        keys.press("PageDown")
        expect(room).to_contain_text("The second deck", timeout=driver.PATIENCE)
        screen.go_back()
        expect(room.locator(".number")).to_have_text("3 / 14", timeout=driver.PATIENCE)


def test_back_finds_the_slide_that_was_left_at_once(screen):
    screen.get_by_role("link", name="Next deck", include_hidden=True).evaluate(
        "link => { Reveal.slide(1); Reveal.slide(Reveal.getTotalSlides() - 1); link.click(); }"
    )
    room = screen.locator("section.present")
    expect(room).to_contain_text("The second deck", timeout=driver.PATIENCE)
    screen.go_back()
    expect(room.locator(".number")).to_have_text("14 / 14", timeout=driver.PATIENCE)


def test_the_pdf_has_a_page_for_each_press_and_asks_before_it_answers(screen, tmp_path):
    screen.add_init_script("window.print = () => (window.printed = true)")
    screen.get_by_role("link", name="Save as PDF").click()
    screen.wait_for_function("window.printed", timeout=60_000)
    sheets = pdf_text(screen, tmp_path / "deck.pdf", prefer_css_page_size=True)
    assert len(sheets) == 14 + 9 + 1  # the slides, their pauses and the vote's answer
    asked, answered = (sheet for sheet in sheets if "Heads?" in sheet)
    assert "1/2" in asked and "correct." not in asked and "correct." in answered


def test_an_answer_is_read_as_python_reads_it(screen):
    same = [
        "27/(27+1)",
        "-2**2",
        "2**-1",
        "2**3**2",
        "8/4/2",
        "5 - 3 - 3.5 + 4",
        "-3 * 6 / 2",
        "1e-3",
    ]
    read = {text: [eval(text)] for text in same}
    read |= {"x = np.log(1)  # none": [0], "2^3 × −1": [-8], "sqrt(4) + ln(e)": [3]}
    read |= {"25%": [0.25], "1 ÷ (1 − 3²)": [-1 / 8], "F T": [0, 1]}
    read |= {text: [0, 1] for text in ["(False, True)", "false true", "np.array([0, 1,])"]}
    read |= {"0,5": [0, 5], "2(3)": [2, 3], "": []}
    read |= {text: [None] for text in ["(1", "1 +", "K", "constructor", "(1, 2) * 2", ")", "exp"]}
    found = "texts => JSON.parse(JSON.stringify(texts.map(pottsNumbers)))"  # NaN becomes None
    assert dict(zip(read, screen.evaluate(found, list(read)), strict=True)) == read


def test_the_walk_finds_what_is_cut_only_after_a_control_has_moved(screen):
    assert [faults for _, faults in deck.walk(screen) if faults] == []
    screen.add_style_tag(content=".potts-graph ul:has(.blocked) { height: 9px }")
    screen.evaluate("""async () => {
        const frames = await pottsLoad(document.querySelector('.potts-explorer').dataset.recording);
        frames['0,1,1'][1] = 'long '.repeat(600);
    }""")
    assert [number - 1 for number, faults in deck.walk(screen) if faults] == [FIGURE, GRAPH]
