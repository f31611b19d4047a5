//! `isinstance` and class patterns.

use davit_midend::ir::Value;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::program::AssumptionKind;

use super::solver::{Place, Solver};
use super::types::Site;
use super::{Action, Answer, Assumption, Atom, Test, Type};
use crate::hir::{Constant, Name};

/// What an unknown subject is tested for, besides the classes asked about.
const LIKELY_CLASSES: [BuiltinClass; 5] = {
    use BuiltinClass::*;
    [Int, Float, Str, List, Tuple]
};

impl Solver<'_> {
    pub fn plan_isinstance(&mut self, callee: Test, subject: &Type, asked: &Type) {
        let (asked, in_tuple) = match asked.only() {
            Some(Atom::Tuple(site, count)) => {
                ((0..count).map(|index| self.read(Place::Item(site, index))).collect(), true)
            }
            _ => (vec![asked.clone()], false),
        };
        let classes = asked.iter().map(|ty| self.class_test(ty)).collect::<Option<Vec<_>>>();
        if let Some(classes) = classes {
            let (answers, assumptions) = self.answers(subject, &classes);
            self.plan.add_assuming(
                callee,
                Action::IsInstance { classes, in_tuple, answers },
                assumptions,
            );
        }
    }

    /// What is left of `subject` once the call `test` of `isinstance` has given `answer`.
    pub fn narrow(&mut self, subject: &Type, test: Value, answer: bool) -> Type {
        let plan = self.contexts[self.current.0].plans.get(&test);
        let Some(Action::IsInstance { classes, answers, .. }) =
            plan.and_then(|plan| plan.cases.first()).map(|case| &case.action)
        else {
            // The class that is asked about may be yet to be seen.
            return if self.waits_for(&[Type::default()]) {
                Type::default()
            } else {
                subject.clone()
            };
        };
        let is_ruled_out = |atom| {
            let is_about = |it: &&Answer| Some(it.subject) == self.subject_test(atom);
            answers.iter().find(is_about).is_some_and(|it| it.is_instance != answer)
        };
        let kept = subject.filter(|atom| !is_ruled_out(atom));
        let class = |test: &Test| if let &Test::Class(class) = test { Some(class) } else { None };
        match classes.iter().map(class).collect::<Option<Vec<_>>>() {
            Some(classes) if answer && subject.is_unknown() => {
                let known = kept.filter(|atom| atom != Atom::Unknown);
                classes
                    .into_iter()
                    .map(|it| self.read(Place::Instances(it)))
                    .chain([known])
                    .collect()
            }
            _ => kept,
        }
    }

    /// How a value is recognised, if it can be.
    fn subject_test(&self, atom: Atom) -> Option<Test> {
        match atom {
            Atom::Instance(class) => self.is_plain(class).then_some(Test::Instance(class)),
            Atom::Function(_) => Some(Test::Builtin(BuiltinClass::Function)),
            _ => atom.builtin_class().map(Test::Builtin),
        }
    }

    /// The operands are the subject, the class, how many patterns are positional, and the names
    /// of the rest.
    pub fn match_class(&mut self, operands: &[&Type]) -> Type {
        let (subject, count) = (operands[0], operands[2].constant.unwrap_or_default() as usize);
        let (Some(class), Some(keywords)) =
            (self.class_test(operands[1]), self.names_in(operands[3]))
        else {
            return if operands[1].is_empty() { Type::default() } else { self.give_up() };
        };
        let (mut answers, mut assumptions) = self.answers(subject, &[class]);
        let items: Vec<_> = match class {
            Test::BuiltinType(class)
                if keywords.is_empty() && count <= usize::from(matches_itself(class)) =>
            {
                let matched = subject.filter(|atom| {
                    atom.builtin_class().is_some_and(|it| it.is_subclass_of(class))
                        || !atom.is_data()
                });
                vec![matched; count]
            }
            Test::Class(class) => {
                let declared = self
                    .program
                    .find_str("__match_args__")
                    .map(|name| self.class_attribute(class, name, None).0);
                let positional =
                    declared.and_then(|names| self.names_in(&names)).unwrap_or_default();
                let Some(positional) = positional.get(..count) else { return self.give_up() };
                let names = [positional, &keywords].concat();
                if (1..names.len()).any(|index| names[..index].contains(&names[index])) {
                    return self.give_up();
                }
                assumptions.push(Assumption::new(class, "__match_args__", AssumptionKind::Value));
                let mut matched = Type::default();
                answers.retain_mut(|answer| {
                    let (Test::Instance(class), true) = (answer.subject, answer.is_instance) else {
                        return true;
                    };
                    matched.join(&Atom::Instance(class).into());
                    answer.slots.clone_from(&names);
                    let has_slots = names.iter().all(|&name| self.has_slot(class, name));
                    self.plan.open |= !has_slots;
                    has_slots
                });
                let is_open = self.plan.open;
                let items = names
                    .iter()
                    .map(|&name| self.indirectly(|solver| solver.get_attribute(&matched, name)))
                    .collect();
                self.plan.open = is_open;
                items
            }
            _ => return self.give_up(),
        };
        let action = Action::IsInstance { classes: vec![class], in_tuple: false, answers };
        self.plan.add_assuming(class, action, assumptions);
        self.tuple(&items).or(&Atom::NONE.into())
    }

    fn names_in(&self, tuple: &Type) -> Option<Vec<Name>> {
        // The decorator of a dataclass may store a tuple of its own, which is expected to be equal.
        let written = tuple.filter(|atom| matches!(atom, Atom::Tuple(Site::Constant(_), _)));
        let Atom::Tuple(Site::Constant(id), _) = written.only()? else { return None };
        let Constant::Tuple(names) = self.program.constant(id) else { return None };
        let is_name = |&name| matches!(self.program.constant(name), Constant::Str(_));
        names.iter().all(is_name).then(|| names.to_vec())
    }

    fn class_test(&mut self, ty: &Type) -> Option<Test> {
        match ty.only()? {
            Atom::Class(class) if self.is_plain(class) => {
                // An abstract class tests as `type` does until something is registered with it.
                let is_unregistered = self.has_abstract_metaclass(class)
                    && !self.is_in_library(class)
                    && !self.defines(class, "__subclasshook__");
                (is_unregistered || !self.metaclass_defines(class, "__instancecheck__"))
                    .then_some(Test::Class(class))
            }
            Atom::BuiltinType(class) => Some(Test::BuiltinType(class)),
            _ => None,
        }
    }

    fn answers(&mut self, subject: &Type, classes: &[Test]) -> (Vec<Answer>, Vec<Assumption>) {
        let mut subjects = Vec::new();
        for atom in subject.atoms() {
            let test = self.subject_test(atom);
            self.plan.open |= test.is_none();
            subjects.extend(test);
        }
        let (mut answers, mut assumptions) = (Vec::<Answer>::new(), Vec::new());
        for &class in classes {
            if let Test::Class(class) = class {
                assumptions.push(Assumption::new(class, "", AssumptionKind::PlainInstanceCheck));
            }
            match class {
                Test::Class(class) if subject.is_unknown() => {
                    let instances = self.read(Place::Instances(class));
                    subjects.extend(instances.atoms().filter_map(|atom| self.subject_test(atom)));
                }
                Test::BuiltinType(class) if subject.is_unknown() => {
                    subjects.push(Test::Builtin(class))
                }
                _ => {}
            }
        }
        subjects
            .extend(LIKELY_CLASSES.map(Test::Builtin).into_iter().filter(|_| subject.is_unknown()));
        for subject in subjects {
            if answers.iter().all(|answer| answer.subject != subject) {
                let each: Vec<_> = classes
                    .iter()
                    .map(|&class| self.is_instance(subject, class, &mut assumptions))
                    .collect();
                answers.push(Answer {
                    subject,
                    is_instance: each.contains(&true),
                    slots: Vec::new(),
                });
            }
        }
        (answers, assumptions)
    }

    fn is_instance(&self, subject: Test, class: Test, assumptions: &mut Vec<Assumption>) -> bool {
        match (subject, class) {
            (Test::Builtin(subject), Test::BuiltinType(class)) => subject.is_subclass_of(class),
            (Test::Instance(subject), Test::BuiltinType(class)) => {
                self.classes[subject].base.is_subclass_of(class)
            }
            (Test::Instance(subject), Test::Class(class)) => {
                let answer = self.classes[subject].order.contains(&class);
                let kind =
                    if answer { AssumptionKind::Subclass } else { AssumptionKind::NotSubclass };
                assumptions
                    .push(Assumption { after: Some(class), ..Assumption::new(subject, "", kind) });
                answer
            }
            _ => false,
        }
    }
}

/// Whether one positional pattern stands for the whole subject.
fn matches_itself(class: BuiltinClass) -> bool {
    use BuiltinClass::*;
    matches!(class, Bool | Int | Float | Str | Bytes | List | Tuple | Dict | Set)
}
