//! Quotients of magnitudes: by one limb, by long division, and for long quotients by halves.

use super::limbs::{self, add_in_place, subtract_in_place};
use super::multiplication::multiply;

/// With fewer limbs in the quotient or the divisor, long division is the fastest.
const FEWEST_SPLIT: usize = 64;

/// A limb whose top bit is set. Dividing by it is multiplying by its reciprocal, as in Möller and
/// Granlund's "Improved division by invariant integers".
#[derive(Clone, Copy)]
struct Divisor {
    limb: u64,
    reciprocal: u64,
}

impl Divisor {
    #[inline(always)]
    fn new(limb: u64) -> Divisor {
        Divisor { limb, reciprocal: (join(!limb, u64::MAX) / u128::from(limb)) as u64 }
    }

    /// The quotient and the remainder of two limbs, of which `high` is below the divisor.
    #[inline(always)]
    fn divide(self, high: u64, low: u64) -> (u64, u64) {
        let estimate =
            (u128::from(high) * u128::from(self.reciprocal)).wrapping_add(join(high, low));
        let quotient = ((estimate >> 64) as u64).wrapping_add(1);
        let rest = low.wrapping_sub(quotient.wrapping_mul(self.limb));
        let is_over = rest > estimate as u64;
        let quotient = quotient.wrapping_sub(is_over.into());
        let rest = std::hint::select_unpredictable(is_over, rest.wrapping_add(self.limb), rest);
        if rest >= self.limb {
            return (quotient + 1, rest - self.limb);
        }
        (quotient, rest)
    }
}

#[inline(always)]
fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// Hands each limb of the quotient, with its index, to `store`, and gives the remainder.
#[inline]
pub fn divide_by_limb(limbs: &[u64], divisor: u64, mut store: impl FnMut(usize, u64)) -> u64 {
    let shift = divisor.leading_zeros();
    let divisor = Divisor::new(divisor << shift);
    let spill = |limb: u64| limb >> 1 >> (63 - shift);
    let mut remainder = limbs.last().map_or(0, |&top| spill(top));
    for index in (0..limbs.len()).rev() {
        let next = limbs[index] << shift | index.checked_sub(1).map_or(0, |at| spill(limbs[at]));
        let quotient;
        (quotient, remainder) = divisor.divide(remainder, next);
        store(index, quotient);
    }
    remainder >> shift
}

#[inline(never)]
pub fn remainder_by_limb(limbs: &[u64], divisor: u64) -> u64 {
    match *limbs {
        [] => 0,
        [low, ..] if divisor.is_power_of_two() => low & (divisor - 1),
        [low] => low % divisor,
        [low, high] => (join(high, low) % u128::from(divisor)) as u64,
        _ => divide_by_limb(limbs, divisor, |_, _| {}),
    }
}

/// The divisor is trimmed and has two limbs or more, as many as `remainder`. The quotient has one
/// more than the dividend has beyond that.
pub fn divide(quotient: &mut [u64], remainder: &mut [u64], dividend: &[u64], divisor: &[u64]) {
    let (length, shift) = (divisor.len(), divisor[divisor.len() - 1].leading_zeros());
    let mut room = limbs::scratch(dividend.len() + length + 2);
    let (rest, shifted) = room.split_at_mut(dividend.len() + 1);
    limbs::shift_left(rest, dividend, shift);
    limbs::shift_left(shifted, divisor, shift);
    reduce(quotient, rest, &shifted[..length]);
    limbs::shift_right(remainder, &rest[..length], shift);
}

/// Leaves the remainder in `rest`, which is as long as the other two together and whose quotient
/// fits. The divisor's top bit is set.
fn reduce(quotient: &mut [u64], rest: &mut [u64], divisor: &[u64]) {
    let (count, length) = (quotient.len(), divisor.len());
    if count.min(length) < FEWEST_SPLIT {
        return reduce_by_rows(quotient, rest, divisor);
    } else if count >= length {
        let (low, high) = quotient.split_at_mut(count / 2);
        reduce(high, &mut rest[count / 2..], divisor);
        return reduce(low, &mut rest[..count / 2 + length], divisor);
    }
    // The head of the divisor gives a quotient that is at most two too large.
    let (tail, head) = divisor.split_at(length - count);
    if rest[length..] == *head {
        quotient.fill(u64::MAX);
        rest[length..].fill(0);
        add_in_place(&mut rest[tail.len()..], head);
    } else {
        reduce(quotient, &mut rest[tail.len()..], head);
    }
    let mut product = vec![0; length];
    multiply(&mut product, quotient, tail);
    let mut is_negative = subtract_in_place(&mut rest[..=length], &product);
    while is_negative {
        subtract_in_place(quotient, &[1]);
        is_negative = !add_in_place(&mut rest[..=length], divisor);
    }
}

/// Knuth's algorithm D.
fn reduce_by_rows(quotient: &mut [u64], rest: &mut [u64], divisor: &[u64]) {
    let length = divisor.len();
    let (first, second) = (Divisor::new(divisor[length - 1]), divisor[length - 2]);
    for (at, digit) in quotient.iter_mut().enumerate().rev() {
        let top = std::mem::take(&mut rest[at + length]);
        let window = &mut rest[at..at + length];
        let mut guess = u64::MAX;
        if top < first.limb {
            let left;
            (guess, left) = first.divide(top, window[length - 1]);
            guess -=
                u64::from(u128::from(guess) * u128::from(second) > join(left, window[length - 2]));
        }
        let mut excess = top.wrapping_sub(limbs::subtract_scaled(window, divisor, guess));
        while excess != 0 {
            guess -= 1;
            excess = excess.wrapping_add(add_in_place(window, divisor).into());
        }
        *digit = guess;
    }
}
