//! Everything that davit writes. A file appears whole or not at all, and never replaces an input.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::NamedTempFile;

use crate::interrupts::Deferred;

pub struct Output {
    path: PathBuf,
    bytes: Vec<u8>,
    /// The permissions, before the umask applies.
    mode: u32,
}

impl Output {
    pub fn file(path: &Path, bytes: Vec<u8>) -> Self {
        Output { path: path.to_owned(), bytes, mode: 0o666 }
    }

    pub fn executable(path: &Path, mut contents: File) -> Result<Self> {
        let mut bytes = Vec::new();
        contents.read_to_end(&mut bytes)?;
        Ok(Output { mode: 0o777, ..Output::file(path, bytes) })
    }

    /// Standard output, a device or a pipe, which is written to and never replaced.
    fn is_stream(&self) -> bool {
        self.path == Path::new("-") || fs::metadata(&self.path).is_ok_and(|file| !file.is_file())
    }

    fn write_stream(&self) -> Result<()> {
        if self.path == Path::new("-") {
            return print(&self.bytes);
        }
        Ok(fs::write(&self.path, &self.bytes)?)
    }

    /// Writes the bytes beside the file that they will replace, whose path is also returned.
    fn stage(&self) -> Result<(NamedTempFile, PathBuf)> {
        let path = self.path.canonicalize().or_else(|_| std::path::absolute(&self.path))?;
        let folder = path.parent().unwrap_or(&path);
        ensure!(folder.is_dir(), "the folder `{}` does not exist", folder.display());
        let is_protected = path.metadata().is_ok_and(|old| old.permissions().readonly());
        ensure!(!is_protected, "it is read-only");
        let permissions = Permissions::from_mode(self.mode);
        let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(folder)?;
        file.as_file_mut().write_all(&self.bytes)?;
        Ok((file, path))
    }

    fn failure(&self) -> String {
        format!("cannot write `{}`", self.path.display())
    }
}

/// Refuses outputs that would replace an input, under any of its names, or each other.
pub fn check_paths(outputs: &[Output], inputs: &[&Path]) -> Result<()> {
    let mut taken = Vec::new();
    for Output { path, .. } in outputs.iter().filter(|output| !output.is_stream()) {
        let is_output = |input: &&&Path| {
            input.is_file() && same_file::is_same_file(path, input).unwrap_or(false)
        };
        if let Some(input) = inputs.iter().find(is_output) {
            bail!(
                "the output `{}` would overwrite the input `{}`",
                path.display(),
                input.display()
            );
        }
        let absolute = std::path::absolute(path)?;
        ensure!(!taken.contains(&absolute), "two outputs would be written to `{}`", path.display());
        taken.push(absolute);
    }
    Ok(())
}

/// No file takes its name until all have been written.
pub fn write(outputs: &[Output]) -> Result<()> {
    let (streams, files): (Vec<_>, Vec<_>) = outputs.iter().partition(|output| output.is_stream());
    for stream in streams {
        stream.write_stream().with_context(|| stream.failure())?;
    }
    let interrupts = Deferred::new();
    let stage = |output: &&Output| output.stage().with_context(|| output.failure());
    let staged = files.iter().map(stage).collect::<Result<Vec<_>>>()?;
    ensure!(!interrupts.is_interrupted(), "interrupted");
    for (output, (file, path)) in files.iter().zip(staged) {
        file.persist(path).map_err(io::Error::from).with_context(|| output.failure())?;
    }
    Ok(())
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no failure.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn say(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}
