"""nbval compares no pixels. So where a figure puts a computed point on a formula, check it here."""

import numpy as np
import pytest

from potts_course.widgets import landau_form, missing_spin


@pytest.mark.parametrize(
    ("make", "panel", "values"),
    [
        (missing_spin.chain_explorer, 1, {"K": 0.8}),
        (missing_spin.chain_explorer, 1, {"K": -0.4, "left": 0, "right": 0}),
        (landau_form.landau_explorer, 0, {"a": -0.6}),
        (landau_form.landau_explorer, 1, {"a": -0.6}),
        (landau_form.cover_explorer, 1, {"N": 100}),
    ],
)
def test_computed_points_lie_on_the_curve_of_the_formula(make, panel, values):
    explorer = make()
    axes = explorer.frame()
    explorer.draw(*axes, **explorer.values | values)
    lines = [line for line in axes[panel].lines if len(line.get_xdata())]
    curves = [line.get_data() for line in lines if line.get_linestyle() != "None"]
    x, y = [line for line in lines if line.get_linestyle() == "None"][-1].get_data()
    for point in zip(x, y, strict=True):
        assert min(abs(np.interp(point[0], *curve) - point[1]) for curve in curves) < 0.01
