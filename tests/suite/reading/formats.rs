//! Files that other programs wrote, by `tests/expected/reading/make_fixtures.py`.

use super::*;

fn open(name: &str, json: &str, wanted: &Wanted) -> Result<Sheet> {
    read::file(&fixture(name), &options(json), wanted)
}

fn whole(name: &str, json: &str) -> Result<Sheet> {
    open(name, json, &Wanted::default())
}

#[test]
fn labels_and_declared_missing_values_are_honoured() {
    for name in ["patients.sav", "patients.zsav", "patients.dta"] {
        let sheet = whole(name, "").unwrap();
        assert_eq!(sheet.labels["age"], "Age in years");
        let Column::Category(sex) = &sheet.columns["sex"] else { panic!("{name}") };
        assert_eq!(sex.names, ["Male", "Female"]);
        let expected = "age: 34 51 _ _; ward: 'A' _ 'café' _; sex: Female=2 Male=1 Female=2 _; pain: 0 3 10 3";
        assert_eq!(table(Ok(sheet)), format!("{expected}; seen: {DAY} {DAY} {DAY} {DAY}"), "{name}");
        assert_eq!(table(open(name, r#""missing": 3"#, &only(&["pain"]))), "pain: None=0 _ Worst=10 _");
        assert_eq!(open(name, "", &only(&[])).unwrap().header, ["age", "ward", "sex", "pain", "seen"]);
    }
    let missing = whole("patients.sav", "").unwrap().missing;
    assert_eq!((missing["age"]["997"], missing["ward"]["X"]), (1, 1));
}

#[test]
fn stata_long_strings_are_text() {
    assert_eq!(table(whole("long_strings.dta", "")), "note: 'b' _ 'a' 'b'");
}

#[test]
fn short_sas_numbers_are_exact() {
    assert_eq!(table(whole("short.sas7bdat", "")), format!("x: 12 _ 6.1; seen: {DAY} {DAY} {DAY}"));
}

#[test]
fn single_precision_numbers_are_as_they_were_typed() {
    for name in ["single.dta", "single.parquet"] {
        assert_eq!(table(whole(name, "")), "glucose: 6.1 5.7 -0.3 123456792 _");
        assert_eq!(table(whole(name, r#""missing": 5.7"#)), "glucose: 6.1 _ -0.3 123456792 _");
    }
}

#[test]
fn parquet_keeps_its_types_and_long_keys() {
    let wanted = Wanted { keys: vec!["id".into()], ..only(&["noon", "seen", "ward", "smoker", "dose", "age"]) };
    let expected = format!(
        "id: '9007199254740992' '9007199254740993' '7'; age: 40 _ 60; dose: 1.1 2.25 _; smoker: true _ false; \
         ward: 'B' 'A' _; seen: {DAY} _ {DAY}; noon: {DAY}.5 {DAY}.5 {DAY}.5"
    );
    assert_eq!(table(open("patients.parquet", "", &wanted)), expected);
    refused(whole("patients.parquet", ""), &["column `visits`", "List"]);
    refused(whole("patients.parquet", r#""decimal": ",""#), &["does not apply to a Parquet file"]);
}

#[test]
fn both_date_systems_give_the_same_day() {
    for name in ["dates_1900.xlsx", "dates_1904.xlsx"] {
        assert_eq!(table(whole(name, "")), format!("seen: {DAY}"));
    }
}

#[test]
fn an_untidy_sheet_gives_its_table() {
    let wanted = Wanted { keys: vec!["id".into()], ..only(&["centre", "age", "smoker"]) };
    let expected = "id: '042' '42' '7'; centre: 'Leeds' 'Leeds' 'York'; age: 40 51 _; smoker: true false _";
    assert_eq!(table(open("untidy.xlsx", "", &wanted)), expected);
    assert_eq!(table(whole("untidy.xlsx", r#""range": "D3:E5""#)), "age: 40 51; smoker: true false");
    refused(whole("untidy.xlsx", ""), &["untidy.xlsx, row 5, column `crp`", "<5"]);
}

#[test]
fn a_choice_of_sheets_is_the_authors() {
    refused(whole("two_sheets.xlsx", ""), &[r#""2018", "2019""#, "sheet = "]);
    refused(whole("two_sheets.xlsx", r#""sheet": "2020""#), &["no sheet \"2020\""]);
    assert_eq!(table(whole("two_sheets.xlsx", r#""sheet": "2019""#)), "id: 2; age: 51");
}

#[test]
fn a_formula_with_no_saved_result_is_not_a_missing_value() {
    refused(whole("formulas.xlsx", ""), &["formulas.xlsx, row 3, column `dose`", "no result was saved"]);
    assert_eq!(table(open("formulas.xlsx", "", &only(&["id"]))), "id: 1 2");
}

#[test]
fn every_format_gives_a_column_under_the_spelling_that_was_asked_for() {
    let wanted = Wanted { spellings: vec!["AGE".into()], ..only(&["AGE"]) };
    for name in ["patients.dta", "patients.sav", "patients.xpt", "patients.parquet"] {
        let expected = table(open(name, "", &only(&["age"]))).replacen("age", "AGE", 1);
        assert!(expected.starts_with("AGE: "));
        assert_eq!(table(open(name, "", &wanted)), expected);
    }
}

#[test]
fn content_counts_for_more_than_a_name() {
    let bytes = fs::read(fixture("patients.dta")).unwrap();
    assert_eq!(table(saved("a.csv", gzip(&bytes), "", &only(&["age"]))), "age: 34 51 _ _");
    refused(saved("a.xls", "a\tb\n1\t2\n", "", &Wanted::default()), &["not a workbook", "format = delimited"]);
    assert_eq!(table(saved("a.xls", "a\tb\n1\t2\n", r#""format": "delimited""#, &Wanted::default())), "a: 1; b: 2");
}
