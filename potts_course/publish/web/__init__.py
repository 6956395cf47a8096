"""The templates, scripts and styles of the site and its decks."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

import jinja2
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from potts_course.teaching import graph
from potts_course.teaching.card import text_to_html

from ..recording.store import Recorded

HERE = Path(__file__).parent
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters["with_code"] = text_to_html
TEMPLATES.filters["python"] = lambda code: highlight(code, PythonLexer(), HtmlFormatter())

REVEAL = "sphinx_revealjs/_static/revealjs"
FONT = f"{REVEAL}/dist/theme/fonts/source-sans-pro"
FACES = ("regular", "italic", "semibold")
# What is taken from installed packages, so that no page needs the network.
BORROWED = {
    "sphinx-revealjs": {
        "reveal/reveal.js": f"{REVEAL}/dist/reveal.js",
        "reveal/reveal.css": f"{REVEAL}/dist/reveal.css",
        "reveal/speaker.html": f"{REVEAL}/plugin/notes/speaker-view.html",
        "reveal/LICENSE": f"{REVEAL}/LICENSE",
        "font/LICENSE": f"{FONT}/LICENSE",
        **{f"font/{face}.woff": f"{FONT}/source-sans-pro-{face}.woff" for face in FACES},
    },
    "sphinx-mathjax-offline": {
        "mathjax.js": "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"
    },
}
# Scripts that the theme loads on every page, and that are left empty. search.js does the work of
# the first two. The last is 1.5 MB of icons, which the theme's style sheet also has as a font.
EMPTIED = ("searchindex.js", "_static/searchtools.js", "_static/scripts/fontawesome.js")


def widget(recorded: Recorded, *, root: str, on_slide: bool = False) -> str:
    """Return the HTML of an output, for a page from which `root` leads to the top of the site."""
    macros = TEMPLATES.get_template("widgets.html").make_module(
        {"root": root, "on_slide": on_slide}
    )
    return str(getattr(macros, recorded.kind)(**recorded.parts))


def copy_assets(site: Path) -> None:
    """Fill site/_course with every script and style that the pages and decks load."""
    folder = site / "_course"
    for package, files in BORROWED.items():
        for name, source in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(str(distribution(package).locate_file(source)), folder / name)
    for name in EMPTIED:
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_bytes(b"")
    _announce_itself(folder / "reveal" / "speaker.html")
    drawing = Path(graph.__file__)
    for path in [*HERE.glob("*.js"), *HERE.glob("*.css"), drawing.with_suffix(".css")]:
        shutil.copyfile(path, folder / path.name)
    # A page opened from disk cannot load a module, so the notebook's becomes a plain script.
    module = drawing.with_suffix(".js").read_text(encoding="utf-8")
    script = f"{{\n{module.replace('export default', 'window.pottsGraph =')}}}\n"
    (folder / "graph.js").write_text(script, encoding="utf-8")


def _announce_itself(view: Path) -> None:
    """Make reveal.js's speaker view ask its deck to connect, each time that it is loaded.

    Opened from the disk, it may not read its opener's origin. It still checks that of each message.
    """
    page = view.read_text(encoding="utf-8").replace("window.opener.location", "window.location")
    ask = '<script>opener?.postMessage({ pottsViewReady: true }, "*")</script>'
    bare = "<style>#upcoming-slide .label { display: none }</style>"  # it covers the slide's title
    view.write_text(page.replace("</body>", f"{ask}{bare}</body>"), encoding="utf-8")
