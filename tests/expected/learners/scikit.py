"""Writes what scikit-learn makes of rows.csv to scikit.json."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

Array = NDArray[np.float64]
FOLDER = Path(__file__).parent


def waves(rows: int, columns: int) -> tuple[Array, Array, Array]:
    """Rows that the tests make from the same formula."""
    x = np.sin(np.outer(np.arange(rows) + 1, np.arange(columns) + 2).astype(np.float64))
    return x, 1.0 * (x[:, 0] * x[:, 1] + x[:, 2] > 0.3), 0.5 + np.arange(rows) % 3.0


def network() -> Array:
    """Twelve full-batch steps from a start that is a formula too."""
    x, case, weight = waves(301, 5)
    used = 0

    def start(inputs: int, outputs: int, _: object) -> tuple[Array, Array]:
        nonlocal used
        count = np.arange(used, used + (inputs + 1) * outputs, dtype=np.float64)
        used += len(count)
        values = (0.2 * np.sin(count**2)).reshape(inputs + 1, outputs)
        return values[:-1], values[-1]

    model = MLPClassifier((100, 70, 9), alpha=0.5, learning_rate_init=0.002, max_iter=12, batch_size=301)
    model._init_coef = start
    return np.asarray(model.fit(x, case, sample_weight=weight).predict_proba(x[:20])[:, 1])


def main() -> None:
    rows = np.loadtxt(FOLDER / "rows.csv", delimiter=",", skiprows=1)
    x, case, weight = rows[:, :4].copy(), rows[:, 4].copy(), rows[:, 5].copy()
    out = {"mlp": network()}
    for name, share in {"ridge": 0.0, "elastic_net": 0.5, "lasso": 1.0}.items():
        model = LogisticRegression(C=0.1, l1_ratio=share, solver="saga", tol=1e-13, max_iter=100_000, random_state=0)
        model.fit(x, case, sample_weight=weight)
        out[name] = np.append(model.intercept_, model.coef_)
    for name, gamma in {"svm": 0.3, "svm_scale": "scale"}.items():
        svm = SVC(C=2, gamma=gamma, tol=1e-8).fit(x, case, sample_weight=weight if name == "svm" else None)
        out[name] = svm.decision_function(x[:20])
    out["svm_linear"] = SVC(C=1, kernel="linear", tol=1e-8).fit(x, case, sample_weight=weight).decision_function(x[:20])
    out["knn"] = KNeighborsClassifier(7).fit(x, case).predict_proba(x[:20])[:, 1]
    out["naive_bayes"] = GaussianNB(var_smoothing=0.01).fit(x, case).predict_proba(x[:20])[:, 1]
    tree = DecisionTreeClassifier(max_depth=3, min_samples_leaf=10, random_state=0)
    out["tree"] = tree.fit(x, case).predict_proba(x)[:, 1]

    x, case, weight = waves(4000, 6)
    case[::7] = 1 - case[::7]
    out["svm_large"] = SVC(C=3, gamma=1, tol=1e-8).fit(x, case, sample_weight=weight).decision_function(x[:20])
    x, case, weight = waves(1500, 60)
    case[::7] = 1 - case[::7]
    for name, c in {"wide": np.inf, "wide_ridge": 0.5}.items():
        model = LogisticRegression(C=c, solver="newton-cholesky", tol=1e-13).fit(x, case, sample_weight=weight)
        out[name] = np.append(model.intercept_, model.coef_)

    lines = [f'"{name}": {json.dumps([float(f"{value:.12g}") for value in values])}' for name, values in out.items()]
    (FOLDER / "scikit.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


main()
