//! `a * b % m` and `(a * b + c) % m`, with a 128-bit product where 64 bits are too few.

use davit_midend::ir::{BlockId, IntCondition, OverflowOp, Value};
use davit_python_abi::operators::Binary;
use davit_python_abi::routines::Routine;

use super::operand::{Operand, Recipe};
use super::walker::Walker;
use crate::hir::Operation;
use crate::infer::{Rep, Type, Width};

/// What is added to the product or taken from it, or what it is taken from.
#[derive(Clone, Copy)]
struct Term {
    op: OverflowOp,
    value: Value,
    comes_first: bool,
}

impl Walker<'_, '_> {
    pub fn modular_product(&mut self, dividend: &Recipe, modulus: &Operand, modulus_type: &Type) {
        let Some((product, other)) = split(dividend) else { return self.leave_to_generic() };
        // An operand that is still boxed may well be too large.
        let mut operands =
            product.operands.iter().chain(other.map(|(_, at)| &dividend.operands[at]));
        self.attempt.rejoins |= operands.any(|operand| matches!(operand, Operand::Word(_)));
        let miss = self.miss();
        let term = other.map(|(op, at)| Term {
            op,
            value: self.held(&dividend.operands[at], Rep::Signed, miss),
            comes_first: at == 0,
        });
        let modulus = self.integer(modulus, modulus_type, miss);
        let operands = [&product.operands[0], &product.operands[1], &modulus];
        let is_unsigned = operands.iter().any(|operand| operand.is_unsigned());
        if !is_unsigned {
            let [left, right] = [0, 1].map(|at| self.held(operands[at], Rep::Signed, miss));
            let long =
                if modulus_type.width > Width::Small { self.block() } else { self.cold_block() };
            let low = self.exactly(OverflowOp::Mul, left, right, long);
            self.give_remainder(low, term, &modulus, long, miss);
            self.switch_to(long);
        }
        let args = operands.map(|operand| self.held(operand, Rep::Unsigned, miss));
        self.require(IntCondition::NotEqual, args[2], 0, miss);
        let reduced = self.routine(Routine::MultiplyModulo, &args);
        match term {
            Some(_) => self.give_remainder(reduced, term, &modulus, miss, miss),
            None if is_unsigned => self.give(Operand::Unsigned(reduced)),
            None => self.give(Operand::Signed(reduced)),
        }
    }

    fn give_remainder(
        &mut self,
        product: Value,
        term: Option<Term>,
        modulus: &Operand,
        overflow: BlockId,
        miss: BlockId,
    ) {
        let divisor = self.held(modulus, Rep::Signed, miss);
        let dividend = term.map_or(product, |Term { op, value, comes_first }| {
            let [left, right] = if comes_first { [value, product] } else { [product, value] };
            self.exactly(op, left, right, overflow)
        });
        let result = self.floored(true, dividend, divisor, modulus.constant(), miss);
        self.give(Operand::Signed(result));
    }
}

/// The product, and for a sum or a difference, that and which operand is the other term.
fn split(dividend: &Recipe) -> Option<(&Recipe, Option<(OverflowOp, usize)>)> {
    const PRODUCT: Operation = Operation::Binary(Binary::Multiply);
    let op = match dividend.operation {
        PRODUCT => return Some((dividend, None)),
        Operation::Binary(Binary::Add) => OverflowOp::Add,
        Operation::Binary(Binary::Subtract) => OverflowOp::Sub,
        _ => return None,
    };
    dividend.operands.iter().enumerate().find_map(|(at, operand)| match operand {
        Operand::Wrapped { recipe, .. } if recipe.operation == PRODUCT => {
            Some((&**recipe, Some((op, 1 - at))))
        }
        _ => None,
    })
}
