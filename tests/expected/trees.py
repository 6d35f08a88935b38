"""Writes trees.json: a small weighted table, and what XGBoost and scikit-learn make of it.

No column has more than 256 values, so binning loses nothing and the fits should agree row by row.
"""

import json
from pathlib import Path

import numpy as np
from sklearn.tree import DecisionTreeClassifier  # type: ignore[import-untyped]
from xgboost import XGBClassifier

ROWS = 600
random = np.random.default_rng(1)
x = np.column_stack([random.integers(0, values, ROWS) for values in (200, 60, 12, 4, 2, 2, 2)])
margin = x[:, 0] / 60 - 3 + (x[:, 1] > 40) * x[:, 4] + x[:, 3] / 3 - x[:, 5]
cases = random.random(ROWS) < 1 / (1 + np.exp(-margin))
weight = np.exp(random.uniform(-3.5, 1.5, ROWS)).round(3)


def boosting(trees: int, depth: int, l2: float, min_weight: float) -> dict[str, object]:
    model = XGBClassifier(
        n_estimators=trees,
        max_depth=depth,
        learning_rate=0.1,
        reg_lambda=l2,
        min_child_weight=min_weight,
        tree_method="exact",
        base_score=np.average(cases, weights=weight),
    )
    scores = model.fit(x, cases, sample_weight=weight).predict_proba(x)[:, 1]
    settings = {"trees": trees, "depth": depth, "rate": 0.1, "l2": l2, "min_weight": min_weight}
    return {"settings": settings, "scores": scores.astype(float).round(6).tolist()}


def tree(depth: int, min_leaf: int) -> dict[str, object]:
    model = DecisionTreeClassifier(max_depth=depth, min_samples_leaf=min_leaf, random_state=0)
    scores = model.fit(x, cases, sample_weight=weight).predict_proba(x)[:, 1]
    settings = {"trees": 1, "depth": depth, "min_leaf": min_leaf, "features": x.shape[1]}
    return {"settings": settings, "scores": scores.round(6).tolist()}


expected = {
    "columns": x.T.tolist(),
    "cases": cases.tolist(),
    "weight": weight.tolist(),
    "xgboost": [boosting(30, 3, 5, 2), boosting(8, 6, 1, 0.5)],
    "tree": [tree(4, 1), tree(30, 7)],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")
