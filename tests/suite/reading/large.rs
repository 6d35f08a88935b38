//! Text files of many blocks.

use std::fmt::Write;

use super::*;

const ROWS: usize = 150_000;

/// About 5 MB, with line ends and quotation marks inside cells.
fn text() -> String {
    (0..ROWS).fold("n,note,height,half\r\n".to_owned(), |mut text, n| {
        write!(text, "{n},\"line\r\n\"\"{}\"\",\",5'{}\",{}\r\n", n % 7, n % 11, n as f64 / 2.0).unwrap();
        text
    })
}

#[test]
fn blocks_join_without_a_seam() {
    let sheet = csv(text() + "\r\nEnd of the export\r\n", "").unwrap();
    let expected = |cell: fn(usize) -> String| (0..ROWS).map(cell).collect::<Vec<_>>().join(" ");
    assert!(shown(&sheet, "half") == expected(|n| (n as f64 / 2.0).to_string()));
    assert!(shown(&sheet, "note") == expected(|n| format!("'line\n\"{}\",'", n % 7)));
    assert_eq!(sheet.passed_over, [(ROWS + 3, "End of the export".to_owned())]);
}

#[test]
fn rows_keep_their_numbers_far_into_a_file() {
    refused(csv(text().replace("\n140000,", "\nn/a,"), ""), &["row 140002, column `n`"]);
    refused(csv(text().replace("\n140000,", "\n"), ""), &["row 140002", "3 cells"]);
    refused(csv(text() + ",,,5624962500\r\n", ""), &["row 150002", "totals"]);
    let rows = r#""header": 1, "first_row": 100002, "last_row": 100003"#;
    assert_eq!(table(saved("a.csv", text(), rows, &only(&["n"]))), "n: 100000 100001");
}

#[test]
fn batches_hold_each_row_once_and_can_be_stopped() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text()).unwrap();
    let (settings, wanted) = (Settings::default(), only(&["n"]));
    let mut parts = Vec::new();
    let collect = |sheet: Sheet| -> Result<()> {
        parts.push(shown(&sheet, "n"));
        Ok(())
    };
    read::batches(file.path(), &settings, &wanted, collect).unwrap();
    assert!(parts.len() > 1);
    assert!(parts.join(" ") == (0..ROWS).map(|n| n.to_string()).collect::<Vec<_>>().join(" "));

    let mut calls = 0;
    let stopped = read::batches(file.path(), &settings, &wanted, |_| {
        calls += 1;
        Err(Box::<dyn std::error::Error>::from("enough"))
    });
    assert_eq!((calls, stopped.unwrap_err().to_string()), (1, "enough".to_owned()));
}

#[test]
fn cells_of_any_length_are_split_as_the_csv_crate_wrote_them() {
    let cell = |row: usize, column: usize| {
        "x".repeat(1 + (row * 7 + column * 31) % 150) + ["", ",y", "\"y"][row * column % 7 % 3]
    };
    let mut writer = ::csv::Writer::from_writer(b"a,b,c,d\n".to_vec());
    (0..500).for_each(|row| writer.write_record((0..4).map(|column| cell(row, column))).unwrap());
    let sheet = csv(writer.into_inner().unwrap(), "").unwrap();
    for (column, name) in sheet.header.iter().enumerate() {
        assert!(
            shown(&sheet, name) == (0..500).map(|row| format!("'{}'", cell(row, column))).collect::<Vec<_>>().join(" ")
        );
    }
}

#[test]
fn an_endless_row_is_refused() {
    refused(csv(gzip(&b"a,b".repeat(6 << 20)), ""), &["16 MiB in one row"]);
}
