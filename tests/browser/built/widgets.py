"""Working the recorded widgets of a page, as its reader would."""

import re

from playwright.sync_api import expect

from potts_course.exercises import missing_spin
from potts_course.material import ROOT
from potts_course.publish.recording import grid
from tests.browser.built.site import on_lesson
from tests.notebooks import reading


def work_each_widget(within, site, path):
    """Work one control of each widget, and see that it shows what was recorded for that."""
    ways = {"explorer": work_explorer, "scenes": work_graph, "drill": work_drill}
    for kind, work in ways.items():
        for box in within.locator(f".potts-{kind}").all():
            work(box, site)
    for form in within.locator(".potts-exercise").all():
        work_exercise(form, reading.read(ROOT / path))


def move(form, axis, index):
    control = form.locator(f"[name={axis.name}]")
    match control.first.get_attribute("type"):
        case "range":
            control.press("End" if index else "Home")
        case "checkbox":
            control.set_checked(bool(index))
        case _:
            for menu in form.locator(f".menu:has([name={axis.name}]) summary").all():
                menu.click()
            control.nth(index).click()


def work_explorer(form, site):
    address = form.get_attribute("data-recording")
    parts = next(m.recorded.parts for m in site.made if m.recorded.parts.get("data") == address)
    first, *others = parts["axes"]
    move(form, first, grid.far_end(first))
    key = ",".join(map(str, [grid.far_end(first), *(axis.start for axis in others)]))
    file, caption = site.data(address)[key]
    expect(form.locator("[role=status]")).to_contain_text(caption)
    expect(form.locator("image").last).to_have_attribute("href", re.compile(file or parts["image"]))


def work_exercise(form, notebook):
    """Paste in the last line of the exercise's own solution."""
    variable = form.locator("label code").text_content()
    (solution,) = (code for call, code in reading.exercises(notebook) if f"({variable})" in call)
    form.locator("input").fill(solution.splitlines()[-1])
    form.locator("input").press("Enter")
    expect(form.locator("[role=status]").first).to_contain_text("Correct.")


def work_graph(box, site):
    recording = site.data(box.get_attribute("data-recording"))
    start = recording["scenes"][recording["start"]]
    expect(box.locator(".question")).to_have_text(start["question"])
    free = [k for k, node in enumerate(start["nodes"]) if node["role"] not in ("x", "y")]
    box.locator(".node").nth(free[0]).click()
    observed = {k for k in free if (start["nodes"][k]["role"] == "given") != (k == free[0])}
    scene = recording["scenes"][",".join(map(str, sorted(observed)))]
    for part in ("question", "verdict", "information"):
        expect(box.locator(f".{part}")).to_have_text(scene[part])


def work_drill(box, site):
    verdict = box.locator(".potts-graph .verdict")
    expect(verdict).to_have_text("")
    right = box.locator(".round button[data-right]").first
    right.click()
    expect(verdict).to_have_text(f"X and Y are {right.locator('span').text_content()}.")
    expect(box.locator(".score")).to_have_text("1 of 1 right at the first try")
    box.locator(".next").click()
    expect(verdict).to_have_text("")


@on_lesson("01")
def test_a_page_replies_to_an_answer_as_the_notebook_does_and_loads_frames_when_needed(
    page, site, path
):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    site.visit(page, path)
    assert len({url for url in requests if "_recorded" in url}) == 2  # the bare frame, and one more

    check = missing_spin.five_neighbours.check
    typed = {"27/28": 27 / 28, " 27 / 28 ": 27 / 28, ".964": 0.964, "0.96": 0.96, "0.966": 0.966}
    typed |= {"26/27": 26 / 27, "−0.964": -0.964, "96.4": 96.4, "0.123": 0.123, "27": 27}
    typed |= {"27/(27+1)": 27 / 28, "27/28/2": 27 / 56, "1/(1 + exp(-3*ln(3)))": 27 / 28}
    replies = {text: check(value).message.replace("`", "") for text, value in typed.items()}
    replies |= dict.fromkeys(["", "0,964", "1/0", "<b>27</b>", "e^(6K)"], "Not read.")
    assert len(set(replies.values())) > 5
    shown = page.locator(".potts-exercise").first.evaluate(
        """(form, texts) => texts.map(text => {
            form.elements.answer.value = text;
            form.requestSubmit();
            return form.querySelector('.verdict').textContent;
        })""",
        list(replies),
    )
    for (text, reply), verdict in zip(replies.items(), shown, strict=True):
        assert reply in verdict, text
