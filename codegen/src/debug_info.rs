//! Writes the DWARF that `-g` asks for: a table of lines, and a tree of functions and the calls
//! that were inlined into them. It describes the machine code, and never changes it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::Result;
use cranelift_codegen::gimli::write::{
    self as dwarf, Address, AttributeValue, DwarfUnit, LineProgram, LineString, RangeList,
    RelocationTarget, Sections, UnitEntryId,
};
use cranelift_codegen::gimli::{self, DwAt, Encoding, Format};
use cranelift_object::object::SectionKind;
use cranelift_object::object::write::{Object, SymbolId};
use davit_midend::ir::{
    FileId, Function, InlinedCalls, InlinedId, Linkage, Module, Origin, Position, Symbol,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::machine_code::MachineCode;
use crate::reference::Reference;
use crate::sections::Contents;

/// Version 4 has all that is needed here, and older tools such as valgrind 3.19 read it whole.
const ENCODING: Encoding = Encoding { format: Format::Dwarf32, version: 4, address_size: 8 };

/// Relative paths start from `folder`.
pub fn write(
    object: &mut Object,
    module: &Module,
    functions: &[(SymbolId, &MachineCode)],
    folder: &Path,
) -> Result<()> {
    let mut writer = Writer::new(module, folder);
    let mut extents = Vec::new();
    for (symbol, (_, code)) in functions.iter().enumerate() {
        if let Reference::Symbol(Symbol::Function(id)) = code.function
            && let function @ Function { origin: Some(origin), body: Some(body), .. } =
                &module.functions[id]
        {
            let stretches = stretches(code, origin.declared);
            writer.lines(symbol, &stretches, &body.inlined);
            let entry = writer.function(symbol, code, origin, function.linkage);
            writer.inlined_calls(symbol, entry, &stretches, &body.inlined);
            extents.push(range(symbol, &(0..code.bytes.len() as u32)));
        }
    }
    if extents.is_empty() {
        return Ok(());
    }
    writer.set_ranges(writer.dwarf.unit.root(), extents);

    let mut contents = Sections::new(Contents::new());
    writer.dwarf.write(&mut contents)?;
    let mut sections = Vec::new();
    contents.for_each(|id, contents| {
        if !contents.is_empty() {
            let section = object.add_section(Vec::new(), id.name().into(), SectionKind::Debug);
            sections.push((id, object.section_symbol(section), section, contents));
        }
        anyhow::Ok(())
    })?;
    let symbol = |target| match target {
        RelocationTarget::Symbol(index) => functions[index].0,
        RelocationTarget::Section(id) => {
            sections.iter().find(|section| section.0 == id).expect("it has what is referred to").1
        }
    };
    sections.iter().try_for_each(|&(.., section, bytes)| bytes.store(object, section, 1, symbol))
}

/// Consecutive bytes of a function that have one position.
type Stretch = (Range<u32>, Position);

/// The prologue stands for the declaration, and each position lasts until the next.
fn stretches(code: &MachineCode, declared: Position) -> Vec<Stretch> {
    let starts = std::iter::once((0, declared)).chain(code.positions.iter().copied());
    let ends = code.positions.iter().map(|&(offset, _)| offset).chain([code.bytes.len() as u32]);
    starts.zip(ends).map(|((start, position), end)| (start..end, position)).collect()
}

fn address(symbol: usize, offset: u32) -> Address {
    Address::Symbol { symbol, addend: offset.into() }
}

fn range(symbol: usize, bytes: &Range<u32>) -> dwarf::Range {
    dwarf::Range::StartEnd { begin: address(symbol, bytes.start), end: address(symbol, bytes.end) }
}

/// A zero byte would end the string, and an empty path the table of files.
fn text(name: &str) -> Vec<u8> {
    if name.is_empty() { "?".into() } else { name.replace('\0', "?").into() }
}

struct Writer<'a> {
    module: &'a Module,
    dwarf: DwarfUnit,
    files: FxHashMap<FileId, dwarf::FileId>,
    /// The entry that all the inlined copies of a function refer to.
    inlined: FxHashMap<&'a Origin, UnitEntryId>,
}

impl<'a> Writer<'a> {
    fn new(module: &'a Module, folder: &Path) -> Self {
        let folder = folder.as_os_str().as_bytes().to_vec();
        let source = text(module.files.first().map_or("", String::as_str));
        let mut dwarf = DwarfUnit::new(ENCODING);
        let [directory, file] = [&folder, &source].map(|it| LineString::String(it.clone()));
        dwarf.unit.line_program =
            LineProgram::new(ENCODING, Default::default(), directory, None, file, None);
        let root = dwarf.unit.get_mut(dwarf.unit.root());
        let producer = concat!("davit ", env!("CARGO_PKG_VERSION"));
        root.set(gimli::DW_AT_producer, AttributeValue::String(producer.into()));
        root.set(gimli::DW_AT_name, AttributeValue::String(source));
        root.set(gimli::DW_AT_comp_dir, AttributeValue::String(folder));
        // An object may mix languages. Under any but C's kin, addr2line and so perf take names for
        // mangled, and show symbols in their place.
        root.set(gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_C));
        // The base of all ranges, each of which is relocated by itself.
        root.set(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
        Writer { module, dwarf, files: FxHashMap::default(), inlined: FxHashMap::default() }
    }

    fn file(&mut self, file: FileId) -> dwarf::FileId {
        let lines = &mut self.dwarf.unit.line_program;
        *self.files.entry(file).or_insert_with(|| {
            let path = text(self.module.files.get(file).map_or("", String::as_str));
            lines.add_file(LineString::String(path), lines.default_directory(), None)
        })
    }

    fn lines(&mut self, symbol: usize, stretches: &[Stretch], calls: &InlinedCalls) {
        self.dwarf.unit.line_program.begin_sequence(Some(address(symbol, 0)));
        let mut entered = FxHashSet::default();
        for (index, (bytes, position)) in stretches.iter().enumerate() {
            // The line of an inlined call may have no code of its own to take a breakpoint.
            let new = calls.around(*position).take_while(|&call| entered.insert(call));
            for call in Vec::from_iter(new).into_iter().rev() {
                self.row(bytes.start, calls[call].at, false);
            }
            self.row(bytes.start, *position, index == 1);
        }
        let (last, _) = stretches.last().expect("there is a prologue");
        self.dwarf.unit.line_program.end_sequence(last.end.into());
    }

    fn row(&mut self, offset: u32, position: Position, ends_prologue: bool) {
        let file = self.file(position.file);
        let row = self.dwarf.unit.line_program.row();
        (row.address_offset, row.prologue_end) = (offset.into(), ends_prologue);
        (row.file, row.line, row.column) = (file, position.line.into(), position.column.into());
        self.dwarf.unit.line_program.generate_row();
    }

    fn function(
        &mut self,
        symbol: usize,
        code: &MachineCode,
        origin: &Origin,
        linkage: Linkage,
    ) -> UnitEntryId {
        let id = self.subprogram(origin);
        let entry = self.dwarf.unit.get_mut(id);
        entry.set(gimli::DW_AT_low_pc, AttributeValue::Address(address(symbol, 0)));
        entry.set(gimli::DW_AT_high_pc, AttributeValue::Udata(code.bytes.len() as u64));
        if linkage == Linkage::Export {
            entry.set(gimli::DW_AT_external, AttributeValue::FlagPresent);
        }
        id
    }

    fn subprogram(&mut self, origin: &Origin) -> UnitEntryId {
        let id = self.dwarf.unit.add(self.dwarf.unit.root(), gimli::DW_TAG_subprogram);
        let name = AttributeValue::StringRef(self.dwarf.strings.add(text(&origin.name)));
        self.dwarf.unit.get_mut(id).set(gimli::DW_AT_name, name);
        self.set_place(id, gimli::DW_AT_decl_file, gimli::DW_AT_decl_line, origin.declared);
        id
    }

    fn inlined_calls(
        &mut self,
        symbol: usize,
        function: UnitEntryId,
        stretches: &[Stretch],
        calls: &'a InlinedCalls,
    ) {
        let mut extents = BTreeMap::<InlinedId, Vec<Range<u32>>>::new();
        for (bytes, position) in stretches {
            for call in calls.around(*position) {
                let ranges = extents.entry(call).or_default();
                match ranges.last_mut() {
                    Some(last) if last.end == bytes.start => last.end = bytes.end,
                    _ => ranges.push(bytes.clone()),
                }
            }
        }
        // A call comes after the one that it is inside.
        let mut entries = FxHashMap::default();
        for (call, ranges) in extents {
            let (callee, at) = (self.inlined_function(&calls[call].callee), calls[call].at);
            let parent = at.inlined.map_or(function, |outer| entries[&outer]);
            let id = self.dwarf.unit.add(parent, gimli::DW_TAG_inlined_subroutine);
            let entry = self.dwarf.unit.get_mut(id);
            entry.set(gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(callee));
            self.set_place(id, gimli::DW_AT_call_file, gimli::DW_AT_call_line, at);
            self.set_ranges(id, ranges.iter().map(|bytes| range(symbol, bytes)).collect());
            entries.insert(call, id);
        }
    }

    fn inlined_function(&mut self, origin: &'a Origin) -> UnitEntryId {
        if let Some(&id) = self.inlined.get(origin) {
            return id;
        }
        let id = self.subprogram(origin);
        let inlined = AttributeValue::Inline(gimli::DW_INL_inlined);
        self.dwarf.unit.get_mut(id).set(gimli::DW_AT_inline, inlined);
        self.inlined.insert(origin, id);
        id
    }

    fn set_place(&mut self, entry: UnitEntryId, file: DwAt, line: DwAt, position: Position) {
        if position.line > 0 {
            let number = self.file(position.file);
            let entry = self.dwarf.unit.get_mut(entry);
            entry.set(file, AttributeValue::FileIndex(Some(number)));
            entry.set(line, AttributeValue::Udata(position.line.into()));
        }
    }

    fn set_ranges(&mut self, entry: UnitEntryId, ranges: Vec<dwarf::Range>) {
        let list = AttributeValue::RangeListRef(self.dwarf.unit.ranges.add(RangeList(ranges)));
        self.dwarf.unit.get_mut(entry).set(gimli::DW_AT_ranges, list);
    }
}
