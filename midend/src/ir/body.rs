//! The flow graph of one function.

use index_vec::IndexVec;
use smallvec::SmallVec;

use super::{BlockId, Op, Position, SlotId, Type, Value};

pub type Values = SmallVec<[Value; 4]>;

/// The graph may be irreducible, and may hold unreachable blocks.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub blocks: IndexVec<BlockId, Block>,
    pub values: IndexVec<Value, ValueInfo>,
    pub slots: IndexVec<SlotId, Slot>,
}

impl Body {
    /// Its parameters are the function's, and no edge leads to it.
    pub const ENTRY: BlockId = BlockId::from_raw_unchecked(0);
}

#[derive(Clone, Debug)]
pub struct ValueInfo {
    pub ty: Type,
    /// The source variable that the value stands for.
    pub name: Option<Box<str>>,
}

/// Memory in the function's frame, with undefined contents on entry.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub size: u32,
    pub align: u32,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub params: Vec<Value>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
    /// The terminator's position.
    pub position: Position,
    /// Rarely run: placed out of line, not inlined into, and kept from costing hot code registers.
    pub cold: bool,
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub op: Op,
    pub args: Values,
    pub results: Values,
    pub position: Position,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub target: BlockId,
    pub args: Values,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Terminator {
    Jump(Edge),
    Branch {
        condition: Value,
        then: Edge,
        otherwise: Edge,
    },
    /// Case values are distinct, and sign-extended from the type of `value`.
    Switch {
        value: Value,
        cases: Vec<(i64, Edge)>,
        default: Edge,
    },
    Return(Values),
    Unreachable,
}
