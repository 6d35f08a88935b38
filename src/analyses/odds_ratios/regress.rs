//! The crude and the adjusted regressions.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::engine::{Failure, Inputs, Ref, Task};
use crate::kernels::{Seed, every_row};
use crate::learn::{Encoded, Factor, Frame, Preparation, Subjects, Term, View};
use crate::schema::{Call, Settings};
use crate::stats::{Estimate, Inference, Outcome, Undefined, describe, spline};
use crate::tasks::Observed;

/// On complete rows.
#[derive(Serialize, Deserialize)]
pub struct Regress {
    pub frame: Ref<Frame>,
    pub observed: Ref<Observed>,
    pub terms: Vec<Term>,
    pub is_design_based: bool,
}

/// What one ratio compares.
#[derive(Serialize, Deserialize)]
pub struct Contrast {
    pub factors: Vec<Factor>,
    /// For a spline, whose coefficients mean nothing alone: the lower and upper quartile.
    pub between: Option<[f64; 2]>,
    /// Crude, and then adjusted.
    pub ratios: [Ratio; 2],
    /// The least count, but for zero, in its table against the outcome.
    pub fewest: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Ratio {
    pub logarithm: Estimate,
    pub p: Option<f64>,
    pub separated: bool,
}

/// A regression on some of the columns, which are listed.
type Model = (Vec<usize>, Result<Inference, Undefined>);

impl Task for Regress {
    const KIND: &'static str = "regress";
    type Output = Vec<Contrast>;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure> {
        let (frame, observed) = (inputs.get(self.frame)?, inputs.get(self.observed)?);
        let Observed { outcome, weight, resampling } = &*observed;
        let view = View { frame: &frame, rows: &every_row(frame.rows) };
        let subjects = Subjects { outcome: outcome.clone(), weight: weight.clone(), person: None };
        let impute = Call { name: "median_mode".to_owned(), settings: Settings::default() };
        let encoder = Preparation::learn(view, &subjects, &self.terms, &impute, &[], Seed(0))?
            .encoder
            .dropping_first_levels(true);
        let (x, columns) = (encoder.encode(view), &encoder.columns);
        let design = self.is_design_based.then_some(resampling);
        let adjusted: Model = ((0..columns.len()).collect(), Inference::new(&x, outcome, weight, design));

        let contrasts = |(position, term): (usize, &Term)| {
            // An interaction means nothing without its main effects.
            let is_needed =
                |column: &Encoded| column.factors.iter().all(|factor| term.features().contains(&factor.feature()));
            let needed: Vec<usize> = (0..columns.len()).filter(|&column| is_needed(&columns[column])).collect();
            let own: Vec<usize> = (0..columns.len()).filter(|&column| columns[column].term == position).collect();
            if own.is_empty() {
                return Vec::new();
            }
            let inference = Inference::new(&x.select_columns(&needed), outcome, weight, design);
            let crude: Model = (needed, inference);
            let contrast = |between, changes: &[(usize, f64)]| Contrast {
                factors: columns[changes[0].0].factors.clone(),
                between,
                fewest: fewest(&columns[changes[0].0].factors, &frame, outcome),
                ratios: [&crude, &adjusted].map(|model| ratio(model, columns, changes)),
            };
            let Term::Spline { feature, .. } = term else {
                return own.iter().map(|&column| contrast(None, &[(column, 1.0)])).collect();
            };
            let [low, high] =
                describe::quantiles(&frame.features[*feature].values, weight, [0.25, 0.75]).unwrap_or_default();
            let change = |&column: &usize| match &columns[column].factors[0] {
                Factor::Curve { knots, term, .. } => {
                    (column, spline::basis(high, knots, *term) - spline::basis(low, knots, *term))
                }
                _ => (column, high - low),
            };
            vec![contrast(Some([low, high]), &own.iter().map(change).collect::<Vec<_>>())]
        };
        Ok(self.terms.par_iter().enumerate().flat_map_iter(contrasts).collect())
    }
}

fn fewest(factors: &[Factor], frame: &Frame, outcome: &Outcome) -> usize {
    let mut cells: Vec<Option<usize>> = (0..frame.rows).map(|row| Some(outcome.is_event(row).into())).collect();
    for factor in factors {
        let values = &frame.features[factor.feature()].values;
        let sides = match factor {
            Factor::Level { level, .. } => [0.0, *level as f64],
            _ => [values[0], values.iter().copied().find(|&value| value != values[0]).unwrap_or(values[0])],
        };
        // A number with more than two values makes no table.
        if matches!(factor, Factor::Level { .. }) || values.iter().all(|value| sides.contains(value)) {
            for (cell, value) in cells.iter_mut().zip(values) {
                *cell = cell.zip(sides.iter().position(|side| side == value)).map(|(cell, side)| 2 * cell + side);
            }
        }
    }
    let mut counts = vec![0; 2 << factors.len()];
    cells.into_iter().flatten().for_each(|cell| counts[cell] += 1);
    counts.into_iter().filter(|&count| count > 0).min().unwrap_or(0)
}

/// The effect of these changes in columns, each on its predictor's own scale.
fn ratio((listed, inference): &Model, columns: &[Encoded], changes: &[(usize, f64)]) -> Ratio {
    let inference = match inference {
        Ok(inference) => inference,
        Err(reason) => return Ratio { logarithm: (*reason).into(), p: None, separated: false },
    };
    let part = |&(column, change): &(usize, f64)| {
        (1 + listed.partition_point(|&other| other < column), change / columns[column].spread)
    };
    let parts: Vec<(usize, f64)> = changes.iter().map(part).collect();
    let logarithm = inference.combination(&parts);
    let separated = parts.iter().any(|&(term, _)| inference.coefficients[term] == Err(Undefined::Diverging));
    Ratio { p: logarithm.p_value(inference.degrees_of_freedom), logarithm, separated }
}
