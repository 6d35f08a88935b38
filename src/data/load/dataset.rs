//! One dataset, from its parts.

use indexmap::IndexSet;

use super::part::{Frame, check_unique};
use super::pieces::{Piece, append};
use super::used::{self, Used};
use crate::data::errors::{Errors, all};
use crate::data::evaluate::{Columns, Evaluator, Values, types};
use crate::data::table::{Block, place};
use crate::lang::{self, Dataset, Located, Span};

/// One dataset, its parts appended and its variables evaluated.
pub(super) struct Loaded {
    /// Without their columns.
    pub frames: Vec<Frame>,
    pub columns: Columns,
    pub block: Block,
}

impl Loaded {
    pub fn new(dataset: &Dataset, mut frames: Vec<Frame>, used: &Used) -> Result<Self, Errors> {
        let key = |key: &Option<Located<String>>| {
            let Some(key) = key else { return Ok(None) };
            let pieces = all(frames.iter().map(|frame| frame.key(key).cloned().map_err(|error| vec![error])))?;
            Ok::<_, Errors>(Some((key.value.clone(), Values::append_keys(&pieces).column)))
        };
        let (ids, persons) = (key(&dataset.id)?.map(|(_, ids)| ids), key(&dataset.person)?);
        if let (Some(id), Some(ids)) = (&dataset.id, &ids) {
            let hint = "`id` names one row; for rows that belong together, write `person = COLUMN`";
            check_unique(ids, &id.value, id.span, |row| place_in(&frames, row))
                .map_err(|error| vec![error.hint(hint)])?;
        }

        let mut needed = used::by_variables(dataset);
        needed.extend(
            used.iter()
                .filter(|(name, _)| !dataset.variables.contains_key(*name))
                .map(|(name, span)| (name.clone(), *span)),
        );
        let keys = used::keys(dataset);
        let append = |(name, span): (String, Span)| {
            let piece = |frame: &mut Frame| {
                let values = frame.get(&name).map_err(|error| vec![error])?;
                frame.columns.swap_remove(&name);
                Ok(Piece { values, name: frame.describe(), span: frame.files[0].span })
            };
            Ok(append(&name, span, keys.contains(&name), all(frames.iter_mut().map(piece))?)?
                .map(|values| (name, values)))
        };
        let mut columns: Columns = all(needed.into_iter().map(append))?.into_iter().flatten().collect();

        let header: IndexSet<String> = frames.iter().flat_map(|frame| frame.header.iter().cloned()).collect();
        lang::bind_variables(&dataset.variables, &types(&columns), &Vec::from_iter(header))?;
        let mut evaluator = Evaluator::new(&columns, frames.iter().map(|frame| frame.rows).sum(), &dataset.variables);
        let own = dataset.variables.keys().filter(|name| used.contains_key(*name));
        let own = all(own.filter_map(|name| {
            Some(evaluator.variable(name)?.map(|values| (name.clone(), values)).map_err(|error| vec![error]))
        }))?;
        let private =
            used::by_variables(dataset).into_keys().filter_map(|name| Some((columns.get(&name)?.clone(), name)));
        let private = private.map(|(values, name)| (name, values)).collect();
        columns.extend(own);
        Ok(Self { frames, columns, block: Block { name: dataset.name.clone(), start: 0, ids, persons, private } })
    }
}

fn place_in(frames: &[Frame], mut row: usize) -> String {
    for frame in frames {
        if row < frame.rows {
            return place(row, frame.name());
        }
        row -= frame.rows;
    }
    String::new()
}
