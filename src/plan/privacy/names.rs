//! Levels that few participants have. Such a level may be an id, a free text or one person's value.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::censor::{Censor, Change};
use super::key::{Dimension, Key, MISSING};
use super::ledger::Rank;
use super::reader::Cell;
use super::rows::text;
use crate::results::{Analysis, Description, Results, Row};

/// By column and level, what is printed in the level's place.
pub struct Aliases(IndexMap<String, HashMap<String, String>>);

impl Aliases {
    pub fn new(study: &Description, censor: &Censor) -> Self {
        let mut largest: IndexMap<(&str, &str), usize> = IndexMap::new();
        for (key, entry) in &censor.cells {
            for dimension in key.dimensions() {
                if let (Dimension::Column(column), Some(level)) = (dimension, key.level(dimension)) {
                    let most = largest.entry((column, level)).or_default();
                    *most = entry.value.max(*most);
                }
            }
        }
        let mut aliases: IndexMap<String, HashMap<String, String>> = IndexMap::new();
        for ((column, level), _) in largest.into_iter().filter(|(_, most)| *most < censor.limit) {
            // What the study itself spells out is no secret.
            let rule = study.variables.get(column).map_or("", |variable| &variable.rule);
            let is_declared = rule.starts_with("bands(") || rule.contains(&format!("\"{level}\""));
            if !is_declared && ![MISSING, "(missing value)", "true", "false"].contains(&level) {
                let own = aliases.entry(column.to_owned()).or_default();
                own.insert(level.to_owned(), format!("rare level {}", letters(own.len())));
            }
        }
        Self(aliases)
    }

    pub fn rename(&self, analysis: &mut Analysis, censor: &mut Censor) {
        for row in [&mut analysis.rows].into_iter().chain(analysis.tables.values_mut()).flatten() {
            let before = row.clone();
            self.rename_row(row);
            if *row != before {
                censor.note(Change::Renamed);
            }
        }
    }

    fn rename_row(&self, row: &mut Row) {
        let owners = [
            ("variable", ["category", "statistic"]),
            ("by", ["level", "reference"]),
            ("predictor", ["level", "reference"]),
        ];
        // A label of a contrast reads "Colour: red against blue".
        if let (Some(predictors), Some(label)) = (text(row, "predictor"), text(row, "label")) {
            let aliases = predictors.split(':').filter_map(|column| self.0.get(column));
            let part = |part: &str| {
                let named = |(level, alias): (&String, &String)| {
                    let first = format!(": {level} against ");
                    let start = part.strip_suffix(&format!(" against {level}"));
                    start
                        .map(|start| format!("{start} against {alias}"))
                        .or_else(|| part.contains(&first).then(|| part.replace(&first, &format!(": {alias} against "))))
                };
                aliases.clone().flatten().find_map(named)
            };
            let twice = |text: &str| part(text).map_or(text.to_owned(), |once| part(&once).unwrap_or(once));
            let label = label.split(" × ").map(twice).collect::<Vec<_>>().join(" × ");
            row["label"] = label.into();
        }
        if let Some(term) = text(row, "term").map(|term| self.term(term)) {
            row["term"] = term.into();
        }
        for (owner, fields) in owners {
            let Some(aliases) = text(row, owner).and_then(|column| self.0.get(column)) else { continue };
            for field in fields {
                if let Some(alias) = text(row, field).and_then(|level| aliases.get(level)) {
                    row[field] = alias.as_str().into();
                }
            }
        }
    }

    /// `NAME=LEVEL`, or two such factors with a colon between.
    fn term(&self, term: &str) -> String {
        let factor = |factor: &str| {
            let (column, level) = factor.split_once('=')?;
            Some(format!("{column}={}", self.0.get(column)?.get(level)?))
        };
        let pair = |(colon, _): (usize, &str)| {
            let sides = [&term[..colon], &term[colon + 1..]];
            let renamed = sides.map(|side| factor(side).unwrap_or_else(|| side.to_owned()));
            (renamed != sides).then(|| renamed.join(":"))
        };
        factor(term).or_else(|| term.match_indices(':').find_map(pair)).unwrap_or_else(|| term.to_owned())
    }

    /// A model's file holds its predictors' levels, and may hold how common each is.
    pub fn models(&self, results: &mut Results, censor: &mut Censor) {
        censor.visit("the fitted models", Rank::Analysis);
        let fit = Key::partition("fit");
        let mut sizes = censor.find_group(&fit).map_or(Vec::new(), |group| group.cells());
        // A Cox model's hazard has a step for each competing event.
        sizes.extend(censor.find(&fit.ended("competing")));
        for (scenario, models) in &mut results.models {
            let Some(scenario) = results.study.scenarios.get(scenario) else { continue };
            let levels = |name: &String| {
                let column = Dimension::Column(name.clone());
                let is_own = |cell: &Cell| {
                    censor.key(*cell).level(&column).is_some() && censor.key(*cell).without(&column) == fit
                };
                let cells: Vec<Cell> = (0..censor.cells.len()).filter(is_own).collect();
                if cells.iter().all(|&cell| censor.key(cell).level(&column) == Some(MISSING)) {
                    Vec::new()
                } else {
                    cells
                }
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
                    *coefficients = coefficients.iter().map(|(term, value)| (self.term(term), *value)).collect();
                }
                for (column, value) in &mut model.imputed {
                    if let Some(alias) = value.as_str().and_then(|level| self.0.get(column)?.get(level)) {
                        *value = alias.as_str().into();
                    }
                }
            }
        }
    }
}

/// A to Z, then AA and so on: a number here could be taken for a count.
fn letters(position: usize) -> String {
    let last = char::from(b'A' + (position % 26) as u8);
    if position < 26 { last.to_string() } else { format!("{}{last}", letters(position / 26 - 1)) }
}
