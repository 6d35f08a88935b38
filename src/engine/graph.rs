//! Building a graph of constants and tasks.

use std::{
    any::{TypeId, type_name},
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, BufWriter, Write},
    sync::Arc,
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Kind, Ref, Task,
    digest::Digest,
    nodes::{Body, Constant, Node, Nodes},
    reference,
    task::{Value, describe},
};

/// The most bytes of a task or constant that are kept to explain a change.
pub(super) const SMALL_BYTES: usize = 8 << 10;

/// What people and the scheduler are told about a task. None of it reaches a key.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Note {
    pub(super) label: String,
    pub(super) fits: usize,
    pub(super) seconds: f64,
    pub(super) bytes: u64,
    pub(super) siblings: Option<u64>,
}

impl Note {
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    pub fn fits(self, fits: usize) -> Self {
        Self { fits, ..self }
    }

    /// Estimates of the time on one core and of the working memory. A batch of siblings is taken to need the sum of
    /// their seconds and the largest of their bytes.
    pub fn cost(self, seconds: f64, bytes: u64) -> Self {
        Self { seconds: if seconds.is_finite() { seconds.max(0.0) } else { 0.0 }, bytes, ..self }
    }

    /// Tasks of one kind with an equal `family` run as one batch.
    pub fn siblings(self, family: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        family.hash(&mut hasher);
        Self { siblings: Some(hasher.finish()), ..self }
    }
}

pub struct Graph {
    kinds: Vec<Kind>,
    pub(super) nodes: Nodes,
    constants: HashMap<(TypeId, Digest), usize>,
    tasks: HashMap<(&'static str, Vec<u8>, Vec<usize>), usize>,
}

impl Graph {
    /// `kinds` are those that a worker is given, so a graph that runs here also runs there.
    pub fn new(kinds: Vec<Kind>) -> Self {
        for (index, kind) in kinds.iter().enumerate() {
            assert!(kinds[..index].iter().all(|other| other.name != kind.name), "two kinds are named `{}`", kind.name);
        }
        Self { kinds, nodes: Nodes::default(), constants: HashMap::new(), tasks: HashMap::new() }
    }

    /// Adds a value that is known already. An equal one gives the same node.
    pub fn constant<T>(&mut self, label: impl Into<String>, value: T) -> Ref<T>
    where
        T: Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        self.shared_constant(label, Arc::new(value))
    }

    /// As [`Self::constant`], for a value that the caller also keeps.
    pub fn shared_constant<T>(&mut self, label: impl Into<String>, value: Arc<T>) -> Ref<T>
    where
        T: Serialize + DeserializeOwned + Send + Sync + 'static,
    {
        let value: Value = value;
        let mut hasher = blake3::Hasher::new();
        write::<T>(&value, &mut hasher).expect("a constant's type suits postcard");
        let (hash, size) = (hasher.finalize().into(), hasher.count());
        Ref::new(*self.constants.entry((TypeId::of::<T>(), hash)).or_insert_with(|| {
            let mut settings = Vec::new();
            if size <= SMALL_BYTES as u64 {
                write::<T>(&value, &mut settings).expect("the constant was written above");
            }
            let constant =
                Constant { value, hash, size, write: write::<T>, type_name: type_name::<T>(), describe: describe::<T> };
            self.nodes.push(Node { note: Note::new(label), settings, inputs: vec![], body: Body::Constant(constant) })
        }))
    }

    /// Adds a task. An equal one gives the same node, which keeps its first note.
    pub fn add<T: Task>(&mut self, task: T, note: Note) -> Ref<T::Output> {
        assert!(self.kinds.iter().any(|kind| kind.name == T::KIND), "`{}` is not among the graph's kinds", T::KIND);
        let (settings, inputs) = reference::encode(&task).expect("a task's type suits postcard");
        Ref::new(*self.tasks.entry((T::KIND, settings, inputs)).or_insert_with_key(|(_, settings, inputs)| {
            let body = Body::Task(Kind::of::<T>());
            self.nodes.push(Node { note, settings: settings.clone(), inputs: inputs.clone(), body })
        }))
    }

    /// The fits of a run from an empty cache, at most.
    pub fn fits(&self) -> usize {
        self.nodes.iter().map(|node| node.note.fits).sum()
    }
}

fn write<T: Serialize + 'static>(value: &Value, writer: &mut dyn Write) -> io::Result<()> {
    let value: &T = value.downcast_ref().expect("a constant is written as its own type");
    let mut buffer = BufWriter::with_capacity(64 << 10, writer);
    let written = postcard::to_io(value, &mut buffer).map(drop);
    // postcard hides the cause of a failed write, which the flush meets again.
    buffer.flush()?;
    written.map_err(io::Error::other)
}
