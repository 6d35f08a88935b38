//! The digest follows meaning and nothing else, and `diff` says what changed.

use prespec::lang::{self, Study};
use prespec::plan;
use prespec::review::{deviations, digest};
use prespec::schema::{Fallback, Kind, Setting};

const STUDY: &str = include_str!("every_part.study");

fn compile(text: &str) -> Study {
    plan::compile(text, &[]).unwrap_or_else(|problems| panic!("{}", lang::render(&problems, "study", text, false)))
}

#[track_caller]
fn edited(from: &str, to: &str) -> Study {
    assert!(STUDY.contains(from), "the study lacks {from}");
    compile(&STUDY.replace(from, to))
}

/// Registries hold digests that were printed by earlier releases.
#[test]
fn the_digest_is_a_stored_format() {
    assert_eq!(digest(&compile(STUDY)), "413872f03157a6a17196c69464bea08d43b4ccfba8a786e44f2a6bc9fa7a8434");
}

/// A digest leaves defaults out, so each must keep its value. A new setting may be added freely.
#[test]
fn no_default_has_changed() {
    fn list(owner: &str, settings: &[Setting], lines: &mut Vec<String>) {
        for setting in settings {
            if !matches!(setting.fallback, Fallback::Required | Fallback::Absent) {
                lines.push(format!("{owner}.{} = {:?}", setting.name, setting.fallback));
            }
            within(&setting.kind, lines);
        }
    }
    fn within(kind: &Kind, lines: &mut Vec<String>) {
        match kind {
            Kind::Call(calls) => calls.iter().for_each(|call| list(call.name, call.settings, lines)),
            Kind::List(item) | Kind::Map(item) => within(item, lines),
            Kind::Either(kinds) => kinds.iter().for_each(|kind| within(kind, lines)),
            _ => {}
        }
    }
    let (registry, mut lines) = (plan::registry(), Vec::new());
    list("procedure", registry.procedure, &mut lines);
    list("read", registry.read, &mut lines);
    registry.learners.iter().chain(&registry.analyses).for_each(|call| list(call.name, call.settings, &mut lines));
    let path = crate::project::repository("tests/suite/journals/defaults.txt");
    if std::env::var_os("PRESPEC_UPDATE").is_some() {
        std::fs::write(&path, lines.join("\n") + "\n").unwrap();
    }
    for line in std::fs::read_to_string(path).unwrap().lines() {
        assert!(lines.iter().any(|own| own == line), "{line} no longer holds, so the digest needs a new format");
    }
}

#[test]
fn layout_order_comments_and_prose_change_nothing() {
    let (original, mut declarations) = (compile(STUDY), Vec::from_iter(STUDY.split("\n\n")));
    let mut same = vec![compile(&STUDY.replace('\n', " # a comment\r\n").replace(" = ", "   =  "))];
    same.push(compile(&lang::format(STUDY).unwrap()));
    for turn in 0..declarations.len() {
        declarations.swap(0, turn);
        declarations.reverse();
        same.push(compile(&declarations.join("\n")));
    }
    let edits = [
        ("Every part", "Each part"),
        ("\"adults\"", "\"grown people\""),
        ("\"HbA1c\"", ""),
        ("prose.yaml", "other.yaml"),
        ("It is published so.", "So it is."),
        ("6.5", "6.50"),
        ("limit", "cut"),
        ("raised(systolic, diastolic)", "(systolic >= 130) or (diastolic >= 80)"),
        ("trees = 123, depth = tune(4, 8)", "depth = tune(4, 8), trees = 123"),
        ("calibrate = sigmoid", "calibrate = sigmoid, impute = median_mode, tuning = cv(folds = 5)"),
        ("missing [7, 9] in [smoking]", "missing [9] in [smoking], missing [7] in [smoking]"),
        ("\"sites.csv\"", "\"./sites.csv\""),
    ];
    for study in same.into_iter().chain(edits.map(|(from, to)| edited(from, to))) {
        assert_eq!(deviations(&original, &study), [""; 0]);
        assert_eq!(digest(&study), digest(&original));
    }
}

#[test]
fn every_change_of_meaning_alters_the_digest_and_is_told() {
    #[rustfmt::skip]
    let edits = [
        ("limit = 6.5", "limit = 6.0", "in the outcome's positive rule, the HbA1c limit went from 6.5 to 6.0; 4 models are affected"),
        ("hba1c < 5.7", "hba1c <= 5.7", "the outcome's negative rule went from “hba1c < 5.7” to “hba1c <= 5.7”"),
        (", negative = hba1c < 5.7", "", "the outcome's negative rule, which was “hba1c < 5.7”, was removed"),
        ("seed = 7", "seed = 8", "the study's seed went from 7 to 8"),
        ("suppress_below = 5", "data = public", "the study's setting data went from private to public"),
        ("upper >= 130", "upper >= 140", "in the variable pressure, the systolic limit went from 130 to 140; 4 models"),
        ("raised(first, second)", "raised(second, first)", "the setting by of the analysis groups went from"),
        ("id = visit", "id = stay", "the id of the dataset home went from visit to stay"),
        ("  person = patient\n", "", "the person of the dataset home, which was patient, was removed"),
        ("[2019, 2020]", "[2019]", "the dataset home lost"),
        ("[2019, 2020]", "[2020, 2019]", "the order within the dataset home changed"),
        ("[\"?\"]", "[\"-\"]", "in the dataset home, "),
        ("drugs_", "pills_", "in the dataset home, “join \"drugs_2019.csv\"” became"),
        ("when year == 2019", "when year == 2020", "the dataset home lost “rename AGE to age for"),
        ("on centre", "on region", "in the dataset home, "),
        ("last(value", "first(value", "in the dataset home, “creatinine = last("),
        ("taken < admitted", "taken <= admitted", "in the dataset home, "),
        ("absent [pulse]", "absent [pulse, sex]", "the dataset home gained “absent sex"),
        ("[7, 9]", "[9]", "the list of missing codes for smoking in the dataset home went from “7, 9” to 9"),
        ("88.4", "88", "the variable creatinine of the dataset abroad went from"),
        ("weight = weight", "weight = 2 * weight", "the survey's weight went from weight to “2 * weight”"),
        ("= merge", "= certainty", "the survey's single_cluster went from merge to certainty"),
        ("1: \"male\", 2: \"female\"", "2: \"female\", 1: \"male\"", "the variable sex went from"),
        ("[45, 65]", "[45, 60]", "the variable band went from “bands(age, [45, 65])” to “bands(age, [45, 60])”; 4 models"),
        ("hba1c \"HbA1c\" = percent", "hba1c = percent, idle = 1 + age", "the variable idle was added as “1 + age”; no model is affected"),
        ("age >= 18", "age >= 20", "in the cohort, the age limit went from 18 to 20"),
        ("age >= 18", "pulse + age >= 18", "in the cohort, “include when age >= 18” became"),
        ("exclude when", "include when", "in the cohort, “exclude when pregnant in [1, 2]” became"),
        ("knots = 4", "knots = 3", "in the scenarios lab and office, “spline(age, knots = 4)” became"),
        ("[creatinine, i", "[pulse, creatinine, i", "the scenario lab gained pulse; 2 models are affected"),
        ("sex, pressure]", "pressure, sex]", "the order within the scenarios lab and office changed"),
        ("random(0.2", "random(0.3", "in the split, "),
        ("[diabetes, band]", "[band]", "in the split, "),
        ("sensitivity(0.8)", "0.1", "the setting threshold of the models plain and trees went from"),
        ("calibrate = sigmoid, ", "", "the setting calibrate of the models plain and trees went from sigmoid to none"),
        ("500", "501", "the number of replicates for intervals went from 500 to 501"),
        ("logistic()", "logistic(c = 1)", "the setting c of the model plain "),
        ("logistic()", "lda()", "the model plain went from logistic to lda; 2 models are affected"),
        ("tune(4, 8)", "tune(8, 4)", "the setting depth of the model trees went from “tune(4, 8)” to “tune(8, 4)”"),
        ("model plain", "model old = score(age)\nmodel plain", "the model old was added as score(age); 1 model is affected"),
        ("age >= 40", "age >= 50", "under the variant older, in the cohort, the age limit went from 40 to 50"),
        ("variant older", "variant young { cohort { include when age < 40 } }\nvariant older", "the variant young was added; there, the cohort gained"),
        ("best(lab)", "best(office)", "the setting "),
        ("analysis robust = refit(plain, under = [older, strict])", "", "the analysis robust was removed"),
        ("waive zero_weight", "waive small_sample", "the waiver of small_sample was added"),
    ];
    let (original, mut digests) = (compile(STUDY), std::collections::HashSet::new());
    digests.insert(digest(&original));
    for (from, to, words) in edits {
        let study = edited(from, to);
        let told = deviations(&original, &study);
        assert!(told.iter().any(|sentence| sentence.starts_with(words)), "{to}: {told:#?}");
        assert!(digests.insert(digest(&study)), "{to}");
    }
    assert_eq!(deviations(&original, &edited("limit = 6.5", "limit = 6.0")).len(), 1);
}

#[test]
fn datasets_keep_their_order_where_it_decides_the_order_of_levels() {
    let dataset = |name, levels| {
        format!("dataset {name} {{ read \"{name}.csv\", variables {{ sex = levels(code, {{ {levels} }}) }} }}\n")
    };
    let [first, second] = [dataset("a", "1: \"m\", 2: \"f\""), dataset("b", "1: \"f\", 2: \"m\"")];
    let rest = "outcome ill { positive = y == 1 }\nscenario all = [sex]\nmodel plain = logistic()";
    let told = deviations(&compile(&format!("{first}{second}{rest}")), &compile(&format!("{second}{first}{rest}")));
    assert_eq!(told, ["the order of the datasets went from “a, b” to “b, a”; 1 model is affected"]);
}

#[test]
fn the_order_of_two_renames_of_one_column_is_meaning() {
    let (own, other) = ("rename AGE to age when year == 2019", "rename AGE to years");
    let [first, second] = [format!("{own}\n{other}"), format!("{other}\n{own}")].map(|lines| edited(own, &lines));
    assert_ne!(digest(&first), digest(&second));
}
