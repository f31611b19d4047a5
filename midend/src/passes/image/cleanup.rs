//! Forwards copies of images, and drops operators whose images are never used.
//!
//! ```text
//! %b = call @erode(%a, 0)          %b = call @check(%a, 0)
//! branch (eq %b, 0), ...      =>   branch (eq %b, 0), ...
//! %c = call @invert(%b)            %c = call @invert(%a)
//! ```
//!
//! A bad argument must still fail, so what is left of a dropped operator is its check.

use index_vec::index_vec;

use super::{function_for, is_failure_test, is_operator, uses_images};
use crate::analysis::{Cfg, Definitions};
use crate::edit::Substitution;
use crate::ir::{Body, ImageRole, Op, Value};
use crate::passes::Context;

pub fn run(body: &mut Body, context: &mut Context) -> bool {
    let module = context.module;
    if !uses_images(module, body) {
        return false;
    }
    let Some(check) = function_for(module, ImageRole::Check) else { return false };
    let definitions = Definitions::new(body, &Cfg::new(body));
    let is_copy = |value: Value| {
        let made = &definitions[value];
        made.op.and_then(|op| module.image_role(op)) == Some(ImageRole::Repeat)
            && definitions.int(made.args[2]) == Some(0)
    };
    let mut originals = Substitution::default();
    for copy in body.insts().filter(|inst| inst.results.first().is_some_and(|&it| is_copy(it))) {
        originals.replace(copy.results[0], copy.args[1]);
    }

    let (mut is_used, mut changed) = (index_vec![false; body.values.len()], false);
    let mut visit = |value: &mut Value| {
        let original = originals.resolve(*value);
        changed |= std::mem::replace(value, original) != original;
        is_used[original] = true;
    };
    for block in &mut body.blocks {
        let users = block.insts.iter_mut().filter(|inst| !is_failure_test(&definitions, inst));
        users.flat_map(|inst| &mut inst.args).for_each(&mut visit);
        block.terminator.for_each_operand_mut(&mut visit);
    }

    for inst in body.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        let fits = inst.args.len() == module.functions[check].signature.params.len();
        if is_operator(module, inst.op) && fits && !is_used[inst.results[0]] {
            (inst.op, changed) = (Op::Call(check), true);
            context.remark(inst.position, || match is_copy(inst.results[0]) {
                true => "forwarded a copy of an image".to_owned(),
                false => "dropped an unused image operator, but for its check".to_owned(),
            });
        }
    }
    changed
}
