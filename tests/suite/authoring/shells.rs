//! `completions`, in real shells.

use std::fs::File;
use std::process::Command;

use crate::project::Project;

/// What is typed before the tab key, and what its last word becomes.
const TYPED: [(&str, &str); 14] = [
    ("ru", "run"),
    ("work", "work"),
    ("run a", "a.study"),
    ("run my", "my study"),
    ("plan a.study --bl", "--blind"),
    ("run --executor s", "slurm"),
    ("run --out my", "my study"),
    ("run --jobs a", "a"),
    ("check --policy ou", "our rules.yaml"),
    ("new first --from ou", "our rules.yaml"),
    ("describe ou", "our rules.yaml"),
    ("explain outcome_l", "outcome_leakage"),
    ("cache g", "gc"),
    ("completions z", "zsh"),
];

fn project(shell: &str) -> Project {
    let project = Project::new("").file("my study/b.study", "").file("our rules.yaml", "");
    project.write("script", project.succeed(&format!("completions {shell}")).stdout);
    project
}

#[test]
fn each_shell_gets_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = project(shell).read("script");
        assert!(script.contains("describe") && script.contains("no-data") && !script.contains("worker"), "{shell}");
    }
}

/// `script` gives the shell a terminal, and a function in the program's place notes each last word.
#[test]
#[ignore = "needs bash, zsh and util-linux's script"]
fn the_tab_key_completes_in_bash_and_zsh() {
    for (shell, flags, start) in [("bash", "--norc", "true"), ("zsh", "-f", "autoload compinit; compinit -u -D")] {
        let lines = String::from_iter(TYPED.map(|(typed, _)| format!("prespec {typed}\t\n")));
        let note = r#"prespec() { for last; do :; done; echo "${last%/}" >> words; }"#;
        let project = project(shell).file("keys", format!("{start}; source ./script; {note}\n{lines}exit\n"));
        let output = Command::new("script")
            .args(["-qec", &format!("{shell} {flags} -i"), "/dev/null"])
            .current_dir(project.path(""))
            .envs([("HOME", project.path("")), ("TERM", "dumb".into())])
            .stdin(File::open(project.path("keys")).unwrap())
            .output()
            .unwrap();
        let screen = String::from_utf8_lossy(&output.stdout);
        assert_eq!(Vec::from_iter(project.read("words").lines()), TYPED.map(|(_, word)| word), "{shell}: {screen}");
    }
}

#[test]
#[ignore = "needs fish"]
fn fish_offers_the_same() {
    let project = project("fish");
    for (typed, word) in TYPED {
        let output = Command::new("fish")
            .args(["--no-config", "-c", "source script; complete -C $argv[1]", &format!("prespec {typed}")])
            .current_dir(project.path(""))
            .output()
            .unwrap();
        let offers = String::from_utf8(output.stdout).unwrap();
        let first = offers.split_terminator(['\t', '\n', '/']).next().or(typed.split(' ').next_back());
        assert_eq!(first, Some(word), "{typed}");
    }
}
