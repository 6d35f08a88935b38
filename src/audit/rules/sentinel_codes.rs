use crate::audit::evidence::Data;
use crate::audit::reading::{Site, sites};
use crate::audit::rule::{Check, Concern, Rule};
use crate::data::Column;
use crate::lang::{Expression, Function, Level, Literal, Node, Operator, OutcomeRule, written};
use crate::words::list;

pub const RULE: Rule = Rule {
    name: "sentinel_codes",
    level: Level::Warning,
    summary: "A code for \"no answer\" is read as a number",
    what: "A column that a predictor reads as a number holds a run of up to nine 7s or 9s, such as 7, 99 or 77777, and \
        every value that is no such code is below 85% of it; or its only negative values are runs of 9s, such as −9 \
        or −999; or it holds 0 and at least 20 other different values, the least of which is not 1 and is a quarter \
        of their mean or more, as where a cholesterol of 0 means \"not measured\". Codes that are declared `missing` do not count, nor do rows in which the predictor is missing anyway. \
        A column that decides the outcome counts too, as where `died == 1` makes a non-case of a 9, unless the outcome \
        names the code.",
    why: "Surveys use such codes for \"refused\" and \"don't know\". Read as numbers they are extreme values, which \
        distort means, scales and coefficients.",
    mend: "Look the column up in its codebook, and declare the codes in the dataset: `missing [7, 9] in [SMQ020]`.",
    check: Check::Data(check),
};

fn check(data: &Data) -> Vec<Concern> {
    let mut concerns = of_outcome(data);
    for predictor in &data.predictors {
        for site in sites(data.study, Site::new(predictor.expression), read_as_numbers) {
            // A labelled column that stays a category is not read as a number.
            let is_read = |column: &Column, row| {
                column.levels().and(predictor.column.levels()).is_none() && !predictor.column.is_missing(row)
            };
            note(&mut concerns, data, site, codes(data, site, is_read), "is read as a number");
        }
    }
    concerns
}

/// `died == 1` makes a non-case of a 9, and `hba1c >= 6.5` makes a case of a 99.
fn of_outcome(data: &Data) -> Vec<Concern> {
    let (study, mut concerns) = (data.study, Vec::new());
    let (case, other) = match &study.outcome.rule {
        OutcomeRule::Binary { positive, negative } => (positive, negative.as_ref().unwrap_or(positive)),
        OutcomeRule::TimeToEvent { event, .. } => (event, event),
    };
    let parts = study.outcome.expressions().into_iter().flat_map(|rule| sites(study, Site::new(rule), read_as_values));
    let named: Vec<&Literal> = parts
        .flat_map(|site| match &site.expression.node {
            Node::In(_, items) => items.as_slice(),
            Node::Literal(literal) => std::slice::from_ref(literal),
            _ => &[],
        })
        .collect();
    let mut is_seen = vec![!data.blind; data.cohort.source_rows.len()];
    data.development.iter().for_each(|&row| is_seen[row as usize] = true);
    let of_cases = sites(study, Site::new(case), read_as_numbers).into_iter().map(|site| (site, true));
    let of_others = sites(study, Site::new(other), read_as_values).into_iter().map(|site| (site, false));
    for (site, is_case) in of_cases.chain(of_others) {
        let mut found = codes(data, site, |_, row| is_seen[row]);
        // All rows tell what is a code, but it matters only in the rows that this rule decides.
        let deciding = codes(data, site, |_, row| is_seen[row] && data.cohort.outcome.is_event(row) == is_case);
        found.retain(|code| deciding.contains(code) && !named.contains(&&Literal::Number(*code)));
        note(&mut concerns, data, site, found, "decides the outcome");
    }
    concerns
}

/// The codes that some cohort rows hold, if the site is a column of the data.
fn codes(data: &Data, site: Site, counts: impl Fn(&Column, usize) -> bool) -> Vec<f64> {
    let inspect = |_| data.table.inspect(data.study, site.dataset, site.expression, &data.cohort.source_rows);
    let Some((rows, column)) = site.column(data.study).and_then(inspect) else { return Vec::new() };
    let Some(values) = column.numbers().filter(|_| !matches!(*column, Column::Date(_))) else { return Vec::new() };
    sentinels(values.iter().zip(rows).filter(|(_, row)| counts(&column, *row)).map(|(&value, _)| value))
}

fn note(concerns: &mut Vec<Concern>, data: &Data, site: Site, codes: Vec<f64>, role: &str) {
    let Some(name) = site.column(data.study) else { return };
    if !codes.is_empty() && concerns.iter().all(|seen| seen.subject != name) {
        let codes: Vec<String> = codes.iter().map(f64::to_string).collect();
        let hint = format!("if so, write in the dataset: `missing [{}] in [{}]`", codes.join(", "), written(name));
        let message = format!("`{name}` {role}, but {} may stand for no answer there", list(codes, "and"));
        concerns.push(Concern::new(name, site.expression.span, message).hint(hint));
    }
}

/// A code that is given a level has been thought of.
fn read_as_values(expression: &Expression) -> Vec<&Expression> {
    match &expression.node {
        Node::Levels(..) | Node::Function { function: Function::Missing | Function::Complete, .. } => Vec::new(),
        _ => expression.children(),
    }
}

/// Testing a code for equality, or giving it a level, does not take it for an amount.
fn read_as_numbers(expression: &Expression) -> Vec<&Expression> {
    match &expression.node {
        Node::In(..) | Node::Levels(..) | Node::Binary(Operator::Equal | Operator::Unequal, ..) => Vec::new(),
        Node::Function { function: Function::Missing | Function::Complete | Function::Category, .. } => Vec::new(),
        _ => expression.children(),
    }
}

fn is_code(value: f64) -> bool {
    const ONES: [f64; 9] = [1.0, 11.0, 111.0, 1_111.0, 11_111.0, 111_111.0, 1_111_111.0, 11_111_111.0, 111_111_111.0];
    ONES.contains(&(value / 7.0)) || ONES.contains(&(value.abs() / 9.0))
}

/// The values that look like codes for no answer, in rising order.
pub fn sentinels(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let (mut present, mut largest, mut other_negatives) = (Vec::new(), f64::NEG_INFINITY, false);
    let mut measured = Measured::default();
    for value in values {
        measured.add(value);
        if is_code(value) {
            present.extend((!present.contains(&value)).then_some(value));
        } else {
            largest = largest.max(value);
            other_negatives |= value < 0.0;
        }
    }
    present.retain(|&code| if code < 0.0 { !other_negatives } else { largest < 0.85 * code });
    present.extend(measured.is_zero_apart().then_some(0.0));
    present.sort_by(f64::total_cmp);
    present
}

/// Enough of a column to tell whether its zeros lie far below a measurement. A count starts at 1, and a
/// coding has few values.
#[derive(Default)]
struct Measured {
    has_zero: bool,
    least: Option<f64>,
    /// These three leave out zero and the runs of 7s and 9s.
    sum: f64,
    count: usize,
    different: Vec<f64>,
}

impl Measured {
    const LEAST_DIFFERENT: usize = 20;

    fn add(&mut self, value: f64) {
        self.has_zero |= value == 0.0;
        if value == 0.0 || value.is_nan() || value < 0.0 && is_code(value) {
            return;
        }
        self.least = Some(self.least.map_or(value, |least| least.min(value)));
        if !is_code(value) {
            (self.sum, self.count) = (self.sum + value, self.count + 1);
            if self.different.len() < Self::LEAST_DIFFERENT && !self.different.contains(&value) {
                self.different.push(value);
            }
        }
    }

    fn is_zero_apart(&self) -> bool {
        let is_far = |least: f64| least > 0.0 && least != 1.0 && 4.0 * least * self.count as f64 >= self.sum;
        self.has_zero && self.different.len() == Self::LEAST_DIFFERENT && self.least.is_some_and(is_far)
    }
}
