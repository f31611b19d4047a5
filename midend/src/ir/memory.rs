//! What accesses and calls may do to memory.

use super::AliasId;

/// Accesses in different classes never overlap, unless one class lies within the other.
#[derive(Clone, Debug)]
pub struct AliasClass {
    pub name: String,
    pub kind: AliasKind,
    /// A class of the same kind, which lies within no other.
    pub within: Option<AliasId>,
    /// The least and greatest integer that a load can give, if the front end promises any.
    pub bounds: Option<(i64, i64)>,
}

impl AliasClass {
    pub fn new(name: &str, kind: AliasKind) -> Self {
        AliasClass { name: name.to_owned(), kind, within: None, bounds: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AliasKind {
    /// Any two addresses may overlap.
    Any,
    /// Each address is the start of an object, so accesses at disjoint offsets do not overlap.
    /// What was read once can be read again for as long as the address is held.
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

    pub fn of(classes: impl IntoIterator<Item = AliasId>) -> Self {
        let mut classes: Vec<_> = classes.into_iter().collect();
        classes.sort_unstable();
        classes.dedup();
        AliasSet::Only(classes)
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, AliasSet::Only(classes) if classes.is_empty())
    }

    pub fn union(&self, other: &AliasSet) -> Self {
        match (self, other) {
            (AliasSet::Only(one), AliasSet::Only(other)) => Self::of([&one[..], other].concat()),
            _ => AliasSet::All,
        }
    }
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
