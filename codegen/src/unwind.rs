//! Writes `.eh_frame`, which debuggers and profilers use to walk the stack. Cranelift's own
//! writer uses absolute addresses, which a position-independent executable would have to patch.

use anyhow::{Context, Result};
use cranelift_codegen::gimli::write::{Address, EhFrame, FrameTable, RelocationTarget};
use cranelift_codegen::gimli::{DW_EH_PE_pcrel, DW_EH_PE_sdata4};
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::isa::unwind::UnwindInfo;
use cranelift_object::object::write::{Object, StandardSection, SymbolId};

use crate::machine_code::MachineCode;
use crate::sections::Contents;

pub fn write(
    object: &mut Object,
    functions: &[(SymbolId, &MachineCode)],
    isa: &dyn TargetIsa,
) -> Result<()> {
    let mut common = isa.create_systemv_cie().context("the target has no unwind format")?;
    common.fde_address_encoding = DW_EH_PE_pcrel | DW_EH_PE_sdata4;
    let mut table = FrameTable::default();
    let common = table.add_cie(common);
    for (symbol, (_, code)) in functions.iter().enumerate() {
        if let Some(UnwindInfo::SystemV(frame)) = &code.unwind {
            table.add_fde(common, frame.to_fde(Address::Symbol { symbol, addend: 0 }));
        }
    }

    let mut contents = EhFrame(Contents::new());
    table.write_eh_frame(&mut contents)?;
    let section = object.section_id(StandardSection::EhFrame);
    contents.0.store(object, section, 8, |target| match target {
        RelocationTarget::Symbol(index) => functions[index].0,
        RelocationTarget::Section(_) => unreachable!("frames name functions"),
    })
}
