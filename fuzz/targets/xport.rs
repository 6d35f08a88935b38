//! Any bytes give a table whose columns are equally long, or an error that names the file.

#![no_main]

use std::fs;

use prespec::data::read::{self, Wanted};
use prespec::schema::{Settings, Value};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::Builder::new().suffix(".xpt").tempfile().unwrap();
    fs::write(&file, bytes).unwrap();
    let settings: Settings = [("format", Value::Text("xport".into()))].into_iter().collect();
    match read::file(file.path(), &settings, &Wanted::default()) {
        Ok(sheet) => assert!(sheet.columns.values().all(|column| column.len() == sheet.rows)),
        Err(error) => assert!(error.to_string().contains(".xpt")),
    }
});
