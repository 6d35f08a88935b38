//! What the language takes at a place in a study.

use super::vocabulary::{self as words, Words};
use crate::lang::{self, Nest};
use crate::schema::{Declaration, Kind, Registry, Setting};

/// What may be written. Several of these can fit one place.
#[derive(Clone, Copy)]
pub enum Wanted {
    Keywords(Words),
    /// The declarations that a variant may hold.
    Changes,
    Functions(Words),
    Call(&'static Declaration),
    Setting(&'static Setting),
    Word(&'static str),
    /// The study's declarations with this keyword.
    Declared(&'static str),
    Finding,
    Expression,
}

/// At the innermost nest.
pub fn wanted(nests: &[Nest], registry: &Registry) -> Vec<Wanted> {
    let mut wanted = statement(&nests[0], vec![Wanted::Keywords(words::DECLARATIONS)], registry);
    for pair in nests.windows(2) {
        wanted = match pair[1].bracket.as_str() {
            "(" => arguments(&pair[0], &pair[1], wanted, registry),
            "{" => block(&pair[0], &pair[1], wanted, registry),
            _ => wanted,
        };
    }
    wanted
}

/// In a line that starts with one of these keywords.
fn statement(nest: &Nest, keywords: Vec<Wanted>, registry: &Registry) -> Vec<Wanted> {
    let Some(first) = nest.item.first() else { return keywords };
    let has = |token: &str| nest.item.iter().any(|other| other == token);
    let calls = |all: &[&'static Declaration]| all.iter().copied().map(Wanted::Call).collect::<Vec<_>>();
    match first.as_str() {
        "waive" if nest.item.len() == 1 => vec![Wanted::Finding],
        "waive" => vec![Wanted::Word("because")],
        "include" | "exclude" if !has("when") => vec![Wanted::Word("when")],
        "include" | "exclude" | "missing" | "absent" | "rename" => vec![Wanted::Expression],
        _ if has("on") => vec![Wanted::Expression],
        _ if has("for") || first == "stack" && has("in") => vec![Wanted::Declared("let")],
        _ if !has("=") => Vec::new(),
        "model" => [calls(&registry.learners), vec![Wanted::Functions(words::GIVEN)]].concat(),
        "analysis" => calls(&registry.analyses),
        "intervals" => values(&lang::INTERVALS, registry),
        "scenario" => vec![Wanted::Declared("scenario"), Wanted::Expression, Wanted::Functions(words::TERMS)],
        "test" | "calibration" => {
            vec![Wanted::Functions(words::RANDOM), Wanted::Expression, Wanted::Declared("outcome")]
        }
        _ => vec![Wanted::Expression],
    }
}

fn block(outer: &Nest, nest: &Nest, around: Vec<Wanted>, registry: &Registry) -> Vec<Wanted> {
    let keyword = outer.item.first().map_or("", String::as_str);
    let keywords = |all: &[Words]| statement(nest, all.iter().copied().map(Wanted::Keywords).collect(), registry);
    let definitions = |functions: Words| match nest.setting() {
        Some(_) => vec![Wanted::Expression, Wanted::Functions(functions)],
        None => Vec::new(),
    };
    match keyword {
        "model" if outer.bracket.is_empty() => settings(registry.procedure, nest, registry),
        // A `case`, or a map.
        _ if outer.setting().is_some() || outer.bracket == "(" || outer.bracket == "[" => around,
        "procedure" => settings(registry.procedure, nest, registry),
        "summarise" if outer.item.iter().any(|token| token == "on") => definitions(words::SUMMARIES),
        "read" | "join" | "summarise" => settings(registry.read, nest, registry),
        "variables" => definitions(&[]),
        "dataset" => keywords(&[words::STEPS, words::IN_DATASET]),
        "stack" => keywords(&[words::STEPS]),
        "cohort" => keywords(&[words::IN_COHORT]),
        "split" => keywords(&[words::IN_SPLIT]),
        "variant" => statement(nest, vec![Wanted::Changes], registry),
        _ => match lang::BLOCK_SETTINGS.iter().find(|(block, _)| *block == keyword) {
            Some((_, declared)) => settings(declared, nest, registry),
            None => around,
        },
    }
}

fn arguments(outer: &Nest, nest: &Nest, mut around: Vec<Wanted>, registry: &Registry) -> Vec<Wanted> {
    let name = outer.item.last().map_or("", String::as_str);
    let called = around.iter().find_map(|wanted| match wanted {
        Wanted::Call(declaration) if declaration.name == name => Some(*declaration),
        _ => None,
    });
    let Some(called) = called else {
        around.retain(|wanted| !matches!(wanted, Wanted::Setting(_) | Wanted::Functions(_)));
        return match name {
            "best" => vec![Wanted::Declared("scenario")],
            "tune" => around,
            "random" => vec![Wanted::Expression, Wanted::Declared("outcome")],
            _ => vec![Wanted::Expression, Wanted::Declared("scenario")],
        };
    };
    let mut wanted = settings(called.settings, nest, registry);
    // Arguments without a name come first, and fill the settings in order.
    let unnamed = nest.earlier.iter().take_while(|name| name.is_none()).count();
    if nest.setting().is_none() && unnamed == nest.earlier.len() {
        wanted.extend(called.settings.get(unnamed).into_iter().flat_map(|setting| values(&setting.kind, registry)));
    }
    if nest.setting().is_some() && registry.learners.iter().any(|learner| learner.name == name) {
        wanted.push(Wanted::Functions(words::TUNE));
    }
    wanted
}

fn settings(declared: &'static [Setting], nest: &Nest, registry: &Registry) -> Vec<Wanted> {
    match nest.setting() {
        Some(name) => {
            let kinds = declared.iter().filter(|setting| setting.name == name);
            kinds.flat_map(|setting| values(&setting.kind, registry)).chain([Wanted::Declared("let")]).collect()
        }
        None if nest.item.is_empty() => {
            let is_unset = |setting: &&Setting| !nest.earlier.iter().flatten().any(|name| name == setting.name);
            declared.iter().filter(is_unset).map(Wanted::Setting).collect()
        }
        None => Vec::new(),
    }
}

fn values(kind: &Kind, registry: &Registry) -> Vec<Wanted> {
    match *kind {
        Kind::Logical => vec![Wanted::Keywords(words::TRUTHS)],
        Kind::Word(words) => words.iter().copied().map(Wanted::Word).collect(),
        Kind::List(item) | Kind::Map(item) => values(item, registry),
        Kind::Either(kinds) => kinds.iter().flat_map(|kind| values(kind, registry)).collect(),
        Kind::Call(calls) => calls.iter().map(Wanted::Call).collect(),
        Kind::Learner => {
            registry.learners.iter().copied().map(Wanted::Call).chain([Wanted::Declared("model")]).collect()
        }
        Kind::Model => vec![Wanted::Declared("model"), Wanted::Functions(words::BEST)],
        Kind::Scenario => vec![Wanted::Declared("scenario")],
        Kind::Variant => vec![Wanted::Declared("variant")],
        Kind::Column | Kind::Condition => vec![Wanted::Expression, Wanted::Declared("scenario")],
        _ => Vec::new(),
    }
}
