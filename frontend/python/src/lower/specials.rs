//! Direct calls of special methods, with the checks that Python makes of their results.

use davit_midend::ir::{IntCondition, Value};
use davit_python_abi::operators::Comparison;
use davit_python_abi::program::CodeKind;
use davit_python_abi::routines::Routine;

use super::operand::Operand;
use super::operations::Site;
use super::walker::Walker;
use crate::hir::{ClassId, Operation};
use crate::infer::{Invocation, Rep};

impl Walker<'_, '_> {
    /// Invokes what the operation calls, and makes the operation's result of the callee's.
    pub fn invoke_special(&mut self, site: &Site, invocation: &Invocation, method: Option<Value>) {
        use Routine::{Contains, Iterate, Length, LoopSource, SetItem};
        if site.operation == Operation::LoopNext {
            return self.invoke_next(site, invocation);
        }
        let callee = invocation.method.as_ref();
        let kind = callee.and_then(|it| it.code).map(|code| self.out.program.codes[code].kind);
        self.invoke(site, invocation, method, None, &|this, result| match site.operation {
            Operation::SetAttribute(_)
            | Operation::SetOwnAttribute(_)
            | Operation::Routine(SetItem) => this.give(Operand::NONE),
            Operation::Truth if callee.is_some_and(|it| it.name == "__bool__") => {
                this.give_truth(&result, Routine::CheckTruth)
            }
            Operation::Routine(Contains) => this.give_truth(&result, Routine::Truth),
            Operation::Truth | Operation::Routine(Length) => {
                this.give_length(&result, site.operation == Operation::Truth)
            }
            Operation::Routine(Iterate | LoopSource) if kind != Some(CodeKind::Generator) => {
                let word = this.boxed(&result);
                let outcome = this.routine(Routine::CheckIterator, &[word]);
                this.give_outcome(outcome);
            }
            _ => this.give(result),
        });
    }

    fn invoke_next(&mut self, site: &Site, invocation: &Invocation) {
        let raised = self.cold_block();
        let outer = self.attempt.error.replace(raised);
        self.invoke(site, invocation, None, None, &|this, item| {
            // Its type matters only to whatever takes it once it is known to be there.
            this.attempt.is_surprised = false;
            this.give(item);
        });
        self.attempt.error = outer;
        self.switch_to(raised);
        let outcome = self.routine(Routine::CatchStop, &[]);
        self.give_outcome(outcome);
    }

    /// `convert` deals with anything but a `bool`.
    fn give_truth(&mut self, result: &Operand, convert: Routine) {
        if result.is_held_as(Rep::Bool) {
            return self.give(result.clone());
        }
        let word = self.boxed(result);
        let outcome = self.routine(convert, &[word]);
        self.give_answer(outcome);
    }

    fn give_length(&mut self, result: &Operand, as_truth: bool) {
        let give = |this: &mut Self, length: Value| match as_truth {
            true => {
                let truth = this.compare_imm(IntCondition::NotEqual, length, 0);
                this.give(Operand::Bool(truth));
            }
            false => this.give(Operand::Signed(length)),
        };
        let unusual = self.cold_block();
        let length = self.held(result, Rep::Small, unusual);
        self.require(IntCondition::GreaterEqual, length, 0, unusual);
        give(self, length);
        self.switch_to(unusual);
        let word = self.boxed(result);
        let outcome = self.routine(Routine::CheckLength, &[word]);
        self.check(outcome);
        let error = self.error();
        let length = self.low_bits(&Operand::Word(outcome), error);
        give(self, length);
    }

    pub fn compare_identities(&mut self, site: &Site, partners: &[ClassId]) {
        let (words, miss, allowed) = (self.all_boxed(&site.operands), self.miss(), self.block());
        self.admit_partners(words[1], partners, allowed);
        self.jump(miss, &[]);
        self.switch_to(allowed);
        let is_equal = site.operation == Operation::Compare(Comparison::Equal);
        let condition = if is_equal { IntCondition::Equal } else { IntCondition::NotEqual };
        let result = self.compare(condition, words[0], words[1]);
        self.give(Operand::Bool(result));
    }
}
