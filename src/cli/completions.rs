//! `prespec completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Command, ValueHint};
use clap_complete::Shell;

use super::fault::Result;
use super::terminal::emit;
use crate::audit::RULES;

/// Print a script with which a shell completes prespec's commands and options
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  eval \"$(prespec completions bash)\"                                in ~/.bashrc
  source <(prespec completions zsh)                                  in ~/.zshrc, after compinit
  prespec completions fish | source                                  in config.fish
  prespec completions powershell | Out-String | Invoke-Expression    in $PROFILE")]
pub struct Arguments {
    /// The shell
    shell: Shell,
}

pub fn main(Arguments { shell }: &Arguments) -> Result<()> {
    // The generators would offer hidden commands too.
    let whole = super::interface();
    let shown = whole.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut interface = Command::new("prespec").version(env!("CARGO_PKG_VERSION")).subcommands(shown.map(with_hints));
    let mut script = Vec::new();
    clap_complete::generate(*shell, &mut interface, "prespec", &mut script);
    if *shell == Shell::Fish {
        script.extend(interface.get_subcommands().filter_map(choices_for_fish).flat_map(String::into_bytes));
    }
    emit(script)
}

/// Unless it is told, bash breaks a path at its spaces, and every shell offers files for a number.
fn with_hints(command: Command) -> Command {
    let hint = |argument: Arg| match argument.get_value_names().and_then(<[_]>::first).map(|name| name.as_str()) {
        _ if !argument.get_action().takes_values() => argument,
        Some("DIR") => argument.value_hint(ValueHint::DirPath),
        Some("FILE" | "DATA") => argument.value_hint(ValueHint::FilePath),
        Some("FINDING") => argument.value_parser(PossibleValuesParser::new(RULES.iter().map(|rule| rule.name))),
        _ if argument.is_positional() || !argument.get_possible_values().is_empty() => argument,
        _ => argument.value_hint(ValueHint::Other),
    };
    command.mut_args(hint).mut_subcommands(with_hints)
}

/// fish's generator passes over positional arguments.
fn choices_for_fish(command: &Command) -> Option<String> {
    let choices = command.get_positionals().flat_map(Arg::get_possible_values);
    let (name, choices) =
        (command.get_name(), Vec::from_iter(choices.map(|choice| choice.get_name().to_owned())).join(" "));
    (!choices.is_empty())
        .then(|| format!("complete -c prespec -n '__fish_seen_subcommand_from {name}' -f -a '{choices}'\n"))
}
