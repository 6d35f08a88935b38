//! Made-up results, in which every estimate is a different number, so that a misplaced one shows.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use prespec::report::{self, Input, Manuscript};
use prespec::results::Results;
use serde_json::{Map, Value, json};

pub const METRICS: [&str; 13] = [
    "auc",
    "average_precision",
    "brier",
    "citl",
    "slope",
    "oe_ratio",
    "sensitivity",
    "specificity",
    "ppv",
    "npv",
    "accuracy",
    "f1",
    "mcc",
];

fn object<Key: ToString>(keys: impl IntoIterator<Item = Key>, mut value: impl FnMut(usize, &str) -> Value) -> Value {
    let keys = keys.into_iter().map(|key| key.to_string()).enumerate();
    Value::Object(keys.map(|(index, key)| (key.clone(), value(index, &key))).collect::<Map<_, _>>())
}

fn estimate(value: f64) -> Value {
    json!({"estimate": value, "se": 0.01, "lower": value - 0.0203, "upper": value + 0.0207})
}

fn group(n: usize, events: usize) -> Value {
    json!({"n": n, "events": events, "prevalence": events as f64 / n as f64})
}

fn curves(model: usize) -> Value {
    let grid = || (0..=50).map(|step| f64::from(step) / 50.0);
    let bend = 4.0 + model as f64;
    let bin = |risk: f64| json!({"n": 200, "events": 40, "predicted": risk, "observed": estimate(0.03 + 0.9 * risk)});
    json!({
        "roc": grid().map(|x| [x, bend * x / (1.0 + (bend - 1.0) * x)]).collect::<Vec<_>>(),
        "precision_recall": grid().map(|x| [x, 0.2 + 0.05 * bend * (1.0 - x)]).collect::<Vec<_>>(),
        "calibration": ([0.02, 0.06, 0.12, 0.2, 0.33, 0.55].map(bin)),
        "confusion": {"true_positive": 0.151, "false_positive": 0.202, "false_negative": 0.049, "true_negative": 0.598},
    })
}

fn model(index: usize) -> Value {
    let candidate = |c: f64, score: f64| json!({"settings": {"c": c}, "score": score});
    let mut model = json!({
        "settings": {"c": 0.1},
        "tuning_score": 0.81,
        "tuning": [candidate(0.1, 0.81), candidate(1.0, 0.8)],
        "calibration": {"intercept": -0.25, "slope": 0.9},
        "threshold": 0.14 + index as f64 / 1000.0,
    });
    if index == 0 {
        model["coefficients"] = json!({"intercept": -4.5, "age": 0.04, "age'": -0.02, "sex=male": 0.3});
        model["standard_errors"] = json!({"intercept": 0.5, "age": 0.004, "age'": 0.01, "sex=male": 0.1});
        model["knots"] = json!({"age": [30.0, 50.0, 80.0]});
        model["imputed"] = json!({"age": 51.0, "sex": "female"});
    }
    model
}

fn study(models: &[String], label: &dyn Fn(&str) -> String) -> Value {
    let procedure = object(["impute", "encode", "tuning", "calibrate", "threshold"], |_, step| {
        json!(format!("The step {step} was taken."))
    });
    let described = |_, name: &str| {
        json!({"label": label(name), "learner": "logistic", "call": "logistic(c = 0.1)", "fitted": true, "rebalances": false,
               "method": "logistic regression with a ridge penalty", "procedure": procedure})
    };
    let mut study = json!(prespec::results::Description::default());
    let own = json!({
        "title": label("A model of kidney injury"), "digest": "d".repeat(64), "seed": 7, "suppress_below": 10,
        "datasets": [{"name": "ward", "label": label("Ward"), "id": "patient", "preparation": ["Two files were appended."]}],
        "variables": object(["age", "sex", "sodium"], |_, name| json!({"label": label(name), "rule": format!("{name}_0"), "columns": []})),
        "eligibility": [
            {"include": true, "label": label("adults"), "rule": "age >= 18"},
            {"include": false, "label": label("on dialysis"), "rule": "dialysis == 1"},
        ],
        "outcome": {"name": "injury", "label": label("Kidney injury"), "rules": {"positive": "stage >= 1"}},
        "survey": {"weight": "w", "strata": "region", "cluster": "ward"},
        "scenarios": {
            "basic": {"label": label("Basic"), "predictors": ["age", "sex"], "special_terms": ["a spline of age"]},
            "full": {"label": label("Full"), "predictors": ["age", "sex", "sodium"], "special_terms": []},
        },
        "splits": {
            "later": {"label": label("later"), "test": true, "rule": "year >= 2020", "by": []},
            "calibration": {"label": "calibration", "test": false, "share": 0.2, "by": ["the outcome"]},
        },
        "intervals": "rao_wu", "replicates": 1000,
        "models": object(models, described),
        "variants": {"strict": {"label": label("Stage 2"), "changes": ["the outcome is stage >= 2"]}},
        "waivers": {"zero_weight": label("They are in the published cohort.")},
        "overrides": {"limit": "18"},
    });
    own.as_object().unwrap().iter().for_each(|(key, value)| study[key] = value.clone());
    study
}

/// An analysis with a table, and a chart of every kind.
fn analysis(models: &[String], label: &dyn Fn(&str) -> String) -> Value {
    let row = |(index, model): (usize, &String)| {
        let value = 0.011 * index as f64 - 0.25;
        json!({"model": model, "level": label(&format!("group {index}")), "n": 1200 + index, "share": 0.05 * index as f64,
               "estimate": value, "lower": value - 0.05, "upper": value + 0.05, "p": 0.0014 + 0.01 * index as f64})
    };
    let points = models.iter().flat_map(|model| (1..9).map(move |step| (model, f64::from(step) / 10.0)));
    let points = points
        .enumerate()
        .map(|(index, (model, x))| json!({"model": model, "x": x, "y": 0.3 - 0.5 * x + 0.002 * index as f64}));
    let axis = |field: &str| json!({"field": field, "title": label(field)});
    let chart = |table: Option<&str>, mark: Value| json!({"caption": label("A chart"), "table": table, "mark": mark});
    let heading = |text: &str, pattern: &str| json!({"text": text, "patterns": [pattern]});
    json!({
        "kind": "subgroups", "title": label("Subgroups"), "method": "Each group was examined.",
        "rows": models.iter().enumerate().map(row).collect::<Vec<_>>(),
        "tables": {"points": points.collect::<Vec<_>>()},
        "views": [{
            "caption": label("Differences"),
            "keys": [heading("Group", "{level}")],
            "values": [heading("n", "{n:count}"), heading("Difference", "{estimate:3} ({lower:3} to {upper:3})"), heading("p", "{p:p}")],
        }],
        "charts": [
            chart(None, json!({"mark": "intervals", "label": "{level}", "x": axis("estimate"), "reference": 0.0, "logarithmic": false})),
            chart(None, json!({"mark": "intervals", "label": "{level}", "x": axis("p"), "reference": 1.0, "logarithmic": true})),
            chart(None, json!({"mark": "bars", "label": "{level}", "x": axis("share")})),
            chart(None, json!({"mark": "waterfall", "label": "{level}", "x": axis("estimate"), "start": 0.2})),
            chart(None, json!({"mark": "heat_map", "row": "{level}", "column": "{model}", "value": axis("share")})),
            chart(Some("points"), json!({"mark": "beeswarm", "label": "{model}", "x": axis("y"), "shade": axis("x")})),
            chart(Some("points"), json!({"mark": "lines", "series": "{model}", "x": axis("x"), "y": axis("y"), "diagonal": false, "floor": -0.05})),
            chart(Some("points"), json!({"mark": "points", "series": "{model}", "x": axis("x"), "y": axis("y"), "diagonal": true})),
        ],
    })
}

/// A weighted study of some models in two scenarios. Every label passes through `label`.
pub fn labelled(models: usize, label: &dyn Fn(&str) -> String) -> Value {
    let models: Vec<String> = (0..models).map(|index| format!("m{index}")).collect();
    let by_model = |value: &dyn Fn(usize, usize) -> Value| {
        object(["basic", "full"], |scenario, _| object(&models, |model, _| value(scenario, model)))
    };
    let metrics = |scenario: usize, model: usize| {
        object(METRICS, |metric, _| {
            estimate(0.8502 - 0.06 * metric as f64 + 0.024 * scenario as f64 + 0.002 * model as f64)
        })
    };
    let finding = |name: &str, level: &str, waived: bool| json!({"name": name, "level": level, "message": label(&format!("about {name}")), "waived": waived});
    let mut test = group(2_000, 400);
    test["design"] = json!({"strata": 15, "clusters": 45, "degrees_of_freedom": 30});
    json!({
        "format_version": 1, "software": "0.1.0",
        "study": study(&models, label),
        "sources": [{"name": label("ward.csv"), "sha256": "a".repeat(64), "rows": 12_345}],
        "flow": {
            "source": 12_345,
            "steps": [
                {"label": label("adults"), "removed": 2_000, "remaining": 10_345, "unknown": 25},
                {"label": label("on dialysis"), "removed": 345, "remaining": 10_000, "unknown": 0},
            ],
            "joins": [{"source": "labs.csv", "unmatched": 31, "unused": 0}],
        },
        "cohort": group(10_000, 1_900),
        "partitions": {"fit": group(6_400, 1_200), "calibration": group(1_600, 300), "later": test},
        "characteristics": prespec::results::Analysis::default(),
        "models": by_model(&|_, index| model(index)),
        "best": {"basic": "m0", "full": "m0"},
        "performance": {"later": by_model(&metrics)},
        "curves": {"later": by_model(&|_, model| curves(model))},
        "analyses": {"groups": analysis(&models, label)},
        "findings": [finding("zero_weight", "error", true), finding("few_test_events", "warning", false), finding("grid_edge", "note", false)],
        "suppressed": [],
    })
}

pub fn results(models: usize) -> Value {
    labelled(models, &str::to_owned)
}

pub const STUDY_TEXT: &str = "study \"<script>\"\n```\nmodel m0 = logistic()\n";

/// The files of a report, by path.
pub struct Report(pub BTreeMap<String, Vec<u8>>);

impl Report {
    /// With nothing in its PNGs, which are slow to draw.
    pub fn of(results: &Value) -> Self {
        Self::with(results, "", &[]).unwrap()
    }

    pub fn with(results: &Value, manuscript: &str, templates: &[(&str, &str)]) -> Result<Self, report::Error> {
        Self::drawn(results, manuscript, templates, &|_, _| Some(Vec::new()))
    }

    pub fn drawn(
        results: &Value,
        manuscript: &str,
        templates: &[(&str, &str)],
        drawn: report::Drawn,
    ) -> Result<Self, report::Error> {
        let results: Results = serde_json::from_value(results.clone()).unwrap();
        let templates: IndexMap<_, _> =
            templates.iter().map(|(name, text)| (name.to_string(), text.to_string())).collect();
        let manuscript = Manuscript::parse(manuscript)?;
        let input = Input {
            results: &results,
            study_name: "kidney.study",
            study_text: STUDY_TEXT,
            study_sha256: &"5".repeat(64),
            manuscript: &manuscript,
            templates: &templates,
        };
        Ok(Self(report::render(&input, drawn)?.into_iter().collect()))
    }

    /// What a run wrote.
    pub fn read(folder: &std::path::Path) -> Self {
        let files = ["", "figures", "tables"].into_iter().flat_map(|part| {
            let entries =
                std::fs::read_dir(folder.join(part)).unwrap().flatten().filter(|entry| entry.path().is_file());
            entries.map(move |entry| {
                let path = format!("{part}/{}", entry.file_name().display());
                (path.trim_start_matches('/').to_owned(), std::fs::read(entry.path()).unwrap())
            })
        });
        Self(files.collect())
    }

    pub fn text(&self, path: &str) -> &str {
        str::from_utf8(&self.0[path]).unwrap()
    }

    pub fn save(&self, folder: &std::path::Path) {
        for (path, bytes) in &self.0 {
            std::fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
            std::fs::write(folder.join(path), bytes).unwrap();
        }
    }
}
