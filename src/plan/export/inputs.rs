//! What a model file says of its predictors. It looks at the rows of `fit` alone, so that no test value reaches it.

use indexmap::{IndexMap, IndexSet};

use crate::data::{Column, Role};
use crate::lang::{Dataset, Expression, Literal, Located, Node, Variable};
use crate::plan::Checked;
use crate::plan::rules::{substituted, with_variables};
use crate::schema::Value;
use crate::tasks::model_file::{Holds, Input, Rule, Source};

/// Enough rows to place a usual range.
const SAMPLE: usize = 5000;
const MOST_VALUES: usize = 1000;

pub fn describe(checked: &Checked, predictors: &[String]) -> Vec<Input> {
    let Checked { study, table, cohort, .. } = checked;
    let rows = &checked.base().partition(Role::Fit).expect("the model was fitted").rows;
    let fewest = study.least_shown();
    let origin = |(position, dataset): (usize, &'_ Dataset)| {
        let source_rows = rows.iter().map(|&row| cohort.source_rows[row as usize]);
        let rows: Vec<u32> = source_rows.filter(|&row| table.dataset(row as usize) == dataset.name).collect();
        (!rows.is_empty()).then_some(Origin { checked, position, rows, fewest })
    };
    let origins: Vec<Origin> = study.datasets.iter().enumerate().filter_map(origin).collect();
    let input = |name: &String| {
        let expression = &study.columns[name];
        let mut rules: Vec<Rule> = Vec::new();
        for rule in origins.iter().map(|origin| origin.rule(expression)) {
            match rules.iter_mut().find(|known| known.expression == rule.expression && known.columns == rule.columns) {
                Some(known) => known.datasets.extend(rule.datasets),
                None => rules.push(rule),
            }
        }

        let formula = substituted(expression.clone(), |_| None).filter(|_| expression.name().is_none());
        Input {
            name: name.clone(),
            label: checked.labels.get(name).unwrap_or(name).clone(),
            formula: formula.map(|formula| formula.to_string()),
            usual: usual(&cohort.columns[name], rows, fewest),
            rules,
        }
    };
    predictors.iter().map(input).collect()
}

/// From the 1st to the 99th centile, rounded outwards. At least `fewest` rows lie at or beyond each, so that neither
/// tells of one person.
fn usual(column: &Column, rows: &[u32], fewest: usize) -> Option<[f64; 2]> {
    let Column::Number(values) = column else { return None };
    let sample = rows.iter().step_by(rows.len().div_ceil(SAMPLE)).map(|&row| values[row as usize]);
    let mut known: Vec<f64> = sample.filter(|value| !value.is_nan()).collect();
    known.sort_unstable_by(f64::total_cmp);
    let beyond = (known.len() / 100).max(fewest - 1);
    let [low, .., high] = *known.get(beyond..known.len().saturating_sub(beyond))? else { return None };
    if low == high {
        return None;
    }
    let exponent = libm::log10(high - low).floor() as i32 - 1;
    let unit = libm::exp10(exponent.into());
    // By way of text, because 3 × 0.1 is not 0.3.
    let rounded = |units: f64| format!("{}e{exponent}", units + 0.0).parse().ok();
    Some([rounded((low / unit + 1e-9).floor())?, rounded((high / unit - 1e-9).ceil())?])
}

/// A dataset that the model learned from.
struct Origin<'a> {
    checked: &'a Checked,
    position: usize,
    /// Its rows in `fit`, as positions in the table.
    rows: Vec<u32>,
    /// A text that fewer rows share could identify them.
    fewest: usize,
}

impl Origin<'_> {
    fn dataset(&self) -> &Dataset {
        &self.checked.study.datasets[self.position]
    }

    fn rule(&self, expression: &Expression) -> Rule {
        let traced = self.traced(expression);
        let sources = |rule: &Expression| rule.columns().iter().map(|column| self.source(column, rule)).collect();
        // A renamed column becomes a variable, which prints alike and is not renamed again.
        let renamed = |node: &Node| match node {
            Node::Column(name) => Some(Node::Variable(self.name_in_files(name).to_owned())),
            _ => None,
        };
        Rule {
            datasets: vec![self.dataset().name.clone()],
            columns: traced.as_ref().map(sources).unwrap_or_default(),
            expression: traced.and_then(|rule| substituted(rule, renamed)).map(|rule| rule.to_string()),
        }
    }

    /// With the study's variables and then the dataset's written out.
    fn traced(&self, expression: &Expression) -> Option<Expression> {
        let written_out = |expression, variables: &IndexMap<String, Variable>| {
            substituted(expression, |node| match node {
                Node::Variable(name) => variables.get(name).map(|variable| variable.expression.node.clone()),
                _ => None,
            })
        };
        let own = &self.dataset().variables;
        let over_table = written_out(expression.clone(), &self.checked.study.variables)?;
        written_out(with_variables(over_table, |name| own.contains_key(name))?, own)
    }

    /// Where only some parts rename a column, the study's name for it stands.
    fn name_in_files<'a>(&'a self, name: &'a str) -> &'a str {
        let mut names =
            self.dataset().parts.iter().map(|part| {
                part.renames.iter().find(|(_, to)| to == name).map_or(name, |(from, _)| from.value.as_str())
            });
        names.next().filter(|first| names.all(|other| other == *first)).unwrap_or(name)
    }

    fn source(&self, column: &Located<String>, rule: &Expression) -> Source {
        let (dataset, name) = (self.dataset(), self.name_in_files(&column.value));
        let is_meant = |listed: &Located<String>| listed.value == name || listed.value == column.value;
        let declared = dataset.missing.iter().filter(|missing| missing.columns.iter().any(is_meant));
        let mut missing: IndexSet<String> = declared.flat_map(|missing| &missing.codes).map(Literal::plain).collect();
        let files =
            dataset.parts.iter().flat_map(|part| part.joins.iter().map(|join| &join.source).chain([&part.read]));
        let suppliers = self.checked.table.files.iter().filter(|file| file.supplies.contains(&column.value));
        let spans: Vec<_> = suppliers.map(|file| file.span).collect();
        let options = files.filter(|file| spans.contains(&file.span)).flat_map(|file| file.options.list("missing"));
        missing.extend(
            options.map(|code: &Value| code.text().map_or_else(|| code.to_string(), |text| text.trim().into())),
        );
        let holds = if matches!(rule.node, Node::Column(_)) { Holds::Predictor } else { self.holds(column, rule) };
        Source { name: name.to_owned(), missing: missing.into_iter().collect(), holds }
    }

    fn holds(&self, column: &Located<String>, rule: &Expression) -> Holds {
        let Checked { study, table, .. } = self.checked;
        let named = Expression { node: Node::Column(column.value.clone()), span: column.span };
        let on = |rows: &[u32]| {
            [Some(self.position), None].into_iter().find_map(|scope| Some(table.inspect(study, scope, &named, rows)?.1))
        };
        let values = match on(&self.rows[..1]).as_deref() {
            Some(Column::Date(_)) => return Holds::Dates,
            Some(Column::Text(_) | Column::Category(_)) => on(&self.rows),
            _ => None,
        };
        let Some(levels) = values.as_deref().and_then(Column::levels) else { return Holds::Numbers };
        let counts = levels.tally(0..levels.rows.len() as u32);
        let common = levels.names.iter().zip(counts).filter(|(_, count)| *count >= self.fewest).take(MOST_VALUES);
        let known: IndexSet<String> =
            common.map(|(name, _)| name.clone()).chain(compared(rule, &column.value)).collect();
        let known = known.into_iter().collect();
        if levels.codes.is_some() { Holds::Labels(known) } else { Holds::Text(known) }
    }
}

/// The values that a rule itself looks for in a column.
fn compared(rule: &Expression, column: &str) -> Vec<String> {
    let is_column = |operand: &Expression| matches!(&operand.node, Node::Column(name) if name == column);
    let literals = rule.walk().flat_map(|inner| match &inner.node {
        Node::In(operand, literals) if is_column(operand) => literals.iter().collect(),
        Node::Levels(operand, levels) if is_column(operand) => levels.iter().map(|(code, _)| code).collect(),
        Node::Binary(_, left, right) if is_column(left) || is_column(right) => {
            left.literal().into_iter().chain(right.literal()).collect()
        }
        _ => Vec::new(),
    });
    literals.map(Literal::plain).collect()
}
