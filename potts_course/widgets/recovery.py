"""The figures of the recovery lab."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LogNorm, Normalize
from matplotlib.ticker import LogLocator, NullFormatter
from numpy.typing import ArrayLike

from potts_course.teaching import style
from potts_course.teaching.explorer import Explorer, Picture, buttons, picture, steps
from potts_course.teaching.style import BLUE, GREY, INK, ORANGE, PALE, RED
from utils import potts, recovery
from utils.potts.model import AnyModel
from utils.recovery.chains import SamplerErrors, autocorrelation
from utils.recovery.family import nearest_factors
from utils.validation import Array

# One colour scale for each quantity, on every map.
ERRORS, EXCESSES, LOSSES = (LogNorm, 0.02, 3), (LogNorm, 0.1, 300), (Normalize, 0, 1.6)


def model_picture(model: potts.PottsModel) -> Picture:
    """The factors of a model, or the nearest ones: a graph for A, and the table U."""
    A, U = nearest_factors(model)
    A, U = A / max(A.max(), 1e-12), U * A.max()
    sites, q = model.fields.shape
    places = 1j * np.exp(-2j * np.pi * np.arange(sites) / sites)
    bonds = [(i, j) for i, j in np.argwhere(np.triu(np.abs(A) > 1e-6))]
    negative = [f"{i}–{j}" for i, j in bonds if A[i, j] < 0]

    def frame() -> list[Axes]:
        graph, table = style.panels("The planted model: one weight for each bond, one table", 2)
        graph.set(title="position weights A (the largest is 1)", aspect="equal")
        graph.set(xlim=(-1.3, 2.5), ylim=(-1.2, 1.2))
        graph.axis("off")
        looks: dict[str, dict[str, Any]] = {
            "positive": {"color": RED},
            "negative": {"color": BLUE, "linestyle": "--"},
        }
        for i, j in bonds:
            ends, look = places[[i, j]], looks["positive" if A[i, j] > 0 else "negative"]
            graph.plot(ends.real, ends.imag, linewidth=5 * abs(A[i, j]), **look)
        for site, place in enumerate(places):
            style.discs(graph, [place.real], place.imag, [str(site)], [INK], size=27)
        style.legend(graph, looks, loc="center right")
        style.table_frame(table, "colour table U, zero-sum gauge", list(style.LETTERS[:q]))
        style.table(table, U, max(np.abs(U).max(), 1e-12))
        return [graph, table]

    return picture(
        frame,
        f"{sites} sites with {len(bonds)} bonds. Negative bonds: {', '.join(negative) or 'none'}. "
        f"The diagonal of the colour table is {', '.join(f'{u:z.2f}' for u in np.diag(U))}.",
    )


def chain_picture(chain: ArrayLike, independent: ArrayLike) -> Picture:
    """The first rows of a chain and of independent samples, and the memory of site 0."""
    sets = {"independent samples": np.asarray(independent), "one Gibbs chain": np.asarray(chain)}
    rhos = [autocorrelation(rows[:, 0] == 0)[:31] for rows in sets.values()]

    def frame() -> list[Axes]:
        *strips, memory = style.panels("A chain remembers where it has been", 3, height=4.2)
        for axes, (name, rows) in zip(strips, sets.items(), strict=True):
            shown = rows[:14]
            axes.set(title=name, xlabel="site", ylabel="row", xticks=range(rows.shape[1]))
            axes.set(xlim=(-0.5, rows.shape[1] - 0.5), ylim=(len(shown) - 0.5, -0.5))
            axes.set_yticks(range(0, len(shown), 4))
            for (row, site), colour in np.ndenumerate(shown):
                across = (site - 0.47, site + 0.47)
                axes.fill_between(across, row - 0.45, row + 0.45, fc=style.COLOURS[colour])
                style.centred(axes, site, row, style.LETTERS[colour], color="white", size=10)
        memory.axhline(0, color=PALE, linewidth=1)
        memory.plot(rhos[0], color=GREY, label="independent")
        memory.plot(rhos[1], color=BLUE, label="chain")
        memory.set(title="is site 0 red?", xlabel="lag k, in rows", ylabel="autocorrelation ρ")
        memory.legend()
        return [*strips, memory]

    return picture(
        frame,
        "Rows of a chain tend to repeat the row before. At lag 1, the autocorrelation of 'site 0 "
        f"is red' is {rhos[1][1]:z.2f} in the chain, and {rhos[0][1]:z.2f} in independent samples.",
    )


def samplers_picture(errors: dict[str, SamplerErrors]) -> Picture:
    """Errors of frequencies and of the tensor for each sampler, beside what tau would forecast."""
    taus = np.array([sampler.tau for sampler in errors.values()])
    measures = {
        "error of the colour frequencies": [s.frequency_errors for s in errors.values()],
        "tensor error, zero-sum gauge": [s.tensor_errors for s in errors.values()],
    }
    frequency, tensor = (np.median(v, axis=1) / np.median(v[0]) for v in measures.values())

    def frame() -> list[Axes]:
        panels = style.panels(
            "Correlated rows cost an average more than they cost the fit", 2, height=4.2
        )
        x = np.arange(len(errors))
        for axes, (label, values) in zip(panels, measures.items(), strict=True):
            forecast = np.median(values[0]) * np.sqrt(taus / taus[0])
            axes.update_datalim(np.c_[x, forecast])  # matplotlib 3.10 leaves no room for hlines
            _repeats(axes, x, np.array(values), joined=False)
            axes.hlines(forecast, x - 0.3, x + 0.3, ORANGE, label=r"$\sqrt{\tau}$ forecast")
            axes.set(ylabel=label, xlim=(-0.5, len(x) - 0.5))
            axes.set_xticks(x, [f"{name}\nτ = {s.tau:.0f}" for name, s in errors.items()])
            axes.legend(**style.ABOVE)
        return panels

    lines = [
        f"{name}: τ = {tau:.0f}, frequencies {f:.1f} times, tensor {t:.1f} times"
        for name, tau, f, t in list(zip(errors, taus, frequency, tensor, strict=True))[1:]
    ]
    return picture(frame, f"Median errors against independent rows. {'; '.join(lines)}.")


def sweep_picture(sweep: recovery.Sweep) -> Picture:
    """Tensor error and excess loss against the sample size or the penalty, at one strength."""
    _require_finished(sweep)
    by_size = len(sweep.penalties) == 1
    x = np.array(sweep.sizes if by_size else sweep.penalties)
    if len(sweep.strengths) > 1 or x[0] == 0:
        raise ValueError("Give a sweep at one strength, with no penalty of 0 on its log axis.")
    varied = "sample size M" if by_size else "penalty λ"
    fixed = f"λ = {sweep.penalties[0]:g}" if by_size else f"M = {sweep.sizes[0]:,}"
    errors, excess = np.median([sweep.errors[0], sweep.excess_losses[0]], axis=-1)
    slopes = ""
    if by_size and len(x) > 1 and excess.min() > 0:
        one, other = np.polyfit(np.log(x), np.log([errors, excess]).T, 1)[0]
        slopes = f" The slopes are {one:.1f} for the error, and {other:.1f} for the excess loss."

    def frame() -> list[Axes]:
        title = (
            f"Only the {varied} varies ({sweep.family} fit, g = {sweep.strengths[0]:g}, {fixed})"
        )
        panels = style.panels(title, 2)
        labels = ("tensor error, zero-sum gauge", "excess loss, nats per site")
        tables = (sweep.errors[0], sweep.excess_losses[0])
        for axes, label, values, power in zip(panels, labels, tables, (-0.5, -1), strict=True):
            _repeats(axes, x, values, joined=True)
            if by_size:
                guide = np.median(values[len(x) // 2]) * (x / x[len(x) // 2]) ** power
                axes.plot(x, guide, "--", color=ORANGE, label=f"slope {power:g}".replace("-", "−"))
            axes.set(xscale="log", xlabel=varied, ylabel=label)
            axes.legend(**style.ABOVE)
        return panels

    return picture(
        frame,
        f"As the {varied} goes from {x[0]:g} to {x[-1]:g} at {fixed}, the median tensor error goes "
        f"from {errors[0]:.2f} to {errors[-1]:.2f}. It is least, {errors.min():.2f}, at "
        f"{x[errors.argmin()]:g}.{slopes}",
    )


def own_map_picture(tables: Any, strengths: Sequence[float], sizes: Sequence[int]) -> Picture:
    """A map of the three tables that a student's `study` returns. Its stub gives an empty one."""
    shape, waiting = (3, len(strengths), len(sizes)), tables is ...
    try:
        values = np.full(shape, np.nan) if waiting else np.array(tables, dtype=float)
    except (TypeError, ValueError):
        values = np.zeros(0)
    if values.shape != shape:
        raise ValueError(
            f"A map needs three tables of numbers, each of shape {shape[1:]}: a row for each "
            "strength, and a column for each size. The check of `study` says what is amiss."
        )
    errors, losses, excess = values[..., None]

    def frame() -> list[Axes]:
        panels = style.panels("Your recovery map: factored fit, zero-sum gauge", 3, sharey=True)
        _heat(panels[0], "tensor error", errors, ERRORS)
        _heat(panels[1], "held-out loss, nats per site", losses, LOSSES, digits=3)
        _heat(panels[2], "excess loss, 0.001 nats", 1000 * excess, EXCESSES)
        note = "Step 7 fills this in." if waiting else "One fit in each cell. Paler is better."
        _map_axes(panels, strengths, sizes, note)
        return panels

    if waiting:
        return picture(frame, "Your map is still empty. It is drawn from what `study` returns.")
    rows = (
        f"at g = {g:g}, error {e:.2f} and held-out loss {loss:.3f}"
        for g, e, loss in zip(strengths, values[0, :, -1], values[1, :, -1], strict=True)
    )
    return picture(frame, f"Your map at M = {sizes[-1]:,}: {'; '.join(rows)}.")


def map_picture(sweep: recovery.Sweep) -> Picture:
    """The recovery map, and the excess loss beside it. Each cell shows its median and spread."""
    _require_finished(sweep)
    penalty = _one_penalty(sweep)
    converged = [sweep.results[trial].converged for trial in sweep.trials]
    settled = np.asarray(np.reshape(converged, sweep.errors.shape).all(axis=-1))
    last = np.median(sweep.errors[:, -1], axis=-1)

    def frame() -> list[Axes]:
        title = f"Recovery map of the {sweep.family} fit: zero-sum gauge, penalty λ = {penalty:g}"
        left, right = style.panels(title, 2, height=4.4, sharey=True)
        _heat(left, "relative error of the effective tensor", sweep.errors, ERRORS, settled)
        loss = 1000 * sweep.excess_losses
        _heat(right, "excess held-out loss, 0.001 nats per site", loss, EXCESSES, settled)
        note = f"Median of {sweep.repeats} repeats ± half their range. Paler is better."
        star = "" if settled.all() else " * A fit did not converge."
        _map_axes([left, right], sweep.strengths, sweep.sizes, note + star)
        return [left, right]

    by_strength = (f"{e:.2f} at g = {g:g}" for g, e in zip(sweep.strengths, last, strict=True))
    return picture(
        frame,
        f"The {sweep.family} fit, in the zero-sum gauge, with penalty {penalty:g}. At M = "
        f"{sweep.sizes[-1]:,} the median tensor error is {', '.join(by_strength)}.",
    )


def loss_map_picture(sweep: recovery.Sweep) -> Picture:
    """The plain held-out loss of a map, and each cell's tensor error against it."""
    _require_finished(sweep)
    penalty = _one_penalty(sweep)
    errors, losses = (np.median(table, axis=-1) for table in (sweep.errors, sweep.losses))

    def frame() -> list[Axes]:
        title = f"The {sweep.family} fits, judged by their plain held-out loss (λ = {penalty:g})"
        left, right = style.panels(title, 2, height=4.4, width_ratios=(1.15, 1))
        _heat(left, "held-out loss, nats per site", losses[..., None], LOSSES, digits=3)
        note = f"Median of {sweep.repeats} repeats. Each line runs along one row of the map."
        _map_axes([left], sweep.strengths, sweep.sizes, note)
        colours = colormaps["plasma"](np.linspace(0.85, 0, len(losses)))
        for g, x, y, colour, marker in zip(
            sweep.strengths, losses, errors, colours, cycle("os^D"), strict=False
        ):
            right.plot(x, y, color=colour, marker=marker, markersize=5, lw=1.2, label=f"{g:g}")
        narrow = style.ABOVE.copy()
        narrow.update(ncols=7, handlelength=0.8, fontsize=11, columnspacing=0.7)
        right.legend(title="strength g", **narrow)
        right.set(xlabel="held-out loss, nats per site", ylabel="tensor error", yscale="log")
        right.yaxis.set_major_formatter("{x:g}")
        return [left, right]

    cells = (np.unravel_index(table.argmin(), table.shape) for table in (losses, errors))
    best = [
        f"g = {sweep.strengths[row]:g}, M = {sweep.sizes[column]:,} (loss "
        f"{losses[row, column]:.3f}, error {errors[row, column]:.3f})"
        for row, column in cells
    ]
    return picture(
        frame, f"The held-out loss is least at {best[0]}. The tensor error is least at {best[1]}."
    )


def cell_explorer(*sweeps: recovery.Sweep, repeat: int = 0) -> Explorer:
    """Pick a cell of the map, and a family: the true tensor, the fitted one and the difference."""
    if not sweeps:
        raise ValueError("Give the sweep of a map, or one for each family.")
    first, families = sweeps[0], {sweep.family: sweep for sweep in sweeps}

    def frame() -> list[Axes]:
        names = ("true", "fitted", "fitted − true")
        return _tensor_frame(
            "Inside one cell of the map: a colour table for each pair of sites",
            names,
            len(first.pattern.fields),
        )

    def draw(*panels: Axes, g: float, M: int, family: str = first.family) -> str:
        sweep = families[family]
        truth, penalty = recovery.at_strength(sweep.pattern, g), _one_penalty(sweep)
        fitted = sweep.fit(g, M, penalty, repeat).model
        J, error = potts.zero_sum(truth.couplings), potts.coupling_error(fitted, truth)
        difference = potts.zero_sum(fitted.couplings) - J
        room = np.abs(J).max() / max(np.abs(difference).max(), 1e-12)
        zoom = max(k for k in (1, 2, 5, 10, 20, 50) if k <= max(room, 1))
        drawn = f", drawn × {zoom}" if zoom > 1 else ""
        notes = (f"g = {g:g}", f"{family}, M = {M:,}", f"error {error:.2f}{drawn}")
        tensors = (J, fitted.couplings, zoom * difference)
        for axes, tensor, note in zip(panels, tensors, notes, strict=True):
            _tensor(axes, tensor, truth, note)
        return (
            f"At g = {g:g} and M = {M:,}, with penalty {penalty:g}, this repeat of the {family} "
            f"fit has a tensor error of {error:.2f}."
        )

    controls = {
        "g": steps("strength g", first.strengths, first.strengths[len(first.strengths) // 2]),
        "M": steps("samples M", first.sizes, first.sizes[len(first.sizes) // 4]),
    }
    if len(families) > 1:
        controls["family"] = buttons("fit", list(families), first.family)
    recorded = first.sizes if len(families) == 1 else {*first.sizes[1::2], controls["M"].value}
    return Explorer(frame, draw, controls, slow=True, grid={"M": sorted(recorded)})


def mystery_explorer(cases: dict[str, recovery.Mystery]) -> Explorer:
    """Pick a mystery and an experiment: the truth, the failed fit, and the fit after the change."""
    first = next(iter(cases))

    def frame() -> list[Axes]:
        names = ("true", "the fit you were given", "after the experiment")
        sites = len(cases[first].truth.fields)
        return _tensor_frame("Change one thing, and see whether the fit recovers", names, sites)

    def draw(*panels: Axes, name: str, experiment: str) -> str:
        case, after = cases[name], cases[name].run(experiment)
        shown: list[tuple[AnyModel, str]] = [
            (case.truth, f"mystery {name}"),
            (case.given.model, f"error {case.given.error:.2f}"),
            (after.model, f"{experiment}: {after.error:.2f}"),
        ]
        for axes, (model, note) in zip(panels, shown, strict=True):
            _tensor(axes, model.couplings, case.truth, note)
        return (
            f"{name} has {len(case.samples):,} rows and penalty {case.l2_couplings:g}. As given: "
            f"{case.given}. After '{experiment}': {after}."
        )

    controls = {
        "name": buttons("mystery", list(cases), first),
        "experiment": buttons("", recovery.EXPERIMENTS, recovery.EXPERIMENTS[0]),
    }
    return Explorer(frame, draw, controls, slow=True)


def _require_finished(sweep: recovery.Sweep) -> None:
    if np.isnan(sweep.errors).any():
        raise ValueError(f"{sweep} is not finished. Call its .run(), which carries on from there.")


def _one_penalty(sweep: recovery.Sweep) -> float:
    if len(sweep.penalties) > 1:
        raise ValueError("A map is drawn at one penalty, but this sweep has several. Choose one.")
    return sweep.penalties[0]


def _repeats(axes: Axes, x: np.ndarray, values: Array, *, joined: bool) -> None:
    """Plot each repeat, shape (len(x), repeats), and their median, on a logarithmic axis."""
    each = np.repeat(x, values.shape[1])
    axes.plot(each, values.ravel(), **style.dot(GREY, markersize=5, alpha=0.5), label="repeat")
    median = style.dot(BLUE, markersize=8, linestyle="-" if joined else "")
    axes.plot(x, np.median(values, axis=1), **median, label="median")
    axes.set_yscale("log", nonpositive="mask")
    low, high = axes.get_ylim()
    multiples = (1,) if high > 100 * low else (1, 2, 5) if high > 10 * low else (1, 2, 3, 4, 6, 8)
    axes.yaxis.set_major_locator(LogLocator(subs=multiples))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())


def _heat(
    axes: Axes,
    title: str,
    values: Array,
    colours: tuple[type[Normalize], float, float],
    settled: np.ndarray | None = None,
    *,
    digits: int | None = None,
) -> None:
    """Draw the medians of shape (strengths, sizes, repeats), with their spreads if repeated."""
    medians, spreads = np.median(values, axis=-1), np.ptp(values, axis=-1) / 2
    norm, low, high = colours
    scale, shades = norm(low, high), medians.clip(low, high)
    palette = colormaps["YlGnBu"].with_extremes(bad="#F2F3F5")
    axes.imshow(shades, norm=scale, cmap=palette, origin="lower", aspect="auto")
    axes.set_title(title)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for (row, column), median in np.ndenumerate(medians):
        if not np.isfinite(median):
            style.centred(axes, column, row, "?", color=GREY, size=14)
            continue
        ink = "white" if scale(shades[row, column]) > 0.55 else INK
        places = digits or int(np.clip(1 - np.floor(np.log10(max(abs(median), 1e-9))), 0, 3))
        text = f"{median:z.{places}f}{'' if settled is None or settled[row, column] else '*'}"
        if values.shape[-1] == 1:
            style.centred(axes, column, row, text, color=ink, size=12)
            continue
        style.centred(axes, column, row + 0.19, text, color=ink, size=12)
        spread = f"±{spreads[row, column]:.{places}f}"
        style.centred(axes, column, row - 0.24, spread, color=ink, size=9)


def _map_axes(
    panels: list[Axes], strengths: Sequence[float], sizes: Sequence[int], note: str
) -> None:
    for axes in panels:
        axes.set_xticks(range(len(sizes)), [f"{size:,}" for size in sizes])
        axes.set_xlabel("sample size M")
    panels[0].set_yticks(range(len(strengths)), [f"{g:g}" for g in strengths])
    panels[0].set_ylabel("coupling strength g")
    panels[0].figure.supxlabel(note, size=11, color=GREY)


def _tensor_frame(title: str, names: tuple[str, ...], sites: int) -> list[Axes]:
    panels = style.panels(title, len(names), height=4.1)
    for axes, name in zip(panels, names, strict=True):
        # The blank label keeps room for the note that `_tensor` writes.
        style.table_frame(axes, name, [str(i) for i in range(sites)], xlabel=" ")
    panels[0].set_ylabel("site")
    scale = ScalarMappable(Normalize(-1, 1), style.SIGNED)
    label = "zero-sum J / largest true entry"
    panels[0].figure.colorbar(scale, ax=panels, shrink=0.8, pad=0.02, label=label, extend="both")
    return panels


def _tensor(axes: Axes, couplings: Array, truth: potts.PottsModel, note: str) -> None:
    sites, q = truth.fields.shape
    matrix = potts.zero_sum(couplings).transpose(0, 2, 1, 3).reshape(sites * q, sites * q)
    style.table(axes, matrix, np.abs(potts.zero_sum(truth.couplings)).max(), digits=None)
    edges = np.linspace(0, 1, sites + 1)
    axes.hlines(edges, 0, 1, GREY, linewidth=0.8)
    axes.vlines(edges, 0, 1, GREY, linewidth=0.8)
    style.centred(axes, 0.5, 1.15, note, weight="bold", size=12.5)
