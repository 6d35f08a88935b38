use super::folder::{build, refusal};

/// Of the first partition: each row's cluster, and each stratum's size.
fn design(study: &str, rows: &str) -> Result<(Vec<u32>, Vec<u32>), String> {
    let cohort = build(study, &[("a.csv", rows)]).cohort;
    let design = cohort.design(&cohort.partitions[0].rows).map_err(|error| error.message)?;
    Ok((design.cluster, design.strata))
}

const SURVEY: &str = "survey { strata = s, cluster = c }\n";

#[test]
fn clusters_with_no_member_count_in_the_strata_that_are_touched() {
    let rows = "y,s,c,keep 1,30,1,1 0,30,2,0 1,10,2,1 0,10,1,1 1,20,1,0 0,10,2,1 1,,,0";
    assert_eq!(
        design(&format!("{SURVEY}cohort {{ include when keep == 1 }}"), rows),
        Ok((vec![2, 1, 0, 1], vec![2, 2]))
    );
    assert_eq!(
        refusal("survey { strata = s }", &[("a.csv", rows)]),
        "the survey's `strata` is missing in data row 7 of a.csv"
    );
}

#[test]
fn a_stratum_with_one_cluster_needs_a_rule() {
    let rule = |rule| format!("survey {{ strata = s, cluster = c, single_cluster = {rule} }}");
    let rows = "y,s,c 1,11,1 0,11,2 1,12,1 0,12,1";
    assert_eq!(
        design(SURVEY, rows).unwrap_err(),
        "stratum 12 has only one cluster, from which no variance can be estimated"
    );
    assert_eq!(design(&rule("certainty"), rows), Ok((vec![0, 1, 2, 2], vec![2, 1])));
    assert_eq!(design(&rule("merge"), rows), Ok((vec![0, 1, 2, 2], vec![3])));
    let rows = "y,s,c 1,1,1 0,2,1 1,3,1 0,4,1 1,4,2";
    assert_eq!(design(&rule("merge"), rows).unwrap().1, [2, 3]);
    for lone in ["merge", "certainty"] {
        assert!(design(&rule(lone), "y,s,c 1,1,1 0,1,1").is_err());
    }
}

#[test]
fn without_clusters_each_person_or_row_is_one() {
    let (rows, persons) = ("y,s,who 1,1,9 0,1,9 1,1,5 0,2,3 1,2,4", "dataset a { read \"a.csv\", person = who }\n");
    assert_eq!(design("", rows), Ok((vec![0, 1, 2, 3, 4], vec![5])));
    assert_eq!(design(persons, rows), Ok((vec![0, 0, 1, 2, 3], vec![4])));
    assert_eq!(design("survey { strata = s }", rows), Ok((vec![0, 1, 2, 3, 4], vec![3, 2])));
    assert_eq!(design(&format!("{persons}survey {{ strata = s }}"), rows), Ok((vec![1, 1, 0, 2, 3], vec![2, 2])));
    assert_eq!(design("survey { cluster = s }", rows), Ok((vec![0, 0, 0, 1, 1], vec![2])));
}
