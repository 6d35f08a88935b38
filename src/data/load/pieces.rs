//! One column of several parts or datasets, which must all have it and agree on its type.

use crate::data::Column;
use crate::data::errors::Errors;
use crate::data::evaluate::Values;
use crate::lang::{Diagnostic, Span};

/// A column of one part or one dataset.
pub struct Piece {
    pub values: Option<Values>,
    pub name: String,
    pub span: Span,
}

/// The column from every piece, unless none has it.
pub fn append(name: &str, used_at: Span, is_key: bool, pieces: Vec<Piece>) -> Result<Option<Values>, Errors> {
    let Some(having) = pieces.iter().find(|piece| piece.values.is_some()) else { return Ok(None) };
    let lacking: Vec<&Piece> = pieces.iter().filter(|piece| piece.values.is_none()).collect();
    if let Some(first) = lacking.first() {
        let names: Vec<&str> = lacking.iter().map(|piece| piece.name.as_str()).collect();
        let message = format!("`{name}` is in {}, but not in {}", having.name, names.join(", nor in "));
        let hint = format!(
            "if it has another name there, write `rename OTHER to {name}`; if it was not recorded, `absent [{name}]`"
        );
        return Err(vec![Diagnostic::error(first.span, message).related(used_at, "used here").hint(hint)]);
    }
    let values: Vec<Values> = pieces.iter().filter_map(|piece| piece.values.clone()).collect();
    let appended = if is_key { Ok(Values::append_keys(&values)) } else { Values::append(&values, Column::append) };
    appended.map(Some).map_err(|(first, second)| {
        let holds = |piece: usize| format!("{} in {}", values[piece].column.kind(), pieces[piece].name);
        let error =
            Diagnostic::error(pieces[second].span, format!("`{name}` holds {}, but {}", holds(first), holds(second)));
        let hint = format!("read them as separate datasets, each with `variables {{ {name} = … }}` that give one type");
        vec![error.related(used_at, "used here").hint(hint)]
    })
}
