//! The clocked core, which both languages reduce to: nodes that are graphs of typed, clocked
//! streams. It has no tuples, control blocks, automata, `last` or static parameters, and it has
//! passed every check.

mod operation;
mod types;

use davit_accuracy::Exact;
use davit_frontend::Span;
use index_vec::{IndexVec, define_index_type, index_vec};
pub use operation::{Binary, Call, Iteration, Math, Operation, Unary};
use smallvec::SmallVec;
pub use types::{Constant, Definition, Type, TypeDeclaration};

define_index_type! { pub struct NodeId = u32; }
define_index_type! { pub struct StreamId = u32; }
define_index_type! { pub struct ClockId = u32; }
define_index_type! { pub struct TypeId = u32; }

/// Decides the C interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Heptagon,
    Lustre,
}

/// One source file, with what it uses of other modules.
#[derive(Debug)]
pub struct Program {
    pub dialect: Dialect,
    /// The file's own module: `Abc` for `abc.ept`, and `abc` for `abc.lus`.
    pub module: String,
    /// The other modules that it names, without those of the standard library.
    pub imports: Vec<String>,
    /// A type comes after those that it mentions.
    pub types: IndexVec<TypeId, TypeDeclaration>,
    /// The file's own constants, for C callers.
    pub constants: Vec<NamedConstant>,
    /// In any order. No node calls itself, even through others.
    pub nodes: IndexVec<NodeId, Node>,
}

#[derive(Debug)]
pub struct NamedConstant {
    pub name: String,
    pub ty: Type,
    pub value: Constant,
}

/// A node or function, or one instance of a node with static parameters.
#[derive(Debug)]
pub struct Node {
    /// An exported node belongs to the program's own module.
    pub module: String,
    /// As written, and for an instance as heptc names it: `f_params_2_`.
    pub name: String,
    pub span: Span,
    /// Whether C can call it. Other nodes are compiled only into their callers.
    pub exported: bool,
    /// Whether it has a reset function and a state argument. It must if it holds a delay, an
    /// arrow or a call of a stateful node.
    pub stateful: bool,
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    pub implementation: Implementation,
    pub sizes: Option<Sizes>,
}

/// What makes a node one instance of a Lustre node whose `const` inputs are sizes.
#[derive(Debug)]
pub struct Sizes {
    /// The name of the node as written.
    pub family: String,
    /// The number of each such input, and its value.
    pub inputs: Vec<(usize, i32)>,
}

impl Node {
    /// Whether the file defines it for others to run.
    pub fn is_offered(&self) -> bool {
        self.exported && matches!(self.implementation, Implementation::Equations(_))
    }

    pub fn bounds(&self) -> &[Bounds] {
        if let Implementation::Equations(equations) = &self.implementation {
            &equations.bounds
        } else {
            &[]
        }
    }

    /// The range that is promised of an input.
    pub fn input_bounds(&self, port: usize) -> Option<&Bounds> {
        let Implementation::Equations(equations) = &self.implementation else { return None };
        let input = Operation::Input(port as u32);
        equations.bounds.iter().find(|it| equations.streams[it.stream].operation == input)
    }

    /// The ports that are not on the base clock, numbered with the inputs before the outputs.
    pub fn slow_ports(&self) -> Vec<(usize, ClockId)> {
        let Implementation::Equations(equations) = &self.implementation else { return Vec::new() };
        let inputs = equations.streams.iter().filter_map(|stream| match stream.operation {
            Operation::Input(port) => Some((port as usize, stream.clock)),
            _ => None,
        });
        let outputs = equations.outputs.iter().map(|&output| equations.streams[output].clock);
        let ports = inputs.chain((self.inputs.len()..).zip(outputs));
        ports.filter(|&(_, clock)| equations.clocks[clock] != Clock::Base).collect()
    }
}

#[derive(Clone, Debug)]
pub struct Port {
    pub name: String,
    pub ty: Type,
}

#[derive(Debug)]
pub enum Implementation {
    Equations(Equations),
    /// Written in C, with the dialect's interface. Calls of an `unsafe` one are never merged or
    /// dropped.
    External {
        is_unsafe: bool,
    },
    /// A C function of this name that returns its one output: Lustre's `prototype C`. One
    /// without an output is called for its effect.
    Prototype,
}

#[derive(Debug)]
pub struct Equations {
    /// In any order. Each cycle passes through a delayed operand or an inlined call.
    pub streams: IndexVec<StreamId, Stream>,
    pub clocks: IndexVec<ClockId, Clock>,
    /// One for each output port, which is written at the instants of the stream's clock.
    pub outputs: Vec<StreamId>,
    pub bounds: Vec<Bounds>,
}

/// What an annotation promises of a variable's values.
#[derive(Clone, Debug)]
pub struct Bounds {
    pub stream: StreamId,
    pub ends: [Exact; 2],
}

impl Default for Equations {
    fn default() -> Self {
        Equations {
            streams: IndexVec::new(),
            clocks: index_vec![Clock::Base],
            outputs: Vec::new(),
            bounds: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Clock {
    Base,
    /// The instants of `parent` at which `selector` is the constructor numbered `case`. False is
    /// 0 and true is 1.
    On {
        parent: ClockId,
        selector: StreamId,
        case: u32,
    },
}

impl Clock {
    pub const BASE: ClockId = ClockId::from_raw_unchecked(0);
}

/// An operand may be on a faster clock than its user, which samples it.
#[derive(Clone, Debug)]
pub struct Stream {
    pub operation: Operation,
    pub operands: SmallVec<[StreamId; 3]>,
    pub ty: Type,
    pub clock: ClockId,
    pub span: Span,
    /// The source variable. A stream that has one is computed, and so can trap, at each instant
    /// of its clock. One that has none is computed only where its users need it: not in the other
    /// arm of an `if` or an arrow, nor after a left operand that decides `and`, `or` or `=>`.
    pub name: Option<Box<str>>,
}
