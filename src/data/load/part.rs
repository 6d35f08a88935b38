//! One `read` with its joins.

use indexmap::IndexMap;

use super::files::Input;
use super::keys::{self, Matches};
use super::summarise::summarise;
use super::{Errors, no_such_column, used};
use crate::data::evaluate::{Columns, Values, in_rows};
use crate::data::table::place;
use crate::data::{Column, File, Joined};
use crate::lang::{Dataset, Diagnostic, Join, JoinKind, Located, Part, Span};

#[derive(Default)]
pub struct Frame {
    pub rows: usize,
    /// What was read, and then each join.
    pub files: Vec<File>,
    pub joins: Vec<Joined>,
    pub labels: IndexMap<String, String>,
    /// Every column that a row has, decoded or not.
    pub header: Vec<String>,
    pub columns: Columns,
    keys: Vec<String>,
    /// Where each decoded column came from, in words, and any second place that has it too.
    origins: IndexMap<String, Vec<(String, Span)>>,
}

impl Frame {
    pub fn new(dataset: &Dataset, part: &Part, inputs: Vec<Input>) -> Result<Self, Errors> {
        let mut inputs = inputs.into_iter();
        let Some(read) = inputs.next() else { return Ok(Self::default()) };
        let mut frame = Self { rows: read.sheet.rows, keys: used::keys(dataset), ..Self::default() };
        frame.take(read, None);
        for (name, value) in &part.constants {
            frame.header.push(name.clone());
            let column = match Column::constant(value, frame.rows) {
                Column::Text(levels) => Column::Category(levels),
                other => other,
            };
            frame.add(name, column.into(), ("the `stack`".into(), dataset.span));
        }
        for (join, input) in part.joins.iter().zip(inputs) {
            frame.join(dataset, join, input)?;
        }
        for name in &part.absent {
            if !frame.header.contains(&name.value) {
                frame.header.push(name.value.clone());
                frame.columns.insert(name.value.clone(), Column::blank(frame.rows).into());
            }
        }
        Ok(frame)
    }

    /// The name of the file that was read.
    pub fn name(&self) -> &str {
        &self.files[0].name
    }

    /// The part, for messages.
    pub fn describe(&self) -> String {
        if self.files.len() > 1 { format!("{} with its joins", self.name()) } else { self.name().to_owned() }
    }

    /// A column that has one origin, if the part has it at all.
    pub fn get(&self, name: &str) -> Result<Option<Values>, Diagnostic> {
        if let Some([first, second, ..]) = self.origins.get(name).map(Vec::as_slice) {
            let message = format!("`{name}` is in both {} and {}, so it is unclear which is meant", first.0, second.0);
            let error = Diagnostic::error(second.1, message).related(first.1, format!("this has `{name}` too"));
            return Err(error.hint("remove the column from one of them, or give it another name there"));
        }
        Ok(self.columns.get(name).cloned())
    }

    pub fn key(&self, key: &Located<String>) -> Result<&Values, Diagnostic> {
        self.columns
            .get(&key.value)
            .ok_or_else(|| no_such_column(&format!("{} has no", self.name()), key, &self.header))
    }

    fn add(&mut self, name: &str, values: Values, origin: (String, Span)) {
        self.columns.entry(name.to_owned()).or_insert(values);
        self.origins.entry(name.to_owned()).or_default().push(origin);
    }

    /// Takes a file's columns, at the given rows or else as they are. A key is the first file's, however many repeat it.
    fn take(&mut self, Input { sheet, record, span, .. }: Input, rows: Option<&[u32]>) {
        let supplies = sheet.columns.keys().filter(|name| !self.keys.contains(name)).cloned().collect();
        for (name, column) in sheet.columns {
            if self.keys.contains(&name) && self.columns.contains_key(&name) {
                continue;
            }
            let column = if let Some(rows) = rows { column.select(rows) } else { column };
            self.add(&name, column.into(), (record.name.clone(), span));
        }
        for (name, label) in sheet.labels {
            self.labels.entry(name).or_insert(label);
        }
        self.header.extend(sheet.header.iter().cloned());
        self.files.push(File { name: record.name, span, header: sheet.header, supplies });
    }

    fn join(&mut self, dataset: &Dataset, join: &Join, input: Input) -> Result<(), Errors> {
        let (matches, key) = self.matches(dataset, join, &input).map_err(|error| vec![error])?;
        let (source, span) = (input.record.name.clone(), input.span);
        self.joins.push(Joined {
            source: source.clone(),
            unmatched: matches.unmatched(),
            unused: input.sheet.rows - matches.used(),
        });
        let JoinKind::Summarise { summaries, .. } = &join.kind else {
            self.take(input, Some(&matches.firsts()));
            return Ok(());
        };
        let header = input.sheet.header.clone();
        let supplies = summaries.iter().map(|summary| summary.name.clone()).collect();
        for (summary, values) in summaries.iter().zip(summarise(self, key, &matches, input, summaries)?) {
            self.header.push(summary.name.clone());
            self.labels.extend(summary.label.clone().map(|label| (summary.name.clone(), label)));
            self.add(&summary.name, values, (format!("the summary of {source}"), summary.span));
        }
        self.files.push(File { name: source, span, header, supplies });
        Ok(())
    }

    fn matches<'a>(
        &self,
        dataset: &'a Dataset,
        join: &'a Join,
        input: &Input,
    ) -> Result<(Matches, &'a Located<String>), Diagnostic> {
        let file = &input.record.name;
        let key = join.on().or(dataset.id.as_ref()).expect("a study with a `join` that has no key does not compile");
        let (name, left) = (&key.value, &self.key(key)?.column);
        let Some(right) = input.sheet.columns.get(name) else {
            let error = no_such_column(
                &format!("{file} has no"),
                &Located { value: name.clone(), span: input.span },
                &input.sheet.header,
            );
            return Err(error.hint(format!("if it has the key under another name, write `rename OTHER to {name}`")));
        };
        if join.summaries().is_empty() {
            let hint = format!(
                "a `join` takes one row for each key; for a long table, write `summarise \"…\" on {name} {{ … }}`"
            );
            check_unique(right, name, input.span, |row| place(row, file)).map_err(|error| error.hint(hint))?;
        }
        let matches = Matches::new(left, right);
        let example = |keys: &Column| (0..keys.len()).find_map(|row| keys.text(row));
        if let (0, Some(ours), Some(theirs)) = (matches.used(), example(left), example(right)) {
            let message = format!("no `{name}` in {file} matches one in {}", self.name());
            let hint = format!(
                "its first is `{theirs}` and the table's is `{ours}`: check the file, and how each spells the key"
            );
            return Err(Diagnostic::error(input.span, message).hint(hint));
        }
        Ok((matches, key))
    }
}

/// A key that names rows must be there in each, and differ between any two.
pub fn check_unique(keys: &Column, name: &str, span: Span, place: impl Fn(usize) -> String) -> Result<(), Diagnostic> {
    let mut gaps = (0..keys.len()).filter(|&row| keys.is_missing(row));
    if let Some(first) = gaps.next() {
        return Err(Diagnostic::error(
            span,
            format!("the key `{name}` is missing {}", in_rows(1 + gaps.count(), &place(first))),
        ));
    }
    keys::repeated(keys).map_or(Ok(()), |(first, second)| {
        let value = keys.text(first).unwrap_or_default();
        Err(Diagnostic::error(
            span,
            format!("the key `{name}` is repeated: `{value}` is in {} and {}", place(first), place(second)),
        ))
    })
}
