//! The calls that cross between Python and other languages.

use davit_frontend::{Span, c_names};
use davit_midend::ir::{FuncId, Type};
pub use davit_python_abi::foreign::CType;
use index_vec::define_index_type;

define_index_type! { pub struct ForeignId = u32; }
define_index_type! { pub struct ExportId = u32; }

/// A function that Python calls.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Foreign {
    pub callee: Callee,
    /// If there is one, the first operand is a `bytearray` of this size, passed as its address.
    pub memory: Option<u32>,
    /// The type of each other operand, and what an error calls it.
    pub parameters: Vec<(CType, String)>,
    pub result: CType,
    /// If so, pending writes go out first.
    pub may_print: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Callee {
    /// The linker finds it.
    Symbol(String),
    /// It is in the program's [linked](super::Program::linked) module.
    Linked(FuncId),
    /// Reads this type from the memory, at the offset that follows that.
    Load(Type),
    /// Writes the last operand there.
    Store(Type),
}

/// The types that a `def` is annotated with.
#[derive(Clone)]
pub struct Prototype {
    pub name: String,
    pub span: Span,
    pub parameters: Vec<(String, CType)>,
    pub result: CType,
    pub doc: Option<String>,
}

impl Prototype {
    /// A keyword of C gains `_`.
    pub fn symbol(&self) -> String {
        self.name.clone() + if c_names::is_reserved(&self.name) { "_" } else { "" }
    }
}
