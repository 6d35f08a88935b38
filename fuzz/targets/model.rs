//! Any model file is refused, or gives one prediction for each row.

#![no_main]

use prespec::learn::{Feature, Frame, Scale};
use prespec::tasks::ModelFile;

const ROWS: usize = 5;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = ModelFile::from_bytes(bytes);
    // Changed bytes would never pass the checksum, so it is made right, as a forger would make it.
    let body = bytes.get(ModelFile::seal(&[]).len()..).unwrap_or_default();
    let Ok(model) = ModelFile::from_bytes(&ModelFile::seal(body)) else { return };
    let feature = |scale: &Scale| {
        let values: [f64; ROWS] = match scale {
            Scale::Number => [f64::NAN, 0.0, -1.5, 70.0, 1e6],
            Scale::Logical => [f64::NAN, 0.0, 1.0, 0.0, 1.0],
            Scale::Category(levels) if levels.is_empty() => [f64::NAN; ROWS],
            Scale::Category(levels) => [f64::NAN, 0.0, 0.0, (levels.len() / 2) as f64, (levels.len() - 1) as f64],
        };
        Feature { scale: scale.clone(), values: values.into() }
    };
    let frame = Frame { rows: ROWS, features: model.fit.encoder.scales.iter().map(feature).collect() };
    assert_eq!(model.predict(&frame).values.len(), ROWS);
});
