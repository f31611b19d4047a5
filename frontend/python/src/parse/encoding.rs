//! Decodes a source file: UTF-8, unless a comment on its first two lines names an encoding.

use std::borrow::Cow;
use std::path::Path;

use davit_frontend::{Diagnostic, FileId, Sources, Span};
use encoding_rs::{Encoding, UTF_8};

/// Adds the file to `sources`, even if it cannot be decoded, so that the error can show its line.
pub fn decode(path: &Path, bytes: &[u8], sources: &mut Sources) -> Result<FileId, Box<Diagnostic>> {
    let lossy = String::from_utf8_lossy(bytes);
    let declared = declared_encoding(&lossy);
    let decoded = decode_as(declared.unwrap_or("utf-8"), bytes);
    let file = sources.add(path, decoded.as_deref().unwrap_or(&lossy));
    let text = sources[file].text();
    let place_of = |needle: &str| {
        let start = text.find(needle)?;
        Some(Span::new(file, start as u32, (start + needle.len()) as u32))
    };
    let error = match (decoded, declared) {
        (Some(_), _) => match place_of("\0") {
            None => return Ok(file),
            Some(span) => Diagnostic::error(span, "source code cannot contain null bytes"),
        },
        (None, Some(name)) => {
            let span = place_of(name).expect("the declaration is in the text");
            Diagnostic::error(span, format!("cannot decode this file as `{name}`"))
        }
        (None, None) => {
            let span = place_of("\u{fffd}").expect("invalid bytes were replaced");
            Diagnostic::error(span, "this is not valid UTF-8")
                .help("save the file as UTF-8, or declare its encoding: `# coding: latin-1`")
        }
    };
    Err(Box::new(error))
}

fn declared_encoding(text: &str) -> Option<&str> {
    let lines = text.lines().take(2).map(str::trim_start);
    let mut comments = lines.take_while(|line| line.is_empty() || line.starts_with('#'));
    comments.find_map(|comment| {
        let rest =
            comment.split("coding").skip(1).find_map(|rest| rest.strip_prefix([':', '=']))?;
        let ends_name = |c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c);
        rest.trim_start().split(ends_name).next().filter(|name| !name.is_empty())
    })
}

fn decode_as<'a>(name: &str, bytes: &'a [u8]) -> Option<Cow<'a, str>> {
    let name = name.to_ascii_lowercase().replace('_', "-");
    let encoding = match name.as_str() {
        // The web's labels, which `encoding_rs` follows, take these to mean Windows-1252.
        "latin-1" | "latin1" | "iso-8859-1" | "iso8859-1" => {
            return Some(encoding_rs::mem::decode_latin1(bytes));
        }
        "ascii" | "us-ascii" if !bytes.is_ascii() => return None,
        name if name.starts_with("utf-8-") => UTF_8,
        name => Encoding::for_label(name.as_bytes()).filter(|found| found.is_ascii_compatible())?,
    };
    encoding.decode_without_bom_handling_and_without_replacement(bytes)
}
