//! What `predict` has met so far, and what it says of that at the end.

use std::path::Path;

use super::values::Problem;
use crate::cli::fault::{Fault, Result};
use crate::cli::terminal::tell;
use crate::learn::{Feature, Frame};
use crate::tasks::ModelFile;
use crate::words::counted;

pub struct Tally<'a> {
    model: &'a ModelFile,
    pub rows: usize,
    pub scored: usize,
    predictors: Vec<Seen>,
}

#[derive(Default)]
struct Seen {
    missing: usize,
    unusual: usize,
    problems: Vec<Problem>,
}

impl<'a> Tally<'a> {
    pub fn new(model: &'a ModelFile) -> Self {
        Self { model, rows: 0, scored: 0, predictors: model.about.predictors.iter().map(|_| Seen::default()).collect() }
    }

    /// The batch's frame, unless there has been any problem.
    pub fn take(&mut self, rows: usize, read: Vec<std::result::Result<Feature, Vec<Problem>>>) -> Option<Frame> {
        self.rows += rows;
        let mut features = Vec::new();
        for ((seen, input), feature) in self.predictors.iter_mut().zip(&self.model.about.predictors).zip(read) {
            match feature {
                Ok(feature) => {
                    let [low, high] = input.usual.unwrap_or([f64::MIN, f64::MAX]);
                    seen.missing += feature.values.iter().filter(|value| value.is_nan()).count();
                    seen.unusual += feature.values.iter().filter(|&&value| value < low || value > high).count();
                    features.push(feature);
                }
                Err(problems) => seen.note(problems),
            }
        }
        self.predictors.iter().all(|seen| seen.problems.is_empty()).then_some(Frame { rows, features })
    }

    /// For the end of an error, where some output is already out.
    pub fn written(&self) -> String {
        match self.scored {
            0 => String::new(),
            scored => format!("\nthe output stops after {}, so it is incomplete", counted(scored, "row")),
        }
    }

    pub fn conclude(&self, data: &Path) -> Result<()> {
        let problems: Vec<String> =
            self.predictors.iter().flat_map(|seen| &seen.problems).map(Problem::words).collect();
        if !problems.is_empty() {
            let problems = problems.join("\nerror: ");
            return Err(Fault::new(format!("cannot score {}\nerror: {problems}{}", data.display(), self.written())));
        }
        for (seen, input) in self.predictors.iter().zip(&self.model.about.predictors) {
            let (name, known) = (&input.name, self.rows - seen.missing);
            if seen.missing > 0 {
                tell(format!("note: `{name}` is imputed in {} of {}", seen.missing, counted(self.rows, "row")));
            }
            if let Some([low, high]) = input.usual.filter(|_| 2 * seen.unusual > known) {
                tell(format!(
                    "warning: `{name}` was usually {low} to {high} in the study, and is outside that in {} of {}; check its unit",
                    seen.unusual,
                    counted(known, "row")
                ));
            }
        }
        if !self.model.gives_risks() {
            tell(
                "warning: the model learned from balanced samples and is not calibrated, so its probabilities are no risks",
            );
        }
        Ok(())
    }
}

impl Seen {
    /// Later batches add their unknown values. Of problems that name a row, the first is enough.
    fn note(&mut self, problems: Vec<Problem>) {
        let is_first = self.problems.is_empty();
        for problem in problems {
            match self.problems.iter_mut().find(|known| known.message == problem.message) {
                Some(known) => known.add(problem.values),
                None if is_first || !problem.values.is_empty() => self.problems.push(problem),
                None => {}
            }
        }
    }
}
