//! Text files as people save them.

use super::*;

const CLEAN: &str = "id,name,mass,seen\n1,José,70.5,2018-12-28\n2,Müller,-1250.25,2018-12-28\n3,Li,,\n";

#[test]
fn every_way_of_saving_gives_the_clean_result() {
    let expected = format!("id: 1 2 3; name: 'José' 'Müller' 'Li'; mass: 70.5 -1250.25 _; seen: {DAY} {DAY} _");
    let german = CLEAN.replace(',', ";").replace('.', ",");
    let texts = [
        CLEAN.to_owned(),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\r\r\n"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "|"),
        CLEAN.replace(',', " , "),
        CLEAN.replace(",,", ",NA,.").replace(',', "   "),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n,,,\n  \n"),
        CLEAN.replace("José", " \"José\u{a0}\" "),
        CLEAN.replace("-1250.25", "\"−1,250.25\""),
        CLEAN.replace('é', "e\u{301}"),
        CLEAN.replace("70.5", "7.05E+01"),
        CLEAN.replace("70.5", "７０．５"),
        CLEAN.replace("2018-12-28", "28/12/2018"),
        CLEAN.replace("2018-12-28", "12/28/2018 12:00:00 AM"),
        CLEAN.replace("2018-12-28", "28.12.2018 0:00"),
        CLEAN.replace("2018-12-28", "28DEC2018:00:00:00"),
        CLEAN.replace("2018-12-28", "\"December 28, 2018\""),
        CLEAN.replace("2018-12-28", "2018-12-28T01:30:00+01:30"),
        CLEAN.lines().map(|line| format!(",{line}\n")).collect(),
        CLEAN.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect(),
        format!("\u{feff}{CLEAN}\x1a"),
        format!("Winter cohort,,,\n\nExported by,the registry\n{CLEAN}\nSource: the ward book,,,\n"),
        format!("Person,,Measures,\n{CLEAN}(3 rows)\n"),
        format!("```csv\n{CLEAN}```\n"),
        format!("sep=;\n{german}"),
        CLEAN.replace(',', ";").replace('.', "．"),
        german.replace("1250", "1.250"),
        german.replace("1250", "1\u{a0}250"),
        german,
    ];
    for text in texts {
        assert_eq!(table(csv(&text, "")), expected, "{text}");
    }
    let marked = format!("\u{feff}{CLEAN}");
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [&little, &big, &*encoding_rs::WINDOWS_1252.encode(CLEAN).0, &gzip(CLEAN.as_bytes())] {
        assert_eq!(table(csv(bytes, "")), expected);
    }
    refused(csv(&little[2..], ""), &["utf-16le"]);
    assert_eq!(table(csv(&little[2..], r#""encoding": "utf-16le""#)), expected);
}

#[test]
fn a_small_file_is_text_in_any_usual_encoding() {
    let text = "label \"Ferritin, µg/L\"\n";
    let marked = format!("\u{feff}{text}");
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), marked.as_bytes(), &wide, &encoding_rs::WINDOWS_1252.encode(text).0] {
        assert_eq!(read::text(bytes), text);
    }
}

#[test]
fn a_real_level_is_not_taken_for_missing() {
    let text = "pain,region,age\nNone,EU,40\nMild,NA,NA\nNone,AS,60\n";
    let sheet = csv(text, "").unwrap();
    assert_eq!((sheet.missing["region"]["NA"], sheet.missing.get("pain")), (1, None));
    assert_eq!(table(Ok(sheet)), "pain: 'None' 'Mild' 'None'; region: 'EU' _ 'AS'; age: 40 _ 60");
    let kept = table(csv(text, r#""keep": ["NA"]"#));
    assert_eq!(kept, "pain: 'None' 'Mild' 'None'; region: 'EU' 'NA' 'AS'; age: 40 _ 60");
}

#[test]
fn keys_keep_their_spelling() {
    let wanted = Wanted { keys: vec!["id".into()], ..Wanted::default() };
    let keys = |text: &str| table(saved("a.csv", text, "", &wanted));
    assert_eq!(keys("id\n042\n42\n0042\n"), "id: '042' '42' '0042'");
    assert_eq!(keys("id\n9007199254740992\n9007199254740993\n"), "id: '9007199254740992' '9007199254740993'");
    assert_eq!(keys("id\n1.1\n1.10\n1e3\n"), "id: '1.1' '1.10' '1e3'");
    assert_eq!(keys("id\n42\n7\n"), "id: 42 7");
    assert_eq!(keys("id\n42.0\n7.0\n"), "id: 42 7");
}

#[test]
fn a_number_column_never_becomes_a_category() {
    let text = "id,crp\n1,12\n2,<5\n3,n/a\n";
    refused(csv(text, ""), &["a.csv, row 3, column `crp`", r#""<5" is not a number"#, r#"text = ["crp"]"#]);
    refused(csv("crp\n<5\n<5\n<5\n7\n", ""), &["row 2", "row 5"]);
    refused(csv("id,share\n1,12%\n2,7.5%\n", ""), &["row 2", "with a unit"]);
    refused(csv((50..70).fold("id,mass\n".to_owned(), |all, mass| all + &format!("1,{mass} kg\n")), ""), &["unit"]);
    refused(csv("x\n1\nInf\n", ""), &["row 3", "infinite"]);
    assert_eq!(table(csv(text, r#""missing": ["<5", "n/a"]"#)), "id: 1 2 3; crp: 12 _ _");
    assert_eq!(table(csv(text, r#""text": ["crp"]"#)), "id: 1 2 3; crp: '12' '<5' 'n/a'");
    assert_eq!(table(saved("a.csv", text, "", &only(&["id", "absent"]))), "id: 1 2 3");
    assert_eq!(table(csv("size\n<=20\n20-50\n>50\n", "")), "size: '<=20' '20-50' '>50'");

    let lenient = saved("a.csv", text, "", &Wanted { lenient: true, ..Wanted::default() }).unwrap();
    refused::<()>(Err(lenient.problems["crp"].clone()), &["a.csv, row 3"]);
    assert_eq!(table(Ok(lenient)), "id: 1 2 3");
}

#[test]
fn missing_codes_do_not_decide_a_type() {
    let text = "sex,age,smoker,seen\nM,-9.0,TRUE,2018-12-28\n-9,40,-9,-9\nF,?,false,?\n";
    let sheet = csv(text, r#""missing": [-9, "?"]"#).unwrap();
    assert_eq!((sheet.missing["age"]["-9"], sheet.missing["age"]["?"]), (1, 1));
    assert_eq!(table(Ok(sheet)), format!("sex: 'M' _ 'F'; age: _ 40 _; smoker: true _ false; seen: {DAY} _ _"));
    let spelled = "a;b;c\n−9;1.250,5;FALSE\n2;9.999;TRUE\n";
    assert_eq!(table(csv(spelled, r#""missing": [-9, 9999, 0]"#)), "a: _ 2; b: 1250.5 _; c: false true");
    let wanted = Wanted { missing: [("a".into(), vec!["9".into()])].into(), ..Wanted::default() };
    assert_eq!(table(saved("a.csv", "a,b\nx,9\n9,1\n", "", &wanted)), "a: 'x' _; b: 9 1");
}

#[test]
fn doubt_is_a_message_with_the_option_that_settles_it() {
    let cases = [
        ("a;b\n1;1.234\n", r#"decimal = ",""#, r#""decimal": ",""#, "a: 1; b: 1234"),
        ("a,b\n1,\"1,234\"\n", r#"decimal = ".""#, r#""decimal": ".""#, "a: 1; b: 1234"),
        ("a\n01/02/1970\n", "dates = day_first", r#""dates": "day_first""#, "a: day 31"),
        ("a\n01/02/1970\n", "dates = month_first", r#""dates": "month_first""#, "a: day 1"),
        ("a\n31-Jan-70\n", "latest_year", r#""latest_year": 2025"#, "a: day 30"),
        ("a,b\nx,1\ny,2\nTotal,3\n", "last_row = 3", r#""last_row": 3"#, "a: 'x' 'y'; b: 1 2"),
        ("a,b\nx,1\nAnn Lee,\n", "last_row = 2", r#""last_row": 3"#, "a: 'x' 'Ann Lee'; b: 1 _"),
        ("a,b\nyears,kg\n40,70\n", "first_row = 3", r#""first_row": 3"#, "a: 40; b: 70"),
        ("63,1\n67,?\n", "columns =", r#""columns": ["a", "b"], "missing": "?""#, "a: 63 67; b: 1 _"),
        ("a,a\n1,2\n", "header = 1, columns", r#""header": 1, "columns": ["a", "b"]"#, "a: 1; b: 2"),
    ];
    for (text, hint, json, expected) in cases {
        refused(csv(text, ""), &["a.csv", hint]);
        assert_eq!(table(csv(text, json)), expected);
    }
}

#[test]
fn totals_with_no_label_are_not_a_participant() {
    let rows = "site,age,died\nA,40,1\nB,51,0\nC,60,1\nD,33,1\n";
    for footer in [",184,3", ",46,0.75", "\n,184,\n,46,0.75", ",184,3\n\nSource: the ward book,,"] {
        let first = 6 + usize::from(footer.starts_with('\n'));
        refused(csv(format!("{rows}{footer}"), ""), &[&format!("row {first}"), "totals", "last_row ="]);
    }
    assert_eq!(csv(format!("{rows},184,3"), r#""last_row": 6"#).unwrap().rows, 5);
    assert_eq!(csv(format!("{rows},52,1"), "").unwrap().rows, 5);
    // The total stands in a column that is not used.
    let wide = "site,age,died,cost\nA,40,1,5\nB,51,0,6\n,,,11\n";
    refused(saved("a.csv", wide, "", &only(&["site", "age", "died"])), &["row 4", "totals"]);
    // Every column is summed, so no cell is empty.
    let all = (1..=10).fold("id,x\n".to_owned(), |all, id| format!("{all}{id},{}\n", id % 2));
    refused(csv(format!("{all}55,5"), ""), &["row 12", "totals"]);
    assert_eq!(csv("x\n1\n2\n3\n6\n", "").unwrap().rows, 4);
}

#[test]
fn cells_that_contradict_their_column_are_named() {
    refused(csv("a\n13/01/2020\n01/13/2020\n", ""), &["row 3", "01/13/2020"]);
    refused(csv("a\n2020-01-31\n2020-02-30\n", ""), &["row 3", "no date in the calendar"]);
    refused(csv("a\n2020-01-31\nunknown\n", ""), &["row 3", "not a date"]);
    refused(csv("a;b\n1;1,5\n2;2,5\n3;3.5\n", ""), &["row 4", "another decimal mark"]);
}

#[test]
fn shifted_and_cut_rows_are_errors() {
    refused(csv("id,name,age\n1,Ann,40\n2,Lee, B,\n3,Li,7\n", ""), &["row 3", "4 cells", "3 columns"]);
    refused(csv("id,name,age\n1,Ann,40\n2,Lee\n3,Li,7\n", ""), &["row 3", "2 cells"]);
    refused(csv("id,name,age\n1,Ann,40\n2,Li,7\n3,Le", ""), &["row 4", "cut short"]);
    refused(csv("id,name\n1,Ann\n2,\"Lee\n3,Li\n", ""), &["row 3", "quotation mark"]);
    refused(csv("id,name\n", ""), &["no rows"]);
    refused(csv("", ""), &["no rows"]);
}

#[test]
fn odd_but_real_rows_are_kept() {
    let text = "kind,note,n\ntotal,\"a \"\"b\"\",\nc\",1\npartial,5'11\",2\ntotal,,3\nP17,,\n";
    let expected = "kind: 'total' 'partial' 'total' 'P17'; note: 'a \"b\",\nc' '5'11\"' _ _; n: 1 2 3 _";
    assert_eq!(table(csv(text, "")), expected);
    assert_eq!(table(csv(",x\n0,5\n1,6\n", "")), "x: 5 6");
}

#[test]
fn fixed_width_lines_may_be_short() {
    let text = "  1café 1 12\n  2tea  0\n 30     .  7\n";
    let expected = "id: 1 2 30; drink: 'café' 'tea' _; months: 12 _ 7";
    assert_eq!(table(csv(text, r#""columns": ["id", "drink", "", "months"], "widths": [3, 5, 1, 3]"#)), expected);
    assert_eq!(table(csv(text, r#""positions": {"id": [1, 3], "drink": [4, 8], "months": [10, 12]}"#)), expected);
    assert_eq!(table(csv(text, r#""positions": {"months": [10, 12]}"#)), "months: 12 _ 7");
}

#[test]
fn an_option_with_no_effect_is_an_error() {
    refused(csv(CLEAN, r#""sheet": "Data""#), &["`sheet` does not apply to delimited text"]);
    refused(csv(CLEAN, r#""text": ["nmae"]"#), &["nmae"]);
    refused(csv(CLEAN, r#""widths": [1, 2]"#), &["one name in `columns` for each width"]);
    refused(csv(CLEAN, r#""encoding": "latin-99""#), &["latin-99"]);
    refused(csv(CLEAN, r#""header": 3, "first_row": 2"#), &["below `header`"]);
}
