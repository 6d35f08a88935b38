//! `prespec predict`.

mod inputs;
mod tally;
mod values;

use std::fmt::Write;
use std::path::PathBuf;

use rayon::prelude::*;

use super::fault::{Fault, Result};
use super::files::open_model;
use super::reading::{Reading, unreadable};
use super::terminal::{emit, tell};
use crate::data::Column;
use crate::data::read::{self, Sheet};
use crate::lang::folded;
use crate::learn::Frame;
use crate::results::cell;
use crate::stats::Predictions;
use crate::tasks::ModelFile;
use inputs::Inputs;
use tally::Tally;

/// Score new rows with an exported model, as CSV on stdout
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  prespec predict results/models/all.plain.model patients.csv > risks.csv
  prespec predict all.plain.model clinic.xlsx --id patient --with 'sheet = \"2026\"'
  prespec predict all.plain.model        list the columns that the model takes")]
pub struct Arguments {
    /// A `.model` file that a run wrote
    model: PathBuf,
    /// The rows to score, in any format that a study can read
    data: Option<PathBuf>,
    /// The column that names each row [default: the study's `id`, a column `id`, or else the row's number]
    #[arg(long, value_name = "COLUMN", requires = "data")]
    id: Option<String>,
    /// What the columns hold, where that is in doubt: `predictors`, or the name of the study's dataset that they are like
    #[arg(long, value_name = "WHICH")]
    columns: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let model = open_model(&arguments.model)?;
    let inputs = Inputs::new(&model, arguments.columns.as_deref())?;
    let Some(data) = &arguments.data else { return emit(inputs.listing()) };
    let options = arguments.reading.settings()?;
    let ids = match &arguments.id {
        Some(id) => vec![id.clone()],
        None if model.about.ids.iter().any(|id| folded(id) == "id") => model.about.ids.clone(),
        None => [&model.about.ids[..], &["id".to_owned()]].concat(),
    };
    let mut scoring = Scoring { arguments, model: &model, inputs: &inputs, ids: &ids, tally: Tally::new(&model) };
    let read =
        read::batches(data, &options, &inputs.wanted(&ids)?, |sheet| scoring.batch(&sheet).map_err(Stop::Scoring));
    match read {
        Ok(()) => scoring.tally.conclude(data),
        Err(Stop::Scoring(fault)) => Err(fault),
        Err(Stop::Reading(error)) => Err(Fault::new(unreadable(&error) + &scoring.tally.written())),
    }
}

enum Stop {
    Reading(read::Error),
    Scoring(Fault),
}

impl From<read::Error> for Stop {
    fn from(error: read::Error) -> Self {
        Self::Reading(error)
    }
}

struct Scoring<'a> {
    arguments: &'a Arguments,
    model: &'a ModelFile,
    inputs: &'a Inputs<'a>,
    /// The columns that may name the rows, the likeliest first.
    ids: &'a [String],
    tally: Tally<'a>,
}

impl Scoring<'_> {
    /// After a problem nothing more is written, but the reading goes on, so that all the problems are named at once.
    fn batch(&mut self, sheet: &Sheet) -> Result<()> {
        let (before, id) = (self.tally.rows, self.id(sheet)?);
        if before == 0 {
            self.inputs.check_header(&sheet.header)?;
            self.inputs.derivations(&sheet.header).into_iter().for_each(tell);
        }
        let Some(frame) = self.tally.take(sheet.rows, self.inputs.features(sheet, before + 1)) else { return Ok(()) };
        let predictions = self.model.predict(&frame);
        if let Some(row) = predictions.values.iter().position(|value| !(0.0..=1.0).contains(value)) {
            let (row, written) = (before + row + 1, self.tally.written());
            return Err(Fault::new(format!("row {row} has values too large for the model to score{written}")));
        }
        if before == 0 {
            let flagged = if predictions.flagged.is_some() { ",flagged" } else { "" };
            emit(format!("{},probability{flagged},imputed\n", cell(id.map_or("row", |(name, _)| name))))?;
        }
        lines(id.map(|(_, column)| column), before, &frame, &predictions).into_iter().try_for_each(emit)?;
        self.tally.scored += sheet.rows;
        Ok(())
    }

    fn id<'s>(&self, sheet: &'s Sheet) -> Result<Option<(&'s str, &'s Column)>> {
        let name = self.ids.iter().find(|name| sheet.header.contains(name));
        if let Some(problem) = name.and_then(|name| sheet.problems.get(name)) {
            return Err(Fault::new(unreadable(problem)));
        }
        match (name.and_then(|name| sheet.columns.get_key_value(name)), &self.arguments.id) {
            (None, Some(id)) => Err(Fault::new(format!("the data have no {}", inputs::lacking(id, &sheet.header)))),
            (found, _) => Ok(found.map(|(name, column)| (name.as_str(), column))),
        }
    }
}

fn lines(ids: Option<&Column>, before: usize, frame: &Frame, predictions: &Predictions) -> Vec<String> {
    const PIECE: usize = 4096;
    let piece = |(piece, probabilities): (usize, &[f64])| {
        let mut text = String::with_capacity(40 * PIECE);
        for (row, probability) in (piece * PIECE..).zip(probabilities) {
            let imputed = frame.features.iter().filter(|feature| feature.values[row].is_nan()).count();
            let flagged = predictions.flagged.as_ref().map_or("", |flagged| if flagged[row] { ",1" } else { ",0" });
            let id = match ids {
                Some(ids @ Column::Number(_)) => ids.text(row).unwrap_or_default(),
                Some(ids) => cell(&ids.text(row).unwrap_or_default()),
                None => (before + row + 1).to_string(),
            };
            writeln!(text, "{id},{probability}{flagged},{imputed}").expect("a string takes any text");
        }
        text
    };
    predictions.values.par_chunks(PIECE).enumerate().map(piece).collect()
}
