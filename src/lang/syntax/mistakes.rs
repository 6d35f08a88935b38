//! Works out what a syntax error most likely is. Most are habits from R or Stata.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::Rule;
use super::sections::{KEYWORDS, Section};
use super::tokens::{Token, partners};
use crate::lang::{Diagnostic, Span, problem};
use crate::words::{alternatives, nearest};

pub fn explain(error: &Error<Rule>, section: &Section) -> Diagnostic {
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let position = section.span().start + offset;
    let (before, after) = section.tokens.split_at(section.tokens.partition_point(|token| token.span.end <= position));
    let expected = match &error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
        ErrorVariant::CustomError { .. } => &[],
    };
    let failure = Failure { section, before, after, expected };
    (failure.bad_quotes())
        .or_else(|| super::commands::translate(section, before.len()))
        .or_else(|| failure.no_declaration())
        .or_else(|| failure.unquoted_path())
        .or_else(|| failure.foreign_symbol())
        .or_else(|| failure.unpaired_bracket())
        .or_else(|| failure.misplaced_word())
        .unwrap_or_else(|| failure.unexpected())
}

/// The place where the parser stopped.
struct Failure<'a> {
    section: &'a Section<'a>,
    before: &'a [Token<'a>],
    after: &'a [Token<'a>],
    expected: &'a [Rule],
}

impl Failure<'_> {
    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn expects_value(&self) -> bool {
        self.expects(Rule::expression) || self.expects(Rule::operand) || self.expects(Rule::argument)
    }

    /// The text of the token that is `distance` places before the failure.
    fn back(&self, distance: usize) -> &str {
        self.before.len().checked_sub(distance).map_or("", |index| self.before[index].text)
    }

    fn bad_quotes(&self) -> Option<Diagnostic> {
        let found = self.after.first()?;
        let mut line = std::iter::once(found).chain(self.after[1..].iter().take_while(|token| !token.starts_line()));
        match found.text {
            "“" | "”" | "„" | "‘" | "’" | "«" | "»" => Some(problem::curly_quotes(found.span)),
            "'" => Some(problem::single_quotes(found.span)),
            _ => line.find(|token| token.rule == Rule::unclosed).map(|token| match &token.text[..1] {
                "\"" if token.text.contains(['”', '“']) => problem::curly_quotes(token.span),
                mark => problem::unclosed_quote(token.span, mark),
            }),
        }
    }

    fn no_declaration(&self) -> Option<Diagnostic> {
        let first = self.after.first().filter(|first| self.before.is_empty() && first.rule == Rule::word)?;
        let second = self.after.get(1).map_or("", |token| token.text);
        Some(match (home(first.text), nearest(first.text, KEYWORDS)) {
            (Some(home), _) => problem::belongs_in(first.span, first.text, home),
            (None, None) if first.text == "predictors" => {
                problem::no_declaration(first.span, first.text, "`scenario main = `")
            }
            (None, None) if matches!(second, "=" | "<-") => problem::bare_assignment(first.span, first.text),
            _ => problem::no_declaration(first.span, first.text, alternatives(KEYWORDS)).suggest(first.text, KEYWORDS),
        })
    }

    fn unquoted_path(&self) -> Option<Diagnostic> {
        let line = self.before.iter().rposition(Token::starts_line)?;
        let is_verb = |token: &Token| matches!(token.text, "read" | "join" | "summarise");
        let verb = line + self.before[line..].iter().rposition(is_verb)?;
        let rest = &self.section.tokens[verb + 1..];
        let length = 1 + rest
            .windows(2)
            .take_while(|pair| pair[0].span.end == pair[1].span.start && pair[1].text != "}")
            .count();
        let path = rest.get(..length).filter(|_| self.before.len() <= verb + length)?;
        let bare = |token: &Token| token.rule != Rule::string && !token.opens() && !token.closes() && token.text != "=";
        let text: String = path.iter().map(|token| token.text).collect();
        (self.section.tokens[0].text == "dataset" && !path[0].starts_line() && path.iter().all(bare))
            .then(|| problem::unquoted_path(path[0].span.to(path[length - 1].span), text))
    }

    fn foreign_symbol(&self) -> Option<Diagnostic> {
        let found = self.after.first()?;
        let (span, text) = (found.span, found.text);
        let last = self.before.last();
        let after_number = last.filter(|last| last.rule == Rule::number);
        let instead = |ours: &str| problem::foreign_symbol(span, text, ours);
        Some(match text {
            "&" | "&&" | "AND" => instead("and"),
            "|" | "||" | "OR" => instead("or"),
            "!" => instead("not"),
            "%in%" => problem::foreign_in(span),
            "<>" | "~=" | "≠" => instead("!="),
            "=>" | "≥" => instead(">="),
            "=<" | "≤" => instead("<="),
            "**" => instead("^"),
            "−" | "–" | "—" => instead("-"),
            "×" => instead("*"),
            "//" => problem::foreign_comment(span, text),
            "*" | "/" if found.starts_line() && self.before.is_empty() => problem::foreign_comment(span, text),
            ";" => problem::semicolon(span),
            "<-" => problem::arrow(span),
            "~" => problem::formula(span),
            "$" => problem::dollar(span),
            "." if self.expects_value() => problem::dot_as_missing(span),
            "%" => {
                let number = after_number?;
                let share: f64 = format!("{}e-2", number.text).parse().ok()?;
                // A setting takes a share. A column, such as HbA1c, may well hold percentages.
                let has_settings = matches!(self.section.tokens[0].text, "split" | "procedure" | "model" | "analysis");
                match has_settings && matches!(self.back(2), "=" | "(" | ",") {
                    true => problem::percent(number.span.to(span), share),
                    false => problem::percent_or_share(number.span.to(span), number.text, share),
                }
            }
            "==" | ":" if self.expects(Rule::EQUALS) && !self.expects(Rule::PLUS) => problem::not_equals(span, text),
            "=" if self.expects(Rule::COLON) && self.after.get(2).is_some_and(ends_entry) => problem::entry_colon(span),
            "=" if self.expects(Rule::EQUAL) => problem::single_equals(span),
            ":" if after_number.is_some() && !self.expects(Rule::COLON) => problem::range(span),
            _ if found.rule == Rule::word => {
                let number = after_number.filter(|number| number.span.end == span.start)?;
                problem::digit_first(number.span.to(span), format!("{}{text}", number.text))
            }
            _ => return None,
        })
    }

    fn unpaired_bracket(&self) -> Option<Diagnostic> {
        let (tokens, here) = (self.section.tokens, self.before.len());
        let partners = partners(tokens);
        let unclosed = (0..here).rfind(|&index| tokens[index].opens() && partners[index].is_none());
        let at_end = self.after.first().is_none_or(|found| found.starts_line() || found.closes());
        let at_end = at_end || self.before.last().is_some_and(Token::starts_line);
        if let Some(open) = unclosed.filter(|_| at_end).map(|index| &tokens[index]) {
            let closer = match open.text {
                "(" => ")",
                "[" => "]",
                _ => "}",
            };
            return Some(problem::unclosed_bracket(open.span, open.text, closer));
        }
        let found = self.after.first().filter(|found| found.closes() && partners[here].is_none())?;
        Some(problem::unopened_bracket(found.span, found.text))
    }

    fn misplaced_word(&self) -> Option<Diagnostic> {
        let (last, found) = (self.before.last()?, self.after.first());
        let text = found.map_or("", |found| found.text);
        let keyword = self.section.tokens[0].text;
        if self.expects(Rule::ELSE) && !self.expects(Rule::CLOSE_CURLY) && nearest(text, ["else"]).is_none() {
            return Some(problem::if_without_else(last.span));
        }
        if text == "," && self.back(2) == "(" && self.back(3) == "in" {
            return Some(problem::foreign_in(found?.span));
        }
        if text == "=" && last.text == "test" && keyword == "split" {
            return Some(problem::unnamed_test(last.span));
        }
        let first = self.before.iter().rfind(|token| token.starts_line())?;
        if let Some(home) = home(first.text).filter(|_| self.expects(Rule::EQUALS) && keyword == "variables") {
            return Some(problem::belongs_in(first.span, first.text, home));
        }
        let found = found.filter(|found| found.rule == Rule::word)?;
        if keyword == "split" && matches!(text, "train" | "training" | "development" | "derivation" | "fit") {
            return Some(problem::training_line(found.span, text));
        }
        let ends_here =
            self.after.get(1).is_none_or(|next| ends_entry(next) || matches!(next.text, "/" | "and" | "or"));
        if last.rule == Rule::number
            && !found.starts_line()
            && found.is_name()
            && self.expects(Rule::COMMA)
            && ends_here
        {
            return Some(problem::unit(found.span, text, last.text));
        }
        if self.expects(Rule::CLOSE_CURLY) && !self.expects(Rule::COMMA) {
            if keyword == "variant" && KEYWORDS.contains(&text) {
                return Some(problem::fixed_in_variant(found.span, text));
            }
            return home(text).map(|home| problem::belongs_in(found.span, text, home));
        }
        None
    }

    fn unexpected(&self) -> Diagnostic {
        let mut wanted: Vec<String> = Vec::new();
        for words in self.expected.iter().filter_map(|&rule| describe(rule, self)) {
            if !wanted.contains(&words) {
                wanted.push(words);
            }
        }
        // After a name, brackets and labels are possible but seldom what is missing.
        if wanted.len() > 1 {
            wanted.retain(|words| words != "a label");
        }
        let list = crate::words::list(wanted.clone(), "or");
        let diagnostic = match (self.after.first(), self.before.last()) {
            (Some(found), _) => problem::expected(found.span, list, format!("`{}`", found.text)),
            (None, last) => problem::expected(last.map_or(Span::default(), |last| last.span), list, "nothing more"),
        };
        let keyword = self.section.tokens[0].text;
        let line = self.before.iter().rfind(|token| token.starts_line()).map(|first| first.text);
        let line = line
            .filter(|word| keyword == "dataset" && matches!(*word, "missing" | "join" | "rename" | "absent" | "stack"));
        let diagnostic = diagnostic.hint(problem::example(line.unwrap_or(keyword)));
        match self.after.first() {
            Some(found) if found.rule == Rule::word => {
                let keywords = wanted.iter().filter_map(|words| words.strip_prefix('`')?.strip_suffix('`'));
                match found.is_name() && self.expects(Rule::COMMA) && !self.expects(Rule::ON) {
                    true => diagnostic.hint(problem::SEPARATE).suggest(found.text, keywords.chain(["and", "or"])),
                    false => diagnostic.suggest(found.text, keywords),
                }
            }
            _ => diagnostic,
        }
    }
}

fn ends_entry(token: &Token) -> bool {
    token.starts_line() || matches!(token.text, "," | "}")
}

/// The block in which a statement that starts with this word belongs.
fn home(word: &str) -> Option<&'static str> {
    match word {
        "read" | "join" | "summarise" | "stack" | "rename" | "absent" | "missing" | "id" | "person" => {
            Some("dataset NAME")
        }
        "include" | "exclude" => Some("cohort"),
        "test" => Some("split"),
        "positive" | "negative" => Some("outcome NAME"),
        "weight" | "strata" | "cluster" => Some("survey"),
        "seed" | "manuscript" => Some("study \"Title\""),
        _ => None,
    }
}

/// What to call a rule that was expected, unless it only carries on what was already complete.
fn describe(rule: Rule, failure: &Failure) -> Option<String> {
    let after_value = failure.expects(Rule::PLUS);
    let words = match rule {
        Rule::expression | Rule::operand | Rule::argument | Rule::entry => "a value",
        Rule::name | Rule::assignment | Rule::binding => "a name",
        Rule::string if failure.back(1) == "because" => "a reason in quotation marks",
        Rule::string => "a label",
        Rule::location => "a path in quotation marks",
        Rule::EOI | Rule::LINE_END => "a new line",
        Rule::EQUALS if !after_value => "`=`",
        Rule::COLON => "`:`",
        Rule::COMMA => "`,`",
        Rule::CLOSE_ROUND => "`)`",
        Rule::CLOSE_SQUARE => "`]`",
        Rule::OPEN_CURLY | Rule::block if !after_value => "`{`",
        Rule::CLOSE_CURLY => "`}`",
        Rule::IN if !after_value => "`in`",
        _ => {
            let keyword = format!("{rule:?}").to_lowercase();
            let others = ["because", "calibration", "else", "for", "on", "then", "to", "when"];
            let known = KEYWORDS.contains(&keyword.as_str()) || others.contains(&keyword.as_str());
            return (known || home(&keyword).is_some()).then(|| format!("`{keyword}`"));
        }
    };
    Some(words.to_owned())
}
