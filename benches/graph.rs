//! Measures what the engine adds to each task, on a graph of tasks that do next to nothing.
//!
//!     cargo run --release --example graph [TASKS]

use std::{env, error::Error, time::Instant};

use prespec::engine::{self, Failure, Graph, Inputs, Kind, Manifest, Note, Options, Ref, Store, Task};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Add {
    own: u64,
    terms: Vec<Ref<u64>>,
}

impl Task for Add {
    const KIND: &'static str = "add";
    type Output = u64;

    fn run(&self, inputs: &Inputs) -> Result<u64, Failure> {
        self.terms.iter().try_fold(self.own, |sum, &term| Ok(sum + *inputs.get(term)?))
    }
}

/// Shaped like nested resampling: groups of nine tasks, each group with a tenth that reads them all.
fn build(tasks: u64) -> Graph {
    let mut graph = Graph::new(vec![Kind::of::<Add>()]);
    let data = graph.constant("data", 1_u64);
    for group in 0..tasks / 10 {
        let fold = |fold| {
            graph.add(Add { own: group * 9 + fold, terms: vec![data] }, Note::new(format!("fold {fold} of {group}")))
        };
        let terms = (0..9).map(fold).collect();
        graph.add(Add { own: 0, terms }, Note::new(format!("choice {group}")));
    }
    graph
}

fn main() -> Result<(), Box<dyn Error>> {
    let tasks = env::args().nth(1).map_or(Ok(100_000), |count| count.parse())?;
    let folder = tempfile::tempdir()?;
    let store = Store::open(folder.path())?;
    let report = |what: &str, start: Instant| {
        let seconds = start.elapsed().as_secs_f64();
        println!("{what:<28} {seconds:6.2} s  {:6.3} ms a task", 1000.0 * seconds / tasks as f64);
    };
    for name in ["first run", "rerun"] {
        let start = Instant::now();
        let run = engine::run(&build(tasks), &store, &Options::default(), &())?;
        run.manifest.save(&store, "overhead")?;
        report(&format!("{name}, {} computed", run.summary.computed), start);
    }
    let start = Instant::now();
    let prospects = engine::preview(&build(tasks), &store, Manifest::load(&store, "overhead").as_ref());
    report(&format!("preview of {}", prospects.len()), start);
    Ok(())
}
