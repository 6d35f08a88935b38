//! The studies that the manual shows.
//!
//! A block marked `study` is whole. One marked `study-part` gets the declarations that it lacks, from the blocks
//! above it on its page or else from `BACKGROUND`.

use std::fs;

use prespec::lang::{self, KEYWORDS, Symbol};
use prespec::{audit, plan};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::project::{Project, number, repository};

const BACKGROUND: &str = r#"
dataset people { read "people.csv" }
outcome diabetes { positive = ill == 1 }
scenario main = [age, sex]
scenario all = [age, sex, bmi]
scenario non_lab = [age, sex, bmi, waist]
scenario lab = [age, sex, bmi, waist, hdl, total_cholesterol]
model plain = logistic()
model logistic = logistic()
model full = logistic()
model published = risk(expit(-6.3 + 0.06 * age))
model lda = lda()
model svm = svm()
model easy_lda = easy_ensemble(lda(), members = 50) { calibrate = sigmoid }
model easy_svm = easy_ensemble(svm(), members = 50) { calibrate = sigmoid }
"#;

/// Each study block of a page, and whether it is whole.
fn snippets(page: &str) -> Vec<(bool, String)> {
    let events: Vec<_> = pulldown_cmark::TextMergeStream::new(Parser::new(page)).collect();
    let snippet = |pair: &[Event]| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(mark))), Event::Text(text)] => {
            let is_unmarked_study = mark.is_empty() && KEYWORDS.contains(&text.split(' ').next()?);
            (mark.starts_with("study") || is_unmarked_study).then(|| (&**mark == "study", text.to_string()))
        }
        _ => None,
    };
    events.windows(2).filter_map(snippet).collect()
}

fn completed(part: &str, above: &str) -> String {
    let mut study = match part.split(' ').next() {
        Some("read" | "join" | "summarise" | "stack" | "missing") => {
            format!("dataset people {{\nid = id\nread \"people.csv\"\n{part}}}\n")
        }
        _ => part.to_owned(),
    };
    if part.contains("cox(") && !part.contains("horizon") {
        study += "outcome death { time = years, event = died == 1, horizon = 5 }\n";
    }
    let known = format!("{above}{BACKGROUND}");
    let offered = lang::outline(&known);
    loop {
        let own = lang::outline(&study);
        let is_named = |symbol: &&Symbol| {
            let mut words = study.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            matches!(symbol.kind, "scenario" | "model" | "variant" | "let" | "dataset")
                && own.iter().all(|own| own.name != symbol.name)
                && words.any(|word| Some(word) == symbol.name.as_deref())
        };
        // A comparison needs two of what it compares.
        let wanted = |kind| match kind {
            "dataset" if study.contains("dataset ==") => 2,
            "scenario" | "model" if study.contains("compare(") => 2,
            _ => 1,
        };
        let is_lacking = |symbol: &&Symbol| {
            let same_kind = || own.iter().filter(|own| own.kind == symbol.kind);
            let is_wanted = same_kind().count() < wanted(symbol.kind) && same_kind().all(|own| own.name != symbol.name);
            symbol.span.start >= above.len() && is_wanted
        };
        let Some(symbol) = offered.iter().find(is_named).or_else(|| offered.iter().find(is_lacking)) else {
            return study;
        };
        study = format!("{study}{}\n", &known[symbol.span.start..symbol.span.end]);
    }
}

#[test]
fn every_study_in_the_manual_compiles() {
    let pages = ["", "docs"].into_iter().flat_map(|folder| fs::read_dir(repository(folder)).unwrap().flatten());
    let (mut count, mut faults) = (0, String::new());
    for page in pages.map(|entry| entry.path()).filter(|path| path.extension().is_some_and(|ending| ending == "md")) {
        let mut above = String::new();
        for (is_whole, snippet) in snippets(&fs::read_to_string(&page).unwrap()) {
            let text = if is_whole { snippet.clone() } else { completed(&snippet, &above) };
            let problems = plan::compile(&text, &[]).map_or_else(
                |problems| problems,
                |study| {
                    audit::of_study(&study)
                        .into_iter()
                        .filter(|found| found.blocks())
                        .map(|found| found.diagnostic)
                        .collect()
                },
            );
            faults += &lang::render(&problems, &page.display().to_string(), &text, false);
            (count, above) = (count + 1, snippet + &above);
        }
    }
    assert!(faults.is_empty() && count > 30, "{count} snippets\n{faults}");
}

#[test]
fn the_tutorial_works_as_written() {
    let tutorial = fs::read_to_string(repository("docs/tutorial.md")).unwrap().replace("\r\n", "\n");
    let (project, mut studies) = (Project::new(""), snippets(&tutorial).into_iter());
    let mut printed = String::new();
    for command in tutorial.lines().filter_map(|line| line.strip_prefix("$ prespec ")) {
        if command.starts_with("run") {
            match studies.next().unwrap() {
                (true, whole) => project.write("first/first.study", whole),
                (false, part) => project.write("first/first.study", project.read("first/first.study") + &part),
            }
        }
        printed += &project.succeed(command).stdout;
    }
    project.succeed("check example");
    let shown = tutorial.split("$ prespec describe").nth(1).unwrap().split("```").next().unwrap();
    shown.lines().skip(1).for_each(|line| assert!(printed.contains(line), "{line} is not in\n{printed}"));
    let results = project.json("first/first-results/results.json");
    assert!(number(&results, "performance.later.bedside.logistic.auc.lower") > 0.5);
}
