"""What must hold of every check in the course, in a lesson or in a lab."""

import pickle
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest

from potts_course.exercises import factored_attention, recovery
from potts_course.teaching import slips
from potts_course.teaching.step import Step
from tests.exercises.catalogue import EXERCISES, remembering


def quick(exercise):
    return replace(
        remembering(exercise), trials=min(3, exercise.trials), examples=exercise.examples[:1]
    )


FUNCTIONS = {name: quick(exercise) for name, exercise in EXERCISES.items() if exercise.inputs}
every_function = pytest.mark.parametrize("exercise", FUNCTIONS.values(), ids=FUNCTIONS)


def marks(exercise, answer):
    """These answers are made from the course's own, so they are marked with no watch on them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("potts_course.teaching.borrowing.watch", lambda function, _: (function, []))
        return Step(exercise, points=1).grade(answer)


def each_part(change, result):
    return tuple(map(change, result)) if isinstance(result, tuple) else change(result)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_courses_own_answer_earns_nothing_in_homework_or_in_a_lab(name):
    exercise = EXERCISES[name]
    if exercise.inputs:
        exercise = replace(exercise, trials=1, examples=())
    ours = exercise.truth
    wrappers = [lambda *c: ours(*c), lambda *c: (ours(*c) for _ in "1")]
    wrapped = [*wrappers, partial(ours)] if exercise.inputs else []
    for answer in (ours, *wrapped):
        verdict = exercise.check(answer)
        assert verdict.score == 0 and "the course's own" in verdict.message
    assert Step(exercise, points=1).grade(ours) == 0


def test_a_library_function_is_fair_even_if_alone_it_is_a_known_mistake():
    def tensor(A, U):
        return np.kron(A, U).reshape(len(A), len(U), len(A), len(U)).swapaxes(1, 2)

    assert factored_attention.effective_tensor.check(tensor).status == "correct"


@every_function
def test_writing_into_an_argument_costs_nothing_in_homework_or_in_a_lab(exercise):
    def spoils(*case):
        result = each_part(np.array, exercise.truth(*case))
        for argument in case:
            if isinstance(argument, np.ndarray):
                argument[...] = 0
        return result

    assert exercise.judge(spoils).score == marks(exercise, spoils) == 1


def containers(result):
    """Return the same numbers, held in each way that a student might hold them."""
    if isinstance(result, tuple):
        stacks = []
        if len({np.shape(part) for part in result}) == 1:
            stacks = [np.array(result), np.stack(result, axis=-1)]
        listed = [np.asarray(part).tolist() for part in result]
        return [listed, iter(result), dict(enumerate(result)), *stacks]
    array = np.asarray(result)
    if array.ndim == 0:
        return [array.item(), array, array.reshape(1), [array.item()], (array.item(),)]
    return [array.tolist(), tuple(array), iter(array), array.astype(object)]


@every_function
def test_right_numbers_pass_in_any_container(exercise):
    sample = exercise.truth(*exercise.inputs(np.random.default_rng(0)))
    for k in range(len(containers(sample))):
        verdict = exercise.judge(lambda *case, k=k: containers(exercise.truth(*case))[k])
        assert verdict.status == "correct", (k, verdict)


@pytest.mark.parametrize("name", [name for name in EXERCISES if name not in FUNCTIONS])
def test_a_right_answer_on_paper_passes_in_any_container(name):
    assert all(EXERCISES[name].judge(held).score for held in containers(EXERCISES[name].truth))


@every_function
def test_an_answer_that_is_right_on_more_inputs_never_earns_less(exercise):
    def mended(wrong, thirds):
        def answer(*case):
            is_mended = sum(pickle.dumps(case)) % 3 < thirds
            return (exercise.truth if is_mended else wrong)(*case)

        return answer

    def rounded(*case):
        return each_part(lambda part: np.round(np.array(part, float), 3), exercise.truth(*case))

    for wrong in (rounded, *(mistake.answer for mistake in exercise.mistakes[:1])):
        earned = [marks(exercise, mended(wrong, thirds)) for thirds in range(3)]
        assert earned == sorted(earned)


@every_function
def test_more_decimals_never_earn_less(exercise):
    def to(places):
        return lambda *case: each_part(
            lambda part: np.round(np.array(part, float), places), exercise.truth(*case)
        )

    earned = [marks(exercise, to(places)) for places in (1, 2, 3, slips.ENOUGH_PLACES, 6)]
    assert earned == sorted(earned) and earned[-1] == 1


@pytest.mark.parametrize("name", [n for n in FUNCTIONS if n.startswith(("recovery.", "protein"))])
@pytest.mark.parametrize("guess", [0, 0.5, 1])
def test_a_constant_of_the_right_shape_earns_nothing_in_a_lab(name, guess):
    exercise = replace(FUNCTIONS[name], trials=EXERCISES[name].trials)

    def constant(*case):
        return each_part(lambda part: np.full(np.shape(part), guess), exercise.truth(*case))

    assert marks(exercise, constant) == 0


STUDY = FUNCTIONS["recovery.study"]


def study_of(*sources):
    """Return a study that takes each of its tables from its own source."""
    copy = pickle.loads  # each source needs a sampler that has drawn nothing yet
    return lambda *case: [f(*copy(pickle.dumps(case)))[n] for n, f in enumerate(sources)]


def zeros(pattern, strengths, sizes, *_):
    return np.zeros((3, len(strengths), len(sizes)))


@pytest.mark.parametrize("mistake", STUDY.mistakes, ids=lambda mistake: mistake.name)
def test_mending_one_table_of_a_study_never_costs_marks(mistake):
    ladder = zeros, mistake.answer, STUDY.truth
    mixtures = {*product((1, 2), repeat=3), (0, 0, 0), (0, 1, 1), (1, 0, 2), (2, 2, 0)}
    earned = {rungs: marks(STUDY, study_of(*(ladder[r] for r in rungs))) for rungs in mixtures}
    for low, high in product(earned, repeat=2):
        assert earned[low] <= earned[high] or any(np.greater(low, high))
    assert (earned[0, 0, 0], earned[2, 2, 2]) == (0, 1)
    assert earned[1, 1, 1] >= mistake.credit


@pytest.mark.parametrize(
    ("change", "points"),
    [
        (np.array, 6),
        (lambda tables: (*tables[:2], 0 * tables[2]), 4),
        (lambda tables: tables[:2], 4),
        (lambda tables: (*tables[:2], ...), 4),
        (lambda tables: (None, *tables[1:]), 4),
        (lambda tables: tables[0], 2),
        (lambda tables: [table.T for table in tables], 3),
    ],
)
def test_each_table_of_the_study_earns_its_two_points(change, points):
    assert recovery.study.points * marks(STUDY, lambda *case: change(STUDY.truth(*case))) == points
