//! The passes for images. See [`ImageRole`] for what they may assume.
//!
//! Sizes, kernels and counts of steps are often known only when the program runs, so it is the
//! runtime that strings operators together. These passes supply what it cannot see: which images
//! are used later, which measures follow, and which loops have steps that nothing looks at.

pub mod cleanup;
pub mod converge;
pub mod fusion;
mod lifetimes;

use crate::analysis::Definitions;
use crate::ir::{Body, FuncId, ImageRole, Inst, IntCondition, Module, Op};

fn uses_images(module: &Module, body: &Body) -> bool {
    body.insts().any(|inst| module.image_role(inst.op).is_some())
}

fn function_for(module: &Module, role: ImageRole) -> Option<FuncId> {
    module.functions.position(|function| function.image == Some(role))
}

fn is_operator(module: &Module, op: Op) -> bool {
    module.image_role(op).is_some_and(ImageRole::is_operator)
}

/// Whether it only asks if its first operand is 0, as the test after an operator does.
fn is_failure_test(definitions: &Definitions, inst: &Inst) -> bool {
    matches!(inst.op, Op::IntCompare(IntCondition::Equal | IntCondition::NotEqual))
        && definitions.int(inst.args[1]) == Some(0)
}
