//! An open study, and what can be said of it at once.

use std::collections::HashSet;
use std::sync::Arc;

use lsp_types::Uri;

use super::catalogue::{Catalogue, data_declarations};
use crate::audit;
use crate::lang::{self, Diagnostic, Span, Study, Type};
use crate::plan;

#[derive(Clone)]
pub struct Document {
    pub address: Uri,
    pub version: i32,
    pub text: String,
    pub catalogue: Arc<Catalogue>,
    /// What the last check against the data added. It stays until the next, so that it does not flicker.
    pub from_data: Vec<Diagnostic>,
}

impl Document {
    pub fn new(address: Uri, version: i32, text: String) -> Self {
        Self { address, version, text, catalogue: Arc::default(), from_data: Vec::new() }
    }

    /// Diagnostics move with their text, and go where the edit touches them.
    pub fn edit(&mut self, version: i32, text: String) {
        let (old, new) = (self.text.as_bytes(), text.as_bytes());
        let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
        let shift = |span: &mut Span| {
            let is_after = span.start > old.len() - tail;
            if is_after {
                *span = Span { start: span.start + new.len() - old.len(), end: span.end + new.len() - old.len() };
            }
            is_after || span.end < head
        };
        self.from_data.retain_mut(|diagnostic| {
            diagnostic.related.retain_mut(|(span, _)| shift(span));
            diagnostic.span.as_mut().is_none_or(shift)
        });
        (self.version, self.text) = (version, text);
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = self.at_once();
        let further: Vec<_> = self.from_data.iter().filter(|later| is_news(later, &all)).cloned().collect();
        all.extend(further);
        all
    }

    /// What needs no file to be read.
    pub fn at_once(&self) -> Vec<Diagnostic> {
        plan::compile(&self.text, &[])
            .and_then(|study| self.bind(study))
            .map_or_else(|problems| problems, |study| audit::unwaived(&audit::of_study(&study)))
    }

    /// The columns' names are known. Their types depend on the study, so those wait for the data.
    fn bind(&self, study: Study) -> Result<Study, Vec<Diagnostic>> {
        match &self.catalogue.header {
            Some(header) if self.catalogue.declarations == data_declarations(&self.text) => {
                // Only loading can tell which column a name in another letter case means.
                let excepted = study.exceptions().into_iter().flat_map(|(names, _)| names.to_vec());
                let mut named = study.named_columns().into_iter().map(|name| name.value).chain(excepted);
                let cases: HashSet<String> = header.iter().map(|name| lang::folded(name)).collect();
                if named.any(|name| cases.contains(&lang::folded(&name)) && !header.contains(&name)) {
                    return Ok(study);
                }
                let types = header.iter().map(|name| (name.clone(), Type::Unknown)).collect();
                lang::bind(&study, &types, header).map(|_| study.loaded())
            }
            _ => Ok(study),
        }
    }
}

/// The data may word the same fault better, but one message for it is enough.
pub fn is_news(diagnostic: &Diagnostic, told: &[Diagnostic]) -> bool {
    told.iter().all(|other| (other.span, other.name) != (diagnostic.span, diagnostic.name))
}
