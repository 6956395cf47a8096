"""JupyterLab's Export to HTML, which by default sanitises the page."""

from typing import Any

import nh3
from jinja2 import pass_context
from nbconvert.filters import clean_html as nbconvert_clean_html

from potts_course.outputs import is_of_the_course

_ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {"*": {"class", "id", "style"}}
_SCHEMES = nh3.ALLOWED_URL_SCHEMES | {"data"}  # a picture that was pasted into an answer


@pass_context
def clean_html(context: Any, html: object) -> str:
    """Remove scripts from a course notebook's HTML, and keep its layout.

    It replaces nbconvert's filter of this name, which shows even headings, paragraphs and folds as
    raw tags. Other notebooks still get that one.
    """
    if not isinstance(html, str) or not is_of_the_course(context["nb"]):
        return str(nbconvert_clean_html(html))
    return nh3.clean(html, attributes=_ATTRIBUTES, url_schemes=_SCHEMES)
