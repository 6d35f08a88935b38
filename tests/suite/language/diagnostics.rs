//! Each file in `errors` holds small studies, with the expected messages as comments under their lines.
//!
//! A case gets whichever of the smallest study's declarations it lacks, unless its title ends in "(whole)". If it
//! compiles it is bound to `binding::columns`. With `PRESPEC_UPDATE=1` the files are rewritten, to be reviewed.

use std::fmt::Write;
use std::path::Path;

use prespec::lang::{self, Diagnostic, Level, Span};

use super::binding::try_bind;
use super::{SMALLEST, try_compile};

const NOTE: &str = "#! ";

fn annotate(title: &str, source: &str) -> String {
    let declares = |keyword: Option<&str>| source.lines().any(|line| line.split(' ').next() == keyword);
    let lacking = |line: &&str| !title.ends_with("(whole)") && !declares(line.split(' ').next());
    let text = SMALLEST.lines().filter(lacking).fold(source.to_owned(), |text, line| text + line + "\n");
    let errors = try_compile(&text).and_then(|study| try_bind(&study)).expect_err(title);
    let mut annotated = format!("--- {title}\n");
    let mut notes = 0;
    for (index, line) in source.lines().enumerate() {
        writeln!(annotated, "{line}").unwrap();
        for error in errors.iter().filter(|error| error.span.unwrap().line_and_column(&text).0 == index + 1) {
            let Span { start, end } = error.span.unwrap();
            writeln!(annotated, "{NOTE}at «{}»: {}", text[start..end].replace('\n', " "), error.message).unwrap();
            writeln!(annotated, "{NOTE}hint: {}", error.hint.as_ref().unwrap()).unwrap();
            notes += 1;
        }
    }
    assert_eq!(notes, errors.len(), "{title} has errors outside its own lines: {errors:?}");
    annotated
}

#[test]
fn each_mistake_gets_its_message() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/language/errors");
    for name in ["syntax", "habits", "declarations", "settings", "types"] {
        let path = folder.join(format!("{name}.txt"));
        let written = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let cases: Vec<_> = written.split("--- ").skip(1).collect();
        let annotated = cases.iter().map(|case| {
            let (title, body) = case.split_once('\n').unwrap();
            annotate(title, &body.split_inclusive('\n').filter(|line| !line.starts_with(NOTE)).collect::<String>())
        });
        if std::env::var_os("PRESPEC_UPDATE").is_some() {
            std::fs::write(path, annotated.collect::<String>()).unwrap();
        } else {
            cases.iter().zip(annotated).for_each(|(case, found)| assert_eq!(found, format!("--- {case}")));
        }
    }
}

#[test]
fn a_message_shows_its_file_line_and_hint() {
    let expected = "\
error: `logistic` needs parentheses
 --> my.study:4:15
  |
4 | model plain = logistic
  |               ^^^^^^^^
  |
  = hint: write `logistic()`
";
    let text = SMALLEST.replace("logistic()", "logistic");
    for text in [format!("\u{FEFF}{text}"), text.replace('\n', "\r"), text.replace('\n', "\r\n"), text] {
        let errors = try_compile(&text).unwrap_err();
        assert_eq!(lang::render(&errors, "my.study", &text, false), expected);
        assert_eq!(errors[0].span.unwrap().line_and_column(&text), (4, 15));
        assert!(lang::render(&errors, "my.study", &text, true).contains('\u{1B}'));
    }
}

#[test]
fn a_finding_without_a_place_renders_with_its_name_and_no_control_characters() {
    let finding = Diagnostic::error(None, "level \u{1B}[2J").hint("see \u{1B}[2J");
    let finding = Diagnostic { level: Level::Warning, name: Some("unseen_level"), ..finding };
    let rendered = lang::render(&[finding], "my.study", "", false);
    assert!(rendered.starts_with("warning[unseen_level]: level") && !rendered.contains('\u{1B}'), "{rendered}");
}
