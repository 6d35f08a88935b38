//! Each way of getting a wrong number past an editor is caught, and named.

use prespec::report::{self, Manuscript};
use prespec::results::Results;
use serde_json::json;

use super::*;
use crate::project::{at, number};

const AUC: &str = "performance.late.all.plain.auc.estimate";

#[test]
fn one_digit_changed_in_a_claim() {
    let author = author();
    let auc = number(&author.json("a-results/results.json"), AUC);
    let claim =
        |auc: f64| format!("{CLAIMS}- {{ says: Table 2, path: performance.late.all.best.auc, value: {auc:.3} }}");
    let editor = editor(&author).file("right.yaml", claim(auc)).file("wrong.yaml", claim(auc + 0.001));
    review(&editor, "--data received --claims right.yaml", "reproduced");
    let review = review(&editor, "--data received --claims wrong.yaml", "differs");
    assert_eq!([0, 1, 2].map(|claim| review["claims"][claim]["matches"] == true), [true, true, false]);
    editor.refuse(
        "verify bundle.zip --claims wrong.yaml",
        &format!("DIFFERS  Table 2: claimed {:.3}, found {auc:.5}", auc + 0.001),
    );
}

#[test]
fn an_edited_results_file_however_well_it_is_covered_up() {
    let editor = editor(&author());
    let mut files = unpack(&editor);
    edit_json(&mut files, "results.json", |results| {
        results["performance"]["late"]["all"]["plain"]["auc"]["estimate"] = json!(0.987)
    });
    let is_named = || {
        let review = review(&editor, "--data received", "differs");
        assert_eq!(
            (at(&review, "differences.0.path"), at(&review, "differences.0.submitted")),
            (&json!(AUC), &json!("0.987"))
        );
    };
    pack(&editor, &files, |_| ());
    assert_says(
        &review(&editor, "", "differs")["problems"],
        "results.json was added, changed or removed after bundling",
    );
    is_named();

    forge(&editor, files.clone());
    assert_says(&review(&editor, "", "differs")["problems"], "do not give the submitted report.html");
    is_named();

    // With the reports made again too, only the data can tell.
    let results: Results = serde_json::from_slice(&files["results.json"]).unwrap();
    let text = |name: &str| String::from_utf8(files[name].clone()).unwrap();
    let input = report::Input {
        results: &results,
        study_name: "a.study",
        study_text: &text("a.study"),
        study_sha256: &prespec::data::read::sha256(&files["a.study"]),
        manuscript: &Manuscript::parse(&text("manuscript.yaml")).unwrap(),
        templates: &Default::default(),
    };
    let reports = report::render(&input, &|png, _| files.get(png).cloned()).unwrap();
    files.extend(reports);
    forge(&editor, files);
    assert_says(&review(&editor, "", "consistent")["does_not_show"], "forged");
    is_named();
}

#[test]
fn one_changed_data_cell() {
    let editor = editor(&author());
    editor.edit("received/deep/data.csv", "\n7,1,2,", "\n7,1,3,");
    let problems = &review(&editor, "--data received", "differs")["problems"];
    assert_says(problems, "data.csv");
    assert_says(problems, "but the author's results have");
}

#[test]
fn a_study_edited_after_its_run() {
    let author = author();
    let editor = editor(&author);
    let mut files = unpack(&editor);
    edit_text(&mut files, "a.study", "logistic()", "logistic(c = 0.01)");
    forge(&editor, files);
    assert_says(&review(&editor, "", "differs")["problems"], "the study was edited after its run");
    assert_says(&review(&editor, "--data received", "differs")["differences"], "models.all.plain.coefficients.x1");

    author.edit("a.study", "y == 1", "y == 0");
    author.refuse("verify . --data .", "the study was edited after its run");
}

#[test]
fn a_planted_cache() {
    let author = unrun();
    author.succeed("run");
    let honest = number(&author.json("a-results/results.json"), AUC);
    // Every copy of the AUC in the cache is raised, and the object is sealed again.
    for entry in walkdir::WalkDir::new(author.path(".prespec/objects")).into_iter().flatten() {
        let Ok(key) = blake3::Hash::from_hex(entry.file_name().as_encoded_bytes()) else { continue };
        let mut value = fs::read(entry.path()).unwrap().split_off(32);
        while let Some(at) = value.windows(8).position(|bytes| bytes == honest.to_le_bytes()) {
            value[at..at + 8].copy_from_slice(&0.987f64.to_le_bytes());
        }
        let mut seal = blake3::Hasher::new_derive_key("prespec parts");
        for part in [key, blake3::hash(&value)] {
            seal.update(&32u64.to_le_bytes()).update(part.as_bytes());
        }
        fs::write(entry.path(), [seal.finalize().as_bytes(), &value[..]].concat()).unwrap();
    }
    author.succeed("run");
    assert_eq!(number(&author.json("a-results/results.json"), AUC), 0.987);
    author.succeed("bundle --to bundle.zip");

    let output =
        author.command("verify bundle.zip --data .").env("PRESPEC_CACHE", author.path(".prespec")).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stdout).contains(&format!("{AUC}: submitted 0.987, recomputed {honest}")));
}

#[test]
fn a_template_that_hides_a_waiver_and_a_deviation() {
    let author = unrun();
    author.succeed("freeze");
    author.edit("a.study", "replicates = 50", "replicates = 40");
    let review_with = |front: &str, verdict| {
        author.write("templates/front.md", front);
        author.succeed("run");
        author.succeed("bundle --to bundle.zip");
        review(&author, "--data . --report own.html", verdict)
    };
    let built_in = report::TEMPLATES.iter().find(|(name, _)| *name == "front.md").unwrap().1;
    assert_says(
        &review_with(&format!("{built_in}\nOur house style.\n"), "reproduced")["notes"],
        "own templates (front.md)",
    );

    let review = review_with("# A spotless study {#title}\n", "differs");
    assert_says(&review["problems"], "hides the waiver of small_sample");
    assert_says(&review["problems"], "hides the deviation that the number of replicates");
    assert_says(&review["waivers"], "It is a pilot");
    assert!(!author.read("own.html").contains("spotless"));
}

#[test]
fn a_frozen_plan_that_was_left_out_or_rewritten() {
    let author = unrun();
    author.succeed("freeze");
    author.edit("a.study", "replicates = 50", "replicates = 40");
    author.succeed("run");
    author.succeed("bundle --to bundle.zip");
    let mut files = unpack(&author);
    edit_text(&mut files, "a.frozen", "replicates = 50", "replicates = 40");
    forge(&author, files.clone());
    author.refuse("verify bundle.zip", "the frozen plan was edited");
    files.remove("a.frozen");
    forge(&author, files);
    assert_says(&review(&author, "", "differs")["problems"], "the frozen plan was added, changed or removed");
}

#[test]
fn an_edited_report_beside_unedited_templates() {
    let author = unrun();
    author.succeed("templates");
    author.succeed("run");
    author.succeed("bundle --to bundle.zip");
    assert_eq!(review(&author, "", "consistent")["notes"], json!([]));
    let mut files = unpack(&author);
    edit_text(&mut files, "report.html", "400", "900");
    forge(&author, files);
    assert_says(&review(&author, "", "differs")["problems"], "do not give the submitted report.html");
}
