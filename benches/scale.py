"""Times a study of up to a million simulated rows, beside the same work in scikit-learn with LightGBM.

Both read one CSV file with 50 predictors, hold out a fifth of it, tune a logistic regression and boosted trees in five
folds with imputation and scaling inside each, and give three metrics with 1,000 bootstrap replicates.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.csv
from joblib import Parallel, delayed
from lightgbm import LGBMClassifier
from numpy.typing import NDArray
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, brier_score_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from timing import header, measure, row

Array = NDArray[np.float64]
PREDICTORS = [f"x{number}" for number in range(50)]
PENALTIES, DEPTHS, TREES, REPLICATES = (0.001, 0.1, 10), (3, 5), 100, 1000
STUDY = f"""
dataset table {{ read "table.csv" }}
outcome ill {{ positive = y == 1 }}
scenario all = [{", ".join(PREDICTORS)}]
split {{ test later = wave == 5 }}
intervals = bootstrap(replicates = {REPLICATES})
model logistic = logistic(c = tune{PENALTIES})
model boosting = boosting(trees = {TREES}, depth = tune{DEPTHS}, rate = 0.1, l2 = 1, min_weight = 1)
"""


def simulate(rows: int) -> pd.DataFrame:
    """Forty correlated numbers, five of them with gaps, and ten flags. The risk is not linear in them."""
    random = np.random.default_rng(1)
    x = random.normal(size=(rows, 50)) + 0.5 * random.normal(size=(rows, 1))
    x[:, 40:] = x[:, 40:] > 0.5
    logit = -2.2 + x @ (0.5 * (-0.85) ** np.arange(50)) + 0.4 * x[:, 0] * x[:, 1] + 0.5 * np.abs(x[:, 2]) + x[:, 40] / 2
    case = random.random(rows) < 1 / (1 + np.exp(-logit))
    x[:, 5:10][random.random((rows, 5)) < 0.05] = np.nan
    return pd.DataFrame(x.round(3), columns=PREDICTORS).assign(y=case.astype(int), wave=random.integers(1, 6, rows))


def candidates() -> dict[str, list[Any]]:
    shared: dict[str, Any] = {
        "learning_rate": 0.1,
        "reg_lambda": 1,
        "min_child_weight": 1,
        "min_child_samples": 1,
        "verbose": -1,
    }
    return {
        "logistic": [LogisticRegression(C=c, max_iter=1000) for c in PENALTIES],
        "boosting": [LGBMClassifier(n_estimators=TREES, max_depth=d, num_leaves=2**d, **shared) for d in DEPTHS],
    }


def prepared(learned: Array, other: Array) -> tuple[Array, Array]:
    preparation = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    return preparation.fit_transform(learned), preparation.transform(other)


def replicate(y: Array, risks: list[Array], seed: int) -> list[float]:
    drawn = np.random.default_rng(seed).integers(len(y), size=len(y))
    metrics = [roc_auc_score, average_precision_score, brier_score_loss]
    return [metric(y[drawn], risk[drawn]) for risk in risks for metric in metrics]


def peer() -> None:
    """Each fold is prepared once for all candidates, and every step uses all cores."""
    table = pd.read_csv("table.csv", engine="pyarrow")
    x, y, is_test = table[PREDICTORS].to_numpy(), table.y.to_numpy(), (table.wave == 5).to_numpy()
    x, y, test, test_y = x[~is_test], y[~is_test], x[is_test], y[is_test]
    aucs = {name: np.zeros(len(models)) for name, models in candidates().items()}
    for learned, held_out in StratifiedKFold(5, shuffle=True, random_state=1).split(x, y):
        first, second = prepared(x[learned], x[held_out])
        for name, models in candidates().items():
            risks = [model.fit(first, y[learned]).predict_proba(second)[:, 1] for model in models]
            aucs[name] += [roc_auc_score(y[held_out], risk) for risk in risks]
    x, test = prepared(x, test)
    risks = [models[aucs[name].argmax()].fit(x, y).predict_proba(test)[:, 1] for name, models in candidates().items()]
    draws = Parallel(-1)(delayed(replicate)(test_y, risks, seed) for seed in range(REPLICATES))
    print(json.dumps({"auc": [roc_auc_score(test_y, risk) for risk in risks], "se": list(np.std(draws, axis=0))}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prespec", type=Path, help="the path of an optimised binary")
    parser.add_argument("--rows", default="100000,1000000", help="the peer runs on the last of these")
    arguments = parser.parse_args()
    sizes = [int(rows) for rows in arguments.rows.split(",")]
    header("Rows", "Program", "Seconds", "Peak MB", "AUC, logistic", "AUC, boosting")
    for rows in sizes:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            # In a process of its own, or its peak of memory would be handed down to those that are timed.
            measure(sys.executable, Path(__file__).resolve(), f"--simulate={rows}", folder=folder)
            (folder / "scale.study").write_text(STUDY)
            ours = measure(arguments.prespec.resolve(), "run", "--out", "out", folder=folder)
            models = json.loads((folder / "out/results.json").read_text())["performance"]["later"]["all"]
            timings = [("prespec", ours, [model["auc"]["estimate"] for model in models.values()])]
            if rows == sizes[-1]:
                theirs = measure(sys.executable, Path(__file__).resolve(), "--peer", folder=folder)
                timings.append(("scikit-learn with LightGBM", theirs, json.loads(theirs.stdout)["auc"]))
            for program, timing, aucs in timings:
                costs = [f"{timing.seconds:.1f}", f"{timing.peak_megabytes:,.0f}"]
                row([f"{rows:,}", program, *costs, *(f"{auc:.4f}" for auc in aucs)])


if __name__ == "__main__":
    match sys.argv[-1].split("="):
        case ["--peer"]:
            peer()
        case ["--simulate", rows]:
            pyarrow.csv.write_csv(pyarrow.Table.from_pandas(simulate(int(rows))), "table.csv")
        case _:
            main()
