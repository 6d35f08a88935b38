//! The files that a run writes.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::folder::{Folder, Output};
use crate::cli::fault::Result;
use crate::cli::study_file::StudyFile;
use crate::engine::Run;
use crate::plan::Plan;
use crate::report::{self, Manuscript};
use crate::results::{Results, each};

pub fn data_files(plan: &Plan, run: &Run, results: &Results, folder: &Folder) -> Result<Vec<Output>> {
    let exported: Vec<_> = each(&results.models)
        .filter_map(|(scenario, name, model)| Some((scenario, name, model.file.clone()?)))
        .collect();
    let export = |(scenario, name, path): (&String, &String, String)| {
        // A model may be hundreds of megabytes, so an unchanged one is not even loaded.
        let origin = plan.export_origin(run, scenario, name)?;
        let bytes = if folder.has(&path, &origin) { None } else { Some(plan.export(run, scenario, name)?.to_bytes()) };
        Ok(Output { path, bytes, origin: Some(origin) })
    };
    let mut outputs = vec![
        Output::new("private/.gitignore", b"*\n".to_vec()),
        Output::new("private/predictions.csv", plan.predictions_csv(run)?),
    ];
    outputs.extend(exported.into_par_iter().map(export).collect::<Result<Vec<_>>>()?);
    Ok(outputs)
}

pub fn reports(
    file: &StudyFile,
    results: &Results,
    manuscript: &Manuscript,
    templates: &IndexMap<String, String>,
    folder: &Folder,
) -> Result<Vec<Output>> {
    let input = report::Input {
        results,
        study_name: &file.name(),
        study_text: &file.text,
        study_sha256: &file.sha256,
        manuscript,
        templates,
    };
    let drawn = |png: &str, svg: &str| {
        let last_svg = folder.last(&format!("{}.svg", png.strip_suffix(".png")?))?;
        folder.last(png).filter(|_| last_svg == svg.as_bytes())
    };
    let rendered = report::render(&input, &drawn)?.into_iter().map(|(path, bytes)| Output::new(path, bytes));
    Ok([Output::new(Results::FILE, results.to_json().into_bytes())].into_iter().chain(rendered.rev()).collect())
}
