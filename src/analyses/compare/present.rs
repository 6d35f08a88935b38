//! The table, the forest plot and the methods text.

use crate::analyses::shared::words::{self, when};
use crate::analyses::shared::{interval, interval_chart, varying};
use crate::lang::Study;
use crate::results::{self, Chart, GIVEN, Heading, Row, View};
use crate::schema::{Settings, Value};
use crate::tasks::Entry;
use crate::words::list;

pub fn present(rows: Vec<Row>, settings: &Settings, study: &Study, method: String) -> results::Analysis {
    let crosses = |row: &Row| {
        row["against_scenario"] != row["scenario"]
            && row["against_scenario"] != row["against"]
            && row["against_scenario"] != GIVEN
    };
    let against = if rows.iter().any(crosses) { "{against} ({against_scenario})" } else { "{against}" };
    let is_delong = settings.text("test") == "delong";
    let mut values = vec![
        Heading::new("AUC", "{auc:3}"),
        Heading::new("AUC of comparator", "{auc_against:3}"),
        interval("Difference (95% CI)", 4),
    ];
    values.extend(is_delong.then(|| Heading::new("z", "{z:2}")));
    values.push(Heading::new("p", "{p:p}"));
    values.extend((settings.text("adjust") == "holm").then(|| Heading::new("p, Holm adjusted", "{p_adjusted:p}")));
    let section = varying(&rows, &["partition", "scenario"]);
    let comparator = match settings.get("against") {
        Some(Value::Scenario(name)) => Some(format!("the predictor set “{}”", words::scenario(study, name))),
        Some(Value::Model(name)) => Some(format!("“{}”", words::model(study, name))),
        _ => None,
    };
    let test = when(is_delong, ", by DeLong's test");
    let (title, caption, label) = match &comparator {
        Some(other) => (
            format!("Comparison with {other}{test}"),
            format!("Differences in AUC from {other}{test}"),
            "{model}".to_owned(),
        ),
        None => (
            format!("Paired comparisons{test}"),
            format!("Paired differences in AUC{test}"),
            format!("{{model}} minus {against}"),
        ),
    };
    let mut keys = vec![Heading::new("Model", "{model}")];
    keys.extend(comparator.is_none().then(|| Heading::new("Comparator", against)));
    let view = View {
        caption: caption.clone(),
        section: section.clone(),
        keys,
        values,
        note: is_delong.then(|| "DeLong's test takes the participants as unweighted and independent.".to_owned()),
        ..View::default()
    };
    let chart = interval_chart(&caption, &label, "Difference in AUC", Some(0.0));
    let charts = vec![Chart { panel: section, ..chart }];
    results::Analysis { title, method, rows, views: vec![view], charts, ..Default::default() }
}

pub fn method(settings: &Settings, study: &Study, entries: &[Entry]) -> String {
    let name = |value: &Value| match value {
        Value::Model(name) => format!("“{}”", words::model(study, name)),
        best => words::entries(study, &Entry::of(study, best)),
    };
    let (what, is_by_scenario) = match settings.get("against") {
        Some(Value::Scenario(scenario)) => {
            (format!("each model with its own in the predictor set “{}”", words::scenario(study, scenario)), false)
        }
        Some(model) => (format!("each other model with that of {}", name(model)), true),
        None => {
            let pair = |pair: &Value| format!("{} with that of {}", name(&pair.items()[0]), name(&pair.items()[1]));
            (list(settings.list("pairs").iter().map(pair).collect(), "and"), true)
        }
    };

    let test = if settings.text("test") == "delong" {
        let caveat = ", which ignores the study's weights and any clustering";
        format!(
            "Intervals and two-sided p values came from DeLong's paired test{}.",
            when(!words::is_simple(study), caveat)
        )
    } else {
        let reference = if study.intervals.rao_wu {
            "t distribution on the design's degrees of freedom"
        } else {
            "normal distribution"
        };
        format!(
            "The standard error of each difference came from {} that both models shared, and intervals and two-sided \
             p values from the {reference}.",
            words::replicates(study)
        )
    };
    let tests = study.splits.iter().filter(|split| split.test).count();
    let families = [(tests > 1, "test set"), (is_by_scenario && study.scenarios.len() > 1, "predictor set")];
    let families: Vec<_> = families.into_iter().filter_map(|(several, family)| several.then_some(family)).collect();
    let adjustment = match settings.text("adjust") {
        "holm" if families.is_empty() => "The p values were adjusted by Holm's method.".to_owned(),
        "holm" => format!("The p values were adjusted by Holm's method within each {}.", families.join(" and ")),
        _ => "The p values were not adjusted for multiplicity.".to_owned(),
    };
    let what = format!("We compared the AUC of {what}, in the same participants.");
    words::paragraph([what.as_str(), &words::origin(study, entries), &test, &adjustment])
}
