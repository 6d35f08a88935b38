//! Matches the arguments of a call, or the lines of a block, to declared settings.

use super::value::Place;
use super::*;
use crate::schema::{Call, Declaration, Fallback, Kind, Setting, Settings, Value};
use crate::words::alternatives;

impl Compiler<'_> {
    /// For each name, the argument that gives it. After an error the other arguments are still placed.
    pub(super) fn place<'t>(
        &mut self,
        owner: &str,
        names: &[&str],
        arguments: &'t [Argument],
    ) -> Vec<Option<&'t Tree>> {
        let mut slots: Vec<Option<&Argument>> = vec![None; names.len()];
        let span = |argument: &Argument| argument.name.as_ref().map_or(argument.value.span, |name| name.span);
        let mut named = false;
        for (position, argument) in arguments.iter().enumerate() {
            if !self.spend(1 + names.len() / 16, span(argument)) {
                break;
            }
            let index = match &argument.name {
                Some(Name { value: name, span }) => {
                    named = true;
                    names.iter().position(|known| known == name).ok_or_else(|| match names {
                        [] => problem::no_settings(*span, owner, name),
                        _ => problem::unknown_setting(*span, owner, name, alternatives(names))
                            .suggest(name, names.iter().copied()),
                    })
                }
                // A number with a leading zero is the rest of `1,000`, and has been reported.
                None if matches!(argument.value.form, Form::Invalid) && position > 0 => continue,
                None if named => Err(problem::unnamed_after_named(argument.value.span)),
                None if position < names.len() => Ok(position),
                None => Err(problem::too_many_arguments(argument.value.span, owner, names.join(", "))),
            };
            match index.map(|index| (names[index], slots[index].replace(argument))) {
                Ok((name, Some(first))) => {
                    self.problems
                        .add(problem::repeated_setting(span(argument), name).related(span(first), problem::FIRST));
                }
                Ok(_) => {}
                Err(diagnostic) => self.problems.add(diagnostic),
            }
        }
        slots.into_iter().map(|slot| slot.map(|argument| &argument.value)).collect()
    }

    /// Like `place`, but gives nothing after an error.
    pub(super) fn slots<'t>(
        &mut self,
        owner: &str,
        names: &[&str],
        arguments: &'t [Argument],
    ) -> Option<Vec<Option<&'t Tree>>> {
        let before = self.problems.count();
        Some(self.place(owner, names, arguments)).filter(|_| self.problems.count() == before)
    }

    pub(super) fn required_arguments<'t>(
        &mut self,
        owner: &str,
        names: &[&str],
        arguments: &'t [Argument],
        span: Span,
    ) -> Option<Vec<&'t Tree>> {
        let slots = self.slots(owner, names, arguments)?;
        let usage = || problem::wrong_arguments(span, owner, format!("{owner}({})", names.join(", ")));
        all(slots).or_else(|| self.problems.refuse(usage()))
    }

    /// The settings in their declared order, with the defaults filled in.
    pub(super) fn settings(
        &mut self,
        owner: &str,
        declared: &[Setting],
        arguments: &[Argument],
        span: Span,
        tunable: bool,
    ) -> Option<Settings> {
        let before = self.problems.count();
        let names: Vec<_> = declared.iter().map(|setting| setting.name).collect();
        let slots = self.place(owner, &names, arguments);
        let all_placed = self.problems.count() == before;
        let mut settings = Settings::default();
        for (setting, given) in declared.iter().zip(slots) {
            let place = Place { name: setting.name, tunable };
            let value = match (given, setting.fallback) {
                (Some(tree), Fallback::Absent) if tree.name() == Some("none") && !self.knows(&setting.kind, "none") => {
                    None
                }
                (Some(tree), Fallback::Required) if matches!(tree.meaning(), Form::List(items) if items.is_empty()) => {
                    self.problems.refuse(problem::empty_list(tree.span))
                }
                (Some(tree), _) => self.value(place, &setting.kind, tree),
                (None, Fallback::Required) if all_placed => {
                    let wanted = describe_kind(&setting.kind);
                    self.problems.refuse(problem::missing_setting(span, owner, setting.name, setting.help, wanted))
                }
                (None, _) => self.fallback(place, setting, span),
            };
            settings.0.extend(value.map(|value| (setting.name.to_owned(), value)));
        }
        (self.problems.count() == before).then_some(settings)
    }

    fn fallback(&mut self, place: Place, setting: &Setting, span: Span) -> Option<Value> {
        let value = match (setting.fallback, setting.kind) {
            (Fallback::Required | Fallback::Absent, _) => return None,
            (Fallback::Number(number), _) => Value::Number(number),
            (Fallback::Numbers(numbers), _) => Value::List(numbers.iter().copied().map(Value::Number).collect()),
            (Fallback::Logical(logical), _) => Value::Logical(logical),
            (Fallback::Word(word), Kind::Text) => Value::Text(word.to_owned()),
            (Fallback::Word(word), kind) => {
                let form = match kind {
                    Kind::Learner => Form::Call(Name { value: word.to_owned(), span }, Vec::new()),
                    _ => Form::Name(word.to_owned()),
                };
                return self.value(place, &kind, &Tree { form, span });
            }
        };
        Some(match (setting.kind, value) {
            (Kind::List(_), value) => Value::List(value.items().to_vec()),
            (_, value) => value,
        })
    }

    pub(super) fn call(
        &mut self,
        declaration: &Declaration,
        arguments: &[Argument],
        span: Span,
        tunable: bool,
    ) -> Option<Call> {
        let settings =
            self.nested(span, |this| this.settings(declaration.name, declaration.settings, arguments, span, tunable))?;
        Some(Call { name: declaration.name.to_owned(), settings })
    }

    pub(super) fn number(&mut self, name: &str, kind: Kind, tree: &Tree) -> Option<f64> {
        self.value(Place { name, tunable: false }, &kind, tree)?.number()
    }

    pub(super) fn whole(&mut self, name: &str, tree: &Tree, least: u32, most: usize) -> Option<usize> {
        self.number(name, Kind::Whole(least, most as u32), tree).map(|number| number as usize)
    }
}
