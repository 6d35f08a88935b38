"""Writes the small data files beside this script, each with another program's writer.

Needs pandas, pyreadstat, pyarrow, openpyxl, and R with haven.
"""

import struct
import subprocess
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
from openpyxl.utils.datetime import CALENDAR_MAC_1904

HERE = Path(__file__).parent
DAY = date(2018, 12, 28)
LONG_LABEL = "Body temperature in °C, taken under the tongue on the morning of admission"


def statistical() -> None:
    patients = pd.DataFrame(
        {
            "age": [34.0, 51.0, 997.0, 999.0],
            "ward": ["A", "X", "café", ""],
            "sex": [2.0, 1.0, 2.0, None],
            "pain": [0.0, 3.0, 10.0, 3.0],
            "seen": [DAY] * 4,
        }
    )
    labels: Any = {"sex": {1: "Male", 2: "Female", 9: "Refused"}, "pain": {0: "None", 10: "Worst"}}
    common: Any = {"column_labels": {"age": "Age in years"}, "variable_value_labels": labels}
    ranges: Any = {"age": [{"lo": 990, "hi": 999}], "ward": ["X"]}
    pyreadstat.write_sav(patients, str(HERE / "patients.sav"), missing_ranges=ranges, row_compress=True, **common)
    pyreadstat.write_sav(patients, str(HERE / "patients.zsav"), missing_ranges=ranges, compress=True, **common)
    tagged = patients.assign(age=pd.Series([34, 51, "a", "z"], dtype=object), ward=["A", "", "café", ""])
    pyreadstat.write_dta(tagged, str(HERE / "patients.dta"), missing_user_values={"age": ["a", "z"]}, **common)
    pd.DataFrame({"note": ["b", "", "a", "b"]}).to_stata(
        HERE / "long_strings.dta", version=118, convert_strl=["note"], write_index=False
    )
    long = pd.DataFrame({"temperature_at_admission": [36.6, None], "seen": [DAY, DAY]})
    pyreadstat.write_xport(long, str(HERE / "long_names.xpt"), column_labels=[LONG_LABEL, ""], file_format_version=8)
    pyreadstat.write_xport(patients, str(HERE / "patients.xpt"), file_format_version=5)


def single_precision() -> None:
    glucose = pd.DataFrame({"glucose": [6.1, 5.7, -0.3, 123456792.0, None]}, dtype="float32")
    glucose.to_stata(HERE / "single.dta", write_index=False)
    pq.write_table(pa.Table.from_pandas(glucose), HERE / "single.parquet")


def short_sas() -> None:
    """No free writer stores short numbers, so the first column is cut to its top three bytes afterwards."""
    path = HERE / "short.sas7bdat"
    frame = 'data.frame(x = c(12, haven::tagged_na("A"), 6.1), seen = as.Date("2018-12-28"))'
    subprocess.run(["Rscript", "-e", f'suppressWarnings(haven::write_sas({frame}, "{path}"))'], check=True)
    whole, cut = (struct.pack("<QI", offset, width) for offset, width in [(0, 8), (5, 3)])
    data = path.read_bytes()
    second = data.index(struct.pack("<QI", 8, 8) + b"\x04")
    assert data[second - 16 :].startswith(whole)
    path.write_bytes(data[: second - 16] + cut + data[second - 4 :])
    assert pyreadstat.read_sas7bdat(str(path))[0]["x"][0] == 12


def parquet() -> None:
    columns = {
        "id": pa.array([9007199254740992, 9007199254740993, 7], pa.int64()),
        "age": pa.array([40, None, 60], pa.int8()),
        "dose": pa.array([Decimal("1.10"), Decimal("2.25"), None], pa.decimal128(5, 2)),
        "smoker": [True, None, False],
        "ward": pa.array(["B", "A", None]).dictionary_encode(),
        "seen": [DAY, None, DAY],
        "noon": pa.array([datetime.combine(DAY, time(12))] * 3, pa.timestamp("ns")),
        "visits": [[1], [], [2, 3]],
    }
    pq.write_table(pa.table(columns), HERE / "patients.parquet", row_group_size=2, compression="zstd")


def vast() -> None:
    """A few kilobytes that stand for more values than prespec reads."""
    rows = 95_000_000
    table = pa.table(dict.fromkeys(["age", *"abcdefghij"], pa.nulls(rows)))
    pq.write_table(table, HERE / "vast.parquet", row_group_size=rows, max_rows_per_page=rows)


def workbook(name: str, sheets: dict[str, list[list[Any]]]) -> Any:
    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(HERE / name)
    return book


def workbooks() -> None:
    for system, serial in [(1900, 43462), (1904, 42000)]:
        book = workbook(f"dates_{system}.xlsx", {"Data": [["seen"], [serial]]})
        book["Data"]["A2"].number_format = "yyyy-mm-dd"
        if system == 1904:
            book.epoch = CALENDAR_MAC_1904
        book.save(HERE / f"dates_{system}.xlsx")
    table: list[list[Any]] = [
        ["Patients of the winter"],
        [],
        [None, "id", "centre", "age", "smoker", "crp"],
        [None, "042", "Leeds", 40, True, 12.5],
        [None, 42, None, "51", False, "<5"],
        [],
        [None, 7, "York", "NA", None, 30],
        [],
        [None, "Source: the ward book"],
    ]
    book = workbook("untidy.xlsx", {"Notes": [["Typed in from paper."]], "Data": table})
    book["Data"].merge_cells("C4:C5")
    book.save(HERE / "untidy.xlsx")
    workbook("formulas.xlsx", {"Data": [["id", "dose"], [1, 5], [2, "=A3*2"]]})
    workbook("two_sheets.xlsx", {"2018": [["id", "age"], [1, 40]], "2019": [["id", "age"], [2, 51]]})


if __name__ == "__main__":
    statistical()
    single_precision()
    short_sas()
    parquet()
    vast()
    workbooks()
