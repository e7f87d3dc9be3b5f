"""Logistic regression that can start from earlier weights, and can keep its weights positive."""

from __future__ import annotations

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from skillhub.learn.splits import Mask

Vector = NDArray[np.float64]
# The earlier score is a column that is scaled up, so that the penalty hardly applies to it.
_PRIOR_SCALE = 3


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
    """`freedom` is scikit-learn's C. With a `prior`, what is learned is a correction to it."""
    width = rows.shape[1]
    earlier = np.zeros(width) if prior is None else prior * _PRIOR_SCALE
    rows = sparse.hstack([sparse.csr_matrix(rows), (rows @ earlier)[:, None]], format="csr")
    found, active = np.zeros(width + 1), np.flatnonzero(rows.getnnz(0))
    while len(active):
        with warnings.catch_warnings():
            # Stopping early only keeps the weights a little smaller.
            warnings.simplefilter("ignore", ConvergenceWarning)
            model = LogisticRegression(C=freedom, max_iter=80, tol=1e-5)
            model.fit(rows[:, active], labels, sample_weight=importance)
        if not positive or (model.coef_ >= 0).all():
            found[active] = model.coef_[0]
            return Linear(found[:-1] + found[-1] * earlier, float(model.intercept_[0]))
        active = active[model.coef_[0] >= 0]
    odds = importance[labels].sum() / importance[~labels].sum()
    return Linear(found[:-1], float(np.log(odds)))
