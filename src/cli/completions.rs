//! `prespec completions`.

use super::fault::{Result, emit};

/// Print a script with which a shell completes prespec's commands and options
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(prespec completions bash)                                 in ~/.bashrc
  source <(prespec completions zsh)                                  in ~/.zshrc, after compinit
  prespec completions fish | source                                  in config.fish
  prespec completions powershell | Out-String | Invoke-Expression    in $PROFILE")]
pub struct Arguments {
    /// The shell
    shell: clap_complete::Shell,
}

pub fn main(arguments: &Arguments) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut super::interface(), "prespec", &mut script);
    emit(script)
}
