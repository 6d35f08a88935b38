//! Builds the tree of a declaration.

use super::*;

impl Builder<'_> {
    pub(super) fn declaration(&mut self, pair: Parsed) -> Declaration {
        match pair.as_rule() {
            Rule::study => {
                Declaration::Study { span: self.keyword(&pair), title: self.label(&pair), settings: self.block(&pair) }
            }
            Rule::constant => Declaration::Let(Definition {
                name: self.name(&pair),
                parameters: optional(&pair, Rule::parameters).map(|parameters| self.names(&parameters)),
                value: self.value(&pair),
            }),
            Rule::dataset => Declaration::Dataset(self.dataset(&pair)),
            Rule::split => {
                let lines = pair.clone().into_inner().filter_map(|line| self.partition(&line)).collect();
                Declaration::Split(self.keyword(&pair), lines)
            }
            Rule::intervals => Declaration::Intervals(self.keyword(&pair), self.value(&pair)),
            Rule::model => Declaration::Model(self.assignment(child(&pair, Rule::assignment)), self.block(&pair)),
            Rule::analysis => Declaration::Analysis(self.assignment(child(&pair, Rule::assignment))),
            Rule::waiver => {
                Declaration::Waiver { finding: self.name(&pair), reason: self.text(child(&pair, Rule::string)) }
            }
            Rule::variant => Declaration::Variant {
                name: self.name(&pair),
                label: self.label(&pair),
                changes: pair.into_inner().filter_map(|change| self.part(&change)).collect(),
            },
            _ => Declaration::Block(self.part(&pair).expect("the grammar has no other declaration")),
        }
    }

    fn part(&mut self, pair: &Parsed) -> Option<Block> {
        Some(match pair.as_rule() {
            Rule::variables => Block::Variables(self.block(pair)),
            Rule::survey => Block::Survey(self.keyword(pair), self.block(pair)),
            Rule::procedure => Block::Procedure(self.keyword(pair), self.block(pair)),
            Rule::scenario => Block::Scenario(self.assignment(child(pair, Rule::assignment))),
            Rule::cohort => Block::Cohort(pair.clone().into_inner().filter_map(|line| self.filter(&line)).collect()),
            Rule::outcome => Block::Outcome(OutcomeBlock {
                name: self.name(pair),
                label: self.label(pair),
                settings: self.block(pair),
            }),
            _ => return None,
        })
    }

    fn filter(&mut self, pair: &Parsed) -> Option<Filter> {
        let condition = self.when(pair)?;
        Some(Filter { include: pair.as_rule() == Rule::include, label: self.label(pair), condition })
    }

    /// A line of `split`, and whether it is a test partition.
    fn partition(&mut self, pair: &Parsed) -> Option<(bool, Assignment)> {
        match pair.as_rule() {
            Rule::test => Some((true, self.assignment(child(pair, Rule::assignment)))),
            Rule::calibration => {
                let name = self.text(child(pair, Rule::CALIBRATION));
                Some((false, Assignment { name, label: self.label(pair), value: self.value(pair) }))
            }
            _ => None,
        }
    }

    fn dataset(&mut self, pair: &Parsed) -> DatasetBlock {
        let missing = children(pair, Rule::missing).map(|line| {
            let [codes, columns] = required(&line, Rule::operand).map(|operand| self.expression(operand));
            (codes, columns)
        });
        DatasetBlock {
            missing: missing.collect(),
            name: self.name(pair),
            label: self.label(pair),
            ids: children(pair, Rule::id).map(|line| self.name(&line)).collect(),
            persons: children(pair, Rule::person).map(|line| self.name(&line)).collect(),
            variables: children(pair, Rule::variables).flat_map(|variables| self.block(&variables)).collect(),
            steps: self.steps(pair),
        }
    }

    fn steps(&mut self, pair: &Parsed) -> Vec<Step> {
        pair.clone().into_inner().filter_map(|step| self.step(&step)).collect()
    }

    fn step(&mut self, pair: &Parsed) -> Option<Step> {
        Some(match pair.as_rule() {
            Rule::read => Step::Read(self.file(pair, optional(pair, Rule::block))),
            Rule::join | Rule::summarise => {
                let mut blocks: Vec<_> = children(pair, Rule::block).collect();
                let summaries = blocks.pop_if(|_| pair.as_rule() == Rule::summarise);
                Step::Join {
                    file: self.file(pair, blocks.pop()),
                    on: optional(pair, Rule::on).map(|on| self.name(&on)),
                    summaries: summaries.map(|block| self.assignments(&block)),
                }
            }
            Rule::stack => Step::Stack(self.binding(pair), self.steps(pair)),
            Rule::rename => {
                let [from, to] = required(pair, Rule::name).map(|name| self.text(name));
                Step::Rename { from, to, when: self.when(pair) }
            }
            Rule::absent => {
                Step::Absent { columns: self.expression(child(pair, Rule::operand)), when: self.when(pair) }
            }
            _ => return None,
        })
    }

    fn file(&mut self, pair: &Parsed, options: Option<Parsed>) -> File {
        File {
            location: self.expression(child(pair, Rule::location)),
            options: options.map(|block| self.assignments(&block)).unwrap_or_default(),
            each: optional(pair, Rule::each).map(|each| self.binding(&each)),
        }
    }

    fn binding(&mut self, parent: &Parsed) -> Binding {
        let binding = child(parent, Rule::binding);
        Binding { names: self.names(&binding), values: self.value(&binding) }
    }

    fn assignment(&mut self, pair: Parsed) -> Assignment {
        Assignment { name: self.name(&pair), label: self.label(&pair), value: self.value(&pair) }
    }

    fn assignments(&mut self, block: &Parsed) -> Vec<Assignment> {
        children(block, Rule::assignment).map(|assignment| self.assignment(assignment)).collect()
    }

    fn block(&mut self, parent: &Parsed) -> Vec<Assignment> {
        optional(parent, Rule::block).map(|block| self.assignments(&block)).unwrap_or_default()
    }

    fn when(&mut self, parent: &Parsed) -> Option<Tree> {
        optional(parent, Rule::when).map(|when| self.value(&when))
    }

    fn keyword(&self, parent: &Parsed) -> Span {
        self.span(parent.clone().into_inner().next().as_ref().unwrap_or(parent))
    }

    fn label(&self, parent: &Parsed) -> Option<Name> {
        optional(parent, Rule::string).map(|label| self.text(label))
    }

    fn names(&self, parent: &Parsed) -> Vec<Name> {
        children(parent, Rule::name).map(|name| self.text(name)).collect()
    }

    pub(super) fn name(&self, parent: &Parsed) -> Name {
        self.text(child(parent, Rule::name))
    }

    pub(super) fn value(&mut self, parent: &Parsed) -> Tree {
        self.expression(child(parent, Rule::expression))
    }
}
