//! Submissions that `verify` will not touch.

use serde_json::json;

use super::*;

#[test]
fn an_archive_that_points_outside_holds_a_link_or_is_huge() {
    let editor = editor(&author());
    let (files, options) = (unpack(&editor), SimpleFileOptions::default());
    let refuse = |words| drop(editor.refuse("verify bundle.zip --data received", words));
    let outside = editor.path("outside.txt").display().to_string();
    for name in ["../outside.txt", "figures/../../outside.txt", &outside, "..\\outside.txt", "C:/outside.txt"] {
        pack(&editor, &files, |archive| archive.start_file(name, options).unwrap());
        refuse("points outside the bundle");
    }
    pack(&editor, &files, |archive| {
        archive.add_symlink("tables/link.csv", "../received/deep/data.csv", options).unwrap()
    });
    refuse("is a link");
    let mut astray = files.clone();
    edit_json(&mut astray, "bundle.json", |manifest| manifest["study"] = json!("../a.study"));
    pack(&editor, &astray, |_| ());
    refuse("points outside the bundle");

    pack(&editor, &files, |archive| {
        archive.start_file("zeros", options.compression_level(Some(1))).unwrap();
        (0..257).for_each(|_| archive.write_all(&vec![0; 1 << 20]).unwrap());
    });
    refuse("unpacks to more than 256 MB");
    // The same archive, which now says that the entry is small.
    let mut bytes = fs::read(editor.path("bundle.zip")).unwrap();
    while let Some(at) = bytes.windows(4).position(|size| size == (257u32 << 20).to_le_bytes()) {
        bytes[at..at + 4].copy_from_slice(&9u32.to_le_bytes());
    }
    editor.write("bundle.zip", bytes);
    refuse("\"zeros\"");

    editor.write("bundle.zip", "no archive");
    refuse("no archive from `prespec bundle`");
    assert_eq!(fs::read_dir(editor.path("")).unwrap().count(), 2);
}

#[test]
fn too_many_fits() {
    let editor = editor(&author());
    let refused = editor.refuse("verify bundle.zip --data received --max-fits 0", "`--max-fits` allows 0");
    assert!(refused.stdout.is_empty());

    let grid = |count: u32| Vec::from_iter((1..=count).map(|value| value.to_string())).join(", ");
    let model = format!(
        "forest(trees = tune({0}), min_leaf = tune({0})) {{ tuning = cv(folds = 100, repeats = 1000) }}",
        grid(100)
    );
    let mut files = unpack(&editor);
    edit_text(&mut files, "a.study", "logistic()", &model);
    forge(&editor, files);
    editor.refuse("verify bundle.zip --data received", "asks for 1000000001 fits");
}

#[test]
fn a_study_folder_is_not_left_by_a_path_or_a_link() {
    let author = author();
    author.succeed("verify a.study");
    author.edit("a.study", "\"prose.yaml\"", "\"../prose.yaml\"");
    author.refuse("verify .", "points outside the study's folder");
    author.edit("a.study", "\"../prose.yaml\"", "\"prose.yaml\"");
    #[cfg(unix)]
    for name in ["claims.yaml", "prose.yaml", "a-results", "a-results/tables", "a-results/results.json"] {
        fs::rename(author.path(name), author.path("moved")).unwrap();
        std::os::unix::fs::symlink(author.path("moved"), author.path(name)).unwrap();
        author.refuse("verify .", "is a link");
        fs::remove_file(author.path(name)).unwrap();
        fs::rename(author.path("moved"), author.path(name)).unwrap();
    }
}

#[test]
fn results_with_a_part_missing_differ_and_crash_nothing() {
    let editor = editor(&author());
    let whole = unpack(&editor);
    for path in [
        "/study/models",
        "/study/scenarios",
        "/study/variables",
        "/study/splits",
        "/partitions",
        "/models",
        "/performance",
        "/curves",
    ] {
        let mut files = whole.clone();
        edit_json(&mut files, "results.json", |results| *results.pointer_mut(path).unwrap() = json!({}));
        forge(&editor, files);
        assert_says(&review(&editor, "--data received", "differs")["differences"], &path[1..].replace('/', "."));
    }
}
