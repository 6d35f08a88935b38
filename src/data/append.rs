//! Columns end to end.

use std::borrow::Cow;
use std::mem::discriminant;

use indexmap::IndexMap;

use super::{Column, Levels};

impl Column {
    /// Levels are merged by name, in the first column's order; text stays sorted. A blank column fits any type.
    /// The error gives the positions of two columns whose types differ.
    pub fn append(pieces: &[&Column]) -> Result<Column, (usize, usize)> {
        let typed: Vec<usize> = (0..pieces.len()).filter(|&piece| !pieces[piece].is_blank()).collect();
        let rows = pieces.iter().map(|piece| piece.len()).sum();
        let Some(&first) = typed.first() else {
            // With no value anywhere, `unknown` and `flag` still make a logical column.
            let typed = pieces.iter().find(|piece| !matches!(piece, Self::Number(_)));
            return Ok(typed.map_or_else(|| Self::blank(rows), |piece| piece.select(&vec![Levels::MISSING; rows])));
        };
        let agree = |a: &Column, b: &Column| discriminant(a) == discriminant(b) || a.levels().and(b.levels()).is_some();
        if let Some(&other) = typed.iter().find(|&&other| !agree(pieces[first], pieces[other])) {
            return Err((first, other));
        }
        let numbers = || {
            let mut all = Vec::with_capacity(rows);
            pieces.iter().for_each(|piece| all.extend_from_slice(&piece.numbers().unwrap_or_default()));
            all
        };
        Ok(match pieces[first] {
            Self::Number(_) => Self::Number(numbers()),
            Self::Date(_) => Self::Date(numbers()),
            Self::Logical(_) => {
                let mut all = Vec::with_capacity(rows);
                for piece in pieces {
                    match piece {
                        Self::Logical(values) => all.extend_from_slice(values),
                        blank => all.resize(all.len() + blank.len(), None),
                    }
                }
                Self::Logical(all)
            }
            _ if typed.iter().any(|&piece| matches!(pieces[piece], Self::Category(_))) => Self::Category(merge(pieces)),
            _ => Self::Text(sorted(merge(pieces))),
        })
    }

    /// As `append`, but columns of different types go together as text. It is for keys, which only name things.
    pub(super) fn append_keys(pieces: &[&Column]) -> Column {
        Self::append(pieces).unwrap_or_else(|_| {
            let texts: Vec<Column> = pieces.iter().map(|piece| Self::Text(piece.to_levels())).collect();
            Self::Text(sorted(merge(&texts.iter().collect::<Vec<_>>())))
        })
    }
}

/// The codes survive only where each name has the same code everywhere.
fn merge(pieces: &[&Column]) -> Levels {
    let mut codes = IndexMap::<&str, Option<f64>>::new();
    let mut rows = Vec::with_capacity(pieces.iter().map(|piece| piece.len()).sum());
    for piece in pieces {
        let Some(levels) = piece.levels() else {
            rows.resize(rows.len() + piece.len(), Levels::MISSING);
            continue;
        };
        let positions = levels.names.iter().enumerate().map(|(level, name)| {
            let code = levels.codes.as_ref().map(|codes| codes[level]);
            let entry = codes.entry(name);
            let position = entry.index() as u32;
            entry.and_modify(|known| *known = known.filter(|&known| Some(known) == code)).or_insert(code);
            position
        });
        rows.extend(levels.spread(&positions.collect::<Vec<_>>(), Levels::MISSING));
    }
    let names = codes.keys().map(|name| name.to_string()).collect();
    Levels { names, codes: codes.into_values().collect(), rows }
}

fn sorted(levels: Levels) -> Levels {
    let mut order: Vec<u32> = (0..levels.names.len() as u32).collect();
    order.sort_by_key(|&level| &levels.names[level as usize]);
    Levels { codes: None, ..levels.keep(&order) }
}

/// Two columns of levels as positions in their common order, so that they compare as numbers.
pub(super) fn common_ranks<'a>(first: &Column, second: &Column) -> [Cow<'a, [f64]>; 2] {
    let (ranks, _) = Column::append_keys(&[first, second]).groups();
    let number = |&rank: &u32| if rank == Levels::MISSING { f64::NAN } else { f64::from(rank) };
    let (first, second) = ranks.split_at(first.len());
    [first.iter().map(number).collect(), second.iter().map(number).collect()]
}
