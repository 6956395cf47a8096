"""The figures of the protein lab.

The fits behind them run in float32, so a pair near the cut may swap places on another machine.
The pictures give exact counts, and the captions round them.
"""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from potts_course.teaching import contact_maps as maps
from potts_course.teaching import lettering, style
from potts_course.teaching.explorer import (
    Explorer,
    Picture,
    buttons,
    picture,
    slider,
    steps,
    switch,
)
from potts_course.teaching.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, PURPLE
from utils import potts, proteins
from utils.potts.model import AnyModel
from utils.proteins import ALPHABET, Alignment, ContactPrediction, Structure
from utils.validation import Array

KINDS = {
    "gap": ("-", "white"),
    "negative": ("DE", "#F2B38C"),
    "positive": ("KR", "#9CCFEE"),
    "polar": ("HNQST", "#A5DCC8"),
    "glycine, proline": ("GP", "#F7E58A"),
    "oily": ("ACVILMFYW", PALE),
}
BY_KIND = "".join(letters for letters, _ in KINDS.values())
LINES = ((BLUE, "-"), (ORANGE, "--"), (GREEN, "-."), (PURPLE, ":"))


def alignment_picture(alignment: Alignment) -> Picture:
    """The first 56 columns of twelve rows spread through the alignment, the first included."""
    rows = np.unique(np.linspace(0, len(alignment.sequences) - 1, 12).astype(int))
    shown = alignment.sequences[rows, :56]
    fills = [next(fill for kind, fill in KINDS.values() if a in kind) for a in ALPHABET]

    def frame() -> list[Axes]:
        (axes,) = style.panels("A row is a sample, a column is a site, a letter is a colour")
        axes.imshow(shown, cmap=ListedColormap(fills), vmin=0, vmax=20, aspect="auto")
        places = [(column, row) for row, column in np.ndindex(shown.shape)]
        letters = [lettering.outline(ALPHABET[colour]) for colour in shown.ravel()]
        lettering.stamp(axes, places, letters, 9.5, INK)
        axes.set(xlabel="column", ylabel="sequence")
        axes.set_yticks(range(len(rows)), map(str, rows))
        looks = {kind: style.swatch(fill) for kind, (_, fill) in KINDS.items() if kind != "gap"}
        style.legend(axes, looks, **style.ABOVE | {"ncols": 5})
        return [axes]

    return picture(
        frame,
        f"{len(rows)} sequences over the first {shown.shape[1]} columns, with each amino acid "
        "shaded by its chemistry.",
    )


def structure_picture(structure: Structure) -> Picture:
    """A structure's backbone with its contacts, beside its contact map."""
    length = len(structure.residues)
    i, j = np.nonzero(np.triu(structure.contacts, k=6))

    def frame() -> list[Axes]:
        title = "Folding brings distant parts of the chain together"
        chain, grid = style.panels(title, 2, height=4.3)
        few = i[::12], j[::12]
        maps.draw_backbone(chain, maps.backbone_frame(chain, structure), *few, few[0] < few[1])
        chain.set_title("the backbone, and some of its contacts")
        maps.map_frame(grid, length, structure)
        maps.draw_map(grid, i, j, i < j)
        grid.set_title("all the contacts, as a map")
        return [chain, grid]

    return picture(
        frame, f"A chain of {length} residues, with {len(i)} contacts at least 6 columns apart."
    )


def _three_views(title: str, structure: Structure) -> tuple[list[Axes], Array]:
    length = len(structure.residues)
    grid, chain, curve = style.panels(title, 3, height=4.2, width_ratios=(1.25, 1.15, 0.85))
    maps.map_frame(grid, length, structure)
    maps.curve_frame(curve, length, _chance(structure))
    curve.set_title(" ")  # room for the count
    maps.map_legend(grid)
    return [grid, chain, curve], maps.backbone_frame(chain, structure)


def _chance(structure: Structure) -> float:
    return float(proteins.precision_curve(np.zeros(structure.contacts.shape), structure)[-1])


def _ranking(scores: Array, structure: Structure) -> tuple[np.ndarray, ...]:
    i, j = (side[: 2 * len(scores)] for side in proteins.ranked_pairs(scores, structure))
    return i, j, structure.contacts[i, j]


def _draw_views(
    axes: list[Axes], atoms: Array, ranking: tuple[np.ndarray, ...], top: int, degrees: float = 0
) -> None:
    i, j, right = (part[:top] for part in ranking)
    maps.draw_map(axes[0], i, j, right)
    maps.draw_backbone(axes[1], atoms, i, j, right, degrees)
    maps.draw_curve(axes[2], ranking[2], top)


def _roughly(right: np.ndarray) -> str:
    return f"Of the {len(right)} best pairs, about {5 * round(20 * right.mean())}% touch."


def prediction_picture(scores: Array, structure: Structure | None, title: str) -> Picture:
    """The L best pairs, held against the structure if there is one."""
    length = len(scores)
    if structure is None:
        return _unjudged_picture(scores, title)
    ranking = _ranking(scores, structure)

    def frame() -> list[Axes]:
        axes, atoms = _three_views(title, structure)
        _draw_views(axes, atoms, ranking, length)
        return axes

    return picture(frame, _roughly(ranking[2][:length]))


def _unjudged_picture(scores: Array, title: str) -> Picture:
    length = len(scores)
    i, j = (side[: 2 * length] for side in proteins.ranked_pairs(scores))

    def frame() -> list[Axes]:
        grid, decay = style.panels(title, 2, height=4.2)
        maps.map_frame(grid, length, None)
        maps.draw_map(grid, i[:length], j[:length], (i < j)[:length])
        decay.plot(np.arange(1, len(i) + 1), scores[i, j], color=BLUE)
        decay.set(xlabel="rank", ylabel="score")
        return [grid, decay]

    return picture(frame, f"The {len(i[:length])} best pairs as a map, and score against rank.")


def family_picture(prediction: ContactPrediction) -> Picture:
    """What predict_contacts found."""
    title = "Contacts predicted from the sequences alone"
    return prediction_picture(prediction.scores, prediction.structure, title)


def contact_explorer(model: AnyModel, information: Array, structure: Structure) -> Explorer:
    """Switch the score, the gauge, APC and the number of pairs. Nothing is fitted again."""
    length = len(information)
    gauges = {
        "zero-sum": potts.zero_sum,
        "as fitted": lambda J: J,
        "gap is zero": lambda J: J - J[:, :1, :] - J[:, :, :1] + J[:, :1, :1],
    }
    tables = {
        name: np.array([np.linalg.norm(fix(row), axis=(1, 2)) for row in model.couplings])
        for name, fix in gauges.items()
    } | {"information": information}
    rankings = {
        (name, corrected): _ranking(proteins.apc(scores) if corrected else scores, structure)
        for name, scores in tables.items()
        for corrected in (False, True)
    }
    atoms = np.empty((length, 3))

    def frame() -> list[Axes]:
        axes, atoms[:] = _three_views("One fit, read in different ways", structure)
        return axes

    def draw(*axes: Axes, score: str, gauge: str, apc: bool, top: int, turn: float) -> str:
        coupling = score == "coupling norm"
        ranking = rankings[gauge if coupling else "information", apc]
        _draw_views(list(axes), atoms, ranking, top, turn)
        words = f"Coupling norm, gauge '{gauge}'" if coupling else "Mutual information (no gauge)"
        return f"{words}, {'with' if apc else 'without'} APC. {_roughly(ranking[2][:top])}"

    counts = {"L/5": length // 5, "L/2": length // 2, "L": length, "2L": 2 * length}
    controls = {
        "score": buttons("score", ["coupling norm", "mutual information"], "coupling norm"),
        "gauge": buttons("gauge", list(gauges), "zero-sum"),
        "apc": switch("APC", True),
        "top": steps("pairs", [(f"{name} = {n}", n) for name, n in counts.items()], length),
        "turn": slider("turn (degrees)", 0, 180, 0, step=5),
    }
    return Explorer(frame, draw, controls, grid={"turn": (0, 60, 120)})


def precision_picture(scores: dict[str, Array], structure: Structure, title: str) -> Picture:
    """Precision against rank, with one curve for each named table of scores."""
    curves = {name: proteins.precision_curve(table, structure) for name, table in scores.items()}
    length = len(structure.residues)

    def frame() -> list[Axes]:
        (axes,) = style.panels(title)
        maps.curve_frame(axes, length, _chance(structure))
        for (name, curve), (colour, dashes) in zip(curves.items(), cycle(LINES)):
            axes.plot(np.arange(1, len(curve) + 1), curve, dashes, color=colour, label=name)
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
        return [axes]

    return picture(frame, f"Precision against rank for: {'; '.join(curves)}.")


def loss_picture(training: dict[str, float], held_out: dict[str, float]) -> Picture:
    """The training and the held-out loss of each named model."""

    def frame() -> list[Axes]:
        (axes,) = style.panels("The full model overfits, and still predicts best", height=3.6)
        x = np.arange(len(held_out))
        sides = (("training", training, -0.2, PALE), ("held out", held_out, 0.2, BLUE))
        for label, losses, shift, colour in sides:
            heights = [losses[name] for name in held_out]
            axes.bar_label(
                axes.bar(x + shift, heights, 0.38, color=colour, label=label), fmt="%.2f"
            )
        axes.set_xticks(x, list(held_out))
        axes.set(ylabel="loss (nats per site)", ylim=(0, 1.15 * max(held_out.values())))
        axes.legend(**style.ABOVE)
        return [axes]

    order = ", ".join(sorted(held_out, key=held_out.__getitem__))
    return picture(frame, f"From the lowest held-out loss to the highest: {order}.")


def strangers_picture(families: dict[str, dict[str, dict[str, float]]]) -> Picture:
    """Held-out losses by family, then by rows (the strangers, and all), then by model."""

    def frame() -> list[Axes]:
        title = "Among strangers, the two families give different verdicts"
        panels = style.panels(title, len(families), height=4, sharey=True)
        looks = [style.dot(BLUE, linestyle="-"), style.dot(GREY, marker="s", linestyle="--")]
        for axes, (family, groups) in zip(panels, families.items(), strict=True):
            for (rows, losses), look, lift in zip(groups.items(), looks, (14, -17), strict=True):
                axes.plot(list(losses), list(losses.values()), label=rows, **look)
                beside: dict[str, Any] = {"ha": "center", "va": "center", "color": look["color"]}
                for place, loss in enumerate(losses.values()):
                    axes.annotate(
                        f"{loss:.2f}",
                        (place, loss),
                        (0, lift),
                        textcoords="offset points",
                        **beside,
                    )
            axes.set(title=family)
            axes.margins(0.15, 0.18)
        panels[0].set(ylabel="held-out loss (nats per site)")
        panels[0].legend(loc="lower left")
        return panels

    said = []
    for family, groups in families.items():
        for rows, losses in groups.items():
            verb = "beats" if losses["full model"] < losses["1 head"] else "loses to"
            said.append(f"In {family}, the full model {verb} one head on {rows}.")
    return picture(frame, " ".join(said))


def spectrum_picture(models: dict[str, potts.PottsModel]) -> Picture:
    """The 30 largest singular values of each named model's zero-sum tables."""

    def frame() -> list[Axes]:
        (axes,) = style.panels("Noise hides rank one, even when it is the truth")
        marks = ((BLUE, "o"), (ORANGE, "s"), (GREY, "^"))
        looks = cycle(style.dot(colour, marker=mark, markersize=7) for colour, mark in marks)
        for (name, model), look in zip(models.items(), looks, strict=False):
            values = potts.separability_spectrum(model)[:30]
            axes.plot(np.arange(1, len(values) + 1), values, label=name, **look)
        axes.set(xlabel="rank", ylabel="singular value / the largest", ylim=(-0.05, 1.05))
        axes.legend(**style.ABOVE)
        return [axes]

    return picture(frame, f"The leading singular values of: {'; '.join(models)}.")


def patterns_picture(model: AnyModel) -> Picture:
    """The two colour tables that account for most of a protein's zero-sum couplings."""
    tables = potts.zero_sum(model.couplings[np.triu_indices(len(model.fields), k=1)])
    rows = tables.reshape(len(tables), -1)
    leading = np.linalg.eigh(rows.T @ rows)[1].T[::-1][:2]
    # A singular vector has no sign of its own. It takes that of the pair that uses it most.
    strengths = leading @ rows.T
    leading *= np.sign(strengths[[0, 1], np.abs(strengths).argmax(axis=1)])[:, None]
    order = [ALPHABET.index(letter) for letter in BY_KIND]

    def frame() -> list[Axes]:
        axes = style.panels("The two strongest patterns in the tables", 2, height=4.4)
        for panel, vector, name in zip(axes, leading, ("first", "second"), strict=True):
            U = vector.reshape(len(order), -1)[np.ix_(order, order)]
            image = panel.imshow(U, cmap=style.SIGNED, vmin=-0.4, vmax=0.4)
            panel.set(title=f"{name} singular vector", xlabel="colour b", ylabel="colour a")
            panel.set_xticks(range(len(order)), BY_KIND, size=10.5, color=INK)
            panel.set_yticks(range(len(order)), BY_KIND, size=10, color=INK)
            panel.tick_params(length=0)
        axes[0].figure.colorbar(image, ax=axes, label="U(a, b)", shrink=0.85, extend="both")
        return axes

    return picture(
        frame, "Two 21 by 21 tables, with favoured pairs of colours red and disfavoured ones blue."
    )
