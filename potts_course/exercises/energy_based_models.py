"""The predictions and exercises of lesson 06. Spoilers below."""

import numpy as np
from scipy.special import logsumexp, softmax

from potts_course.teaching.exercise import Exercise, Mistake
from potts_course.teaching.prediction import Prediction
from potts_course.teaching.summary import Summary
from utils import graphical
from utils.validation import Array

two_descents = Prediction(
    "Both fits start with every weight at 1, and take gradient steps of size 1. One moves "
    "the potentials and the other the energies. What happens?",
    {
        "Both take the same route to f": "They can describe the same distributions. But a step "
        "of 0.2 halves a potential of 0.4, while in an energy it changes a weight by about a "
        "fifth, whatever that weight is.",
        "Both reach f, by different routes": "With small enough steps they do. But both "
        "gradients vanishing at f does not make the way there safe. How large is the rare "
        "state's potential when it gets close?",
        "An energy runs off to infinity": "An energy heads for infinity only if its state is "
        "never seen. Here all four are, so the best energies are finite.",
        "One of the potentials drops below zero": "The rare state's potential is pushed towards "
        "a small value, and one step carries it past zero. There the loss is undefined.",
    },
    answer="One of the potentials drops below zero",
)

two_experts = Prediction(
    "Three suspects are called 0, 1 and 2. One expert gives them probabilities 0.50, 0.49 and "
    "0.01. Another gives them 0.01, 0.09 and 0.90. We add the two experts' energies. Who is now "
    "the most probable?",
    {
        "Suspect 0": "The first expert's favourite. But the second gives this suspect 0.01, which "
        "is a large energy, and the first has no way to take it off again.",
        "Suspect 1": "Nobody's favourite, but the only one to whom neither strongly objects.",
        "Suspect 2": "That is what averaging the probabilities gives. Adding energies multiplies "
        "them, and 0.90 × 0.01 is small.",
    },
    answer="Suspect 1",
)

hidden_cost = Prediction(
    "An RBM has 100 visible and 50 hidden units. You want the exact free energy of one visible "
    "vector x. At best, about how many exponentials must you compute?",
    {
        "50": "Once x is fixed, no term holds two hidden units. The sum splits into one factor "
        "for each.",
        "50 × 100": "That is the number of weights. But those of one hidden unit can be added up "
        "before you exponentiate.",
        "2⁵⁰": "That is how many terms the definition has. But you need not add them one by one: "
        "(1 + u)(1 + v) holds four terms, and takes two additions.",
        "2¹⁵⁰": "That is how many terms Z has. Z turns a free energy into a probability, but the "
        "free energy itself sums over the hidden units only.",
    },
    answer="50",
)

three_energies = Exercise(
    truth=4 / 7,
    praise="The weights stand as 1 : 1/2 : 1/4. Only differences of energy matter.",
    mistakes=(
        Mistake(
            1 / 7,
            "This uses `exp(+E)`. The state with the lowest energy is the most probable.",
            name="used exp(+E)",
        ),
        Mistake(
            float(np.exp(-5)),
            "That is the weight of the state. Divide by `Z`.",
            name="did not normalise",
        ),
        Mistake(
            5 / (15 + np.log(8)),
            "This normalises the energies. Turn them into weights first.",
            name="normalised the energies",
        ),
        Mistake(
            4 / 3, "Those are the odds. `Z` includes the first state too.", name="gave the odds"
        ),
    ),
)

product_of_experts = Exercise(
    truth=lambda energies: softmax(-energies.sum(axis=0)),
    inputs=lambda rng: (rng.normal(size=(rng.integers(2, 5), rng.integers(5, 8))),),
    examples=((np.array([[0.0, 1, 2], [2, 1, 1]]),),),
    praise="Add the energies, and normalise once. No expert needs a Z of its own.",
    mistakes=(
        Mistake(
            lambda energies: softmax(energies.sum(axis=0)),
            "The sign is the wrong way round. A weight is `exp(-E)`.",
            name="used exp(+E)",
        ),
        Mistake(
            lambda energies: softmax(-energies, axis=1).mean(axis=0),
            "This averages the experts' distributions, which makes a mixture. Multiply them.",
            name="made a mixture",
        ),
        Mistake(
            lambda energies: softmax(logsumexp(-energies, axis=0)),
            "This adds the experts' weights. Their energies add, so their weights multiply.",
            name="added the weights",
        ),
        Mistake(
            lambda energies: softmax(-energies.sum(axis=1)),
            "This gives each expert a probability. The experts lie along axis 0: sum over that.",
            name="summed over the states",
        ),
        Mistake(
            lambda energies: softmax(-energies, axis=1).prod(axis=0),
            "Each expert sums to 1 here, but their product does not. Normalise after multiplying.",
            name="normalised before multiplying",
        ),
        Mistake(
            lambda energies: np.exp(-energies.sum(axis=0)),
            "These are the right weights. Divide by their sum.",
            name="did not normalise",
        ),
        Mistake(
            lambda energies: softmax(-energies.mean(axis=0)),
            "This averages the energies, which weakens every expert. Add them.",
            name="averaged the energies",
        ),
        Mistake(
            lambda energies: softmax(-energies.prod(axis=0)),
            "This multiplies the energies. It is the weights that multiply, so the energies add.",
            name="multiplied the energies",
        ),
    ),
)


def _machine(rng: np.random.Generator) -> tuple[Array, ...]:
    visible, hidden = int(rng.integers(4, 7)), int(rng.integers(2, 4))
    x = rng.integers(2, size=visible).astype(float)
    return x, rng.normal(size=visible), rng.normal(size=hidden), rng.normal(size=(visible, hidden))


def _by_enumeration(x: Array, b: Array, c: Array, W: Array) -> float:
    spins = 2 * graphical.binary_states(len(c)) - 1
    return -logsumexp(b @ x + spins @ (c + x @ W))


spin_free_energy = Exercise(
    truth=_by_enumeration,
    inputs=_machine,
    examples=((np.array([1.0, 0]), np.array([2.0, 3]), np.array([0.5]), np.array([[0.5], [4]])),),
    praise="The check added up every hidden state, and your few terms gave the same.",
    mistakes=(
        Mistake(
            lambda x, b, c, W: graphical.rbm_free_energy([x], b, c, W)[0],
            "That is the answer for hidden units that are 0 or 1. With −1 and +1, the two "
            "weights of a unit are `exp(-z)` and `exp(z)`.",
            name="kept units of 0 and 1",
        ),
        Mistake(
            lambda *machine: -_by_enumeration(*machine),
            "This is the log of the total weight. A free energy is minus that.",
            name="lost the minus sign",
        ),
        Mistake(
            lambda x, b, c, W: -b @ x - np.log(np.cosh(c + x @ W)).sum(),
            "This is off by ln 2 for each hidden unit: `exp(z) + exp(-z)` is `2 cosh(z)`. No "
            "probability would notice, but `F` as defined has it.",
            name="lost the 2 of 2 cosh",
        ),
        Mistake(
            lambda x, b, c, W: _by_enumeration(x, b, c, W) + b @ x,
            "The hidden units are right, but the term `-b @ x` is missing.",
            name="left out the visible biases",
        ),
        Mistake(
            lambda x, b, c, W: _by_enumeration(x, -b, c, W),
            "The hidden units are right, but the visible biases have the wrong sign: `-b @ x`.",
            name="reversed the visible biases",
        ),
        Mistake(
            lambda x, b, c, W: -_by_enumeration(x, -b, c, W),
            "The hidden units' terms have the wrong sign. `F` is minus the log of the weight.",
            name="reversed the hidden terms",
        ),
        Mistake(
            lambda x, b, c, W: _by_enumeration(x, b, 0 * c, W),
            "The hidden biases are missing. A unit's score is `c + x @ W`.",
            name="left out the hidden biases",
        ),
        Mistake(
            lambda x, b, c, W: _by_enumeration(2 * x - 1, b, c, W),
            "This turns the visible units into spins as well. They stay 0 or 1.",
            name="made spins of the visible units",
        ),
        Mistake(
            lambda x, b, c, W: -b @ x - np.log(2 * np.cosh(c + x @ W).sum()),
            "This adds the units' factors, and then takes a log. They multiply, so add their logs.",
            name="added the factors",
        ),
        Mistake(
            lambda x, b, c, W: -b @ x - 2 * np.cosh(c + x @ W).sum(),
            "The factors are right. Take the logarithm of each.",
            name="left out the logarithm",
        ),
        Mistake(
            lambda x, b, c, W: -b @ x - np.logaddexp(0, 2 * (c + x @ W)).sum(),
            "This gives a unit the weights 1 and `exp(2z)`. Their ratio is right, but they are "
            "`exp(-z)` and `exp(z)`.",
            name="used the weights 1 and exp(2z)",
        ),
    ),
)

summary = Summary(__name__)
