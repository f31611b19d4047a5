//! Greatest common divisors.
//!
//! Numbers of like size shrink by the binary method. Its steps depend only on their lowest and,
//! nearly always, their highest bits, so a round of them is worked out in machine words and then
//! applied in one pass, as in Pornin's "Optimized binary GCD for modular inversion".

use std::hint::select_unpredictable;

use super::division::{join, remainder_by_limb};
use super::{Int, limbs};

/// How many halvings make a round: with its factors doubled, it divides by a whole limb.
const HALVINGS: u32 = 63;

impl Int {
    pub fn gcd(self, other: Int) -> Int {
        let (left, right) = (self.magnitude(), other.magnitude());
        match (&*left, &*right) {
            ([], _) => other.abs(),
            (_, []) => self.abs(),
            (&[left], &[right]) => {
                word_gcd(left.max(right) % left.min(right), left.min(right)).into()
            }
            (long, &[limb]) | (&[limb], long) => {
                word_gcd(remainder_by_limb(long, limb), limb).into()
            }
            (&[a, b], &[c, d]) => Int::from_double_limb(false, double_gcd(join(b, a), join(d, c))),
            (left, right) => {
                let twos = limbs::trailing_zeros(left).min(limbs::trailing_zeros(right));
                let [left, right] = [self, other].map(|number| number.abs().shifted_right(twos));
                odd_gcd(left, right).shifted_left(twos)
            }
        }
    }
}

/// The second is not 0. No branch but the last depends on the numbers.
fn word_gcd(mut a: u64, mut b: u64) -> u64 {
    let (twos, mut zeros) = ((a | b).trailing_zeros(), a.trailing_zeros());
    b >>= b.trailing_zeros();
    while a != 0 {
        a >>= zeros;
        zeros = a.wrapping_sub(b).trailing_zeros();
        (a, b) = (a.abs_diff(b), a.min(b));
    }
    b << twos
}

/// The same for two limbs each, until one of the numbers has only one.
fn double_gcd(mut a: u128, mut b: u128) -> u128 {
    let twos = (a | b).trailing_zeros();
    b >>= b.trailing_zeros();
    while a != 0 {
        a >>= a.trailing_zeros();
        let is_less = a < b;
        let difference = select_unpredictable(is_less, b.wrapping_sub(a), a.wrapping_sub(b));
        (a, b) = (difference, select_unpredictable(is_less, a, b));
        if let Ok(limb) = u64::try_from(b) {
            return u128::from(word_gcd((a % b) as u64, limb)) << twos;
        }
    }
    b << twos
}

/// Neither is negative, and at least one is odd.
fn odd_gcd(mut left: Int, mut right: Int) -> Int {
    loop {
        let (large, small) = if left < right { (right, left) } else { (left, right) };
        let (long, short) = (large.magnitude(), small.magnitude());
        if short.len() < 2 || long.len() == 2 {
            return large.gcd(small);
        } else if !are_alike(long.len(), short.len()) {
            (left, right) = (small, large.div_rem(small).1);
            continue;
        }
        let (first, odd) = if small.is_odd() { (&long, &short) } else { (&short, &long) };
        (left, right) = shrink(first, odd);
    }
}

/// Otherwise a division does more than a round would.
fn are_alike(length: usize, other: usize) -> bool {
    length.min(other) >= 2 && length.abs_diff(other) <= 1
}

/// Takes rounds for as long as the two are alike. The second stays odd.
fn shrink(first: &[u64], odd: &[u64]) -> (Int, Int) {
    // Each number has a spare limb before it, which is the one that a round divides away.
    let mut length = first.len().max(odd.len());
    let mut room = limbs::scratch(4 * (length + 1));
    let (old, new) = room.split_at_mut(2 * (length + 1));
    let (mut old, mut new) = (old.split_at_mut(length + 1), new.split_at_mut(length + 1));
    old.0[1..=first.len()].copy_from_slice(first);
    old.1[1..=odd.len()].copy_from_slice(odd);
    loop {
        let (a, b) = (limbs::trimmed(&old.0[1..=length]), limbs::trimmed(&old.1[1..=length]));
        if !are_alike(a.len(), b.len()) {
            return (Int::from_limbs(false, a), Int::from_limbs(false, b));
        }
        length = a.len().max(b.len());
        let (a, b) = (&old.0[1..=length], &old.1[1..=length]);
        let zeros = (a[length - 1] | b[length - 1]).leading_zeros();
        let outline = |limbs: &[u64], factors| Outline {
            high: limbs[length - 1] << zeros | limbs[length - 2] >> 1 >> (63 - zeros),
            low: limbs[0],
            factors,
        };
        let [[p, q], [r, s]] = plan(outline(a, [1, 0]), outline(b, [0, 1]));
        // One result has more of the first number and the other more of the second.
        let (mut terms, mut others) = ([(a, p), (b, q)], [(b, s), (a, r)]);
        if u128::from(p) * u128::from(s) < u128::from(q) * u128::from(r) {
            terms.reverse();
            others.reverse();
        }
        combine(&mut new.0[..=length], terms);
        combine(&mut new.1[..=length], others);
        std::mem::swap(&mut old, &mut new);
    }
}

/// Sets `out` to the size of twice the difference of two products.
#[inline(always)]
fn combine(out: &mut [u64], [(plus, p), (minus, q)]: [(&[u64], u64); 2]) {
    if (p | q) >> HALVINGS != 0 {
        // Only a number that took no step has so large a factor.
        return out[1..].copy_from_slice(if p == 0 { minus } else { plus });
    }
    let top = limbs::scale(out, plus, 2 * p);
    let (top, is_negative) = top.overflowing_sub(limbs::subtract_scaled(out, minus, 2 * q));
    out[plus.len()] = top;
    if is_negative {
        limbs::negate(out);
    }
}

/// A number during a round. Times 2 to the halvings so far, it is the difference of these
/// multiples of the two that the round began with.
#[derive(Clone, Copy)]
struct Outline {
    high: u64,
    low: u64,
    factors: [u64; 2],
}

/// A comparison that the high bits get wrong only makes a result negative.
#[inline(always)]
fn plan(mut a: Outline, mut b: Outline) -> [[u64; 2]; 2] {
    let (mut limit, mut low) = (1u64 << HALVINGS, a.low);
    loop {
        let zeros = (low | limit).trailing_zeros();
        (a.high, a.low, limit) = (a.high >> zeros, a.low >> zeros, limit >> zeros);
        b.factors = b.factors.map(|factor| factor << zeros);
        if limit == 1 {
            return [a.factors, b.factors];
        }
        let is_less = a.high < b.high;
        let lesser = |a: u64, b: u64| select_unpredictable(is_less, a, b);
        low = a.low.wrapping_sub(b.low);
        let difference = Outline {
            high: lesser(b.high.wrapping_sub(a.high), a.high.wrapping_sub(b.high)),
            low: lesser(low.wrapping_neg(), low),
            factors: [0, 1].map(|at| a.factors[at] + b.factors[at]),
        };
        let factors = [0, 1].map(|at| lesser(a.factors[at], b.factors[at]));
        b = Outline { high: lesser(a.high, b.high), low: lesser(a.low, b.low), factors };
        a = difference;
    }
}
