//! What a model loses without some of its predictors.

use indexmap::IndexMap;

use super::shared::{
    Assessed, Difference, Fields, MODELS, SCENARIO, apart, fitted_entries, interval, interval_chart, words,
};
use super::{Analysis, Collect, Request};
use crate::lang::{Diagnostic, Study, Term};
use crate::results::{self, Chart, Heading, Row, View};
use crate::schema::{Declaration, Fallback, Kind, Setting, Settings, Value};
use crate::tasks::{Entry, Planner};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "ablation",
        summary: "the change in AUC when groups of predictors are left out",
        settings: &[
            MODELS,
            Setting::new(
                "drop",
                Kind::Map(&Kind::List(&Kind::Column)),
                Fallback::Required,
                "named groups of predictors, each left out in turn",
            ),
            SCENARIO,
        ],
    },
    tasks: &[],
    blind: false,
    check: |settings, study| dropped(settings, study, &fitted_entries(settings, study)?).map(drop),
    plan,
};

/// Each group's predictors.
fn dropped<'a>(
    settings: &'a Settings,
    study: &Study,
    entries: &[Entry],
) -> Result<IndexMap<&'a str, Vec<String>>, Diagnostic> {
    let names = |list: &Value| list.items().iter().map(ToString::to_string).collect();
    let groups: IndexMap<&str, Vec<String>> = match settings.get("drop") {
        Some(Value::Map(groups)) => groups.iter().map(|(group, list)| (group.as_str(), names(list))).collect(),
        _ => IndexMap::new(),
    };
    if groups.is_empty() || groups.values().any(Vec::is_empty) {
        return Err(
            Diagnostic::error(None, "`drop` has nothing to leave out").hint("write `drop = { body: [bmi, waist] }`")
        );
    }
    for Entry { scenario, .. } in entries {
        let own = &study.scenarios[scenario];
        // Only the data say what `columns(except = …)` holds, and planning asks again.
        if own.terms.iter().any(|term| matches!(term, Term::AllExcept(_))) {
            continue;
        }
        let predictors = own.predictors();
        for (group, names) in &groups {
            if let Some(stray) = names.iter().find(|name| !predictors.contains(&name.as_str())) {
                let problem =
                    Diagnostic::error(None, format!("`{stray}` is no predictor of the scenario `{scenario}`"));
                return Err(problem
                    .hint("remove it, or name a scenario that has it with `scenario = …`")
                    .suggest(stray, predictors));
            } else if predictors.iter().all(|predictor| names.iter().any(|name| name == predictor)) {
                let message = format!("without `{group}`, the scenario `{scenario}` has no predictor left");
                return Err(Diagnostic::error(None, message).hint("keep at least one"));
            }
        }
    }
    Ok(groups)
}

fn plan<'a>(
    Request { settings, labels, .. }: Request<'a>,
    planner: &mut Planner<'a>,
) -> Result<Collect<'a>, Diagnostic> {
    let study = planner.base.study;
    let entries = fitted_entries(settings, study)?;
    let groups = dropped(settings, study, &entries)?;
    planner.allow(&entries, groups.len())?;
    let mut planned = Vec::new();
    for assessed in Assessed::all(planner, &entries) {
        let mut reduced = Vec::new();
        for without in groups.values() {
            let predictions = planner.predictions_without(&assessed.entry, assessed.reported, without);
            let label = format!("{} without {}", assessed.entry, without.join(", "));
            reduced.push(planner.evaluation(&label, predictions, assessed.reported)?);
        }
        planned.push((assessed.evaluation(planner)?, reduced, assessed));
    }
    let members = |(group, names): (&&str, &Vec<String>)| {
        format!("{group} ({})", words::quoted(names.iter().map(|name| &labels[name])))
    };
    let method = words::paragraph([
        format!(
            "We refitted {} without each of these groups of predictors in turn: {}.",
            words::entries(study, &entries),
            groups.iter().map(members).collect::<Vec<_>>().join("; ")
        )
        .as_str(),
        "The tuned settings were kept, and the rest of the procedure was run again.",
        &words::origin(study, &entries),
        &format!(
            "Each difference is the reduced model's AUC less the full model's, with an interval from {} that both shared. \
             The p values were not adjusted for multiplicity.",
            words::replicates(study)
        ),
    ]);
    Ok(Box::new(move |run| {
        let mut rows = Vec::new();
        for (full, reduced, assessed) in &planned {
            for ((group, names), reduced) in groups.iter().zip(reduced) {
                let row = assessed.row(run)?.with("dropped", *group).with("predictors", names.join(", "));
                rows.push(Difference::paired(&*run.get(*reduced)?, &*run.get(*full)?).add_to(row));
            }
        }
        Ok(present(rows, method.clone()))
    }))
}

fn present(rows: Vec<Row>, method: String) -> results::Analysis {
    let caption = "Change in AUC when a group of predictors is left out";
    let view = View {
        caption: caption.to_owned(),
        section: apart(&rows),
        keys: vec![Heading::new("Group left out", "{dropped}")],
        values: vec![
            Heading::new("AUC without", "{auc:3}"),
            Heading::new("AUC with", "{auc_against:3}"),
            interval("Difference (95% CI)", 4),
            Heading::new("p", "{p:p}"),
        ],
        ..View::default()
    };
    let chart =
        Chart { panel: apart(&rows), ..interval_chart(caption, "{dropped}", "Change in AUC when left out", Some(0.0)) };
    results::Analysis {
        title: "Contribution of groups of predictors".to_owned(),
        method,
        rows,
        views: vec![view],
        charts: vec![chart],
        ..Default::default()
    }
}
