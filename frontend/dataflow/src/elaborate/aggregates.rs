//! Records and arrays.

use davit_frontend::{Diagnostic, Span};

use super::Builder;
use super::builder::{Mode, Value};
use super::names::Space;
use super::types::UNKNOWN;
use crate::clocked::{Constant, Definition, Dialect, Operation, Type};
use crate::fault::{Result, counted, fail, suggest};
use crate::tree::{Expression, Name, Path};

impl<'t> Builder<'_, 't> {
    fn fields(&self, ty: &Type, span: Span) -> Result<&[(String, Type)]> {
        if let Type::Named(id) = ty
            && let Definition::Record(fields) = &self.globals.program.types[*id].definition
        {
            return Ok(fields);
        }
        fail(span, format!("expected a record, found `{}`", self.globals.show(ty)))
    }

    /// The number and type of a field of the record at `span`.
    fn find_field(&self, ty: &Type, span: Span, name: &'t Name) -> Result<(u32, Type)> {
        let fields = self.fields(ty, span)?;
        let number = self.member(ty, name).ok_or_else(|| {
            let message = format!("`{}` has no field `{name}`", self.globals.show(ty));
            let all = fields.iter().map(|(name, _)| name.as_str());
            suggest(Diagnostic::error(name.span, message), &name.text, all)
        })?;
        Ok((number, fields[number as usize].1.clone()))
    }

    pub(super) fn record(
        &mut self,
        ty: Option<&'t Path>,
        fields: &'t [(Path, Expression)],
        span: Span,
    ) -> Result<Value> {
        let ty = match (ty, fields) {
            (Some(ty), _) => self.base_type(ty)?,
            (None, []) => return fail(span, "a record needs a field"),
            (None, [(first, _), ..]) => {
                let id = self.lookup(Space::Field, first);
                self.globals.named_type(id.ok_or_else(|| self.unknown(Space::Field, first))?)?
            }
        };
        let mut parts = vec![None; self.fields(&ty, span)?.len()];
        for (Path { name, .. }, value) in fields {
            let (number, field) = self.find_field(&ty, span, name)?;
            if parts[number as usize].replace(self.typed(value, &field)?).is_some() {
                return fail(name.span, format!("the field `{name}` is given twice"));
            }
        }
        if let Some(missing) = parts.iter().position(Option::is_none) {
            let (name, _) = &self.fields(&ty, span)?[missing];
            return fail(span, format!("the field `{name}` is missing"));
        }
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        Ok(self.emit(Operation::Build, &parts, ty, span))
    }

    pub(super) fn field(
        &mut self,
        record: &'t Expression,
        name: &'t Name,
        span: Span,
    ) -> Result<Value> {
        let record = self.single(record)?;
        let (number, ty) = self.find_field(self.ty(record), record.span, name)?;
        Ok(self.emit(Operation::Part(number), &[record], ty, span))
    }

    pub(super) fn with_field(
        &mut self,
        record: &'t Expression,
        name: &'t Name,
        value: &'t Expression,
        span: Span,
    ) -> Result<Value> {
        let record = self.single(record)?;
        let (number, ty) = self.find_field(self.ty(record), record.span, name)?;
        let operands = [record, self.typed(value, &ty)?];
        Ok(self.emit(Operation::WithField(number), &operands, self.ty(record).clone(), span))
    }

    pub(super) fn array(&mut self, elements: &'t [Expression], span: Span) -> Result<Value> {
        let mut parts = vec![self.single(&elements[0])?];
        let element = self.ty(parts[0]).clone();
        for other in &elements[1..] {
            parts.push(self.typed(other, &element)?);
        }
        let ty = self.array_type(element, parts.len() as u32, span)?;
        Ok(self.emit(Operation::Build, &parts, ty, span))
    }

    pub(super) fn repeat(
        &mut self,
        element: &'t Expression,
        size: &'t Expression,
        span: Span,
    ) -> Result<Value> {
        let (element, length) = (self.single(element)?, self.length(size)?);
        let ty = self.array_type(self.ty(element).clone(), length, span)?;
        Ok(self.emit(Operation::Repeat, &[element], ty, span))
    }

    /// The element type and length of the array at `span`.
    pub(super) fn shape(&self, ty: &Type, span: Span) -> Result<(Type, u32)> {
        match ty {
            Type::Array(element, length) => Ok(((**element).clone(), *length)),
            _ => fail(span, format!("expected an array, found `{}`", self.globals.show(ty))),
        }
    }

    fn array_operand(&mut self, array: &'t Expression) -> Result<(Value, Type, u32)> {
        let array = self.single(array)?;
        let (element, length) = self.shape(self.ty(array), array.span)?;
        Ok((array, element, length))
    }

    pub(super) fn concatenate(
        &mut self,
        front: &'t Expression,
        back: &'t Expression,
        span: Span,
    ) -> Result<Value> {
        let (front, element, m) = self.array_operand(front)?;
        let (back, _, n) = self.array_operand(back)?;
        self.expect(back, &Type::array(element.clone(), n))?;
        let length = if m == UNKNOWN || n == UNKNOWN { UNKNOWN } else { m + n };
        let ty = self.array_type(element, length, span)?;
        Ok(self.emit(Operation::Concatenate, &[front, back], ty, span))
    }

    /// An index that must be static. It is missing in a generic node that cannot tell.
    fn static_index(&mut self, index: &'t Expression, length: u32) -> Result<Option<u32>> {
        match self.integer(index)? {
            Some(at) if !is_within(at, length) => fail(index.span, out_of_range(at, length)),
            at => Ok(at.map(|at| at as u32)),
        }
    }

    pub(super) fn slice(
        &mut self,
        [array, first, last]: &'t [Expression; 3],
        span: Span,
    ) -> Result<Value> {
        let (array, element, length) = self.array_operand(array)?;
        let (from, to) = (self.static_index(first, length)?, self.static_index(last, length)?);
        let length = match from.zip(to) {
            Some((from, to)) if to < from => {
                return fail(
                    first.span.to(last.span),
                    format!("the slice {from} .. {to} is empty"),
                );
            }
            bounds => bounds.map_or(UNKNOWN, |(from, to)| to - from + 1),
        };
        let ty = self.array_type(element, length, span)?;
        Ok(self.emit(Operation::Slice(from.unwrap_or(0)), &[array], ty, span))
    }

    pub(super) fn index(
        &mut self,
        array: &'t Expression,
        index: &'t Expression,
        span: Span,
    ) -> Result<Value> {
        let (array, element, length) = self.array_operand(array)?;
        let at = self.typed(index, &Type::Int)?;
        let is_static = self.dialect() == Dialect::Heptagon || self.mode == Mode::Static;
        match self.known(at) {
            Some(&Constant::Int(at)) if is_within(at, length) => {
                return Ok(self.emit(Operation::Part(at as u32), &[array], element, span));
            }
            Some(&Constant::Int(at)) if is_static => {
                return fail(index.span, out_of_range(at, length));
            }
            // It may be in a branch that is never taken.
            Some(&Constant::Int(at)) => {
                self.report(Diagnostic::warning(index.span, out_of_range(at, length)));
            }
            _ if is_static => {
                let help = "for an index that varies, use `a.[i] default x` or `a[>i<]`";
                let is_stream = self.mode != Mode::Static;
                self.integer(index)
                    .map_err(|error| if is_stream { error.help(help) } else { *error })?;
            }
            _ => {}
        }
        Ok(self.emit(Operation::Index, &[array, at], element, span))
    }

    pub(super) fn index_clamped(
        &mut self,
        array: &'t Expression,
        index: &'t Expression,
        span: Span,
    ) -> Result<Value> {
        let (array, element, _) = self.array_operand(array)?;
        let index = self.typed(index, &Type::Int)?;
        Ok(self.emit(Operation::IndexClamped, &[array, index], element, span))
    }

    /// `IndexOr` or `WithElement`, where `other` is the default or the new element.
    pub(super) fn element(
        &mut self,
        operation: Operation,
        array: &'t Expression,
        indices: &'t [Expression],
        other: &'t Expression,
        span: Span,
    ) -> Result<Value> {
        let array = self.single(array)?;
        let (mut operands, mut element) = (vec![array], self.ty(array).clone());
        for index in indices {
            (element, _) = self.shape(&element, array.span.to(index.span))?;
            operands.push(self.typed(index, &Type::Int)?);
        }
        operands.insert(1, self.typed(other, &element)?);
        let ty = if operation == Operation::IndexOr { element } else { self.ty(array).clone() };
        Ok(self.emit(operation, &operands, ty, span))
    }
}

fn is_within(index: i32, length: u32) -> bool {
    u32::try_from(index).is_ok_and(|index| index < length || length == UNKNOWN)
}

fn out_of_range(index: i32, length: u32) -> String {
    match length {
        UNKNOWN => format!("index {index} is out of range"),
        _ => format!("index {index} is out of range for {}", counted(length as usize, "element")),
    }
}
