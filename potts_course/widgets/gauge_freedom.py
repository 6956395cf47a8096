"""The figures of lesson 04."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, Picture, field, picture, slider, switch
from potts_course.teaching.lettering import outline, stamp
from potts_course.teaching.style import BLUE, GREY, INK, LETTERS, ORANGE, PALE, SIGNED
from potts_course.teaching.table_parts import Parts, take_apart
from potts_course.teaching.typed_table import read_fractions
from utils import potts
from utils.validation import Array

SMALLEST_TYPE, LARGEST_TYPE = 10, 20  # of the numbers in a typed table, in points
TABLES = (
    "1, 2; 3, 5",
    "11, 12; 3, 5",
    "0, 1, 2; 1, 2, 3; 2, 3, 4",
    "0, 0, 0; 0, 1, 2; 0, 2, 4",
)


def table_explorer() -> Explorer:
    """Type a table, and see it split into an interaction and what fields could do."""
    wide, high = 700, 235  # the drawing's units are typographic points

    def frame() -> list[Axes]:
        (axes,) = style.panels("Only one part of a table couples the two sites", height=3.8)
        axes.set(xlim=(-wide / 2, wide / 2), ylim=(high, 0))
        axes.axis("off")
        return [axes]

    def draw(axes: Axes, *, text: str) -> str:
        J = read_fractions(text)
        q = len(J)
        cell, top, bottom = min((wide - 56) / (2 * q + 1), 100), 26, 180
        parts = take_apart(J, room=0.92 * cell / SMALLEST_TYPE)
        size = min(0.8 * cell / parts.widest(), 0.6 * (bottom - top) / q, LARGEST_TYPE)
        size = max(size, SMALLEST_TYPE)
        first = -((2 * q + 1) * cell + 56) / 2
        second = first + q * cell + 30
        third = second + q * cell + 26
        for values, left, span in [
            (parts.table, first, (top, bottom)),
            (parts.interaction, second, (top, bottom)),
            (parts.rows[:, None], third, (top, bottom)),
            (parts.columns[None], second, (high - 34, high)),
        ]:
            _cells(axes, parts, values, left + cell * np.arange(values.shape[1] + 1), span, size)
        middle = (top + bottom) / 2
        signs = [(second - 15, middle), (third - 13, middle), (second + q * cell / 2, bottom + 10)]
        stamp(axes, signs, [outline(sign) for sign in "=++"], 20, INK)
        axes.text(first + q * cell / 2, top - 8, "your table $J$", ha="center", size=15)
        axes.text(second + q * cell / 2, top - 8, "interaction $J^0$", ha="center", size=15)
        axes.text(third + cell, top - 8, "row means $r_a$", ha="right", size=15)
        rest = "column means, less the overall mean: $c_b - m$"
        axes.text(second - 10, high - 17, rest, ha="right", va="center")
        return _verdict(parts)

    controls = {"text": field("table", "1, 2; 3, 4", example="1, 0; 0, 1")}
    return Explorer(frame, draw, controls, grid={"text": TABLES})


def _cells(
    axes: Axes, parts: Parts, values: np.ndarray, xs: Array, span: tuple[int, int], size: float
) -> None:
    """Draw one of the parts between the edges `xs`, on the colour scale that all of them share."""
    limit = max(np.abs(part).max() for part in (parts.table, parts.interaction, parts.columns)) or 1
    ys = np.linspace(*span, len(values) + 1)
    boxes = [
        [(xs[b], ys[a]), (xs[b + 1], ys[a]), (xs[b + 1], ys[a + 1]), (xs[b], ys[a + 1])]
        for a, b in np.ndindex(values.shape)
    ]
    shares = (values.ravel() / limit).astype(float)
    cells = PolyCollection(boxes, facecolors=SIGNED(0.5 + 0.5 * shares), edgecolors=PALE)
    axes.add_collection(cells, False)
    numbers = [outline(parts.write(value)) for value in values.flat]
    inks = ["white" if abs(share) > 0.6 else INK for share in shares]
    stamp(axes, np.mean(boxes, axis=1), numbers, size, inks)


def _verdict(parts: Parts) -> str:
    if largest := np.abs(parts.interaction).max():
        text = (
            f"An interaction remains, with entries of up to {parts.write(largest)}: the sites "
            "are coupled."
        )
    else:
        text = "The interaction is zero. This table is pure gauge: the sites are independent."
    return text + parts.rounded * " The parts are rounded so that they still add up to your table."


def gauge_explorer() -> Explorer:
    """Slide along a change of gauge: the tables change, and the probabilities do not."""
    truth = potts.zero_sum_gauge(potts.random_model(3, 3, seed=0, scale=0.7))
    shifts = np.random.default_rng(1).normal(scale=0.5, size=(3, 3, 3))
    p_true = potts.exact_distribution(truth)[1]

    def frame() -> list[Axes]:
        table, raw, law = style.panels("A change of gauge alters no probability", 3)
        style.table_frame(table, "table $J_{01}$", LETTERS[:3], xlabel="b", ylabel="a")
        raw.set(title="all 27 couplings", xlim=(-1.2, 1.2), ylim=(-5, 5))
        raw.set(xlabel="true", ylabel="changed")
        raw.plot([-2, 2], [-2, 2], color=PALE)
        law.set(title="all 27 probabilities", xlim=(0, 0.35), ylim=(0, 0.35))
        law.set(xlabel="true", ylabel="changed")
        law.plot([0, 1], [0, 1], color=PALE)
        return [table, raw, law]

    def draw(table: Axes, raw: Axes, law: Axes, *, amount: float, fix: bool, forget: bool) -> str:
        changed = potts.shift_gauge(truth, amount * shifts)
        if forget:
            changed = potts.PottsModel(truth.fields, changed.couplings)
        if fix:
            changed = potts.zero_sum_gauge(changed)
        p = potts.exact_distribution(changed)[1]
        before, after = _entries(truth), _entries(changed)
        style.table(table, changed.couplings[0, 1], 3, digits="z.1f")
        raw.plot(before, after, **style.dot(ORANGE, markersize=6))
        law.plot(p_true, np.minimum(p, 0.35), **style.dot(BLUE, markersize=6, clip_on=False))
        return (
            f"The correlation of these couplings with the true ones is "
            f"{np.corrcoef(before, after)[0, 1]:z.2f}. The largest change in any probability is "
            f"{np.abs(p - p_true).max():.3f}."
        )

    controls = {
        "amount": slider("size of the shift", 0, 4, 2, step=0.1),
        "fix": switch("then fix the zero-sum gauge"),
        "forget": switch("forget to adjust the fields"),
    }
    return Explorer(frame, draw, controls, grid={"amount": [k / 2 for k in range(9)]})


def two_fits_picture(first: potts.PottsModel, second: potts.PottsModel) -> Picture:
    """The couplings of two fits against each other, before and after fixing the gauge."""
    raw = _entries(first), _entries(second)
    fixed = _entries(potts.zero_sum_gauge(first)), _entries(potts.zero_sum_gauge(second))
    reach = 1.1 * np.abs(raw).max()

    def frame() -> list[Axes]:
        axes = style.panels("Two fits agree once they share a gauge", 2, sharey=True)
        for panel, pair, title in zip(axes, (raw, fixed), ("as fitted", "zero-sum"), strict=True):
            panel.plot([-reach, reach], [-reach, reach], color=PALE)
            panel.plot(*pair, **style.dot(ORANGE, markersize=6))
            panel.set(title=title, xlabel="coupling in the first fit")
        axes[0].set(ylabel="in the second fit")
        return axes

    return picture(
        frame,
        f"The two fits' couplings have a correlation of {np.corrcoef(*raw)[0, 1]:.2f} as fitted, "
        f"and of {np.corrcoef(*fixed)[0, 1]:.2f} in the zero-sum gauge.",
    )


def stack_picture(couplings: Array) -> Picture:
    """The tables of a separable model, one to a row, as the singular-value test lays them out."""
    sites, q = couplings.shape[1:3]
    pairs = np.transpose(np.triu_indices(sites, k=1))
    rows = couplings[tuple(pairs.T)].reshape(len(pairs), -1)

    def frame() -> list[Axes]:
        (axes,) = style.panels("In a separable model, every row is a multiple of one row")
        style.table_frame(axes, "", xlabel="colours a, b", ylabel="pair of sites i, j")
        axes.set(aspect="auto")
        names = [a + b for a in LETTERS[:q] for b in LETTERS[:q]]
        axes.set_xticks((np.arange(q * q) + 0.5) / q**2, names)
        axes.set_yticks((np.arange(len(pairs)) + 0.5) / len(pairs), [f"{i}, {j}" for i, j in pairs])
        style.table(axes, rows, np.abs(rows).max(), size=13)
        return [axes]

    return picture(
        frame,
        f"A matrix with a row for each of the {len(pairs)} pairs of sites, and a column for each "
        f"of the {q * q} pairs of colours. Every row shows the same pattern, at its own strength.",
    )


def spectrum_picture(spectra: dict[str, Array], floor: Array) -> Picture:
    """Singular values of fitted tensors, over the range that a separable model's refits give."""
    rank = np.arange(2, floor.shape[1] + 1)

    def frame() -> list[Axes]:
        (axes,) = style.panels("Only a value far above the noise refutes separability")
        band = floor.min(axis=0)[1:], floor.max(axis=0)[1:]
        axes.fill_between(rank, *band, color=PALE, edgecolor=GREY, label="noise alone")
        for (name, values), look in zip(spectra.items(), ("o", "s"), strict=True):
            colour = BLUE if look == "o" else ORANGE
            axes.plot(rank, values[1:], look + "-", color=colour, label=name)
        axes.set(xlabel="number of the singular value", ylabel="size, relative to the first")
        axes.set_ylim(bottom=0)
        axes.legend()
        return [axes]

    seconds = ", ".join(f"{values[1]:.2f} for the {name}" for name, values in spectra.items())
    return picture(
        frame,
        f"The second singular value is {seconds}. Refits of separable data give "
        f"{floor[:, 1].min():.2f} to {floor[:, 1].max():.2f}.",
    )


def _entries(model: potts.PottsModel) -> Array:
    return model.couplings[np.triu_indices(len(model.fields), k=1)].ravel()
