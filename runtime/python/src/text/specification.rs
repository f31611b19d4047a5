//! Format specifications, such as `>12,.2f`: reading one, and padding text as it asks.

use super::{StrBuilder, Units, short, unicode};
use crate::prelude::*;
use crate::state::Global;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
    Centre,
    /// Between a number's sign and its digits.
    AfterSign,
}

#[derive(Clone, Copy)]
pub struct Specification {
    pub fill: u32,
    pub align: Align,
    /// `+`, `-` or a space.
    pub sign: Option<u8>,
    /// The `z` flag.
    pub no_negative_zero: bool,
    /// The `#` flag.
    pub alternate: bool,
    pub width: usize,
    pub separator: Option<u8>,
    pub precision: Option<usize>,
    pub fraction_separator: Option<u8>,
    /// The presentation type.
    pub kind: Option<u32>,
}

/// Reads ASCII syntax from a string.
pub struct Scanner<'a> {
    pub units: Units<'a>,
    pub position: usize,
}

impl Scanner<'_> {
    #[inline(always)]
    pub fn peek(&self) -> Option<u8> {
        self.units.byte(self.position)
    }

    /// Takes the next character if it is one of these.
    #[inline(always)]
    pub fn take(&mut self, choices: &[u8]) -> Option<u8> {
        let taken = self.peek().filter(|next| choices.iter().any(|choice| choice == next));
        self.position += usize::from(taken.is_some());
        taken
    }

    #[inline(always)]
    pub fn next_code_point(&mut self) -> Option<u32> {
        let code = self.units.get(self.position)?;
        self.position += 1;
        Some(code)
    }

    /// Takes digits of any script. Raises `too_many` for a number that no length can be.
    #[inline]
    pub fn number(&mut self, too_many: &str) -> Outcome<Option<usize>> {
        let digit = |code| match code {
            ..0x80 => char::from(code as u8).to_digit(10).map(|digit| digit as u8),
            _ => unicode::decimal_value(code),
        };
        let mut number = None::<isize>;
        while let Some(digit) = self.units.get(self.position).and_then(digit) {
            number = number.unwrap_or(0).checked_mul(10).and_then(|n| n.checked_add(digit.into()));
            if number.is_none() {
                return raise!(ValueError, "{too_many}");
            }
            self.position += 1;
        }
        Ok(number.map(|number| number as usize))
    }

    #[inline(always)]
    fn separator(&mut self) -> Outcome<Option<u8>> {
        let separator = self.take(b",_");
        if matches!((separator, self.peek()), (Some(b','), Some(b'_')) | (Some(b'_'), Some(b','))) {
            return raise!(ValueError, "Cannot specify both ',' and '_'.");
        }
        Ok(separator)
    }
}

pub const TOO_MANY_DIGITS: &str = "Too many decimal digits in format string";

impl Specification {
    pub const PLAIN: Specification = Specification {
        fill: ' ' as u32,
        align: Align::Right,
        sign: None,
        no_negative_zero: false,
        alternate: false,
        width: 0,
        separator: None,
        precision: None,
        fraction_separator: None,
        kind: None,
    };

    /// `subject` is what will be formatted. A program uses the same few again and again, so short
    /// ones are remembered.
    #[inline(always)]
    pub fn read(units: Units<'_>, subject: Value, is_text: bool) -> Outcome<Specification> {
        static KNOWN: Global<[Option<(u64, Specification)>; 32]> = Global::new([None; 32]);
        let (Units::Ascii(bytes), ..8) = (units, units.len()) else {
            return Specification::parse(units, subject, is_text);
        };
        let key =
            (short::padded(bytes) as u64) << 8 | (bytes.len() as u64) << 1 | u64::from(is_text);
        let place = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 59) as usize;
        if let Some((_, known)) = KNOWN.with(|known| known[place]).filter(|known| known.0 == key) {
            return Ok(known);
        }
        let parsed = Specification::parse(units, subject, is_text)?;
        KNOWN.with(|known| known[place] = Some((key, parsed)));
        Ok(parsed)
    }

    #[inline(never)]
    fn parse(units: Units<'_>, subject: Value, is_text: bool) -> Outcome<Specification> {
        let align_at = |index| match units.byte(index)? {
            b'<' => Some(Align::Left),
            b'>' => Some(Align::Right),
            b'^' => Some(Align::Centre),
            b'=' => Some(Align::AfterSign),
            _ => None,
        };
        let (fill, align) = match align_at(1) {
            Some(align) => (Some(units.at(0)), Some(align)),
            None => (None, align_at(0)),
        };
        let position = usize::from(fill.is_some()) + usize::from(align.is_some());
        let mut scanner = Scanner { units, position };
        let sign = scanner.take(b"+- ");
        let no_negative_zero = scanner.take(b"z").is_some();
        let alternate = scanner.take(b"#").is_some();
        let zeros = fill.is_none() && scanner.take(b"0").is_some();
        let mut specification = Specification {
            fill: fill.unwrap_or(if zeros { '0' } else { ' ' }.into()),
            align: align.unwrap_or(match (is_text, zeros) {
                (true, _) => Align::Left,
                (false, true) => Align::AfterSign,
                (false, false) => Align::Right,
            }),
            sign,
            no_negative_zero,
            alternate,
            width: scanner.number(TOO_MANY_DIGITS)?.unwrap_or(0),
            separator: scanner.separator()?,
            ..Specification::PLAIN
        };
        if scanner.take(b".").is_some() {
            specification.precision = scanner.number(TOO_MANY_DIGITS)?;
            specification.fraction_separator = scanner.separator()?;
            if specification.precision.is_none() && specification.fraction_separator.is_none() {
                return raise!(ValueError, "Format specifier missing precision");
            }
        }
        specification.kind = scanner.next_code_point().or(is_text.then_some('s'.into()));
        if scanner.position != units.len() {
            let (text, name) = (Str::from_units(units), subject.type_name());
            return raise!(
                ValueError,
                "Invalid format specifier '{text}' for object of type '{name}'"
            );
        }
        let refused = match specification.letter() {
            None | Some(b'd' | b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'%') => None,
            Some(b'b' | b'o' | b'x' | b'X') if specification.separator == Some(b'_') => None,
            Some(b'n') => specification.separator.or(specification.fraction_separator),
            _ => specification.separator,
        };
        if let Some(separator) = refused {
            let (separator, kind) = (char::from(separator), specification.shown_kind());
            return raise!(ValueError, "Cannot specify '{separator}' with '{kind}'.");
        }
        Ok(specification)
    }

    /// The presentation type, which is 0xff if it is any wider.
    #[inline(always)]
    pub fn letter(&self) -> Option<u8> {
        self.kind.map(|code| code.min(0xff) as u8)
    }

    /// The presentation type, for a message.
    pub fn shown_kind(&self) -> String {
        show_code_point(self.kind.unwrap_or(0))
    }

    /// The padding that goes before and after text of this length.
    #[inline]
    fn margins(&self, length: usize) -> (usize, usize) {
        let space = self.width.saturating_sub(length);
        match self.align {
            Align::Left => (0, space),
            Align::Centre => (space / 2, space - space / 2),
            Align::Right | Align::AfterSign => (space, 0),
        }
    }

    /// Cuts to the precision, and pads.
    #[inline(never)]
    pub fn write_text(&self, out: &mut StrBuilder, text: Units<'_>) -> Outcome<()> {
        let text = text.slice(..text.len().min(self.precision.unwrap_or(usize::MAX)));
        self.pad(out, text.len(), |out| out.push_units(text))
    }

    /// Pads the text of this length that `write` appends.
    #[inline(always)]
    pub fn pad(
        &self,
        out: &mut StrBuilder,
        length: usize,
        write: impl FnOnce(&mut StrBuilder),
    ) -> Outcome<()> {
        let (before, after) = self.margins(length);
        out.push_repeated(self.fill, before)?;
        write(out);
        out.push_repeated(self.fill, after)
    }

    /// What goes before a number.
    #[inline]
    pub fn sign_of(&self, negative: bool) -> Option<u8> {
        if negative { Some(b'-') } else { self.sign.filter(|&sign| sign != b'-') }
    }

    /// Groups and pads the number that ends the text. It starts at `start` in the tail, and its
    /// whole digits, which come `group` to a group, are the range `digits` there.
    #[inline(never)]
    pub fn finish_number(
        &self,
        out: &mut StrBuilder,
        start: usize,
        digits: std::ops::Range<usize>,
        group: usize,
    ) -> Outcome<()> {
        let tail = out.tail();
        if let (Some(separator), Some(b'.')) = (self.fraction_separator, tail.get(digits.end)) {
            let first = digits.end + 1;
            let count = tail[first..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            insert_separators(tail, first, count, 3, 3, separator);
        }
        if let (Some(separator), false) = (self.separator, digits.is_empty()) {
            let mut count = digits.len();
            if self.fill == '0'.into() && self.align == Align::AfterSign {
                // The zeros are grouped too, and a separator never comes first.
                let room = self.width.saturating_sub(tail.len() - start - count);
                count = count.max(room - room.saturating_sub(1) / (group + 1));
                out.push_repeated('0'.into(), count - digits.len())?;
                out.tail()[digits.start..].rotate_right(count - digits.len());
            }
            insert_separators(
                out.tail(),
                digits.start,
                count,
                (count - 1) % group + 1,
                group,
                separator,
            );
        }
        let (before, after) = self.margins(out.tail().len() - start);
        if before != 0 {
            let at = if self.align == Align::AfterSign { digits.start } else { start };
            self.insert_fill(out, at, before)?;
        }
        out.push_repeated(self.fill, after)
    }

    fn insert_fill(&self, out: &mut StrBuilder, at: usize, count: usize) -> Outcome<()> {
        let Ok(byte) = u8::try_from(self.fill) else {
            let rest = out.tail().split_off(at);
            out.push_repeated(self.fill, count)?;
            out.tail().extend(rest);
            return Ok(());
        };
        let end = out.tail().len();
        out.push_repeated(self.fill, count)?;
        out.tail().copy_within(at..end, at + count);
        out.tail()[at..at + count].fill(byte);
        Ok(())
    }
}

/// Separates the `count` digits from `start` on: after the `first` few, and each `group` more.
fn insert_separators(
    out: &mut Vec<u8>,
    start: usize,
    count: usize,
    first: usize,
    group: usize,
    separator: u8,
) {
    let added = count.saturating_sub(first).div_ceil(group);
    let mut end = out.len();
    out.resize(end + added, separator);
    for shift in (1..=added).rev() {
        let from = start + first + (shift - 1) * group;
        out.copy_within(from..end, from + shift);
        out[from + shift - 1] = separator;
        end = from;
    }
}

/// A character of a format, for a message.
pub fn show_code_point(code: u32) -> String {
    match code {
        0x21..0x80 => char::from(code as u8).into(),
        _ => format!("\\x{code:x}"),
    }
}
