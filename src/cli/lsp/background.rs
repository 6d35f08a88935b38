//! Checks each study against its data, whenever its author pauses.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::document::{Document, is_news};
use super::{Server, protocol};
use crate::audit;
use crate::cli::fault::Result;
use crate::cli::files::default_cache;
use crate::data::read::Sources;
use crate::lang::Diagnostic;
use crate::plan::{self, Checked, Plan};

const PAUSE: Duration = Duration::from_millis(200);
/// As much as the main thread has, for the deepest expression that a study may hold.
const STACK_BYTES: usize = 8 << 20;

/// Gives the channel for the addresses of changed studies.
pub fn start(server: Arc<Server>) -> Result<mpsc::Sender<String>> {
    let (sender, changes) = mpsc::channel();
    // In the shared pool, a keystroke's work would queue behind the reading of files.
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?;
    std::thread::spawn(move || {
        // Data that are slow to check get a longer pause, so that typing keeps at least half of the machine.
        let mut cost = Duration::ZERO;
        while let Ok(first) = changes.recv() {
            let rest = std::iter::from_fn(|| changes.recv_timeout(PAUSE + cost).ok());
            for address in rest.chain([first]).collect::<BTreeSet<String>>() {
                cost = pool.install(|| check(&server, &address)).unwrap_or_default();
            }
        }
    });
    Ok(sender)
}

/// Gives the time that the part took which every edit repeats.
fn check(server: &Server, address: &str) -> Option<Duration> {
    let mut document = server.documents().get(address)?.clone();
    let path = protocol::path(&document.address)?;
    let sources = sources(&path);
    let fresh = sources.as_ref().ok().and_then(|sources| document.catalogue.refreshed(&document.text, &path, sources));
    if let Some(catalogue) = fresh {
        document.catalogue = Arc::new(catalogue);
        server.documents().get_mut(address)?.catalogue = document.catalogue.clone();
    }
    let (started, told) = (Instant::now(), document.at_once());
    let found = sources.and_then(|sources| against_data(&document, &sources)).unwrap_or_else(|problems| problems);
    document.from_data = found.into_iter().filter(|diagnostic| is_news(diagnostic, &told)).collect();
    let all = [told, document.from_data.clone()].concat();

    let mut documents = server.documents();
    if let Some(current) = documents.get_mut(address).filter(|current| current.text == document.text) {
        current.from_data = document.from_data;
        server.publish(current, &all);
    }
    Some(started.elapsed())
}

/// To open a stranger's study must download nothing and write nothing.
fn sources(study: &Path) -> std::result::Result<Sources, Vec<Diagnostic>> {
    Sources::local(study, &default_cache(study)).map(Sources::offline).map_err(|error| vec![error.diagnostic(None)])
}

fn against_data(document: &Document, sources: &Sources) -> std::result::Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    // While a study is being written, nothing is computed from the outcomes of its test partitions.
    let checked = Checked::new(&plan::compile(&document.text, &[])?, sources, true)?;
    let problems = Plan::new(&checked).err().unwrap_or_default();
    Ok([audit::unwaived(&checked.findings), problems].concat())
}
