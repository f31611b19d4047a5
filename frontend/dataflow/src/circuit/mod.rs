//! A node as a circuit: gates on scalars and on blocks of memory, with delays between instants.
//!
//! Clocks and resets are wires like any other, and every gate gives a value at every instant, so
//! two wires are equivalent whenever their gates and operands are. What can be observed, or can
//! fail, is a *sink*. Scheduling later recovers the branches that skip unneeded gates.

mod accuracy;
mod branches;
mod dump;
mod elaborate;
mod elementwise;
mod fold;
mod layout;
mod minimize;
pub mod order;
mod rebuild;
mod registers;
mod summary;
mod vectors;

use std::ops::Index;

pub use accuracy::{Meanings, improve_accuracy};
pub use branches::add_branches;
use davit_frontend::Span;
pub use davit_frontend::interface::Fault;
use davit_midend::ir::{self, BinaryOp, IntCondition, Position};
pub use elaborate::{Elaborator, Settings};
pub use elementwise::expand_elementwise;
use index_vec::{IndexVec, define_index_type};
use indexmap::IndexSet;
pub use layout::{Layout, part_name};
pub use minimize::minimize;
pub use registers::form_registers;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
pub use summary::{Summary, summarise};
pub use vectors::vectorize;

use crate::clocked::{Iteration, Math, NodeId};

define_index_type! { pub struct Wire = u32; }

pub type Wires = SmallVec<[Wire; 4]>;

/// The bytes of constant blocks and strings, which circuits refer to by number.
pub type Pool = IndexSet<Vec<u8>, FxBuildHasher>;

/// Except during elaboration, a gate comes after all its operands but the delayed ones.
#[derive(Debug)]
pub struct Circuit {
    pub gates: IndexVec<Wire, Gate>,
    /// In the order of their effects.
    pub sinks: Vec<Wire>,
    /// Kept only for remarks.
    pub labels: Vec<Label>,
}

#[derive(Clone, Debug)]
pub struct Gate {
    pub op: Op,
    pub kind: Kind,
    pub operands: Wires,
    pub position: Position,
}

/// A source variable, and the wires that carry it.
#[derive(Debug)]
pub struct Label {
    pub name: String,
    pub span: Span,
    pub wires: Wires,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Scalar(ir::Type),
    /// This many bytes, laid out as C would. Blocks are values: no gate changes its operand.
    Block(u32),
    Event,
}

impl Kind {
    pub const BOOL: Kind = Kind::Scalar(ir::Type::I8);
    pub const INT: Kind = Kind::Scalar(ir::Type::I32);

    pub fn scalar(self) -> Option<ir::Type> {
        if let Kind::Scalar(ty) = self { Some(ty) } else { None }
    }
}

/// Each comment starts with the operands. A clock is a boolean, and an offset counts bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// A constant, or arithmetic. Division by zero gives zero, and by -1 it wraps.
    Scalar(ir::Op),
    Math(Math),
    /// The pool's entry with this number: a block, or the address of a string.
    Pooled(u32),
    Input {
        port: u32,
        offset: u32,
    },
    /// `x`
    Copy,
    /// `selector, arms...`, with false before true.
    Merge,
    /// `clock, selector`: the clock holds, and the selector has this one of its `cases` values.
    On {
        case: u32,
        cases: u32,
    },

    /// `reset, initial, clock, next`, of which the last two are delayed.
    Delay,
    /// The reset that never comes.
    Never,
    /// The reset that the node's caller asks for.
    CallerReset,
    /// `clock`: a reset at each of its instants.
    Reset,
    /// `reset, reset`
    Either,

    /// A block that has yet to be written.
    Undefined,
    /// `element`, repeated.
    Fill,
    /// `block, offset`
    Read,
    /// `block, offset, value, condition`: a copy, which holds the value if the condition is true.
    Write,

    /// `clock, reset, arguments...`: a block that holds the outputs as a C struct would.
    Call {
        callee: NodeId,
        iteration: Option<Iteration>,
        is_unsafe: bool,
    },
    /// `clock, condition`
    Check(Fault),
    /// `clock, [file], format, values...`
    Print {
        to_file: bool,
    },
    /// `clock, value`
    Output {
        port: u32,
        offset: u32,
    },
}

impl Op {
    pub const fn int(value: i64) -> Op {
        Op::Scalar(ir::Op::Int(value))
    }

    pub const fn binary(op: BinaryOp) -> Op {
        Op::Scalar(ir::Op::Binary(op))
    }

    pub const fn compare(condition: IntCondition) -> Op {
        Op::Scalar(ir::Op::IntCompare(condition))
    }

    /// For floats this ignores which NaN comes out.
    pub fn commutes(self) -> bool {
        use ir::FloatCondition::{Equal, NotEqual};
        match self {
            Op::Scalar(ir::Op::Binary(BinaryOp::FloatAdd | BinaryOp::FloatMul))
            | Op::Scalar(ir::Op::FloatCompare(Equal | NotEqual))
            | Op::Either => true,
            Op::Scalar(op) => op.swapped() == Some(op),
            _ => false,
        }
    }

    /// Whether two such gates stay apart even with the same operands.
    pub fn is_unique(self) -> bool {
        matches!(self, Op::Print { .. } | Op::Call { is_unsafe: true, .. })
    }
}

impl Gate {
    pub fn new(op: Op, kind: Kind, operands: &[Wire], position: Position) -> Self {
        Gate { op, kind, operands: Wires::from_slice(operands), position }
    }

    /// The operands that must be computed first.
    pub fn instant_operands(&self) -> &[Wire] {
        if self.op == Op::Delay { &self.operands[..2] } else { &self.operands }
    }

    pub fn constant(&self) -> Option<ir::Op> {
        if let Op::Scalar(op) = self.op { op.is_constant().then_some(op) } else { None }
    }

    /// How a number or a block from the pool lies in a block.
    pub fn constant_bytes(&self, layout: &Layout, pool: &Pool) -> Option<Vec<u8>> {
        if let (Op::Pooled(entry), Kind::Block(_)) = (self.op, self.kind) {
            return Some(pool[entry as usize].clone());
        }
        let bits = self.constant()?.constant_bits(self.kind.scalar()?)?;
        Some(bits.to_le_bytes()[..layout.size(self.kind) as usize].to_vec())
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Op::Scalar(ir::Op::Int(value)) = self.op { Some(value) } else { None }
    }

    pub fn as_delay(&self) -> Option<Delay> {
        let (Op::Delay, &[reset, initial, clock, next]) = (self.op, &self.operands[..]) else {
            return None;
        };
        Some(Delay { reset, initial, clock, next })
    }

    /// Whether it is the flag of an arrow, which holds only at the first instant.
    pub fn is_start(&self) -> bool {
        self.as_delay().is_some_and(|it| (it.initial, it.next) == (Circuit::TRUE, Circuit::FALSE))
    }

    /// The reset of a gate that has state.
    pub fn reset(&self) -> Option<Wire> {
        match self.op {
            Op::Delay => Some(self.operands[0]),
            Op::Call { .. } => Some(self.operands[1]),
            _ => None,
        }
    }

    pub fn become_copy_of(&mut self, original: Wire) {
        *self = Gate::new(Op::Copy, self.kind, &[original], self.position);
    }
}

/// Gives `initial`, a constant, at first and after a reset; else `next` as of the clock's last tick.
#[derive(Clone, Copy, Debug)]
pub struct Delay {
    pub reset: Wire,
    pub initial: Wire,
    pub clock: Wire,
    pub next: Wire,
}

impl Circuit {
    pub const FALSE: Wire = Wire::from_raw_unchecked(0);
    pub const TRUE: Wire = Wire::from_raw_unchecked(1);
    pub const NEVER: Wire = Wire::from_raw_unchecked(2);
    pub const CALLER_RESET: Wire = Wire::from_raw_unchecked(3);

    /// A circuit with only the wires that all have.
    fn new() -> Self {
        let fixed = [
            (Op::int(0), Kind::BOOL),
            (Op::int(1), Kind::BOOL),
            (Op::Never, Kind::Event),
            (Op::CallerReset, Kind::Event),
        ];
        let gates = fixed.iter().map(|&(op, kind)| Gate::new(op, kind, &[], Position::NONE));
        Circuit { gates: gates.collect(), sinks: Vec::new(), labels: Vec::new() }
    }

    pub fn delay_count(&self) -> usize {
        self.gates.iter().filter(|gate| gate.op == Op::Delay).count()
    }

    /// Recognises `first -> pre x`, which is the form that `fby` takes too. Gives the wire of
    /// `pre x`, and the one delay that would do the same if `first` were constant.
    fn as_followed_by(&self, wire: Wire) -> Option<(Wire, Delay)> {
        let (Op::Merge, &[selector, pre, initial]) = (self[wire].op, &self[wire].operands[..])
        else {
            return None;
        };
        let (start, later) = (self[selector].as_delay()?, self[pre].as_delay()?);
        (self[selector].is_start() && start.clock == later.clock && later.reset == Circuit::NEVER)
            .then_some((pre, Delay { reset: start.reset, initial, ..later }))
    }

    /// For each wire, the gates that use it and the place at which they do.
    pub fn users(&self) -> order::Lists<Wire, (Wire, u32)> {
        order::Lists::new(self.gates.len(), || {
            self.gates.iter_enumerated().flat_map(|(user, gate)| {
                gate.operands.iter().zip(0..).map(move |(&operand, place)| (operand, (user, place)))
            })
        })
    }
}

impl Index<Wire> for Circuit {
    type Output = Gate;

    fn index(&self, wire: Wire) -> &Gate {
        &self.gates[wire]
    }
}
