//! Expressions.

use davit_frontend::Span;
use davit_python_abi::classes::BuiltinClass;
use davit_python_abi::operators::{Binary, Comparison, Unary};
use davit_python_abi::routines::Routine;
use ruff_python_ast::{self as ast, CmpOp};

use super::comprehensions::Element;
use super::{Desugarer, FrameKind};
use crate::hir::{Constant, Operation};
use crate::imports::standard;
use crate::tree::{Block, CLASS_CELL, Expr, ExprKind, ScopeId, ScopeKind};

impl Desugarer<'_> {
    pub(super) fn expression(&mut self, expression: &ast::Expr) -> Expr {
        self.check(|checker, this| checker.visit_expr(expression, this));
        let span = self.span(expression);
        match expression {
            ast::Expr::Name(it) => self.name(it),
            ast::Expr::NoneLiteral(_) | ast::Expr::IpyEscapeCommand(_) => self.none(span),
            ast::Expr::BooleanLiteral(it) => self.boolean(it.value, span),
            ast::Expr::NumberLiteral(it) => self.number(it),
            ast::Expr::StringLiteral(it) => self.string_literal(it),
            ast::Expr::BytesLiteral(it) => {
                self.constant(Constant::Bytes(it.value.bytes().collect()), span)
            }
            ast::Expr::EllipsisLiteral(_) => {
                Expr::operation(Operation::Singleton(BuiltinClass::Ellipsis), [], span)
            }
            ast::Expr::FString(it) => self.formatted_string(it),
            ast::Expr::TString(it) => self.template_string(it),
            ast::Expr::Starred(_) => self.invalid(span, "a starred expression cannot be used here"),
            ast::Expr::Tuple(it) => self.tuple(&it.elts, span),
            ast::Expr::List(it) => self.list(&it.elts, span),
            ast::Expr::Set(it) => self.set(&it.elts, span, false),
            ast::Expr::Dict(it) => self.dict(it),
            ast::Expr::ListComp(it) => {
                self.comprehension(Element::List(&it.elt), &it.generators, span)
            }
            ast::Expr::SetComp(it) => {
                self.comprehension(Element::Set(&it.elt), &it.generators, span)
            }
            ast::Expr::DictComp(it) => {
                let key = it.key.as_deref().expect("`**` here needs a later Python");
                self.comprehension(Element::Dict(key, &it.value), &it.generators, span)
            }
            ast::Expr::Generator(it) => self.generator_expression(it),
            ast::Expr::Lambda(it) => self.lambda(it),
            ast::Expr::Named(it) => self.named_expression(it),
            ast::Expr::Call(it) if let Some(call) = self.foreign_call(it) => call,
            ast::Expr::Call(it) => {
                let value = self.call(it);
                self.named_tuple_call(value, it)
            }
            ast::Expr::Attribute(it) => self.attribute(it),
            ast::Expr::Subscript(it) => self.subscript(it),
            ast::Expr::Slice(it) => Expr::routine(Routine::NewSlice, self.bounds(it), span),
            ast::Expr::UnaryOp(it) => self.unary(it),
            ast::Expr::BinOp(it) => self.binary(it),
            ast::Expr::Compare(it) => self.comparisons(it),
            ast::Expr::BoolOp(it) => match it.op {
                ast::BoolOp::And => ExprKind::And(self.expressions(&it.values)).at(span),
                ast::BoolOp::Or => ExprKind::Or(self.expressions(&it.values)).at(span),
            },
            ast::Expr::If(it) => self.choice(it),
            ast::Expr::Await(it) => {
                let value = self.expression(&it.value);
                self.awaited(value)
            }
            ast::Expr::Yield(it) => {
                let value = self.or_none(it.value.as_deref(), span);
                self.yielding(Operation::Yield, value, span)
            }
            ast::Expr::YieldFrom(it) => {
                let iterator = Expr::routine(Routine::Iterate, [self.expression(&it.value)], span);
                self.yielding(Operation::Delegate, iterator, span)
            }
        }
    }

    pub(super) fn expressions(&mut self, expressions: &[ast::Expr]) -> Vec<Expr> {
        expressions.iter().map(|expression| self.expression(expression)).collect()
    }

    pub(super) fn or_none(&mut self, expression: Option<&ast::Expr>, span: Span) -> Expr {
        match expression {
            Some(expression) => self.expression(expression),
            None => self.none(span),
        }
    }

    pub(super) fn or_nothing(&mut self, expression: Option<&ast::Expr>, span: Span) -> Expr {
        expression.map_or(ExprKind::Nothing.at(span), |expression| self.expression(expression))
    }

    fn name(&mut self, name: &ast::ExprName) -> Expr {
        let span = self.span(name);
        let hidden = name.id.strip_prefix("__").filter(|_| self.generated_at.is_some());
        match hidden.and_then(|it| it.strip_suffix("__")?.split_once('_')) {
            Some(("builtins", member)) => {
                let (_, member) = standard::members("builtins")
                    .find(|it| it.0 == member)
                    .expect("the builtin exists");
                Expr::operation(member.load(self.program), [], span)
            }
            Some((module @ "dataclasses", member)) => ExprKind::Once(Box::new(
                ExprKind::ImportFrom(module.into(), member.into()).at(span),
            ))
            .at(span),
            _ if name.id == "__debug__" => self.boolean(true, span),
            _ if self.frame.kind == FrameKind::Annotation
                && self.frame.class_types.contains(&*name.id) =>
            {
                let load = Operation::GetAttribute(self.program.intern_str(&self.mangle(&name.id)));
                Expr::operation(load, [self.read(CLASS_CELL, span)], span)
            }
            _ => self.read(&name.id, span),
        }
    }

    fn choice(&mut self, choice: &ast::ExprIf) -> Expr {
        let parts = [&choice.test, &choice.body, &choice.orelse].map(|it| self.expression(it));
        ExprKind::Conditional(Box::new(parts)).at(self.span(choice))
    }

    pub(super) fn awaited(&mut self, value: Expr) -> Expr {
        self.frame.awaits = true;
        let span = value.span;
        Expr::operation(
            Operation::Delegate,
            [Expr::routine(Routine::Awaitable, [value], span)],
            span,
        )
    }

    fn yielding(&mut self, operation: Operation, operand: Expr, span: Span) -> Expr {
        if self.scopes[self.scope].kind == ScopeKind::Comprehension
            || self.frame.kind == FrameKind::GeneratorExpression
        {
            return self.invalid(span, "`yield` inside a comprehension or generator expression");
        }
        self.frame.yields = true;
        Expr::operation(operation, [operand], span)
    }

    /// Its place is that of the name, which matters when a chain spans several lines.
    fn attribute(&mut self, attribute: &ast::ExprAttribute) -> Expr {
        if attribute.attr.as_str() == "__dict__" {
            self.note_store(&attribute.value, None);
        }
        let load = Operation::GetAttribute(self.program.intern_str(&self.mangle(&attribute.attr)));
        Expr::operation(load, [self.expression(&attribute.value)], self.span(&attribute.attr))
    }

    fn subscript(&mut self, subscript: &ast::ExprSubscript) -> Expr {
        let (container, span) = (self.expression(&subscript.value), self.span(subscript));
        match &*subscript.slice {
            ast::Expr::Slice(slice) => {
                let [start, stop, step] = self.bounds(slice);
                Expr::routine(Routine::GetSlice, [container, start, stop, step], span)
            }
            key => Expr::routine(Routine::GetItem, [container, self.expression(key)], span),
        }
    }

    fn bounds(&mut self, slice: &ast::ExprSlice) -> [Expr; 3] {
        let span = self.span(slice);
        [&slice.lower, &slice.upper, &slice.step].map(|bound| self.or_none(bound.as_deref(), span))
    }

    fn binary(&mut self, binary: &ast::ExprBinOp) -> Expr {
        let operands = [self.expression(&binary.left), self.expression(&binary.right)];
        Expr::operation(Operation::Binary(binary_operator(binary.op)), operands, self.span(binary))
    }

    fn unary(&mut self, unary: &ast::ExprUnaryOp) -> Expr {
        let (operand, span) = (self.expression(&unary.operand), self.span(unary));
        let operator = match unary.op {
            ast::UnaryOp::Not => return ExprKind::Not(Box::new(operand)).at(span),
            ast::UnaryOp::USub => Unary::Negate,
            ast::UnaryOp::UAdd => Unary::Plus,
            ast::UnaryOp::Invert => Unary::Invert,
        };
        match (operator, operand.as_constant().map(|id| self.program.constant(id))) {
            (Unary::Negate, Some(Constant::Int(value))) => self.integer(-value, span),
            (Unary::Negate, Some(&Constant::Float(bits))) => {
                self.constant(Constant::Float((-f64::from_bits(bits)).to_bits()), span)
            }
            _ => Expr::operation(Operation::Unary(operator), [operand], span),
        }
    }

    /// `a < b < c` becomes `{ %1 = a; %2 = b; %1 < %2 } and { %3 = c; %2 < %3 }`.
    fn comparisons(&mut self, chain: &ast::ExprCompare) -> Expr {
        let span = self.span(chain);
        let first = self.expression(&chain.left);
        let mut block = Block::new();
        if let ([operator], [right]) = (&*chain.ops, &*chain.comparators) {
            let is_membership = matches!(operator, CmpOp::In | CmpOp::NotIn);
            if !is_membership {
                return comparison(*operator, first, self.expression(right), span);
            }
            let item = Expr::name(self.hold(first, &mut block), span);
            let container = match right {
                ast::Expr::List(list) => self.tuple(&list.elts, self.span(list)),
                ast::Expr::Set(set) => self.set(&set.elts, self.span(set), true),
                _ => self.expression(right),
            };
            return comparison(*operator, item, container, span).after(block);
        }
        let mut left = self.hold(first, &mut block);
        let mut links = Vec::new();
        for (&operator, right) in chain.ops.iter().zip(&chain.comparators) {
            let right = self.expression(right);
            let right = self.hold(right, &mut block);
            let link = comparison(operator, Expr::name(left, span), Expr::name(right, span), span);
            links.push(link.after(std::mem::take(&mut block)));
            left = right;
        }
        ExprKind::And(links).at(span)
    }

    fn call(&mut self, call: &ast::ExprCall) -> Expr {
        let ast::Arguments { args: positional, keywords, .. } = &call.arguments;
        let callee = self.expression(&call.func);
        let span = if call.func.is_attribute_expr() { callee.span } else { self.span(call) };
        match (call.func.as_name_expr().map(|name| name.id.as_str()), &**positional) {
            (Some("super"), []) if keywords.is_empty() => return self.implicit_super(callee, span),
            (Some("vars"), [object]) => self.note_store(object, None),
            (Some("setattr"), [object, name, _]) => {
                let name = name.as_string_literal_expr().map(|name| name.value.to_str().into());
                self.note_store(object, name);
            }
            _ => {}
        }

        let names: Option<Vec<_>> = keywords.iter().map(|keyword| keyword.arg.as_deref()).collect();
        match names.filter(|_| !positional.iter().any(ast::Expr::is_starred_expr)) {
            Some(names) => {
                let names = (!names.is_empty()).then(|| self.program.intern_names(names));
                let mut operands = vec![callee];
                operands.extend(self.expressions(positional));
                operands.extend(keywords.iter().map(|keyword| self.expression(&keyword.value)));
                Expr::operation(Operation::Call(names), operands, span)
            }
            None => self.unpacking_call(callee, &call.arguments, span),
        }
    }

    fn unpacking_call(&mut self, callee: Expr, arguments: &ast::Arguments, span: Span) -> Expr {
        let mut block = Block::new();
        let callee = self.hold(callee, &mut block);
        let positional = match &*arguments.args {
            [ast::Expr::Starred(only)] => self.expression(&only.value),
            several => self.list(several, span),
        };
        let keywords = match &*arguments.keywords {
            [ast::Keyword { arg: None, value, .. }] => self.expression(value),
            several => self.keywords(several, span, || Expr::name(callee, span)),
        };
        let operands = [Expr::name(callee, span), positional, keywords];
        Expr::routine(Routine::CallUnpacked, operands, span).after(block)
    }

    fn implicit_super(&mut self, callee: Expr, span: Span) -> Expr {
        let is_class = |scope: ScopeId| self.scopes[scope].kind == ScopeKind::Class;
        match self.frame.receiver.clone() {
            Some(receiver) if self.scopes.enclosing(self.scope).any(is_class) => {
                let parts = [callee, self.read(CLASS_CELL, span), self.read(&receiver, span)];
                ExprKind::ImplicitSuper(Box::new(parts)).at(span)
            }
            _ => Expr::call(callee, [], span),
        }
    }
}

/// For `in` and `not in`, `right` is evaluated first.
pub(super) fn comparison(operator: CmpOp, left: Expr, right: Expr, span: Span) -> Expr {
    let operation = match operator {
        CmpOp::Eq => Operation::Compare(Comparison::Equal),
        CmpOp::NotEq => Operation::Compare(Comparison::NotEqual),
        CmpOp::Lt => Operation::Compare(Comparison::Less),
        CmpOp::LtE => Operation::Compare(Comparison::LessEqual),
        CmpOp::Gt => Operation::Compare(Comparison::Greater),
        CmpOp::GtE => Operation::Compare(Comparison::GreaterEqual),
        CmpOp::Is => Operation::Is,
        CmpOp::In => return Expr::routine(Routine::Contains, [right, left], span),
        CmpOp::IsNot | CmpOp::NotIn => {
            return comparison(operator.negate(), left, right, span).negated();
        }
    };
    Expr::operation(operation, [left, right], span)
}

pub(super) fn binary_operator(operator: ast::Operator) -> Binary {
    let has_symbol = |binary: &&Binary| binary.symbol() == operator.as_str();
    *Binary::ALL.iter().find(has_symbol).expect("the runtime has every operator")
}
