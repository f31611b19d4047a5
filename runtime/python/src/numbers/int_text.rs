//! Integers to and from text, and the limit on the digits of such a conversion.

use std::borrow::Cow;

use super::division::divide_by_limb;
use super::float_text::split_sign;
use super::int::Draft;
use super::{Int, limbs};
use crate::prelude::*;
use crate::state::Global;
use crate::text::{Text, bytes_like, leading, short, unicode};

/// The most digits in a base that is not a power of two, or 0 for no limit.
static MAX_DIGITS: Global<usize> = Global::new(4300);
const LOWEST_MAX_DIGITS: isize = 640;
const ADVICE: &str = "use sys.set_int_max_str_digits() to increase the limit";

natives! { "sys":
    fn get_int_max_str_digits(arguments) {
        arguments.none().map(|()| MAX_DIGITS.get())
    }

    fn set_int_max_str_digits(arguments) {
        let ([limit], []) = arguments.bind(&["maxdigits"])?;
        match protocol::to_isize(limit)? {
            limit @ (0 | LOWEST_MAX_DIGITS..) => MAX_DIGITS.set(limit as usize),
            _ => return raise!(ValueError, "maxdigits must be >= 640 or 0 for unlimited"),
        }
        Ok(())
    }
}

fn limit_exceeded_by(digits: usize) -> Option<usize> {
    Some(MAX_DIGITS.get()).filter(|&limit| limit != 0 && digits > limit)
}

/// Up to this many limbs, which are fewer digits than any limit, plain division is the fastest.
const SHORT: usize = 16;
/// The most decimal digits that always fit a limb.
const GROUP: usize = 19;
const EIGHT: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The eight decimal digits of a number below 10^8, as bytes from 0 to 9 in little-endian order.
/// Each step halves all the fields of the word at once.
#[inline(always)]
fn eight_digits(number: u64) -> u64 {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = (fours * 10_486) >> 20 & 0x7f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = (twos * 103) >> 10 & 0x000f_000f_000f_000f;
    tens | (twos - 10 * tens) << 8
}

/// The text of a small integer, as a word and its length.
#[inline(always)]
pub fn short_decimal(number: i64) -> (u128, usize) {
    let stripped = |number: u64| {
        let digits = eight_digits(number);
        let zeros = (digits | 1 << 56).trailing_zeros() & !7;
        (u128::from((digits | ZEROS) >> zeros), 8 - zeros as usize / 8)
    };
    let size = number.unsigned_abs();
    let (text, length) = if size < EIGHT {
        stripped(size)
    } else {
        let (head, length) = stripped(size / EIGHT);
        (head | u128::from(eight_digits(size % EIGHT) | ZEROS) << (8 * length), length + 8)
    };
    if number < 0 { (text << 8 | u128::from(b'-'), length + 1) } else { (text, length) }
}

/// Appends at least `width` digits.
fn write_short_decimal(out: &mut Vec<u8>, magnitude: &[u64], width: usize) {
    let (mut rest, mut length, mut groups, mut count) =
        ([0; SHORT], magnitude.len(), [0; SHORT + 1], 0);
    rest[..length].copy_from_slice(magnitude);
    while length > 1 {
        let dividend = rest;
        groups[count] = divide_by_limb(&mut rest, &dividend[..length], 10u64.pow(GROUP as u32));
        (length, count) = (limbs::trimmed(&rest[..length]).len(), count + 1);
    }
    let mut buffer = itoa::Buffer::new();
    let head = buffer.format(rest[0]).as_bytes();
    out.resize(out.len() + width.saturating_sub(GROUP * count + head.len()), b'0');
    out.extend_from_slice(head);
    for &group in groups[..count].iter().rev() {
        let parts = [group / (EIGHT * EIGHT), group / EIGHT % EIGHT, group % EIGHT];
        let digits = parts.map(|part| (eight_digits(part) | ZEROS).to_le_bytes());
        out.extend_from_slice(&digits.as_flattened()[3 * 8 - GROUP..]);
    }
}

/// `unit`, its square and so on, up to the last that has at most this many limbs.
fn repeated_squares(unit: u64, most: usize) -> &'static [Int] {
    let (powers, mut power) = (Buffer::from_slice(&[Int::from(unit)]), Int::from(unit));
    while 2 * power.magnitude().len() <= most {
        power = power * power;
        powers.push(power);
    }
    powers.as_slice()
}

/// The same for a group's unit. Those for numbers of ordinary length are worked out once.
fn decimal_powers(most: usize) -> &'static [Int] {
    const MOST_KEPT: usize = 512;
    static KEPT: Root<&'static [Int]> = Root::new();
    let is_enough =
        |powers: &&[Int]| powers.last().is_some_and(|last| 2 * last.magnitude().len() > most);
    KEPT.get().filter(is_enough).unwrap_or_else(|| {
        let powers = repeated_squares(10u64.pow(GROUP as u32), most);
        if most <= MOST_KEPT {
            KEPT.set(powers);
        }
        powers
    })
}

/// The eight hexadecimal digits of half a limb.
#[inline(always)]
fn hexadecimal_digits(half: u32) -> [u8; 8] {
    const ONES: u64 = u64::MAX / 255;
    let spread = |word: u64, shift: u32, mask: u64| (word | word << shift) & mask;
    let bytes = spread(spread(half.into(), 16, 0xffff_0000_ffff), 8, 0xff_00ff_00ff_00ff);
    let nibbles = spread(bytes, 4, 15 * ONES);
    let are_letters = (nibbles + 6 * ONES) >> 4 & ONES;
    (nibbles + ZEROS + are_letters * u64::from(b'a' - b'9' - 1)).to_be_bytes()
}

/// The eight binary digits of a byte.
#[inline(always)]
fn binary_digits(byte: u8) -> [u8; 8] {
    let spread = u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7;
    (spread & (u64::MAX / 255) | ZEROS).to_le_bytes()
}

/// Appends at least `width` digits, by halves. `powers` are the squares of a group's unit.
fn write_decimal(out: &mut Vec<u8>, number: Int, width: usize, powers: &[Int]) {
    let magnitude = number.magnitude();
    let is_short_enough = |power: &Int| 3 * power.magnitude().len() <= 2 * magnitude.len();
    let Some(level) = powers.iter().rposition(is_short_enough).filter(|_| magnitude.len() > SHORT)
    else {
        return write_short_decimal(out, &magnitude, width);
    };
    let ((high, low), low_width) = (number.div_rem(powers[level]), GROUP << level);
    write_decimal(out, high, width.saturating_sub(low_width), powers);
    write_decimal(out, low, low_width, powers);
}

/// The number with these digits, least significant first, in the base whose squares are `powers`.
fn from_groups(groups: &[u64], powers: &[Int]) -> Int {
    if groups.len() <= SHORT {
        let (mut number, unit) = (Draft::padded(&[], groups.len()), powers[0].magnitude()[0]);
        for (length, &group) in groups.iter().rev().enumerate() {
            let mut carry = group;
            for limb in &mut number[..=length] {
                (*limb, carry) = limb.carrying_mul(unit, carry);
            }
        }
        return number.finish(false);
    }
    let level = ((groups.len() - 1).ilog2() as usize).min(powers.len() - 1);
    let (low, high) = groups.split_at(1 << level);
    from_groups(high, powers) * powers[level] + from_groups(low, powers)
}

/// `digits` are valid, and have no underscores.
fn from_digits(negative: bool, digits: &[u8], radix: u32) -> Int {
    let value =
        |byte: u8| u64::from(if byte <= b'9' { byte - b'0' } else { (byte | 0x20) - b'a' + 10 });
    if radix.is_power_of_two() {
        let step = radix.ilog2() as usize;
        let mut number = Draft::padded(&[], digits.len() * step / 64 + 2);
        for (index, &byte) in digits.iter().rev().enumerate() {
            let (at, bits) = (index * step / 64, u128::from(value(byte)) << (index * step % 64));
            number[at] |= bits as u64;
            number[at + 1] = (bits >> 64) as u64;
        }
        return number.finish(negative);
    }
    let (radix, size) = (u64::from(radix), u64::MAX.ilog(radix.into()));
    let read = |group: &[u8]| group.iter().fold(0, |sum, &byte| sum * radix + value(byte));
    let groups: Vec<u64> = digits.rchunks(size as usize).map(read).collect();
    let most = if groups.len() <= SHORT { 0 } else { groups.len() };
    let number = from_groups(&groups, repeated_squares(radix.pow(size), most));
    if negative { -number } else { number }
}

impl Int {
    /// Appends the decimal digits of its magnitude, whatever the limit.
    pub fn write_any_decimal(self, out: &mut Vec<u8>) {
        write_decimal(out, self.abs(), 0, decimal_powers(self.magnitude().len() * 2 / 3));
    }

    /// Appends the digits of its magnitude in base 2, 8, 10 or 16.
    pub fn write_digits(self, out: &mut Vec<u8>, radix: u32) -> Outcome<()> {
        let magnitude = self.magnitude();
        let bits = limbs::bit_length(&magnitude);
        match *magnitude {
            [] => out.push(b'0'),
            _ if radix == 8 => {
                let digit = |at: u64| b'0' + (limbs::bits_at(&magnitude, 3 * at) & 7) as u8;
                out.extend((0..bits.div_ceil(3)).rev().map(digit));
            }
            _ if radix != 10 => {
                // Only the top limb has zeros to leave out.
                let mut zeros = (bits.wrapping_neg() % 64 / u64::from(radix.ilog2())) as usize;
                for &limb in magnitude.iter().rev() {
                    let halves = [(limb >> 32) as u32, limb as u32];
                    let mut append = |digits: &[[u8; 8]]| {
                        out.extend_from_slice(&digits.as_flattened()[std::mem::take(&mut zeros)..])
                    };
                    match radix {
                        2 => append(&limb.to_be_bytes().map(binary_digits)),
                        _ => append(&halves.map(hexadecimal_digits)),
                    }
                }
            }
            [limb] => out.extend_from_slice(itoa::Buffer::new().format(limb).as_bytes()),
            _ if magnitude.len() <= SHORT => write_short_decimal(out, &magnitude, 0),
            _ => {
                let start = out.len();
                let fewest_digits = (bits * 3 / 10) as usize;
                if limit_exceeded_by(fewest_digits).is_none() {
                    self.write_any_decimal(out);
                }
                if let Some(limit) = limit_exceeded_by(fewest_digits.max(out.len() - start)) {
                    return raise!(
                        ValueError,
                        "Exceeds the limit ({limit} digits) for integer string conversion; {ADVICE}"
                    );
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub fn small_to_str(small: i64) -> Str {
        // The length is known late, so the common case allocates without waiting for it.
        match small {
            0..10 => Str::character(u32::from(b'0') + small as u32),
            10..100_000_000 => {
                let (text, length) = short_decimal(small);
                Str::from_ascii_word(text, length, 8)
            }
            _ => {
                let (text, length) = short_decimal(small);
                Str::from_ascii_word(text, length, short::MOST)
            }
        }
    }

    /// With a sign, and a prefix such as `0x`.
    pub fn to_str(self, radix: u32, prefix: &str) -> Outcome<Str> {
        if let (Some(small), 10) = (self.as_small(), radix) {
            return Ok(Int::small_to_str(small));
        }
        let mut out = crate::text::StrBuilder::new();
        out.tail().extend(self.is_negative().then_some(b'-'));
        out.push_str(prefix);
        self.write_digits(out.tail(), radix)?;
        Ok(out.finish())
    }
}

/// A string or bytes as ASCII, with every script's digits translated and no surrounding space.
#[inline]
pub fn numeric_text(value: Value) -> Option<Cow<'static, [u8]>> {
    let Some(string) = value.cast::<Str>() else {
        return bytes_like(value).map(|bytes| Text::trim_bytes(bytes).into());
    };
    if let Some(text) = string.as_ascii() {
        return Some(Text::trim_bytes(text.as_bytes()).into());
    }
    let translate = |code| match code {
        ..0x80 => code as u8,
        _ if unicode::is_space(code) => b' ',
        _ => unicode::decimal_value(code).map_or(b'?', |digit| b'0' + digit),
    };
    let text: Vec<u8> = string.units().iter().map(translate).collect();
    Some(Text::trim_bytes(&text).to_vec().into())
}

/// The value of up to eight decimal digits with nothing around them, without a loop.
#[inline(always)]
pub fn plain_decimal(text: &str) -> Option<i64> {
    const ONES: u64 = u64::MAX / 255;
    let word = short::load(text.as_bytes()).filter(|_| text.len() <= 8)? as u64;
    let digits = (word ^ (ONES * u64::from(b'0'))) << (64 - 8 * text.len());
    if (digits + ONES * (0x80 - 10)) & (ONES << 7) != 0 {
        return None;
    }
    let twos = (digits * 10 + (digits >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    Some(((fours & 0xffff) * 10_000 + (fours >> 32)) as i64)
}

/// Gives nothing for an invalid literal. Base 0 takes the base from the prefix.
#[inline]
pub fn parse(text: &[u8], base: u32) -> Outcome<Option<Int>> {
    let (negative, digits) = split_sign(text);
    if base == 10 && matches!(digits.len(), 1..=19) {
        let append = |sum: u64, digit: &u8| {
            digit.is_ascii_digit().then(|| 10 * sum + u64::from(digit - b'0'))
        };
        if let Some(size) = digits.iter().try_fold(0, append) {
            return Ok(Some(Int::from_double_limb(negative, size.into())));
        }
    }
    let is_plain =
        || !digits.is_empty() && leading(digits, |byte| byte.is_ascii_digit()) == digits.len();
    if base == 10 && limit_exceeded_by(digits.len()).is_none() && is_plain() {
        return Ok(Some(from_digits(negative, digits, 10)));
    }
    parse_any(negative, digits, base)
}

fn parse_any(negative: bool, text: &[u8], base: u32) -> Outcome<Option<Int>> {
    let prefixed = match text {
        [b'0', b'b' | b'B', ..] => 2,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'x' | b'X', ..] => 16,
        _ => 0,
    };
    let (radix, text) = match base {
        _ if prefixed != 0 && (base == 0 || base == prefixed) => {
            (prefixed, text[2..].strip_prefix(b"_").unwrap_or(&text[2..]))
        }
        0 if text.starts_with(b"0") && text.iter().any(|byte| !b"0_".contains(byte)) => {
            return Ok(None);
        }
        0 => (10, text),
        _ => (base, text),
    };
    let (mut digits, mut after_digit, mut machine) = (0, false, Some(0u64));
    for &byte in text {
        match char::from(byte).to_digit(radix) {
            Some(digit) => {
                let append = |sum: u64| sum.checked_mul(radix.into())?.checked_add(digit.into());
                (digits, after_digit, machine) = (digits + 1, true, machine.and_then(append));
            }
            None if byte == b'_' && after_digit => after_digit = false,
            None => return Ok(None),
        }
    }
    if !after_digit {
        return Ok(None);
    }
    if let Some(limit) = limit_exceeded_by(digits).filter(|_| !radix.is_power_of_two()) {
        return raise!(
            ValueError,
            "Exceeds the limit ({limit} digits) for integer string conversion: \
             value has {digits} digits; {ADVICE}"
        );
    }
    if let Some(size) = machine {
        return Ok(Some(Int::from_double_limb(negative, size.into())));
    }
    let digits: Vec<u8> = text.iter().copied().filter(|&byte| byte != b'_').collect();
    Ok(Some(from_digits(negative, &digits, radix)))
}
