"""Which notebooks a test depends on, so that `test -k 03` runs all that an edit to 03 can break."""

import re
from functools import cache

from potts_course.material import ROOT
from tests.notebooks import reading

# The quick tests of these folders read every notebook, deck or page.
COURSE_WIDE = tuple(
    f"tests/{folder}/" for folder in ("exercises", "notebooks", "promises", "publish", "teaching")
)
# What follows -k, and the name that the notebook's files share: "03" and "factored_attention".
NAMES = {path.stem[:2]: path.stem[3:] for path in reading.LESSONS}
NAMES |= {path.stem: path.stem for path in reading.LABS}


def named_in(text):
    return {
        key for key, name in NAMES.items() if re.search(rf"(?<![a-z_]){name}\b|{key}_{name}", text)
    }


@cache
def named_by_file(file):
    source = (ROOT / file).read_text(encoding="utf-8")
    by_number = {key for key in NAMES if f'"{key}"' in source}
    return named_in(source) | by_number | ({"00"} if "FIRST_LESSON" in source else set())


def notebooks_of(test_id, *, slow):
    """Return the notebooks that a test's id names, or else those that its file does."""
    file, _, test = test_id.partition("::")
    if not file.startswith("tests/"):  # a notebook, or the examples in a module's docstrings
        return named_in(file)
    if own := named_in(test.partition("[")[2]):
        return own
    return set(NAMES) if file.startswith(COURSE_WIDE) and not slow else named_by_file(file)
