//! The data that describes a program to the runtime.

use std::mem::offset_of;

use davit_diderot_abi::{self as abi, List, traits};
use davit_midend::ir::{Data, DataId, Linkage, Relocation, Symbol};

use super::entries::Entries;
use super::routines::Program;
use super::{Unit, blank_data};
use crate::dump;
use crate::tree::{self, Effect, Input, Preset, Source, Var};
use crate::types::Type;

/// Structures of words, which start as zero and are filled in by offset.
struct Record(Data);

impl Record {
    fn of<T>(count: usize) -> Record {
        let mut data = blank_data();
        data.push_bytes(&vec![0; size_of::<T>() * count.max(1)]);
        Record(data)
    }

    fn word(&mut self, offset: usize, word: u64) {
        self.0.bytes[offset..][..8].copy_from_slice(&word.to_le_bytes());
    }

    fn address(&mut self, offset: usize, target: Symbol) {
        self.0.relocations.push(Relocation { offset: offset as u32, target, addend: 0 });
    }

    fn text(&mut self, unit: &mut Unit, offset: usize, text: &str) {
        self.address(offset, Symbol::Data(unit.string(text)));
    }

    /// A list of `T`, with an entry that `fill` writes for each item.
    fn list<T, Item>(
        &mut self,
        unit: &mut Unit,
        offset: usize,
        items: &[Item],
        fill: impl Fn(&mut Record, &mut Unit, usize, &Item),
    ) {
        let mut entries = Record::of::<T>(items.len());
        items
            .iter()
            .enumerate()
            .for_each(|(index, item)| fill(&mut entries, unit, index * size_of::<T>(), item));
        self.address(
            offset + offset_of!(List<T>, items),
            Symbol::Data(unit.add_data("list", entries.0)),
        );
        self.word(offset + offset_of!(List<T>, count), items.len() as u64);
    }

    fn variable(&mut self, unit: &mut Unit, at: usize, &variable: &Var) {
        let tree::Variable { name, ty, .. } = &unit.program.variables[variable];
        self.text(unit, at + offset_of!(abi::Variable, name), name);
        self.text(unit, at + offset_of!(abi::Variable, type_name), &ty.to_string());
        self.word(at + offset_of!(abi::Variable, offset), unit.layout.offsets[&variable] as u64);
        let format = unit.format(&if let Type::Image(_, shape) = ty {
            Type::Tensor(shape.clone())
        } else {
            ty.clone()
        });
        format.words().enumerate().for_each(|(index, word)| {
            self.word(at + offset_of!(abi::Variable, format) + 8 * index, word)
        });
    }

    fn input(&mut self, unit: &mut Unit, at: usize, input: &Input) {
        self.variable(unit, at + offset_of!(abi::Input, variable), &input.variable);
        self.text(unit, at + offset_of!(abi::Input, help), &input.help);
        let default = input.default.as_ref().map(|default| match default {
            Preset::File(path) => path.to_string(),
            Preset::Value(value) => match dump::constant(value, unit.program.precision) {
                text if value.ty.is_dynamic()
                    || matches!(value.source, Source::Items(_) | Source::Text(_)) =>
                {
                    text
                }
                text => text.replace(['[', ']', ','], ""),
            },
        });
        default
            .iter()
            .for_each(|default| self.text(unit, at + offset_of!(abi::Input, default), default));
        self.word(
            at + offset_of!(abi::Input, is_file),
            matches!(input.default, Some(Preset::File(_))).into(),
        );
        if let Type::Image(dimension, _) = unit.program.variables[input.variable].ty {
            self.word(at + offset_of!(abi::Input, dimension), dimension as u64);
        }
    }
}

pub fn describe(unit: &mut Unit, entries: Entries, prefix: Option<&str>) -> DataId {
    let (program, strand, mut record) =
        (unit.program, &unit.program.strand, Record::of::<Program>(1));
    for (offset, entry) in [
        (offset_of!(Program, defaults), entries.defaults),
        (offset_of!(Program, initialize), entries.initialize),
        (offset_of!(Program, create), entries.create),
        (offset_of!(Program, advance), entries.advance),
        (offset_of!(Program, start), entries.start),
        (offset_of!(Program, update), entries.update),
    ] {
        record.address(offset, Symbol::Function(entry));
    }
    let traits = [
        (traits::GRID, program.creation.is_grid),
        (traits::INDEPENDENT, program.is_independent()),
        (
            traits::PRINTS_AT_CREATION,
            tree::has_effect(&[&program.creation.body, &strand.initialize], Effect::Print),
        ),
        (traits::TAKES_TURNS, strand.takes_turns),
        (traits::HAS_START_METHOD, !strand.start.is_empty()),
        (traits::PRINTS_IN_METHODS, tree::has_effect(&strand.methods(), Effect::Print)),
    ];
    record.word(offset_of!(Program, traits), traits.iter().filter(|it| it.1).map(|it| it.0).sum());
    record.word(offset_of!(Program, globals_size), unit.layout.globals.size as u64);
    record.word(offset_of!(Program, state_size), unit.layout.state.size as u64);
    record.word(offset_of!(Program, shared_size), unit.layout.shared_size as u64);
    strand
        .position
        .iter()
        .for_each(|position| record.variable(unit, offset_of!(Program, position), position));
    record.list::<abi::Input, _>(unit, offset_of!(Program, inputs), &program.inputs, Record::input);
    record.list::<abi::Variable, _>(
        unit,
        offset_of!(Program, outputs),
        &strand.outputs,
        Record::variable,
    );
    for (offset, sequences) in [
        (offset_of!(Program, global_sequences), unit.layout.globals.sequences.clone()),
        (offset_of!(Program, state_sequences), unit.layout.state.sequences.clone()),
    ] {
        record.list::<usize, _>(unit, offset, &sequences, |record, _, at, &offset| {
            record.word(at, offset as u64)
        });
    }
    match prefix {
        Some(prefix) => unit.module.add_data(Data {
            name: format!("{prefix}_program"),
            linkage: Linkage::Export,
            ..record.0
        }),
        None => unit.add_data("program", record.0),
    }
}
