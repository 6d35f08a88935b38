//! The graph of constants and tasks. A node refers only to earlier ones, so their order is topological.

use std::{
    any::{TypeId, type_name},
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, BufWriter, Write},
    ops::Index,
    sync::Arc,
};

use petgraph::graph::{DiGraph, NodeIndex};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    Kind, Ref, Task,
    digest::Digest,
    reference,
    task::{Call, Describe, Value, describe},
};

/// The most bytes of a task or constant that are kept to explain a change.
pub(super) const SMALL_BYTES: usize = 8 << 10;

/// What people and the scheduler are told about a task. None of it reaches a key.
#[derive(Clone, Debug, Default)]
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

pub(super) struct Node {
    pub note: Note,
    /// A task's bytes, or those of a small constant.
    pub settings: Vec<u8>,
    pub inputs: Vec<usize>,
    pub body: Body,
}

pub(super) enum Body {
    Constant(Constant),
    Task(Kind),
}

pub(super) struct Constant {
    pub value: Value,
    pub hash: Digest,
    pub size: u64,
    pub write: fn(&Value, &mut dyn Write) -> io::Result<()>,
    type_name: &'static str,
    describe: Describe,
}

impl Node {
    pub fn call(&self) -> Call<'_> {
        Call { settings: &self.settings, inputs: &self.inputs }
    }

    pub fn constant(&self) -> Option<&Constant> {
        match &self.body {
            Body::Constant(constant) => Some(constant),
            Body::Task(_) => None,
        }
    }

    pub fn kind(&self) -> &'static str {
        match &self.body {
            Body::Constant(constant) => constant.type_name,
            Body::Task(kind) => kind.name,
        }
    }

    /// Reads bytes of this node's type as JSON.
    pub fn describe(&self, bytes: &[u8]) -> Option<serde_json::Value> {
        match &self.body {
            Body::Constant(constant) => (constant.describe)(bytes),
            Body::Task(kind) => (kind.describe)(bytes),
        }
    }

    /// A task's key, if the output hash of every input is known.
    pub fn key(&self, output: impl Fn(usize) -> Option<Digest>) -> Option<Digest> {
        let inputs: Vec<_> = self.inputs.iter().map(|&input| output(input)).collect::<Option<_>>()?;
        Some(Digest::key(self.kind(), &self.settings, &inputs))
    }
}

/// The nodes, with an edge from each input to its user.
#[derive(Clone, Default)]
pub(super) struct Nodes(DiGraph<Arc<Node>, ()>);

impl Nodes {
    pub fn len(&self) -> usize {
        self.0.node_count()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Node> {
        self.0.node_weights().map(|node| &**node)
    }

    /// The tasks that read a node, once for each reference.
    pub fn users(&self, node: usize) -> impl Iterator<Item = usize> {
        self.0.neighbors(NodeIndex::new(node)).map(NodeIndex::index)
    }

    fn push(&mut self, node: Node) -> usize {
        let node = Arc::new(node);
        let index = self.0.add_node(node.clone());
        for &input in &node.inputs {
            self.0.add_edge(NodeIndex::new(input), index, ());
        }
        index.index()
    }
}

impl Index<usize> for Nodes {
    type Output = Node;

    fn index(&self, node: usize) -> &Node {
        &self.0[NodeIndex::new(node)]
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
        let value: Value = Arc::new(value);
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
