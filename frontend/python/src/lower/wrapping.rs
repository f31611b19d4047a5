//! Finds integers of which only the low 64 bits matter, as in `(a * b + c) & MASK`, and products
//! that matter only modulo something, as in `(a * b + c) % m`. Neither is computed in full.

use davit_midend::ir::Value;
use davit_python_abi::operators::{Binary, Unary};
use index_vec::{IndexVec, index_vec};

use super::frame::Frame;
use crate::hir::{Operation, Program};
use crate::infer::{Atom, Context, Type, Width, numbers};

/// How much of a value its uses need.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Demand {
    Unused,
    LowBits,
    /// The operands of the product will do.
    Factors,
    Exact,
}

pub fn find(program: &Program, context: &Context, frame: &Frame) -> IndexVec<Value, bool> {
    let (body, types) = (&program.codes[context.code].body, &context.types);
    let mut is_product = index_vec![false; body.values.len()];
    for inst in body.insts() {
        is_product[inst.results[0]] = operator(program.operation(inst)) == Some(Binary::Multiply);
    }
    let product_terms = product_terms(program, context, frame);
    let mut demands = index_vec![Demand::Unused; body.values.len()];
    let mut wraps = index_vec![false; body.values.len()];
    // Uses come before their definitions in this order.
    for &block in frame.cfg.reverse_postorder().iter().rev() {
        body.blocks[block].terminator.for_each_operand(|value| demands[value] = Demand::Exact);
        for inst in body.blocks[block].insts.iter().rev() {
            let (result, operation) = (inst.results[0], program.operation(inst));
            let mut needs = vec![Demand::Exact; inst.args.len()];
            let demand = if frame.resident[result] { Demand::Exact } else { demands[result] };
            let is_integral = inst.args.iter().all(|&arg| types[arg].only() == Some(Atom::INT))
                && types[result].constant.is_none();
            match (operator(operation), &inst.args[..]) {
                _ if !is_integral => {}
                (Some(Binary::Multiply), _) if demand == Demand::Factors => wraps[result] = true,
                (_, _)
                    if demand == Demand::Factors
                        && let Some(term) = product_terms[result] =>
                {
                    wraps[result] = true;
                    needs[term] = Demand::Factors;
                }
                (Some(operator), _) if demand == Demand::LowBits && keeps_low_bits(operator) => {
                    wraps[result] = true;
                    needs[0] = Demand::LowBits;
                    needs[1] =
                        if operator == Binary::ShiftLeft { Demand::Exact } else { Demand::LowBits };
                }
                (Some(Binary::And), &[left, right]) => {
                    let side = numbers::mask_side(&types[left], &types[right]);
                    let (mask, other) = (&types[inst.args[side]], inst.args[1 - side]);
                    // A mask that may well be negative would send `x & -x` out of the version.
                    let is_sure = mask.constant.is_some() || mask.width == Width::Unsigned;
                    let pays = is_sure || is_product[other] || types[other].width > Width::Small;
                    if is_mask(mask) && pays {
                        needs[1 - side] = Demand::LowBits;
                    }
                }
                (Some(Binary::Modulo), &[left, right]) => {
                    if power_of_two_mask(types[right].constant).is_some() {
                        needs[0] = Demand::LowBits;
                    } else if is_product[left] && types[right].width < Width::Big
                        || product_terms[left].is_some() && types[right].width < Width::Unsigned
                    {
                        needs[0] = Demand::Factors;
                    }
                }
                (None, [_]) if demand == Demand::LowBits => {
                    wraps[result] =
                        matches!(operation, Some(Operation::Unary(Unary::Negate | Unary::Invert)));
                    needs[0] = if wraps[result] { Demand::LowBits } else { Demand::Exact };
                }
                _ => {}
            }
            for (&arg, need) in inst.args.iter().zip(needs) {
                demands[arg] = demands[arg].max(need);
            }
        }
    }
    wraps
}

/// For each sum or difference of a signed word and a product that nothing else uses, which operand
/// is the product.
fn product_terms(
    program: &Program,
    context: &Context,
    frame: &Frame,
) -> IndexVec<Value, Option<usize>> {
    let (code, types) = (&program.codes[context.code], &context.types);
    let (uses, mut is_term) = (code.use_counts(), index_vec![false; types.len()]);
    let is_int = |&value: &Value| types[value].only() == Some(Atom::INT);
    let mut terms = index_vec![None; types.len()];
    for inst in frame.cfg.reverse_postorder().iter().flat_map(|&it| &code.body.blocks[it].insts) {
        let result = inst.results[0];
        match operator(program.operation(inst)).filter(|_| inst.args.iter().all(is_int)) {
            Some(Binary::Multiply) => {
                is_term[result] = uses[result] == 1
                    && !frame.resident[result]
                    && types[result].constant.is_none();
            }
            Some(Binary::Add | Binary::Subtract) => {
                let is_added = |&at: &usize| {
                    is_term[inst.args[at]] && types[inst.args[1 - at]].width < Width::Unsigned
                };
                terms[result] = (0..2).find(is_added);
            }
            _ => {}
        }
    }
    terms
}

pub fn is_mask(ty: &Type) -> bool {
    ty.width < Width::Big && ty.constant.is_none_or(|constant| constant >= 0)
}

/// The mask that does the same as a remainder by this constant.
pub fn power_of_two_mask(modulus: Option<i128>) -> Option<u64> {
    let modulus = modulus.filter(|&modulus| modulus > 0 && modulus.count_ones() == 1)?;
    u64::try_from(modulus - 1).ok()
}

fn operator(operation: Option<Operation>) -> Option<Binary> {
    match operation? {
        Operation::Binary(operator) | Operation::InPlace(operator) => Some(operator),
        _ => None,
    }
}

fn keeps_low_bits(operator: Binary) -> bool {
    use Binary::*;
    matches!(operator, Add | Subtract | Multiply | ShiftLeft | Or | Xor)
}
