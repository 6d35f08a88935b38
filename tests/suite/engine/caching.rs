//! Exactly which tasks run again.

use prespec::engine::{Graph, Note, Options, Ref, Summary};
use proptest::{prelude::*, test_runner::RngSeed};

use super::toys::*;

fn parity(data: u64, offset: u64) -> (Graph, Ref<u64>) {
    let mut graph = graph();
    let data = graph.constant("data", data);
    let parity = graph.add(Sum { modulus: 2, ..sum(0, &[data]) }, Note::new("parity").fits(1));
    let shifted = graph.add(sum(offset, &[parity]), Note::new("shifted").fits(2));
    (graph, shifted)
}

#[test]
fn a_change_reruns_what_it_reaches_and_stops_where_an_output_is_the_same() {
    let cache = Cache::new();
    for (data, offset, reran, fits, result) in [
        (4, 10, &["parity", "shifted"][..], 3, 10),
        (4, 10, &[], 0, 10),
        (4, 20, &["shifted"], 2, 20),
        (6, 20, &["parity"], 1, 20),
        (7, 20, &["parity", "shifted"], 3, 21),
        (4, 10, &[], 0, 10),
    ] {
        let (graph, shifted) = parity(data, offset);
        let run = cache.run(&graph);
        assert_eq!((&order(&run)[..], run.summary.fits, *run.get(shifted).unwrap()), (reran, fits, result));
    }
}

#[test]
fn notes_and_places_in_the_graph_reach_no_key() {
    let cache = Cache::new();
    cache.run(&parity(4, 10).0);
    let mut graph = graph();
    graph.constant("something else", "first".to_owned());
    let data = graph.constant("renamed", 4);
    graph.add(Sum { modulus: 2, ..sum(0, &[data]) }, Note::new("reworded").cost(5.0, 9).siblings(1));
    assert_eq!(cache.run(&graph).summary, Summary { cached: 1, ..Summary::default() });
}

#[test]
fn equal_tasks_and_constants_are_one_node() {
    let mut graph = graph();
    let (one, two) = (graph.constant("one", 1), graph.constant("two", 2));
    assert_eq!(graph.constant("again", 1), one);
    let mut add = |terms: &[_]| graph.add(sum(0, terms), Note::new("sum").fits(1));
    assert_eq!(add(&[one, two]), add(&[one, two]));
    assert_ne!(add(&[one, two]), add(&[two, one]));
    assert_eq!(graph.fits(), 2);
}

#[test]
fn two_nodes_that_come_to_one_key_are_computed_once() {
    let mut graph = graph();
    let fives = [
        graph.constant("given", 5),
        graph.add(sum(5, &[]), Note::new("computed")),
        graph.add(Sum { modulus: 7, ..sum(12, &[]) }, Note::new("computed otherwise")),
    ];
    let sixes = fives.map(|five| graph.add(sum(1, &[five]), Note::new("six").fits(1)));
    for threads in [1, 4] {
        let run = Cache::new().run_on(threads, &graph, &Options::default());
        assert_eq!(run.summary, Summary { computed: 3, cached: 2, fits: 1, ..Summary::default() });
        assert_eq!(sixes.map(|six| *run.get(six).unwrap()), [6; 3]);
        assert_eq!(run.hash(fives[0]), run.hash(fives[2]));
    }
}

#[test]
fn a_failure_or_panic_skips_its_dependants_only_and_is_not_cached() {
    let mut graph = graph();
    let member = |label| Note::new(label).siblings("family").fits(1);
    let fails = graph.add(Sum { modulus: 1, ..sum(1, &[]) }, member("fails"));
    graph.add(Sum { modulus: 0, ..sum(1, &[]) }, member("panics"));
    let fine = graph.add(sum(3, &[]), member("fine"));
    let child = graph.add(sum(0, &[fine, fails]), Note::new("child"));
    let grandchild = graph.add(sum(0, &[child]), Note::new("grandchild"));
    let cache = Cache::new();
    let run = cache.run(&graph);
    assert_eq!(run.summary, Summary { computed: 1, cached: 0, failed: 2, skipped: 2, fits: 1 });
    assert_eq!(run.failures[0], ("fails".to_owned(), "nothing would be left".to_owned()));
    assert!(run.failures[1].1.contains("divisor of zero"), "{:?}", run.failures);
    assert_eq!(*run.get(fine).unwrap(), 3);
    assert_eq!(run.get(grandchild).unwrap_err().to_string(), "nothing would be left");
    assert_eq!(cache.run(&graph).summary, Summary { computed: 0, cached: 1, failed: 2, skipped: 2, fits: 0 });
}

#[test]
fn a_failure_passes_down_a_chain_too_long_for_the_stack() {
    let mut graph = graph();
    let first = graph.add(Sum { modulus: 1, ..sum(0, &[]) }, Note::new("first"));
    (0..50_000).fold(first, |last, _| graph.add(sum(1, &[last]), Note::new("link")));
    assert_eq!(Cache::new().run(&graph).summary.skipped, 50_000);
}

/// A task's own number, modulus, terms, family and bytes.
type Recipe = (u64, u64, Vec<usize>, Option<u8>, u64);

fn recipe() -> impl Strategy<Value = Recipe> {
    // Small numbers make equal outputs, and so shared keys, common.
    (0..3_u64, 1..9_u64, prop::collection::vec(0..99_usize, 0..3), prop::option::of(0..3_u8), 0..9_u64)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_edits_give_what_plain_arithmetic_gives(
        mut recipes in prop::collection::vec(recipe(), 1..30),
        edits in prop::collection::vec((0..99_usize, recipe(), 1..5_usize), 1..5),
    ) {
        let cache = Cache::new();
        for (place, edit, threads) in edits {
            let place = place % recipes.len();
            recipes[place] = edit;
            let mut graph = graph();
            let mut nodes = vec![(graph.constant("one", 1), Some(1))];
            for (own, modulus, terms, family, bytes) in recipes.clone() {
                let (terms, values): (Vec<_>, Vec<_>) = terms.iter().map(|term| nodes[term % nodes.len()]).unzip();
                let expected = values.into_iter().sum::<Option<u64>>().filter(|_| modulus > 1);
                let note = family.into_iter().fold(Note::new("task").cost(own as f64, bytes), Note::siblings);
                nodes.push((graph.add(Sum { own, modulus, terms }, note), expected.map(|sum| (sum + own) % modulus)));
            }
            let run = cache.run_on(threads, &graph, &Options { memory: Some(8), ..Options::default() });
            for (node, expected) in nodes {
                prop_assert_eq!(run.get(node).ok().map(|value| *value), expected);
            }
            prop_assert_eq!(cache.run(&graph).summary.computed, 0);
        }
    }
}
