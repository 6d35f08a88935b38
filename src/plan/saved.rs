//! Bringing in the models that other studies exported.

use indexmap::IndexMap;

use crate::data::Cohort;
use crate::data::read::{Record, Sources};
use crate::lang::{Diagnostic, Expression, ModelKind, Node, Study};
use crate::tasks::ModelFile;

type Files = IndexMap<String, ModelFile>;

/// Reads each `saved` model, and makes the study ask for its predictors.
pub fn load(study: &mut Study, sources: &Sources) -> Result<(Files, Vec<Record>), Vec<Diagnostic>> {
    let (mut files, mut records) = (Files::new(), Vec::new());
    for (name, model) in study.models.clone() {
        let ModelKind::Saved(path) = &model.kind else { continue };
        let problem = |cause: String| vec![Diagnostic::error(path.span, cause)];
        let (bytes, record) = sources.bytes(&path.value).map_err(|error| problem(error.to_string()))?;
        let file =
            ModelFile::from_bytes(&bytes).map_err(|error| problem(format!("cannot use {}: {error}", record.name)))?;
        for name in file.about.predictors.iter().map(|predictor| predictor.name.clone()) {
            let node = if study.variables.contains_key(&name) {
                Node::Variable(name.clone())
            } else {
                Node::Column(name.clone())
            };
            study.columns.entry(name).or_insert(Expression { node, span: path.span });
        }
        files.insert(name, file);
        records.push(record);
    }
    Ok((files, records))
}

pub fn check(_: &Study, _: &Cohort, _: &Files) -> Vec<Diagnostic> {
    Vec::new()
}
