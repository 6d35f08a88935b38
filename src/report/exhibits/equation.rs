//! A regression model written out, so that a reader can compute its predictions by hand.

use serde::Serialize;

use super::pattern::settings;
use crate::report::number::significant;
use crate::results::{Model, Results, each};

#[derive(Serialize)]
pub struct Equation {
    scenario: String,
    model: String,
    text: String,
    /// What stands in for each missing predictor.
    imputed: String,
    /// The risk needs more than the equation: the hazard of a competing event.
    partial: bool,
}

pub fn equations(results: &Results) -> Vec<Equation> {
    let outcome = &results.study.outcome;
    let partial = outcome.rules.contains_key("competing");
    let equation = |(scenario, name, model): (&String, &String, &Model)| {
        let mut lines = linear_predictor(model)?;
        if model.coefficients.iter().flatten().all(|(_, coefficient)| coefficient.is_some()) && !partial {
            lines.push(String::new());
            lines.extend(risk(model, outcome.horizon.is_some()));
        }
        lines.extend(splines(model));
        let (scenario, text, imputed) = (scenario.clone(), lines.join("\n"), settings(&model.imputed));
        Some(Equation { scenario, model: name.clone(), text, imputed, partial })
    };
    each(&results.models).filter_map(equation).collect()
}

/// Enough for cubic terms, whose large values cancel.
fn digits(value: f64) -> String {
    significant(value, 7)
}

fn signed(value: f64) -> String {
    format!("{} {}", if value < 0.0 { '-' } else { '+' }, digits(value.abs()))
}

fn linear_predictor(model: &Model) -> Option<Vec<String>> {
    const INFINITE: &str = "(no finite estimate)";
    let coefficients = model.coefficients.as_ref()?;
    let intercept =
        coefficients.get("intercept").map_or("0".to_owned(), |value| value.map_or(INFINITE.to_owned(), digits));
    let terms = coefficients.iter().filter(|(term, _)| *term != "intercept").map(|(term, value)| {
        let term = if term.contains('=') || term.contains(':') { format!("[{term}]") } else { term.clone() };
        format!("   {} * {term}", value.map_or(format!("+ {INFINITE}"), signed))
    });
    Some([format!("lp = {intercept}")].into_iter().chain(terms).collect())
}

fn risk(model: &Model, time_to_event: bool) -> Vec<String> {
    let calibrated = |logit: &str| {
        let calibration = model.calibration.as_ref()?;
        Some(format!(
            "risk = 1 / (1 + exp(-({} {} * {logit})))",
            digits(calibration.intercept),
            signed(calibration.slope)
        ))
    };
    match (time_to_event, calibrated(if time_to_event { "ln(p / (1 - p))" } else { "lp" })) {
        (false, None) => vec!["risk = 1 / (1 + exp(-lp))".to_owned()],
        (false, Some(line)) => vec![line],
        (true, None) => vec!["risk = 1 - exp(-exp(lp))".to_owned()],
        (true, Some(line)) => vec!["p = 1 - exp(-exp(lp))".to_owned(), line],
    }
}

/// Harrell's restricted cubic spline terms, each divided by the square of the range of the knots.
fn splines(model: &Model) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, knots) in &model.knots {
        let [first, .., penultimate, last] = knots[..] else { continue };
        let cube = |knot: f64| format!("max({name} {}, 0)^3", signed(-knot));
        for (index, &knot) in knots[..knots.len() - 2].iter().enumerate() {
            lines.extend([
                String::new(),
                format!("{name}{} = ({}", "'".repeat(index + 1), cube(knot)),
                format!("   - {} * {}", digits((last - knot) / (last - penultimate)), cube(penultimate)),
                format!("   + {} * {})", digits((penultimate - knot) / (last - penultimate)), cube(last)),
                format!("   / {}^2", digits(last - first)),
            ]);
        }
    }
    lines
}
