//! An honest submission.

use std::fs;

use serde_json::json;

use super::*;
use crate::project::{at, simulated};

#[test]
fn a_bundle_is_reproduced_elsewhere_and_only_consistent_without_the_data() {
    let editor = editor(&author());
    let with_data = review(&editor, "--data received --require reproduced", "reproduced");
    assert!(with_data["fits"].as_u64() >= Some(1));
    assert_eq!(with_data["does_not_show"].as_array().unwrap().len(), 5);
    assert_eq!(with_data["probast"].as_array().unwrap().len(), 16 + 18);
    assert_eq!(at(&with_data, "waivers.0.finding"), "small_sample");

    let without = review(&editor, "", "consistent");
    assert_says(&without["does_not_show"], "a forged bundle which agrees with itself would pass");
    let refused = editor.refuse("verify bundle.zip --require reproduced", "give the data with `--data`");
    assert!(refused.stdout.starts_with("consistent: ") && refused.stdout.contains("a forged bundle"));
    assert_eq!(fs::read_dir(editor.path("")).unwrap().count(), 2, "verify wrote into the editor's folder");
}

#[test]
fn the_same_run_gives_the_same_bytes_and_no_rows() {
    let (first, second) = (author(), unrun());
    second.succeed("run --jobs 1");
    second.write("a-results/tables/my_patients.csv", second.read("data.csv"));
    second.succeed("bundle --to bundle.zip");
    assert!(fs::read(first.path("bundle.zip")).unwrap() == fs::read(second.path("bundle.zip")).unwrap());

    let files = unpack(&first);
    let top = Vec::from_iter(files.keys().filter(|name| !name.starts_with("figures/") && !name.starts_with("tables/")));
    let expected = "a.study bundle.json claims.yaml manuscript.yaml report.docx report.html report.md results.json";
    assert_eq!(top, Vec::from_iter(expected.split(' ')));
    assert_says(
        &String::from_utf8_lossy(&files["results.json"]).into(),
        &prespec::data::read::sha256(simulated(400).as_bytes()),
    );
    for table in [first.read("data.csv"), first.read("a-results/private/predictions.csv")] {
        let row = table.lines().nth(1).unwrap();
        assert!(files.values().all(|bytes| !String::from_utf8_lossy(bytes).contains(row)));
    }
}

#[test]
fn a_bundle_keeps_the_lock_the_plan_and_the_options_of_its_run() {
    let author = unrun().file("study.lock", "version: 1\n");
    author.edit("a.study", "\"data.csv\"", "\"{folder}/data.csv\"");
    author.write("a.study", author.read("a.study") + "let folder = \"nowhere\"\nmodel other = lda()\n");
    author.succeed("freeze --set folder=.");
    author.succeed("run --set folder=. --set first_test_wave=3 --only plain --blind --out elsewhere");
    author.succeed("bundle --results elsewhere --to bundle.zip");
    assert!(unpack(&author).contains_key("study.lock"));
    let editor = editor(&author).file("own.yaml", "- { says: Abstract, path: partitions.late.n, value: 200 }");
    let review = review(&editor, "--data received --claims own.yaml", "reproduced");
    assert_eq!(
        review["frozen"]["deviations"],
        json!(["in the split, the wave limit went from 4 to 3; 2 models are affected"])
    );
    ["blind", "all but these parts: plain", "first_test_wave = 3"]
        .iter()
        .for_each(|words| assert_says(&review["notes"], words));
}

#[test]
fn sources_are_found_by_name_and_hash_and_never_by_the_authors_path() {
    let author = unrun();
    let path = author.path("data.csv").display().to_string();
    author.edit("a.study", "\"data.csv\"", &format!("\"{path}\""));
    author.succeed("run");
    author.succeed("bundle --to bundle.zip");
    let editor =
        editor(&author).file("received/a/data.csv", "a namesake").file("empty/other.csv", author.read("data.csv"));
    review(&editor, "--data received", "reproduced");
    editor.refuse("verify bundle.zip --data empty", "give its folder with `--data`");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&path, editor.path("empty/data.csv")).unwrap();
        editor.refuse("verify bundle.zip --data empty", "give its folder with `--data`");
    }
}

#[test]
fn namesakes_in_two_folders_are_told_apart() {
    let rows = simulated(400);
    let lines: Vec<&str> = rows.lines().collect();
    let [early, late] = [&lines[1..201], &lines[201..]].map(|part| format!("{}\n{}\n", lines[0], part.join("\n")));
    let author = unrun().file("2019/visits.csv", &early).file("2020/visits.csv", &late);
    author.edit("a.study", "read \"data.csv\"", "read \"2019/visits.csv\", read \"2020/visits.csv\"");
    author.succeed("run");
    author.succeed("bundle --to bundle.zip");
    review(
        &editor(&author).file("received/b/visits.csv", early).file("received/a/visits.csv", late),
        "--data received",
        "reproduced",
    );
}

#[test]
fn the_page_tells_everything_and_keeps_the_authors_text_as_text() {
    let author = unrun().file("prose.yaml", "setting: \"<script>alert(1)</script> in {{ cohort.n }} rows\"");
    author.write("claims.yaml", "- { says: \"<img src=x>\\nreproduced: \\e[2J\", path: cohort.n, value: 400 }");
    author.succeed("run");
    author.write("policy.yaml", "version: 1\nlevels: { few_test_events: error }");
    let outcome =
        author.refuse("verify . --data . --html review.html --report own.html --policy policy.yaml", "not met");
    assert!(
        outcome.stdout.starts_with("reproduced: ")
            && !outcome.stdout.contains("\nreproduced")
            && !outcome.stdout.contains('\x1b')
    );
    let page = author.read("review.html");
    for part in ["verdict", "limits", "claims", "findings", "waivers", "plan", "gaps", "probast", "policy"] {
        assert!(page.contains(&format!("id=\"{part}\"")), "{part}");
    }
    assert!(!page.contains("<script") && !page.contains("<img") && page.contains("&lt;img src=x&gt;"));
    assert!(page.contains("in 400 rows") && page.contains("E4.7") && page.contains("300 &lt; 385 &amp; so on"));
    assert!(author.read("own.html") == author.read("a-results/report.html"));
}

#[test]
fn another_release_may_reword_but_not_renumber() {
    let editor = editor(&author());
    let mut files = unpack(&editor);
    edit_json(&mut files, "results.json", |results| {
        results["software"] = json!("0.0.1");
        results["study"]["models"]["plain"]["method"] = json!("as it was once said");
    });
    forge(&editor, files.clone());
    let reworded = review(&editor, "--data received", "reproduced");
    assert_says(&reworded["notes"], "of prespec 0.0.1");
    assert_says(&reworded["summary"], "report itself was not checked");
    let mut thinned = files.clone();
    edit_json(&mut thinned, "results.json", |results| results["performance"]["late"]["all"] = json!({}));
    forge(&editor, thinned);
    assert_says(&review(&editor, "--data received", "differs")["differences"], "performance.late.all.plain");
    edit_json(&mut files, "results.json", |results| results["cohort"]["events"] = json!(11));
    forge(&editor, files);
    assert_eq!(at(&review(&editor, "--data received", "differs"), "differences.0.path"), "cohort.events");
}

#[test]
fn only_a_current_run_is_bundled_and_no_other_file_is_overwritten() {
    let author = author();
    author.refuse("bundle --to data.csv", "will not be overwritten");
    author.succeed("bundle --to bundle.zip");
    for (file, from, to) in [
        ("a.study", "logistic()", "logistic(c = 1)"),
        ("a.study", "A small", "A large"),
        ("prose.yaml", "Nobody", "Somebody"),
    ] {
        author.edit(file, from, to);
        author.refuse("bundle --to bundle.zip", "run the study again");
        author.edit(file, to, from);
    }
    unrun().refuse("bundle --to bundle.zip", "holds no results.json");
}

#[test]
fn figures_of_single_people_stay_behind() {
    let author = unrun();
    author.write("a.study", author.read("a.study") + "analysis why = shap(plain, background = 10, explain = 20)\n");
    author.succeed("run");
    author.succeed("bundle --to bundle.zip");
    assert!(unpack(&author).keys().all(|name| !name.contains("private")));
    review(&editor(&author), "--data received", "reproduced");
}

#[test]
fn a_hidden_file_is_no_template() {
    let author = unrun().file("templates/._methods.md", [0, 5, 22, 7]);
    author.succeed("run");
    author.succeed("bundle --to bundle.zip");
    assert_eq!(review(&author, "", "consistent")["notes"], json!([]));
}
