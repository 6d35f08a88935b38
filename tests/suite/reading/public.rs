//! Public files, against `tests/expected/reading/make_digests.py`.

use prespec::data::read::Sources;

use super::*;

fn shared(name: &str) -> PathBuf {
    crate::project::shared("data").join(name)
}

fn open(name: &str, json: &str) -> Result<Sheet> {
    read::file(&shared(name), &options(json), &Wanted::default())
}

fn digest(sheet: &Sheet) -> String {
    let mut bytes = Vec::new();
    let text = |text: &str| [text.as_bytes(), b"\0"].concat();
    let number = |x: f64| if x.is_nan() { vec![0] } else { x.to_le_bytes().to_vec() };
    for (name, column) in &sheet.columns {
        bytes.extend(text(name));
        for row in 0..sheet.rows {
            bytes.extend(match column {
                Column::Number(numbers) => number(numbers[row]),
                Column::Date(days) => number((days[row] * 86_400_000.0).round() / 1000.0),
                Column::Logical(truths) => number(truths[row].map_or(f64::NAN, f64::from)),
                Column::Text(levels) => text(levels.names.get(levels.rows[row] as usize).map_or("", String::as_str)),
                Column::Category(levels) => {
                    number(*levels.codes.as_ref().unwrap().get(levels.rows[row] as usize).unwrap_or(&f64::NAN))
                }
            });
        }
    }
    read::sha256(&bytes)
}

#[test]
#[ignore = "needs ../shared"]
fn every_cell_equals_that_of_pyreadstat_or_readxl() {
    let digests = fs::read_to_string(fixture("digests.tsv")).unwrap();
    let differs = |line: &&str| {
        let [name, sheet, range, expected] = line.splitn(4, '\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let given = [("sheet", sheet), ("range", range)].into_iter().filter(|(_, value)| !value.is_empty());
        // These columns hold dates or numbers stored as text, which readxl leaves as text.
        let as_text = [("for_testing", "dttm_string"), ("Requirements", "Outline Number")];
        let given = given.chain(as_text.into_iter().filter(|text| text.0 == sheet).map(|text| ("text", text.1)));
        let settings = given.map(|(option, value)| (option, Value::Text(value.into()))).collect();
        let sheet = read::file(&shared(name), &settings, &Wanted::default()).unwrap();
        format!("{}\t{}\t{}", sheet.rows, sheet.header.len(), digest(&sheet)) != expected
    };
    assert!(digests.lines().count() > 100);
    assert_eq!(digests.lines().filter(differs).collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[ignore = "needs ../shared"]
fn notes_and_mixed_columns_are_named() {
    for sheet in ["arts", "other"] {
        refused(open("formats/readxl_deaths.xlsx", &format!(r#""sheet": "{sheet}""#)), &["last_row = 15"]);
        let table = open("formats/readxl_deaths.xlsx", &format!(r#""sheet": "{sheet}", "last_row": 15"#)).unwrap();
        assert_eq!((table.rows, table.header.len()), (10, 6));
    }
    let spaced = open("formats/readxl_inlineStr.xlsx", "").unwrap();
    assert_eq!((spaced.rows, spaced.header.len(), spaced.unnamed), (1, 7, vec![3]));
    let leap = open("formats/readxl_dates-leap-year-1900-xlsx.xlsx", r#""sheet": "for_testing""#).unwrap();
    assert_eq!(shown(&leap, "dttm"), shown(&leap, "dttm_string"));
    for sheet in ["logical", "numeric", "date", "text"] {
        refused(open("formats/readxl_type-me.xlsx", &format!(r#""sheet": "{sheet}_coercion""#)), &["row", "is not a"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn text_files_read_with_options_alone() {
    let heart = r#""missing": ["?"], "columns": ["age", "sex", "cp", "trestbps", "chol", "fbs", "restecg",
        "thalach", "exang", "oldpeak", "slope", "ca", "thal", "num"]"#;
    for (site, rows) in [("cleveland", 303), ("hungarian", 294), ("switzerland", 123), ("va", 200)] {
        let sheet = open(&format!("clinical/uci_heart_{site}.data"), heart).unwrap();
        assert_eq!((sheet.rows, sheet.columns.len()), (rows, 14));
        assert!(sheet.columns.values().all(|column| matches!(column, Column::Number(_))));
    }
    // Counted with `cut -c16 | sort | uniq -c`.
    let mortality = r#""positions": {"SEQN": [1, 6], "died": 16, "months": [46, 48]}"#;
    let sheet = open("nhanes/NHANES_2007_2008_MORT_2019_PUBLIC.dat.gz", mortality).unwrap();
    assert_eq!((shown(&sheet, "died").matches('1').count(), sheet.missing["died"]["."]), (1126, 3930));
    assert!(shown(&sheet, "months").starts_with("146 _ 146"));

    for (name, rows) in [("gusto", 40_830), ("rotterdam", 2982), ("gbsg", 686), ("asah", 113), ("api_strat", 200)] {
        assert_eq!(open(&format!("clinical/{name}.csv.gz"), "").unwrap().rows, rows);
    }
    for (name, rows) in [("dates", 50), ("sample", 5), ("sample_missing", 7), ("sample_missing_user", 7)] {
        assert_eq!(open(&format!("formats/pyreadstat_{name}.csv"), "").unwrap().rows, rows);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn mirrored_files_have_their_published_hashes() {
    let folder = tempfile::tempdir().unwrap();
    let sources = Sources::mirrored(&folder.path().join("a.study"), folder.path(), Some(shared("nhanes"))).unwrap();
    for line in fs::read_to_string(shared("nhanes/SOURCES.tsv")).unwrap().lines().skip(1) {
        let name = line.split('\t').next().unwrap();
        let settings = options(if name.ends_with(".dat") { r#""positions": {"SEQN": [1, 6]}"# } else { "" });
        let (_, record) = sources.read(&format!("https://127.0.0.1/{name}"), &settings, &only(&["SEQN"])).unwrap();
        assert!(line.starts_with(&format!("{}\t{}\t{}", record.name, record.rows, record.sha256)), "{record:?}");
    }
}
