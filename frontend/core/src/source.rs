//! Source text, and places in it.

use std::ops::{Index, Range};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use davit_midend::ir::{FileId, Position};
use index_vec::IndexVec;

/// A range of bytes in the text of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, start: u32, end: u32) -> Self {
        Span { file, start, end }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Span { end: last.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Debug)]
pub struct SourceFile {
    path: PathBuf,
    text: String,
    line_starts: Vec<u32>,
    /// The offsets of UTF-8 continuation bytes, which take up no column.
    continuations: Vec<u32>,
}

impl SourceFile {
    fn new(path: PathBuf, text: &str) -> Self {
        let text = normalise(text);
        let offsets = |wanted: fn(u8) -> bool| {
            (0..).zip(text.bytes()).filter(move |&(_, byte)| wanted(byte)).map(|(offset, _)| offset)
        };
        let line_ends = offsets(|byte| byte == b'\n').map(|offset: u32| offset + 1);
        let line_starts = std::iter::once(0).chain(line_ends).collect();
        let continuations = offsets(|byte| byte & 0xc0 == 0x80).collect();
        SourceFile { path, text, line_starts, continuations }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text that spans refer to: it has no byte-order mark, and its lines end in `\n`.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Both count from 1, and columns count characters.
    pub fn line_and_column(&self, offset: u32) -> (u32, u32) {
        let characters_before =
            |offset: u32| offset - self.continuations.partition_point(|&at| at < offset) as u32;
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let column = characters_before(offset) - characters_before(self.line_starts[line - 1]);
        (line as u32, column + 1)
    }

    /// The text of a line, counted from 1, without its line end.
    pub fn line(&self, line: u32) -> Option<&str> {
        let start = *self.line_starts.get(line.checked_sub(1)? as usize)?;
        self.text[start as usize..].split('\n').next()
    }

    /// The offset of a line and column, or of the nearest place before it that exists.
    pub fn offset(&self, line: u32, column: u32) -> u32 {
        let Some(text) = self.line(line) else { return self.text.len() as u32 };
        let character = text.char_indices().nth(column.saturating_sub(1) as usize);
        self.line_starts[line as usize - 1] + character.map_or(text.len(), |(at, _)| at) as u32
    }
}

pub(crate) fn normalise(text: &str) -> String {
    text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n")
}

/// The files of one compilation. Each is shared, so it can be held while others are added.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: IndexVec<FileId, Arc<SourceFile>>,
}

impl Sources {
    /// Adds a file, dropping a byte-order mark and turning CRLF and CR into `\n`.
    /// Spans refer to the result, which is [`SourceFile::text`].
    pub fn add(&mut self, path: impl Into<PathBuf>, text: &str) -> FileId {
        self.files.push(Arc::new(SourceFile::new(path.into(), text)))
    }

    /// The number that the next file will have.
    pub fn next_file(&self) -> FileId {
        self.files.next_idx()
    }

    /// Where `span` starts.
    pub fn position(&self, span: Span) -> Position {
        let (line, column) = self[span.file].line_and_column(span.start);
        Position::new(span.file, line, column)
    }

    pub fn text(&self, span: Span) -> &str {
        &self[span.file].text()[span.range()]
    }

    /// The table of files for a module whose positions came from here.
    pub fn paths(&self) -> IndexVec<FileId, String> {
        self.files.iter().map(|file| file.path.display().to_string()).collect()
    }
}

impl Index<FileId> for Sources {
    type Output = Arc<SourceFile>;

    fn index(&self, file: FileId) -> &Arc<SourceFile> {
        &self.files[file]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_ignore_marks_and_line_end_styles_and_count_characters() {
        let file = SourceFile::new("a".into(), "\u{feff}é\r\nπ = x\ry");
        assert_eq!(file.text(), "é\nπ = x\ny");
        let offset = file.text().find('x').unwrap() as u32;
        assert_eq!(file.line_and_column(offset), (2, 5));
        assert_eq!(file.offset(2, 5), offset);
        assert_eq!([file.line(0), file.line(3), file.line(4)], [None, Some("y"), None]);
    }
}
