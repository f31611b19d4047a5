//! What each builtin does with the items of a fused generator expression.

use davit_midend::builder::Variable;
use davit_midend::ir::{BlockId, Edge, Inst, Position, Type, Value};
use davit_python_abi::operators::{Binary, Comparison};
use davit_python_abi::routines::Routine;

use super::Definitions;
use super::splice::Splicer;
use crate::hir::{Constant, Operation};

#[derive(Clone, Copy)]
pub enum Consumer {
    List,
    Set,
    /// This call gathers all the items before it looks at any, so it may as well be given a list.
    /// The number is that of the operand.
    Gathering(Operation, usize),
    Sum,
    /// `any` stops at the first true item, and `all` at the first false one.
    Search(bool),
    /// `min` or `max`, with the numbers of the operands that are `key` and the call itself.
    Extreme(Comparison, Option<usize>, Operation),
}

pub struct Progress {
    consumer: Consumer,
    operands: Vec<Value>,
    state: [Variable; 2],
    pub position: Position,
    pub exhausted: BlockId,
    /// Takes the result.
    done: BlockId,
}

impl Consumer {
    /// Also gives the operand that is consumed.
    pub(super) fn of(definitions: &Definitions, inst: &Inst) -> Option<(Consumer, Value)> {
        let (program, operation) = (definitions.program, definitions.program.operation(inst)?);
        let constant = |value| match definitions.get(value)? {
            (Operation::Constant(id), _) => Some(program.constant(id)),
            _ => None,
        };
        let keywords = match (operation, &inst.args[..]) {
            (Operation::CallMethod(None), &[method, separator, items]) => {
                let (Operation::LoadMethod(name), _) = definitions.get(method)? else {
                    return None;
                };
                let is_join = matches!(constant(separator)?, Constant::Str(_))
                    && program.text(name) == "join";
                return is_join.then_some((Consumer::Gathering(operation, 2), items));
            }
            (Operation::Call(None), _) => Vec::new(),
            (Operation::Call(Some(names)), _) => match program.constant(names) {
                Constant::Tuple(names) => names.iter().map(|&name| program.text(name)).collect(),
                _ => return None,
            },
            _ => return None,
        };
        if inst.args.len() != 2 + keywords.len() {
            return None;
        }
        let name = match (definitions.get(inst.args[0])?.0, constant(inst.args[0])) {
            (Operation::BuiltinClass(class), _) => class.name(),
            (_, Some(Constant::Native(native))) if native.path().0 == "builtins" => native.path().1,
            _ => return None,
        };
        let consumer = match (name, &keywords[..]) {
            ("list", []) => Consumer::List,
            ("set", []) => Consumer::Set,
            ("tuple", []) | ("sorted", _) => Consumer::Gathering(operation, 1),
            ("sum", []) => Consumer::Sum,
            ("any" | "all", []) => Consumer::Search(name == "any"),
            ("min" | "max", _)
                if keywords.iter().all(|name| name == "key" || name == "default") =>
            {
                let key = keywords.iter().position(|name| name == "key").map(|index| 2 + index);
                // Any other key might be `None`.
                if let Some(key) = key {
                    matches!(definitions.get(inst.args[key])?.0, Operation::MakeFunction(_))
                        .then_some(())?;
                }
                let beats = if name == "min" { Comparison::Less } else { Comparison::Greater };
                Consumer::Extreme(beats, key, operation)
            }
            _ => return None,
        };
        Some((consumer, inst.args[1]))
    }
}

impl Splicer<'_> {
    pub fn start(&mut self, consumer: Consumer, operands: Vec<Value>) -> Progress {
        let state = match consumer {
            Consumer::List | Consumer::Gathering(..) => [self.routine(Routine::NewList, &[]); 2],
            Consumer::Set => [self.routine(Routine::NewSet, &[]); 2],
            Consumer::Sum => {
                [self.constant(Constant::Int(0.into())), self.constant(Constant::Float(0))]
            }
            Consumer::Search(_) | Consumer::Extreme(..) => [self.nothing(); 2],
        };
        let (state, exhausted, done) =
            (state.map(|first| self.variable(first)), self.ir.block(), self.ir.block());
        Progress { consumer, operands, state, position: self.ir.position(), exhausted, done }
    }

    pub fn consume_all(&mut self, progress: &Progress, iterable: Value) {
        let (source, again) = (self.routine(Routine::LoopSource, &[iterable]), self.ir.block());
        let zero = self.constant(Constant::Int(0.into()));
        self.ir.jump(again, &[zero]);
        self.ir.switch_to(again);
        let index = self.ir.block_param(again, Type::I64);
        let next = self.emit(Operation::LoopNext, &[source, index]);
        let is_absent = self.emit(Operation::IsAbsent, &[next]);
        self.ir.exit_if(is_absent, progress.exhausted);
        let (item, one) =
            (self.emit(Operation::Present, &[next]), self.constant(Constant::Int(1.into())));
        let following = self.emit(Operation::Binary(Binary::Add), &[index, one]);
        self.consume(progress, item);
        self.ir.jump(again, &[following]);
    }

    pub fn consume(&mut self, progress: &Progress, item: Value) {
        let [first, second] = progress.state.map(|variable| self.ir.read(variable));
        let next = match progress.consumer {
            Consumer::List | Consumer::Gathering(..) => {
                self.routine(Routine::ListAppend, &[first, item]);
                return;
            }
            Consumer::Set => {
                self.routine(Routine::SetAdd, &[first, item]);
                return;
            }
            Consumer::Search(wanted) => {
                let (truth, answer) =
                    (self.emit(Operation::Truth, &[item]), self.constant(Constant::Bool(wanted)));
                let found = Edge::new(progress.done, &[answer]);
                return if wanted {
                    self.ir.exit_if(truth, found)
                } else {
                    self.ir.guard(truth, found)
                };
            }
            Consumer::Sum => {
                let pair = self.routine(Routine::SumStep, &[first, second, item]);
                [0, 1].map(|index| self.emit(Operation::TupleItem(index), &[pair]))
            }
            Consumer::Extreme(beats, key, _) => {
                let rank = key.map_or(item, |key| {
                    self.emit(Operation::Call(None), &[progress.operands[key], item])
                });
                let (join, is_first) = (self.ir.block(), self.is_nothing(second));
                let chosen = Edge::new(join, &[item, rank]);
                self.ir.exit_if(is_first, chosen.clone());
                let best = self.emit(Operation::Present, &[second]);
                let is_better = self.emit(Operation::Compare(beats), &[rank, best]);
                let is_better = self.emit(Operation::Truth, &[is_better]);
                self.ir.branch(is_better, chosen, Edge::new(join, &[first, second]));
                self.ir.switch_to(join);
                [(); 2].map(|()| self.ir.block_param(join, Type::I64))
            }
        };
        progress
            .state
            .into_iter()
            .zip(next)
            .for_each(|(variable, value)| self.ir.define(variable, value));
    }

    pub fn finish(&mut self, progress: &Progress) -> Value {
        self.ir.switch_to(progress.exhausted);
        let [first, second] = progress.state.map(|variable| self.ir.read(variable));
        let call_with = |this: &mut Self, operation, index: usize, items| {
            let mut operands = progress.operands.clone();
            operands[index] = items;
            this.emit(operation, &operands)
        };
        let result = match progress.consumer {
            Consumer::List | Consumer::Set => first,
            Consumer::Gathering(call, index) => call_with(self, call, index, first),
            Consumer::Sum => self.routine(Routine::SumEnd, &[first, second]),
            Consumer::Search(wanted) => self.constant(Constant::Bool(!wanted)),
            Consumer::Extreme(.., call) => {
                let (is_empty, empty) = (self.is_nothing(first), self.ir.cold_block());
                self.ir.exit_if(is_empty, empty);
                let best = self.emit(Operation::Present, &[first]);
                self.ir.jump(progress.done, &[best]);
                // The builtin itself raises, or gives the default.
                self.ir.switch_to(empty);
                let nothing = self.constant(Constant::Tuple([].into()));
                call_with(self, call, 1, nothing)
            }
        };
        self.ir.jump(progress.done, &[result]);
        self.ir.switch_to(progress.done);
        self.ir.block_param(progress.done, Type::I64)
    }

    fn is_nothing(&mut self, value: Value) -> Value {
        let nothing = self.nothing();
        self.emit(Operation::Is, &[value, nothing])
    }

    fn routine(&mut self, routine: Routine, args: &[Value]) -> Value {
        self.emit(Operation::Routine(routine), args)
    }
}
