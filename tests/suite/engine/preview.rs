//! What `preview` foretells, and its reasons.

use std::collections::BTreeMap;

use prespec::engine::{self, Graph, Manifest, Note, State, State::*};
use prespec::engine::{Failure, Inputs, Kind, Ref, Task};
use serde::{Deserialize, Serialize};

use super::toys::*;

#[derive(Serialize, Deserialize)]
enum Setting {
    Number(f32),
}

#[derive(Serialize, Deserialize)]
struct Fit {
    settings: BTreeMap<String, Setting>,
    seed: Ref<Seed>,
    rows: Ref<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Seed {
    seed: u64,
}

impl Task for Fit {
    const KIND: &'static str = "fit";
    type Output = u64;

    fn run(&self, inputs: &Inputs) -> Result<u64, Failure> {
        Ok(inputs.get(self.seed)?.seed)
    }
}

fn study(c: f32, seed: u64, cell: u8) -> Graph {
    let mut graph = Graph::new(vec![Kind::of::<Fit>(), Kind::of::<Sum>()]);
    let (seed, rows) = (graph.constant("study", Seed { seed }), graph.constant("rows", vec![cell; 100_000]));
    let fit = graph.add(Fit { settings: [("c".to_owned(), Setting::Number(c))].into(), seed, rows }, Note::new("fit"));
    graph.add(sum(1, &[fit]), Note::new("score"));
    graph
}

#[track_caller]
fn assert_preview<const N: usize>(cache: &Cache, graph: &Graph, expected: [(State, &str); N]) {
    let prospects = engine::preview(graph, &cache.store, Manifest::load(&cache.store, "slot").as_ref());
    assert_eq!(prospects.iter().map(|prospect| (prospect.state, &*prospect.reason)).collect::<Vec<_>>(), expected);
}

#[test]
fn the_reason_names_what_changed() {
    let cache = Cache::new();
    assert_preview(&cache, &study(1.0, 1, 0), [(WillRun, "it has not run before"); 2]);
    cache.run(&study(1.0, 1, 0)).manifest.save(&cache.store, "slot").unwrap();
    assert!(Manifest::load(&cache.store, "another slot").is_none());
    assert_preview(&cache, &study(1.0, 1, 0), [(Cached, ""); 2]);
    for (graph, reason) in [
        (study(0.1, 1, 0), "`c` went from 1 to 0.1"),
        (study(1.0, 2, 0), "in its input `study`, `seed` went from 1 to 2"),
        (study(1.0, 1, 9), "its input `rows` changed"),
    ] {
        assert_preview(&cache, &graph, [(WillRun, reason), (MayRun, "it waits for `fit`")]);
    }
}

#[test]
fn new_failed_and_lost_tasks_are_told_apart() {
    let mut graph = graph();
    graph.add(sum(1, &[]), Note::new("lost"));
    graph.add(Sum { modulus: 1, ..sum(1, &[]) }, Note::new("failed"));
    let cache = Cache::new();
    let run = cache.run(&graph);
    cache.store.collect(Some(0), None).unwrap();
    run.manifest.save(&cache.store, "slot").unwrap();
    graph.add(sum(2, &[]), Note::new("new"));
    let reasons = ["its result is missing from the cache, or damaged", "it did not finish last time", "it is new"];
    assert_preview(&cache, &graph, reasons.map(|reason| (WillRun, reason)));
}
