"""The tests that share one build of the site. test_site.py collects them."""

import pytest

pytest.register_assert_rewrite(
    *(
        f"{__name__}.{name}"
        for name in ("decks", "pages", "reader", "recordings", "search", "widgets")
    )
)
