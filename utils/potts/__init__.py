"""Potts models: their conditionals, exact answers, samples, gauges and fits.

There are T sites, q colours numbered from 0, and M samples. Samples are integers of shape (M, T),
fields have shape (T, q), and couplings (T, T, q, q). Logarithms are natural.
"""

from .build import chain, factored_couplings, random_model
from .exact import MAX_CONFIGURATIONS, exact_distribution, log_partition
from .factored import fit_factored
from .fit import fit_pseudolikelihood
from .gauge import coupling_error, separability_spectrum, shift_gauge, zero_sum, zero_sum_gauge
from .likelihood import fit_likelihood
from .model import DirectedModel, PottsModel
from .optimise import ConvergenceWarning, Factors, Fit
from .samples import one_hot
from .sampling import gibbs_sample, sample, tree_sample

__all__ = [
    "MAX_CONFIGURATIONS",
    "ConvergenceWarning",
    "DirectedModel",
    "Factors",
    "Fit",
    "PottsModel",
    "chain",
    "coupling_error",
    "exact_distribution",
    "factored_couplings",
    "fit_factored",
    "fit_likelihood",
    "fit_pseudolikelihood",
    "gibbs_sample",
    "log_partition",
    "one_hot",
    "random_model",
    "sample",
    "separability_spectrum",
    "shift_gauge",
    "tree_sample",
    "zero_sum",
    "zero_sum_gauge",
]
