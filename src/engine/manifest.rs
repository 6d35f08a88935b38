//! What a run's graph looked like, kept so that the next plan can say what changed. No result depends on it.

use serde::{Deserialize, Serialize};

use super::{Error, FINGERPRINT, Store, digest::Digest, graph::SMALL_BYTES, values::Values};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub(super) fingerprint: String,
    pub(super) records: Vec<Record>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub label: String,
    pub kind: String,
    /// The bytes of the task or constant, which are read as JSON only to explain a change.
    pub settings: Settings,
    pub inputs: Vec<usize>,
    pub output: Option<Digest>,
}

impl Manifest {
    pub(super) fn new(values: &Values) -> Self {
        let records = values.nodes.iter().enumerate().map(|(index, node)| Record {
            label: node.note.label.clone(),
            kind: node.kind().to_owned(),
            settings: Settings::new(&node.settings),
            inputs: node.inputs.clone(),
            output: values.hash(index),
        });
        Self { fingerprint: FINGERPRINT.to_owned(), records: records.collect() }
    }

    /// `slot` tells apart the studies that share a store.
    pub fn save(&self, store: &Store, slot: &str) -> Result<(), Error> {
        store.write(key(slot), &postcard::to_stdvec(self).expect("a manifest suits postcard")).map(drop)
    }

    pub fn load(store: &Store, slot: &str) -> Option<Self> {
        postcard::from_bytes(&store.read(key(slot))?.1).ok()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Settings {
    Small(#[serde(with = "serde_bytes")] Vec<u8>),
    Large(Digest),
}

impl Settings {
    pub fn new(bytes: &[u8]) -> Self {
        if bytes.len() <= SMALL_BYTES { Self::Small(bytes.to_vec()) } else { Self::Large(Digest::of(bytes)) }
    }
}

fn key(slot: &str) -> Digest {
    Digest::of_parts([b"manifest 1", slot.as_bytes()])
}
