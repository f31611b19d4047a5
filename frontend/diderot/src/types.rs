//! Types, and how their values lie in memory.

use std::fmt;
use std::rc::Rc;

use davit_diderot_abi::{Format, Scalar};

use crate::commas;

pub type Shape = Vec<usize>;

/// The continuity of a field that has every derivative.
pub const SMOOTH: u32 = u32::MAX;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Int,
    String,
    /// A real has no axes.
    Tensor(Shape),
    /// A dynamic sequence has no length.
    Sequence(Rc<Type>, Option<usize>),
    Strand,
    Image(usize, Shape),
    /// An image made ready for one kernel. No program names this type.
    View,
    /// These two exist only while a program is simplified.
    Kernel(u32),
    Field(u32, usize, Shape),
}

/// The widths of `real` and `int`.
#[derive(Clone, Copy)]
pub struct Precision {
    pub real: Scalar,
    pub int: Scalar,
}

impl Precision {
    pub fn round(self, number: f64) -> f64 {
        if self.real == Scalar::Float { f64::from(number as f32) } else { number }
    }

    pub fn wrap(self, number: i64) -> i64 {
        if self.int == Scalar::Int { i64::from(number as i32) } else { number }
    }

    pub fn format(self, ty: &Type) -> Format {
        let scalar = |scalar| Format { scalar, ..Format::default() };
        match ty {
            Type::Bool => scalar(Scalar::Bool),
            Type::Int => scalar(self.int),
            Type::Tensor(shape) => {
                let mut format = Format { rank: shape.len(), ..scalar(self.real) };
                format.extents[..shape.len()].copy_from_slice(shape);
                format
            }
            Type::Sequence(element, None) => Format { dynamic: 1, ..self.format(element) },
            Type::Sequence(element, Some(length)) => {
                let mut format = self.format(element);
                format.extents.rotate_right(1);
                format.extents[0] = *length;
                Format { rank: format.rank + 1, sequences: format.sequences + 1, ..format }
            }
            _ => scalar(Scalar::Address),
        }
    }
}

impl Type {
    pub const REAL: Type = Type::Tensor(Vec::new());

    pub fn dynamic(element: Type) -> Type {
        Type::Sequence(Rc::new(element), None)
    }

    /// The type of a position in a space.
    pub fn point(dimension: usize) -> Type {
        Type::Tensor(Vec::from_iter((dimension > 1).then_some(dimension)))
    }

    /// Whether it is plain data, which can be printed and copied.
    pub fn is_value(&self) -> bool {
        match self {
            Type::Sequence(element, _) => element.is_value(),
            _ => matches!(self, Type::Bool | Type::Int | Type::String | Type::Tensor(_)),
        }
    }

    pub fn is_dynamic(&self) -> bool {
        matches!(self, Type::Sequence(_, None))
    }

    /// The type of what is left once every sequence is indexed.
    pub fn innermost(&self) -> &Type {
        if let Type::Sequence(element, _) = self { element.innermost() } else { self }
    }

    /// The axes of its fixed sequences and of its tensors.
    pub fn extents(&self) -> Shape {
        match self {
            Type::Sequence(element, length) => {
                length.iter().copied().chain(element.extents()).collect()
            }
            Type::Tensor(shape) | Type::Image(_, shape) | Type::Field(_, _, shape) => shape.clone(),
            _ => Vec::new(),
        }
    }

    /// What indexing the first axis gives, and that axis's length if it is fixed.
    pub fn element(&self) -> Option<(Type, Option<usize>)> {
        match self {
            Type::Sequence(element, length) => Some((Type::clone(element), *length)),
            Type::Tensor(shape) => {
                shape.split_first().map(|(&first, rest)| (Type::Tensor(rest.to_vec()), Some(first)))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&match self {
            Type::Bool => "bool".into(),
            Type::Int => "int".into(),
            Type::String => "string".into(),
            Type::Strand => "strand".into(),
            Type::View => "view".into(),
            Type::Tensor(shape) => match shape[..] {
                [] => "real".into(),
                [size @ 2..=4] => format!("vec{size}"),
                _ => format!("tensor[{}]", commas(shape, ",")),
            },
            Type::Sequence(element, length) => format!("{element}[{}]", commas(length, "")),
            Type::Image(dimension, shape) => format!("image({dimension})[{}]", commas(shape, ",")),
            Type::Kernel(continuity) => format!("kernel#{continuity}"),
            Type::Field(SMOOTH, dimension, shape) => {
                format!("field({dimension})[{}]", commas(shape, ","))
            }
            Type::Field(continuity, dimension, shape) => {
                format!("field#{continuity}({dimension})[{}]", commas(shape, ","))
            }
        })
    }
}
