//! Text files.
//!
//! Lines and characters are measured in the bytes of the binary file's buffer, and only then
//! decoded, so a position is a byte offset. That cannot be done in UTF-16, UTF-32 or a codec
//! of the program's, so such a file is turned into UTF-8 in memory when it is first read.

use std::cell::Cell;

use super::file::{self, Attributes, CLOSED, File, common_members};
use super::newline::{Endings, Newline};
use super::unsupported;
use crate::prelude::*;
use crate::text::codecs::{self, Codec, Handler, Order};
use crate::text::{Units, str_argument};

#[repr(C)]
pub struct TextObject {
    header: Header,
    file: File,
    mode: Option<Str>,
    format: Field<Format>,
    pub is_line_buffered: Cell<bool>,
    /// Whether a byte-order mark belongs here, if the encoding has one.
    is_at_start: Cell<bool>,
    transcoded: Field<Option<File>>,
    endings: Cell<Endings>,
    attributes: Attributes,
}

pub type TextFile = Gc<TextObject>;

heap::layout!(TextObject, TextIoWrapper);

#[derive(Clone, Copy)]
pub struct Format {
    encoding: Str,
    errors: Str,
    codec: Codec,
    handler: Handler,
    newline: Newline,
    /// Whether ASCII text is written as it is.
    is_plain: bool,
}

impl Format {
    pub const DEFAULT: Format = Format {
        encoding: literal!("UTF-8"),
        errors: literal!("strict"),
        codec: Codec::Utf8,
        handler: Handler::Strict,
        newline: Newline::Translated,
        is_plain: true,
    };

    /// That of a standard stream.
    pub fn standard(errors: Str) -> Format {
        let (handler, newline) = (Handler::named(errors), Newline::PLAIN);
        Format { encoding: literal!("utf-8"), errors, handler, newline, ..Format::DEFAULT }
    }

    /// Applies the arguments `encoding`, `errors` and `newline` of `callee`.
    pub fn with(mut self, callee: &str, given: [Option<Value>; 3]) -> Outcome<Format> {
        let text = |index: usize, name: &str| match given[index].and_then(Value::unless_none) {
            Some(value) => value.cast::<Str>().map(Some).ok_or_else(|| {
                let class = value.type_name();
                raised!(TypeError, "{callee}() argument '{name}' must be str or None, not {class}")
            }),
            None => Ok(None),
        };
        if let Some(encoding) = text(0, "encoding")? {
            self.encoding = if encoding.is("locale") { Format::DEFAULT.encoding } else { encoding };
            (self.codec, self.errors) = (Codec::for_file(self.encoding)?, Format::DEFAULT.errors);
        }
        self.errors = text(1, "errors")?.unwrap_or(self.errors);
        self.handler = Handler::named(self.errors);
        if given[2].is_some() {
            let name = text(2, "newline")?;
            let illegal =
                || raised!(ValueError, "illegal newline value: {}", name.unwrap_or(Str::EMPTY));
            self.newline = Newline::named(name).ok_or_else(illegal)?;
        }
        self.is_plain =
            !self.is_wide() && self.codec != Codec::Utf8Signed && !self.newline.changes_output();
        Ok(self)
    }

    fn is_wide(self) -> bool {
        matches!(self.codec, Codec::Utf16(_) | Codec::Utf32(_) | Codec::Registered(_))
    }

    /// The codec for all but the start of the file.
    fn unmarked(self) -> Codec {
        match self.codec {
            Codec::Utf8Signed => Codec::Utf8,
            Codec::Utf16(Order::Marked) => Codec::Utf16(Order::Little),
            Codec::Utf32(Order::Marked) => Codec::Utf32(Order::Little),
            codec => codec,
        }
    }
}

/// Where a text file's characters come from, and how they are decoded.
struct Reader {
    owner: TextFile,
    source: File,
    codec: Codec,
    handler: Handler,
    newline: Newline,
}

impl Reader {
    /// The length in bytes of the first `count` characters, if they are all there.
    fn length_of(&self, bytes: &[u8], count: usize) -> Option<usize> {
        let mut at = 0;
        for _ in 0..count {
            let first = *bytes.get(at)?;
            at += 1;
            if first == b'\r' && self.newline == Newline::Translated {
                at += usize::from(*bytes.get(at)? == b'\n');
            } else if self.codec == Codec::Utf8 && (0xc2..0xf5).contains(&first) {
                let end = at + first.leading_ones() as usize - 1;
                while at < end && *bytes.get(at)? & 0xc0 == 0x80 {
                    at += 1;
                }
            }
        }
        Some(at)
    }

    fn read(&self, limit: Option<usize>) -> Outcome<Str> {
        let bytes = self.source.take(usize::MAX, |bytes, _| {
            self.length_of(bytes, limit.filter(|limit| *limit <= bytes.len())?)
        })?;
        self.owner.endings.update(|seen| seen.with_all(Units::Latin1(bytes)));
        self.decode(bytes, true)
    }

    #[inline(always)]
    fn read_line(&self, limit: Option<usize>) -> Outcome<Str> {
        let line = self.source.take(usize::MAX, |bytes, seen| {
            let line = self.newline.line_length(bytes, seen);
            let within = &bytes[..line.unwrap_or(bytes.len())];
            limit.and_then(|limit| self.length_of(within, limit)).or(line)
        })?;
        self.owner.endings.update(|seen| seen.with_last(line));
        self.decode(line, matches!(line, [.., b'\r'] | [.., b'\r', b'\n']))
    }

    #[inline(always)]
    fn decode(&self, bytes: &[u8], has_returns: bool) -> Outcome<Str> {
        let text = codecs::decode(bytes, self.codec, self.handler)?;
        Ok(if has_returns { self.newline.for_input(text) } else { text })
    }
}

impl TextFile {
    pub fn new(
        file: File,
        mode: Option<Str>,
        format: Format,
        is_line_buffered: bool,
    ) -> Outcome<TextFile> {
        let is_marked = format.codec != format.unmarked();
        let is_at_start = !is_marked || !file.is_seekable()? || file.position()? == 0;
        Ok(Gc::allocate(TextObject {
            header: TextObject::HEADER,
            file,
            mode,
            format: Field::new(format),
            is_line_buffered: Cell::new(is_line_buffered),
            is_at_start: Cell::new(is_at_start),
            transcoded: Field::new(None),
            endings: Cell::default(),
            attributes: Attributes::default(),
        }))
    }

    /// `io.TextIOWrapper(...)`, which makes this file anew.
    fn wrap(self, arguments: Arguments<'_>) -> Outcome<()> {
        let ([buffer], [encoding, errors, newline, by_line, through]) = arguments.bind(&[
            "buffer",
            "encoding",
            "errors",
            "newline",
            "line_buffering",
            "write_through",
        ])?;
        let format = Format::DEFAULT.with("TextIOWrapper", [encoding, errors, newline])?;
        let [by_line, through] =
            [by_line, through].map(|flag| flag.map_or(Ok(false), protocol::truth));
        let file = buffer.exact().map_or_else(|| File::over(buffer, None), Ok)?;
        file.writes_through.set(through? || file.writes_through.get());
        let made = TextFile::new(file, None, format, by_line?)?;
        Ok(self.overwrite(made))
    }

    /// What the program gave or would expect as the binary file.
    fn buffer(self) -> Value {
        self.file.foreign.filter(|_| self.file.is_hidden).map_or(self.file.into(), |it| it.0)
    }

    #[inline(always)]
    pub fn file(self) -> File {
        self.file
    }

    #[inline(always)]
    fn check_open(self, _: &str) -> Outcome<()> {
        if self.file.is_closed() { raise!(ValueError, "{CLOSED}") } else { Ok(()) }
    }

    fn close(self) -> Outcome<()> {
        self.transcoded.replace(None).map_or(Ok(()), File::close)?;
        self.file.close()
    }

    /// The text is held back until [`TextFile::settle`], even by a file that is not buffered.
    #[inline]
    pub fn append(self, text: Str) -> Outcome<()> {
        match text.as_ascii() {
            Some(ascii) if self.try_append_ascii(ascii) => Ok(()),
            _ => self.encode_and_append(text),
        }
    }

    /// Only a file that is open for writing has room in its buffer.
    #[inline(always)]
    pub fn try_append_ascii(self, text: &str) -> bool {
        self.format.get().is_plain && self.file.stream().try_write(text.as_bytes())
    }

    #[inline(never)]
    fn encode_and_append(self, text: Str) -> Outcome<()> {
        self.check_open(CLOSED)?;
        if !self.file.mode.is_writable() {
            return Err(unsupported("not writable"));
        }
        let format = self.format.get();
        let text = format.newline.for_output(text);
        let codec = if self.is_at_start.get() { format.codec } else { format.unmarked() };
        let bytes = codecs::encode(text, codec, format.handler)?;
        self.is_at_start.set(false);
        self.file.write(&bytes)
    }

    /// Flushes if the buffering calls for it. `ends_line` is asked only if it matters.
    #[inline(always)]
    pub fn settle(self, ends_line: impl FnOnce() -> bool) -> Outcome<()> {
        let is_due = self.file.writes_through.get() || self.is_line_buffered.get() && ends_line();
        if is_due { self.file.flush() } else { Ok(()) }
    }

    #[inline]
    fn write_value(self, value: Value) -> Outcome<usize> {
        let text = str_argument(value, "write", "argument")?;
        self.append(text)?;
        self.settle(|| !text.units().all(|code| code != 0x0a && code != 0x0d))?;
        Ok(text.len())
    }

    #[inline(always)]
    fn reader(self) -> Outcome<Reader> {
        self.check_open(CLOSED)?;
        if !self.file.mode.is_readable() {
            return Err(unsupported("not readable"));
        }
        let format @ Format { handler, newline, .. } = self.format.get();
        if format.is_wide() {
            let (codec, handler) = (Codec::Utf8, Handler::SurrogatePass);
            return Ok(Reader { owner: self, source: self.transcode()?, codec, handler, newline });
        } else if self.is_at_start.replace(false) && format.codec == Codec::Utf8Signed {
            const MARK: &[u8] = "\u{feff}".as_bytes();
            self.file.take(usize::MAX, |bytes, _| match bytes.starts_with(MARK) {
                true => Some(MARK.len()),
                false => (!MARK.starts_with(bytes)).then_some(0),
            })?;
        }
        Ok(Reader { owner: self, source: self.file, codec: format.unmarked(), handler, newline })
    }

    #[cold]
    fn transcode(self) -> Outcome<File> {
        if let Some(source) = self.transcoded.get() {
            return Ok(source);
        }
        let Format { codec, handler, .. } = self.format.get();
        let text = codecs::decode(self.file.take(usize::MAX, |_, _| None)?, codec, handler)?;
        let source =
            File::in_memory(codecs::encode(text, Codec::Utf8, Handler::SurrogatePass)?.into());
        self.is_at_start.set(self.is_at_start.get() && text.is_empty());
        self.transcoded.set(Some(source));
        Ok(source)
    }

    /// Empty at the end of the file.
    pub fn read_line(self, limit: Option<usize>) -> Outcome<Str> {
        self.reader()?.read_line(limit)
    }

    fn check_seekable(self) -> Outcome<()> {
        self.check_open(CLOSED)?;
        match self.file.is_seekable()? {
            true => Ok(()),
            false => Err(unsupported("underlying stream is not seekable")),
        }
    }

    fn position(self) -> Outcome<usize> {
        self.check_seekable()?;
        if self.transcoded.get().is_some_and(|rest| !rest.stream().available().is_empty()) {
            return Err(unsupported("can't tell the position while reading UTF-16 or UTF-32"));
        }
        self.file.position()
    }

    fn seek(self, offset: i64, whence: i64) -> Outcome<usize> {
        self.check_seekable()?;
        let position = match (offset, whence) {
            (0, 1) => return self.position(),
            (0.., 0) | (0, 2) => self.file.seek(offset, whence as _)?,
            (_, 0) => return raise!(ValueError, "negative seek position {offset}"),
            (_, 1) => return Err(unsupported("can't do nonzero cur-relative seeks")),
            (_, 2) => return Err(unsupported("can't do nonzero end-relative seeks")),
            _ => return raise!(ValueError, "invalid whence ({whence}, should be 0, 1 or 2)"),
        };
        self.is_at_start.set(position == 0);
        self.transcoded.replace(None).map_or(Ok(()), File::close)?;
        Ok(position)
    }
}

pub const SLOTS: Slots = Slots {
    subclassable: true,
    new: Some(|_| {
        Ok(TextFile::new(File::in_memory(Vec::new()), None, Format::DEFAULT, false)?.into())
    }),
    init: Some(|this, arguments| this.to::<TextFile>().wrap(arguments)),
    repr: Some(|this| {
        let (text, class) = (this.to::<TextFile>(), this.type_name());
        let name = text.file.name.unless_none().map(protocol::repr).transpose()?;
        let name = name.map(|name| format!(" name={name}")).unwrap_or_default();
        let mode = text.mode.map(|mode| format!(" mode='{mode}'")).unwrap_or_default();
        Ok(Str::new(&format!("<{class}{name}{mode} encoding='{}'>", text.format.get().encoding)))
    }),
    iterate: Some(|this| this.to::<TextFile>().check_open(CLOSED).map(|()| this)),
    get_attribute: Some(|this, name| this.to::<TextFile>().attributes.get(name)),
    set_attribute: Some(|this, name, value| {
        this.to::<TextFile>().attributes.add(this, name, value)
    }),
    next: Some(|this| {
        if this.has_program_class() {
            return file::next_as_defined(this);
        }
        let line = this.to::<TextFile>().read_line(None)?;
        Ok((!line.is_empty()).then(|| line.into()))
    }),
    ..Slots::NONE
};

common_members!("_io.TextIOWrapper": TextFile);

natives! { "_io.TextIOWrapper":
    fn buffer(this: TextFile, _) {
        Ok(this.buffer())
    }

    fn detach(this: TextFile, arguments) {
        arguments.none()?;
        this.file.flush().map(|()| this.buffer())
    }

    fn encoding(this: TextFile, _) {
        Ok(this.format.get().encoding)
    }

    fn errors(this: TextFile, _) {
        Ok(this.format.get().errors)
    }

    fn write_through(this: TextFile, _) {
        Ok(this.file.writes_through.get())
    }

    fn line_buffering(this: TextFile, _) {
        Ok(this.is_line_buffered.get())
    }

    fn mode(this: TextFile, _) {
        this.mode.ok_or_else(|| raised!(AttributeError, "'_io.TextIOWrapper' object has no attribute 'mode'"))
    }

    // As in CPython, what has been read ahead counts.
    fn newlines(this: TextFile, _) {
        let ahead = this.transcoded.get().unwrap_or(this.file).stream().available();
        let ahead = Units::Latin1(ahead.strip_suffix(b"\r").unwrap_or(ahead));
        Ok(this.format.get().newline.report(this.endings.get().with_all(ahead)))
    }

    fn read(this: TextFile, arguments) {
        let limit = file::limit(arguments)?;
        this.reader()?.read(limit)
    }

    fn readline(this: TextFile, arguments) {
        this.read_line(file::limit(arguments)?)
    }

    fn reconfigure(this: TextFile, arguments) {
        let ([], [encoding, errors, newline, by_line, through]) = arguments
            .bind(&["*", "encoding", "errors", "newline", "line_buffering", "write_through"])?;
        let format = this.format.get().with("reconfigure", [encoding, errors, newline])?;
        this.check_open(CLOSED)?;
        this.file.flush()?;
        this.format.set(format);
        for (flag, given) in [(&this.is_line_buffered, by_line), (&this.file.writes_through, through)] {
            flag.set(given.and_then(Value::unless_none).map_or(Ok(flag.get()), protocol::truth)?);
        }
        Ok(())
    }

    fn seek(this: TextFile, arguments) {
        let (offset, whence) = file::target(arguments)?;
        this.seek(offset, whence)
    }

    fn tell(this: TextFile, arguments) {
        arguments.none().and_then(|()| this.position())
    }
}
