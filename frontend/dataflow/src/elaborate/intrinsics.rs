//! What is written as a call but belongs to the language.

use davit_frontend::Span;
use smallvec::smallvec;

use super::Builder;
use super::builder::{Value, Values};
use super::calls::{Callee, expect_arguments};
use crate::clocked::{Binary, Constant, Dialect, Math, Operation, Type, Unary};
use crate::draft::{Clocking, Start};
use crate::fault::{Result, fail, limit};
use crate::tree::{Call, Expression, ExpressionKind, Fixity, Operator};

#[derive(Clone, Copy)]
pub enum Intrinsic {
    Operator(&'static Operator),
    /// `reinit(old, new)` only advises heptc where to put `new`.
    Reinit,
    Assert,
    Print {
        to_file: bool,
    },
    /// `between(i, n)` brings an index into `0..n`.
    Between,
    /// C's own, with a boolean for the status.
    Exit,
    /// A C function on an `int`, which the user provides.
    DoStuff,
    Real,
    Int,
    Floor,
    Current,
    Condact,
    /// `fbyn(x, n, first)`
    Delay,
}

impl Intrinsic {
    pub fn named(dialect: Dialect, name: &str) -> Option<Intrinsic> {
        Some(match (dialect, name) {
            (Dialect::Heptagon, "reinit") => Intrinsic::Reinit,
            (Dialect::Heptagon, "assert") => Intrinsic::Assert,
            (Dialect::Heptagon, "between") => Intrinsic::Between,
            (Dialect::Heptagon, "exit") => Intrinsic::Exit,
            (Dialect::Heptagon, "do_stuff") => Intrinsic::DoStuff,
            (Dialect::Heptagon, _) => Intrinsic::Operator(
                Operator::infix(dialect, name).or(Operator::prefix(dialect, name))?,
            ),
            (Dialect::Lustre, "real") => Intrinsic::Real,
            (Dialect::Lustre, "int") => Intrinsic::Int,
            (Dialect::Lustre, "floor") => Intrinsic::Floor,
            (Dialect::Lustre, "current") => Intrinsic::Current,
            (Dialect::Lustre, "condact") => Intrinsic::Condact,
            (Dialect::Lustre, "fbyn") => Intrinsic::Delay,
            (Dialect::Lustre, _) => return None,
        })
    }
}

impl<'t> Builder<'_, 't> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        call: &Call,
        arguments: &[Value],
        span: Span,
    ) -> Result<Values> {
        let takes = |count| expect_arguments(&call.callee.name, count, arguments, span);
        if let Some(parameter) = call.parameters.first() {
            return fail(parameter.span, format!("`{}` takes no static arguments", call.callee));
        }
        Ok(match intrinsic {
            Intrinsic::Operator(operator) => {
                takes(if let Fixity::Prefix(_) = operator.fixity { 1 } else { 2 })?;
                smallvec![self.operate(operator, arguments, span)?]
            }
            Intrinsic::Reinit => {
                takes(2)?;
                self.expect(arguments[1], self.ty(arguments[0]))?;
                // The choice is folded away later, and until then it ties the two clocks.
                let always = self.constant(Constant::Bool(true), Type::Bool, span);
                smallvec![self.emit_alike(
                    Operation::If,
                    &[always, arguments[1], arguments[0]],
                    span
                )]
            }
            Intrinsic::Assert => {
                takes(1)?;
                self.expect(arguments[0], &Type::Bool)?;
                self.emit(Operation::Assert, arguments, Type::Unit, span);
                Values::new()
            }
            Intrinsic::Print { to_file } => {
                self.print(call, to_file, arguments, span)?;
                Values::new()
            }
            Intrinsic::Between => {
                takes(2)?;
                smallvec![self.between(arguments[0], arguments[1], span)?]
            }
            Intrinsic::Exit | Intrinsic::DoStuff => {
                takes(1)?;
                let (name, input, outputs) = match intrinsic {
                    Intrinsic::Exit => ("exit", Type::Bool, Vec::new()),
                    _ => ("do_stuff", Type::Int, vec![Type::Int]),
                };
                self.expect(arguments[0], &input)?;
                let function = self.prototype(name, [&[input], &outputs], span);
                self.emit_call(function, false, None, arguments, outputs, span)
            }
            Intrinsic::Real | Intrinsic::Int | Intrinsic::Floor => {
                takes(1)?;
                smallvec![self.convert(intrinsic, arguments[0], span)?]
            }
            Intrinsic::Current => arguments.iter().map(|&held| self.current(held, span)).collect(),
            Intrinsic::Delay => {
                takes(3)?;
                smallvec![self.delay(arguments[0], arguments[1], arguments[2], span)?]
            }
            Intrinsic::Condact => return fail(span, "`condact` needs a call of a node"),
        })
    }

    fn between(&mut self, index: Value, length: Value, span: Span) -> Result<Value> {
        [index, length].iter().try_for_each(|&value| self.expect(value, &Type::Int))?;
        let [zero, one] = [0, 1].map(|it| self.constant(Constant::Int(it), Type::Int, span));
        let [is_negative, is_below] = [zero, length]
            .map(|end| self.emit(Operation::Binary(Binary::Less), &[index, end], Type::Bool, span));
        let last = self.emit_alike(Operation::Binary(Binary::Subtract), &[length, one], span);
        let raised = self.emit_alike(Operation::If, &[is_negative, zero, index], span);
        Ok(self.emit_alike(Operation::If, &[is_below, raised, last], span))
    }

    fn convert(&mut self, conversion: Intrinsic, mut value: Value, span: Span) -> Result<Value> {
        let to = if let Intrinsic::Real = conversion { Type::Float64 } else { Type::Int };
        match self.ty(value) {
            ty if *ty == to => return Ok(value),
            Type::Int | Type::Float64 => {}
            _ => return Err(self.mismatch(value, "a number").into()),
        }
        if let Intrinsic::Floor = conversion {
            value = self.emit_alike(Operation::Math(Math("floor")), &[value], span);
        }
        Ok(self.emit(Operation::Unary(Unary::Convert), &[value], to, span))
    }

    fn current(&mut self, held: Value, span: Span) -> Value {
        let current = self.copy(held, Clocking::Current, span);
        self.draft.notes[current.stream].start = Start::Like(held.stream);
        current
    }

    fn delay(
        &mut self,
        mut value: Value,
        length: Value,
        first: Value,
        span: Span,
    ) -> Result<Value> {
        self.expect(length, &Type::Int)?;
        self.expect(first, self.ty(value))?;
        let instants = match self.require_constant(length)? {
            Some(Constant::Int(instants @ 1..=limit::DELAY)) => instants,
            Some(_) => return fail(length.span, format!("a delay is from 1 to {}", limit::DELAY)),
            None => 1,
        };
        for _ in 0..instants {
            value = self.fby(first, value, span);
        }
        Ok(value)
    }

    /// `condact(c, f(x), first)` is `y = merge c (true -> f(x when c)) (false -> first fby y)`.
    /// It may also be written `condact(c, f, x, first)`.
    pub(super) fn condact(&mut self, condact: &'t Call, span: Span) -> Result<Values> {
        let as_written = "write `condact(CONDITION, NODE(ARGUMENTS), DEFAULTS)`";
        let [condition, Expression { kind, .. }, rest @ ..] = &condact.arguments[..] else {
            return fail(span, as_written);
        };
        let condition = self.condition(condition)?;
        let (call, path, arguments, defaults) = match kind {
            ExpressionKind::Call(call) => (&**call, &call.callee, &call.arguments[..], rest),
            ExpressionKind::Name(path) if !rest.is_empty() => {
                (condact, path, &rest[..1], &rest[1..])
            }
            _ => return fail(span, as_written),
        };
        let callee @ Callee::Node(_) = self.callee(path)? else {
            return fail(path.span(), as_written);
        };
        let arguments = self.expressions(arguments)?;
        // A constant takes any clock, and a static argument has to stay one.
        let sample = |value: Value| match self.known(value).cloned() {
            Some(constant) => self.constant(constant, self.ty(value).clone(), value.span),
            None => self.when(value, condition, 1, value.span),
        };
        let arguments: Vec<_> = arguments.into_iter().map(sample).collect();
        let results = self.apply(callee, call, &arguments, span)?;
        let defaults = self.expressions(defaults)?;
        self.expect_alike(&defaults, &results, span)?;
        let mut outputs = Values::new();
        for (result, default) in results.into_iter().zip(defaults) {
            let held = self.reserve(self.ty(result).clone(), span);
            let before = self.fby(default, held, span);
            let before = self.when(before, condition, 0, span);
            self.set(held.stream, Operation::Merge, &[condition, before, result]);
            outputs.push(held);
        }
        // The merges are referred to, so they cannot themselves become variables.
        Ok(outputs.into_iter().map(|held| self.copy(held, Clocking::Plain, span)).collect())
    }

    fn print(&mut self, call: &Call, to_file: bool, arguments: &[Value], span: Span) -> Result<()> {
        let at = usize::from(to_file);
        let Some(Constant::String(format)) =
            arguments.get(at).and_then(|&format| self.known(format))
        else {
            return fail(
                span,
                format!("the format of `{}` must be a constant string", call.callee),
            );
        };
        if to_file && self.globals.show(self.ty(arguments[0])) != "Iostream.file" {
            return Err(self.mismatch(arguments[0], "`Iostream.file`").into());
        }
        let Some((format, types)) = read_format(format) else {
            return fail(arguments[at].span, "a format may hold `%d`, `%f`, `%b`, `%s` and `%%`");
        };
        expect_arguments(&call.callee.name, at + 1 + types.len(), arguments, span)?;
        arguments[at + 1..]
            .iter()
            .zip(&types)
            .try_for_each(|(&value, ty)| self.expect(value, ty))?;
        let mut operands = arguments.to_vec();
        operands[at] = self.constant(Constant::String(format.into()), Type::String, span);
        self.emit(Operation::Print { to_file }, &operands, Type::Unit, span);
        Ok(())
    }
}

/// The format as C would have it, and the types that it takes.
fn read_format(mut rest: &str) -> Option<(String, Vec<Type>)> {
    let (mut format, mut types) = (String::new(), Vec::new());
    while let Some(start) = rest.find('%') {
        let is_width = |c: char| c.is_ascii_digit() || "-.".contains(c);
        let letter = start + 1 + rest[start + 1..].find(|c| !is_width(c))?;
        let (in_c, ty) = match rest.as_bytes()[letter] {
            b'%' if letter == start + 1 => ('%', None),
            b'd' => ('d', Some(Type::Int)),
            b'b' => ('d', Some(Type::Bool)),
            b'f' => ('f', Some(Type::Float32)),
            b's' => ('s', Some(Type::String)),
            _ => return None,
        };
        format += &rest[..letter];
        format.push(in_c);
        types.extend(ty);
        rest = &rest[letter + 1..];
    }
    Some((format + rest, types))
}
