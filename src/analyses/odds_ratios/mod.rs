//! Each predictor's crude and adjusted association with the outcome.

mod regress;

use indexmap::IndexMap;

use super::shared::words::{self, when};
use super::shared::{Fields, interval};
use super::{Analysis, Collect, Request};
use crate::data::{Cohort, Column};
use crate::engine::{self, Note};
use crate::kernels::{Seed, every_row};
use crate::lang::{Diagnostic, Study};
use crate::learn::{Factor, Scale, Term};
use crate::results::{self, Axis, Chart, Heading, Mark, Row, View};
use crate::schema::{Declaration, Fallback, Kind, Setting};
use crate::stats::Resampling;
use crate::tasks::{self, Observed, Planner, Setup};
use crate::words::rounded;
use regress::{Contrast, Regress};

pub const ANALYSIS: Analysis = Analysis {
    declaration: Declaration {
        name: "odds_ratios",
        summary: "crude and adjusted odds ratios, or hazard ratios for a time to event",
        settings: &[
            Setting::new("scenario", Kind::Scenario, Fallback::Required, "the predictors"),
            Setting::optional("on", Kind::Condition, "the rows to use, or else the whole cohort"),
        ],
    },
    tasks: &[engine::Kind::of::<Regress>()],
    blind: false,
    check: |_, _| Ok(()),
    plan,
};

fn plan<'a>(request: Request<'a>, planner: &mut Planner<'a>) -> Result<Collect<'a>, Diagnostic> {
    let (study, cohort) = (planner.base.study, planner.base.cohort);
    let setup = Setup::new(planner.base, request.settings.text("scenario"), &[]);
    let rows = complete_rows(cohort, &setup, request.settings.optional_text("on"))?;
    let (frame, subjects) = (tasks::frame(cohort, &setup.predictors, &rows), tasks::subjects(cohort, &rows));
    let scales: Vec<Scale> = frame.features.iter().map(|feature| feature.scale.clone()).collect();
    let (size, events) = (rows.len(), subjects.outcome.events());

    let has_design = study.has_design();
    let resampling = Resampling {
        rao_wu: has_design,
        replicates: 0,
        seed: Seed(0),
        ..tasks::design_resampling(study, cohort, &rows)?
    };
    let observed = Observed { outcome: subjects.outcome, weight: subjects.weight, resampling };
    let task = Regress {
        frame: planner.graph.constant(format!("the predictors of {}", request.name), frame),
        observed: planner.graph.constant(format!("the outcomes and design of {}", request.name), observed),
        terms: setup.terms.clone(),
        is_design_based: has_design || cohort.person.is_some(),
    };
    let columns = scales.iter().map(|scale| scale.levels().unwrap_or(1)).sum::<usize>() as f64;
    let note = Note::new(format!("the regressions of {}", request.name));
    let contrasts = planner
        .graph
        .add(task, note.cost(size as f64 * columns * (100.0 + columns) * 2e-9, (size as f64 * columns) as u64 * 32));
    let method = method(request, &setup);
    Ok(Box::new(move |run| {
        let mut rows = Vec::new();
        for contrast in run.get(contrasts)?.iter() {
            let row = named(contrast, &setup, &scales, request.labels).with("n", size).with("events", events);
            let row = row.with("_fewest", contrast.fewest);
            for (adjustment, ratio) in ["crude", "adjusted"].into_iter().zip(&contrast.ratios) {
                let row = row.clone().with("adjustment", adjustment).estimate(ratio.logarithm.clone().map(libm::exp));
                rows.push(row.with("log_se", ratio.logarithm.se).with("p", ratio.p).with("separated", ratio.separated));
            }
        }
        Ok(present(rows, study, method.clone()))
    }))
}

fn complete_rows(cohort: &Cohort, setup: &Setup, on: Option<&str>) -> Result<Vec<u32>, Diagnostic> {
    let mut rows = every_row(cohort.rows());
    if let Some(on) = on {
        let condition = &*cohort.columns[on];
        rows.retain(|&row| matches!(condition, Column::Logical(values) if values[row as usize] == Some(true)));
        if rows.is_empty() {
            return Err(Diagnostic::error(None, format!("`{on}` is true in no row of the cohort"))
                .hint("widen `on`, or remove it"));
        }
    }
    for column in setup.predictors.iter().map(|name| &cohort.columns[name]) {
        rows.retain(|&row| !column.is_missing(row as usize));
    }
    if rows.is_empty() {
        let message = format!("no row has every predictor of `{}`", setup.label);
        return Err(
            Diagnostic::error(None, message).hint("use a scenario without the predictors that are most often missing")
        );
    }
    Ok(rows)
}

/// `term` is keyed as a model's coefficients are, and `label` says in words what is compared.
fn named(contrast: &Contrast, setup: &Setup, scales: &[Scale], labels: &IndexMap<String, String>) -> Row {
    let name = |factor: &Factor| &setup.predictors[factor.feature()];
    let levels = |factor: &Factor| match (factor, &scales[factor.feature()]) {
        (Factor::Level { level, .. }, Scale::Category(levels)) => Some((levels[*level].as_str(), levels[0].as_str())),
        _ => None,
    };
    let term = |factor: &Factor| factor.key(&setup.predictors, scales);
    let label = |factor: &Factor| {
        let label = &labels[name(factor)];
        match (levels(factor), contrast.between) {
            (Some((level, reference)), _) => format!("{label}: {level} against {reference}"),
            (_, Some([low, high])) => format!("{label}: {} against {}", rounded(high, 4), rounded(low, 4)),
            _ => label.clone(),
        }
    };
    let joined =
        |part: &dyn Fn(&Factor) -> String, glue: &str| contrast.factors.iter().map(part).collect::<Vec<_>>().join(glue);
    let (level, reference) = levels(&contrast.factors[0]).filter(|_| contrast.factors.len() == 1).unzip();
    let row = Row::new()
        .with("scenario", setup.label.as_str())
        .with("predictor", joined(&|factor| name(factor).clone(), ":"));
    row.with("term", joined(&term, ":"))
        .with("label", joined(&label, " × "))
        .with("level", level)
        .with("reference", reference)
}

fn method(Request { settings, labels, .. }: Request, setup: &Setup) -> String {
    let study = setup.population.study;
    let ratios = if study.has_time() {
        "cause-specific hazard ratios by Cox regression, with follow-up cut at the horizon,"
    } else {
        "odds ratios by logistic regression"
    };
    let rows = settings
        .optional_text("on")
        .map_or("all participants".to_owned(), |on| format!("the participants who met “{}”", labels[on]));
    let variance = match (study.has_design(), study.has_persons()) {
        (true, _) => "Estimates followed the survey design, with Wald intervals from linearised variances.",
        (false, true) => {
            "Wald intervals came from a sandwich variance that allowed for a person's records belonging together."
        }
        (false, false) => "Intervals and p values came from Wald tests.",
    };
    let has = |kind: fn(&Term) -> bool| setup.terms.iter().any(kind);
    words::paragraph([
        format!(
            "We estimated {ratios} for the predictors in “{}”, each alone (crude) and all together (adjusted). \
             Both used {rows} with no predictor missing.",
            words::scenario(study, &setup.label)
        )
        .as_str(),
        "The ratio is for an increase of one unit in a continuous predictor, and against the first level of a categorical one.",
        when(
            has(|term| matches!(term, Term::Spline { .. })),
            "A spline's ratio is for its upper quartile against its lower.",
        ),
        when(
            has(|term| matches!(term, Term::Interaction(..))),
            "The adjusted ratio of a predictor in an interaction holds where the other is zero or at its first level.",
        ),
        variance,
        "These ratios describe associations, and no prediction rests on them.",
    ])
}

fn present(rows: Vec<Row>, study: &Study, method: String) -> results::Analysis {
    let ratio = if study.has_time() { "Hazard ratio" } else { "Odds ratio" };
    let caption = format!("Crude and adjusted {}s, with 95% confidence intervals", ratio.to_lowercase());
    let view = View {
        caption: caption.clone(),
        section: Some("{n:count} participants with complete data, {events:count} events".to_owned()),
        keys: vec![Heading::new("Predictor", "{label}")],
        across: Some("{adjustment}".to_owned()),
        values: vec![interval(&format!("{ratio} (95% CI)"), 2), Heading::new("p", "{p:p}")],
        ..View::default()
    };
    let mark = Mark::Intervals {
        label: "{label}".to_owned(),
        x: Axis::new("estimate", ratio),
        reference: Some(1.0),
        logarithmic: true,
    };
    let chart = Chart { caption, table: None, panel: Some("{adjustment}".to_owned()), mark };
    results::Analysis {
        title: format!("{ratio}s"),
        method,
        rows,
        views: vec![view],
        charts: vec![chart],
        ..Default::default()
    }
}
