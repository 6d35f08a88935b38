"""Times the two diabetes studies from an empty cache, beside the Python and R programs in ../shared/peer."""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from timing import REPOSITORY, SHARED, Timing, header, measure, megabytes, row

PYTHON_PEER = [sys.executable, str(SHARED / "peer/diabetes_temporal.py"), "peer"]
R_PEER = ["Rscript", str(SHARED / "peer/diabetes_screening.R"), str(SHARED / "data/nhanes")]
# For each: what it is, the experiment, our arguments and the peer's command.
STUDIES = {
    "two": (
        "Temporal: logistic and boosting",
        "diabetes_temporal",
        ["--only", "logistic", "--only", "boosting"],
        [*PYTHON_PEER, "--models", "logistic,xgboost"],
    ),
    "temporal": ("Temporal: six learners and all analyses", "diabetes_temporal", [], PYTHON_PEER),
    "screening": ("Screening: six models", "diabetes_screening", ["--only", "published"], R_PEER),
    "cores": ("Temporal on one thread", "diabetes_temporal", ["--jobs", "1"], None),
    "analyses": ("Screening with all analyses", "diabetes_screening", [], None),
    "repeats": ("Screening with 100 repeats", "diabetes_screening", ["--set", "repeats=100"], None),
}


def compare(prespec: Path, name: str) -> Timing:
    title, experiment, arguments, peer = STUDIES[name]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        skipped = shutil.ignore_patterns(".prespec", "*-results")
        shutil.copytree(REPOSITORY / "experiments" / experiment, folder, ignore=skipped, dirs_exist_ok=True)
        first, rerun = (measure(prespec, "run", "--json", *arguments, folder=folder) for _ in range(2))
        assert json.loads(rerun.stdout)["computed"] == 0
        theirs = measure(*peer, folder=folder).seconds if peer else None
        beside = [f"{theirs:.1f}", f"{theirs / first.seconds:.1f}"] if theirs else ["", ""]
        sizes = [f"{first.peak_megabytes:.0f}", f"{megabytes(folder / '.prespec'):.0f}"]
        row([title, json.loads(first.stdout)["fits"], f"{first.seconds:.1f}", *beside, *sizes, f"{rerun.seconds:.2f}"])
        return first


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prespec", type=Path, help="the path of an optimised binary")
    parser.add_argument("--studies", default="two,temporal,screening,cores,analyses", help=f"of {', '.join(STUDIES)}")
    arguments = parser.parse_args()
    header("Study", "Fits", "prespec (s)", "Peer (s)", "Ratio", "Peak MB", "Cache MB", "Rerun (s)")
    timings = {name: compare(arguments.prespec.resolve(), name) for name in arguments.studies.split(",")}
    if "cores" in timings:
        header("Cores", "Projected seconds")
        for cores, seconds in json.loads(timings["cores"].stdout)["projected_seconds"].items():
            row([cores, f"{seconds:.1f}"])


if __name__ == "__main__":
    main()
