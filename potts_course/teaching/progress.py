"""A progress bar that is live in JupyterLab, and leaves no dead widget in a stored notebook."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from IPython.display import display
from tqdm.auto import tqdm
from tqdm.notebook import tqdm_notebook

Job = TypeVar("Job")


def progress(jobs: Sequence[Job]) -> Iterable[Job]:
    """Wrap a list of jobs, and show how many are done while a loop runs through it."""
    if not issubclass(tqdm, tqdm_notebook):
        return tqdm(jobs, leave=False)
    bar = tqdm(jobs, leave=False, display=False)
    # tqdm's own display has timings in its text, and no page to stand in for the widget.
    stand_in = {"text/html": "<span></span>", "text/plain": f"{len(jobs)} jobs"}
    display(bar.container._repr_mimebundle_() | stand_in, raw=True)
    return bar
