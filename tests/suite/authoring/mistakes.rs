//! What clinicians who know a little R or Stata type first. Each slip gets one message, which says what to type.

use crate::project::Project;

const STUDY: &str = r#"dataset patients { read "patients.csv" }
variables {
  obese = bmi >= 30
}
cohort { include "adults" when age >= 18 }
outcome death { positive = died == 1 }
scenario main = [age, sex, bmi, smoker]
split { test later = year >= 2020 }
model plain = logistic()
"#;
const DATASET: &str = r#"dataset patients { read "patients.csv" }"#;
const COHORT: &str = r#"cohort { include "adults" when age >= 18 }"#;

/// The right text, what is typed in its place, and what the hint must say.
#[rustfmt::skip]
const MISTAKES: &[(&str, &str, &str)] = &[
    // From R.
    (DATASET, r#"patients <- read.csv("patients.csv")"#, r#"write `dataset patients { read "patients.csv" }`"#),
    ("dataset", "library(rms)\ndataset", "remove this line"),
    ("dataset", "set.seed(42)\ndataset", "write `study { seed = 42 }`"),
    ("obese =", "obese <-", "write `=`"),
    ("bmi >= 30", "patients$bmi >= 30", "write the column's name alone"),
    ("bmi >= 30", "ifelse(bmi >= 30, 1, 0)", "write `if condition then a else b`"),
    ("age >= 18", "age >= 18 & bmi > 15", "write `and`"),
    ("age >= 18", "!is.na(bmi)", "write `not missing(bmi)`"),
    ("age >= 18", "sex == 'Male'", "use the double mark \""),
    ("year >= 2020", "year %in% c(2020, 2021)", "write `x in [1, 2]`"),
    ("[age, sex, bmi, smoker]", r#"["age", "sex", "bmi"]"#, "write age with no quotation marks"),
    ("sex, bmi", "sex, age:sex", "write `interaction(age, sex)`"),
    ("smoker]", "Heart.rate]", "did you mean `Heart rate`, with the backticks?"),
    ("logistic()", "glm(died ~ age + sex, family = binomial)", "write `model m = logistic()`"),
    ("logistic()", "randomForest(ntree = 500)", "write `forest(trees = 500)`"),
    // From Stata.
    (DATASET, r#"use "patients.dta", clear"#, r#"write `dataset patients { read "patients.dta" }`"#),
    ("dataset", "* My study\ndataset", "write `#`"),
    (COHORT, "keep if age >= 18 & bmi > 15", "write `cohort { include when age >= 18 and bmi > 15 }`"),
    ("include \"adults\" when age >=", "drop if age <", "write `exclude when age < 18`"),
    ("when age", "if age", "write `when`"),
    ("obese =", "gen obese =", "write `obese = bmi >= 30`"),
    ("obese = bmi", "obese = 1 if bmi", "write `if bmi >= 30 then 1 else unknown`"),
    ("bmi >= 30", "bmi >= 30\n  replace obese = 0 if age < 20", "`obese = case { condition: value, else: value }`"),
    ("age >= 18", "bmi != .", "write `not missing(bmi)`"),
    ("[age, sex, bmi, smoker]", "age sex bmi", "write `[age, sex, bmi]`"),
    ("smoker]", "i.smoker]", "write `category(smoker)`"),
    ("smoker]", "c.age#i.sex\n]", "write `interaction(age, sex)`"),
    ("model plain = logistic()", "logit died age sex, or", "`scenario main = [age, sex]` and `model plain = logistic()`"),
    // From anywhere.
    ("died == 1", "died = 1", "write `==`"),
    ("died == 1", "died", "`died == 1`"),
    ("positive = died", "died", "write `positive = died == 1`"),
    ("age >= 18", "sex == Male", "write \"Male\", in quotation marks"),
    ("age >= 18", "sex == \"male\"", "did you mean \"Male\"?"),
    ("sex, bmi", "sex, BMI", "did you mean `bmi`?"),
    ("smoker]", "Heart rate]", "`Heart rate` with the backticks"),
    ("bmi >= 30", "bmi >= 29,9", "write a decimal point"),
    ("year >= 2020", "random(30)", "`0.3`"),
    ("logistic()", "logistic(age, sex)", "write `logistic()`, and list the predictors"),
    ("\"patients.csv\"", "“patients.csv”", "use the straight mark \""),
    ("bmi >= 30", "bmi >= 6.5%", "write `6.5` if the column holds percentages, or `0.065` if it holds shares"),
    ("age >= 18", "age >= 18 years", "write `18` alone"),
    ("bmi >= 30", "bmi >= 30 kg/m2", "write `30` alone"),
    ("died == 1", "died == \"yes\"", "write its code, as in `died == 1`"),
    ("bmi >= 30", "levels(smoker, { \"no\": 0, \"yes\": 1 })", "as in `{ 0: \"no\" }`"),
    ("test later", "train = year < 2020, test later", "remove it"),
    ("\"patients.csv\" }", "\"patients.csv\"\n  missing = 9\n}", "`missing [7, 9] in [smoking, alcohol]`"),
    ("logistic()", "logistic()\nanalysis curve = roc(plain)", "remove this line"),
    ("logistic()", "logistic()\nanalysis use = dca(plain)", "write `decision_curve()`"),
    ("30\n}", "30\n", "add the `}`"),
];

#[test]
fn each_beginners_mistake_gets_one_message_that_says_what_to_type() {
    let row = |id: usize| {
        let (sex, died) = (["Female", "Male"][id % 2], u8::from(id % 7 < 3));
        format!(
            "{id},{},{sex},{},{},{},{},{died}\n",
            18 + id % 71,
            18 + id % 23,
            id % 3 / 2,
            50 + id % 61,
            2017 + id % 5
        )
    };
    let data = "id,age,sex,bmi,smoker,Heart rate,year,died\n".to_owned() + &(0..1500).map(row).collect::<String>();
    let project = Project::new(STUDY).file("patients.csv", data);
    assert_eq!(project.succeed("check").stderr, "");
    let fall_short = MISTAKES.iter().filter_map(|(right, typed, words)| {
        assert!(STUDY.contains(right));
        project.write("a.study", STUDY.replacen(right, typed, 1));
        let outcome = project.call("check");
        let is_message = |line: &&str| ["error", "warning", "note"].iter().any(|level| line.starts_with(level));
        let messages = outcome.stderr.lines().filter(is_message).count();
        let has_hint = outcome.stderr.split_once("hint: ").is_some_and(|(_, hint)| hint.contains(words));
        (outcome.status != 1 || messages != 1 || !has_hint).then_some(outcome.stderr + typed)
    });
    let fall_short: Vec<_> = fall_short.collect();
    assert!(fall_short.is_empty(), "{}", fall_short.join("\n\n"));
}

#[test]
fn the_lines_that_a_findings_hint_offers_run_as_they_stand() {
    let row =
        |row: usize| format!("{},{}\n", row % 2, if row % 8 == 1 { String::new() } else { (row % 5).to_string() });
    let study = "dataset d { read \"data.csv\" }\noutcome ill { positive = y == 1 }\nscenario all = [x]\nmodel m = logistic()\n";
    let project = Project::new(study).file("data.csv", "y,x\n".to_owned() + &(0..200).map(row).collect::<String>());
    let said = project.succeed("check").stderr;
    assert!(said.contains("small_sample") && !said.contains("hold fewer rows out"), "{said}");
    let hint = said.lines().find(|line| line.contains("to see what rests on it")).unwrap();
    let lines: Vec<_> = hint.split('`').skip(1).step_by(2).collect();
    project.write("a.study", study.to_owned() + &lines.join("\n"));
    assert!(project.results()["analyses"]["robustness"]["rows"].as_array().is_some_and(|rows| !rows.is_empty()));
}
