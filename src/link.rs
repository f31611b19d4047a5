//! Links objects and the runtime with the system's C compiler.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use davit_codegen::Target;

use crate::compile::Compiled;
use crate::interrupts::Deferred;
use crate::options::{Input, Options};
use crate::{guests, outputs, runtime};

/// Returns the linked file, open for reading. Its name is already gone.
pub fn link(options: &Options, units: &[Compiled]) -> Result<File> {
    let mut mains = units.iter().filter(|unit| unit.defines_main).map(|unit| unit.source.display());
    if let (Some(first), Some(second)) = (mains.next(), mains.next()) {
        bail!("`{first}` and `{second}` are both programs: name one, and its imports are found");
    }

    let interrupts = Deferred::new();
    let scratch = tempfile::tempdir().context("cannot create a temporary folder")?;
    let linked = scratch.path().join("linked");
    let mut command = linker(options.target())?;
    command.args(&options.link_flags).args(guests::library_flags(options)).arg("-o").arg(&linked);
    add_inputs(&mut command, options, units, scratch.path())?;
    if options.verbose {
        outputs::say(&format!("{command:?}\n"));
    }

    // What a linker that is stopped leaves behind then goes with the folder.
    command.env("TMPDIR", scratch.path());
    let name = command.get_program().display().to_string();
    match interrupts.run(&mut command) {
        Ok(status) => ensure!(status.success(), "the linker `{name}` failed"),
        Err(error) if error.kind() != ErrorKind::NotFound => bail!("cannot run `{name}`: {error}"),
        Err(_) if options.target() == Target::HOST => {
            bail!(
                "the linker `{name}` was not found\nhelp: install gcc, or name a C compiler in CC"
            )
        }
        Err(_) => {
            bail!("the linker `{name}` was not found\n{}", runtime::setup_advice(options.target()))
        }
    }
    File::open(linked).with_context(|| format!("the linker `{name}` wrote nothing"))
}

/// The name of one of GCC's or binutils' programs for `target`.
pub fn tool(target: Target, name: &str) -> String {
    if target == Target::HOST { name.to_owned() } else { format!("{target}-{name}") }
}

/// `CC` may hold options after the program, as it may for make.
fn linker(target: Target) -> Result<Command> {
    let words = shlex::split(&std::env::var("CC").unwrap_or_default())
        .context("a quotation in CC is not closed")?;
    let default = tool(target, if target == Target::HOST { "cc" } else { "gcc" });
    let mut command = Command::new(words.first().unwrap_or(&default));
    command.args(words.iter().skip(1));
    Ok(command)
}

fn add_inputs(
    command: &mut Command,
    options: &Options,
    units: &[Compiled],
    scratch: &Path,
) -> Result<()> {
    let mut units = units.iter().enumerate();
    let mut runtimes = Vec::from_iter(options.frontend.node.is_some().then_some("simulator"));
    for input in &options.inputs {
        match input {
            Input::Source(source) => {
                let (number, unit) = units.next().expect("each source was compiled");
                let object = scratch.join(format!("{number}.o"));
                fs::write(&object, &unit.code).context("cannot write a temporary file")?;
                runtimes.extend(source.language.needs_runtime().then_some(source.language.name()));
                command.arg(object)
            }
            Input::LinkerFile(path) => {
                fs::metadata(path).with_context(|| format!("cannot read `{}`", path.display()))?;
                // An object from an earlier `davit -c` may need any, and takes nothing of the rest.
                runtimes.extend(runtime::PARTS);
                command.arg(Path::new(".").join(path))
            }
            Input::LinkerFlag(flag) => command.arg(flag),
        };
    }
    command.args(options.runtime().libraries(&runtimes, scratch)?);
    command.args(runtime::LINK_FLAGS);
    Ok(())
}
