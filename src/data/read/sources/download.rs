//! Fetches an address into a temporary file.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;
use ureq::Agent;
use ureq::http::Uri;
use ureq::tls::TlsConfig;

use crate::data::read::input::{MOST_STREAMED, STREAM_LIMIT};
use crate::data::read::{Cause, Error, Result};

/// The longest wait for a name, a connection or the next bytes.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(30));
const PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(1)];

/// How far a download has come.
#[derive(Debug, Clone, Copy)]
pub struct Progress<'a> {
    pub url: &'a str,
    pub bytes: u64,
    pub total: Option<u64>,
    /// The last report for this address, whether or not it succeeded.
    pub done: bool,
}

enum Failure {
    /// Another attempt may succeed.
    Passing(String),
    Lasting(Error),
}

/// Refuses all but https and plain http to this computer, and says whether it is the latter.
pub fn check(url: &str) -> Result<bool> {
    let address: Uri = url.parse().map_err(|error| Cause::Download(format!("this is no address ({error})")))?;
    match (address.scheme_str(), address.host()) {
        (Some("https"), _) => Ok(false),
        (Some("http"), Some("127.0.0.1" | "localhost" | "[::1]")) => Ok(true),
        _ => Err(Cause::Insecure.into()),
    }
}

/// `pinned` says that a hash will show whether the transfer was whole.
pub fn fetch(url: &str, folder: &Path, pinned: bool, progress: &dyn Fn(Progress)) -> Result<NamedTempFile> {
    let agent = agent(check(url)?);
    fs::create_dir_all(folder).map_err(|error| Cause::Io(format!("{} cannot be made: {error}", folder.display())))?;
    let mut state = Progress { url, bytes: 0, total: None, done: false };
    let mut pauses = PAUSES.into_iter();
    let outcome = loop {
        match attempt(&agent, folder, pinned, &mut state, progress) {
            Ok(file) => break Ok(file),
            Err(Failure::Lasting(error)) => break Err(error),
            Err(Failure::Passing(reason)) => match pauses.next() {
                Some(pause) => thread::sleep(pause),
                None => break Err(Cause::Download(format!("{reason}, in {} attempts", PAUSES.len() + 1)).into()),
            },
        }
    };
    progress(Progress { done: true, ..state });
    outcome
}

/// The proxy comes from the environment, or on Windows from the system's settings.
fn agent(loopback: bool) -> Agent {
    #[expect(deprecated, reason = "ring lacks post-quantum algorithms, but builds with a C compiler alone")]
    let cryptography = Arc::new(rustls::crypto::ring::default_provider());
    let config = Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).build())
        .user_agent(concat!("prespec/", env!("CARGO_PKG_VERSION")))
        .timeout_resolve(PATIENCE)
        .timeout_connect(PATIENCE)
        .timeout_per_write(PATIENCE)
        .timeout_per_read(PATIENCE);
    // Neither kind of address may redirect to plain http elsewhere.
    let config = if loopback { config.proxy(None).max_redirects(0) } else { config.https_only(true) };
    config.build().new_agent()
}

fn attempt(
    agent: &Agent,
    folder: &Path,
    pinned: bool,
    state: &mut Progress,
    progress: &dyn Fn(Progress),
) -> Result<NamedTempFile, Failure> {
    let lasting = |cause: Cause| Failure::Lasting(cause.into());
    let answer = |status| format!("the server answered with status {status}");
    let response = agent.get(state.url).call().map_err(|error| match error {
        ureq::Error::StatusCode(status @ (408 | 429 | 500..)) => Failure::Passing(answer(status)),
        ureq::Error::StatusCode(status) => lasting(Cause::Download(answer(status))),
        ureq::Error::Io(_) | ureq::Error::Timeout(_) | ureq::Error::ConnectionFailed | ureq::Error::Protocol(_) => {
            Failure::Passing(error.to_string())
        }
        error => lasting(Cause::Download(error.to_string())),
    })?;
    if response.status() != 200 {
        return Err(lasting(Cause::Download(answer(response.status().as_u16()))));
    }
    (state.bytes, state.total) = (0, response.body().content_length());
    if state.total.is_none() && !response.headers().contains_key("transfer-encoding") && !pinned {
        return Err(lasting(Cause::UnknownLength));
    }
    let unwritable = |error| lasting(Cause::Io(format!("{} cannot be written: {error}", folder.display())));
    // Only its owner can read a temporary file, and it stays so when it is kept.
    let mut file = NamedTempFile::new_in(folder).map_err(unwritable)?;
    let mut body = response.into_body().into_reader();
    let mut buffer = vec![0; 64 << 10];
    loop {
        if state.total.unwrap_or(state.bytes) > MOST_STREAMED {
            return Err(lasting(STREAM_LIMIT));
        }
        progress(*state);
        match body.read(&mut buffer).map_err(|error| Failure::Passing(format!("the transfer broke off ({error})")))? {
            0 => return Ok(file),
            count => {
                file.write_all(&buffer[..count]).map_err(unwritable)?;
                state.bytes += count as u64;
            }
        }
    }
}
