"""Times prespec and pandas on a large CSV file, and prints a Markdown table. Needs pandas and pyarrow.

prespec's figures are for a whole `prespec check`, which also hashes the file, builds a small cohort and audits it.
pandas only reads.
"""

import argparse
import os
import random
import sys
import tempfile
from pathlib import Path

from timing import header, measure, row

NUMBERS = [f"x{number}" for number in range(1, 37)]
COLUMNS = ["y", "sex", "site", "age", *NUMBERS]


def write_table(path: Path, size: int) -> int:
    """Repeats a block of simulated rows up to `size` bytes, and gives the number of rows."""
    draw = random.Random(1)

    def line() -> str:
        person = [draw.randrange(2), draw.choice(["female", "male"]), f"site{draw.randrange(30)}", draw.randrange(100)]
        numbers = ["" if draw.random() < 0.02 else f"{draw.gauss(100, 20):.2f}" for _ in NUMBERS]
        return ",".join([*map(str, person), *numbers]) + "\n"

    rows = [line() for _ in range(20_000)]
    block = "".join(rows)
    repeats = -(-size // len(block))
    with path.open("w") as file:
        file.write(",".join(COLUMNS) + "\n")
        file.writelines(block for _ in range(repeats))
    return repeats * len(rows)


def study(columns: list[str]) -> str:
    return f"""
        dataset table {{ read "table.csv" }}
        cohort {{ include when age == 50 and x1 > 130 }}
        outcome ill {{ positive = y == 1 }}
        scenario used = [{", ".join(columns[1:])}]
        model plain = logistic()
    """


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prespec", help="the path of an optimised binary")
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=3, help="the fastest of this many runs counts")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table, study_file = Path(folder, "table.csv"), Path(folder, "reading.study")
        rows = write_table(table, arguments.megabytes * 10**6)
        print(f"{table.stat().st_size / 1e6:,.0f} MB, {rows:,} rows, {len(COLUMNS)} columns, {os.cpu_count()} cores")
        header("Columns used", "Reader", "Seconds", "Processor seconds", "Peak MB")
        for columns in [COLUMNS[:5], COLUMNS]:
            study_file.write_text(study(columns))
            pandas = f"import pandas; pandas.read_csv({str(table)!r}, usecols={columns}, engine="
            commands = {
                "prespec": [arguments.prespec, "check", str(study_file)],
                "pandas": [sys.executable, "-c", pandas + "'c')"],
                "pandas with pyarrow": [sys.executable, "-c", pandas + "'pyarrow')"],
            }
            for name, command in commands.items():
                seconds, processor, peak, _ = min(measure(*command) for _ in range(arguments.runs))
                row([len(columns), name, f"{seconds:.1f}", f"{processor:.1f}", f"{peak:,.0f}"])


if __name__ == "__main__":
    main()
