//! Reads JSON.

use crate::exceptions::raise_instance_of;
use crate::numbers::{float, float_text, int_text};
use crate::prelude::*;
use crate::stack::descend;
use crate::text::{StrBuilder, Unit, Units, str_argument, with_slice};

/// Keys seen lately, by hash. Reusing one saves memory as well as time.
static KEYS: Root<Gc<[Field<Str>; KEY_COUNT]>> = Root::new();
const KEY_COUNT: usize = 512;
const LONGEST_KEPT_KEY: usize = 40;

/// The arguments of `JSONDecoder`.
#[derive(Default)]
struct Options {
    object: Option<Value>,
    pairs: Option<Value>,
    float: Option<Value>,
    int: Option<Value>,
    constant: Option<Value>,
    allows_control: bool,
}

struct Decoder<T: 'static> {
    source: Str,
    text: &'static [T],
    at: usize,
    error_class: Value,
    options: Options,
}

natives! { "_json":
    /// Takes the error class and a whole document.
    fn decode(arguments) {
        let ([error_class, source], []) = arguments.unpack()?;
        Ok(decode(error_class, source.to(), None, Options::default())?.0)
    }

    /// Takes the error class, a text, where to start or `None` for a whole document, and options.
    /// Gives the value and where it ends.
    fn decode_with(arguments) {
        let ([error_class, source, start, strict, hooks @ ..], []) = arguments.unpack::<9, 0>()?;
        let [object, pairs, float, int, constant] = hooks.map(Value::unless_none);
        let options = Options { object, pairs, float, int, constant, allows_control: !protocol::truth(strict)? };
        let Ok(start) = start.unless_none().map(protocol::to_isize).transpose()?.map(usize::try_from).transpose() else {
            return raise!(ValueError, "idx cannot be negative");
        };
        let (value, end) = decode(error_class, str_argument(source, "decode", "argument")?, start, options)?;
        Ok(Tuple::new(&[value, end.into()]))
    }
}

fn decode(
    error_class: Value,
    source: Str,
    start: Option<usize>,
    options: Options,
) -> Outcome<(Value, usize)> {
    let (at, is_whole) = (start.unwrap_or(0), start.is_none());
    with_slice!(source.units(), text => Decoder { source, text, at, error_class, options }.run(is_whole))
}

impl<T: Unit> Decoder<T> {
    fn run(mut self, is_whole: bool) -> Outcome<(Value, usize)> {
        if is_whole {
            self.skip_space();
        }
        let value = self.value()?;
        if is_whole && self.skip_space().is_some() {
            return self.fail("Extra data", self.at);
        }
        Ok((value, self.at))
    }

    #[cold]
    fn fail<R>(&self, message: &str, at: usize) -> Outcome<R> {
        Err(raise_instance_of(self.error_class, &[message.into(), self.source.into(), at.into()]))
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> Option<u8> {
        self.text.get(at).map(|unit| unit.code().min(0xff) as u8)
    }

    /// Gives what follows the space.
    #[inline(always)]
    fn skip_space(&mut self) -> Option<u8> {
        loop {
            match self.byte(self.at) {
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.at += 1,
                next => return next,
            }
        }
    }

    #[inline(always)]
    fn take_word(&mut self, word: &str) -> bool {
        let found = word
            .bytes()
            .enumerate()
            .all(|(offset, byte)| self.byte(self.at + offset) == Some(byte));
        self.at += if found { word.len() } else { 0 };
        found
    }

    fn value(&mut self) -> Outcome {
        match self.byte(self.at) {
            Some(b'"') => self.string(Str::from_units).map(Value::from),
            Some(b'{') => self.object(),
            Some(b'[') => self.array(),
            Some(b'0'..=b'9') => self.number(),
            Some(b'-') if self.skip_digits(self.at + 1) > self.at + 1 => self.number(),
            _ if self.take_word("null") => Ok(Value::NONE),
            _ if self.take_word("true") => Ok(Value::TRUE),
            _ if self.take_word("false") => Ok(Value::FALSE),
            _ => self.constant(),
        }
    }

    fn constant(&mut self) -> Outcome {
        let constants =
            [("NaN", f64::NAN), ("Infinity", f64::INFINITY), ("-Infinity", f64::NEG_INFINITY)];
        match (constants.into_iter().find(|(name, _)| self.take_word(name)), self.options.constant)
        {
            (Some((name, _)), Some(hook)) => protocol::call(hook, &[name.into()]),
            (Some((_, value)), None) => Ok(float::admit(value).into()),
            (None, _) => self.fail("Expecting value", self.at),
        }
    }

    #[inline(always)]
    fn skip_digits(&self, mut at: usize) -> usize {
        while self.byte(at).is_some_and(|byte| byte.is_ascii_digit()) {
            at += 1;
        }
        at
    }

    fn number(&mut self) -> Outcome {
        let (start, first) = (self.at, self.at + usize::from(self.byte(self.at) == Some(b'-')));
        let whole_end =
            if self.byte(first) == Some(b'0') { first + 1 } else { self.skip_digits(first) };
        let digits_from = |at| Some(self.skip_digits(at)).filter(|&end| end > at);
        let mut end = whole_end;
        if self.byte(end) == Some(b'.') {
            end = digits_from(end + 1).unwrap_or(end);
        }
        if matches!(self.byte(end), Some(b'e' | b'E')) {
            let has_sign = matches!(self.byte(end + 1), Some(b'+' | b'-'));
            end = digits_from(end + 1 + usize::from(has_sign)).unwrap_or(end);
        }
        self.at = end;
        if let Some(hook) = if end == whole_end { self.options.int } else { self.options.float } {
            return protocol::call(hook, &[self.source.substring(start..end).into()]);
        }
        let digits = match size_of::<T>() {
            1 => T::as_bytes(&self.text[start..end]),
            _ => self.source.substring(start..end).units().as_bytes(),
        };
        Ok(if end == whole_end {
            int_text::parse(digits, 10)?.into()
        } else {
            float_text::parse(digits).into()
        })
    }

    /// Skips what stands for itself in a string.
    #[inline(always)]
    fn skip_plain(&self, at: usize) -> usize {
        let is_special = |unit: &T| matches!(unit.code(), ..0x20 | 0x22 | 0x5c);
        at + self.text[at..].iter().position(is_special).unwrap_or(self.text.len() - at)
    }

    #[inline(always)]
    fn string(&mut self, make: impl FnOnce(Units<'_>) -> Str) -> Outcome<Str> {
        let (start, end) = (self.at + 1, self.skip_plain(self.at + 1));
        if self.byte(end) != Some(b'"') {
            return self.escaped_string();
        }
        self.at = end + 1;
        Ok(make(self.source.units().slice(start..end)))
    }

    fn escaped_string(&mut self) -> Outcome<Str> {
        let (opening, mut out) = (self.at, StrBuilder::new());
        self.at += 1;
        loop {
            let end = self.skip_plain(self.at);
            out.push_units(self.source.units().slice(self.at..end));
            self.at = end + 1;
            match (self.byte(end), self.byte(end + 1)) {
                (Some(b'"'), _) => return Ok(out.finish()),
                (None, _) | (Some(b'\\'), None) => {
                    return self.fail("Unterminated string starting at", opening);
                }
                (Some(b'\\'), Some(b'u')) => out.push_code_point(self.numeric_escape()?),
                (Some(b'\\'), Some(letter)) => {
                    let Some(index) = b"\"\\/bfnrt".iter().position(|&known| known == letter)
                    else {
                        return self.fail("Invalid \\escape", end);
                    };
                    out.push_code_point(b"\"\\/\x08\x0c\n\r\t"[index].into());
                    self.at += 1;
                }
                (Some(control), _) if self.options.allows_control => {
                    out.push_code_point(control.into())
                }
                (Some(_), _) => return self.fail("Invalid control character at", end),
            }
        }
    }

    /// Reads from the `u`, and joins a pair of surrogates.
    fn numeric_escape(&mut self) -> Outcome<u32> {
        let unit_after = |at: usize| {
            let append = |unit, at| Some(unit << 4 | char::from(self.byte(at)?).to_digit(16)?);
            (at + 1..at + 5)
                .try_fold(0, append)
                .map_or_else(|| self.fail("Invalid \\uXXXX escape", at), Ok)
        };
        let (unit, next) = (unit_after(self.at)?, self.at + 5);
        let is_followed = self.byte(next) == Some(b'\\') && self.byte(next + 1) == Some(b'u');
        if matches!(unit, 0xd800..0xdc00)
            && is_followed
            && let low @ 0xdc00..0xe000 = unit_after(next + 1)?
        {
            self.at = next + 6;
            return Ok(0x1_0000 + ((unit & 0x3ff) << 10 | low & 0x3ff));
        }
        self.at = next;
        Ok(unit)
    }

    /// Reads from the opening bracket to after the closing one.
    #[inline(always)]
    fn items(
        &mut self,
        close: u8,
        kind: &str,
        mut item: impl FnMut(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        self.at += 1;
        let mut is_done = self.skip_space() == Some(close);
        while !is_done {
            item(self)?;
            match self.skip_space() {
                Some(b',') => {
                    let comma = self.at;
                    self.at += 1;
                    if self.skip_space() == Some(close) {
                        return self
                            .fail(&format!("Illegal trailing comma before end of {kind}"), comma);
                    }
                }
                next if next == Some(close) => is_done = true,
                _ => return self.fail("Expecting ',' delimiter", self.at),
            }
        }
        Ok(self.at += 1)
    }

    fn array(&mut self) -> Outcome {
        let (_level, list) =
            (descend(" while decoding a JSON array from a unicode string")?, List::new());
        self.items(b']', "array", |this| Ok(list.push(this.value()?)))?;
        Ok(list.into())
    }

    fn object(&mut self) -> Outcome {
        let _level = descend(" while decoding a JSON object from a unicode string")?;
        let (dict, pairs) = (Dict::new(), self.options.pairs.map(|_| List::new()));
        self.items(b'}', "object", |this| {
            if this.byte(this.at) != Some(b'"') {
                return this.fail("Expecting property name enclosed in double quotes", this.at);
            }
            let key = this.string(known_key)?;
            if this.skip_space() != Some(b':') {
                return this.fail("Expecting ':' delimiter", this.at);
            }
            this.at += 1;
            this.skip_space();
            Ok(match (this.value()?, pairs) {
                (value, Some(pairs)) => pairs.push(Tuple::new(&[key.into(), value]).into()),
                (value, None) => dict.set_name(key, value),
            })
        })?;
        let result = pairs.map_or(dict.into(), Value::from);
        self.options
            .pairs
            .or(self.options.object)
            .map_or(Ok(result), |hook| protocol::call(hook, &[result]))
    }
}

fn known_key(units: Units<'_>) -> Str {
    if units.len() > LONGEST_KEPT_KEY {
        return Str::from_units(units);
    }
    let keys = KEYS.get_or_init(|| Gc::allocate(std::array::from_fn(|_| Field::new(Str::EMPTY))));
    let place = &keys[crate::text::short::hash(units.as_bytes()) as usize % KEY_COUNT];
    if !place.get().units().equals(units) {
        place.set(Str::from_units(units));
    }
    place.get()
}
