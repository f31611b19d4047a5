//! Expressions: names, operators, delays and sampling. Delays, `if`, `when` and `merge` take tuples
//! part by part.

use davit_accuracy::Exact;
use davit_frontend::{Diagnostic, Span};
use smallvec::smallvec;

use super::Builder;
use super::builder::{Binding, Mode, Value, Values};
use super::names::Space;
use crate::clocked::{Binary, Constant, Dialect, Operation, StreamId, Type};
use crate::draft::{Clocking, Term, cases};
use crate::fault::{Result, counted, fail, suggest};
use crate::tree::{
    self, Domain, Expression, ExpressionKind, Fixity, Item, Name, Operator, Path, Sampling,
};

impl<'t> Builder<'_, 't> {
    pub(super) fn expression(&mut self, expression: &'t Expression) -> Result<Values> {
        use ExpressionKind::*;
        let span = expression.span;
        let value = match &expression.kind {
            Tuple(parts) => return self.expressions(parts),
            If(parts) => return self.conditional(parts, span),
            Call(call) => return self.call(call, span),
            Pre(operand) => return self.each(operand, |b, x| Ok(b.pre(x, span))),
            Arrow(first, later) => return self.pairwise(first, later, Self::arrow, span),
            Fby(first, delayed) => return self.pairwise(first, delayed, Self::fby, span),
            When(operand, sampling) => return self.sample(operand, sampling, span),
            Merge(selector, arms) => return self.merge(selector, arms, span),
            Split(selector, operand) => return self.split(selector, operand, span),
            OnClock(operand, clock) => return self.each(operand, |b, x| b.on_clock(x, clock)),

            Bool(value) => Ok(self.constant(Constant::Bool(*value), Type::Bool, span)),
            Int(value) => Ok(self.constant(Constant::Int(*value), Type::Int, span)),
            Float(digits) => self.float_literal(digits, span),
            String(text) => {
                Ok(self.constant(Constant::String((**text).into()), Type::String, span))
            }
            Name(path) => self.named(path),
            Last(name) => self.last(name, span),
            Unary(operator, operand) => self.unary(operator, operand, span),
            Chain(first, rest) => self.chain(first, rest, span),

            Record(ty, fields) => self.record(ty.as_deref(), fields, span),
            Field(record, name) => self.field(record, name, span),
            WithField(record, name, value) => self.with_field(record, name, value, span),
            Array(elements) => self.array(elements, span),
            Repeat(element, size) => self.repeat(element, size, span),
            Concatenate(front, back) => self.concatenate(front, back, span),
            Slice(parts) => self.slice(parts, span),
            Index(array, index) => self.index(array, index, span),
            IndexClamped(array, index) => self.index_clamped(array, index, span),
            IndexOr(array, at, other) => self.element(Operation::IndexOr, array, at, other, span),
            WithElement(array, at, new) => {
                self.element(Operation::WithElement, array, at, new, span)
            }
        };
        Ok(smallvec![value?])
    }

    pub(super) fn expressions(&mut self, parts: &'t [Expression]) -> Result<Values> {
        let mut values = Values::new();
        for part in parts {
            values.extend(self.expression(part)?);
        }
        Ok(values)
    }

    pub(super) fn single(&mut self, expression: &'t Expression) -> Result<Value> {
        let values = self.expression(expression)?;
        only(&values, expression.span)
    }

    pub(super) fn typed(&mut self, expression: &'t Expression, ty: &Type) -> Result<Value> {
        let value = self.single(expression)?;
        self.expect(value, ty).map(|()| value)
    }

    fn each(
        &mut self,
        operand: &'t Expression,
        mut apply: impl FnMut(&mut Self, Value) -> Result<Value>,
    ) -> Result<Values> {
        self.expression(operand)?.into_iter().map(|value| apply(self, value)).collect()
    }

    /// Checks that `values`, from the source at `span`, have the types of `model`.
    pub(super) fn expect_alike(&self, values: &[Value], model: &[Value], span: Span) -> Result<()> {
        if values.len() != model.len() {
            return Err(miscount(model.len(), values.len(), span));
        }
        values.iter().zip(model).try_for_each(|(&value, &like)| self.expect(value, self.ty(like)))
    }

    fn pairwise(
        &mut self,
        left: &'t Expression,
        right: &'t Expression,
        mut apply: impl FnMut(&mut Self, Value, Value, Span) -> Value,
        span: Span,
    ) -> Result<Values> {
        let (lefts, rights) = (self.expression(left)?, self.expression(right)?);
        self.expect_alike(&rights, &lefts, right.span)?;
        Ok(lefts.into_iter().zip(rights).map(|(a, b)| apply(self, a, b, span)).collect())
    }

    fn float_literal(&mut self, digits: &str, span: Span) -> Result<Value> {
        let ty = self.float();
        let value =
            if ty == Type::Float32 { digits.parse::<f32>().map(f64::from) } else { digits.parse() };
        match (value, Exact::parse(digits)) {
            (Ok(value), Some(exact)) if value.is_finite() => {
                Ok(self.constant(Constant::Float(value, exact.into()), ty, span))
            }
            _ => fail(span, format!("this is too large for a `{}`", self.globals.show(&ty))),
        }
    }

    fn named(&mut self, path: &'t Path) -> Result<Value> {
        let span = path.span();
        let (ty, constant) = match self.binding(&path.name).filter(|_| path.module.is_none()) {
            Some(&Binding::Variable(variable)) => return self.read(variable, &path.name, span),
            Some(Binding::Constant(ty, None)) => return Ok(self.reserve(ty.clone(), span)),
            Some(Binding::Constant(ty, Some(constant))) => (ty.clone(), constant.clone()),
            None => {
                let id = self.lookup(Space::Value, path);
                let id = id.ok_or_else(|| self.unknown(Space::Value, path))?;
                if let Item::Type(..) = self.globals.item(id) {
                    let ty = self.globals.named_type(id)?;
                    let number = self.member(&ty, &path.name).expect("it defines the constructor");
                    (ty, Constant::Int(number as i32))
                } else {
                    self.globals.constant(id)?
                }
            }
        };
        Ok(self.constant(constant, ty, span))
    }

    fn read(&mut self, variable: StreamId, name: &Name, span: Span) -> Result<Value> {
        if self.mode == Mode::Static {
            return fail(span, format!("`{name}` is a stream, but a constant is needed here"));
        }
        if self.stream(variable).ty == Type::Unit {
            self.awaited = Some(variable);
            let error = Diagnostic::error(span, format!("cannot tell the type of `{name}`"));
            return Err(error.label(self.stream(variable).span, "declare it with one").into());
        }
        Ok(self.version(variable, span))
    }

    /// The stream of a name that must be a variable's.
    pub(super) fn variable(&self, name: &Name) -> Result<StreamId> {
        match self.binding(name) {
            Some(Binding::Variable(variable)) => Ok(*variable),
            Some(Binding::Constant(..)) => fail(name.span, format!("`{name}` is a constant")),
            None => {
                let error = Diagnostic::error(name.span, format!("unknown variable `{name}`"));
                Err(suggest(error, &name.text, self.names_in_scope()))
            }
        }
    }

    fn last(&mut self, name: &Name, span: Span) -> Result<Value> {
        match self.lasts.get(&self.variable(name)?) {
            Some(&last) => self.read(last, name, span),
            None => Err(Diagnostic::error(span, format!("`{name}` is not declared `last`"))
                .help(format!("declare it as `last {name} : TYPE = FIRST`, or use `pre {name}`"))
                .into()),
        }
    }

    fn unary(&mut self, operator: &Operator, operand: &'t Expression, span: Span) -> Result<Value> {
        let operand = self.single(operand)?;
        self.operate(operator, &[operand], span)
    }

    fn chain(
        &mut self,
        first: &'t Expression,
        rest: &'t [(&'static Operator, Expression)],
        whole: Span,
    ) -> Result<Value> {
        let (mut left, mut left_span) = (self.expression(first)?, first.span);
        for (index, (operator, operand)) in rest.iter().enumerate() {
            let right = self.expression(operand)?;
            let span = if index + 1 == rest.len() { whole } else { first.span.to(operand.span) };
            let result = match (operator.fixity, left.len()) {
                (Fixity::Left(equality @ (Binary::Equal | Binary::NotEqual)), 2..) => {
                    self.expect_alike(&right, &left, operand.span)?;
                    let join = if equality == Binary::Equal { Binary::And } else { Binary::Or };
                    let mut all = self.operate(operator, &[left[0], right[0]], span)?;
                    for (&a, &b) in left.iter().zip(&right).skip(1) {
                        let next = self.operate(operator, &[a, b], span)?;
                        all = self.emit_alike(Operation::Binary(join), &[all, next], span);
                    }
                    all
                }
                _ => {
                    let operands = [only(&left, left_span)?, only(&right, operand.span)?];
                    self.operate(operator, &operands, span)?
                }
            };
            (left, left_span) = (smallvec![result], span);
        }
        Ok(left[0])
    }

    pub(super) fn operate(
        &mut self,
        operator: &Operator,
        operands: &[Value],
        span: Span,
    ) -> Result<Value> {
        // A Heptagon module may define an operator anew.
        if (self.dialect(), self.mode) == (Dialect::Heptagon, Mode::Streams)
            && let Some(id) = self.visible(Space::Node, None, operator.text)
        {
            return only(&self.call_node(id, &[], false, operands, span)?, span);
        }
        let ty = self.ty(operands[0]).clone();
        if !self.admits(operator.domain, &ty) {
            return Err(self.misapplied(operator, operands[0]).into());
        }
        operands[1..].iter().try_for_each(|&operand| self.expect(operand, &ty))?;
        let operation = match operator.fixity {
            Fixity::Prefix(unary) => Operation::Unary(unary),
            Fixity::Left(binary) | Fixity::Right(binary) => Operation::Binary(binary),
        };
        Ok(self.emit(operation, operands, if operator.compares() { Type::Bool } else { ty }, span))
    }

    fn admits(&self, domain: Domain, ty: &Type) -> bool {
        match (domain, ty) {
            (Domain::Any, _) => !self.globals.measure(ty).is_opaque,
            (Domain::Numbers, Type::Array(element, _)) => self.admits(domain, element),
            (Domain::Bool, Type::Bool) => true,
            (Domain::Int | Domain::Number | Domain::Numbers, Type::Int) => true,
            (Domain::Float | Domain::Number | Domain::Numbers, Type::Float32 | Type::Float64) => {
                true
            }
            _ => false,
        }
    }

    fn misapplied(&self, operator: &Operator, operand: Value) -> Diagnostic {
        let (text, ty) = (operator.text, self.ty(operand));
        let takes = match operator.domain {
            Domain::Bool => "takes booleans, not",
            Domain::Int => "takes integers, not",
            Domain::Float => "takes floats, not",
            Domain::Number | Domain::Numbers => "takes numbers, not",
            Domain::Any => "cannot compare values of",
        };
        let shown = self.globals.show(ty);
        let error = Diagnostic::error(operand.span, format!("`{text}` {takes} `{shown}`"));
        let twin = text.strip_suffix('.').map_or(format!("{text}."), str::to_owned);
        match Operator::infix(self.dialect(), &twin) {
            Some(twin) if self.dialect() == Dialect::Heptagon && self.admits(twin.domain, ty) => {
                error.help(format!("the operator for `{shown}` is `{}`", twin.text))
            }
            _ => error,
        }
    }

    fn conditional(&mut self, parts: &'t [Expression; 3], span: Span) -> Result<Values> {
        let condition = self.typed(&parts[0], &Type::Bool)?;
        let choose = |b: &mut Self, then, otherwise, span| {
            b.emit_alike(Operation::If, &[condition, then, otherwise], span)
        };
        self.pairwise(&parts[1], &parts[2], choose, span)
    }

    pub(super) fn pre(&mut self, operand: Value, span: Span) -> Value {
        self.emit_alike(Operation::Pre, &[operand], span)
    }

    fn arrow(&mut self, first: Value, later: Value, span: Span) -> Value {
        let resets = self.resets();
        self.emit_alike(Operation::Arrow { resets }, &[first, later], span)
    }

    pub(super) fn fby(&mut self, first: Value, delayed: Value, span: Span) -> Value {
        let resets = self.resets();
        self.emit_alike(Operation::Fby { resets }, &[first, delayed], span)
    }

    /// The constructors of a stream that is to select among branches.
    pub(super) fn cases_of(&self, selector: Value) -> Result<&[String]> {
        cases(&self.globals.program, self.ty(selector))
            .ok_or_else(|| self.mismatch(selector, "a boolean or an enumeration").into())
    }

    fn case(&self, selector: Value, name: &'t Name) -> Result<u32> {
        let all = self.cases_of(selector)?;
        self.member(self.ty(selector), name).ok_or_else(|| {
            let ty = self.globals.show(self.ty(selector));
            let error = Diagnostic::error(name.span, format!("`{name}` is not a value of `{ty}`"));
            suggest(error, &name.text, all.iter().map(String::as_str))
        })
    }

    /// Puts the arms in the order of the selector's constructors, of which each must have one.
    pub(super) fn arms_in_order<T>(
        &self,
        selector: Value,
        arms: &'t [(Name, T)],
        span: Span,
    ) -> Result<Vec<&'t (Name, T)>> {
        let all = self.cases_of(selector)?;
        let mut ordered = vec![None; all.len()];
        for arm @ (name, _) in arms {
            if let Some((earlier, _)) = ordered[self.case(selector, name)? as usize].replace(arm) {
                let error = Diagnostic::error(name.span, format!("`{name}` has two branches"));
                return Err(error.label(earlier.span, "the first is here").into());
            }
        }
        let present = |(arm, case): (Option<_>, &String)| match arm {
            Some(arm) => Ok(arm),
            None => fail(span, format!("there is no branch for `{case}`")),
        };
        ordered.into_iter().zip(all).map(present).collect()
    }

    pub(super) fn when(&mut self, value: Value, selector: Value, case: u32, span: Span) -> Value {
        self.copy(value, Clocking::When { selector: selector.stream, case }, span)
    }

    fn sample(&mut self, operand: &'t Expression, by: &'t Sampling, span: Span) -> Result<Values> {
        let selector = self.single(&by.selector)?;
        let case = self.case(selector, &by.case)?;
        self.each(operand, |b, value| Ok(b.when(value, selector, case, span)))
    }

    /// Gives a stream for each constructor, with `true` before `false`.
    fn split(
        &mut self,
        selector: &'t Expression,
        operand: &'t Expression,
        span: Span,
    ) -> Result<Values> {
        let (selector, value) = (self.single(selector)?, self.single(operand)?);
        let count = self.cases_of(selector)?.len() as u32;
        let flip = u32::from(*self.ty(selector) == Type::Bool);
        Ok((0..count).map(|case| self.when(value, selector, case ^ flip, span)).collect())
    }

    fn merge(
        &mut self,
        selector: &'t Expression,
        arms: &'t [(Name, Expression)],
        span: Span,
    ) -> Result<Values> {
        let selector = self.single(selector)?;
        let mut all: Vec<Values> = Vec::new();
        for (_, arm) in self.arms_in_order(selector, arms, span)? {
            let values = self.expression(arm)?;
            self.expect_alike(&values, all.first().unwrap_or(&values), arm.span)?;
            all.push(values);
        }
        let part = |part: usize| self.merged(selector, all.iter().map(|arm| arm[part]), span);
        Ok((0..all[0].len()).map(part).collect())
    }

    pub(super) fn merged(
        &mut self,
        selector: Value,
        arms: impl IntoIterator<Item = Value>,
        span: Span,
    ) -> Value {
        let operands: Vec<_> = std::iter::once(selector).chain(arms).collect();
        self.emit_alike(Operation::Merge, &operands, span)
    }

    /// A copy of `value` that says which clock it is on.
    pub(super) fn on_clock(&mut self, value: Value, clock: &'t tree::Clock) -> Result<Value> {
        let mut term = clock.from_base.then_some(self.region.clock);
        for Sampling { case, selector } in &clock.samplings {
            let selector = self.single(selector)?;
            if let Some(term) = term {
                self.copy(selector, Clocking::Declared(term), selector.span);
            }
            term = Some(Term::On { selector: selector.stream, case: self.case(selector, case)? });
        }
        Ok(self.copy(value, term.map_or(Clocking::Plain, Clocking::Declared), clock.span))
    }
}

pub fn only(values: &[Value], span: Span) -> Result<Value> {
    match values {
        [value] => Ok(Value { span, ..*value }),
        _ => Err(miscount(1, values.len(), span)),
    }
}

pub fn miscount(expected: usize, found: usize, span: Span) -> Box<Diagnostic> {
    Diagnostic::error(span, format!("expected {}, found {found}", counted(expected, "value")))
        .into()
}
