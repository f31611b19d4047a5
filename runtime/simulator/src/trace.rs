//! Reads the inputs of each instant, from a plain trace or from CSV.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};
use std::os::fd::AsFd;

use same_file::Handle;

use crate::Result;
use crate::console::Answering;
use crate::model::{Column, Model, Type, Value};
use crate::options::Options;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// Spreadsheets choose by locale.
const DELIMITERS: [u8; 3] = *b";\t,";
const MAX_LINE_BYTES: u64 = 64 << 20;
const MAX_QUOTED_CHARACTERS: usize = 40;

type Input = BufReader<Lines<Answering<File>>>;
/// What was read to tell the format, and then the rest.
type Rewound = Chain<Cursor<Vec<u8>>, Input>;

pub struct Trace<'a> {
    format: Format,
    cursor: Place<'a>,
}

enum Format {
    /// Instants pass without input.
    Endless,
    Plain {
        input: Rewound,
        line: Vec<u8>,
    },
    Csv {
        reader: Box<csv::Reader<Rewound>>,
        row: csv::ByteRecord,
        first_line: u64,
        width: usize,
        delimiter: u8,
    },
}

/// Where the last instant's inputs were found.
struct Place<'a> {
    name: String,
    inputs: &'a [Column<'a>],
    line: u64,
    /// For each input, a character or in CSV a cell, counted from 1.
    columns: Vec<usize>,
}

impl<'a> Trace<'a> {
    pub fn open(model: &'a Model, options: &Options) -> Result<Self> {
        let name =
            options.trace.as_ref().map_or("<stdin>".to_owned(), |path| path.display().to_string());
        let mut cursor =
            Place { name, inputs: &model.inputs, line: 0, columns: vec![0; model.inputs.len()] };
        if model.inputs.is_empty() && options.steps.is_some() && options.trace.is_none() {
            return Ok(Trace { format: Format::Endless, cursor });
        }
        let file = match &options.trace {
            Some(path) => File::open(path),
            None => io::stdin().as_fd().try_clone_to_owned().map(File::from),
        };
        let file = file.map_err(|error| cursor.unreadable(error))?;
        if let Some(waveform) = options.waveform.as_ref().filter(|path| path.is_file())
            && Handle::from_path(waveform).ok() == file.try_clone().and_then(Handle::from_file).ok()
        {
            return Err(format!(
                "error: the waveform `{}` would overwrite the trace",
                waveform.display()
            ));
        }
        let format =
            cursor.detect_format(BufReader::new(Lines { source: Answering(file), last: b'\n' }))?;
        Ok(Trace { format, cursor })
    }

    /// Says whether there was another instant.
    pub fn read(&mut self, values: &mut [Value]) -> Result<bool> {
        let cursor = &mut self.cursor;
        match &mut self.format {
            Format::Endless => Ok(true),
            Format::Plain { input, line } => {
                while cursor.read_line(input, line)? {
                    if !cursor.is_skipped(line) {
                        return cursor
                            .parse_plain(&String::from_utf8_lossy(line), values)
                            .map(|()| true);
                    }
                }
                Ok(false)
            }
            Format::Csv { reader, row, first_line, width, delimiter } => {
                while reader.read_byte_record(row).map_err(|error| cursor.unreadable(error))? {
                    if row.iter().any(|cell| !cell.is_empty()) {
                        // The reader is now just past the end of the row's last line.
                        cursor.line = *first_line + reader.position().line() - 2;
                        return cursor.parse_row(row, *width, *delimiter, values).map(|()| true);
                    }
                }
                Ok(false)
            }
        }
    }

    /// The message for something that was `found` in place of an input of the last instant.
    pub fn unexpected(&self, input: usize, found: &str) -> String {
        self.cursor.unexpected(input, found)
    }
}

impl Place<'_> {
    /// A trace is CSV if its first line starts with a word that is no value of the first input, and
    /// has a delimiter or names an input.
    fn detect_format(&mut self, mut input: Input) -> Result<Format> {
        let mut line = Vec::new();
        let mut delimiter = None;
        while self.read_line(&mut input, &mut line)? {
            if self.line == 1 && line.starts_with(BYTE_ORDER_MARK) {
                line.drain(..BYTE_ORDER_MARK.len());
            }
            match line.trim_ascii() {
                [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
                    return Err(self.error(1, "this is UTF-16: save it as UTF-8"));
                }
                [b's', b'e', b'p', b'=', chosen] => delimiter = Some(*chosen),
                _ if self.is_skipped(&line) => {}
                _ => break,
            }
        }
        let text = String::from_utf8_lossy(&line).into_owned();
        let is_name =
            |word: &str| self.inputs.iter().any(|input| input.name == word.trim_matches('"'));
        let is_value = |word| self.inputs.first().is_none_or(|input| input.parse(word).is_some());
        let is_csv = text.split_whitespace().next().is_some_and(|word| !is_value(word))
            && (text.contains([',', ';']) || text.split_whitespace().any(is_name));
        let delimiter = delimiter.or_else(|| {
            let is_fit = |&it: &u8| {
                line.contains(&it) && text.split(char::from(it)).any(|cell| is_name(cell.trim()))
            };
            DELIMITERS.into_iter().find(is_fit)
        });
        let input = Cursor::new(line).chain(input);
        if !is_csv {
            self.line = self.line.saturating_sub(1);
            return Ok(Format::Plain { input, line: Vec::new() });
        }

        let mut settings = csv::ReaderBuilder::new();
        let delimiter = delimiter.unwrap_or(b',');
        settings.delimiter(delimiter).flexible(true).trim(csv::Trim::All);
        let mut reader = Box::new(settings.from_reader(input));
        let header = reader.byte_headers().map_err(|error| self.unreadable(error))?;
        self.find_columns(header)?;
        Ok(Format::Csv {
            width: header.len(),
            reader,
            row: csv::ByteRecord::new(),
            first_line: self.line,
            delimiter,
        })
    }

    fn find_columns(&mut self, header: &csv::ByteRecord) -> Result<()> {
        let inputs: HashMap<_, _> =
            self.inputs.iter().map(|input| input.name.as_bytes()).zip(0..).collect();
        for (name, column) in header.iter().zip(1..) {
            let Some(&input) = inputs.get(name) else { continue };
            if std::mem::replace::<usize>(&mut self.columns[input], column) != 0 {
                return Err(self.error(
                    column,
                    &format!("a second column is named `{}`", self.inputs[input].name),
                ));
            }
        }
        match self.columns.iter().position(|&column| column == 0) {
            Some(input) => {
                let message =
                    format!("the header has no column for the input `{}`", self.inputs[input].name);
                Err(self.error(header.len() + 1, &message))
            }
            None => Ok(()),
        }
    }

    fn read_line(&mut self, input: &mut impl BufRead, line: &mut Vec<u8>) -> Result<bool> {
        line.clear();
        let length =
            input.take(MAX_LINE_BYTES).read_until(b'\n', line).map_err(|it| self.unreadable(it))?;
        self.line += 1;
        if length as u64 == MAX_LINE_BYTES {
            return Err(
                self.error(1, &format!("this line is longer than {} MiB", MAX_LINE_BYTES >> 20))
            );
        }
        Ok(length > 0)
    }

    /// An empty line is an instant only of a node without inputs.
    fn is_skipped(&self, line: &[u8]) -> bool {
        line.trim_ascii().first().map_or(!self.inputs.is_empty(), |&first| first == b'#')
    }

    fn parse_plain(&mut self, line: &str, values: &mut [Value]) -> Result<()> {
        let line = line.trim_end();
        let mut words = line
            .split_ascii_whitespace()
            .map(|word| (word.as_ptr().addr() - line.as_ptr().addr() + 1, word));
        for (input, value) in values.iter_mut().enumerate() {
            let word = words.next();
            self.columns[input] = word.map_or(line.len() + 1, |(column, _)| column);
            *value = self.parse(input, word.map(|(_, word)| word))?;
        }
        words.next().map_or(Ok(()), |(column, word)| Err(self.surplus(column, word)))
    }

    fn parse_row(
        &self,
        row: &csv::ByteRecord,
        width: usize,
        delimiter: u8,
        values: &mut [Value],
    ) -> Result<()> {
        for (input, value) in values.iter_mut().enumerate() {
            let mut cell = row.get(self.columns[input] - 1).map(String::from_utf8_lossy);
            let is_int = matches!(self.inputs[input].ty, Type::Int);
            if let Some(cell) =
                cell.as_mut().filter(|cell| has_decimal_comma(cell, delimiter, is_int))
            {
                *cell = cell.replace(',', ".").into();
            }
            *value = self.parse(input, cell.as_deref())?;
        }
        let surplus = row.iter().enumerate().skip(width).find(|(_, cell)| !cell.is_empty());
        surplus.map_or(Ok(()), |(cell, text)| {
            Err(self.surplus(cell + 1, &String::from_utf8_lossy(text)))
        })
    }

    fn parse(&self, input: usize, text: Option<&str>) -> Result<Value> {
        text.and_then(|text| self.inputs[input].parse(text)).ok_or_else(|| match text {
            None => self.unexpected(input, "the end of the line"),
            Some("") => self.unexpected(input, "an empty cell"),
            Some(text) => self.unexpected(input, &quoted(text)),
        })
    }

    fn unexpected(&self, input: usize, found: &str) -> String {
        let (name, expected) = (self.inputs[input].name, self.inputs[input].expectation());
        self.error(
            self.columns[input],
            &format!("expected {expected} for the input `{name}`, found {found}"),
        )
    }

    fn surplus(&self, column: usize, text: &str) -> String {
        let after = self
            .inputs
            .last()
            .map_or(String::new(), |last| format!(" after the input `{}`", last.name));
        self.error(column, &format!("expected the end of the line{after}, found {}", quoted(text)))
    }

    fn error(&self, column: usize, message: &str) -> String {
        format!("{}:{}:{column}: error: {message}", self.name, self.line)
    }

    fn unreadable(&self, reason: impl std::fmt::Display) -> String {
        format!("error: cannot read `{}`: {reason}", self.name)
    }
}

/// `1,234` may be a thousand and more, so it is a fraction only for a float among semicolons.
fn has_decimal_comma(cell: &str, delimiter: u8, is_int: bool) -> bool {
    cell.split_once(',').is_some_and(|(whole, fraction)| {
        fraction.len() != 3 || whole.trim_start_matches('-') == "0" || delimiter == b';' && !is_int
    })
}

/// Text whose every line ends in a line feed, whether it came with CRLF, CR or at the last nothing.
struct Lines<Source> {
    source: Source,
    last: u8,
}

impl<Source: Read> Read for Lines<Source> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.source.read(buffer)?;
            if length == 0 {
                let is_ended = b"\r\n".contains(&std::mem::replace(&mut self.last, b'\n'));
                return if is_ended { Ok(0) } else { (&b"\n"[..]).read(buffer) };
            }
            let mut kept = 0;
            for index in 0..length {
                let byte = buffer[index];
                if (std::mem::replace(&mut self.last, byte), byte) != (b'\r', b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

fn quoted(text: &str) -> String {
    format!("`{}`", text.chars().take(MAX_QUOTED_CHARACTERS).collect::<String>().escape_debug())
}
