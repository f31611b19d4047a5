//! Branching on what a value is.

use davit_midend::ir::{BlockId, IntCondition, Value};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::value;

use super::emitter::Emitter;
use super::layout;
use super::operand::Operand;
use super::tables::class_number;
use crate::hir::Constant;
use crate::infer::Test;

impl Emitter<'_, '_> {
    /// Ends the block. Gives a block for each test, which is reached if the subject passes it.
    pub fn dispatch(&mut self, subject: &Operand, tests: &[Test], miss: BlockId) -> Vec<BlockId> {
        let blocks: Vec<_> = tests.iter().map(|_| self.block()).collect();
        let cases: Vec<_> = tests.iter().copied().zip(blocks.iter().copied()).collect();
        match subject.class(self.out.program) {
            Some(class) => {
                let passes = |test| match (test, subject) {
                    (Test::Builtin(expected), _) => expected == class,
                    (Test::BuiltinType(expected), &Operand::BuiltinClass(given)) => {
                        expected == given
                    }
                    (Test::Native(expected), &Operand::Constant(given)) => {
                        *self.out.program.constant(given) == Constant::Native(expected)
                    }
                    _ => false,
                };
                let passed = cases.iter().find(|&&(test, _)| passes(test));
                self.jump(passed.map_or(miss, |&(_, block)| block), &[]);
            }
            None => {
                let word = self.boxed(subject);
                self.dispatch_word(word, &cases, miss);
            }
        }
        blocks
    }

    fn dispatch_word(&mut self, word: Value, cases: &[(Test, BlockId)], miss: BlockId) {
        let (mut numbers, mut functions, mut immediates) = (Vec::new(), Vec::new(), Vec::new());
        for &(test, block) in cases {
            let object = match test {
                Test::Builtin(class) => {
                    use BuiltinClass::*;
                    immediates.extend(
                        matches!(class, NoneType | Bool | Int | Float).then_some((class, block)),
                    );
                    numbers.extend(
                        (!matches!(class, NoneType | Bool | Float))
                            .then_some((class as i64, block)),
                    );
                    continue;
                }
                Test::Instance(class) => {
                    numbers.push((class_number(class).into(), block));
                    continue;
                }
                Test::Function(code) => {
                    functions.push((code, block));
                    continue;
                }
                Test::Class(class) => self.root(self.out.tables.class_root(class)),
                Test::Module(module) => self.root(self.out.tables.module_root(module)),
                Test::BuiltinType(class) => self.boxed(&Operand::BuiltinClass(class)),
                Test::Native(native) => self.native_object(native),
            };
            let is_same = self.compare(IntCondition::Equal, word, object);
            self.exit_if(is_same, block);
        }
        let by_code = self.block();
        numbers.extend((!functions.is_empty()).then_some((BuiltinClass::Function as i64, by_code)));
        // Where most of the cases are objects, the others can wait.
        let (object, objects_lead) = (self.block(), numbers.len() > immediates.len());
        if objects_lead {
            let is_object = self.is_object(word);
            self.exit_if(is_object, object);
        }
        for (class, block) in immediates {
            let passes = match class {
                BuiltinClass::NoneType => self.equals(word, value::NONE),
                BuiltinClass::Bool => self.is_bool(word),
                BuiltinClass::Int => self.is_small_int(word),
                _ => self.is_float(word),
            };
            self.exit_if(passes, block);
        }
        if numbers.is_empty() {
            return self.jump(miss, &[]);
        } else if objects_lead {
            self.jump(miss, &[]);
        } else {
            let is_object = self.is_object(word);
            self.branch(is_object, object, miss);
        }

        self.switch_to(object);
        let has_instances = cases.iter().any(|(test, _)| matches!(test, Test::Instance(_)));
        let number =
            self.get(word, if has_instances { layout::CLASS } else { layout::BUILTIN_CLASS });
        if let [(expected, block)] = numbers[..] {
            let passes = self.equals(number, expected as u64);
            self.branch(passes, block, miss);
        } else {
            self.switch(number, numbers, miss);
        }

        self.switch_to(by_code);
        for (code, block) in functions {
            let (found, expected) =
                (self.get(word, layout::FUNCTION_CODE), self.code_address(code));
            let passes = self.compare(IntCondition::Equal, found, expected);
            self.exit_if(passes, block);
        }
        self.jump(miss, &[]);
    }

    /// Carries on only if the subject passes one of the tests.
    pub fn require_any(&mut self, subject: &Operand, tests: &[Test], miss: BlockId) {
        let passed = self.block();
        for block in self.dispatch(subject, tests, miss) {
            self.switch_to(block);
            self.jump(passed, &[]);
        }
        self.switch_to(passed);
    }
}
