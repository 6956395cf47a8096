"""WCAG 2.1 AA, as far as axe-core can tell. .ci/run installs it."""

import os

import pytest

from potts_course.material import ROOT

SCRIPT = ROOT / "node_modules" / "axe-core" / "axe.min.js"
BY_THEME = ["color-contrast", "link-in-text-block"]
BY_WIDTH = ["scrollable-region-focusable"]
RUN = """async rules => {
    // Most of a page's elements are the outlines of its formulas, which are hidden from readers.
    document.querySelectorAll('mjx-container > svg[aria-hidden] > *').forEach(g => g.remove());
    const levels = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'];
    const wanted = rules ?? axe.getRules(levels)
        .filter(rule => !rule.tags.includes('deprecated')).map(rule => rule.ruleId);
    const options = { runOnly: wanted, resultTypes: ['violations'], preload: false };
    const { violations } = await axe.run(options);
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html, any }) =>
        `${id}: ${html.slice(0, 160)} ${any[0]?.message ?? ''}`));
}"""


def require():
    """Skip a test, which has by now passed all else. With POTTS_REQUIRE_BROWSER, fail it."""
    if not SCRIPT.exists():
        stop = pytest.fail if os.environ.get("POTTS_REQUIRE_BROWSER") else pytest.skip
        stop("no axe-core found: run `npm install --prefix . --no-save axe-core`")


def violations(page, rules=None):
    """List what breaks these rules, or any rule. It empties the formulas' drawings."""
    require()
    if not page.evaluate("'axe' in window"):
        page.add_script_tag(url=SCRIPT.as_uri())
    return page.evaluate(RUN, rules)
