use std::collections::{BTreeMap, BTreeSet};

use prespec::data::Cohort;

use super::folder::{Built, build, generate, refusal};

const WITH_IDS: &str = "dataset a { read \"a.csv\", id = id }\n";
const WITH_PERSONS: &str = "dataset a { read \"a.csv\", id = id, person = who }\n";

fn line(row: usize) -> String {
    format!("{row},{},{},{}", usize::from(row.is_multiple_of(10)), ["north", "south"][row / 10 % 2], row / 4)
}

fn rows(line: impl Fn(usize) -> String) -> String {
    generate("id,y,site,who", 1000, line)
}

fn drawn(study: &str, rows: &str, partition: &str) -> BTreeSet<String> {
    build(&format!("{WITH_IDS}{study}"), &[("a.csv", rows)]).ids(partition).into_iter().collect()
}

#[test]
fn lines_take_from_what_is_left() {
    let study = "split {\ntest late = x > 3\ntest middle = z > 1\n}";
    let built = build(study, &[("a.csv", "y,x,z 1,1,1 0,4, 1,2,2 0,5,2")]);
    assert_eq!([built.ids("fit"), built.ids("late"), built.ids("middle")], [&["1"][..], &["2", "4"], &["3"]]);
    assert_eq!(built.cohort.development_rows(), [0]);
    assert_eq!(
        refusal(study, &[("a.csv", "y,x,z 1,1,1 0,4,1 1,2,")]),
        "the condition of `middle` is unknown in data row 3 of a.csv"
    );
}

#[test]
fn each_stratum_gets_its_share() {
    let mut cells = BTreeMap::new();
    for id in drawn("split { test held = random(0.2, by = [event, site]) }", &rows(line), "held") {
        let row: usize = id.parse().unwrap();
        *cells.entry((row.is_multiple_of(10), row / 10 % 2)).or_insert(0) += 1;
    }
    assert_eq!(cells.into_values().collect::<Vec<_>>(), [90, 90, 10, 10]);
    // A tenth of four rows rounds to none, in each of 250 strata.
    assert_eq!(drawn("split { test held = random(0.1, by = [who]) }", &rows(line), "held").len(), 100);
}

#[test]
fn a_draw_depends_on_the_seed_but_not_on_order_or_names() {
    let study = "split { test held = random(0.33, by = [event, site]) }";
    let held = drawn(study, &rows(line), "held");
    assert_eq!(held, drawn(study, &rows(|row| line(row * 7 % 1000)), "held"));
    assert_eq!(held, drawn(&study.replace("held", "other"), &rows(|row| line(row).replace("north", "west")), "other"));
    assert_ne!(held, drawn(&format!("study {{ seed = 2 }}\n{study}"), &rows(line), "held"));
}

#[test]
fn every_row_is_as_likely_as_any_other() {
    let (rows, mut times) = (generate("id,y", 10, |row| format!("{row},1")), [0; 10]);
    for seed in 0..400 {
        let study = format!("study {{ seed = {seed} }}\nsplit {{ test held = random(0.5) }}");
        drawn(&study, &rows, "held").iter().for_each(|id| times[id.parse::<usize>().unwrap()] += 1);
    }
    // Binomial(400, 0.5) has a standard deviation of 10.
    assert!(times.iter().all(|times| (160..=240).contains(times)), "{times:?}");
}

#[test]
fn test_values_do_not_move_the_calibration_rows() {
    let study = "split {\ntest late = id >= 800\ncalibration = random(0.25, by = [event, site])\n}";
    let changed = rows(|row| if row < 800 { line(row) } else { format!("{row},1,east,0") });
    assert_eq!(drawn(study, &rows(line), "calibration"), drawn(study, &changed, "calibration"));
}

fn partitions_by<Key: Ord>(cohort: &Cohort, key: impl Fn(u32) -> Key) -> BTreeMap<Key, BTreeSet<&str>> {
    let mut found = BTreeMap::<_, BTreeSet<_>>::new();
    for partition in &cohort.partitions {
        for &row in &partition.rows {
            found.entry(key(cohort.source_rows[row as usize])).or_default().insert(partition.name.as_str());
        }
    }
    found
}

const TWO_DRAWS: &str = "split {\ntest held = random(0.2, by = [event])\ncalibration = random(0.25, by = [site])\n}\n";

#[test]
fn a_person_stays_on_one_side() {
    let built = build(&format!("{WITH_PERSONS}{TWO_DRAWS}"), &[("a.csv", &rows(line))]);
    assert!(partitions_by(&built.cohort, |row| row / 4).values().all(|partitions| partitions.len() == 1));
    assert_eq!([built.ids("held").len(), built.ids("calibration").len()], [200, 200]);
    let unnamed = "id,y,site,who 1,1,north,1 2,0,south,";
    assert_eq!(refusal(WITH_PERSONS, &[("a.csv", unnamed)]), "the `person` is missing in data row 2 of a.csv");
}

#[test]
fn a_variant_draws_only_its_new_rows() {
    let wider = "variables { wanted = id < 600 and site == \"north\" }\ncohort { include when wanted }\n\
                 variant wider { variables { wanted = id >= 100 } }";
    for (dataset, together) in [(WITH_IDS, 1), (WITH_PERSONS, 4)] {
        let Built { cohort, variants, .. } = build(&format!("{dataset}{TWO_DRAWS}{wider}"), &[("a.csv", &rows(line))]);
        let (before, after) = (partitions_by(&cohort, |row| row), partitions_by(&variants[0], |row| row));
        assert!(before.range(100..).all(|(row, partition)| after[row] == *partition));
        assert!(partitions_by(&variants[0], |row| row / together).values().all(|partitions| partitions.len() == 1));
        assert!((160..=200).contains(&variants[0].partition("held").unwrap().rows.len()));
    }
}

#[test]
fn datasets_share_persons_only_under_one_column_name() {
    let persons = |second: &str| {
        let study = format!("dataset a {{ read \"a.csv\", person = who }}\ndataset b {{ read \"b.csv\"\n{second} }}");
        build(&study, &[("a.csv", "y,who 1,7 0,8 1,7"), ("b.csv", "y,who 1,8 0,X")]).cohort.person.unwrap()
    };
    assert_eq!(persons("person = who"), [0, 1, 0, 1, 2]);
    assert_eq!(persons("rename who to other, person = other"), [0, 1, 0, 2, 3]);
    assert_eq!(persons(""), [0, 1, 0, 2, 3]);
}
