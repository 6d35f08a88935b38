//! SAS transport files, built here byte by byte.

use super::*;

pub const ONE: [u8; 8] = [0x41, 0x10, 0, 0, 0, 0, 0, 0];

/// A name, whether it is a number, a width, a label and a format.
pub type Field = (&'static str, bool, u8, &'static [u8], &'static str);
const X: Field = ("x", true, 8, b"", "");

fn padded(bytes: &[u8], unit: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes.resize(bytes.len().max(1).next_multiple_of(unit), b' ');
    bytes
}

pub fn transport(fields: &[Field], rows: &[u8]) -> Vec<u8> {
    let header =
        |kind: &str, rest: &str| format!("HEADER RECORD*******{kind:8}HEADER RECORD!!!!!!!{rest:0<30}  ").into_bytes();
    let describe = |&(name, is_number, width, label, format): &Field| {
        let numbers = [0, if is_number { 1 } else { 2 }, 0, 0, 0, width, 0, 0];
        [&numbers[..], &padded(name.as_bytes(), 8), &padded(label, 40), &padded(format.as_bytes(), 8), &[0; 76]]
            .concat()
    };
    let parts = [
        header("LIBRARY", ""),
        padded(b"SAS", 160),
        header("MEMBER", "000000000000000001600000000140"),
        header("DSCRPTR", ""),
        padded(b"SAS", 160),
        header("NAMESTR", &format!("{:010}", fields.len())),
        padded(&fields.iter().flat_map(describe).collect::<Vec<_>>(), 80),
        header("OBS", ""),
        padded(rows, 80),
    ];
    parts.concat()
}

fn xpt(fields: &[Field], rows: &[u8]) -> Result<Sheet> {
    saved("a.xpt", transport(fields, rows), "", &Wanted::default())
}

#[test]
fn zero_is_exactly_zero() {
    assert_eq!(table(xpt(&[X], &[0; 8])), "x: 0");
}

#[test]
fn missing_codes_are_missing() {
    let rows = [0x2e, 0x5f, 0x41, 0x5a].map(|code| [code, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(table(xpt(&[X], &[rows.as_flattened(), &ONE].concat())), "x: _ _ _ _ 1");
}

#[test]
fn short_numbers_are_filled_with_zeros() {
    let fields = [("x", true, 3, &b""[..], ""), ("t", false, 2, b"", "")];
    assert_eq!(table(xpt(&fields, b"\x42\x64\x00ab\xc1\x28\x00cd")), "x: 100 -2.5; t: 'ab' 'cd'");
    // 6.1 is 41 61 99 99 … and -0.3 is C0 4C CC CC …, with no end.
    assert_eq!(table(xpt(&fields, b"\x41\x61\x99ab\xc0\x4c\xcccd")), "x: 6.1 -0.3; t: 'ab' 'cd'");
    // One step further up, 6.1 is out of reach.
    assert_eq!(table(xpt(&fields, b"\x41\x61\x9aab")), "x: 6.1002; t: 'ab'");
}

#[test]
fn padding_is_not_a_row_nor_a_row_padding() {
    assert_eq!(table(xpt(&[X], &ONE.repeat(3))), "x: 1 1 1");
    let rows = [&b"a"[..], b"b", b""].map(|text| [&ONE[..], &padded(text, 16)].concat()).concat();
    assert_eq!(table(xpt(&[X, ("t", false, 16, b"", "")], &rows)), "x: 1 1 1; t: 'a' 'b' _");
    // Around the size of the reader's buffer.
    for count in 16_370..16_420 {
        assert_eq!(xpt(&[X], &ONE.repeat(count)).unwrap().rows, count);
    }
}

#[test]
fn text_need_not_be_utf8() {
    let sheet = xpt(&[("t", false, 4, b"Temperature (\xb0C)", "")], b"caf\xe9").unwrap();
    assert_eq!(sheet.labels["t"], "Temperature (°C)");
    assert_eq!(shown(&sheet, "t"), "'café'");
}

#[test]
fn dates_count_from_1960() {
    // 0x542a is 21546.
    assert_eq!(table(xpt(&[("seen", true, 3, b"", "YYMMDD")], b"\x44\x54\x2a")), format!("seen: {DAY}"));
}

#[test]
fn version_8_has_long_names_and_labels() {
    let sheet = read::file(&fixture("long_names.xpt"), &Settings::default(), &Wanted::default()).unwrap();
    assert!(
        sheet.labels["temperature_at_admission"].ends_with("°C, taken under the tongue on the morning of admission")
    );
    assert_eq!(table(Ok(sheet)), format!("temperature_at_admission: 36.6 _; seen: {DAY} {DAY}"));
}

#[test]
fn a_second_data_set_or_a_cut_row_is_an_error() {
    let one = transport(&[X, ("t", false, 16, b"", "")], &[&ONE[..], b"0123456789abcdef"].concat().repeat(5));
    let read = |bytes: &[u8]| saved("a.xpt", bytes, "", &Wanted::default());
    refused(read(&[&one, &one[240..]].concat()), &["more than one data set"]);
    refused(read(&one[..one.len() - 80]), &["a.xpt", "cut short"]);
    refused(read(&one[..one.len() - 64]), &["a.xpt", "cut short"]);
}
