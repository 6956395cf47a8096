"""The figures of lesson 11."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, Picture, buttons, field, picture, steps
from potts_course.teaching.lettering import outline, stamp
from potts_course.teaching.style import BLUE, GREY, INK, ORANGE, PALE, RED
from utils import language, potts
from utils.language import ALPHABET
from utils.potts import PottsModel
from utils.validation import Array, IntArray

PAIRS = {
    "first two": (0, 1),
    "middle two": (1, 2),
    "last two": (2, 3),
    "1st and 3rd": (0, 2),
    "2nd and 4th": (1, 3),
    "first and last": (0, 3),
}


def guess_explorer(model: PottsModel) -> Explorer:
    """Type a word with a blank, and see the model's guess beside the true conditional."""

    def frame() -> list[Axes]:
        row, guess = style.panels(
            "A model of pairs can only come close to English", 2, height=3.3, width_ratios=(1, 3.6)
        )
        row.set(xlim=(-0.6, 3.6), ylim=(-1, 1))
        row.axis("off")
        guess.set(xlim=(-0.7, 25.7), ylim=(0, 1.02), yticks=(0, 0.5, 1))
        guess.set(xlabel="letter in the blank", ylabel="probability")
        guess.set_xticks(range(26), list(ALPHABET), fontsize=14)
        looks = {"English, by counting": style.swatch(INK), "the Potts model": style.swatch(ORANGE)}
        style.legend(guess, looks, **style.ABOVE)
        return [row, guess]

    def draw(row: Axes, guess: Axes, *, text: str) -> str:
        word, site = language.read_blank(text)
        p, truth = model.conditionals([word])[0, site], language.true_conditional(text)
        letters = ["_" if i == site else ALPHABET[a] for i, a in enumerate(word)]
        fills = [INK if i == site else GREY for i in range(4)]
        style.discs(row, range(4), 0, [a.replace("_", "?") for a in letters], fills, 32)
        style.bars(guess, np.arange(26) - 0.2, truth, width=0.4, facecolors=INK)
        style.bars(guess, np.arange(26) + 0.2, p, width=0.4, facecolors=ORANGE)
        pattern = "".join(letters)
        if not truth.any():
            return f"No word in the list fits {pattern}. The model still guesses {_likeliest(p)}."
        return f"For {pattern}, English has {_likeliest(truth)}. The model has {_likeliest(p)}."

    controls = {"text": field("word with a blank", "l_ve", example="s_op")}
    examples = ["s_op", "th_t", "_ake", "wo_d", "q_it", "b_ll", "pl_f"]
    return Explorer(frame, draw, controls, grid={"text": examples})


def _likeliest(p: Array) -> str:
    return ", ".join(f"{ALPHABET[a]} {p[a]:.2f}" for a in np.argsort(-p)[:3] if p[a] >= 0.005)


def tables_explorer(by_use: PottsModel, once_each: PottsModel) -> Explorer:
    """One zero-sum table of a fit, with its largest and its most negative entries."""
    tables = {
        "by its use": potts.zero_sum(by_use.couplings),
        "once": potts.zero_sum(once_each.couplings),
    }
    limit = max(np.abs(J).max() for J in tables.values())
    shown = 7

    def frame() -> list[Axes]:
        table, ranks = style.panels(
            "The couplings are rules of spelling", 2, height=4.35, width_ratios=(1, 1.35)
        )
        style.table_frame(table, "", ALPHABET, xlabel="later letter", ylabel="earlier letter")
        table.tick_params(labelsize=9, pad=2)
        ranks.set(xlim=(-1.35 * limit, 1.35 * limit), ylim=(shown - 0.4, -0.6), yticks=[])
        ranks.set(xlabel="zero-sum coupling", title="most avoided            most favoured")
        ranks.spines["left"].set_position("zero")
        return [table, ranks]

    def draw(table: Axes, ranks: Axes, *, letters: str, counted: str) -> str:
        pair = PAIRS[letters]
        J = tables[counted][pair]
        table.pcolormesh(
            *[np.linspace(0, 1, 27)] * 2, J, cmap=style.SIGNED, vmin=-limit, vmax=limit
        )
        order, listed = np.argsort(J, axis=None), []
        for cells, colour in [(order[::-1][:shown], RED), (order[:shown], BLUE)]:
            values, (a, b) = J.flat[cells], np.divmod(cells, 26)
            names = [_placed(pair, ALPHABET[x], ALPHABET[y]) for x, y in zip(a, b, strict=True)]
            ranks.barh(range(shown), values, height=0.75, color=colour)
            ends = np.column_stack([values + np.sign(values) * 0.17 * limit, range(shown)])
            stamp(ranks, ends, [outline(name, bold=True) for name in names], 14, INK)
            listed.append(", ".join(f"{n} {v:.1f}" for n, v in zip(names, values, strict=True)))
        return f"Most favoured: {listed[0]}. Most avoided: {listed[1]}.".replace("-", "−")

    controls = {
        "letters": buttons("letters", list(PAIRS), "first two"),
        "counted": buttons("count each word", list(tables), "by its use"),
    }
    return Explorer(frame, draw, controls)


def _placed(pair: tuple[int, int], first: str, second: str) -> str:
    """Show two letters at their sites, like w··h."""
    return "".join({pair[0]: first, pair[1]: second}.get(i, "·") for i in range(4))


def ladder_picture(bits: Mapping[str, float]) -> Picture:
    """What each model pays for a word, and among how many equal strings that is a choice."""
    values = np.array(list(bits.values()))
    among = [f"{float(f'{2**value:.3g}'):,.0f}" for value in values]

    def frame() -> list[Axes]:
        (axes,) = style.panels("Pairs take us most of the way down to English", height=3.5)
        colours = [ORANGE if "pairs" in name else GREY for name in bits]
        axes.barh(list(bits), values, height=0.7, color=[*colours[:-1], INK])
        axes.set(xlim=(0, 29), xticks=range(0, 21, 5), xlabel="cross-entropy (bits a word)")
        axes.set_yticks(range(len(bits)), list(bits), fontsize=13)
        axes.invert_yaxis()
        axes.spines["bottom"].set_bounds(0, 20)
        for k, value in enumerate(values):
            axes.text(value - 0.2, k, f"{value:.2f}", ha="right", va="center", color="white")
            axes.text(value + 0.3, k, f"like a choice among {among[k]}", va="center")
        return [axes]

    rungs = "; ".join(f"{name} {value:.2f}" for name, value in bits.items())
    return picture(frame, f"Bits a word: {rungs}.")


def sampler_explorer(history: IntArray, exact: Array, english: Array) -> Explorer:
    """Watch Gibbs chains, shape (sweeps + 1, chains, 4), approach the model's exact table."""
    real = english[tuple(np.moveaxis(history, -1, 0))] > 0
    opening = ALPHABET.index("t"), ALPHABET.index("h")
    curves = {
        "are in the list": (real.mean(axis=1), exact[english > 0].sum(), BLUE),
        "begin with th": ((history[..., :2] == opening).all(-1).mean(1), exact[opening].sum(), RED),
    }
    last = len(history) - 1

    def frame() -> list[Axes]:
        page, shares = style.panels("Noise turns into words, and settles at the exact shares", 2)
        page.set_title("24 of the chains; real words are bold")
        shares.set(xlim=(-0.5, last + 0.5), ylim=(0, 0.8), xlabel="sweeps")
        shares.set(ylabel=f"share of {history.shape[1]:,} chains")
        for name, (measured, target, colour) in curves.items():
            shares.plot(measured, color=colour)
            shares.axhline(target, color=INK, linestyle="--", linewidth=1.2)
            shares.text(last - 1.5, target + 0.04, name, color=colour, ha="right")
        style.legend(shares, {"exact": {"color": INK, "ls": "--", "lw": 1.2}}, loc="center right")
        _page_frame(page, columns=4, rows=6)
        return [page, shares]

    def draw(page: Axes, shares: Axes, *, sweeps: int) -> str:
        _write(page, history[sweeps, :24], real[sweeps, :24], columns=4, size=19)
        shares.axvline(sweeps, color=PALE, zorder=0)
        said = []
        for name, (measured, target, colour) in curves.items():
            shares.plot(sweeps, measured[sweeps], **style.dot(colour))
            said.append(f"{measured[sweeps]:.0%} {name} (exact: {target:.0%})")
        return f"After {sweeps} sweep{'s' * (sweeps != 1)}, {' and '.join(said)}."

    return Explorer(frame, draw, {"sweeps": steps("sweeps", list(range(last + 1)), last)})


def _page_frame(axes: Axes, *, columns: int, rows: int) -> None:
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.6))
    axes.axis("off")


def _write(axes: Axes, strings: IntArray, real: np.ndarray, *, columns: int, size: float) -> None:
    """Lay strings out in reading order: real words in bold blue, and the others in grey."""
    places = [(k % columns, k // columns) for k in range(len(strings))]
    shapes = [outline(s, bold=bool(r)) for s, r in zip(language.spell(strings), real, strict=True)]
    stamp(axes, places, shapes, size, [BLUE if r else GREY for r in real])


def discoveries_picture(strings: IntArray, english: Array) -> Picture:
    """Strings that a fit has never seen, likeliest first, with the real words marked."""
    real = english[tuple(strings.T)] > 0

    def frame() -> list[Axes]:
        (page,) = style.panels("The model finds words that it was never shown", height=4.2)
        page.set_title("likeliest first; those in the full list are bold")
        _page_frame(page, columns=10, rows=-(-len(strings) // 10))
        _write(page, strings, real, columns=10, size=16)
        return [page]

    found, invented = (", ".join(language.spell(strings[which])[:6]) for which in (real, ~real))
    return picture(
        frame,
        f"{real.sum()} of the {len(strings)} are in the full list, such as {found}. "
        f"The others include {invented}.",
    )


def _draw_losses(axes: Axes, losses: Mapping[str, float]) -> None:
    values = np.array(list(losses.values()))
    axes.plot(values, range(len(values)), **style.dot(BLUE))
    axes.set_yticks(range(len(values)), list(losses))
    axes.set(ylim=(len(values) - 0.5, -0.8), xlim=(values.min() - 0.1, values.max() + 0.1))
    axes.set(xlabel="held-out loss (nats a letter)")
    axes.grid(axis="y", color=PALE)
    for k, value in enumerate(values):
        style.centred(axes, value, k - 0.38, f"{value:.2f}")


def _listed(losses: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in losses.items())


def contest_picture(losses: Mapping[str, float], head: PottsModel) -> Picture:
    """Held-out losses, beside the size of each of one head's zero-sum tables, which is |A_ij|."""
    sizes = np.linalg.norm(potts.zero_sum(head.couplings), axis=(2, 3))
    sizes /= sizes.max()

    def frame() -> list[Axes]:
        title = "One tied head matches the full model, by listening next door"
        loss, weights = style.panels(title, 2, height=3.4, width_ratios=(1.7, 1))
        _draw_losses(loss, losses)
        name = "tied head: |A| / its largest"
        style.table_frame(weights, name, "0123", xlabel="site j", ylabel="site i")
        style.table(weights, sizes.round(1), 1.3, digits="z.1f")
        return [loss, weights]

    return picture(
        frame,
        f"Held-out loss: {_listed(losses)}. The tied head puts "
        f"{np.trace(sizes, 1) / np.triu(sizes).sum():.0%} of its weight on neighbouring letters.",
    )


def heads_picture(losses: Mapping[str, float], A: Array) -> Picture:
    """For older copies of the lesson: losses, beside softmax heads' weights, (heads, 4, 4)."""

    def frame() -> list[Axes]:
        loss, *heads = style.panels(
            "Two heads nearly match the full model, by listening next door",
            1 + len(A),
            height=3.3,
            width_ratios=(1.25, *[1] * len(A)),
        )
        _draw_losses(loss, losses)
        for k, axes in enumerate(heads):
            style.table_frame(axes, f"A of softmax head {k}", "0123", xlabel="site j")
            style.table(axes, A[k].round(1), 1, digits="z.1f")
        heads[0].set_ylabel("site i")
        return [loss, *heads]

    next_door = (A * (np.eye(4, k=1) + np.eye(4, k=-1))).sum(axis=-1).mean()
    return picture(
        frame,
        f"Held-out loss: {_listed(losses)}. The softmax heads put {next_door:.1f} of their weight "
        "on neighbouring letters.",
    )


def letters_picture(v: Array) -> Picture:
    """A number for each letter, in order of size."""
    v = v * np.sign(v[ALPHABET.index("a")])  # an eigenvector has no sign of its own
    order = np.argsort(-v)

    def frame() -> list[Axes]:
        (axes,) = style.panels("The head has discovered the vowels", height=2.8)
        axes.bar(range(26), v[order], color=[RED if x > 0 else BLUE for x in v[order]])
        axes.set_xticks(range(26), [ALPHABET[a] for a in order], fontsize=16)
        axes.set(xlim=(-0.7, 25.7), xlabel="letter a", ylabel="v(a)")
        axes.axhline(0, color=GREY, linewidth=1)
        return [axes]

    first = ", ".join(ALPHABET[a] for a in order[:6])
    return picture(frame, f"The letters with the largest v are, in order, {first}.")
