"""How much faster does an explorer redraw than the same figure is rebuilt?

python -m tests.benchmarks.redraw
"""

import pkgutil
import time
from importlib import import_module
from inspect import signature
from io import BytesIO
from itertools import cycle
from statistics import median

import matplotlib

import potts_course.widgets
from potts_course.teaching.style import RC
from tests.notebooks.in_kernel import settings


def explorers():
    for module in pkgutil.iter_modules(potts_course.widgets.__path__):
        for name, make in vars(import_module(f"potts_course.widgets.{module.name}")).items():
            if name.endswith("_explorer") and all(
                p.default is not p.empty for p in signature(make).parameters.values()
            ):
                yield f"{module.name}.{name}", make()


def rebuild(explorer):
    """What `interact` and pyplot would do on each move: a new figure, saved as PNG."""
    with matplotlib.rc_context(RC):
        axes = explorer.frame()
        explorer.draw(*axes, **explorer.values)
        axes[0].figure.savefig(BytesIO(), format="png")


def seconds(action, *arguments):
    start = time.process_time()
    action(*arguments)
    return time.process_time() - start


def main():
    print(f"{'explorer':50} {'redraw ms':>10} {'rebuild ms':>11} {'ratio':>6}")
    for name, explorer in explorers():
        if explorer.slow:
            continue
        control = next(iter(explorer.controls.values()))
        values = cycle([control.value, next(v for v in settings(control) if v != control.value)])
        next(values)
        times = [
            (seconds(setattr, control, "value", next(values)), seconds(rebuild, explorer))
            for _ in range(14)
        ]
        fast, slow = (median(column) for column in zip(*times, strict=True))
        print(f"{name:50} {1000 * fast:10.1f} {1000 * slow:11.1f} {slow / fast:6.1f}")


if __name__ == "__main__":
    main()
