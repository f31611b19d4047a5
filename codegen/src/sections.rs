//! Carries what gimli writes, with its relocations, into sections of an object file.

use anyhow::Result;
use cranelift_codegen::gimli::write::{EndianVec, RelocateWriter, Relocation, RelocationTarget};
use cranelift_codegen::gimli::{self, LittleEndian};
use cranelift_object::object::write::{self as elf, Object, SectionId, SymbolId};
use cranelift_object::object::{RelocationEncoding, RelocationFlags, RelocationKind};

#[derive(Clone)]
pub struct Contents {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<Relocation>,
}

impl Contents {
    pub fn new() -> Self {
        Contents { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.slice().is_empty()
    }

    /// Fills an empty section. `symbol` gives what a relocation's target stands for.
    pub fn store(
        &self,
        object: &mut Object,
        section: SectionId,
        align: u64,
        symbol: impl Fn(RelocationTarget) -> SymbolId,
    ) -> Result<()> {
        object.append_section_data(section, self.bytes.slice(), align);
        for &Relocation { offset, size, target, addend, eh_pe } in &self.relocations {
            let is_relative = eh_pe.is_some_and(|it| it.application() == gimli::DW_EH_PE_pcrel);
            let flags = RelocationFlags::Generic {
                kind: if is_relative { RelocationKind::Relative } else { RelocationKind::Absolute },
                encoding: RelocationEncoding::Generic,
                size: size * 8,
            };
            // In a shared library an export's name may come to mean another object's function.
            let (symbol, start) =
                object.symbol_section_and_offset(symbol(target)).expect("the target is defined");
            let (offset, addend) = (offset as u64, addend + start as i64);
            object.add_relocation(section, elf::Relocation { offset, symbol, addend, flags })?;
        }
        Ok(())
    }
}

impl RelocateWriter for Contents {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: Relocation) {
        self.relocations.push(relocation);
    }
}
