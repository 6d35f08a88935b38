//! A study in a temporary folder, run through the real binary.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use prespec::kernels::{Seed, expit};
use rand::RngExt;
use serde_json::Value;
use tempfile::TempDir;

pub struct Project(TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path in the folder of public data and references. A test that uses it is ignored, and fails without it.
pub fn shared(path: &str) -> PathBuf {
    repository("../shared").join(path).canonicalize().unwrap_or_else(|_| panic!("../shared/{path} is absent"))
}

/// What R gives, from `../shared/reference/expected.json`.
pub fn expected() -> Value {
    serde_json::from_slice(&fs::read(shared("reference/expected.json")).unwrap()).unwrap()
}

/// Columns `id, wave, site, weight, x1, x2, x3, colour, y`. `y` depends on `x1`, `x2` and `colour`, and `x2` has gaps.
pub fn simulated(rows: usize) -> String {
    let mut random = Seed(1).random();
    let mut table = "id,wave,site,weight,x1,x2,x3,colour,y\n".to_owned();
    for id in 0..rows {
        let [weight, x1, x2, x3]: [f64; 4] = std::array::from_fn(|_| random.random_range(0.5..4.5));
        let colour = random.random_range(0..3u32);
        let case = random.random_bool(expit(0.9 * x1 - 0.7 * x2 + 0.4 * f64::from(colour) - 1.6));
        let x2 = if random.random_bool(0.05) { String::new() } else { format!("{x2:.3}") };
        let (wave, site, colour) = (1 + 4 * id / rows, id % 5, ["blue", "green", "red"][colour as usize]);
        writeln!(table, "{id},{wave},{site},{weight:.2},{x1:.3},{x2},{x3:.3},{colour},{}", u8::from(case)).unwrap();
    }
    table
}

/// The lines that every study of `simulated` starts with.
pub const SIMULATED: &str = r#"
dataset people { read "data.csv", id = id }
outcome ill { positive = y == 1 }
scenario all = [x1, x2, x3, colour]
"#;

/// The value at a dotted path.
pub fn at<'a>(value: &'a Value, path: &str) -> &'a Value {
    value.pointer(&format!("/{}", path.replace('.', "/"))).unwrap_or_else(|| panic!("there is nothing at {path}"))
}

pub fn number(value: &Value, path: &str) -> f64 {
    at(value, path).as_f64().unwrap_or_else(|| panic!("{path} is {}", at(value, path)))
}

pub fn numbers(value: &Value) -> Vec<f64> {
    serde_json::from_value(value.clone()).unwrap()
}

/// The rows of a table, such as `groups.rows`, that have these fields.
pub fn rows<'a>(results: &'a Value, table: &str, fields: Value) -> Vec<&'a Value> {
    let has_fields = |row: &&Value| fields.as_object().unwrap().iter().all(|(field, value)| row[field] == *value);
    at(results, &format!("analyses.{table}")).as_array().unwrap().iter().filter(has_fields).collect()
}

#[track_caller]
pub fn only_row<'a>(results: &'a Value, table: &str, fields: Value) -> &'a Value {
    let found = rows(results, table, fields.clone());
    assert_eq!(found.len(), 1, "rows of {table} with {fields}");
    found[0]
}

pub fn records(csv: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[track_caller]
pub fn assert_all_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    for (row, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!((found - expected).abs() <= tolerance, "row {row} has {found}, not {expected}");
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

impl Project {
    pub fn new(study: &str) -> Self {
        Self(TempDir::new().unwrap()).file("a.study", study)
    }

    /// `SIMULATED` and these further lines, on this many simulated rows.
    pub fn simulated(rows: usize, lines: &str) -> Self {
        Self::new(&format!("{SIMULATED}{lines}")).file("data.csv", simulated(rows))
    }

    /// A copy of a folder in `experiments`.
    pub fn experiment(name: &str) -> Self {
        let mut project = Self(TempDir::new().unwrap());
        for entry in
            fs::read_dir(repository("experiments").join(name)).unwrap().flatten().filter(|entry| entry.path().is_file())
        {
            let file = entry.file_name().into_string().unwrap();
            project =
                project.file(if file.ends_with(".study") { "a.study" } else { &file }, fs::read(entry.path()).unwrap());
        }
        project
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Replaces text that must be in the file.
    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from), "{name} lacks {from}");
        self.write(name, self.read(name).replace(from, to));
    }

    /// Arguments are split at spaces. NHANES addresses are served from `../shared`, and never downloaded.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_prespec"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_remove("PRESPEC_CACHE");
        command.env("PRESPEC_MIRROR", repository("../shared/data/nhanes"));
        command
    }

    #[track_caller]
    pub fn call(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let outcome =
            Outcome { status: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) };
        assert!(!outcome.stderr.contains("panicked"), "{}", outcome.stderr);
        outcome
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> Outcome {
        let outcome = self.call(arguments);
        assert_eq!(outcome.status, 0, "prespec {arguments}\n{}{}", outcome.stdout, outcome.stderr);
        outcome
    }

    /// The command must exit with 1 and say these words.
    #[track_caller]
    pub fn refuse(&self, arguments: &str, words: &str) -> Outcome {
        let outcome = self.call(arguments);
        assert!(
            outcome.status == 1 && format!("{}{}", outcome.stdout, outcome.stderr).contains(words),
            "{}{}",
            outcome.stdout,
            outcome.stderr
        );
        outcome
    }

    /// Runs into `out`, and gives the counts that `--json` prints.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.succeed(&format!("run --json --out out {arguments}")).stdout).unwrap()
    }

    /// Runs, and gives the results.
    #[track_caller]
    pub fn results(&self) -> Value {
        self.run("");
        self.json("out/results.json")
    }
}
