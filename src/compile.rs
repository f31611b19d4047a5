//! Takes one source file through its front end, the midend and the code generator.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use davit_frontend::{Context, Driver, Files, Header, Importer, Severity, Unit};
use davit_midend::ir::{Linkage, Module};
use davit_midend::passes::{self, Remark, Report};

use crate::options::{Action, Input, Options, Source, Warnings};
use crate::{Reported, guests, languages, outputs};

pub struct Compiled {
    pub source: PathBuf,
    /// An object file or a listing; empty under `-fsyntax-only`.
    pub code: Vec<u8>,
    /// Every file that was read, starting with the source.
    pub dependencies: Vec<PathBuf>,
    pub headers: Vec<Header>,
    /// The objects of the accuracy report.
    pub accuracy: Vec<String>,
    pub defines_main: bool,
}

const WORKER_STACK_BYTES: usize = 16 << 20;
/// Each takes address space for its stack, and 64 MiB more for the C library's allocator.
const MOST_WORKERS_UNDER_LIMIT: usize = 4;
/// Starting threads costs more than they save on fewer instructions than this.
const LEAST_PARALLEL_SIZE: usize = 2000;

pub fn compile(source: &Source, options: &Options) -> Result<Compiled> {
    let header = options
        .frontend
        .header
        .clone()
        .filter(|_| options.declared().any(|it| it.path == source.path));
    let frontend = davit_frontend::Options { header, ..options.frontend.clone() };
    let mut context = Context::new(&frontend, &Disk, options);
    let unit = source.language.compile(&source.path, &mut context);
    show_diagnostics(&mut context, options.warnings);
    outputs::print(context.output.as_bytes())?;
    outputs::say(&context.remarks);
    let Unit { mut module, headers } = context.check().and(unit).map_err(|_| Reported)?;
    if module.files.is_empty() {
        module.files = context.sources.paths();
    }

    let exported = module.functions.iter().filter(|it| it.linkage == Linkage::Export);
    let mut exports = Vec::from_iter(exported.map(|function| function.name.clone()));
    let defines_main = exports.extract_if(.., |name| name == "main").count() > 0;
    let (language, has_exports) =
        (source.language.name(), source.language.has_exports() && !exports.is_empty());
    if has_exports {
        guests::check_names(&exports, language)?;
    }

    start_workers(&module, options)?;
    let mut report = Report { timings: context.timings, ..Report::default() };
    if !options.frontend.syntax_only {
        report.append(passes::optimize(&mut module, &options.passes));
    }
    outputs::print(report.dumps.as_bytes())?;
    report.remarks.iter().for_each(|remark| show_remark(remark, &module));
    let mut code =
        report.time(&options.passes, "codegen", |_| generate(&module, source, options))?;
    if has_exports && !defines_main && !matches!(options.action, Action::Check | Action::Listing) {
        let seal =
            |_: &mut _| guests::seal(&code, &exports, language, options.runtime(), options.verbose);
        code = report.time(&options.passes, "seal", seal)?;
    }
    if options.passes.timing {
        show_timings(&report.timings);
    }

    let (source, dependencies) = (source.path.clone(), context.dependencies);
    Ok(Compiled { source, code, dependencies, headers, accuracy: context.accuracy, defines_main })
}

/// The first module decides for the whole command.
fn start_workers(module: &Module, options: &Options) -> Result<()> {
    if rayon::current_thread_index().is_none() {
        let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
        let is_small = bodies.map(|body| body.size()).sum::<usize>() < LEAST_PARALLEL_SIZE;
        let pool =
            rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK_BYTES).use_current_thread();
        let is_alone = is_small && options.sources().count() == 1;
        let pool = if is_alone {
            pool.num_threads(1)
        } else if crate::memory::is_address_space_limited() {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            pool.num_threads(cores.min(MOST_WORKERS_UNDER_LIMIT))
        } else {
            pool
        };
        pool.build_global()?;
    }
    Ok(())
}

fn generate(module: &Module, source: &Source, options: &Options) -> Result<Vec<u8>> {
    let name = source.path.file_name().unwrap_or_default().to_string_lossy();
    match options.action {
        Action::Check => Ok(Vec::new()),
        Action::Listing => Ok(davit_codegen::listing(module, &options.codegen)?.into_bytes()),
        _ => davit_codegen::object(module, &name, &options.codegen),
    }
}

fn show_diagnostics(context: &mut Context, warnings: Warnings) {
    let colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    for diagnostic in &mut context.diagnostics {
        match (diagnostic.severity, warnings) {
            (Severity::Warning, Warnings::Hidden) => continue,
            (Severity::Warning, Warnings::AreErrors) => diagnostic.severity = Severity::Error,
            _ => {}
        }
        outputs::say(&(diagnostic.render(&context.sources, colour) + "\n\n"));
    }
}

fn show_remark(Remark { stage, position, message }: &Remark, module: &Module) {
    let place = match module.files.get(position.file) {
        Some(file) if position.line > 0 => format!("{file}:{}:{}", position.line, position.column),
        _ => "davit".to_owned(),
    };
    outputs::say(&format!("{place}: {stage}: {message}\n"));
}

fn show_timings(timings: &[(&str, Duration)]) {
    let total = ("total", timings.iter().map(|(_, time)| time).sum());
    for (stage, time) in timings.iter().chain([&total]) {
        outputs::say(&format!("{stage:<20}{:>9.1} ms\n", time.as_secs_f64() * 1e3));
    }
}

impl Driver for Options {
    fn importers(&self) -> Vec<(&'static str, &'static dyn Importer)> {
        languages::all().filter_map(|it| Some((*it.suffixes().first()?, it.importer()?))).collect()
    }

    fn needs_main(&self) -> bool {
        let has_main = |input: &Input| matches!(input, Input::LinkerFile(path) if guests::defines(path, "main"));
        let could_have_main = |source: &&Source| !source.language.has_nodes();
        matches!(self.action, Action::Link | Action::Run(_))
            && self.sources().filter(could_have_main).count() == 1
            && !self.inputs.iter().any(has_main)
    }
}

struct Disk;

impl Files for Disk {
    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn is_directory(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        // The folder of a file named with no folder is the empty path.
        let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| folder.join(entry.file_name())).collect();
        paths.sort();
        paths
    }

    fn variable(&self, name: &str) -> Option<std::ffi::OsString> {
        std::env::var_os(name).filter(|value| !value.is_empty())
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let stream: Box<dyn Read> =
            if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        stream.take(limit as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
