//! The language's own words, each with a line of help. Learners, analyses and settings declare their own.

pub type Words = &'static [(&'static str, &'static str)];

pub const DECLARATIONS: Words = &[
    ("study", "The title, seed and manuscript: study \"Title\" { seed = 1 }"),
    ("let", "A constant or a function: let adult = 18"),
    ("dataset", "Which files to read: dataset patients { read \"patients.csv\" }"),
    ("survey", "Weights, strata and clusters: survey { weight = w, strata = stratum, cluster = psu }"),
    ("variables", "Values computed for each row: variables { older \"Aged 65 or more\" = age >= 65 }"),
    ("cohort", "Who is included: cohort { include \"adults\" when age >= 18 }"),
    ("outcome", "What is predicted: outcome death { positive = died == 1 }"),
    ("scenario", "A set of predictors: scenario main = [age, sex]"),
    ("split", "Test and calibration partitions: split { test later = year >= 2020 }"),
    ("procedure", "Imputation, selection, tuning, calibration and threshold: procedure { threshold = 0.2 }"),
    ("intervals", "How confidence intervals are made: intervals = bootstrap(replicates = 1000)"),
    ("model", "A learner, or a given model: model plain = logistic()"),
    ("variant", "The study with some parts changed: variant older { cohort { include when age >= 65 } }"),
    ("analysis", "A further table or figure: analysis gain = compare(against = plain)"),
    ("waive", "Why a finding does no harm here: waive zero_weight because \"…\""),
];

const _: () = assert!(DECLARATIONS.len() == crate::lang::KEYWORDS.len(), "each keyword needs its help");

pub const IN_VARIANT: [&str; 6] = ["variables", "survey", "cohort", "outcome", "procedure", "scenario"];

pub const STEPS: Words = &[
    ("read", "Starts a table. Several are appended: read \"patients.csv\""),
    ("join", "A left join, on the id or on a column: join \"sites.csv\" on centre"),
    ("summarise", "Reduces a long table, and joins it: summarise \"labs.csv\" on patient { peak = max(value) }"),
    ("stack", "Repeats its block, and appends the results: stack year in [2019, 2020] { read \"{year}.csv\" }"),
    ("rename", "Renames a column: rename AGE to age"),
    ("absent", "Lets a part of the table lack these columns: absent [pulse] when year == 2019"),
];

pub const IN_DATASET: Words = &[
    ("id", "The column that names each row: id = visit"),
    ("person", "The column whose rows stay together in splits and folds: person = patient"),
    ("missing", "Codes that mean missing: missing [7, 9] in [smoking]"),
    ("variables", "This dataset's own variables, which the rest of the study sees as columns"),
];

pub const IN_COHORT: Words = &[
    ("include", "Keeps the rows where a condition is true: include \"adults\" when age >= 18"),
    ("exclude", "Drops the rows where a condition is true: exclude \"pregnant\" when pregnant == 1"),
];

pub const IN_SPLIT: Words = &[
    ("test", "Rows that no model learns from: test later = year >= 2020"),
    ("calibration", "Rows that set the calibration and the threshold: calibration = random(0.2)"),
];

pub const IN_EXPRESSION: Words = &[
    ("and", "True where both are; false where either is false; otherwise unknown"),
    ("or", "True where either is; false where both are false; otherwise unknown"),
    ("not", "The opposite. Unknown stays unknown"),
    ("in", "Whether a value is one of a list: x in [1, 2]"),
    ("if", "A choice: if condition then a else b"),
    ("then", ""),
    ("else", ""),
    ("when", ""),
    ("case", "The value of the first true condition: case { age < 65: \"younger\", else: \"older\" }"),
    ("true", ""),
    ("false", ""),
    ("unknown", "A missing value. Test for one with missing(x)"),
];

/// Those that are no `lang::Function`.
pub const FUNCTIONS: Words = &[
    ("levels", "Codes as a category: levels(sex, { 1: \"male\", 2: \"female\" })"),
    ("bands", "A number as a category: bands(age, [45, 65])"),
    ("date", "A written date: date(\"2015-01-31\")"),
];

pub const TERMS: Words = &[
    ("spline", "A restricted cubic spline: spline(age, knots = 4)"),
    ("interaction", "The product of two predictors: interaction(age, sex)"),
    ("columns", "Every column but some: columns(except = [notes])"),
];

pub const SUMMARIES: Words = &[
    ("first", "The value in the earliest row: first(value, by = taken)"),
    ("last", "The value in the latest row: last(value, by = taken, when = taken < admitted)"),
    ("any", "Whether a condition holds in any row: any(value > 100)"),
];

pub const GIVEN: Words = &[
    ("risk", "A published equation or a stored probability: risk(expit(-6.3 + 0.06 * age))"),
    ("score", "A value that only ranks: score(points)"),
    ("saved", "A model that another study exported: saved(\"main.plain.model\")"),
];

pub const RANDOM: Words = &[("random", "A random share of the remaining rows: random(0.2, by = [death])")];
pub const TUNE: Words = &[("tune", "Searches these values by cross-validation: tune(0.1, 1, 10)")];
pub const BEST: Words = &[("best", "The model with the best tuning score in a scenario: best(main)")];
pub const TRUTHS: Words = &[("true", ""), ("false", "")];
