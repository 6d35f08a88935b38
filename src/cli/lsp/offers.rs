//! The words that fit a place in a study, each with its help.

use indexmap::IndexSet;
use lsp_types::CompletionItemKind as Icon;

use super::document::Document;
use super::place::{self, Wanted};
use super::vocabulary::{self, Words};
use crate::lang::{self, Cursor, Function, Span, Symbol, describe_fallback, describe_kind, written};
use crate::schema::{Declaration, Setting};
use crate::words::counted;
use crate::{audit, plan};

/// What follows the name of a function, and of a setting.
pub const CALL: &str = "(";
pub const SET: &str = " = ";

pub struct Offer {
    /// As a study writes it.
    pub text: String,
    pub suffix: &'static str,
    pub kind: Icon,
    /// One line.
    pub detail: String,
    pub help: String,
    pub definition: Option<Span>,
}

impl Offer {
    fn new(text: &str, kind: Icon, detail: &str) -> Self {
        let suffix = match kind {
            Icon::FUNCTION => CALL,
            Icon::PROPERTY => SET,
            _ => "",
        };
        Self { text: text.to_owned(), suffix, kind, detail: detail.to_owned(), help: String::new(), definition: None }
    }

    fn help(self, help: String) -> Self {
        Self { help, ..self }
    }
}

/// The likeliest first.
pub fn at(cursor: &Cursor, document: &Document) -> Vec<Offer> {
    let scope = Scope { cursor, document, symbols: lang::outline(&document.text) };
    let wanted = place::wanted(&cursor.nests, &plan::registry());
    let mut offers: Vec<Offer> = wanted.into_iter().flat_map(|wanted| scope.offers(wanted)).collect();
    let mut seen = IndexSet::new();
    offers.retain(|offer| seen.insert((offer.text.clone(), offer.suffix)));
    offers
}

/// The declaration whose own name this is.
pub fn declared_at(word: Span, document: &Document) -> Option<Offer> {
    let symbols = lang::outline(&document.text);
    let mut all = symbols.iter().chain(symbols.iter().flat_map(|symbol| &symbol.children));
    declared(all.find(|symbol| symbol.name_span == word)?, &document.text)
}

struct Scope<'a> {
    cursor: &'a Cursor,
    document: &'a Document,
    symbols: Vec<Symbol>,
}

impl Scope<'_> {
    fn offers(&self, wanted: Wanted) -> Vec<Offer> {
        match wanted {
            Wanted::Keywords(all) => words(all, Icon::KEYWORD).collect(),
            Wanted::Changes => words(vocabulary::DECLARATIONS, Icon::KEYWORD)
                .filter(|offer| vocabulary::IN_VARIANT.contains(&offer.text.as_str()))
                .collect(),
            Wanted::Functions(all) => words(all, Icon::FUNCTION).collect(),
            Wanted::Call(declaration) => vec![call(declaration)],
            Wanted::Setting(setting) => {
                vec![Offer::new(setting.name, Icon::PROPERTY, setting.help).help(takes(setting))]
            }
            Wanted::Word(word) => vec![Offer::new(word, Icon::ENUM_MEMBER, "")],
            Wanted::Declared(keyword) => self.named(self.symbols.iter().filter(|symbol| symbol.kind == keyword)),
            Wanted::Finding => (audit::RULES.iter())
                .map(|rule| Offer::new(rule.name, Icon::ENUM_MEMBER, rule.summary).help(rule.explain()))
                .collect(),
            Wanted::Expression => self.expression(),
        }
    }

    fn is_inside(&self, symbol: &Symbol) -> bool {
        (symbol.span.start..=symbol.span.end).contains(&self.cursor.word.start)
    }

    /// Inside its own definition, a name means the column.
    fn named<'s>(&self, symbols: impl Iterator<Item = &'s Symbol>) -> Vec<Offer> {
        symbols
            .filter(|symbol| !self.is_inside(symbol))
            .filter_map(|symbol| declared(symbol, &self.document.text))
            .collect()
    }

    fn expression(&self) -> Vec<Offer> {
        // A variant's variables come before the study's, and those before a dataset's, which sees only its own.
        let (here, elsewhere): (Vec<_>, Vec<_>) = self.symbols.iter().partition(|symbol| self.is_inside(symbol));
        let in_dataset = here.iter().any(|symbol| symbol.kind == "dataset");
        let of_kind = |kind| elsewhere.iter().filter(move |symbol| symbol.kind == kind && !in_dataset);
        let blocks = here.iter().chain(of_kind("variables")).chain(of_kind("dataset"));
        let catalogue = &self.document.catalogue;
        let columns = match &catalogue.header {
            Some(header) if !in_dataset => header.iter().collect::<Vec<_>>(),
            header => catalogue.columns.keys().chain(header.iter().flatten()).collect(),
        };
        (self.levels().into_iter())
            .chain(self.named(blocks.flat_map(|block| &block.children)))
            .chain(self.offers(Wanted::Declared("let")))
            .chain(columns.into_iter().map(|name| self.column(name)))
            .chain(Function::ALL.iter().map(|(_, name, example)| Offer::new(name, Icon::FUNCTION, example)))
            .chain(words(vocabulary::FUNCTIONS, Icon::FUNCTION))
            .chain(words(vocabulary::IN_EXPRESSION, Icon::KEYWORD))
            .collect()
    }

    fn column(&self, name: &str) -> Offer {
        let Some((file, Some(profile))) = self.document.catalogue.columns.get(name) else {
            return Offer::new(&written(name), Icon::FIELD, "a column");
        };
        let detail =
            profile.label.as_ref().map_or(profile.kind.to_owned(), |label| format!("{label} ({})", profile.kind));
        let facts = format!("{}; missing in {}", profile.values(), counted(profile.missing, "row"));
        Offer::new(&written(name), Icon::FIELD, &detail)
            .help(format!("In {file}: {}", profile.problem.as_ref().unwrap_or(&facts)))
    }

    /// After `column ==`, that column's levels.
    fn levels(&self) -> Vec<Offer> {
        let Some([.., name, operator]) = self.cursor.nests.last().map(|nest| &nest.item[..]) else { return Vec::new() };
        let column = self.document.catalogue.columns.get(name.trim_matches('`'));
        let profile = column.and_then(|(_, profile)| profile.as_ref()).filter(|_| operator == "==" || operator == "!=");
        let levels = profile.into_iter().flat_map(|profile| &profile.levels);
        levels.map(|level| Offer::new(&level.value, Icon::VALUE, &counted(level.rows, "row"))).collect()
    }
}

fn words(words: Words, kind: Icon) -> impl Iterator<Item = Offer> {
    words.iter().map(move |(word, help)| Offer::new(word, kind, help))
}

fn takes(setting: &Setting) -> String {
    format!("Takes {}. Default: {}.", describe_kind(&setting.kind), describe_fallback(&setting.fallback))
}

fn call(Declaration { name, summary, settings }: &Declaration) -> Offer {
    let line = |setting: &Setting| format!("{}: {}. {}\n", setting.name, setting.help, takes(setting));
    let offer = Offer::new(name, Icon::FUNCTION, summary).help(settings.iter().map(line).collect());
    if settings.is_empty() { Offer { suffix: "", ..offer } } else { offer }
}

fn declared(symbol: &Symbol, text: &str) -> Option<Offer> {
    const LINES: usize = 12;
    let detail = symbol.label.as_ref().map_or(symbol.kind.to_owned(), |label| format!("{label} ({})", symbol.kind));
    let kind = if text[symbol.name_span.end..].starts_with('(') { Icon::FUNCTION } else { Icon::VARIABLE };
    let source = text[symbol.span.start..symbol.span.end].split_inclusive('\n').take(LINES).collect();
    let offer = Offer::new(&written(symbol.name.as_ref()?), kind, &detail).help(source);
    Some(Offer { definition: Some(symbol.name_span), ..offer })
}
