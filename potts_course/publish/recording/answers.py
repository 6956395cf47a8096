"""The replies to a prediction, and to an exercise on paper."""

import numpy as np

from potts_course.teaching import paper
from potts_course.teaching.card import NEUTRAL, card
from potts_course.teaching.exercise import Exercise
from potts_course.teaching.prediction import Prediction

from .store import Recorded


def record_prediction(prediction: Prediction) -> Recorded:
    options = [
        {"text": option, "reply": reply, "right": option == prediction.answer}
        for option, reply in prediction.replies.items()
    ]
    return Recorded("prediction", {"question": prediction.question, "options": options})


def record_exercise(exercise: Exercise, variable: str) -> Recorded:
    """Record the check's own table: the ranges of numbers that get each verdict."""
    replies = exercise.replies()
    size = len(replies[0].ranges)
    if np.asarray(exercise.truth).dtype == bool:
        form = "True or False" if size == 1 else f"{size} times True or False, with commas between"
        advice = ""
    else:
        form = "a number or a fraction" if size == 1 else f"{size} numbers, with commas between"
        advice = (
            " Write a decimal with a point, as in 0.25. An expression such as `ln(2) / (1 + 3^2)`"
            " will do too, with `*` for each product and no letters of your own."
        )
    table = {
        "size": size,
        "replies": [
            (reply.ranges, reply.verdict._repr_html_())
            for reply in replies
            if all(np.isfinite(ranges).all() for ranges in reply.ranges)
        ],
        "unknown": paper.UNKNOWN._repr_html_(),
        "unreadable": card("Not read.", f"Type {form}.{advice}", NEUTRAL),
    }
    return Recorded("exercise", {"variable": variable, "example": form, "table": table})
