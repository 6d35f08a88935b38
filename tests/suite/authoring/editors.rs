//! The files in `editors`.

use std::fs;
use std::path::Path;
use std::process::Command;

use prespec::lang::KEYWORDS;
use serde_json::{Value, json};

use crate::project::{Project, repository, shared};

#[test]
fn both_grammars_know_every_declaration() {
    for grammar in ["editors/vscode/study.tmLanguage.json", "editors/neovim/syntax/study.vim"] {
        let text = fs::read_to_string(repository(grammar)).unwrap().replace('\\', "");
        assert!(text.contains(&format!("({})", KEYWORDS.join("|"))), "{grammar}");
    }
}

/// With `--nocapture` it prints the delays that the editor saw.
#[test]
#[ignore = "needs Neovim and ../shared"]
fn neovim_gets_diagnostics_and_completions_for_the_temporal_study() {
    let project = Project::experiment("diabetes_temporal");
    let folders = std::env::var_os("PATH").unwrap();
    let own = Path::new(env!("CARGO_BIN_EXE_prespec")).with_file_name("");
    let output = Command::new("nvim")
        .args(["--headless", "--clean", "-n", "--cmd", "lua vim.opt.runtimepath:append(vim.env.PLUGIN)"])
        .args(["-c", "lua dofile(vim.env.SCRIPT)"])
        .arg(project.path("a.study"))
        .env("PLUGIN", repository("editors/neovim"))
        .env("SCRIPT", repository("tests/suite/authoring/neovim.lua"))
        .env("PATH", std::env::join_paths([own].into_iter().chain(std::env::split_paths(&folders))).unwrap())
        .env("PRESPEC_MIRROR", shared("data/nhanes"))
        .envs(["XDG_CACHE_HOME", "XDG_STATE_HOME"].map(|name| (name, project.path("editor"))))
        .output()
        .expect("Neovim is installed");
    let seen: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    println!("{}", seen["milliseconds"]);
    assert_eq!(seen["message"], "the data have no column `BMXWAST`\nhint: did you mean `BMXWAIST`?");
    assert_eq!(seen["underlined"], "BMXWAST");
    assert_eq!(seen["detail"], "Waist Circumference (cm) (number)");
    assert_eq!(seen["colours"], json!(["studyDeclaration", "studyString", "studyComment", "studyFunction"]));
}
