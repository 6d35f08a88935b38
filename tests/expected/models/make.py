"""Writes simulated rows, and the model files and predictions that pin a version of the model format.

Usage: python make.py PRESPEC FOLDER. Run it once for a new version. A released version's folder never changes.
"""

import csv
import math
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent


def rows() -> list[dict[str, object]]:
    draw = random.Random(1)
    table: list[dict[str, object]] = []
    for number in range(240):
        age, dose, smoker = draw.uniform(30, 80), draw.lognormvariate(4, 0.4), draw.random() < 0.4
        sex, colour = draw.choice([1, 2]), draw.choice(["blue", "green", "red"])
        linear = (age - 55) / 15 + math.log(dose) - 4 + 0.8 * smoker + 0.5 * (colour == "red") - 0.3 * sex
        ends = {"ill": draw.expovariate(0.1 * math.exp(linear)), "dead": draw.expovariate(age / 900), "well": 8.0}
        status = min(ends, key=lambda end: ends[end])
        table.append(
            {
                "patient": f"P{number:03}",
                "wave": 1 + number // 200,
                "AGE": round(age, 1),
                "SEX": sex,
                "DOSE": -9 if draw.random() < 0.15 else round(dose, 1),
                "SMOKES": "" if draw.random() < 0.15 else "Y" if smoker else "N",
                "colour": "" if draw.random() < 0.15 else colour,
                "y": int(draw.random() < 1 / (1 + math.exp(0.5 - linear))),
                "years": round(ends[status] + 0.01, 2),
                "status": status,
            }
        )
    return table


def main(prespec: str, folder: Path) -> None:
    table = rows()
    with (HERE / "rows.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(table[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(table)
    folder.mkdir()
    lines = ["id,model,probability"]
    for study in sorted(HERE.glob("*.study")):
        with tempfile.TemporaryDirectory() as scratch:
            out = Path(scratch, "out")
            subprocess.run([prespec, "run", study, "--out", out, "--cache", Path(scratch, "cache")], check=True)
            for model in (out / "models").iterdir():
                shutil.copy(model, folder)
            with (out / "private/predictions.csv").open() as file:
                lines += [f"{row['id']},{row['model']},{row['probability']}" for row in csv.DictReader(file)]
    (folder / "predictions.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
