//! Writes a run's files under other names, and renames them once all are whole. So a full disk or
//! Ctrl-C leaves the earlier ones as they were.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process;

use crate::Result;
use crate::system::HeldSignals;

const WRITE_BYTES: usize = 1 << 18;

/// Dropping it removes the files that have not been renamed.
#[derive(Default)]
pub struct Staging {
    /// The name of each file, and the name that it is to have.
    files: Vec<(PathBuf, PathBuf)>,
    signals: Option<HeldSignals>,
}

impl Staging {
    pub fn write(
        &mut self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let written = self.open(path).and_then(|file| {
            let mut file = BufWriter::with_capacity(WRITE_BYTES, file);
            fill(&mut file).and_then(|()| file.flush())
        });
        written.map_err(|error| failure(path, error))
    }

    /// Standard output, which is named `-`, a device or a pipe is written to directly.
    fn open(&mut self, path: &Path) -> io::Result<Box<dyn Write>> {
        if path == "-" {
            return Ok(Box::new(io::stdout()));
        }
        let path = match File::options().write(true).open(path) {
            Ok(file) if !file.metadata()?.is_file() => return Ok(Box::new(file)),
            Ok(_) => path.canonicalize()?,
            Err(error) if error.kind() == ErrorKind::NotFound => path.to_owned(),
            Err(error) => return Err(error),
        };
        self.signals.get_or_insert_with(HeldSignals::new);
        let draft = path.with_file_name(format!(".davit-{}-{}", process::id(), self.files.len()));
        let file = File::create_new(&draft)?;
        self.files.push((draft, path));
        Ok(Box::new(file))
    }

    pub fn finish(mut self) -> Result<()> {
        for (draft, path) in &self.files {
            fs::rename(draft, path).map_err(|error| failure(path, error))?;
        }
        self.files.clear();
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        self.files.iter().for_each(|(draft, _)| _ = fs::remove_file(draft));
    }
}

fn failure(path: &Path, error: io::Error) -> String {
    format!("cannot write `{}`: {error}", path.display())
}
