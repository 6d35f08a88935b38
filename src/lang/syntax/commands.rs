//! Whole lines of R or Stata, and what a study writes for them.

use super::Rule;
use super::sections::Section;
use super::tokens::Token;
use crate::lang::{Diagnostic, problem};
use crate::schema::commas;

/// For the statement in which the parser stopped at the token `here`.
pub fn translate(section: &Section, here: usize) -> Option<Diagnostic> {
    let (keyword, tokens) = (section.tokens[0].text, section.tokens);
    let is_first = |&index: &usize| index == 0 || tokens[index].starts_line() || tokens[index - 1].text == "{";
    let start = (0..=here.min(tokens.len() - 1)).rfind(is_first)?;
    let length = tokens[start + 1..].iter().take_while(|token| !token.starts_line() && token.text != "}").count();
    let (line, failure) = (&tokens[start..=start + length], here - start);
    let block = if start == 0 { "" } else { keyword };
    command(line, block).filter(|_| failure <= 1).or_else(|| in_declaration(line, failure, keyword))
}

/// `block` is the keyword of the declaration around the line, if there is one.
fn command(line: &[Token], block: &str) -> Option<Diagnostic> {
    let inside = |home: &str, statement: String| match home.split(' ').next() == Some(block) {
        true => format!("write `{statement}`"),
        false => format!("write `{home} {{ {statement} }}`"),
    };
    let words: Vec<&str> = line.iter().map(|token| token.text).collect();
    let reads = |word: &str| word.starts_with("read.") || word.starts_with("read_") || word == "fread";
    let path = || line.iter().find(|token| token.rule == Rule::string).map_or("\"patients.csv\"", |path| path.text);
    let hint = match words[..] {
        ["keep", "if", _, ..] => inside("cohort", format!("include when {}", spelled(&line[2..]))),
        ["drop", "if", _, ..] => inside("cohort", format!("exclude when {}", spelled(&line[2..]))),
        ["gen" | "generate" | "egen", _, "=", ..] => inside("variables", spelled(&line[1..])),
        ["replace", name, "=", ..] | ["recode", name, ..] => {
            format!("define it once in `variables`, as `{name} = case {{ condition: value, else: value }}`")
        }
        ["use" | "import" | "insheet", ..] => inside("dataset patients", format!("read {}", path())),
        [function, "(", ..] | [_, "<-" | "=", function, "(", ..] if reads(function) => {
            inside("dataset patients", format!("read {}", path()))
        }
        ["set.seed", "(", seed, ..] | ["set", "seed", seed] => inside("study", format!("seed = {seed}")),
        ["library" | "require" | "install.packages" | "setwd" | "cd" | "clear", ..] if block.is_empty() => {
            "remove this line; everything is built in, and paths start at the study's folder".to_owned()
        }
        ["logit" | "logistic", outcome, _, ..] if line[1].is_name() => format!(
            "write three lines: `outcome event {{ positive = {outcome} == 1 }}`, `scenario main = [{}]` and \
             `model plain = logistic()`",
            names(line[2..].split(|token| matches!(token.text, "," | "if")).next()?)
        ),
        ["svyset", ..] => "write it like `survey { weight = w, strata = stratum, cluster = psu }`".to_owned(),
        ["stset", ..] => "write it like `outcome death { time = years, event = died == 1, horizon = 5 }`".to_owned(),
        _ => return None,
    };
    Some(problem::foreign_command(line[0].span.to(line[line.len() - 1].span), hint))
}

/// Habits inside a line that starts rightly. The parser stopped at the token `failure`.
fn in_declaration(line: &[Token], failure: usize, keyword: &str) -> Option<Diagnostic> {
    let (before, [found, after @ ..]) = line.split_at_checked(failure)? else { return None };
    let (last, next) = (before.last()?, after.first());
    let value = before.iter().position(|token| token.text == "=").map(|equals| &before[equals + 1..]);
    let touches = |one: &Token, other: &Token| one.span.end == other.span.start;
    Some(match (keyword, found.text) {
        (_, "if") if matches!(line[0].text, "include" | "exclude") => problem::if_for_when(found.span),
        ("variables", "if") => problem::trailing_if(found.span, spelled(after), spelled(value?)),
        ("outcome", "==") if failure == 1 && !matches!(last.text, "positive" | "negative" | "time" | "event") => {
            problem::bare_condition(last.span.to(line[line.len() - 1].span), spelled(line))
        }
        ("scenario", ":") if last.is_name() => {
            let other = next.filter(|next| next.is_name())?;
            problem::foreign_interaction(last.span.to(other.span), last.text, other.text)
        }
        ("scenario", _) if found.is_name() || found.text == "," => match value? {
            [only] if only.is_name() => problem::bare_predictors(only.span, names(&line[failure - 1..])),
            _ if found.is_name() && last.is_name() => {
                let run = &line[failure - 1..=failure + after.iter().take_while(|token| token.is_name()).count()];
                problem::names_in_a_row(last.span.to(run[run.len() - 1].span), names(run), spelled(run))
            }
            _ => return None,
        },
        (_, "!") if next?.text == "is.na" => problem::foreign_missing_test(found.span, "not ", after.get(2)?.text),
        (_, ".") if matches!(last.text, "==" | "!=" | "<" | ">=") => {
            let column = before.iter().nth_back(1).filter(|column| column.is_name())?;
            let not = if matches!(last.text, "!=" | "<") { "not " } else { "" };
            problem::foreign_missing_test(column.span.to(found.span), not, column.text)
        }
        _ if found.rule == Rule::number && last.text == "," && touches(last, found) => {
            let whole = before.iter().nth_back(1).filter(|whole| whole.rule == Rule::number && touches(whole, last))?;
            problem::decimal_comma(whole.span.to(found.span))
        }
        _ => return None,
    })
}

/// Stata's `age#sex` would otherwise pass for `age` and a comment, and the model would lose a term in silence.
pub fn check_comments(text: &str, tokens: &[Token]) -> Result<(), Diagnostic> {
    for token in tokens.iter().filter(|token| token.is_name()) {
        let Some(comment) = text[token.span.end..].strip_prefix('#') else { continue };
        let mut words =
            comment.trim_start_matches('#').split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter));
        if let Some(other) = words.next().filter(|word| !word.is_empty()) {
            let [one, other] = [token.text, other].map(|name| name.trim_start_matches("i.").trim_start_matches("c."));
            return Err(problem::hash_between_names(token.span, one, other));
        }
    }
    Ok(())
}

/// The names among them, with commas between them.
fn names(tokens: &[Token]) -> String {
    commas(tokens.iter().filter(|token| token.is_name()).map(|token| token.text))
}

/// The tokens as written, but with a study's words for `&` and `|`.
fn spelled(tokens: &[Token]) -> String {
    let piece = |(index, token): (usize, &Token)| match token.text {
        "&" => " and ".to_owned(),
        "|" => " or ".to_owned(),
        text if index > 0 && tokens[index - 1].span.end < token.span.start => format!(" {text}"),
        text => text.to_owned(),
    };
    tokens.iter().enumerate().map(piece).collect::<String>().replace("  ", " ")
}
