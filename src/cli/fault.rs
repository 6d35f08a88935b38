//! Why a command stops, and writing to the two streams.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

pub type Result<T> = std::result::Result<T, Fault>;

#[derive(Debug)]
pub enum Fault {
    /// The study, the data or the claims are at fault.
    Input(String),
    /// The same, where the command has already said why.
    Told,
    Usage(String),
    /// Whoever read stdout has had enough, as `head` does.
    Unheard,
}

impl Fault {
    pub fn new(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// For `map_err`, to name the file that `action` ("read", "write") failed on.
    pub fn at<Cause: Display>(action: &'static str, path: &Path) -> impl FnOnce(Cause) -> Self {
        move |cause| Self::new(format!("cannot {action} {}: {cause}", path.display()))
    }

    pub fn into_message(self) -> String {
        match self {
            Self::Input(message) | Self::Usage(message) => message,
            Self::Told | Self::Unheard => String::new(),
        }
    }

    pub fn report(&self) -> ExitCode {
        if let Self::Input(message) | Self::Usage(message) = self {
            tell(format!("error: {message}"));
        }
        ExitCode::from(match self {
            Self::Unheard => 0,
            Self::Input(_) | Self::Told => 1,
            Self::Usage(_) => 2,
        })
    }
}

impl<Error: Display> From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::new(error)
    }
}

/// Writes a result to stdout as it is.
pub fn emit(bytes: impl AsRef<[u8]>) -> Result<()> {
    io::stdout().write_all(bytes.as_ref()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Fault::Unheard,
        _ => Fault::new(format!("cannot write the output: {error}")),
    })
}

/// Writes a line of results to stdout.
pub fn say(line: impl Display) -> Result<()> {
    emit(format!("{line}\n"))
}

/// Writes a line of progress or diagnostics to stderr. A closed stderr must not end a run.
pub fn tell(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}

pub fn has_colour() -> bool {
    io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()
}
