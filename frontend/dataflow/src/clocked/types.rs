//! The types of streams, and constants.

use std::sync::Arc;

use davit_accuracy::Exact;

use super::TypeId;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type of a call or an assertion, which has no value of its own.
    Unit,
    Bool,
    /// 32 bits, wrapping.
    Int,
    /// Heptagon's `float`.
    Float32,
    /// Lustre's `real`.
    Float64,
    String,
    /// An enumeration, a record or an abstract type, but never an alias.
    Named(TypeId),
    Array(Arc<Type>, u32),
}

impl Type {
    pub fn array(element: Type, length: u32) -> Type {
        Type::Array(Arc::new(element), length)
    }

    /// What an array of any depth is made of. Any other type gives itself.
    pub fn element(&self) -> &Type {
        if let Type::Array(element, _) = self { element.element() } else { self }
    }
}

#[derive(Debug)]
pub struct TypeDeclaration {
    pub module: String,
    pub name: String,
    pub definition: Definition,
}

#[derive(Debug)]
pub enum Definition {
    Enumeration(Vec<String>),
    Record(Vec<(String, Type)>),
    /// Another name, which only the C header uses.
    Alias(Type),
    /// Defined in C.
    Abstract,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Bool(bool),
    /// Also the number of a constructor.
    Int(i32),
    /// Rounded to the stream's type when it is used. The second part is what the source means.
    Float(f64, Arc<Exact>),
    String(Arc<str>),
    /// The fields of a record in their declared order, or the elements of an array.
    Parts(Arc<[Constant]>),
    /// An array of equal elements.
    Repeat(Arc<Constant>),
}

impl Constant {
    /// A field or an element of an aggregate.
    pub fn part(&self, index: u32) -> &Constant {
        match self {
            Constant::Parts(parts) => &parts[index as usize],
            Constant::Repeat(element) => element,
            _ => unreachable!("a scalar has no parts"),
        }
    }
}
