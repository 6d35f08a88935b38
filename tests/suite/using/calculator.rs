//! `prespec calculator`.

use serde_json::{Value, json};

use super::*;
use crate::browser::Page;

const HOLD_ROWS: [&str; 3] = ["svm", "knn", "easy_svm"];

/// Answers as a person does, by the words on the page. An empty answer is "Not known".
const ANSWER: &str = r#"answers => {
  document.getElementById("clear").click();
  for (const field of document.querySelectorAll(".field")) {
    const [answer, box] = [answers[field.dataset.name], field.querySelector("[type=text], select")];
    const choice = [...field.querySelectorAll(".choice")].find(choice => choice.textContent === (answer || "Not known"));
    if (choice) { choice.click(); continue; }
    box.value = box.options ? [...box.options].find(option => option.text === answer).value : answer;
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }
  return document.getElementById("probability").value;
}"#;

fn write_page(project: &Project, model: &str) -> PathBuf {
    project.write("page.html", project.succeed(&format!("calculator {model}")).stdout);
    project.path("page.html")
}

fn answer(page: &mut Page, answers: Value) -> Option<f64> {
    page.evaluate(&format!("({ANSWER})({answers})")).as_str().unwrap().parse().ok()
}

fn words(page: &mut Page, selector: &str) -> String {
    page.evaluate(&format!("document.querySelector({selector:?}).textContent")).as_str().unwrap().to_owned()
}

#[test]
fn a_model_that_holds_rows_is_refused() {
    for name in HOLD_ROWS {
        assert!(with_model(name, "").refuse("calculator m.model", "participants' rows").stdout.is_empty());
    }
}

#[test]
fn an_uncalibrated_ensemble_gives_a_score_and_no_risk() {
    let project = with_model("easy_ensemble", "");
    assert!(project.succeed("calculator m.model").stdout.contains("Estimated score"));
    assert!(project.succeed("predict m.model rows.csv").stderr.contains("no risks"));
    assert!(with_model("forest", "").succeed("calculator m.model").stdout.contains("Estimated risk"));
}

#[test]
#[ignore = "needs chromium"]
fn it_gives_the_runs_probabilities() {
    let people = records(&text("rows.csv"));
    let answers: Vec<BTreeMap<_, _>> = people[200..].iter().map(|row| finished(row).into()).collect();
    let blank = Project::new("").file("blank.html", "<link rel=icon href=data:,>");
    let mut page = Page::open(&blank.path("blank.html"), 1100);
    for study in STUDIES {
        let (project, expected) = fitted(study);
        for (name, expected) in expected.iter().filter(|(name, _)| !HOLD_ROWS.contains(&name.as_str())) {
            let file = write_page(&project, &format!("out/models/all.{name}.model"));
            page.call("Page.navigate", json!({"url": format!("file://{}?{name}", file.display())}));
            page.evaluate("new Promise(done => document.readyState == 'complete' ? done() : onload = () => done())");
            let found = page.evaluate(&format!("{}.map({ANSWER})", json!(answers)));
            let found = found.as_array().unwrap().iter().map(|value| value.as_str().unwrap().parse().unwrap());
            assert_agree(
                name,
                &people[200..].iter().map(|row| row["patient"].clone()).zip(found).collect(),
                expected,
                1e-6,
            );
        }
    }
    assert_eq!(page.errors(), [""; 0]);
}

#[test]
#[ignore = "needs chromium"]
fn it_waits_for_clear_answers_and_says_what_it_assumed() {
    let project = with_model("logistic", "");
    let mut page = Page::open(&write_page(&project, "m.model"), 320);
    assert_eq!(words(&mut page, "#meaning"), "5 answers to go.");
    let aged = |age: &str| json!({"age": age, "sex": "male", "ln(dose)": "-3", "smoker": "Yes", "colour": ""});
    for unclear in ["1,250", "60 years", "0x10", "1e999", "1e200"] {
        assert_eq!(answer(&mut page, aged(unclear)), None, "{unclear}");
    }
    assert_eq!(answer(&mut page, aged("70,5")).unwrap(), answer(&mut page, aged(" 70.5")).unwrap());
    assert!(words(&mut page, "#assumed").contains("colour = ") && words(&mut page, "#unusual").is_empty());
    assert_eq!(words(&mut page, "#flag"), "At or above the study’s threshold of 30.0%.");
    answer(&mut page, aged("705"));
    assert!(words(&mut page, "#unusual").contains("Age (years)"));

    assert_eq!(page.evaluate("[...document.querySelectorAll('input, select')].every(box => box.labels.length)"), true);
    assert_eq!(page.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    assert_eq!((page.errors(), page.requests()), (vec![], vec![]));
}

#[test]
#[ignore = "needs chromium"]
fn text_from_the_study_and_the_data_stays_text() {
    let markup = "</script></title><!--<b id=planted>&amp;";
    let study = format!(
        r#"study "{markup}" {{ data = public }}
        dataset d {{ read "data.csv" }}
        variables {{ x "{markup}" = x }}
        cohort {{ include "{markup}" when x >= 0 }}
        outcome ill "{markup}" {{ positive = y == 1 }}
        scenario all "{markup}" = [x, ward]
        model plain "{markup}" = logistic(c = 1)"#
    );
    let row =
        |row: usize| format!("{},{markup}{},{}\n", row % 17, ["a", "b", "c"][row % 3].repeat(1 + row / 3 % 3), row % 2);
    let project =
        Project::new(&study).file("data.csv", "x,ward,y\n".to_owned() + &(0..400).map(row).collect::<String>());
    project.run("");
    let mut page = Page::open(&write_page(&project, "out/models/all.plain.model"), 1100);
    assert!(answer(&mut page, json!({"x": "", "ward": format!("{markup}bb")})).is_some());
    for selector in ["title", "h1", ".study", ".name", "option:nth-child(2)", "#assumed", "dd", "dd:last-child"] {
        assert!(words(&mut page, selector).contains(markup), "{selector}");
    }
    assert_eq!(page.evaluate("document.getElementById('planted')"), Value::Null);
    assert_eq!((page.errors(), page.requests()), (vec![], vec![]));
}
