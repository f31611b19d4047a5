//! `isinstance` and class patterns.

use davit_midend::ir::{BlockId, IntCondition};
use davit_python_abi::classes::BuiltinClass;

use super::layout;
use super::operand::Operand;
use super::operations::Site;
use super::walker::Walker;
use crate::infer::{Action, Answer, Test};

impl<'p> Walker<'_, 'p> {
    pub fn is_instance(
        &mut self,
        site: &Site,
        classes: &[Test],
        in_tuple: bool,
        answers: &[Answer],
    ) {
        let ([subject, asked], miss) = (site.arguments(), self.miss()) else {
            return self.leave_to_generic();
        };
        if in_tuple {
            let tuple = self.tuple_of(asked, classes.len(), miss);
            for (item, &class) in tuple.iter().zip(classes) {
                self.require_any(item, &[class], miss);
            }
        } else {
            self.require_any(asked, classes, miss);
        }
        for (block, answer) in self.branch_on_answers(subject, answers) {
            self.switch_to(block);
            self.give(Operand::boolean(answer.is_instance));
        }
    }

    pub fn match_class(&mut self, site: &Site<'p>) -> bool {
        let (Some(count), [case]) = (site.operands[2].constant(), &site.plan.cases[..]) else {
            return false;
        };
        let Action::IsInstance { answers, .. } = &case.action else { return false };
        let (count, miss) = (count as usize, self.miss());
        let passed = self.branch_on_cases(&site.operands[1], site.plan)[0].1;
        self.switch_to(passed);
        for (block, answer) in self.branch_on_answers(&site.operands[0], answers) {
            self.switch_to(block);
            if !answer.is_instance {
                self.give(Operand::NONE);
                continue;
            }
            let subject = self.boxed(&site.operands[0]);
            let mut items = vec![subject; count];
            if let (Test::Class(_), Test::Instance(class), Some(declared)) =
                (case.test, answer.subject, case.assumptions.last())
            {
                if count > 0 {
                    let names = Operand::Word(self.assumed(declared));
                    let names = self.tuple_starting(&names, count, IntCondition::AboveEqual, miss);
                    for (found, &name) in names.iter().zip(&answer.slots) {
                        let (found, name) = (self.boxed(found), self.constant(name));
                        let is_same = self.compare(IntCondition::Equal, found, name);
                        self.guard(is_same, miss);
                    }
                }
                let load = |&name| {
                    let field = self.slot_field(class, name).map(|(field, _)| field);
                    let word = match field {
                        Some(field) => self.get_named(subject, field, Some(name)),
                        None => self.word(0),
                    };
                    self.require(IntCondition::NotEqual, word, 0, miss);
                    word
                };
                items = answer.slots.iter().map(load).collect();
            }
            let tuple = self.new_tuple(&items);
            self.give(Operand::Word(tuple));
        }
        true
    }

    fn branch_on_answers<'a>(
        &mut self,
        subject: &Operand,
        answers: &'a [Answer],
    ) -> Vec<(BlockId, &'a Answer)> {
        let (tests, miss) =
            (Vec::from_iter(answers.iter().map(|answer| answer.subject)), self.miss());
        self.dispatch(subject, &tests, miss).into_iter().zip(answers).collect()
    }

    /// The items of exactly a tuple of this length.
    pub fn tuple_of(&mut self, tuple: &Operand, count: usize, miss: BlockId) -> Vec<Operand> {
        self.tuple_starting(tuple, count, IntCondition::Equal, miss)
    }

    fn tuple_starting(
        &mut self,
        tuple: &Operand,
        count: usize,
        length: IntCondition,
        miss: BlockId,
    ) -> Vec<Operand> {
        let tuple = self.boxed(tuple);
        self.require_class(tuple, BuiltinClass::Tuple, miss);
        let found = self.get(tuple, layout::AUX);
        self.require(length, found, count as i64, miss);
        (0..count)
            .map(|index| Operand::Word(self.get(tuple, layout::TUPLE_ITEM.at(index))))
            .collect()
    }
}
