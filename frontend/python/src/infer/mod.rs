//! Whole-program prediction of types and call targets.
//!
//! Nothing here needs to be right. Specialised code tests every prediction that it uses and falls
//! back on the generic code, so a flow that goes unseen costs speed and never changes a result.
//! That is why `setattr`, patching and the runtime's own callbacks need no careful model.
//!
//! A function is analysed once for each *context*: a coarse shape of its arguments. Everything that
//! outlives a call (globals, fields, items, cells) has one type for the whole program.

mod attributes;
mod binding;
mod calls;
mod classes;
mod containers;
mod enumerations;
mod growth;
mod instances;
mod iteration;
mod layouts;
mod library;
mod methods;
mod natives;
pub mod numbers;
mod operators;
mod plan;
mod records;
mod solver;
mod transfer;
mod types;
mod versions;

use std::fmt::Write;

use davit_midend::ir::{Body, Value};
use davit_python_abi::classes::BuiltinClass;
use index_vec::{IndexVec, define_index_type};
use rustc_hash::FxHashMap;

pub use plan::{Action, Answer, Assumption, Case, Invocation, Plan, Source, Test};
pub use types::{Atom, Rep, Type, Width};

use crate::hir::{ClassId, CodeId, GlobalId, Name, Program};

define_index_type! { pub struct ContextId = u32; }

pub fn infer(program: &Program) -> Inference {
    solver::Solver::new(program).solve()
}

pub struct Inference {
    pub contexts: IndexVec<ContextId, Context>,
    /// The contexts worth compiling, for each code.
    pub versions: IndexVec<CodeId, Vec<ContextId>>,
    /// For each class whose instances can have fixed slots.
    pub layouts: IndexVec<ClassId, Option<Layout>>,
    /// The integer that a global is only ever seen to hold.
    pub constants: IndexVec<GlobalId, Option<i128>>,
}

pub struct Layout {
    pub base: BuiltinClass,
    pub slots: Vec<Name>,
    /// The program can see the order in which attributes were set.
    pub keeps_order: bool,
}

pub struct Context {
    pub code: CodeId,
    pub types: IndexVec<Value, Type>,
    /// For a generator's code, the generator.
    pub result: Type,
    /// By the result of the instruction.
    pub plans: FxHashMap<Value, Plan>,
}

impl Context {
    /// The types of the parameters, not counting the function object.
    pub fn parameters<'a>(&'a self, program: &'a Program) -> impl Iterator<Item = &'a Type> {
        let params = &program.codes[self.code].body.blocks[Body::ENTRY].params;
        params[1..].iter().map(|&param| &self.types[param])
    }
}

impl Inference {
    /// The signature of each version, and the slots of each class.
    pub fn describe(&self, program: &Program) -> String {
        let mut text = String::new();
        for context in self.versions.iter().flatten().map(|&id| &self.contexts[id]) {
            let names = &program.codes[context.code].parameters.names;
            let parameters: Vec<_> = (names.iter().zip(context.parameters(program)))
                .map(|(&name, ty)| format!("{}: {}", program.text(name), ty.describe(program)))
                .collect();
            let (name, result) = (program.symbol(context.code), context.result.describe(program));
            let _ = writeln!(text, "def {name}({}) -> {result}", parameters.join(", "));
        }
        for (class, layout) in program.classes.iter().zip(&self.layouts) {
            let Some(Layout { slots, .. }) = layout else { continue };
            let slots: Vec<_> = slots.iter().map(|&name| program.text(name)).collect();
            let _ = writeln!(text, "class {}: [{}]", program.symbol(class.body), slots.join(", "));
        }
        text
    }
}
