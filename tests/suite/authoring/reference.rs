//! The pages that are made from the code. With `PRESPEC_UPDATE=1` they are rewritten.

use std::fs;

use prespec::lang::{BLOCK_SETTINGS, INTERVALS, describe_fallback, describe_kind};
use prespec::schema::{Declaration, Kind, Setting};

use crate::project::repository;

const NOTICE: &str = "<!-- Generated from the code. To update it, run the tests with PRESPEC_UPDATE=1. -->";

fn assert_current(name: &str, page: &str) {
    if std::env::var_os("PRESPEC_UPDATE").is_some() {
        fs::write(repository(name), page).unwrap();
    }
    let written = fs::read_to_string(repository(name)).unwrap().replace("\r\n", "\n");
    assert!(written == page, "{name} is out of date; run the tests with PRESPEC_UPDATE=1");
}

/// Nothing where there are no rows.
fn table<const COLUMNS: usize>(head: [&str; COLUMNS], rows: impl Iterator<Item = [String; COLUMNS]>) -> String {
    let rows: String =
        rows.map(|row| format!("| {} |\n", row.map(|cell| cell.replace('|', "\\|")).join(" | "))).collect();
    if rows.is_empty() { rows } else { format!("\n| {} |\n{}|\n{rows}", head.join(" | "), "|---".repeat(COLUMNS)) }
}

fn sentence(phrase: &str) -> String {
    let mut letters = phrase.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

fn calls_in(kind: &Kind) -> Vec<&'static Declaration> {
    match *kind {
        Kind::Call(calls) => calls.iter().collect(),
        Kind::List(item) | Kind::Map(item) => calls_in(item),
        Kind::Either(kinds) => kinds.iter().flat_map(calls_in).collect(),
        _ => Vec::new(),
    }
}

/// Their table, and then the calls that they take.
fn settings(settings: &[Setting], level: usize) -> String {
    let row = |Setting { name, kind, fallback, help }: &Setting| {
        [format!("`{name}`"), help.to_string(), describe_kind(kind), describe_fallback(fallback)]
    };
    let inner = settings.iter().map(|setting| calls(&calls_in(&setting.kind), &format!("{} = ", setting.name), level));
    table(["Setting", "Meaning", "Takes", "Default"], settings.iter().map(row)) + &inner.collect::<String>()
}

fn calls(calls: &[&Declaration], prefix: &str, level: usize) -> String {
    let section = |call: &&Declaration| {
        let heading = format!("{} `{prefix}{}`", "#".repeat(level), call.name);
        format!("\n{heading}\n\n{}\n{}", sentence(call.summary), settings(call.settings, level + 1))
    };
    calls.iter().map(section).collect()
}

#[test]
fn the_page_of_settings_is_current() {
    let registry = prespec::plan::registry();
    let mut page = format!(
        "# Settings\n\n{NOTICE}\n\nEvery setting that a study can write. Arguments without a name fill a call's settings in the \
         order shown here.\nA learner's setting may also be `tune(a, b, …)`. [language.md](language.md) gives the rules.\n"
    );
    for (block, declared) in
        BLOCK_SETTINGS.into_iter().chain([("read", registry.read), ("procedure", registry.procedure)])
    {
        page += &format!("\n## `{block}`\n{}", settings(declared, 3));
    }
    page += &format!("\n## `intervals`\n{}", calls(&calls_in(&INTERVALS), "intervals = ", 3));
    page += &format!("\n## Learners\n{}", calls(&registry.learners, "", 3));
    page += &format!("\n## Analyses\n{}", calls(&registry.analyses, "", 3));
    assert_current("docs/settings.md", &page);
}

fn subcommands(command: &clap::Command) -> impl Iterator<Item = &clap::Command> {
    command.get_subcommands().filter(|command| !command.is_hide_set() && command.get_name() != "help")
}

fn argument(argument: &clap::Arg) -> [String; 2] {
    let mut help = argument.get_help().map(ToString::to_string).unwrap_or_default();
    if argument.get_action().takes_values() {
        let choices: Vec<_> =
            argument.get_possible_values().iter().map(|value| format!("`{}`", value.get_name())).collect();
        help.extend((!choices.is_empty()).then(|| format!(": {}", choices.join(", "))));
        help.extend(argument.get_default_values().iter().map(|value| format!(" [default: `{}`]", value.display())));
    }
    let short = argument.get_short().map(|letter| format!("-{letter}, ")).unwrap_or_default();
    [format!("`{short}{argument}`"), help]
}

fn command(command: &clap::Command, level: usize) -> String {
    let usage = command.clone().render_usage().to_string().replace("Usage: ", "");
    let about = sentence(&command.get_about().map(ToString::to_string).unwrap_or_default());
    let arguments = command.get_arguments().filter(|argument| !argument.is_hide_set() && argument.get_id() != "help");
    let examples = command.get_after_help().map(|text| format!("\n```text\n{text}\n```\n")).unwrap_or_default();
    let inner: String = subcommands(command).map(|inner| self::command(inner, level + 1)).collect();
    let (marks, name) = ("#".repeat(level), command.get_name());
    format!(
        "\n{marks} {name}\n\n{about}\n\n`{usage}`\n{}{examples}{inner}",
        table(["Argument", "Meaning"], arguments.map(argument))
    )
}

#[test]
fn the_page_of_commands_is_current() {
    let mut interface = prespec::cli::interface();
    interface.build();
    let row = |command: &clap::Command| {
        [format!("[`{0}`](#{0})", command.get_name()), command.get_about().map(ToString::to_string).unwrap_or_default()]
    };
    let page = format!(
        "# Commands\n\n{NOTICE}\n\n`prespec COMMAND --help` prints a command's section of this page. Results go to stdout, and \
         everything else to stderr.\nThe exit status is 0 if all is well, 1 if the study, the data or the claims are at fault, \
         and 2 for wrong usage.\nA pipe that closes early, as `head` does, changes neither the status nor the work that is done.\n{}{}",
        table(["Command", "Does"], subcommands(&interface).map(row)),
        subcommands(&interface).map(|inner| command(inner, 2)).collect::<String>()
    );
    assert_current("docs/commands.md", &page);
}
