//! Everything that a front end gets from the driver, and gives back besides its result.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use davit_midend::passes;

use davit_midend::ir::Position;

use crate::limits::MAX_FILE_BYTES;
use crate::{Diagnostic, Failed, FileId, Importer, Severity, Sources, Span};

/// Where source files come from.
pub trait Files {
    fn is_file(&self, path: &Path) -> bool;
    fn is_directory(&self, path: &Path) -> bool;
    /// The paths of a folder's entries, sorted. A folder that cannot be read has none.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;
    /// A variable of the environment, such as one that lists folders to search.
    fn variable(&self, name: &str) -> Option<OsString>;
    /// At most the first `limit` bytes of a file.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>>;
}

/// What only the command as a whole knows.
pub trait Driver {
    /// The languages that can be imported, each with its suffix.
    fn importers(&self) -> Vec<(&'static str, &'static dyn Importer)>;
    /// Whether an executable is being linked, and no other input could give it a `main`.
    fn needs_main(&self) -> bool;
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// False at `-O0`.
    pub optimise: bool,
    /// Stop once every diagnostic is known.
    pub syntax_only: bool,
    /// Pass the symbol tree to [`Context::dump`].
    pub dump_tree: bool,
    /// The folders given with `-I`, in order.
    pub import_path: Vec<PathBuf>,
    /// Each `-fNAME` and `-fno-NAME`; the last for a name wins.
    pub switches: Vec<(String, bool)>,
    /// The stages named by `-fdump-ir=`.
    pub dumps: Vec<String>,
    /// Explain what was and was not optimised.
    pub remarks: bool,
    /// Whether `-g` is given. It must not change the code.
    pub debug_info: bool,
    pub architecture: Architecture,
    /// Whether the processor has a fused multiply-add.
    pub has_fma: bool,
    /// Make `real` 64 bits wide, in a language that leaves its width open.
    pub double: bool,
    /// Make `int` 64 bits wide, likewise.
    pub long_int: bool,
    /// The name and the text of each constant whose value the command line replaces.
    pub constants: Vec<(String, String)>,
    /// The name of the C header to write, without its folder.
    pub header: Option<String>,
    /// Whether a shared library is being linked.
    pub shared: bool,
    /// The node to simulate.
    pub node: Option<String>,
    /// Nodes to export with these static arguments, though nothing may call them so.
    pub instances: Vec<(String, Vec<i32>)>,
    /// The bytes to keep for the state of a node that is written in C.
    pub external_state: u32,
    /// Bound round-off, even if no formula is to be rewritten.
    pub reports_accuracy: bool,
}

impl Options {
    /// Whether `-faccuracy` is given. No level turns it on, since it changes results.
    pub fn rewrites_formulas(&self) -> bool {
        self.switch(crate::ACCURACY.name) == Some(true)
    }

    pub fn studies_accuracy(&self) -> bool {
        self.reports_accuracy || self.rewrites_formulas()
    }

    fn switch(&self, stage: &str) -> Option<bool> {
        self.switches.iter().rfind(|(name, _)| name == stage).map(|&(_, on)| on)
    }
}

/// It decides how C passes structs and variable arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Architecture {
    #[default]
    X86_64,
    Aarch64,
}

pub struct Context<'a> {
    pub options: &'a Options,
    pub driver: &'a dyn Driver,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    /// Each file that was read, in order, for `-MD`.
    pub dependencies: Vec<PathBuf>,
    pub timings: Vec<(&'static str, Duration)>,
    /// The dumps that the options asked for.
    pub output: String,
    pub remarks: String,
    /// The JSON objects of the accuracy report.
    pub accuracy: Vec<String>,
    files: &'a dyn Files,
}

impl<'a> Context<'a> {
    pub fn new(options: &'a Options, files: &'a dyn Files, driver: &'a dyn Driver) -> Self {
        Context {
            options,
            driver,
            sources: Sources::default(),
            diagnostics: Vec::new(),
            dependencies: Vec::new(),
            timings: Vec::new(),
            output: String::new(),
            remarks: String::new(),
            accuracy: Vec::new(),
            files,
        }
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.files.is_file(path)
    }

    pub fn is_directory(&self, path: &Path) -> bool {
        self.files.is_directory(path)
    }

    pub fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.files.list(folder)
    }

    pub fn variable(&self, name: &str) -> Option<OsString> {
        self.files.variable(name)
    }

    /// Reads a file and records the dependency. A failure is reported at `wanted_at`.
    pub fn read(&mut self, path: &Path, wanted_at: Option<Span>) -> Result<Vec<u8>, Failed> {
        let reason = match self.files.read(path, MAX_FILE_BYTES + 1) {
            Ok(bytes) if bytes.len() <= MAX_FILE_BYTES => {
                self.dependencies.push(path.to_owned());
                return Ok(bytes);
            }
            Ok(_) => format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20),
            Err(error) => error.to_string(),
        };
        let message = format!("cannot read `{}`: {reason}", path.display());
        Err(self.fail(Diagnostic::new(Severity::Error, wanted_at, message)))
    }

    /// At most the first `limit` bytes of a file that the program can do without.
    pub fn peek(&mut self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let bytes = self.files.read(path, limit)?;
        self.dependencies.push(path.to_owned());
        Ok(bytes)
    }

    /// Reads a UTF-8 file into the sources.
    pub fn read_text(&mut self, path: &Path, wanted_at: Option<Span>) -> Result<FileId, Failed> {
        let bytes = self.read(path, wanted_at)?;
        let file = self.sources.add(path, &String::from_utf8_lossy(&bytes));
        let Err(error) = str::from_utf8(&bytes) else { return Ok(file) };
        let valid = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        let offset = crate::source::normalise(&valid).len() as u32;
        let span = Span::new(file, offset, offset + 1);
        Err(self.fail(Diagnostic::error(span, "this is not valid UTF-8")))
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports an error that ends compilation.
    pub fn fail(&mut self, diagnostic: Diagnostic) -> Failed {
        self.report(diagnostic);
        Failed
    }

    /// Fails if any error has been reported.
    pub fn check(&self) -> Result<(), Failed> {
        let is_error = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Error;
        if self.diagnostics.iter().any(is_error) { Err(Failed) } else { Ok(()) }
    }

    /// Whether an optional stage is to run.
    pub fn is_enabled(&self, stage: &str) -> bool {
        self.options.switch(stage).unwrap_or(self.options.optimise)
    }

    /// Runs a stage, and adds its time to `-ftime-report`.
    pub fn time<T>(&mut self, stage: &'static str, run: impl FnOnce(&mut Self) -> T) -> T {
        let start = Instant::now();
        let result = run(self);
        match self.timings.iter_mut().find(|(name, _)| *name == stage) {
            Some((_, total)) => *total += start.elapsed(),
            None => self.timings.push((stage, start.elapsed())),
        }
        result
    }

    /// Whether `-fdump-ir=` names the stage.
    pub fn wants_dump(&self, stage: &str) -> bool {
        self.options.dumps.iter().any(|name| name == stage || name == passes::Options::ALL)
    }

    pub fn dump(&mut self, text: &str) {
        self.output.push_str(text);
    }

    /// Explains a decision of `stage`, if `-fopt-info` asks for it.
    pub fn remark(&mut self, stage: &str, span: Span, message: impl FnOnce() -> String) {
        if self.options.remarks {
            self.remark_at(stage, self.sources.position(span), message);
        }
    }

    pub fn remark_at(&mut self, stage: &str, at: Position, message: impl FnOnce() -> String) {
        if self.options.remarks {
            self.say(stage, at, &message());
        }
    }

    /// Takes what the accuracy pass found. A place is the number of a file, a line and a column.
    pub fn report_accuracy<Place: Into<(usize, u32, u32)>>(
        &mut self,
        warnings: Vec<(Place, String)>,
        findings: Vec<(Place, String)>,
        json: Vec<String>,
    ) {
        for (place, message) in warnings {
            let (file, line, column) = place.into();
            let start = self.sources[FileId::new(file)].offset(line, column);
            self.report(Diagnostic::warning(
                Span::new(FileId::new(file), start, start + 1),
                message,
            ));
        }
        for (place, message) in findings {
            let (file, line, column) = place.into();
            self.say(
                crate::ACCURACY.name,
                Position::new(FileId::new(file), line, column),
                &message,
            );
        }
        self.accuracy.extend(json);
    }

    fn say(&mut self, stage: &str, Position { file, line, column, .. }: Position, message: &str) {
        let path = self.sources[file].path().display();
        self.remarks += &format!("{path}:{line}:{column}: {stage}: {message}\n");
    }
}
