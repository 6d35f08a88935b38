//! What each output file holds, and who may open it.

use std::io::Read;
use std::path::Path;

use serde_json::Value;

use super::planted::{EXTREME, ID, RARE_SITE, people, project};
use crate::project::{Project, at};

const MORE: &str = "model near = knn()\nanalysis why = shap(plain, background = 5, explain = 2000, permutations = 1)";

/// Each file under `out` with its text. That of a Word file is the text of all its parts.
fn outputs(project: &Project) -> Vec<(String, String)> {
    let root = project.path("out");
    let text = |path: &Path| {
        let mut bytes = std::fs::read(path).unwrap();
        if path.extension().is_some_and(|extension| extension == "docx") {
            let mut archive = zip::ZipArchive::new(std::io::Cursor::new(std::mem::take(&mut bytes))).unwrap();
            (0..archive.len()).for_each(|part| _ = archive.by_index(part).unwrap().read_to_end(&mut bytes).unwrap());
        }
        String::from_utf8_lossy(&bytes).into_owned()
    };
    let files = walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files
        .map(|file| (file.path().strip_prefix(&root).unwrap().to_str().unwrap().replace('\\', "/"), text(file.path())))
        .collect()
}

/// The names of the fields that hold a whole number from 1 to 9.
fn small_fields(name: &str, value: &Value) -> Vec<String> {
    match value {
        Value::Object(fields) => {
            let data =
                fields.iter().filter(|(name, _)| !["study", "settings", "format_version"].contains(&name.as_str()));
            data.flat_map(|(name, value)| small_fields(name, value)).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| small_fields(name, item)).collect(),
        _ => Vec::from_iter(matches!(value.as_u64(), Some(1..10)).then(|| name.to_owned())),
    }
}

/// Where a file shows a count from 1 to 9.
fn small_counts(name: &str, text: &str) -> Vec<String> {
    if name == "results.json" {
        return small_fields("", &serde_json::from_str(text).unwrap());
    } else if name.ends_with(".csv") {
        let counts =
            ["n", "events", "count", "missing", "removed", "remaining", "unknown", "rows", "unmatched", "unused"];
        let mut table = csv::Reader::from_reader(text.as_bytes());
        let cells = table.deserialize::<std::collections::BTreeMap<String, String>>().flat_map(Result::unwrap);
        let small = cells.filter(|(field, cell)| counts.contains(&field.as_str()) && matches!(cell.parse(), Ok(1..10)));
        return small.map(|(field, _)| field).collect();
    }
    let phrases = (1..10).flat_map(|count| {
        let nouns = ["row", "event", "participant", "record", "case"].map(|noun| format!("({count} {noun}"));
        [
            format!("n = {count}<"),
            format!("n = {count}, "),
            format!("n = {count};"),
            format!("events = {count}<"),
            format!("in {count} row"),
        ]
        .into_iter()
        .chain(nouns)
    });
    phrases.filter(|phrase| text.contains(phrase)).collect()
}

#[test]
fn only_the_private_folder_tells_of_single_people() {
    for seed in [1, 4] {
        let project = project(&people(seed), MORE);
        let results = project.results();
        let (private, shared): (Vec<_>, Vec<_>) =
            outputs(&project).into_iter().partition(|(name, _)| name.starts_with("private/"));
        for (name, text) in shared.iter().filter(|(name, _)| !name.ends_with(".png")) {
            assert!(![ID, RARE_SITE].iter().any(|planted| text.contains(planted)), "{name} with seed {seed}");
            assert!(!text.split(|c: char| !c.is_ascii_digit() && c != '.').any(|number| number == EXTREME), "{name}");
            assert_eq!(small_counts(name, text), [""; 0], "{name} with seed {seed}");
            assert!(
                !name.starts_with("models/") && !text.contains("Beeswarm") && !text.contains("Waterfall"),
                "{name}"
            );
        }
        for kept in [ID, RARE_SITE, EXTREME, "Beeswarm", "Waterfall"] {
            assert!(private.iter().any(|(_, text)| text.contains(kept)), "{kept}");
        }
        for report in ["report.html", "report.md", "report.docx"] {
            let (_, text) = shared.iter().find(|(name, _)| name == report).unwrap();
            assert!(
                text.contains("Withheld counts") && text.contains("In the characteristics of the participants, "),
                "{report}"
            );
        }
        assert_eq!(at(&results, "models.all.plain.file"), "private/models/all.plain.model");
    }
}

#[test]
fn public_data_lift_it_all() {
    let project = project(&people(1), &format!("study {{ data = public }}\n{MORE}"));
    assert_eq!(project.results()["suppressed"], Value::Array(Vec::new()));
    let outputs = outputs(&project);
    for name in ["results.json", "tables/participant-characteristics.csv"] {
        let (_, text) = outputs.iter().find(|(own, _)| own == name).unwrap();
        assert!(text.contains(RARE_SITE) && !small_counts(name, text).is_empty() && !text.contains("\"_"), "{name}");
    }
    assert!(project.path("out/models/all.near.model").exists() && project.read("out/report.html").contains("Beeswarm"));
}

#[test]
#[cfg(unix)]
fn the_cache_and_the_private_folder_are_the_owners_alone() {
    use std::os::unix::fs::PermissionsExt;

    let project =
        Project::simulated(300, "split { test later = wave == 4 }\nmodel near = knn()\nmodel plain = logistic()");
    project.run("--cache cache");
    assert!(
        project.path("out/private/models/all.near.model").exists()
            && project.path("out/models/all.plain.model").exists()
    );
    let is_closed = |folder: &str| {
        let mode = project.path(folder).metadata().unwrap().permissions().mode();
        mode & 0o077 == 0 && project.read(&format!("{folder}/.gitignore")).trim() == "*"
    };
    assert!(is_closed("cache") && is_closed("out/private"));
    // A failed run sets the last outputs aside, and they stay closed there.
    project.edit("a.study", "logistic()", "logistics()");
    project.refuse("run --out out --cache cache", "logistics");
    assert!(is_closed("out/outdated/private"));
}
