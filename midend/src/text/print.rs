//! Writes a module as text. Constants appear where they are used, and values and blocks are
//! numbered afresh, so that equal programs print alike.

use std::fmt::Write;

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::lex::is_word_byte;
use super::{ALIAS_KINDS, IMAGE_ROLES, INLININGS, LINKAGES, OPERATIONS, word_for};
use crate::analysis::Cfg;
use crate::ir::{
    Access, AliasSet, BlockId, Body, Data, Edge, Function, Inlining, Inst, LaneOp, Linkage, Module,
    Op, Origin, Position, Symbol, Terminator, Type, Value,
};

pub fn print(module: &Module) -> String {
    let mut text = String::new();
    for file in &module.files {
        let _ = writeln!(text, "file {}", quoted(file.as_bytes()));
    }
    for class in &module.aliases {
        let _ = write!(text, "alias {} {}", name(&class.name), word_for(ALIAS_KINDS, &class.kind));
        if let Some(outer) = class.within {
            let _ = write!(text, " within {}", name(&module.aliases[outer].name));
        }
        if let Some((least, greatest)) = class.bounds {
            let _ = write!(text, " from {} to {}", integer(least), integer(greatest));
        }
        text.push('\n');
    }
    for data in &module.data {
        text += &print_data(module, data);
    }
    for function in &module.functions {
        if !text.is_empty() && (function.body.is_some() || text.ends_with("\n}\n")) {
            text.push('\n');
        }
        text += &print_function(module, function, function.body.as_ref());
    }
    text
}

/// The body is given apart, since a pass may have taken it out of the function.
pub fn print_function(module: &Module, function: &Function, body: Option<&Body>) -> String {
    let signature = &function.signature;
    let mut text = heading(function.linkage, "function", &function.name);
    let _ = write!(text, "({})", commas(&signature.params, Type::to_string));
    if !signature.results.is_empty() {
        let _ = write!(text, " -> {}", commas(&signature.results, Type::to_string));
    }
    if function.inlining != Inlining::Auto {
        let _ = write!(text, " {}", word_for(INLININGS, &function.inlining));
    }
    if let Some(role) = &function.image {
        let _ = write!(text, " {}", word_for(IMAGE_ROLES, role));
    }
    if function.allocates {
        text += " allocates";
    }
    if function.barrier {
        text += " barrier";
    }
    for (word, set) in [("reads", &function.effects.reads), ("writes", &function.effects.writes)] {
        if let AliasSet::Only(classes) = set {
            let names = commas(classes, |&class| name(&module.aliases[class].name));
            let _ = write!(text, " {word}({names})");
        }
    }
    if let Some(known) = &function.origin {
        let _ = write!(text, " origin {}", origin(known));
    }
    match body {
        Some(body) => text + " {\n" + &BodyPrinter::new(module, body).print() + "}\n",
        None => text + "\n",
    }
}

fn heading(linkage: Linkage, kind: &str, symbol: &str) -> String {
    match linkage {
        Linkage::Local => format!("{kind} @{}", name(symbol)),
        _ => format!("{} {kind} @{}", word_for(LINKAGES, &linkage), name(symbol)),
    }
}

fn print_data(module: &Module, data: &Data) -> String {
    let mut relocations = data.relocations.clone();
    relocations.sort_by_key(|relocation| relocation.offset);
    let mut items = Vec::new();
    let mut done = 0;
    for relocation in relocations {
        plain_items(data, done, relocation.offset.into(), &mut items);
        items.push(address(module, relocation.target) + &offset(relocation.addend));
        done = u64::from(relocation.offset) + 8;
    }
    plain_items(data, done, data.size, &mut items);

    let mut text = heading(data.linkage, "data", &data.name);
    if data.writable {
        text += " writable";
    }
    text += &alignment(data.align);
    if !items.is_empty() {
        let _ = write!(text, " {{ {} }}", items.join(", "));
    }
    text + "\n"
}

/// Shows bytes as a string if most are printable, and as words otherwise.
fn plain_items(data: &Data, start: u64, end: u64, items: &mut Vec<String>) {
    let stored = |offset: u64| data.bytes.len().min(offset as usize);
    let bytes = &data.bytes[stored(start)..stored(end)];
    let printable = bytes.iter().filter(|byte| (b' '..=b'~').contains(byte)).count();
    let (words, rest) =
        if printable * 2 > bytes.len() { (&[][..], bytes) } else { bytes.as_chunks() };
    items.extend(words.iter().map(|&word| integer(i64::from_le_bytes(word))));
    if !rest.is_empty() {
        items.push(quoted(rest));
    }
    let zeros = end - start - bytes.len() as u64;
    if zeros > 0 {
        items.push(format!("zeros {zeros}"));
    }
}

struct BodyPrinter<'a> {
    module: &'a Module,
    body: &'a Body,
    cfg: Cfg,
    /// How each value is written where it is used.
    operands: IndexVec<Value, String>,
}

impl<'a> BodyPrinter<'a> {
    fn new(module: &'a Module, body: &'a Body) -> Self {
        let cfg = Cfg::new(body);
        let mut operands = index_vec![String::new(); body.values.len()];
        let mut counts: FxHashMap<&str, u32> = FxHashMap::default();
        for block in cfg.reverse_postorder().iter().map(|&block| &body.blocks[block]) {
            for inst in block.insts.iter().filter(|inst| inst.op.is_constant()) {
                operands[inst.results[0]] =
                    constant(module, inst.op, body.type_of(inst.results[0]));
            }
            for value in block.definitions() {
                if !operands[value].is_empty() {
                    continue;
                }
                let stem = body.values[value].name.as_deref().unwrap_or_default();
                let stem = stem.trim_start_matches(|first: char| first.is_ascii_digit());
                let count = counts.entry(stem).or_default();
                operands[value] = match *count {
                    _ if stem.is_empty() => format!("%{count}"),
                    0 if !stem.contains('.') => format!("%{}", name(stem)),
                    _ => format!("%{}", name(&format!("{stem}.{count}"))),
                };
                *count += 1;
            }
        }
        BodyPrinter { module, body, cfg, operands }
    }

    fn print(&self) -> String {
        let mut text = String::new();
        for (id, slot) in self.body.slots.iter_enumerated() {
            let _ = writeln!(text, "  slot ${} {}{}", id.index(), slot.size, alignment(slot.align));
        }
        for call in self.body.inlined.iter() {
            let _ =
                writeln!(text, "  inlined.call {} called{}", origin(&call.callee), place(call.at));
        }
        for &id in self.cfg.reverse_postorder() {
            let block = &self.body.blocks[id];
            let cold = if block.cold { " cold" } else { "" };
            let _ = writeln!(text, "{}{cold}:", self.label(id, &self.definitions(&block.params)));
            for inst in block.insts.iter().filter(|inst| !inst.op.is_constant()) {
                let equals = if inst.results.is_empty() { "" } else { " = " };
                let (results, operation) = (self.definitions(&inst.results), self.operation(inst));
                let _ = writeln!(text, "  {results}{equals}{operation}{}", place(inst.position));
            }
            let terminator = self.terminator(&block.terminator);
            let _ = writeln!(text, "  {terminator}{}", place(block.position));
        }
        text
    }

    fn label(&self, block: BlockId, values: &str) -> String {
        match values {
            "" => format!("b{}", self.cfg.rank(block)),
            _ => format!("b{}({values})", self.cfg.rank(block)),
        }
    }

    fn definitions(&self, values: &[Value]) -> String {
        commas(values, |&value| match self.body.type_of(value) {
            Type::I64 => self.operands[value].clone(),
            ty => format!("{}: {ty}", self.operands[value]),
        })
    }

    fn uses(&self, values: &[Value]) -> String {
        commas(values, |&value| match self.operands[value].as_str() {
            "" => "%undefined".to_owned(),
            operand => operand.to_owned(),
        })
    }

    fn operation(&self, inst: &Inst) -> String {
        let (first, rest) = inst.args.split_at(inst.args.len().min(1));
        let location = |access: Access| {
            let class = name(&self.module.aliases[access.alias].name);
            format!("{class} {}{}", self.uses(first), offset(access.offset.into()))
        };
        match inst.op {
            Op::Load(access) => format!("load {}", location(access)),
            Op::Store(access) => format!("store {}, {}", location(access), self.uses(rest)),
            Op::Call(callee) => {
                let callee = address(self.module, Symbol::Function(callee));
                format!("call {callee}({})", self.uses(&inst.args))
            }
            Op::CallIndirect => format!("call.indirect {}({})", self.uses(first), self.uses(rest)),
            Op::Lanes(LaneOp::Extract(lane)) => format!("extract.{lane} {}", self.uses(first)),
            Op::Lanes(LaneOp::Insert(lane)) => format!("insert.{lane} {}", self.uses(&inst.args)),
            Op::Lanes(LaneOp::Shuffle(lanes)) => {
                let lanes = &lanes[..self.body.type_of(inst.args[0]).lanes()];
                let digits = String::from_iter(lanes.iter().map(u8::to_string));
                format!("shuffle.{digits} {}", self.uses(&inst.args))
            }
            op => format!("{} {}", word_for(OPERATIONS, &op), self.uses(&inst.args)),
        }
    }

    fn terminator(&self, terminator: &Terminator) -> String {
        let edge = |edge: &Edge| self.label(edge.target, &self.uses(&edge.args));
        let operands = self.uses(terminator.own_operands());
        match terminator {
            Terminator::Jump(target) => format!("jump {}", edge(target)),
            Terminator::Branch { then, otherwise, .. } => {
                format!("branch {operands}, {}, {}", edge(then), edge(otherwise))
            }
            Terminator::Switch { cases, default, .. } => {
                let cases =
                    cases.iter().map(|(case, target)| format!("{case}: {}, ", edge(target)));
                format!("switch {operands}, {}default: {}", String::from_iter(cases), edge(default))
            }
            Terminator::Return(values) if values.is_empty() => "return".to_owned(),
            Terminator::Return(_) => format!("return {operands}"),
            Terminator::Unreachable => "unreachable".to_owned(),
        }
    }
}

fn constant(module: &Module, op: Op, ty: Type) -> String {
    match op {
        Op::Int(value) if ty == Type::I64 => integer(value),
        Op::Int(value) => format!("{}:{ty}", integer(value)),
        Op::Float(bits) if f64::from_bits(bits).is_nan() => format!("{bits:#x}:{ty}"),
        Op::Float(bits) if ty == Type::F64 => format!("{:?}", f64::from_bits(bits)),
        Op::Float(bits) => format!("{:?}:{ty}", f64::from_bits(bits)),
        Op::Vector(_) => {
            let lanes = Vec::from_iter((0..ty.lanes()).filter_map(|index| op.lane(ty, index)));
            let lane = |lane: &f64| constant(module, Op::Float(lane.to_bits()), Type::F64);
            format!("{{{}}}", commas(&lanes, lane))
        }
        Op::SlotAddress(slot) => format!("${}", slot.index()),
        _ => address(module, op.symbol().expect("the other constants are addresses")),
    }
}

fn integer(value: i64) -> String {
    match value.unsigned_abs() {
        0..=0x7fff_fffe => value.to_string(),
        magnitude => format!("{}{magnitude:#x}", if value < 0 { "-" } else { "" }),
    }
}

fn offset(bytes: i64) -> String {
    if bytes == 0 { String::new() } else { format!("{bytes:+}") }
}

fn alignment(align: u32) -> String {
    if align == 8 { String::new() } else { format!(" align {align}") }
}

fn origin(origin: &Origin) -> String {
    name(&origin.name) + &place(origin.declared)
}

fn place(Position { file, line, column, inlined }: Position) -> String {
    let call = inlined.map_or(String::new(), |call| format!(" in {}", call.index()));
    if line == 0 { String::new() } else { format!(" at {}:{line}:{column}{call}", file.index()) }
}

fn address(module: &Module, symbol: Symbol) -> String {
    format!("@{}", name(module.symbol_name(symbol)))
}

fn name(text: &str) -> String {
    let plain = text.starts_with(|first: char| !first.is_ascii_digit());
    if plain && text.bytes().all(is_word_byte) { text.to_owned() } else { quoted(text.as_bytes()) }
}

fn quoted(bytes: &[u8]) -> String {
    let escaped = bytes.iter().map(|&byte| match byte {
        b'\n' => "\\n".to_owned(),
        b' '..=b'~' if byte != b'"' && byte != b'\\' => char::from(byte).to_string(),
        _ => format!("\\{byte:02x}"),
    });
    format!("\"{}\"", String::from_iter(escaped))
}

fn commas<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(", ")
}
