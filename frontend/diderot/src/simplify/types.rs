//! The types that declarations spell, and the constants in them.

use std::rc::Rc;

use davit_diderot_abi::MAX_RANK;

use super::Simplifier;
use super::fields::article;
use crate::Result;
use crate::syntax::{self, Expression, Name, TypeKind};
use crate::tree::Operand;
use crate::types::{SMOOTH, Shape, Type};

/// Tensors and fixed sequences live in registers, with code for each part.
const MAX_COMPONENTS: usize = 4096;

impl<'a> Simplifier<'a, '_> {
    pub(super) fn resolve(&mut self, ty: &'a syntax::Type<'a>) -> Result<Type> {
        self.at(ty.span, |this| {
            let resolved = match &ty.kind {
                TypeKind::Named("bool") => Type::Bool,
                TypeKind::Named("int") => Type::Int,
                TypeKind::Named("real") => Type::REAL,
                TypeKind::Named("string") => Type::String,
                TypeKind::Named(name) if *name == this.syntax.strand.name.text => Type::Strand,
                TypeKind::Named(name) => match name.as_bytes() {
                    [b'v', b'e', b'c', size @ b'2'..=b'4'] => {
                        Type::Tensor(vec![usize::from(size - b'0')])
                    }
                    [b'm', b'a', b't', size @ b'2'..=b'4'] => {
                        Type::Tensor(vec![usize::from(size - b'0'); 2])
                    }
                    _ => {
                        let names =
                            ["bool", "int", "real", "string", "vec3", this.syntax.strand.name.text];
                        return Err(this.unknown(
                            Name { text: name, span: ty.span },
                            "type",
                            names.into_iter(),
                        ));
                    }
                },
                TypeKind::Tensor(shape) => Type::Tensor(this.shape(shape)?),
                TypeKind::Sequence(element, length) => {
                    let (element, length) =
                        (this.resolve(element)?, length.as_ref().map(|it| this.extent(it, 1)));
                    this.sequence_type(element, length.transpose()?)?
                }
                TypeKind::Image(dimension, shape) => {
                    Type::Image(this.dimension(dimension)?, this.shape(shape)?)
                }
                TypeKind::Field(continuity, dimension, shape) => Type::Field(
                    continuity.unwrap_or(SMOOTH),
                    this.dimension(dimension)?,
                    this.shape(shape)?,
                ),
                TypeKind::Kernel(continuity) => Type::Kernel(*continuity),
            };
            this.check_extents(&resolved).map(|()| resolved)
        })
    }

    /// A type that must be plain data.
    pub(super) fn resolve_value(&mut self, ty: &'a syntax::Type<'a>, role: &str) -> Result<Type> {
        match self.resolve(ty)? {
            resolved if resolved.is_value() => Ok(resolved),
            other => crate::error(ty.span, format!("{role} cannot be {}", article(&other))),
        }
    }

    pub(super) fn sequence_type(&self, element: Type, length: Option<usize>) -> Result<Type> {
        if element.is_dynamic()
            || !element.is_value() && (element != Type::Strand || length.is_some())
        {
            return self.fail(format!("a sequence cannot hold {}", article(&element)));
        }
        let ty = Type::Sequence(Rc::new(element), length);
        self.check_extents(&ty).map(|()| ty)
    }

    pub(super) fn check_extents(&self, ty: &Type) -> Result<()> {
        let extents = ty.extents();
        if extents.len() > MAX_RANK {
            return self.fail(format!("a value can have at most {MAX_RANK} axes"));
        } else if extents.iter().fold(1, |count: usize, &it| count.saturating_mul(it))
            > MAX_COMPONENTS
        {
            return self.fail(format!(
                "a tensor or a fixed sequence can have at most {MAX_COMPONENTS} components"
            ));
        }
        Ok(())
    }

    pub(super) fn shape(&mut self, extents: &'a [Expression<'a>]) -> Result<Shape> {
        let shape =
            extents.iter().map(|extent| self.extent(extent, 2)).collect::<Result<Shape>>()?;
        self.check_extents(&Type::Tensor(shape.clone())).map(|()| shape)
    }

    pub(super) fn extent(&mut self, extent: &'a Expression<'a>, least: usize) -> Result<usize> {
        let number =
            self.constant(extent, &Type::Int)?.as_int().and_then(|it| usize::try_from(it).ok());
        number.filter(|&it| it >= least).map_or_else(
            || crate::error(extent.span, format!("this size must be at least {least}")),
            Ok,
        )
    }

    fn dimension(&mut self, dimension: &'a Expression<'a>) -> Result<usize> {
        match self.extent(dimension, 1)? {
            number @ ..=3 => Ok(number),
            _ => crate::error(dimension.span, "a space has one, two or three dimensions"),
        }
    }

    /// The value of an expression that must be known now.
    pub(super) fn constant(
        &mut self,
        expression: &'a Expression<'a>,
        ty: &Type,
    ) -> Result<Operand> {
        let (_, value) = self.fragment(|this| {
            let term = this.expression(expression)?;
            // No constant is a dynamic sequence with elements, so a fixed one stands in.
            let ty = match (ty, this.type_of(&term)) {
                (Type::Sequence(element, None), Type::Sequence(_, length)) => {
                    &Type::Sequence(element.clone(), length)
                }
                _ => ty,
            };
            this.at(expression.span, |this| this.coerce_data(term, ty))
        })?;
        match value.variable() {
            None => Ok(value),
            Some(_) => crate::error(expression.span, "this must be a constant"),
        }
    }
}
