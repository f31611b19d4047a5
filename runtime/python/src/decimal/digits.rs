//! Coefficients as rows of decimal digits. They are held in binary, and most fit in two words.

use std::cmp::Ordering;
use std::rc::Rc;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};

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

const POWERS: [u128; 39] = {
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

/// Zero has one digit.
#[inline]
pub fn count(number: &UBig) -> i64 {
    const LOG_TWO: u128 = 5_553_023_288_523_357_132;
    let bits = number.bit_len().max(1) as u128;
    let fewest = (((bits - 1) * LOG_TWO) >> 64) as i64 + 1;
    let is_longer = match (u128::try_from(number), POWERS.get(fewest as usize)) {
        (Ok(number), Some(power)) => number >= *power,
        _ => {
            ((bits * LOG_TWO) >> 64) as i64 == fewest && with_power(fewest, |power| number >= power)
        }
    };
    fewest + i64::from(is_longer)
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
    let (kept, lost) = with_power(count.min(number.bit_len() as i64 + 1), |unit| {
        let (kept, lost) = number.div_rem(unit);
        (kept, (!lost.is_zero()).then(|| (lost << 1).cmp(unit)))
    });
    let Some(against_half) = lost else { return (kept, false) };
    let is_raised = match rounding {
        Rounding::HalfEven if against_half == Ordering::Equal => kept.bit(0),
        Rounding::HalfEven | Rounding::HalfDown => against_half.is_gt(),
        Rounding::HalfUp => against_half.is_ge(),
        Rounding::Down => false,
        Rounding::Up => true,
        Rounding::Ceiling => !is_negative,
        Rounding::Floor => is_negative,
        Rounding::ZeroFiveUp => &kept % 5_u8 == 0,
    };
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
