//! Compiles functions to machine code in parallel. Each is compiled alone and the results keep
//! their order, so the number of threads changes no byte.

use anyhow::{Context as _, Result, anyhow, bail};
use cranelift_codegen::binemit::Reloc;
use cranelift_codegen::ir::{self as clif, ExternalName};
use cranelift_codegen::isa::unwind::UnwindInfo;
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::{Context, FinalizedMachReloc, FinalizedRelocTarget};
use davit_midend::ir::{FuncId, Module, Position, Symbol};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::reference::{Reference, References};
use crate::translate::{Translated, translate};
use crate::{Options, cold_calls};

/// Past this many instructions the backtracking register allocator takes seconds.
const HUGE_FUNCTION: usize = 50_000;
/// Cranelift's verifier is quadratic in parameters, of which a large C struct makes thousands.
const MANY_PARAMETERS: usize = 2000;

pub struct MachineCode {
    pub function: Reference,
    pub bytes: Vec<u8>,
    pub align: u32,
    pub relocations: Vec<Relocation>,
    pub unwind: Option<UnwindInfo>,
    /// Under `-g`, each offset at which the source position changes.
    pub positions: Vec<(u32, Position)>,
    /// Cranelift's text, which names references by number.
    pub listing: Option<(String, References)>,
}

pub struct Relocation {
    pub offset: u32,
    pub kind: Reloc,
    pub target: Reference,
    pub addend: i64,
}

pub struct Compiler<'a> {
    options: &'a Options,
    with_listing: bool,
    isa: OwnedTargetIsa,
    isa_for_huge: OwnedTargetIsa,
    isa_for_wide: OwnedTargetIsa,
}

impl<'a> Compiler<'a> {
    pub fn new(options: &'a Options, with_listing: bool) -> Result<Self> {
        let isa = options.cpu.isa(&[])?;
        let quick = ("regalloc_algorithm", "single_pass");
        let isa_for_huge = options.cpu.isa(&[quick])?;
        let isa_for_wide = options.cpu.isa(&[quick, ("enable_verifier", "false")])?;
        Ok(Compiler { options, with_listing, isa, isa_for_huge, isa_for_wide })
    }

    /// The module's functions, then the thunks that they call.
    pub fn compile_module(&self, module: &Module) -> Result<Vec<MachineCode>> {
        let functions: Vec<_> = (0..module.functions.len())
            .into_par_iter()
            .with_max_len(1)
            .filter_map(|index| self.compile_function(module, FuncId::new(index)))
            .collect();
        let mut code = functions.into_iter().collect::<Result<Vec<_>>>()?;

        let mut seen = FxHashSet::default();
        let mut thunks = Vec::new();
        for Relocation { target, .. } in code.iter().flat_map(|code| &code.relocations) {
            if let Reference::Thunk(signature) = target
                && seen.insert(signature)
            {
                let function = cold_calls::thunk(signature, self.options.cpu.target(), &*self.isa);
                let thunk = Translated {
                    function,
                    references: References::default(),
                    positions: Vec::new(),
                };
                thunks.push(self.compile(target.clone(), thunk, &*self.isa)?);
            }
        }
        code.append(&mut thunks);
        Ok(code)
    }

    fn compile_function(&self, module: &Module, id: FuncId) -> Option<Result<MachineCode>> {
        let function = &module.functions[id];
        let body = function.body.as_ref()?;
        let isa = match body.size() {
            _ if function.signature.params.len() > MANY_PARAMETERS => &*self.isa_for_wide,
            ..=HUGE_FUNCTION => &*self.isa,
            _ => &*self.isa_for_huge,
        };
        let translated = translate(module, function, body, self.options, isa);
        let code = self.compile(Reference::Symbol(Symbol::Function(id)), translated, isa);
        Some(code.with_context(|| format!("cannot generate code for `{}`", function.name)))
    }

    fn compile(
        &self,
        name: Reference,
        Translated { function, references, positions }: Translated,
        isa: &dyn TargetIsa,
    ) -> Result<MachineCode> {
        let mut context = Context::for_function(function);
        context.set_disasm(self.with_listing);
        context.compile(isa, &mut Default::default()).map_err(|error| anyhow!(error.inner))?;
        let code = context.take_compiled_code().expect("the function was just compiled");
        let resolve = |relocation| resolve(relocation, &context.func, &references);
        let located = code.buffer.get_srclocs_sorted().iter();
        let mut changes: Vec<_> = located
            .filter(|range| range.start < range.end && !range.loc.is_default())
            .map(|range| (range.start, positions[range.loc.bits() as usize]))
            .collect();
        changes.dedup_by_key(|&mut (_, position)| position);
        Ok(MachineCode {
            function: name,
            bytes: code.code_buffer().to_vec(),
            align: code.buffer.alignment,
            relocations: code.buffer.relocs().iter().map(resolve).collect::<Result<_>>()?,
            unwind: code.create_unwind_info(isa)?,
            positions: changes,
            listing: code.vcode.map(|text| (text, references)),
        })
    }
}

fn resolve(
    relocation: &FinalizedMachReloc,
    function: &clif::Function,
    references: &References,
) -> Result<Relocation> {
    let target = match &relocation.target {
        FinalizedRelocTarget::ExternalName(ExternalName::User(name)) => {
            let index = function.params.user_named_funcs()[*name].index;
            references.get(index as usize).expect("the translator declared the name").clone()
        }
        FinalizedRelocTarget::ExternalName(ExternalName::LibCall(call)) => {
            Reference::Library(*call)
        }
        other => bail!("unexpected relocation against {other:?}"),
    };
    // Cranelift relocates `lea` as it does a call, but data in a shared library has no PLT entry.
    let kind = match (relocation.kind, &target) {
        (Reloc::X86CallPCRel4, Reference::Symbol(Symbol::Data(_))) => Reloc::X86PCRel4,
        (kind, _) => kind,
    };
    Ok(Relocation { offset: relocation.offset, kind, target, addend: relocation.addend })
}
