//! Checks that a module is well formed: names, types, edges, and definitions before uses.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use crate::analysis::{Cfg, Dominators};
use crate::ir::{
    BlockId, Body, Conversion, Data, Function, Inst, LaneOp, Linkage, Module, Op, Symbol,
    Terminator, Type, Value,
};

#[derive(Clone, Debug)]
pub struct Fault {
    pub symbol: Symbol,
    pub place: Option<Place>,
    pub message: String,
}

/// An instruction, or the terminator when `line` is the number of instructions.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    pub block: BlockId,
    pub line: usize,
}

impl Fault {
    /// For a fault that the compiler made itself: the message, with the code that it is about.
    pub fn explain(&self, module: &Module) -> String {
        let body = match self.symbol {
            Symbol::Function(function) => module.functions[function].body.as_ref(),
            Symbol::Data(_) => None,
        };
        self.explain_in(module, body)
    }

    pub(crate) fn explain_in(&self, module: &Module, body: Option<&Body>) -> String {
        let summary = format!("in `{}`: {}", module.symbol_name(self.symbol), self.message);
        let (Symbol::Function(id), Some(body), Some(place)) = (self.symbol, body, self.place)
        else {
            return summary;
        };
        let block = &body.blocks[place.block];
        let culprit = match block.insts.get(place.line) {
            Some(inst) => format!("{inst:?}"),
            None => format!("{:?} {:?}", block.terminator, block.position),
        };
        let text = crate::text::print_function(module, &module.functions[id], Some(body));
        format!("{text}{summary}\nin block b{}: {culprit}", Cfg::new(body).rank(place.block))
    }
}

const MAX_RESULTS: usize = 2;
const MAX_ALIGN: u32 = 4096;
const MAX_FRAME_BYTES: u64 = 1 << 30;

type Check = Result<(), String>;

fn require(condition: bool, message: &str) -> Check {
    if condition { Ok(()) } else { Err(message.to_owned()) }
}

pub fn verify(module: &Module) -> Result<(), Fault> {
    let mut names = FxHashSet::default();
    let functions = module.functions.indices().map(Symbol::Function);
    for symbol in module.data.indices().map(Symbol::Data).chain(functions) {
        let name = module.symbol_name(symbol);
        require(names.insert(name), "another symbol has this name")
            .and(require(!name.is_empty() && !name.contains('\0'), "this cannot name a symbol"))
            .and_then(|()| match symbol {
                Symbol::Function(function) => check_declaration(&module.functions[function]),
                Symbol::Data(data) => check_data(&module.data[data]),
            })
            .map_err(|message| Fault { symbol, place: None, message })?;
    }
    for (id, function) in module.functions.iter_enumerated() {
        if let Some(body) = &function.body {
            verify_body(module, Symbol::Function(id), function, body)?;
        }
    }
    Ok(())
}

fn check_alignment(align: u32) -> Check {
    require(align.is_power_of_two() && align <= MAX_ALIGN, "alignment is a power of two up to 4096")
}

fn check_declaration(function: &Function) -> Check {
    match (function.linkage, &function.body) {
        (Linkage::Import, body) => require(body.is_none(), "an import cannot have a body")?,
        (_, body) => require(body.is_some(), "only an import can go without a body")?,
    }
    let results = &function.signature.results;
    require(results.len() <= MAX_RESULTS, "a function has at most two results")?;
    check_passed(&[&function.signature.params[..], results].concat())?;
    let takes_address = function.signature.params.first() == Some(&Type::I64);
    let is_fit_barrier = takes_address && results.is_empty();
    require(!function.barrier || is_fit_barrier, "a barrier takes an address and has no result")?;
    if let Some(role) = function.image {
        let params = &function.signature.params;
        let fits = role.takes(params.len())
            && results.len() == usize::from(role.has_result())
            && params.iter().chain(results).all(|&ty| ty == Type::I64);
        require(fits, "the signature does not fit the function's image role")?;
    }
    require(!function.allocates || results == &[Type::I64], "an allocator returns one i64")
}

fn check_passed(types: &[Type]) -> Check {
    require(!types.iter().any(|ty| ty.is_vector()), "a call cannot take or return a vector")
}

fn check_data(data: &Data) -> Check {
    check_alignment(data.align)?;
    require(data.bytes.len() as u64 <= data.size, "the contents are longer than the data")?;
    let inside = data.relocations.iter().all(|entry| u64::from(entry.offset) + 8 <= data.size);
    require(inside, "an address lies outside the data")?;
    require(data.linkage != Linkage::Import || data.bytes.is_empty(), "an import has no contents")
}

/// Unreachable blocks are not checked.
pub(crate) fn verify_body(
    module: &Module,
    symbol: Symbol,
    function: &Function,
    body: &Body,
) -> Result<(), Fault> {
    let cfg = Cfg::new(body);
    let mut checker = Checker {
        module,
        function,
        body,
        dominators: Dominators::new(&cfg),
        homes: index_vec![None; body.values.len()],
    };
    checker.frame().map_err(|message| Fault { symbol, place: None, message })?;
    for &id in cfg.reverse_postorder() {
        let block = &body.blocks[id];
        let at =
            |line| move |message| Fault { symbol, place: Some(Place { block: id, line }), message };
        checker.define(id, &block.params).map_err(at(0))?;
        for (line, inst) in block.insts.iter().enumerate() {
            (checker.available(id, &inst.args).and_then(|()| checker.inst(inst)))
                .and_then(|()| checker.define(id, &inst.results))
                .map_err(at(line))?;
        }
        checker.terminator(id, &block.terminator).map_err(at(block.insts.len()))?;
    }
    Ok(())
}

struct Checker<'a> {
    module: &'a Module,
    function: &'a Function,
    body: &'a Body,
    dominators: Dominators,
    /// The block that defines each value met so far.
    homes: IndexVec<Value, Option<BlockId>>,
}

impl Checker<'_> {
    fn frame(&self) -> Check {
        let slots = &self.body.slots;
        slots.iter().try_for_each(|slot| check_alignment(slot.align))?;
        let bytes = slots.iter().map(|slot| u64::from(slot.size) + u64::from(slot.align));
        require(bytes.sum::<u64>() <= MAX_FRAME_BYTES, "slots must take less than 1 GiB")?;
        let params = &self.body.blocks[Body::ENTRY].params;
        self.matches("the entry block's parameters", params, &self.function.signature.params)
    }

    fn define(&mut self, block: BlockId, values: &[Value]) -> Check {
        let fresh = values.iter().all(|&value| self.homes[value].replace(block).is_none());
        require(fresh, "a value is defined twice")
    }

    fn available(&self, block: BlockId, values: &[Value]) -> Check {
        let reaches = |home| self.dominators.dominates(home, block);
        let Some(&late) = values.iter().find(|&&value| !self.homes[value].is_some_and(reaches))
        else {
            return Ok(());
        };
        let name = self.body.values[late].name.as_ref();
        let subject = name.map_or("an operand".to_owned(), |name| format!("`%{name}`"));
        Err(format!("{subject} is not defined on every path to here"))
    }

    fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.body.type_of(value)).collect()
    }

    fn matches(&self, subject: &str, values: &[Value], wanted: &[Type]) -> Check {
        if values.iter().map(|&value| self.body.type_of(value)).eq(wanted.iter().copied()) {
            return Ok(());
        }
        Err(format!("{subject} are {} but should be {}", list(&self.types(values)), list(wanted)))
    }

    fn inst(&self, inst: &Inst) -> Check {
        use Type::{I8, I64};
        let type_of = |value: Option<&Value>| value.map_or(I64, |&value| self.body.type_of(value));
        let (last, result) = (type_of(inst.args.last()), type_of(inst.results.first()));
        let takes = |args: &[Type], results: &[Type]| {
            self.matches("the operands", &inst.args, args)?;
            self.matches("the results", &inst.results, results)
        };
        let uniform = |float: bool, count: usize, results: &[Type]| {
            let ty = type_of(inst.args.first());
            let kind = if float { "floats" } else { "integers" };
            (ty.is_float() == float).then_some(()).ok_or_else(|| format!("this takes {kind}"))?;
            takes(&[ty; 3][..count], results)
        };
        match inst.op {
            Op::Int(value) => {
                require(
                    !result.is_float() && result.wrap(value) == value,
                    "a bad integer constant",
                )?;
                takes(&[], &[result])
            }
            Op::Float(_) => {
                require(result.is_float() && !result.is_vector(), "a bad float constant")?;
                takes(&[], &[result])
            }
            Op::Vector(_) => takes(&[], &[result.vector()]),
            Op::MulAdd => uniform(true, 3, &[last]),
            Op::Lanes(op) => {
                let vector = type_of(inst.args.first()).vector();
                let within = |lanes: &[u8], vectors: usize| {
                    let exist =
                        lanes.iter().all(|&lane| usize::from(lane) < vectors * vector.lanes());
                    require(exist, "there is no such lane")
                };
                match op {
                    LaneOp::Splat => takes(&[vector.lane()], &[vector]),
                    LaneOp::Extract(lane) => {
                        within(&[lane], 1).and(takes(&[vector], &[vector.lane()]))
                    }
                    LaneOp::Insert(lane) => {
                        within(&[lane], 1).and(takes(&[vector, vector.lane()], &[vector]))
                    }
                    LaneOp::Shuffle(lanes) => within(&lanes, 2).and(takes(&[vector; 2], &[vector])),
                    LaneOp::AllLess => takes(&[vector; 2], &[I8]),
                }
            }
            Op::Unary(op) => uniform(op.is_float(), 1, &[last]),
            Op::Binary(op) => uniform(op.is_float(), 2, &[last]),
            Op::Overflow(_) => uniform(false, 2, &[last, I8]),
            Op::IntCompare(_) => uniform(false, 2, &[I8]),
            Op::FloatCompare(_) => {
                require(!last.is_vector(), "this takes scalars").and(uniform(true, 2, &[I8]))
            }
            Op::Convert(conversion) if converts(conversion, last, result) => {
                takes(&[last], &[result])
            }
            Op::Convert(_) => Err(format!("this cannot convert {last} to {result}")),
            Op::Select => takes(&[I8, last, last], &[last]),
            Op::Load(_) => takes(&[I64], &[result]),
            Op::Store(_) => takes(&[I64, last], &[]),
            Op::SlotAddress(_) | Op::DataAddress(_) | Op::FunctionAddress(_) => takes(&[], &[I64]),
            Op::Call(callee) => {
                let signature = &self.module.functions[callee].signature;
                takes(&signature.params, &signature.results)
            }
            Op::CallIndirect => {
                require(inst.results.len() <= MAX_RESULTS, "a call has at most two results")?;
                check_passed(&self.types(&[&inst.args[..], &inst.results].concat()))?;
                require(self.types(&inst.args).first() == Some(&I64), "the callee should be an i64")
            }
        }
    }

    fn terminator(&self, block: BlockId, terminator: &Terminator) -> Check {
        let operands = terminator.own_operands();
        self.available(block, operands)?;
        for edge in terminator.edges() {
            require(edge.target != Body::ENTRY, "no edge may lead to the entry block")?;
            self.available(block, &edge.args)?;
            let wanted = self.types(&self.body.blocks[edge.target].params);
            self.matches("the arguments", &edge.args, &wanted)?;
        }
        match terminator {
            Terminator::Branch { condition, .. } => {
                require(self.body.type_of(*condition) == Type::I8, "a condition is an i8")
            }
            Terminator::Switch { value, cases, .. } => {
                let (ty, mut seen) = (self.body.type_of(*value), FxHashSet::default());
                require(!ty.is_float(), "a switch takes an integer")?;
                let fit = cases.iter().all(|&(case, _)| ty.wrap(case) == case);
                require(fit, "a case is outside the signed range of the value's type")?;
                require(cases.iter().all(|&(case, _)| seen.insert(case)), "a case is repeated")
            }
            Terminator::Return(_) => {
                self.matches("the results", operands, &self.function.signature.results)
            }
            Terminator::Jump(_) | Terminator::Unreachable => Ok(()),
        }
    }
}

fn converts(conversion: Conversion, from: Type, to: Type) -> bool {
    let (kinds, sizes) = ((from.is_float(), to.is_float()), from.bits().cmp(&to.bits()));
    match conversion {
        Conversion::Bitcast => from != to && sizes.is_eq(),
        _ if from.is_vector() || to.is_vector() => false,
        Conversion::SignExtend | Conversion::ZeroExtend => kinds == (false, false) && sizes.is_lt(),
        Conversion::Narrow => kinds == (false, false) && sizes.is_gt(),
        Conversion::SignedToFloat | Conversion::UnsignedToFloat => kinds == (false, true),
        Conversion::FloatToSigned => kinds == (true, false),
        Conversion::FloatResize => kinds == (true, true) && sizes.is_ne(),
        Conversion::FloatBits => (from, to) == (Type::F64, Type::I64),
    }
}

fn list(types: &[Type]) -> String {
    format!("({})", types.iter().map(Type::to_string).collect::<Vec<_>>().join(", "))
}
