//! Why a command stops.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use super::terminal::tell;
use crate::words::printable;

pub type Result<T> = std::result::Result<T, Fault>;

#[derive(Debug)]
pub enum Fault {
    /// The study, the data or the claims are at fault.
    Input(String),
    /// The same, where the command has already said why.
    Told,
    Usage(String),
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
            Self::Told => String::new(),
        }
    }

    pub fn report(&self) -> ExitCode {
        if let Self::Input(message) | Self::Usage(message) = self {
            // It may quote a stranger's file.
            tell(format!("error: {}", Vec::from_iter(message.lines().map(printable)).join("\n")));
        }
        ExitCode::from(match self {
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
