//! Arithmetic on magnitudes: slices of 64-bit limbs, least significant first. These are the
//! operations that take linear time, and they write straight into a result.
//!
//! The loops take limbs in groups, within which a carry stays in the processor's flag.

use std::cmp::Ordering;

use smallvec::SmallVec;

/// Zeros to work in.
pub fn scratch(length: usize) -> SmallVec<[u64; 32]> {
    SmallVec::from_elem(0, length)
}

#[inline]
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

/// The number is not zero.
pub fn trailing_zeros(limbs: &[u64]) -> u64 {
    let whole = limbs.iter().take_while(|&&limb| limb == 0).count();
    64 * whole as u64 + u64::from(limbs[whole].trailing_zeros())
}

/// `out` is as long as `long`. Gives the carry.
#[inline]
pub fn add(out: &mut [u64], long: &[u64], short: &[u64]) -> bool {
    assert!(out.len() == long.len());
    // SAFETY: both have this length.
    unsafe { ripple::<false>(out.as_mut_ptr(), long.as_ptr(), long.len(), short) }
}

/// `out` is as long as `long`. Gives the borrow.
#[inline]
pub fn subtract(out: &mut [u64], long: &[u64], short: &[u64]) -> bool {
    assert!(out.len() == long.len());
    // SAFETY: both have this length.
    unsafe { ripple::<true>(out.as_mut_ptr(), long.as_ptr(), long.len(), short) }
}

/// From the least significant, since both targets are little-endian.
pub fn as_bytes(limbs: &[u64]) -> &[u8] {
    // SAFETY: any memory can be read as bytes.
    unsafe { limbs.align_to() }.1
}

pub fn add_in_place(long: &mut [u64], short: &[u64]) -> bool {
    let start = long.as_mut_ptr();
    // SAFETY: it has this length.
    unsafe { ripple::<false>(start, start, long.len(), short) }
}

pub fn subtract_in_place(long: &mut [u64], short: &[u64]) -> bool {
    let start = long.as_mut_ptr();
    // SAFETY: it has this length.
    unsafe { ripple::<true>(start, start, long.len(), short) }
}

/// # Safety
/// `out` and `long` have `length` limbs each, and are either the same or apart.
#[inline(never)]
unsafe fn ripple<const SUBTRACTS: bool>(
    out: *mut u64,
    long: *const u64,
    length: usize,
    short: &[u64],
) -> bool {
    const GROUP: usize = 8;
    assert!(short.len() <= length);
    let step = |at: usize, limb: u64, carry: bool| {
        let combine = if SUBTRACTS { u64::borrowing_sub } else { u64::carrying_add };
        // SAFETY: each position is below the length.
        unsafe {
            let (result, carry) = combine(long.add(at).read(), limb, carry);
            out.add(at).write(result);
            carry
        }
    };
    let ((groups, rest), mut at, mut carry) = (short.as_chunks::<GROUP>(), 0, false);
    for group in groups {
        for &limb in group {
            (carry, at) = (step(at, limb, carry), at + 1);
        }
    }
    for &limb in rest {
        (carry, at) = (step(at, limb, carry), at + 1);
    }
    while at < length && (carry || length - at <= 2) {
        (carry, at) = (step(at, 0, carry), at + 1);
    }
    if at < length && out.cast_const() != long {
        // SAFETY: the caller's promise.
        unsafe { out.add(at).copy_from_nonoverlapping(long.add(at), length - at) };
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

/// Sets the start of `out` to `limbs * factor`, and gives the limb that is carried out.
#[inline(never)]
pub fn scale(out: &mut [u64], limbs: &[u64], factor: u64) -> u64 {
    merge_product(out, limbs, factor, |_, product, _| (product, false))
}

/// The same, but adds the product.
#[inline(never)]
pub fn add_scaled(out: &mut [u64], limbs: &[u64], factor: u64) -> u64 {
    merge_product(out, limbs, factor, u64::carrying_add)
}

/// The same, but subtracts it.
#[inline(never)]
pub fn subtract_scaled(out: &mut [u64], limbs: &[u64], factor: u64) -> u64 {
    subtract_scaled_in_line(out, limbs, factor)
}

#[inline(always)]
pub fn subtract_scaled_in_line(out: &mut [u64], limbs: &[u64], factor: u64) -> u64 {
    merge_product(out, limbs, factor, u64::borrowing_sub)
}

#[inline(always)]
fn merge_product(
    out: &mut [u64],
    limbs: &[u64],
    factor: u64,
    merge: impl Fn(u64, u64, bool) -> (u64, bool),
) -> u64 {
    const GROUP: usize = 4;
    let (outs, last_outs) = out[..limbs.len()].as_chunks_mut::<GROUP>();
    let ((groups, rest), mut high) = (limbs.as_chunks::<GROUP>(), 0);
    for (out, group) in outs.iter_mut().zip(groups) {
        // Multiplying changes the flag, so it comes first, and each chain of carries in turn.
        let products = group.map(|limb| limb.carrying_mul(factor, 0));
        let (mut sums, mut carry, mut merged_carry) = ([0; GROUP], false, false);
        for at in 0..GROUP {
            (sums[at], carry) = products[at].0.carrying_add(high, carry);
            high = products[at].1;
        }
        high += u64::from(carry);
        for at in 0..GROUP {
            (out[at], merged_carry) = merge(out[at], sums[at], merged_carry);
        }
        high += u64::from(merged_carry);
    }
    for (out, limb) in last_outs.iter_mut().zip(rest) {
        let (low, carry);
        (low, high) = limb.carrying_mul(factor, high);
        (*out, carry) = merge(*out, low, false);
        high += u64::from(carry);
    }
    high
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
