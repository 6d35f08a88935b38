//! What a report holds: its first page, its appendix and its checklist.

use prespec::report::{self, Manuscript, State};
use serde_json::{Value, json};

use super::fixture::{self, Report};
use crate::project::{Project, simulated};

#[track_caller]
fn assert_first_page(results: &Value, phrases: &[&str]) {
    for reading in Report::of(results).readings() {
        let first = &reading.text[..reading.text.find("\nAbstract\n").unwrap()];
        phrases.iter().for_each(|phrase| assert!(first.contains(phrase), "{} lacks {phrase}: {first}", reading.format));
    }
}

#[test]
fn the_first_page_holds_what_a_reviewer_must_not_miss() {
    let mut results = fixture::results(2);
    let always = ["They are in the published cohort.", "bout zero_weight", "bout few_test_events", "limit = 18"];
    assert_first_page(&results, &[&always[..], &[&"5".repeat(64)]].concat());

    results["study"]["only"] = json!(["m0", "groups"]);
    results["frozen"] = json!({"digest": "f".repeat(64), "deviations": ["the seed is 7, and was 1"]});
    assert_first_page(&results, &["Partial run.", "m0 and groups", "departs from the plan", "he seed is 7, and was 1"]);
    results["frozen"]["deviations"] = json!([]);
    assert_first_page(&results, &["matches the plan frozen as ffff"]);
}

#[test]
fn a_blind_or_partial_run_says_so_where_the_prose_cites_what_it_lacks() {
    for (setting, value, notice) in [("blind", json!(true), "Blind run."), ("only", json!(["m0"]), "Partial run.")] {
        let mut results = fixture::results(1);
        results["study"][setting] = value;
        ["performance", "curves", "analyses"].iter().for_each(|part| results[part] = json!({}));
        assert_first_page(&results, &[notice]);
        let prose = "interpretation: It was {{ performance.later.full.m0.auc }}, as in [](#table-groups).";
        Report::with(&results, prose, &[])
            .unwrap()
            .shows("It was [not computed in this run], as in [not in this report].");
    }
}

#[test]
fn a_withheld_count_is_called_so() {
    let mut results = fixture::results(1);
    results["flow"]["steps"][1]["removed"] = Value::Null;
    results["analyses"]["groups"]["rows"][0]["n"] = Value::Null;
    results["suppressed"] = json!(["the second step"]);
    let report = Report::of(&results);
    ["group 0\nwithheld\n", "Withheld: a small count", "The second step.", "withheld in 1 place"]
        .iter()
        .for_each(|words| report.shows(words));
    assert!(report.text("figures/participant-flow.svg").contains("Excluded: n withheld"));
}

#[test]
fn figures_of_single_participants_stay_in_the_private_folder() {
    let lines = "intervals = bootstrap(replicates = 50)\nmodel m = logistic()\nanalysis why = shap(m, background = 5, explain = 20)";
    let project = Project::simulated(400, lines);
    project.run("");
    assert!(project.read("out/private/figures/why.svg").contains("Beeswarm"));
    assert!(project.path("out/private/tables/why.values.csv").exists());
    assert!(
        !project.read("out/report.html").contains("Beeswarm") && !project.path("out/tables/why.values.csv").exists()
    );
}

#[test]
fn a_study_of_existing_models_speaks_of_no_training() {
    let study = "dataset people { read \"data.csv\" }\noutcome ill { positive = y == 1 }\nmodel r = risk(x1 / 5)";
    let project = Project::new(study).file("data.csv", simulated(300));
    project.run("");
    let text = project.read("out/report.md").to_lowercase();
    assert!(text.contains("in the evaluation set, the auc was"));
    assert!(!text.contains("training set") && !text.contains("cross-validation"), "{text}");
}

#[test]
fn a_figure_says_that_it_has_gaps_and_an_empty_one_is_left_out() {
    let mut results = fixture::results(1);
    assert!(!Report::of(&results).markdown().text.contains("not drawn"));
    results["curves"]["later"]["full"]["m0"]["calibration"][0]["observed"] = json!({});
    results["analyses"]["groups"]["rows"][0]["estimate"] = Value::Null;
    let report = Report::of(&results);
    report.shows("perfect calibration. Values that are withheld or undefined are not drawn.");
    assert!(!report.0.contains_key("figures/groups.svg"));
}

#[test]
fn the_appendix_holds_tuning_equations_hashes_and_the_study() {
    let hash = "a".repeat(64);
    let equation = ["lp = -4.5", "+ 0.3 * [sex=male]", "risk = 1 / (1 + exp(-(-0.25 + 0.9 * lp)))", "/ 50^2"];
    for reading in Report::of(&fixture::results(1)).readings() {
        let appendix = reading.between("Appendix", "TRIPOD+AI checklist");
        for words in equation.iter().chain(&["chosen: 0.8100", &hash, "model m0 = logistic()"]) {
            assert!(appendix.contains(words), "{} lacks {words}", reading.format);
        }
    }
}

#[test]
fn every_table_and_figure_is_shown_once_and_the_supplement_is_in_the_order_of_citation() {
    let report = Report::of(&fixture::results(3));
    let page = report.text("report.html");
    for name in report.0.keys().filter_map(|path| path.strip_prefix("figures/")?.strip_suffix(".svg")) {
        assert_eq!(page.matches(&format!(" id=\"figure-{name}\"")).count(), 1, "{name}");
    }
    let text = report.markdown().text;
    for kind in ["Table", "Figure"] {
        let first: Vec<usize> = (1..=5).map(|number| text.find(&format!("{kind} S{number}")).unwrap()).collect();
        assert!(first.is_sorted(), "{kind}: {first:?}");
    }
}

#[test]
fn the_checklist_has_the_statements_rows_and_follows_the_manuscript() {
    const MAIN: &str = "1 2 3a 3b 3c 4 5a 5b 6a 6b 6c 7 8a 8b 8c 9a 9b 9c 10 11 12a 12b 12c 12d 12e 12f 12g 13 14 15 16 17 \
                        18a 18b 18c 18d 18e 18f 19 20a 20b 20c 21 22 23a 23b 24 25 26 27a 27b 27c";
    let results = fixture::results(2);
    for reading in Report::of(&results).readings() {
        let [.., main, summary] = &reading.tables[..] else { panic!() };
        assert_eq!(main[1..].iter().map(|row| &*row[0]).collect::<Vec<_>>().join(" "), MAIN);
        assert_eq!((main.len(), summary.len()), (1 + 52, 1 + 13));
        let row = |number: &str| &main.iter().find(|row| row[0] == number).unwrap()[2..];
        assert_eq!(row("18a"), ["Awaiting the author funding", "Funding"]);
        assert_eq!(row("23a"), ["Filled", "Model performance"]);
        assert_eq!(row("24"), ["Not applicable", ""]);
    }

    let whole = Manuscript::skeleton().replace(": |\n", ": Written.\n");
    let items =
        report::checklist(&serde_json::from_value(results.clone()).unwrap(), &Manuscript::parse(&whole).unwrap());
    assert!(items.iter().all(|item| item.state != State::Awaiting));
    let text = Report::with(&results, &whole, &[]).unwrap().markdown().text;
    assert!(!text.contains("Awaiting the author") && !text.contains("not in this report"));
    // Registration stands in the abstract too.
    assert_eq!(text.matches("Written.").count(), whole.matches(": Written.").count() + 1);
}

#[test]
fn a_half_is_rounded_as_by_hand() {
    let shares = [(203.0, 400.0), (197.0, 400.0), (1.0, 3.0)].map(|(part, all)| report::number::percent(part / all, 1));
    assert_eq!(shares, ["50.8%", "49.3%", "33.3%"]);
    assert_eq!([1.005, -0.125, 1.004_999].map(|value| prespec::words::fixed(value, 2)), ["1.01", "-0.13", "1.00"]);
}

#[test]
fn the_text_claims_only_what_was_done() {
    let mut results = fixture::results(2);
    results["study"]["models"]["m1"]["fitted"] = json!(false);
    results["study"]["models"]["m1"]["learner"] = json!("saved");
    let text = Report::of(&results).markdown().text;
    assert!(!text.contains("Nothing was imputed"));
    assert!(text.contains("that the model has not seen is refused"));

    let mut results = fixture::results(1);
    results["study"]["blind"] = json!(true);
    ["performance", "curves", "analyses"].iter().for_each(|part| results[part] = json!({}));
    Report::of(&results).shows("This run was blind and measured no performance.");
    let items = report::checklist(&serde_json::from_value(results).unwrap(), &Manuscript::parse("").unwrap());
    assert!(items.iter().any(|item| item.number == "A8" && item.state == State::Awaiting));
}

#[test]
fn a_centre_that_is_withheld_is_not_passed_over_in_silence() {
    // The last centre has 8 non-cases: enough to be pooled, and too few to be shown.
    let row = |row: usize| {
        let (centre, place) = (row / 100, row % 100);
        let y = usize::from(place < if centre == 3 { 92 } else { 50 });
        format!("{},{},{y}\n", ["a", "b", "c", "d"][centre], (7 * place + centre) % 10 + 3 * y)
    };
    let study = "dataset d { read \"data.csv\" }\noutcome ill { positive = y == 1 }\nscenario all = [x]\n\
        model m = logistic()\nanalysis c = leave_one_out(by = hospital)";
    let data = "hospital,x,y\n".to_owned() + &(0..400).map(row).collect::<String>();
    let project = Project::new(study).file("data.csv", data);
    project.run("");
    let text = project.read("out/report.md");
    for words in ["Where it is given, the AUC was", "estimate, from all 4 groups, was", "participants by “hospital”"]
    {
        assert!(text.contains(words), "{words} is not in\n{text}");
    }
    assert!(!text.contains("Results are from the training set") && !text.contains("“cv”"), "{text}");
}
