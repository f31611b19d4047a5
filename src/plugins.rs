//! Languages that are programs: `-x foo` runs `davit-foo`, which prints IR text.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use davit_frontend::{Architecture, Context, Diagnostic, Failed, Frontend, Severity, Unit};

use crate::ir_text;

pub struct Plugin {
    language: &'static str,
    program: PathBuf,
}

impl Plugin {
    /// The first program on the `PATH` for this language.
    pub fn find(language: &str) -> Option<Self> {
        let name = format!("davit-{language}");
        let is_program = |path: &PathBuf| {
            path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
        };
        let folders = env::var_os("PATH").filter(|_| !language.contains('/'))?;
        let mut paths = env::split_paths(&folders).map(|it| Path::new(".").join(it).join(&name));
        Some(Plugin { program: paths.find(is_program)?, language: language.to_owned().leak() })
    }

    /// The program shares davit's standard input, and reports on its standard error.
    fn run(&self, input: &Path, options: &davit_frontend::Options) -> Result<String> {
        let name = format!("`davit-{}`", self.language);
        let mut command = Command::new(&self.program);
        let is_like_option = input != "-" && input.to_string_lossy().starts_with('-');
        command.arg(Path::new(if is_like_option { "." } else { "" }).join(input));
        let target = match options.architecture {
            Architecture::X86_64 => davit_codegen::Target::X86_64,
            Architecture::Aarch64 => davit_codegen::Target::Aarch64,
        };
        command.env("DAVIT_TARGET", target.to_string());
        command.env("DAVIT_IMPORT_PATH", env::join_paths(&options.import_path)?);
        command.stdin(Stdio::inherit()).stderr(Stdio::inherit());
        let output = command.output().with_context(|| format!("cannot run {name}"))?;
        ensure!(
            output.status.success(),
            "{name} failed on `{}` ({})",
            input.display(),
            output.status
        );
        String::from_utf8(output.stdout).with_context(|| format!("{name} did not print text"))
    }
}

impl Frontend for Plugin {
    fn name(&self) -> &'static str {
        self.language
    }

    fn suffixes(&self) -> &'static [&'static str] {
        &[]
    }

    fn needs_runtime(&self) -> bool {
        false
    }

    fn compile(&self, input: &Path, context: &mut Context) -> Result<Unit, Failed> {
        let text = self.run(input, context.options).map_err(|error| {
            context.fail(Diagnostic::new(Severity::Error, None, format!("{error:#}")))
        })?;
        let file = context.sources.add(format!("<output of davit-{}>", self.language), &text);
        let module = ir_text::parse(file, context)?;
        let declared = module.files.iter().map(PathBuf::from);
        let read = Vec::from_iter(declared.filter(|path| context.is_file(path)));
        context.dependencies.push(input.to_owned());
        context.dependencies.extend(read);
        Ok(module.into())
    }
}
