//! Figures that privacy has rounded are not rounded again, and gain no digit.

use prespec::report::number::Format;
use prespec::results::Description;
use serde_json::json;

use super::fixture::{self, Report};
use super::reading::figure_text;

#[test]
fn every_printed_digit_is_that_of_the_exact_figure() {
    let study = Description { rounded: true, ..Description::default() };
    let formats =
        ["0", "1", "2", "3", "4", "6", "%0", "%1", "%2", "s1", "s2", "p"].map(|text| Format::parse(text).unwrap());
    for (step, size) in (1..4000).flat_map(|step| [0.01, -0.1, 1.0, 10.0, 100.0].map(|size| (f64::from(step), size))) {
        let exact = size * (step * std::f64::consts::SQRT_2).fract();
        for decimals in [2, 3] {
            // As docs/privacy.md says: to these decimals, or to three significant digits if that keeps more.
            let candidates = [format!("{exact:.decimals$}"), format!("{exact:.2e}")];
            let stored: f64 = candidates[usize::from(exact.abs() < 10f64.powi(2 - decimals as i32))].parse().unwrap();
            for format in formats.into_iter().filter(|format| *format != Format::P || (0.001..0.999).contains(&exact)) {
                let printed = format.figure(stored, &study).replace('−', "-");
                let (digits, scale) = printed.strip_suffix('%').map_or((&*printed, 1.0), |digits| (digits, 100.0));
                let right = match format {
                    Format::Significant(least) => {
                        (least..=least + 1).map(|count| format!("{exact:.*e}", count - 1)).collect()
                    }
                    _ => vec![format!("{:.*}", digits.split('.').nth(1).map_or(0, str::len), scale * exact)],
                };
                let is_right = right.iter().any(|right: &String| right.parse::<f64>() == digits.parse());
                assert!(is_right, "{exact} is stored as {stored}, and printed as {printed} in {format:?}");
            }
        }
    }
}

#[test]
fn tables_figures_and_prose_keep_a_half_only_where_privacy_rounded() {
    for (rounded, cell, cited) in
        [(true, "0.0125 (0.008 to 0.123)", "0.123"), (false, "0.013 (0.008 to 0.123)", "0.1230")]
    {
        let mut results = fixture::results(1);
        results["study"]["rounded"] = json!(rounded);
        for (field, value) in [("estimate", 0.0125), ("lower", 0.00812), ("upper", 0.123)] {
            results["analyses"]["groups"]["rows"][0][field] = json!(value);
        }
        let report = Report::with(&results, "background: Up to {{ analyses.groups[model=m0].upper:4 }}.", &[]).unwrap();
        report.shows(cell);
        report.shows(&format!("was {}", cell.replace('(', "(95% CI ")));
        report.shows(&format!("Up to {cited}."));
        assert!(figure_text(report.text("figures/groups.svg")).contains(cell));
    }
}
