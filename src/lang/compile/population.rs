//! The survey design, the outcome and the partitions.

use super::draft::OutcomeDraft;
use super::names::Namespace;
use super::value::Place;
use super::*;
use crate::lang::{Outcome, OutcomeRule, SingleCluster, Split, SplitRule, Survey};
use crate::schema::{Kind, Setting};

pub const SURVEY: [Setting; 4] = [
    Setting::optional("weight", Kind::Column, "each row's sampling weight"),
    Setting::optional("strata", Kind::Column, "each row's sampling stratum"),
    Setting::optional("cluster", Kind::Column, "each row's primary sampling unit"),
    Setting::optional("single_cluster", Kind::Word(&["certainty", "merge"]), "the rule for a stratum with one cluster"),
];

pub const OUTCOME: [Setting; 6] = [
    Setting::optional("positive", Kind::Condition, "the condition that makes a row a case"),
    Setting::optional("negative", Kind::Condition, "the condition that makes a row a non-case"),
    Setting::optional("time", Kind::Column, "the time to the event or to the end of follow-up"),
    Setting::optional("event", Kind::Condition, "the condition that the event happened"),
    Setting::optional("competing", Kind::Condition, "the condition that a competing event happened"),
    Setting::optional("horizon", Kind::Between(0.0, f64::INFINITY), "the time at which risk is predicted"),
];

impl Compiler<'_> {
    /// The line for each setting. `none` leaves one unset, which is how a variant removes it.
    fn lines<'t, const COUNT: usize>(
        &mut self,
        owner: &str,
        declared: &[Setting; COUNT],
        lines: &'t [Argument],
    ) -> [Option<&'t Tree>; COUNT] {
        let slots = self.place(owner, &declared.each_ref().map(|setting| setting.name), lines);
        std::array::from_fn(|index| slots[index].filter(|tree| tree.name() != Some("none")))
    }

    /// An expression that is there to name a column, so that a string can only be a mistake.
    fn unquoted(&mut self, tree: &Tree) -> Expression {
        if let Form::Literal(Literal::Text(text)) = tree.meaning() {
            self.problems.add(problem::quoted_name(tree.span, crate::lang::written(text)));
            return self.expression(&Tree { form: Form::Invalid, span: tree.span });
        }
        self.expression(tree)
    }

    pub(super) fn survey(&mut self, lines: &[Argument]) -> Survey {
        let [weight, strata, cluster, rule] = self.lines("survey", &SURVEY, lines);
        let single_cluster = rule.and_then(|tree| {
            if strata.is_none() {
                return self.problems.refuse(problem::rule_without_strata(tree.span));
            }
            let word = self.value(Place { name: SURVEY[3].name, tunable: false }, &SURVEY[3].kind, tree)?;
            Some(if word.text() == Some("merge") { SingleCluster::Merge } else { SingleCluster::Certainty })
        });
        let [weight, strata, cluster] = [weight, strata, cluster].map(|tree| tree.map(|tree| self.unquoted(tree)));
        Survey { weight, strata, cluster, single_cluster }
    }

    pub(super) fn outcome(&mut self, draft: Option<&OutcomeDraft>) -> Outcome {
        let (name, span) = draft.map(|draft| (draft.name.value.clone(), draft.name.span)).unwrap_or_default();
        let rule = draft.and_then(|draft| self.outcome_rule(&draft.settings, span)).unwrap_or_else(|| {
            let positive = Expression { node: Node::Literal(Literal::Missing), span };
            OutcomeRule::Binary { positive, negative: None }
        });
        Outcome { name, label: draft.and_then(|draft| Some(draft.label.as_ref()?.value.clone())), span, rule }
    }

    fn outcome_rule(&mut self, lines: &[Argument], span: Span) -> Option<OutcomeRule> {
        let before = self.problems.count();
        let [positive, negative, time, event, competing, horizon] = self.lines("outcome", &OUTCOME, lines);
        let all_placed = self.problems.count() == before;
        let [positive, negative, event, competing] =
            [positive, negative, event, competing].map(|tree| tree.map(|tree| self.expression(tree)));
        match (positive, negative, time, event, competing, horizon) {
            (Some(positive), negative, None, None, None, None) => Some(OutcomeRule::Binary { positive, negative }),
            (None, None, Some(time), Some(event), competing, Some(horizon)) => {
                let (time, horizon) = (self.unquoted(time), self.number("horizon", OUTCOME[5].kind, horizon)?);
                Some(OutcomeRule::TimeToEvent { time, event, competing, horizon })
            }
            _ if !all_placed => None,
            (None, _, None, None, None, None) => self.problems.refuse(problem::outcome_without_rule(span)),
            (None, None, time, event, ..) => {
                let lacking = time.map_or("time", |_| event.map_or("event", |_| "horizon"));
                self.problems.refuse(problem::incomplete_time_to_event(span, lacking))
            }
            _ => self.problems.refuse(problem::mixed_outcome(span)),
        }
    }

    pub(super) fn splits(&mut self, lines: &[(bool, Assignment)]) -> Vec<Split> {
        let (mut tests, mut others) = <(Namespace, Namespace)>::default();
        let splits = lines.iter().filter_map(|(test, Assignment { name, label, value })| {
            match test {
                true => tests.take_for_file(name, "test partition", &mut self.problems),
                false => others.take(name, "partition", &mut self.problems),
            };
            let rule = match value.call_to("random") {
                Some(arguments) => self.random(arguments, value.span)?,
                None if matches!(value.meaning(), Form::Literal(Literal::Number(_))) => {
                    return self.problems.refuse(problem::bare_share(value.span));
                }
                None => SplitRule::When(self.expression(value)),
            };
            let label = label.as_ref().map(|label| label.value.clone());
            Some(Split { name: name.value.clone(), label, test: *test, span: name.span, rule })
        });
        splits.collect()
    }

    fn random(&mut self, arguments: &[Argument], span: Span) -> Option<SplitRule> {
        let slots = self.slots("random", &["share", "by"], arguments)?;
        let share =
            slots[0].or_else(|| self.problems.refuse(problem::wrong_arguments(span, "random", "random(0.2)")))?;
        let share = self.number("share", Kind::Between(0.0, 1.0), share);
        let listed = slots[1].map_or(Some(Vec::new()), |list| self.spread(list))?;
        let is_outcome = |tree: &&Tree| tree.name().is_some() && tree.name() == self.scope.outcome.as_deref();
        let (outcome, columns): (Vec<_>, Vec<_>) = listed.iter().partition(is_outcome);
        let by = all(columns.into_iter().map(|tree| self.column(tree)))?;
        Some(SplitRule::Random { share: share?, by_outcome: !outcome.is_empty(), by })
    }
}
