//! Lays out machine code and data as an ELF object file.

use anyhow::{Context, Result, ensure};
use cranelift_codegen::ir::Signature;
use cranelift_codegen::isa::CallConv;
use cranelift_module::{
    DataDescription, FuncOrDataId, Module as _, ModuleReloc, default_libcall_names,
};
use cranelift_object::{ObjectBuilder, ObjectModule};
use davit_midend::ir::{Data, Linkage, Module, Symbol};
use rustc_hash::FxHashMap;

use crate::machine_code::MachineCode;
use crate::reference::Reference;
use crate::{Options, debug_info, unwind};

/// Code reaches data by signed 32-bit offsets, and the runtime needs some of that range.
const MAX_DATA_BYTES: u64 = 1 << 30;

pub fn write(
    module: &Module,
    source: &str,
    functions: &[MachineCode],
    options: &Options,
) -> Result<Vec<u8>> {
    let total = module.data.iter().fold(0, |total, data| data.size.saturating_add(total));
    ensure!(total <= MAX_DATA_BYTES, "the program has more than 1 GiB of static data");

    let isa = options.cpu.isa(&[])?;
    let mut builder = ObjectBuilder::new(isa.clone(), source, default_libcall_names())?;
    builder.per_function_section(true);
    let object = ObjectModule::new(builder);
    let mut writer = Writer { module, object, declared: FxHashMap::default() };
    let ids =
        functions.iter().map(|code| writer.define_function(code)).collect::<Result<Vec<_>>>()?;
    for (id, data) in
        module.data.iter_enumerated().filter(|(_, data)| data.linkage != Linkage::Import)
    {
        let declared = writer.declare(&Reference::Symbol(Symbol::Data(id)))?;
        writer
            .define_data(declared, data)
            .with_context(|| format!("cannot write `{}`", data.name))?;
    }

    let mut product = writer.object.finish();
    let functions: Vec<_> =
        ids.iter().map(|&id| product.function_symbol(id)).zip(functions).collect();
    unwind::write(&mut product.object, &functions, &*isa)?;
    if let Some(folder) = &options.debug_folder {
        debug_info::write(&mut product.object, module, &functions, folder)?;
    }
    Ok(product.emit()?)
}

struct Writer<'a> {
    module: &'a Module,
    object: ObjectModule,
    /// Symbols are declared at first mention, so an unused import pulls nothing into the link.
    declared: FxHashMap<Reference, FuncOrDataId>,
}

impl Writer<'_> {
    fn define_function(&mut self, code: &MachineCode) -> Result<cranelift_module::FuncId> {
        let FuncOrDataId::Func(id) = self.declare(&code.function)? else {
            unreachable!("code is declared as a function")
        };
        let mut relocations = Vec::with_capacity(code.relocations.len());
        for relocation in &code.relocations {
            let name = self.declare(&relocation.target)?.into();
            let (offset, kind, addend) = (relocation.offset, relocation.kind, relocation.addend);
            relocations.push(ModuleReloc { offset, kind, name, addend });
        }
        self.object.define_function_bytes(id, code.align.into(), &code.bytes, &relocations)?;
        Ok(id)
    }

    fn define_data(&mut self, id: FuncOrDataId, data: &Data) -> Result<()> {
        let FuncOrDataId::Data(id) = id else { unreachable!("data is declared as data") };
        let mut description = DataDescription::new();
        description.set_align(data.align.into());
        if data.relocations.is_empty() && data.bytes.iter().all(|&byte| byte == 0) {
            description.define_zeroinit(data.size as usize);
        } else {
            let mut bytes = data.bytes.clone();
            bytes.resize(data.size as usize, 0);
            description.define(bytes.into());
        }
        for relocation in &data.relocations {
            // Only data references take an addend, and they may name a function as well.
            let target = self.declare(&Reference::Symbol(relocation.target))?;
            let target = description.data_decls.push(target.into());
            description.write_data_addr(relocation.offset, target, relocation.addend);
        }
        Ok(self.object.define_data(id, &description)?)
    }

    fn declare(&mut self, reference: &Reference) -> Result<FuncOrDataId> {
        if let Some(&id) = self.declared.get(reference) {
            return Ok(id);
        }
        let name = reference.name(self.module);
        ensure!(!name.contains('\0'), "the symbol {name:?} contains a zero byte");
        let id = match *reference {
            Reference::Symbol(Symbol::Function(function)) => {
                self.declare_function(&name, self.module.functions[function].linkage)?
            }
            Reference::Thunk(_) => self.declare_function(&name, Linkage::Local)?,
            Reference::Library(_) => self.declare_function(&name, Linkage::Import)?,
            Reference::Symbol(Symbol::Data(data)) => self.declare_data(&self.module.data[data])?,
            Reference::AddressOf(symbol) => {
                let mut word = Data::new(name, Linkage::Local, false);
                word.push_address(symbol, 0);
                let id = self.declare_data(&word)?;
                self.define_data(id, &word)?;
                id
            }
        };
        self.declared.insert(reference.clone(), id);
        Ok(id)
    }

    /// The code is already compiled, so the signature given here is never used.
    fn declare_function(&mut self, name: &str, linkage: Linkage) -> Result<FuncOrDataId> {
        let signature = Signature::new(CallConv::SystemV);
        Ok(FuncOrDataId::Func(self.object.declare_function(
            name,
            visibility(linkage),
            &signature,
        )?))
    }

    fn declare_data(&mut self, data: &Data) -> Result<FuncOrDataId> {
        let id =
            self.object.declare_data(&data.name, visibility(data.linkage), data.writable, false)?;
        Ok(FuncOrDataId::Data(id))
    }
}

fn visibility(linkage: Linkage) -> cranelift_module::Linkage {
    match linkage {
        Linkage::Import => cranelift_module::Linkage::Import,
        Linkage::Local => cranelift_module::Linkage::Local,
        Linkage::Export => cranelift_module::Linkage::Export,
    }
}
