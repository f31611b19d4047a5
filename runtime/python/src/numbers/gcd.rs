//! Greatest common divisors.
//!
//! Numbers of like size shrink by the binary method. Its steps depend only on their lowest and,
//! nearly always, their highest bits, so a round of them is worked out in machine words and then
//! applied in one pass, as in Pornin's "Optimized binary GCD for modular inversion".

use std::hint::select_unpredictable;

use dashu_int::ops::Gcd;

use super::division::remainder_by_limb;
use super::int::Draft;
use super::{Int, limbs};

/// How many halvings make a round. Its factors then fit a signed word.
const HALVINGS: u32 = 62;

impl Int {
    pub fn gcd(self, other: Int) -> Int {
        let (left, right) = (self.magnitude(), other.magnitude());
        match (&*left, &*right) {
            ([], _) => other.abs(),
            (_, []) => self.abs(),
            (&[left], &[right]) => left.gcd(right).into(),
            (long, &[limb]) | (&[limb], long) => remainder_by_limb(long, limb).gcd(limb).into(),
            (left, right) => {
                let twos = limbs::trailing_zeros(left).min(limbs::trailing_zeros(right));
                let [left, right] = [self, other].map(|number| number.abs().shifted_right(twos));
                odd_gcd(left, right).shifted_left(twos)
            }
        }
    }
}

/// Neither is negative, and at least one is odd.
fn odd_gcd(mut left: Int, mut right: Int) -> Int {
    loop {
        let (large, small) = if left < right { (right, left) } else { (left, right) };
        let (long, short) = (large.magnitude(), small.magnitude());
        if short.len() < 2 {
            return large.gcd(small);
        } else if !are_alike(long.len(), short.len()) {
            (left, right) = (small, large.div_rem(small).1);
            continue;
        }
        let [mut first, mut odd] = [&long, &short].map(|it| Draft::padded(it, long.len()));
        if !small.is_odd() {
            std::mem::swap(&mut first, &mut odd);
        }
        shrink(&mut first, &mut odd);
        (left, right) = (first.finish(false), odd.finish(false));
    }
}

/// Otherwise a division does more than a round would.
fn are_alike(length: usize, other: usize) -> bool {
    length.min(other) >= 2 && length.abs_diff(other) <= 1
}

/// Takes rounds for as long as the two are alike. The second stays odd.
fn shrink(mut first: &mut [u64], mut odd: &mut [u64]) {
    loop {
        let (a, b) = (limbs::trimmed(first), limbs::trimmed(odd));
        if !are_alike(a.len(), b.len()) {
            return;
        }
        let top = limbs::bit_length(a).max(limbs::bit_length(b)) - 64;
        let outline = |limbs: &[u64], factors| Outline {
            high: limbs::bits_at(limbs, top),
            low: limbs[0],
            factors,
        };
        let (factors, length) =
            (plan(outline(a, [1, 0]), outline(b, [0, 1])), a.len().max(b.len()));
        (first, odd) = (&mut first[..length], &mut odd[..length]);
        apply(first, odd, factors);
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

fn apply(first: &mut [u64], second: &mut [u64], factors: [[u64; 2]; 2]) {
    let times = |factor: u64, limb: u64| (u128::from(factor) * u128::from(limb)) as i128;
    let joined = |below: u64, above: i128| below >> HALVINGS | (above as u64) << (64 - HALVINGS);
    // One result has more of the first number and the other more of the second.
    let [[p, q], [r, s]] = factors;
    let is_crossed = times(p, s) < times(q, r);
    let [[p, q], [r, s]] = if is_crossed { [[r, s], [p, q]] } else { factors };
    let (mut x, mut y, mut below) = (0, 0, [0; 2]);
    for at in 0..=first.len() {
        if let (Some(&a), Some(&b)) = (first.get(at), second.get(at)) {
            (x, y) = (x + times(p, a) - times(q, b), y + times(s, b) - times(r, a));
        }
        if at > 0 {
            let (x, y) = (joined(below[0], x), joined(below[1], y));
            (first[at - 1], second[at - 1]) = select_unpredictable(is_crossed, (y, x), (x, y));
        }
        (below, x, y) = ([x as u64, y as u64], x >> 64, y >> 64);
    }
    let signs = if is_crossed { [y, x] } else { [x, y] };
    for (number, sign) in [first, second].into_iter().zip(signs) {
        if sign < 0 {
            limbs::negate(number);
        }
    }
}
