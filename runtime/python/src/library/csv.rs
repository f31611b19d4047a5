//! `_csv`: splitting lines into a row, and joining a row into a line.

use super::error::LibraryError;
use crate::containers::cursor::Cursor;
use crate::prelude::*;
use crate::text::{StrBuilder, Units};

const FEED: u32 = b'\n' as u32;
const RETURN: u32 = b'\r' as u32;
const SPACE: u32 = b' ' as u32;
/// Stands for a quote or an escape that the dialect lacks.
const NO_CHARACTER: u32 = u32::MAX;

/// In the order of the module's `QUOTE_` constants.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quoting {
    Minimal,
    All,
    NonNumeric,
    Never,
    Strings,
    NotNull,
}

#[derive(Clone, Copy)]
struct Dialect {
    delimiter: u32,
    quote: u32,
    escape: u32,
    terminator: Str,
    quoting: Quoting,
    doubles_quotes: bool,
    skips_spaces: bool,
    is_strict: bool,
}

impl Dialect {
    /// From the tuple that the `csv` module has checked and packed.
    fn of(packed: Value) -> Outcome<Dialect> {
        use Quoting::*;
        let items = packed.exact().map_or(&[][..], Tuple::as_slice);
        let ([delimiter, quote, escape, terminator, quoting, doubles, skips, strict], []) =
            Arguments::new(items, None).unpack()?;
        let character = |given: Value| given.cast::<Str>().and_then(|it| it.units().get(0));
        let [delimiter, quote, escape] =
            [delimiter, quote, escape].map(|it| character(it).unwrap_or(NO_CHARACTER));
        let all = [Minimal, All, NonNumeric, Never, Strings, NotNull];
        Ok(Dialect {
            delimiter,
            quote,
            escape,
            terminator: protocol::str(terminator)?,
            quoting: *all.get(protocol::to_isize(quoting)? as usize).unwrap_or(&Minimal),
            doubles_quotes: doubles == Value::TRUE,
            skips_spaces: skips == Value::TRUE,
            is_strict: strict == Value::TRUE,
        })
    }

    fn has_nulls(self) -> bool {
        matches!(self.quoting, Quoting::Strings | Quoting::NotNull)
    }
}

static ERROR: LibraryError = LibraryError::new("_csv", "Error", &[BuiltinClass::Exception]);

fn error<T>(message: &str) -> Outcome<T> {
    Err(ERROR.raise(message))
}

fn is_ending(code: u32) -> bool {
    code == FEED || code == RETURN
}

/// Reads one row, which may span lines.
struct Parser {
    dialect: Dialect,
    lines: Value,
    /// Its one item counts the lines read.
    tally: List,
    longest: usize,
    /// What is left of the line.
    rest: Units<'static>,
}

impl Parser {
    /// Gives `false` at the end of the input.
    fn next_line(&mut self) -> Outcome<bool> {
        let Some(line) = protocol::next(self.lines)? else { return Ok(false) };
        let Some(line) = line.cast::<Str>() else {
            return error(&format!(
                "iterator should return strings, not {} (the file should be opened in text mode)",
                line.type_name()
            ));
        };
        let count = self.tally.items.pop().and_then(Value::as_small_int).unwrap_or(0);
        self.tally.push((count + 1).into());
        self.rest = line.units();
        Ok(true)
    }

    /// The same in the middle of a field.
    fn continue_field(&mut self) -> Outcome<bool> {
        match self.next_line()? {
            false if self.dialect.is_strict => error("unexpected end of data"),
            has_more => Ok(has_more),
        }
    }

    #[inline(always)]
    fn take(&mut self, count: usize) -> Units<'static> {
        let taken = self.rest.slice(..count);
        self.rest = self.rest.slice(count..);
        taken
    }

    #[inline(always)]
    fn eat(&mut self, code: u32) -> bool {
        let is_there = self.rest.get(0) == Some(code);
        self.take(usize::from(is_there));
        is_there
    }

    fn row(&mut self) -> Outcome<Option<List>> {
        if !self.next_line()? {
            return Ok(None);
        }
        let row = List::with_capacity(8);
        let mut has_field = self.rest.get(0).is_some_and(|first| !is_ending(first));
        while has_field {
            row.push(self.field()?);
            has_field = self.eat(self.dialect.delimiter);
        }
        if !self.rest.all(is_ending) {
            return error(
                "new-line character seen in unquoted field - do you need to open the file with \
                 newline=''?",
            );
        }
        Ok(Some(row))
    }

    #[inline(always)]
    fn field(&mut self) -> Outcome {
        let Dialect { quote, escape, quoting, .. } = self.dialect;
        while self.dialect.skips_spaces && self.eat(SPACE) {}
        let is_quoted = quoting != Quoting::Never && self.eat(quote);
        let plain = if is_quoted { Units::Ascii(&[]) } else { self.plain_run() };
        let text = match is_quoted || self.rest.get(0) == Some(escape) {
            true => self.elaborate_field(plain, is_quoted)?,
            false => Str::from_units(plain),
        };
        self.check_length(text.len())?;
        match quoting {
            _ if is_quoted => Ok(text.into()),
            _ if text.is_empty() => Ok((!self.dialect.has_nulls()).then_some(text).into()),
            Quoting::NonNumeric | Quoting::Strings => {
                let class = crate::model::class::Class::builtin(BuiltinClass::Float);
                protocol::call(class.into(), &[text.into()])
            }
            _ => Ok(text.into()),
        }
    }

    fn check_length(&self, length: usize) -> Outcome<()> {
        if length > self.longest {
            return error(&format!("field larger than field limit ({})", self.longest));
        }
        Ok(())
    }

    #[inline(always)]
    fn plain_run(&mut self) -> Units<'static> {
        let Dialect { delimiter, escape, .. } = self.dialect;
        self.take(
            self.rest.skip_until(0, |code| code == delimiter || code == escape || is_ending(code)),
        )
    }

    /// The rest of a field that has quotes or escapes.
    #[inline(never)]
    fn elaborate_field(&mut self, start: Units<'_>, is_quoted: bool) -> Outcome<Str> {
        let mut out = StrBuilder::new();
        out.push_units(start);
        let mut goes_on = !is_quoted || self.quoted_part(&mut out)?;
        while goes_on {
            out.push_units(self.plain_run());
            goes_on = self.eat(self.dialect.escape);
            if goes_on && self.escaped(&mut out) && self.rest.is_empty() {
                goes_on = self.continue_field()?;
            }
        }
        Ok(out.finish())
    }

    /// Takes what follows an escape, and gives whether that was the end of a line.
    fn escaped(&mut self, out: &mut StrBuilder) -> bool {
        let code = self.take(self.rest.len().min(1)).get(0).unwrap_or(FEED);
        out.push_code_point(code);
        is_ending(code)
    }

    /// Reads up to the closing quote, and gives `false` if the input ends first.
    fn quoted_part(&mut self, out: &mut StrBuilder) -> Outcome<bool> {
        let Dialect { delimiter, quote, escape, doubles_quotes, .. } = self.dialect;
        loop {
            out.push_units(
                self.take(self.rest.skip_until(0, |code| code == quote || code == escape)),
            );
            self.check_length(out.len())?;
            if self.eat(escape) {
                self.escaped(out);
            } else if !self.eat(quote) {
                if !self.continue_field()? {
                    return Ok(false);
                }
            } else if doubles_quotes && self.eat(quote) {
                out.push_code_point(quote);
            } else {
                let has_more =
                    self.rest.get(0).is_some_and(|code| code != delimiter && !is_ending(code));
                if has_more && doubles_quotes && self.dialect.is_strict {
                    let [delimiter, quote] = [delimiter, quote].map(Str::character);
                    return error(&format!("'{delimiter}' expected after '{quote}'"));
                }
                return Ok(true);
            }
        }
    }
}

fn write_field(out: &mut StrBuilder, dialect: Dialect, value: Value) -> Outcome<()> {
    let Dialect { delimiter, quote, escape, quoting, doubles_quotes, .. } = dialect;
    let text = match value.cast::<Str>() {
        Some(text) => text.units(),
        None => value.unless_none().map_or(Ok(Str::EMPTY), protocol::str)?.units(),
    };
    let terminator = dialect.terminator.units();
    let is_usual = terminator.all(is_ending);
    let is_special = |code| {
        [delimiter, quote, escape, FEED, RETURN].contains(&code)
            || !is_usual && terminator.find_code(code).is_some()
    };
    let is_escaped =
        |code| quoting == Quoting::Never || code == escape || code == quote && !doubles_quotes;
    let first_special = text.skip_until(0, is_special);
    let would_vanish = text.is_empty() && delimiter == SPACE && dialect.skips_spaces;
    if would_vanish && (quoting == Quoting::Never || value.is_none() && dialect.has_nulls()) {
        return error(
            "empty field must be quoted if delimiter is a space and skipinitialspace is true",
        );
    }
    let is_quoted = match quoting {
        Quoting::All => true,
        Quoting::NonNumeric => !super::is_number(value),
        Quoting::Strings => value.cast::<Str>().is_some(),
        Quoting::NotNull => !value.is_none(),
        Quoting::Minimal | Quoting::Never => false,
    };
    let rest = text.slice(first_special..);
    let is_quoted =
        is_quoted || would_vanish || !rest.all(|code| !is_special(code) || is_escaped(code));
    out.push_repeated(quote, is_quoted.into())?;
    out.push_units(text.slice(..first_special));
    for code in rest.iter() {
        if is_special(code) && is_escaped(code) {
            if escape == NO_CHARACTER {
                return error("need to escape, but no escapechar set");
            }
            out.push_code_point(escape);
        } else if code == quote {
            out.push_code_point(quote);
        }
        out.push_code_point(code);
    }
    out.push_repeated(quote, is_quoted.into())
}

natives! { "_csv":
    fn Error(_) {
        ERROR.class()
    }

    fn read_row(arguments) {
        let ([dialect, lines, tally, longest], []) = arguments.unpack()?;
        let (dialect, longest) = (Dialect::of(dialect)?, protocol::to_isize(longest)?.max(0) as usize);
        let tally = tally.exact().unwrap_or_else(List::new);
        Parser { dialect, lines, tally, longest, rest: Units::Ascii(&[]) }.row()
    }

    fn format_row(arguments) {
        let ([dialect, row], []) = arguments.unpack()?;
        let dialect = Dialect::of(dialect)?;
        if !protocol::is_iterable(row) {
            return error(&format!("iterable expected, not {}", row.type_name()));
        }
        let (mut out, mut cursor, mut last) = (StrBuilder::new(), Cursor::new(row)?, None);
        while let Some(value) = cursor.next()? {
            if last.replace(value).is_some() {
                out.push_code_point(dialect.delimiter);
            }
            write_field(&mut out, dialect, value)?;
        }
        // An empty line would be read as a row of no fields.
        if let Some(only) = last.filter(|_| out.is_empty()) {
            if dialect.quoting == Quoting::Never || only.is_none() && dialect.has_nulls() {
                return error("single empty field record must be quoted");
            }
            out.push_repeated(dialect.quote, 2)?;
        }
        out.push(dialect.terminator);
        Ok(out.finish())
    }
}
