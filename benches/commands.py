"""Times every command and every analysis on a small and a large simulated study.

An analysis's time is that of the run which adds it to a finished study, less that of a run with nothing to do.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import header, measure, row

STUDY = """
study "Timing" { data = public }
dataset patients { read "patients.csv", id = id }
outcome ill { positive = y == 1 }
scenario basic = [age, sex, stage, x1, x2, x3, x4]
scenario full = basic + [x5, x6, x7, x8]
split { test later = year == 2024 }
procedure { calibrate = sigmoid, threshold = sensitivity(0.8) }
model plain = logistic()
model trees = boosting(trees = 100, depth = tune(2, 4))
model easy = easy_ensemble(lda(), members = 10)
variant recent { cohort { include when year > 2020 } }
"""
ANALYSES = [
    "characteristics(by = centre)",
    "missingness(by = centre)",
    "sample_size(plain, expected_auc = 0.8)",
    "odds_ratios(full)",
    "compare(against = plain)",
    "calibration(raw = true)",
    "decision_curve()",
    "subgroups(trees, by = [sex, stage, centre])",
    "fairness(trees, by = [sex, stage])",
    "recalibration(trees)",
    "refit(trees, under = [recent])",
    "ablation(trees, drop = { first: [x1, x2], second: [age] })",
    "shap(trees)",
    "cross_validation(plain, repeats = 2)",
    "ensemble_size(easy, up_to = 20)",
    "optimism(plain, scenario = full, replicates = 50)",
    "instability(plain, scenario = basic, replicates = 50)",
    "leave_one_out(plain, by = centre)",
]
MODEL = "out/models/full.trees.model"
COMMANDS = {
    "describe": "describe patients.csv",
    "new": "new fresh --from patients.csv",
    "fmt": "fmt a.study",
    "check --no-data": "check a.study --no-data",
    "check": "check a.study",
    "plan --graph": "plan a.study --graph tasks.svg",
    "freeze": "freeze a.study",
    "diff": "diff a.study",
    "run": "run a.study --out out",
    "run again": "run a.study --out out",
    "predict": f"predict {MODEL} patients.csv",
    "calculator": f"calculator {MODEL}",
    "bundle": "bundle a.study --out out --to a.zip",
    "verify": "verify a.zip",
    "verify --data": "verify a.zip --data .",
    "cache check": "cache check a.study",
    "cache gc": "cache gc a.study",
}


def simulate(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(2)
    x = random.normal(size=(rows, 8))
    age, stage = random.integers(20, 90, rows), random.integers(4, size=rows)
    logit = -4 + 0.03 * age + 0.3 * stage + x @ np.linspace(0.6, -0.3, 8) + 0.3 * x[:, 0] * x[:, 1]
    x[:, 2:4][random.random((rows, 2)) < 0.1] = np.nan
    return pd.DataFrame(x.round(2), columns=[f"x{number}" for number in range(1, 9)]).assign(
        id=np.arange(rows),
        age=age,
        stage=np.array(["I", "II", "III", "IV"])[stage],
        sex=random.choice(["female", "male"], rows),
        centre=random.choice(list("ABCDEFGH"), rows),
        year=random.integers(2020, 2025, rows),
        y=(random.random(rows) < 1 / (1 + np.exp(-logit))).astype(int),
    )


def seconds(prespec: Path, rows: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        simulate(rows).to_csv(folder / "patients.csv", index=False)
        (folder / "a.study").write_text(STUDY)
        times = {name: measure(prespec, *line.split(), folder=folder).seconds for name, line in COMMANDS.items()}
        for call in ANALYSES:
            (folder / "a.study").write_text(f"{STUDY}analysis timed = {call}\n")
            times[call] = measure(prespec, *COMMANDS["run"].split(), folder=folder).seconds - times["run again"]
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prespec", type=Path, help="the path of an optimised binary")
    parser.add_argument("--rows", default="2000,200000")
    arguments = parser.parse_args()
    timed = {int(rows): seconds(arguments.prespec.resolve(), int(rows)) for rows in arguments.rows.split(",")}
    for title, names in [("Command", list(COMMANDS)), ("Analysis", ANALYSES)]:
        header(title, *(f"{rows:,} rows (s)" for rows in timed))
        for name in names:
            row([f"`{name}`", *(f"{max(times[name], 0):.2f}" for times in timed.values())])


if __name__ == "__main__":
    main()
