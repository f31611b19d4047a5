//! What a file offers to a program in another language that imports it.

use davit_midend::ir::{FuncId, Type};

use crate::{FileId, Span};

/// The alias class of a node's memory.
pub const NODE_MEMORY: &str = "memory";

/// Its functions are in the importer's module.
#[derive(Debug)]
pub struct Interface {
    pub file: FileId,
    /// A type comes after those that it mentions.
    pub types: Vec<NamedType>,
    pub constants: Vec<(String, Literal)>,
    pub nodes: Vec<Node>,
    /// The nodes that cannot be imported, each with the reason.
    pub refused: Vec<(String, String)>,
    /// The ways in which a step can fail, numbered from 1, each with a message that says where.
    pub faults: Vec<(Fault, String)>,
    /// Whether a step may print, or call C that could.
    pub may_print: bool,
}

#[derive(Debug)]
pub struct NamedType {
    pub name: String,
    /// Whether the file declares it, and not one that the file uses.
    pub is_own: bool,
    pub definition: Definition,
}

#[derive(Debug)]
pub enum Definition {
    /// A value is the 32-bit number of its constructor.
    Enumeration(Vec<String>),
    Record(Vec<Field>),
}

#[derive(Clone, Debug)]
pub enum ValueType {
    /// 0 or 1, in an integer of this type.
    Bool(Type),
    Int32,
    Float32,
    Float64,
    /// One of the interface's types.
    Named(usize),
    Array {
        element: Box<ValueType>,
        length: u32,
        stride: u32,
    },
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub ty: ValueType,
    pub offset: u32,
}

#[derive(Clone, Debug)]
pub enum Literal {
    Bool(bool),
    Int(i32),
    Float(f64),
    Constructor(String),
    /// The number of its type, and its fields.
    Record(usize, Vec<Literal>),
    Array(Vec<Literal>),
    Repeat(Box<Literal>, u32),
}

/// A machine that reads its inputs and writes its outputs at each step. An instance is a block of
/// memory that starts as zeros, and holds the ports and the state but no address.
#[derive(Debug)]
pub struct Node {
    pub name: String,
    pub span: Span,
    pub bytes: u32,
    /// Takes the memory.
    pub reset: FuncId,
    /// Takes the memory. If the interface has faults, gives 0 or the `I32` number of one.
    pub step: FuncId,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

#[derive(Debug)]
pub struct Port {
    pub field: Field,
    /// For a port that some steps leave out, the boolean in which a step says that it used it.
    pub presence: Option<Field>,
    /// The least and the greatest number that it may hold.
    pub range: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Division,
    Index,
    Assertion,
}
