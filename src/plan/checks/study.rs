//! What is wrong with a study's text, given what the learners, the procedure and the analyses can do.

use crate::analyses;
use crate::lang::{Diagnostic, Model, Study};
use crate::learn::learners;
use crate::plan::asked_best;
use crate::schema::Call;

pub fn of_study(study: &Study) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for own in study.with_variants() {
        for problem in own.learners().filter_map(|(name, model, call)| of_model(own, name, model, call)) {
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
    }
    // Its results would equal the study's, and so seem to confirm them.
    for (name, variant) in &study.variants {
        let is_retuned = |(model, own, _): (&String, &Model, &Call)| {
            variant
                .study
                .models
                .get(model)
                .is_some_and(|new| new.procedure.get("tuning") != own.procedure.get("tuning"))
        };
        if study.learners().any(is_retuned) {
            let message = format!("`{name}` changes `tuning`, but a variant keeps the settings that the study tuned");
            let hint = "give a second model its own: `model other = … { tuning = cv(…) }`";
            problems.push(Diagnostic::error(variant.span, message).hint(hint));
        }
    }
    for analysis in study.analyses.values() {
        let mut outcome = (analyses::find(&analysis.call.name).check)(&analysis.call.settings, study);
        if !asked_best(analysis).is_empty() && !share_tuning(study) {
            let problem =
                Diagnostic::error(None, "`best` needs models that are scored on the same folds by the same metric");
            outcome = Err(problem.hint("set `tuning` once, in `procedure`, and in no model"));
        } else if !asked_best(analysis).is_empty() && study.learners().next().is_none() {
            outcome = Err(Diagnostic::error(None, "`best` chooses among fitted models, and the study has none")
                .hint("name the model"));
        }
        problems
            .extend(outcome.err().map(|problem| Diagnostic { span: problem.span.or(Some(analysis.span)), ..problem }));
    }
    problems
}

fn share(study: &Study, setting: &str) -> bool {
    let mut values = study.learners().map(|(_, model, _)| model.procedure.get(setting));
    values.next().is_none_or(|first| values.all(|value| value == first))
}

pub fn share_tuning(study: &Study) -> bool {
    share(study, "tuning")
}

fn of_model(study: &Study, name: &str, model: &Model, call: &Call) -> Option<Diagnostic> {
    let problem = |message: String, hint: &str| Some(Diagnostic::error(model.span, message).hint(hint));
    let (traits, learner) = (learners::traits(call), &call.name);
    let has_time = study.has_time();
    let metric = model.procedure.call("tuning").settings.text("metric");
    if has_time && !traits.time_to_event {
        return problem(
            format!("`{learner}` would ignore the follow-up time of a time-to-event outcome"),
            "use `cox()`",
        );
    }
    if !has_time && traits.time_to_event {
        return problem(
            format!("`{learner}` needs a time-to-event outcome"),
            "use `logistic()`, or give the outcome a `time`, an `event` and a `horizon`",
        );
    }
    if has_time && model.procedure.call("calibrate").name != "none" {
        return problem(
            format!("a sigmoid cannot calibrate `{name}`, as it would ignore censoring"),
            "remove `calibrate`",
        );
    }
    if !has_time && matches!(metric, "c_index" | "uno_c") {
        return problem(format!("`{metric}` needs a time-to-event outcome"), "tune with `metric = auc`");
    }
    if metric == "brier" && !traits.probabilities {
        return problem(
            format!("`{name}` gives no probabilities while it is tuned, so it has no Brier score"),
            "tune with `metric = auc`",
        );
    }
    if model.procedure.get("outer_folds").is_some() && study.is_tested() {
        return problem(
            "`outer_folds` has no effect in a study with a test partition".to_owned(),
            "remove it, or add `analysis folds = cross_validation(folds = 10)`",
        );
    }
    if model.procedure.get("outer_folds").is_some() && !share(study, "outer_folds") {
        return problem(
            "all models are validated on the same folds".to_owned(),
            "set `outer_folds` once, in `procedure`",
        );
    }
    None
}
