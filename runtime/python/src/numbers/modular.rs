//! Modular powers and greatest common divisors.

use dashu_int::fast_div::ConstDivisor;
use dashu_int::monty::MontgomeryRepr;
use dashu_int::ops::Gcd;

use super::{Int, limbs};
use crate::prelude::*;

routines! {
    pub fn multiply_modulo(left: u64, right: u64, modulus: u64) -> u64 {
        (u128::from(left) * u128::from(right) % u128::from(modulus)) as u64
    }
}

impl Int {
    pub fn gcd(self, other: Int) -> Int {
        let (left, right) = (self.magnitude(), other.magnitude());
        match (&*left, &*right) {
            ([], _) => other.abs(),
            (_, []) => self.abs(),
            (&[left], &[right]) => left.gcd(right).into(),
            (long, &[limb]) | (&[limb], long) => {
                limbs::divide_by_limb(long, limb, |_, _| {}).gcd(limb).into()
            }
            _ => Int::from_ubig(false, &self.to_ubig().gcd(other.to_ubig())),
        }
    }

    /// `pow` with three arguments.
    pub fn power_modulo(self, exponent: Int, modulus: Int) -> Outcome<Int> {
        if modulus.is_zero() {
            return raise!(ValueError, "pow() 3rd argument cannot be 0");
        }
        let size = modulus.abs();
        if size == Int::ONE {
            return Ok(Int::ZERO);
        }
        let mut base = self.modulo(size)?.to_ubig();
        if exponent.is_negative() {
            let ring = ConstDivisor::new(size.to_ubig());
            let Some(inverse) = ring.reduce(base).inv() else {
                return raise!(ValueError, "base is not invertible for the given modulus");
            };
            base = inverse.residue();
        }
        let exponent = exponent.to_ubig();
        let residue = if size.is_odd() {
            MontgomeryRepr::new(size.to_ubig()).reduce(base).pow(&exponent).residue()
        } else {
            ConstDivisor::new(size.to_ubig()).reduce(base).pow(&exponent).residue()
        };
        let result = Int::from_ubig(false, &residue);
        if modulus.is_negative() { result.modulo(modulus) } else { Ok(result) }
    }
}
