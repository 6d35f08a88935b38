//! The unit of work, and its form without types, in which the scheduler and the workers handle it.

use std::{
    any::{Any, type_name},
    panic::{AssertUnwindSafe, catch_unwind},
    slice,
    sync::Arc,
};

use serde::{Serialize, de::DeserializeOwned};

use super::{Failure, Ref, reference};

/// Work whose output depends only on its own fields and on the values of the [`Ref`]s among them.
pub trait Task: Serialize + DeserializeOwned + Send + Sync + 'static {
    const KIND: &'static str;
    type Output: Serialize + DeserializeOwned + Send + Sync + 'static;

    fn run(&self, inputs: &Inputs) -> Result<Self::Output, Failure>;

    /// Runs tasks that can share work. Each result must have the bits that it would have alone.
    fn run_siblings(siblings: &[(Self, Inputs)]) -> Vec<Result<Self::Output, Failure>> {
        siblings.iter().map(|(task, inputs)| task.run(inputs)).collect()
    }
}

pub(super) type Value = Arc<dyn Any + Send + Sync>;
pub(super) type Decode = fn(&[u8]) -> Result<Value, Failure>;
pub(super) type Describe = fn(&[u8]) -> Option<serde_json::Value>;

/// Where the values of nodes come from.
pub(super) trait Source: Send + Sync {
    fn value(self: Arc<Self>, node: usize, decode: Decode) -> Result<Value, Failure>;
}

/// The values that one task may read, or all those of a finished run.
#[derive(Clone)]
pub struct Inputs {
    source: Arc<dyn Source>,
    /// Those of a task's fields.
    sorted_nodes: Option<Vec<usize>>,
}

impl Inputs {
    pub(super) fn all(source: Arc<dyn Source>) -> Self {
        Self { source, sorted_nodes: None }
    }

    /// A skipped task gives the failure that caused it to be skipped.
    pub fn get<T: DeserializeOwned + Send + Sync + 'static>(&self, reference: Ref<T>) -> Result<Arc<T>, Failure> {
        // Any other value would be missing from the task's key.
        if self.sorted_nodes.as_ref().is_some_and(|nodes| nodes.binary_search(&reference.node).is_err()) {
            return Err(Failure::new(format!("{reference:?} is not among the task's fields")));
        }
        let value = self.source.clone().value(reference.node, decode::<T>)?;
        value.downcast().map_err(|_| Failure::new(format!("{reference:?} is not a `{}`", type_name::<T>())))
    }
}

/// A task as bytes, with the nodes that its references stand for.
pub(super) struct Call<'a> {
    pub settings: &'a [u8],
    pub inputs: &'a [usize],
}

pub(super) struct Output {
    pub value: Value,
    pub bytes: Vec<u8>,
}

type Outputs = Vec<Result<Output, Failure>>;
type RunBatch = fn(&[Call], &Arc<dyn Source>) -> Result<Outputs, Failure>;

/// A type of task, which can be run from its bytes.
#[derive(Clone, Copy)]
pub struct Kind {
    pub name: &'static str,
    pub(super) describe: Describe,
    run: RunBatch,
}

impl Kind {
    pub const fn of<T: Task>() -> Self {
        Self { name: T::KIND, describe: describe::<T>, run: run::<T> }
    }

    /// Gives one result a call. If a batch breaks as a whole, its members run alone, so that only the guilty fail.
    pub(super) fn run(&self, calls: &[Call], source: &Arc<dyn Source>) -> Outputs {
        match catch_unwind(AssertUnwindSafe(|| (self.run)(calls, source))).unwrap_or_else(|panic| Err(bug(&*panic))) {
            Ok(outputs) => outputs,
            Err(failure) if calls.len() == 1 => vec![Err(failure)],
            Err(_) => calls.iter().flat_map(|call| self.run(slice::from_ref(call), source)).collect(),
        }
    }
}

fn bug(panic: &(dyn Any + Send)) -> Failure {
    let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Failure::new(format!("the task panicked, which is a bug in prespec: {}", message.unwrap_or("no message")))
}

fn run<T: Task>(calls: &[Call], source: &Arc<dyn Source>) -> Result<Outputs, Failure> {
    let mut siblings = Vec::with_capacity(calls.len());
    for call in calls {
        let task: T = reference::decode(call.settings, call.inputs).map_err(unreadable::<T>)?;
        let mut sorted_nodes = call.inputs.to_vec();
        sorted_nodes.sort_unstable();
        siblings.push((task, Inputs { source: source.clone(), sorted_nodes: Some(sorted_nodes) }));
    }
    let results = match &siblings[..] {
        [(task, inputs)] => vec![task.run(inputs)],
        _ => T::run_siblings(&siblings),
    };
    assert_eq!(results.len(), calls.len(), "`{}` must give one result a sibling", T::KIND);
    Ok(results.into_iter().map(|result| encode(result?)).collect())
}

fn encode<T: Serialize + DeserializeOwned + Send + Sync + 'static>(output: T) -> Result<Output, Failure> {
    /// Below this size an output is handed on as the cache would give it, which costs little, and exposes on the
    /// first run a type that does not survive its bytes.
    const ROUND_TRIP_BYTES: usize = 1 << 20;
    let bytes = postcard::to_stdvec(&output).map_err(unreadable::<T>)?;
    let value = if bytes.len() < ROUND_TRIP_BYTES { decode::<T>(&bytes)? } else { Arc::new(output) };
    Ok(Output { value, bytes })
}

fn decode<T: DeserializeOwned + Send + Sync + 'static>(bytes: &[u8]) -> Result<Value, Failure> {
    match postcard::take_from_bytes::<T>(bytes).map_err(unreadable::<T>)? {
        (value, []) => Ok(Arc::new(value)),
        _ => Err(unreadable::<T>(postcard::Error::DeserializeBadEncoding)),
    }
}

fn unreadable<T>(error: postcard::Error) -> Failure {
    Failure::new(format!("`{}` does not survive being stored, which is a bug in prespec: {error}", type_name::<T>()))
}

pub(super) fn describe<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Option<serde_json::Value> {
    // Going through text shows an `f32` as it was typed, where `to_value` would widen it.
    let text = serde_json::to_string(&postcard::from_bytes::<T>(bytes).ok()?).ok()?;
    serde_json::from_str(&text).ok()
}
