//! What accesses and calls may do to memory.

use super::AliasId;

/// Accesses in different classes never overlap.
#[derive(Clone, Debug)]
pub struct AliasClass {
    pub name: String,
    pub kind: AliasKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AliasKind {
    /// Any two addresses may overlap.
    Any,
    /// Each address is the start of an object, so accesses at disjoint offsets do not overlap.
    Record,
    /// Written only while the object is set up, before anything reads it. No call changes it.
    Immutable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AliasSet {
    /// Sorted, without repeats.
    Only(Vec<AliasId>),
    /// All memory, and the world outside the program.
    All,
}

impl AliasSet {
    pub const EMPTY: AliasSet = AliasSet::Only(Vec::new());
}

/// A call that writes nothing may be removed when unused, or merged with an equal one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Effects {
    pub reads: AliasSet,
    pub writes: AliasSet,
}

impl Effects {
    pub const PURE: Effects = Effects { reads: AliasSet::EMPTY, writes: AliasSet::EMPTY };
    pub const ANY: Effects = Effects { reads: AliasSet::All, writes: AliasSet::All };
}
