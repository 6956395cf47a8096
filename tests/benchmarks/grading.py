"""What does marking cost, beside one plain run of the lab? And do 400 cost ten times 40?

python -m tests.benchmarks.grading [--real]

Each submission has a kernel of its own, so only the work outside the kernels could grow faster
than the class. The two classes therefore go through the whole command with a stand-in for the
kernel. With --real they use real kernels, which takes about an hour.
"""

import io
import json
import subprocess
import sys
import time
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from nbclient import NotebookClient

from potts_course.exercises import recovery as tutor
from potts_course.grading import result_cache
from potts_course.grading.assignments import read_assignments
from tests.grading.submissions import Paper, by_effort, grade, hand_in, solutions, steps, zipped
from utils import recovery


def written(paper, me):
    for question in paper.work().assignment.questions:
        paper.set(question.name, f"The answer of {me} to {question.name}, with $\\tau = 166$.")
    return paper


def finished(me, lab="recovery"):
    return written(Paper(me, lab).solve(), me)


def typed_out(me):
    """The diagnoses are typed from the evidence, where the master computes them."""
    names = {"recovery": recovery, "tutor": tutor, "cases": tutor.assignment(me).mysteries()}
    exec(solutions("recovery")["diagnoses"], names)
    answers = json.dumps(names["my_diagnoses"])
    return finished(me).set("diagnoses", f"my_diagnoses = {answers}")


def timed_step(me):
    return typed_out(me).set("plant", "%%time\n" + solutions("recovery")["plant"])


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def plain_run(paper, folder):
    client = NotebookClient(paper.notebook, timeout=None)
    return seconds(lambda: client.execute(cwd=folder, stderr=subprocess.DEVNULL))


def marking(paper, folder):
    """Time the whole command on one submission, which must earn every automatic mark."""
    source, rows = hand_in(folder / "in", {"a.ipynb": paper}), []
    with redirect_stdout(io.StringIO()):
        took = seconds(lambda: rows.extend(grade(source, folder / "out")))
    assert steps(rows[0]) == {test.name: test.points for test in paper.work().assignment.tests}
    return took


def whole_class(size, folder, real):
    """Time a Moodle export with its worksheet, from the zip to the files for upload."""
    files, sheet = {}, ["Identifier,Full name,ID number,Status,Grade,Maximum grade"]
    template = finished("STUDENT")
    for n in range(size):
        home = f"Student {n}_{7000 + n}_assignsubmission_file"
        files[f"{home}/lab.ipynb"] = template.bytes().replace(b"STUDENT", b"s%d" % n)
        sheet.append(f"Participant {7000 + n},Student {n},s{n},Submitted for grading,,50")
    hand_in(folder, {"export.zip": zipped(files), "sheet.csv": "\n".join(sheet).encode()})
    arguments = folder / "export.zip", folder / "out", "--roster", folder / "sheet.csv"
    kernels = nullcontext() if real else patch.object(result_cache, "run_submission", by_effort)
    with kernels, redirect_stdout(io.StringIO()):
        return seconds(lambda: grade(*arguments))


def main(real):
    read_assignments()  # once for a class, and so no part of a submission's cost
    kinds = {
        "recovery": {"diagnoses typed": typed_out, "computed": finished, "%%time": timed_step},
        "protein_contacts": {"finished": lambda me: finished(me, "protein_contacts")},
    }
    print(f"{'':36} {'seconds':>8} {'plain runs':>11}")
    with TemporaryDirectory() as name:
        for lab, papers in kinds.items():
            plain = plain_run(finished("s0", lab), name)
            print(f"{lab + ', a plain run':36} {plain:8.1f} {1:11.2f}")
            for kind, make in papers.items():
                took = marking(make("s0"), Path(name, lab, kind))
                print(f"{f'{lab}, {kind}':36} {took:8.1f} {took / plain:11.2f}", flush=True)
        whole_class(2, Path(name, "warm-up"), real=False)  # so that the 40 pay for no import
        small, large = (whole_class(size, Path(name, str(size)), real) for size in (40, 400))
    what = "The whole command" if real else "All but the kernels"
    print(f"{what}: {small:.1f} s for 40, and {large:.1f} s for 400: {large / small:.1f} times.")


if __name__ == "__main__":
    main("--real" in sys.argv)
