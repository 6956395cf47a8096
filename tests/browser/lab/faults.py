"""A part of the extension that fails says so, and takes no other part with it."""

from playwright.sync_api import expect

from potts_course.material import FIRST_LESSON

# Its kernel is ready only once the view has gone. JupyterLab 4.6 then still lists the dead cells.
CLOSE_AT_ONCE = """async (path) => {
    const slow = jupyterapp.docRegistry.addWidgetExtension("Notebook", { createNew(panel) {
        const value = new Promise((resolve) => panel.disposed.connect(() => setTimeout(resolve)));
        Object.defineProperty(panel.sessionContext, "ready", {value});
    }});
    const kernelPreference = {shouldStart: false, canStart: false};
    const panel = await jupyterapp.commands.execute("docmanager:open", {path, kernelPreference});
    slow.dispose();
    while (!panel.node.querySelector(".potts-veil")) await new Promise(requestAnimationFrame);
    panel.dispose();
    await panel.sessionContext.ready;
    await new Promise((resolve) => setTimeout(resolve, 100));
}"""


def test_closing_a_notebook_before_its_kernel_has_started_is_no_fault(desk):
    desk.cut(FIRST_LESSON, r"import start_here|\.ask\(")
    desk.open(FIRST_LESSON, kernel=False)
    desk.close()
    desk.page.evaluate(CLOSE_AT_ONCE, FIRST_LESSON.as_posix())
    assert desk.page.locator(".potts-faults p").all_inner_texts() == []


def test_parts_fail_one_by_one_and_each_says_so(desk):
    page, faults = desk.page, desk.page.locator(".potts-faults p")
    desk.cut(FIRST_LESSON, r"import start_here|\.ask\(|Exercise 1")
    page.goto("about:blank")
    page.route("**/potts-course/contents.js", lambda route: route.fulfill(status=404), times=1)
    try:
        desk.open(FIRST_LESSON, kernel=False)
        expect(faults).to_have_count(1)  # a file that did not load
        desk.close()
        page.evaluate("delete Element.prototype.getClientRects")
        desk.open(FIRST_LESSON, kernel=False)
        expect(page.get_by_role("heading", name="Exercise 1")).to_be_hidden()
        page.locator(".jp-Cell", has=page.locator(".potts-veil")).press("Tab")  # an API is missing
        expect(faults).to_contain_text(["table of contents", "use the mouse"])
        expect(faults.last).to_contain_text("getClientRects")
        expect(faults.last).to_be_in_viewport()

        page.get_by_role("button", name="Skip this prediction").dispatch_event("click")
        expect(page.get_by_role("heading", name="Exercise 1")).to_be_visible()
        faults.first.get_by_role("button", name="Close").dispatch_event("click")
        expect(faults).to_have_count(1)
    finally:
        page.goto("about:blank")
        desk.clear()
