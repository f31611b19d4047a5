//! The high-level IR: a whole Python program, as the midend's SSA form over Python's operations.
//!
//! In a [`Code`]'s body every value is an `I64` that stands for a Python object, and there are
//! only two kinds of instruction:
//! - `Op::Call` of an [`Operation`], with exactly one result;
//! - `Op::Int(0)`, which is *nothing*: an unbound variable, or an argument left out.
//!
//! A block ends in `Jump`, `Return` of one value, `Unreachable` (after an operation that always
//! raises), or `Branch` on a value that is exactly `True` or `False`.
//!
//! An operation that raises leaves the function, unless it is followed by [`Operation::Raised`].

mod constant;
mod foreign;
mod operation;

pub use constant::{Constant, Native, Owner};
pub use foreign::{CType, Callee, ExportId, Foreign, ForeignId, Prototype};
pub use operation::{Binding, Operation, describe_constant};

use davit_midend::ir::{self, Body, FuncId, Inst, Linkage, Op, Signature, Type};
use davit_python_abi::program::CodeKind;
use index_vec::{IndexVec, define_index_type};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

define_index_type! { pub struct CodeId = u32; }
define_index_type! { pub struct ModuleId = u32; }
define_index_type! { pub struct GlobalId = u32; }
define_index_type! { pub struct ClassId = u32; }
define_index_type! { pub struct ConstId = u32; }

/// A string constant that is an identifier.
pub type Name = ConstId;

/// What the body of a named tuple's class calls the `__new__` that the compiler has written.
pub const RECORD_CONSTRUCTOR: &str = "__record_new__";

#[derive(Default)]
pub struct Program {
    /// The first is the file that was named.
    pub modules: IndexVec<ModuleId, Module>,
    pub globals: IndexVec<GlobalId, Global>,
    pub codes: IndexVec<CodeId, Code>,
    pub classes: IndexVec<ClassId, Class>,
    /// Whether the program may reach attributes whose names it never spells out.
    pub is_reflective: bool,
    /// The functions that C can call.
    pub exports: IndexVec<ExportId, Prototype>,
    /// Whether only its exports are called, so that it has no `main` and is not `__main__`.
    pub is_guest: bool,
    /// The code of the files in other languages that it imports.
    pub linked: ir::Module,
    foreigns: IndexSet<Foreign, FxBuildHasher>,
    constants: IndexSet<Constant, FxBuildHasher>,
    /// For each constant, whether the program uses it. The rest belong to code that was left out.
    is_used: Vec<bool>,
    operations: IndexSet<Operation, FxBuildHasher>,
}

pub struct Module {
    /// The dotted name.
    pub name: Name,
    /// The path that tracebacks show.
    pub file: ConstId,
    /// Whether it comes with davit.
    pub is_library: bool,
    /// Starts by storing `__name__` and its kin, and returns `None`. That of a native module
    /// stores the members that the program can reach.
    pub body: CodeId,
}

/// A name in a module. Attributes of a module object that are not among these live elsewhere.
pub struct Global {
    pub module: ModuleId,
    pub name: Name,
}

/// A `class` statement.
pub struct Class {
    /// Takes the namespace, and returns the `__class__` cell or `None`.
    pub body: CodeId,
}

/// A function, a class body or a module's statements.
pub struct Code {
    pub module: ModuleId,
    pub name: Name,
    pub qualified_name: ConstId,
    /// A string or `None`.
    pub doc: ConstId,
    pub line: u32,
    pub kind: CodeKind,
    pub parameters: Parameters,
    /// How many cells the function closes over.
    pub cells: u32,
    /// Takes the function object, which is nothing for a module, and then the parameters.
    pub body: Body,
    /// The frames that an instruction which may raise stands in, innermost first, by its result.
    pub inlined: FxHashMap<ir::Value, Vec<Inlined>>,
}

impl Code {
    /// How often each value is an operand.
    pub fn use_counts(&self) -> IndexVec<ir::Value, u32> {
        let mut uses = index_vec::index_vec![0; self.body.values.len()];
        self.body.blocks.iter().for_each(|block| block.for_each_operand(|value| uses[value] += 1));
        uses
    }
}

/// A generator expression whose body has been copied into its consumer's caller.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Inlined {
    pub code: CodeId,
    /// Where the enclosing frame consumes it.
    pub call_line: u32,
}

#[derive(Clone, Default)]
pub struct Parameters {
    /// Positional, then keyword-only, then `*args`, then `**kwargs`.
    pub names: Vec<Name>,
    pub positional_only: u32,
    /// Includes the positional-only ones.
    pub positional: u32,
    pub keyword_only: u32,
    pub has_star: bool,
    pub has_double_star: bool,
}

impl Program {
    pub fn intern(&mut self, constant: Constant) -> ConstId {
        let id = ConstId::new(self.constants.insert_full(constant).0);
        self.is_used.resize(self.constants.len(), false);
        self.mark_used(id);
        id
    }

    pub fn mark_used(&mut self, id: ConstId) {
        if !std::mem::replace(&mut self.is_used[id.index()], true)
            && let Constant::Tuple(items) = self.constant(id)
        {
            items.clone().iter().for_each(|&item| self.mark_used(item));
        }
    }

    /// From here on, a constant counts only if it is interned again, marked, or in an operation.
    pub fn forget_uses(&mut self) {
        self.is_used.fill(false);
    }

    pub fn intern_str(&mut self, text: &str) -> ConstId {
        self.intern(Constant::str(text))
    }

    /// A tuple of strings.
    pub fn intern_names<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> ConstId {
        let names = names.into_iter().map(|name| self.intern_str(name)).collect();
        self.intern(Constant::Tuple(names))
    }

    pub fn constant(&self, id: ConstId) -> &Constant {
        &self.constants[id.index()]
    }

    pub fn constants(&self) -> impl Iterator<Item = (ConstId, &Constant)> {
        self.constants
            .iter()
            .enumerate()
            .filter(|&(index, _)| self.is_used[index])
            .map(|(index, constant)| (ConstId::new(index), constant))
    }

    /// The string, if the program holds it.
    pub fn find_str(&self, text: &str) -> Option<ConstId> {
        self.constants
            .get_index_of(&Constant::str(text))
            .filter(|&it| self.is_used[it])
            .map(ConstId::new)
    }

    /// The text of a string constant, with U+FFFD for each surrogate.
    pub fn text(&self, id: ConstId) -> String {
        let Constant::Str(points) = self.constant(id) else { panic!("{id:?} is not a string") };
        points.iter().map(|&point| char::from_u32(point).unwrap_or('\u{fffd}')).collect()
    }

    pub fn add_foreign(&mut self, foreign: Foreign) -> ForeignId {
        ForeignId::new(self.foreigns.insert_full(foreign).0)
    }

    pub fn foreign(&self, id: ForeignId) -> &Foreign {
        &self.foreigns[id.index()]
    }

    /// What an instruction calls to perform `operation`.
    pub fn declare(&mut self, operation: Operation) -> FuncId {
        operation.constant().inspect(|&constant| self.mark_used(constant));
        FuncId::new(self.operations.insert_full(operation).0)
    }

    /// What `inst` does, unless it only gives nothing.
    pub fn operation(&self, inst: &Inst) -> Option<Operation> {
        match inst.op {
            Op::Call(function) => Some(self.operations[function.index()]),
            _ => None,
        }
    }

    /// `module.Class.method`.
    pub fn symbol(&self, code: CodeId) -> String {
        let code = &self.codes[code];
        format!("{}.{}", self.text(self.modules[code.module].name), self.text(code.qualified_name))
    }

    /// The program as a midend module, for printing.
    pub fn to_ir(&self) -> ir::Module {
        let mut module = ir::Module::default();
        for operation in &self.operations {
            let name = format!("py.{}", operation.describe(self));
            module.add_function(ir::Function::new(name, Signature::default(), Linkage::Import));
        }
        for (id, code) in self.codes.iter_enumerated() {
            let params = vec![Type::I64; code.parameters.names.len() + 1];
            let signature = Signature::new(&params, &[Type::I64]);
            let function = ir::Function::new(self.symbol(id), signature, Linkage::Local);
            module.add_function(ir::Function { body: Some(code.body.clone()), ..function });
        }
        module
    }
}
