//! The state of one node's elaboration: its streams, the names in scope, and the control block
//! and resets that apply.

use davit_frontend::{Diagnostic, Span};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::Globals;
use super::names::{ItemId, declared_twice};
use crate::clocked::{Constant, Dialect, NodeId, Operation, Stream, StreamId, Type};
use crate::draft::{Clocking, Draft, Term};
use crate::fault::Result;
use crate::tree::Name;

pub struct Builder<'g, 't> {
    pub(super) globals: &'g mut Globals<'t>,
    /// The item that the source being read belongs to.
    pub(super) item: ItemId,
    /// The node whose body is being read.
    pub(super) instance: Option<NodeId>,
    pub(super) draft: Draft<'t>,
    pub(super) region: Region,
    pub(super) resets: Vec<Reset>,
    pub(super) mode: Mode,
    /// For each variable declared `last`, the stream of its previous value.
    pub(super) lasts: FxHashMap<StreamId, StreamId>,
    /// The variable of unknown type that was last asked for.
    pub(super) awaited: Option<StreamId>,
    /// Indices into `declarations`.
    scope: FxHashMap<&'t str, usize>,
    declarations: Vec<Declaration<'t>>,
    ticks: u32,
}

/// A stream, and the source that stands for it here.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub stream: StreamId,
    pub span: Span,
}

/// What an expression gives. Tuples are flat.
pub type Values = SmallVec<[Value; 1]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Streams,
    /// Only the type is wanted, and the streams will be dropped.
    Trial,
    /// A constant is wanted.
    Static,
}

#[derive(Clone, Debug)]
pub enum Binding {
    Variable(StreamId),
    /// It has no value in a generic node.
    Constant(Type, Option<Constant>),
}

struct Declaration<'t> {
    name: &'t Name,
    binding: Binding,
    hides: Option<usize>,
}

/// The node's body, or one branch of a control block.
pub struct Region {
    pub clock: Term,
    /// For each outer stream that the branch reads or defines, the stream that stands for it. Which
    /// of the two it is, is settled when every branch has been read.
    pub versions: IndexMap<StreamId, StreamId, FxBuildHasher>,
}

impl Region {
    pub fn new(clock: Term) -> Region {
        Region { clock, versions: IndexMap::default() }
    }
}

#[derive(Clone, Copy)]
pub struct Reset {
    pub condition: StreamId,
    /// Whether state that is absent at the instant misses it.
    pub is_sampled: bool,
}

impl<'g, 't> Builder<'g, 't> {
    pub(super) fn new(globals: &'g mut Globals<'t>, item: ItemId) -> Self {
        Builder {
            globals,
            item,
            instance: None,
            draft: Draft::default(),
            region: Region::new(Term::Base),
            resets: Vec::new(),
            mode: Mode::Streams,
            lasts: Default::default(),
            awaited: None,
            scope: Default::default(),
            declarations: Vec::new(),
            ticks: 0,
        }
    }

    pub(super) fn dialect(&self) -> Dialect {
        self.globals.program.dialect
    }

    pub(super) fn stream(&self, id: StreamId) -> &Stream {
        &self.draft.equations.streams[id]
    }

    pub(super) fn stream_mut(&mut self, id: StreamId) -> &mut Stream {
        &mut self.draft.equations.streams[id]
    }

    pub(super) fn ty(&self, value: Value) -> &Type {
        &self.stream(value.stream).ty
    }

    pub(super) fn next_stream(&self) -> StreamId {
        self.draft.notes.next_idx()
    }

    pub(super) fn tick(&mut self) -> u32 {
        self.ticks += 1;
        self.ticks
    }

    /// A stream to be defined later.
    pub(super) fn reserve(&mut self, ty: Type, span: Span) -> Value {
        let order = self.tick();
        Value { stream: self.draft.add(ty, span, self.region.clock, order), span }
    }

    pub(super) fn emit(
        &mut self,
        operation: Operation,
        operands: &[Value],
        ty: Type,
        span: Span,
    ) -> Value {
        if let Some(constant) = self.fold(&operation, operands, &ty) {
            return self.constant(constant, ty, span);
        }
        let value = self.reserve(ty, span);
        self.set(value.stream, operation, operands);
        value
    }

    pub(super) fn set(&mut self, id: StreamId, operation: Operation, operands: &[Value]) {
        let stream = self.stream_mut(id);
        stream.operation = operation;
        stream.operands = operands.iter().map(|operand| operand.stream).collect();
    }

    /// An operation whose result has the type of its last operand.
    pub(super) fn emit_alike(&mut self, op: Operation, operands: &[Value], span: Span) -> Value {
        let ty = self.ty(operands[operands.len() - 1]).clone();
        self.emit(op, operands, ty, span)
    }

    pub(super) fn constant(&mut self, constant: Constant, ty: Type, span: Span) -> Value {
        self.emit(Operation::Constant(constant), &[], ty, span)
    }

    pub(super) fn copy(&mut self, value: Value, clocking: Clocking, span: Span) -> Value {
        let copy = self.emit_alike(Operation::Copy, &[value], span);
        self.draft.notes[copy.stream].clocking = clocking;
        copy
    }

    /// The resets of a delay or a call made here.
    pub(super) fn resets(&mut self) -> Vec<StreamId> {
        let count = self.resets.len();
        let one = |index: usize| {
            let Reset { condition, is_sampled } = self.resets[index];
            let value = Value { stream: condition, span: self.stream(condition).span };
            if is_sampled {
                self.copy(value, Clocking::Reset, value.span).stream
            } else {
                condition
            }
        };
        (0..count).map(one).collect()
    }

    pub(super) fn under_reset<T>(
        &mut self,
        reset: Option<Reset>,
        build: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.resets.len();
        self.resets.extend(reset);
        let result = build(self);
        self.resets.truncate(outer);
        result
    }

    /// Builds streams only to look at them.
    pub(super) fn scratch<T>(&mut self, mode: Mode, build: impl FnOnce(&mut Self) -> T) -> T {
        let (start, outer) = (self.next_stream(), std::mem::replace(&mut self.mode, mode));
        let result = build(self);
        self.draft.truncate(start);
        self.mode = outer;
        result
    }

    /// The stream that stands for `original` in the current region.
    pub(super) fn version(&mut self, original: StreamId, span: Span) -> Value {
        if self.mode != Mode::Streams || self.draft.notes[original].home == self.region.clock {
            return Value { stream: original, span };
        }
        if let Some(&stream) = self.region.versions.get(&original) {
            return Value { stream, span };
        }
        let version = self.reserve(self.stream(original).ty.clone(), span);
        self.draft.notes[version.stream].variable = self.draft.notes[original].variable;
        self.region.versions.insert(original, version.stream);
        version
    }

    /// What `declare` and `close_scope` know the innermost scope by.
    pub(super) fn open_scope(&self) -> usize {
        self.declarations.len()
    }

    pub(super) fn declare(&mut self, scope: usize, name: &'t Name, binding: Binding) -> Result<()> {
        let hides = self.scope.insert(&name.text, self.declarations.len());
        self.declarations.push(Declaration { name, binding, hides });
        match hides.filter(|&other| other >= scope) {
            Some(other) => Err(declared_twice(name, self.declarations[other].name).into()),
            None => Ok(()),
        }
    }

    pub(super) fn close_scope(&mut self, scope: usize) {
        for Declaration { name, hides, .. } in self.declarations.drain(scope..).rev() {
            match hides {
                Some(other) => self.scope.insert(&name.text, other),
                None => self.scope.remove(&*name.text),
            };
        }
    }

    pub(super) fn binding(&self, name: &Name) -> Option<&Binding> {
        self.scope.get(&*name.text).map(|&index| &self.declarations[index].binding)
    }

    pub(super) fn names_in_scope(&self) -> impl Iterator<Item = &'t str> {
        self.scope.keys().copied()
    }

    /// Reports a mistake and carries on. In an instance, it says which call made that.
    pub(super) fn report(&mut self, mut report: Diagnostic) {
        if let Some(origin) = self.instance.and_then(|id| self.globals.describe_instance(id)) {
            report = report.note(origin);
        }
        self.globals.reports.add(report);
    }
}
