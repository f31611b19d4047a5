//! The driver: reads the command line, takes each input through its front end, the midend and the
//! code generator, and links. Nothing here knows the rules of any language.
//!
//! Another crate adds a language by implementing [`frontend::Frontend`] and calling [`main_with`].

mod command_line;
mod compile;
mod dependencies;
mod guests;
mod help;
mod interrupts;
mod ir_text;
mod languages;
mod link;
mod memory;
mod options;
mod outputs;
mod plugins;
mod runtime;

use std::ffi::OsString;
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::slice::from_ref;
use std::{fmt, thread};

use anyhow::{Context, Result, ensure};
use davit_frontend::limits::STACK_BYTES;

pub use {davit_frontend as frontend, davit_midend as midend};

use compile::Compiled;
pub use memory::Allocator;
use options::{Action, Input, Options};
use outputs::Output;

/// As in GCC.
const INTERNAL_ERROR_STATUS: u8 = 4;

/// Like [`main`], with more languages. Call one of the two, once, as the whole of a command.
pub fn main_with(
    languages: &'static [&'static dyn frontend::Frontend],
    arguments: Vec<OsString>,
) -> ExitCode {
    languages::ADDED.get_or_init(|| languages);
    main(arguments)
}

/// Does what `arguments`, which leave out the command's own name, ask for.
pub fn main(arguments: Vec<OsString>) -> ExitCode {
    let driver = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| drive(arguments));
    match driver.context("cannot start a thread").map(thread::JoinHandle::join) {
        Ok(Ok(Ok(()))) => ExitCode::SUCCESS,
        Ok(Ok(Err(error))) | Err(error) => {
            if !error.is::<Reported>() {
                outputs::say(&format!("davit: error: {error:#}\n"));
            }
            ExitCode::FAILURE
        }
        Ok(Err(_)) => {
            outputs::say("davit: internal error: this is a fault in davit, not in the program\n");
            ExitCode::from(INTERNAL_ERROR_STATUS)
        }
    }
}

/// A failure that the user has already been told about.
#[derive(Debug)]
struct Reported;

impl fmt::Display for Reported {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("compilation failed")
    }
}

impl std::error::Error for Reported {}

fn drive(arguments: Vec<OsString>) -> Result<()> {
    let options = match command_line::parse(arguments)? {
        command_line::Request::Text(text) => return outputs::print(text.as_bytes()),
        command_line::Request::Work(flags) => Options::new(*flags)?,
    };
    match &options.action {
        Action::PrintLibraries => print_libraries(&options),
        Action::BuildRuntime => runtime::install(options.target()),
        Action::Check => check(&options),
        Action::Object => compile_separately(&options, "o"),
        Action::Listing => compile_separately(&options, "s"),
        Action::Link => compile_and_link(&options),
        Action::Run(arguments) => run(&options, arguments),
    }
}

fn print_libraries(options: &Options) -> Result<()> {
    let libraries = options.runtime().lasting_libraries()?;
    // A plain path stays bare, since `$(davit --print-libs)` takes no quotes away.
    let quoted = |path: &PathBuf| match path.as_os_str().as_bytes() {
        bytes if bytes.iter().any(|byte| b" \t\n'\"".contains(byte)) => {
            shlex::bytes::try_quote(bytes).map(Vec::from)
        }
        bytes => Ok(bytes.to_vec()),
    };
    let mut words = libraries.iter().map(quoted).collect::<Result<Vec<_>, _>>()?;
    words.extend(runtime::LINK_FLAGS.map(Vec::from));
    outputs::print(&[&words.join(&b' ')[..], b"\n"].concat())
}

/// Goes on after an error, so that every file's diagnostics are shown.
fn compile_all(options: &Options) -> Result<Vec<Compiled>> {
    let results: Vec<_> =
        options.sources().map(|source| compile::compile(source, options)).collect();
    results.into_iter().collect()
}

/// A rule, if one is wanted, is that of the object which `-c` would write.
fn check(options: &Options) -> Result<()> {
    let units = compile_all(options)?;
    let mut files = Vec::new();
    for unit in &units {
        files.extend(dependencies::rule(options, &output_of(unit, "o", options), from_ref(unit))?);
    }
    deliver(options, &units, files)
}

fn output_of(unit: &Compiled, suffix: &str, options: &Options) -> PathBuf {
    let name = Path::new(unit.source.file_name().unwrap_or_default());
    options.output.clone().unwrap_or_else(|| name.with_extension(suffix))
}

fn compile_separately(options: &Options, suffix: &str) -> Result<()> {
    let units = compile_all(options)?;
    let mut files = Vec::new();
    for unit in &units {
        let path = output_of(unit, suffix, options);
        files.extend(dependencies::rule(options, &path, from_ref(unit))?);
        files.push(Output::file(&path, unit.code.clone()));
    }
    deliver(options, &units, files)
}

fn compile_and_link(options: &Options) -> Result<()> {
    let units = compile_all(options)?;
    let path = options.output.as_deref().unwrap_or(Path::new("a.out"));
    let mut files = Vec::from_iter(dependencies::rule(options, path, &units)?);
    files.push(Output::executable(path, link::link(options, &units)?)?);
    deliver(options, &units, files)
}

fn deliver(options: &Options, units: &[Compiled], mut files: Vec<Output>) -> Result<()> {
    if let Some(path) = &options.accuracy_report {
        let objects = units.iter().flat_map(|unit| &unit.accuracy).map(|it| format!("\n  {it}"));
        let list = format!("[{}\n]\n", objects.collect::<Vec<_>>().join(","));
        files.push(Output::file(path, list.into()));
    }
    if let Some(path) = options.header.as_ref().filter(|_| options.action != Action::Check) {
        let headers = units.iter().flat_map(|unit| &unit.headers);
        files.extend(
            headers.map(|it| Output::file(&path.with_file_name(&it.name), it.text.clone().into())),
        );
    }
    let named = options.inputs.iter().filter_map(Input::path);
    let read = units.iter().flat_map(|unit| &unit.dependencies).chain(&options.response_files);
    let inputs: Vec<_> = named.chain(read.map(PathBuf::as_path)).collect();
    outputs::check_paths(&files, &inputs)?;
    outputs::write(&files)
}

/// The program replaces this process, so its input, signals and status need no forwarding. Its
/// file has no name by then, and disappears with it.
fn run(options: &Options, arguments: &[OsString]) -> Result<()> {
    let units = compile_all(options)?;
    ensure!(!units.is_empty(), "`davit run` needs a source file");
    let program: File = link::link(options, &units)?;
    deliver(options, &units, Vec::new())?;
    let mut command = Command::new(format!("/proc/self/fd/{}", program.as_raw_fd()));
    Err(command.arg0(&units[0].source).args(arguments).exec()).context("cannot start the program")
}
