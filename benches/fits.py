"""Times one weighted fit plus prediction of each learner beside the libraries of ../shared/peer/single_fits.py.

    cargo build --release --example fits
    python benches/fits.py target/release/examples/fits [--tables nhanes,gusto] [--learners svm,mlp]

Both sides get the same matrices, settings and threads. It prints a Markdown table for each kind of data.
"""

import argparse
import ast
import copy
import json
import math
import os
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits
from timing import SHARED, header, measure, row

Array = NDArray[np.float64]
Script = dict[str, Any]
SVM_ROWS = 30_000
AUC_MARGIN = 0.003
# On 200,000 rows these take up to ten minutes each, and oneDAL has the same models.
SLOW_PEERS = {("svm", "scikit-learn"), ("forest", "scikit-learn")}
# Each of our models, with its settings read from the first peer for that learner.
MODELS = {
    "logistic": "logistic(c = {C})",
    "svm": "svm(c = {C}, gamma = {gamma})",
    "forest": "forest(trees = {n_estimators}, depth = {max_depth}, min_leaf = {min_samples_leaf}, "
    "features = {max_features})",
    "boosting": "boosting(trees = {n_estimators}, depth = {max_depth}, rate = {learning_rate}, l2 = {reg_lambda}, "
    "min_weight = {min_child_weight}, rows = {subsample}, columns = {colsample_bytree})",
    "symmetric": "symmetric_boosting(trees = {iterations}, depth = {depth}, rate = {learning_rate}, "
    "l2 = {l2_leaf_reg})",
    "mlp": "mlp(layers = [{hidden_layer_sizes[0]}, {hidden_layer_sizes[1]}], l2 = {alpha}, "
    "rate = {learning_rate_init}, epochs = {max_iter}, batch = {batch_size})",
}


@dataclass
class Rows:
    x: Array
    case: Array
    weight: Array

    def part(self, start: int, end: int) -> "Rows":
        weight = self.weight[start:end]
        return Rows(self.x[start:end], self.case[start:end], weight / weight.mean())

    def auc(self, scores: Array) -> float:
        return float(roc_auc_score(self.case, scores, sample_weight=self.weight))


@dataclass
class Table:
    train: Rows
    held_out: Rows

    def for_learner(self, learner: str) -> "Table":
        if learner != "svm" or len(self.train.x) <= SVM_ROWS:
            return self
        return Table(self.train.part(0, SVM_ROWS), self.held_out.part(0, SVM_ROWS // 4))

    def write(self, path: Path) -> None:
        train, held_out = self.train, self.held_out
        shape = np.array([len(train.x), *held_out.x.shape])
        with path.open("wb") as file:
            for values in (shape, train.x, held_out.x, train.case, train.weight):
                file.write(values.astype("<f8").tobytes(order="F"))


@dataclass
class Trial:
    tables: Callable[[Script], list[Table]]
    large: bool = False
    # How many times as fast as the fastest peer each learner must be.
    target: float = 1
    # A fit is tried three times, or as often as starts within this many seconds.
    patience: float = 0.3


def peer_script() -> Script:
    """What the peer script defines. Its timing loop and its printing are left out."""
    path = SHARED / "peer" / "single_fits.py"
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(path.parent))
    module = ast.parse(path.read_text())
    module.body = [s for s in module.body if not isinstance(s, ast.For) and not ast.unparse(s).startswith("print")]
    script: Script = {}
    exec(compile(module, path, "exec"), script)
    return script


def nhanes(script: Script) -> list[Table]:
    train, held_out = script["train"], script["held_out"]
    tested = Rows(script["x_held_out"], held_out.diabetes.to_numpy(), held_out.weight.to_numpy())
    return [Table(Rows(script["x"], train.diabetes.to_numpy(), script["weight"]), tested)]


def gusto(_: Script) -> list[Table]:
    """Death within 30 days, from everything known on admission. The trial has no weights."""
    rows = pd.read_csv(SHARED / "data" / "clinical" / "gusto.csv.gz").sample(frac=1, random_state=0)
    predictors = rows.drop(columns=["day30", "regl", "grpl", "grps", "tpa"])
    numbers = predictors.select_dtypes("number")
    predictors[numbers.columns] = ((numbers - numbers.mean()) / numbers.std()).fillna(0)
    x = np.ascontiguousarray(pd.get_dummies(predictors).to_numpy(float))
    everyone = Rows(x, rows.day30.to_numpy(), np.ones(len(rows)))
    return [Table(everyone.part(0, 30_000), everyone.part(30_000, len(rows)))]


def simulated(rows: int, columns: int, count: int, _: Script) -> list[Table]:
    """Correlated columns, of which every third is binary. The risk has a bend, an interaction and fading slopes."""

    def table(seed: int) -> Table:
        random, total = np.random.default_rng(seed), rows + max(rows // 4, 2000)
        x = 0.9 * random.normal(size=(total, columns)) + 0.44 * random.normal(size=(total, 1))
        x[:, 2::3] = x[:, 2::3] > 0.5
        slopes = (-1.0) ** np.arange(columns) / (1 + np.arange(columns) / 2)
        margin = x @ slopes + 0.5 * np.abs(x[:, 1]) + 0.8 * x[:, 2] * x[:, 3] - 2.3
        case = (random.logistic(size=total) < margin).astype(np.float64)
        everyone = Rows(x, case, random.lognormal(sigma=0.6, size=total))
        return Table(everyone.part(0, rows), everyone.part(rows, total))

    return [table(seed) for seed in range(count)]


TRIALS = {
    "nhanes": Trial(nhanes, target=2, patience=math.inf),
    "gusto": Trial(gusto, large=True),
    "500x5": Trial(partial(simulated, 500, 5, 20)),
    "500x200": Trial(partial(simulated, 500, 200, 20)),
    "200000x5": Trial(partial(simulated, 200_000, 5, 1), large=True),
    "200000x200": Trial(partial(simulated, 200_000, 200, 1), large=True),
}


def time_peer(peer: Any, learner: str, threads: int, patience: float, table: Table) -> tuple[float, float]:
    """On one thread the clock counts only the processor's time, so that other work cannot slow a peer."""
    model, train, x = copy.deepcopy(peer), table.train, table.held_out.x
    model.set_params(**{name: threads for name in ("n_jobs", "thread_count") if name in model.get_params()})
    # CatBoost predicts on every core unless it is told again.
    options = {"thread_count": threads} if learner == "symmetric" else {}
    clock = time.process_time if threads == 1 else time.perf_counter
    tries: list[float] = []
    with threadpool_limits(threads):
        while len(tries) < 3 and sum(tries) <= patience:
            start = clock()
            model.fit(train.x, train.case, sample_weight=train.weight)
            scores = model.decision_function(x) if learner == "svm" else model.predict_proba(x, **options)[:, 1]
            tries.append(clock() - start)
    result = min(tries), table.held_out.auc(scores)
    # Threads can slow a short fit down, so a peer gets its better time.
    return min(result, time_peer(peer, learner, 1, patience, table)) if threads > 1 and result[0] < 2 else result


def time_ours(program: Path, model: str, threads: int, patience: float, table: Table) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        table.write(path := Path(folder) / "table")
        result = json.loads(measure(program, path, model, str(threads), str(patience)).stdout)
    return result["seconds"], table.held_out.auc(np.array(result["scores"]))


def summary(timer: Callable[[Table], tuple[float, float]], tables: list[Table]) -> tuple[float, float]:
    """The median time and the mean AUC."""
    seconds, aucs = zip(*map(timer, tables), strict=True)
    return float(np.median(seconds)), float(np.mean(aucs))


def compare(name: str, script: Script, options: argparse.Namespace) -> None:
    trial = TRIALS[name]
    tables, threads = trial.tables(script), options.threads if trial.large else 1
    (rows, columns), held_out = tables[0].train.x.shape, len(tables[0].held_out.x)
    notes = [f"{rows:,} rows of {columns} columns, and {held_out:,} held out", f"threads: {threads}"]
    notes += [f"median time and mean AUC of {len(tables)} tables"] * (len(tables) > 1)
    notes += [f"the SVM takes {SVM_ROWS:,} rows"] * (rows > SVM_ROWS)
    print(f"\n### {name}\n\n{'; '.join(notes)}.")
    header("Learner", "Seconds", "AUC", "Target", "Peer", "Its seconds", "Its AUC", "Times as fast")
    for learner in options.learners:
        peers = {label.split()[1]: peer for label, peer in script["PEERS"].items() if label.split()[0] == learner}
        model = MODELS[learner].format(**next(iter(peers.values())).get_params())
        own = [table.for_learner(learner) for table in tables]
        seconds, auc = summary(partial(time_ours, options.program, model, threads, trial.patience), own)
        results = sorted(
            (*summary(partial(time_peer, peer, learner, threads, trial.patience), own), library)
            for library, peer in peers.items()
            if options.every_peer or rows <= SVM_ROWS or (learner, library) not in SLOW_PEERS
        )
        met = results[0][0] >= trial.target * seconds and auc >= results[0][1] - AUC_MARGIN
        ours = [learner, f"{seconds:.3g}", f"{auc:.4f}", "met" if met else "**missed**"]
        for its_seconds, its_auc, library in results:
            row([*ours, library, f"{its_seconds:.3g}", f"{its_auc:.4f}", f"{its_seconds / seconds:.1f}"])
            ours = [""] * len(ours)


def main() -> None:
    def some_of(known: list[str], text: str) -> list[str]:
        if not set(text.split(",")) <= set(known):
            raise argparse.ArgumentTypeError(f"choose among {','.join(known)}")
        return text.split(",")

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path, help="the built example `fits`")
    for flag, known in (("--tables", list(TRIALS)), ("--learners", list(MODELS))):
        parser.add_argument(flag, type=partial(some_of, known), default=known, help=f"some of {','.join(known)}")
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for large fits (default: all cores)")
    parser.add_argument("--every-peer", action="store_true", help="also scikit-learn's SVM and forest on 200,000 rows")
    options, script = parser.parse_args(), peer_script()
    for name in options.tables:
        compare(name, script, options)


if __name__ == "__main__":
    main()
