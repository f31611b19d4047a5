//! NRRD, Teem's format for rasters: a text header, and samples with axis 0 fastest.
//!
//! An error is a message that names the field at fault. The caller adds the file's name.

#![forbid(unsafe_code)]

mod data;
mod header;
mod orientation;
mod sample;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

pub use header::{Header, MAX_HEADER_BYTES, attached_header, kind_of_shape};
pub use orientation::Orientation;
pub use sample::Sample;

pub type Result<T> = std::result::Result<T, String>;

/// A file whose header has been read, so that it can be checked before its samples are.
pub struct Reader<'a> {
    pub header: Header,
    path: &'a Path,
    rest: BufReader<File>,
}

impl<'a> Reader<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let mut rest = BufReader::new(File::open(path).map_err(|error| error.to_string())?);
        Ok(Reader { header: Header::read(&mut rest)?, path, rest })
    }

    /// The header and the samples, which are of its type and little-endian. Memory is taken as
    /// the samples arrive, whatever the header claims.
    pub fn read(self) -> Result<(Header, Vec<u8>)> {
        let folder = self.path.parent().unwrap_or(self.path);
        let samples = data::read(&self.header, self.rest, folder)?;
        Ok((self.header, samples))
    }
}
