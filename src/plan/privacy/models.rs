//! The fitted models. A model's file holds its predictors' levels, and may hold how common each is.

use super::censor::{Censor, Change};
use super::key::{Dimension, Key, MISSING};
use super::ledger::Rank;
use super::names::Aliases;
use super::reader::Cell;
use crate::results::Results;

pub fn visit(results: &mut Results, aliases: &Aliases, censor: &mut Censor) {
    censor.visit("the fitted models", Rank::Analysis);
    let fit = Key::partition("fit");
    let mut sizes = censor.find_group(&fit).map_or(Vec::new(), |group| group.cells());
    // A Cox model's hazard has a step for each competing event.
    sizes.extend(censor.find(&fit.ended("competing")));
    for (scenario, models) in &mut results.models {
        let Some(scenario) = results.study.scenarios.get(scenario) else { continue };
        let levels = |name: &String| {
            let column = Dimension::Column(name.clone());
            let is_own =
                |cell: &Cell| censor.key(*cell).level(&column).is_some() && censor.key(*cell).without(&column) == fit;
            let cells: Vec<Cell> = (0..censor.cells.len()).filter(is_own).collect();
            if cells.iter().all(|&cell| censor.key(cell).level(&column) == Some(MISSING)) { Vec::new() } else { cells }
        };
        let cells: Vec<Cell> = scenario.predictors.iter().flat_map(levels).chain(sizes.clone()).collect();
        if !censor.refuses(&cells, Change::Moved) {
            continue;
        }
        for model in models.values_mut() {
            model
                .file
                .iter_mut()
                .filter(|file| !file.starts_with("private/"))
                .for_each(|file| file.insert_str(0, "private/"));
            // A level's standard error tells its count.
            model.standard_errors.take().inspect(|_| censor.note(Change::Figures));
            if let Some(coefficients) = &mut model.coefficients {
                *coefficients = coefficients.iter().map(|(term, value)| (aliases.term(term), *value)).collect();
            }
            for (column, value) in &mut model.imputed {
                if let Some(alias) = value.as_str().and_then(|level| aliases.alias(column, level)) {
                    *value = alias.into();
                }
            }
        }
    }
}
