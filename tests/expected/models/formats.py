"""Writes the last 40 simulated rows in each binary format. Needs pandas, pyreadstat, pyarrow, openpyxl and haven."""

import subprocess
from pathlib import Path
from typing import Any

import pandas as pd
import pyreadstat

HERE = Path(__file__).parent
FOLDER = HERE / "formats"

FOLDER.mkdir(exist_ok=True)
rows = pd.read_csv(HERE / "rows.csv").tail(40)[["patient", "AGE", "SEX", "DOSE", "SMOKES", "colour"]]
rows.to_parquet(FOLDER / "rows.parquet", index=False)
rows.to_excel(FOLDER / "rows.xlsx", index=False)
rows = rows.fillna("")
labels: Any = {"SEX": {1: "Man", 2: "Woman"}}
pyreadstat.write_dta(rows, str(FOLDER / "rows.dta"), variable_value_labels=labels)
pyreadstat.write_sav(rows, str(FOLDER / "rows.sav"), variable_value_labels=labels)
pyreadstat.write_xport(rows, str(FOLDER / "rows.xpt"))
subprocess.run(
    ["Rscript", "-e", "haven::write_sas(haven::read_xpt('rows.xpt'), 'rows.sas7bdat')"], cwd=FOLDER, check=True
)
