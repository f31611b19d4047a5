//! Modular powers and inverses.

use dashu_int::fast_div::ConstDivisor;

use super::int::Draft;
use super::multiplication::multiply;
use super::{Int, limbs};
use crate::prelude::*;

routines! {
    pub fn multiply_modulo(left: u64, right: u64, modulus: u64) -> u64 {
        (u128::from(left) * u128::from(right) % u128::from(modulus)) as u64
    }
}

impl Int {
    /// `pow` with three arguments.
    pub fn power_modulo(self, exponent: Int, modulus: Int) -> Outcome<Int> {
        if modulus.is_zero() {
            return raise!(ValueError, "pow() 3rd argument cannot be 0");
        }
        let size = modulus.abs();
        if size == Int::ONE {
            return Ok(Int::ZERO);
        }
        let mut base = self.modulo(size)?;
        if exponent.is_negative() {
            let refuse = || raised!(ValueError, "base is not invertible for the given modulus");
            base = inverse(base, size).ok_or_else(refuse)?;
        }
        let exponent = &exponent.magnitude();
        let result = match (base.fit(), size.fit()) {
            _ if exponent.is_empty() => Int::ONE,
            _ if **exponent == [1] => base,
            (Some(base), Some(size)) => word_power(base, exponent, size).into(),
            _ if size.is_odd() => montgomery_power(base, exponent, size),
            _ => base.power_with(exponent, &mut |left, right| (left * right).div_rem(size).1),
        };
        if modulus.is_negative() { result.modulo(modulus) } else { Ok(result) }
    }
}

/// The base is below the modulus.
fn inverse(base: Int, modulus: Int) -> Option<Int> {
    if base > Int::ONE && 2 * base.magnitude().len() < modulus.magnitude().len() {
        // One step of Euclid's method leaves two short numbers.
        let other = inverse(modulus.div_rem(base).1, base)?;
        return Some((modulus * (base - other) + Int::ONE).div_rem(base).0);
    }
    let ring = ConstDivisor::new(modulus.to_ubig());
    Some(Int::from_ubig(false, &ring.reduce(base.to_ubig()).inv()?.residue()))
}

/// From the lowest bit up, so that the squares need not wait for the products.
fn word_power(mut base: u64, exponent: &[u64], modulus: u64) -> u64 {
    let mut result = 1;
    for bit in 0..limbs::bit_length(exponent) as usize {
        let is_set = exponent[bit / 64] >> (bit % 64) & 1 != 0;
        result = multiply_modulo(result, std::hint::select_unpredictable(is_set, base, 1), modulus);
        base = multiply_modulo(base, base, modulus);
    }
    result
}

/// Numbers are kept multiplied by the power of two that has as many limbs as the modulus. A
/// product is then reduced by adding the multiple of the modulus that clears its lower half.
fn montgomery_power(base: Int, exponent: &[u64], modulus: Int) -> Int {
    let digits = &*modulus.magnitude();
    let (length, low) = (digits.len(), digits[0]);
    // Each step of Newton's method doubles the bits that are right, from three.
    let improve = |it: u64, _| it.wrapping_mul(2u64.wrapping_sub(low.wrapping_mul(it)));
    let clearer = (0..5).fold(low, improve).wrapping_neg();
    let mut wide = vec![0; 2 * length];
    let mut reduced_product = |left: Int, right: Int| {
        if left.is_zero() || right.is_zero() {
            return Int::ZERO;
        }
        let (left, right) = (left.magnitude(), right.magnitude());
        let (product, rest) = wide.split_at_mut(left.len() + right.len());
        multiply(product, &left, &right);
        rest.fill(0);
        for at in 0..length {
            // The limb that has just been cleared keeps the carry until the end.
            let factor = wide[at].wrapping_mul(clearer);
            wide[at] = limbs::add_scaled(&mut wide[at..], digits, factor);
        }
        let mut result = Draft::new(length);
        if limbs::add(&mut result, &wide[length..], &wide[..length]) {
            limbs::subtract_in_place(&mut result, digits);
        }
        result.finish(false)
    };
    let scaled = base.shifted_left(64 * length as u64).div_rem(modulus).1;
    let power = scaled.power_with(exponent, &mut reduced_product);
    reduced_product(power, Int::ONE).div_rem(modulus).1
}
