//! Order, batches, threads and memory.

use std::{
    sync::{
        Condvar, Mutex,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

use prespec::engine::{self, Failure, Graph, Inputs, Kind, Note, Observer, Options, Progress, Ref, Run, Task};
use serde::{Deserialize, Serialize};

use super::toys::*;

fn batches(run: &Run) -> Vec<(&str, usize)> {
    run.batches.iter().map(|batch| (&*batch.label, batch.tasks)).collect()
}

fn chain_and_two_singles() -> Graph {
    let mut graph = graph();
    graph.add(sum(1, &[]), Note::new("short").cost(2.0, 10));
    graph.add(sum(2, &[]), Note::new("long").cost(5.0, 200));
    let head = graph.add(sum(3, &[]), Note::new("head").cost(1.0, 3000));
    graph.add(sum(4, &[head]), Note::new("tail").cost(9.0, 40_000));
    graph
}

#[test]
fn the_longest_chain_starts_first() {
    let run = Cache::new().run_on(1, &chain_and_two_singles(), &Options::default());
    assert_eq!(order(&run), ["head", "tail", "long", "short"]);
    assert_eq!(run.batches[1].inputs, [0]);
}

#[test]
fn a_projection_runs_from_the_total_work_down_to_the_longest_chain() {
    let (cache, graph) = (Cache::new(), chain_and_two_singles());
    let prospects = engine::preview(&graph, &cache.store, None);
    assert_eq!([1, 2, 1000].map(|cores| engine::project(&prospects, cores)), [17.0, 10.0, 10.0]);
    assert_eq!([1, 2, 1000].map(|cores| engine::peak_memory(&prospects, cores)), [40_000, 40_200, 40_210]);
    cache.run(&graph);
    assert_eq!(engine::project(&engine::preview(&graph, &cache.store, None), 1), 0.0);
}

#[test]
fn stale_siblings_run_together_even_if_one_is_ready_late() {
    let build = |count| {
        let mut graph = graph();
        let late = graph.add(sum(100, &[]), Note::new("input"));
        for own in 0..count {
            let terms = if own == 1 { &[late][..] } else { &[] };
            graph.add(sum(own, terms), Note::new(format!("member {own}")).siblings("a").fits(1).cost(1.0, 0));
        }
        graph
    };
    let cache = Cache::new();
    assert_eq!(batches(&cache.run(&build(3))), [("input", 1), ("member 0", 3)]);
    let longer = cache.run(&build(5));
    assert_eq!((batches(&longer), longer.summary.fits), (vec![("member 3", 2)], 2));
}

#[test]
fn siblings_that_need_each_other_are_parted() {
    let mut graph = graph();
    let first = graph.add(sum(1, &[]), Note::new("first").siblings("a"));
    let second = graph.add(sum(2, &[first]), Note::new("second").siblings("a"));
    let run = Cache::new().run(&graph);
    assert_eq!((batches(&run), *run.get(second).unwrap()), (vec![("first", 1), ("second", 1)], 3));
}

#[test]
fn the_observer_hears_only_of_the_work_that_is_left() {
    struct Last(Mutex<Progress>);
    impl Observer for Last {
        fn progress(&self, progress: &Progress) {
            *self.0.lock().unwrap() = *progress;
        }
    }
    let (cache, last) = (Cache::new(), Last(Mutex::default()));
    cache.run(&fan(2).0);
    engine::run(&fan(5).0, &cache.store, &Options::default(), &last).unwrap();
    let expected = Progress { tasks: 6, finished: 6, computed: 4, seconds: 300.0, finished_seconds: 300.0 };
    assert_eq!(last.0.into_inner().unwrap(), expected);
}

/// Counts the things that exist at once.
struct Gauge {
    now: AtomicUsize,
    most: AtomicUsize,
}

impl Gauge {
    const fn new() -> Self {
        Self { now: AtomicUsize::new(0), most: AtomicUsize::new(0) }
    }

    fn rise(&self) {
        self.most.fetch_max(self.now.fetch_add(1, SeqCst) + 1, SeqCst);
    }

    fn fall(&self) {
        self.now.fetch_sub(1, SeqCst);
    }
}

#[test]
fn running_tasks_keep_to_the_memory_budget_and_one_that_exceeds_it_runs_alone() {
    static RUNNING: Gauge = Gauge::new();
    #[derive(Serialize, Deserialize)]
    struct Nap(u8);
    impl Task for Nap {
        const KIND: &'static str = "nap";
        type Output = ();
        fn run(&self, _: &Inputs) -> Result<(), Failure> {
            RUNNING.rise();
            thread::sleep(Duration::from_millis(10));
            RUNNING.fall();
            Ok(())
        }
    }
    let mut graph = Graph::new(vec![Kind::of::<Nap>()]);
    for number in 0..8 {
        graph.add(Nap(number), Note::new("nap").cost(1.0, 400));
    }
    for (memory, at_once) in [(1000, 2), (100, 1)] {
        let run = Cache::new().run_on(6, &graph, &Options { memory: Some(memory), ..Options::default() });
        assert_eq!(run.summary.computed, 8);
        assert!(RUNNING.most.swap(0, SeqCst) <= at_once);
    }
}

#[test]
fn a_value_is_freed_when_its_last_user_is_done() {
    static VALUES: Gauge = Gauge::new();
    #[derive(Serialize, Deserialize)]
    #[serde(from = "u8")]
    struct Counted(u8);
    impl From<u8> for Counted {
        fn from(number: u8) -> Self {
            VALUES.rise();
            Self(number)
        }
    }
    impl Drop for Counted {
        fn drop(&mut self) {
            VALUES.fall();
        }
    }
    #[derive(Serialize, Deserialize)]
    struct Next(Option<Ref<Counted>>);
    impl Task for Next {
        const KIND: &'static str = "next";
        type Output = Counted;
        fn run(&self, inputs: &Inputs) -> Result<Counted, Failure> {
            Ok(self.0.map_or(Ok(0), |last| inputs.get(last).map(|last| last.0 + 1))?.into())
        }
    }
    let mut graph = Graph::new(vec![Kind::of::<Next>()]);
    let last = (0..20).fold(None, |last, _| Some(graph.add(Next(last), Note::new("link"))));
    let cache = Cache::new();
    let run = cache.run(&graph);
    // The input, the output, and the output as it is read back from its bytes.
    assert_eq!((VALUES.most.load(SeqCst), VALUES.now.load(SeqCst)), (3, 0));
    assert_eq!(run.get(last.unwrap()).unwrap().0, 19);
}

#[test]
fn one_task_can_use_every_thread_of_the_pool() {
    #[derive(Serialize, Deserialize)]
    struct Meet;
    impl Task for Meet {
        const KIND: &'static str = "meet";
        type Output = Vec<usize>;
        fn run(&self, _: &Inputs) -> Result<Vec<usize>, Failure> {
            let (arrived, signal) = (Mutex::new(0), Condvar::new());
            Ok(rayon::broadcast(|_| {
                let mut arrived = arrived.lock().unwrap();
                *arrived += 1;
                signal.notify_all();
                *signal.wait_timeout_while(arrived, Duration::from_secs(60), |count| *count < 3).unwrap().0
            }))
        }
    }
    let mut graph = Graph::new(vec![Kind::of::<Meet>()]);
    let met = graph.add(Meet, Note::new("meet"));
    let cache = Cache::new();
    assert_eq!(*cache.run_on(3, &graph, &Options::default()).get(met).unwrap(), [3, 3, 3]);
}
