"""The predictions and exercises of lesson 08. Spoilers below."""

from itertools import product

import numpy as np

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary

same_age = Prediction(
    "In a primary school, age drives both shoe size and reading skill, and nothing else links "
    "them. When does a child's shoe size tell you something about their reading?",
    {
        "Never": "Neither causes the other. But large shoes suggest an older child, and older "
        "children read better. Information travels against an arrow as easily as along it.",
        "Only if you do not know the age": "The shoes are a clue to the age, and to nothing else.",
        "Only if you already know the age": "Among children of one age, nothing links the two.",
        "Always": "They are linked across the whole school. But the link runs through age, so it "
        "is gone among children of one age.",
    },
    answer="Only if you do not know the age",
)

second_coin = Prediction(
    "The lamp is on, so your belief that a = 1 has risen to 2/3. Now you see that b = 1. What is "
    "your belief that a = 1?",
    {
        "0": "The lamp no longer needs a, but nothing forbids both coins to show 1.",
        "1/3": "That is the chance that both show 1, given only the lamp. You have now seen b, "
        "which leaves two cases and not three.",
        "1/2": "With b = 1 the lamp would be on anyway, so it is no longer evidence about a.",
        "2/3": "The coins were independent until you saw the lamp. That ruled out the case "
        "(0, 0), and in the three cases that are left, b does tell you about a.",
    },
    answer="1/2",
)

only_a_report = Prediction(
    "You cannot see the lamp. A friend reports on it, and is right nine times in ten. Given only "
    "the report c, are the coins a and b dependent?",
    {
        "No, not at all": "You have not seen s, but the report is evidence about it, and that is "
        "enough. If it says “on”, the case (0, 0) becomes unlikely.",
        "Yes, just as much as if you saw s": "They are dependent. But a report that may be wrong "
        "does not rule out (0, 0), so the effect is weaker.",
        "Yes, but less than if you saw s": "A noisy view of the lamp does part of what a clear "
        "view does.",
    },
    answer="Yes, but less than if you saw s",
)

exclusive_or = Prediction(
    "Rewire the lamp, so that it is on when exactly one of the two fair coins shows 1. The graph "
    "is the same as before. How much does coin a alone tell you about the lamp?",
    {
        "Nothing": "Whatever coin a shows, the other coin makes the lamp a fair toss.",
        "Something, but not everything": "An edge allows dependence, and does not promise "
        "it. Work out p(s = 1 | a) for both values of a.",
        "Everything": "Both coins together fix it. With one, the lamp still hangs on the other.",
    },
    answer="Nothing",
)

rare_causes = Exercise(
    truth=10 / 19,
    praise="The alarm lifts 0.1 to 0.526. News of a tremor would put it back to 0.1.",
    mistakes=(
        Mistake(
            0.1,
            "That is the belief before the alarm, or after news of a tremor as well.",
            name="gave the prior",
        ),
        Mistake(
            0.5,
            "This takes p(s = 1) as 0.1 + 0.1, and so counts twice the nights with both.",
            name="counted both causes twice",
        ),
        Mistake(
            9 / 19,
            "This leaves out the nights with both a burglar and a tremor.",
            name="left out both causes",
        ),
        Mistake(0.19, "That is p(s = 1), the denominator.", name="gave the denominator"),
        Mistake(
            1,
            "That is p(s = 1 | a = 1). The question is the other way round.",
            name="reversed the conditional",
        ),
        Mistake(
            2 / 3,
            "That is for fair coins. Here the three cases are not equally likely.",
            name="used fair coins",
        ),
        Mistake(
            1 / 19,
            "That is the chance of a burglar and a tremor together, given the alarm.",
            name="asked for both causes",
        ),
    ),
)


def _situation(rng: np.random.Generator) -> tuple[bool, ...]:
    return tuple(bool(coin) for coin in rng.random(4) < (0.6, 0.6, 0.5, 0.5))


passes = Exercise(
    truth=lambda left, right, seen, below: (seen or below) if left and right else not seen,
    inputs=_situation,
    examples=tuple(product([False, True], repeat=4)),
    praise="That is the whole of d-separation, applied at every inner node of every path.",
    mistakes=(
        Mistake(
            lambda left, right, seen, below: not seen,
            "That is the undirected rule. A collider behaves the other way round.",
            name="used the undirected rule",
        ),
        Mistake(
            lambda left, right, seen, below: seen if left and right else not seen,
            "This forgets that an observed descendant opens a collider too.",
            name="forgot a collider's descendant",
        ),
        Mistake(
            lambda left, right, seen, below: (seen or below) == (left and right),
            "This lets an observed descendant block a chain or a common cause. Partial news of "
            "such a node leaves the path active.",
            name="let a descendant block",
        ),
        Mistake(
            lambda left, right, seen, below: (seen or below) if left or right else not seen,
            "This treats a chain as a collider. A collider needs both arrows to point in.",
            name="took a chain for a collider",
        ),
        Mistake(
            lambda left, right, seen, below: not (seen or below) if left and right else seen,
            "This says whether the path is blocked. Return whether it passes.",
            name="answered “blocked”",
        ),
        Mistake(
            lambda left, right, seen, below: (seen or below) if left == right else not seen,
            "This treats two arrows that point out as a collider. That is a common cause.",
            name="took a common cause for a collider",
        ),
        Mistake(
            lambda left, right, seen, below: (seen and below) if left and right else not seen,
            "This asks for the collider and a descendant to be observed. Either one opens it.",
            name="used and for or",
        ),
        Mistake(
            lambda left, right, seen, below: (seen or below) if left and right else -1 - seen,
            "Use `not`. In Python, `~True` is −2.",
            name="used ~ for not",
        ),
    ),
)

_LAWN = (False, True, False, False)
_SECOND_LOOKS = (
    ("first. With nothing observed, the common cause `cloud` is open.", "closed a common cause"),
    (
        "second. Observing `cloud` blocks one path, and the unobserved collider `wet` blocks the "
        "other.",
        "missed a block",
    ),
    ("third. Observing the collider `wet` opens its path.", "let an observed collider block"),
    ("last one. `slip` is a descendant of the collider `wet`.", "forgot a collider's descendant"),
)


def _misjudged(verdicts: tuple[bool, ...]) -> Mistake:
    """Name the rule that gives these four verdicts, or else the first of them that is wrong."""
    wrong = [k for k in range(4) if verdicts[k] != _LAWN[k]]
    if len(wrong) == 4:
        message = "These are all reversed. `True` means d-separated."
        return Mistake(verdicts, message, name="reversed every verdict")
    if verdicts == (False, False, True, False):
        message = "That is the undirected rule. The collider `wet` blocks until it is observed."
        return Mistake(verdicts, message, name="used the undirected rule")
    advice, name = _SECOND_LOOKS[wrong[0]]
    more = " Then check the later ones." if len(wrong) > 1 else ""
    return Mistake(verdicts, f"Look again at the {advice}{more}", name=name)


four_verdicts = Exercise(
    truth=_LAWN,
    praise="Observing more can separate two variables, and observing yet more can join them again.",
    mistakes=tuple(_misjudged(v) for v in product([False, True], repeat=4) if v != _LAWN),
)

summary = Summary(__name__)
