//! Finds the samples, in the header's own file or in others, and decodes them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::header::number;
use crate::{Header, Result};

/// No number is spelt with more characters.
const MAX_WORD_BYTES: usize = 2000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Raw,
    Text,
    Hex,
    Gzip,
}

pub fn read(header: &Header, rest: BufReader<File>, folder: &Path) -> Result<Vec<u8>> {
    let encoding = match &*header.required("encoding")?.to_ascii_lowercase() {
        "raw" => Encoding::Raw,
        "ascii" | "text" | "txt" => Encoding::Text,
        "hex" => Encoding::Hex,
        "gzip" | "gz" => Encoding::Gzip,
        other => return Err(format!("`encoding` is `{other}`, not raw, ascii, hex or gzip")),
    };
    let width = header.sample.bytes();
    let has_order = width > 1 && encoding != Encoding::Text;
    let is_reversed = has_order
        && match &*header.required("endian")?.to_ascii_lowercase() {
            "little" => false,
            "big" => true,
            other => return Err(format!("`endian` is `{other}`, not little or big")),
        };

    let mut samples = Vec::new();
    if let Some(field) = header.field("data file") {
        let (files, name_of) = data_files(header, field)?;
        if files == 0 || !header.count().is_multiple_of(files) {
            return Err(format!("`data file` names {files} files, which cannot share `sizes`"));
        }
        for name in (0..files).map(name_of) {
            let file = File::open(folder.join(&name)).map_err(|error| error.to_string());
            let count = header.count() / files;
            file.and_then(|it| decode(header, encoding, BufReader::new(it), count, &mut samples))
                .map_err(|fault| format!("in its `data file`, `{name}`: {fault}"))?;
        }
    } else {
        decode(header, encoding, rest, header.count(), &mut samples)?;
    }
    if is_reversed {
        samples.chunks_exact_mut(width).for_each(<[u8]>::reverse);
    }
    Ok(samples)
}

type Namer<'a> = Box<dyn Fn(usize) -> String + 'a>;

/// How many files there are, and the name of each. The field is one name, `LIST`, or a name with
/// a `%d` in it and then the first number, the last and the step.
fn data_files<'a>(header: &'a Header, field: &'a str) -> Result<(usize, Namer<'a>)> {
    let words = Vec::from_iter(field.split_whitespace());
    if words.first() == Some(&"LIST") {
        return Ok((header.listed.len(), Box::new(|index| header.listed[index].clone())));
    }
    if let [pattern, first, last, step, ..] = words[..]
        && let Some((before, rest)) = pattern.split_once('%')
        && let Some((digits, after)) = rest.split_once(['d', 'u'])
    {
        let [first, last, step] =
            [first, last, step].map(|word| number::<i32>("data file", word).map(i64::from));
        let (first, step, digits) = (first?, step?, digits.parse::<u8>().unwrap_or(0).into());
        let steps = (last? - first).checked_div(step).and_then(|it| usize::try_from(it).ok());
        let name = move |index| format!("{before}{:0digits$}{after}", first + index as i64 * step);
        return Ok((steps.map_or(0, |steps| steps + 1), Box::new(name)));
    }
    Ok((1, Box::new(|_| field.to_owned())))
}

/// Appends `count` samples.
fn decode(
    header: &Header,
    encoding: Encoding,
    mut file: BufReader<File>,
    count: usize,
    samples: &mut Vec<u8>,
) -> Result<()> {
    let failed = |error: io::Error| format!("the samples are not as `encoding` says: {error}");
    let (start, width) = (samples.len(), header.sample.bytes());
    let (wanted, end) = ((count * width) as u64, start + count * width);
    for _ in 0..number::<u64>("line skip", header.field("line skip").unwrap_or("0"))? {
        if file.skip_until(b'\n').map_err(failed)? == 0 {
            return Err("`line skip` is more lines than there are".to_owned());
        }
    }
    let skip = match number("byte skip", header.field("byte skip").unwrap_or("0"))? {
        -1 if encoding == Encoding::Raw => {
            let here = file.stream_position().map_err(failed)?;
            let length = file.seek(SeekFrom::End(0)).map_err(failed)?;
            file.seek(SeekFrom::Start(length.saturating_sub(wanted).max(here))).map_err(failed)?;
            0
        }
        -1 if encoding == Encoding::Gzip => {
            let here = file.stream_position().map_err(failed)?;
            let length = io::copy(&mut MultiGzDecoder::new(&mut file), &mut io::sink());
            file.seek(SeekFrom::Start(here)).map_err(failed)?;
            length.map_err(failed)?.saturating_sub(wanted)
        }
        skip @ 0i64.. => skip as u64,
        skip => return Err(format!("`byte skip` cannot be {skip} with this `encoding`")),
    };
    let mut input: Box<dyn BufRead> = match encoding {
        Encoding::Gzip => Box::new(BufReader::new(MultiGzDecoder::new(file))),
        _ => Box::new(file),
    };
    io::copy(&mut input.by_ref().take(skip), &mut io::sink()).map_err(failed)?;
    let outcome = match encoding {
        Encoding::Raw => input.take(wanted).read_to_end(samples).map(drop),
        // The checksum is tested on reading past the end.
        Encoding::Gzip => (input.by_ref().take(wanted).read_to_end(samples))
            .and_then(|_| input.fill_buf().map(drop)),
        Encoding::Hex => read_hex(input, end, samples),
        Encoding::Text => read_text(header, input, end, samples),
    };
    match ((samples.len() - start) / width, outcome) {
        (_, Err(error)) if error.kind() != io::ErrorKind::UnexpectedEof => Err(failed(error)),
        (found, _) if found < count => {
            Err(format!("`sizes` calls for {count} samples, but there are only {found}"))
        }
        _ => Ok(()),
    }
}

fn read_hex(input: impl BufRead, end: usize, samples: &mut Vec<u8>) -> io::Result<()> {
    let (mut bytes, mut high) = (input.bytes(), None);
    while samples.len() < end
        && let Some(letter) = bytes.next().transpose()?.map(char::from)
    {
        match (letter.to_digit(16), high) {
            (None, _) if letter.is_ascii_whitespace() => {}
            (None, _) => return Err(io::Error::other(format!("{letter:?} is not a hex digit"))),
            (digit, None) => high = digit,
            (Some(low), Some(first)) => {
                samples.push((first << 4 | low) as u8);
                high = None;
            }
        }
    }
    Ok(())
}

fn read_text(
    header: &Header,
    input: impl BufRead,
    end: usize,
    samples: &mut Vec<u8>,
) -> io::Result<()> {
    let (mut bytes, mut word) = (input.bytes().chain([Ok(b' ')]), String::new());
    while samples.len() < end
        && let Some(byte) = bytes.next().transpose()?
    {
        if !byte.is_ascii_whitespace() && byte != b',' && word.len() < MAX_WORD_BYTES {
            word.push(byte.into());
        } else if !word.is_empty() {
            header.sample.parse(&word, samples).ok_or_else(|| {
                let (word, name) = (String::from_iter(word.chars().take(40)), header.sample.name());
                io::Error::other(format!("{word:?} is not of the `type` {name}"))
            })?;
            word.clear();
        }
    }
    Ok(())
}
