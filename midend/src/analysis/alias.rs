//! Whether two accesses can touch the same bytes.

use super::Definitions;
use crate::ir::{AliasId, AliasKind, Body, Inst, Module, Op, Type, Value};

/// What a load or a store touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub class: AliasId,
    pub base: Value,
    pub offset: i32,
    pub ty: Type,
}

impl Location {
    pub fn of(body: &Body, inst: &Inst) -> Option<Location> {
        let (access, value) = match inst.op {
            Op::Load(access) => (access, inst.results[0]),
            Op::Store(access) => (access, inst.args[1]),
            _ => return None,
        };
        let (base, ty) = (inst.args[0], body.type_of(value));
        Some(Location { class: access.alias, base, offset: access.offset, ty })
    }

    /// The same bytes in the class that this one lies within.
    pub fn widened(self, module: &Module) -> Option<Location> {
        module.aliases[self.class].within.map(|class| Location { class, ..self })
    }

    pub fn end(self) -> i64 {
        i64::from(self.offset) + i64::from(self.ty.bytes())
    }

    pub fn covers(self, other: Location) -> bool {
        self.base == other.base && self.offset <= other.offset && other.end() <= self.end()
    }
}

#[derive(Clone, Copy)]
pub struct Aliasing<'a> {
    pub module: &'a Module,
    pub definitions: &'a Definitions,
}

impl Aliasing<'_> {
    /// No cycle may be closed between the two accesses that gives either base a new value.
    pub fn may_overlap(self, one: Location, other: Location) -> bool {
        if !self.module.classes_meet(one.class, other.class) {
            return false;
        }
        let offsets_meet =
            i64::from(one.offset) < other.end() && i64::from(other.offset) < one.end();
        if one.base == other.base {
            return offsets_meet;
        }
        match self.module.aliases[one.class].kind {
            AliasKind::Immutable => false,
            AliasKind::Record if !offsets_meet => false,
            _ => !self.are_distinct(one.base, other.base),
        }
    }

    fn are_distinct(self, one: Value, other: Value) -> bool {
        match (self.definitions.constant(one), self.definitions.constant(other)) {
            (Some(Op::Int(_)), _) | (_, Some(Op::Int(_))) => false,
            (Some(one), Some(other)) => one != other,
            _ => self.is_newer(one, other) || self.is_newer(other, one),
        }
    }

    /// Whether `object` was allocated when `other` already held an address.
    fn is_newer(self, object: Value, other: Value) -> bool {
        let (object, other) = (&self.definitions[object], &self.definitions[other]);
        object.op.is_some_and(|op| self.module.allocates(op))
            && object.order != u32::MAX
            && (other.order < object.order || other.op.is_some_and(Op::is_constant))
    }

    /// Whether a call may change what the class holds.
    pub fn call_writes(self, call: Op, class: AliasId) -> bool {
        self.module.aliases[class].kind != AliasKind::Immutable
            && self
                .module
                .effects(call)
                .is_some_and(|effects| self.module.meets(&effects.writes, class))
    }
}
