"""Marks are a function of today's inputs, in whatever order those came and whatever ran between."""

import io
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from tests.grading.submissions import Paper, grade, hand_in, save, table

OWN, ADJUSTMENTS = "written.csv", "adjustments.csv"
STEP, STEP_POINTS, POINTS = "plant", 2, 40
STUDENTS = st.sampled_from(["Ann", "Ann", "Bob"])  # mostly one, so that events meet
RERUN = st.sampled_from([True, True, False])
SHEETS = st.sampled_from([OWN, "written-a.csv", "written-a.csv", "written-b.csv"])
EDITS = st.lists(st.tuples(SHEETS, st.sampled_from([1, 5, 12, ""]), RERUN), min_size=3, max_size=5)


@cache
def paper(student, solved, text):
    """Keep only the cells that matter, so that a run is quick."""
    made = (Paper(student).solve(STEP) if solved else Paper(student)).set("account", text)
    cells = made.notebook.cells
    cells[:] = [c for c in cells if c.metadata.get("nbgrader") or "student_id =" in c.source]
    return made.bytes()


def within(marks, most):
    return max(0, min(marks, most))


class Term(RuleBasedStateMachine):
    """Ann is in the export from the start. Bob hands in later, by e-mail."""

    def __init__(self):
        super().__init__()
        self.home = TemporaryDirectory()
        self.top = Path(self.home.name)
        self.out = self.top / "out"
        self.work = {}  # by student: whether the step is solved, and the account
        self.marks = {}  # by student, account and sheet
        self.added = []
        self.mailed = None  # what Bob had sent when his e-mail was last graded
        self.saved = {}  # each sheet as a person last saved it
        self.hands_in("Ann", False, "Noise.", then=True)

    @rule(
        student=STUDENTS,
        solved=st.booleans(),
        text=st.sampled_from(["Noise.", "Bias.", ""]),
        then=RERUN,
    )
    def hands_in(self, student, solved, text, then):
        self.work[student] = solved, text
        source = self.top / ("export" if student == "Ann" else "e-mail")
        hand_in(source, {f"{student}/lab.ipynb": paper(student, solved, text)})
        self.rerun(then)

    @rule(student=STUDENTS, edits=EDITS)
    def marks_are_typed_changed_overruled_and_cleared(self, student, edits):
        for sheet, mark, then in edits:
            self.types(sheet, student, mark) if mark else self.clears(sheet, student)
            self.rerun(then)
        self.check_against_a_fresh_run()

    def types(self, sheet, student, mark):
        """A marker types in the row of the last run. An assistant who lacks it copies it."""
        listed = (
            r
            for r in table(self.out / OWN)
            if (r["student"], r["question"]) == (student, "account")
        )
        if row := next(listed, None):
            rows = {r["key"]: r for r in self.rows(sheet)}
            rows[row["key"]] = rows.get(row["key"], row) | {"mark": mark}
            self.marks.setdefault((student, row["answer"]), {})[sheet] = mark
            self.save(sheet, list(rows.values()))

    def clears(self, sheet, student):
        if sheet in self.saved:
            for (whose, _), marks in self.marks.items():
                if whose == student:
                    marks.pop(sheet, None)
            rows = self.rows(sheet)
            self.save(sheet, [r | {"mark": ""} if r["student"] == student else r for r in rows])

    @rule(step=st.sampled_from([STEP, ""]), add=st.sampled_from([1, -3, 35]), then=RERUN)
    def adjusts(self, step, add, then):
        self.added.append((step, add))
        row = {"student": "Ann", "step": step, "set to": "", "add": add, "reason": "Agreed."}
        self.save(ADJUSTMENTS, [row, *self.rows(ADJUSTMENTS)])
        self.rerun(then)

    @rule(then=RERUN)
    def saves_a_sheet_that_was_open_during_the_runs(self, then):
        if OWN in self.saved:
            (self.out / OWN).write_bytes(self.saved[OWN])
            self.rerun(then)

    def rows(self, sheet):
        return table(self.out / sheet) if (self.out / sheet).exists() else []

    def save(self, sheet, rows):
        save(self.out / sheet, rows)
        self.saved[sheet] = (self.out / sheet).read_bytes()

    def rerun(self, wanted):
        if not wanted:
            return None
        if self.work.get("Bob") != self.mailed:
            self.mailed = self.work["Bob"]
            marks_of(self.top / "e-mail", self.out)
        found = marks_of(self.top / "export", self.out)
        for step, total in found.values():
            assert 0 <= step <= STEP_POINTS and 0 <= (total or 0) <= POINTS, "out of range"
        self.check_the_rules(found)
        return found

    def check_the_rules(self, found):
        """The manual's rules, applied to what was done and not to any file."""
        for student, (solved, text) in self.work.items():
            added = self.added if student == "Ann" else []
            step = within(STEP_POINTS * solved + sum(n for s, n in added if s), STEP_POINTS)
            marks = self.marks.get((student, text), {})
            votes = {marks[OWN]} if OWN in marks else set(marks.values())
            if not (text or any(m for (whose, _), m in self.marks.items() if whose == student)):
                votes = {0}
            rest = sum(n for s, n in added if not s)
            total = within(step + min(votes) + rest, POINTS) if len(votes) == 1 else None
            assert found[student] == (step, total)

    def check_against_a_fresh_run(self):
        files = {f"{who}/lab.ipynb": paper(who, *work) for who, work in self.work.items()}
        with TemporaryDirectory() as new:
            source, out = hand_in(Path(new, "in"), files), hand_in(Path(new, "out"), self.saved)
            assert self.rerun(True) == marks_of(source, out), "not what one fresh run gives"

    def teardown(self):
        with self.home:
            self.check_against_a_fresh_run()


def marks_of(source, out):
    with redirect_stdout(io.StringIO()):
        rows = grade(source, out)
    return {
        row["student"]: (
            float(row[f"recovery: {STEP}"]),
            float(row["total"]) if row["total"] else None,
        )
        for row in rows
    }


SETTINGS = settings(
    max_examples=8,
    stateful_step_count=10,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)


def test_any_history_gives_the_marks_of_one_fresh_run_on_its_final_inputs(no_kernel):
    run_state_machine_as_test(seed(0)(Term), settings=SETTINGS)
