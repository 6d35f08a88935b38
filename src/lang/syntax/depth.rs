//! The limits on nesting.

use super::tokens::Token;
use crate::lang::{Diagnostic, limits, problem};

/// What is known of the current item inside one pair of brackets.
#[derive(Default)]
struct Level {
    conditionals: usize,
    operators: usize,
    /// The depth of the deepest bracket that has closed in this item.
    inner: usize,
    /// The depth of the deepest item so far.
    deepest: usize,
}

/// Refuses what would recurse too deeply, before the parser tries.
pub fn check(tokens: &[Token]) -> Result<(), Diagnostic> {
    let (mut level, mut outer) = (Level::default(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        if token.text == "," || index > 0 && token.starts_statement(&tokens[index - 1]) || token.text == ":" {
            level = Level { deepest: level.deepest, ..Level::default() };
        }
        if token.opens() {
            outer.push(std::mem::take(&mut level));
        } else if token.closes()
            && let Some(parent) = outer.pop()
        {
            level = Level { inner: parent.inner.max(level.deepest + 1), ..parent };
        }
        level.conditionals += usize::from(token.text == "if");
        level.operators += usize::from(token.is_operator());
        level.deepest = level.deepest.max(level.operators + level.inner);
        if outer.iter().map(|level| level.conditionals + 1).sum::<usize>() + level.conditionals > limits::NESTING {
            return Err(problem::nested_too_deeply(token.span, limits::NESTING));
        }
        if outer.iter().map(|level| level.operators).sum::<usize>() + level.deepest > limits::DEPTH {
            return Err(problem::expression_too_deep(token.span, limits::DEPTH));
        }
    }
    Ok(())
}
