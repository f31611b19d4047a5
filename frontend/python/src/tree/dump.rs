//! The text of `-fdump-tree`. A name is followed by where it lives, unless it is a plain local.

use std::fmt::Write;

use super::{Block, Code, Expr, ExprKind, Module, Need, Place, ScopeId, Scopes, Stmt, StmtKind};
use super::{ScopeKind, SymbolId, Target};
use crate::hir::{Operation, Program, describe_constant};

pub fn dump(name: &str, module: &Module, program: &Program) -> String {
    let (scopes, text) = (&module.scopes, format!("module {name}"));
    let mut printer = Printer { program, scopes, text, depth: 0, frame: Scopes::MODULE };
    printer.block(&module.code.body);
    printer.text + "\n"
}

struct Printer<'a> {
    program: &'a Program,
    scopes: &'a Scopes,
    text: String,
    depth: usize,
    frame: ScopeId,
}

impl Printer<'_> {
    fn put(&mut self, text: impl std::fmt::Display) -> &mut Self {
        write!(self.text, "{text}").expect("a string takes any text");
        self
    }

    fn line(&mut self, start: &str) -> &mut Self {
        let indent = "  ".repeat(self.depth);
        self.put(format_args!("\n{indent}{start}"))
    }

    fn separated<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        separator: &str,
        print: impl Fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (index, item) in items.into_iter().enumerate() {
            print(self.put(if index == 0 { "" } else { separator }), item);
        }
        self
    }

    fn list(&mut self, items: &[Expr], separator: &str) -> &mut Self {
        self.put("(").separated(items, separator, Self::expression).put(")")
    }

    fn block(&mut self, block: &Block) -> &mut Self {
        self.depth += 1;
        for statement in block {
            self.statement(statement);
        }
        self.depth -= 1;
        self
    }

    fn clause(&mut self, title: &str, block: &Block) -> &mut Self {
        if block.is_empty() { self } else { self.line(title).block(block) }
    }

    fn statement(&mut self, statement: &Stmt) -> &mut Self {
        match &statement.kind {
            StmtKind::Evaluate(value) => self.line("").expression(value),
            StmtKind::Assign(target, value) => {
                self.line("").target(target).put(" = ").expression(value)
            }
            StmtKind::Delete(symbol) => self.line("del ").symbol(*symbol),
            StmtKind::Enter(scope) => {
                let symbols = self.scopes[*scope].symbols.values().copied();
                let own: Vec<_> = symbols.filter(|&symbol| self.scopes[symbol].is_bound).collect();
                self.line("fresh ").separated(own, ", ", Self::symbol)
            }
            StmtKind::ImportAll(module) => self.line("from ").put(module).put(" import *"),
            StmtKind::Optional { needs, body } => {
                self.line("if the program uses ").separated(
                    needs,
                    " and ",
                    |this, need| match need {
                        Need::Global(name) | Need::Annotation(name) | Need::Read(name) => {
                            this.put(name)
                        }
                        Need::Member(name) => this.put(".").put(name),
                    },
                );
                self.block(body)
            }
            StmtKind::If { arms, otherwise } => {
                for (index, (test, body)) in arms.iter().enumerate() {
                    self.line(if index == 0 { "if " } else { "elif " })
                        .expression(test)
                        .block(body);
                }
                self.clause("else", otherwise)
            }
            StmtKind::While { test, body, otherwise } => {
                self.line("while ").expression(test).block(body).clause("else", otherwise)
            }
            StmtKind::For { target, source, body, otherwise } => {
                self.line("for ").target(target).put(" in ").expression(source);
                self.block(body).clause("else", otherwise)
            }
            StmtKind::Break => self.line("break"),
            StmtKind::Continue => self.line("continue"),
            StmtKind::Return(value) => self.line("return ").expression(value),
            StmtKind::Try(it) => {
                self.line("try").block(&it.body).line("except as ").symbol(it.caught);
                self.block(&it.handler).clause("leave", &it.on_leave).clause("else", &it.otherwise)
            }
            StmtKind::Finally { body, cleanup } => {
                self.line("try").block(body).line("finally").block(cleanup)
            }
        }
    }

    fn target(&mut self, target: &Target) -> &mut Self {
        match target {
            Target::Name(symbol) => self.symbol(*symbol),
            Target::Store(operation, operands, _) => self.operation(*operation, operands),
            Target::Unpack { targets, star, .. } => {
                self.put("(").separated(targets.iter().enumerate(), ", ", |this, (index, part)| {
                    this.put(if Some(index) == *star { "*" } else { "" }).target(part)
                });
                self.put(")")
            }
        }
    }

    fn symbol(&mut self, symbol: SymbolId) -> &mut Self {
        let (scopes, frame) = (self.scopes, self.frame);
        self.put(&scopes[symbol].name).put(match scopes[symbol].place {
            Place::Global => ":global",
            Place::Namespace(_) => ":class",
            Place::Variable(variable) if scopes.frame_of(variable) != frame => ":free",
            Place::Variable(variable) if scopes[variable].is_captured => ":cell",
            Place::Variable(_) => "",
        })
    }

    fn expression(&mut self, expression: &Expr) -> &mut Self {
        match &expression.kind {
            ExprKind::Nothing => self.put("_"),
            ExprKind::Name(symbol) => self.symbol(*symbol),
            ExprKind::Operation(operation, operands) => self.operation(*operation, operands),
            ExprKind::ImplicitSuper(parts) => self.expression(&parts[0]).list(&parts[1..], ", "),
            ExprKind::And(operands) => self.list(operands, " and "),
            ExprKind::Or(operands) => self.list(operands, " or "),
            ExprKind::Once(value) => self.put("once ").expression(value),
            ExprKind::Not(operand) => self.put("not ").expression(operand),
            ExprKind::Conditional(parts) => {
                self.put("(").expression(&parts[1]).put(" if ").expression(&parts[0]);
                self.put(" else ").expression(&parts[2]).put(")")
            }
            ExprKind::Block(block, value) => {
                self.put("{").block(block).depth += 1;
                self.line("").expression(value).depth -= 1;
                self.line("}")
            }
            ExprKind::Function(code, operands) => self.code(code, operands, "defaults"),
            ExprKind::Class(code, operands) => self.code(code, operands, "bases"),
            ExprKind::Import(module) => self.put("import ").put(module),
            ExprKind::ImportFrom(module, member) => {
                self.put(format_args!("from {module} import {member}"))
            }
        }
    }

    fn operation(&mut self, operation: Operation, operands: &[Expr]) -> &mut Self {
        let program = self.program;
        match operation {
            Operation::Constant(constant) => self.put(describe_constant(program, constant)),
            Operation::Binary(op) => self.list(operands, &format!(" {} ", op.symbol())),
            Operation::InPlace(op) => self.list(operands, &format!(" {}= ", op.symbol())),
            Operation::Compare(op) => self.list(operands, &format!(" {} ", op.symbol())),
            Operation::Is => self.list(operands, " is "),
            Operation::Unary(op) => self.put(op.symbol()).expression(&operands[0]),
            Operation::GetAttribute(name) | Operation::SetAttribute(name) => {
                self.expression(&operands[0]).put(".").put(program.text(name))
            }
            Operation::Call(names) => {
                self.expression(&operands[0]).list(&operands[1..], ", ");
                let names = names.map(|names| describe_constant(program, names));
                self.put(names.map(|names| format!(" naming {names}")).unwrap_or_default())
            }
            Operation::BuiltinClass(class) => self.put(class.name()),
            _ => self.put(operation.describe(program)).list(operands, ", "),
        }
    }

    fn code(&mut self, code: &Code, operands: &[Expr; 2], title: &str) -> &mut Self {
        let outer = std::mem::replace(&mut self.frame, code.scope);
        match self.scopes[code.scope].kind {
            ScopeKind::Class => self.put("class ").put(&code.qualified_name),
            _ => {
                self.put("def ").put(&code.qualified_name).put("(");
                self.separated(code.parameters.iter().copied(), ", ", Self::symbol).put(")")
            }
        };
        self.frame = outer;
        for (title, operand) in [title, "keywords"].into_iter().zip(operands) {
            if !matches!(operand.kind, ExprKind::Nothing) {
                self.put(format_args!(" {title} ")).expression(operand);
            }
        }
        self.frame = code.scope;
        self.put(" {").block(&code.body).frame = outer;
        self.line("}")
    }
}
