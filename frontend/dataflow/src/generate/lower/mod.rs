//! Lowers scheduled circuits to the midend's IR.

mod abi;
mod calls;
mod code;
mod gates;
mod reset;
mod simulator;
mod step;

use davit_frontend::{Architecture, Sources};
use davit_midend::ir::{
    AliasId, AliasKind, Data, DataId, FuncId, Function, InlinedCalls, Linkage, Module, Position,
    Signature, Type,
};
use index_vec::IndexVec;
use reset::Extent;
use rustc_hash::FxHashMap;
pub use simulator::check_simulated;

use super::names;
use super::schedule::Schedule;
use super::storage::{Area, Storage};
use crate::circuit::{Circuit, Layout, Pool};
use crate::clocked::{self, Constant, Dialect, Implementation, NodeId, Program};

/// A node, ready to be lowered.
pub struct Machine {
    pub circuit: Circuit,
    pub schedule: Schedule,
    pub storage: Storage,
    pub position: Position,
}

/// What lowering starts from.
#[derive(Clone, Copy)]
pub struct Compiled<'a> {
    pub program: &'a Program,
    pub layout: &'a Layout,
    pub pool: &'a Pool,
    /// The calls that the gates' positions are inside.
    pub inlined: &'a InlinedCalls,
    pub sources: &'a Sources,
    /// The nodes that have code of their own.
    pub machines: &'a IndexVec<NodeId, Option<Machine>>,
    pub states: &'a IndexVec<NodeId, Area>,
    pub architecture: Architecture,
    /// The node that the module simulates, in which case it exports only `main`.
    pub simulated: Option<NodeId>,
}

/// Fails with a name that two things in the object would have.
pub fn lower(compiled: Compiled) -> Result<Module, String> {
    let mut module = Module::default();
    let mut unit = Lowering {
        compiled,
        memory: module.alias("memory", AliasKind::Any),
        module,
        imports: FxHashMap::default(),
        constants: FxHashMap::default(),
        functions: FxHashMap::default(),
        wanted: Vec::new(),
    };
    match compiled.simulated {
        Some(node) => unit.define_main(node),
        None => unit.declare_exports(),
    }
    let mut done = 0;
    while let Some(&(id, entry)) = unit.wanted.get(done) {
        let machine = compiled.machines[id].as_ref().expect("a node that is called is compiled");
        let function = unit.functions[&(id, entry)];
        match entry {
            Entry::Step => unit.define_step(function, id, machine, |code| {
                code.receive(&compiled.program.nodes[id])
            }),
            Entry::Reset(extent) => unit.define_reset(function, machine, extent),
        }
        done += 1;
    }

    let Module { functions, data, .. } = &unit.module;
    let mut names: Vec<_> =
        functions.iter().map(|it| &it.name).chain(data.iter().map(|it| &it.name)).collect();
    names.sort_unstable();
    match names.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(pair[0].clone()),
        None => Ok(unit.module),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Entry {
    Step,
    Reset(Extent),
}

struct Lowering<'a> {
    compiled: Compiled<'a>,
    module: Module,
    /// Circuits have no redundant accesses, so one class serves for all.
    memory: AliasId,
    imports: FxHashMap<String, FuncId>,
    constants: FxHashMap<Vec<u8>, DataId>,
    functions: FxHashMap<(NodeId, Entry), FuncId>,
    /// The functions that need a body.
    wanted: Vec<(NodeId, Entry)>,
}

impl<'a> std::ops::Deref for Lowering<'a> {
    type Target = Compiled<'a>;

    fn deref(&self) -> &Compiled<'a> {
        &self.compiled
    }
}

impl Lowering<'_> {
    fn declare_exports(&mut self) {
        let program = self.program;
        for (id, node) in program.nodes.iter_enumerated() {
            if node.exported && matches!(node.implementation, Implementation::Equations(_)) {
                self.step(id);
                node.stateful.then(|| self.reset(id, Extent::Whole));
            }
        }
        // Heptagon's constants are in its header.
        for constant in program.constants.iter().filter(|_| program.dialect == Dialect::Lustre) {
            let is_writable = !matches!(constant.ty, clocked::Type::Array(..));
            let mut data =
                Data::new(names::identifier(&constant.name), Linkage::Export, is_writable);
            self.push_constant(&mut data, &constant.value, &constant.ty);
            self.module.add_data(data);
        }
    }

    fn push_constant(&self, data: &mut Data, constant: &Constant, ty: &clocked::Type) {
        let (start, size) = (data.size, self.layout.shape(ty).size);
        let bits = match constant {
            Constant::Bool(value) => u64::from(*value),
            Constant::Int(value) => *value as u64,
            Constant::Float(value, _) => value.to_bits(),
            Constant::String(_) => unreachable!("Lustre has no strings"),
            Constant::Parts(_) | Constant::Repeat(_) => {
                for index in 0..self.layout.part_count(ty) {
                    let (offset, part) = self.layout.part(ty, index);
                    data.size = start + u64::from(offset);
                    self.push_constant(data, constant.part(index), &part);
                }
                data.size = start + u64::from(size);
                return;
            }
        };
        data.push_bytes(&bits.to_le_bytes()[..size as usize]);
    }

    fn step(&mut self, id: NodeId) -> FuncId {
        self.function(id, Entry::Step)
    }

    fn reset(&mut self, id: NodeId, extent: Extent) -> FuncId {
        self.function(id, Entry::Reset(extent))
    }

    fn function(&mut self, id: NodeId, entry: Entry) -> FuncId {
        if let Some(&function) = self.functions.get(&(id, entry)) {
            return function;
        }
        let node = &self.program.nodes[id];
        let (name, signature) = match entry {
            Entry::Step => (names::step(self.program, node), self.step_signature(node)),
            Entry::Reset(_) => {
                (names::member(self.program, node, "reset"), Signature::new(&[Type::I64], &[]))
            }
        };
        let function = match (&node.implementation, entry) {
            (Implementation::External { .. } | Implementation::Prototype, _) => {
                return self.import(&name, signature);
            }
            (_, Entry::Reset(Extent::Restart)) => {
                self.declare(&format!("{name}.{}.restart", id.index()), signature, Linkage::Local)
            }
            _ if node.exported && self.simulated.is_none() => {
                self.declare(&name, signature, Linkage::Export)
            }
            _ => self.declare(&format!("{name}.{}", id.index()), signature, Linkage::Local),
        };
        self.functions.insert((id, entry), function);
        self.wanted.push((id, entry));
        function
    }

    fn declare(&mut self, name: &str, signature: Signature, linkage: Linkage) -> FuncId {
        self.module.add_function(Function::new(name, signature, linkage))
    }

    fn import(&mut self, name: &str, signature: Signature) -> FuncId {
        let add = || self.module.add_function(Function::new(name, signature, Linkage::Import));
        *self.imports.entry(name.to_owned()).or_insert_with(add)
    }

    fn constant(&mut self, bytes: &[u8]) -> DataId {
        if let Some(&data) = self.constants.get(bytes) {
            return data;
        }
        let mut data =
            Data::new(format!("constant.{}", self.constants.len()), Linkage::Local, false);
        data.push_bytes(bytes);
        *self.constants.entry(bytes.to_vec()).or_insert(self.module.add_data(data))
    }

    /// The type that C has for a scalar.
    fn c_type(&self, ty: Type) -> Type {
        if ty == Type::I8 { self.layout.bool_type } else { ty }
    }
}
