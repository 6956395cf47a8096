"""Exact answers by listing. A distribution is an array with one axis for each variable."""

from itertools import product

import numpy as np

SPINS = (-1, 1)


def tabulate(function, *values):
    """Return the function at every combination of values, with one axis for each argument."""
    entries = np.array([function(*each) for each in product(*values)], dtype=float)
    return entries.reshape([len(each) for each in values])


def normalised(weights, axis=None):
    weights = np.asarray(weights, dtype=float)
    return weights / weights.sum(axis=axis, keepdims=True)


def products_of_conditionals(p):
    return np.prod([normalised(p, site) for site in range(p.ndim)], axis=0)


def masked_loss(source, model):
    seen = source > 0
    return -source[seen] @ np.log(products_of_conditionals(model)[seen]) / source.ndim


def log_odds_ratio(L):
    """Return the one number of a 2 x 2 table of logarithms that no field can change."""
    return L[0, 0] - L[0, 1] - L[1, 0] + L[1, 1]


def odds_ratio(p):
    return np.exp(log_odds_ratio(np.log(p)))


def has_joint(conditionals):
    """Is there one ln p whose difference from each site's ln conditional ignores that site?"""
    shape, size = conditionals[0].shape, conditionals[0].size
    basis = np.eye(size).reshape(*shape, size)
    steps = np.vstack([np.diff(basis, axis=i).reshape(-1, size) for i in range(len(shape))])
    ratios = np.hstack([np.diff(np.log(c), axis=i).ravel() for i, c in enumerate(conditionals)])
    return np.allclose(steps @ np.linalg.lstsq(steps, ratios)[0], ratios)


def interaction(table):
    """Return what is left of a table after the best fit by f(a) + g(b), by least squares."""
    q = len(table)
    fields = np.hstack([np.repeat(np.eye(q), q, axis=0), np.tile(np.eye(q), (q, 1))])
    return table - (fields @ np.linalg.lstsq(fields, np.ravel(table))[0]).reshape(q, q)


def independent(p, x, y, given=()):
    """Are the variables on axes x and y independent, given those on the axes `given`?"""
    p = p.sum(axis=tuple(set(range(p.ndim)) - {x, y, *given}), keepdims=True)
    apart = p.sum(x, keepdims=True) * p.sum(y, keepdims=True)
    return np.allclose(p * p.sum((x, y), keepdims=True), apart, rtol=0, atol=1e-12)
