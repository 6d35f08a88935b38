//! The tidy tables of any analysis. What is not recognised gets the most care: a whole number is a count of
//! participants, and any other number tells all the counts of its row.

use indexmap::IndexMap;
use serde_json::Value;

use super::censor::{Censor, Change, REASON, Verdict};
use super::cuts::Cuts;
use super::key::{Dimension, Key};
use super::ledger::Group;
use super::performance::confusion;
use super::reader::Cell;
use super::rows::{Context, Counted, count, is_figure, whole};
use crate::results::{Analysis, Mark, Row, number, text};

/// By group and series, the confusion matrix that its sensitivity and specificity give.
type Confusions = IndexMap<(Key, String), [Option<[Cell; 2]>; 2]>;

pub fn visit(analysis: &mut Analysis, context: &Context, censor: &mut Censor) {
    let kind = analysis.kind.clone();
    let mut tables: Vec<_> = analysis.every_table().collect();
    let counted: Vec<_> = tables.iter().map(|rows| count(rows, &kind, context, censor)).collect();
    let mut tables: Vec<_> = tables.iter_mut().zip(counted).collect();
    let flagged = confusions(tables.iter().flat_map(|(rows, counted)| rows.iter().zip(counted)), censor);
    if !censor.is_settled() {
        return;
    }
    // A pooled figure and its interval can be solved for the one group that is withheld or rounded.
    let mut groups = tables.iter().flat_map(|(_, counted)| counted.iter().flatten());
    let pooled = if groups.all(|row| censor.allows(&row.group.cells())) { Verdict::Show } else { Verdict::Round(3) };
    let pooled = pooled.max(censor.of_censored(tables.iter().flat_map(|(rows, _)| rows.iter().flat_map(censored))));
    // The shorter tables are the printed ones, so they have first choice of a curve's points.
    tables.sort_by_key(|(rows, _)| rows.len());
    let mut cuts: IndexMap<(Key, String), Option<Cuts>> = IndexMap::new();
    for (row, counted) in tables.into_iter().flat_map(|(rows, counted)| rows.iter_mut().zip(counted)) {
        let Some(counted) = counted else {
            apply(row, censor, |_, _| Verdict::Withhold);
            continue;
        };
        let series = (counted.group.key.clone(), counted.series.clone());
        let is_near = whole(row, "_flagged_cases").zip(whole(row, "_flagged_others")).is_some_and(|cut| {
            let cuts = cuts.entry(series).or_insert_with(|| Cuts::new(&counted.group, censor));
            !cuts.as_mut().is_some_and(|cuts| cuts.admits(cut.into(), censor))
        });
        let is_refused = is_near || whole(row, "_fewest").is_some_and(|fewest| censor.is_small(fewest));
        let mildest = if row.contains_key("groups") { pooled } else { Verdict::Show };
        let is_of_risk = counted.group.classes.is_some() && !row.contains_key("_fewest");
        let mildest = if is_of_risk { mildest.max(at_horizon(row, &counted.group, censor)) } else { mildest };
        let stated = row.clone();
        apply(row, censor, |field, censor| match stated[field].is_f64() {
            true if is_refused => Verdict::Withhold,
            true => of_figure(field, &stated, &counted, &flagged, censor).max(mildest),
            false => of_count(field, &counted, censor),
        });
    }
    // A line is drawn through the points that are left.
    for chart in analysis.charts.iter().filter(|chart| matches!(chart.mark, Mark::Lines { .. })) {
        let rows = chart.table.as_ref().map_or(Some(&mut analysis.rows), |key| analysis.tables.get_mut(key));
        rows.into_iter().for_each(|rows| rows.retain(|row| text(row, "reason") != Some(REASON)));
    }
}

/// The counts of censored rows that a row states.
fn censored(row: &Row) -> impl Iterator<Item = usize> {
    row.keys().filter(|field| field.ends_with("_censored")).filter_map(|field| whole(row, field))
}

fn at_horizon(row: &Row, group: &Group, censor: &Censor) -> Verdict {
    let is_part = group.key.dimensions().any(|dimension| *dimension != Dimension::Partition);
    let is_uncounted = is_part && censored(row).next().is_none();
    censor.at_horizon(if is_uncounted { censor.of_uncounted() } else { censor.of_censored(censored(row)) })
}

fn confusions<'a>(rows: impl Iterator<Item = (&'a Row, &'a Option<Counted>)>, censor: &mut Censor) -> Confusions {
    let mut rates = IndexMap::new();
    for (row, counted) in rows.filter_map(|(row, counted)| Some((row, counted.as_ref()?))) {
        let Some(class) = ["specificity", "sensitivity"].iter().position(|&rate| text(row, "metric") == Some(rate))
        else {
            continue;
        };
        // Where `estimate` is a difference or a correction, the rate that was counted stands beside it.
        let own = ["value", "apparent"].into_iter().find(|&field| row.contains_key(field)).unwrap_or("estimate");
        for (group, field) in
            [(&counted.group, own)].into_iter().chain(counted.reference.iter().zip(["reference_value"]))
        {
            let (_, both) = rates.entry((group.key.clone(), counted.series.clone())).or_insert((group, [None; 2]));
            both[class] = both[class].or(number(row, field));
        }
    }
    let matrix = |((key, series), (group, rates)): ((Key, String), _)| {
        let flagged = confusion(group, &series, rates, censor);
        ((key, series), flagged)
    };
    rates.into_iter().map(matrix).collect()
}

fn apply(row: &mut Row, censor: &mut Censor, judge: impl Fn(&str, &Censor) -> Verdict) {
    let mut is_withheld = false;
    for (field, value) in row.iter_mut().filter(|(field, value)| is_figure(field) && value.is_number()) {
        let verdict = judge(field, censor);
        if value.is_f64() {
            is_withheld |= verdict == Verdict::Withhold;
            *value = censor.figure(value.as_f64(), verdict).into();
        } else if verdict != Verdict::Show {
            censor.note(Change::Counts);
            *value = Value::Null;
        }
    }
    if is_withheld {
        row.insert("reason".to_owned(), REASON.into());
    }
}

fn of_count(field: &str, Counted { group, reference, counts, .. }: &Counted, censor: &Censor) -> Verdict {
    let cell = match field {
        // Bins of equal size tell the size of their whole.
        "n" if !group.key.is_plain() => {
            let whole = censor.find(&group.key.only(|dimension| !matches!(dimension, Dimension::Bin(_))));
            whole.filter(|&whole| censor.allows(&[whole])).and(Some(group.n))
        }
        "n" => Some(group.n),
        "events" => group.classes.map(|[events, _]| events),
        "reference_n" => reference.as_ref().map(|reference| reference.n),
        "reference_events" => reference.as_ref().and_then(|reference| Some(reference.classes?[0])),
        "needed" => return censor.rate(&group.cells()),
        _ => counts.iter().find(|(own, _)| own == field).map(|(_, cell)| *cell),
    };
    cell.map_or(Verdict::Withhold, |cell| censor.rate(&[cell]))
}

fn of_figure(field: &str, row: &Row, counted: &Counted, flagged: &Confusions, censor: &Censor) -> Verdict {
    let Counted { group, reference, series, counts, missing, told } = counted;
    let parts: Vec<Cell> = counts.iter().map(|(_, cell)| *cell).chain(told.iter().copied()).collect();
    let own = [&parts[..], &group.cells()].concat();
    let known = censor.value(group.n).saturating_sub(missing.map_or(0, |missing| censor.value(missing)));
    let rounded = |decimals| if censor.allows(missing.as_slice()) { Verdict::Show } else { Verdict::Round(decimals) };
    let plain = field.strip_prefix("weighted_").unwrap_or(field);
    let is_weighted = number(row, plain).zip(number(row, field)).is_some_and(|(plain, own)| (plain - own).abs() > 1e-9);
    match (plain, text(row, "metric")) {
        _ if !censor.allows(&parts) || censor.is_small(known) => Verdict::Withhold,
        ("prevalence" | "share" | "intercept", _) if !row.contains_key("statistic") => censor.rate(&own),
        (_, Some(metric)) => {
            let of = |group: &Group| {
                censor.metric(
                    metric,
                    group,
                    flagged.get(&(group.key.clone(), series.clone())).copied().unwrap_or_default(),
                )
            };
            let other = reference.as_ref().map_or(Verdict::Show, of);
            match field {
                "value" => of(group),
                "reference_value" => other,
                _ => of(group).max(other),
            }
        }
        ("median" | "lower_quartile" | "upper_quartile", _) => Verdict::Show,
        // A mean at full precision tells the number of known values, and a weighted share only hints at it.
        ("mean" | "sd", None) if censor.allows(&own) => rounded(2),
        ("share", _) if is_weighted && censor.allows(&own) => rounded(3),
        _ if row.contains_key("_fewest") => of_ratio(row, &own, censor),
        _ if !row.contains_key("n") && parts.is_empty() => censor.statistic(&own, 3),
        _ if of_count("n", counted, censor) == Verdict::Withhold => Verdict::Withhold,
        _ => censor.rate(&[&own[..], missing.as_slice()].concat()),
    }
}

/// An odds ratio and its standard error, at full precision, give the table of its predictor against the outcome.
fn of_ratio(row: &Row, own: &[Cell], censor: &Censor) -> Verdict {
    let column = Dimension::Column(text(row, "predictor").unwrap_or_default().to_owned());
    let is_withheld = |cell: Cell| censor.key(cell).level(&column).is_some() && !censor.allows(&[cell]);
    match censor.statistic(own, 2) {
        Verdict::Show if (0..censor.cells.len()).any(is_withheld) => Verdict::Round(2),
        verdict => verdict,
    }
}
