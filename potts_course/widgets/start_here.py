"""The figures of lesson 00."""

from string import ascii_lowercase

import numpy as np
from matplotlib.axes import Axes
from scipy.special import entr, rel_entr, softmax

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, buttons, field, slider
from potts_course.teaching.lettering import outline, stamp
from potts_course.teaching.style import BLUE, COLOURS, GREY, INK, LETTERS, PALE, PURPLE
from utils import language, potts


def word_explorer() -> Explorer:
    """Type four letters with a blank, and see how often English fills it in each way."""
    words, counts = language.four_letter_words()
    shown = 7

    def frame() -> list[Axes]:
        row, guess = style.panels(
            "The other letters tell you about the hidden one", 2, height=2.5, width_ratios=(2, 4)
        )
        row.set(xlim=(-0.6, 3.6), ylim=(-1, 1))
        row.axis("off")
        guess.set(xlim=(-0.6, shown - 0.4), ylim=(-0.2, 1.18), ylabel="probability")
        guess.set(xticks=[], yticks=(0, 0.5, 1))
        guess.spines["bottom"].set_position("zero")
        guess.spines["left"].set_bounds(0, 1)
        return [row, guess]

    def draw(row: Axes, guess: Axes, *, text: str) -> str:
        colours, site = language.read_blank(text)
        letters = ["_" if i == site else ascii_lowercase[a] for i, a in enumerate(colours)]
        pattern = "".join(letters)
        fits = np.delete(words == colours, site, axis=1).all(axis=1)
        if not fits.any():
            raise ValueError(f"No word in the list fits “{pattern}”.")
        names, p = language.spell(words[fits][:shown]), (counts[fits] / counts[fits].sum())[:shown]
        letters[site] = "?"
        style.discs(row, range(4), 0, letters, [INK if i == site else GREY for i in range(4)], 46)
        style.bars(guess, range(len(p)), p, facecolors=BLUE)
        stamp(guess, list(enumerate(p + 0.09)), [outline(f"{value:.2f}") for value in p], 13, INK)
        stamp(guess, [(k, -0.12) for k in range(len(p))], list(map(outline, names)), 15, INK)
        if len(p) == 1:
            return f"Only one word in the list fits “{pattern}”, and that is “{names[0]}”."
        return (
            f"{fits.sum()} words in the list fit “{pattern}”. Counting how often each is used, "
            f"“{names[0]}” has probability {p[0]:.2f}, and “{names[1]}” has {p[1]:.2f}."
        )

    controls = {"text": field("word with a blank", "_ake", example="wor_")}
    examples = ["wor_", "b_ll", "q_it", "_ool", "ca_e"]
    return Explorer(frame, draw, controls, grid={"text": examples})


def first_guess_explorer() -> Explorer:
    """Choose the colours on either side of a hidden site, and see the best possible guess."""
    model = potts.chain(3, 1.2 * np.eye(3))

    def frame() -> list[Axes]:
        row, guess = style.panels("The neighbours tell you about the hidden colour", 2, height=2.7)
        row.set(xlim=(-0.6, 2.6), ylim=(-1, 1))
        row.axis("off")
        row.plot([0, 2], [0, 0], color=GREY)
        style.colour_frame(guess, 3, xlabel="hidden colour", ylabel="probability")
        return [row, guess]

    def draw(row: Axes, guess: Axes, *, left: int, right: int) -> str:
        p = model.conditionals([[left, 0, right]])[0, 1]
        style.masked_row(row, [left, None, right], size=56)
        style.colour_bars(guess, p)
        return f"Between {LETTERS[left]} and {LETTERS[right]}, the guess is {style.in_words(p)}."

    colours = style.colour_options(3)
    controls = {"left": buttons("left", colours, 0), "right": buttons("right", colours, 0)}
    return Explorer(frame, draw, controls)


def cross_entropy_explorer() -> Explorer:
    """Move three scores, and watch the loss split into the source's part and the forecast's."""
    sources = {
        "½ ¼ ¼": np.array([0.5, 0.25, 0.25]),
        "⅓ ⅓ ⅓": np.full(3, 1 / 3),
        "1 0 0": np.array([1.0, 0, 0]),
    }

    def frame() -> list[Axes]:
        forecast, loss = style.panels("A forecast can remove the KL, but never the entropy", 2)
        style.colour_frame(forecast, 3, xlabel="colour", ylabel="probability")
        looks = {"forecast (bars)": style.swatch(GREY), "source": style.dot(INK, marker="D")}
        style.legend(forecast, looks, **style.ABOVE)
        loss.set(xlim=(0, 4.8), ylim=(-1, 1), xlabel="cross-entropy (nats)", yticks=[])
        looks = {"entropy": style.swatch(PALE), "KL": style.swatch(PURPLE)}
        style.legend(loss, looks, **style.ABOVE)
        return [forecast, loss]

    def draw(forecast: Axes, loss: Axes, *, source: str, **scores: float) -> str:
        truth, p = sources[source], softmax(list(scores.values()))
        # Rounded first, so that the sum on the screen adds up.
        entropy, kl = entr(truth).sum().round(3), rel_entr(truth, p).sum().round(3)
        style.bars(forecast, range(3), p, facecolors=COLOURS[:3])
        forecast.plot(range(3), truth, **style.dot(INK, marker="D", markeredgecolor="white"))
        loss.broken_barh([(0, entropy), (entropy, kl)], (-0.4, 0.8), facecolors=[PALE, PURPLE])
        loss.text(0.05, 0.5, f"{entropy:z.3f} + {kl:z.3f} = {entropy + kl:.3f}")
        return (
            f"The forecast is {style.in_words(p)}. Its cross-entropy is {entropy + kl:.3f} nats: "
            f"{entropy:z.3f} of entropy, plus {kl:z.3f} of KL."
        )

    controls = {
        letter: slider(f"score of {letter}", -2, 2, start, step=0.1)
        for letter, start in zip("RGB", (-0.5, 1.0, 0.0), strict=True)
    }
    controls["source"] = buttons("source", list(sources), "½ ¼ ¼")
    whole = [-2.0, 0.0, 1.0, 2.0]
    grid = {"R": [*whole, 0.7, 1.7], "G": whole, "B": whole}
    return Explorer(frame, draw, controls, grid=grid)
