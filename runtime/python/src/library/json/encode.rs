//! Writes JSON.

use crate::containers::sequence::{Sequence, all_items};
use crate::numbers::{Int, float};
use crate::prelude::*;
use crate::stack::descend;
use crate::text::{StrBuilder, Units, str_argument};

struct Encoder {
    out: StrBuilder,
    /// Makes something that can be written of anything else.
    default: Value,
    indent: Option<Str>,
    item_separator: Str,
    key_separator: Str,
    sorts_keys: bool,
    skips_keys: bool,
    only_ascii: bool,
    allows_nan: bool,
    /// The containers being written, if cycles are looked for.
    open: Option<Buffer>,
    depth: usize,
}

/// A cycle is looked for only at this depth and beyond, which it is sure to reach.
const FIRST_CHECKED_DEPTH: usize = 16;

natives! { "_json":
    /// Takes the value and the options, in the order of the encoder's fields.
    fn encode(arguments) {
        let ([value, default, indent, item, key, switches @ ..], []) = arguments.unpack::<10, 0>()?;
        let text = |value| str_argument(value, "make_encoder", "separator");
        let [sorts_keys, skips_keys, only_ascii, allows_nan, checks] = switches.map(protocol::truth);
        let indent = match indent.unless_none() {
            Some(count) if count.cast::<Str>().is_none() => {
                Some(protocol::binary(Binary::Multiply, literal!(" ").into(), count)?)
            }
            other => other,
        };
        let mut encoder = Encoder {
            out: StrBuilder::new(),
            default,
            indent: indent.map(text).transpose()?,
            item_separator: text(item)?,
            key_separator: text(key)?,
            sorts_keys: sorts_keys?,
            skips_keys: skips_keys?,
            only_ascii: only_ascii?,
            allows_nan: allows_nan?,
            open: checks?.then(Buffer::new),
            depth: 0,
        };
        encoder.value(value, 0)?;
        Ok(encoder.out.finish())
    }
}

impl Encoder {
    /// `level` is that of indentation.
    fn value(&mut self, value: Value, level: usize) -> Outcome<()> {
        if let Some(string) = value.cast::<Str>() {
            return Ok(self.string(string.units()));
        } else if self.scalar(value)? {
            return Ok(());
        }
        let _level = descend(" while encoding a JSON object")?;
        let is_checked = self.depth >= FIRST_CHECKED_DEPTH;
        if let (Some(open), true) = (&self.open, is_checked) {
            if open.as_slice().contains(&value) {
                return raise!(ValueError, "Circular reference detected");
            }
            open.push(value);
        }
        self.depth += 1;
        if let Some(list) = value.exact::<List>() {
            self.array(list.iter(), level)?;
        } else if value.cast::<List>().is_some() || value.cast::<Tuple>().is_some() {
            self.array(all_items(value)?.iter().copied(), level)?;
        } else if let Some(dict) = value.exact::<Dict>().filter(|_| !self.sorts_keys) {
            self.object(dict.entries(), level)?;
        } else if value.is_instance(BuiltinClass::Dict) {
            self.object(self.entries(value)?.iter().copied(), level)?;
        } else {
            self.value(protocol::call(self.default, &[value])?, level)?;
        }
        self.depth -= 1;
        if let (Some(open), true) = (&self.open, is_checked) {
            open.pop();
        }
        Ok(())
    }

    /// Writes the value if it is `None`, a boolean or a number.
    #[inline]
    fn scalar(&mut self, value: Value) -> Outcome<bool> {
        match (value, value.cast::<Int>(), value.cast::<f64>()) {
            (Value::NONE, ..) => self.out.push_str("null"),
            (Value::TRUE, ..) => self.out.push_str("true"),
            (Value::FALSE, ..) => self.out.push_str("false"),
            (_, Some(int), _) => self.out.push_repr(int.into())?,
            (.., Some(real)) if real.is_finite() => float::write_repr(self.out.tail(), real),
            (.., Some(_)) if !self.allows_nan => {
                let shown = protocol::repr(value)?;
                return raise!(
                    ValueError,
                    "Out of range float values are not JSON compliant: {shown}"
                );
            }
            (.., Some(f64::INFINITY)) => self.out.push_str("Infinity"),
            (.., Some(f64::NEG_INFINITY)) => self.out.push_str("-Infinity"),
            (.., Some(_)) => self.out.push_str("NaN"),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn string(&mut self, units: Units<'_>) {
        let first_escaped = if self.only_ascii { 0x7f } else { u32::MAX };
        let needs_escape = |code| matches!(code, ..0x20 | 0x22 | 0x5c) || code >= first_escaped;
        let mut start = 0;
        self.out.tail().push(b'"');
        loop {
            let end = units.skip_until(start, needs_escape);
            self.out.push_units(units.slice(start..end));
            let (Some(code), out) = (units.get(end), self.out.tail()) else {
                return self.out.tail().push(b'"');
            };
            let mut write_unit = |unit: u32| {
                out.extend(b"\\u");
                out.extend(
                    [12, 8, 4, 0].map(|shift| b"0123456789abcdef"[(unit >> shift & 15) as usize]),
                );
            };
            match b"\"\\\x08\x0c\n\r\t".iter().position(|&known| code == known.into()) {
                Some(index) => out.extend([b'\\', b"\"\\bfnrt"[index]]),
                None if code < 0x1_0000 => write_unit(code),
                None => [0xd800 | (code - 0x1_0000) >> 10, 0xdc00 | code & 0x3ff]
                    .into_iter()
                    .for_each(write_unit),
            }
            start = end + 1;
        }
    }

    #[inline]
    fn new_line(&mut self, level: usize) {
        if let Some(indent) = self.indent {
            self.out.tail().push(b'\n');
            (0..level).for_each(|_| self.out.push(indent));
        }
    }

    /// Writes brackets around items.
    #[inline(always)]
    fn enclose<Item>(
        &mut self,
        [open, close]: [u8; 2],
        items: impl Iterator<Item = Item>,
        level: usize,
        write: impl Fn(&mut Encoder, Item) -> Outcome<()>,
    ) -> Outcome<()> {
        let mut is_empty = true;
        self.out.tail().push(open);
        for item in items {
            if !std::mem::take(&mut is_empty) {
                self.out.push(self.item_separator);
            }
            self.new_line(level + 1);
            write(self, item)?;
        }
        if !is_empty {
            self.new_line(level);
        }
        Ok(self.out.tail().push(close))
    }

    fn array(&mut self, items: impl Iterator<Item = Value>, level: usize) -> Outcome<()> {
        self.enclose(*b"[]", items, level, |this, item| this.value(item, level + 1))
    }

    fn object(
        &mut self,
        entries: impl Iterator<Item = (Value, Value)>,
        level: usize,
    ) -> Outcome<()> {
        let keeps_all = !self.skips_keys;
        let is_scalar = |key: Value| {
            key.is_none() || key.cast::<Int>().is_some() || key.cast::<f64>().is_some()
        };
        let entries =
            entries.filter(|&(key, _)| keeps_all || key.cast::<Str>().is_some() || is_scalar(key));
        self.enclose(*b"{}", entries, level, |this, (key, value)| {
            if let Some(key) = key.cast::<Str>() {
                this.string(key.units());
            } else {
                this.out.tail().push(b'"');
                if !this.scalar(key)? {
                    let name = key.type_name();
                    return raise!(
                        TypeError,
                        "keys must be str, int, float, bool or None, not {name}"
                    );
                }
                this.out.tail().push(b'"');
            }
            this.out.push(this.key_separator);
            this.value(value, level + 1)
        })
    }

    /// The entries of a dictionary or of a subclass, sorted if that is asked for.
    fn entries(&self, mapping: Value) -> Outcome<&'static [(Value, Value)]> {
        let has_text_keys =
            |dict: &Dict| dict.entries().all(|(key, _)| key.exact::<Str>().is_some());
        if let Some(dict) = mapping.exact().filter(has_text_keys) {
            // The dictionary keeps them alive while no Python code runs.
            let mut entries: Vec<_> = dict.entries().collect();
            entries.sort_unstable_by(|left, right| left.0.to::<Str>().compare(right.0.to()));
            return Ok(Buffer::from_slice(&entries).as_slice());
        }
        let items = List::collect(protocol::call_method(mapping, literal!("items"), &[])?)?;
        if self.sorts_keys {
            crate::containers::sort::sort(items, None, None)?;
        }
        let entries = Buffer::new();
        for item in items.iter() {
            let Some(&[key, value]) = item.cast().map(Tuple::as_slice) else {
                return raise!(ValueError, "items must return 2-tuples");
            };
            entries.push((key, value));
        }
        Ok(entries.as_slice())
    }
}
