//! Typed references between nodes. In a task's bytes a reference is its position among the task's references, so
//! those bytes say nothing of the graph around the task.

use std::{
    cell::RefCell,
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{DeserializeOwned, Error as _},
};

/// The future value of a constant or a task.
pub struct Ref<T> {
    pub(super) node: usize,
    value: PhantomData<fn() -> T>,
}

thread_local! {
    /// The nodes, by position, of the task that this thread is encoding or decoding.
    static POSITIONS: RefCell<Option<Vec<usize>>> = const { RefCell::new(None) };
}

/// A task's bytes, and the nodes that it refers to. A node that is named twice is listed twice.
pub(super) fn encode(task: &impl Serialize) -> postcard::Result<(Vec<u8>, Vec<usize>)> {
    POSITIONS.set(Some(Vec::new()));
    let bytes = postcard::to_stdvec(task);
    let nodes = POSITIONS.take().unwrap_or_default();
    Ok((bytes?, nodes))
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8], nodes: &[usize]) -> postcard::Result<T> {
    POSITIONS.set(Some(nodes.to_vec()));
    let task = postcard::from_bytes(bytes);
    POSITIONS.set(None);
    task
}

impl<T> Ref<T> {
    pub(super) fn new(node: usize) -> Self {
        Self { node, value: PhantomData }
    }
}

impl<T> Serialize for Ref<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = POSITIONS.with_borrow_mut(|nodes| {
            nodes.as_mut().map_or(self.node, |nodes| {
                nodes.push(self.node);
                nodes.len() - 1
            })
        });
        number.serialize(serializer)
    }
}

impl<'de, T> Deserialize<'de> for Ref<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = usize::deserialize(deserializer)?;
        let node =
            POSITIONS.with_borrow(|nodes| nodes.as_ref().map_or(Some(number), |nodes| nodes.get(number).copied()));
        node.map(Self::new).ok_or_else(|| D::Error::custom("a reference to no input"))
    }
}

// Deriving these would demand the same of `T`.
impl<T> Clone for Ref<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Ref<T> {}

impl<T> PartialEq for Ref<T> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<T> Eq for Ref<T> {}

impl<T> Hash for Ref<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.node.hash(hasher);
    }
}

impl<T> fmt::Debug for Ref<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Ref({})", self.node)
    }
}
