//! The imports follow the table of layers in `docs/architecture.md`.

use std::fs;

use crate::project::repository;

/// Each layer with those that it may use.
fn table() -> Vec<(String, Vec<String>)> {
    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Layer")).skip(2).take_while(|line| !line.is_empty());
    let mut layers: Vec<(String, Vec<String>)> = Vec::new();
    for row in rows {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        let allowed = match cells[3] {
            "all above" => layers.iter().map(|(name, _)| name.clone()).collect(),
            listed => listed.split('`').skip(1).step_by(2).map(str::to_owned).collect(),
        };
        layers.push((cells[1].replace('`', ""), allowed));
    }
    layers
}

/// The words that follow `crate::`, alone or first in each item of a group.
fn imported(code: &str) -> Vec<&str> {
    fn word(text: &str) -> &str {
        text.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()
    }
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        let mut depth = 0;
        names.push(word(path));
        for (place, letter) in path.char_indices().filter(|_| path.starts_with('{')) {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (0, _) => break,
                (1, '{' | ',') => names.push(word(&path[place + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

#[test]
fn no_layer_uses_one_that_it_may_not() {
    assert_eq!(imported("use crate::{a::{b, c}, d};\nlet x = crate::e::f(g, h);"), ["a", "d", "e"]);
    let (table, source, mut faults) = (table(), repository("src"), Vec::new());
    for file in walkdir::WalkDir::new(&source).min_depth(2).into_iter().flatten().filter(|file| file.path().is_file()) {
        let layer = file.path().strip_prefix(&source).unwrap().iter().next().unwrap().to_str().unwrap();
        let (_, allowed) = table.iter().find(|(name, _)| name == layer).expect("every folder is in the table");
        let code = fs::read_to_string(file.path()).unwrap();
        let used = imported(&code).into_iter().filter(|name| *name != layer && !allowed.iter().any(|own| own == name));
        faults.extend(used.map(|name| format!("{} uses {name}", file.path().display())));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
