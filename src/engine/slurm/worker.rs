//! What a job does: it rebuilds its part of the graph from an order, and runs that as any machine would.

use std::{
    collections::HashMap,
    ffi::OsString,
    fs,
    io::{self, ErrorKind, Write},
    path::Path,
    thread,
    time::{Duration, Instant},
};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{Site, job::Files};
use crate::engine::{
    Error, FINGERPRINT, Failure, Kind, Note, Options, Store,
    digest::Digest,
    nodes::{Body, Node, Nodes},
    queue::Batch,
    run::run_nodes,
    store::{self, Address},
    values::Values,
};

/// The order itself states the site's delay, so the wait for the order cannot depend on it.
const ORDER_DELAY: Duration = Duration::from_secs(120);

/// In its file an order follows the fingerprint, which any version can read.
#[derive(Serialize, Deserialize)]
struct Order {
    cores: usize,
    file_delay: Duration,
    inputs: Vec<Address>,
    tasks: Vec<Item>,
}

#[derive(Serialize, Deserialize)]
struct Item {
    batch: usize,
    kind: String,
    key: Digest,
    note: Note,
    #[serde(with = "serde_bytes")]
    settings: Vec<u8>,
    /// Indices into the order's inputs.
    inputs: Vec<usize>,
}

/// What the store cannot tell of one batch.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Receipt {
    pub seconds: f64,
    pub failures: HashMap<Digest, Failure>,
}

pub(super) fn write_order<'a>(
    files: &Files,
    batches: impl Iterator<Item = &'a Batch>,
    values: &Values,
    site: &Site,
) -> Result<(), Error> {
    let (mut inputs, mut tasks) = (IndexSet::new(), Vec::new());
    for (index, batch) in batches.enumerate() {
        for &(node, key) in &batch.tasks {
            let node = &values.nodes[node];
            tasks.push(Item {
                batch: index,
                kind: node.kind().to_owned(),
                key,
                note: node.note.clone().siblings(index),
                settings: node.settings.clone(),
                inputs: node.inputs.iter().map(|&input| inputs.insert_full(input).0).collect(),
            });
        }
    }
    let inputs = inputs.into_iter().map(|input| values.address(input).expect("a batch's inputs succeeded")).collect();
    let order = Order { cores: site.cores.get(), file_delay: site.file_delay_seconds, inputs, tasks };
    save(&files.order, FINGERPRINT, &order)
}

/// Runs one job. `arguments` are those that follow `worker` on the command line. A task's failure is no error here.
pub fn work(kinds: Vec<Kind>, arguments: &[OsString]) -> Result<(), Error> {
    let [cache, name, index] = arguments else { return Err(Error::WorkerArguments) };
    let name = name.to_str().filter(|name| Digest::from_hex(name).is_some()).ok_or(Error::WorkerArguments)?;
    let index = index.to_str().and_then(|index| index.parse().ok()).ok_or(Error::WorkerArguments)?;
    let store = Store::open(Path::new(cache))?;
    let files = Files::new(&store, name, index);
    let bytes = patiently(ORDER_DELAY, &files.order, || fs::read(&files.order))?;
    let order = bytes.strip_prefix(FINGERPRINT.as_bytes()).ok_or(Error::OtherVersion)?;
    let order: Order = postcard::from_bytes(order).map_err(io::Error::other).map_err(Error::reading(&files.order))?;

    order.await_inputs(&store)?;
    let nodes = order.nodes(&kinds).ok_or(Error::OtherVersion)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(order.cores).build()?;
    let run = pool.install(|| run_nodes(nodes, &store, &Options::default(), &()))?;
    if run.summary.failed > 0 {
        // A task that failed because its input was collected meanwhile deserves another try.
        order.await_inputs(&store)?;
    }

    let mut receipts = vec![Receipt::default(); order.tasks.last().map_or(0, |task| task.batch + 1)];
    for measured in &run.batches {
        receipts[order.tasks[measured.first - order.inputs.len()].batch].seconds += measured.seconds;
    }
    for (node, task) in (order.inputs.len()..).zip(&order.tasks) {
        receipts[task.batch].failures.extend(run.values.address(node).err().map(|failure| (task.key, failure)));
    }
    save(&files.receipts, "", &receipts)
}

impl Order {
    fn await_inputs(&self, store: &Store) -> Result<(), Error> {
        self.inputs.iter().try_for_each(|&input| {
            let look = || store.find(input.key).filter(|&found| found == input).ok_or(ErrorKind::NotFound.into());
            patiently(self.file_delay, &store.file(input.key), look).map(drop)
        })
    }

    fn nodes(&self, kinds: &[Kind]) -> Option<Nodes> {
        let mut nodes = Nodes::default();
        for &address in &self.inputs {
            nodes.push(Node { note: Note::default(), settings: vec![], inputs: vec![], body: Body::Stored(address) });
        }
        for Item { kind, note, settings, inputs, .. } in &self.tasks {
            let body = Body::Task(*kinds.iter().find(|known| known.name == kind)?);
            nodes.push(Node { note: note.clone(), settings: settings.clone(), inputs: inputs.clone(), body });
        }
        Some(nodes)
    }
}

/// Reads a file that the shared file system may not show yet.
fn patiently<T>(delay: Duration, path: &Path, read: impl Fn() -> io::Result<T>) -> Result<T, Error> {
    let start = Instant::now();
    loop {
        match read() {
            Err(_) if start.elapsed() < delay => thread::sleep(Duration::from_millis(250)),
            result => return result.map_err(Error::reading(path)),
        }
    }
}

fn save(path: &Path, heading: &str, content: &impl Serialize) -> Result<(), Error> {
    let bytes = postcard::to_extend(content, Vec::from(heading)).expect("orders and receipts suit postcard");
    store::replace(path, |file| file.write_all(&bytes)).map_err(Error::writing(path))
}
