//! The flow graph of one function.

use index_vec::IndexVec;
use smallvec::SmallVec;

use super::{BlockId, InlinedCalls, Op, Position, SlotId, Type, Value};

pub type Values = SmallVec<[Value; 4]>;

/// The graph may be irreducible, and may hold unreachable blocks.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub blocks: IndexVec<BlockId, Block>,
    pub values: IndexVec<Value, ValueInfo>,
    pub slots: IndexVec<SlotId, Slot>,
    pub inlined: InlinedCalls,
}

impl Body {
    /// Its parameters are the function's, and no edge leads to it.
    pub const ENTRY: BlockId = BlockId::from_raw_unchecked(0);

    pub fn new_value(&mut self, ty: Type) -> Value {
        self.values.push(ValueInfo { ty, name: None })
    }

    /// An empty block that ends in `Unreachable`.
    pub fn new_block(&mut self, cold: bool) -> BlockId {
        self.blocks.push(Block::new(cold))
    }

    pub fn new_param(&mut self, block: BlockId, ty: Type) -> Value {
        let param = self.new_value(ty);
        self.blocks[block].params.push(param);
        param
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The number of instructions, counting terminators.
    pub fn size(&self) -> usize {
        self.blocks.iter().map(Block::size).sum()
    }

    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.insts)
    }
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

impl Block {
    pub fn new(cold: bool) -> Self {
        let terminator = Terminator::Unreachable;
        Block { params: Vec::new(), insts: Vec::new(), terminator, position: Position::NONE, cold }
    }

    /// The number of instructions, counting the terminator.
    pub fn size(&self) -> usize {
        self.insts.len() + 1
    }

    /// Like `size`, but constants and jumps, which rarely leave code of their own, are free.
    pub fn cost(&self) -> usize {
        let insts = self.insts.iter().filter(|inst| !inst.op.is_constant()).count();
        insts + self.terminator.edge_count().saturating_sub(1)
    }

    /// The parameters, then the results of the instructions.
    pub fn definitions(&self) -> impl Iterator<Item = Value> {
        self.params.iter().chain(self.insts.iter().flat_map(|inst| &inst.results)).copied()
    }

    pub fn for_each_definition_mut(&mut self, visit: impl FnMut(&mut Value)) {
        let results = self.insts.iter_mut().flat_map(|inst| &mut inst.results);
        self.params.iter_mut().chain(results).for_each(visit);
    }

    pub fn positions_mut(&mut self) -> impl Iterator<Item = &mut Position> {
        self.insts.iter_mut().map(|inst| &mut inst.position).chain([&mut self.position])
    }

    /// The operands of the instructions, then those of the terminator.
    pub fn for_each_operand(&self, mut visit: impl FnMut(Value)) {
        self.insts.iter().flat_map(|inst| &inst.args).copied().for_each(&mut visit);
        self.terminator.for_each_operand(visit);
    }

    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        self.insts.iter_mut().flat_map(|inst| &mut inst.args).for_each(&mut visit);
        self.terminator.for_each_operand_mut(visit);
    }
}

impl Inst {
    pub fn new(op: Op, args: &[Value], results: &[Value], position: Position) -> Self {
        Inst { op, args: Values::from_slice(args), results: Values::from_slice(results), position }
    }
}

impl Edge {
    pub fn new(target: BlockId, args: &[Value]) -> Self {
        Edge { target, args: Values::from_slice(args) }
    }
}

impl From<BlockId> for Edge {
    fn from(target: BlockId) -> Self {
        Edge::new(target, &[])
    }
}

impl Terminator {
    pub fn edge_count(&self) -> usize {
        match self {
            Terminator::Jump(_) => 1,
            Terminator::Branch { .. } => 2,
            Terminator::Switch { cases, .. } => cases.len() + 1,
            Terminator::Return(_) | Terminator::Unreachable => 0,
        }
    }

    /// Edges are numbered as they are written: `then` before `otherwise`, cases before `default`.
    pub fn edge(&self, index: usize) -> &Edge {
        match self {
            Terminator::Jump(edge) => edge,
            Terminator::Branch { then, otherwise, .. } => [then, otherwise][index],
            Terminator::Switch { cases, default, .. } => {
                cases.get(index).map_or(default, |(_, edge)| edge)
            }
            Terminator::Return(_) | Terminator::Unreachable => panic!("no edge leaves the block"),
        }
    }

    pub fn edge_mut(&mut self, index: usize) -> &mut Edge {
        match self {
            Terminator::Switch { cases, default, .. } => {
                cases.get_mut(index).map_or(default, |(_, edge)| edge)
            }
            _ => self.edges_mut().nth(index).expect("the edge exists"),
        }
    }

    pub fn edges(&self) -> impl DoubleEndedIterator<Item = &Edge> + ExactSizeIterator {
        (0..self.edge_count()).map(|index| self.edge(index))
    }

    pub fn edges_mut(&mut self) -> impl Iterator<Item = &mut Edge> {
        let (cases, first, second): (&mut [_], _, _) = match self {
            Terminator::Jump(edge) => (&mut [], Some(edge), None),
            Terminator::Branch { then, otherwise, .. } => (&mut [], Some(then), Some(otherwise)),
            Terminator::Switch { cases, default, .. } => (cases, Some(default), None),
            Terminator::Return(_) | Terminator::Unreachable => (&mut [], None, None),
        };
        cases.iter_mut().map(|(_, edge)| edge).chain(first).chain(second)
    }

    /// The number of the edge that a branch or a switch takes when it tests `tested`.
    pub fn edge_for(&self, tested: i64) -> usize {
        match self {
            Terminator::Switch { cases, .. } => {
                cases.iter().position(|&(case, _)| case == tested).unwrap_or(cases.len())
            }
            _ => usize::from(tested == 0),
        }
    }

    /// What a branch or a switch tests.
    pub fn tested(&self) -> Option<Value> {
        match *self {
            Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } => {
                Some(value)
            }
            _ => None,
        }
    }

    /// The value tested and what it must be, when the edge with this number is taken.
    pub fn implied_by(&self, index: usize) -> Option<(Value, i64)> {
        match self {
            Terminator::Branch { condition, .. } => Some((*condition, i64::from(index == 0))),
            Terminator::Switch { value, cases, .. } => Some((*value, cases.get(index)?.0)),
            _ => None,
        }
    }

    pub fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> {
        self.edges().map(|edge| edge.target)
    }

    /// What is tested or returned: the operands other than the arguments of edges.
    pub fn own_operands(&self) -> &[Value] {
        match self {
            Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } => {
                std::slice::from_ref(value)
            }
            Terminator::Return(values) => values,
            Terminator::Jump(_) | Terminator::Unreachable => &[],
        }
    }

    pub fn for_each_operand(&self, visit: impl FnMut(Value)) {
        let passed = self.edges().flat_map(|edge| &edge.args);
        self.own_operands().iter().chain(passed).copied().for_each(visit);
    }

    pub fn for_each_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        match self {
            Terminator::Branch { condition: value, .. } | Terminator::Switch { value, .. } => {
                visit(value);
            }
            Terminator::Return(values) => values.iter_mut().for_each(&mut visit),
            Terminator::Jump(_) | Terminator::Unreachable => {}
        }
        self.edges_mut().flat_map(|edge| &mut edge.args).for_each(visit);
    }
}
