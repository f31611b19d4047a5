//! Turns the simplified program into IR: the functions that the runtime calls, and the data that
//! describes them to it.

mod code;
mod description;
mod entries;
mod layout;
mod operations;
mod probe;
mod routines;
mod statements;
mod vectors;

use std::rc::Rc;

use davit_diderot_abi::Format;
use davit_frontend::{Context, Sources};
use davit_midend::ir::{Data, DataId, FuncId, Linkage, Module, Symbol};
use rustc_hash::FxHashMap;

use crate::tree::{Operand, Program, Source};
use crate::types::Type;
use layout::Layout;

/// With a `prefix` the module exports its description under it, for a C program, and has no `main`.
pub fn lower(program: &Program, prefix: Option<&str>, context: &Context) -> Module {
    let mut unit = Unit {
        program,
        sources: &context.sources,
        has_fma: context.options.has_fma,
        layout: Layout::new(program),
        module: Module::default(),
        set_up_strand: None,
        imports: FxHashMap::default(),
        strings: FxHashMap::default(),
        formats: FxHashMap::default(),
        constants: FxHashMap::default(),
    };
    let entries = entries::define(&mut unit);
    let description = description::describe(&mut unit, entries, prefix);
    if prefix.is_none() {
        entries::define_main(&mut unit, description);
    }
    unit.module
}

struct Unit<'a> {
    program: &'a Program,
    sources: &'a Sources,
    has_fma: bool,
    layout: Layout,
    module: Module,
    /// Gives a strand's state variables their first values, once its parameters are stored.
    set_up_strand: Option<FuncId>,
    imports: FxHashMap<String, FuncId>,
    strings: FxHashMap<Rc<str>, DataId>,
    formats: FxHashMap<Format, DataId>,
    constants: FxHashMap<Operand, DataId>,
}

impl Unit<'_> {
    fn format(&self, ty: &Type) -> Format {
        self.program.precision.format(ty)
    }

    fn add_data(&mut self, kind: &str, mut data: Data) -> DataId {
        data.name = format!("diderot.{kind}.{}", self.module.data.len());
        self.module.add_data(data)
    }

    fn string(&mut self, text: &str) -> DataId {
        self.strings.get(text).copied().unwrap_or_else(|| {
            let mut data = Data { align: 1, ..blank_data() };
            data.push_bytes(text.as_bytes()).push_bytes(&[0]);
            let id = self.add_data("text", data);
            *self.strings.entry(text.into()).or_insert(id)
        })
    }

    fn format_data(&mut self, format: Format) -> DataId {
        self.formats.get(&format).copied().unwrap_or_else(|| {
            let mut data = blank_data();
            format.words().for_each(|word| _ = data.push_word(word));
            let id = self.add_data("format", data);
            *self.formats.entry(format).or_insert(id)
        })
    }

    /// A constant of a fixed size, as it lies in memory.
    fn constant_data(&mut self, constant: &Operand) -> DataId {
        self.constants.get(constant).copied().unwrap_or_else(|| {
            let mut data = Data { align: 16, ..blank_data() };
            self.push_constant(&mut data, constant);
            let id = self.add_data("constant", data);
            *self.constants.entry(constant.clone()).or_insert(id)
        })
    }

    fn push_constant(&mut self, data: &mut Data, constant: &Operand) {
        let (format, start) = (self.format(&constant.ty), data.size as usize);
        let width = format.scalar.bytes();
        match &constant.source {
            Source::Int(number) => _ = data.push_bytes(&number.to_le_bytes()[..width]),
            Source::Text(text) => _ = data.push_address(Symbol::Data(self.string(text)), 0),
            Source::Items(items) => items.iter().for_each(|item| self.push_constant(data, item)),
            Source::Reals(components) => {
                for (&bits, offset) in components.iter().zip(format.offsets()) {
                    let bits = if width == 4 {
                        (f64::from_bits(bits) as f32).to_bits().into()
                    } else {
                        bits
                    };
                    data.push_zeros((start + offset) as u64 - data.size)
                        .push_bytes(&bits.to_le_bytes()[..width]);
                }
                data.push_zeros((start + format.bytes()) as u64 - data.size);
            }
            Source::Variable(_) => unreachable!("it is a constant"),
        }
    }
}

fn blank_data() -> Data {
    Data::new("", Linkage::Local, false)
}
