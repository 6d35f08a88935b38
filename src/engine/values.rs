//! The values of a run: in memory while a task still needs them, and otherwise in the store.

use std::sync::{
    Arc, Mutex, OnceLock,
    atomic::{AtomicU64, Ordering::Relaxed},
};

use super::{
    Error, Failure, Store,
    digest::Digest,
    nodes::{Body, Nodes},
    store::Address,
    task::{Decode, Output, Source, Value},
};

pub(super) type Outcome = Result<Address, Failure>;

pub(super) struct Values {
    pub nodes: Nodes,
    pub store: Store,
    slots: Vec<Slot>,
    held_bytes: AtomicU64,
}

#[derive(Default)]
struct Slot {
    outcome: OnceLock<Outcome>,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    /// References from tasks that have not finished.
    users: usize,
    /// The value, and its stored size, which stands for its size in memory.
    held: Option<(Value, u64)>,
}

impl Values {
    pub fn new(nodes: Nodes, store: Store) -> Self {
        let slot = |node| Slot {
            outcome: OnceLock::new(),
            memory: Mutex::new(Memory { users: nodes.users(node).count(), held: None }),
        };
        Self { slots: (0..nodes.len()).map(slot).collect(), nodes, store, held_bytes: AtomicU64::new(0) }
    }

    pub fn settle(&self, node: usize, outcome: Outcome) {
        self.slots[node].outcome.set(outcome).expect("a node is settled once");
        for &input in &self.nodes[node].inputs {
            let mut memory = self.slots[input].memory.lock().unwrap();
            memory.users -= 1;
            if memory.users == 0 {
                self.free(&mut memory);
            }
        }
    }

    pub fn outcome(&self, node: usize) -> Option<&Outcome> {
        self.slots[node].outcome.get()
    }

    pub fn hash(&self, node: usize) -> Option<Digest> {
        self.outcome(node)?.as_ref().ok().map(|address| address.hash)
    }

    pub fn address(&self, node: usize) -> Outcome {
        self.outcome(node).expect("a node is read only after it is settled").clone()
    }

    pub fn held_bytes(&self) -> u64 {
        self.held_bytes.load(Relaxed)
    }

    /// Makes room by dropping values that are still wanted. Their users will read them from the store.
    pub fn shed(&self) {
        self.slots.iter().filter_map(|slot| slot.memory.try_lock().ok()).for_each(|mut memory| self.free(&mut memory));
    }

    /// Runs a batch of tasks and stores their outputs.
    pub fn compute(self: &Arc<Self>, tasks: &[(usize, Digest)]) -> Result<Vec<Outcome>, Error> {
        let nodes: Vec<_> = tasks.iter().map(|&(node, _)| node).collect();
        let keep = |(&(node, key), output): (&(usize, Digest), Result<Output, Failure>)| match output {
            Ok(Output { value, bytes }) => {
                let address = self.store.write(key, &bytes)?;
                self.hold(&mut self.slots[node].memory.lock().unwrap(), value, bytes.len());
                Ok(Ok(address))
            }
            Err(failure) => Ok(Err(failure)),
        };
        tasks.iter().zip(self.run(&nodes)).map(keep).collect()
    }

    /// Sees that a node's value is in the store, for a worker to read.
    pub fn share(self: &Arc<Self>, node: usize) -> Result<Outcome, Error> {
        let Ok(address) = self.address(node) else { return Ok(self.address(node)) };
        if self.store.find(address.key) != Some(address) {
            match self.nodes[node].constant() {
                Some(constant) => self.store.write_with(address, |file| (constant.write)(&constant.value, file))?,
                None => match self.recompute(node, address) {
                    Ok(output) => drop(self.store.write(address.key, &output.bytes)?),
                    Err(failure) => return Ok(Err(failure)),
                },
            }
        }
        Ok(Ok(address))
    }

    fn run(self: &Arc<Self>, batch: &[usize]) -> Vec<Result<Output, Failure>> {
        let Body::Task(kind) = &self.nodes[batch[0]].body else {
            return vec![Err(Failure::new("an input is missing from the cache"))];
        };
        let calls: Vec<_> = batch.iter().map(|&node| self.nodes[node].call()).collect();
        kind.run(&calls, &(self.clone() as Arc<dyn Source>))
    }

    /// Replaces an output that was removed or damaged while the run was under way.
    fn recompute(self: &Arc<Self>, node: usize, address: Address) -> Result<Output, Failure> {
        let output = self.run(&[node]).remove(0)?;
        if Digest::of(&output.bytes) != address.hash {
            let label = &self.nodes[node].note.label;
            return Err(Failure::new(format!("`{label}` gave two different results, which is a bug in prespec")));
        }
        Ok(output)
    }

    fn hold(&self, memory: &mut Memory, value: Value, bytes: usize) {
        if memory.users > 0 && memory.held.is_none() {
            self.held_bytes.fetch_add(bytes as u64, Relaxed);
            memory.held = Some((value, bytes as u64));
        }
    }

    fn free(&self, memory: &mut Memory) {
        if let Some((_, bytes)) = memory.held.take() {
            self.held_bytes.fetch_sub(bytes, Relaxed);
        }
    }
}

impl Source for Values {
    fn value(self: Arc<Self>, node: usize, decode: Decode) -> Result<Value, Failure> {
        if let Some(constant) = self.nodes[node].constant() {
            return Ok(constant.value.clone());
        }
        let address = self.address(node)?;
        // The lock makes several users decode a value once.
        let mut memory = self.slots[node].memory.lock().unwrap();
        if let Some((value, _)) = &memory.held {
            return Ok(value.clone());
        }
        if let Some(bytes) = self.store.read_exactly(address) {
            let value = decode(&bytes)?;
            self.hold(&mut memory, value.clone(), bytes.len());
            return Ok(value);
        }
        // A task that waits inside rayon may pick up another user of this node, so it must not hold the lock.
        drop(memory);
        let Output { value, bytes } = self.recompute(node, address)?;
        self.store.write(address.key, &bytes)?;
        self.hold(&mut self.slots[node].memory.lock().unwrap(), value.clone(), bytes.len());
        Ok(value)
    }
}
