//! Statements and assignment.

use davit_midend::ir::Value;
use davit_python_abi::routines::Routine;

use super::Frame;
use crate::hir::{Constant, Operation};
use crate::tree::{Block, Expr, Stmt, StmtKind, Target};

/// A value on its way to a target.
pub enum Item {
    Whole(Value),
    /// A tuple that is made only if the target does not take it apart.
    Parts(Vec<Item>),
}

impl<'a> Frame<'_, 'a, '_> {
    pub(super) fn block(&mut self, block: &'a Block) {
        for statement in block {
            if self.flow.is_reachable() {
                self.statement(statement);
            }
        }
    }

    fn statement(&mut self, statement: &'a Stmt) {
        self.at(statement.span);
        match &statement.kind {
            StmtKind::Evaluate(value) => {
                self.expression(value);
            }
            StmtKind::Assign(target, value) => {
                let item = self.item_for(target, value);
                self.assign(target, item);
            }
            StmtKind::Delete(symbol) => self.delete(*symbol),
            StmtKind::Enter(scope) => self.enter(*scope, &[]),
            StmtKind::ImportAll(module) => self.import_all(module),
            StmtKind::Optional { needs, body } => {
                if self.world.modules.reach.meets(self.module, needs) {
                    self.block(body);
                }
            }
            StmtKind::If { arms, otherwise } => {
                let end = self.flow.label();
                for (test, body) in arms {
                    let next = self.flow.label();
                    self.require(test, true, next);
                    self.block(body);
                    self.flow.jump(end, &[]);
                    self.flow.place(next);
                }
                self.block(otherwise);
                self.flow.fall_into(end);
            }
            StmtKind::While { test, body, otherwise } => {
                self.repeat(|this, finished| this.require(test, true, finished), body, otherwise);
            }
            StmtKind::For { target, source, body, otherwise } => {
                let cursor = self.cursor(source);
                if let [Stmt { kind: StmtKind::Evaluate(only), .. }] = &body[..]
                    && let Some([list, _]) =
                        only.operands_of(Operation::Routine(Routine::ListAppend))
                {
                    let list = self.expression(list);
                    self.expect_items(&cursor, list);
                }
                let advance = |this: &mut Self, finished| {
                    this.at(source.span);
                    let item = this.advance(&cursor, finished);
                    this.assign(target, item);
                };
                self.repeat(advance, body, otherwise);
            }
            StmtKind::Break => self.leave_loop(|_again, end| end),
            StmtKind::Continue => self.leave_loop(|again, _end| again),
            StmtKind::Return(value) => {
                let value = self.expression(value);
                self.unwind(0);
                self.flow.ret(value);
            }
            StmtKind::Try(attempt) => self.attempt(attempt),
            StmtKind::Finally { body, cleanup } => self.finally(body, cleanup),
        }
    }

    /// Evaluates `value`, but makes no tuple that `target` would only take apart.
    fn item_for(&mut self, target: &Target, value: &'a Expr) -> Item {
        let Target::Unpack { targets, star: None, .. } = target else {
            return Item::Whole(self.expression(value));
        };
        if let Some(parts) = value.operands_of(Operation::Routine(Routine::NewTuple))
            && parts.len() == targets.len()
        {
            return Item::Parts(
                targets.iter().zip(parts).map(|(to, it)| self.item_for(to, it)).collect(),
            );
        }
        if let Some(Constant::Tuple(parts)) = self.constant_of(value).cloned() {
            let part = |&part| Item::Whole(self.emit(Operation::Constant(part), &[]));
            return Item::Parts(parts.iter().map(part).collect());
        }
        Item::Whole(self.expression(value))
    }

    fn whole(&mut self, item: Item) -> Value {
        match item {
            Item::Whole(value) => value,
            Item::Parts(parts) => {
                let parts: Vec<_> = parts.into_iter().map(|part| self.whole(part)).collect();
                self.routine(Routine::NewTuple, &parts)
            }
        }
    }

    fn assign(&mut self, target: &'a Target, item: Item) {
        match (target, item) {
            (Target::Name(symbol), item) => {
                let value = self.whole(item);
                self.store(*symbol, value);
            }
            (Target::Store(Operation::Routine(Routine::SetItem), operands, span), item)
                if let Some(bounds) =
                    operands[1].operands_of(Operation::Routine(Routine::NewSlice)) =>
            {
                let value = self.whole(item);
                let mut operands = vec![self.expression(&operands[0])];
                operands.extend(self.expressions(bounds).into_iter().chain([value]));
                self.at(*span);
                self.routine(Routine::SetSlice, &operands);
            }
            (Target::Store(operation, operands, span), item) => {
                let value = self.whole(item);
                let mut operands = self.expressions(operands);
                operands.push(value);
                self.at(*span);
                self.emit(*operation, &operands);
            }
            (Target::Unpack { targets, star: None, .. }, Item::Parts(parts))
                if parts.len() == targets.len() =>
            {
                targets.iter().zip(parts).for_each(|(target, part)| self.assign(target, part));
            }
            (Target::Unpack { targets, star, span }, item) => {
                let value = self.whole(item);
                let (count, star) = (targets.len() as u32, star.map(|star| star as u32));
                self.at(*span);
                let tuple = self.emit(Operation::Unpack { count, star }, &[value]);
                let parts: Vec<_> =
                    (0..count).map(|it| self.emit(Operation::TupleItem(it), &[tuple])).collect();
                targets
                    .iter()
                    .zip(parts)
                    .for_each(|(target, part)| self.assign(target, Item::Whole(part)));
            }
        }
    }
}
