//! Selection and tuning, on tables whose answer follows from their counts.

use serde_json::{Value, json};

use super::OPEN;
use crate::project::{Project, at};

/// The selected terms, from cells of `a`, `b`, the number of cases and the number of non-cases.
fn selected(cells: [[usize; 4]; 4], scenario: &str, step: &str) -> Value {
    let rows = |[a, b, cases, others]: [usize; 4]| {
        format!("{a},{b},1\n").repeat(cases) + &format!("{a},{b},0\n").repeat(others)
    };
    let study = format!(
        "{OPEN}dataset people {{ read \"data.csv\" }}\noutcome ill {{ positive = y == 1 }}\nscenario all = [{scenario}]\n\
         procedure {{ select = [{step}], outer_folds = 2 }}\nmodel m = logistic()\n"
    );
    let project = Project::new(&study).file("data.csv", format!("a,b,y\n{}", cells.map(rows).concat()));
    at(&project.results(), "models.all.m.selected").clone()
}

#[test]
fn the_strongest_term_enters_first_where_p_rounds_to_zero() {
    // Pearson's statistics are 2880 for `a` and 1843 for `b`, which tells nothing once `a` is known.
    let cells = [[0, 0, 720, 2880], [0, 1, 80, 320], [1, 0, 320, 80], [1, 1, 2880, 720]];
    for scenario in ["a, b", "b, a"] {
        assert_eq!(selected(cells, scenario, "forward(p = 0.05)"), json!(["a"]));
    }
}

#[test]
fn an_interaction_needs_its_main_effects() {
    for step in ["forward(p = 0.05)", "univariable(p = 0.05)"] {
        // Only `a` matters, and the product is nearly `a`.
        let cells = [[0, 50, 20, 80], [0, 51, 20, 80], [1, 50, 60, 40], [1, 51, 60, 40]];
        assert_eq!(selected(cells, "interaction(a, b)", step), json!(["a"]));
        // Each multiplies the odds by three, whatever the other is.
        let cells = [[0, 0, 25, 75], [0, 1, 50, 50], [1, 0, 50, 50], [1, 1, 75, 25]];
        assert_eq!(selected(cells, "interaction(a, b)", step), json!(["a", "b"]));
        // Only both together matter.
        let cells = [[0, 0, 20, 80], [0, 1, 20, 80], [1, 0, 20, 80], [1, 1, 80, 20]];
        assert_eq!(selected(cells, "interaction(a, b)", step), json!(["a", "b", "a:b"]));
    }
}

#[test]
fn a_variant_cannot_change_the_tuning_that_it_never_runs() {
    let lines = "model m = logistic(c = tune(0.1, 1))\nvariant v { procedure { tuning = cv(metric = brier) } }\n\
        analysis again = refit(m, under = [v])";
    Project::simulated(100, lines).refuse("check --no-data", "`v` changes `tuning`");
}

#[test]
fn repeating_a_visit_adds_no_evidence() {
    // Over the 200 persons, Pearson's statistics are 1.75 for `a` and 15.8 for `b`. Four equal visits make the first 7.0.
    let cells = [[0, 0, 5, 45], [0, 1, 15, 35], [1, 0, 7, 43], [1, 1, 21, 29]];
    let persons = cells.into_iter().flat_map(|[a, b, cases, others]| {
        (0..cases + others).map(move |place| format!("{a},{b},{}\n", u8::from(place < cases)))
    });
    let rows: String = persons.enumerate().map(|(who, row)| format!("{who},{row}").repeat(4)).collect();
    for (person, expected) in [(", person = who", json!(["b"])), ("", json!(["a", "b"]))] {
        let study = format!(
            "{OPEN}dataset visits {{ read \"data.csv\"{person} }}\noutcome ill {{ positive = y == 1 }}\nscenario all = [a, b]\n\
             procedure {{ select = [univariable(p = 0.05)], outer_folds = 2 }}\nmodel m = logistic()\n"
        );
        let results = Project::new(&study).file("data.csv", format!("who,a,b,y\n{rows}")).results();
        assert_eq!(*at(&results, "models.all.m.selected"), expected);
    }
}
