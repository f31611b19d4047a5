//! Products of magnitudes: long multiplication, then Karatsuba's method, then `dashu`'s transform.

use dashu_int::UBig;

use super::limbs::{self, add_in_place, add_scaled, subtract_in_place};

/// These count the limbs of the shorter factor.
const FEWEST_SQUARED: usize = 12;
const FEWEST_SPLIT: usize = 32;
const FEWEST_TRANSFORMED: usize = 4000;

/// `out` is as long as both together, and neither is empty.
pub fn multiply(out: &mut [u64], left: &[u64], right: &[u64]) {
    let (long, short) = if left.len() < right.len() { (right, left) } else { (left, right) };
    match short.len() {
        _ if long.len() == 2 => multiply_few::<2>(out, long, short),
        _ if long.len() == 3 => multiply_few::<3>(out, long, short),
        _ if long.len() == 4 => multiply_few::<4>(out, long, short),
        FEWEST_SQUARED..FEWEST_SPLIT if std::ptr::eq(long, short) => square_by_rows(out, long),
        ..FEWEST_SPLIT => {
            out[long.len()] = limbs::scale(out, long, short[0]);
            for (row, &factor) in short.iter().enumerate().skip(1) {
                out[row + long.len()] = add_scaled(&mut out[row..], long, factor);
            }
        }
        FEWEST_TRANSFORMED.. => multiply_by_transform(out, long, short),
        length if length <= long.len().div_ceil(2) => multiply_lopsided(out, long, short),
        _ => multiply_by_halves(out, long, short),
    }
}

/// The row that is being summed stays in registers.
#[inline(always)]
fn multiply_few<const LENGTH: usize>(out: &mut [u64], long: &[u64], short: &[u64]) {
    let (mut row, (low, high)) = ([0; LENGTH], out.split_at_mut(short.len()));
    for (out, &factor) in low.iter_mut().zip(short) {
        let mut carry;
        (*out, carry) = long[0].carrying_mul(factor, row[0]);
        for at in 1..LENGTH {
            (row[at - 1], carry) = long[at].carrying_mul_add(factor, row[at], carry);
        }
        row[LENGTH - 1] = carry;
    }
    high.copy_from_slice(&row);
}

/// Each product of two different limbs is made once, and doubled.
fn square_by_rows(out: &mut [u64], number: &[u64]) {
    out.fill(0);
    for (row, &factor) in number.iter().enumerate() {
        out[row + number.len()] = add_scaled(&mut out[2 * row + 1..], &number[row + 1..], factor);
    }
    let (mut spilt, mut carry) = (0, false);
    for (pair, &limb) in out.as_chunks_mut::<2>().0.iter_mut().zip(number) {
        let ([first, second], (low, high)) = (*pair, limb.carrying_mul(limb, 0));
        (pair[0], carry) = (first << 1 | spilt).carrying_add(low, carry);
        (pair[1], carry) = (second << 1 | first >> 63).carrying_add(high, carry);
        spilt = second >> 63;
    }
}

#[inline(never)]
fn multiply_lopsided(out: &mut [u64], long: &[u64], short: &[u64]) {
    let mut product = vec![0; 2 * short.len()];
    out.fill(0);
    for (index, piece) in long.chunks(short.len()).enumerate() {
        let product = &mut product[..piece.len() + short.len()];
        multiply(product, piece, short);
        add_in_place(&mut out[index * short.len()..], product);
    }
}

/// The middle term, `a0 b1 + a1 b0`, is `a0 b0 + a1 b1 - (a0 - a1)(b0 - b1)`.
#[inline(never)]
fn multiply_by_halves(out: &mut [u64], long: &[u64], short: &[u64]) {
    let half = long.len().div_ceil(2);
    let ((a0, a1), (b0, b1)) = (long.split_at(half), short.split_at(half));
    let mut room = vec![0; 4 * half + 1];
    let (cross, middle) = room.split_at_mut(2 * half);
    let (first, second) = middle[..2 * half].split_at_mut(half);
    let is_negative = distance(first, a0, a1) != distance(second, b0, b1);
    multiply(cross, first, if std::ptr::eq(long, short) { first } else { second });

    let (low, high) = out.split_at_mut(2 * half);
    multiply(low, a0, b0);
    multiply(high, a1, b1);
    middle[2 * half] = limbs::add(&mut middle[..2 * half], low, high).into();
    _ = if is_negative { add_in_place(middle, cross) } else { subtract_in_place(middle, cross) };
    add_in_place(&mut out[half..], limbs::trimmed(middle));
}

/// Sets `out` to the size of `long - short`, and gives whether that is negative.
fn distance(out: &mut [u64], long: &[u64], short: &[u64]) -> bool {
    let is_negative = limbs::subtract(out, long, short);
    if is_negative {
        limbs::negate(out);
    }
    is_negative
}

#[inline(never)]
fn multiply_by_transform(out: &mut [u64], long: &[u64], short: &[u64]) {
    let product = UBig::from_words(long) * UBig::from_words(short);
    let (used, rest) = out.split_at_mut(product.as_words().len());
    used.copy_from_slice(product.as_words());
    rest.fill(0);
}
