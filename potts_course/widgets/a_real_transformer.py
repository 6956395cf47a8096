"""The figures of lesson 12."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, Picture, picture, steps
from potts_course.teaching.lettering import outline, stamp
from potts_course.teaching.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, PURPLE, RED
from potts_course.teaching.typed_sentence import (
    SMALLEST,
    around_blank,
    fitted,
    label,
    read_choices,
    sentence_field,
    short,
    signed,
    text_width,
)
from utils import language, potts
from utils.language import MaskedModel
from utils.validation import Array

MOST_WORDS = 5  # at one choice, so that the tables stay legible
MOST_TOKENS = 14  # in a sentence whose attention weights are drawn
GROUPS = dict(zip(language.SURVEY, (BLUE, ORANGE, GREEN, GREY), strict=True))


def blank_explorer(model: MaskedModel) -> Explorer:
    """Type a sentence with a blank, and see the likeliest tokens."""
    shown = 8

    def frame() -> list[Axes]:
        (axes,) = style.panels("DistilBERT's likeliest tokens for the blank", height=3.5)
        axes.set(xlim=(-0.6, shown - 0.4), ylim=(-0.17, 1.32), ylabel="probability")
        axes.set(xticks=[], yticks=(0, 0.5, 1))
        axes.spines["bottom"].set_position("zero")
        axes.spines["left"].set_bounds(0, 1)
        return [axes]

    def draw(axes: Axes, *, text: str) -> str:
        blanks = np.exp(model.log_probabilities(text))
        likeliest = np.argsort(-blanks[0])[:shown]
        words, p = model.spell(likeliest), blanks[0, likeliest]
        label(axes, (shown - 1) / 2, 1.24, around_blank(text, 64), size=16, style="italic")
        style.bars(axes, range(shown), p, facecolors=BLUE)
        stamp(axes, list(enumerate(p + 0.07)), [outline(f"{value:.2f}") for value in p], 13, INK)
        for k, word in enumerate(words):
            label(axes, k, -0.1, **fitted(word, 70, 14))
        listed = ", ".join(f"“{w}” {value:.2f}" for w, value in zip(words[:3], p, strict=False))
        caption = f"The likeliest tokens are {listed}."
        tokens = model.spell(model.tokens(text))
        if len(blanks) > 1:
            caption += f" This is the first of {len(blanks)} blanks, all hidden at once."
        elif tokens[-2] == "[MASK]":
            caption += " A blank at the very end invites punctuation. Try a full stop after it."
        if "[UNK]" in tokens:
            caption += " A part of the sentence is unknown to the model, which reads it as [UNK]."
        return caption

    examples = [
        "I spread some _ on my toast.",
        "The keys to the cabinet _ on the table.",
        "The capital of Australia is _.",
        "The capital of France is _.",
        "A robin is a _.",
        "A robin is not a _.",
        "The nurse said that _ was tired.",
        "The engineer said that _ was tired.",
    ]
    controls = {"text": sentence_field("She plays the _ in an orchestra.", examples)}
    return Explorer(frame, draw, controls, slow=True, grid={"text": examples})


def layer_picture() -> Picture:
    """One layer of DistilBERT, as one site passes through it."""

    def frame() -> list[Axes]:
        (axes,) = style.panels("One layer: each site listens, and then works alone", height=3.7)
        axes.set(xlim=(0, 100), ylim=(0, 33), aspect="equal")
        axes.axis("off")

        def box(x: float, y: float, text: str, colour: str, shape: str = "round") -> None:
            look = {"facecolor": to_rgba(colour, 0.2), "edgecolor": colour, "linewidth": 1.8}
            pad = 0.45 if shape == "round" else 0.15
            bbox = look | {"boxstyle": f"{shape},pad={pad}"}
            axes.text(x, y, text, ha="center", va="center", size=12.5, bbox=bbox)

        def arrow(*corners: tuple[float, float], colour: str = INK) -> None:
            look: dict[str, Any] = {"color": colour, "linewidth": 1.8}
            axes.plot(*np.transpose(corners[:-1]), **look)
            head = look | {"arrowstyle": "-|>", "shrinkA": 0, "shrinkB": 0, "mutation_scale": 16}
            axes.annotate("", corners[-1], corners[-2], arrowprops=head)

        box(7.5, 8, "embedding:\ntoken + place", GREY)
        arrow((14.6, 8), (42.4, 8))
        arrow((19, 8), (19, 19), (24, 19), colour=BLUE)
        arrow((31, 28), (31, 22.8), colour=BLUE)
        style.centred(axes, 31, 30, "every site's $x_j$", color=BLUE)
        box(31, 19, "attention:\n12 messages", BLUE)
        arrow((38, 19), (44, 19), (44, 9.7), colour=BLUE)
        arrow((60.5, 8), (60.5, 19), (64, 19), colour=GREEN)
        box(71.5, 19, "small network:\nthis site alone", GREEN)
        arrow((79, 19), (82, 19), (82, 9.7), colour=GREEN)
        for x in (44, 82):
            box(x, 8, "+", INK, "circle")
            arrow((x + 1.6, 8), (x + 4, 8))
            box(x + 9.4, 8, "normalise", GREY)
        arrow((58.8, 8), (80.4, 8))
        arrow((96.8, 8), (100, 8))
        style.centred(axes, 31, 10.3, "$x_i$: 768 numbers")
        for x in (31, 71):
            style.centred(axes, x, 5.5, "residual path", color=GREY)
        axes.plot([17, 17, 99.5, 99.5], [2.8, 1.8, 1.8, 2.8], color=GREY, linewidth=1.2)
        white = {"facecolor": "white", "edgecolor": "none"}
        style.centred(axes, 54, 1.8, "six times over", color=GREY, bbox=white)
        return [axes]

    return picture(
        frame,
        "A site's vector runs from left to right. The messages of 12 heads are added to it, and it "
        "is normalised. Then a small network's result is added, and it is normalised again.",
    )


def coupling_explorer(model: MaskedModel) -> Explorer:
    """The table that the second of two choices uses, before and after its gauge is fixed."""

    def frame() -> list[Axes]:
        axes = style.panels("Only the zero-sum part is a coupling", 2, height=4.1)
        titles = ("as measured: ln p(column | row)", "in the zero-sum gauge")
        for panel, title in zip(axes, titles, strict=True):
            panel.set(xlim=(-0.3, 1), ylim=(1, -0.16), title=title)
            panel.axis("off")
        return axes

    def draw(measured: Axes, fixed: Axes, *, text: str) -> str:
        choices = read_choices(model, text)
        if len(choices) != 2 or max(map(len, choices)) > MOST_WORDS:
            raise ValueError(
                f"This takes two choices of up to {MOST_WORDS} words each, but the sentence has "
                f"{short(', '.join(map('/'.join, choices)), 80)}. Write it like this: "
                "The key/keys is/are here."
            )
        L, (rows, columns) = model.log_conditionals(text)[1], choices
        J = potts.zero_sum(L)
        room = 245 / len(columns)
        size = min(13, room / max(map(text_width, columns)))
        crowded = size <= SMALLEST  # then the labels take two lines in turn
        for axes, table in [(measured, L), (fixed, J)]:
            style.table(axes, table, max(10, np.abs(L).max()), digits="z.1f", size=13)
            for k, word in enumerate(rows):
                label(axes, -0.02, (k + 0.5) / len(rows), ha="right", **fitted(word, 70, 13))
            for k, word in enumerate(columns):
                look = fitted(word, room + 16 * crowded, max(size, SMALLEST))
                label(axes, (k + 0.5) / len(columns), -0.05 - 0.07 * (crowded and k % 2), **look)
        a, b = np.argwhere(np.isclose(J, J.max()))[0]
        return (
            f"The rows are {'/'.join(rows)}, and the columns {'/'.join(columns)}. "
            f"The measured entries run from {signed(L.min())} to {signed(L.max())}. In the "
            f"zero-sum gauge the largest is {J[a, b]:.1f}, for “{rows[a]}” with “{columns[b]}”."
        )

    examples = [
        "On Monday/Thursday/Sunday I had tea/coffee/champagne.",
        "The dog/bird/lion barked/sang/roared.",
        "I/he/they am/is/are late.",
    ]
    start = "Paris/Rome/Madrid/Berlin/Tokyo is the capital of France/Italy/Spain/Germany/Japan."
    controls = {"text": sentence_field(start, examples)}
    return Explorer(frame, draw, controls, slow=True, grid={"text": examples})


def joint_explorer(model: MaskedModel, survey: Mapping[str, Array]) -> Explorer:
    """Measure one coupling from both ends. `survey` maps each sentence to its two results."""
    low, high = -4, 20

    def frame() -> list[Axes]:
        own, plane = style.panels("A joint needs both sites to report the same coupling", 2)
        own.set(xlim=(-0.6, 1.6), ylim=(low, high), ylabel="log odds ratio Δ")
        own.set_xticks([0, 1], ["from the first site", "from the second"])
        own.axhline(0, color=GREY, linewidth=1)
        plane.set(
            xlim=(low, high), ylim=(low, high), xticks=range(0, 21, 5), yticks=range(0, 21, 5)
        )
        plane.set(xlabel="Δ from the first site", ylabel="Δ from the second")
        own.set_yticks(range(0, 21, 5))
        plane.plot([low, high], [low, high], color=PALE)
        plane.text(17.8, 18.7, "equal", color=GREY, ha="right")
        for (group, colour), marker in zip(GROUPS.items(), "os^D", strict=True):
            points = np.array([survey[sentence] for sentence in language.SURVEY[group]])
            plane.plot(*points.T, label=group, **style.dot(colour, marker=marker, markersize=7))
        plane.legend(loc="lower right", handletextpad=0, borderaxespad=0, labelspacing=0.2)
        return [own, plane]

    def draw(own: Axes, plane: Axes, *, text: str) -> str:
        choices = read_choices(model, text)
        ratios, note = language.odds_ratios(model, text), ""
        first, second = map("/".join, choices)
        if ratios.min() < low and ratios.sum() < 0:  # the axes have room for one sign only
            swapped = "/".join(choices[1][::-1])
            ratios, note = -ratios, f" We swapped two words, to {swapped}, which reverses the sign."
        inside = np.clip(ratios, low, high - 2)
        style.bars(own, range(2), inside, width=0.5, facecolors=PURPLE)
        tops = list(enumerate(np.maximum(inside, 0) + 1.1))
        stamp(own, tops, [outline(signed(value, 2)) for value in ratios], 14, INK)
        plane.plot(*ratios, **style.dot(PURPLE, marker="*", markersize=22, markeredgecolor=INK))
        if (inside != ratios).any():
            note += " The bars are cut off at the end of their axis."
        return (
            f"The site of {first} measures {signed(ratios[0], 2)}, and the site of {second} "
            f"{signed(ratios[1], 2)}. So the two odds ratios differ by a factor of "
            f"{np.exp(np.ptp(ratios)):,.1f}.{note}"
        )

    examples = [
        "Shakespeare/Mozart wrote many plays/operas.",
        "The boy/girl said that he/she was tired.",
        "Paris/Rome is the capital of France/Italy.",
        "The red/blue car turned left/right.",
    ]
    controls = {"text": sentence_field("The key/keys is/are on the table.", examples)}
    return Explorer(frame, draw, controls, slow=True, grid={"text": examples})


def three_site_explorer(model: MaskedModel) -> Explorer:
    """The log odds at the last of three choices. Pair couplings would give parallel lines."""

    def frame() -> list[Axes]:
        (axes,) = style.panels("In a Potts model the two lines would be parallel")
        axes.set(xlim=(-0.75, 1.75), ylim=(-1.4, 1.2), xticks=[], yticks=[0])
        axes.set(ylabel="log odds at the third choice")
        axes.spines["bottom"].set_visible(False)
        axes.axhline(0, color=PALE, linewidth=1)
        return [axes]

    def draw(axes: Axes, *, text: str) -> str:
        choices = read_choices(model, text)
        odds = language.last_log_odds(model, text)
        first, second, third = choices
        drops = odds[0] - odds[1]
        y = odds / max(2, np.abs(odds).max())  # each point carries its number, in place of a scale
        # Labels of points that lie close together move apart.
        gap = y[:, :1] - y[:, 1:]
        heights = y + np.copysign(np.maximum(0, 0.22 - np.abs(gap)) / 2, gap) * [1, -1]
        for k, (colour, marker) in enumerate([(BLUE, "o"), (RED, "s")]):
            axes.plot([0, 1], y[:, k], color=colour, marker=marker, markersize=10)
            left, right = (signed(value) for value in odds[:, k])
            look = {"color": colour, "size": 15}
            label(axes, -0.06, heights[0, k], f"{short(second[k], 14)}  {left}", ha="right", **look)
            label(axes, 1.06, heights[1, k], right, ha="left", **look)
            label(axes, k, -1.32, short(first[k], 20), size=17)
            side = f"{'↑↓'[k]} {short(third[k], 14)}"
            label(axes, 1.74, 0.16 - 0.32 * k, side, ha="right", color=GREY, size=15)
        return (
            f"Going from “{first[0]}” to “{first[1]}” changes the log odds of “{third[0]}” "
            f"against “{third[1]}” by {signed(-drops[0])} with “{second[0]}”, and by "
            f"{signed(-drops[1])} with “{second[1]}”. The three-site term is the gap, "
            f"{np.ptp(drops):.1f}."
        )

    examples = [
        "The key/keys near the box/boxes is/are on the table.",
        "The film was very/not good/bad, so I was happy/sad.",
        "My aunt/uncle said the key/keys is/are here.",
    ]
    controls = {"text": sentence_field("The cat/cats and/near the dog is/are asleep.", examples)}
    return Explorer(frame, draw, controls, slow=True, grid={"text": examples})


def heads_explorer(model: MaskedModel, by_place: Array, by_word: Array) -> Explorer:
    """Every head's two scores, each (6, 12), and one head's weights before and after a shuffle."""

    @lru_cache(maxsize=4)
    def read(text: str) -> tuple[list[str], np.ndarray, Array]:
        tokens = model.spell(model.tokens(text))
        if len(tokens) - 2 > MOST_TOKENS:
            raise ValueError(
                f"The sentence has too many tokens to draw: {len(tokens) - 2}, where {MOST_TOKENS} "
                "fit. Shorten it."
            )
        return tokens, *language.shuffled_attention(model, text, seed=0)

    def frame() -> list[Axes]:
        plane, *sentences = style.panels(
            "A few heads keep to places, a few follow words, and most lie between",
            3,
            height=4.35,
            width_ratios=(1.1, 1, 1),
        )
        plane.set(xlim=(-0.12, 1.07), ylim=(-0.12, 1.07), xticks=(0, 0.5, 1), yticks=(0, 0.5, 1))
        plane.set(xlabel="keeps to places", ylabel="follows the words", title="all 72 heads")
        plane.plot(by_place.ravel(), by_word.ravel(), **style.dot(GREY, markersize=6, alpha=0.6))
        for axes, title in zip(sentences, ("the sentence", "shuffled"), strict=True):
            axes.set(xlim=(-1, 2), ylim=(1.14, -0.04), title=title)
            axes.axis("off")
            style.centred(axes, 0.5, 1.12, "left looks at right", color=GREY)
        return [plane, *sentences]

    def draw(plane: Axes, before: Axes, after: Axes, *, text: str, layer: int, head: int) -> str:
        tokens, order, weights = read(text)
        A = weights[:, layer, head]
        plane.plot(by_place[layer], by_word[layer], **style.dot(INK, markersize=6))
        place, word = by_place[layer, head], by_word[layer, head]
        plane.plot(place, word, **style.dot(BLUE, markersize=15, markeredgecolor="white"))
        _links(before, tokens, A[0])
        _links(after, [tokens[k] for k in order], A[1])
        markers = A[0, 1:-1][:, [0, -1]].sum(axis=1).mean()
        return (
            f"Layer {layer}, head {head} (the blue dot) scores {signed(place, 2)} by place and "
            f"{signed(word, 2)} by word. The rest of its layer is black. In this sentence, "
            f"{markers:.0%} of its weight goes to [CLS] and [SEP]."
        )

    examples = ["my sister saw your sister and my dog"]
    controls = {
        "layer": steps("layer", list(range(6)), 1),
        "head": steps("head", list(range(12)), 9),
        "text": sentence_field(language.TO_SHUFFLE[0], examples),
    }
    return Explorer(frame, draw, controls, grid={"text": examples})


def _links(axes: Axes, tokens: list[str], A: Array) -> None:
    """List the tokens twice, and join i on the left to j on the right as darkly as A_ij."""
    y = np.linspace(0, 1, len(tokens))
    i, j = np.indices(A.shape).reshape(2, -1)
    lines = [[(0.04, left), (0.96, right)] for left, right in zip(y[i], y[j], strict=True)]
    shades = [to_rgba(BLUE, min(weight, 1)) for weight in A.ravel()]
    axes.add_collection(LineCollection(lines, colors=shades, linewidths=2.6), False)
    size = min(13, 200 / len(tokens))
    for token, height in zip(tokens, y, strict=True):
        look = fitted(token, 68, size) | {"color": GREY if token in ("[CLS]", "[SEP]") else INK}
        label(axes, 0, height, ha="right", **look)
        label(axes, 1, height, ha="left", **look)


def weights_picture(tokens: Sequence[str], A: Array, couplings: Mapping[str, float]) -> Picture:
    """A blank's mean attention weight on each token, above its coupling to some of them.

    Only copies of the lesson from earlier releases draw it.
    """
    sites = [list(tokens).index(word) for word in couplings]
    colours = [BLUE if k in sites else PALE for k in range(len(tokens))]

    def frame() -> list[Axes]:
        weights, measured = style.panels(
            "Attention weights are not couplings", rows=2, height=4.2, sharex=True
        )
        weights.bar(range(len(tokens)), A, color=colours)
        weights.set(ylabel="mean weight", ylim=(0, 1.1 * A.max()))
        bars = measured.bar(sites, list(couplings.values()), color=PURPLE)
        measured.bar_label(bars, fmt="%.1f")
        weights.bar_label(weights.bar(sites, A[sites], color=BLUE), fmt="%.2f")
        measured.set(ylabel="coupling Δ", ylim=(0, 1.25 * max(couplings.values())))
        measured.set_xticks(range(len(tokens)), [t.replace("[MASK]", "_") for t in tokens])
        return [weights, measured]

    both = zip(couplings.items(), A[sites], strict=True)
    listed = (f"“{word}” has weight {a:.2f} and coupling {J:.1f}" for (word, J), a in both)
    return picture(frame, f"Seen from the blank, {'; '.join(listed)}.")
