//! Who a row of a tidy table is about, read from the names of its fields.

use indexmap::IndexMap;

use super::censor::Censor;
use super::key::{Dimension, Key, MISSING};
use super::ledger::{Group, implied_by};
use super::performance::binning;
use super::reader::Cell;
use super::sums::lacking;
use crate::results::{Row, number, text};

/// Numbers that the study sets, and that tell of nobody.
const SETTINGS: [&str; 8] = ["folds", "groups", "members", "replicates", "parameters", "threshold", "from", "to"];
/// The counts of a row's groups, and the size that its counts call for.
const NO_PARTS: [&str; 5] = ["n", "events", "reference_n", "reference_events", "needed"];
/// The kinds of analysis whose predictions are not the headline's, so that their errors do not add up to its.
const REFITTED: [&str; 3] = ["cross_validation", "leave_one_out", "optimism"];

pub struct Context<'a> {
    pub best: &'a IndexMap<String, String>,
    /// The rows that a table divides when it names no partition.
    pub scope: &'a Key,
}

pub struct Counted {
    pub group: Group,
    /// The group that it is held against.
    pub reference: Option<Group>,
    /// What tells the row's model, and its use of it, from the others in its table.
    pub series: String,
    /// By field, the counts beyond `n` and `events`.
    pub counts: Vec<(String, Cell)>,
    /// The missing values of the row's variable.
    pub missing: Option<Cell>,
    /// Counts that the row does not state, but that a share or a mean in it tells.
    pub told: Vec<Cell>,
}

pub fn whole(row: &Row, field: &str) -> Option<usize> {
    row.get(field)?.as_u64().map(|count| count as usize)
}

pub fn is_figure(field: &str) -> bool {
    !SETTINGS.contains(&field) && !field.starts_with('_')
}

/// Enters a table's counts. A row is `None` where nothing says how many people it is about.
pub fn count(rows: &[Row], kind: &str, context: &Context, censor: &mut Censor) -> Vec<Option<Counted>> {
    let mut keys: Vec<(Key, String)> = rows.iter().map(|row| (key(row, context), series(row, kind, context))).collect();
    name_bins(rows, &mut keys);
    let stated = |(row, (key, series)): (&Row, (Key, String))| {
        let group = match whole(row, "n") {
            Some(n) => censor.group(&key, n, whole(row, "events")),
            None => censor.find_group(&key)?,
        };
        // A metric rests on the cases and non-cases, though its row may not state them.
        let group = if row.contains_key("metric") { censor.find_group(&group.key)? } else { group };
        let reference = match (text(row, "by").zip(text(row, "reference")), whole(row, "reference_n")) {
            (Some((by, level)), Some(n)) => {
                Some(censor.group(&key.and(Dimension::Column(by.to_owned()), level), n, whole(row, "reference_events")))
            }
            (Some((by, level)), None) => Some(censor.find_group(&key.and(Dimension::Column(by.to_owned()), level))?),
            (None, _) => None,
        };
        let fields = row.keys().filter(|field| is_figure(field) && !NO_PARTS.contains(&field.as_str()));
        let counts = fields.filter_map(|field| {
            let value = whole(row, field)?;
            Some((field.clone(), censor.stated(&part(field, value, row, &group.key), value)))
        });
        Some(Counted { counts: counts.collect(), group, reference, series, missing: None, told: Vec::new() })
    };
    let mut counted: Vec<Option<Counted>> = rows.iter().zip(keys).map(stated).collect();
    for (row, counted) in rows.iter().zip(&mut counted) {
        counted.iter_mut().for_each(|counted| imply(row, counted, censor));
    }
    counted
}

fn series(row: &Row, kind: &str, context: &Context) -> String {
    const USUAL: [&str; 10] =
        ["partition", "scenario", "model", "variant", "by", "level", "reference", "label", "metric", "reason"];
    let (scenario, model) = (text(row, "scenario").unwrap_or_default(), text(row, "model").unwrap_or_default());
    let model = context.best.get(scenario).filter(|_| model.starts_with("best(")).map_or(model, String::as_str);
    let further = row.keys().filter(|field| !USUAL.contains(&field.as_str())).filter_map(|field| text(row, field));
    [scenario, model]
        .into_iter()
        .chain(further)
        .chain(REFITTED.contains(&kind).then_some(kind))
        .collect::<Vec<_>>()
        .join(".")
}

fn key(row: &Row, context: &Context) -> Key {
    let partition = text(row, "partition");
    let by =
        text(row, "by").zip(text(row, "level")).filter(|&(by, level)| (by, Some(level)) != ("partition", partition));
    // A row that pools `groups` is about them all.
    let by = by.filter(|_| !row.contains_key("groups"));
    let mut key = match (partition, by) {
        (Some(partition), _) => Key::partition(partition),
        (None, Some(_)) => context.scope.clone(),
        (None, None) => Key::default(),
    };
    if let Some(variant) = text(row, "variant").filter(|&variant| variant != "base") {
        key = key.and(Dimension::Version, variant);
    }
    by.map_or(key.clone(), |(by, level)| key.and(Dimension::Column(by.to_owned()), level))
}

fn name_bins(rows: &[Row], keys: &mut [(Key, String)]) {
    let is_bin =
        |row: &Row| ["n", "predicted"].iter().all(|&field| row.contains_key(field)) && !row.contains_key("metric");
    let mut bins: IndexMap<(Key, String), Vec<usize>> = IndexMap::new();
    for position in (0..rows.len()).filter(|&row| is_bin(&rows[row])) {
        bins.entry(keys[position].clone()).or_default().push(position);
    }
    for members in bins.into_values() {
        let counts: Vec<_> = members.iter().map(|&row| (whole(&rows[row], "n"), whole(&rows[row], "events"))).collect();
        for (position, row) in members.into_iter().enumerate() {
            keys[row].0 = keys[row].0.and(binning(&counts), position);
        }
    }
}

fn variable(row: &Row) -> Option<Dimension> {
    text(row, "variable").map(|variable| Dimension::Column(variable.to_owned()))
}

/// The part of a row's group that one of its whole numbers counts.
fn part(field: &str, value: usize, row: &Row, group: &Key) -> Key {
    match (field, variable(row), text(row, "category")) {
        ("count", None, _) if whole(row, "n") == Some(value) => group.clone(),
        // A table by a column may describe that column too, and then has only zeros and each group's size.
        ("count" | "missing", Some(column), _) if group.level(&column).is_some() => match value {
            0 => Key::apart("nobody"),
            _ => group.clone(),
        },
        ("count", Some(column), Some(level)) => group.and(column, level),
        ("missing", Some(column), _) => group.and(column, MISSING),
        ("missing", None, _) => group.and(lacking(), ""),
        _ => group.and(Dimension::Other(format!("{field} {value}")), ""),
    }
}

fn imply(row: &Row, counted: &mut Counted, censor: &mut Censor) {
    let (group, n) = (&counted.group.key, censor.value(counted.group.n));
    let Some(column) = variable(row) else {
        // A share whose count is not stated gives it all the same.
        for field in row.keys().filter(|field| field.contains("share") && counted.counts.is_empty()) {
            let Some(count) = number(row, field).map(|share| implied_by(share, n)) else { continue };
            counted.told.push(censor.implied(&group.and(Dimension::Other(format!("share {count}")), ""), count));
        }
        return;
    };
    if group.level(&column).is_some() || !(row.contains_key("statistic") && counted.group.classes.is_none()) {
        return;
    }
    counted.missing = censor.find(&group.and(column.clone(), MISSING));
    let known = n.saturating_sub(counted.missing.map_or(0, |missing| censor.value(missing)));
    // The mean of a number with two neighbouring values, such as 0 and 1, is a share. Its variance gives it away.
    let Some((mean, sd)) = number(row, "mean").zip(number(row, "sd")) else { return };
    let (low, share, size) = (mean.floor(), mean - mean.floor(), known as f64);
    if (sd * sd * (size - 1.0) / size - share * (1.0 - share)).abs() < 1e-9 {
        let high = implied_by(share, known);
        for (level, count) in [(low, known - high), (low + 1.0, high)] {
            counted.told.push(censor.implied(&group.and(column.clone(), level), count));
        }
    }
}
