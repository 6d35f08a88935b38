//! A reader who knows what every figure counts, and who does all the arithmetic that there is.
//!
//! A count is the sum of a vector of zeros and ones over the rows. The reader can work out exactly those counts whose
//! vectors lie in the span of the published ones. This shares nothing with the way that prespec decides.

use serde_json::Value;

use super::planted::{Person, RARE_SITE, THRESHOLD, people, project};
use crate::project::at;

type Test<'a> = &'a dyn Fn(&Person) -> bool;
type Trait = Box<dyn Fn(&Person) -> bool>;

struct Reader<'a> {
    people: &'a [Person],
    /// Orthonormal.
    basis: Vec<Vec<f64>>,
}

impl Reader<'_> {
    fn size(&self, test: Test) -> usize {
        self.people.iter().filter(|person| test(person)).count()
    }

    /// The part of a count's vector that lies outside the span, unless none does.
    fn unexplained(&self, test: Test) -> Option<Vec<f64>> {
        let mut vector: Vec<f64> = self.people.iter().map(|person| f64::from(test(person))).collect();
        for known in &self.basis {
            let along: f64 = known.iter().zip(&vector).map(|(a, b)| a * b).sum();
            vector.iter_mut().zip(known).for_each(|(own, known)| *own -= along * known);
        }
        let length = vector.iter().map(|own| own * own).sum::<f64>().sqrt();
        (length > 1e-6).then(|| vector.iter().map(|own| own / length).collect())
    }

    fn learn(&mut self, test: Test) {
        self.basis.extend(self.unexplained(test));
    }

    /// What is shown must also be right.
    #[track_caller]
    fn count(&mut self, shown: &Value, test: Test) {
        if let Some(count) = shown.as_u64() {
            assert_eq!(count as usize, self.size(test));
            self.learn(test);
        }
    }

    /// A fraction at full precision gives both its terms.
    #[track_caller]
    fn ratio(&mut self, shown: &Value, part: Test, whole: Test) {
        if let Some(share) = shown.as_f64() {
            let part = &|person: &Person| whole(person) && part(person);
            assert!((share - self.size(part) as f64 / self.size(whole) as f64).abs() < 1e-9, "{share}");
            self.learn(part);
            self.learn(whole);
        }
    }

    fn group(&mut self, row: &Value, group: Test) {
        self.count(&row["n"], group);
        self.count(&row["events"], &|person| group(person) && person.ill);
    }

    fn metric(&mut self, metric: &str, shown: &Value, group: Test) {
        let flagged = |person: &Person| person.risk >= THRESHOLD;
        let right = &|person: &Person| flagged(person) == person.ill;
        match metric {
            "sensitivity" => self.ratio(shown, right, &|person| group(person) && person.ill),
            "specificity" => self.ratio(shown, right, &|person| group(person) && !person.ill),
            "ppv" => self.ratio(shown, right, &|person| group(person) && flagged(person)),
            "npv" => self.ratio(shown, right, &|person| group(person) && !flagged(person)),
            "accuracy" => self.ratio(shown, right, group),
            "f1" | "mcc" if shown.is_number() => [true, false].into_iter().for_each(|ill| {
                self.learn(&|person| group(person) && person.ill == ill && flagged(person));
            }),
            "oe_ratio" | "citl" if shown.is_number() => self.learn(&|person| group(person) && person.ill),
            "auc" if is_unrounded(shown) => {
                [true, false].into_iter().for_each(|ill| self.learn(&|person| group(person) && person.ill == ill));
            }
            _ => {}
        }
    }

    fn flow(&mut self, results: &Value) {
        let flow = &results["flow"];
        [&flow["source"], at(results, "sources.0.rows")].into_iter().for_each(|rows| self.count(rows, &|_| true));
        self.count(at(results, "sources.1.rows"), &|person| person.is_linked);
        self.count(at(flow, "joins.0.unmatched"), &|person| !person.is_linked);
        for (position, step) in items(&flow["steps"]).iter().enumerate() {
            self.count(&step["removed"], &|person| leaves_at(person) == position);
            self.count(&step["remaining"], &|person| leaves_at(person) > position);
        }
        self.count(at(flow, "steps.1.unknown"), &|person| leaves_at(person) == 1);
        for (path, level) in [("cohort", None), ("partitions.fit", Some("fit")), ("partitions.later", Some("later"))] {
            let group =
                &|person: &Person| person.is_eligible() && level.is_none_or(|level| person.level("partition") == level);
            self.group(at(results, path), group);
            self.ratio(&at(results, path)["prevalence"], &|person| person.ill, group);
        }
    }

    fn description(&mut self, row: &Value) {
        let group = &|person: &Person| is_in(row, person);
        self.group(row, group);
        let Some(variable) = row["variable"].as_str() else {
            let lacks = &|person: &Person| person.x.is_none() || person.colour.is_none();
            if row.get("missing").is_none() {
                self.count(&row["count"], group);
                return self.ratio(&row["share"], group, &Person::is_eligible);
            }
            self.count(&row["missing"], &|person| group(person) && lacks(person));
            return self.ratio(&row["share"], lacks, group);
        };
        let known = &|person: &Person| group(person) && person.level(variable) != "missing";
        if variable == "ill" {
            self.ratio(&row["share"], &|person| person.ill, group);
        } else if let Some(category) = row["category"].as_str() {
            let has = &|person: &Person| is_level(person, variable, category);
            self.count(&row["count"], &|person| known(person) && has(person));
            self.ratio(&row["share"], has, known);
        } else if row.get("missing").is_some() {
            self.count(&row["missing"], &|person| group(person) && !known(person));
            self.ratio(&row["share"], &|person| !known(person), group);
        } else if variable == "device" {
            self.ratio(&row["mean"], &|person| person.device, group);
        } else if is_unrounded(&row["mean"]) {
            self.learn(known);
        }
    }

    fn read(&mut self, results: &Value) {
        self.flow(results);
        let rows = |analysis: &str| items(at(results, &format!("analyses.{analysis}.rows")));
        let described = [items(at(results, "characteristics.rows")), rows("by_site"), rows("gaps")];
        described.into_iter().flatten().for_each(|row| self.description(row));
        for (metric, shown) in at(results, "performance.later.given.stated").as_object().unwrap() {
            self.metric(metric, &shown["estimate"], &is_tested);
        }
        let matrix = &at(results, "curves.later.given.stated")["confusion"];
        self.ratio(&matrix["false_negative"], &|person| person.ill && person.risk < THRESHOLD, &is_tested);
        self.ratio(&matrix["false_positive"], &|person| !person.ill && person.risk >= THRESHOLD, &is_tested);
        for row in rows("groups").iter().chain(rows("variants")) {
            self.group(row, &|person| is_in(row, person));
            self.metric(row["metric"].as_str().unwrap(), &row["estimate"], &|person| is_in(row, person));
        }
        for row in items(at(results, "analyses.variants.tables.cohorts")) {
            self.group(row, &|person| is_in(row, person));
        }
        for row in rows("equity") {
            let (metric, mut other) = (row["metric"].as_str().unwrap(), row.clone());
            for field in ["n", "events", "value"] {
                other[field] = row[format!("reference_{field}")].clone();
            }
            other["level"] = row["reference"].clone();
            for side in [row, &other] {
                self.group(side, &|person| is_in(side, person));
                self.metric(metric, &side["value"], &|person| is_in(side, person));
                assert!(side["value"].is_number() || row["estimate"].is_null(), "{row}");
            }
        }
        for row in rows("bins").iter().filter(|row| row["from"].is_number()) {
            let bin = &|person: &Person| {
                is_tested(person) && tenth(person) == (row["from"].as_f64().unwrap() * 10.0).round() as usize
            };
            self.group(row, bin);
            self.ratio(&row["estimate"], &|person| person.ill, bin);
        }
        for row in rows("utility").iter().filter(|row| row["model"] == "stated" && row["estimate"].is_number()) {
            let threshold = row["threshold"].as_f64().unwrap();
            for ill in [true, false] {
                self.learn(&|person| is_tested(person) && person.ill == ill && person.risk >= threshold);
            }
        }
        self.group(&rows("ratios")[0], &|person| person.is_eligible() && person.x.is_some() && person.colour.is_some());
    }

    /// Each count from 1 to 9 that the reader knows, among all that anyone might ask for.
    fn discoveries(&self) -> Vec<String> {
        let mut found = Vec::new();
        let mut ask = |name: String, test: Test| {
            if (1..10).contains(&self.size(test)) && self.unexplained(test).is_none() {
                found.push(name);
            }
        };
        (0..3).for_each(|step| ask(format!("step {step}"), &|person| leaves_at(person) == step));
        ask("unmatched".to_owned(), &|person| !person.is_linked);
        let mut traits: Vec<(String, Trait)> = vec![
            ("anyone".to_owned(), Box::new(|_| true)),
            ("odd".to_owned(), Box::new(|person| person.is_odd)),
            ("flagged".to_owned(), Box::new(|person| person.risk >= THRESHOLD)),
            ("not flagged".to_owned(), Box::new(|person| person.risk < THRESHOLD)),
            ("incomplete".to_owned(), Box::new(|person| person.x.is_none() || person.colour.is_none())),
            ("only x missing".to_owned(), Box::new(|person| person.x.is_none() && person.colour.is_some())),
            ("only colour missing".to_owned(), Box::new(|person| person.x.is_some() && person.colour.is_none())),
            ("east or rare".to_owned(), Box::new(|person| ["east", RARE_SITE].contains(&person.site))),
        ];
        for column in ["site", "colour", "x", "device", "smokes"] {
            for level in std::collections::BTreeSet::from_iter(self.people.iter().map(|person| person.level(column))) {
                traits.push((format!("{column} {level}"), Box::new(move |person| person.level(column) == level)));
            }
        }
        for (tested, ill) in
            [None, Some(true), Some(false)].into_iter().flat_map(|a| [None, Some(true), Some(false)].map(|b| (a, b)))
        {
            let is_asked = |person: &Person| {
                person.is_eligible()
                    && tested.is_none_or(|is| person.is_tested == is)
                    && ill.is_none_or(|is| person.ill == is)
            };
            for (position, (first, has_first)) in traits.iter().enumerate() {
                for (second, has_second) in &traits[..=position] {
                    let name = format!("{first}, {second}, tested {tested:?}, ill {ill:?}");
                    ask(name, &|person| is_asked(person) && has_first(person) && has_second(person));
                }
            }
            (0..10).for_each(|bin| {
                ask(format!("bin {bin}, ill {ill:?}"), &|person| is_asked(person) && tenth(person) == bin)
            });
        }
        found
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn is_unrounded(value: &Value) -> bool {
    value.is_number() && value.to_string().len() > 10
}

fn leaves_at(person: &Person) -> usize {
    [person.is_minor, !person.is_linked, person.has_left, true].iter().position(|&leaves| leaves).unwrap()
}

fn is_tested(person: &Person) -> bool {
    person.is_eligible() && person.is_tested
}

fn tenth(person: &Person) -> usize {
    ((person.risk * 10.0 + 1e-9) as usize).min(9)
}

/// This reader even knows which level each alias stands for: they keep their order.
fn is_level(person: &Person, column: &str, shown: &str) -> bool {
    person.level(column)
        == [("rare level A", RARE_SITE), ("rare level B", "east")]
            .iter()
            .find(|alias| alias.0 == shown)
            .map_or(shown, |alias| alias.1)
}

fn is_in(row: &Value, person: &Person) -> bool {
    person.is_eligible()
        && row["partition"].as_str().is_none_or(|partition| person.level("partition") == partition)
        && row["by"].as_str().is_none_or(|by| is_level(person, by, row["level"].as_str().unwrap()))
        && !(row["variant"] == "usual" && person.is_odd)
}

/// The small counts between two points of one curve.
fn small_steps(people: &[Person], results: &Value) -> Vec<String> {
    let count = |ill, least: f64| {
        people.iter().filter(|one| is_tested(one) && one.ill == ill && one.risk >= least).count() as f64
    };
    let (cases, others) = (count(true, 0.0), count(false, 0.0));
    let curve = |name: &str| {
        let points = items(&at(results, "curves.later.given.stated")[name]).iter();
        points.map(|point| [0, 1].map(|axis| point[axis].as_f64().unwrap()))
    };
    let roc = curve("roc").map(|[_, sensitivity]| [sensitivity * cases, 0.0]).collect();
    let found = |recall: f64| (recall * cases - 1e-9).ceil().max(1.0);
    let precision =
        curve("precision_recall").map(|[recall, precision]| [found(recall), found(recall) * (1.0 / precision - 1.0)]);
    let benefits = items(at(results, "analyses.utility.rows"))
        .iter()
        .filter(|row| row["model"] == "stated" && row["estimate"].is_number());
    let benefits = benefits.map(|row| [true, false].map(|ill| count(ill, row["threshold"].as_f64().unwrap())));
    let curves: [(&str, Vec<[f64; 2]>); 3] =
        [("ROC", roc), ("precision", precision.collect()), ("net benefit", benefits.collect())];
    let has_small_step = |points: &[[f64; 2]]| {
        let ends = [[0.0, 0.0], [cases, others]];
        let mut pairs = points.iter().flat_map(|point| points.iter().chain(&ends).map(move |other| (point, other)));
        pairs.any(|(point, other)| (0..2).any(|axis| (0.5..9.5).contains(&(point[axis] - other[axis]).abs())))
    };
    curves.iter().filter(|(_, points)| has_small_step(points)).map(|(name, _)| name.to_string()).collect()
}

fn discoveries(seed: u64, lines: &str) -> Vec<String> {
    let people = people(seed);
    let (results, mut reader) = (project(&people, lines).results(), Reader { people: &people, basis: Vec::new() });
    reader.read(&results);
    [reader.discoveries(), small_steps(&people, &results)].concat()
}

#[test]
fn no_small_count_can_be_worked_out() {
    let studies = std::env::var("PRESPEC_PRIVACY_STUDIES").map_or(12, |count| count.parse().unwrap());
    let found = (0..studies).map(|seed| (seed, discoveries(seed, "")));
    assert_eq!(found.filter(|(_, found)| !found.is_empty()).collect::<Vec<_>>(), [], "by seed");
}

#[test]
fn the_same_reader_finds_many_in_public_results() {
    let found = discoveries(0, "study { data = public }");
    assert!(found.len() > 20 && found.iter().any(|name| name.starts_with("site Lighthouse, anyone")), "{found:?}");
    assert!(found.ends_with(&["ROC", "precision", "net benefit"].map(String::from)), "{found:?}");
}
