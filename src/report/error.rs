//! What can go wrong between results and a report.

use crate::words;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the manuscript cannot be read: {0}\nWrite each text as `key: |`, with its lines indented below the key.")]
    Yaml(String),
    #[error("the manuscript has no key `{key}`{}\n`prespec templates --manuscript` prints every key.", hint(.nearest))]
    UnknownKey { key: String, nearest: Option<String> },
    #[error("the manuscript gives `{0}` twice: keep one")]
    RepeatedKey(String),
    #[error("in the manuscript's `{key}`: {cause}")]
    Prose { key: String, cause: Box<Error> },
    #[error(
        "cannot read the citation `{0}`: write it as `{{{{ cohort.n }}}}` or `{{{{ analyses.NAME[model=NAME].p }}}}`"
    )]
    Citation(String),
    #[error("`{0}` would be printed as it stands; cite a result in double braces, as in `{{{{ cohort.n }}}}`")]
    Uncited(String),
    #[error("`{parent}` has no `{name}`{}", choices(.nearest, .known))]
    NoPath { parent: String, name: String, nearest: Option<String>, known: Vec<String> },
    #[error("`{0}` has no rows to choose from")]
    NoRows(String),
    #[error("no row of `{path}` has {conditions}")]
    NoRow { path: String, conditions: String },
    #[error("{count} rows of `{path}` have {conditions}: choose also by `{field}`")]
    SeveralRows { path: String, conditions: String, count: usize, field: String },
    #[error("`{0}` is not one number, estimate or text: lengthen the path")]
    NotPrintable(String),
    #[error("`{0}` is no format: write decimals (`2`), a percentage (`%1`), `count` or `p`")]
    Format(String),
    #[error("the report has no section, table or figure `#{anchor}`{}", hint(.nearest))]
    NoAnchor { anchor: String, nearest: Option<String> },
    #[error("lists and quotations are nested more than {0} deep")]
    TooDeep(usize),
    #[error("there is no template `{name}` to override{}", choices(.nearest, .known))]
    UnknownTemplate { name: String, nearest: Option<String>, known: Vec<String> },
    #[error("a template places the {kind} `{name}`, which this report does not have{}", hint(.nearest))]
    UnknownPart { kind: String, name: String, nearest: Option<String> },
    #[error("in the template {0}")]
    Template(String),
    #[error("cannot write {file}: {cause}")]
    Encoding { file: String, cause: String },
}

pub(super) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    words::nearest(name, known).map(str::to_owned)
}

fn hint(nearest: &Option<String>) -> String {
    nearest.as_ref().map_or_else(String::new, |name| format!(": did you mean `{name}`?"))
}

fn choices(nearest: &Option<String>, known: &[String]) -> String {
    if nearest.is_some() || known.is_empty() { hint(nearest) } else { format!(": choose from {}", known.join(", ")) }
}
