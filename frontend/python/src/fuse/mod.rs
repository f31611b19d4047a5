//! Turns a generator expression that a builtin consumes at once into a loop in its caller,
//! and likewise `min` and `max` with a `lambda` for their key.
//!
//! ```text
//! any(x > limit for x in xs)   =>   for x in xs: if x > limit: break with True
//! ```
//!
//! No function, generator or frame is made, and variables that were cells only for its sake become
//! plain values. Exceptions still show the expression's frame: see [`Inlined`].

mod consumers;
mod splice;

use davit_midend::ir::{Inst, Value};
use davit_python_abi::program::CodeKind;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::hir::{Code, CodeId, Operation, Program};
use consumers::Consumer;

#[cfg(doc)]
use crate::hir::Inlined;

/// A call that becomes a loop.
struct Fusion {
    consumer: Consumer,
    /// Without one, the loop is over the call's first argument.
    expression: Option<Expression>,
}

/// A first argument that is a generator expression, which nothing else uses.
struct Expression {
    code: CodeId,
    /// The function for the expression, and the generator that calling it gives.
    function: Value,
    generator: Value,
    source: Value,
    cells: Vec<Value>,
}

fn expressions(fusions: &FxHashMap<Value, Fusion>) -> impl Iterator<Item = &Expression> {
    fusions.values().filter_map(|fusion| fusion.expression.as_ref())
}

pub fn fuse(program: &mut Program) {
    let mut is_done = index_vec![false; program.codes.len()];
    for code in program.codes.indices() {
        fuse_in(program, code, &mut is_done);
    }
}

/// Inner expressions go first, so that what is copied out of them is already fused.
fn fuse_in(program: &mut Program, code: CodeId, is_done: &mut IndexVec<CodeId, bool>) {
    if std::mem::replace(&mut is_done[code], true) {
        return;
    }
    let fusions = find(program, &program.codes[code]);
    if !fusions.is_empty() {
        expressions(&fusions).for_each(|it| fuse_in(program, it.code, is_done));
        splice::rewrite(program, code, &fusions);
    }
}

/// What a body's values are made by.
struct Definitions<'a> {
    program: &'a Program,
    insts: FxHashMap<Value, &'a Inst>,
}

impl<'a> Definitions<'a> {
    fn get(&self, value: Value) -> Option<(Operation, &'a [Value])> {
        let inst = self.insts.get(&value)?;
        Some((self.program.operation(inst)?, &inst.args))
    }
}

/// By the result of the consuming call.
fn find(program: &Program, code: &Code) -> FxHashMap<Value, Fusion> {
    let (body, uses) = (&code.body, code.use_counts());
    let insts = body.insts().map(|inst| (inst.results[0], inst)).collect();
    let definitions = Definitions { program, insts };

    let expression = |generator| {
        let (Operation::Call(None), &[function, source]) = definitions.get(generator)? else {
            return None;
        };
        let (Operation::MakeFunction(code), operands) = definitions.get(function)? else {
            return None;
        };
        let is_expression = program.codes[code].kind == CodeKind::Generator
            && program.text(program.codes[code].name) == "<genexpr>";
        let cells = operands[2..].to_vec();
        let is_alone = uses[generator] == 1 && uses[function] == 1;
        (is_expression && is_alone).then_some(Expression {
            code,
            function,
            generator,
            source,
            cells,
        })
    };
    let fusion = |inst: &Inst| {
        let (consumer, items) = Consumer::of(&definitions, inst)?;
        let expression = expression(items);
        // In a loop of our own, a key is called directly and may be inlined.
        let pays = expression.is_some() || matches!(consumer, Consumer::Extreme(_, Some(_), _));
        pays.then_some((inst.results[0], Fusion { consumer, expression }))
    };
    body.insts().filter_map(fusion).collect()
}
