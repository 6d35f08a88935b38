//! Levels that few participants have. Such a level may be an id, a free text or one person's value.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::censor::{Censor, Change};
use super::key::Dimension;

use crate::analyses::MISSING_LEVELS;
use crate::results::{Analysis, Description, Row, text};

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
            if !is_declared && !MISSING_LEVELS.contains(&level) && !["true", "false"].contains(&level) {
                let own = aliases.entry(column.to_owned()).or_default();
                own.insert(level.to_owned(), format!("rare level {}", letters(own.len())));
            }
        }
        Self(aliases)
    }

    pub fn rename(&self, analysis: &mut Analysis, censor: &mut Censor) {
        for row in analysis.every_table().flatten() {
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

    pub fn alias(&self, column: &str, level: &str) -> Option<&str> {
        self.0.get(column)?.get(level).map(String::as_str)
    }

    /// `NAME=LEVEL`, or two such factors with a colon between.
    pub fn term(&self, term: &str) -> String {
        let factor = |factor: &str| {
            let (column, level) = factor.split_once('=')?;
            Some(format!("{column}={}", self.alias(column, level)?))
        };
        let pair = |(colon, _): (usize, &str)| {
            let sides = [&term[..colon], &term[colon + 1..]];
            let renamed = sides.map(|side| factor(side).unwrap_or_else(|| side.to_owned()));
            (renamed != sides).then(|| renamed.join(":"))
        };
        factor(term).or_else(|| term.match_indices(':').find_map(pair)).unwrap_or_else(|| term.to_owned())
    }
}

/// A to Z, then AA and so on: a number here could be taken for a count.
fn letters(position: usize) -> String {
    let last = char::from(b'A' + (position % 26) as u8);
    if position < 26 { last.to_string() } else { format!("{}{last}", letters(position / 26 - 1)) }
}
