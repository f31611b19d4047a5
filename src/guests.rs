//! Objects that have exports in place of `main`.
//!
//! Each takes in the runtime code that it reaches and hides it, so it is a closed world: nothing of
//! it can clash with another such object, another version of davit, or other Rust code.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use davit_codegen::Target;

use crate::interrupts::Deferred;
use crate::options::{Input, Options};
use crate::runtime::Runtime;
use crate::{link, outputs};

/// What the copies of the runtime in a process share.
const HOST_SYMBOL: &str = "davit_host";
const WEAK_SYMBOLS: [&str; 2] = [HOST_SYMBOL, "davit_error"];

/// Gives the object with the runtime of `language` inside, and only `exports` to be seen.
pub fn seal(
    object: &[u8],
    exports: &[String],
    language: &str,
    runtime: Runtime,
    verbose: bool,
) -> Result<Vec<u8>> {
    let interrupts = Deferred::new();
    let scratch = tempfile::tempdir().context("cannot create a temporary folder")?;
    let [open, sealed, list] =
        ["open.o", "sealed.o", "globals"].map(|name| scratch.path().join(name));
    let globals = Vec::from_iter(exports.iter().map(String::as_str).chain(WEAK_SYMBOLS));
    fs::write(&open, object)
        .and_then(|()| fs::write(&list, globals.join("\n") + "\n"))
        .context("cannot write a temporary file")?;

    let mut join = Command::new(link::tool(runtime.target, "ld"));
    join.args(["--relocatable", "--gc-sections", "--force-group-allocation", "-o"]).arg(&sealed);
    join.args(globals.iter().map(|name| format!("--undefined={name}")));
    join.arg(open).args(runtime.libraries(&[language], scratch.path())?);
    let mut hide = Command::new(link::tool(runtime.target, "objcopy"));
    hide.arg("--keep-global-symbols").arg(list);
    hide.args(WEAK_SYMBOLS.map(|name| format!("--weaken-symbol={name}"))).arg(&sealed);
    let run = |command: &mut Command| {
        let name = command.get_program().display().to_string();
        if verbose {
            outputs::say(&format!("{command:?}\n"));
        }
        let status = interrupts.run(command).with_context(|| format!("cannot run `{name}`"))?;
        ensure!(status.success(), "`{name}` failed");
        Ok(())
    };
    run(&mut join)?;
    // The linker keeps the names that dropped code wanted, and no longer as weak ones.
    let wanted = symbols(&sealed, &["--undefined-only"])?;
    run(hide.args(wanted.iter().map(|name| format!("--strip-unneeded-symbol={name}"))))?;
    Ok(fs::read(sealed)?)
}

/// An export would take the calls that the runtime makes to a C function of the same name.
pub fn check_names(exports: &[String], language: &str) -> Result<()> {
    let _interrupts = Deferred::new();
    let scratch = tempfile::tempdir().context("cannot create a temporary folder")?;
    let libraries = Runtime::plain(Target::HOST).libraries(&[language], scratch.path())?;
    let used = symbols(&libraries[0], &[])?;
    if let Some(name) = exports.iter().find(|&name| used.contains(name)) {
        bail!(
            "`{name}` cannot be exported, since the runtime calls the C library's `{name}`\nhelp: rename it"
        );
    }
    Ok(())
}

/// Whether an object or an archive has the symbol for others to use.
pub fn defines(file: &Path, name: &str) -> bool {
    symbols(file, &["--defined-only"]).is_ok_and(|names| names.contains(name))
}

/// What a shared library that holds such an object is linked with.
pub fn library_flags(options: &Options) -> Vec<String> {
    let is_guest = |input: &Input| match input {
        Input::Source(source) => source.language.has_exports(),
        other => other.path().is_some_and(|path| defines(path, HOST_SYMBOL)),
    };
    // Its heap cannot be given back, so it stays loaded.
    let flags =
        [format!("-Wl,--export-dynamic-symbol={HOST_SYMBOL}"), "-Wl,-z,nodelete".to_owned()];
    if options.frontend.shared && options.inputs.iter().any(is_guest) {
        flags.into()
    } else {
        Vec::new()
    }
}

/// Only the global ones.
fn symbols(file: &Path, options: &[&str]) -> Result<HashSet<String>> {
    let mut command = Command::new("nm");
    command.args(["--portability", "--extern-only"]).args(options).arg(Path::new(".").join(file));
    let listing = command.output().context("cannot run `nm`")?;
    ensure!(listing.status.success(), "`nm` failed");
    let text = String::from_utf8_lossy(&listing.stdout);
    Ok(text.lines().filter_map(|line| Some(line.split_once(' ')?.0.to_owned())).collect())
}
