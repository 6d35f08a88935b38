//! A damaged file gives an error that names it, or a table of a sound shape, and never a panic.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

const FILES: &[&str] = &[
    "patients.sav",
    "patients.zsav",
    "patients.dta",
    "long_strings.dta",
    "patients.parquet",
    "short.sas7bdat",
    "long_names.xpt",
    "patients.xpt",
    "untidy.xlsx",
];

fn survives(name: &str, bytes: &[u8]) {
    match saved(name, bytes, "", &Wanted { lenient: true, ..Wanted::default() }) {
        Ok(sheet) => drop(table(Ok(sheet))),
        Err(error) => assert!(error.to_string().contains(name)),
    }
}

#[test]
fn a_file_that_is_cut_short_is_never_a_shorter_table() {
    let wanted = Wanted { lenient: true, ..Wanted::default() };
    let packed = ("a.csv.gz", gzip(b"a,b\n1,2\n3,4\n"));
    for (name, bytes) in FILES.iter().map(|name| (*name, fs::read(fixture(name)).unwrap())).chain([packed]) {
        let whole = table(saved(name, &bytes, "", &wanted));
        for length in (0..bytes.len()).rev().step_by(1 + bytes.len() / 300) {
            match saved(name, &bytes[..length], "", &wanted) {
                Ok(sheet) => assert_eq!(table(Ok(sheet)), whole, "{name} cut to {length} bytes"),
                Err(error) => assert!(error.to_string().contains(name)),
            }
        }
    }
}

#[test]
fn a_length_past_the_end_reserves_no_memory() {
    for (name, tag, offset) in [("patients.dta", &b"<lbl>"[..], 5), ("long_strings.dta", b"GSO", 16)] {
        let mut bytes = fs::read(fixture(name)).unwrap();
        let at = bytes.windows(tag.len()).position(|window| window == tag).unwrap() + offset;
        bytes[at..at + 4].fill(0x7f);
        refused(saved(name, bytes, "", &Wanted::default()), &[name, "runs past its end"]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn changed_bytes_cause_no_panic(name in select(FILES), changes: [(Index, u8); 3]) {
        let mut bytes = fs::read(fixture(name)).unwrap();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        survives(name, &bytes);
    }

    #[test]
    fn any_text_causes_no_panic(text in "([,;\t\"\r\n .:/%é−-]|[0-9]{1,4}|Total|NA|Jan|a b){0,40}") {
        survives("a.csv", text.as_bytes());
    }
}
