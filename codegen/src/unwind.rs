//! Writes `.eh_frame`, which debuggers and profilers use to walk the stack. Cranelift's own
//! writer uses absolute addresses, which a position-independent executable would have to patch.

use anyhow::{Context, Result};
use cranelift_codegen::gimli::write::{
    Address, EhFrame, EndianVec, FrameTable, RelocateWriter, Relocation, RelocationTarget,
};
use cranelift_codegen::gimli::{DW_EH_PE_pcrel, DW_EH_PE_sdata4, LittleEndian};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::isa::unwind::UnwindInfo;
use cranelift_object::object::write::{self as elf, Object, StandardSection, SymbolId};
use cranelift_object::object::{RelocationEncoding, RelocationFlags, RelocationKind};

const PC_RELATIVE: RelocationFlags = RelocationFlags::Generic {
    kind: RelocationKind::Relative,
    encoding: RelocationEncoding::Generic,
    size: 32,
};

pub fn write(
    object: &mut Object,
    frames: &[(SymbolId, &UnwindInfo)],
    isa: &dyn TargetIsa,
) -> Result<()> {
    let mut common = isa.create_systemv_cie().context("the target has no unwind format")?;
    common.fde_address_encoding = DW_EH_PE_pcrel | DW_EH_PE_sdata4;
    let mut table = FrameTable::default();
    let common = table.add_cie(common);
    for (symbol, (_, unwind)) in frames.iter().enumerate() {
        if let UnwindInfo::SystemV(frame) = unwind {
            table.add_fde(common, frame.to_fde(Address::Symbol { symbol, addend: 0 }));
        }
    }

    let mut contents =
        EhFrame(Contents { bytes: EndianVec::new(LittleEndian), relocations: vec![] });
    table.write_eh_frame(&mut contents)?;
    let section = object.section_id(StandardSection::EhFrame);
    object.append_section_data(section, contents.0.bytes.slice(), 8);
    for &Relocation { offset, target, addend, .. } in &contents.0.relocations {
        let RelocationTarget::Symbol(index) = target else { unreachable!("frames name functions") };
        let (offset, symbol) = (offset as u64, frames[index].0);
        object.add_relocation(
            section,
            elf::Relocation { offset, symbol, addend, flags: PC_RELATIVE },
        )?;
    }
    Ok(())
}

struct Contents {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<Relocation>,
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
