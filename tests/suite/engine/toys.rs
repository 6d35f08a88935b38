use std::path::PathBuf;

use prespec::engine::{self, Failure, Graph, Inputs, Kind, Note, Options, Ref, Run, Store, Task};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

/// Adds up its own number and its terms, modulo `modulus`. A modulus of 0 panics, and one of 1 fails.
#[derive(Serialize, Deserialize)]
pub struct Sum {
    pub own: u64,
    pub modulus: u64,
    pub terms: Vec<Ref<u64>>,
}

impl Task for Sum {
    const KIND: &'static str = "sum";
    type Output = u64;

    fn run(&self, inputs: &Inputs) -> Result<u64, Failure> {
        if self.modulus == 1 {
            return Err(Failure::new("nothing would be left"));
        }
        let terms: Vec<_> = self.terms.iter().map(|&term| inputs.get(term)).collect::<Result<_, _>>()?;
        Ok(terms.iter().fold(self.own, |sum, term| sum + **term) % self.modulus)
    }
}

pub fn sum(own: u64, terms: &[Ref<u64>]) -> Sum {
    Sum { own, modulus: u64::MAX, terms: terms.to_vec() }
}

pub fn kinds() -> Vec<Kind> {
    vec![Kind::of::<Sum>()]
}

pub fn graph() -> Graph {
    Graph::new(kinds())
}

/// So many tasks of one fit and 100 seconds, which add 0, 1, 2 and so on to a constant 10, and their total.
pub fn fan(count: u64) -> (Graph, Ref<u64>) {
    let mut graph = graph();
    let ten = graph.constant("ten", 10);
    let part = |own| graph.add(sum(own, &[ten]), Note::new(format!("part {own}")).fits(1).cost(100.0, 0));
    let parts: Vec<_> = (0..count).map(part).collect();
    let total = graph.add(sum(0, &parts), Note::new("total"));
    (graph, total)
}

pub struct Cache {
    pub folder: TempDir,
    pub store: Store,
}

impl Cache {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { store: Store::open(&folder.path().join("Anne's \"100%a\" $cache")).unwrap(), folder }
    }

    pub fn run(&self, graph: &Graph) -> Run {
        engine::run(graph, &self.store, &Options::default(), &()).unwrap()
    }

    pub fn run_on(&self, threads: usize, graph: &Graph, options: &Options) -> Run {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| engine::run(graph, &self.store, options, &())).unwrap()
    }

    pub fn objects(&self) -> Vec<PathBuf> {
        let files = walkdir::WalkDir::new(self.store.path().join("objects")).min_depth(2).sort_by_file_name();
        files.into_iter().map(|file| file.unwrap().into_path()).collect()
    }
}

/// The first label of each batch, in the order in which they ended.
pub fn order(run: &Run) -> Vec<&str> {
    run.batches.iter().map(|batch| &*batch.label).collect()
}
