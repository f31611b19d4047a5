//! The module being written, and the declarations that its functions share.

use davit_midend::ir::{
    AliasId, AliasSet, Body, Data, DataId, Effects, FuncId, Function, Inlining, Linkage, Module,
    Position, Signature, Type,
};
use davit_python_abi::routines::{Effect, Kind, Routine};
use davit_python_abi::state::{CARDS_SYMBOL, SITES_SYMBOL, STATE_SYMBOL};
use davit_python_abi::text::CHARACTERS_SYMBOL;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::frame::Frame;
use super::layout::{self, Memory};
use super::tables::Tables;
use crate::hir::{CodeId, Constant, Name, Native, Operation, Program};
use crate::infer::{ContextId, Inference};

pub struct Output<'a> {
    pub program: &'a Program,
    pub inference: Option<&'a Inference>,
    pub module: Module,
    pub tables: Tables,
    pub frames: IndexVec<CodeId, std::rc::Rc<Frame>>,
    /// False for the codes of which no function is ever made.
    pub is_made: IndexVec<CodeId, bool>,
    /// What stayed dynamic in a loop, and why.
    pub remarks: Vec<(Position, String)>,
    /// What the runtime calls, and what specialised code does.
    pub entries: FxHashMap<CodeId, FuncId>,
    pub versions: FxHashMap<ContextId, FuncId>,
    /// What steps the generators that a version makes.
    pub resumes: FxHashMap<ContextId, FuncId>,
    pub objects: FxHashMap<Constant, DataId>,
    pub state: DataId,
    pub cards: DataId,
    pub characters: DataId,
    /// Only for a program that asks about frames.
    pub sites: Option<DataId>,
    /// The functions that stand for C's until the end, and the symbols of those.
    pub externs: Vec<(FuncId, String)>,
    shared: FxHashMap<String, FuncId>,
    aliases: FxHashMap<(Memory, Option<Name>), AliasId>,
    name_counts: FxHashMap<String, usize>,
}

impl<'a> Output<'a> {
    pub fn new(program: &'a Program, inference: Option<&'a Inference>) -> Self {
        let mut module = program.linked.clone();
        let shared = module.imports().collect();
        let [state, cards, characters] = [STATE_SYMBOL, CARDS_SYMBOL, CHARACTERS_SYMBOL]
            .map(|name| module.add_data(Data::new(name, Linkage::Import, true)));
        let sites = program.find_str("_getframe");
        let sites = sites.map(|_| module.add_data(Data::new(SITES_SYMBOL, Linkage::Import, true)));
        let tables = Tables::new(program, &mut module);
        let frames = program.codes.iter().map(|code| Frame::new(program, code).into()).collect();
        let mut output = Output {
            program,
            inference,
            module,
            tables,
            frames,
            is_made: made_codes(program),
            remarks: Vec::new(),
            entries: FxHashMap::default(),
            versions: FxHashMap::default(),
            resumes: FxHashMap::default(),
            objects: FxHashMap::default(),
            state,
            cards,
            characters,
            sites,
            externs: Vec::new(),
            shared,
            aliases: FxHashMap::default(),
            name_counts: FxHashMap::default(),
        };
        for code in program.codes.indices() {
            if output.is_made[code] {
                super::functions::declare(&mut output, code);
            }
        }
        output
    }

    /// Declares a function of the program. A repeated name gets a number.
    pub fn declare(&mut self, name: String, params: &[Type], results: &[Type]) -> FuncId {
        let count = self.name_counts.entry(name.clone()).or_default();
        *count += 1;
        let name = if *count == 1 { name } else { format!("{name}.{count}") };
        let signature = Signature::new(params, results);
        self.module.add_function(Function::new(name, signature, Linkage::Local))
    }

    pub fn define(&mut self, function: FuncId, body: Body) {
        self.module.functions[function].body = Some(body);
    }

    /// The function of this name, which `make` gives the first time.
    pub fn shared(&mut self, name: &str, make: impl FnOnce(&mut Self) -> Function) -> FuncId {
        if let Some(&function) = self.shared.get(name) {
            return function;
        }
        let function = Function { name: name.to_owned(), ..make(self) };
        let function = self.module.add_function(function);
        self.shared.insert(name.to_owned(), function);
        function
    }

    pub fn routine(&mut self, routine: Routine) -> FuncId {
        let declaration = routine.declaration();
        self.shared(declaration.symbol, |output| {
            let type_of = |&kind: &Kind| if kind == Kind::Float { Type::F64 } else { Type::I64 };
            let params = declaration.params.iter().map(type_of).collect();
            let result = Some(&declaration.result).filter(|&&kind| kind != Kind::Nothing);
            let signature =
                Signature { params, results: result.map(type_of).into_iter().collect() };
            let effects = output.effects(declaration.effect);
            Function { effects, ..Function::new("", signature, Linkage::Import) }
        })
    }

    pub fn effects(&mut self, effect: Effect) -> Effects {
        let quiet = [layout::RUNTIME, layout::ARGUMENTS, layout::FRAMES];
        let lists = [layout::LISTS, layout::LIST_LENGTHS, layout::LIST_ITEMS];
        match effect {
            Effect::Pure => Effects::PURE,
            Effect::Quiet => Effects { reads: AliasSet::All, writes: self.alias_set(&quiet) },
            Effect::Lists => {
                Effects { reads: AliasSet::All, writes: self.alias_set(&[quiet, lists].concat()) }
            }
            Effect::Any => Effects::ANY,
        }
    }

    pub fn native(&mut self, native: Native) -> FuncId {
        let (owner, name) = native.path();
        self.shared(&format!("davit.{owner}.{name}"), |_| {
            Function::new("", Signature::new(&[Type::I64; 3], &[Type::I64]), Linkage::Import)
        })
    }

    /// A function of the C mathematics library. Nothing reads the `errno` that it may set.
    pub fn libm(&mut self, name: &str, arity: usize) -> FuncId {
        let signature = Signature::new(&vec![Type::F64; arity], &[Type::F64]);
        let function = self.shared(name, |_| Function::new("", signature, Linkage::Import));
        // An imported node may have declared it first.
        self.module.functions[function].effects = Effects::PURE;
        function
    }

    /// A helper that the memory passes see as a call, and that is inlined after them.
    pub fn late_helper(body: Body, results: &[Type], effects: Effects) -> Function {
        let signature = Signature::new(&[Type::I64], results);
        let function = Function::new("", signature, Linkage::Local);
        Function { body: Some(body), effects, inlining: Inlining::Late, ..function }
    }

    /// Slots for attributes of different names never overlap, so each name has a class.
    pub fn alias(&mut self, memory: Memory, attribute: Option<Name>) -> AliasId {
        if let Some(&alias) = self.aliases.get(&(memory, attribute)) {
            return alias;
        }
        let within = memory.within.map(|&outer| self.alias(outer, None));
        let suffix = attribute.map(|name| format!(".{}", self.program.text(name)));
        let name = memory.name.to_owned() + &suffix.unwrap_or_default();
        let alias = self.module.alias(&name, memory.kind());
        self.module.aliases[alias].within = within;
        self.module.aliases[alias].bounds = memory.is_length.then_some((0, 1 << 47));
        self.aliases.insert((memory, attribute), alias);
        alias
    }

    pub fn alias_set(&mut self, memories: &[Memory]) -> AliasSet {
        AliasSet::of(memories.iter().map(|&memory| self.alias(memory, None)))
    }
}

fn made_codes(program: &Program) -> IndexVec<CodeId, bool> {
    let mut is_made = index_vec![false; program.codes.len()];
    let mut pending: Vec<_> = program.modules.iter().map(|module| module.body).collect();
    while let Some(code) = pending.pop() {
        if !std::mem::replace(&mut is_made[code], true) {
            for inst in program.codes[code].body.insts() {
                if let Some(Operation::MakeFunction(inner)) = program.operation(inst) {
                    pending.push(inner);
                }
            }
        }
    }
    is_made
}
