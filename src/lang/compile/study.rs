//! Puts a study and its variants together.

use super::draft::Draft;
use super::names::Namespace;
use super::value::Place;
use super::*;
use crate::lang::syntax::{Block, DatasetBlock, Declaration};
use crate::lang::{Criterion, Dataset, Intervals, Survey, Waiver};
use crate::schema::{self, Fallback, Kind, Setting, Settings};

const STUDY: [Setting; 4] = [
    Setting::new("seed", Kind::Whole(0, u32::MAX), Fallback::Number(1.0), "the seed of every random draw"),
    Setting::new("data", Kind::Word(&["private", "public"]), Fallback::Word("private"), "who may see the rows"),
    Setting::new("suppress_below", Kind::Whole(0, 1000), Fallback::Number(10.0), "the least count that is shown"),
    Setting::optional("manuscript", Kind::Text, "the path of the file with the report's prose"),
];

const REPLICATES: &[Setting] =
    &[Setting::new("replicates", Kind::Whole(2, 100_000), Fallback::Number(1000.0), "the number of replicates")];
pub const INTERVALS: Kind = Kind::Call(&[
    schema::Declaration { name: "bootstrap", summary: "the ordinary bootstrap", settings: REPLICATES },
    schema::Declaration { name: "rao_wu", summary: "the Rao–Wu bootstrap of a survey design", settings: REPLICATES },
]);

/// The blocks whose settings belong to the language itself, for the editor and the reference.
pub const BLOCK_SETTINGS: [(&str, &[Setting]); 3] =
    [("study", &STUDY), ("survey", &population::SURVEY), ("outcome", &population::OUTCOME)];

/// The declarations, sorted by kind.
#[derive(Default)]
struct Sorted {
    header: Option<(Span, Option<Name>, Vec<Assignment>)>,
    datasets: Vec<DatasetBlock>,
    blocks: Vec<Block>,
    splits: Vec<(bool, Assignment)>,
    intervals: Option<Tree>,
    models: Vec<(Assignment, Vec<Assignment>)>,
    variants: Vec<variant::Written>,
    analyses: Vec<Assignment>,
    waivers: Vec<(Name, Name)>,
}

impl Compiler<'_> {
    pub(super) fn study(&mut self, declarations: Vec<Declaration>, overrides: &[(String, String)]) -> Study {
        let sorted = self.sort(declarations);
        let overrides = self.apply_overrides(overrides);
        self.check_names(&sorted);
        let (title, settings, manuscript) = self.header(&sorted);
        let datasets: Vec<Dataset> = sorted.datasets.iter().map(|block| self.dataset(block)).collect();
        let waivers = self.waivers(&sorted.waivers);
        let draft = self.draft(&sorted);
        self.check_complete(&sorted, &draft);
        let variants: IndexSet<_> = sorted.variants.iter().map(|(name, ..)| name.value.clone()).collect();
        let mut study = Study {
            title,
            seed: settings.optional_number("seed").unwrap_or_default() as u64,
            public: settings.optional_text("data") == Some("public"),
            suppress_below: settings.optional_number("suppress_below").unwrap_or_default() as u32,
            manuscript,
            overrides,
            datasets,
            waivers,
            ..self.lower(&draft, &variants)
        };
        study.intervals = self.intervals(sorted.intervals.as_ref(), &study.survey).unwrap_or(study.intervals);
        Study { variants: self.variants(&study, &draft, &sorted.variants, &variants), ..study }
    }

    fn sort(&mut self, declarations: Vec<Declaration>) -> Sorted {
        let (mut sorted, mut definitions, mut once) = (Sorted::default(), Vec::new(), BTreeMap::new());
        for declaration in declarations {
            match declaration {
                Declaration::Study { span, title, settings } if self.is_first(&mut once, "study", span) => {
                    sorted.header = Some((span, title, settings));
                }
                Declaration::Split(span, lines) if self.is_first(&mut once, "split", span) => sorted.splits = lines,
                Declaration::Intervals(span, call) if self.is_first(&mut once, "intervals", span) => {
                    sorted.intervals = Some(call);
                }
                Declaration::Study { .. } | Declaration::Split(..) | Declaration::Intervals(..) => {}
                Declaration::Let(definition) => definitions.push(definition),
                Declaration::Dataset(block) => sorted.datasets.push(block),
                Declaration::Block(block) => sorted.blocks.push(block),
                Declaration::Model(line, procedure) => sorted.models.push((line, procedure)),
                Declaration::Variant { name, label, changes } => sorted.variants.push((name, label, changes)),
                Declaration::Analysis(line) => sorted.analyses.push(line),
                Declaration::Waiver { finding, reason } => sorted.waivers.push((finding, reason)),
                Declaration::Broken { keyword, name } => {
                    self.broken.keywords.insert(keyword.unwrap_or("unknown"));
                    match keyword {
                        Some("let") | None => self.broken.constants.extend(name),
                        _ => self.broken.names.extend(name),
                    }
                }
            }
        }
        self.define(definitions);
        sorted
    }

    fn check_names(&mut self, sorted: &Sorted) {
        let scenarios = sorted.blocks.iter().filter_map(|block| match block {
            Block::Scenario(line) => Some((&line.name, "scenario")),
            _ => None,
        });
        let mut shared: Vec<_> = scenarios.chain(sorted.models.iter().map(|(line, _)| (&line.name, "model"))).collect();
        shared.sort_by_key(|(name, _)| name.span);
        let variants: Vec<_> = sorted.variants.iter().map(|(name, ..)| (name, "variant")).collect();
        for (name, _) in shared.iter().chain(&variants) {
            self.check_not_constant(name);
        }
        let analyses = sorted.analyses.iter().map(|line| (&line.name, "analysis")).collect();
        for group in [shared, variants, analyses] {
            let mut names = Namespace::default();
            for (name, kind) in group {
                names.take_for_file(name, kind, &mut self.problems);
            }
        }
        let mut names = Namespace::default();
        for block in &sorted.datasets {
            names.take(&block.name, "dataset", &mut self.problems);
        }
    }

    fn header(&mut self, sorted: &Sorted) -> (Option<String>, Settings, Option<Name>) {
        let (span, title, lines) = sorted.header.clone().unwrap_or_default();
        let arguments = self.expand_settings(&lines, &Bindings::new());
        let settings = self.settings("study", &STUDY, &arguments, span, false).unwrap_or_default();
        let place = |name: &str| lines.iter().find(|line| line.name.value == name).map(|line| line.value.span);
        if let Some(span) = place("suppress_below").filter(|_| settings.optional_text("data") == Some("public")) {
            self.problems.add(problem::suppressed_and_public(span));
        }
        let manuscript = settings.optional_text("manuscript").zip(place("manuscript"));
        let manuscript = manuscript.map(|(path, span)| Name { value: path.to_owned(), span });
        (self.label(&title, &Bindings::new()), settings, manuscript)
    }

    fn waivers(&mut self, written: &[(Name, Name)]) -> Vec<Waiver> {
        let mut names = Namespace::default();
        let waiver = |(finding, reason): &(Name, Name)| {
            names.take(finding, "waiver", &mut self.problems);
            if reason.value.trim().is_empty() {
                self.problems.add(problem::empty_reason(reason.span));
            }
            Some(Waiver { finding: finding.clone(), reason: self.label(&Some(reason.clone()), &Bindings::new())? })
        };
        written.iter().filter_map(waiver).collect()
    }

    fn draft(&mut self, sorted: &Sorted) -> Draft {
        let (mut draft, none) = (Draft::default(), Bindings::new());
        self.scope = Scope::default();
        self.apply(&mut draft, &sorted.blocks);
        draft.splits = sorted.splits.iter().map(|(test, line)| (*test, self.expand_assignment(line, &none))).collect();
        draft.analyses = sorted.analyses.iter().map(|line| self.expand_assignment(line, &none)).collect();
        for (line, procedure) in &sorted.models {
            let model = (self.expand_assignment(line, &none), self.expand_settings(procedure, &none));
            draft.models.entry(line.name.value.clone()).or_insert(model);
        }
        draft
    }

    fn check_complete(&mut self, sorted: &Sorted, draft: &Draft) {
        let fitted = draft.models.values().map(|(line, _)| line).find(|line| !model::is_given(&line.value));
        // A line that starts with no known keyword may have been meant as any declaration.
        let lacks = |keyword, empty: bool| {
            empty && ![keyword, "unknown"].iter().any(|word| self.broken.keywords.contains(word))
        };
        for (keyword, empty) in [
            ("dataset", sorted.datasets.is_empty()),
            ("outcome", draft.outcome.is_none()),
            ("model", draft.models.is_empty()),
        ] {
            if lacks(keyword, empty) {
                self.problems
                    .add(problem::missing_declaration(Span::default(), keyword).hint(problem::example(keyword)));
            }
        }
        if let Some(line) = fitted.filter(|_| lacks("scenario", draft.scenarios.is_empty())) {
            self.problems.add(problem::missing_scenario(line.name.span, &line.name.value));
        }
    }

    /// The parts of a study that come from its draft.
    pub(super) fn lower(&mut self, draft: &Draft, variants: &IndexSet<String>) -> Study {
        let scenario = |(name, line): (&String, &Assignment)| {
            (name.clone(), (Rc::new(line.value.clone()), scenario::lists_namesake(&line.value, name, false)))
        };
        self.scope = Scope {
            variables: draft.variables.keys().cloned().collect(),
            scenarios: draft.scenarios.iter().map(scenario).collect(),
            models: draft.models.iter().map(|(name, (line, _))| (name.clone(), Rc::new(line.value.clone()))).collect(),
            variants: variants.clone(),
            outcome: draft.outcome.as_ref().map(|outcome| outcome.name.value.clone()),
            ..Scope::default()
        };
        let cohort = draft.cohort.iter().map(|line| Criterion {
            include: line.include,
            label: line.label.as_ref().map(|label| label.value.clone()),
            condition: self.expression(&line.condition),
        });
        Study {
            cohort: cohort.collect(),
            variables: self.variables(&draft.variables),
            survey: self.survey(&draft.survey.1),
            outcome: self.outcome(draft.outcome.as_ref()),
            scenarios: draft.scenarios.iter().map(|(name, line)| (name.clone(), self.scenario(line))).collect(),
            splits: self.splits(&draft.splits),
            models: self.models(draft),
            analyses: draft
                .analyses
                .iter()
                .filter_map(|line| Some((line.name.value.clone(), self.analysis(line)?)))
                .collect(),
            columns: std::mem::take(&mut self.scope.columns),
            conditions: std::mem::take(&mut self.scope.conditions).into_iter().collect(),
            title: None,
            seed: 0,
            public: false,
            suppress_below: 0,
            manuscript: None,
            overrides: IndexMap::new(),
            datasets: Vec::new(),
            intervals: Intervals { rao_wu: false, replicates: 0 },
            variants: IndexMap::new(),
            waivers: Vec::new(),
            is_loaded: false,
        }
    }

    fn intervals(&mut self, written: Option<&Tree>, survey: &Survey) -> Option<Intervals> {
        let rao_wu = calls_for_rao_wu(survey);
        let default = Form::Name(if rao_wu { "rao_wu" } else { "bootstrap" }.to_owned());
        let tree =
            written.map_or(Tree { form: default, span: Span::default() }, |tree| self.expand(tree, &Bindings::new()));
        let value = self.value(Place { name: "intervals", tunable: false }, &INTERVALS, &tree)?;
        let call = value.call()?;
        match (call.name == "rao_wu", rao_wu) {
            (true, false) if !self.broken.keywords.contains("survey") => {
                self.problems.add(problem::rao_wu_without_design(tree.span))
            }
            (false, true) => self.problems.add(problem::bootstrap_with_design(tree.span)),
            _ => {}
        }
        Some(Intervals { rao_wu, replicates: call.settings.whole("replicates") })
    }
}

pub fn calls_for_rao_wu(survey: &Survey) -> bool {
    survey.strata.is_some() || survey.cluster.is_some()
}
