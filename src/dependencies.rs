//! The make rule that `-MD` writes.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::compile::Compiled;
use crate::options::{DependencyFile, Options};
use crate::outputs::Output;

/// The rule that makes `target` from `units`, if the options ask for one.
pub fn rule(options: &Options, target: &Path, units: &[Compiled]) -> Option<Output> {
    let path = match &options.dependency_file {
        DependencyFile::None => return None,
        DependencyFile::BesideOutput => target.with_extension("d"),
        DependencyFile::At(path) => path.clone(),
    };
    let mut text = escaped(target);
    text.push(b':');
    for source in units.iter().flat_map(|unit| &unit.dependencies) {
        text.push(b' ');
        text.extend(escaped(source));
    }
    text.push(b'\n');
    Some(Output::file(&path, text))
}

fn escaped(path: &Path) -> Vec<u8> {
    let mut text = Vec::new();
    for &byte in path.as_os_str().as_bytes() {
        match byte {
            b'$' => text.push(b'$'),
            b' ' | b'\t' | b'#' | b':' => {
                // Backslashes are special only in a run that ends at such a character.
                let run = text.iter().rev().take_while(|&&last| last == b'\\').count();
                text.extend(std::iter::repeat_n(b'\\', run + 1));
            }
            _ => {}
        }
        text.push(byte);
    }
    text
}
