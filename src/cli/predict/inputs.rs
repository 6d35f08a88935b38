//! Finding each predictor in new data: in a column of its own, or by its study's rule from the source columns.
//!
//! Where the data offer both, as they do when `dose = dose / 10`, the two must agree, or the user must choose.

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use super::values::{self, Problem};
use crate::cli::fault::{Fault, Result};
use crate::cli::reading::with_hint;
use crate::data::read::{Sheet, Wanted};
use crate::lang::{Expression, Node, Span, written};
use crate::learn::{Feature, Scale};
use crate::plan::rules;
use crate::tasks::ModelFile;
use crate::tasks::model_file::{Holds, Input, Rule, Source};
use crate::words::{list, nearest};

const PREDICTORS: &str = "predictors";

pub struct Inputs<'a> {
    predictors: Vec<Predictor<'a>>,
    /// What `--columns` may say.
    choices: String,
}

struct Predictor<'a> {
    input: &'a Input,
    scale: &'a Scale,
    ways: Vec<Way>,
}

pub struct Way {
    pub expression: Expression,
    pub columns: Vec<Source>,
    /// It takes the column that has the predictor's name, as it is.
    is_own: bool,
}

impl Way {
    fn own(input: &Input) -> Self {
        let expression = Expression { node: Node::Column(input.name.clone()), span: Span::default() };
        let column = Source { name: input.name.clone(), missing: Vec::new(), holds: Holds::Predictor };
        Self { expression, columns: vec![column], is_own: true }
    }

    fn of(input: &Input, rule: &Rule) -> Result<Self> {
        let expression = rule.expression.as_ref().and_then(|text| rules::parse(text).ok()).ok_or_else(|| {
            let hint = "give each predictor a column of its own, and add `--columns predictors`";
            Fault::new(with_hint(&format!("the rule for `{}` is too long to apply", input.name), Some(hint)))
        })?;
        Ok(Self { expression, columns: rule.columns.clone(), is_own: input.is_own_column(rule) })
    }

    fn is_offered(&self, header: &[String]) -> bool {
        self.columns.iter().all(|column| header.contains(&column.name))
    }
}

impl<'a> Inputs<'a> {
    pub fn new(model: &'a ModelFile, choice: Option<&str>) -> Result<Self> {
        let rules = model.about.predictors.iter().flat_map(|input| &input.rules);
        let mut names: IndexSet<&str> = rules.flat_map(|rule| &rule.datasets).map(String::as_str).collect();
        names.insert(PREDICTORS);
        let choices = list(names.iter().map(|name| format!("`--columns {name}`")).collect(), "or");
        if choice.is_some_and(|choice| !names.contains(choice)) {
            return Err(Fault::Usage(format!("this model takes {choices}")));
        }
        let predictor = |(input, scale): (&'a Input, &'a Scale)| {
            let is_chosen = |rule: &&Rule| match choice {
                None => true,
                Some(PREDICTORS) => input.rules.len() == 1 && input.is_own_column(rule),
                Some(dataset) => rule.datasets.iter().any(|name| name == dataset),
            };
            let mut ways: Vec<Way> =
                input.rules.iter().filter(is_chosen).map(|rule| Way::of(input, rule)).collect::<Result<_>>()?;
            if ways.is_empty() || choice.is_none() && !ways.iter().any(|way| way.is_own) {
                ways.push(Way::own(input));
            }
            Ok(Predictor { input, scale, ways })
        };
        let predictors = model.about.predictors.iter().zip(&model.fit.encoder.scales).map(predictor);
        Ok(Self { predictors: predictors.collect::<Result<_>>()?, choices })
    }

    /// Every column that some way reads. One that cannot be read matters only if it is needed.
    pub fn wanted(&self, ids: &[String]) -> Result<Wanted> {
        let mut missing: IndexMap<String, Vec<String>> = IndexMap::new();
        let mut is_text: IndexMap<String, bool> = IndexMap::new();
        for Predictor { input, scale, ways } in &self.predictors {
            for way in ways {
                let is_stored = !way.is_own || input.rules.iter().any(|rule| input.is_own_column(rule));
                for column in &way.columns {
                    *is_text.entry(column.name.clone()).or_insert(true) &= match column.holds {
                        Holds::Predictor => **scale != Scale::Number,
                        Holds::Text(_) => true,
                        Holds::Numbers | Holds::Dates | Holds::Labels(_) => false,
                    };
                    if is_stored
                        && *missing.entry(column.name.clone()).or_insert(column.missing.clone()) != column.missing
                    {
                        let message = format!("the study's datasets had different missing codes in `{}`", column.name);
                        return Err(Fault::new(with_hint(&message, Some(&self.choose()))));
                    }
                }
            }
        }
        let columns: Vec<String> = is_text.keys().chain(ids).cloned().collect();
        Ok(Wanted {
            spellings: columns.clone(),
            columns: Some(columns),
            keys: ids.iter().filter(|id| !is_text.contains_key(*id)).cloned().collect(),
            missing,
            text: is_text.into_iter().filter_map(|(name, is_text)| is_text.then_some(name)).collect(),
            lenient: true,
        })
    }

    fn choose(&self) -> String {
        format!("say whether the file is like the study's data or holds finished predictors, with {}", self.choices)
    }

    /// What the model takes, for people.
    pub fn listing(&self) -> String {
        self.predictors.iter().map(|predictor| predictor.describe() + "\n").collect()
    }

    pub fn check_header(&self, header: &[String]) -> Result<()> {
        let absent = self.predictors.iter().filter(|predictor| predictor.offered(header).next().is_none());
        let explain = |predictor: &Predictor| {
            let columns = predictor.ways.iter().flat_map(|way| &way.columns).map(|column| &column.name);
            let names: IndexSet<&String> = columns.filter(|name| !header.contains(name)).collect();
            let names = list(names.into_iter().map(|name| lacking(name, header)).collect(), "and no");
            format!("\n{}\n    there is no {names}", predictor.describe())
        };
        let lines: String = absent.map(explain).collect();
        if lines.is_empty() {
            return Ok(());
        }
        let hint = "a column that was not recorded may be empty, and is then imputed";
        Err(Fault::new(with_hint(&format!("the data lack columns that the model needs{lines}"), Some(hint))))
    }

    /// A note for each predictor that can only come from other columns.
    pub fn derivations(&self, header: &[String]) -> Vec<String> {
        let note = |predictor: &Predictor| {
            let way = predictor.offered(header).next().filter(|_| !header.contains(&predictor.input.name))?;
            Some(format!("note: `{}` is taken as {}", predictor.input.name, way.expression))
        };
        self.predictors.iter().filter_map(note).collect()
    }

    /// `first_row` is the number that messages give to the sheet's first row.
    pub fn features(&self, sheet: &Sheet, first_row: usize) -> Vec<std::result::Result<Feature, Vec<Problem>>> {
        self.predictors.par_iter().map(|predictor| predictor.feature(sheet, first_row, &self.choose())).collect()
    }
}

/// "column `a`", with the name that the header may have for it.
pub fn lacking(name: &str, header: &[String]) -> String {
    match nearest(name, header.iter().map(String::as_str)) {
        Some(near) => format!("column `{name}` (is it `{}`?)", near.escape_debug()),
        None => format!("column `{name}`"),
    }
}

impl Predictor<'_> {
    fn offered(&self, header: &[String]) -> impl Iterator<Item = &Way> {
        self.ways.iter().filter(move |way| way.is_offered(header))
    }

    fn describe(&self) -> String {
        let Input { name, label, usual, .. } = self.input;
        let label = if label == name { String::new() } else { format!(" {label:?}") };
        let usual = usual.map(|[low, high]| format!(", usually {low} to {high}")).unwrap_or_default();
        let rules =
            self.ways.iter().filter(|way| !way.is_own).map(|way| format!("\n    or else by {}", way.expression));
        format!("{}{label}: {}{usual}{}", written(name), values::expected(self.scale), rules.collect::<String>())
    }

    fn feature(&self, sheet: &Sheet, first_row: usize, choose: &str) -> std::result::Result<Feature, Vec<Problem>> {
        let (mut found, mut problems, mut rule_failed) = (Vec::new(), Vec::new(), None);
        for way in self.offered(&sheet.header) {
            match values::read(way, &self.input.name, self.scale, sheet, first_row) {
                Ok(values) => found.push((way, values)),
                Err(problem) => {
                    rule_failed = rule_failed.or((!way.is_own).then_some(way));
                    problems.push(problem);
                }
            }
        }
        let mut found = found.into_iter();
        let Some((way, values)) = found.next() else { return Err(problems) };
        // A level shows what it is, but a number on which a rule fails may be the rule's result or a faulty source.
        let unsure = rule_failed.filter(|_| *self.scale == Scale::Number).map(|other| (other, String::new()));
        let differing = found.find_map(|(other, others)| {
            let row = values.iter().zip(&others).position(|(&one, &other)| !agree(one, other))?;
            Some((other, format!(", and they differ in row {}", first_row + row)))
        });
        let Some((other, detail)) = differing.or(unsure) else {
            return Ok(Feature { scale: self.scale.clone(), values });
        };
        let words =
            |way: &Way| if way.is_own { "the column of that name".to_owned() } else { way.expression.to_string() };
        let message = format!("`{}` could be {} or {}{detail}", self.input.name, words(way), words(other));
        Err(vec![Problem::new(message, Some(choose.to_owned()))])
    }
}

/// A stored result has often lost its last digits.
fn agree(one: f64, other: f64) -> bool {
    (one.is_nan() && other.is_nan()) || (one - other).abs() <= 1e-9 * one.abs()
}
