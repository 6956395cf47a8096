"""What the master's `diagnose` earns on the mysteries of forty ids, and what a guess earns.

python -m tests.benchmarks.diagnosis

The guess names the cause by a rule that runs no experiment, and names the right experiment for that
cause. For its result it gives the median of the true results, on the other ids, for that cause.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from potts_course.exercises import recovery as tutor
from tests.recovery import marking

IDS = [f"student {k}" for k in range(40)]


@dataclass
class Solved:
    """Stands in for an assignment, so that its mysteries are made only once."""

    cases: dict
    causes: dict
    found: dict

    def mysteries(self):
        return self.cases

    def marks(self, answers):
        return tutor.grade_diagnoses(answers, self, self.causes)


def solve(student_id):
    cases = tutor.assignment(student_id).mysteries()
    return Solved(cases, marking.mark(student_id, {})[1], marking.diagnoses(cases))


def guess(cause, others):
    results = [entry for other in others for entry in other.found.values() if entry[0] == cause]
    return *results[0][:2], *np.median([entry[2:] for entry in results], axis=0)


if __name__ == "__main__":
    students = [solve(student_id) for student_id in IDS]
    counts = Counter((s.causes[name], s.found[name][0]) for s in students for name in s.cases)
    print("Rows are true causes. Columns are the master's diagnoses, in the same order.")
    print(marking.confusion_table(counts))
    totals = Counter()
    for student in students:
        named = {name: marking.rule(case) for name, case in student.cases.items()}
        others = [other for other in students if other is not student]
        guessed = {name: guess(cause, others) for name, cause in named.items()}
        totals["the master's solution"] += student.marks(student.found)
        totals["the rule, if causes alone counted"] += tutor.count_right(named, student.causes)
        totals["the rule alone"] += student.marks(named)
        totals["the rule, with guessed results"] += student.marks(guessed)
    for method, total in totals.items():
        print(f"{method:35} {total:5g} of {counts.total()}")
    cured = [entry[2] for student in students for entry in student.found.values()]
    print(f"error after the cure: above 0.2 in {sum(e > 0.2 for e in cured)}, at most {max(cured)}")
