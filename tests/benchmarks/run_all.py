"""What does Run All cost, in kernel starts with the imports, and in memory?

python -m tests.benchmarks.run_all [NAME ...]

A kernel start is timed before and after each notebook, and the mean is used. The ratio is given by
the clock, and by processor time, which other work on the machine disturbs less.
"""

import sys
import time
from contextlib import suppress
from queue import Empty
from subprocess import DEVNULL

import numpy as np
import psutil
from jupyter_client.manager import start_new_kernel

from potts_course.material import ROOT, needs_weights, student_files
from tests.notebooks import reading
from utils import language

IMPORTS = "import utils.potts, potts_course.teaching.explorer, potts_course.teaching.exercise"
COLUMNS = ("seconds", "kernel starts", "the same, by CPU", "peak MB")


def total(kernel, measure):
    """Add up a measure over a kernel and the processes that it has started."""
    result = 0
    for process in [kernel, *kernel.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            result += measure(process)
    return result


def run(cells, folder):
    """Return the seconds and CPU seconds from a cold start to the last cell, and the peak MB."""
    start, peak = time.perf_counter(), 0
    manager, client = start_new_kernel(cwd=folder, stderr=DEVNULL)
    kernel = psutil.Process(manager.provisioner.pid)
    try:
        for code in cells:
            request, reply = client.execute(code), {"parent_header": {}}
            # A slow start leaves spare replies to "are you ready?", which must not end a cell.
            while reply["parent_header"].get("msg_id") != request:
                with suppress(Empty):
                    reply = client.get_shell_msg(timeout=0.05)
                peak = max(peak, total(kernel, lambda process: process.memory_info().rss))
            assert reply["content"]["status"] == "ok", code
        cpu = total(kernel, lambda process: sum(process.cpu_times()[:4]))
        return np.array([time.perf_counter() - start, cpu, peak / 1e6])
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def row(path):
    if needs_weights(path):
        if problem := language.weights_problem():
            return f"skipped: {problem}"
        language.weights_folder()  # so that no download is timed
    before = run([IMPORTS], path.parent)
    cost = run(reading.sources(reading.read(path), "code"), path.parent)
    starts = cost / np.mean([before, run([IMPORTS], path.parent)], axis=0)
    return f"{cost[0]:17.1f} {starts[0]:17.1f} {starts[1]:17.1f} {cost[2]:17.0f}"


def main(names):
    print(f"{'notebook':28}", *(f"{column:>17}" for column in COLUMNS))
    for path in (ROOT / relative for relative in student_files() if relative.suffix == ".ipynb"):
        if not names or any(name in path.name for name in names):
            print(f"{path.stem:28} {row(path)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
