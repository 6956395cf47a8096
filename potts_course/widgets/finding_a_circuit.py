"""The figures of lesson 13."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from scipy.special import expit

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, Picture, buttons, picture, steps, switch
from potts_course.teaching.lettering import outline, stamp
from potts_course.teaching.style import BLUE, GREY, INK, ORANGE, PALE, RED
from potts_course.teaching.typed_sentence import (
    fitted,
    label,
    read_choices,
    sentence_field,
    short,
    signed,
)
from utils import language
from utils.language import MaskedModel, patching
from utils.language.choices import CHOICE
from utils.validation import Array

WEAK = 1.0  # nats: shares of a smaller coupling come with a warning
DARKEST = 0.6  # the weight or share that gets the deepest colour
LEAST_WRITTEN = 0.05  # a smaller weight or share is left without its number


def planted_picture(A: Array, U: Array) -> Picture:
    """Each planted head's weight on the noun, and its table: (heads,) and (heads, verb, noun)."""

    def frame() -> list[Axes]:
        panels = style.panels("Four heads, each with a weight and a table", len(A), height=3.2)
        for k, axes in enumerate(panels):
            style.table_frame(axes, f"head {k}\nweight {A[k]:g}", ["is", "are"])
            axes.set_xticklabels(["key", "keys"])
            axes.tick_params(labelsize=14)
            style.table(axes, U[k], 1.25 * np.abs(U).max(), digits="zg", size=18)
        return panels

    listed = (f"head {k} has weight {A[k]:g} and table {U[k].tolist()}" for k in range(len(A)))
    return picture(
        frame, f"With a row for each verb and a column for each noun: {'; '.join(listed)}."
    )


def measures_explorer(h: Array, A: Array, U: Array) -> Explorer:
    """Three ways to rank the planted heads, under two changes of gauge and one of the model."""
    views = {
        "its weight on the noun": ((-0.1, 1.42), GREY),
        "switching it off moves\nthe log odds by": ((-7, 4.6), GREY),
        "its share, by swapping": ((-0.42, 1), RED),
    }

    def frame() -> list[Axes]:
        panels = style.panels("Only the swap is blind to the gauge", 3, height=3.7)
        for axes, (title, (limits, _)) in zip(panels, views.items(), strict=True):
            axes.set(title=title, xlim=(-0.6, len(A) - 0.4), ylim=limits, xlabel="head")
            axes.set(xticks=range(len(A)), yticks=[0])
            axes.axhline(0, color=PALE, linewidth=1)
        return panels

    def draw(*panels: Axes, factor: float, shift: float, coupled: bool) -> str:
        field, weights, tables = (np.array(part, dtype=float) for part in (h, A, U))
        weights[2] *= factor
        tables[2] /= factor
        tables[0, 0] += shift
        field[0] -= shift * weights[0]
        tables[0, 0, 0] += 5 * coupled
        leads = weights[:, None] * (tables[:, 0] - tables[:, 1])  # of "is": (head, noun)
        odds = field[0] - field[1] + leads.sum(axis=0)
        measures = [weights, -leads[:, 1], (leads[:, 0] - leads[:, 1]) / (odds[0] - odds[1])]
        for axes, values, (limits, colour) in zip(panels, measures, views.values(), strict=True):
            style.bars(axes, range(len(A)), values, facecolors=colour)
            ends = values + np.where(values.round(9) < 0, -0.06, 0.06) * np.ptp(limits)
            stamp(axes, list(enumerate(ends)), [outline(signed(v, 2)) for v in values], 13, INK)
        by_weight, by_loss, by_share = (np.abs(values).argmax() for values in measures)
        return (
            f"The layer's log odds are {signed(odds[0])} after “key” and {signed(odds[1])} after "
            f"“keys”. The weights point to head {by_weight}, switching off (after “keys”) to head "
            f"{by_loss}, and swapping to head {by_share}."
        )

    controls = {
        "factor": steps("factor in head 2", [0.25, 0.5, 1, 2, 3], 1),
        "shift": steps("shift in head 0", [-6, -3, 0, 3], 0),
        "coupled": switch("change the model"),
    }
    return Explorer(frame, draw, controls)


def shares_explorer(model: MaskedModel) -> Explorer:
    """All 72 heads, for a typed sentence: how hard each looks, and what each carries."""

    def frame() -> list[Axes]:
        panels = style.panels(
            "Where a head looks is a poor guide to what it carries", 2, height=3.8
        )
        titles = ("the blank's weight on the changed word", "share of the coupling, by swapping")
        for axes, title in zip(panels, titles, strict=True):
            axes.set(title=title, xlim=(0, 1), ylim=(0, 1), xlabel="head")
            axes.set_xticks((np.arange(12) + 0.5) / 12, list(map(str, range(12))))
            axes.set_yticks((np.arange(6) + 0.5) / 6, list(map(str, range(6))))
            axes.tick_params(length=0)
            axes.spines[:].set_visible(False)
        panels[0].set(ylabel="layer")
        return panels

    @lru_cache(maxsize=16)
    def measure(text: str) -> tuple[Array, Array]:
        singly = [[head] for head in patching.EVERY_HEAD]
        return patching.swapped_log_odds(model, text, singly), language.weight_each(model, text)

    def draw(left: Axes, right: Axes, *, text: str) -> str:
        choices = read_choices(model, text)
        odds, weights = measure(text)
        shares = patching.shares(odds).reshape(weights.shape)
        carrier, looker = (divmod(int(table.argmax()), 12) for table in (shares, weights))
        for axes, table in [(left, weights), (right, shares)]:
            _heads_table(axes, table, carrier)
        first, second = map("/".join, choices)
        looks = (
            f"It also looks hardest at “{choices[0][1]}”."
            if looker == carrier
            else f"Head {looker} looks hardest at “{choices[0][1]}”, with weight "
            f"{weights[looker]:.2f}, and carries {signed(shares[looker], 2)}."
        )
        return (
            f"For {first} and {second}, Δ is {signed(odds[0] - odds[1], 2)}. Head {carrier}, "
            f"in the frame, carries most: {signed(shares[carrier], 2)}, with weight "
            f"{weights[carrier]:.2f}. {looks} The 72 shares add up to {signed(shares.sum(), 2)}."
            f"{_if_weak(odds)}"
        )

    examples = [
        "The boy/girl said that he/she was tired.",
        "Paris/Rome is the capital of France/Italy.",
        "She ate a/an pear/apple.",
        "The box of key/keys is/are on the table.",
    ]
    controls = {
        "text": sentence_field("The key/keys to the cabinet is/are on the table.", examples)
    }
    return Explorer(frame, draw, controls, slow=True, grid={"text": examples})


def _heads_table(axes: Axes, values: Array, framed: tuple[int, int]) -> None:
    """Draw a value for each head, with layer 0 at the bottom."""
    style.table(axes, values, DARKEST, digits=None)
    if len(written := np.argwhere(np.abs(values) >= LEAST_WRITTEN)):
        numbers = values[tuple(written.T)]
        shapes = [outline(_brief(value)) for value in numbers]
        inks = ["white" if abs(value) > 0.6 * DARKEST else INK for value in numbers]
        stamp(axes, (written[:, ::-1] + 0.5) / (12, 6), shapes, 10.5, inks)
    corner = (framed[1] / 12, framed[0] / 6)
    look = {"fill": False, "edgecolor": INK, "linewidth": 2.2, "zorder": 5, "clip_on": False}
    axes.add_artist(Rectangle(corner, 1 / 12, 1 / 6, **look))  # type: ignore[arg-type]


def _brief(value: float) -> str:
    """Two figures, in a cell that has no room for a leading zero.

    >>> [_brief(value) for value in (0.389, -0.064, 0.999, -12.3)]
    ['.39', '−.06', '1.0', '−12']
    """
    if abs(value) < 0.995:
        return signed(value, 2).replace("0.", ".")
    return signed(value, 1 if abs(value) < 9.95 else 0)


def _if_weak(odds: Array) -> str:
    weak = " These words are hardly coupled, and shares of next to nothing mean little."
    return weak if abs(odds[0] - odds[1]) < WEAK else ""


def held_out_picture(on_number: Array, on_pronouns: Array) -> Picture:
    """Shares in new sentences, a row for each: of number's heads, of pronouns', and of others."""
    tables = {"number": on_number, "pronouns": on_pronouns}
    jobs = {job: np.split(table, [1, 2], axis=1) for job, table in tables.items()}
    names = [*(f"the five for {job}" for job in jobs), "five at random"]
    looks = [style.dot(BLUE), style.dot(ORANGE, marker="s"), style.dot(GREY, markersize=5)]

    def frame() -> list[Axes]:
        title = "On new sentences, each job keeps mostly to its own heads"
        panels = style.panels(title, len(jobs), height=3.6, sharex=True, sharey=True)
        for axes, (job, teams) in zip(panels, jobs.items(), strict=True):
            axes.set(title=f"sentences that test {job}", xlabel="share of the coupling")
            axes.set(ylim=(len(names) - 0.5, -0.5), xticks=(0, 0.5, 1, 1.5))
            axes.set_yticks(range(len(names)), names, size=13)
            for x in (0, 1):
                axes.axvline(x, color=PALE, linewidth=1.2)
            for row, (shares, look) in enumerate(zip(teams, looks, strict=True)):
                heights = row + np.linspace(-0.27, 0.27, np.size(shares))
                axes.plot(np.ravel(shares), heights, alpha=0.8, **look)
        return panels

    def medians(teams: Sequence[Array]) -> str:
        both = zip(names, teams, strict=True)
        return ", ".join(f"{name} {signed(np.median(shares), 2)}" for name, shares in both)

    listed = (f"In sentences that test {job}: {medians(teams)}." for job, teams in jobs.items())
    return picture(frame, f"Median shares. {' '.join(listed)}")


def swap_explorer(model: MaskedModel, groups: Mapping[str, Sequence[tuple[int, int]]]) -> Explorer:
    """What the model writes with either word, and with the second after a group's swap."""

    def frame() -> list[Axes]:
        (axes,) = style.panels("The sentence stays as it is, and five messages change", height=3.7)
        axes.set(xlim=(-0.16, 1.16), ylim=(2.62, -0.3), yticks=[], xticks=(0, 0.5, 1))
        axes.set(xlabel="probability, between the two words on offer")
        axes.spines["left"].set_visible(False)
        axes.spines["bottom"].set_bounds(0, 1)
        return [axes]

    @lru_cache(maxsize=16)
    def measure(text: str) -> Array:
        return patching.swapped_log_odds(model, text, groups.values())

    def draw(axes: Axes, *, heads: str, text: str) -> str:
        choices = read_choices(model, text)
        odds = measure(text)[[0, 1, 2 + list(groups).index(heads)]]
        (share,), p = patching.shares(odds), expit(odds)
        changed, offered = choices
        before, between, after = _abridged(CHOICE.split(text), 62)
        lines = [f"{before}{short(word, 16)}{between}_{after}" for word in changed]
        lines.append(f"the same, but five heads send what they sent for “{short(changed[0], 16)}”")
        for row, line in enumerate(lines):
            look = {"weight": "bold"} if row == 2 else {"style": "italic"}
            label(axes, 0.5, row - 0.1, line, size=14, **look)
            for start, size, colour in [(0, p[row], BLUE), (p[row], 1 - p[row], ORANGE)]:
                axes.add_artist(Rectangle((start, row + 0.1), size, 0.38, color=colour, lw=0))
                if size > 0.07:
                    ink = "white" if colour == BLUE else INK
                    stamp(axes, [(start + size / 2, row + 0.29)], [outline(f"{size:.2f}")], 14, ink)
            for word, x, side in zip(offered, (-0.015, 1.015), ("right", "left"), strict=True):
                label(axes, x, row + 0.29, ha=side, **fitted(word, 75, 15))
        return (
            f"Against “{offered[1]}”, “{offered[0]}” has probability {p[0]:.2f} with "
            f"“{changed[0]}”, {p[1]:.2f} with “{changed[1]}”, and {p[2]:.2f} after the swap. "
            f"These heads carry {signed(share, 2)} of the coupling.{_if_weak(odds)}"
        )

    examples = [
        "The king/queen knew that he/she had lost.",
        "The father/mother hurt himself/herself badly.",
        "Where is/are the key/keys?",
    ]
    controls = {
        "heads": buttons("swap", list(groups), next(iter(groups))),
        "text": sentence_field("The child/children in the garden is/are hungry.", examples),
    }
    return Explorer(frame, draw, controls, slow=True, grid={"text": examples})


def _abridged(parts: Sequence[str], length: int) -> list[str]:
    """Cut the middles out of the longest parts of a sentence, until all fit in so many letters.

    >>> _abridged(["The ", " that I left in the drawer ", " here."], 23)
    ['The ', ' that …rawer ', ' here.']
    """
    most = length
    while sum(min(len(part), most) for part in parts) > length:
        most -= 1
    end = (most - 1) // 2
    return [part if len(part) <= most else f"{part[:end]}…{part[-end:]}" for part in parts]
