"""Every student gets a problem of their own, which is fair and can be solved."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from potts_course.exercises import recovery as tutor
from tests.recovery import marking
from utils import recovery
from utils.identity import ID_VARIABLE, KEY_VARIABLE

IDS = [f"student {k}" for k in range(40)]


def test_forty_ids_get_different_models_in_the_family_and_comparably_hard():
    patterns = [tutor.assignment(name).pattern for name in IDS]
    assert len({pattern.couplings.tobytes() for pattern in patterns}) == len(IDS)
    errors = []
    for seed, pattern in enumerate(patterns):
        assert np.linalg.matrix_rank(pattern.couplings.reshape(64, 9)) == 1
        assert recovery.containment(pattern).free
        assert not recovery.containment(pattern).softmax
        sweep = recovery.Sweep(
            pattern, sizes=1000, penalties=1e-5, repeats=5, held_out=1, seed=seed
        )
        errors.append(sweep.run().errors.mean())
    assert max(errors) / min(errors) < 2


def test_diagnose_earns_every_mark_on_24_mysteries():
    for name in IDS[:3]:
        cases, causes = tutor.assignment(name).mysteries(), marking.mark(name, {})[1]
        student = SimpleNamespace(mysteries=cases.copy)
        marks = tutor.grade_diagnoses(marking.diagnoses(cases), student, causes)
        assert set(causes.values()) == set(tutor.CAUSES)
        assert (marks, marks.reason) == (8, "")


def test_a_mysterys_place_does_not_tell_its_cause():
    labels = [list(marking.mark(name, {})[1].values()) for name in IDS]
    assert all(sorted(Counter(row).values()) == [1, 1, 1, 1, 2, 2] for row in labels)
    assert all(Counter(place).most_common(1)[0][1] < 20 for place in zip(*labels, strict=True))


@pytest.fixture(scope="module")
def ada():
    """Her mysteries, and a perfect answer to them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(ID_VARIABLE, "")
        patch.setenv(KEY_VARIABLE, "")
        cases = tutor.assignment("ada").mysteries()
    return cases, marking.diagnoses(cases)


def graded(ada, answers):
    student = SimpleNamespace(mysteries=lambda: ada[0])
    return tutor.grade_diagnoses(answers, student, marking.mark("ada", {})[1])


def one_with(ada, cause):
    return next((name, ada[0][name]) for name, entry in ada[1].items() if entry[0] == cause)


@pytest.mark.parametrize(("variable", "value"), [(ID_VARIABLE, "bob"), (KEY_VARIABLE, "autumn")])
def test_answers_for_another_id_or_key_score_nothing_and_are_doubted(
    ada, monkeypatch, variable, value
):
    monkeypatch.setenv(variable, value)
    marks, _ = marking.mark("ada", ada[1])
    assert (marks, marks.doubt) == (0, tutor.NOT_YOURS)


def test_a_rule_that_names_every_cause_with_no_experiment_earns_nothing(ada):
    named = {name: marking.rule(case) for name, case in ada[0].items()}
    assert named == marking.mark("ada", {})[1]
    copied = {name: (*entry[:2], ada[0][name].given) for name, entry in ada[1].items()}
    assert graded(ada, named) == graded(ada, copied) == 0
    assert tutor.diagnoses.check(named, ada[0]).status == "wrong"
    assert "does not give these numbers" in tutor.diagnoses.check(copied, ada[0]).message


@pytest.mark.parametrize(
    ("cause", "said", "experiment", "marks"),
    [
        ("local minimum", "Local  minimum", "restarts", 1),
        ("local minimum", "local minimum", "from the truth", 1),
        ("local minimum", "local minimum", "carry on", 0),  # it changes nothing
        ("local minimum", "stopped too early", "restarts", 0),
        ("stopped too early", "stopped too early", "from the truth", 0.5),
        ("correlated samples", "correlated samples", "exact distribution", 0.5),
    ],
)
def test_a_cause_is_marked_with_its_experiment(ada, cause, said, experiment, marks):
    name, case = one_with(ada, cause)
    answers = {name.lower(): [said, experiment, case.run(experiment)]}
    found = graded(ada, answers)
    assert found == marks
    line = next((line for line in found.reason.splitlines() if line.startswith(name)), "")
    assert (f"“{cause}”, and “{tutor.DECIDING[cause][0]}” decides" in line) == (marks < 1)
    verdict = tutor.diagnoses.check(answers, ada[0])  # it must not tell right from wrong
    assert (verdict.status, verdict.share) == ("recorded", 1 / 8)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("local minimum", "four things"),
        (("bad luck", "restarts", 0.1, 0.5), "not a cause"),
        (("local minimum", "pray", 0.1, 0.5), "not an experiment"),
        (("local minimum", "carry on", None, "low"), "one number"),
        (("local minimum", "carry on", float("nan"), float("nan")), "does not give"),
    ],
)
def test_one_faulty_diagnosis_is_named_and_costs_only_its_own_mark(ada, entry, words):
    name, _ = one_with(ada, "stopped too early")
    other, _ = one_with(ada, "too much penalty")
    answers = {name: entry, other: ada[1][other]}
    assert words in tutor.diagnoses.check(answers, ada[0]).message
    assert graded(ada, answers) == 1


@pytest.mark.parametrize("blank", [..., None, {}])
def test_no_diagnoses_are_not_attempted(blank):
    marks, _ = marking.mark("ada", blank)
    assert (marks, marks.attempted, marks.doubt) == (0, False, "")


def test_the_markers_evidence_holds_each_true_cause_and_result(ada):
    name, case = one_with(ada, "too much penalty")
    student = SimpleNamespace(mysteries=lambda: {name: case})
    evidence = tutor.grade_diagnoses(..., student, {name: "too much penalty"}).evidence
    _, _, error, objective = ada[1][name]
    assert f"| {name} | too much penalty | {len(case.samples):,} |" in evidence
    assert f"| {error:.2f} / {objective:.3f} |" in evidence


@pytest.mark.parametrize(
    ("answers", "status", "marks"),
    [
        (..., "not attempted", 0),
        (["local minimum"], "wrong", 0),
        ({"Z999": "local minimum"}, "wrong", 0),
        ({"A100": "bad luck"}, "wrong", 0),
        ({"A100": "too few samples"}, "recorded", 0),
        ({"a100 ": "Local  Minimum"}, "recorded", 1),
    ],
)
def test_the_first_editions_causes_are_read_and_marked_as_they_were(answers, status, marks):
    assert tutor.check_causes(answers, ["A100"]).status == status
    assert tutor.count_right(answers, {"A100": "local minimum"}) == marks
