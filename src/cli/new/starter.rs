//! The first study for a data file.
//!
//! A report prints its study, comments and all, so this one quotes no count and no participant's measurement.

use crate::cli::profile::{MOST_LEVELS, Profile};
use crate::cli::terminal::align;
use crate::lang::{self, Literal, written};
use crate::words::printable;

/// What the last word of a column's name is, where the column names rows, people or places.
const KEY_WORDS: [&str; 14] = [
    "id",
    "pid",
    "eid",
    "ptid",
    "patid",
    "randid",
    "subjid",
    "usubjid",
    "seqn",
    "mrn",
    "patient",
    "subject",
    "participant",
    "rownames",
];
const YES_WORDS: [&str; 9] = ["yes", "y", "dead", "died", "case", "positive", "present", "poor", "event"];
const CANDIDATES_AT_EACH_END: usize = 8;

pub fn study(name: &str, read: &str, columns: &[Profile], rows: usize) -> String {
    let title = Literal::Text(printable(&name.replace('_', " ")));
    let keys = keys(columns, rows);
    let missing = columns.iter().filter_map(Profile::missing_line);
    let missing = comment("If the codebook says that these codes mean no answer, remove their #.", missing);
    let (outcomes, scenario) = (outcomes(columns), scenario(columns, rows));
    let text = format!(
        r#"# A line that starts with # is a comment. `prespec check` lists what is left to mend.

        study {title} {{
          manuscript = "manuscript.yaml"
          # The report withholds small counts. If anyone may see the rows, remove the next #.
          # data = public
        }}

        dataset patients {{
          {read}
          {keys}{missing}
        }}

        # 1. Name the outcome: remove the # from one line, and check that its condition marks the cases.
        {outcomes}# For a time to event, write it like this, and use `cox()` for `logistic()`:
        # outcome death "Your label" {{ time = YEARS, event = DIED == 1, horizon = 5 }}

        # 2. Choose the predictors, which must all be known before the outcome is.
        {scenario}
        # 3. Choose the models. With no `split`, they are judged by cross-validation.
        model logistic "Logistic regression" = logistic()
        # model trees "Gradient boosting" = boosting(trees = tune(100, 300), depth = tune(2, 3), rate = 0.03)

        # 4. Add what the study needs, with your own columns.
        # cohort {{ include "aged 18 or older" when age >= 18 }}
        # variables {{ smoking "Smoking" = levels(smoke, {{ 0: "never", 1: "former", 2: "current" }}) }}
        # split {{ test later = year >= 2020 }}
        # analysis groups = subgroups(logistic, by = [sex])
        # analysis utility = decision_curve(logistic, from = 0.05, to = 0.5)
        "#
    );
    lang::format(&text).unwrap_or(text)
}

/// Lines that are commented out, under their explanation. Nothing where there are none.
fn comment(explanation: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines.map(|line| format!("# {}\n", printable(&line))).collect();
    if lines.is_empty() { lines } else { format!("# {explanation}\n{lines}") }
}

fn is_key(column: &Profile) -> bool {
    let name = &column.name;
    let last_word = name.rsplit(|letter: char| !letter.is_alphanumeric()).next().unwrap_or(name);
    let ends_in_id = |ending| name.strip_suffix(ending).is_some_and(|stem| stem.ends_with(char::is_lowercase));
    column.distinct > MOST_LEVELS
        && matches!(column.kind, "number" | "text")
        && (KEY_WORDS.contains(&last_word.to_lowercase().as_str()) || ends_in_id("Id") || ends_in_id("ID"))
}

/// Without `person`, one person's rows would be on both sides of a fold, and flatter the model.
fn keys(columns: &[Profile], rows: usize) -> String {
    let keys = || columns.iter().filter(|column| is_key(column) && column.missing == 0);
    let id = keys().find(|key| key.distinct == rows).map(|key| format!("id = {}\n", written(&key.name)));
    let person = keys().filter(|key| key.distinct < rows).max_by_key(|key| key.distinct).map(|key| {
        format!(
            "person = {}  # Its values repeat. Remove this line if it does not name a person.\n",
            written(&key.name)
        )
    });
    id.into_iter().chain(person).collect()
}

fn outcomes(columns: &[Profile]) -> String {
    let candidate = |column: &Profile| {
        let known: Vec<_> = column.levels.iter().filter(|level| !column.suspected.contains_key(&level.value)).collect();
        let [first, second] = known[..] else { return None };
        let is_yes = YES_WORDS.contains(&first.value.trim_matches('"').to_lowercase().as_str());
        let (case, other) = if is_yes { (first, second) } else { (second, first) };
        let name = written(&column.name);
        // With `negative`, the rows that are neither leave the cohort as a counted step.
        let is_complete = column.missing == 0 && column.suspected.is_empty();
        let negative = if is_complete { String::new() } else { format!(", negative = {name} == {}", other.value) };
        let label = Literal::Text(column.label.as_ref().unwrap_or(&column.name).clone());
        Some(printable(&format!("# outcome event {label} {{ positive = {name} == {}{negative} }}", case.value)) + "\n")
    };
    let mut candidates: Vec<String> = columns.iter().filter_map(candidate).collect();
    // Files mostly put their outcome first or last.
    if candidates.len() > 2 * CANDIDATES_AT_EACH_END {
        candidates.drain(CANDIDATES_AT_EACH_END..candidates.len() - CANDIDATES_AT_EACH_END);
    }
    candidates.concat() + "# outcome event \"Your label\" { positive = COLUMN >= 1 }\n"
}

/// Why a column cannot be a predictor as it stands.
fn unfit(column: &Profile, rows: usize) -> Option<&'static str> {
    Some(match column.kind {
        "unreadable" => "needs an option, which `prespec describe` gives",
        "date" => "a date",
        _ if column.distinct < 2 => "does not vary",
        _ if is_key(column) => "an identifier",
        "text" | "category" if column.distinct > MOST_LEVELS => "too many levels",
        _ if 2 * column.missing > rows => "mostly missing",
        _ => return None,
    })
}

fn scenario(columns: &[Profile], rows: usize) -> String {
    let line = |column: &Profile| {
        let is_coded = column.kind == "number" && column.levels.len() > 1;
        let kind = if is_coded { "number (if these are codes, use `category` or `levels`)" } else { column.kind };
        [written(&column.name).into_owned(), column.label.clone().unwrap_or_default(), kind.to_owned()]
    };
    let taken: Vec<_> = columns.iter().filter(|column| unfit(column, rows).is_none()).map(line).collect();
    let explanation = "This takes each column below that the outcome does not read. Better, list your own: [age, sex].";
    let taken = comment(explanation, align(&taken).into_iter().map(|line| format!("  {line}")));
    let exception = |column: &Profile| Some(format!("{},  # {}\n", written(&column.name), unfit(column, rows)?));
    let exceptions: String = columns.iter().filter_map(exception).collect();
    let exceptions = if exceptions.is_empty() { exceptions } else { format!("\n{exceptions}") };
    format!("{taken}scenario main \"All predictors\" = columns(except = [{exceptions}])\n")
}
