//! Making generators, stepping them, and stopping inside one.

use davit_midend::ir::{BlockId, FuncId, IntCondition, Type as MachineType, Value};
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::objects::status::{DELEGATING, FINISHED, IDLE};
use davit_python_abi::routines::Routine;
use davit_python_abi::state::CARD_SHIFT;

use super::emitter::Emitter;
use super::layout::{self, WORD};
use super::operand::Operand;
use super::walker::Walker;
use crate::hir::{CodeId, Operation, Program};
use crate::infer::{Atom, Test, Type};

/// Whether the code can stop where it has a handler.
pub fn has_cleanup(program: &Program, code: CodeId) -> bool {
    use Operation::{Delegate, Raised, Yield};
    let pairs = program.codes[code].body.blocks.iter().filter_map(|it| it.insts.last_chunk::<2>());
    pairs
        .map(|[first, second]| (program.operation(first), program.operation(second)))
        .any(|pair| matches!(pair, (Some(Yield | Delegate), Some(Raised))))
}

impl Walker<'_, '_> {
    /// Gives what is sent when the generator goes on.
    pub fn yield_item(&mut self, item: &Operand) -> Operand {
        let word = self.boxed(item);
        Operand::Word(self.stop(IDLE, word))
    }

    /// An iterator that ends in its first step never stops this generator.
    pub fn delegate(&mut self, source: Value, iterator: &Operand) -> Operand {
        let (generator, word) = (self.generator(), self.boxed(iterator));
        let [other, yielded, ended] = [(); 3].map(|()| self.block());
        let expected = self.context.map(|context| &context.types[source]);
        let class = |atom| if let Atom::Generator(class, _) = atom { Some(class) } else { None };
        if let Some((ty, class)) = expected.and_then(|ty| Some((ty, ty.atoms().find_map(class)?))) {
            if ty.atoms().all(|atom| matches!(atom, Atom::Generator(..))) {
                self.set_cold(other);
            }
            self.require_any(iterator, &[Test::Builtin(class)], other);
            let item = self.resume(word, ty, None, other, ended);
            self.set(generator, layout::GENERATOR_DELEGATE, word);
            self.jump(yielded, &[item]);
        }
        self.jump(other, &[]);

        self.switch_to(other);
        let outcome = self.routine(Routine::StartDelegate, &[generator, word]);
        self.check(outcome);
        let delegate = self.get(generator, layout::GENERATOR_DELEGATE);
        let has_ended = self.equals(delegate, 0);
        let [ended_edge, yielded_edge] =
            [ended, yielded].map(|block| davit_midend::ir::Edge::new(block, &[outcome]));
        self.branch(has_ended, ended_edge, yielded_edge);

        self.switch_to(yielded);
        let item = self.block_param(yielded, MachineType::I64);
        let result = self.stop(DELEGATING, item);
        self.jump(ended, &[result]);
        self.switch_to(ended);
        Operand::Word(self.block_param(ended, MachineType::I64))
    }

    /// Steps a generator and gives what it yields. Goes to `ended` with what it returns, or to
    /// `other` if it takes the runtime to step it.
    pub fn resume(
        &mut self,
        generator: Value,
        ty: &Type,
        sent: Option<Value>,
        other: BlockId,
        ended: BlockId,
    ) -> Value {
        let status = self.get(generator, layout::GENERATOR_STATUS);
        self.require(IntCondition::Equal, status, IDLE.into(), other);
        if sent.is_some() {
            let point = self.get(generator, layout::GENERATOR_POINT);
            self.require(IntCondition::NotEqual, point, 0, other);
        }
        let args = [generator, sent.unwrap_or_else(|| self.boxed(&Operand::NONE))];
        let found = self.get(generator, layout::GENERATOR_RESUME);
        let indirect = |this: &mut Emitter| {
            this.record_site();
            this.call_indirect(found, &args, &[MachineType::I64])[0]
        };
        let expected = match ty.filter(|atom| matches!(atom, Atom::Generator(..))).only() {
            Some(Atom::Generator(_, context)) => self.out.resumes.get(&context).copied(),
            _ => None,
        };
        let word = match expected {
            Some(function) => {
                let address = self.function_address(function);
                let is_expected = self.compare(IntCondition::Equal, found, address);
                self.either(
                    is_expected,
                    true,
                    |this| this.call_function(function, &args)[0],
                    indirect,
                )
            }
            None => indirect(self),
        };
        self.has_effect = true;
        self.check(word);
        let status = self.get(generator, layout::GENERATOR_STATUS);
        let has_ended = self.equals(status, FINISHED.into());
        self.exit_if(has_ended, davit_midend::ir::Edge::new(ended, &[word]));
        word
    }

    /// Whether the runtime is expected to take some of the steps of such a generator.
    pub fn may_delegate(&self, ty: &Type) -> bool {
        ty.atoms().any(|atom| match (atom, self.out.inference) {
            (Atom::Generator(_, context), Some(inference)) => {
                self.out.frames[inference.contexts[context].code].delegates
            }
            _ => false,
        })
    }

    /// Ends the path with the next item. At the end, gives `default` or raises `StopIteration`.
    pub fn give_next(
        &mut self,
        generator: &Operand,
        ty: &Type,
        sent: Option<&Operand>,
        default: Option<&Operand>,
        other: BlockId,
    ) {
        let (generator, sent) = (self.boxed(generator), sent.map(|sent| self.boxed(sent)));
        let ended = self.block();
        let item = self.resume(generator, ty, sent, other, ended);
        self.give(Operand::Word(item));
        self.switch_to(ended);
        let result = self.block_param(ended, MachineType::I64);
        match default {
            Some(default) => self.give(default.clone()),
            None => {
                self.routine(Routine::StopWith, &[result]);
                let error = self.error();
                self.jump(error, &[]);
            }
        }
    }

    /// Gives what is sent when it goes on.
    fn stop(&mut self, status: u8, word: Value) -> Value {
        let index = self.frame.stops.iter().position(|&stop| stop == self.attempt.result);
        let number = 1 + index.expect("the frame lists every stop") as i64;
        let (generator, point) = (self.generator(), self.i64(number));
        self.set(generator, layout::GENERATOR_POINT, point);
        self.leave_generator(status, word);
        let resumed = self.block();
        self.starts.push((number, resumed));
        self.switch_to(resumed);
        self.has_effect = true;
        let sent = self.sent.expect("only generators stop");
        self.check(sent);
        sent
    }

    fn generator(&mut self) -> Value {
        let frame = self.frame_address.expect("a generator has a frame");
        self.add_imm(frame, -(layout::GENERATOR_FRAME as i64))
    }

    pub fn leave_generator(&mut self, status: u8, word: Value) {
        let generator = self.generator();
        self.set_status(generator, status);
        self.emitter.jump(self.endings.returned, &[word]);
    }
}

impl Emitter<'_, '_> {
    pub fn set_status(&mut self, generator: Value, status: u8) {
        let status = self.word(status.into());
        self.set(generator, layout::GENERATOR_STATUS, status);
    }

    fn generator_bytes(&self, id: CodeId) -> usize {
        layout::GENERATOR_FRAME + self.out.frames[id].size * WORD
    }

    /// One barrier for all that a step has stored in its generator.
    pub fn mark_generator(&mut self, id: CodeId, generator: Value) {
        let (first, last) = (layout::GENERATOR_DELEGATE, self.generator_bytes(id) - WORD);
        for offset in (first.offset..last).step_by(1 << CARD_SHIFT).chain([last]) {
            self.barrier(generator, layout::Field { offset, ..first });
        }
    }

    /// `words` are the function and its arguments.
    pub fn new_generator(&mut self, id: CodeId, resume: FuncId, words: &[Value]) -> Value {
        let (program, bytes) = (self.out.program, self.generator_bytes(id));
        let resume = self.function_address(resume);
        let generator = if Self::fits_inline(bytes) && !has_cleanup(program, id) {
            let class = program.codes[id].kind.class().unwrap_or(BuiltinClass::Generator);
            let generator = self.new_object(class, bytes);
            self.set(generator, layout::GENERATOR_RESUME, resume);
            self.set(generator, layout::GENERATOR_FUNCTION, words[0]);
            generator
        } else {
            let size = self.word(self.out.frames[id].size as u64);
            self.routine(Routine::NewGenerator, &[words[0], resume, size])
        };
        let frame = self.add_imm(generator, layout::GENERATOR_FRAME as i64);
        self.store_parameters(id, frame, words);
        generator
    }
}
