//! Lowers scheduled circuits to the midend's IR.

mod abi;
mod calls;
mod code;
mod driven;
mod faults;
mod gates;
mod interface;
mod reset;
mod simulator;
mod step;

use davit_frontend::interface::{Fault, Interface, NODE_MEMORY};
use davit_frontend::{Architecture, FileId, Sources};
use davit_midend::ir::{
    AliasId, AliasKind, Data, DataId, FuncId, Function, InlinedCalls, Linkage, Module, Position,
    Signature, Type,
};
pub use driven::opaque_port;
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

/// What the code is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It exports the nodes to C.
    Object,
    /// It exports only `main`.
    Simulator,
    /// It is part of a program in another language.
    Import,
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
    pub purpose: Purpose,
    /// The nodes that are stepped through a buffer of ports: simulated, or imported.
    pub driven: &'a [(NodeId, Machine)],
}

/// Fails with a name that two things in the object would have.
pub fn lower(compiled: Compiled) -> Result<Module, String> {
    let mut unit = Lowering::new(compiled, Module::default(), "");
    match compiled.driven {
        [(node, machine)] => unit.define_main(*node, machine),
        _ => unit.declare_exports(),
    }
    unit.define_wanted();
    unit.finish()
}

/// Fails as [`lower`] does.
pub fn import(
    compiled: Compiled,
    file: FileId,
    prefix: &str,
    module: &mut Module,
) -> Result<Interface, String> {
    let mut unit = Lowering::new(compiled, std::mem::take(module), prefix);
    let driven = compiled.driven.iter();
    let driven: Vec<_> = driven.map(|(node, machine)| unit.define_driven(*node, machine)).collect();
    unit.define_wanted();
    let interface = unit.interface(file, &driven);
    *module = unit.finish()?;
    Ok(interface)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Entry {
    Step,
    Reset(Extent),
}

struct Lowering<'a> {
    compiled: Compiled<'a>,
    module: Module,
    /// What local names start with.
    prefix: &'a str,
    /// Circuits have no redundant accesses, so one class serves for all.
    memory: AliasId,
    imports: FxHashMap<String, FuncId>,
    constants: FxHashMap<Vec<u8>, DataId>,
    functions: FxHashMap<(NodeId, Entry), FuncId>,
    /// The functions that need a body.
    wanted: Vec<(NodeId, Entry)>,
    /// For an import, where a failed step leaves the number of its fault, and the faults.
    pending_fault: Option<(DataId, AliasId)>,
    faults: Vec<(Fault, String)>,
}

impl<'a> std::ops::Deref for Lowering<'a> {
    type Target = Compiled<'a>;

    fn deref(&self) -> &Compiled<'a> {
        &self.compiled
    }
}

impl<'a> Lowering<'a> {
    fn new(compiled: Compiled<'a>, mut module: Module, prefix: &'a str) -> Self {
        let imports = module.imports().collect();
        let pending_fault = (compiled.purpose == Purpose::Import).then(|| {
            let mut data = Data::new(format!("{prefix}fault"), Linkage::Local, true);
            data.push_zeros(4);
            (module.add_data(data), module.alias("fault", AliasKind::Record))
        });
        Lowering {
            compiled,
            memory: module.alias(NODE_MEMORY, AliasKind::Any),
            module,
            prefix,
            imports,
            constants: FxHashMap::default(),
            functions: FxHashMap::default(),
            wanted: Vec::new(),
            pending_fault,
            faults: Vec::new(),
        }
    }

    fn define_wanted(&mut self) {
        let (Compiled { program, machines, .. }, mut done) = (self.compiled, 0);
        while let Some(&(id, entry)) = self.wanted.get(done) {
            let machine = machines[id].as_ref().expect("a node that is called is compiled");
            let function = self.functions[&(id, entry)];
            match entry {
                Entry::Step => {
                    self.define_step(function, id, machine, |code| code.receive(&program.nodes[id]))
                }
                Entry::Reset(extent) => self.define_reset(function, machine, extent),
            }
            done += 1;
        }
    }

    fn finish(self) -> Result<Module, String> {
        let Module { functions, data, .. } = &self.module;
        let names = functions.iter().map(|it| &*it.name).chain(data.iter().map(|it| &*it.name));
        names::repeated(names.collect()).map_or(Ok(self.module), Err)
    }

    fn declare_exports(&mut self) {
        let program = self.program;
        for (id, node) in program.nodes.iter_enumerated() {
            if node.is_offered() {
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
            _ if node.exported && self.purpose == Purpose::Object => {
                self.declare(&name, signature, Linkage::Export)
            }
            _ => self.declare(&format!("{name}.{}", id.index()), signature, Linkage::Local),
        };
        self.functions.insert((id, entry), function);
        self.wanted.push((id, entry));
        function
    }

    fn declare(&mut self, name: &str, signature: Signature, linkage: Linkage) -> FuncId {
        self.module.add_function(Function::new(self.prefix.to_owned() + name, signature, linkage))
    }

    fn import(&mut self, name: &str, signature: Signature) -> FuncId {
        let add = || self.module.add_function(Function::new(name, signature, Linkage::Import));
        *self.imports.entry(name.to_owned()).or_insert_with(add)
    }

    fn constant(&mut self, bytes: &[u8]) -> DataId {
        if let Some(&data) = self.constants.get(bytes) {
            return data;
        }
        let mut data = Data::new(
            format!("{}constant.{}", self.prefix, self.constants.len()),
            Linkage::Local,
            false,
        );
        data.push_bytes(bytes);
        *self.constants.entry(bytes.to_vec()).or_insert(self.module.add_data(data))
    }

    /// The type that C has for a scalar.
    fn c_type(&self, ty: Type) -> Type {
        if ty == Type::I8 { self.layout.bool_type } else { ty }
    }
}
