"""What a notebook's figures draw, as text that a reviewer can diff and a test can compare.

`rebuild` stores one listing for each notebook. A listing has a line for each artist of each figure,
at the figure's first setting and at one other. Pixels are left out, since they differ with fonts.
"""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection, QuadMesh
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.image import AxesImage
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.text import Annotation, Text
from matplotlib.ticker import FixedLocator

from potts_course.material import ROOT
from potts_course.teaching.explorer import Explorer, Picture
from potts_course.teaching.graph import ClickableGraph
from potts_course.teaching.style import RC

TOLERANCE = 0.003  # of the largest number in a list: about one pixel, if the list spans its axes
# The figures in which a processor's rounding shows, by title: which lists hold the fitted values,
# and their tolerance. All other lists, such as the places of bars, keep TOLERANCE.
LOOSER = {
    # Lesson 09 stops its heads on a budget. Each tolerance is about three times the most that its
    # figure moved, in ten runs whose starts were changed by one part in 10^7.
    "Three students keep improving, and two level off": {"y": 0.02},
    "The learned weights trace the true graph": {"rgba": 0.05},
    "An ordinary head's weights move with the colours": {"y": 0.2},
    # Lesson 11 counts 2,000 chains. Rounding turns a few aside, and each moves a curve by 0.5%.
    "Noise turns into words, and settles at the exact shares": {"y": 0.03},
}
WHOLE = 120  # a longer list is listed by samples, and by the means of its blocks
_NUMBERS = re.compile(r"<([-+\d.e nafi]*)>")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_LIST_NAME = re.compile(r"\b(x|y|rgba|ticks|widths|sizes|from|values|extent)\b")
_DECIMAL = re.compile(r"(\d+\.\d{2,})")


def listing_path(notebook: Path) -> Path:
    """Return where a notebook's listing is stored."""
    master = "_solved" if notebook.parent.name == "solutions" else ""
    return ROOT / "tests" / "figures" / f"{notebook.stem}{master}.txt"


def listing(results: Iterable[Any]) -> str:
    """Describe each figure among the values of a notebook's cells."""
    figures = filter(None, (list(_shown(result)) for result in results))
    lines = [line for k, figure in enumerate(figures, 1) for line in (f"FIGURE {k}", *figure, "")]
    return "\n".join(lines)


def differences(stored: str, fresh: str) -> Iterator[str]:
    """Name each line of a listing that differs by more than rounding."""
    pairs = zip_longest(stored.splitlines(), fresh.splitlines(), fillvalue="(nothing)")
    by_title = {f"text {_quoted(title)}": lists for title, lists in LOOSER.items()}
    looser: dict[str, float] = {}
    for number, (old, new) in enumerate(pairs, 1):
        looser = {} if old.startswith("FIGURE") else by_title.get(old, looser)
        if not _alike(old, new, looser):
            yield f"line {number}\n  stored: {old[:400]}\n  drawn:  {new[:400]}"


def _alike(old: str, new: str, looser: dict[str, float]) -> bool:
    olds, news = _NUMBERS.split(old), _NUMBERS.split(new)
    if len(olds) != len(news) or not all(map(_same_words, olds[::2], news[::2])):
        return False
    name = ""  # a list goes by the last name before it on its line
    for words, *lists in zip(olds[:-1:2], olds[1::2], news[1::2], strict=True):
        *_, name = name, *_LIST_NAME.findall(_QUOTED.sub("", words))
        a, b = (np.array(text.split(), dtype=float) for text in lists)
        slack = looser.get(name, TOLERANCE) * np.abs(a[np.isfinite(a)]).max(initial=0) + 1e-9
        if a.shape != b.shape or not np.allclose(a, b, rtol=0, atol=slack, equal_nan=True):
            return False
    return True


def _same_words(old: str, new: str) -> bool:
    """Words must agree. Rounding may move the last of two or more decimal places by one."""
    olds, news = _DECIMAL.split(old), _DECIMAL.split(new)
    return olds[::2] == news[::2] and all(
        abs(float(a) - float(b)) < 1.5 * 10 ** -len(a.partition(".")[2])
        for a, b in zip(olds[1::2], news[1::2], strict=True)
    )


def _shown(result: Any) -> Iterator[str]:
    if isinstance(result, Explorer):
        yield from _figure(result.canvas.figure)
        yield from _setting(result, result.values)
        yield from _setting(result, {name: _other(c) for name, c in result.controls.items()})
    elif isinstance(result, Picture) and result.frame:
        with matplotlib.rc_context(RC):
            yield from _figure(result.frame()[0].figure)
        yield f"caption {_quoted(result.caption)}"
    elif isinstance(result, ClickableGraph):
        yield from _shown(result.picture)
        free = [node for node in result.graph if result.roles.get(node) not in ("x", "y")]
        for node in free[:1]:
            yield f"after a click on {_quoted(str(node))}"
            result.click(node)
            yield from _shown(result.picture)
            result.click(node)
    elif isinstance(getattr(result, "graph", None), ClickableGraph):
        yield from _shown(result.graph)


def _other(control: Any) -> Any:
    """Return a value that the control does not have now."""
    if hasattr(control, "options"):
        values = [o[1] if isinstance(o, tuple) else o for o in control.options]
        return values[control.index - 1 if control.index else 1]
    if isinstance(control.value, bool):
        return not control.value
    if isinstance(control.value, str):
        return control.placeholder
    far = max(control.min, control.max, key=lambda end: abs(end - control.value))
    return type(control.value)((control.value + far) / 2)


def _setting(explorer: Explorer, values: dict[str, Any]) -> Iterator[str]:
    fixed = {artist for axes in explorer.canvas.axes for artist in axes.get_children()}
    lines = ["at " + ", ".join(f"{name} = {_quoted(str(v))}" for name, v in values.items())]

    def draw(*panels: Axes, **values: Any) -> str:
        caption = explorer.draw(*panels, **values)
        for number, axes in enumerate(panels):
            added = [artist for artist in _contents(axes) if artist not in fixed]
            lines.extend(f"  panel {number}: {_artist(artist)}" for artist in added)
        return caption

    caption = explorer.canvas.paint(draw, values)[1]
    yield from [*lines, f"  caption {_quoted(caption)}"]


def _figure(figure: Any) -> Iterator[str]:
    yield from (f"text {_quoted(text.get_text())}" for text in figure.texts)
    yield from map(_artist, figure.legends)
    for number, axes in enumerate(a for top in figure.axes for a in (top, *top.child_axes)):
        titles = " ".join(axes.get_title(side) for side in ("left", "center", "right"))
        yield f"panel {number} {_quoted(titles.strip())}"
        for axis in (axes.xaxis, axes.yaxis) if axes.axison else ():
            line = f"  {axis.axis_name} axis {_quoted(axis.get_label_text())} {axis.get_scale()}"
            line += f" {_list(axes.get_xlim() if axis is axes.xaxis else axes.get_ylim())}"
            if isinstance(axis.get_major_locator(), FixedLocator):
                places = axis.get_majorticklocs()
                labels = axis.get_major_formatter().format_ticks(places)
                line += f" ticks {_list(places)} {_quoted(labels)}"
            yield line
        yield from (f"  {_artist(artist)}" for artist in _contents(axes))


def _contents(axes: Axes) -> list[Artist]:
    legend = [legend] if (legend := axes.get_legend()) else []
    lines = [line for line in axes.lines if np.size(line.get_xydata())]  # the others serve legends
    artists = [*lines, *axes.collections, *axes.patches, *axes.images, *axes.texts, *legend]
    return [artist for artist in artists if artist.get_visible()]


def _artist(artist: Any) -> str:
    match artist:
        case Line2D():
            return f"line {_look(artist)} {_points(artist.get_xydata(), artist.axes)}"
        case Annotation():
            return f"note {_quoted(artist.get_text())} on {_points([artist.xy])}"
        case Text():
            return f"text {_quoted(artist.get_text())} at {_points([artist.get_position()])}"
        case Legend():
            looks = map(_look, artist.legend_handles)
            entries = zip(artist.get_texts(), looks, strict=True)
            return "legend " + ", ".join(f"{_quoted(t.get_text())} {look}" for t, look in entries)
        case AxesImage():
            return f"image {_mapped(artist)} {artist.origin} extent {_list(artist.get_extent())}"
        case QuadMesh():
            return f"mesh {_mapped(artist)}"
        case Collection():
            return _collection(artist)
        case FancyArrowPatch():  # its outline is in pixels
            return f"arrow {_look(artist)} {_points(artist._posA_posB or [])}"  # type: ignore[attr-defined]
        case Patch():
            outline = artist.get_patch_transform().transform(artist.get_path().vertices)
            corners = outline if len(outline) <= 8 else [outline.min(axis=0), outline.max(axis=0)]
            return f"{type(artist).__name__.lower()} {_look(artist)} {_points(corners)}"
    raise TypeError(f"A figure's listing cannot describe a {type(artist).__name__}.")


def _collection(artist: Any) -> str:
    paths, offsets = artist.get_paths(), np.ma.filled(artist.get_offsets(), np.nan)
    if artist.get_array() is not None:
        colours = _mapped(artist)
    else:
        colours = _colours(
            artist.get_facecolor() if len(artist.get_facecolor()) else artist.get_edgecolor()
        )
    if paths and all(hasattr(path, "text") for path in paths):  # from `lettering.outline`
        return f"labels {_quoted([path.text for path in paths])} at {_points(offsets, artist.axes)}"
    if type(artist).__name__ == "PathCollection":
        sizes = _list(artist.get_sizes())
        return f"marks {colours} sizes {sizes} at {_points(offsets, artist.axes)}"
    vertices = np.vstack([np.empty((0, 2)), *(path.vertices for path in paths)])
    widths = _list(artist.get_linewidth())
    return f"{len(paths)} shapes {colours} widths {widths} {_points(vertices, artist.axes)}"


def _mapped(artist: Any) -> str:
    values = np.ma.filled(artist.get_array().astype(float), np.nan)
    limits = _list([np.nan if limit is None else limit for limit in artist.get_clim()])
    scale = " ".join(map(to_hex, artist.get_cmap()([0.0, 0.5, 1.0])))  # names vary by version
    return f"{values.shape} {scale} from {limits} values {_list(values)}"


def _look(artist: Any) -> str:
    if isinstance(artist, Line2D):
        style = f"{artist.get_linestyle()} {artist.get_marker()}".replace("None", "").strip()
        return f"{to_hex(artist.get_color())} {_quoted(style)} {_list(artist.get_linewidth())}"
    return _colours(artist.get_facecolor())


def _colours(colours: Any) -> str:
    rgba = to_rgba_array(colours)
    if len(rgba) and (rgba == rgba[0]).all():
        rgba = rgba[:1]
    return f"rgba {_list(rgba)}"


def _points(points: Any, axes: Any = None) -> str:
    """On a logarithmic axis the logarithms are listed, so that small values count as well."""
    columns = np.asarray(points, dtype=float).reshape(-1, 2).T
    words = []
    for name, column in zip("xy", columns, strict=True):
        if axes and getattr(axes, f"get_{name}scale")() == "log":
            with np.errstate(all="ignore"):
                name, column = f"log {name}", np.log10(column)
        words.append(f"{name} {_list(column)}")
    return " ".join(words)


def _list(values: Any) -> str:
    flat = np.asarray(values, dtype=float).ravel()
    if len(flat) <= WHOLE:
        floor = 1e-9 + 1e-6 * np.abs(flat[np.isfinite(flat)]).max(initial=0)  # rounding noise
        return "<" + " ".join(f"{0 if abs(v) < floor else v:.4g}" for v in flat) + ">"
    samples = flat[np.linspace(0, len(flat) - 1, 37).astype(int)]
    blocks = np.array_split(np.nan_to_num(flat, posinf=0, neginf=0), 41)
    return (
        f"{len(flat)} numbers, samples {_list(samples)} means {_list([b.mean() for b in blocks])}"
    )


def _quoted(text: object) -> str:
    return json.dumps(text, ensure_ascii=False).replace("<", "\\u003c")
