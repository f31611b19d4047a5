//! Where code came from: its place in the source, and the inlined calls that brought it here.

use std::num::NonZeroU32;
use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Body, FileId, Module};

/// Deeper calls count as part of their caller, which keeps long chains from costing their square.
const MAX_INLINED_DEPTH: u32 = 100;

/// A place in a source file. Lines and columns count from 1; line 0 means no place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub file: FileId,
    pub line: u32,
    pub column: u32,
    /// The innermost of the body's inlined calls that the code belongs to.
    pub inlined: Option<InlinedId>,
}

impl Position {
    pub const NONE: Position = Position::new(FileId::from_raw_unchecked(0), 0, 0);

    pub const fn new(file: FileId, line: u32, column: u32) -> Self {
        Position { file, line, column, inlined: None }
    }

    pub fn inside(self, inlined: Option<InlinedId>) -> Self {
        Position { inlined, ..self }
    }
}

/// A function as the source has it, and as a debugger shows it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub name: Arc<str>,
    pub declared: Position,
}

impl Origin {
    pub fn new(name: &str, declared: Position) -> Self {
        Origin { name: name.into(), declared }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InlinedId(NonZeroU32);

impl InlinedId {
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Debug)]
pub struct InlinedCall {
    pub callee: Origin,
    /// Where the call was, which may be inside an earlier one.
    pub at: Position,
    depth: u32,
}

/// The calls that have been replaced by copies of their callees.
#[derive(Clone, Debug, Default)]
pub struct InlinedCalls(Vec<InlinedCall>);

impl InlinedCalls {
    /// Records a call, and gives what the positions of the callee's code are to be inside.
    pub fn enter(&mut self, callee: Origin, at: Position) -> Option<InlinedId> {
        let depth = at.inlined.map_or(1, |outer| self[outer].depth + 1);
        if depth > MAX_INLINED_DEPTH {
            return at.inlined;
        }
        self.0.push(InlinedCall { callee, at, depth });
        NonZeroU32::new(self.0.len() as u32).map(InlinedId)
    }

    pub fn iter(&self) -> impl Iterator<Item = &InlinedCall> {
        self.0.iter()
    }

    /// The calls that `position` is inside, from the innermost.
    pub fn around(&self, position: Position) -> impl Iterator<Item = InlinedId> {
        std::iter::successors(position.inlined, |&call| self[call].at.inlined)
    }
}

impl Index<InlinedId> for InlinedCalls {
    type Output = InlinedCall;

    fn index(&self, call: InlinedId) -> &InlinedCall {
        &self.0[call.index()]
    }
}

/// Moves positions from one table of calls to another. Only the calls that they use are copied.
pub(crate) struct Transplant<'a> {
    from: &'a InlinedCalls,
    /// What stands, in the new table, for being inside no call and for each call that was copied.
    copies: FxHashMap<Option<InlinedId>, Option<InlinedId>>,
}

impl<'a> Transplant<'a> {
    pub fn new(from: &'a InlinedCalls, inside: Option<InlinedId>) -> Self {
        Transplant { from, copies: FxHashMap::from_iter([(None, inside)]) }
    }

    pub fn moved(&mut self, position: Position, to: &mut InlinedCalls) -> Position {
        if let Some(call) = position.inlined.filter(|&it| !self.copies.contains_key(&Some(it))) {
            let InlinedCall { callee, at, .. } = &self.from[call];
            let at = self.moved(*at, to);
            self.copies.insert(Some(call), to.enter(callee.clone(), at));
        }
        position.inside(self.copies[&position.inlined])
    }
}

impl Body {
    /// For a front end that does its own inlining: the body's positions refer to `calls`.
    pub fn adopt_inlined(&mut self, calls: &InlinedCalls) {
        let mut transplant = Transplant::new(calls, None);
        let positions = self.blocks.iter_mut().flat_map(|block| block.positions_mut());
        for position in positions.filter(|position| position.inlined.is_some()) {
            *position = transplant.moved(*position, &mut self.inlined);
        }
    }
}

impl Module {
    /// A function that has positions but no origin goes by its symbol, from its first position.
    pub(crate) fn complete_origins(&mut self) {
        for function in self.functions.iter_mut().filter(|function| function.origin.is_none()) {
            let Some(body) = &mut function.body else { continue };
            let mut positions = body.blocks.iter_mut().flat_map(|block| block.positions_mut());
            let Some(&mut first) = positions.find(|position| position.line > 0) else { continue };
            let outermost = body.inlined.around(first).last();
            let declared = outermost.map_or(first, |call| body.inlined[call].at);
            function.origin = Some(Origin::new(&function.name, declared));
        }
    }

    /// With no origins, the inliner records no calls.
    pub(crate) fn forget_origins(&mut self) {
        for function in &mut self.functions {
            function.origin = None;
            if let Some(body) = function.body.as_mut().filter(|body| !body.inlined.0.is_empty()) {
                body.inlined = InlinedCalls::default();
                let positions = body.blocks.iter_mut().flat_map(|block| block.positions_mut());
                positions.for_each(|position| position.inlined = None);
            }
        }
    }
}
