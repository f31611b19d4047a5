//! Expressions, for their value or as conditions.

use davit_midend::builder::Variable;
use davit_midend::ir::{BlockId, Value};
use davit_python_abi::routines::Routine;

use super::Frame;
use crate::hir::{ClassId, Constant, Operation};
use crate::tree::{Code, Expr, ExprKind};

impl<'a> Frame<'_, 'a, '_> {
    pub(super) fn expression(&mut self, expression: &'a Expr) -> Value {
        let span = expression.span;
        match &expression.kind {
            ExprKind::Nothing => self.nothing(),
            ExprKind::Name(symbol) => self.load(*symbol, span),
            ExprKind::Operation(Operation::Call(names), operands) => {
                self.call(expression, *names, operands)
            }
            ExprKind::Operation(operation, operands) => {
                if let Operation::GetAttribute(name) = *operation {
                    self.check_member(&operands[0], name, span);
                }
                let operands = self.expressions(operands);
                self.at(span);
                self.emit(*operation, &operands)
            }
            ExprKind::ImplicitSuper(parts) => self.implicit_super(parts),
            ExprKind::And(operands) => self.short_circuit(operands, false),
            ExprKind::Or(operands) => self.short_circuit(operands, true),
            ExprKind::Not(operand) => {
                let value = self.expression(operand);
                let truth = self.truth(operand, value);
                self.emit(Operation::Not, &[truth])
            }
            ExprKind::Conditional(parts) => {
                let (otherwise, (join, result)) = (self.flow.label(), self.flow.join());
                self.require(&parts[0], true, otherwise);
                for (part, next) in [(&parts[1], otherwise), (&parts[2], join)] {
                    let value = self.expression(part);
                    self.flow.jump(join, &[value]);
                    self.flow.place(next);
                }
                result
            }
            ExprKind::Block(block, value) => {
                self.block(block);
                self.expression(value)
            }
            ExprKind::Function(code, defaults) => {
                let defaults = self.expressions(&**defaults);
                self.function(code, defaults).0
            }
            ExprKind::Class(code, operands) => {
                let no_defaults = vec![self.nothing(); 2];
                let (body, class) = self.function(code, no_defaults);
                let mut values = vec![body, self.string(&code.name)];
                values.extend(self.expressions(&**operands));
                self.at(span);
                self.emit(Operation::BuildClass(class.expect("this is a class body")), &values)
            }
            ExprKind::Once(value) => self.once(value),
            ExprKind::Import(module) => self.import(module),
            ExprKind::ImportFrom(module, member) => self.import_from(module, member),
        }
    }

    pub(super) fn expressions(&mut self, expressions: &'a [Expr]) -> Vec<Value> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    pub(super) fn constant_of(&self, expression: &Expr) -> Option<&Constant> {
        Some(self.world.program.constant(expression.as_constant()?))
    }

    fn function(&mut self, code: &'a Code, mut operands: Vec<Value>) -> (Value, Option<ClassId>) {
        let (id, class) = self.world.code(self.module, self.scopes, code);
        operands.extend(self.scopes[code.scope].free.iter().map(|&variable| self.cell(variable)));
        (self.emit(Operation::MakeFunction(id), &operands), class)
    }

    /// The first operand whose truth is `decisive`, or else the last.
    fn short_circuit(&mut self, operands: &'a [Expr], decisive: bool) -> Value {
        let (join, result) = self.flow.join();
        let (last, leading) = operands.split_last().expect("there is an operand");
        for operand in leading {
            let value = self.expression(operand);
            let (truth, next) = (self.truth(operand, value), self.flow.label());
            self.exit_unless_is(truth, decisive, next);
            self.flow.jump(join, &[value]);
            self.flow.place(next);
        }
        let value = self.expression(last);
        self.flow.jump(join, &[value]);
        self.flow.place(join);
        result
    }

    /// `value` is that of `expression`.
    fn truth(&mut self, expression: &Expr, value: Value) -> Value {
        use Routine::{Contains, ExceptionMatches, MatchSequence};
        match expression.kind {
            ExprKind::Not(_)
            | ExprKind::Operation(
                Operation::Is | Operation::Routine(Contains | ExceptionMatches | MatchSequence),
                _,
            ) => value,
            _ => self.emit(Operation::Truth, &[value]),
        }
    }

    fn exit_unless_is(&mut self, truth: Value, wanted: bool, exit: BlockId) {
        if wanted { self.flow.exit_unless(truth, exit) } else { self.flow.exit_if(truth, exit) }
    }

    /// Carries on if the truth of `test` is `wanted`, and otherwise leaves for `exit`.
    pub(super) fn require(&mut self, test: &'a Expr, wanted: bool, exit: BlockId) {
        match (&test.kind, wanted) {
            (ExprKind::Not(operand), _) => self.require(operand, !wanted, exit),
            (ExprKind::And(operands), true) | (ExprKind::Or(operands), false) => {
                operands.iter().for_each(|operand| self.require(operand, wanted, exit));
            }
            (ExprKind::And(operands) | ExprKind::Or(operands), _) => {
                let met = self.flow.label();
                let (last, leading) = operands.split_last().expect("there is an operand");
                leading.iter().for_each(|operand| self.require(operand, !wanted, met));
                self.require(last, wanted, exit);
                self.flow.fall_into(met);
            }
            (ExprKind::Block(block, value), _) => {
                self.block(block);
                self.require(value, wanted, exit);
            }
            _ => match self.constant_of(test).and_then(constant_truth) {
                Some(truth) if truth == wanted => {}
                Some(_) => self.flow.jump(exit, &[]),
                None => {
                    let value = self.expression(test);
                    let truth = self.truth(test, value);
                    let Some(subject) = self.tested_variable(test) else {
                        return self.exit_unless_is(truth, wanted, exit);
                    };
                    let (other, next) = (self.flow.label(), self.flow.label());
                    self.exit_unless_is(truth, wanted, other);
                    for (answer, target, following) in
                        [(wanted, next, other), (!wanted, exit, next)]
                    {
                        let operands = [self.flow.ir.read(subject), value];
                        let narrowed = self.emit(Operation::Narrow(answer), &operands);
                        self.flow.ir.define(subject, narrowed);
                        self.flow.jump(target, &[]);
                        self.flow.place(following);
                    }
                }
            },
        }
    }

    /// The local variable that `test` asks the class of.
    fn tested_variable(&mut self, test: &'a Expr) -> Option<Variable> {
        match self.builtin_call(test)? {
            ("isinstance", [Expr { kind: ExprKind::Name(symbol), .. }, _], false) => {
                self.local(*symbol)
            }
            _ => None,
        }
    }
}

fn constant_truth(constant: &Constant) -> Option<bool> {
    match constant {
        Constant::Bool(value) => Some(*value),
        Constant::Int(value) => Some(!value.is_zero()),
        _ => None,
    }
}
