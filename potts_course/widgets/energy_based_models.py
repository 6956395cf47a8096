"""The figures of lesson 06."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon
from scipy.special import softmax

from potts_course.teaching import style
from potts_course.teaching.explorer import (
    Explorer,
    Picture,
    buttons,
    picture,
    slider,
    steps,
    switch,
)
from potts_course.teaching.graph_layout import lay_out
from potts_course.teaching.graph_picture import draw_graph
from potts_course.teaching.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED
from utils import graphical
from utils.validation import Array

from .separation import SIX, SIX_PLACES


def descent_explorer() -> Explorer:
    """Gradient descent on four potentials and on four energies, with one step size."""
    f, last, floor = np.array([0.60, 0.30, 0.09, 0.01]), 60, 1e-3
    colours = (BLUE, GREEN, PURPLE, ORANGE)

    def frame() -> list[Axes]:
        both = style.panels("A potential must stay positive; an energy may be anything", 2)
        for axes, name in zip(
            both, ("learning the potentials", "learning the energies"), strict=True
        ):
            axes.set(title=name, xlabel="step", xlim=(0, last), yscale="log", ylim=(floor / 1.5, 1))
            axes.set_yticks([0.001, 0.01, 0.1, 1], ["0.001", "0.01", "0.1", "1"])
            axes.hlines(f, 0, last, colors=colours, linestyles=":", linewidth=1.5)
        both[0].set(ylabel="probability of each state")
        looks = {"model": {"color": GREY}, "data": {"color": GREY, "linestyle": ":"}}
        style.legend(both[1], looks, loc="lower right", ncols=2)
        return both

    def draw(left: Axes, right: Axes, *, rate: float) -> str:
        potentials, energies = [np.ones(4)], [np.zeros(4)]
        for _ in range(last):
            phi, E = potentials[-1], energies[-1]
            if phi.min() > 0:
                potentials.append(phi - rate * (1 / phi.sum() - f / phi))
            energies.append(E - rate * (f - np.exp(-E) / np.exp(-E).sum()))
        shares = np.array(potentials) / np.sum(potentials, axis=1, keepdims=True)
        fitted = softmax(-np.array(energies), axis=1)
        for axes, p in ((left, shares), (right, fitted)):
            for column, colour in zip(np.maximum(p, floor).T, colours, strict=True):
                axes.plot(column, color=colour)
        if potentials[-1].min() > 0:
            fate = f"the potentials stay positive for all {last} steps"
        else:
            fate = f"a potential reaches −{-potentials[-1].min():.3f} at step {len(shares) - 1}"
            left.plot(len(shares) - 1, floor, **style.dot(RED, marker="X", markersize=14))
            left.text(
                len(shares) + 1, floor, "negative: the loss is undefined", color=RED, va="center"
            )
        return (
            f"With step size {rate:.1f}, {fate}. After {last} steps the energies give the rarest "
            f"state {fitted[-1, -1]:.3f}, where the data give it {f[-1]:.3f}."
        )

    return Explorer(frame, draw, {"rate": slider("step size", 0.1, 3, 1, step=0.1)})


def cliques_picture() -> Picture:
    """The six-variable graph and its energy terms, without and with a triangle."""

    def frame() -> list[Axes]:
        both = style.panels("One energy term for each maximal clique", 2, height=3.5)
        sums = ("$E_{ab} + E_{be}", "$E_{abe}")
        for axes, extra, terms in zip(both, ("", ", a - e"), sums, strict=True):
            scene = lay_out(graphical.read_graph(SIX + extra), SIX_PLACES)
            if extra:
                corners = [node["at"] for node in scene["nodes"] if node["name"] in "abe"]
                axes.add_patch(Polygon(corners, color=ORANGE, alpha=0.35, linewidth=0))
            draw_graph(axes, scene)
            axes.set_title(terms + " + E_{bc} + E_{ad} + E_{ef}$", y=-0.1, size=16)
        return both

    return picture(
        frame,
        "Left: six variables with the edges a-b, b-c, a-d, b-e and e-f, and five energy terms. "
        "Right: the edge a-e closes a shaded triangle, and one term in a, b and e replaces two.",
    )


def experts_explorer() -> Explorer:
    """Three opinions about a number from 1 to 24, multiplied and averaged."""
    n = np.arange(1, 25)
    objections = {"even": n % 2 != 0, "a multiple of 3": n % 3 != 0, "at most 9": n > 9}

    def frame() -> list[Axes]:
        (axes,) = style.panels("A product keeps only what every expert accepts", height=3.6)
        axes.set(xlim=(0.3, 24.7), ylim=(0, 1), xticks=n, xlabel="the number", ylabel="probability")
        looks = {"product of the experts": style.swatch(BLUE), "their average": style.dot(ORANGE)}
        style.legend(axes, looks, loc="upper right")
        return [axes]

    def draw(axes: Axes, *, even: bool, triple: bool, small: bool, penalty: float) -> str:
        names = [name for name, on in zip(objections, (even, triple, small), strict=True) if on]
        energies = penalty * np.array([objections[name] for name in names] or [0 * n])
        product, average = softmax(-energies.sum(axis=0)), softmax(-energies, axis=1).mean(axis=0)
        style.bars(axes, n, product, facecolors=BLUE)
        axes.plot(n, average, **style.dot(ORANGE, markersize=7))
        if not names:
            return f"With no expert, the energy is flat: each number has {product[0]:.3f}."
        accepted = ~np.any([objections[name] for name in names], axis=0)
        return (
            f"The number should be {' and '.join(names)}, which leaves "
            f"{', '.join(map(str, n[accepted]))}. The product puts {product[accepted].sum():.3f} "
            f"of its probability there, and the average {average[accepted].sum():.3f}."
        )

    controls = {
        "even": switch("“it is even”", True),
        "triple": switch("“it is a multiple of 3”", True),
        "small": switch("“it is at most 9”"),
        "penalty": slider("energy of an objection", 0.5, 6, 4, step=0.5),
    }
    return Explorer(frame, draw, controls)


def rbm_picture() -> Picture:
    """Four visible and two hidden units, with edges only between the layers."""
    places = {f"x{'₁₂₃₄'[i]}": (i, 1.0) for i in range(4)} | {"h₁": (0.75, 0), "h₂": (2.25, 0)}
    text = ", ".join(f"'{x}' - '{h}'" for x in list(places)[:4] for h in ("h₁", "h₂"))

    def frame() -> list[Axes]:
        (axes,) = style.panels("Restricted: no edge within a layer", height=2.7)
        scene = lay_out(graphical.read_graph(text), places)
        draw_graph(axes, scene)
        rows = sorted({node["at"][1] for node in scene["nodes"]})
        for y, name in zip(rows, ("hidden", "visible"), strict=True):
            axes.text(scene["box"][0], y, name, ha="right", va="center", color=GREY)
        return [axes]

    return picture(frame, "Two hidden units above four visible ones. Eight edges join the layers.")


def rbm_explorer() -> Explorer:
    """An RBM learns the four two-by-two images that show one stripe."""
    x, stripes = graphical.binary_states(4), [3, 5, 10, 12]

    def frame() -> list[Axes]:
        axes, images = style.panels(
            "Hidden units let the model move its probability onto the data",
            rows=2,
            height_ratios=(6, 1),
            sharex=True,
        )
        axes.set(xlim=(-0.6, 15.6), ylim=(0, 0.36), ylabel="probability", xticks=[])
        axes.plot(stripes, [0.25] * 4, "_", color=INK, markersize=38, markeredgewidth=2)
        looks = {"data": {"color": INK}, "model, on the data": style.swatch(BLUE)}
        style.legend(axes, looks | {"model, elsewhere": style.swatch(ORANGE)}, ncols=3, loc=9)
        for k, pixels in enumerate(x):
            inset = images.inset_axes((k - 0.35, 0, 0.7, 1), transform=images.transData)
            shades: Array = pixels.reshape(2, 2)
            inset.pcolormesh(shades[::-1], cmap="Greys", vmin=-0.3, vmax=1.2, edgecolors="white")
            inset.set(aspect="equal")
            inset.axis("off")
        images.set(ylim=(0, 1))
        images.axis("off")
        return [axes]

    def draw(axes: Axes, *, hidden: int, count: int) -> str:
        machine = graphical.train_rbm(x[stripes], hidden, steps=count, seed=0)
        p = softmax(-graphical.rbm_free_energy(x, *machine))
        colours = [BLUE if k in stripes else ORANGE for k in range(16)]
        style.bars(axes, range(16), p, facecolors=colours)
        return (
            f"With {hidden} hidden unit{'s' * (hidden != 1)} and {count} steps, the four stripes "
            f"share {p[stripes].sum():.2f} of the probability. The loss is "
            f"{-np.log(p[stripes]).mean():.2f} nats, and no model can get below {np.log(4):.2f}."
        )

    controls = {
        "hidden": buttons("hidden units", [0, 1, 2, 3], 2),
        "count": steps("training steps", [0, 30, 100, 150, 200, 300, 1000], 1000),
    }
    return Explorer(frame, draw, controls, slow=True)
