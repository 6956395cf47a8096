"""Every exercise of every notebook, by its file and name."""

import pickle
import pkgutil
from dataclasses import replace
from importlib import import_module

import potts_course.exercises
from potts_course.teaching.exercise import Exercise
from potts_course.teaching.step import Step

EXERCISES = {
    f"{module.name}.{name}": value.exercise if isinstance(value, Step) else value
    for module in pkgutil.iter_modules(potts_course.exercises.__path__)
    for name, value in vars(import_module(f"potts_course.exercises.{module.name}")).items()
    if isinstance(value, Exercise | Step)
}


def remembering(exercise):
    """Return the exercise with functions that run once for each input, as some fit models."""
    if not exercise.inputs:
        return exercise
    return replace(
        exercise,
        truth=_remembered(exercise.truth),
        alternatives=tuple(map(_remembered, exercise.alternatives)),
        mistakes=tuple(replace(m, answer=_remembered(m.answer)) for m in exercise.mistakes),
    )


def _remembered(function):
    answers = {}

    def recall(*case):
        key = pickle.dumps(case)
        if key not in answers:
            answers[key] = function(*case)
        return answers[key]

    return recall
