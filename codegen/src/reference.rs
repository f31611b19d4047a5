//! What machine code refers to, and how Cranelift is told.

use cranelift_codegen::ir::{self as clif, ExtFuncData, ExternalName, GlobalValueData, LibCall};
use cranelift_module::default_libcall_names;
use davit_midend::ir::{Module, Signature, Symbol};

use crate::cold_calls;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reference {
    Symbol(Symbol),
    /// A word that holds the address of an imported function or of an export. Either may end up in
    /// another shared object, where only calls and the loader can reach it.
    AddressOf(Symbol),
    /// The thunk for cold calls with this signature.
    Thunk(Signature),
    /// A C library function that stands in for an instruction.
    Library(LibCall),
}

impl Reference {
    pub fn name(&self, module: &Module) -> String {
        match self {
            Reference::Symbol(symbol) => module.symbol_name(*symbol).to_owned(),
            Reference::AddressOf(symbol) => format!("{}$address", module.symbol_name(*symbol)),
            Reference::Thunk(signature) => cold_calls::thunk_name(signature),
            Reference::Library(call) => default_libcall_names()(*call),
        }
    }
}

/// The references of one function. Cranelift knows each by its place in this list.
#[derive(Default)]
pub struct References(Vec<Reference>);

impl References {
    pub fn function(
        &mut self,
        function: &mut clif::Function,
        callee: Reference,
        signature: clif::Signature,
    ) -> clif::FuncRef {
        let name = self.add(function, callee);
        let signature = function.import_signature(signature);
        function.import_function(ExtFuncData { name, signature, colocated: true, patchable: false })
    }

    /// Each call gives a distinct global value, which value numbering cannot merge with another.
    pub fn address(&mut self, function: &mut clif::Function, of: Reference) -> clif::GlobalValue {
        let name = self.add(function, of);
        let symbol =
            GlobalValueData::Symbol { name, offset: 0.into(), colocated: true, tls: false };
        function.create_global_value(symbol)
    }

    fn add(&mut self, function: &mut clif::Function, reference: Reference) -> ExternalName {
        let name = clif::UserExternalName::new(0, self.0.len() as u32);
        self.0.push(reference);
        ExternalName::user(function.declare_imported_user_function(name))
    }

    pub fn get(&self, index: usize) -> Option<&Reference> {
        self.0.get(index)
    }
}
