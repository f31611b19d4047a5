//! Arithmetic on magnitudes: slices of 64-bit limbs, least significant first. These are the
//! operations that take linear time or have a short operand, and they write straight into a result.

use std::cmp::Ordering;

pub fn trimmed(mut limbs: &[u64]) -> &[u64] {
    while let [rest @ .., 0] = limbs {
        limbs = rest;
    }
    limbs
}

/// Both are trimmed.
pub fn compare(left: &[u64], right: &[u64]) -> Ordering {
    left.len().cmp(&right.len()).then_with(|| left.iter().rev().cmp(right.iter().rev()))
}

pub fn bit_length(limbs: &[u64]) -> u64 {
    limbs.last().map_or(0, |top| 64 * limbs.len() as u64 - u64::from(top.leading_zeros()))
}

/// The 64 bits that start at bit `first`.
pub fn bits_at(limbs: &[u64], first: u64) -> u64 {
    let limb = |index: usize| u128::from(limbs.get(index).copied().unwrap_or(0));
    let index = (first / 64) as usize;
    ((limb(index + 1) << 64 | limb(index)) >> (first % 64)) as u64
}

pub fn any_bit_below(limbs: &[u64], end: u64) -> bool {
    let (whole, rest) = limbs.split_at(limbs.len().min((end / 64) as usize));
    rest.first().is_some_and(|limb| limb & ((1 << (end % 64)) - 1) != 0)
        || whole.iter().any(|&limb| limb != 0)
}

/// `out` is as long as `long`. Gives the carry.
pub fn add(out: &mut [u64], long: &[u64], short: &[u64]) -> bool {
    ripple(out, long, short, u64::carrying_add)
}

/// `out` is as long as `large`, which is no less than `small`.
pub fn subtract(out: &mut [u64], large: &[u64], small: &[u64]) {
    ripple(out, large, small, u64::borrowing_sub);
}

#[inline(always)]
fn ripple(
    out: &mut [u64],
    long: &[u64],
    short: &[u64],
    step: impl Fn(u64, u64, bool) -> (u64, bool),
) -> bool {
    let mut carry = false;
    // Within a group the carry stays in the processor's flag.
    let (groups, _) = short.as_chunks::<4>();
    for ((out, long), short) in
        out.as_chunks_mut::<4>().0.iter_mut().zip(long.as_chunks::<4>().0).zip(groups)
    {
        for index in 0..4 {
            (out[index], carry) = step(long[index], short[index], carry);
        }
    }
    for index in 4 * groups.len()..long.len() {
        (out[index], carry) = step(long[index], short.get(index).copied().unwrap_or(0), carry);
    }
    carry
}

pub fn increment(limbs: &mut [u64]) {
    for limb in limbs {
        *limb = limb.wrapping_add(1);
        if *limb != 0 {
            break;
        }
    }
}

/// Takes the two's complement.
pub fn negate(limbs: &mut [u64]) {
    limbs.iter_mut().for_each(|limb| *limb = !*limb);
    increment(limbs);
}

/// `out` is as long as both together, and `short` is not empty.
pub fn multiply(out: &mut [u64], long: &[u64], short: &[u64]) {
    let mut carry = 0;
    for (out, &limb) in out.iter_mut().zip(long) {
        (*out, carry) = limb.carrying_mul(short[0], carry);
    }
    out[long.len()] = carry;
    for (row, &factor) in short.iter().enumerate().skip(1) {
        let mut carry = 0;
        for (out, &limb) in out[row..].iter_mut().zip(long) {
            (*out, carry) = limb.carrying_mul_add(factor, *out, carry);
        }
        out[row + long.len()] = carry;
    }
}

/// Hands each limb of the quotient, with its index, to `store`, and gives the remainder.
///
/// It multiplies by a reciprocal, as in Möller and Granlund's "Improved division by invariant
/// integers", which needs the divisor's top bit set: both operands are shifted to make it so.
#[inline]
pub fn divide_by_limb(limbs: &[u64], divisor: u64, mut store: impl FnMut(usize, u64)) -> u64 {
    let shift = divisor.leading_zeros();
    let divisor = divisor << shift;
    let reciprocal =
        ((u128::from(!divisor) << 64 | u128::from(u64::MAX)) / u128::from(divisor)) as u64;
    let spill = |limb: u64| limb >> 1 >> (63 - shift);
    let mut remainder = limbs.last().map_or(0, |&top| spill(top));
    for index in (0..limbs.len()).rev() {
        let next = limbs[index] << shift | index.checked_sub(1).map_or(0, |at| spill(limbs[at]));
        let estimate = (u128::from(remainder) * u128::from(reciprocal))
            .wrapping_add(u128::from(remainder) << 64 | u128::from(next));
        let mut quotient = ((estimate >> 64) as u64).wrapping_add(1);
        remainder = next.wrapping_sub(quotient.wrapping_mul(divisor));
        let over = remainder > estimate as u64;
        quotient = quotient.wrapping_sub(over.into());
        remainder =
            std::hint::select_unpredictable(over, remainder.wrapping_add(divisor), remainder);
        if remainder >= divisor {
            quotient += 1;
            remainder -= divisor;
        }
        store(index, quotient);
    }
    remainder >> shift
}

/// `out` is one limb longer, and `shift` is below 64.
pub fn shift_left(out: &mut [u64], limbs: &[u64], shift: u32) {
    let mut carry = 0;
    for (out, &limb) in out.iter_mut().zip(limbs) {
        *out = limb << shift | carry;
        carry = limb >> 1 >> (63 - shift);
    }
    out[limbs.len()] = carry;
}

/// `out` is at least as long, and `shift` is below 64.
pub fn shift_right(out: &mut [u64], limbs: &[u64], shift: u32) {
    for (out, pair) in out.iter_mut().zip(limbs.windows(2)) {
        *out = pair[0] >> shift | pair[1] << 1 << (63 - shift);
    }
    if let Some(top) = limbs.last() {
        out[limbs.len() - 1] = top >> shift;
    }
}
