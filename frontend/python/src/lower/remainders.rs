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

impl Term {
    /// The two operands, in order.
    fn beside(self, product: Value) -> [Value; 2] {
        if self.comes_first { [self.value, product] } else { [product, self.value] }
    }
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
            let sum = term.map_or(low, |term| {
                let [left, right] = term.beside(low);
                self.exactly(term.op, left, right, long)
            });
            let divisor = self.held(&modulus, Rep::Signed, miss);
            let result = self.floored(true, sum, divisor, modulus.constant(), miss);
            self.give(Operand::Signed(result));
            self.switch_to(long);
        }
        let args = operands.map(|operand| self.held(operand, Rep::Unsigned, miss));
        self.require(IntCondition::NotEqual, args[2], 0, miss);
        let reduced = self.routine(Routine::MultiplyModulo, &args);
        match term {
            Some(term) => self.give_reduced_sum(reduced, term, &modulus, miss),
            None if is_unsigned => self.give(Operand::Unsigned(reduced)),
            None => self.give(Operand::Signed(reduced)),
        }
    }

    /// Once the term is below the modulus too, the sum is at most one modulus out.
    fn give_reduced_sum(&mut self, product: Value, term: Term, modulus: &Operand, miss: BlockId) {
        let divisor = self.held(modulus, Rep::Signed, miss);
        let value = self.floored(true, term.value, divisor, modulus.constant(), miss);
        let [left, mut right] = Term { value, ..term }.beside(product);
        if term.op == OverflowOp::Add {
            right = self.sub(divisor, right);
        }
        let difference = self.sub(left, right);
        let (is_negative, raised) =
            (self.compare_imm(IntCondition::Less, difference, 0), self.add(difference, divisor));
        let result = self.select(is_negative, raised, difference);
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
