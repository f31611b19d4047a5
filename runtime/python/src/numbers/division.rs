//! Quotients of magnitudes: by one limb, by long division, and for long quotients by halves.

use super::limbs::{self, add_in_place, subtract_in_place};
use super::multiplication::multiply;
use crate::state::Global;

/// With fewer limbs in the quotient or the divisor, long division is the fastest.
const FEWEST_SPLIT: usize = 64;
/// From this many limbs on, it pays to prepare a [`Folder`].
const FEWEST_FOLDED: usize = 20;
/// Each limb of a quotient waits for the one before, so a long dividend is cut into this many
/// parts, which the processor works on side by side.
const LANES: usize = 4;
const FEWEST_IN_LANE: usize = 10;
/// Longer working space is freed after use.
const MOST_KEPT: usize = 4096;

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
pub fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// Finds what limbs leave modulo a divisor with no division: each is multiplied by the residue of
/// its place.
struct Folder {
    divisor: Divisor,
    /// The residues of the second place and those after it.
    places: [u64; 6],
}

impl Folder {
    fn new(divisor: Divisor) -> Folder {
        let mut place = 1;
        let places = std::array::from_fn(|_| {
            place = divisor.divide(place, 0).1;
            place
        });
        Folder { divisor, places }
    }

    /// The residue of the number that has `top` above these limbs.
    #[inline(never)]
    fn fold(&self, top: u64, limbs: &[u64]) -> u64 {
        let ((rest, groups), mut sum, mut carries) = (limbs.as_rchunks::<4>(), u128::from(top), 0);
        for &[lowest, a, b, c] in groups.iter().rev() {
            let higher = [a, b, c, sum as u64, (sum >> 64) as u64, carries];
            (sum, carries) = (lowest.into(), 0);
            for (limb, place) in higher.into_iter().zip(self.places) {
                let carry;
                (sum, carry) = sum.overflowing_add(u128::from(limb) * u128::from(place));
                carries += u64::from(carry);
            }
        }
        let lower = [(sum >> 64) as u64, sum as u64].into_iter().chain(rest.iter().copied().rev());
        lower.fold(carries, |residue, limb| self.divisor.divide(residue, limb).1)
    }
}

/// `quotient` is as long as `limbs`. Gives the remainder.
#[inline(never)]
pub fn divide_by_limb(quotient: &mut [u64], limbs: &[u64], divisor: u64) -> u64 {
    let (quotient, shift) = (&mut quotient[..limbs.len()], divisor.leading_zeros());
    let divisor = Divisor::new(divisor << shift);
    // Remainders are kept shifted, as the divisor is.
    let step = |remainder: u64, limb: u64| {
        let (low, high) = limb.carrying_mul(1 << shift, 0);
        divisor.divide(remainder | high, low)
    };
    let part = if limbs.len() < LANES * FEWEST_IN_LANE { 0 } else { limbs.len() / LANES };
    let mut remainder = 0;
    for at in (LANES * part..limbs.len()).rev() {
        (quotient[at], remainder) = step(remainder, limbs[at]);
    }
    if part == 0 {
        return remainder >> shift;
    }
    let (folder, mut remainders) = (Folder::new(divisor), [remainder; LANES]);
    for lane in (1..LANES).rev() {
        let residue = folder.fold(remainders[lane] >> shift, &limbs[lane * part..][..part]);
        remainders[lane - 1] = step(0, residue).1;
    }
    for at in (0..part).rev() {
        for (lane, remainder) in remainders.iter_mut().enumerate() {
            let at = lane * part + at;
            (quotient[at], *remainder) = step(*remainder, limbs[at]);
        }
    }
    remainders[0] >> shift
}

#[inline(never)]
pub fn remainder_by_limb(limbs: &[u64], divisor: u64) -> u64 {
    match *limbs {
        [] => 0,
        [low, ..] if divisor.is_power_of_two() => low & (divisor - 1),
        [low] => low % divisor,
        [low, high] => (join(high, low) % u128::from(divisor)) as u64,
        _ => {
            let multiple = Divisor::new(divisor << divisor.leading_zeros());
            let residue = match limbs.len() {
                FEWEST_FOLDED.. => Folder::new(multiple).fold(0, limbs),
                _ => limbs.iter().rfold(0, |residue, &limb| multiple.divide(residue, limb).1),
            };
            residue % divisor
        }
    }
}

/// The divisor is trimmed and has two limbs or more, as many as `remainder`. The quotient has one
/// more than the dividend has beyond that.
pub fn divide(quotient: &mut [u64], remainder: &mut [u64], dividend: &[u64], divisor: &[u64]) {
    let (length, shift) = (divisor.len(), divisor[divisor.len() - 1].leading_zeros());
    static ROOM: Global<Vec<u64>> = Global::new(Vec::new());
    ROOM.with(|room| {
        room.resize(room.len().max(dividend.len() + length + 2), 0);
        let (rest, shifted) = room.split_at_mut(dividend.len() + 1);
        limbs::shift_left(rest, dividend, shift);
        limbs::shift_left(shifted, divisor, shift);
        reduce(quotient, rest, &shifted[..length]);
        limbs::shift_right(remainder, &rest[..length], shift);
        if room.len() > MOST_KEPT {
            *room = Vec::new();
        }
    });
}

/// Leaves the remainder in `rest`, which is as long as the other two together and whose quotient
/// fits. The divisor's top bit is set.
fn reduce(quotient: &mut [u64], rest: &mut [u64], divisor: &[u64]) {
    let (count, length) = (quotient.len(), divisor.len());
    if count.min(length) < FEWEST_SPLIT {
        // With the length known, each row is a few instructions and no loop.
        return match length {
            2 => reduce_by_rows(quotient, rest, &divisor[..2], limbs::subtract_scaled_in_line),
            3 => reduce_by_rows(quotient, rest, &divisor[..3], limbs::subtract_scaled_in_line),
            4 => reduce_by_rows(quotient, rest, &divisor[..4], limbs::subtract_scaled_in_line),
            _ => reduce_by_rows(quotient, rest, divisor, limbs::subtract_scaled),
        };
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
#[inline(always)]
fn reduce_by_rows(
    quotient: &mut [u64],
    rest: &mut [u64],
    divisor: &[u64],
    subtract_scaled: impl Fn(&mut [u64], &[u64], u64) -> u64,
) {
    let length = divisor.len();
    let (first, second) = (Divisor::new(divisor[length - 1]), divisor[length - 2]);
    for (at, digit) in quotient.iter_mut().enumerate().rev() {
        let top = std::mem::take(&mut rest[at + length]);
        let window = &mut rest[at..at + length];
        if top == 0 && window[length - 1] < first.limb {
            *digit = 0;
            continue;
        }
        let mut guess = u64::MAX;
        if top < first.limb {
            let left;
            (guess, left) = first.divide(top, window[length - 1]);
            guess -=
                u64::from(u128::from(guess) * u128::from(second) > join(left, window[length - 2]));
        }
        let mut excess = top.wrapping_sub(subtract_scaled(window, divisor, guess));
        while excess != 0 {
            guess -= 1;
            excess = excess.wrapping_add(add_in_place(window, divisor).into());
        }
        *digit = guess;
    }
}
