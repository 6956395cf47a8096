"""Working the recorded widgets of a page, as its reader would."""

import json
from pathlib import Path

from playwright.sync_api import expect

from potts_course.exercises import missing_spin


def work_each_widget(within, site):
    """Work one control of each widget, and see that it shows what was recorded for that."""
    for kind, work in WAYS.items():
        for box in within.locator(f".potts-{kind}").all():
            work(box, site)


def move(form, axis, index):
    control = form.locator(f"[name={axis.name}]")
    match control.first.get_attribute("type"):
        case "range":
            control.press("End" if index else "Home")
        case "checkbox":
            control.set_checked(bool(index))
        case "radio":
            control.nth(index).check()
        case _:
            control.select_option(index=index)


def work_explorer(form, site):
    address = form.get_attribute("data-recording")
    parts = next(m.recorded.parts for m in site.made if m.recorded.parts.get("data") == address)
    first, *others = parts["axes"]
    move(form, first, 1 - first.start)
    key = ",".join(map(str, [1 - first.start, *(axis.start for axis in others)]))
    file, caption = site.data(address)[key]
    expect(form.get_by_role("status")).to_contain_text(caption)
    assert form.locator("image").last.get_attribute("href").endswith(file or parts["image"])


def work_exercise(form, site):
    ranges, _ = json.loads(form.get_attribute("data-table"))["replies"][0]
    form.get_by_role("textbox").fill(", ".join(str(sum(spans[0]) / 2) for spans in ranges))
    form.get_by_role("textbox").press("Enter")
    expect(form.get_by_role("status").first).to_contain_text("Correct.")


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
    box.get_by_role("button", name="Next question").click()
    expect(verdict).to_have_text("")


WAYS = {
    "explorer": work_explorer,
    "exercise": work_exercise,
    "scenes": work_graph,
    "drill": work_drill,
}


def test_a_page_replies_to_a_number_as_the_notebook_does_and_loads_frames_when_needed(page, site):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    site.visit(page, Path("course/01_missing_spin"))
    page.get_by_role("button", name="Show the whole page").click()
    assert len({url for url in requests if "_recorded" in url}) == 2  # the bare frame, and one more

    form = page.locator(".potts-exercise")
    check = missing_spin.five_neighbours.check
    typed = {"27/28": 27 / 28, " 27 / 28 ": 27 / 28, ".964": 0.964, "0.96": 0.96, "0.966": 0.966}
    typed |= {"26/27": 26 / 27, "−0.964": -0.964, "96.4": 96.4, "0.123": 0.123, "27": 27}
    replies = {text: check(value).message.replace("`", "") for text, value in typed.items()}
    replies |= dict.fromkeys(["", "0,964", "1/0", "<b>27</b>", "27/28/2"], "Not read.")
    assert len(set(replies.values())) > 5
    for text, reply in replies.items():
        form.get_by_role("textbox").fill(text)
        form.get_by_role("textbox").press("Enter")
        assert reply in form.locator(".verdict").inner_text(), text
