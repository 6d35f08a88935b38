//! What the declarations of a study come to.

use prespec::lang::{self, JoinKind, Literal, ModelKind, Node, OutcomeRule, SplitRule, Study};

use super::registry::registry;
use super::{FULL, SMALLEST, compile, meaning, messages, with};

fn terms(study: &Study, scenario: &str) -> Vec<String> {
    study.scenarios[scenario].terms.iter().map(ToString::to_string).collect()
}

fn learner(study: &Study, model: &str) -> String {
    let ModelKind::Learner(call) = &study.models[model].kind else { panic!("{model} is given") };
    call.to_string()
}

#[test]
#[ignore = "needs ../shared"]
fn the_design_studies_compile_and_are_formatted() {
    for name in ["breast_cancer", "diabetes_screening", "diabetes_temporal", "heart_attack"] {
        let text = std::fs::read_to_string(format!("../shared/design/{name}.study")).unwrap();
        compile(&text);
        assert_eq!(lang::format(&text).unwrap(), text);
    }
}

#[test]
fn the_smallest_study_has_the_defaults() {
    let study = with("");
    assert_eq!((study.seed, study.public, study.suppress_below), (1, false, 10));
    assert_eq!((study.intervals.rao_wu, study.intervals.replicates), (false, 1000));
    assert_eq!(learner(&study, "plain"), "logistic(l1 = 0)");
    let procedure = "impute = median_mode(), tuning = cv(folds = 5, metric = auc), calibrate = none()";
    assert_eq!(study.models["plain"].procedure.to_string(), procedure);
}

#[test]
fn intervals_follow_the_design() {
    assert!(!with("survey { weight = w }").intervals.rao_wu);
    assert!(with("survey { cluster = psu }").intervals.rao_wu);
    let study = with("survey { strata = s }\nvariant flat { survey { strata = none } }");
    assert!(study.intervals.rao_wu && !study.variants["flat"].study.intervals.rao_wu);
}

#[test]
fn stacks_unroll_and_later_lines_reach_every_part() {
    let study = compile(FULL);
    let parts = &study.datasets[0].parts;
    let paths: Vec<_> = parts.iter().map(|part| part.read.location.strip_prefix(r"C:\data\new\").unwrap()).collect();
    assert_eq!(paths, ["north_A.csv", "north_B.csv", "south_A.csv", "south_B.csv"]);
    let constants = [("site".into(), Literal::Text("south".into())), ("year".into(), Literal::Number(2020.0))];
    assert_eq!(parts[3].constants, constants);
    let joined: Vec<_> = parts[1].joins.iter().map(|join| join.source.location.as_str()).collect();
    assert_eq!(joined, ["drugs_2020.csv", "scores_2020.csv", "wards.xlsx", "labs.csv"]);
    assert!(matches!(&parts[1].joins[2].kind, JoinKind::ManyToOne { on } if on.value == "ward"));
    assert_eq!(parts[1].joins[2].source.options.to_string(), "sheet = 2");
    assert_eq!(parts.iter().map(|part| part.renames.len()).collect::<Vec<_>>(), [1, 0, 1, 0]);
    assert_eq!(parts.iter().map(|part| part.absent.len()).collect::<Vec<_>>(), [0, 0, 1, 0]);
    assert_eq!(study.datasets[0].missing[0].codes, [Literal::Number(-9.0), Literal::Number(99.0)]);
}

#[test]
fn a_join_reaches_the_run_of_reads_above_it() {
    let study = with(r#"dataset e { id = n, read "a", read "b", join "x", read "c", join "y" }"#);
    let joined = study.datasets[1].parts.iter().flat_map(|part| &part.joins);
    assert_eq!(joined.map(|join| join.source.location.as_str()).collect::<Vec<_>>(), ["x", "x", "y"]);
}

#[test]
fn variables_follow_those_they_use_and_their_own_name_is_the_column() {
    let study = compile(FULL);
    assert_eq!(study.variables.keys().collect::<Vec<_>>(), ["pressure", "capped", "kidney", "sex", "band", "stay"]);
    assert!(matches!(&study.variables["sex"].expression.children()[0].node, Node::Column(name) if name == "sex"));
    assert!(matches!(&study.columns["sex"].node, Node::Variable(_)));
}

#[test]
fn labels_and_strings_are_filled_in() {
    let study = compile(FULL);
    assert_eq!(study.title.as_deref(), Some("Readmission of adults aged 18 or more"));
    assert_eq!(study.cohort[0].label.as_deref(), Some("aged 18 or more"));
    assert_eq!(study.waivers[0].reason, r#"They say "keep them"."#);
    assert_eq!(with(r#"study "{{a}} { b } {1}""#).title.as_deref(), Some("{a} { b } {1}"));
}

#[test]
fn scenarios_add_subtract_and_spread() {
    let study = compile(FULL);
    assert_eq!(terms(&study, "full"), ["sex", "spline(age, knots = 5)", "kidney", "interaction(sex, kidney)"]);
    assert_eq!(study.scenarios["full"].predictors(), ["sex", "age", "kidney"]);
    assert_eq!(study.cohort[2].condition.to_string(), "complete([age, sex, pressure])");
}

#[test]
fn a_spline_spreads_to_its_predictor_wherever_its_knots_stand() {
    let study = with("scenario bent = [spline(knots = 4, predictor = age)]\nvariables { whole = complete(bent) }");
    assert_eq!(study.variables["whole"].expression.to_string(), "complete([age])");
}

#[test]
fn a_parameter_is_a_key_of_levels_before_a_constant_of_its_name() {
    let lines = "let yes = 1\nlet answer(x, yes) = levels(x, { yes: \"yes\" })\nvariables { said = answer(code, 2) }";
    let study = with(lines);
    let levels = study.variables["said"].expression.children()[0].to_string();
    assert!(levels.contains("2: \"yes\""), "{levels}");
}

#[test]
fn a_scenario_named_after_its_column_does_not_hide_it() {
    let study = with("scenario bmi = [bmi, age]\nscenario other = [bmi]\nscenario more = bmi + [sex]");
    assert_eq!(terms(&study, "other"), ["bmi"]);
    assert_eq!(terms(&study, "more"), ["bmi", "age", "sex"]);
}

#[test]
fn models_resolve_members_and_override_the_procedure() {
    let study = compile(FULL);
    let forest = "forest(trees = 500, depth = tune(4, none), min_leaf = 1, features = tune(sqrt, 0.5, 3))";
    assert_eq!(learner(&study, "easy"), format!("easy_ensemble(model = {forest}, members = 5)"));
    assert_eq!(study.models["plain"].procedure.call("calibrate").name, "sigmoid");
    assert_eq!(study.models["trees"].procedure.call("calibrate").name, "none");
    assert_eq!(study.models["trees"].procedure.get("threshold"), None);
    assert_eq!(study.models["published"].procedure.to_string(), "threshold = 0.2");
    assert!(matches!(&study.models["published"].kind, ModelKind::Risk(key) if key == "expit(-3 + 0.02 * age)"));
    let learned = with("procedure { threshold = youden }\nmodel old = score(points)");
    assert_eq!(learned.models["old"].procedure.to_string(), "");
}

#[test]
fn settings_may_be_computed_and_come_in_declared_order() {
    let study = with("let grid = tune(2^-1, 1 / 4)\nmodel a = svm(gamma = 0.10, c = grid)\nmodel b = mlp(8)");
    assert_eq!(learner(&study, "a"), "svm(c = tune(0.5, 0.25), gamma = 0.1)");
    assert_eq!(learner(&study, "b"), "mlp(layers = [8])");
}

#[test]
fn analyses_and_splits_ask_for_columns() {
    let study = compile(FULL);
    let call = |name: &str| study.analyses[name].call.to_string();
    assert_eq!(call("groups"), "subgroups(model = best(full), by = [sex, age >= 80])");
    assert_eq!(
        call("lost"),
        "ablation(model = plain, drop = { Kidney function: [kidney], bedside: [age, sex, pressure] })"
    );
    assert_eq!(call("robust"), "refit(model = plain, under = [older])");
    assert_eq!(study.conditions, ["year < 2020"]);
    assert!(matches!(&study.splits[1].rule, SplitRule::Random { by_outcome: true, by, .. } if by == &["site"]));
    assert!(["site", "age >= 80", "year < 2020"].iter().all(|key| study.columns.contains_key(*key)));
}

#[test]
fn a_variant_merges_with_the_base() {
    let base = compile(FULL);
    let older = &base.variants["older"].study;
    assert_eq!(older.cohort.len(), base.cohort.len() + 1);
    assert_eq!(older.variables["capped"].expression.to_string(), "min(creatinine, 5) * 2");
    let OutcomeRule::Binary { positive, negative: Some(negative) } = &older.outcome.rule else { panic!() };
    assert_eq!([positive, negative].map(ToString::to_string), ["status == 1 or died == 1", "status == 0"]);
    assert_eq!(older.outcome.label.as_deref(), Some("Readmission"));
    assert!(terms(older, "full").contains(&"band".to_owned()));
    assert_eq!(older.models["plain"].procedure.optional_number("threshold"), Some(0.3));
    assert!(older.analyses.is_empty() && older.variants.is_empty() && older.seed == 7);
    let columns = base.named_columns();
    assert!(
        columns.iter().any(|column| column.value == "died") && !columns.iter().any(|column| column.value == "kidney")
    );
}

fn overridden(name: &str, value: &str) -> Result<Study, Vec<lang::Diagnostic>> {
    lang::compile(FULL, &registry(), &[(name.to_owned(), value.to_owned())])
}

#[test]
fn overrides_replace_constants() {
    let study = overridden("adult", "21.0").unwrap();
    assert_eq!(study.cohort[0].label.as_deref(), Some("aged 21 or more"));
    assert_eq!(study.overrides["adult"], "21");
    for path in ["data/2020", "2020", "../my data", "true"] {
        let study = overridden("folder", path).unwrap();
        assert_eq!(study.datasets[0].parts[0].read.location, format!(r"{path}\north_A.csv"));
        assert_eq!(study.overrides["folder"], format!("\"{path}\""));
    }
    assert_eq!(overridden("extras", r#"["drugs"]"#).unwrap().datasets[0].parts[0].joins.len(), 3);
}

#[test]
fn bad_overrides_are_errors() {
    let errors = overridden("adlut", "21").unwrap_err();
    assert_eq!(errors[0].hint.as_deref(), Some("did you mean `adult`?"));
    assert_eq!(messages(&overridden("raised", "1").unwrap_err()), ["`--set raised` names no constant"]);
    for value in ["twenty", "2 1", ""] {
        assert!(overridden("adult", value).unwrap_err()[0].message.contains("does not fit"));
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let expected = meaning(&compile(FULL));
    let indented =
        |space: &str| FULL.replace("\n  ", &format!("\n{space}")).replace(" = ", &format!("{space}={space}"));
    let saved =
        [format!("\u{FEFF}{FULL}"), FULL.replace('\n', "\r\n"), FULL.replace('\n', "\r"), FULL.trim_end().into()];
    for text in saved.into_iter().chain(["\t", "\u{A0}", "\u{202F}"].map(indented)) {
        assert_eq!(meaning(&compile(&text)), expected);
        assert_eq!(lang::format(&text).unwrap(), FULL);
    }
}

#[test]
fn keywords_may_name_columns_and_declarations_come_in_any_order() {
    let study = with("variables {\nmodel \"Car\" = case == 1\ntest = Sepal.Length + größe + `if`\n}");
    assert_eq!(study.variables["test"].expression.to_string(), "Sepal.Length + größe + `if`");
    let reversed: Vec<_> = SMALLEST.lines().rev().collect();
    assert_eq!(meaning(&compile(&reversed.join("\n"))), meaning(&with("")));
}

#[test]
fn datasets_that_a_test_line_names_come_last() {
    for (condition, expected) in [
        (r#"dataset == "a""#, "b d a"),
        (r#"dataset != "d""#, "d a b"),
        (r#"not dataset == "d""#, "d a b"),
        (r#"not (dataset != "a")"#, "b d a"),
        (r#"dataset not in ["b", "d"]"#, "b d a"),
        (r#"not (dataset in ["b", "d"] or age < 18)"#, "b d a"),
        (r#"not not dataset in ["b"] and age > 18"#, "a d b"),
        ("not home", "d a b"),
        ("home == false", "d a b"),
        ("age > 18", "a b d"),
    ] {
        let study = with(&format!(
            "dataset b {{ read \"b\" }}\ndataset a {{ read \"a\" }}\nvariables {{ home = dataset == \"d\" }}
            split {{ test held = {condition} }}"
        ));
        let names: Vec<_> = study.datasets.iter().map(|dataset| dataset.name.as_str()).collect();
        assert_eq!(names.join(" "), expected, "{condition}");
    }
}

#[test]
fn a_constant_means_what_it_would_in_a_row() {
    for (value, expected) in [
        ("abs(-2) + log10(1000) + expit(0)", "5.5"),
        ("sum(1, 2) * mean(1, 2) + count(1 < 2, 2 < 1)", "5.5"),
        ("min(3, 2) - max(-3, -2) + round(-2.5)", "1"),
        (r#"days("2016-02-28", "2016-03-01") + year("2016-02-28")"#, "2018"),
        (r#"max(date("2015-01-31"), date("1969-12-31"))"#, "2015-01-31"),
        (r#"date("2015-01-31") in ["2015-01-31"]"#, "true"),
        (r#""a" != "b" and not "a" == "b""#, "true"),
        ("unknown or true", "true"),
        ("1 / 0 > 1 and false", "false"),
        ("6.0999999 >= 6.1", "true"),
    ] {
        assert_eq!(with(&format!("let x = {value}\nstudy \"{{x}}\"")).title.unwrap(), expected, "{value}");
    }
}

#[test]
fn names_of_files_differ_in_more_than_the_form_of_a_letter() {
    let errors = super::try_compile(&format!("{}model σ = logistic()\nmodel ς = logistic()", super::SMALLEST));
    assert!(errors.unwrap_err()[0].message.contains("differ only by letter case"));
}
