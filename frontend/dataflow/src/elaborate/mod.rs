//! From the symbol tree to a draft of the clocked core, in one walk that resolves names, checks
//! types, evaluates constants and reduces what the core lacks.
//!
//! A node is elaborated once for each list of static arguments. A call needs only its callee's
//! signature, and the body waits its turn, so long chains of calls need no stack. A node with
//! static parameters is also elaborated with their values unknown, to find its mistakes even if
//! nothing calls it.

mod aggregates;
mod builder;
mod calls;
mod constants;
mod control;
mod expressions;
mod instances;
mod intrinsics;
mod iterators;
mod names;
mod statements;
mod types;
mod untyped;

use builder::Builder;
use davit_frontend::{Diagnostic, Sources};
use index_vec::IndexVec;
use instances::Instance;
use names::{ItemId, Namespace};
use rustc_hash::{FxHashMap, FxHashSet};
use types::Measure;

use crate::clocked::{Constant, Dialect, NamedConstant, NodeId, Program, Type, TypeId};
use crate::draft::{Draft, Drafts};
use crate::fault::{Reports, Result, fail, limit};
use crate::modules::{MAIN, ModuleId, Modules};
use crate::tree::{Item, Name};

/// The result is whole only if no error has been reported.
pub fn elaborate<'t>(
    modules: &'t Modules,
    dialect: Dialect,
    sources: &Sources,
    requested: &[(String, Vec<i32>)],
) -> (Drafts<'t>, Reports) {
    let mut globals = Globals::new(modules, dialect, sources.clone());
    for index in 0..modules[MAIN].tree.items.len() {
        if globals.reports.is_full() {
            break;
        }
        if let Err(error) = globals.export(ItemId { module: MAIN, index }) {
            globals.reports.add(*error);
        }
    }
    for (name, values) in requested {
        if let Err(error) = globals.request(name, values) {
            globals.reports.add(*error);
        }
    }
    let mut next = NodeId::new(0);
    while next < globals.instances.len() && !globals.reports.is_full() {
        globals.elaborate_body(next);
        next += 1;
    }
    (Drafts { program: globals.program, nodes: globals.drafts }, globals.reports)
}

/// What is known of the items of every module. Each is elaborated when it is first needed.
struct Globals<'t> {
    modules: &'t Modules,
    sources: Sources,
    reports: Reports,
    namespaces: IndexVec<ModuleId, Namespace<'t>>,
    program: Program,
    drafts: IndexVec<NodeId, Draft<'t>>,
    instances: IndexVec<NodeId, Instance>,
    /// By item, and by the text of the static arguments.
    instance_ids: FxHashMap<(ItemId, String), NodeId>,
    instance_names: FxHashSet<String>,
    types: FxHashMap<ItemId, Type>,
    measures: IndexVec<TypeId, Measure>,
    /// The number of each constructor or field.
    members: FxHashMap<(TypeId, &'t str), u32>,
    constants: FxHashMap<ItemId, (Type, Constant)>,
    /// The types and constants whose definitions are being read.
    in_progress: Vec<ItemId>,
}

impl<'t> Globals<'t> {
    fn new(modules: &'t Modules, dialect: Dialect, sources: Sources) -> Self {
        let mut reports = Reports::default();
        let mut imports: Vec<_> = (modules[MAIN].named.values())
            .filter(|&&id| id != MAIN && modules[id].library.is_none())
            .collect();
        imports.sort();
        imports.dedup();
        let program = Program {
            dialect,
            module: modules[MAIN].name.clone(),
            imports: imports.into_iter().map(|&id| modules[id].name.clone()).collect(),
            types: IndexVec::new(),
            constants: Vec::new(),
            nodes: IndexVec::new(),
        };
        Globals {
            namespaces: modules.iter().map(|module| Namespace::of(module, &mut reports)).collect(),
            modules,
            sources,
            reports,
            program,
            drafts: IndexVec::new(),
            instances: IndexVec::new(),
            instance_ids: Default::default(),
            instance_names: Default::default(),
            types: Default::default(),
            measures: IndexVec::new(),
            members: Default::default(),
            constants: Default::default(),
            in_progress: Vec::new(),
        }
    }

    fn item(&self, id: ItemId) -> &'t Item {
        &self.modules[id.module].tree.items[id.index]
    }

    fn export(&mut self, id: ItemId) -> Result<()> {
        match self.item(id) {
            Item::Type(..) => self.named_type(id).map(drop),
            Item::Constant(name, ..) => {
                let (ty, value) = self.constant(id)?;
                self.program.constants.push(NamedConstant { name: name.to_string(), ty, value });
                Ok(())
            }
            Item::Node(node) => {
                let unknown = vec![None; instances::parameters(node).count()];
                self.instantiate(id, unknown, None).map(drop)
            }
        }
    }

    /// Reads the definition of a type or a constant, which must not need itself.
    fn define<T>(
        &mut self,
        id: ItemId,
        name: &Name,
        read: impl FnOnce(&mut Builder<'_, 't>) -> Result<T>,
    ) -> Result<T> {
        if self.in_progress.contains(&id) {
            return fail(name.span, format!("`{name}` is defined in terms of itself"));
        }
        // Each definition on the way may be a deep expression.
        let has_stack =
            stacker::remaining_stack().is_none_or(|left| left > limit::EXPRESSION_STACK_BYTES);
        if self.in_progress.len() == limit::DEFINITION_DEPTH || !has_stack {
            let limit = self.in_progress.len();
            let message = format!("too many definitions in a row ({limit}) wait for `{name}`");
            return Err(Diagnostic::error(name.span, message).help("define it earlier").into());
        }
        self.in_progress.push(id);
        let result = read(&mut Builder::new(self, id));
        self.in_progress.pop();
        result
    }
}
