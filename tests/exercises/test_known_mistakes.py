"""Every exercise of every notebook tells its known wrong answers apart, and names them.

That the truth is right is tested elsewhere: each folded solution, written apart from it, must pass.
"""

import pytest

from tests.exercises.catalogue import EXERCISES, remembering
from tests.notebooks import reading


def test_the_search_finds_the_exercises_of_every_notebook():
    lessons = {name.partition(".")[0] for name in EXERCISES}
    assert len(lessons) == len(reading.LESSONS) + len(reading.LABS)


@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
@pytest.mark.parametrize("seed", range(3))
def test_each_known_wrong_answer_fails_with_its_own_message(exercise, seed):
    exercise = remembering(exercise)
    for mistake in exercise.mistakes:
        verdict = exercise.judge(mistake.answer, seed=seed)
        assert (verdict.message, verdict.mistake) == (mistake.message, mistake.name)
        assert mistake.name and verdict.score == (mistake.credit == 1)


@pytest.mark.style
@pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
def test_each_exercise_knows_two_mistakes_of_its_own(exercise):
    assert len({mistake.message for mistake in exercise.mistakes}) >= 2
