//! Faults in declarations and their settings.

problems! {
    missing_declaration(keyword) => "the study has no `{keyword}`", "add one";
    missing_scenario(model) => "`{model}` has no predictors, because the study has no `scenario`",
        "list them like `scenario main = [age, sex]`";
    repeated_block(keyword) => "there can be only one `{keyword}`", "merge the two; an alternative belongs in a `variant`";
    name_taken(name, kind) => "this name is taken by the {kind} `{name}`", "rename or remove one of them";
    differs_by_case(name, other) => "`{name}` and `{other}` differ only by letter case, and their files would clash",
        "rename one of them";
    reserved_name(name, kind) => "the name `{name}` is reserved", "give this {kind} another name";
    device_name(name) => "Windows allows no file named `{name}`", "choose another name";
    bad_name(kind, limit) => "this {kind}'s name cannot be part of a file's name",
        "use at most {limit} letters, digits and `_`; a label in quotation marks may follow it";

    unknown_override(name, constants) => "`--set {name}` names no constant", "set {constants}";
    nothing_to_override(name) => "`--set {name}` names no constant", "declare it in the study with `let {name} = …`";
    repeated_override(name) => "`--set {name}` is given twice", "remove one of them";
    bad_override(name, text) => "`--set` gives `{name}` the value `{text}`, which does not fit it", "write it as the study would";

    unknown_setting(owner, name, settings) => "`{owner}` has no setting `{name}`", "use {settings}";
    no_settings(owner, name) => "`{owner}` has no setting `{name}`", "remove it";
    repeated_setting(name) => "`{name}` is set twice", "remove one of them";
    missing_setting(owner, name, help, wanted) => "`{owner}` needs `{name}`, {help}", "add `{name} = …` with {wanted}";
    labelled_setting(name) => "the setting `{name}` takes no label", "remove the label";
    unnamed_after_named() => "this value follows a named setting, and has no name of its own",
        "write `name = value`; several values for one setting go in `[ ]` or `tune(…)`";
    too_many_arguments(owner, names) => "`{owner}` takes no more arguments", "it is written `{owner}({names})`; a list goes in `[ ]`";
    wrong_value(name, wanted) => "`{name}` cannot take this value", "write {wanted}";
    undeclared(name, wanted, names) => "`{name}` is not {wanted}", "this study offers {names}";
    scenario_for_model(name) => "`{name}` is a scenario, and a model is wanted here",
        "write `scenario = {name}` for each of its models, or `best({name})` for the best of them";
    bad_key() => "this cannot name an entry", "write a name, or text in quotation marks";
    not_tunable() => "`tune` can only be a whole setting of a learner",
        "write one value here; to search lists, write `tune([32], [64, 32])`";
    repeated_candidate(value) => "the candidate `{value}` is listed twice", "remove one of them";

    needs_parentheses(name) => "`{name}` needs parentheses", "write `{name}()`";
    unknown_learner(name, learners) => "there is no learner `{name}`", "use {learners}";
    predictors_in_learner(learner) => "a learner takes settings, and no predictors",
        "write `{learner}()`, and list the predictors like `scenario main = [age, sex]`";
    not_a_model() => "a model is a call to a learner", "write it like `logistic()`, or `risk(…)` around a published equation";
    given_as_learner(name) => "`{name}` is a given model, which cannot be fitted", "name a model that has a learner";
    given_with_procedure(name) => "a given model learns nothing, so `{name}` would have no effect",
        "remove it; such a model takes only a fixed `threshold`";
    best_of_nothing() => "`best` chooses among fitted models, and the study has none", "write a model's name";
    unknown_analysis(name, analyses) => "there is no analysis `{name}`", "use {analyses}";
    not_an_analysis(analyses) => "an analysis is a call", "use {analyses}";

    empty_scenario() => "this scenario has no predictor", "list them like `[age, sex]`";
    not_a_scenario(name) => "`{name}` is not a scenario", "list predictors in square brackets, like `[{name}, …]`";
    not_in_scenario(term) => "`{term}` cannot be taken away, as it is not listed",
        "remove it here; with `columns(…)`, put it in `except = […]`";
    formula_term() => "`+` and `*` would make this one computed predictor",
        "separate predictors by commas, write `interaction(a, b)`, or name the result in `variables`";
    minus_term() => "`-` inside the brackets makes no range of columns, and leaves none out",
        "list each predictor, write `[…] - [a]` to leave one out, or name a difference in `variables`";
    constant_term() => "a fixed value cannot be a predictor", "remove it; every model has its own intercept";
    spread_columns() => "`columns(…)` cannot be spread out here", "list the columns by name";
    variable_as_exception(name) => "`{name}` is a variable, and `columns(…)` takes only the data's columns",
        "list the columns that `{name}` comes from";
    not_a_name() => "a column's name is wanted here", "write names, like `[age, sex]`";

    outcome_without_rule() => "the outcome does not say who has it", "add a line like `positive = died == 1`";
    incomplete_time_to_event(lacking) => "a time-to-event outcome needs `{lacking}`",
        "write it like `time = years, event = died == 1, horizon = 5`; for a binary outcome, use `positive` alone";
    mixed_outcome() => "this outcome mixes binary and time-to-event settings",
        "keep `positive` and `negative`, or `time`, `event`, `competing` and `horizon`";
    bare_share() => "a partition is a condition or a random draw", "write it like `random(0.2)` or `year >= 2015`";
    rule_without_strata() => "`single_cluster` has no effect without `strata`", "add `strata = …`, or remove it";
    rao_wu_without_design() => "`rao_wu` needs a `survey` with `strata` or `cluster`", "add those, or write `bootstrap`";
    bootstrap_with_design() => "`bootstrap` would ignore the survey's strata and clusters", "write `rao_wu`";
    suppressed_and_public() => "`suppress_below` has no effect on public data", "remove it, or remove `data = public`";
    empty_reason() => "a waiver needs a reason", "say why the finding does no harm in this study";

    empty_variant() => "this variant changes nothing", "add a block such as `cohort {{ … }}`, or remove it";
    new_in_variant(kind, name) => "the study has no {kind} `{name}` for this variant to change", "declare it outside the variant";
    unused_in_variant(name) => "`{name}` replaces nothing, and nothing uses it", "use it in this variant, or remove it";
    other_outcome(name) => "a variant changes the study's own outcome", "write `outcome {name}`";

    nothing_read(owner) => "`{owner}` reads no file", "add a line like `read \"patients.csv\"`";
    nothing_above() => "there is no table yet for this line to change", "put a `read` line above it";
    join_without_id() => "this `join` has no key", "add `id = COLUMN` to the dataset, or write `on COLUMN` after the path";
    not_a_path() => "this is not a path", "write it like \"patients.csv\"";
    bad_repetition() => "this cannot be repeated over",
        "write `year in [2019, 2020]`, or for two variables `year, letter in {{ 2019: \"A\", 2020: \"B\" }}`";
    when_reads_data(name) => "`{name}` is no constant and no variable of a `stack`",
        "this `when` chooses among files, and cannot read their columns";
    empty_summary() => "this `summarise` computes nothing", "add a line like `creatinine = last(value, by = taken)`";
    not_a_summary(reducers) => "a summary reduces many rows to one", "call {reducers}";
}

pub const USE_LIST: &str = "write a list in square brackets, like `[1, 2]`";
pub const USE_TUNE: &str = "to search several values, write `tune(a, b, …)`";

pub fn without_quotes(text: &str) -> String {
    format!("write `{text}` with no quotation marks")
}

pub fn with_quotes(text: &str) -> String {
    format!("write \"{text}\", in quotation marks")
}

pub fn as_share(share: f64) -> String {
    format!("write a share and not a percentage: `{}`", (share * 1e9).round() / 1e9)
}

/// What to write for a model as R, Stata or Python names it.
pub fn instead_of_learner(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().replace(['_', '.'], "").as_str() {
        "glm" | "logit" | "lrm" | "logisticregression" => "write `logistic()`",
        "lasso" => "write `logistic(c = tune(0.01, 0.1, 1), l1 = 1)`",
        "ridge" => "write `logistic(c = tune(0.01, 0.1, 1))`",
        "glmnet" | "elasticnet" => "write `logistic(c = tune(0.01, 0.1, 1), l1 = 0.5)`",
        "randomforest" | "ranger" | "rf" | "rforest" => "write `forest(trees = 500)`",
        "xgboost" | "gbm" | "lightgbm" => "write `boosting()`",
        "catboost" => "write `symmetric_boosting()`",
        "coxph" | "stcox" | "cph" => "write `cox()`",
        "nnet" | "neuralnet" => "write `mlp()`",
        "rpart" => "write `tree()`",
        _ => return None,
    })
}

/// What to write for an analysis as R, Stata or a paper names it.
pub fn instead_of_analysis(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().replace(['_', '.'], "").as_str() {
        "roc" | "roccurve" | "lroc" | "auc" | "cindex" | "cstatistic" | "brier" | "performance" | "table1"
        | "tableone" | "flowchart" => "remove this line, since every report has that",
        "confusion" | "confusionmatrix" | "sensitivity" | "specificity" => {
            "remove this line, and set a threshold, as in `procedure { threshold = 0.2 }`"
        }
        "dca" | "netbenefit" => "write `decision_curve()`",
        "hosmerlemeshow" | "hoslemtest" | "valprob" => "write `calibration()`",
        "delong" | "roctest" | "roccomp" => "write `compare(against = MODEL, test = delong)`",
        "bootstrap" | "validate" => "write `optimism()`",
        "hazardratios" => "write `odds_ratios(SCENARIO)`, which gives hazard ratios for a time to event",
        "importance" | "varimp" => "write `shap()`",
        "pmsampsize" | "power" => "write `sample_size()`",
        _ => return None,
    })
}
