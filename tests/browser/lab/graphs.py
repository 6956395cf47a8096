"""The graphs of lesson 08 in real JupyterLab, on a small screen."""

from playwright.sync_api import expect

from tests.browser import driver
from tests.notebooks import reading

PIXELS_HIGH = "all => all.map(t => parseFloat(getComputedStyle(t).fontSize) * t.getScreenCTM().a)"
INSIDE_ITS_DISC = """all => all.map(
    t => t.getBBox().width < t.parentNode.querySelector('.disc').getBBox().width)"""
THEME = "theme => jupyterapp.commands.execute('apputils:change-theme', {theme})"


def node(graph, name):
    return graph.locator(f'.node[aria-label^="{name},"]')


def colour(locator, name):
    return locator.evaluate("(element, name) => getComputedStyle(element)[name]", name)


def test_graphs_answer_to_mouse_and_keyboard(desk):
    page, lesson = desk.page, "course/08_d_separation.ipynb"
    desk.write(
        lesson, *(c for c in reading.read(desk.work / lesson).cells if c.cell_type == "code")
    )
    page.set_viewport_size({"width": 1280, "height": 720})
    desk.open(lesson)
    driver.run_all(page)
    graphs = page.locator(".potts-graph")
    expect(graphs).to_have_count(7)
    chain, collider, typed = graphs.nth(0), graphs.nth(2), graphs.nth(5)

    # A click observes: the node is shaded, the path closes and the information goes.
    expect(chain.locator(".edge.active")).to_have_count(2)
    unshaded = colour(node(chain, "s").locator(".disc"), "fill")
    node(chain, "s").click()
    expect(chain.locator(".verdict")).to_have_text("X and Y are d-separated.")
    expect(chain).to_contain_text("= 0 nats")
    expect(chain).to_contain_text("a → s → b is blocked: the chain node s is observed.")
    expect(chain.locator(".edge.active")).to_have_count(0)
    assert colour(node(chain, "s").locator(".disc"), "fill") != unshaded

    # The keyboard does the same, and the focus survives each redraw.
    node(collider, "a").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(collider).to_contain_text("= 0.1308 nats")
    expect(node(collider, "s")).to_be_focused()
    page.keyboard.press("Space")
    expect(collider.locator(".verdict")).to_have_text("X and Y are d-separated.")
    for key in ("Tab", "Tab", "Tab", "Enter", *["Shift+Tab"] * 3, "Enter"):
        page.keyboard.press(key)
    expect(collider.locator(".question")).to_contain_text("X = {a, s}")

    # A typed name stays text, and a bad graph is reported in the widget.
    field, draw = page.get_by_label("your graph"), page.get_by_role("button", name="Draw")
    field.fill('"<i>x</i>" → b\nb → c')
    draw.click()
    expect(typed.locator(".node > text")).to_have_text(["<i>x</i>", "b", "c"])
    expect(typed.locator("li")).to_contain_text("<i>x</i> → b → c is active")
    expect(typed.locator("i")).to_have_count(0)
    field.fill("a -> b -> a")
    draw.click()
    expect(typed.get_by_role("alert")).to_contain_text("directed cycle: a → b → a")

    # Many long names keep their size, and each label stays inside its disc.
    field.fill(" -> ".join(f"measurement_of_the_patient_{k}" for k in range(12)))
    draw.click()
    expect(typed.locator(".node")).to_have_count(12)
    assert min(typed.locator(".node > text").evaluate_all(PIXELS_HIGH)) >= 12
    assert all(typed.locator(".node > text").evaluate_all(INSIDE_ITS_DISC))

    # The drill explains only after an answer, and even then fits the screen.
    drill = page.locator(".potts-drill")
    expect(drill.locator("li")).to_have_count(0)
    drill.get_by_label("d-separated", exact=True).check()
    drill.get_by_role("button", name="Commit").click()
    expect(drill).to_contain_text("of 1 right at the first try")
    expect(drill.locator("li").first).to_contain_text("collider")
    assert drill.bounding_box()["height"] < 620
    drill.get_by_role("button", name="Next question").click()
    expect(drill.locator("li")).to_have_count(0)

    # Ink and paper follow the theme.
    light = colour(chain, "color"), colour(chain, "backgroundColor")
    page.evaluate(THEME, "JupyterLab Dark")
    expect(chain).not_to_have_css("color", light[0])
    expect(chain).not_to_have_css("background-color", light[1])
    page.evaluate(THEME, "JupyterLab Light")
    expect(chain).to_have_css("color", light[0])
