//! Coefficients as rows of decimal digits. They are held in binary, and most fit in two words.

use std::cmp::Ordering;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};

use crate::numbers::divide_by_limb;
use crate::numbers::int::check_bit_length;
use crate::prelude::*;
use crate::state::Global;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    HalfEven,
    HalfUp,
    HalfDown,
    Down,
    Up,
    Ceiling,
    Floor,
    ZeroFiveUp,
}

impl Rounding {
    const NAMES: [(Rounding, &str); 8] = [
        (Rounding::HalfEven, "ROUND_HALF_EVEN"),
        (Rounding::HalfUp, "ROUND_HALF_UP"),
        (Rounding::HalfDown, "ROUND_HALF_DOWN"),
        (Rounding::Down, "ROUND_DOWN"),
        (Rounding::Up, "ROUND_UP"),
        (Rounding::Ceiling, "ROUND_CEILING"),
        (Rounding::Floor, "ROUND_FLOOR"),
        (Rounding::ZeroFiveUp, "ROUND_05UP"),
    ];

    /// Whether dropping some digits that are not all zeros raises the rest.
    #[inline]
    fn raises(
        self,
        is_negative: bool,
        against_half: Ordering,
        last_digit: impl FnOnce() -> u8,
    ) -> bool {
        match self {
            Rounding::HalfEven if against_half.is_eq() => last_digit() % 2 == 1,
            Rounding::HalfEven | Rounding::HalfDown => against_half.is_gt(),
            Rounding::HalfUp => against_half.is_ge(),
            Rounding::Down => false,
            Rounding::Up => true,
            Rounding::Ceiling => !is_negative,
            Rounding::Floor => is_negative,
            Rounding::ZeroFiveUp => last_digit().is_multiple_of(5),
        }
    }

    pub fn name(self) -> &'static str {
        Rounding::NAMES[self as usize].1
    }

    pub fn named(name: Value) -> Outcome<Rounding> {
        let name = name.cast().and_then(Str::as_ascii);
        let found = Rounding::NAMES.iter().find(|row| Some(row.1) == name);
        found.map(|row| row.0).ok_or_else(|| {
            raised!(
                TypeError,
                "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, \
                 ROUND_DOWN,\n   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]"
            )
        })
    }
}

pub const POWERS: [u128; 39] = {
    let (mut powers, mut index) = ([1; 39], 1);
    while index < powers.len() {
        powers[index] = 10 * powers[index - 1];
        index += 1;
    }
    powers
};

/// Lends ten to a power. Work at one precision asks for the same few again and again.
#[inline]
fn with_power<T>(exponent: i64, action: impl FnOnce(&UBig) -> T) -> T {
    match POWERS.get(exponent as usize) {
        Some(&power) => action(&UBig::from(power)),
        None => action(&large_power(exponent as usize)),
    }
}

fn large_power(exponent: usize) -> Rc<UBig> {
    const PLACES: usize = 127;
    type Power = (usize, Rc<UBig>);
    static RECENT: Global<[Option<Power>; PLACES]> = Global::new([const { None }; PLACES]);
    RECENT.with(|recent| {
        let place = &mut recent[exponent % PLACES];
        place.take_if(|known| known.0 != exponent);
        place.get_or_insert_with(|| (exponent, UBig::from(10_u8).pow(exponent).into())).1.clone()
    })
}

/// The digits of the least number of this many bits.
#[inline]
fn fewest(bits: usize) -> i64 {
    const LOG_TWO: u128 = 5_553_023_288_523_357_132;
    ((bits.saturating_sub(1) as u128 * LOG_TWO) >> 64) as i64 + 1
}

/// Zero has one digit.
#[inline]
pub fn count(number: &UBig) -> i64 {
    u128::try_from(number).map(count_short).unwrap_or_else(|_| {
        let least = fewest(number.bit_len());
        let may_be_longer = fewest(number.bit_len() + 1) > least;
        least + i64::from(may_be_longer && with_power(least, |power| number >= power))
    })
}

#[inline]
pub fn count_short(number: u128) -> i64 {
    let least = fewest(128 - number.leading_zeros() as usize);
    least + i64::from(POWERS.get(least as usize).is_some_and(|power| number >= *power))
}

/// The processor divides one word much faster than two.
#[inline]
pub fn divide_short(number: u128, divisor: u128) -> (u128, u128) {
    let quotient = match (number | divisor) >> 64 {
        0 => (number as u64 / divisor as u64).into(),
        _ => number / divisor,
    };
    (quotient, number - quotient * divisor)
}

/// [`drop`], for a number of two words and a `count` in [`POWERS`].
#[inline]
pub fn drop_short(is_negative: bool, number: u128, count: i64, rounding: Rounding) -> (u128, bool) {
    let unit = POWERS[count as usize];
    let (kept, lost) = divide_short(number, unit);
    let is_raised =
        lost != 0 && rounding.raises(is_negative, lost.cmp(&(unit - lost)), || (kept % 10) as u8);
    (kept + u128::from(is_raised), lost != 0)
}

/// The leading 35 or more digits of a product that overflows two words, then a digit that says
/// whether the rest are zeros, and how many fewer digits that is.
pub fn leading_product(left: u128, right: u128) -> (u128, i64) {
    let mut words = [0_u64; 4];
    for (low, left) in [left as u64, (left >> 64) as u64].into_iter().enumerate() {
        let mut carry = 0;
        for (high, right) in [right as u64, (right >> 64) as u64].into_iter().enumerate() {
            let sum = u128::from(left) * u128::from(right) + u128::from(words[low + high]) + carry;
            (words[low + high], carry) = (sum as u64, sum >> 64);
        }
        words[low + 2] = carry as u64;
    }
    let dropped = count_short(left) + count_short(right) - 37;
    let (mut left_to_drop, mut is_inexact) = (dropped, false);
    while left_to_drop > 0 {
        let (unit, mut rest) = (POWERS[left_to_drop.min(19) as usize], 0);
        for word in words.iter_mut().rev() {
            let quotient;
            (quotient, rest) = divide_short(rest << 64 | u128::from(*word), unit);
            *word = quotient as u64;
        }
        (left_to_drop, is_inexact) = (left_to_drop - 19, is_inexact || rest != 0);
    }
    ((u128::from(words[1]) << 64 | u128::from(words[0])) * 10 + u128::from(is_inexact), dropped - 1)
}

#[inline]
pub fn append_zeros(number: UBig, count: i64) -> Outcome<UBig> {
    if count == 0 || number.is_zero() {
        return Ok(number);
    }
    check_bit_length(count as u128 * 4)?;
    Ok(with_power(count, |power| number * power))
}

/// The number rounded to `count` fewer digits, and whether that lost anything.
pub fn drop(is_negative: bool, number: UBig, count: i64, rounding: Rounding) -> (UBig, bool) {
    if let (Ok(short), ..39) = (u128::try_from(&number), count) {
        let (kept, is_inexact) = drop_short(is_negative, short, count, rounding);
        return (kept.into(), is_inexact);
    }
    let (kept, lost) = with_power(count.min(number.bit_len() as i64 + 1), |unit| {
        let (kept, lost) = match u64::try_from(unit) {
            Ok(limb) => {
                let mut kept = vec![0; number.as_words().len()];
                let lost = divide_by_limb(&mut kept, number.as_words(), limb);
                (UBig::from_words(&kept), lost.into())
            }
            Err(_) => number.div_rem(unit),
        };
        (kept, (!lost.is_zero()).then(|| (lost << 1).cmp(unit)))
    });
    let Some(against_half) = lost else { return (kept, false) };
    let is_raised = rounding.raises(is_negative, against_half, || &kept % 10_u8);
    (if is_raised { kept + UBig::ONE } else { kept }, true)
}

/// Raises the exponent toward `limit` for as long as the value stays the same.
pub fn strip_zeros(mut number: UBig, mut exponent: i64, limit: i64) -> (UBig, i64) {
    for step in [256, 16, 4, 1] {
        // A multiple of ten to a power is one of two to that power.
        while exponent + step <= limit && number.trailing_zeros() >= Some(step as usize) {
            let (shorter, rest) = with_power(step, |power| (&number).div_rem(power));
            if !rest.is_zero() {
                break;
            }
            (number, exponent) = (shorter, exponent + step);
        }
    }
    (number, exponent)
}
