//! The IR: a module of functions in SSA form with block parameters, and static data.

mod body;
mod image;
mod memory;
mod op;
mod position;

pub use body::{Block, Body, Edge, Inst, Slot, Terminator, ValueInfo, Values};
pub use image::{ImageRole, MEASURE_LIMIT, VOLUME};
pub use memory::{AliasClass, AliasKind, AliasSet, Effects};
pub use op::{
    Access, BinaryOp, Conversion, FloatCondition, IntCondition, LaneOp, Op, OverflowOp, UnaryOp,
};
pub(crate) use position::Transplant;
pub use position::{InlinedCall, InlinedCalls, InlinedId, Origin, Position};

use index_vec::{IndexVec, define_index_type};

define_index_type! { pub struct FuncId = u32; }
define_index_type! { pub struct DataId = u32; }
define_index_type! { pub struct AliasId = u32; }
define_index_type! { pub struct FileId = u32; }
define_index_type! { pub struct BlockId = u32; }
define_index_type! { pub struct SlotId = u32; }
define_index_type! { pub struct Value = u32; }

/// What becomes one object file. Functions and data share one space of unique names.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub functions: IndexVec<FuncId, Function>,
    pub data: IndexVec<DataId, Data>,
    pub aliases: IndexVec<AliasId, AliasClass>,
    /// The paths that positions refer to.
    pub files: IndexVec<FileId, String>,
}

impl Module {
    pub fn add_function(&mut self, function: Function) -> FuncId {
        self.functions.push(function)
    }

    pub fn add_data(&mut self, data: Data) -> DataId {
        self.data.push(data)
    }

    /// The functions that other objects define, by name.
    pub fn imports(&self) -> impl Iterator<Item = (String, FuncId)> {
        let imports = self.functions.iter_enumerated().filter(|(_, it)| it.body.is_none());
        imports.map(|(id, function)| (function.name.clone(), id))
    }

    /// Whether accesses in the two classes may overlap.
    pub fn classes_meet(&self, one: AliasId, other: AliasId) -> bool {
        one == other
            || self.aliases[one].within == Some(other)
            || self.aliases[other].within == Some(one)
    }

    /// Whether an access in the class may overlap one in the set.
    pub fn meets(&self, set: &AliasSet, class: AliasId) -> bool {
        match set {
            AliasSet::Only(classes) => classes.iter().any(|&other| self.classes_meet(class, other)),
            AliasSet::All => true,
        }
    }

    /// The alias class of this name, added if it is new.
    pub fn alias(&mut self, name: &str, kind: AliasKind) -> AliasId {
        let known = self.aliases.position(|class| class.name == name);
        known.unwrap_or_else(|| self.aliases.push(AliasClass::new(name, kind)))
    }

    /// The file with this path, added if it is new.
    pub fn file(&mut self, path: &str) -> FileId {
        let known = self.files.position(|file| file == path);
        known.unwrap_or_else(|| self.files.push(path.to_owned()))
    }

    /// What `op` may do, if it is a call.
    pub fn effects(&self, op: Op) -> Option<&Effects> {
        static UNKNOWN: Effects = Effects::ANY;
        match op {
            Op::Call(callee) => Some(&self.functions[callee].effects),
            Op::CallIndirect => Some(&UNKNOWN),
            _ => None,
        }
    }

    pub fn allocates(&self, op: Op) -> bool {
        matches!(op, Op::Call(callee) if self.functions[callee].allocates)
    }

    pub fn is_barrier(&self, op: Op) -> bool {
        matches!(op, Op::Call(callee) if self.functions[callee].barrier)
    }

    pub fn image_role(&self, op: Op) -> Option<ImageRole> {
        if let Op::Call(callee) = op { self.functions[callee].image } else { None }
    }

    pub fn symbol_name(&self, symbol: Symbol) -> &str {
        match symbol {
            Symbol::Function(function) => &self.functions[function].name,
            Symbol::Data(data) => &self.data[data].name,
        }
    }
}

/// Addresses are `I64`. Conditions are `I8` and hold 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    F32x4,
    F64x2,
}

impl Type {
    pub fn bytes(self) -> u32 {
        match self {
            Type::I8 => 1,
            Type::I16 => 2,
            Type::I32 | Type::F32 => 4,
            Type::I64 | Type::F64 => 8,
            Type::F32x4 | Type::F64x2 => 16,
        }
    }

    pub fn bits(self) -> u32 {
        self.bytes() * 8
    }

    /// Sign-extends the low bits of `value`, which is the form that constants of this type take.
    pub fn wrap(self, value: i64) -> i64 {
        let spare = 64 - self.bits();
        value << spare >> spare
    }

    /// Zero-extends the low bits of `value`.
    pub fn unsigned(self, value: i64) -> u64 {
        value as u64 & (u64::MAX >> (64 - self.bits()))
    }

    /// Whether it is a float or a vector of them.
    pub fn is_float(self) -> bool {
        matches!(self.lane(), Type::F32 | Type::F64)
    }

    pub fn is_vector(self) -> bool {
        self.lane() != self
    }

    /// The type of a vector's lanes. A scalar is its own one lane.
    pub fn lane(self) -> Type {
        match self {
            Type::F32x4 => Type::F32,
            Type::F64x2 => Type::F64,
            scalar => scalar,
        }
    }

    pub fn lanes(self) -> usize {
        (self.bytes() / self.lane().bytes()) as usize
    }

    /// The vector whose lanes have this float type.
    pub fn vector(self) -> Type {
        if self.lane() == Type::F32 { Type::F32x4 } else { Type::F64x2 }
    }
}

/// Calls follow the target's C convention, in which up to two results come back in registers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub params: Vec<Type>,
    pub results: Vec<Type>,
}

impl Signature {
    pub fn new(params: &[Type], results: &[Type]) -> Self {
        Signature { params: params.to_vec(), results: results.to_vec() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Defined in another object.
    Import,
    /// Seen only in this object, so it can be dropped when nothing refers to it.
    Local,
    Export,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Auto,
    Always,
    Never,
    /// In all hot blocks, but only once the passes that reason about memory have finished.
    Late,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub signature: Signature,
    pub linkage: Linkage,
    /// What callers may assume. Declared effects are trusted over the body's own, which lets an
    /// allocator hide its bookkeeping, provided that it is inlined `Late` or `Never`.
    pub effects: Effects,
    pub inlining: Inlining,
    /// Returns the address of fresh, zeroed memory. A call whose result is unused or does not
    /// escape may be removed, but two calls are never merged.
    pub allocates: bool,
    /// Tells a collector of a store to the object that the first argument points into. A call is
    /// dropped with the object, and is not repeated when the object is allocated later instead.
    pub barrier: bool,
    /// What it does, if it belongs to an image runtime.
    pub image: Option<ImageRole>,
    /// What `-g` calls it, if not by its symbol.
    pub origin: Option<Origin>,
    /// `None` exactly for imports.
    pub body: Option<Body>,
}

impl Function {
    /// A function with no body yet, about which nothing is assumed.
    pub fn new(name: impl Into<String>, signature: Signature, linkage: Linkage) -> Self {
        Function {
            name: name.into(),
            signature,
            linkage,
            effects: Effects::ANY,
            inlining: Inlining::Auto,
            allocates: false,
            barrier: false,
            image: None,
            origin: None,
            body: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Data {
    pub name: String,
    pub linkage: Linkage,
    pub writable: bool,
    pub align: u32,
    pub size: u64,
    /// The first bytes, little-endian; the rest are zero.
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

impl Data {
    /// Empty data, aligned for a word, to be filled by the `push` methods.
    pub fn new(name: impl Into<String>, linkage: Linkage, writable: bool) -> Self {
        let (bytes, relocations) = (Vec::new(), Vec::new());
        Data { name: name.into(), linkage, writable, align: 8, size: 0, bytes, relocations }
    }

    pub fn push_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.resize(self.size as usize, 0);
        self.bytes.extend_from_slice(bytes);
        self.size += bytes.len() as u64;
        self
    }

    pub fn push_u32(&mut self, value: u32) -> &mut Self {
        self.push_bytes(&value.to_le_bytes())
    }

    pub fn push_word(&mut self, word: u64) -> &mut Self {
        self.push_bytes(&word.to_le_bytes())
    }

    pub fn push_address(&mut self, target: Symbol, addend: i64) -> &mut Self {
        let offset = u32::try_from(self.size).expect("addresses lie in the first 4 GiB of data");
        self.relocations.push(Relocation { offset, target, addend });
        self.push_word(0)
    }

    pub fn push_zeros(&mut self, count: u64) -> &mut Self {
        self.size += count;
        self
    }

    /// Appends zeros until the size is a multiple of `align`.
    pub fn pad_to(&mut self, align: u64) -> &mut Self {
        self.size = self.size.next_multiple_of(align);
        self
    }
}

/// The eight bytes at `offset` hold the address of `target` plus `addend`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub offset: u32,
    pub target: Symbol,
    pub addend: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Function(FuncId),
    Data(DataId),
}

impl Symbol {
    pub fn address(self) -> Op {
        match self {
            Symbol::Function(function) => Op::FunctionAddress(function),
            Symbol::Data(data) => Op::DataAddress(data),
        }
    }
}
