//! What an editor or a registry does with a study: check, freeze, diff, bundle and verify.

mod bundles;
mod checking;
mod claims;
mod digests;
mod freezing;
mod papers;
mod refusals;
mod tampering;

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read, Write};

use serde_json::Value;
use zip::write::SimpleFileOptions;

use crate::project::Project;

const STUDY: &str = r#"
study "A small study" { manuscript = "prose.yaml" }
let first_test_wave = 4
split { test late = wave >= first_test_wave }
intervals = bootstrap(replicates = 50)
model plain = logistic()
waive small_sample because "It is a pilot, and 300 < 385 & so on."
"#;

/// Whether a row is in `late` is arithmetic: the fourth of four equal waves.
const CLAIMS: &str = r#"
- { says: "Abstract", path: cohort.n, value: 400 }
- { says: "Table 1", path: partitions.late.n, value: "100" }
"#;

/// A study that has been run and bundled as `bundle.zip`.
fn author() -> Project {
    let project = unrun();
    project.succeed("run");
    project.succeed("bundle --to bundle.zip");
    project
}

fn unrun() -> Project {
    Project::simulated(400, STUDY).file("claims.yaml", CLAIMS).file("prose.yaml", "funding: Nobody paid for <b>it</b>.")
}

/// Another folder, with the bundle and the data alone.
fn editor(author: &Project) -> Project {
    let project = Project::new("");
    fs::remove_file(project.path("a.study")).unwrap();
    project
        .file("bundle.zip", fs::read(author.path("bundle.zip")).unwrap())
        .file("received/deep/data.csv", author.read("data.csv"))
}

/// The review of `bundle.zip`, which must have this verdict and its exit status.
#[track_caller]
fn review(project: &Project, arguments: &str, verdict: &str) -> Value {
    let outcome = project.call(&format!("verify bundle.zip --json {arguments}"));
    let review: Value = serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{}", outcome.stderr));
    let said = (&review["problems"], &review["differences"], &review["claims"]);
    assert_eq!(
        (review["verdict"].as_str(), outcome.status),
        (Some(verdict), i32::from(verdict == "differs")),
        "{said:?}"
    );
    review
}

type Files = BTreeMap<String, Vec<u8>>;

fn unpack(project: &Project) -> Files {
    let mut archive = zip::ZipArchive::new(fs::File::open(project.path("bundle.zip")).unwrap()).unwrap();
    let count = archive.len();
    let entry = |index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        entry.read_to_end(&mut bytes).unwrap();
        (entry.name().to_owned(), bytes)
    };
    (0..count).map(entry).collect()
}

type Archive = zip::ZipWriter<Cursor<Vec<u8>>>;

fn pack(project: &Project, files: &Files, add: impl FnOnce(&mut Archive)) {
    let mut archive = Archive::new(Cursor::default());
    for (name, bytes) in files {
        archive.start_file(name.as_str(), SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    add(&mut archive);
    project.write("bundle.zip", archive.finish().unwrap().into_inner());
}

fn edit_json(files: &mut Files, name: &str, edit: impl FnOnce(&mut Value)) {
    let mut value = serde_json::from_slice(&files[name]).unwrap();
    edit(&mut value);
    files.insert(name.to_owned(), serde_json::to_vec_pretty(&value).unwrap());
}

#[track_caller]
fn edit_text(files: &mut Files, name: &str, from: &str, to: &str) {
    let text = String::from_utf8(files[name].clone()).unwrap();
    assert!(text.contains(from), "{name} lacks {from}");
    files.insert(name.to_owned(), text.replace(from, to).into_bytes());
}

/// Packs the files with the bundle's own hashes recomputed, as a forger would.
fn forge(project: &Project, mut files: Files) {
    let listed = files.iter().filter(|(name, _)| *name != "bundle.json");
    let hashes: Value = listed.map(|(name, bytes)| (name.clone(), prespec::data::read::sha256(bytes))).collect();
    edit_json(&mut files, "bundle.json", |manifest| manifest["files"] = hashes);
    pack(project, &files, |_| ());
}

#[track_caller]
fn assert_says(value: &Value, words: &str) {
    assert!(value.to_string().contains(words), "{value} lacks {words}");
}
