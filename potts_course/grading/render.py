"""Turning what people wrote into HTML that is safe to open: no script, and nothing fetched."""

import re
from collections.abc import Mapping
from html import unescape
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import mistune
import nh3
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from latex2mathml.converter import convert
from markupsafe import Markup, escape

from potts_course.teaching.card import text_to_html

from .notebook import Picture

_Pictures = Mapping[str, Picture]
_MATHML = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle"),
    *("mpadded", "mphantom", "menclose", "msub", "msup", "msubsup", "munder", "mover"),
    *("munderover", "mtable", "mtr", "mtd"),
}
_LAYOUT = {"display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "accent", "width"}
_TAGS = (nh3.ALLOWED_TAGS | _MATHML) - {"a"}
_ATTRIBUTES = dict.fromkeys(_MATHML, _LAYOUT)
_ATTRIBUTES |= {"img": {"src", "alt"}, "ol": {"start"}, "math": {"alttext", "display"}}
_FORMULA = (
    r"\$\$(?P<shown>[^$]+?)\$\$|\$(?P<inline>[^$\n]+?(?:\n[^$\n]+?)?)\$(?!\d)"
    r"|(?P<whole>\\begin\{(?P<kind>[a-z]+\*?)\}[\s\S]+?\\end\{(?P=kind)\})"
)


class _Renderer(mistune.HTMLRenderer):
    """HTML that was typed is shown as typed. A picture is shown only if it was handed in."""

    def __init__(self, pictures: _Pictures) -> None:
        super().__init__(escape=True)
        self.pictures, self.shown = pictures, set[str]()

    def image(self, text: str, url: str, title: str | None = None) -> str:
        name = unquote(url).removeprefix("attachment:").removeprefix("./")
        if picture := self.pictures.get(name):
            self.shown.add(name)
            url = picture
        if not re.match(r"data:image/(png|jpeg|gif|webp);base64,", url):
            return f"<em>[A picture that was not handed in: {escape(name[:200])}]</em>"
        return f'<img src="{escape(url)}" alt="{escape(Markup(text).striptags())}">'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return f"{text} ({escape(url)})"

    def heading(self, text: str, level: int, **_: Any) -> str:
        return f"<p><strong>{text}</strong></p>"  # so that it cannot pass for one of the page's

    def formula(self, latex: str, display: str) -> str:
        try:
            # The converter copies < and > from \text{...} as they are.
            latex = re.sub(r"\\(begin|end)\{equation\*?\}", "", latex.replace("<", "< "))
            mathml = str(convert(re.sub(r"\{align(ed)?\}", "{align*}", latex), display=display))
            return mathml.replace("<math", f'<math alttext="{escape(latex)}"', 1)
        except Exception:  # the converter has many errors, with no common base
            return f"<code>{escape(latex)}</code>"


def markdown(text: str, pasted: _Pictures | None = None, beside: _Pictures | None = None) -> Markup:
    """Render Markdown with formulas, the pictures `pasted` into it, and any that it names."""
    renderer = _Renderer({**(beside or {}), **(pasted or {})})
    parser = mistune.create_markdown(renderer=renderer, plugins=["table", "strikethrough"])
    parser.inline.register("formula", _FORMULA, _parse_formula, before="link")
    html = str(parser(text))
    html += "".join(renderer.image("", name) for name in pasted or {} if name not in renderer.shown)
    return Markup(nh3.clean(html, tags=_TAGS, attributes=_ATTRIBUTES, url_schemes={"data"}))


def with_latex(html: str) -> str:
    """Put back the source of each formula, for Jupyter, which strips MathML and typesets LaTeX."""
    formula = r'(?s)<math alttext="([^"]*)".*?</math>'
    return re.sub(formula, lambda match: rf"\({escape(unescape(match[1]))}\)", html)


def _parse_formula(_parser: Any, match: re.Match[str], state: Any) -> int:
    display = "inline" if match["inline"] else "block"
    latex = match["shown"] or match["inline"] or match["whole"]
    state.append_token({"type": "formula", "raw": latex, "attrs": {"display": display}})
    return match.end()


PAGES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("pages"), encoding="utf-8"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
)
PAGES.filters |= {
    "number": "{:g}".format,
    "markdown": markdown,
    "with_code": lambda text: Markup(text_to_html(text)),
}
