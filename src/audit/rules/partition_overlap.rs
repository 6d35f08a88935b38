use crate::audit::evidence::Data;
use crate::audit::rule::{Check, Concern, Rule};
use crate::lang::Level;

pub const RULE: Rule = Rule {
    name: "partition_overlap",
    level: Level::Error,
    summary: "A person has rows in two partitions",
    what: "One `person` has rows in two partitions. Survey strata and clusters may. Two datasets share their \
        persons when their `person` columns have the same name.",
    why: "A model that is tested on the people it learned from is rewarded for recognising them, and looks better \
        than it will be for anyone new.",
    mend: "Split by something that is fixed for a person, or at `random`, which keeps a person's rows together. If \
        two datasets number different people alike, `rename` the `person` column in one of them.",
    check: Check::Data(check),
};

fn check(data: &Data) -> Vec<Concern> {
    let Some(person) = &data.cohort.person else { return Vec::new() };
    let partitions = &data.cohort.partitions;
    let mut concerns = Vec::new();
    for (position, later) in partitions.iter().enumerate() {
        for earlier in &partitions[..position] {
            let mut present = vec![false; person.len()];
            earlier.rows.iter().for_each(|&row| present[person[row as usize] as usize] = true);
            let shared =
                later.rows.iter().filter(|&&row| std::mem::take(&mut present[person[row as usize] as usize])).count();
            if shared > 0 {
                let both = format!("`{}` and `{}`", earlier.name, later.name);
                let message = format!("the partitions {both} share {}", data.counts.of(shared, "person"));
                let hint = "split by something that is fixed for a person, or with `random(…)`; \
                            if two datasets number different people alike, `rename` the `person` column in one";
                concerns.push(Concern::new(both, data.span(later), message).hint(hint));
            }
        }
    }
    concerns
}
