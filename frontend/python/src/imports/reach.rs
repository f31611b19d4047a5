//! What the code that can run asks for: the names that decide how much of the library is kept.

use std::collections::BTreeMap;

use davit_frontend::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::prefixes;
use crate::hir::ModuleId;
use crate::tree::{Name, Need};

/// The names that running code asks for.
#[derive(Default)]
pub struct Reach {
    /// Attributes, and strings that could name one.
    pub(super) mentioned: FxHashSet<Name>,
    /// The globals that are read, or asked for through a name that can only be their module.
    pub(super) globals: FxHashMap<ModuleId, FxHashSet<Name>>,
    /// The modules that are used as values, so that any attribute may be one of theirs.
    pub(super) exposed: FxHashSet<ModuleId>,
    /// The modules that the user's code passes around, which keep all that is public.
    pub(super) inspected: FxHashSet<ModuleId>,
    /// The attributes that the user's code spells out, any of which may hold a module.
    pub(super) user_attributes: FxHashSet<Name>,
    /// Each module that is imported with `*`, and its importer.
    pub stars: Vec<(Option<ModuleId>, ModuleId)>,
    /// Whether the user's code looks in `sys.modules`.
    pub user_lists_modules: bool,
    /// Whether the user's code computes the name of an attribute.
    pub is_reflective: bool,
    /// Where each of the user's modules comes nearest to starting a thread.
    pub(super) threads: BTreeMap<ModuleId, (Certainty, Span)>,
    /// The callees of the calls that run whenever their module does.
    pub(super) certain_callees: FxHashSet<Span>,
}

impl Reach {
    pub fn mentions(&self, name: &str) -> bool {
        self.mentioned.contains(name)
    }

    pub fn is_certain_callee(&self, span: Span) -> bool {
        self.certain_callees.contains(&span)
    }

    pub fn is_inspected(&self, module: ModuleId) -> bool {
        self.inspected.contains(&module)
    }

    pub(super) fn reads(&self, module: ModuleId, name: &str) -> bool {
        self.globals.get(&module).is_some_and(|names| names.contains(name))
    }

    pub fn wants(&self, module: ModuleId, name: &str) -> bool {
        self.reads(module, name)
            || (self.exposed.contains(&module) && self.mentions(name))
            || (self.is_inspected(module) && !name.starts_with('_'))
    }

    pub fn meets(&self, module: ModuleId, needs: &[Need]) -> bool {
        needs.iter().all(|need| match need {
            Need::Global(name) => self.wants(module, name),
            Need::Annotation(name) => self.wants(module, name) || self.mentions("__annotations__"),
            Need::Read(name) => self.reads(module, name),
            Need::Member(name) => {
                self.mentions(name) || (self.is_reflective && !name.starts_with('_'))
            }
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The program is ready to catch an `ImportError`.
    Guarded,
    May,
    Must,
}

/// An import that can run.
pub struct Site {
    pub importer: ModuleId,
    pub module: Name,
    pub member: Option<Name>,
    /// The packages on the way and then the module, as far as they exist.
    pub found: Vec<ModuleId>,
    pub certainty: Certainty,
    pub span: Span,
}

impl Site {
    pub(super) fn is_found(&self) -> bool {
        self.found.len() == prefixes(&self.module).count()
    }
}
