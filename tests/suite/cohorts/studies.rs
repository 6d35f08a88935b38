//! The counts of the published studies, which R and pandas reproduce from the same files.

use std::fs;
use std::path::Path;

use prespec::data::Cohort;
use prespec::data::read::Sources;

use super::folder::{Built, build_from, compile};

pub fn shared(name: &str) -> Built {
    let file = Path::new("../shared/design").join(name).with_extension("study");
    let folder = tempfile::tempdir().unwrap();
    let text = fs::read_to_string(&file).expect("../shared is needed");
    // The analyses come last, and of them only the comparisons bear on a cohort or a finding.
    let (design, analyses) = text.split_at(text.find("\nanalysis ").unwrap());
    let text = analyses
        .lines()
        .filter(|line| line.contains("compare("))
        .fold(design.to_owned(), |text, line| text + "\n" + line);
    // A study of downloads is moved, so that its lock file is not written beside the original.
    let place = if text.contains("https:") { folder.path().join("test.study") } else { file };
    let sources = Sources::mirrored(&place, folder.path(), Some("../shared/data/nhanes".into())).unwrap();
    build_from(&compile(&text), &sources).unwrap_or_else(|errors| panic!("{errors:#?}"))
}

fn size(cohort: &Cohort, rows: &[u32]) -> (usize, usize) {
    (rows.len(), cohort.outcome.events_in(rows))
}

#[test]
#[ignore = "needs ../shared"]
fn the_temporal_study_has_its_papers_counts() {
    let Built { cohort, variants, .. } = shared("diabetes_temporal");
    let test = |cohort: &Cohort| cohort.partition("temporal").unwrap().rows.clone();
    assert_eq!(cohort.flow.source, 59_842);
    assert_eq!(cohort.flow.steps.iter().map(|step| step.remaining).collect::<Vec<_>>(), [34_770, 34_398, 31_772]);
    assert_eq!(size(&cohort, &cohort.development_rows()), (21_532, 3705));
    assert_eq!(size(&cohort, &test(&cohort)), (10_240, 2138));
    assert_eq!(cohort.design(&test(&cohort)).unwrap().strata, [2; 30]);
    assert_eq!(size(&variants["fasting"], &test(&variants["fasting"])), (4828, 1136));
    assert_eq!(variants["examined"].rows(), 31_597);
}

#[test]
#[ignore = "needs ../shared"]
fn the_other_studies_have_their_counts() {
    let screening = shared("diabetes_screening").cohort;
    assert_eq!(screening.rows(), 10_098);
    assert_eq!(shared("heart_attack").cohort.rows(), 40_830);
    let cancer = shared("breast_cancer").cohort;
    assert_eq!(cancer.partitions.iter().map(|partition| partition.rows.len()).collect::<Vec<_>>(), [2982, 686]);
}
