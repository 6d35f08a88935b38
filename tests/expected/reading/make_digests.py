"""Writes digests.tsv: a SHA-256 over every cell of each public file, as pyreadstat or readxl reads it.

Usage: make_digests.py ../shared/data
"""

import gzip
import hashlib
import json
import struct
import subprocess
import sys
import tempfile
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

READERS: dict[str, Any] = {
    ".xpt": pyreadstat.read_xport,
    ".xpt5": pyreadstat.read_xport,
    ".xpt8": pyreadstat.read_xport,
    ".dta": pyreadstat.read_dta,
    ".sav": pyreadstat.read_sav,
    ".zsav": pyreadstat.read_sav,
    ".sas7bdat": pyreadstat.read_sas7bdat,
}
SHEETS = [
    ("readxl_datasets.xlsx", "mtcars", ""),
    ("readxl_datasets.xlsx", "chickwts", ""),
    ("readxl_datasets.xlsx", "quakes", ""),
    ("readxl_deaths.xlsx", "arts", "A5:F15"),
    ("readxl_deaths.xlsx", "other", "A5:F15"),
    ("readxl_dates-leap-year-1900-xlsx.xlsx", "for_testing", ""),
    ("readxl_inlineStr.xlsx", "Requirements", ""),
]
# A spacer column with no name is left out.
READXL = """
given <- commandArgs(TRUE)
table <- readxl::read_excel(given[1], given[2], range = if (length(given) > 2) given[3])
table <- table[!startsWith(names(table), "...")]
plain <- lapply(table, function(x) if (inherits(x, "POSIXct")) as.numeric(x) else x)
cat(jsonlite::toJSON(plain, digits = I(17), na = "null"))
"""
EPOCH = datetime.fromisoformat("1970-01-01")


def encoded(cell: Any) -> bytes:
    """Text as it is, numbers by their bits, and dates and times as seconds."""
    if pd.isna(cell) or cell == "":
        return b"\0"
    if isinstance(cell, str):
        return cell.strip().encode() + b"\0"
    if isinstance(cell, time):
        cell = datetime.combine(EPOCH, cell)
    if isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        cell = round((moment - EPOCH).total_seconds(), 3)
    return struct.pack("<d", cell)


def line(name: str, sheet: str, cells: str, columns: dict[str, list[Any]]) -> str:
    digest = hashlib.sha256()
    for column, values in columns.items():
        digest.update(encoded(column) + b"".join(map(encoded, values)))
    return f"{name}\t{sheet}\t{cells}\t{len(next(iter(columns.values())))}\t{len(columns)}\t{digest.hexdigest()}\n"


def as_typed(cell: Any) -> Any:
    """A single-precision number as the decimal that NumPy prints for it."""
    return float(str(np.float32(cell))) if isinstance(cell, float) and not cell.is_integer() else cell


def read(path: Path) -> dict[str, list[Any]]:
    if path.suffix != ".gz":
        columns, about = READERS[path.suffix](str(path), output_format="dict")
        single = {name for name, kind in about.readstat_variable_types.items() if kind == "float"}
        return {name: list(map(as_typed, cells)) if name in single else cells for name, cells in columns.items()}
    with tempfile.NamedTemporaryFile() as unpacked:
        unpacked.write(gzip.decompress(path.read_bytes()))
        unpacked.flush()
        return dict(pyreadstat.read_xport(unpacked.name, encoding="windows-1252", output_format="dict")[0])


def main(data: Path) -> None:
    files = [path for path in sorted(data.glob("formats/*")) if path.suffix in READERS]
    files += sorted(data.glob("nhanes/*.xpt.gz"))
    lines = [line(path.relative_to(data).as_posix(), "", "", read(path)) for path in files]
    for name, sheet, cells in SHEETS:
        command = ["Rscript", "-e", READXL.strip().replace("\n", ";"), str(data / "formats" / name), sheet]
        printed = subprocess.run(command + cells.split(), check=True, capture_output=True).stdout
        lines.append(line(f"formats/{name}", sheet, cells, json.loads(printed)))
    Path(__file__).with_name("digests.tsv").write_text("".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
