//! A program whose types are known and whose control structures are gone, but which is yet to be
//! checked. Beside each stream of the core, a note holds what the checks need to know of it.

use std::ops::Range;

use davit_frontend::Span;
use index_vec::IndexVec;

use crate::clocked::{
    Call, Clock, Definition, Equations, NodeId, Operation, Program, Stream, StreamId, Type,
};

pub struct Drafts<'t> {
    /// Its nodes have no equations yet.
    pub program: Program,
    pub nodes: IndexVec<NodeId, Draft<'t>>,
}

#[derive(Default)]
pub struct Draft<'t> {
    /// The inputs come first. Every clock is still the base clock.
    pub equations: Equations,
    pub notes: IndexVec<StreamId, Note<'t>>,
    /// Streams that may hold no state, with the message for one that does.
    pub stateless: Vec<(Range<StreamId>, String)>,
    /// Some static parameter has no value, so the node is checked and then dropped.
    pub is_generic: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Note<'t> {
    /// The clock of the control block that the stream is in. It is the stream's own, unless
    /// something else decides that.
    pub home: Term,
    pub clocking: Clocking,
    pub start: Start,
    /// The variable that the stream is, or stands for in a control block.
    pub variable: Option<&'t str>,
    /// Where an equation defines it.
    pub definition: Option<Span>,
    /// When it was defined, so that errors can be found in the order of the source.
    pub order: u32,
}

/// A clock. That of the selector is the one which it samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Base,
    On { selector: StreamId, case: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clocking {
    /// As its operation has it: mostly, one clock for the stream and its operands.
    Plain,
    /// Its operand is on the selector's clock, and it is on this one.
    When { selector: StreamId, case: u32 },
    /// It and its operand are declared to be on this clock.
    Declared(Term),
    /// A reset, sampled down to the clock of what it resets.
    Reset,
    /// Holds its operand, whose clock is not yet known, on the next faster clock.
    Current,
}

/// Whether a stream has a value at its first instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// As its operation has it.
    Plain,
    Defined,
    /// If this other stream has.
    Like(StreamId),
    /// It is the `last` value of this variable.
    Last(StreamId),
    /// It is a condition that controls a block, so it must have.
    Condition,
}

impl Draft<'_> {
    /// A stream that is not yet defined copies nothing.
    pub fn add(&mut self, ty: Type, span: Span, home: Term, order: u32) -> StreamId {
        let (clocking, start) = (Clocking::Plain, Start::Plain);
        self.notes.push(Note { home, clocking, start, variable: None, definition: None, order });
        let (operation, operands) = (Operation::Copy, Default::default());
        let clock = Clock::BASE;
        self.equations.streams.push(Stream { operation, operands, ty, clock, span, name: None })
    }

    pub fn set(&mut self, id: StreamId, operation: Operation, operands: &[StreamId]) {
        let stream = &mut self.equations.streams[id];
        (stream.operation, stream.operands) = (operation, operands.into());
    }

    pub fn truncate(&mut self, end: StreamId) {
        self.notes.truncate(end.index());
        self.equations.streams.truncate(end.index());
    }

    pub fn call(&self, id: StreamId) -> Option<&Call> {
        match &self.equations.streams[id].operation {
            Operation::Call(call) => Some(call),
            _ => None,
        }
    }

    pub fn resets(&self, id: StreamId) -> &[StreamId] {
        match &self.equations.streams[id].operation {
            Operation::Arrow { resets } | Operation::Fby { resets } => resets,
            Operation::Call(call) => &call.resets,
            _ => &[],
        }
    }
}

/// The constructors of a type that a clock can have.
pub fn cases<'p>(program: &'p Program, ty: &Type) -> Option<&'p [String]> {
    static TRUTHS: std::sync::LazyLock<[String; 2]> =
        std::sync::LazyLock::new(|| ["false", "true"].map(String::from));
    match ty {
        Type::Bool => Some(&*TRUTHS),
        Type::Named(id) => match &program.types[*id].definition {
            Definition::Enumeration(constructors) => Some(constructors),
            _ => None,
        },
        _ => None,
    }
}
