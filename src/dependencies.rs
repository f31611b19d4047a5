//! The make rules that `-MD` and its kin write.

use std::collections::HashSet;
use std::ffi::OsString;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::compile::Compiled;
use crate::options::Options;
use crate::outputs::Output;

pub struct Rules {
    /// Where they go, if not beside each output.
    pub file: Option<PathBuf>,
    /// What they make, if not the output, as make is to read it.
    pub targets: Vec<OsString>,
    /// Whether each imported file gets an empty rule, so that make goes on when it is deleted.
    pub has_phonies: bool,
}

/// The rule that makes `output` from `units`, if the options ask for one.
pub fn rule(options: &Options, output: &Path, units: &[Compiled]) -> Result<Option<Output>> {
    let Some(rules) = &options.rules else { return Ok(None) };
    let mut text = match &rules.targets[..] {
        [] => escaped(output)?,
        targets => targets.join(" ".as_ref()).into_encoded_bytes(),
    };
    text.push(b':');
    // Standard input is no file.
    let mut seen = HashSet::from([Path::new("-")]);
    let mut phonies = Vec::new();
    for path in units.iter().flat_map(|unit| &unit.dependencies).filter(|path| seen.insert(path)) {
        let name = escaped(path)?;
        text.extend([b" ", &name[..]].concat());
        if rules.has_phonies && units.iter().all(|unit| unit.source != *path) {
            phonies.extend([&name[..], b":\n"].concat());
        }
    }
    text.push(b'\n');
    text.append(&mut phonies);
    let path = rules.file.clone().unwrap_or_else(|| output.with_extension("d"));
    Ok(Some(Output::file(&path, text)))
}

pub fn escaped(path: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    for &byte in path.as_os_str().as_bytes() {
        ensure!(byte != b'\n', "a make rule cannot name {path:?}, which has a line break");
        match byte {
            b'$' => text.push(b'$'),
            b' ' | b'\t' | b'#' | b':' | b';' => {
                // Backslashes are special only in a run that ends at such a character.
                let run = text.iter().rev().take_while(|&&last| last == b'\\').count();
                // make looks twice for the `;` that would start a command, and halves them each time.
                let times = if byte == b';' { 3 } else { 1 };
                text.extend(std::iter::repeat_n(b'\\', times * (run + 1)));
            }
            _ => {}
        }
        text.push(byte);
    }
    Ok(text)
}
