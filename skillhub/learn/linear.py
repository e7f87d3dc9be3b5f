"""Logistic regression that can start from earlier weights, and can keep its weights positive."""

from __future__ import annotations

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from skillhub.learn.splits import Mask

Vector = NDArray[np.float64]


class Linear(NamedTuple):
    weights: Vector
    bias: float

    def scores(self, rows: Any) -> Vector:
        scores: Vector = rows @ self.weights + self.bias
        return scores


def fit_linear(
    rows: Any,
    labels: Mask,
    importance: Vector,
    freedom: float,
    prior: Vector | None = None,
    positive: bool = False,
) -> Linear:
    """`freedom` is scikit-learn's C. Weights are drawn toward `prior`, or else toward zero."""
    if prior is not None:
        return _corrected(rows, labels, importance * freedom, prior, positive)
    rows = sparse.csr_matrix(rows)
    found, active = np.zeros(rows.shape[1]), np.flatnonzero(rows.getnnz(0))
    while len(active):
        with warnings.catch_warnings():
            # Stopping early only keeps the weights a little smaller.
            warnings.simplefilter("ignore", ConvergenceWarning)
            model = LogisticRegression(C=freedom, max_iter=80, tol=1e-5)
            model.fit(rows[:, active], labels, sample_weight=importance)
        if not positive or (model.coef_ >= 0).all():
            found[active] = model.coef_[0]
            return Linear(found, float(model.intercept_[0]))
        active = active[model.coef_[0] >= 0]
    return Linear(found, float(np.log(importance[labels].sum() / importance[~labels].sum())))


def _corrected(
    rows: Any, labels: Mask, importance: Vector, prior: Vector, positive: bool
) -> Linear:
    """The same loss, with a penalty that scikit-learn lacks: on the distance from `prior`."""

    def loss(values: Vector) -> tuple[float, Vector]:
        scores, change = rows @ values[:-1] + values[-1], values[:-1] - prior
        errors = importance * (special.expit(scores) - labels)
        total = importance @ (np.logaddexp(0, scores) - labels * scores) + change @ change / 2
        return total, np.append(rows.T @ errors + change, errors.sum())

    bounds = [(0, None)] * len(prior) + [(None, None)] if positive else None
    start = np.append(prior, 0)
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return Linear(found[:-1], float(found[-1]))
