//! Lowers statements.

use davit_diderot_abi::Status;
use davit_midend::ir::{self, IntCondition, Value};

use super::code::Code;
use super::routines::Routine;
use crate::tree::{Action, Body, Effect, Operand, Statement, Var};

impl Code<'_, '_> {
    pub fn body(&mut self, body: &[Statement]) {
        let outer = self.builder.position();
        for statement in body {
            self.span = Some(statement.span);
            let position = self.unit.sources.position(statement.span);
            self.builder.set_position(position.inside(statement.inlined));
            self.action(&statement.action);
        }
        self.builder.set_position(outer);
    }

    fn action(&mut self, action: &Action) {
        match action {
            Action::Assign(target, op, operands) => {
                let parts = self.operation(op, operands, &self.unit.program.variables[*target].ty);
                self.write(*target, &parts);
            }
            Action::If(condition, then, otherwise) => {
                let (condition, [first, second, end]) =
                    (self.scalar(condition), [(); 3].map(|()| self.builder.block()));
                self.builder.branch(condition, first, second);
                for (block, body) in [(first, then), (second, otherwise)] {
                    self.builder.switch_to(block);
                    self.body(body);
                    self.builder.jump(end, &[]);
                }
                self.builder.switch_to(end);
            }
            Action::Foreach(item, over, body) => self.foreach(*item, over, body),
            Action::Block(label, body) => {
                let end = self.builder.block();
                self.labels.insert(*label, end);
                self.body(body);
                self.builder.jump(end, &[]);
                self.builder.switch_to(end);
            }
            Action::Leave(label) => self.builder.jump(self.labels[label], &[]),
            Action::Exit(exit) => self.builder.jump(self.exits[*exit as usize], &[]),
            Action::Pause => unreachable!("a method is lowered a turn at a time"),
            Action::Do(effect, operands) => self.effect(*effect, operands),
        }
    }

    fn foreach(&mut self, item: Var, over: &[Operand], body: &Body) {
        if let [first, last] = over {
            let (first, last) = (self.wide(first), self.wide(last));
            let distance = self.builder.sub(last, first);
            let count = self.builder.add_imm(distance, 1);
            return self.count_to(count, |code, index| {
                let number = code.builder.add(first, index);
                let number = code.int(number);
                code.write(item, &[number]);
                code.body(body);
            });
        }
        let (elements, length) = self.elements(&over[0]);
        self.count_to(length, |code, index| {
            let parts = code.element(&code.unit.program.variables[item].ty, elements, index);
            code.write(item, &parts);
            code.body(body);
        });
    }

    fn effect(&mut self, effect: Effect, operands: &[Operand]) {
        match effect {
            Effect::Print => {
                for operand in operands {
                    let arguments = [self.format(&operand.ty), self.address(operand)];
                    self.ask(Routine::Print, &arguments);
                }
            }
            Effect::New => {
                let state = self.ask(Routine::Birth, &[])[0];
                for (&parameter, operand) in
                    self.unit.program.strand.parameters.iter().zip(operands)
                {
                    let (parts, place) = (self.read(operand), self.place_in(state, parameter));
                    self.store(&operand.ty, place, &parts);
                }
                self.set_up_strand(state);
            }
            Effect::StabilizeAll | Effect::KillAll => {
                let status =
                    if effect == Effect::KillAll { Status::Dead } else { Status::Stopping };
                let status = self.builder.int(ir::Type::I8, status as i64);
                let outcome = self.ask(Routine::EndAll, &[status])[0];
                self.checked(outcome);
            }
            Effect::AddExtent => {
                let extent = self.wide(&operands[0]);
                self.ask(Routine::AddExtent, &[extent]);
            }
        }
    }

    pub fn set_up_strand(&mut self, state: Value) {
        let function = self.unit.set_up_strand.expect("it is defined first");
        let outcome = self.call(function, &[self.worker, self.globals, state])[0];
        let is_fine = self.builder.compare_imm(IntCondition::GreaterEqual, outcome, 0);
        self.require(is_fine, |_| {});
    }
}
