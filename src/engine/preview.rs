//! What a run would do, and why, without doing it.

use std::collections::{HashMap, VecDeque};

use serde::Serialize;

use super::{
    FINGERPRINT, Graph, Manifest, Store,
    difference::difference,
    digest::Digest,
    manifest::{Record, Settings},
    nodes::{Node, Nodes},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Cached,
    WillRun,
    /// Its key depends on an output that is yet to be computed, and which may come out as before.
    MayRun,
}

#[derive(Clone, Debug, Serialize)]
pub struct Prospect {
    pub label: String,
    pub kind: &'static str,
    pub state: State,
    /// Empty if the task is cached.
    pub reason: String,
    pub fits: usize,
    pub seconds: f64,
    pub bytes: u64,
    /// The earlier prospects whose outputs it reads.
    pub inputs: Vec<usize>,
}

/// One prospect for each task, in the graph's order. `last` only improves the reasons.
pub fn preview(graph: &Graph, store: &Store, last: Option<&Manifest>) -> Vec<Prospect> {
    let nodes = &graph.nodes;
    let mut history = last.map(History::new);
    let nothing_is_stored = store.is_empty();
    let mut outputs: Vec<Option<Digest>> = Vec::with_capacity(nodes.len());
    let mut positions: Vec<Option<usize>> = Vec::with_capacity(nodes.len());
    let mut prospects = Vec::new();
    for node in nodes.iter() {
        if let Some(constant) = node.constant() {
            outputs.push(Some(constant.hash));
            positions.push(None);
            continue;
        }
        let key = node.key(|input| outputs[input]);
        let output = key.and_then(|key| store.find(key)).map(|address| address.hash);
        let state = match (output, key) {
            (Some(_), _) => State::Cached,
            (None, None) if !nothing_is_stored => State::MayRun,
            (None, _) => State::WillRun,
        };
        let record = history.as_mut().and_then(|history| history.take(node));
        let reason = match (last, record) {
            _ if state == State::Cached => String::new(),
            (None, _) => "it has not run before".to_owned(),
            (Some(last), _) if last.fingerprint != FINGERPRINT => "prespec changed".to_owned(),
            (Some(_), None) => "it is new".to_owned(),
            (Some(last), Some(record)) => reason(nodes, &outputs, node, record, &last.records),
        };
        let mut inputs: Vec<_> = node.inputs.iter().filter_map(|&input| positions[input]).collect();
        inputs.sort_unstable();
        inputs.dedup();
        outputs.push(output);
        positions.push(Some(prospects.len()));
        let note = &node.note;
        let (label, fits, seconds, bytes) = (note.label.clone(), note.fits, note.seconds, note.bytes);
        prospects.push(Prospect { label, kind: node.kind(), state, reason, fits, seconds, bytes, inputs });
    }
    prospects
}

/// The last run's records by kind and label. Those that share both are matched in order.
struct History<'a>(HashMap<(&'a str, &'a str), VecDeque<&'a Record>>);

impl<'a> History<'a> {
    fn new(manifest: &'a Manifest) -> Self {
        let mut records = HashMap::<_, VecDeque<_>>::new();
        for record in &manifest.records {
            records.entry((&*record.kind, &*record.label)).or_default().push_back(record);
        }
        Self(records)
    }

    fn take(&mut self, node: &'a Node) -> Option<&'a Record> {
        self.0.get_mut(&(node.kind(), &node.note.label))?.pop_front()
    }
}

fn reason(nodes: &Nodes, outputs: &[Option<Digest>], node: &Node, record: &Record, records: &[Record]) -> String {
    if record.settings != Settings::new(&node.settings) {
        return changed_setting(node, record).unwrap_or_else(|| "its settings changed".to_owned());
    }
    let mut inputs = node.inputs.iter().zip(&record.inputs).map(|(&input, &before)| (input, &records[before]));
    let changed = |&(input, before): &(usize, &Record)| {
        outputs[input].zip(before.output).is_some_and(|(now, before)| now != before)
    };
    if let Some((input, before)) = inputs.clone().find(changed) {
        let label = &nodes[input].note.label;
        return match changed_setting(&nodes[input], before) {
            Some(change) => format!("in its input `{label}`, {change}"),
            None => format!("its input `{label}` changed"),
        };
    }
    match inputs.find(|&(input, _)| outputs[input].is_none()) {
        Some((input, _)) => format!("it waits for `{}`", nodes[input].note.label),
        None if record.output.is_none() => "it did not finish last time".to_owned(),
        None => "its result is missing from the cache, or damaged".to_owned(),
    }
}

fn changed_setting(node: &Node, record: &Record) -> Option<String> {
    let Settings::Small(before) = &record.settings else { return None };
    if record.kind != node.kind() {
        return None;
    }
    difference("", &node.describe(before)?, &node.describe(&node.settings)?)
}
